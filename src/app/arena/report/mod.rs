//! The summary of a match or a tournament, for people and as JSON. It counts whole pairs only.

mod conduct;
mod duel;
mod encounter;
mod standings;

use std::fmt::{self, Display};

use anyhow::ensure;
use serde::Serialize;

use self::duel::Duel;
use self::encounter::Encounter;
use self::standings::Standings;
use super::results::Results;
use super::sprt::Sprt;
use crate::base::printable;
use crate::system::memory;

/// For the list of the pairs, and the hash table that finds the repeated ones.
const BYTES_PER_GAME: usize = 80;

/// `sprt` is a test that has seen no pair yet.
pub fn write(results: &Results, sprt: Option<Sprt>, as_json: bool) -> anyhow::Result<String> {
    fn either(report: &(impl Serialize + Display), as_json: bool) -> anyhow::Result<String> {
        Ok(if as_json { serde_json::to_string(report)? + "\n" } else { report.to_string() })
    }
    memory::check_free(results.games.len() * BYTES_PER_GAME)?;
    if results.pairings.is_match() {
        return either(&Duel::new(results, sprt), as_json);
    }
    ensure!(sprt.is_none(), "--sprt compares two engines, and this is a tournament");
    either(&Standings::new(results), as_json)
}

/// What every report starts with.
#[derive(Serialize)]
struct Heading<'a> {
    version: u32,
    game: &'a str,
    size: usize,
    unpaired_games: usize,
}

impl Heading<'_> {
    fn new(results: &Results) -> Heading<'_> {
        let unpaired_games = results.games.len() - 2 * results.pairs().count();
        Heading { version: 1, game: &results.setup.game, size: results.setup.size, unpaired_games }
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, players: impl Display, games: usize) -> fmt::Result {
        writeln!(f, "{players}: {games} games of {} {size}x{size}", self.game, size = self.size)
    }

    fn write_caveats(&self, f: &mut fmt::Formatter<'_>, repeated_pairs: usize) -> fmt::Result {
        if let unpaired @ 1.. = self.unpaired_games {
            writeln!(f, "Not counted: {unpaired} more, as the other game of the pair is unfinished")?;
        }
        if repeated_pairs > 0 {
            writeln!(f, "The intervals are too narrow: {repeated_pairs} of the pairs repeat another move for move")?;
        }
        Ok(())
    }
}

/// A word from a results file, which may be anyone's, as part of a line.
fn shown(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}
