//! Makes Connect6's built-in book: openings after a stone on the centre, for every size with distant edges. The book is
//! saved as it grows, and a later run adds to it.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::analysis::{Book, BookLines, Extent, Growth};
use crate::app::batch::cores;
use crate::app::train::files;
use crate::base::{Move, Point};
use crate::book::Scope;
use crate::game::Game;
use crate::record::Record;
use crate::search::{Limits, Settings};

/// The book answers White's first turn if both stones are within this many cells of Black's first stone.
const FIRST_REACH: u8 = 3;

#[derive(clap::Args)]
pub struct Arguments {
    /// The book file to write. If it already holds a book, that book is extended.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace that file even if it holds games, or data of another kind.
    #[arg(long)]
    force: bool,
    /// Grow the book to this many positions, the likeliest lines first.
    #[arg(long, value_name = "N", default_value_t = 4000, value_parser = clap::value_parser!(u32).range(1..))]
    positions: u32,
    /// The most turns that the book holds after Black's first stone.
    #[arg(long, value_name = "N", default_value_t = 4)]
    turns: u8,
    /// The most turns that are searched for in a position.
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    width: u8,
    /// Nodes for each search.
    #[arg(long, value_name = "N", default_value_t = 500_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// The weights to search with [default: the built-in ones].
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// The cores to use; any number gives the same book [default: all].
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let mut workshop = files::book(&arguments.out, Scope::CENTRED, arguments.force, &arguments.weights)?;
    let threads = arguments.threads.map_or_else(cores, NonZeroUsize::get).min(Settings::MAX_THREADS);
    let engine = |_| files::engine(Settings::default().hash_mib, arguments.weights.as_deref());
    let (engines, limits) =
        (&mut (0..threads).map(engine).collect::<anyhow::Result<Vec<_>>>()?, Limits::nodes(arguments.nodes));
    let (start, wanted) = (*first_stone(&workshop.book)?.position(), arguments.positions as usize);

    // Opponents play all sorts of first turns, so each gets an answer before any line goes deeper.
    let (games, mut first_turns) = (first_turns(&workshop.book)?, BookLines::for_book(&workshop.book));
    games.into_iter().try_for_each(|game| first_turns.add(&Record::new(game)).map(drop))?;
    let count = first_turns.positions()?;
    if arguments.turns > 1 && count <= wanted {
        workshop.build((engines, limits), count, |builder, book| builder.add(book, &first_turns))?;
    }
    let growth = Growth {
        extent: Extent { plies: Some((2 * usize::from(arguments.turns)).saturating_sub(1)), margin: None },
        width: Some(arguments.width.into()),
        ..Growth::by(if arguments.turns == 0 { 0 } else { wanted.saturating_sub(workshop.book.len()) })
    };
    workshop.build((engines, limits), growth.positions, |builder, book| builder.grow(book, &start, &growth))?;
    workshop.finish().map(drop)
}

/// A game that starts with Black's stone on the centre.
fn first_stone(book: &Book) -> anyhow::Result<Game> {
    let (mut position, centre) = (book.start(), (book.start().size() / 2) as u8);
    position.play(Move::Place(Point::new(centre, centre)))?;
    Ok(Game::from_position(position))
}

/// Every first turn of White within `FIRST_REACH` of the centre.
pub fn first_turns(book: &Book) -> anyhow::Result<Vec<Game>> {
    let (start, mut games) = (first_stone(book)?, Vec::new());
    let centre = (start.size() / 2) as u8;
    let is_near =
        |point: &Point| (1..=FIRST_REACH).contains(&point.column.abs_diff(centre).max(point.row.abs_diff(centre)));
    let near: Vec<Move> = Point::all(start.size()).filter(is_near).map(Move::Place).collect();
    for (index, &first) in near.iter().enumerate() {
        for &second in &near[..index] {
            let mut game = start.clone();
            game.play_all(&[first, second])?;
            games.push(game);
        }
    }
    Ok(games)
}
