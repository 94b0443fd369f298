//! ConnectMore's protocol, with the few more commands that its own engine, Cloudict, takes.

use super::{Letters, NAME_LINE};
use crate::base::{Colour, Point};
use crate::protocol::call::{self, Call};
use crate::protocol::failure::Failure;
use crate::render::text;
use crate::session::MAX_DEPTH;

const LETTERS: Letters = Letters { row_first: true, doubles_lone_stone: true };

pub fn answer(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    match call.request.name.as_str() {
        "name" => call.output.line(NAME_LINE),
        "new" => LETTERS.start(call)?,
        "black" => LETTERS.play(call, Some(Colour::Black))?,
        "white" => LETTERS.play(call, Some(Colour::White))?,
        "next" => LETTERS.reply(call)?,
        "move" => LETTERS.play_and_reply(call)?,
        "depth" => call.session.set_gui_depth(call::number(call.words().first().unwrap_or(&""), 1..=MAX_DEPTH)?),
        // The search always looks for wins by continuous threats.
        "vcf" | "unvcf" => {}
        "print" => print(call),
        "exit" | "quit" => call.quit = true,
        name => call.output.note(&Failure::unknown_command(name)),
    }
    Ok(())
}

fn print(call: &mut Call<'_, '_>) {
    let letter = |line: u8| char::from(b'A' + line).to_string();
    let label = |point: Point| (letter(point.column), letter(point.row));
    call.output.line(&text::labelled_board(call.session.position(), label, |_, symbol| symbol.to_string()));
}
