//! The report of a tournament: ratings and a cross table.

use std::fmt;

use serde::Serialize;

use super::engine_stats::EngineStats;
use super::head_to_head::HeadToHead;
use super::header::ReportHeader;
use crate::app::arena::ratings;
use crate::app::arena::results::MatchResults;
use crate::app::arena::stats::IntervalEstimate;
use crate::app::batch::columns;
use crate::record::results::Lineup;

#[derive(Serialize)]
pub struct TournamentReport<'a> {
    #[serde(flatten)]
    header: ReportHeader<'a>,
    gauntlet: bool,
    games: usize,
    /// Best first.
    standings: Vec<StandingsRow>,
    pairings: Vec<PairingResult>,
}

#[derive(Serialize)]
struct StandingsRow {
    /// The engine's position on the command line, from 1.
    entrant: usize,
    #[serde(flatten)]
    stats: EngineStats,
    elo: Option<IntervalEstimate>,
    /// The engine's share of the points, from 0 to 1.
    score: Option<f64>,
    games: usize,
    wins: usize,
    draws: usize,
    losses: usize,
}

#[derive(Serialize)]
struct PairingResult {
    /// The two engines' positions on the command line, from 1.
    entrants: [usize; 2],
    #[serde(flatten)]
    head_to_head: HeadToHead,
}

impl PairingResult {
    /// The wins, draws and losses of the engine numbered `entrant` (from 1). `None` if it is not in this pairing.
    fn record_of(&self, entrant: usize) -> Option<[usize; 3]> {
        let HeadToHead { wins, draws, losses, .. } = self.head_to_head;
        let side = self.entrants.iter().position(|&it| it == entrant)?;
        Some([[wins, draws, losses], [losses, draws, wins]][side])
    }
}

fn score_share([wins, draws, losses]: [usize; 3]) -> Option<f64> {
    let games = wins + draws + losses;
    (games > 0).then(|| (2 * wins + draws) as f64 / (2 * games) as f64)
}

impl TournamentReport<'_> {
    pub fn new(results: &MatchResults) -> TournamentReport<'_> {
        let (all_stats, head_to_heads) = (EngineStats::all(results), HeadToHead::all(results));
        let opponents = results.pairings.all().iter().copied();
        let scores: Vec<_> =
            opponents.clone().zip(head_to_heads.iter().map(|head_to_head| head_to_head.pairs)).collect();
        let ratings = ratings::rate(all_stats.len(), &scores);
        let pairing = |(entrants, head_to_head): ([usize; 2], _)| PairingResult {
            entrants: entrants.map(|index| index + 1),
            head_to_head,
        };
        let pairings: Vec<PairingResult> = opponents.zip(head_to_heads).map(pairing).collect();
        let row = |((stats, rating), entrant)| {
            let records = pairings.iter().filter_map(|pairing| pairing.record_of(entrant));
            let record @ [wins, draws, losses] = [0, 1, 2].map(|at| records.clone().map(|record| record[at]).sum());
            let (score, games) = (score_share(record), wins + draws + losses);
            StandingsRow { entrant, stats, elo: score.and(Some(rating)), score, games, wins, draws, losses }
        };
        let mut standings: Vec<StandingsRow> = all_stats.into_iter().zip(ratings).zip(1..).map(row).collect();
        // Sort by Elo rounded to 0.001, so that floating-point noise does not reorder engines of equal rating.
        standings.sort_by_key(|row| std::cmp::Reverse(row.elo.map(|elo| (elo.value * 1000.0).round() as i64)));
        let gauntlet = matches!(results.setup.lineup, Lineup::Tournament { gauntlet: true, .. });
        let games = pairings.iter().map(|pairing| pairing.head_to_head.games).sum();
        TournamentReport { header: ReportHeader::new(results), gauntlet, games, standings, pairings }
    }

    fn cells(&self, rank: usize, row: &StandingsRow) -> Vec<String> {
        let percent = |share: Option<f64>| share.map_or("-".to_owned(), |share| format!("{:.1}%", 100.0 * share));
        let against = |other: &StandingsRow| {
            let mut theirs = self.pairings.iter().filter(|pairing| pairing.entrants.contains(&other.entrant));
            let record =
                theirs.find_map(|pairing| pairing.record_of(row.entrant)).filter(|_| other.entrant != row.entrant);
            percent(record.and_then(score_share))
        };
        // Adding 0.0 turns -0.0 into 0.0, which prints as +0.
        let rounded = row.elo.map(|elo| elo.map(|elo| elo.round() + 0.0));
        let own = [
            rank.to_string(),
            row.stats.name.clone(),
            rounded.map_or("-".to_owned(), |elo| format!("{:+}", elo.value)),
            rounded.map_or("-".to_owned(), |elo| format!("[{:+}, {:+}]", elo.low, elo.high)),
            percent(row.score),
            format!("+{} ={} -{}", row.wins, row.draws, row.losses),
        ];
        own.into_iter().chain(self.standings.iter().map(against)).collect()
    }

    fn write_table(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAME_COLUMN: usize = 1;
        let titles = ["#", "Engine", "Elo", "95% interval", "Score", "Games"].map(str::to_owned).into_iter();
        let mut table = vec![titles.chain((1..=self.standings.len()).map(|rank| format!("v {rank}"))).collect()];
        table.extend(self.standings.iter().zip(1..).map(|(row, rank)| self.cells(rank, row)));
        writeln!(f, "{}", columns::align(&table, NAME_COLUMN))
    }
}

impl fmt::Display for TournamentReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.gauntlet { "Gauntlet" } else { "Round robin" };
        self.header.write(f, format_args!("{kind} of {} engines", self.standings.len()), self.games)?;
        if self.games > 0 {
            self.write_table(f)?;
            let active = self.standings.iter().filter(|row| row.games > 0);
            EngineStats::write_all(f, &active.map(|row| &row.stats).collect::<Vec<_>>())?;
        }
        self.header.write_caveats(f, self.pairings.iter().map(|pairing| pairing.head_to_head.repeated_pairs).sum())
    }
}
