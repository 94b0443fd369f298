//! Classifies a file, to decide whether it may be overwritten.

use std::fmt;
use std::io::{self, Read};
use std::path::Path;

use memchr::memmem;

use super::{Format, Hint, Reader, results, signature, wthor};
use crate::base::datafile;
use crate::system::files;

/// How many bytes at the start of a file are searched for signatures. It is enough to reach any of `REPORT_SIGNATURES`,
/// even after the longest title.
const HEAD_BYTES: u64 = 16 << 10;
/// Strings that identify the reviews, reports and diagrams that flipsix writes. Such files quote moves and could pass
/// for records, but may be overwritten, since they can be generated again.
const REPORT_SIGNATURES: [&str; 8] = [
    "\nMove  Side   Played ",
    "{\"type\":\"move\",\"game\":",
    " · flipsix review</title>",
    "\nA loss is how far a move falls short",
    "{\"version\":1,\"player\":",
    " · flipsix report</title>",
    "<meta name=\"generator\" content=\"flipsix diagram\">",
    "<radialGradient id=\"flipsix-",
];

/// The kind of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Records with moves.
    Games,
    /// Records without moves.
    Positions,
    /// Weights, a book or training data, with a description for messages, such as `Reversi weights`.
    Data(String),
    MatchResults,
    /// A protocol log, as `--log` writes it.
    Log,
    /// Anything else: a review, a diagram, prose, or nothing at all.
    Other,
}

impl FileKind {
    pub fn of_records(format: Format) -> FileKind {
        if format == Format::Obf { FileKind::Positions } else { FileKind::Games }
    }

    pub fn of_data(format: datafile::DataFormat) -> FileKind {
        FileKind::Data(signature::describe_data_format(format.name))
    }

    /// Classifies the file at `path`. A file of records is judged by its first record.
    pub(super) fn of_file(path: &Path) -> io::Result<FileKind> {
        let mut head = Vec::new();
        files::open_regular(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
        if let Some(data) = signature::describe_data_file(&head) {
            return Ok(FileKind::Data(data));
        } else if signature::is_compressed(&head) {
            return Ok(FileKind::Data("compressed data or a workbook".to_owned()));
        } else if head.get(..wthor::HEADER_BYTES).and_then(wthor::WthorHeader::parse).is_some() {
            return Ok(FileKind::Games);
        } else if results::is_header(&head) {
            return Ok(FileKind::MatchResults);
        } else if head.split(|&byte| byte == b'\n').any(is_log_line) {
            return Ok(FileKind::Log);
        } else if REPORT_SIGNATURES.iter().any(|mark| memmem::find(&head, mark.as_bytes()).is_some()) {
            return Ok(FileKind::Other);
        }
        Ok(match Reader::new("", files::open_regular(path)?, Hint::default()).next() {
            Some(Ok(record)) if record.game.history().is_empty() => FileKind::Positions,
            Some(Err(error)) if error.location.is_none() => FileKind::Other,
            _ => FileKind::Games,
        })
    }

    pub(super) fn is_records(&self) -> bool {
        matches!(self, FileKind::Games | FileKind::Positions)
    }
}

/// Whether `line` starts as a protocol log's do: a process id, seconds to three decimals, then `<`, `>` or `#`.
fn is_log_line(line: &[u8]) -> bool {
    let mut words = line.split(|&byte| byte == b' ');
    let is_number = |word: &[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_digit);
    words.next().is_some_and(is_number)
        && matches!(words.next(), Some([seconds @ .., b'.', _, _, _]) if is_number(seconds))
        && matches!(words.next(), Some(b"<" | b">" | b"#"))
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            FileKind::Games => "games",
            FileKind::Positions => "positions",
            FileKind::Data(name) => name,
            FileKind::MatchResults => "the results of a match",
            FileKind::Log => "a log",
            FileKind::Other => "something else",
        })
    }
}
