//! Tells the kinds of text file apart, and cuts them into games without parsing them. A broken game
//! ends where the next one starts, so that it spoils no other.

use super::error::{Failure, Place};
use super::source::Source;
use super::{obf, pgn};

/// The most text that one game, or one line, may take.
const MAX_GAME_BYTES: usize = 16 << 20;
/// The deepest that variations may nest.
const MAX_DEPTH: usize = 10_000;
/// How far into a file its first record is looked for.
const SNIFFED_BYTES: usize = 64 << 10;
/// More than any mark that starts a game.
const LONGEST_MARK: usize = 256;

/// How a file marks off its games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// SGF and GGF.
    Trees,
    Pgn,
    Championship,
    Json,
    /// Transcripts and OBF.
    Lines,
}

impl Layout {
    /// Goes by the earliest mark in the file, and reads no further than it must.
    pub fn of(source: &mut Source<'_>) -> Result<Layout, Failure> {
        loop {
            let head = &source.pending()[..source.pending().len().min(SNIFFED_BYTES)];
            if let Some(layout) = (0..head.len()).find_map(|at| Layout::marked_at(head, at)) {
                return Ok(layout);
            }
            if head.starts_with(b"PK\x03\x04") || head.starts_with(b"\x1f\x8b") {
                return Err(Failure::File("this is a compressed file; unpack it first".to_owned()));
            }
            if head.iter().take(LONGEST_MARK).filter(|&&byte| byte == 0).count() > 2 {
                return Err(Failure::File("this is neither text nor a WTHOR file of games".to_owned()));
            }
            if head.len() == SNIFFED_BYTES || !source.fill()? {
                return Ok(Layout::Lines);
            }
        }
    }

    fn marked_at(head: &[u8], at: usize) -> Option<Layout> {
        let rest = &head[at..];
        let follows_position = || {
            let line = head[..at].rsplit(|&byte| byte == b'\n' || byte == b'%').next().unwrap_or_default();
            obf::is_position(&String::from_utf8_lossy(line))
        };
        match rest[0] {
            b'(' if opens_tree(rest) => Some(Layout::Trees),
            b'[' if opens_tag(rest) && last_on_line(&head[..at]).is_none() => Some(Layout::Pgn),
            b'{' if opens_championship(rest) => Some(Layout::Championship),
            b'{' if opens_object(rest) => Some(Layout::Json),
            b'\n' | b'%' if follows_position() => Some(Layout::Lines),
            _ => None,
        }
    }

    /// The next game's first line and its bytes.
    pub fn next_game<'s>(self, source: &'s mut Source<'_>) -> Result<Option<(usize, &'s [u8])>, Failure> {
        loop {
            let start = self.start(source.pending());
            source.consume(start.unwrap_or(source.pending().len().saturating_sub(LONGEST_MARK)));
            if start.is_some() {
                break;
            }
            if !source.fill()? {
                return Ok(None);
            }
        }
        let line = source.line();
        let refuse = |cause| Failure::Rest(Place::Line(line), cause);
        let length = loop {
            let length = self.length(source.pending()).map_err(refuse)?;
            if length.unwrap_or(source.pending().len()) > MAX_GAME_BYTES {
                return Err(refuse(format!("the game is longer than the limit of {} MiB", MAX_GAME_BYTES >> 20)));
            }
            match length {
                Some(length) => break length,
                None if source.fill()? => {}
                None => break source.pending().len(),
            }
        };
        Ok(Some((line, source.consume(length))))
    }

    fn start(self, bytes: &[u8]) -> Option<usize> {
        (0..bytes.len()).find(|&at| match (self, &bytes[at..]) {
            // Moves outside a game are not to be passed over like other text.
            (Layout::Trees, [b';' | b']', b'B' | b'W', b'[', ..]) | (Layout::Lines, _) => true,
            (Layout::Trees, rest) => opens_tree(rest),
            (Layout::Pgn, rest) => opens_tag(rest),
            (Layout::Championship, rest) => opens_championship(rest),
            (Layout::Json, rest) => opens_object(rest),
        })
    }

    /// The length of the game that `bytes` starts with, if its end is among them.
    fn length(self, bytes: &[u8]) -> Result<Option<usize>, String> {
        Ok(match self {
            Layout::Trees if bytes[0] == b'(' => return tree_length(bytes),
            Layout::Trees => (1..bytes.len()).find(|&at| opens_root(&bytes[at..])),
            Layout::Pgn => pgn_length(bytes),
            Layout::Championship => (1..bytes.len()).find(|&at| opens_championship(&bytes[at..])),
            Layout::Json => object_length(bytes),
            Layout::Lines => bytes.iter().position(|&byte| byte == b'\n').map(|end| end + 1),
        })
    }
}

/// The last byte of the last line, leaving aside blanks and a byte order mark.
fn last_on_line(bytes: &[u8]) -> Option<u8> {
    bytes.iter().rev().take_while(|&&byte| byte != b'\n').copied().find(u8::is_ascii_graphic)
}

/// What follows `mark` and any blanks after it.
fn after(bytes: &[u8], mark: u8) -> Option<&[u8]> {
    bytes.strip_prefix(&[mark]).map(<[u8]>::trim_ascii_start)
}

fn split_name(bytes: &[u8]) -> (&[u8], &[u8]) {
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

/// Whether this is the start of a game, which cannot be a variation or part of a comment.
fn opens_root(bytes: &[u8]) -> bool {
    let [b'(', b';', b'G', b'M', b'[', value @ ..] = bytes else { return bytes.starts_with(b"(;FF[4]") };
    value.iter().take(16).find(|byte| !byte.is_ascii_alphanumeric()) == Some(&b']')
}

fn opens_tag(bytes: &[u8]) -> bool {
    let Some(inside) = after(bytes, b'[') else { return false };
    let name = inside.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
    inside.first().is_some_and(u8::is_ascii_alphabetic) && inside[name..].trim_ascii_start().starts_with(b"\"")
}

fn opens_championship(bytes: &[u8]) -> bool {
    matches!(after(bytes, b'{'), Some([b'[', b'C' | b'c', b'6', b']', ..]))
}

fn opens_object(bytes: &[u8]) -> bool {
    matches!(after(bytes, b'{'), Some([b'"', ..]))
}

fn tree_length(bytes: &[u8]) -> Result<Option<usize>, String> {
    let (mut depth, mut in_value, mut at) = (0, false, 0);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'[' => in_value = true,
            b']' => in_value = false,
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

/// A game runs up to the first tag after its moves. Where files without a last line break were
/// joined, that tag is on the line of the last move or the result.
fn pgn_length(bytes: &[u8]) -> Option<usize> {
    let (mut at, mut has_event, mut has_moves, mut in_comment) = (0, false, false, false);
    while let Some(&byte) = bytes.get(at) {
        let (before, rest) = bytes.split_at(at);
        let is_event = rest.starts_with(b"[Event \"");
        let follows_game = || matches!(last_on_line(before), None | Some(b'0'..=b'9' | b'*'));
        let mut length = 1;
        match byte {
            b'[' if is_event && before.ends_with(b"\n") && (has_event || has_moves) => return Some(at),
            _ if in_comment => in_comment = byte != b'}',
            b'[' if !has_moves => (has_event, length) = (has_event || is_event, tag_length(rest)),
            b'[' if opens_tag(rest) && follows_game() => return Some(at),
            b';' | b'%' => length = rest.iter().position(|&byte| byte == b'\n')?,
            _ => (has_moves, in_comment) = (has_moves || byte.is_ascii_graphic(), byte == b'{'),
        }
        at += length;
    }
    None
}

/// A broken tag runs to the end of its line.
fn tag_length(bytes: &[u8]) -> usize {
    let value = bytes.iter().position(|&byte| byte == b'"' || byte == b'\n').filter(|&at| bytes[at] == b'"');
    let whole = value.and_then(|quote| Some(quote + 1 + pgn::value_end(&bytes[quote + 1..])?.end));
    whole.or_else(|| Some(bytes.iter().position(|&byte| byte == b'\n')? + 1)).unwrap_or(bytes.len())
}

fn object_length(bytes: &[u8]) -> Option<usize> {
    let (mut depth, mut in_string, mut at) = (0_usize, false, 0);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' if in_string => at += 1,
            // A line of JSON Lines that was cut short.
            b'\n' if in_string => return Some(at),
            b'\n' if bytes[at..].starts_with(b"\n{\"") && !matches!(bytes[at - 1], b'[' | b',') => return Some(at),
            b'{' if !in_string => depth += 1,
            b'}' if !in_string && depth == 1 => return Some(at + 1),
            b'}' if !in_string => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    None
}
