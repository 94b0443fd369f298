//! Builds opening books. The book is saved as it grows, and a later run adds to it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet};
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context as _, ensure};

use super::flags::parse_size;
use super::searcher::{SearchWorker, player_with};
use crate::app::batch::messages::progress_bar;
use crate::app::batch::pool::{self, Order};
use crate::app::train::files;
use crate::base::{Colour, Move, Point};
use crate::record::OutputFile;
use crate::reversi::Position;
use crate::reversi::book::{Book, BookKey, BookMove};
use crate::search::{Certainty, Report, Settings, StopToken};

/// How many of a position's best moves are searched and stored (MultiPV).
const LINES: usize = 4;
/// The book grows at the ends of its cheapest lines. A line costs this many hundredths of a disc for each ply, plus the
/// score that its moves lose against the best moves.
const PLY_COST: i32 = 40;
/// The book grows in rounds, each adding about one position for every `ROUND_DIVISOR` that it has. Scores are backed up
/// only between rounds, so larger rounds would rely more on stale scores.
const ROUND_DIVISOR: usize = 32;
const HASH_MIB: usize = 512;

#[derive(clap::Args)]
pub struct Arguments {
    /// The book file to write. If it already holds a book, that book is extended.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace that file even if it holds games, or data of another kind.
    #[arg(long)]
    force: bool,
    /// The board size, up to 8.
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

struct BookBuilder<'a> {
    arguments: &'a Arguments,
    target: OutputFile,
    searchers: Vec<SearchWorker<'a>>,
    book: Book,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let Arguments { out, size, .. } = arguments;
    ensure!(*size <= Book::MAX_SIZE, "books are for sizes up to {}", Book::MAX_SIZE);
    let target = files::target(out, Book::FORMAT, arguments.force);
    files::check_output(&target, &arguments.weights)?;
    target.prepare_to_resume().with_context(|| out.display().to_string())?;
    let has_book = out.metadata().is_ok_and(|file| file.len() > 0);
    let book = if has_book { files::read(out, Book::read)? } else { Book { size: *size, positions: BTreeMap::new() } };
    ensure!(book.size == *size, "{}: is a book for size {}", out.display(), book.size);
    let player = player_with(&arguments.weights)?;
    // With `--perfect-white` the solves are few and long, so one searcher gets all threads. Otherwise each thread
    // searches a position of its own.
    let threads = usize::from(arguments.threads);
    let count = if arguments.perfect_white.is_some() { 1 } else { threads };
    let searchers = (0..count).map(|_| SearchWorker::new(&player, HASH_MIB / count)).collect::<anyhow::Result<_>>()?;
    let mut builder = BookBuilder { arguments, target, searchers, book };
    builder.searchers[0].settings.threads = threads / count;
    let start = Position::new(*size)?;
    match arguments.perfect_white {
        Some(empties) => builder.solve_white(&start, empties, &mut HashSet::new())?,
        None => builder.grow(&start)?,
    }
    files::write(&builder.target, builder.book.encode())?;
    Ok(writeln!(io::stdout(), "positions={}", builder.book.positions.len())?)
}

impl BookBuilder<'_> {
    fn add(&mut self, position: &Position, report: &Report) {
        let (key, symmetry) = Book::key(position);
        let entries = report.lines.iter().filter_map(|line| {
            let (point, score) =
                (line.moves[0].point()?.transformed(symmetry, position.size()), line.score.centidiscs() as i16);
            Some(BookMove {
                point,
                searched: score,
                score,
                depth: line.depth as u8,
                is_exact: line.certainty == Certainty::Exact,
            })
        });
        self.book.positions.insert(key, entries.collect());
    }

    /// The book's moves for a position, each with its index in the position's list and the position after it.
    fn children(&self, position: &Position) -> Vec<(usize, BookMove, Position)> {
        let (key, symmetry) = Book::key(position);
        let child = |(index, &entry): (usize, &BookMove)| {
            let point = Point::all(position.size())
                .find(|point| point.transformed(symmetry, position.size()) == entry.point)?;
            Some((index, entry, position.after(Move::Place(point))?))
        };
        self.book.positions.get(&key).into_iter().flatten().enumerate().filter_map(child).collect()
    }

    /// Adds White's perfect move to every position that Black can reach with at least `empties` empty cells.
    fn solve_white(&mut self, position: &Position, empties: usize, seen: &mut HashSet<BookKey>) -> anyhow::Result<()> {
        let (key, _) = Book::key(position);
        if position.empties() < empties || !seen.insert(key) {
            return Ok(());
        }
        let next: Vec<Position> = if position.side() == Colour::Black || position.must_pass() {
            position.legal_moves().into_iter().filter_map(|played| position.after(played)).collect()
        } else {
            if position.outcome().is_none() && !self.children(position).iter().any(|(_, entry, _)| entry.is_exact) {
                let report = self.searchers[0].solve(position);
                self.add(position, &report);
                files::write(&self.target, self.book.encode())?;
            }
            self.children(position).into_iter().map(|(_, _, child)| child).collect()
        };
        next.iter().try_for_each(|child| self.solve_white(child, empties, seen))
    }

    /// Grows the book to `--positions` by drop-out expansion (Lincke): the lines that are cheapest, as `PLY_COST`
    /// defines it, are extended first.
    fn grow(&mut self, start: &Position) -> anyhow::Result<()> {
        let progress = progress_bar(Some(self.arguments.positions), "positions");
        let depth = self.arguments.depth.into();
        loop {
            let known = self.book.positions.len();
            let round = self
                .cheapest_leaves(start, self.arguments.positions.saturating_sub(known).min(known / ROUND_DIVISOR + 1));
            if round.is_empty() {
                break;
            }
            let mut found = Vec::new();
            let search =
                |searcher: &mut &mut SearchWorker<'_>, position| (position, searcher.analyze(position, LINES, depth));
            pool::run(
                &mut self.searchers,
                round.iter(),
                Order::Completed,
                &StopToken::default(),
                search,
                |searched| {
                    found.push(searched);
                    Ok(())
                },
            )?;
            found.iter().for_each(|(position, report)| self.add(position, report));
            self.back_up(start, &mut HashMap::new());
            files::write(&self.target, self.book.encode())?;
            progress.set_position(self.book.positions.len() as u64);
        }
        progress.finish_and_clear();
        Ok(())
    }

    /// Up to `count` positions that are not in the book, at the ends of the cheapest lines (Dijkstra's algorithm).
    fn cheapest_leaves(&self, start: &Position, count: usize) -> Vec<Position> {
        let (mut positions, mut queue, mut seen) = (vec![*start], BinaryHeap::from([(Reverse(0), 0)]), HashSet::new());
        let mut leaves = Vec::new();
        while let Some((Reverse(cost), index)) = queue.pop().filter(|_| leaves.len() < count) {
            let position = positions[index];
            let (key, _) = Book::key(&position);
            if position.must_pass() || position.outcome().is_some() || !seen.insert(key) {
                continue;
            }
            let children = self.children(&position);
            if !self.book.positions.contains_key(&key) {
                leaves.push(position);
            }
            let best = children.iter().map(|(_, entry, _)| i32::from(entry.score)).max().unwrap_or(0);
            for (_, entry, child) in children {
                queue.push((Reverse(cost + PLY_COST + best - i32::from(entry.score)), positions.len()));
                positions.push(child);
            }
        }
        leaves
    }

    /// Negamax over the book: updates each move's score from the positions after it, and returns the best one. `done`
    /// caches the result for each position.
    fn back_up(&mut self, position: &Position, done: &mut HashMap<BookKey, Option<i16>>) -> Option<i16> {
        let (key, _) = Book::key(position);
        if let Some(&score) = done.get(&key) {
            return score;
        }
        let mut best = None;
        for (index, entry, child) in self.children(position) {
            let later = self.back_up(&child, done).filter(|_| !entry.is_exact);
            let score = later.map_or(entry.searched, i16::saturating_neg);
            self.book.positions.get_mut(&key)?[index].score = score;
            best = best.max(Some(score));
        }
        done.insert(key, best);
        best
    }
}
