//! Builds the dataclasses of `flipsix/_results.py`.

use flipsix::analysis::{Evaluation, Exploration, Mark, Results, Review, Theory, Turn, opening_name};
use flipsix::{Colour, GameKind, Line, Move, Report};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::position::Position;
use crate::queries::{colour_name, move_names};

pub type Object<'py> = Bound<'py, PyAny>;

/// Calls a class of `flipsix._results` with keyword arguments, which are written as the fields of a struct.
macro_rules! dataclass {
    ($py:expr, $class:ident { $($field:ident: $value:expr),* $(,)? }) => {{
        static CLASS: pyo3::sync::PyOnceLock<Py<PyAny>> = pyo3::sync::PyOnceLock::new();
        let fields = pyo3::types::PyDict::new($py);
        $(fields.set_item(pyo3::intern!($py, stringify!($field)), $value)?;)*
        $crate::python_code::call(CLASS.import($py, "flipsix._results", stringify!($class))?, (), Some(&fields))
    }};
}
pub(crate) use dataclass;

/// An iterator over `sequence[0]`, `sequence[1]` and so on, up to its present length.
pub fn iterate_by_index<'py>(sequence: &Object<'py>) -> PyResult<Object<'py>> {
    let builtins = sequence.py().import("builtins")?;
    builtins
        .call_method1("map", (sequence.getattr("__getitem__")?, builtins.call_method1("range", (sequence.len()?,))?))
}

fn turn_name(position: &flipsix::Position, turn: &[Move]) -> String {
    move_names(position, turn.iter().copied()).join(" ")
}

fn actions<'py>(py: Python<'py>, position: &flipsix::Position, turn: &[Move]) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, turn.iter().map(|played| played.action(position.size())))
}

fn tuple<'py>(py: Python<'py>, items: impl Iterator<Item = PyResult<Object<'py>>>) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, items.collect::<PyResult<Vec<_>>>()?)
}

/// The lines of a search of `position`, best first.
pub fn lines<'py>(py: Python<'py>, position: &flipsix::Position, report: &Report) -> PyResult<Vec<Object<'py>>> {
    let convert = |line: &Line| {
        let evaluation = Evaluation::of(line);
        dataclass!(
            py,
            Line {
                turn: turn_name(position, line.turn()),
                actions: actions(py, position, line.turn())?,
                pv: PyTuple::new(py, move_names(position, line.moves.iter().copied()))?,
                score: line.score.value(),
                chance: (position.kind() == GameKind::Connect6).then(|| evaluation.number()),
                win_in: evaluation.win_in(),
                exact: evaluation.is_exact,
                depth: line.depth,
                nodes: report.nodes,
                time: report.elapsed.as_secs_f64(),
            }
        )
    };
    report.lines.iter().map(convert).collect()
}

pub fn book_lines<'py>(py: Python<'py>, position: &flipsix::Position, found: Vec<Line>) -> PyResult<Vec<Object<'py>>> {
    let mut report = Report::default();
    report.lines = found;
    lines(py, position, &report)
}

pub fn review<'py>(py: Python<'py>, review: &Review<'_>) -> PyResult<Object<'py>> {
    let stats = |colour| {
        let stats = review.stats(colour);
        dataclass!(
            py,
            PlayerStats {
                turns: stats.moves,
                loss: stats.loss,
                best_turns: stats.best_moves,
                inaccuracies: stats.inaccuracies,
                mistakes: stats.mistakes,
                blunders: stats.blunders,
            }
        )
    };
    dataclass!(
        py,
        Review {
            turns: tuple(py, review.turns.iter().map(|turn| reviewed_turn(py, turn)))?,
            black: stats(Colour::Black)?,
            white: stats(Colour::White)?,
            opening: opening_name(review.record.game()),
            turning_point: review.turning_point,
            summary: review.summary().join("\n"),
        }
    )
}

fn reviewed_turn<'py>(py: Python<'py>, turn: &Turn) -> PyResult<Object<'py>> {
    dataclass!(
        py,
        ReviewedTurn {
            number: turn.number,
            colour: colour_name(py, turn.colour),
            position: Position(turn.before),
            played: turn_name(&turn.before, &turn.played),
            score: turn.score.number(),
            best: turn_name(&turn.before, turn.best_moves()),
            best_score: turn.best.number(),
            loss: turn.loss(),
            exact: turn.is_exact(),
            mark: turn.mark().map(Mark::name),
            theory: turn.theory.map(Theory::name),
            missed_win: turn.missed_win(),
            allowed_win: turn.allowed_win(),
        }
    )
}

pub fn exploration<'py>(
    py: Python<'py>,
    position: &flipsix::Position,
    found: &Exploration<'_>,
) -> PyResult<Object<'py>> {
    let continuations = found.continuations.iter().map(|next| {
        dataclass!(
            py,
            Continuation {
                turn: turn_name(position, &next.turn),
                actions: actions(py, position, &next.turn)?,
                mirrors: PyTuple::new(py, next.mirrors.iter().map(|turn| turn_name(position, turn)))?,
                results: results(py, &next.results)?,
                indices: PyTuple::new(py, &next.games)?,
            }
        )
    });
    dataclass!(
        py,
        Exploration {
            results: results(py, &found.results)?,
            continuations: tuple(py, continuations)?,
            indices: PyTuple::new(py, &found.games)?,
        }
    )
}

fn results<'py>(py: Python<'py>, results: &Results) -> PyResult<Object<'py>> {
    dataclass!(
        py,
        Results {
            games: results.games,
            wins: results.wins,
            draws: results.draws,
            losses: results.losses,
            percent: results.percent(),
            mean_margin: results.mean_margin(),
        }
    )
}
