//! What the root does about wipe-outs before it searches.

use super::{Root, RootMove};
use crate::reversi::board::{Bits, Board};
use crate::reversi::eval::DISC;
use crate::reversi::search::Searcher;
use crate::reversi::search::wipe_out::{self, Hunt, MOST_ATTACKS};

/// The part of its lead that a side keeps when it plays for safety; in 16ths.
const KEPT_LEAD: i32 = 11;
/// Against so many discs for each of its own, a side plays for safety with any lead. On the largest
/// boards a lead grows too slowly to wait for, and sound opponents hardly ever come to such odds.
const ODDS: u32 = 4;

impl<B: Board> Root<'_, B> {
    /// Sets aside the moves that lose every disc, unless all do. Then those that last longest stay.
    /// A move that takes every disc comes first, and is all that a search for one move needs.
    pub(super) fn find_wipe_outs(&mut self) {
        let (node, most) = (&self.node, self.searcher.most());
        let [mut attack, mut defence] = [wipe_out::NODES / 4, wipe_out::NODES]
            .map(|nodes| Hunt::new(&self.searcher.board, self.searcher.time_manager, nodes));
        for attacks in 1..=MOST_ATTACKS {
            let after = |candidate: &RootMove<B::Bits>| node.discs_after(candidate.cell, candidate.flips);
            let wins = |(victim, attacker)| attack.is_lost(victim, attacker, attacks - 1);
            if let Some(place) = self.moves.iter().map(after).position(wins).filter(|_| self.wanted == 1) {
                self.moves = vec![RootMove { score: most, ..self.moves[place] }];
                self.is_decided = true;
                return;
            }
            // The long attacks are costly, and matter only after the few moves that may be chosen.
            let mut wanted_safe = if attacks <= 3 { usize::MAX } else { 8 };
            let (fatal, safe): (Vec<_>, Vec<_>) = self.moves.iter().partition(|candidate| {
                let (attacker, victim) = after(candidate);
                let is_fatal = wanted_safe > 0 && defence.attack(attacker, victim, attacks);
                wanted_safe = wanted_safe.saturating_sub(usize::from(!is_fatal));
                is_fatal
            });
            let lost = fatal.into_iter().map(|candidate| RootMove { score: -most, ..candidate });
            if safe.is_empty() {
                (self.moves, self.is_decided) = (lost.collect(), true);
                return;
            }
            self.fatal.splice(..0, lost);
            self.moves = safe;
        }
    }

    /// A side that is far enough ahead with a safe move gives up those that come close to a wipe-out. It does
    /// so only in the first half of a game, where no score is exact that a missing move could spoil.
    pub(super) fn shun_risks(&mut self) {
        let Searcher { board, time_manager, .. } = &self.searcher;
        let area = board.shape().area;
        let is_outnumbered = ODDS * self.node.own.count() <= self.node.other.count();
        let least_lead = if is_outnumbered { 0 } else { area * DISC / 10 };
        let is_leading = |moves: &[RootMove<B::Bits>]| moves.first().is_some_and(|best| best.score > least_lead);
        if 2 * self.node.empties as i32 <= area || !is_leading(&self.moves) {
            return;
        }
        let safe_moves = |nodes| {
            let judged = |&candidate: &RootMove<B::Bits>| {
                let (attacker, victim) = self.node.discs_after(candidate.cell, candidate.flips);
                Some(Hunt::new(board, time_manager, nodes).finds_escape(attacker, victim)?.then_some(candidate))
            };
            self.moves.iter().map_while(judged).flatten().collect::<Vec<_>>()
        };
        if let Some(safe) = wipe_out::ESCAPE_NODES.into_iter().map(safe_moves).find(|safe| is_leading(safe)) {
            self.moves = safe;
        }
        self.keep_cushion(least_lead.max(self.moves[0].score * KEPT_LEAD / 16));
    }

    /// Having few discs scores well for dozens of moves, each with a small risk. So of the moves that score
    /// at least `floor`, it wants the one that leaves the most after the greediest reply, up to a row's worth.
    fn keep_cushion(&mut self, floor: i32) {
        let (board, node) = (&self.searcher.board, &self.node);
        let cushion = |candidate: &RootMove<B::Bits>| {
            let (attacker, victim) = node.discs_after(candidate.cell, candidate.flips);
            let flipped = board.moves(attacker, victim).cells().map(|cell| board.flips(attacker, victim, cell).count());
            (victim.count() - flipped.max().unwrap_or(0)).min(board.shape().size as u32)
        };
        let most = self.moves.iter().filter(|candidate| candidate.score >= floor).map(cushion).max().unwrap_or(0);
        self.moves.retain(|candidate| cushion(candidate) >= most);
    }
}
