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
    let mut games = 0;
    for start in starts {
        // Reversi's start is stored in one of its mirror images.
        let key = |position: &Position| book.scope.canonical(position).key;
        let start =
            if book.scope.fits(&book.start()) && key(&start) == key(&book.start()) { book.start() } else { start };
        let mut nodes = vec![MoveNode::new(0, Move::Pass)];
        add_lines(book, &start, &mut nodes, &mut is_seen);
        if nodes.len() > 1 {
            let record =
                Record::new(Game::from_position(start)).with_tree(start, &nodes).map_err(BookError::Unsuitable)?;
            writeln!(file, "{}", record::to_sgf(&record))?;
            games += 1;
        }
    }
    Ok(games)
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
