//! Holds the bitboards and the searches against naive versions.

mod boards;
mod data;
mod naive;
mod pace;
mod searches;
mod wipe_outs;

use super::Position;
use crate::base::{Colour, GameKind, Point};
use crate::game;

fn after(size: usize, moves: &str) -> Position {
    let mut game = game::Game::new(GameKind::Reversi, size).unwrap();
    game.play_text(moves).unwrap();
    let game::Position::Reversi(position) = *game.position() else { unreachable!() };
    position
}

/// The position after random play, stopped at `empties` empty cells or at the end of the game.
fn played_to(size: usize, empties: usize, random: &mut fastrand::Rng) -> Position {
    let mut position = Position::new(size).unwrap();
    while position.empties() > empties && position.outcome().is_none() {
        position.play(random.choice(position.legal_moves()).unwrap()).unwrap();
    }
    position
}

/// Discs thrown on the board, as no game would leave them: long runs, passes and wipe-outs.
fn scattered(size: usize, empties: usize, random: &mut fastrand::Rng) -> Position {
    let share = random.f64();
    let mut cells: Vec<_> = (0..size * size)
        .map(|index| (index >= empties).then(|| if random.f64() < share { Colour::Black } else { Colour::White }))
        .collect();
    random.shuffle(&mut cells);
    Position::from_cells(size, &cells, random.choice(Colour::BOTH).unwrap()).unwrap()
}

fn cells_of(position: &Position) -> Vec<Option<Colour>> {
    Point::all(position.size()).map(|point| position.cell(point)).collect()
}
