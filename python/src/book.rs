//! `flipsix.Book`.

use std::path::PathBuf;

use flipsix::analysis::{BookBuilder, BookFile, BookLines, BuildError, Extent, Growth};
use flipsix::{Limits, StopToken};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::errors::{book_error, build_error, check_folder, check_readable, save_error, value_error};
use crate::queries::Board;
use crate::results::{self, Object};
use crate::{arguments, interrupt, record_files};

/// An opening book for one game and size, in memory. The constructor gives an empty one, and `len` its positions.
///
/// `add` and `grow` search each position within `time`, `depth` and `nodes`, or for a second, by default on all cores.
/// After Ctrl-C the book keeps what was finished.
#[pyclass(module = "flipsix")]
pub struct Book(pub flipsix::analysis::Book);

#[pymethods]
impl Book {
    #[new]
    #[pyo3(signature = (name="reversi", size=None))]
    fn new(name: &str, size: Option<i64>) -> PyResult<Book> {
        let start = arguments::start(name, size)?;
        flipsix::analysis::Book::new(start.kind(), start.size()).map(Book).map_err(value_error)
    }

    /// A copy of the book that comes with the engine.
    #[classmethod]
    #[pyo3(signature = (name="reversi", size=None))]
    fn built_in(_: &Bound<'_, PyType>, name: &str, size: Option<i64>) -> PyResult<Book> {
        let start = arguments::start(name, size)?;
        let missing = || value_error(format_args!("there is no built-in book for {} {}", start.kind(), start.size()));
        flipsix::analysis::Book::built_in(&start).cloned().map(Book).ok_or_else(missing)
    }

    /// Reads a book of flipsix, Edax or Egaroucid.
    #[classmethod]
    fn load(class: &Bound<'_, PyType>, path: PathBuf) -> PyResult<Book> {
        check_readable(class.py(), &path)?;
        let (_, book) = class.py().detach(|| BookFile::open(&path)).map_err(book_error)?;
        book.map(Book).ok_or_else(|| value_error(format_args!("{}: the file is empty", path.display())))
    }

    /// Writes the book atomically as "flipsix", "packed", "edax" or "sgf": by default as the extension says.
    ///
    /// Without `force` it refuses to replace other contents, or a book with a position that this one lacks.
    #[pyo3(signature = (path, format=None, *, force=false))]
    fn save(&self, py: Python<'_>, path: PathBuf, format: Option<&str>, force: bool) -> PyResult<()> {
        let format = format.map(str::parse).transpose().map_err(value_error)?;
        check_folder(py, &path)?;
        py.detach(|| self.0.export(&path, format, force)).map_err(save_error)
    }

    /// The book's turns in this position, best first. There are none out of the book.
    fn lines<'py>(&self, py: Python<'py>, board: Board) -> PyResult<Vec<Object<'py>>> {
        results::book_lines(py, &board.0, self.0.lines(&board.0))
    }

    /// Adds the first `plies` moves of games, which are given as to `Explorer.add`, and scores them.
    ///
    /// Only turns that at least `min_games` of them have are added.
    #[pyo3(signature = (games, *, plies=None, min_games=1, time=None, depth=None, nodes=None, threads=None))]
    fn add(
        &mut self,
        games: &Bound<'_, PyAny>,
        plies: Option<i64>,
        min_games: i64,
        time: Option<f64>,
        depth: Option<i64>,
        nodes: Option<i64>,
        threads: Option<i64>,
    ) -> PyResult<()> {
        let (mut lines, limits) = (BookLines::for_book(&self.0), arguments::limits(time, depth, nodes)?);
        lines.plies = extent(plies, None)?.plies;
        lines.min_games = arguments::within("min_games", min_games, 1..=u32::MAX)?;
        record_files::for_each(games, &mut |record| lines.add(&record).map_err(book_error))?;
        build(games.py(), limits, threads, |builder| builder.add(&mut self.0, &lines))
    }

    /// Adds up to `positions` positions after `board`, where the likeliest lines end.
    ///
    /// Lines end after `plies` moves, or once they have given away `margin` discs. `colour` is the side that the book
    /// is to play, by default both.
    #[pyo3(signature = (
        positions, board=None, *, plies=None, margin=None, colour=None, time=None, depth=None, nodes=None, threads=None
    ))]
    fn grow(
        &mut self,
        py: Python<'_>,
        positions: i64,
        board: Option<Board>,
        plies: Option<i64>,
        margin: Option<f64>,
        colour: Option<&str>,
        time: Option<f64>,
        depth: Option<i64>,
        nodes: Option<i64>,
        threads: Option<i64>,
    ) -> PyResult<()> {
        let mut growth = Growth::by(arguments::count("positions", positions)?);
        (growth.extent, growth.colour) = (extent(plies, margin)?, colour.map(arguments::colour).transpose()?);
        let from = board.map_or(self.0.start(), |board| board.0);
        build(py, arguments::limits(time, depth, nodes)?, threads, |builder| builder.grow(&mut self.0, &from, &growth))
    }

    /// Adds the positions of another book. Where both have one, the deeper search counts.
    fn merge(this: &Bound<'_, Book>, other: &Bound<'_, Book>) -> PyResult<()> {
        if this.is(other) {
            return Ok(());
        }
        let (book, other) = (&mut this.try_borrow_mut()?.0, &other.try_borrow()?.0);
        this.py().detach(|| book.merge(other)).map_err(book_error)
    }

    /// A new book of the lines after `board` that are within `plies` and `margin`, as in `grow`.
    #[pyo3(signature = (board=None, *, plies=None, margin=None))]
    fn pruned(&self, py: Python<'_>, board: Option<Board>, plies: Option<i64>, margin: Option<f64>) -> PyResult<Book> {
        let (from, extent) = (board.map(|board| board.0), extent(plies, margin)?);
        py.detach(|| self.0.pruned(from.as_ref(), &extent)).map(Book).map_err(book_error)
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __repr__(&self) -> String {
        format!("<Book {} {} of {} positions>", self.0.start().kind(), self.0.start().size(), self.0.len())
    }
}

fn extent(plies: Option<i64>, margin: Option<f64>) -> PyResult<Extent> {
    if let Some(margin) = margin.filter(|margin| margin.is_nan() || *margin < 0.0) {
        return Err(value_error(format_args!("margin must be 0 or more discs, not {margin}")));
    }
    let mut extent = Extent::default();
    (extent.plies, extent.margin) = (plies.map(|plies| arguments::count("plies", plies)).transpose()?, margin);
    Ok(extent)
}

fn build(
    py: Python<'_>,
    limits: Limits,
    threads: Option<i64>,
    work: impl FnOnce(&mut BookBuilder<'_>) -> Result<(), BuildError> + Send,
) -> PyResult<()> {
    let threads = arguments::threads(threads)?.unwrap_or_else(flipsix::cores);
    let stop = &StopToken::default();
    let build = || {
        let engines = &mut Vec::from_iter(std::iter::repeat_with(flipsix::Engine::default).take(threads));
        work(&mut BookBuilder { engines, limits, stop, progress: &mut |_, _| Ok(()) })
    };
    interrupt::run(py, stop, false, build)?.map_err(build_error)
}
