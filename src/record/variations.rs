//! The lines that branch off a game.

use std::collections::HashMap;

use super::{Loss, Record, cell_name};
use crate::base::Move;
use crate::game::{Game, Position};

/// A move in a tree that is kept as a list. The first node is the root, which stands for the start and
/// has only a comment. A parent comes before its children, and its first child is the main line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    pub parent: usize,
    pub played: Move,
    pub comment: String,
}

/// A record's whole tree as it was read, or nothing if it has no side lines. The game may have changed since.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Variations {
    nodes: Vec<Node>,
    /// How many of the nodes are the main line, with its root. They come first.
    main: usize,
}

impl Variations {
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }
}

/// A tree in which no two children of a node have the same move.
pub(super) struct Builder {
    nodes: Vec<Node>,
    main: usize,
    children: HashMap<(usize, Move), usize>,
}

impl Builder {
    /// Starts with the main line, so that node `n` is the position after `n` moves.
    pub fn new(game: &Game) -> Builder {
        let root = Node { parent: 0, played: Move::Pass, comment: String::new() };
        let mut tree = Builder { nodes: vec![root], main: 0, children: HashMap::new() };
        for (parent, ply) in game.history().iter().enumerate() {
            tree.child(parent, ply.played);
        }
        tree.main = tree.nodes.len();
        tree
    }

    /// Finds or adds a node. There is none after the main line's last, since it would lengthen the game.
    pub fn child(&mut self, parent: usize, played: Move) -> Option<usize> {
        if parent + 1 == self.main {
            return None;
        }
        Some(*self.children.entry((parent, played)).or_insert_with(|| {
            self.nodes.push(Node { parent, played, comment: String::new() });
            self.nodes.len() - 1
        }))
    }

    pub fn add_comment(&mut self, node: usize, text: &str) {
        super::add_paragraph(&mut self.nodes[node].comment, text);
    }

    /// Makes these the side lines of `record`, whose game is the main line.
    pub fn store_in(mut self, record: &mut Record) {
        for (plies, node) in self.nodes[..self.main].iter_mut().enumerate() {
            record.add_comment(plies, &std::mem::take(&mut node.comment));
        }
        if self.nodes.len() > self.main {
            record.variations = Variations { nodes: self.nodes, main: self.main };
        }
    }

    pub fn into_nodes(self) -> Vec<Node> {
        self.nodes
    }
}

/// The children of each node, in order.
pub fn children(nodes: &[Node]) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); nodes.len()];
    nodes.iter().enumerate().skip(1).for_each(|(index, node)| children[node.parent].push(index));
    children
}

impl Record {
    /// The game with its side lines and comments. Every pass is a node, and so is each Connect6 stone.
    pub(crate) fn tree(&self) -> Vec<Node> {
        let mut nodes = self.grafted().into_nodes();
        for (&plies, comment) in self.comments.range(..=self.game.history().len()) {
            nodes[plies].comment.clone_from(comment);
        }
        nodes
    }

    /// The game as it is now, with the side lines that still branch off it.
    pub(super) fn grafted(&self) -> Builder {
        let (mut tree, Variations { nodes, main }) = (Builder::new(&self.game), &self.variations);
        let mut places = vec![Some(0)];
        for (index, node) in nodes.iter().enumerate().skip(1) {
            let is_played = || self.game.history().get(index - 1).is_some_and(|ply| ply.played == node.played);
            let parent = places[node.parent].filter(|_| index >= *main || is_played());
            let place = parent.and_then(|parent| tree.child(parent, node.played));
            place.into_iter().for_each(|place| tree.add_comment(place, &node.comment));
            places.push(place);
        }
        tree
    }

    pub(super) fn has_variations(&self) -> bool {
        !self.variations.nodes.is_empty() && self.grafted().nodes.len() > self.game.history().len() + 1
    }

    /// [`Record::notes`], and a word about variations that could not be read, for a command that keeps the others.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let lost = self.dropped.contains(Loss::Variations).then_some("some variations could not be read");
        self.notes.iter().cloned().chain(lost.map(str::to_owned)).collect()
    }

    /// As [`Record::with_game`], for a whole tree from `start`. Its comments replace the record's.
    pub(crate) fn with_tree(&self, start: Position, nodes: &[Node]) -> Result<Record, String> {
        if nodes.is_empty() || nodes.iter().enumerate().skip(1).any(|(index, node)| node.parent >= index) {
            return Err("a tree starts with its root, and each node comes after its parent".to_owned());
        }
        let children = children(nodes);
        let mut game = Game::from_position(start);
        // An illegal move ends this line early, and is reported below.
        let mut main_line = std::iter::successors(children[0].first(), |&&node| children[node].first());
        main_line.try_for_each(|&node| game.play(nodes[node].played)).ok();
        let (mut tree, mut pending) = (Builder::new(&game), vec![(0, 0, start)]);
        while let Some((node, place, position)) = pending.pop() {
            tree.add_comment(place, &nodes[node].comment);
            for &child in &children[node] {
                let (played, mut after) = (nodes[child].played, position);
                after.play(played).map_err(|error| format!("{} {error}", name(&position, played)))?;
                pending.extend(tree.child(place, played).map(|place| (child, place, after)));
            }
        }
        let mut record = Record { comments: [].into(), variations: Variations::default(), ..self.with_game(&game) };
        tree.store_in(&mut record);
        Ok(record)
    }
}

fn name(position: &Position, played: Move) -> String {
    match played {
        Move::Place(point) if !point.is_on_board(position.size()) => "a move".to_owned(),
        _ => cell_name(position.kind(), played),
    }
}
