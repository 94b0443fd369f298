//! Backs scores up from the leaves, and links positions that follow from each other.

use super::key::{Canonical, Turn};
use super::moves::{BookMove, Step, Value};
use super::table::Book;
use crate::base::GameKind;
use crate::base::datafile::DataError;
use crate::game::Position;

impl Book {
    /// Makes every score agree with the positions after it, by negamax. Merging and building end with this.
    pub(crate) fn back_up(&mut self) -> Result<(), DataError> {
        let mut is_done = self.flags(false)?;
        for root in 0..self.roots.len() {
            self.negamax(&{ self.roots[root] }, &mut is_done)?;
        }
        for index in 0..self.len() {
            if !is_done[index]
                && let Some(position) = self.scope.position_of(self.entry(index).0)
            {
                self.negamax(&position, &mut is_done)?;
            }
        }
        Ok(())
    }

    /// Backs up the lines after `position`, and gives its value if it is in the book. A position is taken as it is if
    /// its flag in `is_done` is set, or it is too new to have one.
    pub(crate) fn negamax(&mut self, position: &Position, is_done: &mut [bool]) -> Result<Option<Value>, DataError> {
        let canonical = self.scope.canonical(position);
        let Some(index) = self.index_of(canonical.key) else { return Ok(None) };
        if is_done.get_mut(index).is_some_and(|is_done| !std::mem::replace(is_done, true)) {
            let mut moves = self.entry(index).1.to_vec();
            for step in self.possible_links(position, &canonical) {
                let later = self.negamax(&step.after, is_done)?;
                link(&mut moves, &canonical, position, &step, later);
            }
            self.set_linked(position, &canonical, &mut moves)?;
        }
        Ok(Value::of(self.entry(index).1))
    }

    /// Gives `position` its `moves`. If they are all its turns and all proved, they are as good as a search of it.
    pub(crate) fn set_linked(
        &mut self,
        position: &Position,
        canonical: &Canonical,
        moves: &mut [BookMove],
    ) -> Result<(), DataError> {
        if moves.iter().all(|listed| listed.value.is_exact)
            && canonical.all_turns(moves.iter().map(|listed| listed.turn)).len() == position.turn_count()
        {
            moves.iter_mut().for_each(|listed| listed.is_searched = true);
        }
        self.set(canonical.key, moves)
    }

    /// The steps that may stay in the book. Reversi has few moves, so all are tried, which finds every transposition.
    pub(crate) fn possible_links<'a>(
        &self,
        position: &'a Position,
        canonical: &Canonical,
    ) -> impl Iterator<Item = Step> + use<'a> {
        let turns: Vec<Turn> = match position.kind() {
            GameKind::Reversi => position.legal_moves().into_iter().map(|played| Turn::from_iter([played])).collect(),
            GameKind::Connect6 => {
                self.moves_of(canonical.key).iter().map(|listed| canonical.turn(listed.turn)).collect()
            }
        };
        turns.into_iter().filter_map(|turn| Step::new(position, turn))
    }

    /// Lists `step` among the `moves` of `position`, if it stays in the book or ends the game.
    pub(crate) fn link(&self, moves: &mut Vec<BookMove>, canonical: &Canonical, position: &Position, step: &Step) {
        link(moves, canonical, position, step, Value::of(self.moves_of(self.scope.canonical(&step.after).key)));
    }
}

/// Lists `step` among `moves`, or updates it there. `later` is the value of the position after it, if that is known.
fn link(moves: &mut Vec<BookMove>, canonical: &Canonical, position: &Position, step: &Step, later: Option<Value>) {
    let Some(value) = step.final_value(position).or(later.map(|later| step.value_from(later))) else { return };
    let (turn, mut is_listed) = (canonical.store(&step.turn), false);
    for listed in moves.iter_mut().filter(|listed| canonical.normalized(listed.turn) == turn) {
        listed.back_up(value);
        is_listed = true;
    }
    if !is_listed {
        moves.push(BookMove { turn, value, is_searched: false, is_link: true });
    }
}
