//! The search's two queries to the network: the value of a position, and the policy over its cells.

use super::layer_bucket::LayerBucket;
use super::perspective::Perspective;
use super::units::{MAX_VALUE, NAT, PROBABILITIES, probability};
use super::weights::Weights;
use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::{CELLS, Cell, CellSet};
use crate::connect6::top_k::TopK;
use crate::simd::{CpuPath, vectorised, with_simd};

#[derive(Clone, Copy, Default)]
pub struct Evaluation {
    pub points: i32,
    /// How far `points` is likely to be from a search's: the logarithm of a multiple of the usual gap, in hundredths.
    pub log_error: i32,
}

/// One thread's instance of the network, with its accumulators.
#[derive(Clone)]
pub struct Evaluator<'a> {
    pub cpu: CpuPath,
    /// Indexed by the side to move.
    perspectives: [Perspective<'a>; 2],
    cells: Box<[Cell; CELLS]>,
    logits: Box<[i32; CELLS]>,
}

impl<'a> Evaluator<'a> {
    pub fn new(weights: &'a Weights, cpu: CpuPath) -> Evaluator<'a> {
        let perspectives = Colour::BOTH.map(|mover| Perspective::new(weights, mover));
        Evaluator { cpu, perspectives, cells: Box::new([Cell::default(); CELLS]), logits: Box::new([0; CELLS]) }
    }

    /// Runs the network up to its hidden layers.
    fn forward(&mut self, board: &Board, mover: Colour, stones: usize) -> LayerBucket {
        let perspective = &mut self.perspectives[mover.index()];
        with_simd!(self.cpu, |simd| vectorised!(simd, || {
            let bucket = LayerBucket::of(board, mover, stones);
            perspective.forward(simd, board, bucket);
            bucket
        }))
    }

    /// The value head and the error head, for `mover` at the start of its turn.
    pub fn evaluate(&mut self, board: &Board, mover: Colour) -> Evaluation {
        let bucket = self.forward(board, mover, 2);
        let Perspective { weights, hidden, .. } = &self.perspectives[mover.index()];
        with_simd!(self.cpu, |simd| vectorised!(simd, || Evaluation {
            points: weights.value.apply(simd, hidden).clamp(-MAX_VALUE, MAX_VALUE),
            log_error: weights.errors.get(bucket.index()).map_or(0, |head| head.apply(simd, hidden)),
        }))
    }

    pub fn value(&mut self, board: &Board, mover: Colour) -> i32 {
        self.evaluate(board, mover).points
    }

    /// The hidden units of the last query for `mover`.
    #[cfg(feature = "cli")]
    pub fn hidden_units(&self, mover: Colour) -> impl Iterator<Item = i16> {
        self.perspectives[mover.index()].hidden.iter().flat_map(|block| block.0)
    }

    /// The policy head: the `width` likeliest cells of `allowed`, likeliest first, each with its cost (minus the log of
    /// its probability, in `NAT` units to a nat). `mover` has `stones` stones left to place in this turn.
    pub fn rank(&mut self, board: &Board, mover: Colour, stones: usize, allowed: &CellSet, width: usize) -> TopK<Cell> {
        self.forward(board, mover, stones);
        let perspective = &mut self.perspectives[mover.index()];
        with_simd!(self.cpu, |simd| vectorised!(simd, || {
            let (near, allowed) = (perspective.inputs.active_cells(), *allowed & *board.empty());
            let all = if (near & allowed).len() <= width { near | allowed } else { near };
            // List the allowed cells first, since only they are ranked. The rest count towards the softmax's
            // denominator, unless the stone must block.
            let choices = (all & allowed).list(&mut self.cells[..], 0);
            let is_block = stones == 2 && board.has_threat(mover.opponent());
            let count = if is_block { choices } else { all.without(&allowed).list(&mut self.cells[..], choices) };
            let (cells, logits) = (&self.cells[..count], &mut self.logits[..count]);
            perspective.policy_logits(simd, cells, logits);
            softmax_top_k(cells, logits, choices, width)
        }))
    }

    /// The whole policy: every empty cell with its probability, the likeliest first. As in [`Evaluator::rank`], the
    /// softmax covers only the cells that share a live window with a stone, if there are any. Other cells get 0.
    pub fn policy(&mut self, board: &Board, mover: Colour, stones: usize) -> Vec<(Cell, f64)> {
        self.forward(board, mover, stones);
        let perspective = &mut self.perspectives[mover.index()];
        let near = Some(perspective.inputs.active_cells()).filter(|near| !near.is_empty()).unwrap_or(*board.empty());
        let count = near.list(&mut self.cells[..], 0);
        let (cells, logits) = (&self.cells[..count], &mut self.logits[..count]);
        with_simd!(self.cpu, |simd| vectorised!(simd, || perspective.policy_logits(simd, cells, logits)));
        let top = logits.iter().copied().max().unwrap_or_default();
        let weights = logits.iter().map(|&logit| (f64::from(logit - top) / f64::from(NAT)).exp());
        let total: f64 = weights.clone().sum();
        let mut policy: Vec<(Cell, f64)> = cells.iter().copied().zip(weights.map(|weight| weight / total)).collect();
        policy.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        policy.extend(board.empty().without(&near).iter().map(|cell| (cell, 0.0)));
        policy
    }
}

/// The `width` likeliest of `cells[..choices]`, likeliest first, each with its cost: minus the log of its probability
/// under a softmax over all `cells`, in `NAT` units to a nat. Overwrites `logits`.
#[inline(always)]
fn softmax_top_k(cells: &[Cell], logits: &mut [i32], choices: usize, width: usize) -> TopK<Cell> {
    const INDEX_BITS: u32 = 10;
    let top = logits.iter().fold(i32::MIN, |top, &logit| top.max(logit));
    let total: u32 = logits.iter().map(|&logit| probability(top - logit)).sum();
    let top_probability = ((1 << 32) / u64::from(total.max(1))) as u32;
    let top_cost = PROBABILITIES.partition_point(|&probability| probability > top_probability) as i32;
    // Selection sort on keys of `logit gap << INDEX_BITS | index`. The index makes the keys distinct, so each pass can
    // find the smallest key above the previous one without branches.
    let keys = &mut logits[..choices];
    for (index, key) in keys.iter_mut().enumerate() {
        *key = (top - *key) << INDEX_BITS | index as i32;
    }
    let (mut ranked, mut least) = (TopK::new(width), 0_u32);
    for _ in 0..ranked.width.min(choices) {
        let key = least + keys.iter().fold(u32::MAX, |next, &key| next.min((key as u32).wrapping_sub(least)));
        ranked.items.push((top_cost + (key >> INDEX_BITS) as i32, cells[key as usize % (1 << INDEX_BITS)]));
        least = key + 1;
    }
    ranked
}
