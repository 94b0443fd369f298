//! Why work on a book failed.

use std::path::{Path, PathBuf};

use crate::base::datafile::DataError;
use crate::system::memory::NoMemory;

/// Why a book cannot be read, changed or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BookError {
    /// A file cannot be read or written.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The file's name.
        path: PathBuf,
        /// What is wrong with it.
        cause: DataError,
    },
    /// The book does not suit the request, such as a record of another game. The text tells why.
    #[error("{0}")]
    Unsuitable(String),
    /// The book has outgrown the memory or the limit on positions, or its bytes cannot be read or written.
    #[error(transparent)]
    Data(#[from] DataError),
}

impl BookError {
    /// For `map_err`: names the file that an error is about.
    pub(crate) fn in_file<E: Into<BookError>>(path: &Path) -> impl Fn(E) -> BookError {
        |error| match error.into() {
            BookError::Data(cause) => BookError::File { path: path.to_owned(), cause },
            BookError::Unsuitable(cause) => BookError::Unsuitable(format!("{}: {cause}", path.display())),
            named => named,
        }
    }
}

impl From<std::io::Error> for BookError {
    fn from(error: std::io::Error) -> BookError {
        DataError::from(error).into()
    }
}

impl From<NoMemory> for BookError {
    fn from(error: NoMemory) -> BookError {
        DataError::from(error).into()
    }
}
