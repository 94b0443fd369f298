//! The console's commands that change the game, or fix its opening.

use super::whole_number;
use crate::analysis::opening_line;
use crate::base::{Move, Point};
use crate::game::{Game, Position};
use crate::protocol::call::Call;
use crate::protocol::edax::{SIZE, text};
use crate::protocol::failure::{Failure, echo};

/// Plays the moves that `game` has beyond the session's.
fn catch_up(call: &mut Call<'_, '_>, game: &Game) -> Result<(), Failure> {
    let moves: Vec<Move> = game.moves().skip(call.session.game().history().len()).collect();
    advance(call, &moves)
}

pub fn advance(call: &mut Call<'_, '_>, moves: &[Move]) -> Result<(), Failure> {
    call.hosts.console.undone.clear();
    call.session.play(None, moves).map_err(|refused| Failure::new("internal error", refused.reason))
}

pub fn play_one(call: &mut Call<'_, '_>, written: &str) -> Result<(), Failure> {
    let mut game = call.session.game().clone();
    let played = text::play(&mut game, written)?;
    catch_up(call, &game)?;
    call.output.line(&format!("\nYou play {}", text::move_name(played).to_uppercase()));
    Ok(())
}

/// A forced pass after the last move is played too, and scripts count on that.
pub fn play_line(call: &mut Call<'_, '_>, moves: &str) -> Result<(), Failure> {
    let mut game = call.session.game().clone();
    play_text(&mut game, moves)?;
    if game.position().must_pass() {
        text::play(&mut game, "pass")?;
    }
    catch_up(call, &game)
}

/// Against the engine, its move goes with the player's.
pub fn plies_in_step(call: &Call<'_, '_>) -> usize {
    let [black, white] = call.hosts.edax.plays;
    if black == white { 1 } else { 2 }
}

pub fn undo(call: &mut Call<'_, '_>) {
    call.hosts.console.undone.extend(call.session.game().moves().next_back());
    call.session.undo();
}

pub fn redo(call: &mut Call<'_, '_>) {
    if let Some(played) = call.hosts.console.undone.pop() {
        call.session.play(None, &[played]).ok();
    }
}

/// Plays a list of moves, or the moves of a named opening.
fn play_text(game: &mut Game, moves: &str) -> Result<(), Failure> {
    if let Some(line) = opening_line(moves) {
        return game.play_all(&line).map_err(|_| Failure::illegal_move(moves, "is an opening that does not fit here"));
    }
    text::split_moves(moves).into_iter().try_for_each(|written| text::play(game, written).map(drop))
}

pub fn force(call: &mut Call<'_, '_>, moves: &str) -> Result<(), Failure> {
    let mut game = Game::from_position(*call.session.game().start());
    play_text(&mut game, moves)?;
    call.hosts.console.forced = game.positions().zip(game.moves()).collect();
    Ok(())
}

/// The move of the forced line, if the game is on it in any orientation.
pub fn forced_move(call: &Call<'_, '_>) -> Option<Move> {
    let position = call.session.position();
    let mut forced = call.hosts.console.forced.iter().filter(|(from, _)| from.empties() == position.empties());
    forced.find_map(|(from, played)| {
        let symmetry = (0..8).find(|&symmetry| turned(from, symmetry).as_ref() == Ok(position))?;
        Some(turned_move(*played, symmetry))
    })
}

/// Anticlockwise, by a number of degrees.
pub fn rotate(call: &mut Call<'_, '_>, angle: &str) -> Result<(), Failure> {
    match whole_number(angle, 90)?.rem_euclid(360) {
        90 => turn(call, 5),
        180 => turn(call, 3),
        270 => turn(call, 6),
        _ => Err(Failure::syntax(format!("{} is not an angle of 90, 180 or 270 degrees", echo(angle)))),
    }
}

/// Turns the whole game. Edax numbers the symmetries as [`Point::transformed`] does.
pub fn turn(call: &mut Call<'_, '_>, symmetry: u8) -> Result<(), Failure> {
    let moves: Vec<Move> = call.session.game().moves().map(|played| turned_move(played, symmetry)).collect();
    let mut game = Game::from_position(turned(call.session.game().start(), symmetry)?);
    game.play_all(&moves).map_err(|error| Failure::new("internal error", error))?;
    call.session.set_game(game);
    call.hosts.console.undone.iter_mut().for_each(|played| *played = turned_move(*played, symmetry));
    Ok(())
}

fn turned(position: &Position, symmetry: u8) -> Result<Position, Failure> {
    let mut cells = [None; SIZE * SIZE];
    Point::all(SIZE).for_each(|point| cells[point.transformed(symmetry, SIZE).index(SIZE)] = position.cell(point));
    let turned = Position::from_cells(position.kind(), SIZE, &cells, position.side());
    turned.map_err(|error| Failure::new("internal error", error))
}

fn turned_move(played: Move, symmetry: u8) -> Move {
    played.point().map_or(Move::Pass, |point| Move::Place(point.transformed(symmetry, SIZE)))
}
