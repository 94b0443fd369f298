//! A small network over line patterns, which values a position and ranks its empty cells.
//!
//! Each empty cell sums the weights of its eight patterns and clips the result. The sum over all
//! cells feeds one hidden layer, which gives the value and the vector that ranks the cells.

mod cells;
pub mod pattern;
pub mod weights;

use super::board::Board;
use super::cell::{Cell, CellSet};
use super::shortlist::Shortlist;
use crate::base::Colour;
use crate::simd::{Block, Blocks, CpuPath, I16s, I32s, I32x8, Simd, dot, vectorised, with_simd};
use cells::{Accumulator, Cells};
use pattern::Pattern;
use weights::{CELL_ONE, INPUT_ONE, POOL_DIVISOR, WEIGHT_ONE, Weights, narrowed};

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
        let sum = with_simd!(self.cpu, |simd| vectorised!(simd, || {
            let mut hidden = Blocks::new();
            self.find_hidden(simd, mover, 2, &mut hidden);
            dot(simd, &hidden, &self.weights.value).wrapping_add(self.weights.value_bias)
        }));
        (sum / WEIGHT_ONE * 100 / INPUT_ONE).clamp(-MAX_VALUE, MAX_VALUE)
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
        let near = self.cells.near;
        let cells =
            if (near & *allowed).iter().nth(width).is_none() { near | (*allowed & *board.empty()) } else { near };
        with_simd!(self.cpu, |simd| vectorised!(simd, || self.find_logits(simd, &cells, mover, stones)));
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
        self.cells.near.iter().map(|cell| (cell, self.cells.patterns(cell)))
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
        with_simd!(self.cpu, |simd| vectorised!(simd, || {
            for _ in 0..taken {
                self.cells.undo();
            }
            for &(cell, side) in stones {
                self.cells.place(simd, cell, side);
            }
        }));
    }

    #[inline(always)]
    fn find_hidden(&self, simd: impl Simd, mover: Colour, stones: usize, hidden: &mut Blocks) {
        let mut inputs = Blocks::new();
        for view in [mover, mover.opponent()] {
            for accumulator in &self.cells.accumulators {
                inputs.push(narrowed(&accumulator.pool[view.index()], POOL_DIVISOR * CELL_ONE / INPUT_ONE, 0));
            }
        }
        self.weights.hidden.apply(simd, &inputs, stones, 0, hidden);
    }

    #[inline(always)]
    fn find_logits<S: Simd>(&mut self, simd: S, cells: &CellSet, mover: Colour, stones: usize) {
        let (mut hidden, mut vector) = (Blocks::new(), Blocks::new());
        self.find_hidden(simd, mover, stones, &mut hidden);
        self.weights.policy.apply(simd, &hidden, stones, i16::MIN, &mut vector);
        let (own, other) = vector.split_at(vector.len() / 2);
        let (black, white) = if mover == Colour::Black { (own, other) } else { (other, own) };
        let mut blocks = self.cells.accumulators.iter().zip(black.iter().zip(white));
        let Some(first) = blocks.next() else { return };
        self.logits.clear();
        for cell in cells.iter() {
            let mut sums = weighed(simd, first, cell);
            for block in blocks.clone() {
                sums = sums.add(weighed(simd, block, cell));
            }
            self.logits.push((sums.total() >> (CELL_ONE * INPUT_ONE / NAT).ilog2(), cell));
        }
    }
}

/// A block of a cell's channels, times Black's and White's part of the vector that ranks the cells.
#[inline(always)]
fn weighed<S: Simd>(simd: S, block: (&Accumulator<'_>, (&Block, &Block)), cell: Cell) -> I32x8<S> {
    let (accumulator, (black, white)) = block;
    let output = accumulator.output(simd, cell);
    output[0].dot_pairs(I16s::load(simd, &black.0)).add(output[1].dot_pairs(I16s::load(simd, &white.0)))
}
