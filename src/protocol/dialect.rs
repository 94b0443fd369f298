//! The dialects, and the commands that give a client away.

use super::parse::Request;
use crate::base::GameKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Dialect {
    Native,
    Gtp,
    Gogui,
    Nboard,
    Sau,
    Connectmore,
}

impl Dialect {
    /// The dialect that only this command's senders speak.
    pub fn told_by(request: &Request<'_>) -> Option<Dialect> {
        match request.name.as_str() {
            "newgame" => Some(Dialect::Native),
            "nboard" => Some(Dialect::Nboard),
            "name?" => Some(Dialect::Sau),
            name if name.starts_with("gogui-") => Some(Dialect::Gogui),
            _ => None,
        }
    }

    /// The game, if the dialect has only one.
    pub fn game(self) -> Option<GameKind> {
        match self {
            Dialect::Native | Dialect::Gtp | Dialect::Gogui => None,
            Dialect::Nboard => Some(GameKind::Reversi),
            Dialect::Sau | Dialect::Connectmore => Some(GameKind::Connect6),
        }
    }
}
