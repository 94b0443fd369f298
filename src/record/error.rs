//! Errors in reading and writing records, with their locations.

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
    /// The game's number, from 1, and the location in the file. `None` for an error about the whole file.
    pub(super) location: Option<(usize, Location)>,
    pub(super) cause: String,
    pub(super) ends_the_file: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Location {
    Line(usize),
    Byte(u64),
}

impl RecordError {
    pub(super) fn in_file(file: impl fmt::Display, cause: impl fmt::Display) -> RecordError {
        RecordError { file: file.to_string(), location: None, cause: cause.to_string(), ends_the_file: true }
    }

    /// What is wrong, without the file's name and the location.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The line of the error, counting from 1. `None` in a binary file, or for an error about the whole file.
    pub fn line(&self) -> Option<usize> {
        match self.location? {
            (_, Location::Line(line)) => Some(line),
            (_, Location::Byte(_)) => None,
        }
    }

    /// Whether nothing after this error can be read. Otherwise it concerns one game only.
    pub fn ends_the_file(&self) -> bool {
        self.ends_the_file
    }
}

impl fmt::Display for RecordError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.file.replace(char::is_control, " "))?;
        match self.location {
            Some((game, Location::Line(line))) => write!(f, "game {game}, line {line}: ")?,
            Some((game, Location::Byte(byte))) => write!(f, "game {game}, byte {byte}: ")?,
            None => {}
        }
        f.write_str(&self.cause)
    }
}

/// Why a format's reader returned no game. `Reader` adds the file's name and the game's number to make a
/// [`RecordError`].
pub(super) enum ReadFailure {
    /// This game is bad; the next may be good.
    Game(Location, String),
    /// Nothing from here on can be read.
    Rest(Location, String),
    /// The file as a whole cannot be read.
    File(String),
}

impl ReadFailure {
    pub fn into_cause(self) -> String {
        match self {
            ReadFailure::Game(_, cause) | ReadFailure::Rest(_, cause) | ReadFailure::File(cause) => cause,
        }
    }
}

impl From<io::Error> for ReadFailure {
    fn from(error: io::Error) -> ReadFailure {
        ReadFailure::File(error.to_string())
    }
}

/// An error in one game. `at` is a byte offset into the game's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct ParseError {
    pub at: usize,
    pub cause: String,
}

impl ParseError {
    pub fn new(at: usize, cause: impl fmt::Display) -> ParseError {
        ParseError { at, cause: cause.to_string() }
    }

    /// An error at `part`, which must be a slice of `text`.
    pub fn within(text: &str, part: &str, cause: impl fmt::Display) -> ParseError {
        ParseError::new(nom::Offset::offset(text, part), cause)
    }

    /// Turns the offset into a line number, for a game whose `text` starts on `first_line`.
    pub fn locate(self, text: &str, first_line: usize) -> ReadFailure {
        let before = &text.as_bytes()[..self.at.min(text.trim_end().len())];
        ReadFailure::Game(Location::Line(first_line + memchr::memchr_iter(b'\n', before).count()), self.cause)
    }
}

/// The start of untrusted text, in quotes, for an error message.
pub(super) fn quote(text: &str) -> String {
    const MAX_CHARS: usize = 24;
    quoted(text.trim().lines().next().unwrap_or_default(), MAX_CHARS)
}
