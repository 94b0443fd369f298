//! Converts between the model's floats and the engine's quantised network.

use super::Model;
use super::scales::Scales;
use crate::app::train::fit::Parameters;
use crate::reversi::eval::file::HeadWeight;
use crate::reversi::eval::network::{Network, ROW_BIAS};

impl Model {
    /// Dequantises `network`, which must have the model's dimensions.
    pub fn dequantise(&self, network: &Network) -> Parameters {
        self.grown(network, self.zeroed())
    }

    /// Copies `network`, which may be smaller than the model, over the `fresh` parameters, preserving its scores.
    ///
    /// New hidden units get an output weight of 0. New channels come in identical pairs whose weights in the heads are
    /// opposite, so that they cancel: with weights of 0 there, they would be too slow to start learning.
    pub fn grown(&self, network: &Network, mut fresh: Parameters) -> Parameters {
        let (old, new, scales) = (network.dimensions, self.dimensions, Scales::with_gain(network.gain));
        let places: Vec<_> =
            (0..old.sums()).map(|sum| (sum / old.width * new.width + sum % old.width, old.locate(sum))).collect();
        let pairs = (old.width..new.width).step_by(2);
        for channels in fresh.rows.chunks_mut(new.width) {
            pairs.clone().for_each(|first| channels[first + 1] = channels[first]);
        }
        for (row, weights) in fresh.rows.chunks_mut(new.sums()).enumerate().take(old.rows()) {
            for &(sum, (plane, byte)) in &places {
                let plane = &network.planes[plane];
                weights[sum] =
                    (f32::from(plane.bytes[row * plane.row_bytes + byte]) - f32::from(ROW_BIAS)) / scales.row;
            }
        }
        // Maps a head's input in `network` to its index in the model. On 10×10 and larger, counts follow the channels
        // among the inputs, so new channels shift them.
        let new_input = |input: usize| if input < old.width { input } else { input + new.width - old.width };
        for (weights, head) in fresh.dense.chunks_mut(self.head_length()).zip(&network.heads) {
            (old.hidden..new.hidden).for_each(|unit| weights[self.place(HeadWeight::FromHidden(unit))] = 0.0);
            for input in pairs.clone() {
                for weight in
                    (0..new.hidden).map(|unit| HeadWeight::Hidden { input, unit }).chain([HeadWeight::Direct(input)])
                {
                    weights[self.place(weight) + 1] = -weights[self.place(weight)];
                }
            }
            for weight in HeadWeight::all(old, old.inputs()) {
                let (scale, offset) = scales.of_weight(weight, old.width);
                let place = self.place(match weight {
                    HeadWeight::Hidden { input, unit } => HeadWeight::Hidden { input: new_input(input), unit },
                    HeadWeight::Direct(input) => HeadWeight::Direct(new_input(input)),
                    _ => weight,
                });
                weights[place] = (head.get(weight) as f32 - offset) / scale;
            }
        }
        fresh.quantise_rows();
        fresh
    }

    pub(super) fn quantise(&self, parameters: &Parameters) -> Network {
        let (dimensions, scales) = (self.dimensions, self.scales);
        let mut network = Network {
            gain: scales.gain,
            sigmas: self.sigmas.clone(),
            error_heads: self.error_heads.clone(),
            ..Network::blank(dimensions)
        };
        let places: Vec<_> = (0..dimensions.sums()).map(|sum| dimensions.locate(sum)).collect();
        for (row, weights) in parameters.quantised.chunks(places.len()).enumerate() {
            for (weight, &(plane, byte)) in weights.iter().zip(&places) {
                let plane = &mut network.planes[plane];
                plane.bytes[row * plane.row_bytes + byte] = ROW_BIAS.wrapping_add_signed(*weight);
            }
        }
        for (weights, head) in parameters.dense.chunks(self.head_length()).zip(&mut network.heads) {
            for weight in HeadWeight::all(dimensions, dimensions.inputs()) {
                let (scale, offset) = scales.of_weight(weight, dimensions.width);
                head.set(weight, ((weights[self.place(weight)] * scale).round() + offset) as i32);
            }
        }
        network
    }
}
