//! What is wrong with a file, and where.

use std::{fmt, io};

use crate::base::quoted;

pub(super) const ANTI_REVERSI: &str = "this is anti-Reversi, the misère game, which flipsix does not play";

/// A failure to read or write, as one line: `club.sgf: game 3, line 12: move 5, a1, flips no disc`.
///
/// ```
/// let error = flipsix::record::parse("f5\nd6\na1").unwrap_err();
/// assert_eq!(error.to_string(), "record: game 1, line 3: move 3, a1, flips no disc");
/// assert_eq!((error.line(), error.cause()), (Some(3), "move 3, a1, flips no disc"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct RecordError {
    pub(super) file: String,
    pub(super) place: Option<(usize, Place)>,
    pub(super) cause: String,
    pub(super) ends_the_file: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Line(usize),
    Byte(u64),
}

impl RecordError {
    pub(super) fn in_file(file: impl fmt::Display, cause: impl fmt::Display) -> RecordError {
        RecordError { file: file.to_string(), place: None, cause: cause.to_string(), ends_the_file: true }
    }

    /// What is wrong, without the file's name and the place.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The line of the fault, counting from 1, if it is at one place in a text.
    pub fn line(&self) -> Option<usize> {
        match self.place? {
            (_, Place::Line(line)) => Some(line),
            (_, Place::Byte(_)) => None,
        }
    }

    /// Whether it is more than one bad game: nothing after it can be read.
    pub fn ends_the_file(&self) -> bool {
        self.ends_the_file
    }
}

impl fmt::Display for RecordError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.file.replace(char::is_control, " "))?;
        match self.place {
            Some((game, Place::Line(line))) => write!(f, "game {game}, line {line}: ")?,
            Some((game, Place::Byte(byte))) => write!(f, "game {game}, byte {byte}: ")?,
            None => {}
        }
        f.write_str(&self.cause)
    }
}

/// Why a reader has no game to give.
pub(super) enum Failure {
    /// This game is bad; the next may be good.
    Game(Place, String),
    /// Nothing from here on can be read.
    Rest(Place, String),
    /// The file as a whole cannot be read.
    File(String),
}

impl Failure {
    pub fn into_cause(self) -> String {
        match self {
            Failure::Game(_, cause) | Failure::Rest(_, cause) | Failure::File(cause) => cause,
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::File(error.to_string())
    }
}

/// What is wrong with one game, at an offset into its text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fault {
    pub at: usize,
    pub cause: String,
}

impl Fault {
    pub fn new(at: usize, cause: impl fmt::Display) -> Fault {
        Fault { at, cause: cause.to_string() }
    }

    /// A fault in `part`, which is a slice of `text`.
    pub fn within(text: &str, part: &str, cause: impl fmt::Display) -> Fault {
        Fault::new(nom::Offset::offset(text, part), cause)
    }

    /// The failure of a game whose `text` starts on `first_line`.
    pub fn locate(self, text: &str, first_line: usize) -> Failure {
        let before = &text.as_bytes()[..self.at.min(text.trim_end().len())];
        Failure::Game(Place::Line(first_line + memchr::memchr_iter(b'\n', before).count()), self.cause)
    }
}

/// The start of some input, safe to show on one line.
pub(super) fn quote(text: &str) -> String {
    const SHOWN: usize = 24;
    quoted(text.trim().lines().next().unwrap_or_default(), SHOWN)
}
