//! The summary of a match or a tournament, as text or JSON. A game counts only once the other game of its pair (the
//! same opening, with colours swapped) is finished too.

mod cpu_ratio;
mod engine_stats;
mod head_to_head;
mod header;
mod match_report;
mod tournament_report;

use std::fmt::Display;

use anyhow::ensure;
use serde::Serialize;

use self::match_report::MatchReport;
use self::tournament_report::TournamentReport;
use super::results::MatchResults;
use super::sprt::Sprt;
use crate::system::memory;

/// The memory that a report needs per game: for the list of pairs, and the hash set that finds repeated pairs.
const BYTES_PER_GAME: usize = 80;

/// The report as text or as JSON. `sprt` must be a fresh test, since this feeds it all the pairs of games in `results`.
pub fn render(results: &MatchResults, sprt: Option<Sprt>, as_json: bool) -> anyhow::Result<String> {
    fn text_or_json(report: &(impl Serialize + Display), as_json: bool) -> anyhow::Result<String> {
        Ok(if as_json { serde_json::to_string(report)? + "\n" } else { report.to_string() })
    }
    memory::check_free(results.games.len() * BYTES_PER_GAME)?;
    if results.pairings.is_match() {
        return text_or_json(&MatchReport::new(results, sprt), as_json);
    }
    ensure!(sprt.is_none(), "--sprt compares two engines, and this is a tournament");
    text_or_json(&TournamentReport::new(results), as_json)
}
