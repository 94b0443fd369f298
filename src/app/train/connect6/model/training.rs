//! How the trainer drives the Connect6 model: its optimiser settings, its gradient and its losses.

use std::ops::Range;

use super::Model;
use super::backprop::{Backprop, POLICY, VALUE};
use super::layer::Layer;
use crate::app::train::connect6::games::TrainingGame;
use crate::app::train::connect6::samples::Samples;
use crate::app::train::fit::floats::add_scaled;
use crate::app::train::fit::{self, AdamSettings, FloatReader, Gradient, LossTotals, ParameterGroups, Parameters};
use crate::base::datafile::{DataError, DataFormat};
use crate::connect6::learning::weights::WEIGHTS;
use crate::simd::{Aligned, CpuPath, vectorised, with_simd};

const LEARNING_RATE: f32 = 0.008;

impl fit::Trainable for Model {
    type Game = TrainingGame;
    type Samples = Samples;
    const WEIGHTS: DataFormat = WEIGHTS;
    const CHECKPOINT: DataFormat = DataFormat { name: "connect6-checkpoint", version: 2 };
    const MICRO_BATCH_SIZE: usize = 256;
    const MAX_MICRO_BATCHES: usize = 4;

    fn parameter_groups(&self) -> ParameterGroups {
        let group = |rate_factor: f32, weight_decay| AdamSettings {
            learning_rate: LEARNING_RATE * rate_factor,
            epsilon: 0.05,
            weight_decay,
            bounds: (-7.9, 7.9),
            soap_columns: None,
        };
        // The layers' weight matrices use SOAP. The ranges between them hold the biases and the value head, and use
        // plain Adam.
        let (layers, mut end) = (group(0.5, 0.01), self.thresholds.end);
        let mut dense = vec![
            (self.patterns.clone(), group(0.5, 0.1)),
            (self.thresholds.clone(), AdamSettings { bounds: (0.0, 7.9), ..group(1.0, 0.0) }),
        ];
        for (matrix, columns) in self.layers().flat_map(Layer::matrices) {
            dense.extend([
                (end..matrix.start, layers),
                (matrix.clone(), AdamSettings { soap_columns: Some(columns), ..layers }),
            ]);
            end = matrix.end;
        }
        dense.extend([
            (end..self.gates.start, layers),
            (self.gates.start..self.keys.end, AdamSettings { bounds: (0.0, 1.0), ..group(0.5, 0.0) }),
            (self.families.clone(), group(1.0, 0.0)),
        ]);
        ParameterGroups { dense, rows: group(0.0, 0.0), row_rate_factors: Vec::new() }
    }

    fn sample_count(game: &TrainingGame) -> usize {
        3 * game.turns.len()
    }

    fn write_game(game: &TrainingGame, bytes: &mut Vec<u8>) {
        game.write(bytes);
    }

    fn samples(&self, games: &[&TrainingGame], random: &mut fastrand::Rng) -> (Samples, usize) {
        let mut samples = Samples::default();
        games.iter().for_each(|game| samples.add_game(game, self.target_options, random));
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

    fn accumulate_gradient(
        &self,
        parameters: &Parameters,
        samples: &Samples,
        range: Range<usize>,
        gradient: &mut Gradient,
    ) -> LossTotals {
        let mut losses = LossTotals::default();
        with_simd!(CpuPath::detect(), |simd| vectorised!(simd, || {
            let (weights, grads) = (&parameters.dense[..], &mut gradient.dense[..]);
            // Specialised for the default dimensions and for the built-in network's.
            losses = match (self.channels(), self.dimensions.line) {
                (64, 16) => Backprop::<64, 16>::new(self, weights, samples).run_all(range, grads),
                (64, 32) => Backprop::<64, 32>::new(self, weights, samples).run_all(range, grads),
                _ => Backprop::<0, 0>::new(self, weights, samples).run_all(range, grads),
            };
            // Each shared set of a layer, and each pattern family, gets the sum of the gradients of all the weights
            // that it is added to.
            for layer in self.layers() {
                layer.gather(&mut gradient.dense);
            }
            let (patterns, families) = gradient.dense.split_at_mut(self.families.start);
            for (grads, &family) in patterns.chunks(self.channels()).zip(&self.family_of) {
                add_scaled(&mut families[family * self.channels()..], grads, 1.0);
            }
        }));
        losses
    }

    fn quantised(&self, parameters: &Parameters) -> Parameters {
        self.dequantise(self.quantise(parameters).into_iter())
    }

    fn encode(&self, parameters: &Parameters) -> Result<Vec<u8>, DataError> {
        let neutral_heads = std::iter::repeat_n(0, self.dimensions.error_numbers());
        self.dimensions.encode(self.quantise(parameters).into_iter().chain(neutral_heads))
    }

    fn migrate(&self, _version: u32, next: FloatReader<'_>, parameters: &mut Parameters) -> Result<(), DataError> {
        self.parameters_of_version_1(next).map(|migrated| *parameters = migrated)
    }

    /// Reports each head's mean cross-entropy, on the training set and on the validation set.
    fn report(training: LossTotals, validation: LossTotals) -> String {
        let [[value, policy], [held_value, held_policy]] =
            [training, validation].map(|losses| [VALUE, POLICY].map(|output| losses.mean(output)));
        format!("value={value:.4} policy={policy:.4} held_out_value={held_value:.4} held_out_policy={held_policy:.4}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::train::connect6::games::TrainingTurn;
    use crate::app::train::connect6::samples::TargetOptions;
    use crate::app::train::fit::Trainable as _;
    use crate::base::datafile::Frame;
    use crate::base::{Colour, Point};
    use crate::connect6::learning::weights::{Dimensions, Weights};
    use crate::connect6::learning::{Board, Evaluator, Pair};

    #[test]
    fn the_model_and_the_engine_agree_at_any_width_on_any_cpu_and_after_growing() {
        let opening = [(4, 4), (5, 5), (5, 3), (3, 4), (6, 4)].map(|(column, row)| Point::new(column, row)).to_vec();
        let turn = Pair::new(Point::new(5, 4).into(), Point::new(2, 4).into());
        let turns = vec![TrainingTurn { best: turn, played: turn, points: 0, ranking: Vec::new() }];
        let game = TrainingGame { size: 9, opening, turns, last_points: 0 };
        let (random, board) = (&mut fastrand::Rng::with_seed(1), Board::new(&game.start().unwrap()));
        for (width, hidden, line) in [(16, 32, 0), (32, 16, 16), (48, 48, 32)] {
            let mut model = Model::new(
                Dimensions { width, hidden, line },
                TargetOptions { lambda: 0, sharpness: 100, unplayed_turns: 0, temperature: 1 },
            );
            let parameters = model.quantised(&model.random(random));
            model.prepare(&parameters);
            let (samples, _) = model.samples(&[&game], random);
            let sample = samples.samples.iter().find(|sample| sample.value.is_some()).unwrap();
            let mut backprop = Backprop::<0, 0>::new(&model, &parameters.dense, &samples);
            let log_odds = backprop.run(sample, &mut model.zeroed().dense, &mut LossTotals::default());
            let read = |model: &Model, parameters: &Parameters| {
                Weights::read(Frame::read_single(&model.encode(parameters).unwrap()[..]).unwrap()).unwrap()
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

            let large = Model::new(Dimensions { width: 64, hidden: 64, line: 48 }, model.target_options);
            let grown = large.grown(&model, model.quantise(&parameters).into_iter(), large.random(random));
            assert_eq!(
                view_of(&read(&large, &grown), CpuPath::Portable),
                view(CpuPath::Portable),
                "grown from {width}"
            );
        }
    }
}
