//! The console's commands that change the game, or fix its opening.

use super::EdaxConsole;
use crate::analysis::opening_line;
use crate::base::Move;
use crate::game::Game;
use crate::protocol::call::Call;
use crate::protocol::dialects::edax_common::notation::{self, SIZE};
use crate::protocol::failure::Failure;

impl EdaxConsole {
    /// Brings the session's game up to `game`, which is a copy of it with further moves.
    fn catch_up(&mut self, call: &mut Call<'_, '_>, game: &Game) -> Result<(), Failure> {
        let moves: Vec<Move> = game.moves().skip(call.session.game().history().len()).collect();
        self.advance(call, &moves)
    }

    pub fn advance(&mut self, call: &mut Call<'_, '_>, moves: &[Move]) -> Result<(), Failure> {
        self.undone.clear();
        call.session.play(None, moves).map_err(|refused| Failure::new("internal error", refused.reason))
    }

    pub fn play_one(&mut self, call: &mut Call<'_, '_>, written: &str) -> Result<(), Failure> {
        let mut game = call.session.game().clone();
        let played = notation::play(&mut game, written)?;
        self.catch_up(call, &game)?;
        call.output.line(&format!("\nYou play {}", notation::move_name(played).to_uppercase()));
        Ok(())
    }

    /// Plays `moves`, and then a forced pass if one follows them. Scripts count on that pass.
    pub fn play_line(&mut self, call: &mut Call<'_, '_>, moves: &str) -> Result<(), Failure> {
        let mut game = call.session.game().clone();
        play_text(&mut game, moves)?;
        if game.position().must_pass() {
            notation::play(&mut game, "pass")?;
        }
        self.catch_up(call, &game)
    }

    /// How many plies `undo` and `redo` step: two if the engine plays just one side, so that its move goes with the
    /// user's.
    fn plies_per_undo(&self) -> usize {
        let [black, white] = self.settings.plays;
        if black == white { 1 } else { 2 }
    }

    pub fn undo(&mut self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        for _ in 0..self.plies_per_undo() {
            self.undone.extend(call.session.game().moves().next_back());
            call.session.undo();
        }
        Ok(())
    }

    pub fn redo(&mut self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        for _ in 0..self.plies_per_undo() {
            if let Some(played) = self.undone.pop() {
                call.session.play(None, &[played]).ok();
            }
        }
        Ok(())
    }

    pub fn force(&mut self, call: &mut Call<'_, '_>, moves: &str) -> Result<(), Failure> {
        let mut game = Game::from_position(*call.session.game().start());
        play_text(&mut game, moves)?;
        self.forced = game.positions().zip(game.moves()).collect();
        Ok(())
    }

    /// The next move of the opening set by `force`, if the position occurs in that opening in any orientation.
    pub fn forced_move(&self, call: &Call<'_, '_>) -> Option<Move> {
        let position = call.session.position();
        let mut forced = self.forced.iter().filter(|(from, _)| from.empties() == position.empties());
        forced.find_map(|(from, played)| {
            let symmetry = (0..8).find(|&symmetry| from.image(symmetry) == *position)?;
            Some(played.transformed(symmetry, SIZE))
        })
    }

    /// Rotates or mirrors the whole game. Edax numbers the symmetries as [`Point::transformed`] does.
    pub fn transform(&mut self, call: &mut Call<'_, '_>, symmetry: u8) -> Result<(), Failure> {
        let moves: Vec<Move> = call.session.game().moves().map(|played| played.transformed(symmetry, SIZE)).collect();
        let mut game = Game::from_position(call.session.game().start().image(symmetry));
        game.play_all(&moves).map_err(|error| Failure::new("internal error", error))?;
        call.session.set_game(game);
        self.undone.iter_mut().for_each(|played| *played = played.transformed(symmetry, SIZE));
        Ok(())
    }
}

/// Plays a list of moves, or the moves of a named opening.
fn play_text(game: &mut Game, moves: &str) -> Result<(), Failure> {
    if let Some(line) = opening_line(moves) {
        return game.play_all(&line).map_err(|_| Failure::illegal_move(moves, "is an opening that does not fit here"));
    }
    notation::split_moves(moves).into_iter().try_for_each(|written| notation::play(game, written).map(drop))
}
