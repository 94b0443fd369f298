//! Follows a proof on a real board.

use std::sync::Arc;

use super::node::{Branch, Proof};
use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::{Cell, Pair};
use crate::connect6::greedy;

/// The shortest proof of `branches` that holds against the defence just played.
pub fn answer<'a>(branches: &'a [Branch], board: &Board, attacker: Colour) -> Option<&'a Arc<Proof>> {
    let holding = branches.iter().map(|branch| &branch.proof).filter(|proof| proof.holds(board, attacker));
    holding.min_by_key(|proof| proof.turns)
}

impl Branch {
    /// A legal defence of `stones` stones that this branch answers on `board`, with its fixed stones first. The stored
    /// example may not do, since the defender's stones can differ from those against which the proof was found.
    pub(super) fn defence(&self, board: &mut Board, attacker: Colour, stones: usize) -> Option<[Cell; 2]> {
        let (empty, [first, second]) = (*board.empty(), self.example);
        let mut is_answered = |&[one, other]: &[Cell; 2]| {
            let turn = Pair::new(one, other);
            turn.len() == stones && turn.cells().all(|cell| empty.contains(cell)) && {
                board.place_turn(turn, attacker.opponent());
                let holds = self.proof.holds(board, attacker);
                board.undo_turn(turn);
                holds
            }
        };
        let kept = if self.fixed == 0 && !empty.contains(first) { second } else { first };
        let others = empty.iter().filter(|_| self.fixed < 2).map(|cell| [kept, cell]);
        std::iter::once(self.example).chain(others).find(&mut is_answered)
    }
}

/// A turn to play when every turn loses: the greedy player's, with a fixed seed, so it still blocks what it can.
pub(super) fn any_turn(board: &mut Board, side: Colour, stones: usize) -> Pair {
    greedy::turn(board, side, stones, &mut fastrand::Rng::with_seed(0))
}

/// The turns of both sides up to the six, from the defender's `first` turn if that is given, and then against the
/// longest defence. The attacker wins by `branches` within `turns` turns. Where a part of the proof is not in memory,
/// `repair` is asked for a win within the turns left, and
/// the line ends early if it has none.
pub fn longest_line(
    board: &mut Board,
    attacker: Colour,
    (branches, turns): (&[Branch], u8),
    mut first: Option<Pair>,
    repair: &mut dyn FnMut(&mut Board, u8) -> Option<Arc<Proof>>,
) -> Vec<Pair> {
    let (defender, placed, mut line) = (attacker.opponent(), board.stones().len(), Vec::new());
    let mut current: Option<Arc<Proof>> = None;
    loop {
        let held = current.as_ref().map_or(Some(branches), |proof| proof.branches());
        let (stones, mut longest) = (board.turn_length(), Vec::from_iter(held.unwrap_or_default()));
        longest.sort_by_key(|branch| std::cmp::Reverse(branch.proof.turns));
        let mut listed = longest.iter().filter_map(|branch| branch.defence(board, attacker, stones));
        let defence = first.take().or_else(|| listed.next().map(|[one, other]| Pair::new(one, other)));
        let defence = defence.unwrap_or_else(|| any_turn(board, defender, stones));
        board.place_turn(defence, defender);
        line.push(defence);
        if let Some(six) = board.winning_turn(attacker, 2) {
            line.push(six);
            break;
        }
        let turns_left = current.as_ref().map_or(turns, |proof| proof.turns - 1);
        let next = held.and_then(|held| answer(held, board, attacker).cloned()).or_else(|| repair(board, turns_left));
        let Some(next) = next else { break };
        board.place_turn(next.turn, attacker);
        line.push(next.turn);
        current = Some(next);
    }
    board.undo_to(placed);
    line
}
