//! The part that the reports of matches and of tournaments have in common.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::app::arena::results::MatchResults;

#[derive(Serialize)]
pub struct ReportHeader<'a> {
    /// The version of the JSON report's format.
    version: u32,
    game: &'a str,
    size: usize,
    /// Finished games that are not counted, because the other game of their pair is unfinished.
    unpaired_games: usize,
}

impl ReportHeader<'_> {
    pub fn new(results: &MatchResults) -> ReportHeader<'_> {
        let unpaired_games = results.games.len() - 2 * results.pairs().count();
        ReportHeader { version: 1, game: &results.setup.game, size: results.setup.size, unpaired_games }
    }

    pub fn write(&self, f: &mut fmt::Formatter<'_>, players: impl Display, games: usize) -> fmt::Result {
        writeln!(f, "{players}: {games} games of {} {size}x{size}", self.game, size = self.size)
    }

    pub fn write_caveats(&self, f: &mut fmt::Formatter<'_>, repeated_pairs: usize) -> fmt::Result {
        if let unpaired @ 1.. = self.unpaired_games {
            writeln!(f, "Not counted: {unpaired} more, as the other game of the pair is unfinished")?;
        }
        if repeated_pairs > 0 {
            writeln!(f, "The intervals are too narrow: {repeated_pairs} of the pairs repeat another move for move")?;
        }
        Ok(())
    }
}
