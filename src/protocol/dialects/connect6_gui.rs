//! The commands that the two Connect6 GUIs, SAU and ConnectMore, have in common.

use super::codecs::four_letters::FourLetters;
use crate::base::Colour;
use crate::protocol::call::Call;
use crate::protocol::failure::{Failure, echo};

pub const NAME_LINE: &str = concat!("name ", env!("CARGO_PKG_NAME"));

/// Plays the whole turn in the arguments, or nothing. A lone stone may be followed by `@@` (SAU) or written twice
/// (ConnectMore).
pub fn play(call: &mut Call<'_, '_>, codec: FourLetters, colour: Option<Colour>) -> Result<(), Failure> {
    let written = call.request.joined(call.words().len());
    let stones = codec.parse(&written.to_ascii_uppercase());
    let mut stones = stones.ok_or_else(|| Failure::syntax(format!("{} is not four letters", echo(written))))?;
    stones.dedup();
    let mut game = call.session.game().clone();
    let due = game.position().moves_left_in_turn();
    for &stone in &stones {
        game.play_as(colour, stone).map_err(|reason| Failure::illegal_move(written, reason))?;
        // A GUI sends the second stone even when the first has won.
        if game.outcome().is_some() {
            break;
        }
    }
    if game.outcome().is_none() && stones.len() != due {
        let due = if due == 1 { "one stone" } else { "two stones" };
        return Err(Failure::illegal_move(written, format!("is not the {due} of this turn")));
    }
    call.session.set_game(game);
    Ok(())
}

/// Chooses, plays and sends the turn of the side to move.
pub fn reply(call: &mut Call<'_, '_>, codec: FourLetters) -> Result<(), Failure> {
    // ConnectMore sends `new` before every turn, so only the engine's first turn shows that a game has begun.
    if call.session.game().history().len() < 2 {
        call.session.restart_clocks();
    }
    let turn = call.think(|session, hooks| session.generate(None, usize::MAX, hooks))?;
    call.output.line(&format!("move {}", codec.format(&turn)));
    Ok(())
}

/// Plays the opponent's turn, and replies unless that has ended the game.
pub fn play_and_reply(call: &mut Call<'_, '_>, codec: FourLetters) -> Result<(), Failure> {
    play(call, codec, None)?;
    if call.session.game().outcome().is_none() { reply(call, codec) } else { Ok(()) }
}

/// Takes back every move. If the argument is `black`, the engine then plays the first turn.
pub fn new_game(call: &mut Call<'_, '_>, codec: FourLetters) -> Result<(), Failure> {
    let mut game = call.session.game().clone();
    game.truncate(0);
    call.session.set_game(game);
    let plays_black = call.words().first().is_some_and(|word| word.eq_ignore_ascii_case("black"));
    if plays_black { reply(call, codec) } else { Ok(()) }
}
