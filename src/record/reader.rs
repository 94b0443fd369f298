//! Reads the games of a file one at a time, in memory that does not grow with the file.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use super::error::{ReadFailure, RecordError};
use super::text::TextReader;
use super::{Hint, Record, signature, wthor};
use crate::base::datafile;
use crate::system::files;

type ByteSource<'a> = Box<dyn Read + Send + 'a>;

/// An iterator over the games of a file, with an error in place of each bad game. A file without games yields one
/// error. Memory use does not grow with the file.
///
/// ```
/// use flipsix::record::{Hint, Reader};
///
/// let file = "black,white,moves\nAnn,Bo,f5d6c3\nCy,Di,f5d6a1\nEd,Flo,c4e3f5\n".as_bytes();
/// let games: Vec<_> = Reader::new("club.csv", file, Hint::default()).collect();
/// assert!(games[0].is_ok() && games[2].is_ok());
/// assert_eq!(games[1].as_ref().unwrap_err().line(), Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reader<'a> {
    name: String,
    /// The file's path. WTHOR's files of player and tournament names are looked for in the same folder.
    path: Option<PathBuf>,
    names: Option<wthor::WthorNames>,
    hint: Hint,
    state: ReaderState<'a>,
    /// How many games and errors have been returned.
    count: usize,
    /// See [`Reader::live`].
    is_live: bool,
}

enum ReaderState<'a> {
    Unread(ByteSource<'a>),
    Wthor(wthor::WthorReader<'a>),
    Text(Box<TextReader<'a>>),
    Ended,
}

impl<'a> Reader<'a> {
    /// Reads `input`, which errors call `name`.
    pub fn new(name: &str, input: impl Read + Send + 'a, hint: Hint) -> Reader<'a> {
        Reader {
            name: name.to_owned(),
            path: None,
            names: None,
            hint,
            state: ReaderState::Unread(Box::new(input)),
            count: 0,
            is_live: false,
        }
    }

    /// Reads text that has been pasted, or decoded already.
    pub fn from_text(text: &'a str, hint: Hint) -> Reader<'a> {
        // Prepend a byte-order mark to show that the text is already UTF-8. Otherwise it would be decoded again in any
        // encoding that SGF's `CA` property names.
        Reader::new("record", "\u{feff}".as_bytes().chain(text.as_bytes()), hint)
    }

    /// Returns each position as soon as its line arrives, without waiting to see whether moves follow. This is for a
    /// pipe whose sender waits for an answer.
    pub(crate) fn live(self) -> Reader<'a> {
        Reader { is_live: true, ..self }
    }

    /// Opens a file; `-` is stdin. WTHOR's names are looked for beside it.
    ///
    /// # Errors
    /// When the file cannot be opened.
    pub fn open(path: &Path, hint: Hint) -> Result<Reader<'a>, RecordError> {
        if path == Path::new("-") {
            return Ok(Reader::new("stdin", io::stdin(), hint));
        }
        let file = files::open(path).map_err(|error| RecordError::in_file(path.display(), error))?;
        Ok(Reader { path: Some(path.to_owned()), ..Reader::new(&path.display().to_string(), file, hint) })
    }

    /// Supplies the names of players and tournaments for a WTHOR file's games, as the contents of `WTHOR.JOU` and
    /// `WTHOR.TRN`. Either may be empty.
    pub(crate) fn with_wthor_names(self, players: &[u8], tournaments: &[u8]) -> Reader<'a> {
        Reader { names: Some(wthor::WthorNames::new(players, tournaments)), ..self }
    }

    /// Game `number`, counting from 1. Bad games before it do not matter.
    ///
    /// # Errors
    /// When there is no such game, or it is bad.
    pub fn game(mut self, number: usize) -> Result<Record, RecordError> {
        if number == 0 {
            return Err(RecordError::in_file(&self.name, "games are counted from 1"));
        }
        while let Some(found) = self.next() {
            if self.count == number || matches!(self.state, ReaderState::Ended) {
                return found;
            }
        }
        Err(RecordError::in_file(&self.name, format!("there is no game {number}; the last is game {}", self.count)))
    }

    /// The number of the first line so far with text that belongs to no record, such as a title.
    pub(super) fn first_remark(&self) -> Option<usize> {
        match &self.state {
            ReaderState::Text(games) => games.first_remark(),
            _ => None,
        }
    }

    fn advance(&mut self) -> Result<Option<Record>, ReadFailure> {
        self.state = match std::mem::replace(&mut self.state, ReaderState::Ended) {
            ReaderState::Unread(input) => self.recognise(input)?,
            state => state,
        };
        let record = match &mut self.state {
            ReaderState::Wthor(games) => games.next()?,
            ReaderState::Text(games) => games.next()?,
            ReaderState::Unread(_) | ReaderState::Ended => return Ok(None),
        };
        if record.is_none() && self.count == 0 {
            let formats = "SGF, GGF, PGN, WTHOR, JSON, championship, match results, position, table or transcript";
            return Err(ReadFailure::File(format!("found no game in any known format ({formats})")));
        }
        Ok(record)
    }

    /// Chooses a reader by the first bytes of the file.
    fn recognise(&mut self, mut input: ByteSource<'a>) -> Result<ReaderState<'a>, ReadFailure> {
        let mut head = Vec::new();
        input.by_ref().take(wthor::HEADER_BYTES as u64).read_to_end(&mut head)?;
        if let Some(header) = wthor::WthorHeader::parse(&head) {
            let names = self.names.take().or_else(|| self.path.as_deref().map(wthor::WthorNames::beside));
            return Ok(ReaderState::Wthor(wthor::WthorReader::new(header, input, names.unwrap_or_default())?));
        }
        if datafile::format_name(&head).is_some() {
            input.by_ref().take((datafile::NAMED_BYTES - head.len()) as u64).read_to_end(&mut head)?;
        }
        if let Some(data) = signature::describe_data_file(&head) {
            return Err(ReadFailure::File(format!("this file holds {data}, not records")));
        }
        if head.len() < wthor::HEADER_BYTES {
            // The input has ended, so do not read it again: a terminal would wait for another Ctrl-D.
            input = Box::new(io::empty());
        }
        let input = Box::new(Cursor::new(head.clone()).chain(input));
        Ok(ReaderState::Text(Box::new(TextReader::new(&head, input, self.hint, self.is_live)?)))
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        let found = self.advance().transpose()?;
        self.count += 1;
        Some(found.map_err(|failure| {
            let ends_the_file = !matches!(failure, ReadFailure::Game(..));
            if ends_the_file {
                self.state = ReaderState::Ended;
            }
            let (location, cause) = match failure {
                ReadFailure::Game(location, cause) | ReadFailure::Rest(location, cause) => {
                    (Some((self.count, location)), cause)
                }
                ReadFailure::File(cause) => (None, cause),
            };
            RecordError { file: self.name.clone(), location, cause, ends_the_file }
        }))
    }
}
