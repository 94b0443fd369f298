//! A level that plays in many games at once: in those of a batch, or against itself.

use std::collections::HashMap;

use fastrand::Rng;

use super::engine_pool::check_stop;
use super::error::{ArrayError, check_length};
use super::{Batch, EnginePool};
use crate::base::{GameKind, Move, Point, splitmix64};
use crate::engine::{Engine, Goal, Search};
use crate::game::{Game, Position};
use crate::search::random::choice;
use crate::search::{Level, Limits, Settings, StopToken};
use crate::system::memory;

/// One level's play in many games. The same seed and the same calls give the same moves on any number of threads,
/// unless the limits have a time.
pub struct Opponent {
    engines: EnginePool,
    level: Level,
    limits: Limits,
    /// The seed of the next search or game. Each takes its own, so that none depends on the order of the work.
    next_seed: u64,
    /// The second stones of the Connect6 turns that the last call began, by the game's index and its position then.
    second_stones: HashMap<(usize, Position), Move>,
}

impl Opponent {
    /// An opponent that searches with `engines`, within `limits`. Levels that use the book do so.
    ///
    /// # Errors
    /// When `level` is [`Level::Max`], and no limit would end a search.
    pub fn new(engines: EnginePool, level: Level, limits: Limits, seed: u64) -> Result<Opponent, ArrayError> {
        if level == Level::Max && limits == Limits::default() {
            return Err(ArrayError::Unsuitable("the level max needs a depth or a number of nodes".to_owned()));
        }
        Ok(Opponent { engines, level, limits, next_seed: splitmix64(seed), second_stones: HashMap::new() })
    }

    /// The level that it plays.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Writes the next action of each game, or -1 where `wanted` is false. In Connect6 it plans a whole turn, and gives
    /// the second stone in the next call.
    ///
    /// # Errors
    /// When an array's length is not the number of games, or the work is stopped.
    pub fn choose(
        &mut self,
        batch: &Batch,
        wanted: Option<&[bool]>,
        actions: &mut [i64],
        stop: &StopToken,
    ) -> Result<(), ArrayError> {
        let (games, size, limits) = (batch.positions(), batch.start().size(), self.limits);
        check_length("actions", actions, games.len())?;
        wanted.map_or(Ok(()), |wanted| check_length("flags", wanted, games.len()))?;
        let indices = (0..games.len()).filter(|&index| wanted.is_none_or(|wanted| wanted[index]));
        let planned = |index| self.second_stones.get(&(index, games[index])).copied();
        let mut turns: Vec<(usize, [Option<Move>; 2])> = indices.map(|index| (index, [planned(index), None])).collect();
        // An engine clears its table for each job, which costs more than a low level's search.
        let chunk = if self.level == Level::Random { 8192 } else { (turns.len() / 64).clamp(2, 64) };
        let (settings, seed, level) = (self.settings(batch.start().kind()), self.next_seed, self.level);
        self.engines.run(settings, turns.chunks_mut(chunk), stop, |engine, turns| {
            for (index, turn) in turns.iter_mut().filter(|(_, turn)| turn[0].is_none()) {
                let (game, seed) = (&games[*index], splitmix64(seed.wrapping_add(*index as u64)));
                if level == Level::Random {
                    turn[0] = Some(random_move(game, &mut Rng::with_seed(seed)));
                } else {
                    engine.seed(seed);
                    let chosen = choose_turn(engine, game, limits, stop)?;
                    *turn = [0, 1].map(|stone| chosen.get(stone).copied());
                }
            }
            Ok(())
        })?;
        self.next_seed = seed.wrapping_add(games.len() as u64);
        self.second_stones.clear();
        actions.fill(-1);
        for (index, [first, second]) in turns {
            actions[index] = first.map_or(-1, |first| first.action(size) as i64);
            let midway = second.and_then(|_| games[index].after(&[first?]));
            self.second_stones.extend(midway.map(|midway| (index, midway)).zip(second));
        }
        Ok(())
    }

    /// Plays `count` games against itself from `start`, each after `random_plies` random moves.
    ///
    /// # Errors
    /// When the memory would not hold the games, or the work is stopped.
    pub fn self_play(
        &mut self,
        start: &Position,
        count: usize,
        random_plies: usize,
        stop: &StopToken,
    ) -> Result<Vec<Game>, ArrayError> {
        /// An upper bound on what a game keeps for each move.
        const PLY_BYTES: usize = 24;
        memory::check_free(count.saturating_mul(size_of::<Game>() + start.empties() * PLY_BYTES))?;
        let random_plies = if self.level == Level::Random { usize::MAX } else { random_plies };
        let mut games = vec![Game::from_position(*start); count];
        let (settings, seed, limits) = (self.settings(start.kind()), self.next_seed, self.limits);
        self.engines.run(settings, games.iter_mut().enumerate(), stop, |engine, (index, game)| {
            let mut random = Rng::with_seed(splitmix64(seed.wrapping_add(index as u64)));
            engine.seed(random.u64(..));
            while game.outcome().is_none() {
                if game.history().len() < random_plies {
                    game.play(random_move(game.position(), &mut random))?;
                } else {
                    game.play_all(&choose_turn(engine, game.position(), limits, stop)?)?;
                }
            }
            Ok(())
        })?;
        self.next_seed = seed.wrapping_add(count as u64);
        Ok(games)
    }

    /// The table is as small as the level's searches allow, since it is cleared so often.
    fn settings(&self, kind: GameKind) -> Settings {
        let hash_mib = match (kind, self.level) {
            (GameKind::Reversi, Level::Graded(9..)) | (GameKind::Connect6, Level::Graded(7..)) | (_, Level::Max) => 16,
            _ => 1,
        };
        Settings { level: self.level, hash_mib, ..Settings::default() }
    }
}

/// Any legal move of an unfinished game. An engine would take twenty times as long to set itself up.
fn random_move(position: &Position, random: &mut Rng) -> Move {
    let cell = choice(random, position.legal_bitboard().indices());
    cell.map_or(Move::Pass, |cell| Move::Place(Point::from_index(cell, position.size())))
}

fn choose_turn(
    engine: &mut Engine,
    position: &Position,
    limits: Limits,
    stop: &StopToken,
) -> Result<Vec<Move>, ArrayError> {
    check_stop(stop)?;
    Ok(engine.think(position, Search::new(Goal::Choose).limits(limits).stop(stop))?.lines[0].turn().to_vec())
}
