//! A small network over line patterns, which values a position and ranks its empty cells.
//!
//! Each empty cell sums the weights of its eight patterns and clips the result. The sum over all
//! cells feeds one hidden layer, which gives the value and the vector that ranks the cells.

mod cells;
mod lanes;
pub mod pattern;
pub mod weights;

use super::board::Board;
use super::cell::{Cell, CellSet};
use super::shortlist::Shortlist;
use crate::base::Colour;
use crate::search::CpuPath;
use cells::Cells;
use lanes::{Lanes, Sums, with_lanes};
use pattern::Pattern;
use weights::{CELL_ONE, CHANNELS, HALF, HIDDEN, INPUT_ONE, POOL_DIVISOR, WEIGHT_ONE, Weights};

/// Values lie within this, in hundredths of the log-odds of winning.
pub const MAX_VALUE: i32 = 2000;
/// The cost of a stone is minus the logarithm of the chance that it is best, in these units.
pub const NAT: i32 = 32;

/// 65536 times the chance that each cost stands for.
const CHANCES: [u32; 256] = {
    let (mut chances, mut cost) = ([1 << 16; 256], 1);
    while cost < 256 {
        // The factor is e^(-1/NAT).
        chances[cost] = (chances[cost - 1] * 63_520 + (1 << 15)) >> 16;
        cost += 1;
    }
    chances[255] = 0;
    chances
};

#[inline(always)]
pub fn chance(cost: i32) -> u32 {
    CHANCES[cost.clamp(0, 255) as usize]
}

/// Follows a board lazily: stones that are placed and taken back between two questions cost nothing.
#[derive(Clone)]
pub struct Evaluator<'a> {
    weights: &'a Weights,
    cpu: CpuPath,
    cells: Cells<'a>,
    /// How many stones the board had at the start. They must stay.
    fixed: usize,
    /// The later stones that `cells` holds.
    placed: Vec<(Cell, Colour)>,
    logits: Vec<(i32, Cell)>,
}

impl<'a> Evaluator<'a> {
    pub fn new(weights: &'a Weights, board: &Board, cpu: CpuPath) -> Evaluator<'a> {
        let cells = Cells::new(weights, board.size());
        let mut evaluator = Evaluator { weights, cpu, cells, fixed: 0, placed: Vec::new(), logits: Vec::new() };
        for stone in board.stones().chunks(1) {
            evaluator.replace(0, stone);
            evaluator.cells.commit();
        }
        Evaluator { fixed: board.stones().len(), ..evaluator }
    }

    /// The worth of the position for `mover`, at the start of its turn.
    pub fn value(&mut self, board: &Board, mover: Colour) -> i32 {
        self.follow(board);
        let sums = with_lanes!(self.cpu, |lanes| self.weights.value.apply(lanes, &self.hidden(lanes, mover, 2), 2));
        (sums[0][0] / WEIGHT_ONE * 100 / INPUT_ONE).clamp(-MAX_VALUE, MAX_VALUE)
    }

    /// The likeliest cells of `allowed` for the next of so many `stones`, each with its cost.
    pub fn rank(
        &mut self,
        board: &Board,
        mover: Colour,
        stones: usize,
        allowed: &CellSet,
        width: usize,
    ) -> Shortlist<Cell> {
        self.follow(board);
        let near = self.cells.summary.near;
        let cells =
            if (near & *allowed).iter().nth(width).is_none() { near | (*allowed & *board.empty()) } else { near };
        with_lanes!(self.cpu, |lanes| self.find_logits(lanes, &cells, mover, stones));
        let top = self.logits.iter().map(|&(logit, _)| logit).max().unwrap_or(0);
        let total: u32 = self.logits.iter().map(|&(logit, _)| chance(top - logit)).sum();
        let (mut ranked, mut least) = (Shortlist::new(width), i32::MIN);
        // Most cells are far behind, and are looked at only if too few are not.
        for range in [top - 4 * NAT..top + 1, i32::MIN..top - 4 * NAT] {
            for &(logit, cell) in &self.logits {
                if logit > least && range.contains(&logit) && allowed.contains(cell) {
                    ranked.offer(logit, cell);
                    least = ranked.entry_score();
                }
            }
            if least > i32::MIN {
                break;
            }
        }
        let top_chance = ((1 << 32) / u64::from(total.max(1))) as u32;
        let top_cost = CHANCES.partition_point(|&chance| chance > top_chance) as i32;
        ranked.items.iter_mut().for_each(|(logit, _)| *logit = top_cost + top - *logit);
        ranked
    }

    /// The network's inputs, for the trainer: the cells that may have any, with their patterns by
    /// direction and side.
    pub fn inputs(&mut self, board: &Board) -> impl Iterator<Item = (Cell, &[[Pattern; 2]; 4])> {
        self.follow(board);
        self.cells.summary.near.iter().map(|cell| (cell, self.cells.patterns(cell)))
    }

    fn follow(&mut self, board: &Board) {
        let wanted = &board.stones()[self.fixed..];
        let shared = self.placed.iter().zip(wanted).take_while(|(placed, wanted)| placed == wanted).count();
        self.replace(self.placed.len() - shared, &wanted[shared..]);
        self.placed.truncate(shared);
        self.placed.extend(&wanted[shared..]);
    }

    /// Takes back so many stones, and places others.
    fn replace(&mut self, taken: usize, stones: &[(Cell, Colour)]) {
        with_lanes!(self.cpu, |lanes| {
            for _ in 0..taken {
                self.cells.undo();
            }
            for &(cell, side) in stones {
                self.cells.place(lanes, cell, side);
            }
        });
    }

    #[inline(always)]
    fn hidden(&self, lanes: impl Lanes, mover: Colour, stones: usize) -> [i16; HIDDEN] {
        let pool = &self.cells.summary.pool;
        let views = [pool[mover.index()], pool[mover.opponent().index()]];
        let inputs = narrowed(views.as_flattened(), POOL_DIVISOR * CELL_ONE / INPUT_ONE, 0);
        narrowed(self.weights.hidden.apply(lanes, &inputs, stones).as_flattened(), WEIGHT_ONE, 0)
    }

    #[inline(always)]
    fn find_logits(&mut self, lanes: impl Lanes, cells: &CellSet, mover: Colour, stones: usize) {
        let sums = self.weights.policy.apply(lanes, &self.hidden(lanes, mover, stones), stones);
        let vector = narrowed(sums.as_flattened(), WEIGHT_ONE, i16::MIN);
        let (views, _) = vector.as_chunks::<HALF>();
        let [black, white] = [views[mover.index()], views[mover.opponent().index()]];
        self.logits.clear();
        for cell in cells.iter() {
            let output = self.cells.output(lanes, cell);
            let sums = lanes.multiply_add(lanes.multiply_add(Sums::default(), output[0], black), output[1], white);
            self.logits.push((lanes.total(sums) >> (CELL_ONE * INPUT_ONE / NAT).ilog2(), cell));
        }
    }
}

/// Divides by a power of two, and clips to an `i16` of at least `least`.
#[inline(always)]
fn narrowed(sums: &[i32], divisor: i32, least: i16) -> [i16; CHANNELS] {
    let mut words = [0; CHANNELS];
    for (word, sum) in words.iter_mut().zip(sums) {
        *word = (sum >> divisor.ilog2()).max(least.into()).min(i16::MAX.into()) as i16;
    }
    words
}
