//! The engine plays Reversi as White, against a Black that takes its first legal move.

use std::error::Error;
use std::time::Duration;

use flipsix::{Colour, Computer, Game, GameKind, Outcome};

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Game::new(GameKind::Reversi, 8)?;
    let mut computer = Computer::new();
    while let Some(side) = game.turn() {
        let turn = match side {
            Colour::Black => vec![game.legal_moves()[0]],
            Colour::White => computer.choose(&game, Duration::from_millis(20))?,
        };
        for played in turn {
            println!("{side}: {played:?}");
            game.play(played)?;
        }
    }
    match game.outcome() {
        Some(Outcome::Win(winner)) => println!("{winner} wins"),
        _ => println!("draw"),
    }
    Ok(())
}
