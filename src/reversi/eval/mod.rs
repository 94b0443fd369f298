//! The static evaluation: an NNUE-style network over patterns of cells and count features.

pub mod count_features;
pub mod dimensions;
mod edges;
pub mod error_head;
pub mod file;
pub mod hint;
pub mod inputs;
pub mod layout;
pub mod network;
mod score;
pub mod sigma;
mod tempo;

pub use inputs::IncrementalFeatures;
pub use score::{DISC, OUTPUT_DISCS, disc_scale, reported_score};

use super::Position;
use super::board::{Board, BoardJob, with_board};
use crate::simd::{Blocks, CpuPath, vectorised};
use error_head::RelativeError;
use inputs::Inputs;
use layout::PatternLayout;
use network::{Network, OUTPUT_ONE, ROW_ONE};
use sigma::Sigma;

/// What the network says of a position.
#[derive(Clone, Copy)]
pub struct Evaluation {
    /// The final disc difference that the mover can expect, in 64ths of a disc.
    pub score: i32,
    pub error: RelativeError,
}

/// A network, set up for one size.
#[derive(Clone, Copy)]
pub struct Evaluator<'a> {
    network: &'a Network,
    layout: &'a PatternLayout,
    pub sigma: Sigma,
}

impl<'a> Evaluator<'a> {
    pub fn new(network: &'a Network, layout: &'a PatternLayout, size: usize) -> Evaluator<'a> {
        Evaluator { network, layout, sigma: network.sigmas[(size - network.dimensions.family.smallest_size()) / 2] }
    }

    #[inline(always)]
    pub fn features<B: Board>(&self, own: B::Bits, other: B::Bits) -> IncrementalFeatures<B> {
        IncrementalFeatures::new(self.layout, own, other)
    }

    #[inline(always)]
    pub fn features_after<B: Board>(
        &self,
        features: &IncrementalFeatures<B>,
        cell: usize,
        flips: B::Bits,
    ) -> IncrementalFeatures<B> {
        features.after(self.layout, cell, flips)
    }

    /// `None` if `own`, to move, has no move.
    pub fn evaluate<B: Board>(
        &self,
        board: &B,
        features: &IncrementalFeatures<B>,
        own: B::Bits,
        other: B::Bits,
    ) -> Option<Evaluation> {
        vectorised!(board.simd(), move || {
            let has_move_maps = self.network.dimensions.has_move_maps;
            let inputs = Inputs::new(board, self.layout, features, [own, other], has_move_maps);
            if !inputs.can_move {
                return None;
            }
            let (simd, network, mut channels) = (board.simd(), self.network, Blocks::new());
            network.head_inputs(simd, &inputs, &mut channels);
            let score = to_score(network.heads[inputs.head].output(simd, &channels), board.shape().area);
            Some(Evaluation { score, error: network.error_heads[inputs.head].output(simd, &channels) })
        })
    }

    /// The score of each position for its side to move. The network cannot judge a side that must pass, so that gets
    /// the negated score after the pass, and a finished game gets its final score.
    pub fn score_positions(&self, positions: &[Position], cpu: CpuPath) -> Vec<i32> {
        struct ScoreJob<'a>(Evaluator<'a>, &'a [Position]);
        impl BoardJob for ScoreJob<'_> {
            type Output = Vec<i32>;

            fn run<B: Board>(self, board: &B) -> Vec<i32> {
                let ScoreJob(evaluator, positions) = self;
                let score = |position: &Position| {
                    let (own, other) = position.discs();
                    let features = vectorised!(board.simd(), || evaluator.features::<B>(own, other));
                    let own_move = evaluator.evaluate(board, &features, own, other).map(|found| found.score);
                    own_move
                        .or_else(|| Some(-evaluator.evaluate(board, &features.swapped(), other, own)?.score))
                        .unwrap_or_else(|| board.shape().final_score(own, other) * DISC)
                };
                positions.iter().map(score).collect()
            }
        }
        with_board(self.layout.size, cpu, ScoreJob(*self, positions))
    }
}

/// Converts the network's output to a score. It stays short of a wipe-out's, which only a search can prove.
#[inline(always)]
pub fn to_score(output: i32, area: i32) -> i32 {
    let score = i64::from(output) * i64::from(OUTPUT_DISCS * disc_scale(area)) / i64::from(ROW_ONE * OUTPUT_ONE);
    (score as i32).min(area * DISC - 1).max(1 - area * DISC)
}
