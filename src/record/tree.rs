//! The syntax that SGF and GGF share: `(;NAME[value]…)`.

use std::borrow::Cow;

use super::error::{Fault, quote};
use crate::base::Colour;

/// One value of a property. A property with several values appears once for each.
#[derive(Clone, Copy)]
pub struct Property<'a> {
    /// The capitals of its name; a name of one letter ends in a space.
    pub name: [u8; 2],
    /// As written, with its escapes.
    pub value: &'a str,
}

impl Property<'_> {
    /// The side that moves, if this is a move.
    pub fn mover(&self) -> Option<Colour> {
        match &self.name {
            b"B " => Some(Colour::Black),
            b"W " => Some(Colour::White),
            _ => None,
        }
    }

    pub fn tag(&self) -> &str {
        str::from_utf8(self.name.trim_ascii_end()).unwrap_or_default()
    }

    /// The value without its escapes and soft line breaks.
    pub fn text(&self) -> Cow<'_, str> {
        if !self.value.contains('\\') {
            return Cow::Borrowed(self.value);
        }
        let (mut text, mut letters) = (String::new(), self.value.chars());
        while let Some(letter) = letters.next() {
            text.extend(if letter == '\\' { letters.next().filter(|&next| next != '\n') } else { Some(letter) });
        }
        Cow::Owned(text)
    }
}

/// The most side lines that are kept of one game.
const MAX_BRANCHES: usize = 100_000;

pub struct Tree<'a> {
    pub text: &'a str,
    /// The main line, which follows the first branch at every fork.
    pub properties: Vec<Property<'a>>,
    pub branches: Vec<Branch<'a>>,
    /// Some properties are on no line.
    pub has_strays: bool,
}

/// A side line, up to its first fork.
pub struct Branch<'a> {
    pub fork: Fork,
    pub properties: Vec<Property<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fork {
    /// After so many properties of the main line.
    Main(usize),
    /// At the end of this branch.
    Branch(usize),
}

impl<'a> Tree<'a> {
    pub fn value(&self, name: &[u8; 2]) -> Option<&'a str> {
        self.properties.iter().find(|property| &property.name == name).map(|property| property.value.trim())
    }

    /// Gives the end of a new branch, which is no place at all if there are too many.
    fn add_branch(&mut self, fork: Fork) -> Fork {
        if self.branches.len() == MAX_BRANCHES {
            return Fork::Branch(MAX_BRANCHES);
        }
        self.branches.push(Branch { fork, properties: Vec::new() });
        Fork::Branch(self.branches.len() - 1)
    }

    pub fn fault(&self, part: &str, cause: impl std::fmt::Display) -> Fault {
        Fault::within(self.text, part, cause)
    }
}

enum Token<'a> {
    Mark(char),
    /// The name is empty for a further value of the same property.
    Value(&'a str, &'a str),
}

/// Whether a `]` that is followed by `rest` ends its value. Many programs leave the one in `[club]Ann` bare.
pub fn closes_value(rest: &[u8]) -> bool {
    const REACH: usize = 256;
    // Nearly always the next move follows.
    if matches!(rest, [b';', b'B' | b'W', b'[', ..] | [b'B' | b'W', b'[', ..]) {
        return true;
    }
    let is_bracket = |byte: &&u8| matches!(byte, b'[' | b']' | b'\n');
    rest.iter().take(REACH).find(is_bracket) != Some(&b']') || rest.trim_ascii_start().starts_with(b")")
}

/// Where the `]` is that ends the value that `bytes` start in.
pub fn value_end(bytes: &[u8]) -> Option<usize> {
    let mut is_escaped = false;
    (0..bytes.len()).find(|&at| {
        let ends = bytes[at] == b']' && !is_escaped && closes_value(&bytes[at + 1..]);
        is_escaped = bytes[at] == b'\\' && !is_escaped;
        ends
    })
}

/// The token that `input` starts with, and the text after it.
fn token(input: &str) -> Option<(&str, Token<'_>)> {
    let input = input.trim_ascii_start();
    if let mark @ (b';' | b'(' | b')') = *input.as_bytes().first()? {
        return Some((&input[1..], Token::Mark(mark.into())));
    }
    let (name, rest) = input.split_at(input.bytes().take_while(u8::is_ascii_alphabetic).count());
    let rest = rest.trim_ascii_start().strip_prefix('[')?;
    let end = value_end(rest.as_bytes())?;
    Some((&rest[end + 1..], Token::Value(name, &rest[..end])))
}

/// Old files pad names with small letters, as in `AddBlack`; some have small letters only.
fn short_name(name: &str) -> [u8; 2] {
    let has_capitals = name.bytes().any(|letter| letter.is_ascii_uppercase());
    let mut letters = name.bytes().filter(|letter| !has_capitals || letter.is_ascii_uppercase());
    match (letters.next(), letters.next(), letters.next()) {
        (Some(first), second, None) => [first, second.unwrap_or(b' ')].map(|letter| letter.to_ascii_uppercase()),
        _ => *b"??",
    }
}

/// Parses one game, with or without its outer brackets. It counts brackets instead of recursing, so that depth costs no stack.
pub fn parse(text: &str) -> Result<Tree<'_>, Fault> {
    let is_bare = !text.starts_with('(');
    // Without a header, a closing bracket shows that these are the remains of another game.
    let has_header = || text.contains("GM[") || [";FF[", ";SZ["].iter().any(|name| text.starts_with(name));
    if text.starts_with(']') || is_bare && text.ends_with(')') && !text.contains('(') && !has_header() {
        return Err(Fault::new(0, "there are moves outside a game; a bracket is missing or misplaced"));
    }
    let values = memchr::memchr_iter(b'[', text.as_bytes()).count();
    super::check_room_for_nodes(values, text.len()).map_err(|cause| Fault::new(0, cause))?;
    let mut tree = Tree { text, properties: Vec::with_capacity(128), branches: Vec::new(), has_strays: false };
    // `side` is where a branch would start, once the main line has ended.
    let (mut rest, mut side, mut name) = (text, None, None);
    let mut forks = Vec::from_iter(is_bare.then_some(Fork::Main(0)));
    loop {
        if is_bare && forks.len() == 1 && rest.trim_start().is_empty() {
            return Ok(tree);
        }
        let (after, token) = token(rest).ok_or_else(|| unreadable(text, rest.trim_start()))?;
        match token {
            Token::Mark(')') if forks.len() == 1 => return Ok(tree),
            Token::Mark(')') => (side, name) = (forks.pop(), None),
            Token::Mark('(') => {
                forks.push(side.unwrap_or(Fork::Main(tree.properties.len())));
                (side, name) = (side.map(|fork| tree.add_branch(fork)), None);
            }
            Token::Mark(_) => name = None,
            Token::Value(written, value) => {
                name = if written.is_empty() { name } else { Some(short_name(written)) };
                match (name, side) {
                    (Some(name), None) => tree.properties.push(Property { name, value }),
                    (None, None) => return Err(tree.fault(value, format!("the value {} has no name", quote(value)))),
                    (Some(name), Some(Fork::Branch(index))) if index + 1 == tree.branches.len() => {
                        tree.branches[index].properties.push(Property { name, value });
                    }
                    _ => tree.has_strays = true,
                }
            }
        }
        rest = after;
    }
}

fn unreadable(text: &str, rest: &str) -> Fault {
    let cause = match rest.trim_start_matches(|letter: char| letter.is_ascii_alphabetic()).trim_start().chars().next() {
        None => "the game is cut short: its closing ) is missing".to_owned(),
        Some('[') => format!("the game is cut short: {} has no closing ]", quote(rest)),
        Some(_) => format!("expected a property such as B[f5], found {}", quote(rest)),
    };
    Fault::within(text, rest, cause)
}
