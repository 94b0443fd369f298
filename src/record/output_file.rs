//! Overwrite protection. Records, data and reports are all written through here, so that a file is not replaced by one
//! that holds less.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{FileKind, Hint, Reader, Record};
use crate::system::files::{self, AtomicFile};

/// A file that is about to be written, with the kind of its new contents.
#[derive(Clone, Debug)]
pub struct OutputFile {
    path: PathBuf,
    contents: FileKind,
    /// The command's `--force`, or `None` if it has no such flag.
    force: Option<bool>,
    is_input: bool,
}

impl OutputFile {
    pub fn new(path: &Path, contents: FileKind) -> OutputFile {
        OutputFile { path: path.to_owned(), contents, force: None, is_input: false }
    }

    /// Sets the command's `--force`, which turns off every check.
    pub fn force(self, force: bool) -> OutputFile {
        OutputFile { force: Some(force), ..self }
    }

    /// Says whether the command also reads its input from this file. If so, overwriting is refused when the file has
    /// text besides its games, which would be lost.
    pub fn also_input(self, is_input: bool) -> OutputFile {
        OutputFile { is_input, ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the checks apply: writing would replace an existing file, and `--force` was not given.
    pub fn is_protected(&self) -> bool {
        self.force != Some(true) && files::is_replaced(&self.path)
    }

    /// Fails with `reason` if [`OutputFile::is_protected`], and otherwise does nothing.
    pub fn refuse(&self, reason: impl std::fmt::Display) -> io::Result<()> {
        let advice = if self.force.is_some() { ", or --force" } else { "" };
        if self.is_protected() { Err(io::Error::other(format!("{reason}; use another name{advice}"))) } else { Ok(()) }
    }

    /// Fails if the existing file holds another kind of contents that would be lost, such as games where weights are to
    /// be written. Call it before any work is done.
    pub fn check_kind(&self) -> io::Result<()> {
        self.check(None)
    }

    /// As [`OutputFile::check_kind`], and refuses a file with more records than the `count` to be written.
    pub fn check_count(&self, count: usize) -> io::Result<()> {
        self.check(Some(count))
    }

    fn check(&self, count: Option<usize>) -> io::Result<()> {
        if !self.is_protected() {
            return Ok(());
        }
        let old = FileKind::of_file(&self.path)?;
        match (&old, &self.contents) {
            (FileKind::Other | FileKind::Log, _) => Ok(()),
            (FileKind::Games | FileKind::Positions, FileKind::Games) | (FileKind::Positions, FileKind::Positions) => {
                count.map_or(Ok(()), |count| self.check_records(&old, count))
            }
            (old, new) if old == new => Ok(()),
            _ => self.refuse(format_args!("it holds {old}, which would be lost")),
        }
    }

    /// Refuses a file with more than `count` records. Broken games count, since their owner can still repair them.
    fn check_records(&self, old: &FileKind, count: usize) -> io::Result<()> {
        let mut reader = self.reader()?;
        for (index, found) in reader.by_ref().enumerate() {
            match found {
                _ if index == count => {
                    return self.refuse(format_args!("it holds more {old} than the {count} that would replace them"));
                }
                Err(error) if error.ends_the_file() => {
                    return self.refuse(format_args!("not all of its {old} can be read: {}", error.cause()));
                }
                Ok(record) if self.contents == FileKind::Positions && !record.game.history().is_empty() => {
                    return self.refuse("it holds games, which would be lost");
                }
                _ => {}
            }
        }
        match reader.first_remark().filter(|_| self.is_input) {
            Some(line) => self.refuse(format_args!("line {line} has text besides the games, which would be lost")),
            None => Ok(()),
        }
    }

    fn reader(&self) -> io::Result<Reader<'static>> {
        Ok(Reader::new("", files::open_regular(&self.path)?, Hint::default()))
    }

    /// Game `number` of the existing file, if [`OutputFile::is_protected`] and that game can be read.
    pub fn game(&self, number: usize) -> Option<Record> {
        self.is_protected().then(|| self.reader().ok()?.game(number).ok())?
    }

    /// The readable games of the existing file, if [`OutputFile::is_protected`].
    pub fn games(&self) -> impl Iterator<Item = Record> {
        self.is_protected().then(|| self.reader().ok()).flatten().into_iter().flatten().flatten()
    }

    /// Creates the temporary file that [`OutputFile::commit`] will move into place.
    pub fn draft(&self) -> io::Result<AtomicFile> {
        let draft = AtomicFile::create(&self.path)?;
        self.check_kind().map(|()| draft)
    }

    /// Replaces the file with `draft`, which holds `count` records, unless [`OutputFile::check_count`] refuses.
    pub fn commit(&self, mut draft: AtomicFile, count: usize) -> io::Result<()> {
        // Skip the check if the new records equal the old file byte for byte, as when a command is run again. Comparing
        // is much faster than parsing the old file.
        if !(self.contents.is_records() && draft.equals_target()?) {
            self.check_count(count)?;
        }
        draft.commit()
    }

    /// Writes one record or one data file atomically. A device or a pipe is written directly. A pipe that has no reader
    /// is an error, unless `may_wait`.
    pub fn write(&self, bytes: &[u8], may_wait: bool) -> io::Result<()> {
        if let Some(mut stream) = files::open_stream(&self.path, may_wait)? {
            return stream.write_all(bytes);
        }
        let mut draft = AtomicFile::create(&self.path)?;
        draft.write_all(bytes)?;
        self.commit(draft, 1)
    }

    /// Checks the file for a run that will append to it. A file of another kind is refused, or with `--force` emptied.
    pub fn prepare_to_resume(&self) -> io::Result<()> {
        self.check_kind()?;
        let is_forced = self.force == Some(true) && files::is_replaced(&self.path);
        if is_forced && FileKind::of_file(&self.path)? != self.contents {
            File::create(&self.path)?;
        }
        Ok(())
    }
}
