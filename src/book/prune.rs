//! Cuts a book down.

use super::drop_out::{Extent, Levels, Route};
use super::error::BookError;
use super::table::Book;
use crate::game::Position;
use crate::system::memory::NoMemory;

impl Book {
    /// A book of the lines within `extent`: all such, or those that start at `from`. A move whose later positions are
    /// cut keeps the score that they gave it.
    ///
    /// ```
    /// # use flipsix::{*, analysis::*};
    /// let mut extent = Extent::default();
    /// extent.plies = Some(1);
    /// let book = Book::built_in(&Position::new(GameKind::Reversi, 8)?).unwrap();
    /// assert_eq!(book.pruned(None, &extent)?.len(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// When `from` is not in the book, nothing would be left, or the memory runs out.
    pub fn pruned(&self, from: Option<&Position>, extent: &Extent) -> Result<Book, BookError> {
        let from = from.map(|from| from.after_forced_pass());
        let starts = match from {
            Some(from) => {
                self.scope.check_fits(&from)?;
                if !self.contains(&from) {
                    return Err(BookError::Unsuitable("that position is not in the book".to_owned()));
                }
                vec![from]
            }
            None => self.line_starts()?,
        };
        let mut is_kept = self.reached(&starts, extent)?;
        if from.is_none() && self.scope.bitboard_size().is_none() {
            // Nothing is known of a hashed position that no line reaches, so there is no ground to cut it.
            let is_known = self.reached(&starts, &Extent::default())?;
            is_kept.iter_mut().zip(is_known).for_each(|(is_kept, is_known)| *is_kept |= !is_known);
        }
        let mut pruned = Book::empty(self.scope);
        pruned.edax = self.edax;
        self.entries()
            .zip(is_kept)
            .filter(|&(_, is_kept)| is_kept)
            .try_for_each(|((key, moves), _)| pruned.set(key, moves))?;
        if pruned.is_empty() && !self.is_empty() {
            return Err(BookError::Unsuitable("that would leave nothing of the book".to_owned()));
        }
        starts.iter().try_for_each(|start| pruned.add_root(start))?;
        Ok(pruned)
    }

    /// For each position, whether a line within `extent` reaches it from one of `starts`.
    fn reached(&self, starts: &[Position], extent: &Extent) -> Result<Vec<bool>, NoMemory> {
        let (mut is_reached, mut levels) = (self.flags(false)?, Levels::default());
        let mut reach = |levels: &mut Levels, position: &Position, route| {
            let canonical = self.scope.canonical(position);
            let Some(index) = self.index_of(canonical.key) else { return Ok(()) };
            is_reached[index] = true;
            levels.push(&canonical, position, route)
        };
        for start in starts.iter().filter(|start| extent.has_plies_for(start)) {
            reach(&mut levels, start, Route::default())?;
        }
        while let Some((position, route)) = levels.pop() {
            for (_, step, route) in self.branches(&position, route, extent) {
                reach(&mut levels, &step.after, route)?;
            }
        }
        Ok(is_reached)
    }
}
