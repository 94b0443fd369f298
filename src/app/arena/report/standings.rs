//! The report of a tournament: ratings and a cross table.

use std::fmt;

use serde::Serialize;

use super::conduct::Conduct;
use super::{Encounter, Heading};
use crate::app::arena::ratings;
use crate::app::arena::results::Results;
use crate::app::arena::stats::Estimate;
use crate::app::batch::columns;
use crate::record::results::Lineup;

#[derive(Serialize)]
pub struct Standings<'a> {
    #[serde(flatten)]
    heading: Heading<'a>,
    gauntlet: bool,
    games: usize,
    /// Best first.
    standings: Vec<Row>,
    pairings: Vec<Pairing>,
}

#[derive(Serialize)]
struct Row {
    /// Its place on the command line, from 1.
    entrant: usize,
    #[serde(flatten)]
    conduct: Conduct,
    elo: Option<Estimate>,
    /// Its share of the points.
    score: Option<f64>,
    games: usize,
    wins: usize,
    draws: usize,
    losses: usize,
}

#[derive(Serialize)]
struct Pairing {
    entrants: [usize; 2],
    #[serde(flatten)]
    encounter: Encounter,
}

impl Pairing {
    /// The wins, draws and losses of `entrant`, if it is one of the two.
    fn record_of(&self, entrant: usize) -> Option<[usize; 3]> {
        let Encounter { wins, draws, losses, .. } = self.encounter;
        let side = self.entrants.iter().position(|&it| it == entrant)?;
        Some([[wins, draws, losses], [losses, draws, wins]][side])
    }
}

fn share([wins, draws, losses]: [usize; 3]) -> Option<f64> {
    let games = wins + draws + losses;
    (games > 0).then(|| (2 * wins + draws) as f64 / (2 * games) as f64)
}

impl Standings<'_> {
    pub fn new(results: &Results) -> Standings<'_> {
        let (conducts, encounters) = (Conduct::all(results), Encounter::all(results));
        let met = results.pairings.all().iter().copied();
        let scores: Vec<_> = met.clone().zip(encounters.iter().map(|encounter| encounter.pairs)).collect();
        let ratings = ratings::rate(conducts.len(), &scores);
        let pairing = |(two, encounter): ([usize; 2], _)| Pairing { entrants: two.map(|place| place + 1), encounter };
        let pairings: Vec<Pairing> = met.zip(encounters).map(pairing).collect();
        let row = |((conduct, rating), entrant)| {
            let records = pairings.iter().filter_map(|pairing| pairing.record_of(entrant));
            let record @ [wins, draws, losses] = [0, 1, 2].map(|at| records.clone().map(|record| record[at]).sum());
            let (score, games) = (share(record), wins + draws + losses);
            Row { entrant, conduct, elo: score.and(Some(rating)), score, games, wins, draws, losses }
        };
        let mut standings: Vec<Row> = conducts.into_iter().zip(ratings).zip(1..).map(row).collect();
        // Rounded, so that equal engines stay in the order of the command line.
        standings.sort_by_key(|row| std::cmp::Reverse(row.elo.map(|elo| (elo.value * 1000.0).round() as i64)));
        let gauntlet = matches!(results.setup.lineup, Lineup::Tournament { gauntlet: true, .. });
        let games = pairings.iter().map(|pairing| pairing.encounter.games).sum();
        Standings { heading: Heading::new(results), gauntlet, games, standings, pairings }
    }

    fn cells(&self, rank: usize, row: &Row) -> Vec<String> {
        let percent = |share: Option<f64>| share.map_or("-".to_owned(), |share| format!("{:.1}%", 100.0 * share));
        let against = |other: &Row| {
            let mut met = self.pairings.iter().filter(|pairing| pairing.entrants.contains(&other.entrant));
            let record =
                met.find_map(|pairing| pairing.record_of(row.entrant)).filter(|_| other.entrant != row.entrant);
            percent(record.and_then(share))
        };
        // Adding 0 takes the sign from a negative zero.
        let rounded = row.elo.map(|elo| elo.map(|elo| elo.round() + 0.0));
        let own = [
            rank.to_string(),
            row.conduct.name.clone(),
            rounded.map_or("-".to_owned(), |elo| format!("{:+}", elo.value)),
            rounded.map_or("-".to_owned(), |elo| format!("[{:+}, {:+}]", elo.low, elo.high)),
            percent(row.score),
            format!("+{} ={} -{}", row.wins, row.draws, row.losses),
        ];
        own.into_iter().chain(self.standings.iter().map(against)).collect()
    }

    fn write_table(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: usize = 1;
        let titles = ["#", "Engine", "Elo", "95% interval", "Score", "Games"].map(str::to_owned).into_iter();
        let mut table = vec![titles.chain((1..=self.standings.len()).map(|rank| format!("v {rank}"))).collect()];
        table.extend(self.standings.iter().zip(1..).map(|(row, rank)| self.cells(rank, row)));
        writeln!(f, "{}", columns::align(&table, NAMES))
    }
}

impl fmt::Display for Standings<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.gauntlet { "Gauntlet" } else { "Round robin" };
        self.heading.write(f, format_args!("{kind} of {} engines", self.standings.len()), self.games)?;
        if self.games > 0 {
            self.write_table(f)?;
            let active = self.standings.iter().filter(|row| row.games > 0);
            Conduct::write_all(f, &active.map(|row| &row.conduct).collect::<Vec<_>>())?;
        }
        self.heading.write_caveats(f, self.pairings.iter().map(|pairing| pairing.encounter.repeated_pairs).sum())
    }
}
