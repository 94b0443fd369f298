//! The visits and values of a position's turns, which are the trainer's policy target.

use super::edge::Edge;
use super::graph::Graph;
use super::math::points_from_value;
use super::node::GraphNode;
use crate::connect6::board::Board;
use crate::connect6::cell::Pair;
use crate::connect6::position::Position;
use crate::connect6::tuning::Tuning;
use crate::search::Score;

/// A turn's visits, scaled to fit 16 bits, and its points for the side that plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TurnStats {
    pub turn: Pair,
    pub visits: u16,
    pub points: i16,
}

impl TurnStats {
    /// The points of a turn that is proved to lose.
    pub const REFUTED: i16 = -3000;

    /// `None` if the turn is proved to lose.
    pub fn score(self) -> Option<Score> {
        (self.points != TurnStats::REFUTED).then_some(Score::Points(self.points.into()))
    }
}

/// The turns that the searches of a position have tried, the most visited first.
pub fn ranking(graph: &Graph, position: &Position, tuning: &Tuning) -> Vec<TurnStats> {
    let node = graph.find(Board::new(position).key(position.side(), position.stones_left()));
    node.filter(|node| !node.is_decided()).map(|node| turn_stats(&node, tuning)).unwrap_or_default()
}

pub(super) fn turn_stats(node: &GraphNode, tuning: &Tuning) -> Vec<TurnStats> {
    let scale = node.visits() / u32::from(u16::MAX) + 1;
    let ranked =
        |turn, visits: u32, points| TurnStats { turn, visits: (visits / scale).min(u16::MAX.into()) as u16, points };
    let points = |edge: &Edge| points_from_value(edge.estimate.value.get(), tuning.value_scale) as i16;
    let open = node.edges.iter().filter_map(|edge| Some(ranked(edge.turn()?, edge.estimate.visits(), points(edge))));
    let expansion = node.lock();
    let refuted = expansion.refuted.0.iter().map(|refuted| ranked(refuted.defence, refuted.visits, TurnStats::REFUTED));
    let mut ranking: Vec<TurnStats> = open.chain(refuted).filter(|ranked| ranked.visits > 0).collect();
    ranking.sort_by_key(|ranked| std::cmp::Reverse((ranked.visits, ranked.points)));
    ranking
}
