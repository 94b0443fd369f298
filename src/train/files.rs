//! The trainer's inputs and outputs. An error names its file.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};

use crate::base::datafile::{DataError, Frame};
use crate::batch::Identity;
use crate::engine::Engine;
use crate::search::Settings;
use crate::system::files::{AtomicFile, write_atomically};

pub fn read<T>(path: &Path, decode: impl FnOnce(Frame) -> Result<T, DataError>) -> anyhow::Result<T> {
    let read = || decode(Frame::read_only(File::open(path)?)?);
    read().with_context(|| path.display().to_string())
}

pub fn write(path: &Path, contents: Result<Vec<u8>, DataError>) -> anyhow::Result<()> {
    contents.and_then(|contents| Ok(write_atomically(path, &contents)?)).with_context(|| path.display().to_string())
}

/// Refuses, before any work is done, an output that cannot be written or that is one of the inputs.
pub fn check_output<'a>(out: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<()> {
    let identity = Identity::of(out);
    let is_input = identity.is_some() && inputs.into_iter().any(|input| Identity::of(input) == identity);
    ensure!(!is_input, "{}: is also an input; give --out another name", out.display());
    // A device or a pipe is written to as it is.
    if out.is_file() || out.is_dir() || !out.exists() {
        AtomicFile::create(out).with_context(|| out.display().to_string())?;
    }
    Ok(())
}

/// An engine without a book, and with these weights in place of the built-in ones.
pub fn engine(hash_mib: usize, weights: Option<&Path>) -> anyhow::Result<Engine> {
    let mut engine = Engine::new(Settings { book: false, hash_mib, ..Settings::default() });
    if let Some(path) = weights {
        let mut load = || engine.load_data(File::open(path)?);
        load().with_context(|| path.display().to_string())?;
    }
    Ok(engine)
}
