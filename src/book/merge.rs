//! Joins two books.

use super::error::BookError;
use super::key::Scope;
use super::moves::BookMove;
use super::table::Book;
use crate::base::Point;
use crate::game::Position;

impl Book {
    /// Adds the positions of `other`, and backs up the scores. Where both books have a position, the deeper search of
    /// it counts, and the lines of both stay.
    ///
    /// # Errors
    /// When `other` is for another board, or the memory runs out.
    pub fn merge(&mut self, other: &Book) -> Result<(), BookError> {
        if !self.scope.takes(other.scope) {
            let reason =
                if other.scope.fits(&self.start()) { ", and merges only into one for an odd size" } else { "" };
            return Err(BookError::Unsuitable(format!("it is a book for {}, not {}{reason}", other.scope, self.scope)));
        }
        self.reserve(other.len().saturating_sub(self.len()))?;
        for (key, theirs) in other.entries() {
            match self.moves_of(key) {
                [] => self.set(key, theirs)?,
                ours => self.set(key, &merged(ours, theirs))?,
            }
        }
        for root in other.roots.values() {
            self.add_root(&recentred(root, self.scope))?;
        }
        self.edax = self.edax.or(other.edax);
        Ok(self.back_up()?)
    }
}

/// The moves of one position from two books. The leaf of the shallower search is dropped, since the deeper search has
/// judged that move too, and found it no better than its own leaf.
fn merged(ours: &[BookMove], theirs: &[BookMove]) -> Vec<BookMove> {
    let both = || ours.iter().chain(theirs);
    let deepest =
        |moves: &[BookMove]| moves.iter().filter(|listed| listed.is_searched).map(|listed| listed.value.trust()).max();
    let (our_search, their_search) = (deepest(ours), deepest(theirs));
    let mut moves: Vec<BookMove> = Vec::new();
    for (index, &listed) in both().enumerate() {
        let is_outranked = if index < ours.len() { our_search < their_search } else { their_search < our_search };
        if listed.is_searched && !listed.is_link && is_outranked {
            continue;
        }
        // Of a leaf and a link the leaf stays, and the back-up decides whether the later position overrules it.
        let worth = |listed: &BookMove| (listed.is_searched, listed.value.trust());
        match moves.iter_mut().find(|known| known.turn == listed.turn) {
            Some(known) if worth(&listed) > worth(known) => *known = listed,
            Some(_) => {}
            None => moves.push(listed),
        }
    }
    moves
}

/// `position` moved to the centre of a board of `scope`, if it is from a centred book's board of another size.
fn recentred(position: &Position, scope: Scope) -> Position {
    let start = scope.start();
    let shift = ((position.size() / 2) as u8).wrapping_sub((start.size() / 2) as u8);
    let cell =
        |point: Point| position.cell(Point::new(point.column.wrapping_add(shift), point.row.wrapping_add(shift)));
    let moved = || {
        Position::from_cells(
            scope.kind,
            start.size(),
            &Point::all(start.size()).map(cell).collect::<Vec<_>>(),
            position.side(),
        )
    };
    if position.size() == start.size() { *position } else { moved().unwrap_or(start) }
}
