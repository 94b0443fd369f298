//! A book's own file, which keeps its changes.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::error::BookError;
use super::formats::{self, BookFormat};
use super::table::Book;
use crate::base::datafile::DataError;
use crate::record::OutputFile;
use crate::system::Instant;
use crate::system::files::{self, AtomicFile, Stamp};

/// Long work is saved this often, or less often if saving would take more than a `SAVE_SHARE`th of the time.
const SAVE_INTERVAL: Duration = Duration::from_secs(5);
const SAVE_SHARE: u32 = 20;

/// The file of a book that is being changed. A save is atomic, so a crash leaves the old file whole. What another
/// process has saved there meanwhile is merged in, and not lost.
///
/// ```
/// # use flipsix::{*, analysis::*};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("mine.book");
/// let (mut file, book) = BookFile::open(&path)?;
/// let mut book = book.map_or_else(|| Book::new(GameKind::Reversi, 8), Ok)?;
/// file.save(&mut book)?;
/// assert!(BookFile::open(&path)?.1.is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct BookFile {
    path: PathBuf,
    /// `None` for a format that is only read.
    format: Option<BookFormat>,
    /// The file as this process last read or wrote it.
    stamp: Option<Stamp>,
    /// When that was, and how long after it the next checkpoint is due.
    saved: Instant,
    interval: Duration,
}

impl BookFile {
    /// Reads the whole book at `path`, in any format. There is none yet if the file is missing or empty; it will then
    /// be in Edax's format if its name ends in `.dat`.
    ///
    /// # Errors
    /// When the file is no book, is damaged, or does not fit in memory.
    pub fn open(path: &Path) -> Result<(BookFile, Option<Book>), BookError> {
        let mut file = BookFile::replacing(path, BookFormat::for_new_file(path));
        if file.stamp.is_none() {
            return Ok((file, None));
        }
        let read = || formats::read(files::open_regular(path)?);
        let (book, format) = read().map_err(BookError::in_file(path))?;
        file.format = format;
        Ok((file, Some(book)))
    }

    /// A file whose present contents are to be replaced unread.
    pub(crate) fn replacing(path: &Path, format: BookFormat) -> BookFile {
        BookFile {
            path: path.to_owned(),
            format: Some(format),
            stamp: Stamp::of(path),
            saved: Instant::now(),
            interval: SAVE_INTERVAL,
        }
    }

    /// As [`BookFile::open`], for a book that must be there.
    pub(crate) fn open_existing(path: &Path) -> Result<(BookFile, Book), BookError> {
        files::open_regular(path).map_err(BookError::in_file(path))?;
        let (file, book) = BookFile::open(path)?;
        Ok((file, book.ok_or(DataError::Foreign).map_err(BookError::in_file(path))?))
    }

    /// The file's name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Tells, before any long work, whether [`BookFile::save`] would be refused.
    ///
    /// # Errors
    /// When the file cannot be written, or its format cannot hold `book`.
    pub fn check_writable(&self, book: &Book) -> Result<(), BookError> {
        self.draft(book).map(drop).map_err(BookError::in_file(&self.path))
    }

    fn draft(&self, book: &Book) -> Result<(BookFormat, AtomicFile), BookError> {
        let only_read = || BookError::Unsuitable("this format is only read; merge it into a new book".to_owned());
        let format = self.format.ok_or_else(only_read)?;
        format.check_holds(book)?;
        Ok((format, AtomicFile::create(&self.path)?))
    }

    /// Writes `book` in the file's format.
    ///
    /// # Errors
    /// When the file cannot be written. It is unchanged then.
    pub fn save(&mut self, book: &mut Book) -> Result<(), BookError> {
        let _lock = files::lock_folder_of(&self.path);
        if Stamp::of(&self.path) != self.stamp
            && let (_, Some(saved)) = BookFile::open(&self.path)?
        {
            book.merge(&saved).map_err(BookError::in_file(&self.path))?;
        }
        let write = || {
            let (format, mut draft) = self.draft(book)?;
            book.write(format, &mut draft)?;
            Ok::<_, BookError>(draft.commit()?)
        };
        write().map_err(BookError::in_file(&self.path))?;
        (self.stamp, self.saved) = (Stamp::of(&self.path), Instant::now());
        Ok(())
    }

    /// Backs up and saves `book` if the last save is long enough ago. Call it often during long work.
    ///
    /// # Errors
    /// As [`BookFile::save`].
    pub fn checkpoint(&mut self, book: &mut Book) -> Result<(), BookError> {
        if self.saved.elapsed() >= self.interval {
            let started = Instant::now();
            book.back_up()?;
            self.save(book)?;
            self.interval = SAVE_INTERVAL.max(started.elapsed() * SAVE_SHARE);
        }
        Ok(())
    }
}

impl Book {
    /// Writes a copy of the book to `path`, by default in the format that its extension names.
    ///
    /// # Errors
    /// When the format cannot hold the book, or the file cannot be written. Unless `force` is set, also when the file
    /// is of another kind, or a book with a position that this one lacks. It is unchanged then.
    pub fn export(&self, path: &Path, format: Option<BookFormat>, force: bool) -> Result<(), BookError> {
        let format = format.unwrap_or_else(|| BookFormat::of_path(path));
        let target = OutputFile::new(path, format.file_kind(self)).force(force);
        let export = || {
            format.check_holds(self)?;
            if let Some(stream) = files::open_stream(path, true)? {
                let mut stream = io::BufWriter::new(stream);
                return self.write(format, &mut stream).and_then(|_| Ok(stream.flush()?));
            }
            let mut draft = target.draft()?;
            if format != BookFormat::Sgf && target.is_protected() {
                self.check_covers(&target)?;
            }
            let records = self.write(format, &mut draft)?;
            Ok(target.commit(draft, records)?)
        };
        export().map_err(BookError::in_file(path))
    }

    fn check_covers(&self, target: &OutputFile) -> Result<(), BookError> {
        let old = match Book::read(files::open_regular(target.path())?) {
            Ok(old) => old,
            Err(DataError::Foreign) => return Ok(()),
            Err(error) => return Ok(target.refuse(format_args!("it holds a book that cannot be read ({error})"))?),
        };
        let shares_keys = self.scope.takes(old.scope);
        match old.entries().filter(|&(key, _)| !shares_keys || self.index_of(key).is_none()).count() {
            0 => Ok(()),
            lost => Ok(target.refuse(format_args!("it holds a book, {lost} of whose positions would be lost"))?),
        }
    }
}
