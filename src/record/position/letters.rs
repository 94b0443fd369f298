//! The characters that stand for cells in a written board, and their colours.

use std::borrow::Cow;

use crate::base::Colour;
use crate::record::syntax::to_half_width;

/// A pair of characters for Black and White. One board may use only one pair.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alphabet {
    XO,
    BW,
    Discs,
}

/// How a board is laid out in the text.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum BoardLayout {
    #[default]
    OneLine,
    Rows,
    /// Rows with their numbers, under the columns' letters.
    Labelled,
}

/// `text` with ASCII for its full-width characters, and without invisible ones.
pub fn normalised(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    text.chars()
        .filter(|letter| !matches!(letter, '\u{feff}' | '\u{200b}' | '\u{fe0e}' | '\u{fe0f}'))
        .map(to_half_width)
        .collect()
}

pub fn is_empty(letter: char) -> bool {
    matches!(letter, '-' | '.' | '_' | '+' | '·' | '・' | '･' | '‐' | '–' | '—' | '−' | 'ー' | '□' | '┼' | '🟩')
}

pub fn disc(letter: char) -> Option<(Alphabet, Colour)> {
    Some(match letter {
        'X' | 'x' | '*' | '×' => (Alphabet::XO, Colour::Black),
        'O' | 'o' => (Alphabet::XO, Colour::White),
        'B' | 'b' => (Alphabet::BW, Colour::Black),
        'W' | 'w' => (Alphabet::BW, Colour::White),
        '●' | '⚫' | '⬤' => (Alphabet::Discs, Colour::Black),
        '○' | '⚪' | '◯' | '〇' => (Alphabet::Discs, Colour::White),
        _ => return None,
    })
}

pub fn is_cell(letter: char) -> bool {
    is_empty(letter) || disc(letter).is_some()
}

/// `text` with the letter `O` in place of each zero that stands for White, or `None` if there is no such zero. Zeros
/// count only in a run of `X`, `-` and `0` that is a whole board or a row of `width` cells, with no `O` next to it.
pub fn with_letter_o(text: &str, width: usize) -> Option<String> {
    /// The cells of a 6×6 board. A shorter run counts as a board only if it has 16 cells (4×4), or 17 with the side.
    const MIN_BOARD_CELLS: usize = 36;
    let is_plain = |letter: char| matches!(letter, 'X' | 'x' | '*' | '-' | '.' | '0');
    let is_gap = |letter: char| matches!(letter, ' ' | '\t' | '|' | '/');
    memchr::memchr(b'0', text.as_bytes())?;
    // Reject most prose early. Text without `X` or `*` can only be a row of zeros and empty cells, which has no
    // letters.
    if memchr::memchr3(b'X', b'x', b'*', text.as_bytes()).is_none() && text.contains(char::is_alphabetic) {
        return None;
    }
    let run = text.split(|letter| !is_plain(letter) && !is_gap(letter)).max_by_key(|run| run.len())?;
    let start = nom::Offset::offset(text, run);
    let (before, after) = (&text[..start], &text[start + run.len()..]);
    let (cells, has_others) = (run.chars().filter(|&letter| is_plain(letter)).count(), run.contains(['X', 'x', '*']));
    let is_board = has_others
        && run.contains(['-', '.'])
        && (cells >= MIN_BOARD_CELLS || matches!(cells, 16 | 17) && cells > width);
    let is_label = |text: &str| text.trim().len() <= 2 && text.trim().bytes().all(|byte| byte.is_ascii_digit());
    let is_row = cells == width && is_label(before) && is_label(after);
    let has_letter_o = before.ends_with(['O', 'o']) || after.starts_with(['O', 'o']) && !run.ends_with(is_gap);
    (run.contains('0') && !has_letter_o && (is_board || is_row))
        .then(|| [before, &run.replace('0', "O"), after].concat())
}

/// Whether `cells` look like a position rather than a divider such as `--------` or `-*-*-*-*`. They must have both
/// colours, or else be a whole board of at least 6×6 with one colour, an empty cell and no `*`.
pub fn are_discs(cells: &[char]) -> bool {
    let has = |colour| cells.iter().any(|&letter| disc(letter).is_some_and(|disc| disc.1 == colour));
    let is_square = cells.len() >= 36 && cells.len().isqrt().pow(2) == cells.len();
    match Colour::BOTH.map(has) {
        [true, true] => true,
        [false, false] => false,
        _ => is_square && !cells.contains(&'*') && cells.iter().any(|&letter| is_empty(letter)),
    }
}

/// A board's cells, decoded from their characters.
pub struct DecodedCells {
    pub cells: Vec<Option<Colour>>,
    /// Whether `o` was read as Black and `x` as White, as `showboard` draws them. That is the reverse of OBF.
    pub is_swapped: bool,
    /// The board uses `B` and `W` or round symbols, rather than `X` and `O`.
    pub is_connect6_style: bool,
    /// What had to be guessed about the characters.
    pub note: Option<&'static str>,
}

impl DecodedCells {
    pub fn read(raw: &[char], layout: BoardLayout) -> Result<DecodedCells, String> {
        if let Some(at) = raw.iter().position(|&letter| !is_cell(letter)) {
            let hint = if raw[at] == '0' { " (the digit)" } else { "" };
            return Err(format!("cell {} is {:?}{hint}, not X, O or -", at + 1, raw[at]));
        }
        let mut discs = raw.iter().filter_map(|&letter| Some((letter, disc(letter)?.0)));
        let first = discs.next();
        if let Some(((one, _), (other, _))) =
            first.and_then(|first| Some((first, discs.find(|disc| disc.1 != first.1)?)))
        {
            return Err(format!("the letters are ambiguous: the board has both {one:?} and {other:?}; use X, O and -"));
        }
        let has = |letters: &[char]| raw.iter().any(|letter| letters.contains(letter));
        let is_like_showboard =
            has(&['x', 'o']) && !has(&['X', 'O', '-']) && (has(&['.']) || layout == BoardLayout::Labelled);
        // `*` marks a legal move in the terminal game, but is Black in other programs.
        let (has_stars, has_crosses) = (has(&['*']), has(&['x', 'X']));
        let is_swapped = is_like_showboard && layout != BoardLayout::OneLine && (has_crosses || !has_stars);
        let note = match layout {
            BoardLayout::OneLine if has_stars && has_crosses => {
                Some("the letters are ambiguous: both X and * were read as Black")
            }
            BoardLayout::OneLine if is_like_showboard && !has_stars => {
                Some("the letters are ambiguous: x was read as Black, as in OBF, but showboard draws Black as o")
            }
            BoardLayout::Rows if is_swapped => {
                Some("the letters are ambiguous: o was read as Black, as showboard draws it; in capitals X is Black")
            }
            _ if has_stars && has_crosses && !is_swapped => {
                return Err("the letters are ambiguous: * may be Black or mark a move; use X, O and -".to_owned());
            }
            _ => None,
        };
        let colour = |&letter: &char| match disc(letter)?.1 {
            colour if is_swapped => (letter != '*').then_some(colour.opponent()),
            colour => Some(colour),
        };
        let is_connect6_style = first.is_some_and(|first| first.1 != Alphabet::XO);
        Ok(DecodedCells { cells: raw.iter().map(colour).collect(), is_swapped, is_connect6_style, note })
    }
}
