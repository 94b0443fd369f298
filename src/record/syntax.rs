//! Small parsers and writers that several formats share.

use nom::IResult;

use crate::base::{Colour, GameKind, Move, Point};

pub(super) type ParseResult<'a, T> = IResult<&'a str, T, ()>;

/// A column's letter in either case, as an index from 0.
pub(super) fn letter(input: &str) -> ParseResult<'_, u8> {
    match input.as_bytes() {
        [letter @ (b'a'..=b'z' | b'A'..=b'Z'), ..] => Ok((&input[1..], (letter | 0x20) - b'a')),
        _ => Err(nom::Err::Error(())),
    }
}

pub(super) fn row_number(input: &str) -> ParseResult<'_, u8> {
    match input.as_bytes() {
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9', ..] => Ok((&input[2..], (tens - b'0') * 10 + (ones - b'0'))),
        [ones @ b'0'..=b'9', ..] => Ok((&input[1..], ones - b'0')),
        _ => Err(nom::Err::Error(())),
    }
}

/// A cell such as `f5`, with row 1 at the top. Row 0 wraps round to 255, which is off every board.
#[inline]
pub(super) fn cell(input: &str) -> ParseResult<'_, Point> {
    let (rest, column) = letter(input)?;
    row_number(rest).map(|(rest, row)| (rest, Point::new(column, row.wrapping_sub(1))))
}

pub(super) fn is_pass(word: &str) -> bool {
    ["pa", "ps", "pp", "pass", "--", "-", "@@@@"].iter().any(|pass| word.eq_ignore_ascii_case(pass))
}

/// A whole word that is a Reversi move: `f5` or a pass.
pub(super) fn reversi_move(word: &str) -> Option<Move> {
    match cell(word) {
        Ok(("", point)) => Some(Move::Place(point)),
        _ => is_pass(word).then_some(Move::Pass),
    }
}

/// The ASCII form of a full-width character, as Japanese and Chinese keyboards type them. Others are unchanged.
pub(super) fn to_half_width(letter: char) -> char {
    if ('！'..='～').contains(&letter) { char::from((letter as u32 - 0xfee0) as u8) } else { letter }
}

/// Whether a line is a comment, that is, starts with `#` or `%`. The exceptions are a table's row, such as
/// `#1,Bo,f5d6`, and a `#` with a number, such as `#1 seed`, unless a move follows the number, as in `#2 d3c3`.
pub(super) fn is_comment(line: &str) -> bool {
    let line = line.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
    let Some(rest) = line.strip_prefix(['#', '%']) else { return false };
    let label = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let is_numbered = line.starts_with('#') && label.len() < rest.len();
    let is_cell_of_row =
        !rest.starts_with(' ') && rest.split(' ').next().is_some_and(|word| word.contains([',', ';', '\t']));
    !is_cell_of_row && (!is_numbered || cell(label.trim_start()).is_ok())
}

/// The contents of a cell in a written board: `X` or `*` is Black, `O` White, and `-` or `.` empty. `None` for any
/// other character.
pub(super) fn board_cell(letter: char) -> Option<Option<Colour>> {
    match letter {
        'X' | 'x' | '*' => Some(Some(Colour::Black)),
        'O' | 'o' => Some(Some(Colour::White)),
        '-' | '.' => Some(None),
        _ => None,
    }
}

/// Appends a cell's name. `first` is the letter of column 0, `a` or `A`, and `row` is written as it is.
pub(super) fn push_cell(out: &mut String, first: u8, column: u8, row: u8) {
    out.push(char::from(first + column));
    if row < 10 { out.push(char::from(b'0' + row)) } else { push_number(out, row.into()) }
}

/// Appends `number` in decimal. For one or two digits this is much faster than `write!`.
pub(super) fn push_number(out: &mut String, number: usize) {
    if number >= 10 {
        push_number(out, number / 10);
    }
    out.push(char::from(b'0' + (number % 10) as u8));
}

pub(super) fn push_cell_name(out: &mut String, kind: GameKind, point: Point) {
    match kind {
        GameKind::Reversi => push_cell(out, b'a', point.column, point.row + 1),
        GameKind::Connect6 => push_cell(out, b'A', point.column, point.row),
    }
}

/// A move as transcripts spell it: `f5`, `J9` or `pass`.
pub fn cell_name(kind: GameKind, played: Move) -> String {
    let mut name = String::new();
    match played {
        Move::Place(point) => push_cell_name(&mut name, kind, point),
        Move::Pass => name.push_str("pass"),
    }
    name
}

/// Makes `text` safe for a format that has no escapes, and adds `Loss::Brackets` if it changes. Of the `reserved`
/// characters, brackets become round ones and any other becomes `/`.
pub(super) fn replace_reserved(text: &str, reserved: &[char], losses: &mut super::Losses) -> String {
    if !text.contains(reserved) {
        return text.to_owned();
    }
    losses.add(super::Loss::Brackets);
    let harmless = |letter| match letter {
        _ if !reserved.contains(&letter) => letter,
        '[' | '{' => '(',
        ']' | '}' => ')',
        _ => '/',
    };
    text.chars().map(harmless).collect()
}
