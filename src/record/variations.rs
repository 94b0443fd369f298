//! Converts between a record and its tree of variations.

use super::move_tree::{MoveNode, TreeBuilder, Variations, children};
use super::{Loss, Record, cell_name};
use crate::base::Move;
use crate::game::{Game, Position};

impl Record {
    /// Stores the variations, comments and marks of `tree`, whose main line must be this record's game.
    pub(super) fn store_tree(&mut self, tree: TreeBuilder) {
        let mut tree = tree.finish();
        for (plies, node) in tree.nodes[..tree.main_length].iter_mut().enumerate() {
            self.add_comment(plies, &std::mem::take(&mut node.comment));
            if !node.marks.is_empty() {
                self.marks.insert(plies, std::mem::take(&mut node.marks));
            }
        }
        if tree.nodes.len() > tree.main_length {
            self.variations = tree;
        }
    }

    /// The game with its variations, comments and marks. Every pass is a node, and so is each Connect6 stone.
    pub(crate) fn tree(&self) -> Vec<MoveNode> {
        let mut nodes = self.current_tree();
        for (&plies, comment) in self.comments.range(..=self.game.history().len()) {
            nodes[plies].comment.clone_from(comment);
        }
        for (&plies, marks) in self.marks.range(..=self.game.history().len()) {
            nodes[plies].marks.clone_from(marks);
        }
        nodes
    }

    /// The tree of the current game, with the stored variations that still branch off it.
    pub(super) fn current_tree(&self) -> Vec<MoveNode> {
        let (mut tree, Variations { nodes, main_length }) = (TreeBuilder::new(&self.game), &self.variations);
        // Each stored node's index in the new tree, or `None` if it no longer branches off the game.
        let mut new_indexes = vec![Some(0)];
        for (index, node) in nodes.iter().enumerate().skip(1) {
            let is_played = || self.game.history().get(index - 1).is_some_and(|ply| ply.played == node.played);
            let parent = new_indexes[node.parent].filter(|_| index >= *main_length || is_played());
            let new_index = parent.and_then(|parent| tree.child(parent, node.played));
            new_index.into_iter().for_each(|new_index| tree.annotate_as(new_index, node));
            new_indexes.push(new_index);
        }
        tree.finish().nodes
    }

    pub(super) fn has_variations(&self) -> bool {
        !self.variations.nodes.is_empty() && self.current_tree().len() > self.game.history().len() + 1
    }

    /// [`Record::notes`], and a warning if some variations could not be read. For commands that keep variations.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let lost = self.dropped.contains(Loss::Variations).then_some("some variations could not be read");
        self.notes.iter().cloned().chain(lost.map(str::to_owned)).collect()
    }

    /// As [`Record::with_game`], for a whole tree played from `start`. The tree's comments and marks replace the
    /// record's.
    pub(crate) fn with_tree(&self, start: Position, nodes: &[MoveNode]) -> Result<Record, String> {
        if nodes.is_empty() || nodes.iter().enumerate().skip(1).any(|(index, node)| node.parent >= index) {
            return Err("a tree starts with its root, and each node comes after its parent".to_owned());
        }
        let children = children(nodes);
        let mut game = Game::from_position(start);
        // Play the main line. An illegal move just ends it early here, and the loop below reports the error.
        let mut main_line = std::iter::successors(children[0].first(), |&&node| children[node].first());
        main_line.try_for_each(|&node| game.play(nodes[node].played)).ok();
        let (mut tree, mut pending) = (TreeBuilder::new(&game), vec![(0, 0, start)]);
        while let Some((node, new_index, position)) = pending.pop() {
            tree.annotate_as(new_index, &nodes[node]);
            for &child in &children[node] {
                let (played, mut after) = (nodes[child].played, position);
                after.play(played).map_err(|error| format!("{} {error}", name(&position, played)))?;
                pending.extend(tree.child(new_index, played).map(|new_index| (child, new_index, after)));
            }
        }
        let (comments, marks, variations) = Default::default();
        let mut record = Record { comments, marks, variations, ..self.with_game(&game) };
        // A pass at the end, which a tree may leave out, does not make it another game.
        if start == *self.game.start() && game.placed().eq(self.game.placed()) {
            record.info.verdict = self.info.verdict;
        }
        record.store_tree(tree);
        Ok(record)
    }
}

fn name(position: &Position, played: Move) -> String {
    match played {
        Move::Place(point) if !point.is_on_board(position.size()) => "a move".to_owned(),
        _ => cell_name(position.kind(), played),
    }
}
