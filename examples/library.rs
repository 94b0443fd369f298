//! The engine plays Reversi as White, against a Black that takes its first legal move.

use std::error::Error;
use std::time::Duration;

use flipsix::{Colour, Engine, Game, GameKind, Goal, Outcome, Search};

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Game::new(GameKind::Reversi, 8)?;
    let mut engine = Engine::default();
    while let Some(side) = game.turn() {
        let played = match side {
            Colour::Black => game.legal_moves()[0],
            Colour::White => {
                let search = Search::new(Goal::Choose).movetime(Duration::from_millis(20));
                engine.think(game.position(), search)?.lines[0].moves[0]
            }
        };
        println!("{side}: {}", played.display(game.kind()));
        game.play(played)?;
    }
    match game.outcome() {
        Some(Outcome::Win(winner)) => println!("{winner} wins"),
        _ => println!("draw"),
    }
    Ok(())
}
