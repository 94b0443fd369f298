//! The dialects, and the commands that give a client away.

use super::parse::Request;
use crate::base::GameKind;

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
}

impl Dialect {
    pub(crate) const ALL: [Dialect; 6] =
        [Dialect::Native, Dialect::Gtp, Dialect::Gogui, Dialect::Nboard, Dialect::Sau, Dialect::Connectmore];

    /// The name that `--protocol` takes.
    pub fn name(self) -> &'static str {
        match self {
            Dialect::Native => "native",
            Dialect::Gtp => "gtp",
            Dialect::Gogui => "gogui",
            Dialect::Nboard => "nboard",
            Dialect::Sau => "sau",
            Dialect::Connectmore => "connectmore",
        }
    }

    /// The dialect of that name, in any letter case.
    pub fn from_name(name: &str) -> Option<Dialect> {
        Dialect::ALL.into_iter().find(|dialect| dialect.name().eq_ignore_ascii_case(name))
    }

    /// The dialect that only this command's senders speak.
    pub(super) fn told_by(request: &Request<'_>) -> Option<Dialect> {
        match request.name.as_str() {
            "newgame" => Some(Dialect::Native),
            "nboard" => Some(Dialect::Nboard),
            "name?" => Some(Dialect::Sau),
            name if name.starts_with("gogui-") => Some(Dialect::Gogui),
            _ => None,
        }
    }

    /// The game, if the dialect has only one.
    pub(crate) fn game(self) -> Option<GameKind> {
        match self {
            Dialect::Native | Dialect::Gtp | Dialect::Gogui => None,
            Dialect::Nboard => Some(GameKind::Reversi),
            Dialect::Sau | Dialect::Connectmore => Some(GameKind::Connect6),
        }
    }
}
