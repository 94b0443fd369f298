//! A book in memory.

use std::ops::Range;

use super::formats::edax::EdaxHeader;
use super::key::{Canonical, Key, Scope};
use super::moves::{self, BookMove, Step, Value};
use crate::base::datafile::DataError;
use crate::base::{GameKind, RuleError};
use crate::game::{Game, Position};
use crate::search::Line;
use crate::system::memory::{MemoryMeter, NoMemory};

/// The most positions that a book may have. They make a file of 8 GB, and need 16 GB of memory.
pub const MAX_POSITIONS: usize = 200_000_000;

/// A map that keeps the order of insertion, so that work on a book is repeatable and a position has a number.
pub type KeyMap<T> = indexmap::IndexMap<Key, T, foldhash::fast::FixedState>;

/// An opening book for one game and board size. It finds a position in any orientation, and by any order of moves.
///
/// [`BookBuilder`](crate::analysis::BookBuilder) adds to it, [`BookFile`](crate::analysis::BookFile) keeps it on disk,
/// and [`Engine::use_book`](crate::Engine::use_book) plays from it.
///
/// ```
/// # use flipsix::{*, analysis::*};
/// let start = Position::new(GameKind::Reversi, 8)?;
/// let mut book = Book::new(GameKind::Reversi, 8)?;
/// assert!(book.lines(&start).is_empty());
/// book.merge(Book::built_in(&start).unwrap())?;
/// assert_eq!(book.lines(&start).len(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Book {
    pub(crate) scope: Scope,
    /// Where each position's moves are in `moves`. One list for all takes far less memory than one for each.
    spans: KeyMap<Range<u32>>,
    moves: Vec<BookMove>,
    /// The positions from which the lines start, if keys are hashes. A position cannot be had from its hash.
    pub(super) roots: KeyMap<Position>,
    /// The settings of a book from Edax, which are written back with it.
    pub(crate) edax: Option<EdaxHeader>,
    /// The moves before the first position of a part of a book, which its SGF starts with.
    pub(crate) lead_in: Option<Game>,
    meter: MemoryMeter,
}

impl Book {
    /// An empty book.
    ///
    /// # Errors
    /// When the game is not played on that size.
    pub fn new(kind: GameKind, size: usize) -> Result<Book, RuleError> {
        Position::new(kind, size).map(|start| Book::empty(Scope::of(&start)))
    }

    pub(crate) fn empty(scope: Scope) -> Book {
        let (spans, moves, roots, meter) = Default::default();
        Book { scope, spans, moves, roots, edax: None, lead_in: None, meter }
    }

    /// The book that comes with the engine for this position's game and size, if there is one.
    pub fn built_in(position: &Position) -> Option<&'static Book> {
        super::layers::built_in(position)
    }

    /// The start of a game on the book's board.
    pub fn start(&self) -> Position {
        self.scope.start()
    }

    /// The number of positions. Mirror images count once.
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// Whether there is no position.
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// The book's turns in this position, best first. There are none out of the book.
    pub fn lines(&self, position: &Position) -> Vec<Line> {
        self.valued_lines(position).into_iter().map(|(line, _)| line).collect()
    }

    pub(super) fn valued_lines(&self, position: &Position) -> Vec<(Line, Value)> {
        if !self.scope.fits(position) {
            return Vec::new();
        }
        let canonical = self.scope.canonical(position);
        moves::lines(position, &canonical, self.moves_of(canonical.key))
    }

    /// A position's number, which it keeps until the book is pruned. Later positions get higher ones.
    pub(crate) fn index_of(&self, key: Key) -> Option<usize> {
        self.spans.get_index_of(&key)
    }

    pub(crate) fn contains(&self, position: &Position) -> bool {
        self.spans.contains_key(&self.scope.canonical(position).key)
    }

    pub(super) fn entry(&self, index: usize) -> (Key, &[BookMove]) {
        let (&key, span) = self.spans.get_index(index).expect("the index is a position's");
        (key, &self.moves[span.start as usize..span.end as usize])
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (Key, &[BookMove])> {
        (0..self.len()).map(|index| self.entry(index))
    }

    /// A position's moves, best first.
    pub(crate) fn moves_of(&self, key: Key) -> &[BookMove] {
        self.index_of(key).map_or(&[], |index| self.entry(index).1)
    }

    /// The legal ones of a position's moves, best first, each with its step.
    pub(crate) fn steps(&self, position: &Position, canonical: Canonical) -> impl Iterator<Item = (BookMove, Step)> {
        let step = move |&listed: &BookMove| Some((listed, Step::new(position, canonical.turn(listed.turn))?));
        self.moves_of(canonical.key).iter().filter_map(step)
    }

    /// Makes room for `positions` more, so that a large book is not moved again and again as it is read.
    pub(super) fn reserve(&mut self, positions: usize) -> Result<(), DataError> {
        if self.len() + positions > MAX_POSITIONS {
            return Err(DataError::TooManyPositions(MAX_POSITIONS));
        }
        self.spans.try_reserve(positions).map_err(|_| DataError::OutOfMemory)
    }

    /// As [`Book::reserve`], for moves.
    pub(super) fn reserve_moves(&mut self, moves: usize) -> Result<(), NoMemory> {
        self.meter.reserve(&mut self.moves, moves)
    }

    /// Gives a position these moves in place of those that it had. With no moves, nothing changes.
    pub(crate) fn set(&mut self, key: Key, moves: &[BookMove]) -> Result<(), DataError> {
        let (end, count) = (self.moves.len(), moves.len());
        if count == 0 {
            return Ok(());
        } else if count > u16::MAX.into() || end + count > u32::MAX as usize {
            return Err(DataError::Damaged("it has too many moves"));
        }
        self.reserve(1)?;
        self.reserve_moves(count)?;
        let span = self.spans.entry(key).or_insert(0..0);
        // Moves that do not fit their old place go to the end. The gap stays until the book is read again.
        let start = if count <= span.len() { span.start as usize } else { end };
        *span = start as u32..(start + count) as u32;
        self.moves.resize(end.max(start + count), moves[0]);
        let stored = &mut self.moves[start..start + count];
        stored.copy_from_slice(moves);
        stored.sort_unstable_by_key(BookMove::rank);
        Ok(())
    }

    /// Notes that lines start from `position`.
    pub(crate) fn add_root(&mut self, position: &Position) -> Result<(), NoMemory> {
        if self.scope.bitboard_size().is_none() {
            self.roots.try_reserve(1).map_err(|_| NoMemory)?;
            self.roots.entry(self.scope.canonical(position).key).or_insert(*position);
        }
        Ok(())
    }

    /// A flag for each position, all set to `value`.
    pub(crate) fn flags(&self, value: bool) -> Result<Vec<bool>, NoMemory> {
        let mut flags = Vec::new();
        flags.try_reserve_exact(self.len())?;
        flags.resize(self.len(), value);
        Ok(flags)
    }

    /// The positions that no move of the book leads to, or for hashed keys those from which lines were added.
    pub(super) fn line_starts(&self) -> Result<Vec<Position>, NoMemory> {
        let (mut is_child, mut meter) = (self.flags(false)?, MemoryMeter::default());
        for position in self.entries().filter_map(|(key, _)| self.scope.position_of(key)) {
            for (_, step) in self.steps(&position, self.scope.canonical(&position)) {
                self.index_of(self.scope.canonical(&step.after).key)
                    .into_iter()
                    .for_each(|child| is_child[child] = true);
            }
        }
        let orphans = self.entries().zip(is_child).filter(|&(_, is_child)| !is_child);
        let orphans = orphans.filter_map(|((key, _), _)| self.scope.position_of(key));
        let mut starts = Vec::new();
        for start in self.roots.values().copied().chain(orphans).filter(|start| self.contains(start)) {
            meter.push(&mut starts, start)?;
        }
        Ok(starts)
    }
}
