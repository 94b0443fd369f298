//! Makes Reversi's built-in books. A book is saved as it grows, and a later run adds to it.

use std::collections::HashSet;
use std::path::PathBuf;

use super::flags::parse_size;
use crate::analysis::{BookLines, Growth};
use crate::app::book::Workshop;
use crate::app::train::files;
use crate::base::{Colour, GameKind};
use crate::book::{Key, Scope};
use crate::engine::Engine;
use crate::game::{Game, Position};
use crate::record::Record;
use crate::search::{Certainty, Limits, Settings};

const HASH_MIB: usize = 512;

#[derive(clap::Args)]
pub struct Arguments {
    /// The book file to write. If it already holds a book, that book is extended.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace that file even if it holds games, or data of another kind.
    #[arg(long)]
    force: bool,
    /// The board size.
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = parse_size)]
    size: usize,
    /// Grow the book to this many positions, the likeliest lines first.
    #[arg(long, value_name = "N", default_value_t = 1000)]
    positions: usize,
    /// The depth of its searches.
    #[arg(long, value_name = "PLIES", default_value_t = 16, value_parser = clap::value_parser!(u8).range(1..))]
    depth: u8,
    /// Instead, solve White's answer to every move of Black, down to this many empty cells.
    #[arg(long, value_name = "EMPTIES", conflicts_with_all = ["positions", "depth"])]
    perfect_white: Option<usize>,
    /// The cores to use.
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=Settings::MAX_THREADS as i64))]
    threads: u8,
    /// Search with these weights in place of the built-in ones.
    #[arg(long, value_name = "FILE")]
    weights: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let start = Position::new(GameKind::Reversi, arguments.size)?;
    let mut workshop = files::book(&arguments.out, Scope::of(&start), arguments.force, &arguments.weights)?;
    // With `--perfect-white` the solves are few and long, so one engine gets all threads. Otherwise each thread
    // searches a position of its own.
    let threads = usize::from(arguments.threads);
    let count = if arguments.perfect_white.is_some() { 1 } else { threads };
    let engine = |_| {
        let mut engine =
            Engine::new(Settings { hash_mib: HASH_MIB / count, threads: threads / count, ..Settings::default() });
        arguments.weights.iter().try_for_each(|path| engine.load_file(path)).map(|()| engine)
    };
    let engines = &mut (0..count).map(engine).collect::<Result<Vec<_>, _>>()?;
    match arguments.perfect_white {
        Some(empties) => solve_white(&mut workshop, engines, &start, empties, &mut HashSet::new())?,
        None => {
            let (growth, limits) = (
                Growth::by(arguments.positions.saturating_sub(workshop.book.len())),
                Limits::depth(arguments.depth.into()),
            );
            workshop.build((engines, limits), growth.positions, |builder, book| builder.grow(book, &start, &growth))?;
        }
    }
    workshop.finish().map(drop)
}

/// Adds White's perfect move to every position that Black can reach with at least `empties` empty cells.
fn solve_white(
    workshop: &mut Workshop,
    engines: &mut [Engine],
    position: &Position,
    empties: usize,
    seen: &mut HashSet<Key>,
) -> anyhow::Result<()> {
    if position.empties() < empties
        || workshop.is_interrupted()
        || !seen.insert(workshop.book.scope.canonical(position).key)
    {
        return Ok(());
    }
    let mut moves = position.legal_moves();
    if position.side() == Colour::White && !position.must_pass() {
        if workshop.book.lines(position).iter().all(|line| line.certainty != Certainty::Exact) {
            let mut lines = BookLines::for_book(&workshop.book);
            lines.add(&Record::new(Game::from_position(*position)))?;
            workshop.build((engines, Limits::default()), 1, |builder, book| builder.add(book, &lines))?;
        }
        moves = workshop.book.lines(position).iter().map(|line| line.moves[0]).collect();
    }
    let mut children = moves.into_iter().filter_map(|played| position.after(&[played]));
    children.try_for_each(|child| solve_white(workshop, engines, &child, empties, seen))
}
