//! Moves and boards as Edax reads and writes them.

use crate::base::{Colour, GameKind, Move};
use crate::game::{Game, Position};
use crate::notation;
use crate::protocol::failure::{Failure, echo};

/// The only board size that Edax plays.
pub const SIZE: usize = 8;

/// A move as `f5`, or `pa` for a pass.
pub fn move_name(played: Move) -> String {
    played.point().map_or("pa".to_owned(), |point| format!("{}{}", char::from(b'a' + point.column), point.row + 1))
}

/// The names of a variation's moves, which alternate from the side `first`. Those of the side `capitals` are in upper
/// case, as in `F5 d6 C3`.
pub fn line_names(moves: &[Move], first: Colour, capitals: Colour) -> impl Iterator<Item = String> {
    let movers = [first, first.opponent()].into_iter().cycle();
    let name =
        move |(&played, mover)| if mover == capitals { move_name(played).to_uppercase() } else { move_name(played) };
    moves.iter().zip(movers).map(name)
}

/// Reads a move or a pass, also as XBoard's `P@f5` and `@@@@`.
pub fn parse_move(written: &str) -> Result<Move, Failure> {
    match written.to_ascii_lowercase().as_str() {
        "pa" | "ps" | "pass" | "@@@@" => Ok(Move::Pass),
        word => notation::parse_move(GameKind::Reversi, SIZE, word.strip_prefix("p@").unwrap_or(word))
            .map_err(|error| Failure::bad_notation(written, &error)),
    }
}

/// Plays a move. If a forced pass before it was left out, that is played as a move of its own, which takes its own
/// `undo`.
pub fn play(game: &mut Game, written: &str) -> Result<Move, Failure> {
    let played = parse_move(written)?;
    let moves = if game.position().must_pass() && played != Move::Pass { &[Move::Pass, played][..] } else { &[played] };
    game.play_all(moves).map_err(|reason| Failure::illegal_move(written, reason))?;
    Ok(played)
}

/// Cuts `f5d6 c3pass` into its moves.
pub fn split_moves(text: &str) -> Vec<&str> {
    let mut moves = Vec::new();
    for mut word in text.split([' ', '\t', ',']) {
        while !word.is_empty() {
            let is_long = word.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("pass") || start == "@@@@");
            let (first, rest) = word.split_at_checked(if is_long { 4 } else { 2 }).unwrap_or((word, ""));
            moves.push(first);
            word = rest;
        }
    }
    moves
}

/// `X`, `B` or `*` for Black, `O` or `W` for White, `-` or `.` for nothing.
fn cell(letter: char) -> Option<Option<Colour>> {
    match letter.to_ascii_lowercase() {
        'x' | 'b' | '*' => Some(Some(Colour::Black)),
        'o' | 'w' => Some(Some(Colour::White)),
        '-' | '.' => Some(None),
        _ => None,
    }
}

/// Reads 64 cells from a1, with spaces anywhere, and the side to move. Also gives the text after the side.
pub fn parse_board(text: &str) -> Result<(Position, &str), Failure> {
    read_board(text, char::is_whitespace)
}

/// As [`parse_board`], but skips every character that is no cell, such as row numbers. `setboard` reads this way.
pub fn parse_marked_board(text: &str) -> Result<Position, Failure> {
    read_board(text, |letter| cell(letter).is_none()).map(|(position, _)| position)
}

fn read_board(text: &str, is_skipped: fn(char) -> bool) -> Result<(Position, &str), Failure> {
    let illegal = |cause: String| Failure::new("illegal position", cause);
    let mut letters = text.chars();
    let read = |(index, letter)| {
        cell(letter).ok_or_else(|| illegal(format!("cell {} is {letter:?}, not X, O or -", index + 1_usize)))
    };
    let kept = letters.by_ref().filter(|&letter| !is_skipped(letter));
    let cells: Vec<_> = kept.take(SIZE * SIZE).enumerate().map(read).collect::<Result<_, _>>()?;
    let Some((word, rest)) = side_word(letters.as_str()) else {
        return Err(illegal(format!("expected 64 cells and the side to move, not {} letters", cells.len())));
    };
    let is_side = word.len() == 1 || word.eq_ignore_ascii_case("black") || word.eq_ignore_ascii_case("white");
    let side = word.chars().next().and_then(cell).flatten().filter(|_| is_side);
    let side =
        side.ok_or_else(|| illegal(format!("after 64 cells, {} is not the side to move, X or O", echo(word))))?;
    let position = Position::from_cells(GameKind::Reversi, SIZE, &cells, side);
    Ok((position.map_err(|error| illegal(error.to_string()))?, rest))
}

/// The first word of `text` with a letter that `cell` accepts, and the text after that word. The caller checks the
/// whole word as the side to move: taking one letter, as Edax does, misreads a board with a cell too many or too few.
fn side_word(text: &str) -> Option<(&str, &str)> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '*');
    let (at, letter) = text.char_indices().find(|&(_, letter)| cell(letter).is_some())?;
    let start = text[..at].trim_end_matches(is_in_word).len();
    let rest = text[at + letter.len_utf8()..].trim_start_matches(is_in_word);
    Some((&text[start..text.len() - rest.len()], rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: &str = "---------------------------OX------XO---------------------------";

    #[test]
    fn the_side_is_found_among_marks_and_never_guessed() {
        let side = |tail: &str| parse_board(&format!("{START}{tail}")).ok().map(|(position, _)| position.side());
        for tail in ["O", " O#1", " / o;", " White to move", " turn: w", "\tO% X"] {
            assert_eq!(side(tail), Some(Colour::White), "{tail}");
        }
        for tail in ["", "- X", "XO X", "X- O", " to move: X", "; B2:+4", " ?"] {
            assert_eq!(side(tail), None, "{tail}");
        }
    }

    #[test]
    fn only_setboard_skips_marks_between_the_cells() {
        let rows = (0..SIZE).map(|row| format!("{}|{}|é;", row + 1, &START[SIZE * row..][..SIZE]));
        let marked = rows.collect::<String>() + " X";
        assert_eq!(parse_marked_board(&marked), Ok(Position::new(GameKind::Reversi, SIZE).unwrap()));
        assert!(parse_board(&marked).is_err());
    }
}
