//! Reads and writes the trainer's files, adding the path to any error.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Context as _;

use crate::app::batch::FileId;
use crate::app::book::Workshop;
use crate::base::datafile::{DataError, DataFormat, Frame};
use crate::book::{Book, BookError, BookFile, BookFormat, Scope};
use crate::engine::Engine;
use crate::record::{FileKind, OutputFile};
use crate::search::Settings;

pub fn read<T>(path: &Path, decode: impl FnOnce(Frame) -> Result<T, DataError>) -> anyhow::Result<T> {
    let read = || decode(Frame::read_single(File::open(path)?)?);
    read().with_context(|| path.display().to_string())
}

/// An output file for data of `format`. With `force` (`--force`), it may replace a file of another kind.
pub fn target(path: &Path, format: DataFormat, force: bool) -> OutputFile {
    OutputFile::new(path, FileKind::of_data(format)).force(force)
}

pub fn write(target: &OutputFile, contents: Result<Vec<u8>, DataError>) -> anyhow::Result<()> {
    contents
        .and_then(|contents| Ok(target.write(&contents, true)?))
        .with_context(|| target.path().display().to_string())
}

/// Fails if `target` cannot be written, is one of `inputs`, or holds data of another kind. Call it before any long
/// work.
pub fn check_output<'a>(target: &OutputFile, inputs: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<()> {
    let (out, identity) = (target.path(), FileId::of(target.path()));
    let check = || {
        if identity.is_some() && inputs.into_iter().any(|input| FileId::of(input) == identity) {
            target.refuse("is also an input")?;
        }
        // Creating and dropping a temporary file tests that the path is writable. Devices and pipes are written
        // directly, so they skip the test.
        if out.is_file() || out.is_dir() || !out.exists() { target.draft().map(drop) } else { Ok(()) }
    };
    check().with_context(|| out.display().to_string())
}

/// The book at `path`, or a new one for `scope`. With `force`, a file of another kind is replaced.
pub fn book<'a>(
    path: &Path,
    scope: Scope,
    force: bool,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> anyhow::Result<Workshop> {
    let new = Book::empty(scope);
    let target = OutputFile::new(path, BookFormat::Flipsix.file_kind(&new)).force(force);
    check_output(&target, inputs)?;
    target.prepare_to_resume().with_context(|| path.display().to_string())?;
    let (file, book) = BookFile::open(path)?;
    let book = book.unwrap_or(new);
    book.scope.check_fits(&scope.start()).map_err(BookError::in_file(path))?;
    Workshop::new(file, book)
}

/// An engine that uses no book. `weights`, if given, replaces the built-in network.
pub fn engine(hash_mib: usize, weights: Option<&Path>) -> anyhow::Result<Engine> {
    let mut engine = Engine::new(Settings { book: false, hash_mib, ..Settings::default() });
    weights.into_iter().try_for_each(|path| engine.load_file(path))?;
    Ok(engine)
}
