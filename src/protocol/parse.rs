//! The grammar of a line: `[id] command arguments [# comment]`.

use std::ops::Range;

use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_till, take_till1, take_while};
use nom::character::complete::{char, digit1, satisfy};
use nom::combinator::{all_consuming, eof, opt, peek, value, verify};
use nom::multi::many0;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Offset, Parser};

/// The longest line of input, in bytes, without its line ending.
pub const MAX_LINE: usize = 1 << 20;
/// Enough digits for any 64-bit command id.
const MAX_ID_DIGITS: usize = 20;

#[derive(Debug, PartialEq, Eq)]
pub enum ParsedLine<'a> {
    /// Nothing, or only a comment.
    Blank,
    /// GoGui's `# interrupt`.
    Interrupt,
    Request(Request<'a>),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Request<'a> {
    /// GTP's command id. Empty if there is none.
    pub id: &'a str,
    /// The command, in lower case. Empty if the line is only an id.
    pub name: String,
    /// The arguments, without their quotes.
    pub words: Vec<&'a str>,
    /// All that follows the name, as it was written.
    tail: &'a str,
    pub line: &'a str,
}

impl<'a> Request<'a> {
    /// The first `count` arguments as one text with its original spacing, such as an unquoted path with spaces.
    pub fn joined(&self, count: usize) -> &'a str {
        self.join(&self.words[..count])
    }

    /// All the arguments as the path of a file to write, and whether `--force` stands before or after it.
    pub fn output_path(&self) -> (&'a str, bool) {
        match &self.words[..] {
            ["--force", path @ ..] | [path @ .., "--force"] => (self.join(path), true),
            path => (self.join(path), false),
        }
    }

    fn join(&self, words: &[&'a str]) -> &'a str {
        match *words {
            [] => "",
            [only] => only,
            [first, .., last] => &self.tail[self.span(first).start..self.span(last).end],
        }
    }

    /// The range of an argument in `tail`, with its quotes. A bare argument follows whitespace, so a quote just
    /// before `word` must be its own.
    fn span(&self, word: &str) -> Range<usize> {
        let start = self.tail.offset(word);
        let quote = usize::from(self.tail[..start].ends_with(['"', '\'']));
        start - quote..start + word.len() + quote
    }

    /// The rest of the line as it was written, from argument `index` on, including any `#` and what follows it.
    pub fn verbatim_from(&self, index: usize) -> &'a str {
        self.words.get(index).map_or("", |word| &self.tail[self.tail.offset(word)..])
    }
}

/// Parses a line in GTP's grammar.
pub fn line(text: &str) -> ParsedLine<'_> {
    if interrupt(text).is_ok() {
        return ParsedLine::Interrupt;
    }
    match request(text) {
        Ok((_, request)) if !(request.id.is_empty() && request.name.is_empty()) => ParsedLine::Request(request),
        _ => ParsedLine::Blank,
    }
}

/// Splits a line at whitespace, for dialects that have no ids, quotes or comments.
pub fn plain(text: &str) -> Request<'_> {
    let (name, tail) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    Request { id: "", name: name.to_ascii_lowercase(), words: tail.split_whitespace().collect(), tail, line: text }
}

/// Parses a line that is too long or is not text, so that its refusal can carry its id.
pub fn faulty(text: &str) -> Request<'_> {
    Request { id: leading_id(text).map_or("", |(_, id)| id), ..plain(text) }
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || character.is_control()
}

fn ends_word(character: char) -> bool {
    is_separator(character) || character == '#'
}

fn separators(text: &str) -> IResult<&str, &str> {
    take_while(is_separator).parse(text)
}

fn word_end(text: &str) -> IResult<&str, ()> {
    peek(alt((value((), eof), value((), satisfy(ends_word))))).parse(text)
}

fn interrupt(text: &str) -> IResult<&str, ()> {
    value((), all_consuming((separators, char('#'), separators, tag_no_case("interrupt"), separators))).parse(text)
}

fn leading_id(text: &str) -> IResult<&str, &str> {
    delimited(separators, verify(digit1, |digits: &str| digits.len() <= MAX_ID_DIGITS), word_end).parse(text)
}

fn bare_word(text: &str) -> IResult<&str, &str> {
    take_till1(ends_word).parse(text)
}

/// A word in single or double quotes. There are no escapes, so that a Windows path can keep its backslashes.
fn quoted_word(text: &str) -> IResult<&str, &str> {
    let between = |quote| delimited(char(quote), take_till(move |character| character == quote), char(quote));
    terminated(alt((between('"'), between('\''))), word_end).parse(text)
}

fn request(text: &str) -> IResult<&str, Request<'_>> {
    let (tail, (id, name)) = (opt(leading_id), opt(preceded(separators, bare_word))).parse(text)?;
    let (comment, words) = many0(preceded(separators, alt((quoted_word, bare_word)))).parse(tail)?;
    Ok((
        comment,
        Request { id: id.unwrap_or(""), name: name.unwrap_or("").to_ascii_lowercase(), words, tail, line: text },
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Request<'_> {
        request(text).unwrap().1
    }

    #[test]
    fn ids_names_and_comments() {
        let request = parsed(" 12\tPLAY b  C4# why");
        assert_eq!((request.id, request.name.as_str(), &request.words[..]), ("12", "play", &["b", "C4"][..]));
        assert_eq!((parsed("4c").id, parsed("4c").name.as_str()), ("", "4c"));
        assert_eq!(line(" # interrupt "), ParsedLine::Interrupt);
        assert_eq!(line("# interrupt me"), ParsedLine::Blank);
    }

    #[test]
    fn paths_keep_their_spaces_and_backslashes() {
        assert_eq!(parsed(r#"load "C:\a #1.sgf" 2"#).words, [r"C:\a #1.sgf", "2"]);
        assert_eq!(parsed("load Bob's  night/1.sgf 2 # why").joined(2), "Bob's  night/1.sgf");
        for path in [r#""Big" game.sgf"#, "the 'big game'", r#"'' """#] {
            assert_eq!(parsed(&format!("save {path}")).joined(2), path);
        }
        assert_eq!(parsed("set game (;PB[#1];)").verbatim_from(1), "(;PB[#1];)");
    }
}
