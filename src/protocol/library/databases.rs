//! Reads record files into the explorer: all of their games or none, and each file once.

use std::borrow::Borrow;
use std::path::Path;
use std::sync::Arc;

use super::fingerprint::Fingerprint;
use super::load_error::LoadError;
use crate::analysis::Explorer;
use crate::record::{Hint, Omissions, Reader, Record, RecordError};

/// The largest database file: enough for a full explorer's games in GGF, the wordiest of the usual formats.
const MAX_FILE_BYTES: u64 = 8 << 30;

/// Opens a file of games, unless it is larger than `MAX_FILE_BYTES`.
pub fn open(path: &Path) -> Result<Reader<'static>, LoadError> {
    if path.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES) {
        return Err(LoadError::Refused(format!(
            "{}: a database has at most {} GiB",
            path.display(),
            MAX_FILE_BYTES >> 30
        )));
    }
    Reader::open(path, Hint::default()).map_err(|error| LoadError::Refused(error.to_string()))
}

/// The explorer, and the files that its games came from. Clones share the explorer, and copy it on write.
#[derive(Clone, Default)]
pub struct Databases {
    explorer: Arc<Explorer>,
    files: Vec<DatabaseFile>,
}

#[derive(Clone)]
pub struct DatabaseFile {
    pub name: String,
    pub fingerprint: Fingerprint,
}

/// What [`Databases::add`] did.
#[derive(Default)]
pub struct Addition {
    pub games: usize,
    pub omissions: Omissions,
    /// A note for each file that was left out because its games were there already.
    pub duplicates: Vec<String>,
    files: Vec<DatabaseFile>,
}

impl Databases {
    pub fn explorer(&self) -> &Explorer {
        &self.explorer
    }

    pub fn files(&self) -> &[DatabaseFile] {
        &self.files
    }

    pub fn holds(&self, fingerprint: Fingerprint) -> bool {
        self.files.iter().any(|file| file.fingerprint == fingerprint)
    }

    /// Adds the main lines of the games of each file that is not there yet. It fails, and changes nothing, if there is
    /// no game or they do not all fit.
    pub fn add<'a, Games, R: Borrow<Record>, E: Borrow<RecordError>>(
        &mut self,
        files: impl IntoIterator<Item = (&'a str, Games)>,
    ) -> Result<Addition, LoadError>
    where
        Games: Iterator<Item = Result<R, E>>,
    {
        let mut addition = if let Some(explorer) = Arc::get_mut(&mut self.explorer) {
            let before = explorer.len();
            fill(explorer, &self.files, files).inspect_err(|_| explorer.truncate(before))?
        } else {
            let mut own = self.explorer.try_clone().map_err(|_| {
                LoadError::Memory("there is no room for a copy of the explorer, which other sessions share".to_owned())
            })?;
            let addition = fill(&mut own, &self.files, files)?;
            if addition.games > 0 {
                self.explorer = Arc::new(own);
            }
            addition
        };
        self.files.append(&mut addition.files);
        Ok(addition)
    }
}

/// A file is read only once, so a duplicate is added like any other, and taken out when it is recognised.
fn fill<'a, Games, R: Borrow<Record>, E: Borrow<RecordError>>(
    explorer: &mut Explorer,
    known: &[DatabaseFile],
    files: impl IntoIterator<Item = (&'a str, Games)>,
) -> Result<Addition, LoadError>
where
    Games: Iterator<Item = Result<R, E>>,
{
    let mut addition = Addition::default();
    for (name, games) in files {
        let (before, mut fingerprint) = (explorer.len(), Fingerprint::default());
        for (number, game) in (1..).zip(games) {
            let game: Result<&Record, &RecordError> = game.as_ref().map(R::borrow).map_err(E::borrow);
            addition.omissions.add(name, number, game);
            match game {
                Ok(record) => {
                    explorer.add(record).map_err(|full| LoadError::of_explorer(full, name, number))?;
                    fingerprint.add(record);
                }
                Err(error) => LoadError::check_for_memory(error, name, number)?,
            }
        }
        if let Some(same) = known.iter().chain(&addition.files).find(|file| file.fingerprint == fingerprint) {
            explorer.truncate(before);
            addition.duplicates.push(format!("{name}: the explorer has these games already, from {}", same.name));
        } else if fingerprint.games > 0 {
            addition.games += fingerprint.games;
            addition.files.push(DatabaseFile { name: name.to_owned(), fingerprint });
        }
    }
    if addition.games == 0 && addition.duplicates.is_empty() {
        let cause = addition.omissions.broken.first;
        return Err(LoadError::Refused(cause.unwrap_or_else(|| "there is no game with moves".into())));
    }
    Ok(addition)
}
