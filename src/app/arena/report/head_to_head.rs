//! How two engines did against each other.

use std::collections::HashSet;

use serde::Serialize;

use crate::app::arena::results::{MatchResults, half_points};
use crate::app::arena::stats::{IntervalEstimate, Pentanomial, elo};
use crate::record::results::{MatchGame, Winner};

/// The results of one pairing, from the first engine's side. In JSON an infinite number becomes null.
#[derive(Serialize)]
pub struct HeadToHead {
    pub games: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    pub pairs: Pentanomial,
    /// How many pairs of games repeat an earlier pair move for move. They make the confidence intervals too narrow.
    pub repeated_pairs: usize,
    pub score: Option<IntervalEstimate>,
    pub elo: Option<IntervalEstimate>,
    /// The mean lead in discs per game. `None` in Connect6.
    pub margin: Option<IntervalEstimate>,
}

impl HeadToHead {
    /// The results of each pairing, in the order of `Pairings::all`.
    pub fn all(results: &MatchResults) -> Vec<HeadToHead> {
        let mut pairs = vec![Vec::new(); results.pairings.count()];
        results.pairs().for_each(|pair| pairs[results.pairings.pairing_index(pair[0].number - 1)].push(pair));
        pairs.iter().map(|pairs| HeadToHead::of(pairs, results.setup.size)).collect()
    }

    /// Sums up the pairs of one pairing, played on a board of `size` × `size`.
    pub fn of(played: &[[&MatchGame; 2]], size: usize) -> HeadToHead {
        let count = |winner| played.iter().flatten().filter(|game| game.winner == winner).count();
        let pairs: Pentanomial = played.iter().copied().map(half_points).collect();
        HeadToHead {
            games: 2 * played.len(),
            wins: count(Winner::First),
            draws: count(Winner::Draw),
            losses: count(Winner::Second),
            pairs,
            repeated_pairs: count_repeated_pairs(played),
            score: pairs.score(),
            elo: pairs.score().map(|score| score.map(elo)),
            margin: disc_margin(played, size),
        }
    }
}

fn count_repeated_pairs(pairs: &[[&MatchGame; 2]]) -> usize {
    let played_out = pairs.iter().filter(|pair| pair.iter().all(|game| game.forfeit.is_none()));
    let mut seen = HashSet::new();
    played_out.filter(|[one, other]| !seen.insert((&one.start, &one.opening, &one.moves, &other.moves))).count()
}

fn disc_margin(pairs: &[[&MatchGame; 2]], size: usize) -> Option<IntervalEstimate> {
    let mean = |[one, other]: &[&MatchGame; 2]| Some(((one.margin? as f64).midpoint(other.margin? as f64), 1.0));
    let means = pairs.iter().filter_map(mean);
    let cells = (size * size) as f64;
    let estimate = IntervalEstimate::mean(means.clone(), [-cells, cells])?;
    // The variance cannot be estimated from one pair, so the interval is unbounded.
    Some(if means.count() > 1 { estimate } else { IntervalEstimate::normal(estimate.value, f64::INFINITY) })
}
