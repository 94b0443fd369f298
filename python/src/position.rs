//! `flipsix.Position`.

use flipsix::Move;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::array::Cells;
use crate::errors::{array_error, value_error};
use crate::{arguments, game, record};

/// A board and the side to move, without a history. It never changes, and is hashable.
///
/// The constructor gives the start of "reversi" or "connect6".
#[pyclass(module = "flipsix", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Position(pub flipsix::Position);

impl Position {
    pub fn board(&self) -> &flipsix::Position {
        &self.0
    }
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (name="reversi", size=None))]
    fn new(name: &str, size: Option<i64>) -> PyResult<Position> {
        arguments::start(name, size).map(Position)
    }

    /// The position in a text: a line of cells, a diagram, or the end of a game in any record format.
    ///
    /// `name` and `size` are for a text that does not tell its own.
    #[classmethod]
    #[pyo3(signature = (text, name=None, size=None))]
    fn parse(class: &Bound<'_, PyType>, text: &str, name: Option<&str>, size: Option<i64>) -> PyResult<Position> {
        Ok(Position(*record::parse(class.py(), text, arguments::hint(name, size)?)?.game().position()))
    }

    /// The position in an array of shape (size, size), as `cells` gives it.
    ///
    /// By default `turn` is the side that would be to move after that many discs or stones, in a game without a pass.
    #[classmethod]
    #[pyo3(signature = (cells, name="reversi", turn=None))]
    fn from_cells(
        _: &Bound<'_, PyType>,
        cells: &Bound<'_, PyAny>,
        name: &str,
        turn: Option<&str>,
    ) -> PyResult<Position> {
        let cells = Cells::read(cells, name)?;
        if !cells.leading_axes().is_empty() {
            return Err(value_error("a position takes one board, of shape (size, size)"));
        }
        cells.boards()?.position(0, turn.map(arguments::colour).transpose()?).map(Position).map_err(array_error)
    }

    /// Reads what `to_json` gives.
    #[classmethod]
    fn from_json(_: &Bound<'_, PyType>, text: &str) -> PyResult<Position> {
        serde_json::from_str(text).map(Position).map_err(value_error)
    }

    /// The position in a versioned form, which later releases read too.
    fn to_json(&self) -> PyResult<String> {
        serde_json::to_string(&self.0).map_err(value_error)
    }

    /// The position after moves, which are given as to `Game.play`.
    #[pyo3(signature = (moves, /))]
    fn after(&self, moves: &Bound<'_, PyAny>) -> PyResult<Position> {
        // One legal action needs no game.
        if moves.is_exact_instance_of::<pyo3::types::PyInt>()
            && let Some(played) = moves.extract().ok().and_then(|action| Move::from_action(action, self.0.size()))
            && let Some(next) = self.0.after(&[played])
        {
            return Ok(Position(next));
        }
        game::played_from(self.0, moves).map(|game| Position(*game.position()))
    }

    /// The position under one of the eight symmetries, from 0 to 7.
    fn transform(&self, symmetry: i64) -> PyResult<Position> {
        Ok(Position(self.0.image(arguments::within("symmetry", symmetry, 0..=7)?)))
    }

    /// An SVG diagram.
    fn svg(&self) -> String {
        flipsix::Game::from_position(self.0).to_svg(0)
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.get_type::<Position>().getattr("from_json")?, (self.to_json()?,)))
    }

    fn __repr__(&self) -> String {
        format!("<Position {} {}>", self.0.kind(), self.0)
    }
}
