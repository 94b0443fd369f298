//! Builds a report, with principal variations, from the root's lines.

use std::collections::HashSet;
use std::sync::Arc;

use super::math::points_from_value;
use super::replay::ProofReplay;
use super::result::NodeResult;
use super::root::{RootLine, RootSearch, estimated_line};
use crate::connect6::cell::Pair;
use crate::search::{Certainty, Line, Report, Score, TimeManager};

impl RootSearch<'_> {
    pub fn report(&mut self, root_lines: &[RootLine], time_manager: &TimeManager) -> Report {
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

    fn line(&mut self, &RootLine { ref node, turn, depth }: &RootLine, is_first: bool) -> Line {
        let (found, edge) = {
            let node = node.lock();
            (node.result(), node.edges.iter().find(|edge| edge.turn == turn).copied())
        };
        let exact = |turns: &[Pair], score| Line { certainty: Certainty::Exact, ..estimated_line(turns, score, depth) };
        let side = self.side;
        match (found, edge) {
            // Play `win.turn` rather than `turn`: a helper thread may have proven the win after `turn` was chosen.
            (NodeResult::Won(win), _) => {
                self.searcher.board.place_turn(win.turn, side);
                let inherited = self.inherited.as_ref().filter(|inherited| Arc::ptr_eq(&inherited.0, &win));
                let (board, stones) = (self.searcher.board.clone(), self.searcher.board.turn_length());
                let own = ProofReplay { board, attacker: side, stones, turns: win.turns - 1 };
                let replay = inherited.map_or(own, |inherited| inherited.1.clone());
                self.task.replays.keep(&replay);
                let rest = self.searcher.longest_line(replay);
                self.searcher.board.undo_turn(win.turn);
                exact(&[vec![win.turn], rest].concat(), Score::WinIn(win.turns.into()))
            }
            (NodeResult::Lost(loss), _) => {
                // Save the proof for later searches only if this is the first line, since the others exclude some
                // turns.
                if is_first && self.task.excluded.is_empty() {
                    let board = self.searcher.board.clone();
                    self.task.replays.keep(&ProofReplay {
                        board,
                        attacker: side.opponent(),
                        stones: self.stones,
                        turns: loss.turns,
                    });
                }
                exact(&self.losing_line(turn, loss.turns), Score::LossIn(loss.turns.into()))
            }
            (NodeResult::Drawn, Some(_)) => exact(&self.expected_turns(turn), Score::Points(0)),
            (_, edge) => {
                let points =
                    points_from_value(edge.map_or(-1.0, |edge| edge.estimate.value), self.task.tuning.value_scale);
                estimated_line(&self.expected_turns(turn), Score::Points(points), depth)
            }
        }
    }

    /// The principal variation that starts with `turn`, after which the opponent wins within `max_turns` turns.
    fn losing_line(&mut self, turn: Pair, max_turns: u8) -> Vec<Pair> {
        let (searcher, attacker, mut line) = (&mut self.searcher, self.side.opponent(), vec![turn]);
        let placed = searcher.board.stones().len();
        searcher.board.place_turn(turn, self.side);
        if let Some(win) = searcher.known_win(attacker, searcher.board.turn_length(), max_turns, None) {
            searcher.board.place_turn(win.turn, attacker);
            let (board, stones) = (searcher.board.clone(), searcher.board.turn_length());
            line.push(win.turn);
            line.extend(searcher.longest_line(ProofReplay { board, attacker, stones, turns: win.turns - 1 }));
        }
        searcher.board.undo_to(placed);
        line
    }

    /// The principal variation that starts with `first`, following each node's best edge.
    fn expected_turns(&mut self, first: Pair) -> Vec<Pair> {
        let (board, graph, tuning) = (&mut self.searcher.board, self.searcher.graph, &self.searcher.tuning);
        let (mut turns, mut side, mut next) = (Vec::new(), self.side, Some(first));
        while let Some(turn) = next {
            board.place_turn(turn, side);
            turns.push(turn);
            side = side.opponent();
            let node = graph.find(board.key(side, board.turn_length()));
            next = node.and_then(|node| node.lock().best_edge(tuning).map(|edge| edge.turn));
        }
        turns.iter().for_each(|&turn| board.undo_turn(turn));
        turns
    }
}
