//! Saving a game and resuming it, without overwriting anything else unasked.

use std::fs;
use std::path::{Path, PathBuf};

use crate::game::Game;
use crate::record::{self, FileKind, Hint, Losses, OutputFile, Reader, Record, RecordError};

#[derive(Default)]
pub struct SaveFiles {
    /// The record that was resumed. Its players' names and comments are kept when the game is saved.
    resumed: Option<Record>,
    /// The files that hold only this game, and so may be overwritten without asking. The most recently used is last.
    own_files: Vec<PathBuf>,
    /// The file of `--save`, if `--force` allows replacing whatever it holds.
    forced: Option<PathBuf>,
}

impl SaveFiles {
    pub fn force(&mut self, path: &Path) {
        self.forced = Some(path.to_owned());
    }

    /// Whether the file may be replaced if the player agrees. A collection, or data of another kind, may not.
    pub fn may_replace(&self, path: &Path) -> bool {
        OutputFile::new(path, FileKind::Games).check_count(1).is_ok()
    }

    /// Loads game `number` of a file, counting from 1.
    pub fn resume(&mut self, path: &Path, number: usize) -> Result<&Record, RecordError> {
        let record = self.resumed.insert(record::load(path, number)?);
        if record.dropped.is_empty() && Reader::open(path, Hint::default())?.nth(1).is_none() {
            self.own_files.push(path.to_owned());
        }
        Ok(record)
    }

    pub fn is_resumed(&self) -> bool {
        self.resumed.is_some()
    }

    pub fn latest_file(&self) -> Option<&Path> {
        self.own_files.last().map(PathBuf::as_path)
    }

    /// Whether saving to `path` would replace something other than this game.
    pub fn would_overwrite(&self, path: &Path) -> bool {
        let target = fs::canonicalize(path).ok();
        path.is_file() && self.own_files.iter().all(|own| fs::canonicalize(own).ok() != target)
    }

    pub fn save(&mut self, path: &Path, game: &Game) -> Result<Losses, RecordError> {
        let record = self.resumed.as_ref().map_or_else(|| Record::new(game.clone()), |old| old.with_game(game));
        let losses = record::save_as(path, None, &record, (self.forced.as_deref() == Some(path)).then_some(true))?;
        self.own_files.retain(|own| own != path);
        self.own_files.push(path.to_owned());
        Ok(losses)
    }
}

/// Reads a file name typed at the prompt as a shell would: quotes round it are dropped, and `~/` is the home folder.
pub fn parse_path(text: &str) -> PathBuf {
    let unquoted = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    let text = unquoted.unwrap_or(text);
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    }
}
