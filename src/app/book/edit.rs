//! The subcommands of `book` that need no search: `merge`, `export` and `prune`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, ensure};

use super::flags::{BoardFlags, PartFlags, line_from};
use super::workshop::Workshop;
use crate::analysis::{Book, BookError, BookFile, BookFormat};
use crate::book::Scope;

#[derive(clap::Args)]
pub struct MergeArguments {
    /// The book, which is made if need be
    #[arg(id = "BOOK")]
    path: PathBuf,
    /// Books of flipsix, Edax (book.dat) or Egaroucid (.egbk3)
    #[arg(value_name = "OTHER", required_unless_present = "built_in")]
    others: Vec<PathBuf>,
    /// Add the book that comes with the engine too
    #[arg(long)]
    built_in: bool,
    #[command(flatten)]
    board: BoardFlags,
}

pub fn merge(arguments: &MergeArguments) -> anyhow::Result<ExitCode> {
    let (file, mut book) = BookFile::open(&arguments.path)?;
    // A new book is for one size, so that it can be added to.
    let new_book =
        |scope| anyhow::Ok(Book::empty(Scope::of(line_from(None, arguments.board.hint(scope)?)?.game.position())));
    for path in &arguments.others {
        let (_, mut other) = BookFile::open_existing(path)?;
        if book.is_none() && other.scope == Scope::CENTRED {
            book = Some(new_book(Some(other.scope))?);
        }
        match &mut book {
            Some(book) => book.merge(&other).map_err(BookError::in_file(path))?,
            None => book = Some(other.back_up().map(|()| other)?),
        }
    }
    arguments.board.hint(book.as_ref().map(|book| book.scope))?;
    if arguments.built_in {
        let own = match &mut book {
            Some(book) => book,
            none => none.insert(new_book(None)?),
        };
        own.merge(Book::built_in(&own.start()).context("there is no built-in book for this board")?)
            .context("the built-in book")?;
    }
    Workshop::new(file, book.context("there is no book to merge")?)?.finish()
}

#[derive(clap::Args)]
pub struct ExportArguments {
    /// A book of flipsix, Edax or Egaroucid
    #[arg(id = "BOOK")]
    path: PathBuf,
    /// The format [default: edax for a .dat file, sgf for a .sgf file or stdout, or else flipsix]
    #[arg(long, value_name = "flipsix|packed|edax|sgf")]
    to: Option<BookFormat>,
    /// Write to this file in place of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace that file even if something in it would be lost
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    part: PartFlags,
}

pub fn export(arguments: &ExportArguments) -> anyhow::Result<()> {
    let (_, whole) = BookFile::open_existing(&arguments.path)?;
    let book = arguments.part.part_of(&whole)?.unwrap_or(whole);
    if let Some(path) = arguments.output.as_deref().filter(|&path| path != Path::new("-")) {
        return Ok(book.export(path, arguments.to, arguments.force)?);
    }
    let format = arguments.to.unwrap_or(BookFormat::Sgf);
    ensure!(format == BookFormat::Sgf || !io::stdout().is_terminal(), "this format is not text; name a file with -o");
    let mut stdout = BufWriter::new(io::stdout().lock());
    match book.write(format, &mut stdout) {
        // Unwrapped, so that a closed pipe ends the program quietly.
        Err(BookError::Data(crate::DataError::Io(error))) => Err(error.into()),
        written => Ok(written.map(|_| stdout.flush())??),
    }
}

#[derive(clap::Args)]
pub struct PruneArguments {
    /// The book to change; export takes the same flags, and leaves it whole
    #[arg(id = "BOOK")]
    path: PathBuf,
    #[command(flatten)]
    part: PartFlags,
}

pub fn prune(arguments: &PruneArguments) -> anyhow::Result<ExitCode> {
    let (file, whole) = BookFile::open_existing(&arguments.path)?;
    let part = arguments.part.part_of(&whole)?.context("say what to keep, with --plies, --margin or --from")?;
    drop(whole);
    Workshop::new(file, part)?.finish()
}
