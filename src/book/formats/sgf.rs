//! Writes a book as SGF: a tree of variations, best first, with each turn's score as its comment.

use std::io::Write;

use crate::base::Move;
use crate::book::error::BookError;
use crate::book::table::Book;
use crate::game::{Game, Position};
use crate::record::{self, MoveNode, Record};

/// A larger book would have more variations than a record may, and more than a person can use.
const MAX_POSITIONS: usize = 40_000;

/// Writes a game for each position from which lines start, and returns their number.
pub fn write(book: &Book, file: &mut impl Write) -> Result<usize, BookError> {
    if book.len() > MAX_POSITIONS {
        let count = book.len();
        return Err(BookError::Unsuitable(format!(
            "SGF takes {MAX_POSITIONS} positions, not {count}; export a part of the book"
        )));
    }
    let (starts, mut is_seen) = (book.line_starts()?, book.flags(false)?);
    // A position is stored in one of its mirror images, so the game that leads to it is used if one is known.
    let (usual, mut games) = (book.lead_in.clone().unwrap_or_else(|| Game::from_position(book.start())), Vec::new());
    let key = |position: &Position| book.scope.canonical(&position.after_forced_pass()).key;
    for start in starts {
        let mut game = if key(&start) == key(usual.position()) { usual.clone() } else { Game::from_position(start) };
        if game.position().must_pass() {
            game.play(Move::Pass).ok();
        }
        let record = Record::new(game);
        let mut nodes = record.tree();
        add_lines(book, record.game.position(), &mut nodes, &mut is_seen);
        if nodes.len() > record.game.history().len() + 1 {
            games.push(record::to_sgf(&record.with_tree(*record.game.start(), &nodes).map_err(BookError::Unsuitable)?));
        }
    }
    super::check_all_reached(&is_seen)?;
    games.iter().try_for_each(|game| writeln!(file, "{game}"))?;
    Ok(games.len())
}

/// Adds the book's lines from `position`, which is that of the last node. A position's lines are written only once.
fn add_lines(book: &Book, position: &Position, nodes: &mut Vec<MoveNode>, is_seen: &mut [bool]) {
    let (canonical, here) = (book.scope.canonical(position), nodes.len() - 1);
    let Some(index) = book.index_of(canonical.key) else { return };
    if std::mem::replace(&mut is_seen[index], true) {
        return nodes[here].comment += " Transposes to an earlier line.";
    }
    for (listed, step) in book.steps(position, canonical) {
        let line = listed.line(position.kind(), &step.turn);
        let mut parent = here;
        for &played in &step.turn {
            nodes.push(MoveNode::new(std::mem::replace(&mut parent, nodes.len()), played));
        }
        let basis = if listed.value.is_exact { "exact".to_owned() } else { format!("depth {}", line.depth) };
        nodes[parent].comment = format!("{} for {}, {basis}.", line.score, position.side());
        if step.has_pass {
            nodes.push(MoveNode::new(parent, Move::Pass));
        }
        add_lines(book, &step.after, nodes, is_seen);
    }
}
