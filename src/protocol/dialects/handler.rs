//! What a dialect provides: a `Handler` that runs its commands, and a `DialectSpec` that describes it.

use super::edax_common::settings::EdaxSettings;
use crate::base::GameKind;
use crate::protocol::call::Call;
use crate::protocol::failure::Failure;
use crate::protocol::interrupts::{Interrupt, Lookahead};
use crate::protocol::output::Output;
use crate::protocol::parse::{self, ParsedLine, Request};
use crate::protocol::vertex::Flavour;

/// The engine's side of a dialogue in one dialect, with whatever state that dialect keeps between lines.
///
/// The methods are in the order in which the interpreter calls them. Only `answer` and `refuse` are required.
pub trait Handler: Send + Sync {
    /// Makes the `Lookahead` that sees each line as it arrives, and decides which searches it stops. The default reads
    /// GTP.
    fn lookahead(&self) -> Lookahead {
        Box::new(|line| (Interrupt::of_gtp_line(line), None))
    }

    /// Writes what precedes the first line of input, such as a prompt.
    fn start(&mut self, _call: &mut Call<'_, '_>) {}

    /// The handler of another dialect, if `line` belongs to one. That handler runs the line, and replaces this
    /// one unless it refuses the line. `is_first` says that every earlier line was blank.
    fn successor(&self, _line: &str, _is_first: bool) -> Option<Box<dyn Handler>> {
        None
    }

    /// Whether a line that is not valid Unicode is run, with U+FFFD for its bad bytes, rather than refused.
    /// Some clients send names in a legacy encoding.
    fn accepts_any_encoding(&self) -> bool {
        false
    }

    /// Splits a line into a command and its arguments, or gives `None` to skip it. The default is GTP's grammar,
    /// with ids, quotes and comments.
    fn parse<'a>(&self, line: &'a str) -> Option<Request<'a>> {
        match parse::line(line) {
            ParsedLine::Request(request) => Some(request),
            ParsedLine::Blank | ParsedLine::Interrupt => None,
        }
    }

    /// Writes what precedes the reply to each line, even if the handler from `successor` gives that reply.
    fn before_line(&self, _output: &mut Output<'_>) {}

    /// Runs `call.request` and writes its reply.
    fn answer(&mut self, call: &mut Call<'_, '_>) -> Result<(), Failure>;

    /// Tells the client that `answer` has failed, or that the line could not be read.
    fn refuse(&mut self, call: &mut Call<'_, '_>, failure: &Failure);

    /// Follows `answer` or `refuse`, unless the client has quit.
    fn after_line(&mut self, _call: &mut Call<'_, '_>) {}

    /// Writes what follows the last line of input.
    fn finish(&mut self, _call: &mut Call<'_, '_>) {}
}

/// What is known of a dialect before a dialogue starts.
pub struct DialectSpec {
    /// The value of `--protocol`.
    pub name: &'static str,
    pub handler: fn(&DialectOptions) -> Box<dyn Handler>,
    /// The game, if the dialect has only one.
    pub game: Option<GameKind>,
    /// The board size, if the dialect has only one.
    pub size: Option<usize>,
    pub flavour: Flavour,
    /// Whether a request identifies this dialect, which is then selected if none was named. The `bool` argument says
    /// whether the request is the first line that is not blank.
    pub detect: fn(&Request<'_>, bool) -> bool,
}

impl DialectSpec {
    /// A spec with the defaults: both games, any board size, and never detected from the client's commands.
    pub const fn new(name: &'static str, handler: fn(&DialectOptions) -> Box<dyn Handler>) -> DialectSpec {
        DialectSpec { name, handler, game: None, size: None, flavour: Flavour::Plain, detect: |_, _| false }
    }
}

/// The command-line flags that configure a dialect's handler, rather than the engine.
#[derive(Clone, Debug, Default)]
pub struct DialectOptions {
    /// `--game`, if it was given.
    pub game: Option<GameKind>,
    /// `--size`, if it was given.
    pub size: Option<usize>,
    /// `--keep-running`: a Botzone bot does not exit after its turn.
    pub keep_running: bool,
    /// The flags of `flipsix-edax`.
    pub edax: EdaxSettings,
}
