//! The two games and their board sizes.

use std::fmt;

/// Which game is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameKind {
    /// Reversi, on even sizes from 4 to 20.
    Reversi,
    /// Connect6, on sizes from 6 to 26.
    Connect6,
}

impl GameKind {
    /// The size on which the game is usually played.
    pub const fn default_size(self) -> usize {
        match self {
            GameKind::Reversi => 8,
            GameKind::Connect6 => 19,
        }
    }

    /// Reads a game's name in any letter case. Reversi is also known as Othello.
    pub fn from_name(name: &str) -> Option<GameKind> {
        [("reversi", GameKind::Reversi), ("othello", GameKind::Reversi), ("connect6", GameKind::Connect6)]
            .into_iter()
            .find_map(|(known, kind)| name.eq_ignore_ascii_case(known).then_some(kind))
    }

    /// As [`GameKind::from_name`], but with an error message for the command line.
    pub(crate) fn parse(name: &str) -> Result<GameKind, &'static str> {
        GameKind::from_name(name).ok_or("expected reversi or connect6")
    }

    /// The capitalised name, for text that people read.
    pub(crate) const fn title(self) -> &'static str {
        match self {
            GameKind::Reversi => "Reversi",
            GameKind::Connect6 => "Connect6",
        }
    }

    /// Every size that the game is played on, smallest first.
    ///
    /// ```
    /// assert!(flipsix::GameKind::Reversi.sizes().eq([4, 6, 8, 10, 12, 14, 16, 18, 20]));
    /// ```
    pub fn sizes(self) -> impl Iterator<Item = usize> {
        match self {
            GameKind::Reversi => (4..=20).step_by(2),
            GameKind::Connect6 => (6..=26).step_by(1),
        }
    }

    pub(crate) const fn size_rule(self) -> &'static str {
        match self {
            GameKind::Reversi => "Reversi takes even sizes from 4 to 20",
            GameKind::Connect6 => "Connect6 takes sizes from 6 to 26",
        }
    }
}

impl fmt::Display for GameKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            GameKind::Reversi => "reversi",
            GameKind::Connect6 => "connect6",
        })
    }
}
