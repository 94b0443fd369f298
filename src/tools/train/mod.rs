//! `flipsix train`: weights and books from the engine's own play.

mod batches;
mod reversi;

use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    game: Subject,
}

#[derive(clap::Subcommand)]
enum Subject {
    /// Weights and books for Reversi.
    #[command(subcommand)]
    Reversi(reversi::Step),
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    match &arguments.game {
        Subject::Reversi(step) => reversi::run(step)?,
    }
    Ok(ExitCode::SUCCESS)
}
