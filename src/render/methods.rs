//! The public methods that draw positions and games.

use super::svg::{self, DiagramStyle};
use super::text;
use crate::game::{Game, Position};

impl Position {
    /// The board as the command `showboard` draws it, with no newline at the end.
    ///
    /// ```
    /// # use flipsix::*;
    /// assert_eq!(Position::new(GameKind::Reversi, 4)?.to_grid(), " abcd\n1....\n2.xo.\n3.ox.\n4....");
    /// # Ok::<(), RuleError>(())
    /// ```
    pub fn to_grid(&self) -> String {
        text::board(self)
    }
}

impl Game {
    /// The last position as an SVG diagram, with numbers on the latest `numbered` moves.
    pub fn to_svg(&self, numbered: usize) -> String {
        svg::diagram(self, &DiagramStyle { numbered, ..DiagramStyle::default() })
    }
}
