//! The command line.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A Reversi and Connect6 engine. With no subcommand it reads commands on stdin.
#[derive(Parser)]
#[command(name = "flipsix", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    protocol: crate::protocol::ProtocolFlags,
}

#[derive(Subcommand)]
enum Command {
    /// Play a match between two engines, and measure the difference.
    Match(Box<crate::tools::arena::Arguments>),
    /// Check any engine against suites of commands and expected replies.
    Conform(crate::tools::conform::Arguments),
    /// Play Reversi or Connect6 at the terminal.
    Play(crate::terminal::Arguments),
    /// Learn weights and build books from the engine's own play.
    Train(crate::tools::train::Arguments),
}

/// Runs the `flipsix` program with this process's arguments and standard streams.
pub fn run() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    match dispatch(Cli::parse()) {
        Ok(code) => code,
        Err(error) => {
            // With stderr closed there is nobody left to tell.
            writeln!(io::stderr(), "flipsix: {error:#}").ok();
            ExitCode::FAILURE
        }
    }
}

fn dispatch(cli: Cli) -> anyhow::Result<ExitCode> {
    match cli.command {
        Some(Command::Match(arguments)) => crate::tools::arena::run(&arguments),
        Some(Command::Conform(arguments)) => crate::tools::conform::run(&arguments),
        Some(Command::Play(arguments)) => crate::terminal::run(&arguments),
        Some(Command::Train(arguments)) => crate::tools::train::run(&arguments),
        None => crate::protocol::serve(&cli.protocol).map(|()| ExitCode::SUCCESS),
    }
}
