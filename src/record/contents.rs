//! What a file holds, as far as that decides whether it may be replaced.

use std::fmt;
use std::io::{self, Read};
use std::path::Path;

use memchr::memmem;

use super::{Format, Hint, Reader, results, split, wthor};
use crate::base::datafile;
use crate::system::files;

/// Enough to hold every signature, and the longest title before one.
const HEAD_BYTES: u64 = 16 << 10;
/// The data files of other engines, by how they start.
const FOREIGN_DATA: [(&[u8], &str); 3] =
    [(b"XADEKOOB", "an Edax book"), (b"XADELAVE", "Edax's weights"), (b"DICUORAGE", "an Egaroucid book")];
/// A part of each form of review, report and diagram. They quote moves, but can be made again from the records.
const PRINTOUT_MARKS: [&str; 7] = [
    "\nMove  Side   Played ",
    "{\"type\":\"move\",\"game\":",
    " · flipsix review</title>",
    "\nA loss is how far a move falls short",
    "{\"version\":1,\"player\":",
    " · flipsix report</title>",
    "<radialGradient id=\"flipsix-",
];

/// The kind of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contents {
    /// Records with moves.
    Games,
    /// Records without moves.
    Positions,
    /// Weights, a book or training data, by a name such as `Reversi weights`.
    Data(String),
    MatchResults,
    /// The dialogue with a client.
    Log,
    /// Anything else: a review, a diagram, prose, or nothing at all.
    Other,
}

impl Contents {
    pub fn of_records(format: Format) -> Contents {
        if format == Format::Obf { Contents::Positions } else { Contents::Games }
    }

    pub fn of_data(format: datafile::Format) -> Contents {
        Contents::Data(data_name(format.name))
    }

    /// The data file that starts with `head`, if one does.
    pub fn of_data_head(head: &[u8]) -> Option<Contents> {
        let foreign = || FOREIGN_DATA.iter().find(|(magic, _)| head.starts_with(magic)).map(|known| known.1.to_owned());
        datafile::format_name(head).map(|name| data_name(&name)).or_else(foreign).map(Contents::Data)
    }

    /// Of records, only the first is looked at.
    pub(super) fn of_file(path: &Path) -> io::Result<Contents> {
        let mut head = Vec::new();
        files::open_regular(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
        if let Some(data) = Contents::of_data_head(&head) {
            return Ok(data);
        } else if split::is_compressed(&head) {
            return Ok(Contents::Data("compressed data or a workbook".to_owned()));
        } else if head.get(..wthor::HEADER_BYTES).and_then(wthor::Header::parse).is_some() {
            return Ok(Contents::Games);
        } else if results::is_header(&head) {
            return Ok(Contents::MatchResults);
        } else if head.split(|&byte| byte == b'\n').any(is_log_line) {
            return Ok(Contents::Log);
        } else if PRINTOUT_MARKS.iter().any(|mark| memmem::find(&head, mark.as_bytes()).is_some()) {
            return Ok(Contents::Other);
        }
        Ok(match Reader::new("", files::open_regular(path)?, Hint::default()).next() {
            Some(Ok(record)) if record.game.history().is_empty() => Contents::Positions,
            Some(Err(error)) if error.place.is_none() => Contents::Other,
            _ => Contents::Games,
        })
    }

    pub(super) fn is_records(&self) -> bool {
        matches!(self, Contents::Games | Contents::Positions)
    }
}

/// Formats are named as in `reversi book` or `connect6-games`.
fn data_name(format: &str) -> String {
    let (game, kind) = format.split_once([' ', '-']).unwrap_or(("", format));
    let game = crate::base::GameKind::from_name(game).map_or("flipsix", |game| game.title());
    match kind {
        "weights" => format!("{game} weights"),
        "games" => format!("{game} self-play games for training"),
        "book" => format!("a {game} book"),
        "checkpoint" => format!("the checkpoint of a {game} fit"),
        _ => format!("data of the kind {format:?}"),
    }
}

/// A process id, seconds to three decimals, and the direction.
fn is_log_line(line: &[u8]) -> bool {
    let mut words = line.split(|&byte| byte == b' ');
    let is_number = |word: &[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_digit);
    words.next().is_some_and(is_number)
        && matches!(words.next(), Some([seconds @ .., b'.', _, _, _]) if is_number(seconds))
        && matches!(words.next(), Some(b"<" | b">" | b"#"))
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Contents::Games => "games",
            Contents::Positions => "positions",
            Contents::Data(name) => name,
            Contents::MatchResults => "the results of a match",
            Contents::Log => "a log",
            Contents::Other => "something else",
        })
    }
}
