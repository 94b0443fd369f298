//! The state and the entry points of a threat search. `attack` and `defence` hold its recursion.

use super::limits::ThreatLimits;
use super::relevance_zone::RelevanceZone;
use super::tables::{ThreatTables, ThreatWin};
use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::Pair;
use crate::connect6::node_counter::NodeCounter;
use crate::simd::CpuPath;

/// What the recursion passes down to the attacker's next turn.
#[derive(Clone, Copy)]
pub(super) struct AttackState {
    /// The limits that remain for the rest of the variation.
    pub limits: ThreatLimits,
    /// The attacker's previous turn.
    pub last: Option<Pair>,
    /// The stones with which the defender has just blocked.
    pub block: Option<Pair>,
}

/// One threat-space search, for one attacker.
pub struct ThreatSearch<'a, 'w> {
    pub(super) board: &'a mut Board,
    pub(super) tables: ThreatTables<'a>,
    pub(super) counter: &'a mut NodeCounter<'w>,
    pub(super) attacker: Colour,
    pub(super) cpu: CpuPath,
    /// The reading of `counter` at which the search gives up.
    pub(super) node_limit: u64,
    /// Whether the depth limit cut off any variation. If not, a deeper search would fail too.
    pub(super) hit_depth_limit: bool,
}

impl<'a, 'w> ThreatSearch<'a, 'w> {
    /// A search that gives up after `nodes` nodes.
    pub fn new(
        board: &'a mut Board,
        tables: ThreatTables<'a>,
        counter: &'a mut NodeCounter<'w>,
        attacker: Colour,
        nodes: u64,
        cpu: CpuPath,
    ) -> Self {
        let node_limit = counter.nodes().saturating_add(nodes);
        ThreatSearch { board, tables, counter, attacker, cpu, node_limit, hit_depth_limit: false }
    }

    #[inline(always)]
    pub(super) fn is_out_of_nodes(&self) -> bool {
        self.counter.is_stopped() || self.counter.nodes() >= self.node_limit
    }

    /// Searches for a win by continuous double threats (VCDT). The attacker has `stones` stones to place. `block` is
    /// the stones with which the defender has just blocked, and is used only to look up the killer move.
    pub fn prove(&mut self, stones: usize, limits: ThreatLimits, block: Option<Pair>) -> Option<ThreatWin> {
        self.immediate_win(stones)
            .or_else(|| self.iterative_deepening(stones, AttackState { limits, last: None, block }))
    }

    #[inline(always)]
    pub(super) fn immediate_win(&self, stones: usize) -> Option<ThreatWin> {
        self.board.winning_turn(self.attacker, stones).map(|turn| ThreatWin { turn, turns: 1, defence: None })
    }

    /// The relevance zone of `win`, or the whole board if the proof cannot be retraced. A second pass over the proof
    /// collects it, so that the far more common failed searches do no work on zones.
    pub fn zone(&mut self, win: ThreatWin) -> RelevanceZone {
        let mut zone = RelevanceZone::default();
        self.collect_zone(win, None, &mut zone).map_or(RelevanceZone::EVERYWHERE, |()| zone)
    }

    /// Adds the cells that the proof of `win` depends on to `zone`. `None` if part of the proof cannot be found again.
    fn collect_zone(&mut self, win: ThreatWin, block: Option<Pair>, zone: &mut RelevanceZone) -> Option<()> {
        zone.add_cells(win.turn);
        if win.turns == 1 {
            return Some(());
        }
        let defender = self.attacker.opponent();
        self.board.place_turn(win.turn, self.attacker);
        match block {
            // Only windows through `block` can hold new counter-threats; the previous level has added all the others.
            Some(block) => block.cells().for_each(|cell| zone.add_counter_threats_around(self.board, cell, defender)),
            None => zone.add_counter_threats(self.board, defender),
        }
        zone.add_threats(self.board, self.attacker);
        let collected = self.board.blocks(self.attacker).unwrap_or_default().pairs.into_iter().try_for_each(|block| {
            self.board.place_turn(block, defender);
            let limits = ThreatLimits { turns: win.turns - 1, ..ThreatLimits::THOROUGH };
            let next =
                self.attack(self.board.turn_length(), AttackState { limits, last: Some(win.turn), block: Some(block) });
            let collected = next.and_then(|next| self.collect_zone(next, Some(block), zone));
            self.board.undo_turn(block);
            collected
        });
        self.board.undo_turn(win.turn);
        collected
    }
}
