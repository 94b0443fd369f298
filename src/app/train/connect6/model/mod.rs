//! The network in floating point, as the trainer sees it.
//!
//! While it learns, a pattern's weights are the sum of its own and those of its family, so that a
//! rare pattern starts from what like ones have taught.

mod growth;
mod layer;
mod migration;
mod pass;

use std::ops::Range;

use super::fit::Learning;
use super::games::Game;
use super::samples::Samples;
use crate::app::train::fit::floats::add_scaled;
use crate::app::train::fit::{self, Gradient, Losses, Numbers, Pace, Paces, Parameters};
use crate::base::datafile::{DataError, Format};
use crate::connect6::learning::pattern::{Catalogue, FAMILIES, PATTERNS};
use crate::connect6::learning::weights::{CELL_ONE, Dimensions, GATE_ONE, WEIGHT_ONE, WEIGHTS};
use crate::simd::{Aligned, BLOCK, CpuPath, vectorised, with_simd};
use layer::Layer;
use pass::Pass;

const RATE: f32 = 0.008;
/// The outputs whose losses are counted.
const VALUE: usize = 0;
const POLICY: usize = 1;

/// All parameters are dense, since each sample uses many of the patterns. These are their ranges.
pub struct Model {
    dimensions: Dimensions,
    patterns: Range<usize>,
    thresholds: Range<usize>,
    hidden: Layer,
    second: Layer,
    /// Its bias starts a block.
    value: Range<usize>,
    policy: Layer,
    lines: [Layer; 2],
    gates: Range<usize>,
    keys: Range<usize>,
    families: Range<usize>,
    /// For each row of the patterns, its row of the families.
    family_of: Vec<usize>,
    /// Each pattern's weights with those of its family.
    embedding: Aligned<f32>,
    learning: Learning,
}

impl Model {
    pub fn new(dimensions: Dimensions, learning: Learning) -> Model {
        let (Dimensions { hidden: units, line, .. }, channels, mut end) = (dimensions, dimensions.channels(), 0);
        let next = &mut |length| {
            end += length;
            end - length..end
        };
        Model {
            dimensions,
            patterns: next(2 * PATTERNS * channels),
            thresholds: next(channels),
            hidden: Layer::new(dimensions.pools(), units, next),
            second: Layer::new(units, units, next),
            value: next(units + BLOCK),
            policy: Layer::new(units, channels + line, next),
            lines: [(); 2].map(|()| Layer::new(channels, line, next)),
            gates: next(2 * FAMILIES * channels * line.min(1)),
            keys: next(2 * FAMILIES * line),
            families: next(2 * FAMILIES * channels),
            family_of: (0..2 * PATTERNS).map(|row| 2 * Catalogue::get().family(row as u16 / 2 + 1) + row % 2).collect(),
            embedding: Aligned::zeroed(2 * PATTERNS * channels),
            learning,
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

    /// The places of a file's numbers, each with what stands for 1 in it.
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

    pub fn parameters_of(&self, numbers: impl Iterator<Item = i16>) -> Parameters {
        let mut parameters = self.zeroed();
        self.stored().zip(numbers).for_each(|((place, one), number)| parameters.dense[place] = f32::from(number) / one);
        parameters
    }

    fn numbers_of(&self, parameters: &Parameters) -> Vec<i16> {
        let mut weights = parameters.dense.to_vec();
        self.add_families(&mut weights, parameters);
        self.layers().for_each(|layer| layer.merge(&mut weights));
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
    const WEIGHTS: Format = WEIGHTS;
    const CHECKPOINT: Format = Format { name: "connect6-checkpoint", version: 2 };
    const LANES: (usize, usize) = (256, 4);

    fn paces(&self) -> Paces {
        let pace =
            |share: f32, decay| Pace { rate: RATE * share, epsilon: 0.05, decay, bounds: (-7.9, 7.9), columns: None };
        // The biases and the value's weights lie between the matrices.
        let (layers, mut end) = (pace(0.5, 0.01), self.thresholds.end);
        let mut dense = vec![
            (self.patterns.clone(), pace(0.5, 0.1)),
            (self.thresholds.clone(), Pace { bounds: (0.0, 7.9), ..pace(1.0, 0.0) }),
        ];
        for (matrix, columns) in self.layers().flat_map(Layer::matrices) {
            dense.extend([(end..matrix.start, layers), (matrix.clone(), Pace { columns: Some(columns), ..layers })]);
            end = matrix.end;
        }
        dense.extend([
            (end..self.gates.start, layers),
            (self.gates.start..self.keys.end, Pace { bounds: (0.0, 1.0), ..pace(0.5, 0.0) }),
            (self.families.clone(), pace(1.0, 0.0)),
        ]);
        Paces { dense, rows: pace(0.0, 0.0), row_factors: Vec::new() }
    }

    fn weight(game: &Game) -> usize {
        3 * game.turns.len()
    }

    fn write_game(game: &Game, bytes: &mut Vec<u8>) {
        game.write(bytes);
    }

    fn samples(&self, games: &[&Game], random: &mut fastrand::Rng) -> (Samples, usize) {
        let mut samples = Samples::default();
        games.iter().for_each(|game| samples.add_game(game, self.learning, random));
        random.shuffle(&mut samples.samples);
        let count = samples.samples.len();
        (samples, count)
    }

    fn prepare(&mut self, parameters: &Parameters) {
        let mut embedding = std::mem::replace(&mut self.embedding, Aligned::zeroed(0));
        embedding.copy_from_slice(&parameters.dense[self.patterns.clone()]);
        self.add_families(&mut embedding, parameters);
        self.embedding = embedding;
        for layer in [&mut self.hidden, &mut self.second, &mut self.policy].into_iter().chain(&mut self.lines) {
            layer.prepare(&parameters.dense);
        }
    }

    fn learn(
        &self,
        parameters: &Parameters,
        samples: &Samples,
        range: Range<usize>,
        gradient: &mut Gradient,
    ) -> Losses {
        let mut losses = Losses::default();
        with_simd!(CpuPath::detect(), |simd| vectorised!(simd, || {
            let (weights, slopes) = (&parameters.dense[..], &mut gradient.dense[..]);
            // A new network, and the built-in one.
            losses = match (self.channels(), self.dimensions.line) {
                (64, 16) => Pass::<64, 16>::new(self, weights, samples).learn_all(range, slopes),
                (64, 32) => Pass::<64, 32>::new(self, weights, samples).learn_all(range, slopes),
                _ => Pass::<0, 0>::new(self, weights, samples).learn_all(range, slopes),
            };
            for layer in self.layers() {
                layer.gather(&mut gradient.dense);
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

    fn migrate(&self, _version: u32, next: Numbers<'_>, parameters: &mut Parameters) -> Result<(), DataError> {
        self.parameters_of_version_1(next).map(|migrated| *parameters = migrated)
    }

    /// Cross-entropies.
    fn report(fitted: Losses, held_out: Losses) -> String {
        let [[value, policy], [held_value, held_policy]] =
            [fitted, held_out].map(|losses| [VALUE, POLICY].map(|output| losses.mean(output)));
        format!("value={value:.4} policy={policy:.4} held_out_value={held_value:.4} held_out_policy={held_policy:.4}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::train::connect6::games::Turn;
    use crate::app::train::fit::Model as _;
    use crate::base::datafile::Frame;
    use crate::base::{Colour, Point};
    use crate::connect6::learning::weights::Weights;
    use crate::connect6::learning::{Board, Evaluator, Pair};

    #[test]
    fn the_model_and_the_engine_agree_at_any_width_on_any_cpu_and_after_growing() {
        let opening = [(4, 4), (5, 5), (5, 3), (3, 4), (6, 4)].map(|(column, row)| Point::new(column, row)).to_vec();
        let turn = Pair::new(Point::new(5, 4).into(), Point::new(2, 4).into());
        let turns = vec![Turn { best: turn, played: turn, points: 0, ranking: Vec::new() }];
        let game = Game { size: 9, opening, turns, last_points: 0 };
        let (random, board) = (&mut fastrand::Rng::with_seed(1), Board::new(&game.start().unwrap()));
        for (width, hidden, line) in [(16, 32, 0), (32, 16, 16), (48, 48, 32)] {
            let mut model =
                Model::new(Dimensions { width, hidden, line }, Learning { lambda: 0, sharpness: 100, others: 0 });
            let parameters = model.rounded(&model.random(random));
            model.prepare(&parameters);
            let (samples, _) = model.samples(&[&game], random);
            let sample = samples.samples.iter().find(|sample| sample.value.is_some()).unwrap();
            let mut pass = Pass::<0, 0>::new(&model, &parameters.dense, &samples);
            let log_odds = pass.learn(sample, &mut model.zeroed().dense, &mut Losses::default());
            let read = |model: &Model, parameters: &Parameters| {
                Weights::read(Frame::read_only(&model.encode(parameters).unwrap()[..]).unwrap()).unwrap()
            };
            let weights = read(&model, &parameters);
            let view_of = |weights: &Weights, cpu| {
                let mut evaluator = Evaluator::new(weights, cpu);
                let ranked = evaluator.rank(&board, Colour::White, 2, board.empty(), 8).items.to_vec();
                (evaluator.value(&board, Colour::White), ranked)
            };
            let view = |cpu| view_of(&weights, cpu);
            assert!(CpuPath::available().all(|cpu| view(cpu) == view(CpuPath::Portable)));
            let value = view(CpuPath::Portable).0;
            assert!((value as f32 - 100.0 * log_odds).abs() < 3.0, "{width}: {value} and {log_odds}");

            let large = Model::new(Dimensions { width: 64, hidden: 64, line: 48 }, model.learning);
            let grown = large.grown(&model, model.numbers_of(&parameters).into_iter(), large.random(random));
            assert_eq!(
                view_of(&read(&large, &grown), CpuPath::Portable),
                view(CpuPath::Portable),
                "grown from {width}"
            );
        }
    }
}
