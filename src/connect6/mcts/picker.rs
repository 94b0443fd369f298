//! Lazy move generation. A position has tens of thousands of turns, so the picker yields the unrefuted ones one at a
//! time, likeliest first, and asks the policy for only a few stones at once. A turn's cost is the sum of its two
//! stones' costs: minus the logarithm of its policy probability.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::edge::Edges;
use super::refutations::{DefenceContext, Refutations};
use crate::base::{Shard, bits, splitmix64};
use crate::connect6::cell::{Cell, CellSet, Pair};
use crate::connect6::eval::NAT;
use crate::connect6::threats::BlockingMoves;
use crate::connect6::tuning::Tuning;

/// The number of stones in the first policy query. Later queries ask for more.
const FIRST_BATCH: usize = 6;
/// The cost of a turn whose mirror image is already being searched. It is still tried in the end, as a loss needs it.
const MIRROR_COST: i32 = 20 * NAT;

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
    /// The queries that threads have taken away and not yet answered.
    pending: u16,
}

/// What a picker needs to know about the node whose turns it generates.
pub struct PickerContext<'a> {
    pub position: DefenceContext<'a>,
    pub refuted: &'a Refutations,
    /// The turns already tried. Neither they nor the turns in `excluded` are yielded.
    pub edges: &'a Edges,
    pub excluded: &'a [Pair],
    pub shard: Option<Shard>,
    /// A bit for each symmetry under which the mirror image of a turn in `edges` is put off.
    pub symmetries: u8,
}

/// A request for the policy's `width` likeliest cells of `allowed`, with their costs. The picker hands it out, so that
/// the network can run while the node is unlocked.
pub struct PolicyQuery {
    /// The turn's first stone and its cost, if the query is for the second.
    pub first: Option<(Cell, i16)>,
    pub allowed: CellSet,
    pub width: usize,
}

/// One step of a picker.
pub enum Pick {
    /// A turn and its cost.
    Turn(Pair, i16),
    Query(PolicyQuery),
    /// The item was a turn that is already tried or refuted, or needed no query.
    Skipped,
    /// The queue is empty, though a pending query may refill it.
    Empty,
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

    /// Whether every turn has been yielded.
    pub fn is_finished(&self) -> bool {
        self.queue.is_empty() && self.pending == 0
    }

    /// Pops one item. A query must be brought back to [`TurnPicker::answer`].
    pub fn step(&mut self, context: &PickerContext<'_>, tuning: &Tuning) -> Pick {
        let Some(Reverse((cost, item))) = self.queue.pop() else { return Pick::Empty };
        let query = match (item, context.position.blocks) {
            (QueueItem::Turn(turn), _) if i32::from(cost) < MIRROR_COST && context.is_mirror_image(turn) => {
                self.push(MIRROR_COST, item);
                return Pick::Skipped;
            }
            (QueueItem::Turn(turn), _) => {
                let is_open = context.is_in_shard(turn)
                    && context.taken().all(|taken| taken != turn)
                    && !context.refuted.refutes(turn, context.position);
                return if is_open { Pick::Turn(turn, cost) } else { Pick::Skipped };
            }
            (QueueItem::SecondStones(first, cost), _) => self.second_stones(context, first, cost),
            (QueueItem::FirstStones, Some(blocks)) => blocking_stones(blocks, context.position.stones),
            (QueueItem::FirstStones, None) => {
                let mut allowed = context.refuted.firsts(context.position);
                self.firsts.iter().for_each(|&first| allowed.remove(first));
                PolicyQuery { first: None, allowed, width: FIRST_BATCH + self.firsts.len() }
            }
        };
        self.pending += 1;
        if query.allowed.is_empty() {
            self.answer(&query, &[], context.position, tuning);
            return Pick::Skipped;
        }
        Pick::Query(query)
    }

    fn second_stones(&self, context: &PickerContext<'_>, first: Cell, cost: i16) -> PolicyQuery {
        let (mut allowed, mut queued) = (context.refuted.second_stones(first, context.position), 0);
        if context.shard.is_some() {
            allowed = allowed.iter().filter(|&second| context.is_in_shard(Pair::new(first, second))).collect();
        }
        let waiting =
            self.queue.iter().filter_map(|item| if let QueueItem::Turn(turn) = item.0.1 { Some(turn) } else { None });
        if !allowed.is_empty() {
            for turn in context.taken().chain(waiting).filter(|turn| turn.contains(first)) {
                allowed.remove(turn.other(first));
                queued += 1;
            }
        }
        PolicyQuery { first: Some((first, cost)), allowed, width: FIRST_BATCH + queued + context.refuted.0.len() }
    }

    /// Queues what follows from the policy's answer to `query`: the `ranked` cells with their costs, likeliest first.
    pub fn answer(
        &mut self,
        query: &PolicyQuery,
        ranked: &[(i32, Cell)],
        position: DefenceContext<'_>,
        tuning: &Tuning,
    ) {
        self.pending -= 1;
        let last_cost = ranked.last().filter(|_| query.allowed.len() > ranked.len()).map(|last| last.0);
        match (query.first, position.blocks) {
            (Some((first, first_cost)), _) => {
                for &(cost, second) in ranked {
                    self.push(i32::from(first_cost) + cost, QueueItem::Turn(Pair::new(first, second)));
                }
                if let Some(cost) = last_cost {
                    self.push(i32::from(first_cost) + cost, QueueItem::SecondStones(first, first_cost));
                }
            }
            (None, Some(blocks)) => self.add_blocks(blocks, ranked, position.stones, tuning),
            (None, None) => {
                for &(cost, first) in ranked {
                    self.firsts.push(first);
                    self.add_first(cost, first, position.stones, tuning);
                }
                if let Some(cost) = last_cost {
                    self.push(cost + tuning.second_stone_cost, QueueItem::FirstStones);
                }
            }
        }
    }

    fn add_first(&mut self, cost: i32, first: Cell, stones: usize, tuning: &Tuning) {
        match stones {
            1 => self.push(cost, QueueItem::Turn(Pair::single(first))),
            _ => self.push(cost + tuning.second_stone_cost, QueueItem::SecondStones(first, cost.min(30 * NAT) as i16)),
        }
    }

    fn add_blocks(&mut self, blocks: &BlockingMoves, ranked: &[(i32, Cell)], stones: usize, tuning: &Tuning) {
        // Subtract the cost of the likeliest cell among the blocks that use the fewest stones. The policy was trained
        // only on those cells, so only the differences between their costs mean anything.
        let cheapest = ranked.iter().find(|ranked| blocks.singles.is_empty() || blocks.singles.contains(&ranked.1));
        let cost = |cell| {
            ranked.iter().find(|ranked| ranked.1 == cell).zip(cheapest).map_or(0, |(own, cheapest)| own.0 - cheapest.0)
        };
        for &block in &blocks.singles {
            self.add_first(cost(block), block, stones, tuning);
        }
        for &pair in blocks.pairs.iter().filter(|_| stones == 2) {
            let forced = pair.ends().map(cost).iter().sum::<i32>() * tuning.block_policy_weight / 100;
            self.push(
                if blocks.singles.is_empty() { forced } else { tuning.two_stone_block_cost },
                QueueItem::Turn(pair),
            );
        }
    }
}

/// The query for the cells that block the threats. It is empty if there is no choice among them.
fn blocking_stones(blocks: &BlockingMoves, stones: usize) -> PolicyQuery {
    let pairs = if stones == 2 { &blocks.pairs[..] } else { &[] };
    let has_choice = if blocks.singles.is_empty() { pairs.len() > 1 } else { blocks.singles.len() > 1 };
    let cells = pairs.iter().flat_map(|pair| pair.cells()).chain(blocks.singles.iter().copied());
    PolicyQuery { first: None, allowed: cells.filter(|_| has_choice).collect(), width: 8 }
}

impl PickerContext<'_> {
    fn is_mirror_image(&self, turn: Pair) -> bool {
        let image = |symmetry| {
            turn.ends().map(|cell| cell.point().transformed(symmetry as u8, self.position.board.size()).into())
        };
        bits(self.symmetries).map(image).any(|[one, other]| self.edges.find(Pair::new(one, other)).is_some())
    }

    fn is_in_shard(&self, turn: Pair) -> bool {
        self.shard.is_none_or(|shard| shard.contains(splitmix64(turn.to_bits())))
    }

    fn taken(&self) -> impl Iterator<Item = Pair> {
        self.edges.iter().filter_map(|edge| edge.turn()).chain(self.excluded.iter().copied())
    }
}
