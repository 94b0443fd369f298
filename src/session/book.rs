//! The session's books: looking in them, and changing the user's own.

use std::path::Path;

use super::Session;
use crate::analysis::{BookBuilder, BuildError};
use crate::book::{Book, BookError, BookFile, BookFormat, BookSummary, Scope};
use crate::search::{Limits, Line, StopToken};
use crate::system::files;

impl Session {
    /// The book's turns here, best first.
    pub fn book(&self) -> Result<Vec<Line>, BookError> {
        self.engine.books.lines(self.position(), true)
    }

    /// The book's turns here, each with its best line, unless the book is switched off.
    pub fn book_hints(&self, with_built_in: bool) -> Result<Vec<Line>, BookError> {
        if self.options.settings.book {
            self.engine.books.principal_variations(self.position(), with_built_in)
        } else {
            Ok(Vec::new())
        }
    }

    /// The user's own book for this board: the one that was given last.
    pub fn own_book(&self) -> Option<BookSummary<'_>> {
        self.engine.books.top(Some(self.position()))
    }

    /// Makes the book at `path` the user's own. If there is none yet, it is one for this board, and the first change
    /// makes the file.
    pub fn open_book(&mut self, path: &Path) -> Result<(), BookError> {
        if files::Stamp::of(path).is_some() {
            return self.engine.books.open(path, Some(self.game.position()));
        }
        let (book, (file, _)) = (Book::empty(Scope::of(self.position())), BookFile::open(path)?);
        file.check_writable(&book).map(|()| self.engine.books.push(book, Some(file)))
    }

    /// Makes `book` the only one of the user's for this board, or with `None` leaves none.
    pub fn replace_books(&mut self, book: Option<(Book, Option<BookFile>)>) {
        self.engine.books.close(self.game.position());
        book.into_iter().for_each(|(book, file)| self.engine.books.push(book, file));
    }

    /// Changes the user's own book, which is made if need be, and saves it if it has a file. The builder searches
    /// within `limits`.
    pub fn edit_book(
        &mut self,
        limits: Limits,
        stop: &StopToken,
        edit: impl FnOnce(&mut BookBuilder<'_>, &mut Book) -> Result<(), BuildError>,
    ) -> Result<(), BuildError> {
        let had_book = self.own_book().is_some();
        if let Some(path) = self.default_book.clone().filter(|_| !had_book) {
            files::create_folder_of(&path).map_err(BookError::in_file(&path))?;
            self.open_book(&path)?;
        }
        let (mut book, mut file) = self.engine.books.take(self.game.position())?;
        let work = || {
            if let Some(file) = &file {
                files::create_folder_of(file.path()).map_err(BookError::in_file(file.path()))?;
                file.check_writable(&book)?;
            }
            let progress = &mut |book: &mut Book, _| file.iter_mut().try_for_each(|file| file.checkpoint(book));
            let engines = std::slice::from_mut(&mut self.engine);
            edit(&mut BookBuilder { engines, limits, stop, progress }, &mut book)?;
            Ok(file.iter_mut().try_for_each(|file| file.save(&mut book))?)
        };
        let result: Result<(), BuildError> = work();
        if had_book || result.is_ok() || !book.is_empty() {
            self.engine.books.push(book, file);
        }
        result
    }

    /// Reads the whole of the user's own book for `look`.
    pub fn with_own_book<T>(
        &mut self,
        look: impl FnOnce(&mut Book, &mut Option<BookFile>) -> Result<T, BookError>,
    ) -> Result<T, BookError> {
        if self.own_book().is_none() {
            return Err(BookError::Unsuitable(format!(
                "there is no book of your own for {}",
                Scope::of(self.position())
            )));
        }
        let (mut book, mut file) = self.engine.books.take(self.game.position())?;
        let result = look(&mut book, &mut file);
        self.engine.books.push(book, file);
        result
    }

    /// Writes the user's own book to `path`. A book that had no file keeps its changes there from now on.
    pub fn save_book(&mut self, path: &Path, format: BookFormat, force: bool) -> Result<(), BookError> {
        self.with_own_book(|book, file| match file {
            Some(file) if file.path() == path => file.save(book),
            _ => {
                book.export(path, Some(format), force)?;
                if file.is_none() && format != BookFormat::Sgf && files::is_regular(path) {
                    *file = Some(BookFile::replacing(path, format));
                }
                Ok(())
            }
        })
    }
}
