//! A book that a command changes: its searches on all cores, its progress bar, and its saves.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use crate::analysis::{Book, BookBuilder, BookError, BookFile, BuildError};
use crate::app::batch::exit::INTERRUPTED;
use crate::app::batch::messages::{progress_bar, warn};
use crate::app::child::stop_on_interrupt;
use crate::engine::Engine;
use crate::search::{Limits, StopToken};

/// As [`BookFile::open`], but refuses a book that cannot take new lines.
pub fn open_for_adding(path: &Path) -> Result<(BookFile, Option<Book>), BookError> {
    let (file, book) = BookFile::open(path)?;
    book.iter().try_for_each(|book| book.scope.check_sized()).map_err(BookError::in_file(path))?;
    Ok((file, book))
}

pub struct Workshop {
    pub book: Book,
    file: BookFile,
    /// Set by Ctrl-C, once searches have begun.
    stop: Option<StopToken>,
}

impl Workshop {
    /// Fails at once if the book could not be saved.
    pub fn new(file: BookFile, book: Book) -> anyhow::Result<Workshop> {
        file.check_writable(&book)?;
        Ok(Workshop { book, file, stop: None })
    }

    /// Runs `work`, which is to finish `total` positions, and saves the book now and then meanwhile.
    pub fn build(
        &mut self,
        (engines, limits): (&mut [Engine], Limits),
        total: usize,
        work: impl FnOnce(&mut BookBuilder<'_>, &mut Book) -> Result<(), BuildError>,
    ) -> anyhow::Result<()> {
        let (bar, stop) = (progress_bar(Some(total), "positions"), &*self.stop.get_or_insert_with(stop_on_interrupt));
        let progress = &mut |book: &mut Book, done: usize| {
            bar.set_position(done as u64);
            self.file.checkpoint(book)
        };
        let before = self.book.len();
        let result = work(&mut BookBuilder { engines, limits, stop, progress }, &mut self.book);
        bar.finish_and_clear();
        if result.is_err() && self.book.len() > before {
            // Keep what was finished. If the save is what failed, its error is the one in `result`.
            self.file.save(&mut self.book).ok();
        }
        Ok(result?)
    }

    pub fn is_interrupted(&self) -> bool {
        self.stop.as_ref().is_some_and(StopToken::is_stopped)
    }

    /// Saves the book, and prints its size.
    pub fn finish(mut self) -> anyhow::Result<ExitCode> {
        self.file.save(&mut self.book)?;
        writeln!(io::stdout(), "positions={}", self.book.len())?;
        if self.is_interrupted() {
            warn("interrupted; the book has all that was finished");
            return Ok(INTERRUPTED.into());
        }
        Ok(ExitCode::SUCCESS)
    }
}
