//! Splits a typed line into words, and finds its comments and bracketed remarks.

use std::borrow::Cow;

use super::syntax::to_half_width;

/// `text` with ASCII for its full-width letters, and spaces for its typeset punctuation.
pub fn normalised(text: &str) -> Cow<'_, str> {
    let plain = |letter| match letter {
        '\u{feff}' | '\u{200b}' | '、' | '→' | '–' | '—' | '…' | '“' | '”' | '●' | '○' => ' ',
        _ => to_half_width(letter),
    };
    if text.is_ascii() { Cow::Borrowed(text) } else { text.chars().map(plain).collect() }
}

/// `text` up to the `#` or `%` that starts a comment, if any. The `#` in a label such as `Game #1` starts none.
fn without_comment(text: &str) -> &str {
    let first_digit = text.find(|letter: char| letter.is_ascii_digit());
    let is_in_label = |at: usize| Some(at + 1) == first_digit && text[..at].contains(char::is_alphabetic);
    let mut marks = memchr::memchr2_iter(b'#', b'%', text.as_bytes());
    marks.find(|&at| text.as_bytes()[at] == b'%' || !is_in_label(at)).map_or(text, |at| &text[..at])
}

/// If the line's comment starts with no space before it, its first word: `#d6` for `f5#d6`, which may be a typo.
pub fn after_joined_comment_mark(text: &str) -> Option<&str> {
    let before = without_comment(text);
    text[before.len()..].split_whitespace().next().filter(|_| before.ends_with(char::is_alphanumeric))
}

pub fn all_words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '-').filter(|word| !word.is_empty())
}

/// Cuts the line, without its comment, after each round or curly bracket. Yields each part with the depth of brackets
/// before it and after it.
fn parts(text: &str) -> impl Iterator<Item = (&str, usize, usize)> {
    let mut depth = 0_usize;
    without_comment(text).split_inclusive(['(', ')', '{', '}']).map(move |part| {
        let before = depth;
        depth = (depth + usize::from(part.ends_with(['(', '{']))).saturating_sub(part.ends_with([')', '}']).into());
        (part, before, depth)
    })
}

/// The words of a line, without its comments and what it has in round or curly brackets.
pub fn outside_remarks(text: &str) -> impl Iterator<Item = &str> {
    parts(text).filter(|&(_, depth, _)| depth == 0).flat_map(|(part, ..)| all_words(part))
}

/// The rest of the line from the first round or curly bracket that is never closed, if there is one.
pub fn after_open_bracket(text: &str) -> Option<&str> {
    memchr::memchr2(b'(', b'{', text.as_bytes())?;
    let (part, _, depth) = parts(text).filter(|&(_, before, after)| before == 0 || after == 0).last()?;
    (depth > 0).then(|| &text[nom::Offset::offset(text, part) + part.len() - 1..])
}

/// Whether `word` may stand among moves and be ignored: a move number, a score, a run of dashes or a side's name.
pub fn is_filler(word: &str) -> bool {
    word != "--" && word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')
        || ["b", "w", "black", "white"].iter().any(|side| word.eq_ignore_ascii_case(side))
}

/// Whether the line is only cell names and single spaces, as in `f5d6 c3`. Most lines are, and they can skip the tests
/// for a board, a table's row and a `#` line.
pub fn is_only_cells(text: &str) -> bool {
    let bytes = text.trim_ascii_end().as_bytes();
    let may_follow = |pair: &[u8]| match pair[0] {
        b'0'..=b'9' => pair[1].is_ascii_alphanumeric() || pair[1] == b' ',
        b' ' => pair[1].is_ascii_alphabetic(),
        _ => pair[1].is_ascii_digit(),
    };
    matches!(bytes, [b'a'..=b'z' | b'A'..=b'Z', .., b'0'..=b'9']) && bytes.windows(2).all(may_follow)
}
