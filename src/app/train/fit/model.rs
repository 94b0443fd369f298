//! What the trainer needs from a game's network.

use std::ops::Range;

use super::optimiser::ParameterGroups;
use super::parameters::{Gradient, Parameters};
use crate::base::datafile::{DataError, DataFormat};

pub trait Trainable: Sync {
    type Game: Sync;
    /// A list of samples, in random order.
    type Samples: Send + Sync;
    const WEIGHTS: DataFormat;
    const CHECKPOINT: DataFormat;
    /// The number of samples in a micro-batch, the part of a mini-batch that one thread computes.
    const MICRO_BATCH_SIZE: usize;
    /// The most micro-batches in a mini-batch, unless `--lanes` is given.
    const MAX_MICRO_BATCHES: usize;

    fn parameter_groups(&self) -> ParameterGroups;
    /// About how many samples the game gives.
    fn sample_count(game: &Self::Game) -> usize;
    fn write_game(game: &Self::Game, bytes: &mut Vec<u8>);
    /// The shuffled samples of `games`, and their number.
    fn samples(&self, games: &[&Self::Game], random: &mut fastrand::Rng) -> (Self::Samples, usize);
    /// Rebuilds any tables derived from the parameters. It is called before each mini-batch.
    fn prepare(&mut self, _parameters: &Parameters) {}
    /// Runs the forward and backward passes over `samples[range]`, adds to `gradient`, and returns the losses.
    fn accumulate_gradient(
        &self,
        parameters: &Parameters,
        samples: &Self::Samples,
        range: Range<usize>,
        gradient: &mut Gradient,
    ) -> LossTotals;
    /// The parameters after quantisation to the engine's integers and back.
    fn quantised(&self, parameters: &Parameters) -> Parameters;
    /// The bytes of the weights file.
    fn encode(&self, parameters: &Parameters) -> Result<Vec<u8>, DataError>;
    /// The `key=value` pairs that are printed after an epoch's number.
    fn report(training: LossTotals, validation: LossTotals) -> String;
    /// Reads the parameters from a checkpoint of an earlier version.
    fn migrate(&self, _version: u32, _next: FloatReader<'_>, _parameters: &mut Parameters) -> Result<(), DataError> {
        Err(DataError::Damaged("it is of no known version"))
    }
}

/// Reads a checkpoint's next float at each call.
pub type FloatReader<'a> = &'a mut dyn FnMut() -> Result<f32, DataError>;

/// For each of up to two outputs of a network: the sum of the samples' losses, and the number of samples.
#[derive(Clone, Copy, Default)]
pub struct LossTotals([(f64, u64); 2]);

impl LossTotals {
    #[inline(always)]
    pub fn add(&mut self, output: usize, loss: f32) {
        self.0[output] = (self.0[output].0 + f64::from(loss), self.0[output].1 + 1);
    }

    pub fn mean(&self, output: usize) -> f64 {
        self.0[output].0 / self.0[output].1.max(1) as f64
    }

    pub(super) fn merged(self, other: LossTotals) -> LossTotals {
        LossTotals([0, 1].map(|output| (self.0[output].0 + other.0[output].0, self.0[output].1 + other.0[output].1)))
    }
}
