//! The library's errors as Python's exceptions and warnings.

use std::fmt::Display;
use std::path::Path;

use flipsix::analysis::{BookError, BuildError};
use flipsix::arrays::ArrayError;
use flipsix::{DataError, SearchError};
use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::python_code::{call, call_in};

pyo3::create_exception!(flipsix, IllegalMoveError, PyValueError, "A move or action cannot be read, or is illegal.");

pub fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn type_error(expected: &str, found: &Bound<'_, PyAny>) -> PyErr {
    let name = found.get_type().name().map(|name| name.to_string()).unwrap_or_default();
    PyTypeError::new_err(format!("expected {expected}, not {name}"))
}

pub fn illegal_move(cause: impl Display) -> PyErr {
    IllegalMoveError::new_err(cause.to_string())
}

pub fn memory_error(cause: impl Display) -> PyErr {
    PyMemoryError::new_err(cause.to_string())
}

/// A file was not written. The library's advice names the command line's flag.
pub fn save_error(cause: impl Display) -> PyErr {
    PyOSError::new_err(cause.to_string().replace(", or --force", ", or force=True"))
}

pub fn search_error(error: SearchError) -> PyErr {
    match error {
        SearchError::GameOver(_) => value_error(format_args!("the game is over: {error}")),
        SearchError::OutOfMemory(_) | SearchError::NoStack => memory_error(error),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}

pub fn array_error(error: ArrayError) -> PyErr {
    match error {
        ArrayError::Action { .. } => illegal_move(error),
        ArrayError::Memory => memory_error(error),
        ArrayError::Search(error) => search_error(error),
        _ => value_error(error),
    }
}

pub fn book_error(error: BookError) -> PyErr {
    match error {
        BookError::Data(DataError::OutOfMemory) => memory_error(error),
        _ => value_error(error),
    }
}

pub fn build_error(error: BuildError) -> PyErr {
    match error {
        BuildError::Search(error) => search_error(error),
        BuildError::Book(error) => book_error(error),
        _ => value_error(error),
    }
}

/// Raises what Python's `open` would, such as `FileNotFoundError`, which the library's errors tell only in words. A
/// pipe is not opened, since that would wait for its writer.
pub fn check_readable(py: Python<'_>, path: &Path) -> PyResult<()> {
    if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Ok(());
    }
    call(&call_in(py, "io", "open", (path.as_os_str(), "rb"))?.getattr("close")?, (), None).map(drop)
}

/// As [`check_readable`], for the folder of a file that is to be written.
pub fn check_folder(py: Python<'_>, path: &Path) -> PyResult<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    folder.map_or(Ok(()), |folder| call_in(py, "os", "stat", (folder.as_os_str(),)).map(drop))
}

pub fn warn(py: Python<'_>, message: impl Display) -> PyResult<()> {
    call_in(py, "warnings", "warn", (message.to_string(),)).map(drop)
}
