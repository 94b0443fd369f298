//! A refused command: a fixed phrase for programs, and the cause for people.

use std::fmt;

use super::parse::MAX_LINE;
use crate::analysis::{BookError, BuildError};
use crate::base::datafile::DataError;
use crate::base::text::LineFault;
use crate::engine::SearchError;
use crate::notation::NotationError;
use crate::search::OutOfMemory;
use crate::system::memory::NoMemory;

const MAX_CAUSE_CHARS: usize = 400;
const MAX_ECHO_CHARS: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// One of the error phrases that protocol.md lists.
    pub phrase: &'static str,
    cause: String,
}

impl Failure {
    pub fn new(phrase: &'static str, cause: impl fmt::Display) -> Failure {
        Failure { phrase, cause: abridged(&cause.to_string(), MAX_CAUSE_CHARS) }
    }

    pub fn syntax(cause: impl fmt::Display) -> Failure {
        Failure::new("syntax error", cause)
    }

    pub fn unknown_command(name: &str) -> Failure {
        Failure::new("unknown command", echo(name))
    }

    pub fn cannot_load(cause: impl fmt::Display) -> Failure {
        Failure::new("cannot load file", cause)
    }

    /// `reason` completes a sentence that starts with the move, as in "is occupied".
    pub fn illegal_move(written: &str, reason: impl fmt::Display) -> Failure {
        Failure::new("illegal move", format!("{} {reason}", echo(written)))
    }

    pub fn bad_notation(written: &str, error: &NotationError) -> Failure {
        match error {
            NotationError::OffBoard => Failure::illegal_move(written, error),
            _ => Failure::syntax(format!("{} {error}", echo(written))),
        }
    }
}

/// A word of the input, shortened and without control characters, to be quoted in an error.
pub fn echo(word: &str) -> String {
    if word.is_empty() { "\"\"".to_owned() } else { abridged(word, MAX_ECHO_CHARS) }
}

/// `text` with spaces for its control characters. If it is longer than `max_chars`, its middle becomes `...`. The end
/// is kept, since a message often has its cause there.
fn abridged(text: &str, max_chars: usize) -> String {
    let characters = text.chars().map(|character| if character.is_control() { ' ' } else { character });
    match text.chars().count() {
        length if length <= max_chars => characters.collect(),
        length => characters
            .clone()
            .take(max_chars / 2)
            .chain("...".chars())
            .chain(characters.skip(length - max_chars / 2))
            .collect(),
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.phrase, self.cause)
    }
}

impl From<LineFault> for Failure {
    fn from(fault: LineFault) -> Failure {
        match fault {
            LineFault::TooLong => Failure::syntax(format!("the line is longer than {} MiB", MAX_LINE >> 20)),
            LineFault::NotText => Failure::syntax("the line is not valid UTF-8, or UTF-16 with a byte-order mark"),
        }
    }
}

impl From<OutOfMemory> for Failure {
    fn from(error: OutOfMemory) -> Failure {
        Failure::new("out of memory", error)
    }
}

impl From<NoMemory> for Failure {
    fn from(_: NoMemory) -> Failure {
        Failure::new("out of memory", "there is too little left for this command")
    }
}

impl From<SearchError> for Failure {
    fn from(error: SearchError) -> Failure {
        match error {
            SearchError::GameOver(_) => Failure::new("game over", error),
            SearchError::OutOfTurn(_) => Failure::new("illegal move", error),
            SearchError::OutOfMemory(error) => error.into(),
            SearchError::NoStack => Failure::new("out of memory", error),
            SearchError::Internal => Failure::new("internal error", error),
        }
    }
}

impl From<BookError> for Failure {
    fn from(error: BookError) -> Failure {
        match error {
            BookError::Data(DataError::OutOfMemory) | BookError::File { cause: DataError::OutOfMemory, .. } => {
                Failure::new("out of memory", error)
            }
            _ => Failure::new("cannot use book", error),
        }
    }
}

impl From<BuildError> for Failure {
    fn from(error: BuildError) -> Failure {
        match error {
            BuildError::Book(error) => error.into(),
            BuildError::Search(error) => error.into(),
        }
    }
}
