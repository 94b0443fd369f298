//! `flipsix book`: builds, joins, cuts, exports and shows opening books.

mod add;
mod edit;
mod flags;
mod grow;
mod show;
mod workshop;

use std::process::ExitCode;

use clap::{Args, Subcommand};

pub use workshop::Workshop;

const EXAMPLES: &str = "Examples:
  flipsix book add mine.book club.pgn --plies 24 --depth 22
      Score the first 24 moves of some games.
  flipsix book grow mine.book --from f5d6c3d3c4 --positions 5000 --depth 22
      Extend the best lines of the Tiger.
  flipsix --weights mine.book
      Play from the book.
  flipsix book export mine.book --to edax -o book.dat
      Hand it to Edax.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    command: BookCommand,
}

#[derive(Subcommand)]
enum BookCommand {
    /// Add the lines of game records, variations included, and score them.
    Add(add::Arguments),
    /// Add positions along the best lines and the best deviations.
    Grow(grow::Arguments),
    /// Add other books, keeping the deeper result.
    Merge(edit::MergeArguments),
    /// Write a book, or a part of it, in another format.
    Export(edit::ExportArguments),
    /// Drop the positions beyond some limits.
    Prune(edit::PruneArguments),
    /// List a position's moves, each with its best line.
    Show(show::Arguments),
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    match &arguments.command {
        BookCommand::Add(arguments) => add::run(arguments),
        BookCommand::Grow(arguments) => grow::run(arguments),
        BookCommand::Merge(arguments) => edit::merge(arguments),
        BookCommand::Export(arguments) => edit::export(arguments).map(|()| ExitCode::SUCCESS),
        BookCommand::Prune(arguments) => edit::prune(arguments),
        BookCommand::Show(arguments) => show::run(arguments).map(|()| ExitCode::SUCCESS),
    }
}
