//! Spells a proof out as a tree of stones, for a person to read.

use std::sync::Arc;

use super::node::{Branch, Proof, turns_against};
use super::play::any_turn;
use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::{Cell, Pair};
use crate::connect6::position::Position;

/// The most stones in a tree: about 5 MB of SGF.
const MAX_STONES: usize = 400_000;

/// One stone of a proof tree. The tree is a flat list in which `parent` is the index of an earlier element. Element 0
/// stands for the start position, and has no stone.
pub struct ProofStone {
    pub parent: usize,
    pub stone: Cell,
    pub comment: String,
}

struct TreeBuilder {
    board: Board,
    attacker: Colour,
    tree: Vec<ProofStone>,
    /// The most turns of the attacker that a variation has reached.
    deepest: u32,
    max_turns: u32,
}

/// The tree in which `winner` wins by `branches`. Each variation ends after at most `max_turns` turns of the winner, or
/// sooner if that keeps the tree within `MAX_STONES`, or if the rest of it is not in memory.
pub fn proof_tree(position: &Position, winner: Colour, branches: &[Branch], mut max_turns: u32) -> Vec<ProofStone> {
    loop {
        let tree = vec![ProofStone { parent: 0, stone: Cell::default(), comment: String::new() }];
        let mut builder = TreeBuilder { board: Board::new(position), attacker: winner, tree, deepest: 0, max_turns };
        if winner == position.side() {
            builder.attack(0, position.stones_left(), branches.first().map(|branch| &*branch.proof), 1);
        } else {
            builder.defend(0, position.stones_left(), branches, 0);
        }
        if builder.tree.len() <= MAX_STONES || builder.deepest <= 1 {
            return builder.tree;
        }
        max_turns = builder.deepest - 1;
    }
}

impl TreeBuilder {
    fn add(&mut self, parent: usize, stones: impl Iterator<Item = Cell>) -> usize {
        stones.fold(parent, |parent, stone| {
            self.tree.push(ProofStone { parent, stone, comment: String::new() });
            self.tree.len() - 1
        })
    }

    /// Adds the attacker's turn number `depth`: a six if it has one, and otherwise `proof`.
    fn attack(&mut self, parent: usize, stones: usize, proof: Option<&Proof>, depth: u32) {
        self.deepest = self.deepest.max(depth);
        if let Some(six) = self.board.winning_turn(self.attacker, stones) {
            self.add(parent, six.cells());
        } else if let Some(proof) = proof {
            let last = self.add(parent, proof.turn.cells());
            match proof.branches().filter(|_| depth < self.max_turns) {
                None => {
                    self.tree[last].comment = format!("Six within {} more turns, which are not shown.", proof.turns - 1)
                }
                Some(_) if self.tree.len() > MAX_STONES => {}
                Some(branches) => {
                    self.board.place_turn(proof.turn, self.attacker);
                    self.defend(last, self.board.turn_length(), branches, depth);
                    self.board.undo_turn(proof.turn);
                }
            }
        }
    }

    fn defend(&mut self, parent: usize, stones: usize, branches: &[Branch], depth: u32) {
        let (defender, turns) = (self.attacker.opponent(), turns_against(branches));
        let threats = self.board.threat_count(self.attacker);
        self.tree[parent].comment = match threats {
            _ if threats > stones => "The threats cannot be blocked.".to_owned(),
            _ if threats == stones => format!("Six within {turns} more turns. These are all the blocks."),
            _ => format!("Six within {turns} more turns. Any defence not shown loses to an attack that is."),
        };
        let mut shown: Vec<([Cell; 2], Option<&Proof>)> = Vec::new();
        if threats > stones {
            shown.push((any_turn(&mut self.board, defender, stones).ends(), None));
        } else if let Some(blocks) = self.board.blocks(self.attacker).filter(|_| threats == stones) {
            let singles = blocks.singles.iter().map(|&block| Pair::single(block));
            for block in singles.chain(blocks.pairs.iter().copied()).filter(|block| block.len() == stones) {
                self.board.place_turn(block, defender);
                shown.push((block.ends(), super::answer(branches, &self.board, self.attacker).map(Arc::as_ref)));
                self.board.undo_turn(block);
            }
        } else {
            for same_proof in branches.chunk_by(|one, other| Arc::ptr_eq(&one.proof, &other.proof)) {
                let defence =
                    same_proof.iter().find_map(|branch| branch.defence(&mut self.board, self.attacker, stones));
                shown.extend(defence.map(|defence| (defence, Some(&*same_proof[0].proof))));
            }
        }
        shown.sort_by_key(|(_, proof)| std::cmp::Reverse(proof.map(|proof| proof.turns)));
        for (cells, proof) in shown {
            let (last, defence) = (self.add(parent, cells.into_iter().take(stones)), Pair::new(cells[0], cells[1]));
            self.board.place_turn(defence, defender);
            self.attack(last, self.board.turn_length(), proof, depth + 1);
            self.board.undo_turn(defence);
        }
    }
}
