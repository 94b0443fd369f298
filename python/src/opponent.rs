//! `flipsix.Opponent`.

use flipsix::arrays::{self, EnginePool};
use flipsix::{Level, StopToken};
use pyo3::prelude::*;

use crate::array::{self, Array};
use crate::batch::Batch;
use crate::errors::array_error;
use crate::game::Game;
use crate::queries::Board;
use crate::{arguments, interrupt};

/// A level that plays in many games at once: "random", "greedy", 1 to 10, or "max" with a `depth` or `nodes`.
///
/// It uses up to `threads` threads, by default all cores. The same seed and calls give the same moves on any number.
#[pyclass(module = "flipsix")]
pub struct Opponent(std::sync::Mutex<arrays::Opponent>);

impl Opponent {
    /// The mutex only makes the class `Sync`.
    fn inner(&mut self) -> &mut arrays::Opponent {
        self.0.get_mut().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}

#[pymethods]
impl Opponent {
    #[new]
    #[pyo3(signature = (level, *, seed=None, depth=None, nodes=None, threads=None))]
    fn new(
        level: &Bound<'_, PyAny>,
        seed: Option<i128>,
        depth: Option<i64>,
        nodes: Option<i64>,
        threads: Option<i64>,
    ) -> PyResult<Opponent> {
        let (engines, limits) =
            (EnginePool::new(arguments::threads(threads)?), arguments::given_limits(None, depth, nodes)?);
        let opponent = arrays::Opponent::new(
            engines,
            arguments::level(level)?,
            limits,
            arguments::seed_or_random(level.py(), seed)?,
        );
        opponent.map(|opponent| Opponent(opponent.into())).map_err(array_error)
    }

    /// The next action of each game of a batch, as int64. With a mask, the games where it is False get -1.
    ///
    /// In Connect6 it plans a whole turn, and gives the second stone in the next call.
    #[pyo3(signature = (batch, r#where=None))]
    fn choose<'py>(
        &mut self,
        py: Python<'py>,
        batch: &Batch,
        r#where: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Array<'py, i64>> {
        let (opponent, count, stop) = (self.inner(), batch.0.positions().len(), &StopToken::default());
        let mask = r#where.map(|mask| array::per_game::<bool>("where", mask, count)).transpose()?;
        let mask = mask.as_ref().map(|mask| mask.as_slice()).transpose()?;
        let is_brief = opponent.level() == Level::Random;
        array::filled(py, &[count], |actions| {
            interrupt::run(py, stop, is_brief, || opponent.choose(&batch.0, mask, actions, stop))?.map_err(array_error)
        })
    }

    /// Plays `count` games against itself from `start`, each after `random_plies` random moves.
    #[pyo3(signature = (start, count, *, random_plies=0))]
    fn play_games(&mut self, py: Python<'_>, start: Board, count: i64, random_plies: i64) -> PyResult<Vec<Game>> {
        let (count, random_plies) =
            (arguments::count("count", count)?, arguments::count("random_plies", random_plies)?);
        let (opponent, stop) = (self.inner(), &StopToken::default());
        let games = interrupt::run(py, stop, false, || opponent.self_play(&start.0, count, random_plies, stop))?;
        Ok(games.map_err(array_error)?.into_iter().map(Game).collect())
    }
}
