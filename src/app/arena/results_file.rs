//! Opens a results file, new or resumed, and appends games to it.

use std::fs::{File, TryLockError};
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::results::{self, LoadedPrefix, MatchResults};
use crate::record::results::{MatchGame, ResultsHeader};
use crate::record::{FileKind, OutputFile};

/// A results file that is locked against other matches and open for more games.
pub struct ResultsFile {
    file: File,
    path: PathBuf,
}

impl ResultsFile {
    /// Creates the file, or loads its games into `results`. A file that holds anything but this match is an error,
    /// or is overwritten if `force` is set.
    pub fn open(path: &Path, force: bool, results: &mut MatchResults) -> anyhow::Result<ResultsFile> {
        let file =
            ResultsFile::resume(path, force, results).with_context(|| format!("cannot use {}", path.display()))?;
        Ok(ResultsFile { file, path: path.to_owned() })
    }

    fn resume(path: &Path, force: bool, results: &mut MatchResults) -> anyhow::Result<File> {
        ensure!(path.is_file() || !path.exists(), "it is not a regular file");
        OutputFile::new(path, FileKind::MatchResults).force(force).prepare_to_resume()?;
        let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        // Fail only if another process holds the lock. Other errors are ignored, as some file systems have no locks.
        ensure!(!matches!(file.try_lock(), Err(TryLockError::WouldBlock)), "another match is writing to it");
        let mut lines = BufReader::new(&file);
        let first_line = results::first_line(&mut lines)?;
        let (version, setup, programs) = (results.setup.version(), results.setup.clone(), results.programs.clone());
        let header = serde_json::to_string(&ResultsHeader { version, setup, programs })? + "\n";
        // The file is empty, or an earlier run was killed while writing this same header: complete the header.
        if let Some(missing) = header.as_bytes().strip_prefix(first_line.as_slice()).filter(|rest| !rest.is_empty()) {
            file.write_all(missing)?;
            return Ok(file);
        }
        let must_overwrite = force && MatchResults::new(results.setup.clone()).load(first_line.as_slice()).is_err();
        let LoadedPrefix { length, ends_with_newline } = if must_overwrite {
            LoadedPrefix { length: 0, ends_with_newline: true }
        } else {
            results.load(first_line.as_slice().chain(lines))?
        };
        // A file without games gets a new header, with the checksums of the programs that are about to play.
        let length = if results.games.is_empty() { 0 } else { length };
        file.set_len(length)?;
        file.seek(SeekFrom::End(0))?;
        if length == 0 {
            file.write_all(header.as_bytes())?;
        } else if !ends_with_newline {
            file.write_all(b"\n")?;
        }
        Ok(file)
    }

    /// Adds a game with one unbuffered write, so that killing the process cannot lose it.
    pub fn append(&mut self, game: &MatchGame) -> anyhow::Result<()> {
        let line = serde_json::to_string(game)? + "\n";
        self.file.write_all(line.as_bytes()).with_context(|| format!("cannot write to {}", self.path.display()))
    }
}
