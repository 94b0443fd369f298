//! The dialects of two Connect6 GUIs. Both write a turn as four letters, two for each stone.

pub mod connectmore;
pub mod sau;

use super::call::Call;
use super::failure::{Failure, echo};
use crate::base::{Colour, Move, Point};

const NAME_LINE: &str = concat!("name ", env!("CARGO_PKG_NAME"));
const NO_STONE: [u8; 2] = *b"@@";

/// How a GUI writes a turn.
#[derive(Clone, Copy)]
struct Letters {
    row_first: bool,
    /// Whether a lone stone is written twice, rather than followed by [`NO_STONE`].
    doubles_lone_stone: bool,
}

impl Letters {
    fn format(self, turn: &[Move]) -> String {
        let stones = turn.iter().filter_map(|played| played.point()).map(|Point { row, column }| {
            if self.row_first { [row, column] } else { [column, row] }.map(|line| b'A' + line)
        });
        let filler = stones.clone().next().filter(|_| self.doubles_lone_stone).unwrap_or(NO_STONE);
        stones.chain([filler]).take(2).flatten().map(char::from).collect()
    }

    /// Takes a lone stone written either way.
    fn parse(self, written: &str) -> Option<Vec<Move>> {
        let stone = |pair: [u8; 2]| {
            let [first, second] = pair.map(|letter| letter.is_ascii_uppercase().then(|| letter - b'A'));
            let (column, row) = if self.row_first { (second?, first?) } else { (first?, second?) };
            Some(Move::Place(Point::new(column, row)))
        };
        let [a, b, c, d] = written.to_ascii_uppercase().into_bytes().try_into().ok()?;
        let lone = [c, d] == NO_STONE || [c, d] == [a, b];
        [[a, b], [c, d]].into_iter().take(if lone { 1 } else { 2 }).map(stone).collect()
    }

    /// Plays one whole turn, or nothing.
    fn play(self, call: &mut Call<'_, '_>, colour: Option<Colour>) -> Result<(), Failure> {
        let written = call.request.joined(call.words().len());
        let stones =
            self.parse(written).ok_or_else(|| Failure::syntax(format!("{} is not four letters", echo(written))))?;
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

    /// Chooses, plays and announces the turn of the side to move.
    fn reply(self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        let turn = call.think(|session, control| session.generate(None, usize::MAX, control))?;
        call.output.line(&format!("move {}", self.format(&turn)));
        Ok(())
    }

    /// Plays the opponent's turn, and replies unless that has ended the game.
    fn play_and_reply(self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        self.play(call, None)?;
        if call.session.game().outcome().is_none() { self.reply(call) } else { Ok(()) }
    }

    /// Empties the board, and opens the game if the engine is told to be Black.
    fn start(self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        let mut game = call.session.game().clone();
        game.truncate(0);
        call.session.set_game(game);
        if call.words().first().is_some_and(|word| word.eq_ignore_ascii_case("black")) {
            self.reply(call)
        } else {
            Ok(())
        }
    }
}
