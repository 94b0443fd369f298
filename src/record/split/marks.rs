//! How a game of each format starts.

use super::Layout;
use crate::record::position;

/// More than any mark that starts a game.
const LONGEST_MARK: usize = 256;
/// The properties with which a game that has lost its `(;` may start a line.
const FIRST_PROPERTIES: [&[u8]; 12] =
    [b"GM", b"FF", b"SZ", b"CA", b"AP", b"PB", b"PW", b"EV", b"BO", b"AB", b"B", b"W"];

/// What some text starts with.
pub enum Next {
    Game(Layout),
    /// So many bytes, up to the end of the line or the start of a game.
    Plain(usize),
}

/// `None` if that depends on what follows `bytes`, or if nothing does and they are all plain.
pub fn next(bytes: &[u8], is_all: bool) -> Option<Next> {
    let mut from = 0;
    loop {
        let at = from + bytes[from..].iter().position(|byte| matches!(byte, b'(' | b'[' | b'{' | b'\n'))?;
        let rest = &bytes[at..];
        if rest[0] == b'\n' {
            return Some(Next::Plain(at + 1));
        }
        // A pipe must not be asked for more than the line that settles it.
        let is_gap = |byte: &&u8| byte.is_ascii_whitespace() || **byte == b';';
        if !is_all && rest.len() < LONGEST_MARK && !rest[1..].iter().skip_while(is_gap).any(|&byte| byte == b'\n') {
            return None;
        }
        match mark(&bytes[..at], rest) {
            Some((0, layout)) => return Some(Next::Game(layout)),
            Some((start, _)) if is_in_comment_of_position(&bytes[..start]) => {
                return memchr::memchr(b'\n', bytes).map(|end| Next::Plain(end + 1));
            }
            Some((start, _)) => return Some(Next::Plain(start)),
            None => from = at + 1,
        }
    }
}

/// Where the game starts that `rest`, after `before` on its line, shows to be there.
fn mark(before: &[u8], rest: &[u8]) -> Option<(usize, Layout)> {
    let layout = match rest[0] {
        b'(' if opens_tree(rest) => Layout::Tree,
        b'{' if opens_championship(rest) => Layout::Championship,
        b'{' if opens_object(rest) => Layout::Json,
        b'[' => match bare_tree_start(before) {
            Some(start) => return Some((start, Layout::Tree)),
            None if rest.starts_with(b"[Event \"") || opens_tag(rest) && last_on_line(before).is_none() => Layout::Pgn,
            None => return None,
        },
        _ => return None,
    };
    Some((before.len(), layout))
}

/// Where SGF without its outer brackets starts, if `before` ends in the name of a property.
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

/// The last byte of the last line, leaving aside blanks and a byte order mark.
pub fn last_on_line(bytes: &[u8]) -> Option<u8> {
    bytes.iter().rev().take_while(|&&byte| byte != b'\n').copied().find(u8::is_ascii_graphic)
}

/// What follows `mark` and any blanks after it.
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

/// Whether this starts a property with a name in capitals, as no prose does.
pub fn opens_node(bytes: &[u8]) -> bool {
    let inside = after(after(bytes, b'(').unwrap_or(bytes), b';').map(split_name);
    matches!(inside, Some((name @ ([_] | [_, _]), [b'[', ..])) if name.iter().all(u8::is_ascii_uppercase))
}

/// Whether this is the start of a game, which cannot be a variation or part of a comment.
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

/// A quotation in curly brackets is a remark.
pub fn opens_object(bytes: &[u8]) -> bool {
    let Some([b'"', key @ ..]) = after(bytes, b'{') else { return false };
    let end = key.iter().take(LONGEST_MARK).position(|byte| b"\"\\\n".contains(byte));
    end.is_none_or(|end| after(&key[end..], b'"').is_none_or(|rest| !rest.starts_with(b"}")))
}
