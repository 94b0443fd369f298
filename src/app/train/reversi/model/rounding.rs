//! Between the model's floating point and the engine's integers.

use super::Model;
use crate::app::train::fit::Parameters;
use crate::reversi::eval::census::TOTAL_ONE;
use crate::reversi::eval::file::Weight;
use crate::reversi::eval::layout::Family;
use crate::reversi::eval::network::{HIDDEN_ONE, MAX_FACTOR, Network, OUTPUT_ONE, PRODUCT_SHIFT, ROW_BIAS, ROW_ONE};

/// What the number 1 is stored as.
#[derive(Clone, Copy)]
pub struct Units {
    gain: u8,
    pub row: f32,
}

impl Units {
    /// A wide network's rows stay so small that rounding would lose much of them.
    pub fn of(family: Family) -> Units {
        Units::with_gain(if family == Family::Wide { 4 } else { 1 })
    }

    fn with_gain(gain: u8) -> Units {
        Units { gain, row: (ROW_ONE * i32::from(gain)) as f32 }
    }

    /// The largest weight of a row that fits a byte.
    pub fn row_limit(self) -> f32 {
        f32::from(ROW_BIAS - 1) / self.row
    }

    #[inline(always)]
    pub fn max_factor(self) -> f32 {
        f32::from(MAX_FACTOR) / self.row
    }

    /// The factor on a product that makes it the engine's.
    #[inline(always)]
    pub fn product(self) -> f32 {
        self.row / (1 << PRODUCT_SHIFT) as f32
    }

    /// What 1 is stored as in a head's weight, and what is added to it.
    fn of_weight(self, weight: Weight, width: usize) -> (f32, f32) {
        let (hidden, output) = (HIDDEN_ONE as f32, OUTPUT_ONE as f32 / f32::from(self.gain));
        let of_input = |input| if input < width { 1.0 } else { self.row / TOTAL_ONE as f32 };
        match weight {
            Weight::Hidden { input, .. } => (hidden * of_input(input), 0.0),
            Weight::Direct(input) => (output * of_input(input), 0.0),
            Weight::FromHidden(_) => (output, 0.0),
            // The half makes the engine's shift round to the nearest.
            Weight::HiddenBias(_) => (self.row * hidden, hidden / 2.0),
            Weight::Bias => (self.row * output, 0.0),
        }
    }
}

impl Model {
    /// The network must have the model's dimensions.
    pub fn parameters_of(&self, network: &Network) -> Parameters {
        self.grown(network, self.zeroed())
    }

    /// Puts a network that may be smaller than the model over `fresh` parameters. The scores stay as they
    /// were: a new unit has no weight in the output, and new channels come in pairs that cancel. With no
    /// weights in the heads, they would be too slow to start learning.
    pub fn grown(&self, network: &Network, mut fresh: Parameters) -> Parameters {
        let (old, new, units) = (network.dimensions, self.dimensions, Units::with_gain(network.gain));
        let places: Vec<_> =
            (0..old.sums()).map(|sum| (sum / old.width * new.width + sum % old.width, old.place(sum))).collect();
        let pairs = (old.width..new.width).step_by(2);
        for channels in fresh.rows.chunks_mut(new.width) {
            pairs.clone().for_each(|first| channels[first + 1] = channels[first]);
        }
        for (row, weights) in fresh.rows.chunks_mut(new.sums()).enumerate().take(old.rows()) {
            for &(sum, (plane, byte)) in &places {
                let plane = &network.planes[plane];
                weights[sum] = (f32::from(plane.bytes[row * plane.row_bytes + byte]) - f32::from(ROW_BIAS)) / units.row;
            }
        }
        // A wide board's totals follow the channels.
        let moved = |input: usize| if input < old.width { input } else { input + new.width - old.width };
        for (weights, head) in fresh.dense.chunks_mut(self.head_length()).zip(&network.heads) {
            (old.hidden..new.hidden).for_each(|unit| weights[self.place(Weight::FromHidden(unit))] = 0.0);
            for input in pairs.clone() {
                for weight in (0..new.hidden).map(|unit| Weight::Hidden { input, unit }).chain([Weight::Direct(input)])
                {
                    weights[self.place(weight) + 1] = -weights[self.place(weight)];
                }
            }
            for weight in Weight::all(old, old.inputs()) {
                let (one, offset) = units.of_weight(weight, old.width);
                let place = self.place(match weight {
                    Weight::Hidden { input, unit } => Weight::Hidden { input: moved(input), unit },
                    Weight::Direct(input) => Weight::Direct(moved(input)),
                    _ => weight,
                });
                weights[place] = (head.get(weight) as f32 - offset) / one;
            }
        }
        fresh.round_rows();
        fresh
    }

    pub(super) fn network_of(&self, parameters: &Parameters) -> Network {
        let (dimensions, units) = (self.dimensions, self.units);
        let mut network = Network { gain: units.gain, sigmas: self.sigmas.clone(), ..Network::blank(dimensions) };
        let places: Vec<_> = (0..dimensions.sums()).map(|sum| dimensions.place(sum)).collect();
        for (row, weights) in parameters.rounded.chunks(places.len()).enumerate() {
            for (weight, &(plane, byte)) in weights.iter().zip(&places) {
                let plane = &mut network.planes[plane];
                plane.bytes[row * plane.row_bytes + byte] = ROW_BIAS.wrapping_add_signed(*weight);
            }
        }
        for (weights, head) in parameters.dense.chunks(self.head_length()).zip(&mut network.heads) {
            for weight in Weight::all(dimensions, dimensions.inputs()) {
                let (one, offset) = units.of_weight(weight, dimensions.width);
                head.set(weight, ((weights[self.place(weight)] * one).round() + offset) as i32);
            }
        }
        network
    }
}
