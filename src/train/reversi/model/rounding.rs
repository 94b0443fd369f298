//! Between the model's floating point and the engine's integers.

use std::array::from_fn;

use super::{Head, Model, Vector};
use crate::reversi::eval::census::TOTAL_ONE;
use crate::reversi::eval::layout::Family;
use crate::reversi::eval::network::{HIDDEN_ONE, Network, OUTPUT_ONE, ROW_BIAS, ROW_ONE, Row};

/// In a hidden unit's bias, this makes the engine's shift round to the nearest.
const ROUNDING: f32 = HIDDEN_ONE as f32 / 2.0;

/// A wide network's rows stay so small that rounding would lose much of them.
fn gain(family: Family) -> u8 {
    if family == Family::Wide { 4 } else { 1 }
}

/// What the number 1 is stored as, in each kind of weight.
struct Units {
    row: f32,
    hidden: f32,
    output: f32,
    /// A factor on the last two, for the weights of the totals.
    total: f32,
}

impl Units {
    fn new(gain: u8) -> Units {
        let gain = f32::from(gain);
        let row = ROW_ONE as f32 * gain;
        Units { row, hidden: HIDDEN_ONE as f32, output: OUTPUT_ONE as f32 / gain, total: row / TOTAL_ONE as f32 }
    }
}

/// The largest weight of a row that fits a byte.
pub fn row_limit(family: Family) -> f32 {
    f32::from(ROW_BIAS - 1) / Units::new(gain(family)).row
}

impl Model {
    pub fn from_network(network: &Network) -> Model {
        let units = Units::new(network.gain);
        let weight = |row: &Row, channel| f32::from(i16::from(row.0[Row::byte_of(channel)]) - ROW_BIAS) / units.row;
        let rows = network.rows.iter().map(|row| Vector(from_fn(|channel| weight(row, channel)))).collect();
        let heads = network.heads.iter().map(|head| Head {
            hidden: from_fn(|unit| {
                Vector(from_fn(|channel| f32::from(head.hidden[channel / 2][unit][channel % 2]) / units.hidden))
            }),
            direct: Vector(head.direct.map(|weight| f32::from(weight) / units.output)),
            hidden_bias: head.hidden_bias.map(|bias| (bias as f32 - ROUNDING) / (units.row * units.hidden)),
            from_hidden: head.from_hidden.map(|weight| f32::from(weight) / units.output),
            bias: head.bias as f32 / (units.row * units.output),
            totals_hidden: from_fn(|total| {
                from_fn(|unit| f32::from(head.totals.hidden[total / 2][unit][total % 2]) / (units.hidden * units.total))
            }),
            totals_direct: head.totals.direct.map(|weight| f32::from(weight) / (units.output * units.total)),
        });
        Model::new(network.family, rows, heads.collect())
    }

    /// Rounds to the engine's integers. The spreads are left for the caller to set.
    pub fn to_network(&self) -> Network {
        let mut network = Network { gain: gain(self.family), ..Network::blank(self.family) };
        let (units, round) = (Units::new(network.gain), |weight: f32, one: f32| (weight * one).round());
        for (rounded, row) in network.rows.iter_mut().zip(&self.rows) {
            for (channel, &weight) in row.0.iter().enumerate() {
                rounded.0[Row::byte_of(channel)] = (round(weight, units.row) + f32::from(ROW_BIAS)) as u8;
            }
        }
        for (rounded, head) in network.heads.iter_mut().zip(&self.heads) {
            for (unit, weights) in head.hidden.iter().enumerate() {
                for (channel, &weight) in weights.0.iter().enumerate() {
                    rounded.hidden[channel / 2][unit][channel % 2] = round(weight, units.hidden) as i16;
                }
                for (total, weights) in head.totals_hidden.iter().enumerate() {
                    rounded.totals.hidden[total / 2][unit][total % 2] =
                        round(weights[unit], units.hidden * units.total) as i16;
                }
            }
            rounded.hidden_bias =
                head.hidden_bias.map(|bias| (round(bias, units.row * units.hidden) + ROUNDING) as i32);
            rounded.from_hidden = head.from_hidden.map(|weight| round(weight, units.output) as i16);
            rounded.direct = head.direct.0.map(|weight| round(weight, units.output) as i16);
            rounded.totals.direct = head.totals_direct.map(|weight| round(weight, units.output * units.total) as i16);
            rounded.bias = round(head.bias, units.row * units.output) as i32;
        }
        network
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reversi::eval::inputs::inputs_along;
    use crate::reversi::eval::layout::Layout;
    use crate::reversi::{Player, Position};

    #[test]
    fn the_model_and_the_engine_agree_on_every_family() {
        let (player, mut random) = (Player::default(), fastrand::Rng::with_seed(1));
        for size in [6, 8, 10, 20] {
            let network = player.knowledge.network(Family::of(size));
            let model = Model::from_network(network);
            let rounded = model.to_network();
            let next = |position: &Position| position.after(random.choice(position.legal_moves())?);
            let positions: Vec<_> = std::iter::successors(Position::new(size).ok(), next).collect();
            for inputs in inputs_along(&Layout::new(size), &positions) {
                assert_eq!(rounded.forward(&inputs), network.forward(&inputs));
                let output = network.forward(&inputs) as f32 / (ROW_ONE * OUTPUT_ONE) as f32;
                assert!((model.forward(&inputs).output - output).abs() < 0.03, "size {size}");
            }
        }
    }
}
