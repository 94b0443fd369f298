//! Distributes the games over one referee per job, and records them as they finish.

use std::collections::HashMap;
use std::sync::Mutex;

use anyhow::anyhow;

use super::cpu_ratio::CpuRatioController;
use super::plan::MatchPlan;
use super::progress::MatchProgress;
use super::referee::{Referee, ScheduledGame};
use super::results::MatchResults;
use super::results_file::ResultsFile;
use crate::game::Game;
use crate::search::StopToken;
use crate::search::pool::{self, Order};
use crate::system::threads::lock;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MatchEnd {
    Finished,
    Interrupted,
}

impl MatchPlan {
    /// Plays the games that `results` lacks, until the end, the SPRT's verdict or `stop`.
    /// `first_referee` is a referee whose engines are already running.
    pub fn play<'a>(
        &'a self,
        first_referee: Referee<'a>,
        results: &mut MatchResults,
        mut results_file: Option<ResultsFile>,
        stop: &'a StopToken,
    ) -> anyhow::Result<MatchEnd> {
        let played: Vec<usize> = results.games.keys().copied().collect();
        let recorded = self.recorded_openings(results)?;
        let controller = self.cpu_ratio_controller(results).map(Mutex::new);
        let controller = || controller.as_ref().map(|shared| lock(shared));
        let mut progress = MatchProgress::new(self, results);
        let unplayed = || self.games().filter(|index| played.binary_search(index).is_err());
        let jobs = if progress.is_decided() { 0 } else { unplayed().take(self.jobs).count() };
        let others = std::iter::repeat_with(|| Referee::new(&self.entrants, self.timeouts, stop));
        // Each worker caches the opening of its last round, since generating one takes several searches.
        let workers = std::iter::once(first_referee).chain(others).take(jobs).map(|referee| (referee, None));
        let work = |(referee, cached): &mut (Referee<'_>, Option<(usize, Game)>), index: usize| {
            let round = self.pairings.round(index);
            cached.take_if(|(cached_round, _)| *cached_round != round);
            let (_, opening) = cached.get_or_insert_with(|| (round, self.openings.for_round(round)));
            let movetime = controller().map(|controller| controller.next_movetime());
            let game = referee.play(&self.scheduled_game(index, recorded.get(&index).unwrap_or(opening), movetime))?;
            if let Some((mut controller, game)) = controller().zip(game.as_ref()) {
                controller.add_game(game);
            }
            anyhow::Ok(game)
        };
        pool::run(workers, unplayed(), Order::Completed, stop, work, |game| {
            let Some(game) = game? else { return anyhow::Ok(()) };
            results_file.iter_mut().try_for_each(|results_file| results_file.append(&game))?;
            progress.record(game, results)?;
            if progress.is_decided() {
                stop.stop();
            }
            Ok(())
        })?;
        Ok(if stop.is_stopped() && !progress.is_decided() { MatchEnd::Interrupted } else { MatchEnd::Finished })
    }

    /// `None` without `--cpu-ratio`. The controller has seen the games in `results`, so a resumed match carries on
    /// from the `movetime` and the CPU totals that it had reached.
    fn cpu_ratio_controller(&self, results: &MatchResults) -> Option<CpuRatioController> {
        let mut controller =
            CpuRatioController::new(self.setup.cpu_ratio?, self.entrants[0].limits.movetime?, self.jobs);
        results.games.values().for_each(|game| controller.add_game(game));
        Some(controller)
    }

    /// By game index, the opening for each unplayed game whose pair's other game is finished. It is taken from that
    /// game, since another build of flipsix may generate a different opening for the round.
    fn recorded_openings(&self, results: &MatchResults) -> anyhow::Result<HashMap<usize, Game>> {
        let unpaired = results.games.iter().filter(|&(index, _)| !results.games.contains_key(&(index ^ 1)));
        unpaired
            .map(|(index, game)| match game.opening(&self.setup) {
                Ok(opening) => Ok((index ^ 1, opening)),
                Err(cause) => Err(anyhow!("the opening of game {} cannot be played again: {cause}", game.number)),
            })
            .collect()
    }

    fn scheduled_game<'a>(&self, index: usize, opening: &'a Game, steered_movetime: Option<u32>) -> ScheduledGame<'a> {
        // Each game has its own seed. With one per pair, two equal random players would play the same game twice.
        let seed = fastrand::Rng::with_seed(self.setup.seed.rotate_left(32) ^ index as u64).u32(..);
        ScheduledGame {
            index,
            entrants: self.pairings.entrants(index),
            entrant_numbers: self.pairings.entrant_numbers(index),
            opening,
            seed,
            steered_movetime,
        }
    }
}
