//! `flipsix train`: weights and books from the engine's own play.

mod batches;
mod connect6;
mod duel;
mod files;
mod fit;
#[cfg(fuzzing)]
pub mod fuzzing;
mod improve;
mod reversi;
mod tune;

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
    /// Connect6's network and book.
    #[command(subcommand)]
    Connect6(connect6::Step),
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    match &arguments.game {
        Subject::Reversi(step) => reversi::run(step)?,
        Subject::Connect6(step) => connect6::run(step)?,
    }
    Ok(ExitCode::SUCCESS)
}
