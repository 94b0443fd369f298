//! `flipsix book grow`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;

use super::flags::{BoardFlags, PartFlags, SearchFlags, line_from};
use super::workshop::{Workshop, open_for_adding};
use crate::analysis::{Book, BookLines, Growth};
use crate::app::batch::messages::warn;
use crate::base::{Colour, Shard};
use crate::book::Scope;

#[derive(clap::Args)]
pub struct Arguments {
    /// The book, which is made if need be
    #[arg(id = "BOOK")]
    path: PathBuf,
    /// How many positions to add, besides those on the way to --from
    #[arg(long, value_name = "N", default_value_t = 1000)]
    positions: usize,
    #[command(flatten)]
    part: PartFlags,
    /// Prepare for this side: its best moves, against all that the other may play [default: both]
    #[arg(long, alias = "color", value_name = "black|white", value_parser = |word: &str| Colour::from_name(word).ok_or("expected black or white"))]
    colour: Option<Colour>,
    /// The most moves or turns that a position gets
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    width: Option<u16>,
    /// Grow the Ith of N shares of the book's leaves, in a copy of the book that is to be merged
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { positions, colour, shard, .. } = *arguments;
    let (mut engines, limits) = arguments.search.engines()?;
    let (file, book) = open_for_adding(&arguments.path)?;
    let line = line_from(arguments.part.from.as_deref(), arguments.board.hint(book.as_ref().map(|book| book.scope))?)?;
    let from = line.game.position();
    ensure!(from.outcome().is_none(), "the game is over after --from, so there is nothing to add");
    let mut workshop = Workshop::new(file, book.unwrap_or_else(|| Book::empty(Scope::of(from))))?;
    if !line.game.history().is_empty() {
        let mut lines = BookLines::for_book(&workshop.book);
        lines.add(&line)?;
        workshop.build((&mut engines, limits), lines.positions()?, |builder, book| builder.add(book, &lines))?;
    }
    let (extent, width, before) = (arguments.part.extent(), arguments.width.map(usize::from), workshop.book.len());
    let growth = Growth { positions, extent, colour, width, shard };
    workshop.build((&mut engines, limits), positions, |builder, book| builder.grow(book, from, &growth))?;
    let added = workshop.book.len() - before;
    if added < positions && !workshop.is_interrupted() {
        warn(format_args!("added {added} positions; the lines are all solved, or at the limits"));
    }
    workshop.finish()
}
