//! What a command that takes only the main lines of many games has to tell about the rest.

use super::{Loss, Record, RecordError};

/// How often something happened, and the first time in words.
#[derive(Default)]
pub struct Cases {
    pub count: usize,
    pub first: Option<String>,
}

impl Cases {
    fn add(&mut self, describe: impl FnOnce() -> String) {
        self.count += 1;
        self.first.get_or_insert_with(describe);
    }

    /// The first case, and how many `others` there are.
    fn summary(&self, others: &str) -> Option<String> {
        let first = self.first.as_ref()?;
        Some(if self.count == 1 { first.clone() } else { format!("{first} ({others}: {})", self.count - 1) })
    }
}

#[derive(Default)]
pub struct Omissions {
    pub broken: Cases,
    variations: Cases,
    guesses: Cases,
}

impl Omissions {
    /// Looks at game `number` of `file`.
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

    /// A line about the variations and one about the reader's guesses, where there were any.
    pub fn notes(&self) -> impl Iterator<Item = String> + use<> {
        self.variations().into_iter().chain(self.guesses.summary("other games with notes"))
    }
}
