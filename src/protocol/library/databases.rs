//! Reads record files into the explorer: all of their games, or none.

use std::path::Path;
use std::sync::Arc;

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

/// Adds the main lines of the files' games, and tells what was left out. It fails, and changes nothing,
/// if there is no game or they do not all fit. An explorer that other sessions share is copied first.
pub fn add<'a, Games: Iterator<Item = Result<Record, RecordError>>>(
    shared: &mut Arc<Explorer>,
    files: impl IntoIterator<Item = (&'a str, Games)>,
) -> Result<Omissions, LoadError> {
    if let Some(explorer) = Arc::get_mut(shared) {
        let before = explorer.len();
        return fill(explorer, files).inspect_err(|_| explorer.truncate(before));
    }
    let mut own = shared.try_clone().map_err(|_| {
        LoadError::Memory("there is no room for a copy of the explorer, which other sessions share".to_owned())
    })?;
    fill(&mut own, files).inspect(|_| *shared = Arc::new(own))
}

fn fill<'a, Games: Iterator<Item = Result<Record, RecordError>>>(
    explorer: &mut Explorer,
    files: impl IntoIterator<Item = (&'a str, Games)>,
) -> Result<Omissions, LoadError> {
    let (before, mut omissions) = (explorer.len(), Omissions::default());
    for (name, games) in files {
        for (number, game) in (1..).zip(games) {
            omissions.add(name, number, game.as_ref());
            match game {
                Ok(record) => explorer.add(&record).map_err(|full| LoadError::of_explorer(full, name, number))?,
                Err(error) => LoadError::check_for_memory(&error, name, number)?,
            }
        }
    }
    if explorer.len() == before {
        return Err(LoadError::Refused(omissions.broken.first.unwrap_or_else(|| "there is no game with moves".into())));
    }
    Ok(omissions)
}
