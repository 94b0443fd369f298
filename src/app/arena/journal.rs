//! The results file while games are added to it.

use std::fs::{File, TryLockError};
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::results::{self, Absorbed, Results};
use crate::record::results::{Header, Played};
use crate::record::{Contents, Target};

/// A results file that is locked against other matches and open for more games.
pub struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Starts the file, or adds to `results` the games that it holds. With `force`, a file that is not this
    /// match's starts afresh.
    pub fn open(path: &Path, force: bool, results: &mut Results) -> anyhow::Result<Journal> {
        let file = Journal::resume(path, force, results).with_context(|| format!("cannot use {}", path.display()))?;
        Ok(Journal { file, path: path.to_owned() })
    }

    fn resume(path: &Path, force: bool, results: &mut Results) -> anyhow::Result<File> {
        ensure!(path.is_file() || !path.exists(), "it is not a regular file");
        Target::new(path, Contents::MatchResults).force(force).prepare_to_resume()?;
        let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        // A file system without locks is no reason to refuse.
        ensure!(!matches!(file.try_lock(), Err(TryLockError::WouldBlock)), "another match is writing to it");
        let mut lines = BufReader::new(&file);
        let first = results::first_line(&mut lines)?;
        let (version, setup, programs) = (results.setup.version(), results.setup.clone(), results.programs.clone());
        let header = serde_json::to_string(&Header { version, setup, programs })? + "\n";
        if let Some(missing) = header.as_bytes().strip_prefix(first.as_slice()).filter(|rest| !rest.is_empty()) {
            file.write_all(missing)?;
            return Ok(file);
        }
        let is_given_up = force && Results::new(results.setup.clone()).absorb(first.as_slice()).is_err();
        let Absorbed { length, ends_a_line } = if is_given_up {
            Absorbed { length: 0, ends_a_line: true }
        } else {
            results.absorb(first.as_slice().chain(lines))?
        };
        // A file without games starts afresh, so that it names the programs that will play them.
        let length = if results.games.is_empty() { 0 } else { length };
        file.set_len(length)?;
        file.seek(SeekFrom::End(0))?;
        if length == 0 {
            file.write_all(header.as_bytes())?;
        } else if !ends_a_line {
            file.write_all(b"\n")?;
        }
        Ok(file)
    }

    /// One unbuffered write, so that a kill cannot lose the game.
    pub fn append(&mut self, game: &Played) -> anyhow::Result<()> {
        let line = serde_json::to_string(game)? + "\n";
        self.file.write_all(line.as_bytes()).with_context(|| format!("cannot write to {}", self.path.display()))
    }
}
