//! The command line.

mod alias;
mod analyze;
mod bench;
mod convert;
mod diagram;
mod manual;
mod prove;
pub(crate) mod serve;
mod solve;
mod terminal;
mod verify;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::app::batch::exit::CLOSED_PIPE;
use crate::app::batch::messages::warn;
use crate::app::flags::{hidden, threads_help};
use crate::app::{arena, book, conform, report, review, server, train};
use crate::protocol::Dialect;
use alias::ProgramAlias;

const EXAMPLES: &str = r"Examples:
  flipsix play reversi
      Play against the computer.
  flipsix --game connect6 --size 19 --movetime 2000
      The engine, as a GUI would start it. Type help for its commands.
  printf 'newgame reversi 8\nplay 4c\ngenmove\nshowboard\n' | flipsix
      Ask for a move from a script.
  flipsix help play
      Show the flags of a subcommand.";

const REVIEW_BOOK_HELP: &str = "Whether to excuse sound moves of the opening book [default: on]";

/// A Reversi and Connect6 engine. With no subcommand it reads commands on stdin.
#[derive(Parser)]
#[command(name = "flipsix", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    protocol: serve::ProtocolFlags,
}

#[derive(Subcommand)]
enum Command {
    /// Convert, join and filter game records.
    Convert(convert::Arguments),
    /// Score every move of a game, and find where it was lost.
    #[command(mut_arg("level", hidden), mut_arg("variety", hidden), mut_arg("book", |flag| flag.help(REVIEW_BOOK_HELP)))]
    #[command(mut_arg("threads", threads_help("all cores, or 1 if there is no time limit")))]
    Review(review::Arguments),
    /// Sum up one player's results, openings and recurring mistakes.
    #[command(mut_arg("level", hidden), mut_arg("variety", hidden), mut_arg("book", |flag| flag.help(REVIEW_BOOK_HELP)))]
    #[command(mut_arg("threads", threads_help("1, or more for timed searches of fewer games than cores")))]
    Report(report::Arguments),
    /// Score every move of the positions in a file.
    Analyze(analyze::Arguments),
    /// Study games on a board in the browser.
    #[command(mut_arg("threads", threads_help("half of the cores")))]
    Study(server::Arguments),
    /// Build, join, cut and export opening books.
    Book(book::Arguments),
    /// Solve the positions in a file, and check their stored scores.
    Solve(solve::Arguments),
    /// Prove a Connect6 win, however long that takes, and write its proof.
    Prove(prove::Arguments),
    /// Check Connect6 proof files against every defence.
    Verify(verify::Arguments),
    /// Draw a position as SVG or PNG, or a sheet of problems.
    Diagram(diagram::Arguments),
    /// Play a match or a tournament between engines, and measure their strength.
    Match(Box<arena::Arguments>),
    /// Check any engine against suites of commands and expected replies.
    Conform(conform::Arguments),
    /// Play Reversi or Connect6 at the terminal.
    Play(terminal::Arguments),
    /// Time both games on each CPU path, and print the signature of the search.
    Bench(bench::Arguments),
    /// Learn weights and make the built-in books from the engine's own play.
    Train(train::Arguments),
    /// Print a script that completes this command in a shell.
    Completions(manual::CompletionArguments),
    /// Print the main man page, or write them all to a folder.
    Man(manual::ManArguments),
}

/// Runs the `flipsix` program with this process's arguments and standard streams.
pub fn run() -> ExitCode {
    run_with(std::env::args_os().collect())
}

/// As [`run`], with these arguments, of which the first is the program's name. Call it once in a process: it sets up
/// logging and signal handlers, and may end the process.
pub fn run_with(mut arguments: Vec<OsString>) -> ExitCode {
    crate::system::memory::share_one_arena_if_capped();
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    let result = match ProgramAlias::of(&mut arguments) {
        ProgramAlias::Flipsix => dispatch(Cli::parse_from(arguments), None),
        ProgramAlias::Connectmore => dispatch(Cli::parse_from(arguments), Some(Dialect::Connectmore)),
        ProgramAlias::Edax => serve::edax::serve(&arguments[1..]).map(|()| ExitCode::SUCCESS),
    };
    match result {
        Ok(code) => code,
        Err(error) if error.chain().any(is_closed_pipe) => CLOSED_PIPE.into(),
        Err(error) => {
            warn(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// Whether `error` says that stdout's reader has exited, as `head` does once it has enough. No message is printed then.
fn is_closed_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn dispatch(cli: Cli, alias_dialect: Option<Dialect>) -> anyhow::Result<ExitCode> {
    match cli.command {
        Some(Command::Convert(arguments)) => convert::run(&arguments),
        Some(Command::Review(arguments)) => review::run(&arguments),
        Some(Command::Report(arguments)) => report::run(&arguments),
        Some(Command::Analyze(arguments)) => analyze::run(&arguments),
        Some(Command::Study(arguments)) => server::run(&arguments),
        Some(Command::Book(arguments)) => book::run(&arguments),
        Some(Command::Solve(arguments)) => solve::run(&arguments),
        Some(Command::Prove(arguments)) => prove::run(&arguments),
        Some(Command::Verify(arguments)) => verify::run(&arguments),
        Some(Command::Diagram(arguments)) => diagram::run(&arguments),
        Some(Command::Match(arguments)) => arena::run(&arguments),
        Some(Command::Conform(arguments)) => conform::run(&arguments),
        Some(Command::Play(arguments)) => terminal::run(&arguments),
        Some(Command::Bench(arguments)) => bench::run(&arguments),
        Some(Command::Train(arguments)) => train::run(&arguments),
        Some(Command::Completions(arguments)) => manual::completions(&arguments, Cli::command()),
        Some(Command::Man(arguments)) => manual::man(&arguments, Cli::command()),
        None => serve::serve(&cli.protocol, alias_dialect).map(|()| ExitCode::SUCCESS),
    }
}
