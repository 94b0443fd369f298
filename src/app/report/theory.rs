//! Where a player's games leave the opening book.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::player::PlayerGame;
use crate::analysis::{Results, SymmetricHash, Turn};
use crate::base::Move;
use crate::engine::Engine;
use crate::game::Game;

/// A game's first turn that the review did not accept as a book move.
pub struct BookExit {
    turn: Turn,
    /// The book's best turn in its place, or nothing if the book ends here.
    book: Vec<Move>,
}

impl BookExit {
    /// `None` if the game never was in the book, or ended there.
    pub fn of(engine: &Engine, turns: &[Turn]) -> Option<BookExit> {
        // Connect6's book starts after the first stone.
        let turns = &turns[usize::from(turns.first()?.before.occupied() == 0)..];
        let index = turns.iter().position(|turn| turn.theory.is_none())?;
        let book = engine.book(&turns[index].before).first().map(|best| best.turn().to_vec()).unwrap_or_default();
        (engine.settings().book && (index > 0 || !book.is_empty()))
            .then(|| BookExit { turn: turns[index].clone(), book })
    }
}

/// How the games of one colour left the book.
#[derive(Default)]
pub struct TheoryStats<'a> {
    pub by_player: u32,
    pub by_opponent: u32,
    /// The games that followed the book to its end.
    pub book_ended: u32,
    /// The sum of the numbers of the first turns out of the book.
    number_sum: usize,
    /// Keyed by the hashes of the positions before and after the turn.
    departures: BTreeMap<[u64; 2], Departure<'a>>,
}

/// One turn with which the player left the book, in any orientation.
pub struct Departure<'a> {
    /// The first game that has it. `turn` and `book` are in its orientation.
    example: &'a PlayerGame,
    pub turn: Turn,
    pub book: Vec<Move>,
    pub results: Results,
    loss: f64,
}

impl<'a> TheoryStats<'a> {
    pub fn add(&mut self, game: &'a PlayerGame, BookExit { turn, book }: BookExit) {
        self.number_sum += turn.number;
        if book.is_empty() {
            self.book_ended += 1;
        } else if turn.colour != game.colour {
            self.by_opponent += 1;
        } else {
            self.by_player += 1;
            let (keys, loss) = ([&turn.before, &turn.after].map(|each| SymmetricHash::of(each).key()), turn.loss());
            let new = Departure { example: game, turn, book, results: Results::default(), loss: 0.0 };
            let departure = self.departures.entry(keys).or_insert(new);
            departure.results.add(game.record.verdict(), game.colour);
            departure.loss += loss;
        }
    }

    pub fn games(&self) -> u32 {
        self.by_player + self.by_opponent + self.book_ended
    }

    /// The mean number of the first turn out of the book.
    pub fn mean_number(&self) -> Option<f64> {
        (self.games() > 0).then(|| self.number_sum as f64 / f64::from(self.games()))
    }

    /// The most frequent first, and then the costliest.
    pub fn departures(&self) -> Vec<&Departure<'a>> {
        let mut departures: Vec<_> = self.departures.values().collect();
        departures.sort_by(|one, other| other.loss.total_cmp(&one.loss));
        departures.sort_by_key(|departure| Reverse(departure.results.games));
        departures
    }
}

impl Departure<'_> {
    pub fn game_before(&self) -> Game {
        self.example.before(&self.turn)
    }

    pub fn mean_loss(&self) -> f64 {
        self.loss / f64::from(self.results.games)
    }
}
