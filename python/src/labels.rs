//! The functions that give arrays: labels for boards, games as samples, and the symmetries.

use flipsix::arrays::{ArrayError, Boards, EnginePool, Samples};
use flipsix::{Move, StopToken};
use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;

use crate::array::{self, Array, Cells};
use crate::errors::array_error;
use crate::results::{Object, dataclass};
use crate::{arguments, interrupt, record_files};

/// The network alone gets through this many boards within about a tenth of a second.
const BRIEF_BOARDS: usize = 1024;

/// The score of every move of Reversi boards, in discs for the side to move, and NaN where there is no move.
///
/// `cells` is a Batch, a Game, a Position, or an array of shape (..., size, size). The result is float32 of shape (...,
/// size * size). A score is exact if `depth` is at least the number of empty cells. It depends on its own board alone,
/// and not on `threads`, which is all cores by default.
#[pyfunction]
#[pyo3(signature = (cells, depth=1, *, threads=None))]
pub fn score_moves<'py>(cells: &Bound<'py, PyAny>, depth: i64, threads: Option<i64>) -> PyResult<Array<'py, f32>> {
    let depth = arguments::depth(depth)?;
    label(cells, "reversi", Label { is_per_cell: true, searches: depth > 1 }, threads, |pool, boards, scores, stop| {
        pool.score_moves(boards, depth, scores, stop)
    })
}

/// The network's score of each board for its side to move, without a search, as float32.
///
/// `cells` and `threads` are as in `score_moves`. A finished game gets its final score.
#[pyfunction]
#[pyo3(signature = (cells, name="reversi", *, threads=None))]
pub fn evaluate<'py>(cells: &Bound<'py, PyAny>, name: &str, threads: Option<i64>) -> PyResult<Array<'py, f32>> {
    label(cells, name, Label { is_per_cell: false, searches: false }, threads, EnginePool::evaluate)
}

/// Ranks the cells of Connect6 boards: each one's probability of being the best next stone, as float32.
///
/// That is the network's policy, or with `nodes` the cell's share of the visits in a search. `cells`, `threads` and the
/// shape are as in `score_moves`. A finished game gets zeros.
#[pyfunction]
#[pyo3(signature = (cells, *, nodes=None, threads=None))]
pub fn policy<'py>(cells: &Bound<'py, PyAny>, nodes: Option<i64>, threads: Option<i64>) -> PyResult<Array<'py, f32>> {
    let nodes = arguments::nodes(nodes)?;
    let kind = Label { is_per_cell: true, searches: nodes.is_some() };
    label(cells, "connect6", kind, threads, |pool, boards, shares, stop| pool.policy(boards, nodes, shares, stop))
}

struct Label {
    /// Whether there is a value for each cell, rather than one for the board.
    is_per_cell: bool,
    searches: bool,
}

fn label<'py>(
    cells: &Bound<'py, PyAny>,
    name: &str,
    Label { is_per_cell, searches }: Label,
    threads: Option<i64>,
    work: impl FnOnce(&mut EnginePool, Boards<'_>, &mut [f32], &StopToken) -> Result<(), ArrayError> + Send,
) -> PyResult<Array<'py, f32>> {
    let (py, cells, stop) = (cells.py(), Cells::read(cells, name)?, &StopToken::default());
    let (boards, mut pool) = (cells.boards()?, EnginePool::new(arguments::threads(threads)?));
    let shape: Vec<_> = cells.leading_axes().into_iter().chain(is_per_cell.then(|| boards.size().pow(2))).collect();
    array::filled(py, &shape, |values| {
        let is_brief = !searches && boards.len() <= BRIEF_BOARDS;
        interrupt::run(py, stop, is_brief, || work(&mut pool, boards, values, stop))?.map_err(array_error)
    })
}

/// Games as arrays, with a row for every disc, stone and pass of their main lines.
///
/// `games` is a Game, a Record, the path of a file, or an iterable of those. All must be of one game and size.
#[pyfunction]
#[pyo3(signature = (games, *, threads=None))]
pub fn samples<'py>(games: &Bound<'py, PyAny>, threads: Option<i64>) -> PyResult<Object<'py>> {
    /// Records are unpacked this many at a time, so that they are never all in memory.
    const GROUP: usize = 4096;
    let (py, threads) = (games.py(), arguments::threads(threads)?);
    let (mut samples, mut group) = (Samples::default(), Vec::new());
    let mut unpack =
        |group: &mut Vec<_>| py.detach(|| samples.extend(&std::mem::take(group), threads)).map_err(array_error);
    record_files::for_each(games, &mut |record| {
        group.push(record);
        if group.len() == GROUP { unpack(&mut group) } else { Ok(()) }
    })?;
    unpack(&mut group)?;
    let (count, size) = (samples.actions.len(), samples.board.map_or(0, |(_, size)| size));
    dataclass!(
        py,
        Samples {
            cells: samples.cells.into_pyarray(py).reshape([count, size, size])?,
            actions: samples.actions.into_pyarray(py),
            colours: samples.colours.into_pyarray(py),
            results: samples.results.into_pyarray(py),
            margins: samples.margins.into_pyarray(py),
            games: samples.games.into_pyarray(py),
        }
    )
}

/// For each of the eight symmetries, the image of every action, as int64 of shape (8, size * size + 1).
///
/// Bit 0 of a symmetry's number mirrors the columns, bit 1 mirrors the rows, and bit 2 then transposes.
#[pyfunction]
pub fn symmetries(py: Python<'_>, size: i64) -> PyResult<Array<'_, i64>> {
    let size: usize = arguments::within("size", size, 4..=26)?;
    array::filled(py, &[8, size * size + 1], |images| {
        for (symmetry, images) in (0..).zip(images.chunks_mut(size * size + 1)) {
            let moves = (0..).map_while(|action| Move::from_action(action, size));
            for (image, played) in images.iter_mut().zip(moves) {
                *image = played.transformed(symmetry, size).action(size) as i64;
            }
        }
        Ok(())
    })
}
