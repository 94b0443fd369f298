//! Carries a proof through. Most defences were never tried, since the zone of some other's proof
//! ruled them out. That proof is then followed on its own board, beside the real one.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::Searcher;
use super::node::{Finding, Victory};
use crate::base::Colour;
use crate::connect6::Position;
use crate::connect6::board::Board;
use crate::connect6::cell::{Cell, CellSet, Pair};
use crate::connect6::greedy;
use crate::connect6::proof::{Effort, MAX_TURNS};

/// For mending one step of a proof that has partly left the table, and for all steps that are tried.
const MENDING_NODES: (u64, u64) = (2000, 30_000);
const MAX_SIEGES: usize = 256;

/// A position that is proved lost for the side to move.
#[derive(Clone)]
pub struct Siege {
    pub board: Board,
    pub attacker: Colour,
    /// Those that the defender has to place.
    pub stones: usize,
    /// The most that the attacker needs.
    pub turns: u8,
}

/// The sieges that searches have begun, by the attacker's stones.
#[derive(Default)]
pub struct Sieges(Mutex<HashMap<u64, Kept>>);

/// A siege without its board, which is large.
struct Kept {
    placed: Vec<(Cell, Colour)>,
    stones: usize,
    turns: u8,
}

impl Sieges {
    pub fn keep(&self, siege: &Siege) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if all.len() == MAX_SIEGES {
            all.clear();
        }
        all.insert(
            siege.board.own_key(siege.attacker),
            Kept { placed: siege.board.stones().to_vec(), stones: siege.stones, turns: siege.turns },
        );
    }

    pub fn find(&self, real: &Board, attacker: Colour) -> Option<Siege> {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let &Kept { ref placed, stones, turns } = all.get(&real.own_key(attacker))?;
        let own = |stones: &[(Cell, Colour)]| {
            stones.iter().filter(|stone| stone.1 == attacker).map(|stone| stone.0).collect()
        };
        let (theirs, ours): (CellSet, CellSet) = (own(placed), own(real.stones()));
        let mut board = Board::new(&Position::new(real.size()).ok()?);
        placed.iter().for_each(|&(cell, side)| board.place(cell, side));
        (theirs == ours).then_some(Siege { board, attacker, stones, turns })
    }
}

impl Searcher<'_> {
    fn verdict(&self, side: Colour, stones: usize) -> Option<Finding> {
        self.graph.find(self.board.key(side, stones))?.lock().verdict.clone()
    }

    /// How `side` wins within so many turns, as far as that is remembered.
    pub(super) fn victory(
        &mut self,
        side: Colour,
        stones: usize,
        most: u8,
        block: Option<Pair>,
    ) -> Option<Arc<Victory>> {
        match self.verdict(side, stones) {
            Some(Finding::Won(victory)) if victory.turns <= most => Some(victory),
            _ => {
                let effort = Effort { turns: most.min(MAX_TURNS), ..Effort::THOROUGH };
                let win = self.prover(side, MENDING_NODES.0).prove(stones, effort, block)?;
                Some(self.with_zone(side, win))
            }
        }
    }

    /// The defences that matter in a lost position, the longest first. There are none if every turn
    /// loses at once.
    pub(super) fn defences(&mut self, side: Colour, stones: usize, most: u8) -> Option<Vec<Pair>> {
        match (self.verdict(side, stones), self.board.blocks(side.opponent())) {
            (Some(Finding::Lost(loss)), _) if loss.turns <= most => Some(loss.defences.clone()),
            (_, Some(blocks)) if blocks.stones_needed() > stones => Some(Vec::new()),
            (_, Some(blocks)) if blocks.singles.is_empty() => {
                let mut pairs = blocks.pairs.to_vec();
                pairs.sort_by_cached_key(|&block| {
                    self.board.place_turn(block, side);
                    let turns = self
                        .victory(side.opponent(), self.board.turn_length(), most, Some(block))
                        .map(|victory| victory.turns);
                    self.board.undo_turn(block);
                    std::cmp::Reverse(turns)
                });
                Some(pairs)
            }
            _ => None,
        }
    }

    /// Does some work on the board of a siege.
    fn inside<T>(&mut self, siege: &mut Siege, work: impl FnOnce(&mut Self, &Board) -> T) -> T {
        std::mem::swap(&mut self.board, &mut siege.board);
        let result = work(self, &siege.board);
        std::mem::swap(&mut self.board, &mut siege.board);
        result
    }

    /// The attacker's next turn on the real board, where the defender has moved. It is made in the siege.
    pub(super) fn press(&mut self, siege: &mut Siege) -> Option<Pair> {
        let Siege { attacker, stones, turns, .. } = *siege;
        let last_node = self.meter.nodes() + MENDING_NODES.1;
        let victory = self.inside(siege, |searcher, real| {
            let mut defences = searcher.defences(attacker.opponent(), stones, turns)?;
            // The defence that was played, if it was tried; and else the one that loses soonest.
            defences.reverse();
            defences.sort_by_key(|defence| defence.cells().any(|cell| real.empty().contains(cell)));
            defences.into_iter().find_map(|defence| {
                searcher.board.place_turn(defence, attacker.opponent());
                let has_time = searcher.meter.nodes() < last_node;
                let victory = has_time
                    .then(|| searcher.victory(attacker, searcher.board.turn_length(), turns, Some(defence)))
                    .flatten();
                let added = searcher.board.empty().without(real.empty());
                let victory =
                    victory.filter(|victory| victory.zone.stands(&searcher.board, &added, attacker.opponent()));
                if victory.is_none() {
                    searcher.board.undo_turn(defence);
                }
                victory
            })
        });
        let victory = victory.filter(|victory| victory.turns > 1 && victory.turn.len() == self.board.turn_length())?;
        siege.board.place_turn(victory.turn, attacker);
        (siege.stones, siege.turns) = (siege.board.turn_length(), victory.turns - 1);
        Some(victory.turn)
    }

    /// The turns of both sides up to the six, against the longest defence. The line ends
    /// early where the proof has been forgotten.
    pub(super) fn longest_line(&mut self, mut siege: Siege) -> Vec<Pair> {
        let (attacker, defender, mut line) = (siege.attacker, siege.attacker.opponent(), Vec::new());
        let placed = self.board.stones().len();
        loop {
            let Siege { stones, turns, .. } = siege;
            let tried = self.inside(&mut siege, |searcher, _| searcher.defences(defender, stones, turns));
            let is_legal = |defence: &Pair| defence.cells().all(|cell| self.board.empty().contains(cell));
            let defence = tried.into_iter().flatten().find(is_legal);
            let defence = defence.unwrap_or_else(|| self.any_turn(defender, self.board.turn_length()));
            self.board.place_turn(defence, defender);
            let six = self.board.winning_turn(attacker, 2);
            let attack = six.or_else(|| self.press(&mut siege));
            line.push(defence);
            line.extend(attack);
            let Some(attack) = attack.filter(|_| six.is_none()) else { break };
            self.board.place_turn(attack, attacker);
        }
        self.board.undo_to(placed);
        line
    }

    /// It blocks what it can.
    pub(super) fn any_turn(&mut self, side: Colour, stones: usize) -> Pair {
        greedy::turn(&mut self.board, side, stones, &mut fastrand::Rng::with_seed(0))
    }
}
