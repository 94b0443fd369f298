//! The one check through which records, data and reports are written: nothing that a user stored is replaced by less.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Contents, Hint, Reader, Record};
use crate::system::files::{self, AtomicFile};

/// A file that is about to be written, and what with.
#[derive(Clone, Debug)]
pub struct Target {
    path: PathBuf,
    contents: Contents,
    /// `None` where the user has no way to ask for it.
    force: Option<bool>,
    is_input: bool,
}

impl Target {
    pub fn new(path: &Path, contents: Contents) -> Target {
        Target { path: path.to_owned(), contents, force: None, is_input: false }
    }

    /// Takes a command's `--force`, which lifts every refusal.
    pub fn force(self, force: bool) -> Target {
        Target { force: Some(force), ..self }
    }

    /// Says that the records come from this very file, whose other text would not be written back.
    pub fn being_input(self, is_input: bool) -> Target {
        Target { is_input, ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether there is a file to lose, and the user has not given it up.
    pub fn is_guarded(&self) -> bool {
        self.force != Some(true) && files::is_replaced(&self.path)
    }

    /// Fails with `reason`, if the file is guarded.
    pub fn refuse(&self, reason: impl std::fmt::Display) -> io::Result<()> {
        let way_out = if self.force.is_some() { ", or --force" } else { "" };
        if self.is_guarded() { Err(io::Error::other(format!("{reason}; use another name{way_out}"))) } else { Ok(()) }
    }

    /// Refuses a file of another kind. Call it before any work is done.
    pub fn check_kind(&self) -> io::Result<()> {
        self.check(None)
    }

    /// As [`Target::check_kind`], and refuses a file with more records than the `count` to be written.
    pub fn check_count(&self, count: usize) -> io::Result<()> {
        self.check(Some(count))
    }

    fn check(&self, count: Option<usize>) -> io::Result<()> {
        if !self.is_guarded() {
            return Ok(());
        }
        let old = Contents::of_file(&self.path)?;
        match (&old, &self.contents) {
            (Contents::Other | Contents::Log, _) => Ok(()),
            (Contents::Games | Contents::Positions, Contents::Games) | (Contents::Positions, Contents::Positions) => {
                count.map_or(Ok(()), |count| self.check_records(&old, count))
            }
            (old, new) if old == new => Ok(()),
            _ => self.refuse(format_args!("it holds {old}, which would be lost")),
        }
    }

    /// A broken game counts, since its owner can still mend it.
    fn check_records(&self, old: &Contents, count: usize) -> io::Result<()> {
        let mut reader = self.reader()?;
        for (index, found) in reader.by_ref().enumerate() {
            match found {
                _ if index == count => {
                    return self.refuse(format_args!("it holds more {old} than the {count} that would replace them"));
                }
                Err(error) if error.ends_the_file() => {
                    return self.refuse(format_args!("not all of its {old} can be read: {}", error.cause()));
                }
                Ok(record) if self.contents == Contents::Positions && !record.game.history().is_empty() => {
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

    /// Game `number` of the file, if it is guarded and has a good one.
    pub fn game(&self, number: usize) -> Option<Record> {
        self.is_guarded().then(|| self.reader().ok()?.game(number).ok())?
    }

    /// Starts the new file, which stays nameless until [`Target::commit`].
    pub fn draft(&self) -> io::Result<AtomicFile> {
        let draft = AtomicFile::create(&self.path)?;
        self.check_kind().map(|()| draft)
    }

    /// Puts a draft with `count` records in the file's place.
    pub fn commit(&self, mut draft: AtomicFile, count: usize) -> io::Result<()> {
        // Comparing bytes is much quicker than reading games, and a repeated run is common.
        if !(self.contents.is_records() && draft.equals_target()?) {
            self.check_count(count)?;
        }
        draft.commit()
    }

    /// Writes one record or one data file, whole or not at all. A device or a pipe is written
    /// straight into; unless it `may_wait`, a pipe that nobody reads is an error.
    pub fn write(&self, bytes: &[u8], may_wait: bool) -> io::Result<()> {
        if let Some(mut stream) = files::open_stream(&self.path, may_wait)? {
            return stream.write_all(bytes);
        }
        let mut draft = AtomicFile::create(&self.path)?;
        draft.write_all(bytes)?;
        self.commit(draft, 1)
    }

    /// Makes way for a run that goes on from what the file holds: with `--force`, a file of another
    /// kind is emptied.
    pub fn prepare_to_resume(&self) -> io::Result<()> {
        self.check_kind()?;
        let is_forced = self.force == Some(true) && files::is_replaced(&self.path);
        if is_forced && Contents::of_file(&self.path)? != self.contents {
            File::create(&self.path)?;
        }
        Ok(())
    }
}
