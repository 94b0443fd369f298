//! Shares out the games of a match among referees, and gathers them as they end.

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};

use indicatif::{ProgressBar, ProgressStyle};

use super::entrant::Entrant;
use super::openings::{self, Openings};
use super::referee::{Patience, Referee};
use super::results::{Journal, Played, Results, half_points};
use super::sprt::Sprt;
use super::stats::Pairs;
use crate::game::Game;
use crate::search::StopToken;

/// A match that is ready to be played.
pub struct Plan {
    pub start: Game,
    pub entrants: [Entrant; 2],
    pub openings: Openings,
    /// The pairs that are this run's to play, in order.
    pub pairs: Vec<usize>,
    pub seed: u64,
    pub patience: Patience,
    pub jobs: usize,
    pub sprt: Option<Sprt>,
}

/// What is left to play of one pair.
struct Task {
    pair: usize,
    games: Vec<usize>,
    /// The opening of the game that is already played, if one is.
    opening: Option<Game>,
}

impl Plan {
    /// Plays the games that `results` lacks, until the end, the SPRT's verdict or `stop`.
    /// `first` is a referee whose engines are already running.
    pub fn play<'a>(
        &'a self,
        first: Referee<'a>,
        results: &mut Results,
        mut journal: Option<Journal>,
        stop: &'a StopToken,
    ) -> anyhow::Result<Ending> {
        let tasks = self.tasks(results)?;
        let mut standings = Standings::new(self, results);
        let next = AtomicUsize::new(0);
        let (sender, finished) = mpsc::channel();
        let jobs = if standings.is_decided() { 0 } else { self.jobs.min(tasks.len()) };
        let others = std::iter::repeat_with(|| Referee::new(&self.entrants, self.patience, stop));
        std::thread::scope(|scope| {
            let (tasks, next) = (&tasks, &next);
            let queue = move || std::iter::from_fn(move || tasks.get(next.fetch_add(1, Relaxed)));
            let gather = || {
                for referee in std::iter::once(first).chain(others).take(jobs) {
                    let sender = sender.clone();
                    std::thread::Builder::new().spawn_scoped(scope, move || self.work(referee, queue(), &sender))?;
                }
                drop(sender);
                for game in finished {
                    let game = game?;
                    journal.iter_mut().try_for_each(|journal| journal.append(&game))?;
                    standings.record(game, results);
                    if standings.is_decided() {
                        stop.stop();
                    }
                }
                anyhow::Ok(())
            };
            gather().inspect_err(|_| stop.stop())
        })?;
        Ok(if stop.is_stopped() && !standings.is_decided() { Ending::Interrupted } else { Ending::Finished })
    }

    fn tasks(&self, results: &Results) -> anyhow::Result<Vec<Task>> {
        let mut tasks = Vec::new();
        for &pair in self.pairs.iter().filter(|&&pair| results.pair(pair).is_none()) {
            let (played, games): (Vec<_>, _) =
                (2 * pair..2 * pair + 2).partition(|index| results.games.contains_key(index));
            let recorded = |index: &usize| openings::parse(&results.games[index].opening, &self.start);
            tasks.push(Task { pair, games, opening: played.first().map(recorded).transpose()? });
        }
        Ok(tasks)
    }

    fn work<'a>(
        &self,
        mut referee: Referee<'_>,
        tasks: impl Iterator<Item = &'a Task>,
        sender: &Sender<anyhow::Result<Played>>,
    ) -> Option<()> {
        for task in tasks {
            let opening = task.opening.clone().unwrap_or_else(|| self.openings.for_pair(task.pair));
            let seed = fastrand::Rng::with_seed(self.seed.rotate_left(32) ^ task.pair as u64).u32(..);
            for &index in &task.games {
                sender.send(referee.play(index, &opening, seed).transpose()?).ok()?;
            }
        }
        Some(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Finished,
    Interrupted,
}

/// The running score, shown on stderr.
struct Standings<'a> {
    plan: &'a Plan,
    bar: ProgressBar,
    tally: Pairs,
    sprt: Option<Sprt>,
}

impl<'a> Standings<'a> {
    fn new(plan: &'a Plan, results: &Results) -> Standings<'a> {
        let style = ProgressStyle::with_template("{bar:24} {pos}/{len} games, {eta} left  {msg}");
        let played = plan.pairs.iter().map(|pair| results.games.range(2 * pair..2 * pair + 2).count() as u64).sum();
        let bar = ProgressBar::new(2 * plan.pairs.len() as u64)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_position(played);
        bar.reset_eta();
        let mut standings = Standings { plan, bar, tally: Pairs::default(), sprt: plan.sprt };
        results.pairs().for_each(|pair| standings.tally.add(half_points(pair)));
        standings.refresh(results);
        standings
    }

    fn record(&mut self, game: Played, results: &mut Results) {
        if let (Some(forfeit), Some(winner)) = (&game.forfeit, game.winner) {
            let (number, loser) = (game.index + 1, &self.plan.entrants[1 - winner].name);
            let _ = self.bar.suspend(|| writeln!(std::io::stderr(), "game {number}: {loser} {}", forfeit.reason));
        }
        let pair = game.index / 2;
        results.games.insert(game.index, game);
        if let Some(pair) = results.pair(pair) {
            self.tally.add(half_points(pair));
        }
        self.bar.inc(1);
        self.refresh(results);
    }

    fn refresh(&mut self, results: &Results) {
        let mut message = self.tally.score().map_or(String::new(), |score| {
            format!("{:.1}% [{:.1}, {:.1}]", 100.0 * score.value, 100.0 * score.low, 100.0 * score.high)
        });
        if let Some(sprt) = &mut self.sprt {
            // Pairs are tested in their order, so that short games do not count sooner than long ones.
            while let Some(pair) = results.pair(sprt.pairs.count() as usize).filter(|_| sprt.accepted().is_none()) {
                sprt.add(half_points(pair));
            }
            message += &format!("  LLR {:.2}", sprt.llr);
        }
        self.bar.set_message(message);
    }

    fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|sprt| sprt.accepted().is_some())
    }
}

impl Drop for Standings<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
