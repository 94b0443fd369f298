//! `flipsix train`: weights and books from the engine's own play.

mod batches;

use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    game: Subject,
}

#[derive(clap::Subcommand)]
enum Subject {}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    match arguments.game {}
}
