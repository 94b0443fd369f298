//! Games that step together: a vectorised environment.

use super::error::{ArrayError, check_length};
use super::unpack;
use crate::base::{GameKind, Move, RuleError};
use crate::game::Position;
use crate::search::pool;
use crate::system::memory;

/// A thread gets at least this many cells, since starting it costs as much as the work on a few hundred thousand.
const CELLS_PER_THREAD: usize = 1 << 20;
/// The games in one job of a thread.
const CHUNK: usize = 1024;

/// Games of one kind and size that step together. A step is one disc, stone or forced pass in each. A game that ends
/// starts again, so every game always has a legal action.
#[derive(Clone, Debug)]
pub struct Batch {
    start: Position,
    games: Vec<Position>,
    threads: usize,
}

impl Batch {
    /// `count` games at their start.
    ///
    /// # Errors
    /// When the game is not played on that size, or the memory would not hold the games.
    pub fn new(kind: GameKind, size: usize, count: usize) -> Result<Batch, ArrayError> {
        let start = Position::new(kind, size)?;
        memory::check_free(count.saturating_mul(size_of::<Position>()))?;
        let mut batch = Batch { start, games: vec![start; count], threads: 1 };
        batch.set_threads(None);
        Ok(batch)
    }

    /// A copy.
    ///
    /// # Errors
    /// When the memory would not hold it.
    pub fn try_clone(&self) -> Result<Batch, ArrayError> {
        memory::check_free(size_of_val(&*self.games))?;
        Ok(self.clone())
    }

    /// Sets the most threads to use, or with `None` all cores. A small batch uses one in any case.
    pub fn set_threads(&mut self, threads: Option<usize>) {
        let useful = self.games.len() * self.start.size().pow(2) / CELLS_PER_THREAD;
        self.threads = if useful > 1 { threads.unwrap_or_else(pool::cores).clamp(1, useful) } else { 1 };
    }

    /// The position from which a finished game starts again.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// Each game's position.
    pub fn positions(&self) -> &[Position] {
        &self.games
    }

    /// Puts one game in `position`.
    ///
    /// # Errors
    /// When there is no such game, or the position is finished or of another board.
    pub fn set(&mut self, index: usize, position: &Position) -> Result<(), ArrayError> {
        let refuse = |cause: &str| Err(ArrayError::Unsuitable(format!("game {index} {cause}")));
        let (kind, size) = (self.start.kind(), self.start.size());
        match self.games.get_mut(index) {
            None => refuse("is not in the batch"),
            Some(_) if (position.kind(), position.size()) != (kind, size) => {
                refuse(&format!("is {} {}, in a batch of {kind} {size}", position.kind(), position.size()))
            }
            Some(_) if position.outcome().is_some() => refuse("is over, and a batch holds only games that go on"),
            Some(game) => {
                *game = *position;
                Ok(())
            }
        }
    }

    /// Plays an action in each game. Where that ends the game, `done` is set, and the reward is 1, 0 or -1 for the side
    /// that acted. Other rewards are 0.
    ///
    /// # Errors
    /// When an action is illegal, or an array's length is not the number of games. No game changes then.
    pub fn step(&mut self, actions: &[i64], rewards: &mut [f32], done: &mut [bool]) -> Result<(), ArrayError> {
        let (start, count) = (&self.start, self.games.len());
        check_length("actions", actions, count)?;
        check_length("rewards", rewards, count)?;
        check_length("flags", done, count)?;
        let size = start.size();
        let decode = |action| Move::from_action(action, size).ok_or(RuleError::OffBoard);
        let check = |(chunk, (games, actions)): (usize, (&[Position], &[i64]))| {
            (chunk * CHUNK..).zip(games.iter().zip(actions)).try_for_each(|(index, (game, &action))| {
                let checked = decode(action).and_then(|played| game.check(played));
                checked.map_err(|cause| ArrayError::Action { index, action, cause })
            })
        };
        let chunks = self.games.chunks(CHUNK).zip(actions.chunks(CHUNK)).enumerate();
        pool::try_for_each(&mut vec![(); self.threads], chunks, |(), chunk| check(chunk))?;

        let results = rewards.chunks_mut(CHUNK).zip(done.chunks_mut(CHUNK));
        let chunks = self.games.chunks_mut(CHUNK).zip(actions.chunks(CHUNK)).zip(results);
        pool::try_for_each(&mut vec![(); self.threads], chunks, |(), ((games, actions), (rewards, done))| {
            for ((game, &action), (reward, done)) in games.iter_mut().zip(actions).zip(rewards.iter_mut().zip(done)) {
                let mover = game.side();
                game.play(decode(action)?)?;
                let outcome = game.outcome();
                (*reward, *done) = (outcome.map_or(0.0, |outcome| outcome.reward(mover)), outcome.is_some());
                if *done {
                    *game = *start;
                }
            }
            Ok(())
        })
    }

    /// Writes each game's `size * size` cells.
    ///
    /// # Errors
    /// When `cells` has another length.
    pub fn write_cells(&self, cells: &mut [i8]) -> Result<(), ArrayError> {
        self.write("cells", cells, self.start.size().pow(2), unpack::write_cells)
    }

    /// Writes for each of a game's `size * size + 1` actions whether it is legal.
    ///
    /// # Errors
    /// When `legal` has another length.
    pub fn write_legal(&self, legal: &mut [bool]) -> Result<(), ArrayError> {
        self.write("flags", legal, self.start.size().pow(2) + 1, unpack::write_legal)
    }

    fn write<T: Send>(
        &self,
        name: &str,
        values: &mut [T],
        width: usize,
        write_game: impl Fn(&Position, &mut [T]) + Sync,
    ) -> Result<(), ArrayError> {
        check_length(name, values, self.games.len() * width)?;
        let chunks = self.games.chunks(CHUNK).zip(values.chunks_mut(CHUNK * width));
        pool::for_each_parallel(self.threads, chunks, |(games, values)| {
            games.iter().zip(values.chunks_exact_mut(width)).for_each(|(game, values)| write_game(game, values));
        });
        Ok(())
    }
}
