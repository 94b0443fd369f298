//! What both a `Game` and a `Position` tell about their board.

use flipsix::record::cell_name;
use flipsix::{Bitboard, Colour, Move, Outcome, arrays};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt, PyList, PyString};

use crate::arguments;
use crate::array::{self, Array};
use crate::errors::{illegal_move, type_error, value_error};
use crate::game::{self, Game};
use crate::position::Position;

/// An argument that is a `Game` or a `Position`.
pub struct Board(pub flipsix::Position);

impl FromPyObject<'_, '_> for Board {
    type Error = PyErr;

    fn extract(board: Borrowed<'_, '_, PyAny>) -> PyResult<Board> {
        if let Ok(game) = board.cast::<Game>() {
            return Ok(Board(*game.try_borrow()?.board()));
        }
        let position = board.cast::<Position>().map_err(|_| type_error("a Game or a Position", &board))?;
        Ok(Board(position.get().0))
    }
}

pub fn colour_name(py: Python<'_>, colour: Colour) -> Bound<'_, PyString> {
    match colour {
        Colour::Black => intern!(py, "black").clone(),
        Colour::White => intern!(py, "white").clone(),
    }
}

pub fn outcome_name(py: Python<'_>, outcome: Outcome) -> Bound<'_, PyString> {
    if let Outcome::Win(winner) = outcome { colour_name(py, winner) } else { intern!(py, "draw").clone() }
}

pub fn move_names(position: &flipsix::Position, moves: impl IntoIterator<Item = Move>) -> Vec<String> {
    moves.into_iter().map(|played| cell_name(position.kind(), played)).collect()
}

fn bitboard_number<'py>(py: Python<'py>, bitboard: &Bitboard) -> PyResult<Bound<'py, PyAny>> {
    if let [word] = bitboard.words() {
        return Ok(PyInt::new(py, *word).into_any());
    }
    let bytes: Vec<u8> = bitboard.words().iter().flat_map(|word| word.to_le_bytes()).collect();
    py.get_type::<PyInt>().call_method1("from_bytes", (PyBytes::new(py, &bytes), "little"))
}

/// Adds the methods to a class that has `board`, which gives its position.
macro_rules! board_queries {
    ($class:ty) => {
        #[pymethods]
        impl $class {
            /// "reversi" or "connect6".
            #[getter]
            fn name(&self) -> String {
                self.board().kind().to_string()
            }

            /// The number of rows, and of columns.
            #[getter]
            fn size(&self) -> usize {
                self.board().size()
            }

            /// The side to move, "black" or "white". None after the end.
            #[getter]
            fn turn<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyString>> {
                self.board().outcome().is_none().then(|| colour_name(py, self.board().side()))
            }

            /// The moves left in this turn: 1, or in Connect6 1 or 2. 0 after the end.
            #[getter]
            fn moves_left(&self) -> usize {
                self.board().moves_left_in_turn()
            }

            /// "black", "white" or "draw". None while the game goes on.
            #[getter]
            fn result<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyString>> {
                self.board().outcome().map(|outcome| outcome_name(py, outcome))
            }

            /// Whether the game has ended.
            fn is_over(&self) -> bool {
                self.board().outcome().is_some()
            }

            /// Whether the only legal move is a pass.
            fn must_pass(&self) -> bool {
                self.board().must_pass()
            }

            /// The numbers of Black's and White's discs or stones.
            fn counts(&self) -> (usize, usize) {
                (self.board().count(Colour::Black), self.board().count(Colour::White))
            }

            /// The legal moves in reading order, such as "f5", "J9" or "pass".
            fn legal_moves(&self) -> Vec<String> {
                move_names(self.board(), self.board().legal_moves())
            }

            /// The legal moves as actions: row * size + column, or size * size for a pass.
            fn legal_actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
                if self.board().must_pass() {
                    return PyList::new(py, [Move::Pass.action(self.board().size())]);
                }
                PyList::new(py, self.board().legal_bitboard().indices())
            }

            /// Whether an action is legal.
            fn is_legal(&self, action: i64) -> bool {
                Move::from_action(action, self.board().size()).is_some_and(|played| self.board().check(played).is_ok())
            }

            /// The board as int8 of shape (size, size): 1 for `colour`, -1 for its opponent, and 0 if empty.
            ///
            /// By default `colour` is the side to move, or after the end the side whose turn would have come.
            #[pyo3(signature = (colour=None))]
            fn cells<'py>(&self, py: Python<'py>, colour: Option<&str>) -> PyResult<Array<'py, i8>> {
                let colour = colour.map_or(Ok(self.board().side()), arguments::colour)?;
                array::filled(py, &[self.board().size(); 2], |cells| {
                    arrays::write_cells(self.board(), cells);
                    if colour != self.board().side() {
                        cells.iter_mut().for_each(|cell| *cell = -*cell);
                    }
                    Ok(())
                })
            }

            /// For each of the size * size + 1 actions, whether it is legal.
            fn legal<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, bool>> {
                array::filled(py, &[self.board().size().pow(2) + 1], |legal| {
                    arrays::write_legal(self.board(), legal);
                    Ok(())
                })
            }

            /// A side's discs or stones as an integer, in which the cell of action n is bit n.
            fn bitboard<'py>(&self, py: Python<'py>, colour: &str) -> PyResult<Bound<'py, PyAny>> {
                bitboard_number(py, &self.board().bitboard(arguments::colour(colour)?))
            }

            /// The cells on which the side to move may play, as an integer in which action n is bit n.
            fn legal_bitboard<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
                bitboard_number(py, &self.board().legal_bitboard())
            }

            /// The action of a move such as "f5", whether or not it is legal.
            fn to_action(&self, text: &str) -> PyResult<usize> {
                let (played, size) =
                    (Move::parse(self.board().kind(), text).map_err(illegal_move)?, self.board().size());
                if played.point().is_some_and(|point| usize::from(point.row.max(point.column)) >= size) {
                    return Err(illegal_move(format_args!("{text:?} is off the board")));
                }
                Ok(played.action(size))
            }

            /// The name of an action, whether or not it is legal.
            fn to_move(&self, action: i64) -> PyResult<String> {
                Ok(cell_name(self.board().kind(), game::decode(action, self.board().size())?))
            }

            /// The board as one line that `Position.parse` reads: the cells (X is Black), and the side to move.
            fn to_text(&self) -> PyResult<String> {
                let record = flipsix::record::Record::new(flipsix::Game::from_position(*self.board()));
                let (text, _) = record.to_text(flipsix::record::Format::Obf).map_err(value_error)?;
                Ok(text.trim_end().trim_end_matches(';').to_owned())
            }

            fn __str__(&self) -> String {
                self.board().to_grid()
            }
        }
    };
}

board_queries!(Game);
board_queries!(Position);
