//! The dialects of the protocol, and their registry.
//!
//! To add a dialect, write a file that implements [`handler::Handler`] and has a [`DialectSpec`], and give it a
//! `mod` line and a row in `register!` below. `sau.rs` is the shortest model. `docs/contributing.md` has the other
//! steps: a suite listed in `app/conform/builtin.rs`, a section of `protocol.md`, and a driver in `app/arena/player`
//! if `flipsix match` is to speak it too.

mod botzone;
mod cassio;
mod connectmore;
pub mod edax_console;
pub mod edax_problems;
mod gtp;
mod nboard;
mod sau;
mod xboard;

// What the dialects share.
pub mod codecs;
mod connect6_gui;
pub mod detect;
pub mod edax_common;
pub mod handler;
mod time_format;

use super::vertex::Flavour;
use crate::base::GameKind;
use crate::game::Game;
use handler::DialectSpec;

/// Defines `Dialect`, `Dialect::ALL` and `Dialect::spec` from rows of `Variant => its DialectSpec`.
macro_rules! register {
    ($($(#[$doc:meta])* $variant:ident => $spec:path,)*) => {
        /// A language in which clients speak to an engine. `protocol.md` describes each.
        ///
        /// ```
        /// use flipsix::protocol::Dialect;
        ///
        /// assert_eq!(Dialect::from_name("NBoard"), Some(Dialect::Nboard));
        /// assert_eq!(Dialect::Nboard.name(), "nboard");
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Dialect {
            $($(#[$doc])* $variant,)*
        }

        impl Dialect {
            pub(crate) const ALL: &[Dialect] = &[$(Dialect::$variant),*];

            pub(crate) fn spec(self) -> &'static DialectSpec {
                match self {
                    $(Dialect::$variant => &$spec,)*
                }
            }
        }
    };
}

register! {
    /// GTP's framing, with the games' own notation and the cause of each error.
    Native => gtp::NATIVE,
    /// Plain GTP, version 2.
    Gtp => gtp::PLAIN,
    /// GTP with GoGui's vertices and extensions.
    Gogui => gtp::GOGUI,
    /// NBoard's protocol, for Reversi.
    Nboard => nboard::SPEC,
    /// The SAU game platform's protocol, for Connect6.
    Sau => sau::SPEC,
    /// ConnectMore's protocol, for Connect6.
    Connectmore => connectmore::SPEC,
    /// Botzone's protocol, for both games. The dialogue ends with its first reply.
    Botzone => botzone::SPEC,
    /// Edax's console, for 8×8 Reversi.
    Edax => edax_console::SPEC,
    /// XBoard's protocol as Edax speaks it, for 8×8 Reversi.
    Xboard => xboard::SPEC,
    /// Cassio's engine protocol, for 8×8 Reversi.
    Cassio => cassio::SPEC,
}

impl Dialect {
    /// The name that `--protocol` takes.
    pub fn name(self) -> &'static str {
        self.spec().name
    }

    /// The dialect of that name, in any letter case.
    pub fn from_name(name: &str) -> Option<Dialect> {
        Dialect::ALL.iter().copied().find(|dialect| dialect.name().eq_ignore_ascii_case(name))
    }

    /// The game that a session starts with: the one that `kind` and `size` ask for, or else the dialect's usual one.
    pub(crate) fn first_game(
        dialect: Option<Dialect>,
        kind: Option<GameKind>,
        size: Option<usize>,
    ) -> Result<Game, String> {
        let required = dialect.and_then(|dialect| dialect.spec().game);
        let kind = kind.or(required).unwrap_or(GameKind::Reversi);
        if required.is_some_and(|required| required != kind) {
            return Err(format!("this dialect cannot play {kind}"));
        }
        let size = size.unwrap_or(kind.default_size());
        if dialect.and_then(|dialect| dialect.spec().size).is_some_and(|required| required != size) {
            return Err(format!("this dialect cannot play on size {size}"));
        }
        Game::new(kind, size).map_err(|error| format!("unacceptable size: {error}"))
    }
}

impl From<Dialect> for Flavour {
    fn from(dialect: Dialect) -> Flavour {
        dialect.spec().flavour
    }
}
