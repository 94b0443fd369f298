//! The summary of a match, for people and as JSON. It counts whole pairs only.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use serde_json::{Value, json};

use super::results::{Played, Results, SIDES, half_points};
use super::sprt::Sprt;
use super::stats::{Estimate, Pairs, elo};

pub struct Report<'a> {
    results: &'a Results,
    pairs: Vec<[&'a Played; 2]>,
    tally: Pairs,
    sprt: Option<Sprt>,
}

impl<'a> Report<'a> {
    /// `sprt` is a test that has seen no pair yet.
    pub fn new(results: &'a Results, mut sprt: Option<Sprt>) -> Report<'a> {
        let pairs: Vec<_> = results.pairs().collect();
        let mut tally = Pairs::default();
        for &pair in &pairs {
            tally.add(half_points(pair));
            sprt.iter_mut().for_each(|sprt| sprt.add(half_points(pair)));
        }
        Report { results, pairs, tally, sprt }
    }

    fn games(&self) -> impl Iterator<Item = &Played> {
        self.pairs.iter().flatten().copied()
    }

    fn name(&self, side: usize) -> &str {
        self.results.setup[SIDES[side]]["name"].as_str().unwrap_or(SIDES[side])
    }

    fn wins_draws_losses(&self) -> [usize; 3] {
        [Some(0), None, Some(1)].map(|winner| self.games().filter(|game| game.winner == winner).count())
    }

    fn unpaired_games(&self) -> usize {
        self.results.games.len() - 2 * self.pairs.len()
    }

    /// Pairs that copy an earlier one move for move. They make the interval too narrow.
    fn repeated_pairs(&self) -> usize {
        let played_out = self.pairs.iter().filter(|pair| pair.iter().all(|game| game.forfeit.is_none()));
        let mut seen = HashSet::new();
        played_out.filter(|[one, other]| !seen.insert((&one.opening, &one.moves, &other.moves))).count()
    }

    fn margin(&self) -> Option<Estimate> {
        let mean = |[one, other]: &[&Played; 2]| Some(((one.margin? as f64).midpoint(other.margin? as f64), 1.0));
        let means = self.pairs.iter().filter_map(mean);
        let estimate = Estimate::mean(means.clone())?;
        // One pair tells nothing of the spread.
        Some(if means.count() > 1 {
            estimate
        } else {
            Estimate { low: f64::NEG_INFINITY, high: f64::INFINITY, ..estimate }
        })
    }

    fn cpu(&self, side: usize) -> Option<f64> {
        self.games().filter_map(|game| game.cpu[side]).reduce(|sum, time| sum + time)
    }

    fn thinking(&self, side: usize) -> f64 {
        self.games().fold(0.0, |sum, game| sum + game.thinking[side])
    }

    fn forfeits(&self, side: usize) -> BTreeMap<&str, usize> {
        let mut counts = BTreeMap::new();
        for forfeit in self.games().filter(|game| game.winner == Some(1 - side)).flat_map(|game| &game.forfeit) {
            *counts.entry(forfeit.kind.as_str()).or_default() += 1;
        }
        counts
    }

    pub fn to_json(&self) -> Value {
        // An infinite Elo or bound becomes null.
        let estimate = |it: Estimate| json!({"value": it.value, "low": it.low, "high": it.high});
        let milliseconds = |seconds: f64| (seconds * 1000.0).round() / 1000.0;
        let side = |side| {
            json!({
                "name": self.name(side),
                "cpu": self.cpu(side).map(milliseconds),
                "thinking": milliseconds(self.thinking(side)),
                "forfeits": self.forfeits(side),
            })
        };
        let [wins, draws, losses] = self.wins_draws_losses();
        json!({
            "version": 1,
            "game": self.results.setup["game"],
            "size": self.results.setup["size"],
            "first": side(0),
            "second": side(1),
            "games": 2 * self.pairs.len(),
            "wins": wins,
            "draws": draws,
            "losses": losses,
            "pairs": self.tally.0,
            "unpaired_games": self.unpaired_games(),
            "repeated_pairs": self.repeated_pairs(),
            "score": self.tally.score().map(estimate),
            "elo": self.tally.score().map(|score| estimate(score.map(elo))),
            "margin": self.margin().map(estimate),
            "sprt": self.sprt.map(|sprt| json!({
                "elo0": sprt.elo[0],
                "elo1": sprt.elo[1],
                "alpha": sprt.alpha,
                "beta": sprt.beta,
                "llr": sprt.llr,
                "bounds": sprt.bounds(),
                "games": 2 * sprt.pairs.count(),
                "accepted": sprt.accepted(),
            })),
        })
    }

    fn write_strength(&self, f: &mut fmt::Formatter<'_>, score: Estimate) -> fmt::Result {
        let [wins, draws, losses] = self.wins_draws_losses();
        let Estimate { value, low, high } = score.map(|score| 100.0 * score);
        writeln!(f, "Score     {value:.1}% [{low:.1}, {high:.1}]  +{wins} ={draws} -{losses}")?;
        let Estimate { value, low, high } = score.map(elo);
        writeln!(f, "Elo       {value:+.1} [{low:+.1}, {high:+.1}]  at 95% confidence")?;
        writeln!(f, "Pairs     {:?}  with 0, 0.5, 1, 1.5 and 2 points", self.tally.0)?;
        if let Some(Estimate { value, low, high }) = self.margin() {
            writeln!(f, "Discs     {value:+.2} [{low:+.2}, {high:+.2}]  a game")?;
        }
        Ok(())
    }

    fn write_sides(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = [0, 1].map(|side| self.name(side));
        if let [Some(one), Some(other)] = [0, 1].map(|side| self.cpu(side)) {
            writeln!(f, "CPU       {first} {one:.2} s, {second} {other:.2} s")?;
        }
        writeln!(f, "Thinking  {first} {:.2} s, {second} {:.2} s", self.thinking(0), self.thinking(1))?;
        for side in 0..2 {
            let counts: Vec<_> = self.forfeits(side).iter().map(|(kind, count)| format!("{kind} {count}")).collect();
            if !counts.is_empty() {
                writeln!(f, "Forfeits  {}: {}", self.name(side), counts.join(", "))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let setup = &self.results.setup;
        let (game, size, games) = (setup["game"].as_str().unwrap_or_default(), &setup["size"], 2 * self.pairs.len());
        writeln!(f, "{} against {}: {games} games of {game} {size}x{size}", self.name(0), self.name(1))?;
        if let Some(score) = self.tally.score() {
            self.write_strength(f, score)?;
            self.write_sides(f)?;
        }
        if let Some(sprt) = self.sprt {
            let ([elo0, elo1], [lower, upper]) = (sprt.elo, sprt.bounds());
            let verdict = sprt.accepted().map_or("undecided".to_owned(), |accepted| format!("{accepted} accepted"));
            let (llr, games) = (sprt.llr, 2 * sprt.pairs.count());
            writeln!(
                f,
                "SPRT      {verdict} after {games} games: LLR {llr:.2} [{lower:.2}, {upper:.2}], Elo {elo0} or {elo1}"
            )?;
        }
        if let unpaired @ 1.. = self.unpaired_games() {
            writeln!(f, "Not counted: {unpaired} more, as the other game of the pair is unfinished")?;
        }
        if let repeated @ 1.. = self.repeated_pairs() {
            writeln!(f, "The intervals are too narrow: {repeated} of the pairs repeat another move for move")?;
        }
        Ok(())
    }
}
