//! The dialects, and the commands that give a client away.

use super::parse::{self, Parsed};
use crate::base::GameKind;
use crate::game::Game;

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
    /// GTP's framing, with the games' own notation and the cause of each error.
    Native,
    /// Plain GTP, version 2.
    Gtp,
    /// GTP with GoGui's vertices and extensions.
    Gogui,
    /// NBoard's protocol, for Reversi.
    Nboard,
    /// The SAU game platform's protocol, for Connect6.
    Sau,
    /// ConnectMore's protocol, for Connect6.
    Connectmore,
    /// Botzone's, for both games. The dialogue ends with its first reply.
    Botzone,
    /// Edax's console, for 8×8 Reversi.
    Edax,
    /// XBoard's protocol as Edax speaks it, for 8×8 Reversi.
    Xboard,
    /// Cassio's engine protocol, for 8×8 Reversi.
    Cassio,
}

impl Dialect {
    pub(crate) const ALL: [Dialect; 10] = [
        Dialect::Native,
        Dialect::Gtp,
        Dialect::Gogui,
        Dialect::Nboard,
        Dialect::Sau,
        Dialect::Connectmore,
        Dialect::Botzone,
        Dialect::Edax,
        Dialect::Xboard,
        Dialect::Cassio,
    ];

    /// The name that `--protocol` takes.
    pub fn name(self) -> &'static str {
        match self {
            Dialect::Native => "native",
            Dialect::Gtp => "gtp",
            Dialect::Gogui => "gogui",
            Dialect::Nboard => "nboard",
            Dialect::Sau => "sau",
            Dialect::Connectmore => "connectmore",
            Dialect::Botzone => "botzone",
            Dialect::Edax => "edax",
            Dialect::Xboard => "xboard",
            Dialect::Cassio => "cassio",
        }
    }

    /// The dialect of that name, in any letter case.
    pub fn from_name(name: &str) -> Option<Dialect> {
        Dialect::ALL.into_iter().find(|dialect| dialect.name().eq_ignore_ascii_case(name))
    }

    /// The dialect that only this line's senders speak.
    pub(super) fn told_by(line: &str, is_first: bool) -> Option<Dialect> {
        let Parsed::Request(request) = parse::line(line) else { return None };
        match request.name.as_str() {
            "newgame" => Some(Dialect::Native),
            "nboard" => Some(Dialect::Nboard),
            "name?" => Some(Dialect::Sau),
            name if name.starts_with("gogui-") => Some(Dialect::Gogui),
            _ if is_first && line.trim_start().starts_with('{') => Some(Dialect::Botzone),
            _ => None,
        }
    }

    /// The dialect that this line leaves Edax's console for. Some GUIs start Edax without a flag.
    pub(super) fn told_to_edax(line: &str) -> Option<Dialect> {
        match parse::plain(line).name.as_str() {
            "protocol_version" => Some(Dialect::Gtp),
            "nboard" => Some(Dialect::Nboard),
            "xboard" => Some(Dialect::Xboard),
            "engine-protocol" => Some(Dialect::Cassio),
            _ => None,
        }
    }

    /// Whether lines may have GTP's ids, quotes and comments, and empty ones are passed over.
    pub(super) fn has_gtp_grammar(self) -> bool {
        !matches!(self, Dialect::Botzone | Dialect::Edax | Dialect::Xboard | Dialect::Cassio)
    }

    /// Whether its clients send names and notes in whatever encoding they have, which nothing reads.
    pub(super) fn has_foreign_text(self) -> bool {
        matches!(self, Dialect::Nboard | Dialect::Botzone | Dialect::Xboard)
    }

    /// The game that a session starts with: the one asked for, or else the dialect's usual one.
    pub(crate) fn first_game(
        dialect: Option<Dialect>,
        kind: Option<GameKind>,
        size: Option<usize>,
    ) -> Result<Game, String> {
        let required = dialect.and_then(Dialect::game);
        let kind = kind.or(required).unwrap_or(GameKind::Reversi);
        if required.is_some_and(|required| required != kind) {
            return Err(format!("this dialect cannot play {kind}"));
        }
        let size = size.unwrap_or(kind.default_size());
        if dialect.and_then(Dialect::size).is_some_and(|required| required != size) {
            return Err(format!("this dialect cannot play on size {size}"));
        }
        Game::new(kind, size).map_err(|error| format!("unacceptable size: {error}"))
    }

    /// The game, if the dialect has only one.
    pub(crate) fn game(self) -> Option<GameKind> {
        match self {
            Dialect::Native | Dialect::Gtp | Dialect::Gogui | Dialect::Botzone => None,
            Dialect::Nboard | Dialect::Edax | Dialect::Xboard | Dialect::Cassio => Some(GameKind::Reversi),
            Dialect::Sau | Dialect::Connectmore => Some(GameKind::Connect6),
        }
    }

    /// The size, if the dialect has only one.
    fn size(self) -> Option<usize> {
        matches!(self, Dialect::Edax | Dialect::Xboard | Dialect::Cassio).then_some(super::edax::SIZE)
    }
}
