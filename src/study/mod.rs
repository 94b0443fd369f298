//! The subcommands for people who study their games.

mod analyze;
mod effort;
mod form;
mod report;
pub mod review;
mod server;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Score every move of a game, and find where it was lost.
    Review(review::Arguments),
    /// Sum up one player's results, openings and recurring mistakes.
    Report(report::Arguments),
    /// Score every move of the positions in a file.
    Analyze(analyze::Arguments),
    /// Study games on a board in the browser.
    Study(server::Arguments),
}

impl Command {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        match self {
            Command::Review(arguments) => review::run(arguments),
            Command::Report(arguments) => report::run(arguments),
            Command::Analyze(arguments) => analyze::run(arguments),
            Command::Study(arguments) => server::run(arguments),
        }
    }
}
