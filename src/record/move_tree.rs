//! A tree of moves, which holds a game's variations.

use std::collections::HashMap;

use super::comment::add_paragraph;
use super::markup::Markup;
use crate::base::Move;
use crate::game::Game;

/// A node of a game tree that is stored as a flat list, in which a parent comes before its children. A node's first
/// child continues its line. Node 0 is the root: it stands for the start position, and its `parent` and `played` are
/// not used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MoveNode {
    pub parent: usize,
    pub played: Move,
    pub comment: String,
    pub marks: Markup,
}

impl MoveNode {
    /// A node with no comment and no marks.
    pub fn new(parent: usize, played: Move) -> MoveNode {
        MoveNode { parent, played, comment: String::new(), marks: Markup::new() }
    }
}

/// A record's whole tree as it was read, or no nodes if it had no variations. The record's game may have changed since.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Variations {
    pub nodes: Vec<MoveNode>,
    /// How many nodes are on the main line, the root included. They come first in `nodes`.
    pub main_length: usize,
}

/// Builds a tree in which no two children of a node have the same move.
pub(super) struct TreeBuilder {
    nodes: Vec<MoveNode>,
    /// How many nodes are on the main line, the root included.
    main_length: usize,
    children: HashMap<(usize, Move), usize>,
}

impl TreeBuilder {
    /// Starts with the main line, so that node `n` is the position after `n` moves.
    pub fn new(game: &Game) -> TreeBuilder {
        let root = MoveNode::new(0, Move::Pass);
        let mut tree = TreeBuilder { nodes: vec![root], main_length: 0, children: HashMap::new() };
        for (parent, ply) in game.history().iter().enumerate() {
            tree.child(parent, ply.played);
        }
        tree.main_length = tree.nodes.len();
        tree
    }

    /// The index of the child of `parent` with the move `played`, which is added if it is new. `None` if `parent` is
    /// the last node of the main line, since a variation must not lengthen the game.
    pub fn child(&mut self, parent: usize, played: Move) -> Option<usize> {
        if parent + 1 == self.main_length {
            return None;
        }
        Some(*self.children.entry((parent, played)).or_insert_with(|| {
            self.nodes.push(MoveNode::new(parent, played));
            self.nodes.len() - 1
        }))
    }

    pub fn add_comment(&mut self, node: usize, text: &str) {
        add_paragraph(&mut self.nodes[node].comment, text);
    }

    pub fn add_marks(&mut self, node: usize, marks: &Markup) {
        self.nodes[node].marks.extend(marks);
    }

    /// Gives `node` the comment and the marks of `source`, a node of another tree.
    pub fn annotate_as(&mut self, node: usize, source: &MoveNode) {
        self.add_comment(node, &source.comment);
        self.add_marks(node, &source.marks);
    }

    pub fn finish(self) -> Variations {
        Variations { nodes: self.nodes, main_length: self.main_length }
    }
}

/// The children of each node, in order.
pub fn children(nodes: &[MoveNode]) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); nodes.len()];
    nodes.iter().enumerate().skip(1).for_each(|(index, node)| children[node.parent].push(index));
    children
}
