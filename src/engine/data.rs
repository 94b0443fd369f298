//! The weights and books that an engine uses.

use std::io::Read;
use std::path::Path;

use super::Engine;
use crate::base::GameKind;
use crate::base::datafile::{self, DataError, Frame};
use crate::book::{self, Book, BookError};
use crate::connect6;
use crate::game::Position;
use crate::search::{Level, Limits, Line, TranspositionTable};
use crate::system::{files, memory};

impl Engine {
    /// Reads weights that `flipsix train` wrote, to use in place of the built-in ones of that kind. Or reads a book in
    /// any format of [`Book::read`], and lays it over the engine's other books.
    ///
    /// ```
    /// let error = flipsix::Engine::default().load_data(&b"a shopping list"[..]).unwrap_err();
    /// assert_eq!(error.to_string(), "not a flipsix weights, book or training file");
    /// ```
    ///
    /// # Errors
    /// When the file is damaged, of another kind, or too large for the limit or the memory. Nothing changes then.
    pub fn load_data(&mut self, file: impl Read) -> Result<(), DataError> {
        let (head, file) = datafile::peek(file)?;
        self.loading(|engine| {
            if book::is_book(&head) {
                return Book::read(file).and_then(memory::with_room_to_spare).map(|book| engine.use_book(book));
            }
            let frame = Frame::read_single(file)?;
            if frame.is_for(GameKind::Connect6) { engine.connect6.load(frame) } else { engine.reversi.load(frame) }
        })
    }

    /// As [`Engine::load_data`], but a book in flipsix's own format stays on disk, so that it opens at once at any
    /// size.
    ///
    /// # Errors
    /// As [`Engine::load_data`].
    pub fn load_file(&mut self, path: &Path) -> Result<(), BookError> {
        let (head, file) = files::open(path).and_then(datafile::peek).map_err(BookError::in_file(path))?;
        if book::is_book(&head) && files::is_regular(path) {
            return self.loading(|engine| engine.books.open(path, None));
        }
        self.load_data(file).map_err(BookError::in_file(path))
    }

    fn loading<E>(&mut self, load: impl FnOnce(&mut Engine) -> Result<(), E>) -> Result<(), E> {
        self.workers.release_helpers();
        // Reserves the transposition table's memory during the load, so that a large book cannot take it.
        let _room_for_table = self.table.is_none().then(|| TranspositionTable::new(self.settings.hash_mib));
        load(self).map(|()| self.clear())
    }

    /// Lays `book` over the engine's other books. Those still answer in the positions that it lacks.
    pub fn use_book(&mut self, book: Book) {
        self.books.push(book, None);
    }

    /// The book's turns in this position, best first. There are none out of the book, or where its file is damaged.
    ///
    /// ```
    /// # use flipsix::*;
    /// let mut game = Game::new(GameKind::Reversi, 8)?;
    /// game.play_text("f5")?;
    /// assert_eq!(Engine::default().book(game.position()).len(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn book(&self, position: &Position) -> Vec<Line> {
        self.books.lines(position, true).inspect_err(|error| log::warn!("{error}")).unwrap_or_default()
    }

    /// A turn from the book in place of a search within `limits`, if the settings allow one.
    pub(super) fn book_turn(&mut self, position: &Position, limits: Limits) -> Option<Line> {
        let level = self.settings.level;
        let level_allows = match position {
            Position::Reversi(_) => level == Level::Max,
            Position::Connect6(position) => connect6::Player::searches(level, position),
        };
        (self.settings.book && level_allows)
            .then(|| self.books.pick(position, &self.settings, limits, &mut self.random))?
    }
}
