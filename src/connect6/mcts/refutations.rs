//! Relevance-zone pruning: the turns of a node that are proven to lose, and the other turns that their proofs refute.

use super::result::ProvenLoss;
use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::{Cell, CellSet, Pair};
use crate::connect6::threat_search::RelevanceZone;
use crate::connect6::threats::BlockingMoves;

/// The proof that the turn `defence` loses.
pub struct Refutation {
    pub defence: Pair,
    /// The most turns that the opponent needs after `defence`.
    pub turns: u8,
    /// The visits that the proof took.
    pub visits: u32,
    pub zone: RelevanceZone,
}

/// The defender's position and the threats that it faces, which decide how a relevance zone applies to a turn.
#[derive(Clone, Copy)]
pub struct DefenceContext<'a> {
    pub board: &'a Board,
    pub side: Colour,
    pub stones: usize,
    pub blocks: Option<&'a BlockingMoves>,
}

impl DefenceContext<'_> {
    /// The empty cells that share a live window of the defender with `first`.
    fn in_line_with(&self, first: Cell) -> CellSet {
        let mut cells = CellSet::default();
        self.board.add_gaps_around(first, self.side, 0, &mut cells);
        cells
    }
}

impl Refutation {
    /// Whether this proof also refutes `turn`. Against a single threat it is applied only to turns with the same
    /// blocking stone as `defence`, which keeps small the zone that `minimise_proof` builds for the node.
    pub fn refutes(&self, turn: Pair, context: DefenceContext<'_>) -> bool {
        let ([first, second], RelevanceZone { single, double }) = (turn.ends(), &self.zone);
        match context.blocks {
            _ if turn == self.defence => true,
            _ if context.stones == 1 => !single.contains(first),
            Some(blocks) => (blocks.singles.iter()).any(|&block| {
                turn.contains(block) && self.defence.contains(block) && !single.contains(turn.other(block))
            }),
            None if single.contains(first) || single.contains(second) => false,
            None => {
                !(double.contains(first) && double.contains(second) && context.in_line_with(first).contains(second))
            }
        }
    }
}

#[derive(Default)]
pub struct Refutations(pub Vec<Refutation>);

impl Refutations {
    pub fn add(&mut self, refutation: Refutation) {
        // Grow by one for the first four, rather than doubling: most nodes have one or two, and each is large.
        if self.0.len() < 4 {
            self.0.reserve_exact(1);
        }
        self.0.push(refutation);
    }

    pub fn refutes(&self, turn: Pair, context: DefenceContext<'_>) -> bool {
        self.0.iter().rev().any(|refutation| refutation.refutes(turn, context))
    }

    /// The cells worth trying as a turn's first stone: every turn not yet refuted includes at least one of them.
    pub fn firsts(&self, context: DefenceContext<'_>) -> CellSet {
        let zones = self.0.iter().map(|refutation| &refutation.zone);
        let empty = *context.board.empty();
        match context.stones {
            1 => zones.fold(empty, |cells, zone| cells & zone.single),
            _ => zones.map(|zone| empty & (zone.single | zone.double)).min_by_key(CellSet::len).unwrap_or(empty),
        }
    }

    /// The cells that make an unrefuted turn together with `first`.
    pub fn second_stones(&self, first: Cell, context: DefenceContext<'_>) -> CellSet {
        let (mut cells, mut in_line) = (*context.board.empty(), None);
        cells.remove(first);
        for Refutation { defence, zone, .. } in &self.0 {
            if context.blocks.is_none() {
                cells = cells & zone.second_stones(first, in_line.get_or_insert_with(|| context.in_line_with(first)));
            } else if defence.contains(first) {
                cells = cells & zone.single;
            }
            if defence.contains(first) {
                cells.remove(defence.other(first));
            }
        }
        cells
    }

    /// Combines the refutations, which must cover every turn, into a proven loss.
    pub fn into_loss(mut self, context: DefenceContext<'_>) -> ProvenLoss {
        let toughest = self.0.iter().max_by_key(|refutation| (refutation.visits.ilog2() / 2, refutation.turns));
        let toughest = toughest.map(|refutation| refutation.defence);
        let zone = match context.blocks.filter(|_| context.stones == 2) {
            Some(blocks) => self.minimise_proof(blocks, context),
            // The defender has no threat to answer (or only one stone to place), so no zone is worked out: two free
            // stones and one extra stone anywhere might make a counter-threat.
            None => RelevanceZone::EVERYWHERE,
        };
        self.0.sort_by_key(|refutation| std::cmp::Reverse(refutation.turns));
        let turns = self.0.first().map_or(1, |longest| longest.turns);
        ProvenLoss { turns, zone, defences: self.0.iter().map(|refutation| refutation.defence).collect(), toughest }
    }

    /// Drops each refutation whose turns are all refuted by the others, keeping those with small zones first. Returns
    /// the relevance zone of the node's loss as a whole.
    fn minimise_proof(
        &mut self,
        blocks: &BlockingMoves,
        DefenceContext { board, side, .. }: DefenceContext<'_>,
    ) -> RelevanceZone {
        let mut whole = RelevanceZone::default();
        whole.add_threats(board, side.opponent());
        whole.add_counter_threats(board, side);
        self.0.sort_by_cached_key(|refutation| (refutation.zone.single | refutation.zone.double).len());
        let mut open = [*board.empty(); 2];
        blocks.singles.iter().zip(&mut open).for_each(|(&block, open)| open.remove(block));
        self.0.retain(|Refutation { defence, zone, .. }| {
            let (mut is_needed, mut covers_others) = (blocks.pairs.contains(defence), false);
            for (&block, open) in blocks.singles.iter().zip(&mut open).filter(|(block, _)| defence.contains(**block)) {
                is_needed |= open.contains(defence.other(block));
                open.remove(defence.other(block));
                covers_others |= !open.without(&zone.single).is_empty();
                *open = *open & zone.single;
            }
            if is_needed || covers_others {
                whole.add(&if covers_others { zone.promoted() } else { *zone });
            }
            is_needed || covers_others
        });
        whole
    }
}
