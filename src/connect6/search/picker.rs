//! Hands out every turn of a position that is not yet beaten, likeliest first, and each once. The
//! network is asked for a few stones at a time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Searcher;
use super::node::Edge;
use super::refuted::{Plight, Refuted};
use crate::base::Colour;
use crate::connect6::cell::{Cell, Pair};
use crate::connect6::eval::NAT;
use crate::connect6::threats::Blocks;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Turn(Pair),
    /// More second stones for a first one, which has this cost.
    Partners(Cell, i16),
    /// More first stones.
    Firsts,
}

#[derive(Default)]
pub struct Picker {
    /// By cost: minus the logarithm of a turn's chance. That of another item is a guess at its best turn's.
    queue: BinaryHeap<Reverse<(i16, Item)>>,
    /// The first stones that have been queued.
    firsts: Vec<Cell>,
}

/// The position that a picker serves.
pub struct Source<'a> {
    pub side: Colour,
    pub stones: usize,
    pub blocks: Option<&'a Blocks>,
    pub refuted: &'a Refuted,
    /// The turns that are not to be handed out.
    pub edges: &'a [Edge],
    pub excluded: &'a [Pair],
}

impl Picker {
    pub fn new() -> Picker {
        let mut picker = Picker::default();
        picker.push(0, Item::Firsts);
        picker
    }

    pub fn bytes(&self) -> usize {
        8 * self.queue.capacity() + 2 * self.firsts.capacity()
    }

    /// About the cost of the next turn, unless there is none.
    pub fn next_cost(&self) -> Option<i16> {
        self.queue.peek().map(|next| next.0.0)
    }

    fn push(&mut self, cost: i32, item: Item) {
        self.queue.push(Reverse((cost.min(60 * NAT) as i16, item)));
    }

    /// Queues a legal turn that blocks every threat, whatever the network thinks of it.
    pub fn suggest(&mut self, turn: Pair, cost: i32) {
        self.push(cost, Item::Turn(turn));
    }

    /// Takes one step, which may or may not end in a turn.
    pub(super) fn step(&mut self, searcher: &mut Searcher<'_>, source: &Source<'_>) -> Option<(Pair, i16)> {
        let Reverse((cost, item)) = self.queue.pop()?;
        match item {
            Item::Turn(turn) => {
                let is_open =
                    !source.refuted.beats(turn, source.plight(searcher)) && source.taken().all(|taken| taken != turn);
                return is_open.then_some((turn, cost));
            }
            Item::Partners(first, cost) => self.add_partners(searcher, source, first, cost.into()),
            Item::Firsts => match source.blocks {
                Some(blocks) => self.add_blocks(searcher, source, blocks),
                None => self.add_firsts(searcher, source),
            },
        }
        None
    }

    fn add_first(&mut self, searcher: &Searcher<'_>, source: &Source<'_>, cost: i32, first: Cell) {
        match source.stones {
            1 => self.push(cost, Item::Turn(Pair::single(first))),
            _ => self.push(cost + searcher.tuning.second_cost, Item::Partners(first, cost.min(30 * NAT) as i16)),
        }
    }

    fn add_firsts(&mut self, searcher: &mut Searcher<'_>, source: &Source<'_>) {
        let mut allowed = source.refuted.firsts(source.plight(searcher));
        self.firsts.iter().for_each(|&first| allowed.remove(first));
        let ranked = searcher.rank(source.side, source.stones, &allowed, BREADTH + self.firsts.len());
        for &(cost, first) in &ranked {
            self.firsts.push(first);
            self.add_first(searcher, source, cost, first);
        }
        if let Some(last) = ranked.last().filter(|_| allowed.len() > ranked.len()) {
            self.push(last.0 + searcher.tuning.second_cost, Item::Firsts);
        }
    }

    fn add_blocks(&mut self, searcher: &mut Searcher<'_>, source: &Source<'_>, blocks: &Blocks) {
        let pairs = if source.stones == 2 { &blocks.pairs[..] } else { &[] };
        let cells = pairs.iter().flat_map(|pair| pair.cells()).chain(blocks.singles.clone()).collect();
        let has_choice = if blocks.singles.is_empty() { pairs.len() > 1 } else { blocks.singles.len() > 1 };
        let ranked = if has_choice { searcher.rank(source.side, source.stones, &cells, 8) } else { Default::default() };
        // The chances are shared among the cells that the network learned to choose from.
        let least = ranked.iter().find(|ranked| blocks.singles.is_empty() || blocks.singles.contains(&ranked.1));
        let cost =
            |cell| ranked.iter().find(|ranked| ranked.1 == cell).zip(least).map_or(0, |(own, least)| own.0 - least.0);
        for &block in &blocks.singles {
            self.add_first(searcher, source, cost(block), block);
        }
        for &pair in pairs {
            let forced = pair.ends().map(cost).iter().sum::<i32>() * searcher.tuning.block_trust / 100;
            self.push(if blocks.singles.is_empty() { forced } else { searcher.tuning.split_cost }, Item::Turn(pair));
        }
    }

    fn add_partners(&mut self, searcher: &mut Searcher<'_>, source: &Source<'_>, first: Cell, first_cost: i32) {
        let (mut allowed, mut known) = (source.refuted.partners(first, source.plight(searcher)), 0);
        let mut leave_out = |turn: Pair| {
            if turn.contains(first) {
                allowed.remove(turn.other(first));
                known += 1;
            }
        };
        source.taken().for_each(&mut leave_out);
        for Reverse((_, item)) in &self.queue {
            if let &Item::Turn(turn) = item {
                leave_out(turn);
            }
        }
        searcher.board.place(first, source.side);
        let ranked = searcher.rank(source.side, 1, &allowed, BREADTH + known + source.refuted.0.len());
        searcher.board.undo();
        for &(cost, second) in &ranked {
            self.push(first_cost + cost, Item::Turn(Pair::new(first, second)));
        }
        if let Some(last) = ranked.last().filter(|_| allowed.len() > ranked.len()) {
            self.push(first_cost + last.0, Item::Partners(first, first_cost as i16));
        }
    }
}

/// How many stones are ranked at first. Each later ranking is longer.
const BREADTH: usize = 6;

impl<'a> Source<'a> {
    fn taken(&self) -> impl Iterator<Item = Pair> {
        self.edges.iter().map(|edge| edge.turn).chain(self.excluded.iter().copied())
    }

    fn plight(&self, searcher: &'a Searcher<'_>) -> Plight<'a> {
        Plight { board: &searcher.board, side: self.side, stones: self.stones, blocks: self.blocks }
    }
}
