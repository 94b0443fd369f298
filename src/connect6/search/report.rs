//! Turns what the root has found into a report.

use super::root::Root;
use super::shared::{DECIDED, WIN, win_score};
use crate::connect6::cell::Pair;
use crate::connect6::eval::MAX_VALUE;
use crate::connect6::meter::Meter;
use crate::connect6::proof::{Prover, Win};
use crate::search::{Certainty, Limits, Line, Report, Score, Watch};

/// The points of a win that the search believes in and has not proved, less the turns to it.
const UNPROVED_WIN: i32 = MAX_VALUE + 1000;
/// For mending a proof that has partly left the table, even after the time is up.
const MENDING_NODES: u64 = 500;

/// A turn at the root, and what is known of it.
#[derive(Clone, Copy)]
pub struct Finding {
    pub turn: Pair,
    pub score: i32,
    pub depth: u32,
    /// For a win, one that starts with `turn`. For a loss, the opponent's win after it.
    pub proof: Option<Win>,
}

impl Finding {
    pub fn won(win: Win, depth: u32) -> Finding {
        Finding { turn: win.turn, score: win_score(0, win.turns), depth, proof: Some(win) }
    }
}

/// An estimate that expects these turns.
pub fn plain_line(turns: &[Pair], score: Score, depth: u32) -> Line {
    let moves = turns.iter().flat_map(|turn| turn.moves()).collect();
    Line { moves, turn_length: turns[0].len(), score, certainty: Certainty::Estimate, depth }
}

impl Root<'_> {
    pub fn report(&mut self, watch: &Watch) -> Report {
        let spare = Watch::unattended(Limits::default());
        let meter = &mut Meter::new(&spare, MENDING_NODES);
        let mut lines: Vec<Line> = self.findings.clone().into_iter().map(|finding| self.line(finding, meter)).collect();
        // A loss on the first line is that of the position, and says more than any estimate.
        let fixed = usize::from(matches!(lines[0].score, Score::LossIn(_)));
        lines[fixed..].sort_by_key(|line| match line.score {
            Score::WinIn(turns) => turns as i32 - WIN,
            Score::LossIn(turns) => WIN - turns as i32,
            Score::Points(points) | Score::Centidiscs(points) => -points,
        });
        Report { lines, nodes: self.searcher.meter.total(), elapsed: watch.elapsed() }
    }

    fn line(&mut self, Finding { turn, score, depth, proof }: Finding, meter: &mut Meter<'_>) -> Line {
        let Some(win) = proof else {
            let points = if score.abs() > DECIDED { score - score.signum() * (WIN - UNPROVED_WIN) } else { score };
            return plain_line(&self.expected_turns(turn, depth), Score::Points(points), depth.max(1));
        };
        let (board, proofs) = (&mut self.searcher.board, self.searcher.shared.proofs);
        let (turns, score) = if score > 0 {
            (Prover::new(board, proofs, meter, self.side, u64::MAX).line(win), Score::WinIn(win.turns.into()))
        } else {
            board.place_turn(turn, self.side);
            let rest = Prover::new(board, proofs, meter, self.side.opponent(), u64::MAX).line(win);
            board.undo_turn(turn);
            ([vec![turn], rest].concat(), Score::LossIn(win.turns.into()))
        };
        Line { certainty: Certainty::Exact, ..plain_line(&turns, score, depth) }
    }

    /// The line that the hash table holds after `first`.
    fn expected_turns(&mut self, first: Pair, depth: u32) -> Vec<Pair> {
        let (board, shared) = (&mut self.searcher.board, self.searcher.shared);
        let (mut turns, mut side, mut next) = (Vec::new(), self.side, Some(first));
        while let Some(turn) = next.filter(|_| turns.len() <= 2 * depth as usize) {
            board.place_turn(turn, side);
            turns.push(turn);
            side = side.opponent();
            next = shared.probe(board.key(side, board.turn_length()), 0).map(|record| record.turn);
        }
        turns.iter().for_each(|&turn| board.undo_turn(turn));
        turns
    }
}
