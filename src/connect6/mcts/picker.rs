//! Lazy move generation. A position has tens of thousands of turns, so the picker yields the unrefuted ones one at a
//! time, likeliest first, and asks the policy for only a few stones at once. A turn's cost is the sum of its two
//! stones' costs: minus the logarithm of its policy probability.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use arrayvec::ArrayVec;

use super::edge::Edge;
use super::refutations::{DefenceContext, Refutations};
use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::{Cell, CellSet, Pair};
use crate::connect6::eval::{Evaluator, NAT};
use crate::connect6::node_counter::NodeCounter;
use crate::connect6::threats::BlockingMoves;
use crate::connect6::top_k::MAX_WIDTH;
use crate::connect6::tuning::Tuning;

/// The number of stones in the first policy query. Later queries ask for more.
const FIRST_BATCH: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum QueueItem {
    Turn(Pair),
    /// A request to queue more turns that start with this first stone. The `i16` is the first stone's own cost.
    SecondStones(Cell, i16),
    /// A request to queue more first stones.
    FirstStones,
}

#[derive(Default)]
pub struct TurnPicker {
    /// A min-heap by cost. `FirstStones` and `SecondStones` are keyed by a guess at the cost of their best turn.
    queue: BinaryHeap<Reverse<(i16, QueueItem)>>,
    /// The first stones that have been queued.
    firsts: Vec<Cell>,
}

/// What a picker needs to know about the node whose turns it generates.
pub struct PickerContext<'a> {
    pub side: Colour,
    pub stones: usize,
    pub blocks: Option<&'a BlockingMoves>,
    pub refuted: &'a Refutations,
    /// The turns already tried. Neither they nor the turns in `excluded` are yielded.
    pub edges: &'a [Edge],
    pub excluded: &'a [Pair],
}

/// The parts of a search thread that a picker needs to query the network's policy.
pub struct Policy<'a, 's> {
    pub board: &'a mut Board,
    pub evaluator: &'a mut Evaluator<'s>,
    pub counter: &'a mut NodeCounter<'s>,
    pub tuning: &'a Tuning,
}

impl Policy<'_, '_> {
    /// The `width` likeliest cells of `allowed`, with their costs. It counts as one node.
    fn rank(
        &mut self,
        side: Colour,
        stones: usize,
        allowed: &CellSet,
        width: usize,
    ) -> ArrayVec<(i32, Cell), MAX_WIDTH> {
        if allowed.is_empty() {
            return ArrayVec::new();
        }
        self.counter.tick();
        self.evaluator.rank(self.board, side, stones, allowed, width).items
    }
}
impl TurnPicker {
    pub fn new() -> TurnPicker {
        let mut picker = TurnPicker::default();
        picker.push(0, QueueItem::FirstStones);
        picker
    }

    pub fn bytes(&self) -> usize {
        8 * self.queue.capacity() + 2 * self.firsts.capacity()
    }

    /// The approximate cost of the next turn. `None` if the queue is empty.
    pub fn next_cost(&self) -> Option<i16> {
        self.queue.peek().map(|next| next.0.0)
    }

    fn push(&mut self, cost: i32, item: QueueItem) {
        self.queue.push(Reverse((cost.min(60 * NAT) as i16, item)));
    }

    /// Queues `turn` at `cost`, whatever its policy probability. It must be legal and block every threat.
    pub fn suggest(&mut self, turn: Pair, cost: i32) {
        self.push(cost, QueueItem::Turn(turn));
    }

    /// Pops one item. Returns a turn and its cost, or `None` if the item only refilled the queue, or was a turn already
    /// tried or refuted.
    pub(super) fn step(&mut self, policy: &mut Policy<'_, '_>, context: &PickerContext<'_>) -> Option<(Pair, i16)> {
        let Reverse((cost, item)) = self.queue.pop()?;
        match item {
            QueueItem::Turn(turn) => {
                let is_open = !context.refuted.refutes(turn, context.defence_context(policy))
                    && context.taken().all(|taken| taken != turn);
                return is_open.then_some((turn, cost));
            }
            QueueItem::SecondStones(first, cost) => self.add_second_stones(policy, context, first, cost.into()),
            QueueItem::FirstStones => match context.blocks {
                Some(blocks) => self.add_blocks(policy, context, blocks),
                None => self.add_first_stones(policy, context),
            },
        }
        None
    }

    fn add_first(&mut self, policy: &Policy<'_, '_>, context: &PickerContext<'_>, cost: i32, first: Cell) {
        match context.stones {
            1 => self.push(cost, QueueItem::Turn(Pair::single(first))),
            _ => self.push(
                cost + policy.tuning.second_stone_cost,
                QueueItem::SecondStones(first, cost.min(30 * NAT) as i16),
            ),
        }
    }

    fn add_first_stones(&mut self, policy: &mut Policy<'_, '_>, context: &PickerContext<'_>) {
        let mut allowed = context.refuted.firsts(context.defence_context(policy));
        self.firsts.iter().for_each(|&first| allowed.remove(first));
        let ranked = policy.rank(context.side, context.stones, &allowed, FIRST_BATCH + self.firsts.len());
        for &(cost, first) in &ranked {
            self.firsts.push(first);
            self.add_first(policy, context, cost, first);
        }
        if let Some(last) = ranked.last().filter(|_| allowed.len() > ranked.len()) {
            self.push(last.0 + policy.tuning.second_stone_cost, QueueItem::FirstStones);
        }
    }

    fn add_blocks(&mut self, policy: &mut Policy<'_, '_>, context: &PickerContext<'_>, blocks: &BlockingMoves) {
        let pairs = if context.stones == 2 { &blocks.pairs[..] } else { &[] };
        let cells = pairs.iter().flat_map(|pair| pair.cells()).chain(blocks.singles.clone()).collect();
        let has_choice = if blocks.singles.is_empty() { pairs.len() > 1 } else { blocks.singles.len() > 1 };
        let ranked = if has_choice { policy.rank(context.side, context.stones, &cells, 8) } else { Default::default() };
        // Subtract the cost of the likeliest cell among the blocks that use the fewest stones. The policy was trained
        // only on those cells, so only the differences between their costs mean anything.
        let cheapest = ranked.iter().find(|ranked| blocks.singles.is_empty() || blocks.singles.contains(&ranked.1));
        let cost = |cell| {
            ranked.iter().find(|ranked| ranked.1 == cell).zip(cheapest).map_or(0, |(own, cheapest)| own.0 - cheapest.0)
        };
        for &block in &blocks.singles {
            self.add_first(policy, context, cost(block), block);
        }
        for &pair in pairs {
            let forced = pair.ends().map(cost).iter().sum::<i32>() * policy.tuning.block_policy_weight / 100;
            self.push(
                if blocks.singles.is_empty() { forced } else { policy.tuning.two_stone_block_cost },
                QueueItem::Turn(pair),
            );
        }
    }

    fn add_second_stones(
        &mut self,
        policy: &mut Policy<'_, '_>,
        context: &PickerContext<'_>,
        first: Cell,
        first_cost: i32,
    ) {
        let (mut allowed, mut queued) = (context.refuted.second_stones(first, context.defence_context(policy)), 0);
        let mut leave_out = |turn: Pair| {
            if turn.contains(first) {
                allowed.remove(turn.other(first));
                queued += 1;
            }
        };
        context.taken().for_each(&mut leave_out);
        for Reverse((_, item)) in &self.queue {
            if let &QueueItem::Turn(turn) = item {
                leave_out(turn);
            }
        }
        policy.board.place(first, context.side);
        let ranked = policy.rank(context.side, 1, &allowed, FIRST_BATCH + queued + context.refuted.0.len());
        policy.board.undo();
        for &(cost, second) in &ranked {
            self.push(first_cost + cost, QueueItem::Turn(Pair::new(first, second)));
        }
        if let Some(last) = ranked.last().filter(|_| allowed.len() > ranked.len()) {
            self.push(first_cost + last.0, QueueItem::SecondStones(first, first_cost as i16));
        }
    }
}

impl<'a> PickerContext<'a> {
    fn taken(&self) -> impl Iterator<Item = Pair> {
        self.edges.iter().map(|edge| edge.turn).chain(self.excluded.iter().copied())
    }

    fn defence_context(&self, policy: &'a Policy<'_, '_>) -> DefenceContext<'a> {
        DefenceContext { board: policy.board, side: self.side, stones: self.stones, blocks: self.blocks }
    }
}
