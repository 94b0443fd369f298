//! Why games were not taken into a collection or the explorer.

use crate::analysis::ExplorerFull;
use crate::protocol::failure::Failure;
use crate::record::RecordError;
use crate::system::memory::NoMemory;

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("{0}")]
    Refused(String),
    #[error("out of memory: {0}")]
    Memory(String),
}

impl LoadError {
    pub(super) fn no_room(file: &str, number: usize) -> LoadError {
        LoadError::Memory(format!("{file}: there is no room for game {number}"))
    }

    pub(super) fn of_explorer(full: ExplorerFull, file: &str, number: usize) -> LoadError {
        match full {
            ExplorerFull::Games => LoadError::Refused(format!("{file}: {full}")),
            ExplorerFull::Memory => LoadError::no_room(file, number),
        }
    }

    /// Fails if `error` says that memory ran out. That ends the whole load, rather than counting as one broken game.
    pub(super) fn check_for_memory(error: &RecordError, file: &str, number: usize) -> Result<(), LoadError> {
        if error.cause() == NoMemory.to_string() { Err(LoadError::no_room(file, number)) } else { Ok(()) }
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Failure {
        match error {
            LoadError::Refused(cause) => Failure::cannot_load(cause),
            LoadError::Memory(cause) => Failure::new("out of memory", cause),
        }
    }
}
