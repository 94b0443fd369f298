//! A depth-first walk over the nodes that proof searches have added below a position.

use std::collections::HashSet;

use super::graph::Graph;
use super::node::GraphNode;
use super::result::NodeResult;
use super::task::Purpose;
use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::Pair;
use crate::connect6::position::Position;
use crate::search::HashKey;

impl GraphNode {
    /// The turns that the search has played here, as far as the node still knows them.
    fn searched_turns(&self) -> Vec<Pair> {
        let mut turns: Vec<Pair> = self.edges.iter().filter_map(|edge| edge.turn()).collect();
        turns.extend(self.lock().refuted.0.iter().map(|refutation| refutation.defence));
        if let Some(NodeResult::Lost(loss)) = self.proven() {
            turns.extend(loss.defences.iter().map(|&(defence, _)| defence));
        }
        turns
    }
}

/// Calls `visit` once for each node, with its board and side to move. The walk goes on below a node if that returns
/// true.
pub fn walk(graph: &Graph, position: &Position, visit: &mut dyn FnMut(&GraphNode, &mut Board, Colour) -> bool) {
    let mut walk = Walk { graph, board: Board::new(position), seen: HashSet::new(), visit };
    walk.enter(position.side(), position.stones_left());
}

struct Walk<'a, 'v> {
    graph: &'a Graph,
    board: Board,
    seen: HashSet<HashKey>,
    visit: &'v mut dyn FnMut(&GraphNode, &mut Board, Colour) -> bool,
}

impl Walk<'_, '_> {
    fn enter(&mut self, side: Colour, stones: usize) {
        let key = Purpose::Proof.salted(self.board.key(side, stones));
        let node = self.graph.find(key).filter(|_| self.seen.insert(key));
        for turn in
            node.filter(|node| (self.visit)(node, &mut self.board, side)).iter().flat_map(|node| node.searched_turns())
        {
            self.board.place_turn(turn, side);
            self.enter(side.opponent(), self.board.turn_length());
            self.board.undo_turn(turn);
        }
    }
}
