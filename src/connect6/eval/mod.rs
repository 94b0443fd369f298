//! A network over line patterns, which values a position and ranks its empty cells.
//!
//! Each empty cell sums the weights of its eight patterns and clips the result. Each line on which
//! a side has a two or more weighs its own cells, in a layer of its own. The sums over all cells and
//! all lines, and the lines' greatest units, feed two hidden layers. They give the value and the
//! vector that ranks the cells.

pub mod inputs;
pub mod pattern;
pub mod situation;
pub mod upgrade;
mod view;
pub mod weights;

use super::board::Board;
use super::cell::{CELLS, Cell, CellSet};
use super::shortlist::Shortlist;
use crate::base::Colour;
use crate::simd::{CpuPath, vectorised, with_simd};
use situation::Situation;
use view::View;
use weights::{INPUT_ONE, WEIGHT_ONE, Weights};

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

#[derive(Clone)]
pub struct Evaluator<'a> {
    pub cpu: CpuPath,
    /// By mover.
    views: [View<'a>; 2],
    cells: Box<[Cell; CELLS]>,
    logits: Box<[i32; CELLS]>,
}

impl<'a> Evaluator<'a> {
    pub fn new(weights: &'a Weights, cpu: CpuPath) -> Evaluator<'a> {
        let views = Colour::BOTH.map(|mover| View::new(weights, mover));
        Evaluator { cpu, views, cells: Box::new([Cell::default(); CELLS]), logits: Box::new([0; CELLS]) }
    }

    fn look(&mut self, board: &Board, mover: Colour, stones: usize) -> i32 {
        let view = &mut self.views[mover.index()];
        with_simd!(self.cpu, |simd| vectorised!(simd, || {
            view.look(simd, board, Situation::of(board, mover, stones));
            view.value(simd)
        }))
    }

    /// The worth of the position for `mover`, at the start of its turn.
    pub fn value(&mut self, board: &Board, mover: Colour) -> i32 {
        (self.look(board, mover, 2) / WEIGHT_ONE * 100 / INPUT_ONE).clamp(-MAX_VALUE, MAX_VALUE)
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
        self.look(board, mover, stones);
        let view = &mut self.views[mover.index()];
        with_simd!(self.cpu, |simd| vectorised!(simd, || {
            let (near, allowed) = (view.inputs.near(), *allowed & *board.empty());
            let all = if (near & allowed).len() <= width { near | allowed } else { near };
            // The allowed ones come first. The others count only towards the sum of the chances.
            let choices = (all & allowed).list(&mut self.cells[..]);
            let count = choices + all.without(&allowed).list(&mut self.cells[choices..]);
            let (cells, logits) = (&self.cells[..count], &mut self.logits[..count]);
            view.find_logits(simd, cells, logits);
            cheapest(cells, logits, choices, width)
        }))
    }
}

/// The best of the first so many cells, each with its cost among all.
#[inline(always)]
fn cheapest(cells: &[Cell], logits: &mut [i32], choices: usize, width: usize) -> Shortlist<Cell> {
    const INDEX_BITS: u32 = 10;
    let top = logits.iter().fold(i32::MIN, |top, &logit| top.max(logit));
    let total: u32 = logits.iter().map(|&logit| chance(top - logit)).sum();
    let top_chance = ((1 << 32) / u64::from(total.max(1))) as u32;
    let top_cost = CHANCES.partition_point(|&chance| chance > top_chance) as i32;
    // With its index in it, each key is unlike the others, and a pass without branches finds the next.
    let keys = &mut logits[..choices];
    for (index, key) in keys.iter_mut().enumerate() {
        *key = (top - *key) << INDEX_BITS | index as i32;
    }
    let (mut ranked, mut least) = (Shortlist::new(width), 0_u32);
    for _ in 0..ranked.width.min(choices) {
        let key = least + keys.iter().fold(u32::MAX, |next, &key| next.min((key as u32).wrapping_sub(least)));
        ranked.items.push((top_cost + (key >> INDEX_BITS) as i32, cells[key as usize % (1 << INDEX_BITS)]));
        least = key + 1;
    }
    ranked
}
