//! The command line.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::base::CLOSED_PIPE;

const EXAMPLES: &str = r"Examples:
  flipsix play reversi
      Play against the computer.
  flipsix --game connect6 --size 19 --movetime 2000
      The engine, as a GUI would start it. Type help for its commands.
  printf 'newgame reversi 8\nplay 4c\ngenmove\nshowboard\n' | flipsix
      Ask for a move from a script.
  flipsix help play
      Show the flags of a subcommand.";

/// A Reversi and Connect6 engine. With no subcommand it reads commands on stdin.
#[derive(Parser)]
#[command(name = "flipsix", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    protocol: crate::protocol::ProtocolFlags,
}

#[derive(Subcommand)]
enum Command {
    /// Convert game records to another format.
    Convert(crate::tools::convert::Arguments),
    /// Score every move of a game, and find where it was lost.
    Review(crate::tools::review::Arguments),
    /// Solve the positions in a file, and check their stored scores.
    Solve(crate::tools::solve::Arguments),
    /// Draw a position as SVG.
    Diagram(crate::tools::diagram::Arguments),
    /// Play a match between two engines, and measure the difference.
    Match(Box<crate::tools::arena::Arguments>),
    /// Check any engine against suites of commands and expected replies.
    Conform(crate::tools::conform::Arguments),
    /// Play Reversi or Connect6 at the terminal.
    Play(crate::terminal::Arguments),
    /// Time both games on each CPU path, and print the signature of the search.
    Bench(crate::tools::bench::Arguments),
    /// Learn weights and build books from the engine's own play.
    Train(crate::tools::train::Arguments),
    /// Print a script that completes this command in a shell.
    Completions(crate::tools::manual::CompletionArguments),
    /// Print the man page.
    Man(crate::tools::manual::ManArguments),
}

/// Runs the `flipsix` program with this process's arguments and standard streams.
pub fn run() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    match dispatch(Cli::parse()) {
        Ok(code) => code,
        Err(error) if error.chain().any(is_closed_pipe) => CLOSED_PIPE.into(),
        Err(error) => {
            // With stderr closed there is nobody left to tell.
            writeln!(io::stderr(), "flipsix: {error:#}").ok();
            ExitCode::FAILURE
        }
    }
}

/// A reader such as `head` has seen all that it wants.
fn is_closed_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn dispatch(cli: Cli) -> anyhow::Result<ExitCode> {
    match cli.command {
        Some(Command::Convert(arguments)) => crate::tools::convert::run(&arguments),
        Some(Command::Review(arguments)) => crate::tools::review::run(&arguments),
        Some(Command::Solve(arguments)) => crate::tools::solve::run(&arguments),
        Some(Command::Diagram(arguments)) => crate::tools::diagram::run(&arguments),
        Some(Command::Match(arguments)) => crate::tools::arena::run(&arguments),
        Some(Command::Conform(arguments)) => crate::tools::conform::run(&arguments),
        Some(Command::Play(arguments)) => crate::terminal::run(&arguments),
        Some(Command::Bench(arguments)) => crate::tools::bench::run(&arguments),
        Some(Command::Train(arguments)) => crate::tools::train::run(&arguments),
        Some(Command::Completions(arguments)) => crate::tools::manual::completions(&arguments, Cli::command()),
        Some(Command::Man(arguments)) => crate::tools::manual::man(&arguments, Cli::command()),
        None => crate::protocol::serve(&cli.protocol).map(|()| ExitCode::SUCCESS),
    }
}
