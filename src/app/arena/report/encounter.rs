//! How two engines did against each other.

use std::collections::HashSet;

use serde::Serialize;

use crate::app::arena::results::{Results, half_points};
use crate::app::arena::stats::{Estimate, Pairs, elo};
use crate::record::results::{Played, Winner};

/// All figures are the first engine's. In JSON an infinite one becomes null.
#[derive(Serialize)]
pub struct Encounter {
    pub games: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    pub pairs: Pairs,
    /// Pairs that copy an earlier one move for move. They make the intervals too narrow.
    pub repeated_pairs: usize,
    pub score: Option<Estimate>,
    pub elo: Option<Estimate>,
    pub margin: Option<Estimate>,
}

impl Encounter {
    /// One for each pairing, in their order.
    pub fn all(results: &Results) -> Vec<Encounter> {
        let mut pairs = vec![Vec::new(); results.pairings.count()];
        results.pairs().for_each(|pair| pairs[results.pairings.place(pair[0].number - 1)].push(pair));
        pairs.iter().map(|pairs| Encounter::of(pairs, results.setup.size)).collect()
    }

    /// `size` is the board's.
    pub fn of(played: &[[&Played; 2]], size: usize) -> Encounter {
        let count = |winner| played.iter().flatten().filter(|game| game.winner == winner).count();
        let pairs: Pairs = played.iter().copied().map(half_points).collect();
        Encounter {
            games: 2 * played.len(),
            wins: count(Winner::First),
            draws: count(Winner::Draw),
            losses: count(Winner::Second),
            pairs,
            repeated_pairs: repeats(played),
            score: pairs.score(),
            elo: pairs.score().map(|score| score.map(elo)),
            margin: margin(played, size),
        }
    }
}

fn repeats(pairs: &[[&Played; 2]]) -> usize {
    let played_out = pairs.iter().filter(|pair| pair.iter().all(|game| game.forfeit.is_none()));
    let mut seen = HashSet::new();
    played_out.filter(|[one, other]| !seen.insert((&one.start, &one.opening, &one.moves, &other.moves))).count()
}

fn margin(pairs: &[[&Played; 2]], size: usize) -> Option<Estimate> {
    let mean = |[one, other]: &[&Played; 2]| Some(((one.margin? as f64).midpoint(other.margin? as f64), 1.0));
    let means = pairs.iter().filter_map(mean);
    let cells = (size * size) as f64;
    let estimate = Estimate::mean(means.clone(), [-cells, cells])?;
    // One pair tells nothing of the spread.
    Some(if means.count() > 1 { estimate } else { Estimate::normal(estimate.value, f64::INFINITY) })
}
