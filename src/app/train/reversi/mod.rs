//! `flipsix train reversi`: self-play, fit, calibrate, and build books.

mod book;
mod calibrate;
mod exploration;
mod fit;
mod flags;
#[cfg(fuzzing)]
pub mod fuzzing;
mod games;
mod improve;
mod model;
mod searcher;
mod selfplay;
mod tune;

#[derive(clap::Subcommand)]
pub enum ReversiCommand {
    /// Play games against itself, and label each position with a search.
    Selfplay(selfplay::Arguments),
    /// Fit a network to the games, and write it as a weights file.
    Fit(fit::Arguments),
    /// Fit a network's ProbCut margins: how far its shallow searches are from deep ones, and in which positions.
    Calibrate(calibrate::Arguments),
    /// Repeat self-play, a fit, calibration and a gating match, for a given time.
    Improve(improve::Arguments),
    /// Tune the search's constants by SPSA, and print them.
    Tune(tune::Arguments),
    /// Build an opening book, or add to one.
    Book(book::Arguments),
}

pub fn run(command: &ReversiCommand) -> anyhow::Result<()> {
    match command {
        ReversiCommand::Selfplay(arguments) => selfplay::run(arguments),
        ReversiCommand::Fit(arguments) => fit::run(arguments),
        ReversiCommand::Calibrate(arguments) => calibrate::run(arguments),
        ReversiCommand::Improve(arguments) => arguments.improve.run(arguments),
        ReversiCommand::Tune(arguments) => tune::run(arguments),
        ReversiCommand::Book(arguments) => book::run(arguments),
    }
}
