//! `flipsix train`: weights and books from the engine's own play.

mod batches;
mod connect6;
mod duel;
mod files;
mod fit;
#[cfg(fuzzing)]
pub mod fuzzing;
mod improve;
mod regression;
mod reversi;
mod tune;

use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    game: GameCommand,
}

#[derive(clap::Subcommand)]
enum GameCommand {
    /// Weights and books for Reversi.
    #[command(subcommand)]
    Reversi(reversi::ReversiCommand),
    /// Connect6's network and book.
    #[command(subcommand)]
    Connect6(connect6::Connect6Command),
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    match &arguments.game {
        GameCommand::Reversi(command) => reversi::run(command)?,
        GameCommand::Connect6(command) => connect6::run(command)?,
    }
    Ok(ExitCode::SUCCESS)
}
