//! Reads the games of a file one at a time, in memory that does not grow with the file.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use super::error::{Failure, RecordError};
use super::text::TextGames;
use super::{Contents, Record, wthor};
use crate::base::{GameKind, datafile};
use crate::system::files;

/// The game and size of records that do not name their own. By default the moves tell them.
///
/// ```
/// use flipsix::record::{Hint, Reader};
///
/// let mut hint = Hint::default();
/// hint.size = Some(12);
/// assert_eq!(Reader::from_text("f5", hint).game(1)?.game().size(), 12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// The game.
    pub kind: Option<GameKind>,
    /// The number of rows.
    pub size: Option<usize>,
}

type Input<'a> = Box<dyn Read + Send + 'a>;
pub(super) type Found = Result<Record, Failure>;

/// Gives each game of a file, or what is wrong with it. A file without games gives one error.
/// Its memory does not grow with the file.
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
    /// Beside which WTHOR's files of names are looked for.
    path: Option<PathBuf>,
    names: Option<wthor::Names>,
    hint: Hint,
    state: State<'a>,
    count: usize,
    is_live: bool,
}

enum State<'a> {
    Unread(Input<'a>),
    Wthor(wthor::Games<'a>),
    Text(Box<TextGames<'a>>),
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
            state: State::Unread(Box::new(input)),
            count: 0,
            is_live: false,
        }
    }

    /// Reads text that has been pasted, or decoded already.
    pub fn from_text(text: &'a str, hint: Hint) -> Reader<'a> {
        // The mark tells that no encoding which the text names applies any more.
        Reader::new("record", "\u{feff}".as_bytes().chain(text.as_bytes()), hint)
    }

    /// Gives a position as soon as its line has come, for a writer that waits for the answer.
    pub(crate) fn live(self) -> Reader<'a> {
        Reader { is_live: true, ..self }
    }

    /// Opens a file; `-` is stdin. WTHOR's names are looked for beside it.
    ///
    /// # Errors
    /// When it cannot be opened.
    pub fn open(path: &Path, hint: Hint) -> Result<Reader<'a>, RecordError> {
        if path == Path::new("-") {
            return Ok(Reader::new("stdin", io::stdin(), hint));
        }
        let file = files::open(path).map_err(|error| RecordError::in_file(path.display(), error))?;
        Ok(Reader { path: Some(path.to_owned()), ..Reader::new(&path.display().to_string(), file, hint) })
    }

    /// Names a WTHOR file's games from the contents of `WTHOR.JOU` and `WTHOR.TRN`. Either may be empty.
    pub(crate) fn with_wthor_names(self, players: &[u8], tournaments: &[u8]) -> Reader<'a> {
        Reader { names: Some(wthor::Names::new(players, tournaments)), ..self }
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
            if self.count == number || matches!(self.state, State::Ended) {
                return found;
            }
        }
        Err(RecordError::in_file(&self.name, format!("there is no game {number}; the last is game {}", self.count)))
    }

    /// The first line so far with text that no record holds, such as a title.
    pub(super) fn first_remark(&self) -> Option<usize> {
        match &self.state {
            State::Text(games) => games.first_remark(),
            _ => None,
        }
    }

    fn advance(&mut self) -> Result<Option<Record>, Failure> {
        self.state = match std::mem::replace(&mut self.state, State::Ended) {
            State::Unread(input) => self.recognise(input)?,
            state => state,
        };
        let record = match &mut self.state {
            State::Wthor(games) => games.next()?,
            State::Text(games) => games.next()?,
            State::Unread(_) | State::Ended => return Ok(None),
        };
        if record.is_none() && self.count == 0 {
            let formats = "SGF, GGF, PGN, WTHOR, JSON, championship, match results, position, table or transcript";
            return Err(Failure::File(format!("found no game in any known format ({formats})")));
        }
        Ok(record)
    }

    fn recognise(&mut self, mut input: Input<'a>) -> Result<State<'a>, Failure> {
        let mut head = Vec::new();
        input.by_ref().take(wthor::HEADER_BYTES as u64).read_to_end(&mut head)?;
        if let Some(header) = wthor::Header::parse(&head) {
            let names = self.names.take().or_else(|| self.path.as_deref().map(wthor::Names::beside));
            return Ok(State::Wthor(wthor::Games::new(header, input, names.unwrap_or_default())?));
        }
        if datafile::format_name(&head).is_some() {
            input.by_ref().take((datafile::NAMED_BYTES - head.len()) as u64).read_to_end(&mut head)?;
        }
        if let Some(data) = Contents::of_data_head(&head) {
            return Err(Failure::File(format!("this file holds {data}, not records")));
        }
        if head.len() < wthor::HEADER_BYTES {
            // The input has ended, and a terminal would wait for another Ctrl-D if it were read again.
            input = Box::new(io::empty());
        }
        let input = Box::new(Cursor::new(head.clone()).chain(input));
        Ok(State::Text(Box::new(TextGames::new(&head, input, self.hint, self.is_live)?)))
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        let found = self.advance().transpose()?;
        self.count += 1;
        Some(found.map_err(|failure| {
            let ends_the_file = !matches!(failure, Failure::Game(..));
            if ends_the_file {
                self.state = State::Ended;
            }
            let (place, cause) = match failure {
                Failure::Game(place, cause) | Failure::Rest(place, cause) => (Some((self.count, place)), cause),
                Failure::File(cause) => (None, cause),
            };
            RecordError { file: self.name.clone(), place, cause, ends_the_file }
        }))
    }
}
