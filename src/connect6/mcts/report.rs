//! Builds a report, with principal variations, from the root's lines.

use std::collections::HashSet;

use super::math::points_from_value;
use super::result::NodeResult;
use super::root::{RootLine, RootSearch, estimated_line};
use super::searcher::Searcher;
use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::Pair;
use crate::connect6::proof::{self, Branch};
use crate::connect6::threat_search::{MAX_TURNS, ThreatLimits, ThreatSearch};
use crate::search::{Certainty, Line, Report, Score, TimeManager};

/// The node budget of a threat-space search that finds a forgotten step of a proof again.
const REPAIR_NODES: u64 = 2000;

impl RootSearch<'_> {
    pub fn report(&mut self, root_lines: &[RootLine<'_>], time_manager: &TimeManager) -> Report {
        let nodes = self.searcher.counter.total();
        self.searcher.counter.set_paused(true);
        let mut lines: Vec<Line> =
            root_lines.iter().enumerate().map(|(index, root_line)| self.line(root_line, index == 0)).collect();
        self.searcher.counter.set_paused(false);
        // Sort the lines by score, but leave the first in place if it is a loss. It was searched with no turn excluded,
        // so the other lines' turns lose too, whatever their estimates say.
        let fixed = usize::from(matches!(lines[0].score, Score::LossIn(_)));
        lines[fixed..].sort_by_key(|line| match line.score {
            Score::WinIn(turns) => i32::MIN + turns as i32,
            Score::LossIn(turns) => i32::MAX - turns as i32,
            Score::Points(points) | Score::Centidiscs(points) => -points,
        });
        // Drop duplicate turns: a helper thread may have proven a win for one line with the turn of a later line.
        let mut seen = HashSet::new();
        lines.retain(|line| seen.insert(line.turn().to_vec()));
        Report { lines, nodes, elapsed: time_manager.elapsed() }
    }

    fn line(&mut self, &RootLine { ref node, turn, depth }: &RootLine<'_>, is_first: bool) -> Line {
        let exact = |turns: &[Pair], score| Line { certainty: Certainty::Exact, ..estimated_line(turns, score, depth) };
        let (side, edge) = (self.side, node.edges.find(turn));
        match if is_first { self.first_result(node) } else { node.result() } {
            // Play `proof.turn` rather than `turn`: a helper thread may have proven the win after `turn` was chosen.
            NodeResult::Won(proof) => {
                let branches = proof.branches().unwrap_or_default();
                self.searcher.board.place_turn(proof.turn, side);
                self.task.replays.keep(&self.searcher.board, side, branches);
                let rest = self.longest_line(side, (branches, proof.turns - 1), None);
                self.searcher.board.undo_turn(proof.turn);
                exact(&[vec![proof.turn], rest].concat(), Score::WinIn(proof.turns.into()))
            }
            NodeResult::Lost(loss) => {
                let (attacker, turns) = (side.opponent(), proof::turns_against(&loss.branches));
                self.task.replays.keep(&self.searcher.board, attacker, &loss.branches);
                exact(&self.longest_line(attacker, (&loss.branches, turns), Some(turn)), Score::LossIn(turns.into()))
            }
            NodeResult::Drawn if edge.is_some() => exact(&self.expected_turns(turn), Score::Points(0)),
            _ => {
                let value = edge.map_or(-1.0, |edge| edge.estimate.value.get());
                estimated_line(
                    &self.expected_turns(turn),
                    Score::Points(points_from_value(value, self.task.tuning.value_scale)),
                    depth,
                )
            }
        }
    }

    fn longest_line(&mut self, attacker: Colour, proof: (&[Branch], u8), first: Option<Pair>) -> Vec<Pair> {
        let Searcher { board, tables, counter, evaluator, .. } = &mut self.searcher;
        let repair = &mut |board: &mut Board, turns: u8| {
            let (stones, limits) =
                (board.turn_length(), ThreatLimits { turns: turns.min(MAX_TURNS), ..ThreatLimits::THOROUGH });
            ThreatSearch::new(board, *tables, counter, attacker, REPAIR_NODES, evaluator.cpu)
                .strict()
                .prove(stones, limits, None)
        };
        proof::longest_line(board, attacker, proof, first, repair)
    }

    /// The principal variation that starts with `first`, following each node's best edge.
    fn expected_turns(&mut self, first: Pair) -> Vec<Pair> {
        let (board, graph, tuning) = (&mut self.searcher.board, self.searcher.graph, &self.searcher.tuning);
        let (mut turns, mut side, mut next) = (Vec::new(), self.side, Some(first));
        while let Some(turn) = next {
            board.place_turn(turn, side);
            turns.push(turn);
            side = side.opponent();
            let node = graph.find(self.task.purpose.salted(board.key(side, board.turn_length())));
            next = node.and_then(|node| node.best_turn(tuning));
        }
        turns.iter().for_each(|&turn| board.undo_turn(turn));
        turns
    }
}
