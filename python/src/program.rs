//! The `flipsix` program, inside the interpreter's process.

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use pyo3::prelude::*;

/// Runs the program, and returns its exit status. Call it at most once, since it takes over the process's signals.
#[pyfunction]
pub fn run_program(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    let code = py.detach(|| flipsix::run_with(arguments));
    // Only a Rust `main` flushes by itself.
    io::stdout().flush().ok();
    // An `ExitCode` can be compared, but not read.
    (0..=u8::MAX).find(|&status| ExitCode::from(status) == code).unwrap_or(1)
}
