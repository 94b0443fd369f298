//! Who has the initiative changes what every line is worth. So each dense layer has a set of weights
//! for each kind of position, which costs no more time than one.

use crate::base::Colour;
use crate::connect6::board::Board;

/// The threats that tell situations apart: none, a single one, or more.
const DEGREES: usize = 3;
pub const SITUATIONS: usize = 2 * DEGREES;

/// At the start of a turn, the threats that the mover faces; before its last stone, those that it has made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Situation(u8);

impl Situation {
    #[inline(always)]
    pub fn of(board: &Board, mover: Colour, stones: usize) -> Situation {
        let (first, side) = if stones == 2 { (0, mover.opponent()) } else { (DEGREES, mover) };
        Situation((first + board.threat_count(side).min(DEGREES - 1)) as u8)
    }

    pub fn all() -> impl Iterator<Item = Situation> {
        (0..SITUATIONS as u8).map(Situation)
    }

    /// Those that the mover has to place.
    pub fn stones(self) -> usize {
        2 - self.index() / DEGREES
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The set of weights for a line. In place of the threats it goes by the line's strength, from 0 to 2.
    #[inline(always)]
    pub fn for_line(self, strength: u8) -> usize {
        self.index() / DEGREES * DEGREES + usize::from(strength)
    }
}
