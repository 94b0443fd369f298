//! Builds the opening book: the turns that a search finds about equally good, a few turns deep.

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

use super::selfplay::turn_of;
use crate::base::{Move, Point};
use crate::batch::messages::progress_bar;
use crate::connect6::Position;
use crate::connect6::learning::{Book, Pair};
use crate::engine::{Engine, Goal, Search};
use crate::game;
use crate::search::{Score, Settings};
use crate::train::files;

const SIZE: u8 = 19;
/// A turn is kept if it is within so many points of the best.
const MARGIN: i32 = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// The book file to write.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many turns the book holds after Black's first stone.
    #[arg(long, value_name = "N", default_value_t = 4)]
    turns: u8,
    /// The most choices in a position; White's first turn has twice as many.
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    width: u8,
    /// Nodes for each position.
    #[arg(long, value_name = "N", default_value_t = 500_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// The weights to search with [default: the built-in ones].
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    files::check_output(&arguments.out, &arguments.weights)?;
    let mut engine = files::engine(Settings::default().hash_mib, arguments.weights.as_deref())?;
    let mut start = Position::new(SIZE.into())?;
    start.play(Move::Place(Point::new(SIZE / 2, SIZE / 2)))?;
    let (mut book, mut frontier) = (Book::default(), vec![start]);
    for turn in 1..=arguments.turns {
        writeln!(std::io::stdout(), "turn={turn} positions={}", frontier.len())?;
        // The first position has eight symmetries, so most of its best turns are alike.
        let [width, lines] = if turn == 1 { [2, 16] } else { [1, 1] }.map(|times| times * usize::from(arguments.width));
        let (mut seen, mut next) = (HashSet::new(), Vec::new());
        for position in progress_bar(Some(frontier.len()), "positions").wrap_iter(frontier.iter()) {
            let mut images = HashSet::new();
            for (turn, points) in good_turns(&mut engine, position, lines, arguments.nodes * (lines / width) as u64)? {
                let mut after = *position;
                turn.moves().try_for_each(|stone| after.play(stone))?;
                if images.len() < width && images.insert(Book::key(&after)) {
                    book.insert(position, turn, points as i16);
                    next.extend(seen.insert(Book::key(&after)).then_some(after));
                }
            }
        }
        frontier = next;
    }
    files::write(&arguments.out, book.encode())
}

/// None where threats decide the game: the search needs no book there.
fn good_turns(engine: &mut Engine, position: &Position, lines: usize, nodes: u64) -> anyhow::Result<Vec<(Pair, i32)>> {
    let report = engine.think(&game::Position::Connect6(*position), Search::new(Goal::Analyze(lines)).nodes(nodes))?;
    let mut turns: Vec<(Pair, i32)> = Vec::new();
    for line in &report.lines {
        match line.score {
            Score::Points(points) if turns.first().is_none_or(|best| points >= best.1 - MARGIN) => {
                turns.push((turn_of(line), points))
            }
            _ => break,
        }
    }
    Ok(turns)
}
