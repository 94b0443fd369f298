//! Sizes and moves as people type them.

use crate::base::{GameKind, Move};
use crate::game::Game;
use crate::notation::{Notation, split_moves};

/// The most characters of invalid input that an error message quotes.
const MAX_ECHO_CHARS: usize = 20;

/// Parses a board size written as `8`, `8x8`, `8×8` or `8 by 8`.
pub fn parse_size(text: &str) -> Result<usize, &'static str> {
    let text = text.to_lowercase().replace("by", "x");
    let sides: Vec<Option<usize>> = text.split(['x', '×', '*']).map(|side| side.trim().parse().ok()).collect();
    match sides[..] {
        [Some(size)] => Ok(size),
        [Some(rows), Some(columns)] if rows == columns => Ok(rows),
        _ => Err("expected the side of a square board, such as 8 or 8x8"),
    }
}

/// The game after all the moves on a line, or else what is wrong with the first bad one.
pub fn after_moves(game: &Game, notation: Notation, line: &str) -> Result<Game, String> {
    let plain = notation.without_punctuation(line);
    let (words, mut after) = (split_moves(&plain), game.clone());
    notation.check_capitals(&words).map_err(|error| format!("{} {error}", echo(&error.written)))?;
    for (index, word) in words.iter().enumerate() {
        let refuse = |cause: &dyn std::fmt::Display| format!("{} {cause}", echo(word));
        let played = notation.parse(word).map_err(|cause| refuse(&cause))?;
        if !is_stone_after_win(&after, played, words.len() - index) {
            after.play(played).map_err(|cause| refuse(&cause))?;
        }
    }
    // A Connect6 line that ends halfway through a later turn most likely has a stone too many, so it is refused.
    let (left, position) = (game.position().moves_left_in_turn(), after.position());
    if game.kind() == GameKind::Connect6
        && words.len() > left
        && (words.len() - left) % 2 == 1
        && position.outcome().is_none()
    {
        return Err(format!("{} is {} stones, and this turn has {left} left", echo(line), words.len()));
    }
    Ok(after)
}

/// Whether `played` is the line's last word and the second stone of a Connect6 turn whose first stone has won.
fn is_stone_after_win(game: &Game, played: Move, words_left: usize) -> bool {
    game.kind() == GameKind::Connect6
        && game.outcome().is_some()
        && game.last_turn().len() == 1
        && words_left == 1
        && played != Move::Pass
}

/// Typed text for an error message: cut to `MAX_ECHO_CHARS`, with its control characters escaped.
fn echo(line: &str) -> String {
    let mut characters = line.chars();
    let start: String = characters.by_ref().take(MAX_ECHO_CHARS).flat_map(char::escape_debug).collect();
    if characters.next().is_some() { start + "..." } else { start }
}
