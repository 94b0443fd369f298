//! The subcommands for people who study their games.

pub mod review;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Score every move of a game, and find where it was lost.
    Review(review::Arguments),
}

impl Command {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        match self {
            Command::Review(arguments) => review::run(arguments),
        }
    }
}
