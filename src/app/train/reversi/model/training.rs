//! How the trainer drives the Reversi model: its optimiser settings, its loss, and its old checkpoints.

use std::ops::Range;

use super::Model;
use super::backprop::Backprop;
use super::samples::Samples;
use crate::app::train::fit::floats::clamp;
use crate::app::train::fit::{self, AdamSettings, FloatReader, Gradient, LossTotals, ParameterGroups, Parameters};
use crate::app::train::reversi::flags::Hyperparameters;
use crate::app::train::reversi::games::TrainingGame;
use crate::base::datafile::{DataError, DataFormat};
use crate::reversi::eval::dimensions::Dimensions;
use crate::reversi::eval::file::{HeadWeight, StoredCounts};
use crate::reversi::eval::layout::SizeFamily;
use crate::reversi::eval::network::Network;
use crate::reversi::eval::{OUTPUT_DISCS, count_features};
use crate::simd::{CpuPath, vectorised, with_simd};

/// The learning rates of the embedding rows and of the heads, as multiples of `--rate`.
const ROW_RATE_FACTOR: f32 = 0.2;
const HEAD_RATE_FACTOR: f32 = 0.05;

/// The derivative of a sample's loss with respect to `output`.
///
/// The error is clipped to ±1, as in the Huber loss, since the most extreme labels are the least reliable. It is then
/// weighted by `1 / (1 + output²)`, since a lopsided position seldom decides a game.
#[inline(always)]
fn loss_derivative(output: f32, target: f32) -> f32 {
    clamp(output - target, -1.0, 1.0) / (1.0 + output * output)
}

impl fit::Trainable for Model {
    type Game = TrainingGame;
    type Samples = Samples;
    const WEIGHTS: DataFormat = Network::FORMAT;
    const CHECKPOINT: DataFormat = DataFormat { name: "reversi checkpoint", version: 3 };
    const MICRO_BATCH_SIZE: usize = 256;
    const MAX_MICRO_BATCHES: usize = 16;

    fn parameter_groups(&self) -> ParameterGroups {
        let Hyperparameters { learning_rate, weight_decay, .. } = self.hyperparameters;
        let (limit, family) = (self.scales.row_limit(), self.dimensions.family);
        let heads = AdamSettings {
            learning_rate: learning_rate * HEAD_RATE_FACTOR,
            epsilon: 1e-3,
            weight_decay: 0.0,
            bounds: (-30.0, 30.0),
            soap_columns: None,
        };
        ParameterGroups {
            dense: vec![(0..family.heads() * self.head_length(), heads)],
            rows: AdamSettings {
                learning_rate: learning_rate * ROW_RATE_FACTOR,
                epsilon: 0.03,
                weight_decay,
                bounds: (-limit, limit),
                soap_columns: None,
            },
            row_rate_factors: if family == SizeFamily::Wide {
                count_features::row_learning_rates(self.dimensions.rows())
            } else {
                vec![1.0; self.dimensions.rows()]
            },
        }
    }

    fn sample_count(game: &TrainingGame) -> usize {
        game.length()
    }

    fn write_game(game: &TrainingGame, bytes: &mut Vec<u8>) {
        game.write(bytes);
    }

    fn samples(&self, games: &[&TrainingGame], random: &mut fastrand::Rng) -> (Samples, usize) {
        let samples = self.sampler.samples(games, random);
        let count = samples.order.len();
        (samples, count)
    }

    fn accumulate_gradient(
        &self,
        parameters: &Parameters,
        samples: &Samples,
        range: Range<usize>,
        gradient: &mut Gradient,
    ) -> LossTotals {
        let (mut backprop, mut losses) = (Backprop::new(self, parameters), LossTotals::default());
        // The samples are sorted by head (output bucket), so that a head's weights and gradients stay in the L1 cache.
        let mut order = samples.order[range].to_vec();
        order.sort_unstable();
        let sample = |place: usize| order.get(place).map(|&(_, index)| &samples.list[index as usize]);
        with_simd!(CpuPath::detect(), |simd| vectorised!(simd, || {
            for place in 0..order.len() {
                if let (Some((next, _)), Some(later)) = (sample(place + 1), sample(place + 3)) {
                    backprop.prefetch(next, later);
                }
                let Some((inputs, target)) = sample(place) else { break };
                let output = backprop.forward(inputs);
                losses.add(0, (output - target).powi(2));
                backprop.backward(inputs, loss_derivative(output, *target), gradient);
            }
        }));
        losses
    }

    fn quantised(&self, parameters: &Parameters) -> Parameters {
        self.dequantise(&self.quantise(parameters))
    }

    fn encode(&self, parameters: &Parameters) -> Result<Vec<u8>, DataError> {
        Network::encode(&self.quantise(parameters))
    }

    /// Reports root mean square errors, in discs on the scale of an 8×8 board.
    fn report(training: LossTotals, validation: LossTotals) -> String {
        let [training, validation] =
            [training, validation].map(|losses| losses.mean(0).sqrt() * f64::from(OUTPUT_DISCS));
        format!("fit_error={training:.3} validation_error={validation:.3}")
    }

    /// A checkpoint of version 1 or 2 holds the embedding rows and then the heads, as many of each as a weights file of
    /// the same version has.
    fn migrate(&self, version: u32, next: FloatReader<'_>, parameters: &mut Parameters) -> Result<(), DataError> {
        let dimensions @ Dimensions { family, width, hidden, .. } = self.dimensions;
        if dimensions != Dimensions::basic(family) {
            return Err(DataError::Damaged("it is for a network of other dimensions"));
        }
        let stored = StoredCounts::in_version(dimensions, version);
        *parameters = self.zeroed();
        parameters.rows[..stored.rows * width]
            .iter_mut()
            .try_for_each(|weight| next().map(|stored| *weight = stored))?;
        let channels = (0..hidden).flat_map(|unit| (0..width).map(move |input| HeadWeight::Hidden { input, unit }));
        let units = (0..hidden).map(HeadWeight::HiddenBias).chain((0..hidden).map(HeadWeight::FromHidden));
        let totals =
            (width..stored.inputs).flat_map(|input| (0..hidden).map(move |unit| HeadWeight::Hidden { input, unit }));
        let order =
            channels.chain((0..width).map(HeadWeight::Direct)).chain(units).chain([HeadWeight::Bias]).chain(totals);
        let order = order.chain((width..stored.inputs).map(HeadWeight::Direct));
        let length = self.head_length();
        for head in parameters.dense.chunks_mut(length).take(stored.heads) {
            order.clone().try_for_each(|weight| next().map(|stored| head[self.place(weight)] = stored))?;
        }
        for head in stored.heads..family.heads() {
            let shared = head % stored.heads * length;
            parameters.dense.copy_within(shared..shared + length, head * length);
        }
        Ok(())
    }
}
