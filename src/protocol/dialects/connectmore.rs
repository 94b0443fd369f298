//! ConnectMore's protocol, for Connect6, with the few more commands that its own engine, Cloudict, takes.

use super::codecs::four_letters::FourLetters;
use super::connect6_gui::{self, NAME_LINE};
use super::handler::{DialectSpec, Handler};
use crate::base::{Colour, GameKind, Point};
use crate::protocol::call::{self, Call};
use crate::protocol::failure::Failure;
use crate::render::text;
use crate::session::MAX_DEPTH;

pub const SPEC: DialectSpec =
    DialectSpec { game: Some(GameKind::Connect6), ..DialectSpec::new("connectmore", |_| Box::new(ConnectMore)) };

struct ConnectMore;

impl Handler for ConnectMore {
    fn answer(&mut self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        let codec = FourLetters::CONNECTMORE;
        match call.request.name.as_str() {
            "name" => call.output.line(NAME_LINE),
            "new" => connect6_gui::new_game(call, codec)?,
            "black" => connect6_gui::play(call, codec, Some(Colour::Black))?,
            "white" => connect6_gui::play(call, codec, Some(Colour::White))?,
            "next" => connect6_gui::reply(call, codec)?,
            "move" => connect6_gui::play_and_reply(call, codec)?,
            "depth" => call.session.set_gui_depth(call::number(call.words().first().unwrap_or(&""), 1..=MAX_DEPTH)?),
            // These switch Cloudict's search for a victory by continuous fours (VCF), which is always on here.
            "vcf" | "unvcf" => {}
            "print" => print_board(call),
            "exit" | "quit" => call.quit = true,
            name => call.output.log_failure(&Failure::unknown_command(name)),
        }
        Ok(())
    }

    fn refuse(&mut self, call: &mut Call<'_, '_>, failure: &Failure) {
        call.output.line(&format!("error {failure}"));
    }
}

fn print_board(call: &mut Call<'_, '_>) {
    let letter = |line: u8| char::from(b'A' + line).to_string();
    let label = |point: Point| (letter(point.column), letter(point.row));
    call.output.line(&text::labelled_board(call.session.position(), label, |_, symbol| symbol.to_string()));
}
