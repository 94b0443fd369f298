//! Shares out the games among referees, and gathers them as they end.

use std::collections::HashMap;

use anyhow::anyhow;

use super::entrant::Entrant;
use super::journal::Journal;
use super::openings::Openings;
use super::pairings::Pairings;
use super::progress::Progress;
use super::referee::{Fixture, Patience, Referee};
use super::results::Results;
use super::sprt::Sprt;
use crate::app::batch::pool::{self, Order};
use crate::app::batch::shard::Shard;
use crate::game::Game;
use crate::record::results::Setup;
use crate::search::StopToken;

/// A match or a tournament that is ready to be played.
pub struct Plan {
    pub setup: Setup,
    pub start: Game,
    pub entrants: Vec<Entrant>,
    pub pairings: Pairings,
    pub openings: Openings,
    pub rounds: usize,
    pub shard: Option<Shard>,
    pub patience: Patience,
    pub jobs: usize,
    pub sprt: Option<Sprt>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Finished,
    Interrupted,
}

impl Plan {
    /// The games that are this run's to play, in order.
    pub fn games(&self) -> impl Iterator<Item = usize> + Send {
        let is_ours = |index: &usize| self.shard.is_none_or(|shard| shard.contains(*index as u64 / 2));
        (0..2 * self.rounds * self.pairings.count()).filter(is_ours)
    }

    /// Plays the games that `results` lacks, until the end, the SPRT's verdict or `stop`.
    /// `first` is a referee whose engines are already running.
    pub fn play<'a>(
        &'a self,
        first: Referee<'a>,
        results: &mut Results,
        mut journal: Option<Journal>,
        stop: &'a StopToken,
    ) -> anyhow::Result<Ending> {
        let played: Vec<usize> = results.games.keys().copied().collect();
        let recorded = self.recorded_openings(results)?;
        let mut progress = Progress::new(self, results);
        let unplayed = || self.games().filter(|index| played.binary_search(index).is_err());
        let jobs = if progress.is_decided() { 0 } else { unplayed().take(self.jobs).count() };
        let others = std::iter::repeat_with(|| Referee::new(&self.entrants, self.patience, stop));
        // Each referee keeps its last opening, which takes searches to make.
        let workers = std::iter::once(first).chain(others).take(jobs).map(|referee| (referee, None));
        let work = |(referee, last): &mut (Referee<'_>, Option<(usize, Game)>), index: usize| {
            let round = self.pairings.round(index);
            last.take_if(|(known, _)| *known != round);
            let (_, usual) = last.get_or_insert_with(|| (round, self.openings.for_round(round)));
            referee.play(&self.fixture(index, recorded.get(&index).unwrap_or(usual)))
        };
        pool::run(workers, unplayed(), Order::Finished, stop, work, |game| {
            let Some(game) = game? else { return Ok(()) };
            journal.iter_mut().try_for_each(|journal| journal.append(&game))?;
            progress.record(game, results)?;
            if progress.is_decided() {
                stop.stop();
            }
            Ok(())
        })?;
        Ok(if stop.is_stopped() && !progress.is_decided() { Ending::Interrupted } else { Ending::Finished })
    }

    /// For each game whose twin is played, the twin's opening. Another build may generate another.
    fn recorded_openings(&self, results: &Results) -> anyhow::Result<HashMap<usize, Game>> {
        let lone = results.games.iter().filter(|&(index, _)| !results.games.contains_key(&(index ^ 1)));
        lone.map(|(index, game)| match game.opening(&self.setup) {
            Ok(opening) => Ok((index ^ 1, opening)),
            Err(cause) => Err(anyhow!("the opening of game {} cannot be played again: {cause}", game.number)),
        })
        .collect()
    }

    fn fixture<'a>(&self, index: usize, opening: &'a Game) -> Fixture<'a> {
        // With one seed for a pair, two equal engines that play at random would play the same game twice.
        let seed = fastrand::Rng::with_seed(self.setup.seed.rotate_left(32) ^ index as u64).u32(..);
        Fixture { index, entrants: self.pairings.entrants(index), stored: self.pairings.stored(index), opening, seed }
    }
}
