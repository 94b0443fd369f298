//! `flipsix.Batch`.

use flipsix::Colour;
use flipsix::arrays::{self, ArrayError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyType};

use crate::array::{self, Array, Cells};
use crate::errors::{array_error, value_error};
use crate::position::Position;
use crate::queries::Board;
use crate::results::iterate_by_index;
use crate::{arguments, python_code};

/// `count` games that step together. A step is one disc, stone or forced pass in each.
///
/// A game that ends starts again, so every game always has a legal action. `batch[i]` is a game's Position, and can be
/// assigned. A large batch uses up to `threads` threads, by default all cores.
#[pyclass(module = "flipsix", sequence)]
pub struct Batch(pub arrays::Batch);

impl Batch {
    fn with_games(start: &flipsix::Position, count: usize, threads: Option<i64>) -> PyResult<Batch> {
        let threads = arguments::threads(threads)?;
        let mut batch = arrays::Batch::new(start.kind(), start.size(), count).map_err(array_error)?;
        batch.set_threads(threads);
        Ok(Batch(batch))
    }

    /// The number of games, and their size.
    fn dimensions(&self) -> (usize, usize) {
        (self.0.positions().len(), self.0.start().size())
    }
}

/// Runs `work`, and releases the GIL if the batch is large. Taking it back can cost more than a small batch's work.
#[inline]
fn run(
    py: Python<'_>,
    (count, size): (usize, usize),
    work: impl FnOnce() -> Result<(), ArrayError> + Send,
) -> PyResult<()> {
    if count * size * size >= array::LARGE { py.detach(work) } else { work() }.map_err(array_error)
}

#[pymethods]
impl Batch {
    #[new]
    #[pyo3(signature = (name, size, count, *, threads=None))]
    fn new(name: &str, size: Option<i64>, count: i64, threads: Option<i64>) -> PyResult<Batch> {
        Batch::with_games(&arguments::start(name, size)?, arguments::count("count", count)?, threads)
    }

    /// A batch of these unfinished games or positions, which are of one game and size.
    #[classmethod]
    #[pyo3(signature = (boards, *, threads=None))]
    fn from_positions(_: &Bound<'_, PyType>, boards: &Bound<'_, PyAny>, threads: Option<i64>) -> PyResult<Batch> {
        // A list of references is small, and Python reports it if even that does not fit in memory.
        let boards = python_code::call_in(boards.py(), "builtins", "list", (boards,))?.cast_into::<PyList>()?;
        let first =
            boards.iter().next().ok_or_else(|| value_error("there are no positions to tell the game and size"))?;
        let mut batch = Batch::with_games(&first.extract::<Board>()?.0, boards.len(), threads)?;
        for (index, board) in boards.iter().enumerate() {
            batch.0.set(index, &board.extract::<Board>()?.0).map_err(array_error)?;
        }
        Ok(batch)
    }

    /// A batch of the unfinished positions in an array of shape (count, size, size), as `Position.from_cells` reads
    /// them.
    #[classmethod]
    #[pyo3(signature = (cells, name="reversi", *, threads=None))]
    fn from_cells(
        _: &Bound<'_, PyType>,
        cells: &Bound<'_, PyAny>,
        name: &str,
        threads: Option<i64>,
    ) -> PyResult<Batch> {
        let cells = Cells::read(cells, name)?;
        let boards = cells.boards()?;
        let start = flipsix::Position::new(boards.kind(), boards.size()).map_err(value_error)?;
        let mut batch = Batch::with_games(&start, boards.len(), threads)?;
        (0..boards.len())
            .try_for_each(|index| batch.0.set(index, &boards.position(index, None)?))
            .map_err(array_error)?;
        Ok(batch)
    }

    /// "reversi" or "connect6".
    #[getter]
    fn name(&self) -> String {
        self.0.start().kind().to_string()
    }

    /// The number of rows, and of columns.
    #[getter]
    fn size(&self) -> usize {
        self.0.start().size()
    }

    /// The boards as int8 of shape (count, size, size): 1 for the side to move, -1 for its opponent, and 0 if empty.
    ///
    /// `out` is an array to write to, which spares a large batch the page faults of a new one.
    #[pyo3(signature = (out=None))]
    fn cells<'py>(&self, py: Python<'py>, out: Option<&Bound<'py, PyAny>>) -> PyResult<Array<'py, i8>> {
        let dimensions @ (count, size) = self.dimensions();
        array::filled_into(py, out, &[count, size, size], |cells| run(py, dimensions, || self.0.write_cells(cells)))
    }

    /// The legal actions as bool of shape (count, size * size + 1). The last action is the pass. `out` is as in
    /// `cells`.
    #[pyo3(signature = (out=None))]
    fn legal<'py>(&self, py: Python<'py>, out: Option<&Bound<'py, PyAny>>) -> PyResult<Array<'py, bool>> {
        let dimensions @ (count, size) = self.dimensions();
        array::filled_into(py, out, &[count, size * size + 1], |legal| {
            run(py, dimensions, || self.0.write_legal(legal))
        })
    }

    /// Each game's side to move as int8: 0 for Black, and 1 for White.
    fn colours<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, i8>> {
        array::filled(py, &[self.__len__()], |colours| {
            for (colour, game) in colours.iter_mut().zip(self.0.positions()) {
                *colour = i8::from(game.side() == Colour::White);
            }
            Ok(())
        })
    }

    /// Plays an action in each game, and returns (rewards, done) as float32 and bool.
    ///
    /// Where a game ends, its reward is 1, 0 or -1 for the side that acted. An illegal action raises IllegalMoveError,
    /// and then no game changes.
    fn step<'py>(&mut self, actions: &Bound<'py, PyAny>) -> PyResult<(Array<'py, f32>, Array<'py, bool>)> {
        let (py, dimensions @ (count, _)) = (actions.py(), self.dimensions());
        let actions = array::per_game("actions", actions, count)?;
        let (actions, mut done) = (actions.as_slice()?, None);
        let rewards = array::filled(py, &[count], |rewards| {
            let step = |done: &mut [bool]| run(py, dimensions, || self.0.step(actions, rewards, done));
            array::filled(py, &[count], step).map(|flags| done = Some(flags))
        })?;
        Ok((rewards, done.expect("the step has succeeded")))
    }

    /// Starts every game again, or those where the mask is True.
    #[pyo3(signature = (r#where=None))]
    fn reset(&mut self, r#where: Option<&Bound<'_, PyAny>>) -> PyResult<()> {
        let (count, start) = (self.__len__(), *self.0.start());
        let mask = r#where.map(|mask| array::per_game::<bool>("where", mask, count)).transpose()?;
        let mask = mask.as_ref().map(|mask| mask.as_slice()).transpose()?;
        let mut chosen = (0..count).filter(|&index| mask.is_none_or(|mask| mask[index]));
        chosen.try_for_each(|index| self.0.set(index, &start)).map_err(array_error)
    }

    /// A batch of the same games, which steps on its own.
    fn copy(&self) -> PyResult<Batch> {
        self.0.try_clone().map(Batch).map_err(array_error)
    }

    fn __copy__(&self) -> PyResult<Batch> {
        self.copy()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> PyResult<Batch> {
        self.copy()
    }

    /// A batch at its start, and then the pairs of index and position that are assigned to it.
    fn __reduce__<'py>(this: &Bound<'py, Batch>) -> PyResult<impl IntoPyObject<'py> + use<'py>> {
        let (py, batch) = (this.py(), this.try_borrow()?);
        let games = py.import("builtins")?.call_method1("enumerate", (this,))?;
        Ok((this.get_type(), (batch.name(), batch.size(), batch.__len__()), py.None(), py.None(), games))
    }

    fn __iter__<'py>(this: &Bound<'py, Batch>) -> PyResult<Bound<'py, PyAny>> {
        iterate_by_index(this)
    }

    fn __len__(&self) -> usize {
        self.0.positions().len()
    }

    fn __getitem__(&self, index: isize) -> PyResult<Position> {
        Ok(Position(self.0.positions()[arguments::index(index, self.__len__())?]))
    }

    fn __setitem__(&mut self, index: isize, board: Board) -> PyResult<()> {
        self.0.set(arguments::index(index, self.__len__())?, &board.0).map_err(array_error)
    }

    fn __repr__(&self) -> String {
        format!("<Batch {} {} of {} games>", self.name(), self.size(), self.__len__())
    }
}
