//! Hands out a position's turns, likeliest first, and each pair of stones once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Searcher;
use crate::base::Colour;
use crate::connect6::cell::{Cell, CellSet, Pair};
use crate::connect6::eval::NAT;
use crate::connect6::proof::Zone;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    /// From the network. As handed out, it is counted from the likeliest turn that may hold.
    pub cost: i32,
    /// Placed first, so that turns which share it share the network's update too.
    pub first: Cell,
    pub second: Cell,
}

impl Candidate {
    pub fn free(turn: Pair) -> Candidate {
        let [first, second] = turn.ends();
        Candidate { cost: 0, first, second }
    }

    pub fn turn(self) -> Pair {
        Pair::new(self.first, self.second)
    }
}

pub struct Picker {
    side: Colour,
    stones: usize,
    /// How many cells are looked at for each stone.
    breadth: usize,
    is_started: bool,
    /// The first stones whose partners are yet to be ranked, likeliest last.
    firsts: Vec<(i32, Cell)>,
    queue: BinaryHeap<Reverse<Candidate>>,
    /// The turns handed out, and whether each may hold.
    tried: Vec<(Pair, bool)>,
    /// The zones of the proofs that beat earlier turns. A turn that misses one loses to that proof.
    zones: Vec<Zone>,
    /// The likeliest turn that may hold.
    base: Option<Candidate>,
}

impl Picker {
    pub fn new(side: Colour, stones: usize, breadth: usize, excluded: &[Pair]) -> Picker {
        let tried = excluded.iter().map(|&turn| (turn, false)).collect();
        let (firsts, queue, zones) = Default::default();
        Picker { side, stones, breadth, is_started: false, firsts, queue, tried, zones, base: None }
    }

    /// Hands out a turn from elsewhere, unless it has been tried.
    pub fn suggest(&mut self, turn: Pair) -> Option<Candidate> {
        let is_new = self.tried.iter().all(|&(tried, _)| tried != turn);
        is_new.then(|| self.tried.push((turn, true))).map(|()| Candidate::free(turn))
    }

    /// Notes that `turn` loses. The zone of the proof, if there is one, rules out more turns.
    pub fn refuted(&mut self, turn: Pair, zone: Option<Zone>) {
        self.tried.iter_mut().for_each(|(tried, may_hold)| *may_hold &= *tried != turn);
        self.base = self.base.filter(|base| base.turn() != turn);
        if let Some(zone) = zone {
            self.zones.push(zone);
            self.is_started = false;
        }
    }

    /// The next turn that costs at most `margin` more than the likeliest that may hold.
    pub fn next(&mut self, searcher: &mut Searcher<'_>, margin: i32) -> Option<Candidate> {
        if !std::mem::replace(&mut self.is_started, true) {
            self.start(searcher);
        }
        loop {
            let limit = self.base.map_or(i32::MAX, |base| base.cost + margin);
            let cheapest = self.queue.peek().map_or(limit, |next| next.0.cost.min(limit));
            // Even the likeliest second stone usually costs this much.
            if let Some((cost, first)) = self.firsts.pop_if(|first| first.0 + NAT <= cheapest) {
                self.add_partners(searcher, cost, first);
                continue;
            }
            let candidate = self.queue.pop().map(|next| next.0).filter(|next| next.cost <= limit)?;
            let may_hold = self.tried.iter().find(|tried| tried.0 == candidate.turn()).map(|tried| tried.1);
            if may_hold != Some(false) {
                let base = self.base.get_or_insert(candidate).cost;
                if may_hold.is_none() {
                    self.tried.push((candidate.turn(), true));
                    return Some(Candidate { cost: (candidate.cost - base).max(0), ..candidate });
                }
            }
        }
    }

    fn start(&mut self, searcher: &mut Searcher<'_>) {
        self.queue.clear();
        let blocks = searcher.board.blocks(self.side.opponent());
        let allowed = match (&blocks, self.zones.last()) {
            (Some(blocks), _) => {
                blocks.pairs.iter().flat_map(|pair| pair.cells()).chain(blocks.singles.clone()).collect()
            }
            (None, Some(zone)) if self.stones == 2 => zone.single | zone.double,
            (None, _) => self.zones.iter().fold(CellSet::ALL, |cells, zone| cells & zone.single),
        };
        let breadth = if blocks.is_some() { 8 } else { self.breadth * (1 + self.zones.len().min(1)) };
        let ranked = searcher.rank(self.side, self.stones, &allowed, breadth).items;
        self.firsts = ranked.iter().rev().copied().collect();
        if let Some(blocks) = blocks {
            let cost = |cell| ranked.iter().find(|ranked| ranked.1 == cell).map_or(0, |ranked| ranked.0);
            for &pair in blocks.pairs.iter().filter(|_| self.stones == 2) {
                let cost = pair.ends().map(cost).iter().sum::<i32>();
                let cost = if blocks.singles.is_empty() { (cost / 8).min(NAT) } else { cost + NAT };
                self.queue.push(Reverse(Candidate { cost, ..Candidate::free(pair) }));
            }
            self.firsts.retain(|(_, cell)| blocks.singles.contains(cell));
        }
        if self.stones == 1 {
            self.queue
                .extend(self.firsts.drain(..).map(|(cost, first)| Reverse(Candidate { cost, first, second: first })));
        }
    }

    fn add_partners(&mut self, searcher: &mut Searcher<'_>, first_cost: i32, first: Cell) {
        let partners = |cells, zone: &Zone| cells & zone.partners(&searcher.board, first, self.side);
        let allowed = self.zones.iter().fold(*searcher.board.empty(), partners);
        if allowed.is_empty() {
            return;
        }
        searcher.board.place(first, self.side);
        let ranked = searcher.rank(self.side, 1, &allowed, self.breadth).items;
        searcher.board.undo();
        self.queue
            .extend(ranked.iter().map(|&(cost, second)| Reverse(Candidate { cost: first_cost + cost, first, second })));
    }
}
