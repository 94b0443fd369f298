//! Reads and writes collections of records.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use flipsix::record::{Hint, Reader, Saver};
use pyo3::prelude::*;

use crate::errors::{check_folder, check_readable, save_error, value_error, warn};
use crate::record::{self, Record};
use crate::{arguments, interrupt};

/// An iterator over the games of a file. `read_records` makes one.
#[pyclass(module = "flipsix")]
pub struct RecordReader {
    /// The mutex only makes the class `Sync`.
    reader: Mutex<Reader<'static>>,
    skips_bad: bool,
}

impl RecordReader {
    fn open(py: Python<'_>, path: &Path, hint: Hint, skips_bad: bool) -> PyResult<RecordReader> {
        check_readable(py, path)?;
        let reader = py.detach(|| Reader::open(path, hint)).map_err(value_error)?;
        Ok(RecordReader { reader: Mutex::new(reader), skips_bad })
    }
}

#[pymethods]
impl RecordReader {
    fn __iter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Record>> {
        for found in self.reader.get_mut().unwrap_or_else(PoisonError::into_inner) {
            match found {
                Ok(record) => return record::warn_of_guesses(py, record).map(|record| Some(Record(record))),
                Err(error) if self.skips_bad && !error.ends_the_file() => warn(py, format_args!("skipped {error}"))?,
                Err(error) => return Err(value_error(error)),
            }
        }
        Ok(None)
    }
}

/// The games of a file in any format, one at a time, so that memory does not grow with the file.
///
/// `name` and `size` are for games that do not tell their own. A bad game raises ValueError, or with `skip_bad` is left
/// out with a warning.
#[pyfunction]
#[pyo3(signature = (path, name=None, size=None, *, skip_bad=false))]
pub fn read_records(
    py: Python<'_>,
    path: PathBuf,
    name: Option<&str>,
    size: Option<i64>,
    skip_bad: bool,
) -> PyResult<RecordReader> {
    RecordReader::open(py, &path, arguments::hint(name, size)?, skip_bad)
}

/// Writes games to a file, atomically, in the format that its extension names. A warning names what is not kept.
///
/// Without `force` it refuses to replace a file that has more games, or other contents such as a book.
#[pyfunction]
#[pyo3(signature = (path, games, *, force=false))]
pub fn save_records(path: PathBuf, games: &Bound<'_, PyAny>, force: bool) -> PyResult<()> {
    check_folder(games.py(), &path)?;
    let mut saver = Saver::create(&path, force).map_err(save_error)?;
    for_each(games, &mut |record| saver.add(&record).map_err(save_error))?;
    record::warn_of_losses(games.py(), games.py().detach(|| saver.finish()).map_err(save_error)?)
}

type Visitor<'a> = &'a mut dyn FnMut(flipsix::record::Record) -> PyResult<()>;

/// Visits the records of `games`: a `Game`, a `Record`, the path of a file, or an iterable of those.
pub fn for_each(games: &Bound<'_, PyAny>, visit: Visitor<'_>) -> PyResult<()> {
    const EXPECTED: &str = "a Game, a Record, a path, or an iterable of those";
    if visit_item(games, visit)? {
        return Ok(());
    }
    interrupt::for_each_item(games, EXPECTED, |item| visit_item(item, visit))
}

/// Returns false if `item` is not a `Game`, a `Record` or a path.
fn visit_item(item: &Bound<'_, PyAny>, visit: Visitor<'_>) -> PyResult<bool> {
    if let Some(record) = record::of(item)? {
        return visit(record).map(|()| true);
    }
    let Ok(path) = item.extract::<PathBuf>() else { return Ok(false) };
    let mut reader = RecordReader::open(item.py(), &path, Hint::default(), false)?;
    while let Some(Record(record)) = reader.__next__(item.py())? {
        visit(record)?;
        item.py().check_signals()?;
    }
    Ok(true)
}
