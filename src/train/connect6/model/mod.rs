//! The network in floating point, as the trainer sees it.
//!
//! While it learns, a pattern's weights are the sum of its own and those of its family, so that a
//! rare pattern starts from what like ones have taught.

mod pass;

use std::ops::Range;

use super::games::Game;
use super::samples::Samples;
use crate::base::datafile::{DataError, Format};
use crate::connect6::learning::Pattern;
use crate::connect6::learning::weights::{CELL_ONE, Dimensions, WEIGHT_ONE};
use crate::simd::{Aligned, BLOCK, CpuPath, vectorised, with_simd};
use crate::train::fit::floats::add_scaled;
use crate::train::fit::{self, Gradient, Losses, Pace, Paces, Parameters};
use pass::Pass;

const RATE: f32 = 0.008;
const FAMILIES: usize = 6 * 7 * 4;
/// The outputs whose losses are counted.
const VALUE: usize = 0;
const POLICY: usize = 1;

/// All parameters are dense, since each sample uses many of the patterns. These are their ranges.
/// A layer has rows of weights by input, then its two biases.
pub struct Model {
    dimensions: Dimensions,
    patterns: Range<usize>,
    thresholds: Range<usize>,
    hidden: Range<usize>,
    /// Its two biases start a block.
    value: Range<usize>,
    policy: Range<usize>,
    families: Range<usize>,
    family_of: Vec<usize>,
    /// Each pattern's weights with those of its family.
    embedding: Aligned<f32>,
    lambda: f32,
}

impl Model {
    pub fn new(dimensions: Dimensions, lambda: f32) -> Model {
        let (Dimensions { width, hidden: units }, mut end) = (dimensions, 0);
        let family_of: Vec<usize> = Pattern::learned().map(family).collect();
        let channels = 2 * width;
        let lengths = [
            family_of.len() * channels,
            width,
            (channels + 2) * units,
            units + BLOCK,
            (units + 2) * channels,
            FAMILIES * channels,
        ];
        let [patterns, thresholds, hidden, value, policy, families] = lengths.map(|length| {
            end += length;
            end - length..end
        });
        let embedding = Aligned::zeroed(patterns.len());
        Model { dimensions, patterns, thresholds, hidden, value, policy, families, family_of, embedding, lambda }
    }

    fn channels(&self) -> usize {
        2 * self.dimensions.width
    }

    fn zeroed(&self) -> Parameters {
        Parameters::zeroed(0, BLOCK, 1.0, self.families.end)
    }

    pub fn random(&self, random: &mut fastrand::Rng) -> Parameters {
        let mut parameters = self.zeroed();
        parameters.dense[self.hidden.start..].fill_with(|| 0.4 * (random.f32() - 0.5));
        parameters
    }

    /// The places of a file's numbers, each with what stands for 1 in it.
    fn stored(&self) -> impl Iterator<Item = (usize, f32)> {
        let value = self.value.start..self.value.start + self.dimensions.hidden + 2;
        let layers = self.hidden.clone().chain(value).chain(self.policy.clone());
        (0..self.thresholds.end)
            .map(|place| (place, CELL_ONE as f32))
            .chain(layers.map(|place| (place, WEIGHT_ONE as f32)))
    }

    pub fn parameters_of(&self, numbers: impl Iterator<Item = i16>) -> Parameters {
        let mut parameters = self.zeroed();
        self.stored().zip(numbers).for_each(|((place, one), number)| parameters.dense[place] = f32::from(number) / one);
        parameters
    }

    fn numbers_of(&self, parameters: &Parameters) -> Vec<i16> {
        let mut weights = parameters.dense.to_vec();
        self.add_families(&mut weights, parameters);
        self.stored().map(|(place, one)| (weights[place] * one).round() as i16).collect()
    }

    fn add_families(&self, patterns: &mut [f32], parameters: &Parameters) {
        for (weights, &family) in patterns.chunks_mut(self.channels()).zip(&self.family_of) {
            add_scaled(weights, &parameters.dense[self.families.start + family * self.channels()..], 1.0);
        }
    }
}

impl fit::Model for Model {
    type Game = Game;
    type Samples = Samples;
    const CHECKPOINT: Format = Format { name: "connect6-checkpoint", version: 1 };
    const LANES: (usize, usize) = (96, 8);

    fn paces(&self) -> Paces {
        let pace = |share: f32, decay| Pace { rate: RATE * share, epsilon: 0.05, decay, bounds: (-7.9, 7.9) };
        let dense = vec![
            (self.patterns.clone(), pace(0.5, 0.1)),
            (self.thresholds.clone(), Pace { bounds: (0.0, 7.9), ..pace(1.0, 0.0) }),
            (self.hidden.start..self.policy.end, pace(0.5, 0.01)),
            (self.families.clone(), pace(1.0, 0.0)),
        ];
        Paces { dense, rows: pace(0.0, 0.0), row_factors: Vec::new() }
    }

    fn weight(game: &Game) -> usize {
        2 * game.turns.len()
    }

    fn write_game(game: &Game, bytes: &mut Vec<u8>) {
        game.write(bytes);
    }

    fn samples(&self, games: &[&Game], random: &mut fastrand::Rng) -> (Samples, usize) {
        let mut samples = Samples::new();
        games.iter().for_each(|game| samples.add_game(game, self.lambda, random));
        random.shuffle(&mut samples.samples);
        let count = samples.samples.len();
        (samples, count)
    }

    fn prepare(&mut self, parameters: &Parameters) {
        let mut embedding = std::mem::replace(&mut self.embedding, Aligned::zeroed(0));
        embedding.copy_from_slice(&parameters.dense[self.patterns.clone()]);
        self.add_families(&mut embedding, parameters);
        self.embedding = embedding;
    }

    fn learn(
        &self,
        parameters: &Parameters,
        samples: &Samples,
        range: Range<usize>,
        gradient: &mut Gradient,
    ) -> Losses {
        let (mut pass, mut losses) = (Pass::new(self, &parameters.dense, samples), Losses::default());
        with_simd!(CpuPath::detect(), |simd| vectorised!(simd, || {
            for sample in &samples.samples[range] {
                pass.learn(sample, &mut gradient.dense, &mut losses);
            }
            let (patterns, families) = gradient.dense.split_at_mut(self.families.start);
            for (slopes, &family) in patterns.chunks(self.channels()).zip(&self.family_of) {
                add_scaled(&mut families[family * self.channels()..], slopes, 1.0);
            }
        }));
        losses
    }

    fn rounded(&self, parameters: &Parameters) -> Parameters {
        self.parameters_of(self.numbers_of(parameters).into_iter())
    }

    fn encode(&self, parameters: &Parameters) -> Result<Vec<u8>, DataError> {
        self.dimensions.encode(self.numbers_of(parameters).into_iter())
    }

    /// Cross-entropies.
    fn report(fitted: Losses, held_out: Losses) -> String {
        let [[value, policy], [held_value, held_policy]] =
            [fitted, held_out].map(|losses| [VALUE, POLICY].map(|output| losses.mean(output)));
        format!("value={value:.4} policy={policy:.4} held_out_value={held_value:.4} held_out_policy={held_policy:.4}")
    }
}

/// By the most stones in a window, the windows with so many, and those with one fewer.
fn family(pattern: Pattern) -> usize {
    let most = pattern.windows().max().unwrap_or(0);
    let with = |stones: u32| pattern.windows().filter(|&count| count == stones).count();
    (most as usize * 7 + with(most)) * 4 + with(most - 1).min(3)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::datafile::Frame;
    use crate::base::{Colour, Point};
    use crate::connect6::learning::weights::Weights;
    use crate::connect6::learning::{Board, Evaluator, Pair};
    use crate::train::connect6::games::Turn;
    use crate::train::fit::Model as _;

    #[test]
    fn the_model_and_the_engine_agree_at_any_width_on_any_cpu() {
        let opening = [(4, 4), (5, 5), (5, 3), (3, 4), (6, 4)].map(|(column, row)| Point::new(column, row)).to_vec();
        let turn = Pair::new(Point::new(5, 4).into(), Point::new(2, 4).into());
        let game = Game { size: 9, opening, turns: vec![Turn { best: turn, played: turn, points: 0 }], last_points: 0 };
        let (random, board) = (&mut fastrand::Rng::with_seed(1), Board::new(&game.start().unwrap()));
        for (width, hidden) in [(16, 32), (32, 16), (48, 48)] {
            let mut model = Model::new(Dimensions { width, hidden }, 0.0);
            let parameters = model.rounded(&model.random(random));
            model.prepare(&parameters);
            let (samples, _) = model.samples(&[&game], random);
            let sample = samples.samples.iter().find(|sample| sample.value.is_some()).unwrap();
            let mut pass = Pass::new(&model, &parameters.dense, &samples);
            let log_odds = pass.learn(sample, &mut model.zeroed().dense, &mut Losses::default());
            let weights = Weights::read(Frame::read_only(&model.encode(&parameters).unwrap()[..]).unwrap()).unwrap();
            let view = |cpu| {
                let mut evaluator = Evaluator::new(&weights, &board, cpu);
                let ranked = evaluator.rank(&board, Colour::White, 2, board.empty(), 8).items.to_vec();
                (evaluator.value(&board, Colour::White), ranked)
            };
            assert!(CpuPath::available().all(|cpu| view(cpu) == view(CpuPath::Portable)));
            let value = view(CpuPath::Portable).0;
            assert!((value as f32 - 100.0 * log_odds).abs() < 3.0, "{width}: {value} and {log_odds}");
        }
    }
}
