//! Ratings from a tournament: the Bradley-Terry model, fitted by maximum likelihood.
//!
//! The intervals come from the spread of the pairs' scores (the sandwich estimator), so draws and
//! lopsided openings narrow them as they do in a match.

use std::f64::consts::LN_10;

use super::stats::{IntervalEstimate, Pentanomial};

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
const MAX_NEWTON_STEPS: usize = 200;

type SquareMatrix = Vec<Vec<f64>>;

/// The results of one pairing.
struct PairingScores {
    entrants: [usize; 2],
    /// `(score, weight)` for each possible result of a pair of games: the score of `entrants[0]`, from 0 to 1, and how
    /// many pairs ended that way.
    scores: Vec<(f64, f64)>,
}

/// Each entrant's Elo rating, with a mean of 0. The pairings must link all `count` entrants into one connected graph. A
/// pairing may have no games yet.
pub fn rate(count: usize, pairings: &[([usize; 2], Pentanomial)]) -> Vec<IntervalEstimate> {
    let observations = with_prior(count, pairings);
    let mut ratings = vec![0.0; count];
    // Newton's method on the log-likelihood, with the ratings in logits.
    for _ in 0..MAX_NEWTON_STEPS {
        let mut gradient = vec![0.0; count];
        for PairingScores { entrants: [first, second], scores } in &observations {
            let expected = logistic(ratings[*first] - ratings[*second]);
            let residual: f64 = scores.iter().map(|(score, weight)| weight * (score - expected)).sum();
            gradient[*first] += residual;
            gradient[*second] -= residual;
        }
        let step: Vec<f64> =
            inverse_information(&observations, &ratings).iter().map(|row| dot(row, &gradient)).collect();
        // Limit the step to one logit, since Newton's method overshoots where the logistic curve is flat.
        let length = step.iter().fold(0.0, |length: f64, change| length.max(change.abs()));
        ratings.iter_mut().zip(step).for_each(|(rating, change)| *rating += change / length.max(1.0));
        if length < 1e-10 {
            break;
        }
    }
    // The sandwich estimator: inverse information × covariance of the gradient × inverse information.
    let covariance = laplacian(&observations, &ratings, |score, expected| (score - expected).powi(2));
    let variance = |row: &Vec<f64>| dot(row, &covariance.iter().map(|other| dot(other, row)).collect::<Vec<_>>());
    let estimate = |(row, &rating)| IntervalEstimate::normal(rating, variance(row)).map(|logit| logit * ELO_PER_LOGIT);
    inverse_information(&observations, &ratings).iter().zip(&ratings).map(estimate).collect()
}

/// Adds a prior to each pairing: 1/n of a virtual pair of games, half won and half lost, where n is the smaller of the
/// two entrants' numbers of opponents. An entrant that wins every game then has a finite rating, and one that draws
/// every game has an interval wider than 0.
fn with_prior(count: usize, pairings: &[([usize; 2], Pentanomial)]) -> Vec<PairingScores> {
    let mut opponents = vec![0_u32; count];
    pairings.iter().flat_map(|(entrants, _)| entrants).for_each(|&entrant| opponents[entrant] += 1);
    let add_prior = |&(entrants, pairs): &([usize; 2], Pentanomial)| {
        let weight = 0.5 / f64::from(opponents[entrants[0]].min(opponents[entrants[1]]));
        PairingScores { entrants, scores: pairs.scores().into_iter().chain([(0.0, weight), (1.0, weight)]).collect() }
    };
    pairings.iter().map(add_prior).collect()
}

/// The inverse of the Fisher information. Entry `[i][j]` is how far rating `i` moves when entrant `j` scores 1 more.
fn inverse_information(observations: &[PairingScores], ratings: &[f64]) -> SquareMatrix {
    let mut information = laplacian(observations, ratings, |_, expected| expected * (1.0 - expected));
    // The matrix is singular, since games show only differences between ratings. Adding 1 to every entry makes it
    // invertible, and a Newton step still leaves the mean rating at 0.
    information.iter_mut().flatten().for_each(|entry| *entry += 1.0);
    invert(information)
}

/// The Laplacian matrix of the graph whose nodes are entrants and whose edges are pairings. An edge's weight is the sum
/// of `term(score, expected score)` over its pairs of games.
fn laplacian(observations: &[PairingScores], ratings: &[f64], term: impl Fn(f64, f64) -> f64) -> SquareMatrix {
    let mut matrix = vec![vec![0.0; ratings.len()]; ratings.len()];
    for &PairingScores { entrants: [first, second], ref scores } in observations {
        let expected = logistic(ratings[first] - ratings[second]);
        let edge: f64 = scores.iter().map(|&(score, weight)| weight * term(score, expected)).sum();
        for (one, other) in [(first, second), (second, first)] {
            matrix[one][one] += edge;
            matrix[one][other] -= edge;
        }
    }
    matrix
}

/// Inverts a positive definite matrix by Gauss-Jordan elimination, which for such a matrix needs no pivoting.
fn invert(mut matrix: SquareMatrix) -> SquareMatrix {
    for pivot in 0..matrix.len() {
        let mut scaled = std::mem::take(&mut matrix[pivot]);
        let divisor = std::mem::replace(&mut scaled[pivot], 1.0);
        scaled.iter_mut().for_each(|entry| *entry /= divisor);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&scaled).for_each(|(entry, scaled)| *entry -= factor * scaled);
        }
        matrix[pivot] = scaled;
    }
    matrix
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

fn logistic(difference: f64) -> f64 {
    1.0 / (1.0 + (-difference).exp())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::arena::stats::{elo, simulated_pair};

    #[test]
    fn two_engines_differ_as_they_do_in_a_match() {
        let pairs = Pentanomial([500, 1500, 3500, 2500, 2000]);
        let (ratings, wanted) = (rate(2, &[([0, 1], pairs)]), pairs.score().unwrap().map(elo));
        let found = ratings[0].map(|rating| 2.0 * rating);
        assert!((ratings[0].value + ratings[1].value).abs() < 1e-6);
        for (found, wanted) in [(found.value, wanted.value), (found.low, wanted.low), (found.high, wanted.high)] {
            assert!((found - wanted).abs() < 0.05, "{found} {wanted}");
        }
    }

    #[test]
    fn clean_sweeps_and_missing_games_give_finite_ratings() {
        let sweep = Pentanomial([0, 0, 0, 0, 100_000]);
        let ratings = rate(4, &[([0, 1], sweep), ([0, 2], sweep), ([1, 2], sweep), ([2, 3], Pentanomial::default())]);
        assert!(ratings.iter().all(|it| it.low.is_finite() && it.low < it.value && it.value < it.high), "{ratings:?}");
        assert!(ratings[0].value > ratings[1].value + 1000.0 && ratings[1].value > ratings[2].value + 1000.0);
        assert!((ratings[2].value - ratings[3].value).abs() < 1e-6);
    }

    #[test]
    fn the_intervals_hold_the_true_ratings_95_times_in_100() {
        const TRUTH: [f64; 4] = [90.0, 20.0, -30.0, -80.0];
        const TOURNAMENTS: usize = 1000;
        let mut random = fastrand::Rng::with_seed(1);
        for pairings in [&[[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]][..], &[[0, 1], [0, 2], [0, 3]]] {
            let mut held = 0;
            for _ in 0..TOURNAMENTS {
                let mut play = |[one, other]: [usize; 2]| -> Pentanomial {
                    (0..50).map(|_| simulated_pair(TRUTH[one] - TRUTH[other], 0.2, &mut random)).collect()
                };
                let ratings = rate(4, &pairings.iter().map(|&two| (two, play(two))).collect::<Vec<_>>());
                held += ratings.iter().zip(TRUTH).filter(|(it, truth)| (it.low..it.high).contains(truth)).count();
            }
            let share = held as f64 / (4 * TOURNAMENTS) as f64;
            println!("{share:.4} of the intervals held the true rating");
            assert!((0.935..0.97).contains(&share));
        }
    }
}
