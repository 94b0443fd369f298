use super::{Harness, cells_of, played_to};
use crate::base::datafile::Frame;
use crate::base::{Colour, GameKind, Move, Point};
use crate::reversi::eval::dimensions::{Activation, Dimensions};
use crate::reversi::eval::error_head::{ERROR_ONE, ErrorHead};
use crate::reversi::eval::file::HeadWeight;
use crate::reversi::eval::inputs::{Inputs, inputs_for_game};
use crate::reversi::eval::layout::{PatternLayout, SizeFamily, VIEWS};
use crate::reversi::eval::network::{HIDDEN_ONE, MAX_FACTOR, Network, POOL_SHIFT, PRODUCT_SHIFT, ROW_BIAS};
use crate::reversi::{Player, Position};
use crate::search::{Level, Limits};
use crate::simd::{CpuPath, Portable, with_simd};

fn transformed(position: &Position, symmetry: u8) -> Position {
    let size = position.size();
    let cells: Vec<_> = Point::all(size).map(|point| position.cell(point.transformed(symmetry, size))).collect();
    Position::from_cells(size, &cells, position.side()).unwrap()
}

#[test]
fn every_size_has_a_network_that_values_a_corner() {
    let (player, mut random) = (Player::default(), fastrand::Rng::with_seed(1));
    for size in GameKind::Reversi.sizes() {
        let mut gain = 0;
        for _ in 0..20 {
            let position = played_to(size, size * size / 2, &mut random);
            for (owner, sign) in [(position.side(), 1), (position.side().opponent(), -1)] {
                let mut cells = cells_of(&position);
                cells[0] = Some(owner);
                gain += sign * player.evaluate(&Position::from_cells(size, &cells, position.side()).unwrap());
            }
        }
        assert!(gain > 0, "size {size}");
    }
}

#[test]
fn any_weights_give_one_score_in_every_orientation() {
    let mut random = fastrand::Rng::with_seed(7);
    for family in SizeFamily::ALL {
        let (built_in, mut noisy) = (Player::default(), Player::default());
        let file = random_weights(built_in.data.network(family).dimensions, &mut random);
        noisy.load(Frame::read_single(&file[..]).unwrap()).unwrap();
        for (size, tenths) in family.sizes().flat_map(|size| (0..10).map(move |tenths| (size, tenths))) {
            let position = played_to(size, 1 + size * size * tenths / 10, &mut random);
            let outputs = |position: &Position| {
                [&built_in, &noisy].map(|player| {
                    let network = player.data.network(family);
                    let layout = PatternLayout::new(size);
                    network
                        .forward(Portable, &inputs_for_game(&layout, &[*position], network.dimensions.has_move_maps)[0])
                })
            };
            for symmetry in 1..8 {
                assert_eq!(outputs(&transformed(&position, symmetry)), outputs(&position), "{position:?}");
            }
        }
    }
}

#[test]
fn incremental_features_equal_fresh_ones() {
    let (player, mut random) = (Player::default(), fastrand::Rng::with_seed(2));
    for size in GameKind::Reversi.sizes() {
        let (layout, network) = (PatternLayout::new(size), player.data.network(SizeFamily::of(size)));
        let next = |position: &Position| position.after(random.choice(position.legal_moves())?);
        let positions: Vec<_> = std::iter::successors(Position::new(size).ok(), next).collect();
        let inputs = |positions: &[Position]| inputs_for_game(&layout, positions, network.dimensions.has_move_maps);
        for (position, kept) in positions.iter().zip(inputs(&positions)) {
            assert_eq!(network.forward(Portable, &kept), network.forward(Portable, &inputs(&[*position])[0]));
        }
    }
}

/// The file of a network whose weights are random bytes.
fn random_weights(dimensions: Dimensions, random: &mut fastrand::Rng) -> Vec<u8> {
    let mut payload = Network::FORMAT.decode(&Network::blank(dimensions).encode().unwrap()[..]).unwrap();
    random.fill(&mut payload[9..]);
    Network::FORMAT.encode_unpacked(&payload).unwrap()
}

/// The forward pass, one number at a time.
fn naive_forward(network: &Network, inputs: &Inputs) -> i32 {
    let Dimensions { width, hidden, activation, .. } = network.dimensions;
    let relu_of_sum = |view: usize, sum: usize| {
        let (plane, byte) = network.dimensions.locate(sum);
        let plane = &network.planes[plane];
        let weight = |&row: &u32| i32::from(plane.bytes[row as usize * plane.row_bytes + byte]) - i32::from(ROW_BIAS);
        let rows = [inputs.view(view), inputs.corner(view / 2)].into_iter().flatten().flatten();
        rows.chain(inputs.shared()).map(weight).sum::<i32>().max(0)
    };
    let factor = |view, sum| relu_of_sum(view, sum).min(MAX_FACTOR.into());
    let activated = |view, channel| match activation {
        Activation::Relu => relu_of_sum(view, channel),
        Activation::Product => (factor(view, channel) * factor(view, width + channel)) >> PRODUCT_SHIFT,
    };
    let channels = (0..width).map(|channel| (0..VIEWS).map(|view| activated(view, channel)).sum::<i32>() >> POOL_SHIFT);
    let totals = inputs.totals()[..network.dimensions.total_blocks()].as_flattened();
    let values: Vec<i32> = channels.chain(totals.iter().map(|&total| total.into())).collect();
    let head = &network.heads[inputs.head];
    let dot = |bias, weight: &dyn Fn(usize) -> HeadWeight| {
        let products = values.iter().enumerate().map(|(input, value)| value * head.get(weight(input)));
        products.fold(head.get(bias), i32::wrapping_add)
    };
    let unit_output = |unit| {
        let sum = dot(HeadWeight::HiddenBias(unit), &|input| HeadWeight::Hidden { input, unit });
        (sum / HIDDEN_ONE).clamp(0, i16::MAX.into()) * head.get(HeadWeight::FromHidden(unit))
    };
    (0..hidden).map(unit_output).fold(dot(HeadWeight::Bias, &HeadWeight::Direct), i32::wrapping_add)
}

#[test]
fn every_kernel_gives_the_naive_output_of_any_network() {
    use Activation::{Product, Relu};
    let mut random = fastrand::Rng::with_seed(6);
    for (size, width, activation) in [(4, 16, Relu), (6, 48, Product), (8, 32, Relu), (12, 80, Relu), (16, 16, Relu)] {
        let (family, has_move_maps, has_tempo_totals) = (SizeFamily::of(size), size >= 8, size > 12);
        let dimensions = Dimensions { family, width, hidden: 32, activation, has_move_maps, has_tempo_totals };
        let network = Network::read(Frame::read_single(&random_weights(dimensions, &mut random)[..]).unwrap()).unwrap();
        let layout = PatternLayout::new(size);
        for empties in 1..size * size - 4 {
            let inputs =
                inputs_for_game(&layout, &[played_to(size, empties, &mut random)], dimensions.has_move_maps)[0];
            for cpu in CpuPath::available() {
                let output = with_simd!(cpu, |simd| network.forward(simd, &inputs));
                assert_eq!(output, naive_forward(&network, &inputs), "size {size}, {cpu}");
            }
        }
    }
}

#[test]
fn any_weights_give_the_same_legal_move_on_every_kernel() {
    let mut random = fastrand::Rng::with_seed(3);
    for (size, has_move_maps) in [(4, false), (6, false), (20, false), (12, true)] {
        let file = random_weights(Dimensions { has_move_maps, ..Dimensions::basic(SizeFamily::of(size)) }, &mut random);
        let position = played_to(size, size * size * 2 / 3, &mut random);
        let on = |cpu| {
            let mut harness = Harness::new();
            harness.settings.cpu = cpu;
            harness.player.load(Frame::read_single(&file[..]).unwrap()).unwrap();
            harness.run(Limits::nodes(20_000), |player, context| player.analyze(&position, 1, context)).lines
        };
        let portable = on(CpuPath::Portable);
        assert!(position.legal_moves().contains(&portable[0].moves[0]));
        CpuPath::available().skip(1).for_each(|cpu| assert_eq!(on(cpu), portable, "{cpu}"));
    }
}

#[test]
fn a_larger_predicted_error_makes_the_search_prune_less() {
    let position = played_to(8, 40, &mut fastrand::Rng::with_seed(8));
    let nodes = |excess: i32| {
        let mut harness = Harness::new();
        let mut network = harness.player.data.network(SizeFamily::Eight).clone();
        network.error_heads.fill(ErrorHead { bias: excess * ERROR_ONE, ..ErrorHead::neutral(network.dimensions) });
        harness.player.data.set_network(network);
        harness.run(Limits::depth(9), |player, context| player.analyze(&position, 1, context)).nodes
    };
    let counts = [-16, 0, 64].map(nodes);
    assert!(counts[0] < counts[1] && counts[1] < counts[2], "{counts:?}");
}

#[test]
fn a_high_level_beats_a_low_one_and_full_strength_beats_greedy() {
    for (size, strong, weak) in
        [(8, Level::Graded(7), Level::Graded(1)), (8, Level::Max, Level::Greedy), (14, Level::Max, Level::Greedy)]
    {
        let (mut harness, mut position) = (Harness::new(), Position::new(size).unwrap());
        while position.outcome().is_none() {
            harness.settings.level = if position.side() == Colour::White { strong } else { weak };
            let played: Move =
                harness.run(Limits::nodes(3000), |player, context| player.choose(&position, context)).lines[0].moves[0];
            position.play(played).unwrap();
        }
        assert!(position.score() < 0, "{strong} against {weak} on {size}");
    }
}
