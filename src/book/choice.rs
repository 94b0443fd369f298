//! Whether to play a book move, and which.

use super::key::Scope;
use super::moves::{BookMove, DECIDED, Value};
use super::table::Book;
use crate::base::GameKind;
use crate::game::Position;
use crate::search::random::choice;
use crate::search::{Limits, Line};

/// Roughly the speed of one thread in a Reversi midgame. It is fixed, so that the choice is the same on every machine.
const NODES_PER_MICROSECOND: u128 = 5;
/// No search is taken to go deeper than this, so the main lines are played from the book at any time limit.
const MAX_SEARCH_DEPTH: u32 = 46;
/// A ply of the book counts as this many of a search, which reduces most of its moves.
const PLY_WORTH: u32 = 2;

/// Whether the book knows more about `position` than a search within `limits` would find. Near its leaves, a large
/// Reversi book knows less.
pub fn beats_search(book: &Book, position: &Position, limits: Limits, threads: usize) -> bool {
    let by_time = limits.time.map(|time| time.target.as_micros() * NODES_PER_MICROSECOND * threads as u128);
    let nodes = by_time.into_iter().chain(limits.nodes.map(u128::from)).min();
    // A search gains three plies with each doubling, and reaches 30 with half a million nodes.
    let by_nodes = nodes.map(|nodes| (3 * nodes.max(1).ilog2()).saturating_sub(24));
    let search_depth = by_nodes.into_iter().chain(limits.depth).fold(MAX_SEARCH_DEPTH, u32::min);
    let best = |position: &Position| book.steps(position, book.scope.canonical(position)).next();
    let line = std::iter::successors(best(position), |(_, step)| best(&step.after));
    let is_enough = |(plies, (listed, _)): (u32, (BookMove, _))| {
        listed.value.is_exact || u32::from(listed.value.depth) + PLY_WORTH * plies >= search_depth
    };
    position.kind() == GameKind::Connect6 || (0..).zip(line).any(is_enough)
}

/// Any of `lines`, which are best first, that is at most `variety` hundredths of a disc behind the best. A proved win
/// is never given up for variety. A proved Connect6 loss is never played, since a search may find a turn that the book
/// lacks, or at least the toughest defence.
pub fn vary(mut lines: Vec<(Line, Value)>, scope: Scope, variety: u16, random: &mut fastrand::Rng) -> Option<Line> {
    lines.retain(|(_, value)| value.score >= -DECIDED);
    let best = lines.first()?.1.score;
    let margin = if best > DECIDED { 0.0 } else { f64::from(variety) * scope.disc() / 100.0 };
    lines.retain(|(_, value)| f64::from(best - value.score) <= margin);
    choice(random, lines).map(|(line, _)| line)
}
