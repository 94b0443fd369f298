//! The network in floating point, as the trainer sees it.

mod pass;
mod rounding;
mod samples;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::fit::Learning;
use super::games::Game;
use crate::app::train::fit::floats::clamp;
use crate::app::train::fit::{self, Gradient, Losses, Numbers, Pace, Paces, Parameters};
use crate::base::datafile::{DataError, Format};
use crate::reversi::eval::dimensions::{Activation, Dimensions};
use crate::reversi::eval::file::{Stored, Weight};
use crate::reversi::eval::layout::{self, Family};
use crate::reversi::eval::network::Network;
use crate::reversi::eval::sigma::Sigma;
use crate::reversi::eval::{OUTPUT_DISCS, census};
use crate::simd::{BLOCK, CpuPath, vectorised, with_simd};
use pass::Pass;
use rounding::Units;
use samples::{Sampler, Samples};

/// The length of a step for each unit of `--rate`: of a row, and of a head.
const STEPS: (f32, f32) = (0.2, 0.05);

/// The slope of a sample's loss. The wildest labels are the least reliable, so an error over 1 pulls no
/// harder. A lopsided position seldom decides a game, and counts for half at a score of 1.
#[inline(always)]
fn pull(output: f32, target: f32) -> f32 {
    clamp(output - target, -1.0, 1.0) / (1.0 + output * output)
}

/// The rows are the parameters' own. Each head is a stretch of their dense weights: by hidden unit
/// its weights, then the direct weights, the units' biases, their weights in the output, and the bias.
pub struct Model {
    dimensions: Dimensions,
    units: Units,
    learning: Learning,
    sampler: Sampler,
    pub sigmas: Vec<Sigma>,
}

impl Model {
    pub fn new(dimensions: Dimensions, learning: Learning) -> Model {
        let sampler = Sampler::new(dimensions, learning.foresight, learning.hint);
        let sigmas = dimensions.family.sizes().map(Sigma::cautious).collect();
        Model { dimensions, units: Units::of(dimensions.family), learning, sampler, sigmas }
    }

    fn head_length(&self) -> usize {
        self.place(Weight::Bias) + BLOCK
    }

    #[inline(always)]
    fn place(&self, weight: Weight) -> usize {
        let (inputs, units) = (self.dimensions.inputs(), self.dimensions.hidden);
        let biases = (units + 1) * inputs;
        match weight {
            Weight::Hidden { input, unit } => unit * inputs + input,
            Weight::Direct(input) => units * inputs + input,
            Weight::HiddenBias(unit) => biases + unit,
            Weight::FromHidden(unit) => biases + units + unit,
            Weight::Bias => biases + 2 * units,
        }
    }

    fn zeroed(&self) -> Parameters {
        let heads = self.dimensions.family.heads();
        Parameters::zeroed(self.dimensions.rows(), self.dimensions.sums(), self.units.row, heads * self.head_length())
    }

    /// Parameters to start from. Only the rows of counts are random, since a rare pattern would never lose its noise.
    pub fn random(&self, random: &mut fastrand::Rng) -> Parameters {
        let (mut parameters, Dimensions { width, hidden, activation, .. }) = (self.zeroed(), self.dimensions);
        let mut noise = |range: f32| range * (2.0 * random.f32() - 1.0);
        for (row, weights) in
            parameters.rows.chunks_mut(self.dimensions.sums()).enumerate().take(layout::PHASE_ROWS.end)
        {
            // A product learns nothing while its factors are zero.
            let is_lifted = activation == Activation::Product && layout::PHASE_ROWS.contains(&row);
            weights.fill_with(|| noise(3.0 / self.units.row) + if is_lifted { 0.15 } else { 0.0 });
        }
        let (mut head, range) = (vec![0.0; self.head_length()], (2.0 / width as f32).sqrt());
        for weight in Weight::all(self.dimensions, width) {
            head[self.place(weight)] = match weight {
                Weight::Hidden { .. } | Weight::Direct(_) => noise(range),
                Weight::FromHidden(unit) => [0.8, -0.8][unit % 2] / (hidden as f32).sqrt(),
                Weight::HiddenBias(_) | Weight::Bias => 0.0,
            };
        }
        parameters.dense.chunks_mut(head.len()).for_each(|stretch| stretch.copy_from_slice(&head));
        parameters
    }
}

impl fit::Model for Model {
    type Game = Game;
    type Samples = Samples;
    const WEIGHTS: Format = Network::FORMAT;
    const CHECKPOINT: Format = Format { name: "reversi checkpoint", version: 3 };
    const LANES: (usize, usize) = (256, 16);

    fn paces(&self) -> Paces {
        let Learning { rate, shrinkage, .. } = self.learning;
        let (limit, family) = (self.units.row_limit(), self.dimensions.family);
        let heads = Pace { rate: rate * STEPS.1, epsilon: 1e-3, decay: 0.0, bounds: (-30.0, 30.0), columns: None };
        Paces {
            dense: vec![(0..family.heads() * self.head_length(), heads)],
            rows: Pace {
                rate: rate * STEPS.0,
                epsilon: 0.03,
                decay: shrinkage,
                bounds: (-limit, limit),
                columns: None,
            },
            row_factors: if family == Family::Wide {
                census::paces(self.dimensions.rows())
            } else {
                vec![1.0; self.dimensions.rows()]
            },
        }
    }

    fn weight(game: &Game) -> usize {
        game.length()
    }

    fn write_game(game: &Game, bytes: &mut Vec<u8>) {
        game.write(bytes);
    }

    fn samples(&self, games: &[&Game], random: &mut fastrand::Rng) -> (Samples, usize) {
        let samples = self.sampler.samples(games, random);
        let count = samples.order.len();
        (samples, count)
    }

    fn learn(
        &self,
        parameters: &Parameters,
        samples: &Samples,
        range: Range<usize>,
        gradient: &mut Gradient,
    ) -> Losses {
        let (mut pass, mut losses) = (Pass::new(self, parameters), Losses::default());
        // Head by head, so that its weights and their slopes stay in the nearest cache.
        let mut order = samples.order[range].to_vec();
        order.sort_unstable();
        let sample = |place: usize| order.get(place).map(|&(_, index)| &samples.list[index as usize]);
        with_simd!(CpuPath::detect(), |simd| vectorised!(simd, || {
            for place in 0..order.len() {
                if let (Some((next, _)), Some(later)) = (sample(place + 1), sample(place + 3)) {
                    pass.prefetch(next, later);
                }
                let Some((inputs, target)) = sample(place) else { break };
                let output = pass.forward(inputs);
                losses.add(0, (output - target).powi(2));
                pass.backward(inputs, pull(output, *target), gradient);
            }
        }));
        losses
    }

    fn rounded(&self, parameters: &Parameters) -> Parameters {
        self.parameters_of(&self.network_of(parameters))
    }

    fn encode(&self, parameters: &Parameters) -> Result<Vec<u8>, DataError> {
        Network::encode(&self.network_of(parameters))
    }

    /// Root mean square errors, in discs on 8×8.
    fn report(fitted: Losses, held_out: Losses) -> String {
        let [fitted, held_out] = [fitted, held_out].map(|losses| losses.mean(0).sqrt() * f64::from(OUTPUT_DISCS));
        format!("fit_error={fitted:.3} validation_error={held_out:.3}")
    }

    /// Versions 1 and 2 held the rows and then the heads that weights of the same version have.
    fn migrate(&self, version: u32, next: Numbers<'_>, parameters: &mut Parameters) -> Result<(), DataError> {
        let dimensions @ Dimensions { family, width, hidden, .. } = self.dimensions;
        if dimensions != Dimensions::original(family) {
            return Err(DataError::Damaged("it is for a network of other dimensions"));
        }
        let stored = Stored::in_version(dimensions, version);
        *parameters = self.zeroed();
        parameters.rows[..stored.rows * width]
            .iter_mut()
            .try_for_each(|weight| next().map(|stored| *weight = stored))?;
        let channels = (0..hidden).flat_map(|unit| (0..width).map(move |input| Weight::Hidden { input, unit }));
        let units = (0..hidden).map(Weight::HiddenBias).chain((0..hidden).map(Weight::FromHidden));
        let totals =
            (width..stored.inputs).flat_map(|input| (0..hidden).map(move |unit| Weight::Hidden { input, unit }));
        let order = channels.chain((0..width).map(Weight::Direct)).chain(units).chain([Weight::Bias]).chain(totals);
        let order = order.chain((width..stored.inputs).map(Weight::Direct));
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
