//! The books that an engine plays from: those of its user, which lie over the built-in ones.

use std::path::Path;
use std::sync::OnceLock;

use super::choice;
use super::error::BookError;
use super::file::BookFile;
use super::formats::blocks::BlockReader;
use super::key::Scope;
use super::moves::{self, Value};
use super::table::Book;
use crate::base::{GameKind, Move};
use crate::game::Position;
use crate::search::{Limits, Line, Settings};
use crate::system::{BuiltIn, built_in, memory};

/// The first that fits a board is its book. 4×4 needs no book, as it is solved at once.
const BUILT_IN: [(Scope, BuiltIn); 4] = [
    (Scope { kind: GameKind::Reversi, size: Some(6) }, built_in!("reversi", "6x6.book")),
    (Scope::OTHELLO, built_in!("reversi", "8x8.book")),
    (Scope::CONNECT6, built_in!("connect6", "19x19.book")),
    (Scope::CENTRED, built_in!("connect6", "book.bin")),
];

/// The built-in book for the position's board. It is unpacked on first use, once for the whole process.
pub fn built_in(position: &Position) -> Option<&'static Book> {
    static UNPACKED: [OnceLock<Book>; BUILT_IN.len()] = [const { OnceLock::new() }; BUILT_IN.len()];
    let ((scope, file), unpacked) = BUILT_IN.iter().zip(&UNPACKED).find(|((scope, _), _)| scope.fits(position))?;
    Some(unpacked.get_or_init(|| {
        log::debug!("unpacked the built-in book for {scope}");
        Book::read(&file.bytes()[..]).expect("a built-in file is whole")
    }))
}

enum Layer {
    /// A book in memory, and the file that keeps its changes.
    Loaded(Box<Book>, Option<BookFile>),
    /// A book that stays on disk until it is changed.
    OnDisk(BlockReader),
}

impl Layer {
    fn scope(&self) -> Scope {
        match self {
            Layer::Loaded(book, _) => book.scope,
            Layer::OnDisk(reader) => reader.scope(),
        }
    }

    fn path(&self) -> Option<&Path> {
        match self {
            Layer::Loaded(_, file) => file.as_ref().map(BookFile::path),
            Layer::OnDisk(reader) => Some(reader.path()),
        }
    }

    fn lines(&self, position: &Position) -> Result<Vec<(Line, Value)>, BookError> {
        match self {
            Layer::Loaded(book, _) => Ok(book.valued_lines(position)),
            Layer::OnDisk(reader) => {
                let canonical = reader.scope().canonical(position);
                let listed = reader.moves_of(canonical.key).map_err(BookError::in_file(reader.path()))?;
                Ok(moves::lines(position, &canonical, &listed))
            }
        }
    }
}

pub struct BookSummary<'a> {
    pub scope: Scope,
    pub positions: usize,
    pub path: Option<&'a Path>,
}

/// The user's books, the topmost last. A position is looked up in each in turn, and then in the built-in book.
#[derive(Default)]
pub struct Books(Vec<Layer>);

impl Books {
    pub fn push(&mut self, book: Book, file: Option<BookFile>) {
        self.0.push(Layer::Loaded(Box::new(book), file));
    }

    /// Lays the book in a regular file on top, if it is for the board of `position` or none is given. One in flipsix's
    /// own format is not read until it is asked.
    pub fn open(&mut self, path: &Path, position: Option<&Position>) -> Result<(), BookError> {
        let layer = match BlockReader::open(path).map_err(BookError::in_file(path))? {
            Some(reader) => Layer::OnDisk(reader),
            None => {
                let (file, book) = BookFile::open_existing(path)?;
                Layer::Loaded(memory::with_room_to_spare(Box::new(book)).map_err(BookError::in_file(path))?, Some(file))
            }
        };
        position
            .into_iter()
            .try_for_each(|position| layer.scope().check_fits(position))
            .map_err(BookError::in_file(path))?;
        // A book that is opened again moves to the top.
        self.0.retain(|known| known.path() != Some(path));
        self.0.push(layer);
        Ok(())
    }

    /// Drops the user's books for the board of `position`.
    pub fn close(&mut self, position: &Position) {
        self.0.retain(|layer| !layer.scope().fits(position));
    }

    fn fitting(&self, position: &Position) -> impl Iterator<Item = &Layer> {
        self.0.iter().rev().filter(|layer| layer.scope().fits(position))
    }

    /// The topmost book, of those for the board of `position` if that is given.
    pub fn top(&self, position: Option<&Position>) -> Option<BookSummary<'_>> {
        let layer = self.0.iter().rfind(|layer| position.is_none_or(|position| layer.scope().fits(position)))?;
        let positions = match layer {
            Layer::Loaded(book, _) => book.len(),
            Layer::OnDisk(reader) => reader.len(),
        };
        Some(BookSummary { scope: layer.scope(), positions, path: layer.path() })
    }

    /// Takes out the topmost book for the board of `position`, to be changed and pushed again. With none, it is a new
    /// one.
    pub fn take(&mut self, position: &Position) -> Result<(Book, Option<BookFile>), BookError> {
        let Some(index) = self.0.iter().rposition(|layer| layer.scope().fits(position)) else {
            return Ok((Book::empty(Scope::of(position)), None));
        };
        if let Layer::OnDisk(reader) = &self.0[index] {
            let (file, book) = BookFile::open_existing(reader.path())?;
            book.scope.check_fits(position)?;
            self.0[index] = Layer::Loaded(Box::new(book), Some(file));
        }
        let Layer::Loaded(book, file) = self.0.remove(index) else { unreachable!("the book has just been loaded") };
        Ok((*book, file))
    }

    /// The turns of the topmost of the user's books that has the position.
    fn own_lines(&self, position: &Position) -> Result<Vec<(Line, Value)>, BookError> {
        let mut answers = self.fitting(position).map(|layer| layer.lines(position));
        answers.find(|lines| !lines.as_ref().is_ok_and(Vec::is_empty)).unwrap_or(Ok(Vec::new()))
    }

    /// The book's turns in this position, best first. Without `with_built_in`, only the user's books count.
    pub fn lines(&self, position: &Position, with_built_in: bool) -> Result<Vec<Line>, BookError> {
        let own = self.own_lines(position)?;
        if own.is_empty() && with_built_in {
            return Ok(built_in(position).map(|book| book.lines(position)).unwrap_or_default());
        }
        Ok(own.into_iter().map(|(line, _)| line).collect())
    }

    /// As [`Books::lines`], with each turn followed by the book's best play after it.
    pub fn principal_variations(&self, position: &Position, with_built_in: bool) -> Result<Vec<Line>, BookError> {
        let mut lines = self.lines(position, with_built_in)?;
        for line in &mut lines {
            while let Some(mut later) = position.after(&line.moves) {
                let pass = later.play(Move::Pass).ok().map(|()| Move::Pass);
                let Some(best) = self.lines(&later, with_built_in)?.into_iter().next() else { break };
                line.moves.extend(pass.into_iter().chain(best.moves));
            }
        }
        Ok(lines)
    }

    /// A turn to play in place of a search within `limits`. A damaged book gives none, so that the
    /// search finds one.
    pub fn pick(
        &self,
        position: &Position,
        settings: &Settings,
        limits: Limits,
        random: &mut fastrand::Rng,
    ) -> Option<Line> {
        let mut lines = self.own_lines(position).inspect_err(|error| log::warn!("{error}")).ok()?;
        if lines.is_empty() {
            let book =
                built_in(position).filter(|book| choice::beats_search(book, position, limits, settings.threads))?;
            lines = book.valued_lines(position);
        }
        choice::vary(lines, Scope::of(position), settings.variety, random)
    }
}
