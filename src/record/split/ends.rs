//! Where a game of each format ends. Each function takes bytes that start with a game, and gives its
//! length if the end is among them.

use super::marks::{self, last_on_line, opens_championship, opens_node, opens_object, opens_root, opens_tag};
use crate::record::{pgn, position, transcript, tree};

/// The deepest that variations may nest.
const MAX_DEPTH: usize = 10_000;
/// How far the end of a PGN comment is looked for, once it seems to hold the next game.
const COMMENT_REACH: usize = 64 << 10;

pub fn tree(bytes: &[u8], is_all: bool) -> Result<Option<usize>, String> {
    if bytes[0] != b'(' {
        return Ok(bare_tree(bytes, is_all));
    }
    let (mut depth, mut in_value, mut at) = (0, false, 0);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'[' if !in_value && bytes[at - 1] == b'\n' && bytes[at..].starts_with(b"[Event \"") => {
                return Ok(Some(at));
            }
            b'[' => in_value = true,
            b']' => in_value &= !tree::closes_value(&bytes[at + 1..]),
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

/// SGF without its outer brackets runs for as long as the text is SGF, and is one game.
fn bare_tree(bytes: &[u8], is_all: bool) -> Option<usize> {
    let (mut at, mut depth, mut has_moves) = (usize::from(bytes[0] == b']'), 0_usize, false);
    loop {
        let rest = bytes[at..].trim_ascii_start();
        let (name, after) = marks::split_name(rest);
        let next = bytes.len() - rest.len();
        // At the end of the file, a word is prose and a letter or two are a property that was cut short.
        at = match *after.first().or((is_all && name.len() > 2).then_some(&b' '))? {
            b'[' if has_moves && matches!(name, b"GM" | b"FF") || name.is_empty() && opens_tag(rest) => {
                return Some(at);
            }
            b'[' => {
                has_moves |= matches!(name, b"B" | b"W");
                bytes.len() - after.len() + 1 + tree::value_end(&after[1..])? + 1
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

/// In GBK, the second byte of a character may be that of a bracket.
fn is_past_last_stone(rest: &[u8]) -> bool {
    rest.iter().take(64).find(|byte| b"[]{\n".contains(byte)) != Some(&b']')
}

/// A game runs to the end of the line with its result, or else up to the first tag after its moves. Where
/// files without a last line break were joined, that tag is on the line of the last move or the result.
pub fn pgn(bytes: &[u8], is_all: bool) -> Option<usize> {
    let (mut at, mut has_event, mut has_text, mut has_moves) = (0, false, false, false);
    // Whether a blank line has come after the moves, and where the last comment to the end of a line ended.
    let (mut may_be_over, mut comment_end) = (false, 0);
    while let Some(&byte) = bytes.get(at) {
        let (before, rest) = bytes.split_at(at);
        let mut length = 1;
        match byte {
            b'\n' if has_moves => {
                may_be_over |= before.ends_with(b"\n");
                if ends_in_a_result(&before[comment_end..]) || may_be_over && starts_plain_game(&rest[1..], is_all)? {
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
            b'{' => (has_text, length) = (true, comment_length(rest, is_all)?),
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

/// Whether the line that `bytes` start with is a position or a transcript, if all of it is there.
fn starts_plain_game(bytes: &[u8], is_all: bool) -> Option<bool> {
    if matches!(bytes.first(), Some(b'[' | b'\n')) {
        return Some(false);
    }
    let line = String::from_utf8_lossy(&bytes[..memchr::memchr(b'\n', bytes).or(is_all.then_some(bytes.len()))?]);
    Some(position::starts_a_board(&line) || transcript::opens_a_game(&line))
}

/// A comment that was left open ends at the tags of the next game.
fn comment_length(bytes: &[u8], is_all: bool) -> Option<usize> {
    for at in memchr::memchr2_iter(b'}', b'\n', bytes) {
        let rest = &bytes[at + 1..];
        if bytes[at] == b'}' || rest.starts_with(b"[Event \"") {
            return Some(at + 1);
        }
        if opens_tag(rest) {
            let brace = memchr::memchr2(b'{', b'}', &rest[..rest.len().min(COMMENT_REACH)]);
            return match brace {
                Some(end) if rest[end] == b'}' => Some(at + 1 + end + 1),
                None if !is_all && rest.len() < COMMENT_REACH => None,
                _ => Some(at + 1),
            };
        }
    }
    None
}

/// A broken tag runs to the end of its line.
fn tag_length(bytes: &[u8]) -> usize {
    let value = bytes.iter().position(|&byte| byte == b'"' || byte == b'\n').filter(|&at| bytes[at] == b'"');
    let whole = value.and_then(|quote| Some(quote + 1 + pgn::value_end(&bytes[quote + 1..])?.end));
    whole.or_else(|| Some(bytes.iter().position(|&byte| byte == b'\n')? + 1)).unwrap_or(bytes.len())
}

/// A JSON string, or a line of JSON Lines that was cut short within one.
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
            // The next line of JSON Lines, after one that was cut short.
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
