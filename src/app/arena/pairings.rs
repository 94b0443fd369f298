//! Who plays whom in which game.
//!
//! In a round, each pairing plays a pair of games from the round's opening. Games are counted from
//! 0 through the rounds, so a longer tournament starts with the games of a shorter one.

use crate::record::results::{Lineup, MatchSetup};

/// The pairings: each is two entrants that play each other, as indices from 0. A two-engine match has one pairing.
#[derive(Clone, Debug)]
pub struct Pairings(Vec<[usize; 2]>);

impl Pairings {
    pub fn of(setup: &MatchSetup) -> Pairings {
        let count = setup.entries().len();
        let first_players = if matches!(setup.lineup, Lineup::Tournament { gauntlet: true, .. }) { 1 } else { count };
        Pairings((0..first_players).flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect())
    }

    pub fn all(&self) -> &[[usize; 2]] {
        &self.0
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn is_match(&self) -> bool {
        self.count() == 1
    }

    /// The index, in [`Pairings::all`], of the pairing that plays game `index`.
    pub fn pairing_index(&self, index: usize) -> usize {
        index / 2 % self.count()
    }

    /// The first and the second engine of game `index`.
    pub fn entrants(&self, index: usize) -> [usize; 2] {
        self.0[self.pairing_index(index)]
    }

    /// The engines of game `index` as a results file's `entrants` key gives them: counted from 1, and `None` in a
    /// two-engine match.
    pub fn entrant_numbers(&self, index: usize) -> Option<[usize; 2]> {
        (!self.is_match()).then(|| self.entrants(index).map(|entrant| entrant + 1))
    }

    pub fn round(&self, index: usize) -> usize {
        index / 2 / self.count()
    }
}
