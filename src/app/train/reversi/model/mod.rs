//! The network in floating point, as the trainer sees it.

mod backprop;
mod quantisation;
mod samples;
mod scales;
#[cfg(test)]
mod tests;
mod training;

use super::flags::Hyperparameters;
use crate::app::train::fit::Parameters;
use crate::reversi::eval::dimensions::{Activation, Dimensions};
use crate::reversi::eval::error_head::ErrorHead;
use crate::reversi::eval::file::HeadWeight;
use crate::reversi::eval::layout;
use crate::reversi::eval::network::Network;
use crate::reversi::eval::sigma::Sigma;
use crate::simd::BLOCK;
use samples::Sampler;
use scales::Scales;

/// The layout of a Reversi network in [`Parameters`].
///
/// The embedding rows are `Parameters::rows`. The heads (output buckets) follow each other in `Parameters::dense`. A
/// head holds each hidden unit's input weights, the direct weights from the inputs to the output, the units' biases,
/// their output weights, and the output's bias.
pub struct Model {
    dimensions: Dimensions,
    scales: Scales,
    hyperparameters: Hyperparameters,
    sampler: Sampler,
    /// The calibration, which a fit only passes on.
    sigmas: Vec<Sigma>,
    error_heads: Vec<ErrorHead>,
}

impl Model {
    pub fn new(dimensions: Dimensions, hyperparameters: Hyperparameters) -> Model {
        let sampler = Sampler::new(dimensions, hyperparameters);
        let sigmas = dimensions.family.sizes().map(Sigma::uncalibrated).collect();
        let error_heads = vec![ErrorHead::neutral(dimensions); dimensions.family.heads()];
        Model { dimensions, scales: Scales::of(dimensions.family), hyperparameters, sampler, sigmas, error_heads }
    }

    /// Takes the sigmas of `network`, and its error heads if its heads' inputs are the model's.
    pub fn keep_calibration(&mut self, network: &Network) {
        self.sigmas.clone_from(&network.sigmas);
        let inputs = |dimensions: Dimensions| (dimensions.width, dimensions.total_blocks());
        if (inputs(network.dimensions), network.gain) == (inputs(self.dimensions), self.scales.gain) {
            self.error_heads.clone_from(&network.error_heads);
        }
    }

    fn head_length(&self) -> usize {
        self.place(HeadWeight::Bias) + BLOCK
    }

    /// The offset of `weight` within a head.
    #[inline(always)]
    fn place(&self, weight: HeadWeight) -> usize {
        let (inputs, units) = (self.dimensions.inputs(), self.dimensions.hidden);
        let biases = (units + 1) * inputs;
        match weight {
            HeadWeight::Hidden { input, unit } => unit * inputs + input,
            HeadWeight::Direct(input) => units * inputs + input,
            HeadWeight::HiddenBias(unit) => biases + unit,
            HeadWeight::FromHidden(unit) => biases + units + unit,
            HeadWeight::Bias => biases + 2 * units,
        }
    }

    fn zeroed(&self) -> Parameters {
        let heads = self.dimensions.family.heads();
        Parameters::zeroed(self.dimensions.rows(), self.dimensions.sums(), self.scales.row, heads * self.head_length())
    }

    /// Initial parameters. The patterns' embedding rows start at zero, since a rare pattern would never unlearn random
    /// noise.
    pub fn random(&self, random: &mut fastrand::Rng) -> Parameters {
        let (mut parameters, Dimensions { width, hidden, activation, .. }) = (self.zeroed(), self.dimensions);
        let mut noise = |range: f32| range * (2.0 * random.f32() - 1.0);
        for (row, weights) in
            parameters.rows.chunks_mut(self.dimensions.sums()).enumerate().take(layout::PHASE_ROWS.end)
        {
            // With `Activation::Product` there is no gradient while both factors are zero. So the rows for the phase of
            // the game, of which every position selects one, start at about 0.15.
            let is_biased = activation == Activation::Product && layout::PHASE_ROWS.contains(&row);
            weights.fill_with(|| noise(3.0 / self.scales.row) + if is_biased { 0.15 } else { 0.0 });
        }
        let (mut head, range) = (vec![0.0; self.head_length()], (2.0 / width as f32).sqrt());
        for weight in HeadWeight::all(self.dimensions, width) {
            head[self.place(weight)] = match weight {
                HeadWeight::Hidden { .. } | HeadWeight::Direct(_) => noise(range),
                HeadWeight::FromHidden(unit) => [0.8, -0.8][unit % 2] / (hidden as f32).sqrt(),
                HeadWeight::HiddenBias(_) | HeadWeight::Bias => 0.0,
            };
        }
        parameters.dense.chunks_mut(head.len()).for_each(|weights| weights.copy_from_slice(&head));
        parameters
    }
}
