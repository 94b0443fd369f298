//! Fits a network's error heads to the gaps between its own scores and those of self-play's searches.

use crate::app::train::regression::Regression;
use crate::app::train::reversi::games::TrainingGame;
use crate::reversi::eval::error_head::{ERROR_ONE, RelativeError};
use crate::reversi::eval::inputs::inputs_for_game;
use crate::reversi::eval::layout::{HEADS, PatternLayout};
use crate::reversi::eval::network::{Network, ROW_ONE};
use crate::reversi::eval::{DISC, to_score};
use crate::simd::{Blocks, Portable};

/// A sample's noise is about as large as its target, and a weight about a tenth of that.
const RIDGE: f64 = 100.0;

/// A position that self-play searched.
struct Sample<'a> {
    head: usize,
    head_inputs: &'a Blocks,
    empties: usize,
    /// How far the network's score is from the search's, in 64ths of a disc.
    gap: f64,
}

fn for_each_sample(network: &Network, size: usize, games: &[&TrainingGame], mut visit: impl FnMut(Sample<'_>)) {
    let (layout, area) = (PatternLayout::new(size), (size * size) as i32);
    for game in games {
        let positions = game.positions();
        let inputs = inputs_for_game(&layout, &positions, network.dimensions.has_move_maps);
        for ((position, inputs), target) in positions.iter().zip(inputs).zip(game.search_scores()) {
            // A wipe-out is so far from any estimate that it would outweigh many other positions.
            let Some(target) = target.filter(|target| inputs.can_move && target.abs() < 100 * area) else { continue };
            let head_inputs = &mut Blocks::new();
            network.head_inputs(Portable, &inputs, head_inputs);
            let score = to_score(network.heads[inputs.head].output(Portable, head_inputs), area);
            let gap = f64::from(score - target * DISC / 100).abs();
            visit(Sample { head: inputs.head, head_inputs, empties: position.empties(), gap });
        }
    }
}

/// Replaces the error heads for `size`, which all `games` have. A head with too few samples stays as it is.
pub fn fit(network: &mut Network, size: usize, games: &[&TrainingGame]) {
    let mut gaps_by_empties = vec![(0.0, 0.0); size * size];
    for_each_sample(network, size, games, |Sample { empties, gap, .. }| {
        let (sum, count) = &mut gaps_by_empties[empties];
        (*sum, *count) = (*sum + gap, *count + 1.0);
    });
    let (dimensions, input_one) = (network.dimensions, f64::from(ROW_ONE * i32::from(network.gain)));
    let mut fits: Vec<_> = (0..HEADS).map(|_| Regression::new(dimensions.inputs() + 1, RIDGE)).collect();
    for_each_sample(network, size, games, |Sample { head, head_inputs, empties, gap }| {
        let (sum, count) = gaps_by_empties[empties];
        let inputs = head_inputs.iter().flat_map(|block| block.0).map(|input| f64::from(input) / input_one);
        fits[head % HEADS].add(&inputs.chain([1.0]).collect::<Vec<_>>(), gap / (sum / count).max(1.0) - 1.0);
    });
    let output_one = f64::from(ERROR_ONE * i32::from(RelativeError::AVERAGE.0));
    let first = (size - dimensions.family.smallest_size()) / 2 * HEADS;
    for (head, fit) in network.error_heads[first..].iter_mut().zip(fits) {
        let Some(factors) = fit.solve() else { continue };
        for (weight, factor) in head.weights.iter_mut().flat_map(|block| &mut block.0).zip(&factors) {
            *weight = (factor * output_one / input_one).round() as i16;
        }
        // The half makes the engine's right shift round to the nearest step.
        head.bias = (factors[dimensions.inputs()] * output_one + f64::from(ERROR_ONE / 2)) as i32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::train::reversi::games::TrainingPly;
    use crate::base::datafile::Frame;
    use crate::reversi::eval::layout::SizeFamily;
    use crate::reversi::{Player, Position};

    #[test]
    fn the_heads_learn_where_the_scores_are_far_off_and_are_stored() {
        let (player, mut random) = (Player::default(), fastrand::Rng::with_seed(1));
        // The made-up searches differ most from the network where it favours the mover.
        let mut game = |_| {
            let (mut game, mut position) = (TrainingGame::new(6), Position::new(6).unwrap());
            while let Some(played) = random.choice(position.legal_moves()) {
                let own = player.evaluate(&position) * 100 / DISC;
                let score = Some(if own > 0 { own - 600 } else { own + 200 });
                game.push(TrainingPly { played, score, is_exact: false, is_exploratory: false });
                position.play(played).unwrap();
            }
            game
        };
        let games: Vec<_> = (0..1000).map(&mut game).collect();
        let (games, mut network) = (games.iter().collect::<Vec<_>>(), player.data.network(SizeFamily::Six).clone());
        fit(&mut network, 6, &games);
        // Too few games must leave the heads as they are.
        fit(&mut network, 6, &games[..1]);
        let network = Network::read(Frame::read_single(&network.encode().unwrap()[..]).unwrap()).unwrap();
        let mut errors = [(0.0, 0.0); 2];
        for_each_sample(&network, 6, &games, |Sample { head, head_inputs, gap, .. }| {
            let (sum, count) = &mut errors[usize::from(gap > f64::from(4 * DISC))];
            (*sum, *count) =
                (*sum + f64::from(network.error_heads[head].output(Portable, head_inputs).0), *count + 1.0);
        });
        let [near, far] = errors.map(|(sum, count)| sum / count / f64::from(RelativeError::AVERAGE.0));
        assert!(near < 0.85 && far > 1.15, "{near} {far}");
    }
}
