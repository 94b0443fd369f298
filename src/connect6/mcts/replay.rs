//! Proof replay: plays out a proven win against any defence. Most defences were never searched, because they lay
//! outside the relevance zone of another defence's proof. Against such a defence the attacker follows that other proof,
//! on a second board that holds the searched defence in place of the real one.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::result::{NodeResult, ProvenWin};
use super::searcher::Searcher;
use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::{Cell, CellSet, Pair};
use crate::connect6::greedy;
use crate::connect6::position::Position;
use crate::connect6::threat_search::{MAX_TURNS, ThreatLimits};

/// The node budget of a threat-space search that proves one step of a proof again, when the graph does not hold it.
const REPAIR_NODES: u64 = 2000;
/// The total node budget of the `REPAIR_NODES` searches that are run to find one turn of the attacker.
const TOTAL_REPAIR_NODES: u64 = 30_000;
const MAX_REPLAYS: usize = 256;

/// A position from a proof, in which the defender is to move and is proven lost. The attacker's stones are those of the
/// real game, but the defender's may differ.
#[derive(Clone)]
pub struct ProofReplay {
    pub board: Board,
    pub attacker: Colour,
    /// The number of stones that the defender has to place.
    pub stones: usize,
    /// The most turns that the attacker still needs.
    pub turns: u8,
}

/// The replays that searches have saved, keyed by the hash of the attacker's stones.
#[derive(Default)]
pub struct ProofReplays(Mutex<HashMap<u64, SavedReplay>>);

/// A replay with a list of stones in place of its board, which is large.
struct SavedReplay {
    placed: Vec<(Cell, Colour)>,
    stones: usize,
    turns: u8,
}

impl ProofReplays {
    pub fn keep(&self, replay: &ProofReplay) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if all.len() == MAX_REPLAYS {
            all.clear();
        }
        all.insert(
            replay.board.own_key(replay.attacker),
            SavedReplay { placed: replay.board.stones().to_vec(), stones: replay.stones, turns: replay.turns },
        );
    }

    pub fn find(&self, real: &Board, attacker: Colour) -> Option<ProofReplay> {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let &SavedReplay { ref placed, stones, turns } = all.get(&real.own_key(attacker))?;
        let own = |stones: &[(Cell, Colour)]| {
            stones.iter().filter(|stone| stone.1 == attacker).map(|stone| stone.0).collect()
        };
        let (theirs, ours): (CellSet, CellSet) = (own(placed), own(real.stones()));
        let mut board = Board::new(&Position::new(real.size()).ok()?);
        placed.iter().for_each(|&(cell, side)| board.place(cell, side));
        (theirs == ours).then_some(ProofReplay { board, attacker, stones, turns })
    }
}

impl Searcher<'_> {
    fn proven(&self, side: Colour, stones: usize) -> Option<NodeResult> {
        self.graph.find(self.board.key(side, stones))?.lock().proven.clone()
    }

    /// A win for `side` within `max_turns` turns: from the graph, or else from a short threat-space search.
    pub(super) fn known_win(
        &mut self,
        side: Colour,
        stones: usize,
        max_turns: u8,
        block: Option<Pair>,
    ) -> Option<Arc<ProvenWin>> {
        match self.proven(side, stones) {
            Some(NodeResult::Won(win)) if win.turns <= max_turns => Some(win),
            _ => {
                let limits = ThreatLimits { turns: max_turns.min(MAX_TURNS), ..ThreatLimits::THOROUGH };
                let win = self.threat_search(side, REPAIR_NODES).prove(stones, limits, block)?;
                Some(self.with_zone(side, win))
            }
        }
    }

    /// The defences in this lost position that have a refutation of their own (which covers all other turns), slowest
    /// loss first. Empty if every turn loses at once, and `None` if the proof has been evicted.
    pub(super) fn defences(&mut self, side: Colour, stones: usize, max_turns: u8) -> Option<Vec<Pair>> {
        match (self.proven(side, stones), self.board.blocks(side.opponent())) {
            (Some(NodeResult::Lost(loss)), _) if loss.turns <= max_turns => Some(loss.defences.clone()),
            (_, Some(blocks)) if blocks.stones_needed() > stones => Some(Vec::new()),
            (_, Some(blocks)) if blocks.singles.is_empty() => {
                let mut pairs = blocks.pairs.to_vec();
                pairs.sort_by_cached_key(|&block| {
                    self.board.place_turn(block, side);
                    let turns = self
                        .known_win(side.opponent(), self.board.turn_length(), max_turns, Some(block))
                        .map(|win| win.turns);
                    self.board.undo_turn(block);
                    std::cmp::Reverse(turns)
                });
                Some(pairs)
            }
            _ => None,
        }
    }

    /// Runs `work` with the replay's board swapped in as `self.board`. `work` gets the real board as its second
    /// argument.
    fn on_replay_board<T>(&mut self, replay: &mut ProofReplay, work: impl FnOnce(&mut Self, &Board) -> T) -> T {
        std::mem::swap(&mut self.board, &mut replay.board);
        let result = work(self, &replay.board);
        std::mem::swap(&mut self.board, &mut replay.board);
        result
    }

    /// The attacker's next turn, after the defender has moved on the real board. Finds a searched defence whose proof
    /// also holds against the real stones, and advances `replay` by that defence and the returned turn.
    pub(super) fn replay_attack(&mut self, replay: &mut ProofReplay) -> Option<Pair> {
        let ProofReplay { attacker, stones, turns, .. } = *replay;
        let node_limit = self.counter.nodes() + TOTAL_REPAIR_NODES;
        let win = self.on_replay_board(replay, |searcher, real| {
            let mut defences = searcher.defences(attacker.opponent(), stones, turns)?;
            // Try the defence that was really played first, and then the others, shortest loss first.
            defences.reverse();
            defences.sort_by_key(|defence| defence.cells().any(|cell| real.empty().contains(cell)));
            defences.into_iter().find_map(|defence| {
                searcher.board.place_turn(defence, attacker.opponent());
                let has_time = searcher.counter.nodes() < node_limit;
                let win = has_time
                    .then(|| searcher.known_win(attacker, searcher.board.turn_length(), turns, Some(defence)))
                    .flatten();
                let added = searcher.board.empty().without(real.empty());
                let win = win.filter(|win| win.zone.holds_with(&searcher.board, &added, attacker.opponent()));
                if win.is_none() {
                    searcher.board.undo_turn(defence);
                }
                win
            })
        });
        let win = win.filter(|win| win.turns > 1 && win.turn.len() == self.board.turn_length())?;
        replay.board.place_turn(win.turn, attacker);
        (replay.stones, replay.turns) = (replay.board.turn_length(), win.turns - 1);
        Some(win.turn)
    }

    /// The turns of both sides up to the six, against the longest defence. The line ends early if part of the proof has
    /// been evicted.
    pub(super) fn longest_line(&mut self, mut replay: ProofReplay) -> Vec<Pair> {
        let (attacker, defender, mut line) = (replay.attacker, replay.attacker.opponent(), Vec::new());
        let placed = self.board.stones().len();
        loop {
            let ProofReplay { stones, turns, .. } = replay;
            let tried = self.on_replay_board(&mut replay, |searcher, _| searcher.defences(defender, stones, turns));
            let is_legal = |defence: &Pair| defence.cells().all(|cell| self.board.empty().contains(cell));
            let defence = tried.into_iter().flatten().find(is_legal);
            let defence = defence.unwrap_or_else(|| self.any_turn(defender, self.board.turn_length()));
            self.board.place_turn(defence, defender);
            let six = self.board.winning_turn(attacker, 2);
            let attack = six.or_else(|| self.replay_attack(&mut replay));
            line.push(defence);
            line.extend(attack);
            let Some(attack) = attack.filter(|_| six.is_none()) else { break };
            self.board.place_turn(attack, attacker);
        }
        self.board.undo_to(placed);
        line
    }

    /// A turn to play when every turn loses: the greedy player's, with a fixed seed, so it still blocks what it can.
    pub(super) fn any_turn(&mut self, side: Colour, stones: usize) -> Pair {
        greedy::turn(&mut self.board, side, stones, &mut fastrand::Rng::with_seed(0))
    }
}
