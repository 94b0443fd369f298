//! The error for Connect6 stones in lower case. The site Little Golem writes them so, but counts rows from 1 at the
//! bottom: its `j10` is `J9` here. So they are refused rather than read as capitals.

use std::fmt;

use super::{NotationError, format_moves, parse_from_bottom, parse_move};
use crate::base::{GameKind, Move};

/// An error quotes at most this many stones, which are a game's first three turns.
const MAX_STONES: usize = 5;

/// The error for lower-case stones in a list of moves, with the two ways to read them. Its message is printed after
/// `written`.
#[derive(Debug)]
pub struct LowerCase {
    /// The index of the first such stone among the line's moves.
    pub index: usize,
    pub written: String,
    /// The stones with rows counted from 0 at the top, or `None` if one is then off the board.
    from_top: Option<Vec<Move>>,
    /// The stones with rows counted from 1 at the bottom, or `None` if one is then off the board.
    from_bottom: Option<Vec<Move>>,
}

/// Refuses the moves of a line if any is a Connect6 stone in small letters.
pub fn check_capitals(kind: GameKind, size: usize, words: &[&str]) -> Result<(), LowerCase> {
    let is_small = |word: &str| parse_move(kind, size, word) == Err(NotationError::LowerCaseColumn);
    let Some(index) = words.iter().position(|word| is_small(word)) else { return Ok(()) };
    let stones: Vec<&str> = words.iter().copied().filter(|word| is_small(word)).take(MAX_STONES).collect();
    Err(LowerCase {
        index,
        written: stones.join(" "),
        from_top: stones.iter().map(|word| parse_move(kind, size, &word.to_ascii_uppercase()).ok()).collect(),
        from_bottom: stones.iter().map(|word| parse_from_bottom(size, word).ok()).collect(),
    })
}

impl fmt::Display for LowerCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const FROM_TOP: &str = "rows count from 0 at the top, as they do here";
        const FROM_BOTTOM: &str = "rows count from 1 at the bottom, as on Little Golem";
        let spell = |moves: &Option<Vec<Move>>| Some(format_moves(GameKind::Connect6, moves.as_ref()?, " "));
        write!(f, "has a lower-case column; use a capital letter")?;
        match (spell(&self.from_top), spell(&self.from_bottom)) {
            (Some(top), Some(bottom)) if top == bottom => write!(f, ": {top}"),
            (Some(top), Some(bottom)) => write!(f, ": {top} if {FROM_TOP}, or {bottom} if {FROM_BOTTOM}"),
            (Some(top), None) => write!(f, ": {top}, since {FROM_TOP}"),
            (None, Some(bottom)) => write!(f, ": {bottom} if {FROM_BOTTOM}; it is off the board if {FROM_TOP}"),
            (None, None) => write!(f, ", and a cell that is on the board"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::split_moves;

    /// The stones as written, then as read with rows counted from the top, then from the bottom.
    fn readings(size: usize, line: &str) -> [String; 3] {
        let error = check_capitals(GameKind::Connect6, size, &split_moves(line)).unwrap_err();
        assert!(error.to_string().contains("capital"));
        let spell = |moves: Option<Vec<Move>>| format_moves(GameKind::Connect6, &moves.unwrap_or_default(), " ");
        [error.written, spell(error.from_top), spell(error.from_bottom)]
    }

    #[test]
    fn both_readings_are_found_on_any_board() {
        assert_eq!(readings(19, "j10"), ["j10", "J10", "J9"]);
        assert_eq!(readings(19, "k11l10"), ["k11 l10", "K11 L10", "K8 L9"]);
        assert_eq!(readings(19, "J9 K8 i1"), ["i1", "I1", "I18"]);
        assert_eq!(readings(26, "z25"), ["z25", "Z25", "Z1"]);
        assert_eq!(readings(6, "a0"), ["a0", "A0", ""]);
        assert_eq!(readings(6, "f6"), ["f6", "", "F0"]);
        assert_eq!(readings(6, "g999"), ["g999", "", ""]);
    }

    #[test]
    fn capitals_and_reversi_pass() {
        assert!(check_capitals(GameKind::Connect6, 19, &["J9", "pass", "nonsense"]).is_ok());
        assert!(check_capitals(GameKind::Reversi, 8, &["f5"]).is_ok());
    }
}
