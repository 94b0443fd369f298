//! The syntax that SGF and GGF share: `(;NAME[value]…)`.

use std::borrow::Cow;

use super::error::{ParseError, quote};
use crate::base::Colour;

/// One value of a property. A property with several values appears once for each.
#[derive(Clone, Copy)]
pub struct Property<'a> {
    /// The property's identifier in capitals, padded with a space to two bytes. `??` stands for any longer one.
    pub name: [u8; 2],
    /// Whether it is the first of its node.
    pub starts_node: bool,
    /// The value as written, with its escapes.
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

/// The properties of each node of a line.
pub fn nodes<'p, 'a>(line: &'p [Property<'a>]) -> impl Iterator<Item = &'p [Property<'a>]> {
    line.chunk_by(|_, next| !next.starts_node)
}

/// The most variations that are kept of one game.
const MAX_BRANCHES: usize = 100_000;

/// One SGF or GGF game as lists of properties.
pub struct PropertyTree<'a> {
    pub text: &'a str,
    /// The main line, which follows the first branch at every fork.
    pub properties: Vec<Property<'a>>,
    pub branches: Vec<Branch<'a>>,
    /// Whether some properties were dropped, because they follow a variation's closing bracket or are in a variation
    /// beyond the first [`MAX_BRANCHES`].
    pub has_dropped_properties: bool,
}

/// A variation, up to the point where it forks again.
pub struct Branch<'a> {
    pub fork: Fork,
    pub properties: Vec<Property<'a>>,
}

/// Where a variation starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fork {
    /// On the main line, after this number of its properties.
    Main(usize),
    /// At the end of the branch with this index.
    Branch(usize),
}

impl<'a> PropertyTree<'a> {
    pub fn value(&self, name: &[u8; 2]) -> Option<&'a str> {
        self.properties.iter().find(|property| &property.name == name).map(|property| property.value.trim())
    }

    /// Adds an empty branch at `fork`, and returns the `Fork` for that branch's end. Once there are [`MAX_BRANCHES`],
    /// nothing is added and the returned index is out of range.
    fn add_branch(&mut self, fork: Fork) -> Fork {
        if self.branches.len() == MAX_BRANCHES {
            return Fork::Branch(MAX_BRANCHES);
        }
        self.branches.push(Branch { fork, properties: Vec::new() });
        Fork::Branch(self.branches.len() - 1)
    }

    pub fn error_at(&self, part: &str, cause: impl std::fmt::Display) -> ParseError {
        ParseError::within(self.text, part, cause)
    }
}

enum TreeToken<'a> {
    /// `;`, `(` or `)`.
    Punctuation(char),
    /// A property's name and value. The name is empty for a further value of the same property.
    Value(&'a str, &'a str),
}

/// Whether a `]` that is followed by `rest` ends its value. Many programs do not escape the `]` in a name such as
/// `[club]Ann`, so the value goes on if the next square bracket on the line is another `]`, unless `)` follows at once.
pub fn closes_value(rest: &[u8]) -> bool {
    const LOOKAHEAD: usize = 256;
    // Fast path for the usual case, in which the next move follows.
    if matches!(rest, [b';', b'B' | b'W', b'[', ..] | [b'B' | b'W', b'[', ..]) {
        return true;
    }
    let is_bracket = |byte: &&u8| matches!(byte, b'[' | b']' | b'\n');
    rest.iter().take(LOOKAHEAD).find(is_bracket) != Some(&b']') || rest.trim_ascii_start().starts_with(b")")
}

/// The offset of the `]` that ends a value. `bytes` start inside the value.
pub fn value_end(bytes: &[u8]) -> Option<usize> {
    let mut is_escaped = false;
    (0..bytes.len()).find(|&at| {
        let ends = bytes[at] == b']' && !is_escaped && closes_value(&bytes[at + 1..]);
        is_escaped = bytes[at] == b'\\' && !is_escaped;
        ends
    })
}

/// The token that `input` starts with, and the text after it.
fn token(input: &str) -> Option<(&str, TreeToken<'_>)> {
    let input = input.trim_ascii_start();
    if let punctuation @ (b';' | b'(' | b')') = *input.as_bytes().first()? {
        return Some((&input[1..], TreeToken::Punctuation(punctuation.into())));
    }
    let (name, rest) = input.split_at(input.bytes().take_while(u8::is_ascii_alphabetic).count());
    let rest = rest.trim_ascii_start().strip_prefix('[')?;
    let end = value_end(rest.as_bytes())?;
    Some((&rest[end + 1..], TreeToken::Value(name, &rest[..end])))
}

/// Normalises a property's name. Old files pad it with lower-case letters, as in `AddBlack`, and some use lower case
/// only.
fn short_name(name: &str) -> [u8; 2] {
    let has_capitals = name.bytes().any(|letter| letter.is_ascii_uppercase());
    let mut letters = name.bytes().filter(|letter| !has_capitals || letter.is_ascii_uppercase());
    match (letters.next(), letters.next(), letters.next()) {
        (Some(first), second, None) => [first, second.unwrap_or(b' ')].map(|letter| letter.to_ascii_uppercase()),
        _ => *b"??",
    }
}

/// Parses one game, with or without its outer brackets. It does not recurse, so deep nesting cannot overflow the stack.
pub fn parse(text: &str) -> Result<PropertyTree<'_>, ParseError> {
    let is_bare = !text.starts_with('(');
    // Reject the tail of a broken game: text that starts with `]`, or ends with `)` but has neither `(` nor a header.
    let has_header = || text.contains("GM[") || [";FF[", ";SZ["].iter().any(|name| text.starts_with(name));
    if text.starts_with(']') || is_bare && text.ends_with(')') && !text.contains('(') && !has_header() {
        return Err(ParseError::new(0, "there are moves outside a game; a bracket is missing or misplaced"));
    }
    let values = memchr::memchr_iter(b'[', text.as_bytes()).count();
    super::check_memory_for_nodes(values, text.len()).map_err(|cause| ParseError::new(0, cause))?;
    let mut tree =
        PropertyTree { text, properties: Vec::with_capacity(128), branches: Vec::new(), has_dropped_properties: false };
    // `variation` is `None` while the main line is being read, which is until the first `)`. After that it is the point
    // at which a `(` would start a branch. `forks` has such a point for each open `(`.
    let (mut rest, mut variation, mut name) = (text, None, None);
    let mut forks = Vec::from_iter(is_bare.then_some(Fork::Main(0)));
    loop {
        if is_bare && forks.len() == 1 && rest.trim_start().is_empty() {
            return Ok(tree);
        }
        let (after, token) = token(rest).ok_or_else(|| syntax_error(text, rest.trim_start()))?;
        match token {
            TreeToken::Punctuation(')') if forks.len() == 1 => return Ok(tree),
            TreeToken::Punctuation(')') => (variation, name) = (forks.pop(), None),
            TreeToken::Punctuation('(') => {
                forks.push(variation.unwrap_or(Fork::Main(tree.properties.len())));
                (variation, name) = (variation.map(|fork| tree.add_branch(fork)), None);
            }
            TreeToken::Punctuation(_) => name = None,
            TreeToken::Value(written, value) => {
                let starts_node = name.is_none();
                name = if written.is_empty() { name } else { Some(short_name(written)) };
                match (name, variation) {
                    (Some(name), None) => tree.properties.push(Property { name, starts_node, value }),
                    (None, None) => return Err(tree.error_at(value, format!("the value {} has no name", quote(value)))),
                    (Some(name), Some(Fork::Branch(index))) if index + 1 == tree.branches.len() => {
                        tree.branches[index].properties.push(Property { name, starts_node, value });
                    }
                    _ => tree.has_dropped_properties = true,
                }
            }
        }
        rest = after;
    }
}

fn syntax_error(text: &str, rest: &str) -> ParseError {
    let cause = match rest.trim_start_matches(|letter: char| letter.is_ascii_alphabetic()).trim_start().chars().next() {
        None => "the game is cut short: its closing ) is missing".to_owned(),
        Some('[') => format!("the game is cut short: {} has no closing ]", quote(rest)),
        Some(_) => format!("expected a property such as B[f5], found {}", quote(rest)),
    };
    ParseError::within(text, rest, cause)
}
