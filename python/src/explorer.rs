//! `flipsix.Explorer`.

use flipsix::analysis::GameFilter;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{memory_error, value_error};
use crate::queries::Board;
use crate::record::Record;
use crate::results::{self, Object};
use crate::{arguments, record_files};

/// An opening explorer: games indexed by the positions that they passed through. `explorer[i]` is a game's Record.
#[pyclass(module = "flipsix", sequence)]
pub struct Explorer(flipsix::analysis::Explorer);

#[pymethods]
impl Explorer {
    #[new]
    #[pyo3(signature = (games=None))]
    fn new(games: Option<&Bound<'_, PyAny>>) -> PyResult<Explorer> {
        let mut explorer = Explorer(flipsix::analysis::Explorer::default());
        games.map_or(Ok(()), |games| explorer.add(games)).map(|()| explorer)
    }

    /// Adds a Game, a Record, the games of a file, or an iterable of those: all of them, or none.
    fn add(&mut self, games: &Bound<'_, PyAny>) -> PyResult<()> {
        let count = self.0.len();
        let added = record_files::for_each(games, &mut |record| self.0.add(&record).map_err(memory_error));
        added.inspect_err(|_| self.0.truncate(count))
    }

    /// The games that reached this position, in any orientation and by any order of moves, and how they went on.
    ///
    /// The filters are player, opponent, colour, result, year and opening. Results are for the side that they single
    /// out, or else for the side to move.
    #[pyo3(signature = (board, **filters))]
    fn explore<'py>(
        &self,
        py: Python<'py>,
        board: Board,
        filters: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        let mut filter = GameFilter::default();
        for (key, value) in filters.into_iter().flatten() {
            let value = if value.is_none() { String::new() } else { value.str()?.to_string() };
            filter.set(key.extract()?, &value).map_err(value_error)?;
        }
        results::exploration(py, &board.0, &self.0.explore_filtered(&board.0, &filter))
    }

    fn __iter__<'py>(this: &Bound<'py, Explorer>) -> PyResult<Object<'py>> {
        results::iterate_by_index(this)
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __getitem__(&self, index: isize) -> PyResult<Option<Record>> {
        Ok(self.0.game(arguments::index(index, self.0.len())?).map(Record))
    }

    fn __repr__(&self) -> String {
        format!("<Explorer of {} games>", self.0.len())
    }
}
