//! A Connect6 turn as four capital letters: two coordinates for each stone, counted from `A`.

use crate::base::{Move, Point};

const NO_STONE: [u8; 2] = *b"@@";

/// One GUI's variant of the encoding.
#[derive(Clone, Copy)]
pub struct FourLetters {
    row_first: bool,
    /// Whether a lone stone is written twice, rather than followed by [`NO_STONE`].
    doubles_lone_stone: bool,
}

impl FourLetters {
    pub const SAU: FourLetters = FourLetters { row_first: false, doubles_lone_stone: false };
    pub const CONNECTMORE: FourLetters = FourLetters { row_first: true, doubles_lone_stone: true };

    pub fn format(self, turn: &[Move]) -> String {
        let stones = turn.iter().filter_map(|played| played.point()).map(|Point { row, column }| {
            if self.row_first { [row, column] } else { [column, row] }.map(|line| b'A' + line)
        });
        let filler = stones.clone().next().filter(|_| self.doubles_lone_stone).unwrap_or(NO_STONE);
        stones.chain([filler]).take(2).flatten().map(char::from).collect()
    }

    /// Reads one stone from `CQ@@`, or two from `CQAB`. The stones are not checked: they may be equal, or off the
    /// board.
    pub fn parse(self, letters: &str) -> Option<Vec<Move>> {
        let stone = |pair: &[u8]| {
            let [first, second] = [pair[0], pair[1]].map(|letter| letter.is_ascii_uppercase().then(|| letter - b'A'));
            let (column, row) = if self.row_first { (second?, first?) } else { (first?, second?) };
            Some(Move::Place(Point::new(column, row)))
        };
        let letters = Some(letters.as_bytes()).filter(|letters| letters.len() == 4)?;
        letters.strip_suffix(&NO_STONE).unwrap_or(letters).chunks(2).map(stone).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variants_differ_in_the_order_of_coordinates_and_in_a_lone_stone() {
        let turn = [Move::Place(Point::new(2, 16)), Move::Place(Point::new(0, 1))];
        for (codec, both, lone) in [(FourLetters::SAU, "CQAB", "CQ@@"), (FourLetters::CONNECTMORE, "QCBA", "QCQC")] {
            assert_eq!([codec.format(&turn), codec.format(&turn[..1])], [both, lone]);
            assert_eq!(codec.parse(both), Some(turn.to_vec()));
        }
        assert_eq!(FourLetters::SAU.parse("CQ@@"), Some(turn[..1].to_vec()));
        for letters in ["", "CQ", "CQABA", "cqab", "@@CQ", "@@@@", "CQé"] {
            assert_eq!(FourLetters::SAU.parse(letters), None, "{letters}");
        }
    }
}
