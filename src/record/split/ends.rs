//! Finds where a game of each format ends. Each function takes bytes that start with a game, and returns the game's
//! length, or `None` if its end is not among them. `at_eof` says that no more bytes will come.

use super::starts::{self, last_on_line, opens_championship, opens_node, opens_object, opens_root, opens_tag};
use crate::record::{pgn, position, property_tree, transcript};

/// The deepest that variations may nest.
const MAX_DEPTH: usize = 10_000;
/// How many bytes are searched for a PGN comment's `}` once a tag has appeared inside the comment.
const COMMENT_LOOKAHEAD: usize = 64 << 10;

/// The length of an SGF or GGF game.
pub fn tree(bytes: &[u8], at_eof: bool) -> Result<Option<usize>, String> {
    if bytes[0] != b'(' {
        return Ok(bare_tree(bytes, at_eof));
    }
    let (mut depth, mut in_value, mut at) = (0, false, 0);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'[' if !in_value && bytes[at - 1] == b'\n' && bytes[at..].starts_with(b"[Event \"") => {
                return Ok(Some(at));
            }
            b'[' => in_value = true,
            b']' => in_value &= !property_tree::closes_value(&bytes[at + 1..]),
            b'\\' if in_value => at += 1,
            b'(' if at > 0 && opens_root(&bytes[at..]) => return Ok(Some(at)),
            b'(' if !in_value && depth == MAX_DEPTH => {
                return Err(format!("variations nest deeper than the limit of {MAX_DEPTH}"));
            }
            b'(' if !in_value => depth += 1,
            b')' if !in_value && depth == 1 => return Ok(Some(at + 1)),
            b')' if !in_value => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    Ok(None)
}

/// The length of SGF that lacks its outer brackets. It runs until the text stops being SGF, or the next game starts.
fn bare_tree(bytes: &[u8], at_eof: bool) -> Option<usize> {
    let (mut at, mut depth, mut has_moves) = (usize::from(bytes[0] == b']'), 0_usize, false);
    loop {
        let rest = bytes[at..].trim_ascii_start();
        let (name, after) = starts::split_name(rest);
        let next = bytes.len() - rest.len();
        // If the file ends in a word, three or more letters are prose after the game, and are treated as if a space
        // followed. Fewer are the name of a truncated property.
        at = match *after.first().or((at_eof && name.len() > 2).then_some(&b' '))? {
            b'[' if has_moves && matches!(name, b"GM" | b"FF") || name.is_empty() && opens_tag(rest) => {
                return Some(at);
            }
            b'[' => {
                has_moves |= matches!(name, b"B" | b"W");
                bytes.len() - after.len() + 1 + property_tree::value_end(&after[1..])? + 1
            }
            _ if !name.is_empty() || opens_root(rest) => return Some(at),
            b';' => next + 1,
            b'(' if opens_node(rest) => {
                depth += 1;
                next + 1
            }
            b')' if depth == 0 => return Some(next + 1),
            b')' => {
                depth -= 1;
                next + 1
            }
            _ => return Some(at),
        };
    }
}

pub fn championship(bytes: &[u8]) -> Option<usize> {
    let mut in_field = false;
    for (at, &byte) in bytes.iter().enumerate().skip(1) {
        match byte {
            b'{' if opens_championship(&bytes[at..]) => return Some(at),
            b'}' if !in_field && is_past_last_stone(&bytes[at + 1..]) => return Some(at + 1),
            b'[' | b']' => in_field = byte == b'[',
            _ => {}
        }
    }
    None
}

/// Whether a `}` followed by `rest` ends the game. In the GBK encoding a character's second byte may equal `]` or `}`.
/// So if the next bracket on the line is `]`, this `}` is still inside a header field.
fn is_past_last_stone(rest: &[u8]) -> bool {
    rest.iter().take(64).find(|byte| b"[]{\n".contains(byte)) != Some(&b']')
}

/// The length of a PGN game: to the end of the line with its result, or else up to the first tag after its moves. In
/// files that were concatenated without a final line break, that tag is on the line of the last move or the result.
pub fn pgn(bytes: &[u8], at_eof: bool) -> Option<usize> {
    let (mut at, mut has_event, mut has_text, mut has_moves) = (0, false, false, false);
    // `may_be_over`: a blank line has followed the moves. `comment_end`: where the last `;` or `%` comment ended.
    let (mut may_be_over, mut comment_end) = (false, 0);
    while let Some(&byte) = bytes.get(at) {
        let (before, rest) = bytes.split_at(at);
        let mut length = 1;
        match byte {
            b'\n' if has_moves => {
                may_be_over |= before.ends_with(b"\n");
                if ends_in_a_result(&before[comment_end..]) || may_be_over && starts_plain_game(&rest[1..], at_eof)? {
                    return Some(at + 1);
                }
            }
            b'[' => {
                let is_event = rest.starts_with(b"[Event \"");
                let follows_game = || matches!(last_on_line(before), None | Some(b'0'..=b'9' | b'*' | b'}'));
                if is_event && has_event && before.ends_with(b"\n") || has_text && opens_tag(rest) && follows_game() {
                    return Some(at);
                }
                has_event |= is_event;
                length = if has_text { 1 } else { tag_length(rest) };
            }
            b'(' | b';' if opens_node(rest) && (byte == b'(' || may_be_over) => return Some(at),
            b'{' if (may_be_over || ends_in_a_result(before)) && (opens_championship(rest) || opens_object(rest)) => {
                return Some(at);
            }
            b'{' => (has_text, length) = (true, comment_length(rest, at_eof)?),
            b';' | b'%' => {
                length = memchr::memchr(b'\n', rest)?;
                comment_end = at + length;
            }
            b'0'..=b'9' | b'*' => (has_text, has_moves) = (true, true),
            _ => has_text |= byte.is_ascii_graphic() && byte != b',',
        }
        at += length;
    }
    None
}

fn ends_in_a_result(text: &[u8]) -> bool {
    let word = text[text.len().saturating_sub(16)..].trim_ascii_end().rsplit(u8::is_ascii_whitespace).next();
    match word.unwrap_or_default() {
        [.., b'*'] => true,
        word @ [b'0'..=b'9' | 0x80.., ..] => str::from_utf8(word).is_ok_and(pgn::is_result),
        _ => false,
    }
}

/// Whether the first line of `bytes` is a position or a transcript. `None` if the line is not complete yet.
fn starts_plain_game(bytes: &[u8], at_eof: bool) -> Option<bool> {
    if matches!(bytes.first(), Some(b'[' | b'\n')) {
        return Some(false);
    }
    let line = String::from_utf8_lossy(&bytes[..memchr::memchr(b'\n', bytes).or(at_eof.then_some(bytes.len()))?]);
    Some(position::starts_a_board(&line) || transcript::opens_a_game(&line))
}

/// The length of a `{...}` comment. One that is never closed ends at the tags of the next game.
fn comment_length(bytes: &[u8], at_eof: bool) -> Option<usize> {
    for at in memchr::memchr2_iter(b'}', b'\n', bytes) {
        let rest = &bytes[at + 1..];
        if bytes[at] == b'}' || rest.starts_with(b"[Event \"") {
            return Some(at + 1);
        }
        if opens_tag(rest) {
            let brace = memchr::memchr2(b'{', b'}', &rest[..rest.len().min(COMMENT_LOOKAHEAD)]);
            return match brace {
                Some(end) if rest[end] == b'}' => Some(at + 1 + end + 1),
                None if !at_eof && rest.len() < COMMENT_LOOKAHEAD => None,
                _ => Some(at + 1),
            };
        }
    }
    None
}

/// The length of a PGN tag. A broken one runs to the end of its line.
fn tag_length(bytes: &[u8]) -> usize {
    let value = bytes.iter().position(|&byte| byte == b'"' || byte == b'\n').filter(|&at| bytes[at] == b'"');
    let whole = value.and_then(|quote| Some(quote + 1 + pgn::value_end(&bytes[quote + 1..])?.end));
    whole.or_else(|| Some(bytes.iter().position(|&byte| byte == b'\n')? + 1)).unwrap_or(bytes.len())
}

/// The length of a JSON string. One that is never closed ends with its line, as in truncated JSON Lines.
pub fn string(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match bytes.get(at)? {
            b'"' => return Some(at + 1),
            b'\n' => return Some(at),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

pub fn object(bytes: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (0_usize, 0);
    loop {
        match bytes.get(at)? {
            b'"' => {
                let length = string(&bytes[at..])?;
                at += length - 1;
                if length == 1 || bytes[at] != b'"' {
                    return Some(at + 1);
                }
            }
            // A line that starts with `{"` where no value can start is the next record of JSON Lines, so this object
            // was truncated.
            b'\n' if bytes[at..].starts_with(b"\n{\"") && !matches!(bytes[at - 1], b'[' | b',' | b':') => {
                return Some(at);
            }
            b'{' => depth += 1,
            b'}' if depth == 1 => return Some(at + 1),
            b'}' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
}
