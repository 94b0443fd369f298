//! Warnings for commands that use only the main lines of many games.

use super::{Loss, Record, RecordError};

/// A count of one kind of problem, with a description of its first occurrence.
#[derive(Default)]
pub struct Tally {
    pub count: usize,
    pub first: Option<String>,
}

impl Tally {
    fn add(&mut self, describe: impl FnOnce() -> String) {
        self.count += 1;
        self.first.get_or_insert_with(describe);
    }

    /// The first occurrence and the number of further ones, as `FIRST (OTHERS: 2)`. `None` if there were none.
    fn summary(&self, others: &str) -> Option<String> {
        let first = self.first.as_ref()?;
        Some(if self.count == 1 { first.clone() } else { format!("{first} ({others}: {})", self.count - 1) })
    }
}

/// Counts the games that were broken, had variations, or were read by guessing.
#[derive(Default)]
pub struct Omissions {
    pub broken: Tally,
    variations: Tally,
    guesses: Tally,
}

impl Omissions {
    /// Counts any problems of game `number` of `file`.
    pub fn add(&mut self, file: &str, number: usize, game: Result<&Record, &RecordError>) {
        match game {
            Err(error) => self.broken.add(|| error.to_string()),
            Ok(record) => {
                if record.has_variations() || record.dropped.contains(Loss::Variations) {
                    let cause = "only its main line is used, and its variations are left out";
                    self.variations.add(|| format!("{file}: game {number}: {cause}"));
                }
                if !record.notes.is_empty() {
                    self.guesses.add(|| format!("{file}: game {number}: {}", record.notes.join("; ")));
                }
            }
        }
    }

    #[cfg(feature = "cli")]
    pub fn broken_games(&self) -> Option<String> {
        self.broken.summary("other broken games")
    }

    pub fn variations(&self) -> Option<String> {
        self.variations.summary("other games with variations")
    }

    /// Up to two warnings: one about variations, and one about the reader's guesses.
    pub fn notes(&self) -> impl Iterator<Item = String> + use<> {
        self.variations().into_iter().chain(self.guesses.summary("other games with notes"))
    }
}
