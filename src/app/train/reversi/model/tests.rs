use super::backprop::Backprop;
use super::*;
use crate::app::train::fit::Trainable as _;
use crate::base::datafile::Frame;
use crate::reversi::eval::inputs::{Inputs, inputs_for_game};
use crate::reversi::eval::layout::{PatternLayout, SizeFamily};
use crate::reversi::eval::network::{Network, OUTPUT_ONE, ROW_ONE};
use crate::reversi::{Player, Position};
use crate::simd::{CpuPath, Portable, with_simd};

const HYPERPARAMETERS: Hyperparameters =
    Hyperparameters { learning_rate: 0.02, weight_decay: 0.0, td_lambda: 0.0, hint: 0.0, handicap: 0.0 };

fn inputs_of_random_game(size: usize, dimensions: Dimensions, random: &mut fastrand::Rng) -> Vec<Inputs> {
    let next = |position: &Position| position.after(random.choice(position.legal_moves())?);
    let positions: Vec<_> = std::iter::successors(Position::new(size).ok(), next).collect();
    inputs_for_game(&PatternLayout::new(size), &positions, dimensions.has_move_maps)
}

fn assert_agreement(model: &Model, network: &Network, size: usize) {
    let parameters = model.dequantise(network);
    let stored = Network::read(Frame::read_single(&model.encode(&parameters).unwrap()[..]).unwrap()).unwrap();
    for inputs in inputs_of_random_game(size, model.dimensions, &mut fastrand::Rng::with_seed(1)) {
        let output = network.forward(Portable, &inputs);
        for cpu in CpuPath::available() {
            assert_eq!(with_simd!(cpu, |simd| stored.forward(simd, &inputs)), output, "{:?} {cpu}", model.dimensions);
        }
        let difference =
            Backprop::new(model, &parameters).forward(&inputs) - output as f32 / (ROW_ONE * OUTPUT_ONE) as f32;
        assert!(difference.abs() < 0.1, "{:?}: {difference}", model.dimensions);
    }
}

#[test]
fn the_model_and_the_engine_agree_on_the_built_in_networks() {
    let player = Player::default();
    for size in [6, 10] {
        let network = player.data.network(SizeFamily::of(size));
        assert_agreement(&Model::new(network.dimensions, HYPERPARAMETERS), network, size);
    }
}

#[test]
fn the_model_and_the_engine_agree_at_any_dimensions_and_activation() {
    let random = &mut fastrand::Rng::with_seed(2);
    for (size, width, hidden, activation) in [
        (4, 48, 32, Activation::Relu),
        (4, 80, 16, Activation::Relu),
        (4, 48, 48, Activation::Product),
        (8, 16, 16, Activation::Product),
        (12, 16, 16, Activation::Relu),
        (14, 16, 16, Activation::Relu),
    ] {
        let (family, has_move_maps, has_tempo_totals) = (SizeFamily::of(size), size >= 8, size > 12);
        let dimensions = Dimensions { family, width, hidden, activation, has_move_maps, has_tempo_totals };
        let model = Model::new(dimensions, HYPERPARAMETERS);
        let mut parameters = model.random(random);
        parameters.rows.iter_mut().for_each(|weight| *weight += 0.2 * (random.f32() - 0.5));
        parameters.quantise_rows();
        assert_agreement(&model, &model.quantise(&parameters), size);
    }
}

#[test]
fn a_grown_network_scores_as_it_did() {
    let (player, random) = (Player::default(), &mut fastrand::Rng::with_seed(3));
    for size in [6, 12] {
        let network = player.data.network(SizeFamily::of(size));
        let old = network.dimensions;
        let model = Model::new(Dimensions { width: old.width + 16, hidden: old.hidden + 16, ..old }, HYPERPARAMETERS);
        let grown = model.quantise(&model.grown(network, model.random(random)));
        for inputs in inputs_of_random_game(size, old, random) {
            assert_eq!(grown.forward(Portable, &inputs), network.forward(Portable, &inputs));
        }
    }
}

#[test]
fn a_network_that_gains_tempo_totals_scores_as_it_did() {
    let random = &mut fastrand::Rng::with_seed(4);
    let old = Dimensions { has_move_maps: true, ..Dimensions::basic(SizeFamily::Wide) };
    let [small, large] = [old, Dimensions { has_tempo_totals: true, ..old }].map(|of| Model::new(of, HYPERPARAMETERS));
    let mut parameters = small.random(random);
    parameters.dense.iter_mut().for_each(|weight| *weight += 0.2 * (random.f32() - 0.5));
    let network = small.quantise(&parameters);
    let grown = large.quantise(&large.grown(&network, large.random(random)));
    for inputs in inputs_of_random_game(12, old, random) {
        assert_eq!(grown.forward(Portable, &inputs), network.forward(Portable, &inputs));
    }
}

#[test]
fn checkpoints_of_versions_1_and_2_give_back_their_models() {
    let dimensions = Dimensions::basic(SizeFamily::Wide);
    let (model, length) = (Model::new(dimensions, HYPERPARAMETERS), 16 * 32 + 32 + 16 + 16 + 1);
    for (version, rows, heads, length) in [(1, 70_780, 12, length), (2, dimensions.rows(), 72, length + 17 * 16)] {
        let (mut parameters, mut count) = (model.zeroed(), 0);
        let mut next = || {
            count += 1;
            Ok((count - 1) as f32)
        };
        model.migrate(version, &mut next, &mut parameters).unwrap();
        assert_eq!(count, rows * 32 + heads * length);
        assert_eq!(parameters.rows[7 * 32 + 3], 227.0);
        let last_head = &parameters.dense[71 * model.head_length()..];
        let first = (rows * 32 + (heads - 1) * length) as f32;
        let weights = [HeadWeight::Hidden { input: 2, unit: 1 }, HeadWeight::HiddenBias(0), HeadWeight::Bias];
        assert_eq!(weights.map(|weight| last_head[model.place(weight)] - first), [34.0, 544.0, 576.0]);
    }
}
