//! The SAU game platform's protocol.

use super::{Letters, NAME_LINE};
use crate::base::GameKind;
use crate::protocol::call::Call;
use crate::protocol::failure::Failure;

const LETTERS: Letters = Letters { row_first: false, doubles_lone_stone: false };

pub fn answer(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    match call.request.name.as_str() {
        "name?" => {
            // The platform never sets a position, so any that came before is dropped.
            call.restart_as(GameKind::Connect6)?;
            call.output.line(NAME_LINE);
        }
        "new" => LETTERS.start(call)?,
        "move" => LETTERS.play_and_reply(call)?,
        "end" => call.restart_as(GameKind::Connect6)?,
        "error" => call.output.note(&Failure::new("illegal move", "the platform refused the last turn")),
        "quit" => call.quit = true,
        name => call.output.note(&Failure::unknown_command(name)),
    }
    Ok(())
}

/// The platform takes the word "move" anywhere in the output for a move, and "name" for a name.
pub fn error_line(failure: &Failure) -> String {
    format!("error {failure}").replace("move", "play").replace("name", "NAME")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Move, Point};

    #[test]
    fn the_column_comes_first() {
        let turn = [Move::Place(Point::new(2, 16)), Move::Place(Point::new(0, 1))];
        assert_eq!((LETTERS.format(&turn), LETTERS.format(&turn[..1])), ("CQAB".to_owned(), "CQ@@".to_owned()));
        assert_eq!(LETTERS.parse("CQAB"), Some(turn.to_vec()));
    }
}
