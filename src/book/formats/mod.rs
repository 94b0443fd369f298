//! The file formats of books. The readers tell the format from the first bytes.

pub mod blocks;
pub mod edax;
mod egaroucid;
mod header;
mod packed;
mod sgf;
mod version1;

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::str::FromStr;

use super::error::BookError;
use super::key::Scope;
use super::table::Book;
use crate::base::GameKind;
use crate::base::datafile::{self, DataError, Frame};
use crate::record::{FileKind, describe_data_file};
use header::{Header, Layout};

/// A format in which a book can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BookFormat {
    /// flipsix's own, which opens at once at any size.
    Flipsix,
    /// The same contents in about a tenth of the bytes, for sending. It is read whole.
    Packed,
    /// Edax's `book.dat`, for 8×8 Reversi. It holds whole discs, and one leaf a position.
    Edax,
    /// A tree of variations with the scores as comments, for people. It is not read back as a book.
    Sgf,
}

impl FromStr for BookFormat {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<BookFormat, Self::Err> {
        match text.to_ascii_lowercase().as_str() {
            "flipsix" => Ok(BookFormat::Flipsix),
            "packed" => Ok(BookFormat::Packed),
            "edax" => Ok(BookFormat::Edax),
            "sgf" => Ok(BookFormat::Sgf),
            _ => Err("a book's format is flipsix, packed, edax or sgf"),
        }
    }
}

impl BookFormat {
    /// The format that the extension of `path` names.
    pub(crate) fn of_path(path: &Path) -> BookFormat {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "dat" => BookFormat::Edax,
            Some(extension) if extension == "sgf" => BookFormat::Sgf,
            _ => BookFormat::Flipsix,
        }
    }

    /// As [`BookFormat::of_path`], for a file that must be read back as a book.
    pub(super) fn for_new_file(path: &Path) -> BookFormat {
        if BookFormat::of_path(path) == BookFormat::Edax { BookFormat::Edax } else { BookFormat::Flipsix }
    }

    pub(super) fn check_holds(self, book: &Book) -> Result<(), BookError> {
        if self == BookFormat::Edax && book.scope != Scope::OTHELLO {
            return Err(BookError::Unsuitable(format!("Edax's books are for {}, not {}", Scope::OTHELLO, book.scope)));
        }
        Ok(())
    }

    pub(crate) fn file_kind(self, book: &Book) -> FileKind {
        match self {
            BookFormat::Flipsix | BookFormat::Packed => FileKind::of_data(header::data_format(book.scope.kind)),
            BookFormat::Edax => describe_data_file(edax::MAGIC).map_or(FileKind::Other, FileKind::Data),
            BookFormat::Sgf => FileKind::Games,
        }
    }
}

/// Whether a file that starts with `head` is a book. `head` must have [`datafile::NAMED_BYTES`], if the file does.
pub fn is_book(head: &[u8]) -> bool {
    let is_ours =
        |name| [GameKind::Reversi, GameKind::Connect6].iter().any(|&kind| header::data_format(kind).name == name);
    head.starts_with(edax::MAGIC)
        || head.starts_with(egaroucid::MAGIC)
        || datafile::format_name(head).is_some_and(is_ours)
}

/// Reads a whole book, and gives the format in which it can be written back.
pub(super) fn read(file: impl Read) -> Result<(Book, Option<BookFormat>), DataError> {
    let (head, file) = datafile::peek(file)?;
    let file = &mut BufReader::new(file);
    let (book, format) = if head.starts_with(edax::MAGIC) {
        (edax::read(file)?, Some(BookFormat::Edax))
    } else if head.starts_with(egaroucid::MAGIC) {
        (egaroucid::read(file)?, None)
    } else {
        let frame = Frame::read(file)?.ok_or(DataError::Foreign)?;
        let (version, (kind, payload)) = (frame.version(), header::payload(frame)?);
        if version == 1 {
            (version1::read(kind, &payload)?, Some(BookFormat::Flipsix))
        } else {
            match Header::parse(kind, &payload)? {
                header @ Header { layout: Layout::Blocks, .. } => {
                    (blocks::read(&header, file)?, Some(BookFormat::Flipsix))
                }
                header => (packed::read(&header)?, Some(BookFormat::Packed)),
            }
        }
    };
    if file.fill_buf()?.is_empty() {
        Ok((book, format))
    } else {
        Err(DataError::Damaged("it is longer than its format"))
    }
}

/// Refuses a book with positions that a format of lines cannot hold, given a flag for each position that it has
/// reached.
fn check_all_reached(is_reached: &[bool]) -> Result<(), BookError> {
    match is_reached.iter().filter(|&&is_reached| !is_reached).count() {
        0 => Ok(()),
        count => Err(BookError::Unsuitable(format!(
            "no line reaches {count} of the book's positions; export the lines from a position"
        ))),
    }
}

fn read_array<const N: usize>(file: &mut impl Read) -> Result<[u8; N], DataError> {
    let mut bytes = [0; N];
    match file.read_exact(&mut bytes) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(DataError::Truncated),
        result => Ok(result.map(|()| bytes)?),
    }
}

impl Book {
    /// Reads a whole book: flipsix's own of any version, Edax's `book.dat`, or Egaroucid's `.egbk3`.
    ///
    /// # Errors
    /// When the file is no book, is damaged, or does not fit in memory.
    pub fn read(file: impl Read) -> Result<Book, DataError> {
        read(file).map(|(book, _)| book)
    }

    /// Writes the book, and returns the number of SGF games, or else 1.
    ///
    /// ```
    /// # use flipsix::{*, analysis::*};
    /// let book = Book::built_in(&Position::new(GameKind::Reversi, 6)?).unwrap();
    /// let mut bytes = Vec::new();
    /// book.write(BookFormat::Packed, &mut bytes)?;
    /// assert_eq!(Book::read(&bytes[..])?.len(), book.len());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// When the format cannot hold the book, or `file` fails.
    pub fn write(&self, format: BookFormat, file: &mut impl Write) -> Result<usize, BookError> {
        format.check_holds(self)?;
        match format {
            BookFormat::Flipsix => blocks::write(self, file)?,
            BookFormat::Packed => packed::write(self, file)?,
            BookFormat::Edax => edax::write(self, file)?,
            BookFormat::Sgf => return sgf::write(self, file),
        }
        Ok(1)
    }
}
