//! The SAU game platform's protocol, for Connect6.

use super::codecs::four_letters::FourLetters;
use super::connect6_gui::{self, NAME_LINE};
use super::handler::{DialectSpec, Handler};
use crate::base::GameKind;
use crate::protocol::call::Call;
use crate::protocol::failure::Failure;

pub const SPEC: DialectSpec = DialectSpec {
    game: Some(GameKind::Connect6),
    detect: |request, _| request.name == "name?",
    ..DialectSpec::new("sau", |_| Box::new(Sau))
};

struct Sau;

impl Handler for Sau {
    fn answer(&mut self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        match call.request.name.as_str() {
            "name?" => {
                // This starts the platform's dialogue, which expects an empty board, so drop any earlier game.
                call.restart_as(GameKind::Connect6)?;
                call.output.line(NAME_LINE);
            }
            "new" => connect6_gui::new_game(call, FourLetters::SAU)?,
            "move" => connect6_gui::play_and_reply(call, FourLetters::SAU)?,
            "end" => call.restart_as(GameKind::Connect6)?,
            "error" => call.output.log_failure(&Failure::new("illegal move", "the platform refused the last turn")),
            "quit" => call.quit = true,
            name => call.output.log_failure(&Failure::unknown_command(name)),
        }
        Ok(())
    }

    /// Sends the error without the words "move" and "name", which the platform takes for a reply wherever they occur.
    fn refuse(&mut self, call: &mut Call<'_, '_>, failure: &Failure) {
        call.output.line(&format!("error {failure}").replace("move", "play").replace("name", "NAME"));
    }
}
