//! Makes the built-in book for 19×19: the centred book, with the wins of proof files, and with no turn that `solve`
//! refutes.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};

use super::book::first_turns;
use crate::analysis::Book;
use crate::app::batch::cores;
use crate::app::batch::messages::progress_bar;
use crate::app::train::files;
use crate::base::{Colour, GameKind, Move, Point};
use crate::book::{BookMove, Key, Scope};
use crate::connect6::proof::file::{Link, Section, Step};
use crate::engine::{Engine, Goal, Search, verify_proof};
use crate::game::Position;
use crate::search::pool::{self, Order};
use crate::search::{Certainty, Line, Score, StopToken};

const HASH_MIB: usize = 256;
/// A position is searched for a win if the book gives its mover at least this many points.
const SUSPECT_POINTS: i32 = 15;

#[derive(clap::Args)]
pub struct Arguments {
    /// Proof files of positions on 19x19.
    #[arg(value_name = "PROOF")]
    proofs: Vec<PathBuf>,
    /// The book to start from, as `book` writes it.
    #[arg(long, value_name = "FILE")]
    from: PathBuf,
    /// The book file to write. If it already holds a book, that book is extended.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace that file even if it holds games, or data of another kind.
    #[arg(long)]
    force: bool,
    /// Besides a proof's first turn, keep those that lead to at least this many single threats and quiet turns.
    #[arg(long, value_name = "N", default_value_t = 100)]
    difficulty: u32,
    /// Nodes for each search for a win.
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// The cores to use; any number gives the same book [default: all].
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let inputs = arguments.proofs.iter().chain([&arguments.from]);
    let mut workshop = files::book(&arguments.out, Scope::CONNECT6, arguments.force, inputs)?;
    let book = &mut workshop.book;
    let read = || anyhow::Ok(Book::read(fs::File::open(&arguments.from)?)?);
    book.merge(&read().with_context(|| arguments.from.display().to_string())?)?;
    for path in &arguments.proofs {
        let mut add = || add_wins(book, &fs::read(path)?, arguments.difficulty);
        add().with_context(|| path.display().to_string())?;
    }
    let games = first_turns(book)?;
    let (mut suspects, mut seen) = (Vec::new(), HashSet::new());
    // A first turn that the book does not answer is likely to lose.
    games.iter().for_each(|game| find_suspects(book, game.position(), SUSPECT_POINTS, &mut seen, &mut suspects));
    let threads = arguments.threads.map_or_else(cores, NonZeroUsize::get);
    let engines = (0..threads).map(|_| files::engine(HASH_MIB, None)).collect::<Result<Vec<_>>>()?;
    let prove = |engine: &mut Engine, position: Position| {
        engine.clear();
        let (_, win) = engine.find_win(&position, Search::new(Goal::Solve).nodes(arguments.nodes))?;
        let mut file = Vec::new();
        win.filter(|win| win.winner() == position.side() && win.turns() > 1)
            .map(|win| win.write(&mut file))
            .transpose()?;
        anyhow::Ok(file)
    };
    let (progress, order) = (progress_bar(Some(suspects.len()), "positions"), Order::Submitted { ahead: 64 });
    pool::run(engines, suspects.into_iter(), order, &StopToken::default(), prove, |file| {
        progress.inc(1);
        file.and_then(|file| if file.is_empty() { Ok(()) } else { add_wins(book, &file, arguments.difficulty) })
    })?;
    progress.finish_and_clear();
    let mut is_done = vec![false; book.len()];
    games.iter().try_for_each(|game| book.negamax(game.position(), &mut is_done).map(drop))?;
    book.back_up()?;
    workshop.finish().map(drop)
}

/// Collects the unproved positions from `position` on in which the mover leads. `points` is its lead by the turn
/// before.
fn find_suspects(book: &Book, position: &Position, points: i32, seen: &mut HashSet<Key>, suspects: &mut Vec<Position>) {
    let canonical = book.scope.canonical(position);
    let steps: Vec<_> = book.steps(position, canonical).collect();
    if position.outcome().is_some()
        || !seen.insert(canonical.key)
        || steps.first().is_some_and(|best| best.0.value.is_exact)
    {
        return;
    }
    suspects.extend((steps.first().map_or(points, |best| best.0.value.score) >= SUSPECT_POINTS).then_some(position));
    steps.iter().for_each(|(listed, step)| find_suspects(book, &step.after, -listed.value.score, seen, suspects));
}

/// Checks a proof file, and makes the turn of its first step, and of each difficult one, its position's only book move.
fn add_wins(book: &mut Book, mut file: &[u8], min_difficulty: u32) -> Result<()> {
    let claim = verify_proof(file)?;
    book.scope.check_fits(&claim.position)?;
    ensure!(claim.position.moves_left_in_turn() == 2, "its position is in the middle of a turn");
    let mut named = HashMap::new();
    while let Some(Section::Steps(frame)) = Section::read(&mut file)? {
        // For each step, its turns to the six and its difficulty.
        let mut known: Vec<(u32, u32)> = Vec::new();
        for step in &frame.steps {
            let mut links: Vec<Link> = step.branches.iter().map(|branch| branch.link).collect();
            links.dedup();
            let (mut turns, mut difficulty) = (2, u32::from(step.branches.iter().any(|branch| branch.fixed.len() < 2)));
            for link in links {
                let next = match link {
                    Link::Local(index) => known[index],
                    Link::Named(name) => named[&name],
                };
                (turns, difficulty) = (turns.max(next.0 + 1), difficulty.saturating_add(next.1));
            }
            known.push((turns, difficulty));
            let is_first = step.attacker.len() == claim.position.count(claim.winner);
            if is_first || difficulty >= min_difficulty {
                add_win(book, step, claim.winner, turns)?;
            }
        }
        named.extend(frame.names.iter().map(|&(index, name)| (name, known[index])));
    }
    Ok(())
}

fn add_win(book: &mut Book, step: &Step, winner: Colour, turns: u32) -> Result<()> {
    let size = book.start().size();
    let owner = |point: Point| {
        let sides = [(step.attacker, winner), (step.defender, winner.opponent())];
        sides.into_iter().find(|(stones, _)| stones.contains(point.into())).map(|(_, side)| side)
    };
    let position =
        Position::from_cells(GameKind::Connect6, size, &Point::all(size).map(owner).collect::<Vec<_>>(), winner)?;
    let moves: Vec<Move> = step.turn.iter().map(|cell| Move::Place(cell.point())).collect();
    let line =
        Line { turn_length: moves.len(), moves, score: Score::WinIn(turns), certainty: Certainty::Exact, depth: 1 };
    let canonical = book.scope.canonical(&position);
    let win = BookMove::searched(&canonical, &line);
    if book.moves_of(canonical.key).iter().all(|listed| listed.value.score < win.value.score) {
        book.set(canonical.key, &[win])?;
    }
    Ok(())
}
