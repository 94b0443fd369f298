//! `flipsix.Game`.

use std::fmt::Display;

use flipsix::Move;
use flipsix::analysis::{Opening, opening_name};
use flipsix::record::cell_name;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt, PyString, PyType};

use crate::errors::{illegal_move, type_error, value_error};
use crate::position::Position;
use crate::queries::{Board, move_names};
use crate::{arguments, interrupt};

/// A game of "reversi" or "connect6" with its history, by default on 8x8 or 19x19.
///
/// It changes as it is played, so it is not hashable. Its `position` is.
#[pyclass(module = "flipsix", eq)]
#[derive(Clone)]
pub struct Game(pub flipsix::Game);

/// A forced pass is the same move whether it was given or left out.
impl PartialEq for Game {
    fn eq(&self, other: &Game) -> bool {
        self.0.start() == other.0.start() && self.0.moves().eq(other.0.moves())
    }
}

impl Game {
    pub fn board(&self) -> &flipsix::Position {
        self.0.position()
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (name="reversi", size=None))]
    fn new(name: &str, size: Option<i64>) -> PyResult<Game> {
        Ok(Game(flipsix::Game::from_position(arguments::start(name, size)?)))
    }

    /// A game that starts from any position, with these moves played.
    #[classmethod]
    #[pyo3(signature = (position, moves=None))]
    fn from_position(_: &Bound<'_, PyType>, position: Board, moves: Option<&Bound<'_, PyAny>>) -> PyResult<Game> {
        moves.map_or(Ok(flipsix::Game::from_position(position.0)), |moves| played_from(position.0, moves)).map(Game)
    }

    /// The game after a named opening of 8x8 Reversi, such as "Tiger".
    #[classmethod]
    fn from_opening(_: &Bound<'_, PyType>, name: &str) -> PyResult<Game> {
        Ok(Game(Opening::find(name).map_err(value_error)?.game().clone()))
    }

    /// Plays an action, moves as text such as "f5 d6", or a sequence of either: all of them, or none.
    ///
    /// A forced pass before a move may be left out.
    #[pyo3(signature = (moves, /))]
    fn play(this: &Bound<'_, Game>, moves: &Bound<'_, PyAny>) -> PyResult<()> {
        let mut game = this.try_borrow_mut()?;
        if let Some(played) = play_item(&mut game.0, moves) {
            return played;
        }
        // A generator of moves may read this game, so it must not stay borrowed.
        let copy = game.0.clone();
        drop(game);
        this.try_borrow_mut()?.0 = after_sequence(copy, moves)?;
        Ok(())
    }

    /// Takes back one disc, stone or pass, and returns its name. A pass that was left out goes with the move after it.
    fn undo(&mut self) -> PyResult<String> {
        let played = self.0.undo().ok_or_else(|| PyIndexError::new_err("no move has been played"))?;
        Ok(cell_name(self.0.kind(), played))
    }

    /// The position now.
    #[getter]
    fn position(&self) -> Position {
        Position(*self.board())
    }

    /// The position before the first move.
    #[getter]
    fn start(&self) -> Position {
        Position(*self.0.start())
    }

    /// Every move since the start, passes included.
    #[getter]
    fn moves(&self) -> Vec<String> {
        move_names(self.board(), self.0.moves())
    }

    /// `moves` as actions.
    #[getter]
    fn actions(&self) -> Vec<usize> {
        self.0.moves().map(|played| played.action(self.0.size())).collect()
    }

    /// The name of the last named opening that the game passed through.
    #[getter]
    fn opening(&self) -> Option<&'static str> {
        opening_name(&self.0)
    }

    /// The start, then the position after each move.
    fn positions(&self) -> Vec<Position> {
        self.0.positions().map(Position).collect()
    }

    /// An SVG diagram, with numbers on the latest `numbered` moves.
    #[pyo3(signature = (numbered=0))]
    fn svg(&self, numbered: i64) -> PyResult<String> {
        Ok(self.0.to_svg(arguments::count("numbered", numbered)?))
    }

    fn _repr_svg_(&self) -> String {
        self.0.to_svg(0)
    }

    /// A game with the same history, which can be played on its own.
    fn copy(&self) -> Game {
        self.clone()
    }

    fn __copy__(&self) -> Game {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Game {
        self.clone()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Position, String))> {
        let moves = move_names(self.board(), self.0.given_moves()).join(" ");
        Ok((py.get_type::<Game>().getattr("from_position")?, (self.start(), moves)))
    }

    fn __repr__(&self) -> String {
        format!("<Game {} {} after {:?}>", self.0.kind(), self.0.size(), self.moves().join(" "))
    }
}

#[inline]
pub fn decode(action: i64, size: usize) -> PyResult<Move> {
    Move::from_action(action, size).ok_or_else(|| off_board(action, size))
}

#[cold]
fn off_board(action: impl Display, size: usize) -> PyErr {
    illegal_move(format_args!("action {action} is off the board; actions are from 0 to {}", size * size))
}

/// The game in which an action, a text, or a sequence of those is played from `start`.
pub fn played_from(start: flipsix::Position, moves: &Bound<'_, PyAny>) -> PyResult<flipsix::Game> {
    let mut game = flipsix::Game::from_position(start);
    match play_item(&mut game, moves) {
        Some(played) => played.map(|()| game),
        None => after_sequence(game, moves),
    }
}

/// `None` if `item` is neither an action nor a text.
#[inline]
fn play_item(game: &mut flipsix::Game, item: &Bound<'_, PyAny>) -> Option<PyResult<()>> {
    let is_int = item.is_exact_instance_of::<PyInt>();
    if !is_int && item.is_instance_of::<PyString>() {
        return Some(item.extract().and_then(|text| game.play_text(text).map_err(illegal_move)));
    }
    let Ok(action) = item.extract() else { return is_int.then(|| Err(off_board(item, game.size()))) };
    Some(decode(action, game.size()).and_then(|played| {
        let kind = game.kind();
        let refuse = |cause| illegal_move(format_args!("action {action}, {}, {cause}", cell_name(kind, played)));
        game.play(played).map_err(refuse)
    }))
}

#[cold]
fn after_sequence(mut game: flipsix::Game, moves: &Bound<'_, PyAny>) -> PyResult<flipsix::Game> {
    const EXPECTED: &str = "an action, moves as text, or a sequence of those";
    // Bytes would be taken for actions.
    if moves.is_instance_of::<PyBytes>() {
        return Err(type_error(EXPECTED, moves));
    }
    interrupt::for_each_item(moves, EXPECTED, |item| {
        play_item(&mut game, item).transpose().map(|played| played.is_some())
    })?;
    Ok(game)
}
