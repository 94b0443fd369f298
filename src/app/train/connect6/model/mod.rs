//! The network in floating point, as the trainer sees it.
//!
//! In training the embedding is factorised: a pattern's weights are the sum of its own and those of its family (a
//! coarse class of similar patterns), so that a rare pattern benefits from the samples of similar ones.

mod backprop;
mod growth;
mod layer;
mod migration;
mod training;

use std::ops::Range;

use super::samples::TargetOptions;
use crate::app::train::fit::Parameters;
use crate::app::train::fit::floats::add_scaled;
use crate::connect6::learning::pattern::{FAMILIES, PATTERNS, PatternTable};
use crate::connect6::learning::weights::{CELL_ONE, Dimensions, GATE_ONE, WEIGHT_ONE};
use crate::simd::{Aligned, BLOCK};
use layer::Layer;

/// The layout of a Connect6 network, as ranges of `Parameters::dense`. The embedding is in there too, not in the sparse
/// `Parameters::rows`, since each sample uses many of the patterns.
pub struct Model {
    dimensions: Dimensions,
    patterns: Range<usize>,
    thresholds: Range<usize>,
    hidden: Layer,
    second: Layer,
    /// The value head: a weight for each hidden unit, then the bias, padded to a whole block.
    value: Range<usize>,
    policy: Layer,
    /// The line layers for the mover's lines and for the opponent's.
    lines: [Layer; 2],
    /// For each pattern family and side: the factors on a cell's channels as they enter a line's input.
    gates: Range<usize>,
    /// For each pattern family and side: the factors on a line's units as they enter a cell's policy logit.
    keys: Range<usize>,
    families: Range<usize>,
    /// For each row of `patterns`, its row of `families`.
    family_of: Vec<usize>,
    /// Each pattern's weights plus its family's, rebuilt before each mini-batch.
    embedding: Aligned<f32>,
    target_options: TargetOptions,
}

impl Model {
    pub fn new(dimensions: Dimensions, target_options: TargetOptions) -> Model {
        let (Dimensions { hidden: units, line, .. }, channels, mut end) = (dimensions, dimensions.channels(), 0);
        let allocate = &mut |length| {
            end += length;
            end - length..end
        };
        Model {
            dimensions,
            patterns: allocate(2 * PATTERNS * channels),
            thresholds: allocate(channels),
            hidden: Layer::new(dimensions.pools(), units, allocate),
            second: Layer::new(units, units, allocate),
            value: allocate(units + BLOCK),
            policy: Layer::new(units, channels + line, allocate),
            lines: [(); 2].map(|()| Layer::new(channels, line, allocate)),
            gates: allocate(2 * FAMILIES * channels * line.min(1)),
            keys: allocate(2 * FAMILIES * line),
            families: allocate(2 * FAMILIES * channels),
            family_of: (0..2 * PATTERNS)
                .map(|row| 2 * PatternTable::get().family(row as u16 / 2 + 1) + row % 2)
                .collect(),
            embedding: Aligned::zeroed(2 * PATTERNS * channels),
            target_options,
        }
    }

    fn channels(&self) -> usize {
        self.dimensions.channels()
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> {
        [&self.hidden, &self.second, &self.policy].into_iter().chain(&self.lines)
    }

    fn zeroed(&self) -> Parameters {
        Parameters::zeroed(0, BLOCK, 1.0, self.families.end)
    }

    pub fn random(&self, random: &mut fastrand::Rng) -> Parameters {
        let mut parameters = self.zeroed();
        for range in self.layers().map(|layer| &layer.shared).chain([&self.value, &self.families]) {
            parameters.dense[range.clone()].fill_with(|| 0.4 * (random.f32() - 0.5));
        }
        parameters.dense[self.gates.start..self.keys.end].fill_with(|| 0.25 + 0.5 * random.f32());
        parameters
    }

    /// For each number of a weights file, in order: its index in the dense parameters, and its quantisation scale.
    fn stored(&self) -> impl Iterator<Item = (usize, f32)> {
        let value = self.value.start..self.value.start + self.dimensions.hidden + 1;
        let layers = self
            .hidden
            .stored()
            .chain(self.second.stored())
            .chain(value)
            .chain(self.policy.stored())
            .chain(self.lines.iter().flat_map(Layer::stored));
        (0..self.thresholds.end)
            .map(|place| (place, CELL_ONE as f32))
            .chain(layers.map(|place| (place, WEIGHT_ONE as f32)))
            .chain(self.gates.clone().map(|place| (place, GATE_ONE as f32)))
            .chain(self.keys.clone().map(|place| (place, GATE_ONE as f32 / 2.0)))
    }

    pub fn dequantise(&self, numbers: impl Iterator<Item = i16>) -> Parameters {
        let mut parameters = self.zeroed();
        self.stored()
            .zip(numbers)
            .for_each(|((place, scale), number)| parameters.dense[place] = f32::from(number) / scale);
        parameters
    }

    fn quantise(&self, parameters: &Parameters) -> Vec<i16> {
        let mut weights = parameters.dense.to_vec();
        self.add_families(&mut weights, parameters);
        self.layers().for_each(|layer| layer.merge(&mut weights));
        self.stored().map(|(place, scale)| (weights[place] * scale).round() as i16).collect()
    }

    fn add_families(&self, patterns: &mut [f32], parameters: &Parameters) {
        for (weights, &family) in patterns.chunks_mut(self.channels()).zip(&self.family_of) {
            add_scaled(weights, &parameters.dense[self.families.start + family * self.channels()..], 1.0);
        }
    }
}
