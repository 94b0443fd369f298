//! Recognises the start of a game in each format.

use super::chunk::ChunkKind;
use crate::record::position;

/// The most lookahead that is needed to recognise the start of a game.
const MAX_LOOKAHEAD: usize = 256;
/// The properties that start an SGF or GGF game when they begin a line, even without the opening `(;`.
const FIRST_PROPERTIES: [&[u8]; 12] =
    [b"GM", b"FF", b"SZ", b"CA", b"AP", b"PB", b"PW", b"EV", b"BO", b"AB", b"B", b"W"];

/// What some text starts with.
pub enum ChunkStart {
    Game(ChunkKind),
    /// Plain text of this length in bytes, up to the end of the line or the start of a game.
    Plain(usize),
}

/// What `bytes` start with. `None` if more input is needed or, when `at_eof`, if all the bytes are plain text.
pub fn next(bytes: &[u8], at_eof: bool) -> Option<ChunkStart> {
    let mut from = 0;
    loop {
        let at = from + bytes[from..].iter().position(|byte| matches!(byte, b'(' | b'[' | b'{' | b'\n'))?;
        let rest = &bytes[at..];
        if rest[0] == b'\n' {
            return Some(ChunkStart::Plain(at + 1));
        }
        // Ask for more lookahead only if the line is incomplete, since reading past a whole line could block on a pipe.
        let is_gap = |byte: &&u8| byte.is_ascii_whitespace() || **byte == b';';
        if !at_eof && rest.len() < MAX_LOOKAHEAD && !rest[1..].iter().skip_while(is_gap).any(|&byte| byte == b'\n') {
            return None;
        }
        match game_start(&bytes[..at], rest) {
            Some((0, kind)) => return Some(ChunkStart::Game(kind)),
            Some((start, _)) if is_in_comment_of_position(&bytes[..start]) => {
                return memchr::memchr(b'\n', bytes).map(|end| ChunkStart::Plain(end + 1));
            }
            Some((start, _)) => return Some(ChunkStart::Plain(start)),
            None => from = at + 1,
        }
    }
}

/// If the bracket that `rest` starts with belongs to the start of a game, returns that game's offset in the line and
/// its kind. `before` is the line up to the bracket.
fn game_start(before: &[u8], rest: &[u8]) -> Option<(usize, ChunkKind)> {
    let kind = match rest[0] {
        b'(' if opens_tree(rest) => ChunkKind::Tree,
        b'{' if opens_championship(rest) => ChunkKind::Championship,
        b'{' if opens_object(rest) => ChunkKind::Json,
        b'[' => match bare_tree_start(before) {
            Some(start) => return Some((start, ChunkKind::Tree)),
            None if rest.starts_with(b"[Event \"") || opens_tag(rest) && last_on_line(before).is_none() => {
                ChunkKind::Pgn
            }
            None => return None,
        },
        _ => return None,
    };
    Some((before.len(), kind))
}

/// The offset at which SGF without its outer brackets starts, if `before`, the line up to a `[`, ends in the name of a
/// property, as `Here: ;B` does.
fn bare_tree_start(before: &[u8]) -> Option<usize> {
    let letters = before.iter().rev().take(3).take_while(|byte| byte.is_ascii_uppercase()).count();
    let (earlier, name) = before.split_at(before.len() - letters);
    match (earlier.trim_ascii_end(), name) {
        (_, [] | [_, _, _]) => None,
        ([text @ .., b';'], _) | ([text @ .., b']'], b"B" | b"W") => Some(text.len()),
        _ => (FIRST_PROPERTIES.contains(&name) && last_on_line(earlier).is_none()).then_some(earlier.len()),
    }
}

fn is_in_comment_of_position(before: &[u8]) -> bool {
    before.contains(&b'%') && position::is_one_line(&String::from_utf8_lossy(before))
}

/// The last visible ASCII byte on the last line of `bytes`. Blanks and other bytes, such as a byte-order mark, are
/// skipped.
pub fn last_on_line(bytes: &[u8]) -> Option<u8> {
    bytes.iter().rev().take_while(|&&byte| byte != b'\n').copied().find(u8::is_ascii_graphic)
}

/// If `bytes` start with `mark`, the bytes after it and after any whitespace.
fn after(bytes: &[u8], mark: u8) -> Option<&[u8]> {
    bytes.strip_prefix(&[mark]).map(<[u8]>::trim_ascii_start)
}

pub fn split_name(bytes: &[u8]) -> (&[u8], &[u8]) {
    let (name, rest) = bytes.split_at(bytes.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    (name, rest.trim_ascii_start())
}

fn opens_tree(bytes: &[u8]) -> bool {
    let Some(inside) = after(bytes, b'(') else { return false };
    match after(inside, b';').map(split_name) {
        Some((_, [] | [b'[', ..]) | ([], [b';' | b'(', ..])) => true,
        _ => inside.starts_with(b"GM[") || inside.starts_with(&[b'('; 16]),
    }
}

/// Whether `bytes` start with an SGF node such as `;B[` or `(;GM[`. The name must be in capitals, which rules out
/// prose.
pub fn opens_node(bytes: &[u8]) -> bool {
    let inside = after(after(bytes, b'(').unwrap_or(bytes), b';').map(split_name);
    matches!(inside, Some((name @ ([_] | [_, _]), [b'[', ..])) if name.iter().all(u8::is_ascii_uppercase))
}

/// Whether `bytes` start with `(;GM[...]` or `(;FF[4]`, which is taken for a new game even inside a variation or
/// comment.
pub fn opens_root(bytes: &[u8]) -> bool {
    let [b'(', b';', b'G', b'M', b'[', value @ ..] = bytes else { return bytes.starts_with(b"(;FF[4]") };
    value.iter().take(16).find(|byte| !byte.is_ascii_alphanumeric()) == Some(&b']')
}

pub fn opens_tag(bytes: &[u8]) -> bool {
    let Some(inside) = after(bytes, b'[') else { return false };
    let name = inside.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
    inside.first().is_some_and(u8::is_ascii_alphabetic) && inside[name..].trim_ascii_start().starts_with(b"\"")
}

pub fn opens_championship(bytes: &[u8]) -> bool {
    matches!(after(bytes, b'{'), Some([b'[', b'C' | b'c', b'6', b']', ..]))
}

/// Whether `bytes` start a JSON object. A lone quotation in braces, such as `{"nice"}`, is a comment instead.
pub fn opens_object(bytes: &[u8]) -> bool {
    let Some([b'"', key @ ..]) = after(bytes, b'{') else { return false };
    let end = key.iter().take(MAX_LOOKAHEAD).position(|byte| b"\"\\\n".contains(byte));
    end.is_none_or(|end| after(&key[end..], b'"').is_none_or(|rest| !rest.starts_with(b"}")))
}
