//! Saves a collection to a file, one record at a time.

use std::io::Write;
use std::path::Path;

use super::file::{check_keeps_moves, lacks_moves};
use super::{FileKind, Format, Losses, OutputFile, Record, RecordError, Writer};
use crate::system::files::AtomicFile;

/// A collection that is to replace a file, in the format that its extension names. Memory use does not grow with it.
/// The file is unchanged until [`Saver::finish`] succeeds.
///
/// ```
/// use flipsix::record::{self, Saver};
///
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("games.sgf");
/// let mut saver = Saver::create(&path, false)?;
/// for game in ["f5d6c3", "f5f6"] {
///     saver.add(&record::parse(game)?)?;
/// }
/// assert!(saver.finish()?.is_empty());
/// assert_eq!(record::load(&path, 2)?.game().moves().len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Saver {
    target: OutputFile,
    draft: AtomicFile,
    format: Format,
    writer: Writer,
    count: usize,
    losses: Losses,
    /// Whether some record has moves that were not written.
    lacks_moves: bool,
}

impl Saver {
    /// Starts a collection. With `force`, it replaces whatever the file holds.
    ///
    /// # Errors
    /// When the extension names no format, or the file cannot be written or holds something else than games.
    pub fn create(path: &Path, force: bool) -> Result<Saver, RecordError> {
        let format = Format::of_path(path).map_err(|cause| RecordError::in_file(path.display(), cause))?;
        let target = OutputFile::new(path, FileKind::of_records(format)).force(force);
        let draft = target.draft().map_err(|error| RecordError::in_file(path.display(), error))?;
        let (writer, losses) = (Writer::new(format), Losses::default());
        Ok(Saver { target, draft, format, writer, count: 0, losses, lacks_moves: false })
    }

    /// Appends a record.
    ///
    /// # Errors
    /// When the format cannot hold the game, or the disk is full.
    pub fn add(&mut self, record: &Record) -> Result<(), RecordError> {
        let (mut text, path) = (String::new(), self.target.path().display());
        let refused =
            |error: RecordError| RecordError::in_file(&path, format!("game {}: {}", self.count + 1, error.cause));
        self.losses |= self.writer.write(record, &mut text).map_err(refused)?;
        self.draft.write_all(text.as_bytes()).map_err(|error| RecordError::in_file(&path, error))?;
        self.lacks_moves |= lacks_moves(record, self.format);
        self.count += 1;
        Ok(())
    }

    /// Replaces the file, and returns what the format could not keep.
    ///
    /// # Errors
    /// When the file cannot be written. Without `force`, also when it holds more games than were added, or variations
    /// that would be lost.
    pub fn finish(self) -> Result<Losses, RecordError> {
        let Saver { target, draft, format, count, losses, lacks_moves, .. } = self;
        let checked = if lacks_moves { check_keeps_moves(&target, format) } else { Ok(()) };
        let saved = checked.and_then(|()| target.commit(draft, count));
        saved.map(|()| losses).map_err(|error| RecordError::in_file(target.path().display(), error))
    }
}
