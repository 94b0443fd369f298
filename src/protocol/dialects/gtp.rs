//! GTP in its three flavours: native, plain and GoGui's. The commands themselves are in `protocol::commands`.

use super::edax_common::settings::EdaxSettings;
use super::handler::{DialectSpec, Handler};
use crate::protocol::call::Call;
use crate::protocol::failure::Failure;
use crate::protocol::vertex::Flavour;
use crate::protocol::{commands, level};

pub const NATIVE: DialectSpec = DialectSpec {
    flavour: Flavour::Native,
    detect: |request, _| request.name == "newgame",
    ..DialectSpec::new("native", |options| Box::new(Gtp::new(Flavour::Native, &options.edax)))
};

pub const PLAIN: DialectSpec = DialectSpec::new("gtp", |options| Box::new(Gtp::new(Flavour::Plain, &options.edax)));

pub const GOGUI: DialectSpec = DialectSpec {
    flavour: Flavour::Gogui,
    detect: |request, _| request.name.starts_with("gogui-"),
    ..DialectSpec::new("gogui", |options| Box::new(Gtp::new(Flavour::Gogui, &options.edax)))
};

pub struct Gtp {
    flavour: Flavour,
    edax: EdaxSettings,
}

impl Gtp {
    pub fn new(flavour: Flavour, edax: &EdaxSettings) -> Gtp {
        Gtp { flavour, edax: edax.clone() }
    }

    /// If an Edax level is set, applies the side effects that `time_left` and `time_settings` have in Edax. Call it
    /// after a command has succeeded.
    fn apply_edax_time_rules(&mut self, call: &mut Call<'_, '_>) {
        let is_zero = |word: &str| word.parse() == Ok(0.0);
        match (call.request.name.as_str(), call.words()) {
            _ if self.edax.level.number.is_none() => {}
            // Raise the level to the highest, so that only the clock limits a search.
            ("time_left", _) => self.edax.level.number = Some(level::MAX),
            // `time_settings MAIN 0 STONES` with STONES above 0 has no meaning in GTP. Edax reads it as MAIN seconds
            // for each move.
            ("time_settings", [main, period, stones]) if is_zero(period) && !is_zero(stones) => {
                self.edax.set(call.session, "move-time", main).ok();
            }
            _ => {}
        }
    }
}

impl Handler for Gtp {
    fn answer(&mut self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        (call.flavour, call.level) = (self.flavour, self.edax.level);
        commands::answer(call).map(|()| self.apply_edax_time_rules(call))
    }

    /// Only the native flavour adds the cause to the error phrase. Other clients compare the reply with GTP's fixed
    /// phrases.
    fn refuse(&mut self, call: &mut Call<'_, '_>, failure: &Failure) {
        let text = if self.flavour == Flavour::Native { &failure.to_string() } else { failure.phrase };
        call.output.reply('?', call.request.id, text);
    }
}
