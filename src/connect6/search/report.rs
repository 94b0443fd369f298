//! Turns what the root has found into a report.

use std::collections::HashSet;
use std::sync::Arc;

use super::graph::Graph;
use super::node::{Edge, Finding};
use super::odds;
use super::root::{Rank, Root};
use super::siege::Siege;
use crate::connect6::board::Board;
use crate::connect6::cell::Pair;
use crate::connect6::{Position, Tuning};
use crate::search::{Certainty, Line, Report, Score, TimeManager};

/// A turn, as a search has weighed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ranked {
    pub turn: Pair,
    pub visits: u16,
    pub points: i16,
}

impl Ranked {
    /// The points of a turn that is proved to lose.
    pub const REFUTED: i16 = -3000;
}

/// The turns that the searches of a position have tried, the most visited first.
pub fn ranking(graph: &Graph, position: &Position, tuning: &Tuning) -> Vec<Ranked> {
    let Some(node) = graph.find(Board::new(position).key(position.side(), position.stones_left())) else {
        return Vec::new();
    };
    let node = node.lock();
    let scale = node.visits / u32::from(u16::MAX) + 1;
    let ranked =
        |turn, visits: u32, points| Ranked { turn, visits: (visits / scale).min(u16::MAX.into()) as u16, points };
    let points = |edge: &Edge| odds::points(edge.estimate.value, tuning.value_scale) as i16;
    let open = node.edges.iter().map(|edge| ranked(edge.turn, edge.estimate.visits, points(edge)));
    let refuted = node.refuted.0.iter().map(|refuted| ranked(refuted.defence, refuted.visits, Ranked::REFUTED));
    let mut ranking: Vec<Ranked> = open.chain(refuted).filter(|ranked| ranked.visits > 0).collect();
    ranking.sort_by_key(|ranked| std::cmp::Reverse((ranked.visits, ranked.points)));
    ranking
}

/// An estimate that expects these turns.
pub fn plain_line(turns: &[Pair], score: Score, depth: u32) -> Line {
    let moves = turns.iter().flat_map(|turn| turn.moves()).collect();
    Line { moves, turn_length: turns[0].len(), score, certainty: Certainty::Estimate, depth }
}

impl Root<'_> {
    pub fn report(&mut self, ranks: &[Rank], time_manager: &TimeManager) -> Report {
        let nodes = self.searcher.meter.total();
        self.searcher.meter.set_aside(true);
        let mut lines: Vec<Line> = ranks.iter().enumerate().map(|(place, rank)| self.line(rank, place == 0)).collect();
        self.searcher.meter.set_aside(false);
        // A loss on the first line is that of the position, and says more than any estimate.
        let fixed = usize::from(matches!(lines[0].score, Score::LossIn(_)));
        lines[fixed..].sort_by_key(|line| match line.score {
            Score::WinIn(turns) => i32::MIN + turns as i32,
            Score::LossIn(turns) => i32::MAX - turns as i32,
            Score::Points(points) | Score::Centidiscs(points) => -points,
        });
        // A helper may have proved a turn that a later line had taken meanwhile.
        let mut seen = HashSet::new();
        lines.retain(|line| seen.insert(line.turn().to_vec()));
        Report { lines, nodes, elapsed: time_manager.elapsed() }
    }

    fn line(&mut self, &Rank { ref node, turn, depth }: &Rank, is_first: bool) -> Line {
        let (found, edge) = {
            let node = node.lock();
            (node.finding(), node.edges.iter().find(|edge| edge.turn == turn).copied())
        };
        let exact = |turns: &[Pair], score| Line { certainty: Certainty::Exact, ..plain_line(turns, score, depth) };
        let side = self.side;
        match (found, edge) {
            // Its turn may be newer than the rank's.
            (Finding::Won(victory), _) => {
                self.searcher.board.place_turn(victory.turn, side);
                let inherited = self.inherited.as_ref().filter(|inherited| Arc::ptr_eq(&inherited.0, &victory));
                let (board, stones) = (self.searcher.board.clone(), self.searcher.board.turn_length());
                let own = Siege { board, attacker: side, stones, turns: victory.turns - 1 };
                let siege = inherited.map_or(own, |inherited| inherited.1.clone());
                self.task.sieges.keep(&siege);
                let rest = self.searcher.longest_line(siege);
                self.searcher.board.undo_turn(victory.turn);
                exact(&[vec![victory.turn], rest].concat(), Score::WinIn(victory.turns.into()))
            }
            (Finding::Lost(loss), _) => {
                // Below the first line, other turns may hold.
                if is_first {
                    let board = self.searcher.board.clone();
                    self.task.sieges.keep(&Siege {
                        board,
                        attacker: side.opponent(),
                        stones: self.stones,
                        turns: loss.turns,
                    });
                }
                exact(&self.losing_line(turn, loss.turns), Score::LossIn(loss.turns.into()))
            }
            (Finding::Drawn, Some(_)) => exact(&self.expected_turns(turn), Score::Points(0)),
            (_, edge) => {
                let points = odds::points(edge.map_or(-1.0, |edge| edge.estimate.value), self.task.tuning.value_scale);
                plain_line(&self.expected_turns(turn), Score::Points(points), depth)
            }
        }
    }

    /// The line after a turn that loses within so many.
    fn losing_line(&mut self, turn: Pair, most: u8) -> Vec<Pair> {
        let (searcher, attacker, mut line) = (&mut self.searcher, self.side.opponent(), vec![turn]);
        let placed = searcher.board.stones().len();
        searcher.board.place_turn(turn, self.side);
        if let Some(victory) = searcher.victory(attacker, searcher.board.turn_length(), most, None) {
            searcher.board.place_turn(victory.turn, attacker);
            let (board, stones) = (searcher.board.clone(), searcher.board.turn_length());
            line.push(victory.turn);
            line.extend(searcher.longest_line(Siege { board, attacker, stones, turns: victory.turns - 1 }));
        }
        searcher.board.undo_to(placed);
        line
    }

    /// The favourite turns of both sides, from `first` on.
    fn expected_turns(&mut self, first: Pair) -> Vec<Pair> {
        let (board, graph, tuning) = (&mut self.searcher.board, self.searcher.graph, &self.searcher.tuning);
        let (mut turns, mut side, mut next) = (Vec::new(), self.side, Some(first));
        while let Some(turn) = next {
            board.place_turn(turn, side);
            turns.push(turn);
            side = side.opponent();
            let node = graph.find(board.key(side, board.turn_length()));
            next = node.and_then(|node| node.lock().favourite(tuning).map(|edge| edge.turn));
        }
        turns.iter().for_each(|&turn| board.undo_turn(turn));
        turns
    }
}
