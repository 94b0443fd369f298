//! `flipsix train reversi`: self-play, fit, calibrate, and build books.

mod book;
mod calibrate;
mod fit;
#[cfg(fuzzing)]
pub mod fuzzing;
mod games;
mod improve;
mod model;
mod selfplay;
mod tune;

use std::path::PathBuf;

use super::files;
use crate::base::GameKind;
use crate::reversi::{Player, Position};
use crate::search::{Context, Limits, Report, Settings, TimeManager, TranspositionTable};

#[derive(clap::Subcommand)]
pub enum Step {
    /// Play games against itself, and label each position with a search.
    Selfplay(selfplay::Arguments),
    /// Fit a network to the games, and write it as a weights file.
    Fit(fit::Arguments),
    /// Measure how far a network's shallow searches are from deep ones, for its pruning.
    Calibrate(calibrate::Arguments),
    /// Repeat self-play, a fit, calibration and a match against the last weights, for a given time.
    Improve(improve::Arguments),
    /// Tune the search's constants by playing games, and print them.
    Tune(tune::Arguments),
    /// Build an opening book, or add to one.
    Book(book::Arguments),
}

pub fn run(step: &Step) -> anyhow::Result<()> {
    match step {
        Step::Selfplay(arguments) => selfplay::run(arguments),
        Step::Fit(arguments) => fit::run(arguments),
        Step::Calibrate(arguments) => calibrate::run(arguments),
        Step::Improve(arguments) => arguments.improve.run(arguments),
        Step::Tune(arguments) => tune::run(arguments),
        Step::Book(arguments) => book::run(arguments),
    }
}

fn parse_size(text: &str) -> Result<usize, &'static str> {
    let size = text.parse().ok().filter(|&size| GameKind::Reversi.check_size(size).is_ok());
    size.ok_or(GameKind::Reversi.size_rule())
}

/// A player with these weights in place of the built-in ones.
fn player_with(weights: &[PathBuf]) -> anyhow::Result<Player> {
    let mut player = Player::default();
    for path in weights {
        files::read(path, |frame| player.load(frame))?;
    }
    Ok(player)
}

/// A hash table of one's own, with a player that many threads may share.
struct Analyst<'a> {
    player: &'a Player,
    settings: Settings,
    table: TranspositionTable,
}

impl<'a> Analyst<'a> {
    fn new(player: &'a Player, hash_mib: usize) -> anyhow::Result<Analyst<'a>> {
        Ok(Analyst { player, settings: Settings::default(), table: TranspositionTable::new(hash_mib)? })
    }

    fn with_context<T>(
        &mut self,
        limits: Limits,
        progress: &mut dyn FnMut(&Report),
        work: impl FnOnce(&Player, &mut Context<'_>) -> T,
    ) -> T {
        self.table.next_search();
        let (time_manager, random) = (&TimeManager::unattended(limits), &mut fastrand::Rng::with_seed(0));
        work(self.player, &mut Context { settings: &self.settings, table: &self.table, time_manager, random, progress })
    }

    fn analyze(&mut self, position: &Position, lines: usize, depth: u32) -> Report {
        self.with_context(Limits::depth(depth), &mut |_| {}, |player, context| player.analyze(position, lines, context))
    }

    fn glance(&mut self, position: &Position, lines: usize, depth: Option<u32>) -> Report {
        let limits = Limits { depth, ..Limits::default() };
        self.with_context(limits, &mut |_| {}, |player, context| player.glance(position, lines, context))
    }

    fn solve(&mut self, position: &Position) -> Report {
        self.with_context(Limits::default(), &mut |_| {}, |player, context| player.solve(position, context))
    }
}
