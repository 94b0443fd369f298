//! The turns of a position that are proved to lose, and what their zones say of the other turns.

use super::result::ProvenLoss;
use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::{Cell, CellSet, Pair};
use crate::connect6::threat_search::RelevanceZone;
use crate::connect6::threats::BlockingMoves;

pub struct Refutation {
    pub defence: Pair,
    /// The turns that the opponent then needs, and the visits that it took to find that out.
    pub turns: u8,
    pub visits: u32,
    pub zone: RelevanceZone,
}

/// The mover's plight, which decides how far a zone is trusted.
#[derive(Clone, Copy)]
pub struct DefenceContext<'a> {
    pub board: &'a Board,
    pub side: Colour,
    pub stones: usize,
    pub blocks: Option<&'a BlockingMoves>,
}

impl DefenceContext<'_> {
    fn in_line_with(&self, first: Cell) -> CellSet {
        let mut cells = CellSet::default();
        self.board.add_gaps_around(first, self.side, 0, &mut cells);
        cells
    }
}

impl Refutation {
    /// Whether its proof beats `turn` too. Where a stone must block, a zone speaks only for the free
    /// stone beside the same block, which keeps the zone of the whole position small.
    pub fn beats(&self, turn: Pair, defence_context: DefenceContext<'_>) -> bool {
        let ([first, second], RelevanceZone { single, double }) = (turn.ends(), &self.zone);
        match defence_context.blocks {
            _ if turn == self.defence => true,
            _ if defence_context.stones == 1 => !single.contains(first),
            Some(blocks) => (blocks.singles.iter()).any(|&block| {
                turn.contains(block) && self.defence.contains(block) && !single.contains(turn.other(block))
            }),
            None if single.contains(first) || single.contains(second) => false,
            None => {
                !(double.contains(first)
                    && double.contains(second)
                    && defence_context.in_line_with(first).contains(second))
            }
        }
    }
}

#[derive(Default)]
pub struct Refutations(pub Vec<Refutation>);

impl Refutations {
    pub fn add(&mut self, refutation: Refutation) {
        // Most positions have one or two, and they are large.
        if self.0.len() < 4 {
            self.0.reserve_exact(1);
        }
        self.0.push(refutation);
    }

    pub fn beats(&self, turn: Pair, defence_context: DefenceContext<'_>) -> bool {
        self.0.iter().rev().any(|refutation| refutation.beats(turn, defence_context))
    }

    /// Cells of which every turn that is not beaten has one.
    pub fn firsts(&self, defence_context: DefenceContext<'_>) -> CellSet {
        let zones = self.0.iter().map(|refutation| &refutation.zone);
        let empty = *defence_context.board.empty();
        match defence_context.stones {
            1 => zones.fold(empty, |cells, zone| cells & zone.single),
            _ => zones.map(|zone| empty & (zone.single | zone.double)).min_by_key(CellSet::len).unwrap_or(empty),
        }
    }

    /// The second stones with which `first` is not beaten.
    pub fn second_stones(&self, first: Cell, defence_context: DefenceContext<'_>) -> CellSet {
        let (mut cells, mut in_line) = (*defence_context.board.empty(), None);
        cells.remove(first);
        for Refutation { defence, zone, .. } in &self.0 {
            if defence_context.blocks.is_none() {
                cells = cells
                    & zone.second_stones(first, in_line.get_or_insert_with(|| defence_context.in_line_with(first)));
            } else if defence.contains(first) {
                cells = cells & zone.single;
            }
            if defence.contains(first) {
                cells.remove(defence.other(first));
            }
        }
        cells
    }

    /// The proof that these make up, once they beat every turn.
    pub fn into_loss(mut self, defence_context: DefenceContext<'_>) -> ProvenLoss {
        let toughest = self.0.iter().max_by_key(|refutation| (refutation.visits.ilog2() / 2, refutation.turns));
        let toughest = toughest.map(|refutation| refutation.defence);
        let zone = match defence_context.blocks.filter(|_| defence_context.stones == 2) {
            Some(blocks) => self.keep_those_needed(blocks, defence_context),
            // Two free stones and any third might make a counter-threat.
            None => RelevanceZone::EVERYWHERE,
        };
        self.0.sort_by_key(|refutation| std::cmp::Reverse(refutation.turns));
        let turns = self.0.first().map_or(1, |longest| longest.turns);
        ProvenLoss { turns, zone, defences: self.0.iter().map(|refutation| refutation.defence).collect(), toughest }
    }

    /// Lets the proofs with the smallest zones beat all that they can, and returns the zone of the whole.
    fn keep_those_needed(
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
            let (mut is_needed, mut stands_in) = (blocks.pairs.contains(defence), false);
            for (&block, open) in blocks.singles.iter().zip(&mut open).filter(|(block, _)| defence.contains(**block)) {
                is_needed |= open.contains(defence.other(block));
                open.remove(defence.other(block));
                stands_in |= !open.without(&zone.single).is_empty();
                *open = *open & zone.single;
            }
            if is_needed || stands_in {
                whole.add(&if stands_in { zone.promoted() } else { *zone });
            }
            is_needed || stands_in
        });
        whole
    }
}
