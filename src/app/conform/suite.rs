//! What a suite is, whichever format it was read from.

use std::fmt;
use std::time::Duration;

use regex_lite::Regex;

pub struct Suite {
    /// The suite's path as the user gave it, or `NAME.suite` for a built-in one.
    pub name: String,
    pub cases: Vec<Case>,
}

/// Steps that share one engine process.
#[derive(Default)]
pub struct Case {
    pub name: String,
    pub line: usize,
    /// Added to the engine's command line.
    pub arguments: Vec<String>,
    /// Whether the case speaks a dialect without GTP framing (`@lines`), in which a command need not get a reply.
    pub plain_lines: bool,
    /// A built-in case is skipped, not failed, if the engine lacks a command, dialect or flag that it needs.
    pub is_built_in: bool,
    pub steps: Vec<CaseStep>,
}

pub struct CaseStep {
    pub line: usize,
    pub action: Action,
    /// Set if the step is a `#?` check of a regression file. Such a test is reported on its own, and a wrong answer
    /// does not end the case.
    pub test: Option<RegressionTest>,
}

pub struct RegressionTest {
    pub name: String,
    pub known_to_fail: bool,
}

pub enum Action {
    /// A line to send. It must get a GTP reply unless the case has `plain_lines`.
    Command(String),
    Bytes(Vec<u8>),
    CloseInput,
    Expect(Expectation),
    /// From here on, drop the engine's output lines that match.
    Ignore(TextMatcher),
    /// Skip the case unless the engine lists this command.
    Requires(String),
    Timeout(Duration),
}

pub enum Expectation {
    /// A GTP reply: `=` if `success`, else `?`.
    Reply {
        success: bool,
        text: TextMatcher,
    },
    Line(TextMatcher),
    /// Any lines, and then one that matches.
    Until(TextMatcher),
    /// No more output, and this exit code.
    Exit(i32),
}

/// What a reply's text or a line must match.
pub enum TextMatcher {
    Any,
    /// Exact, except that `…` stands for any text.
    Literal(String),
    /// A regular expression. It is compiled at each use and not stored, since a few bytes of source can compile to
    /// megabytes.
    Pattern {
        source: String,
        negated: bool,
    },
}

impl TextMatcher {
    /// A regular expression for the whole text, in which `.` matches a line break too.
    pub fn pattern(source: &str, negated: bool) -> anyhow::Result<TextMatcher> {
        // The source is also compiled alone, since wrapping it in a group would make `a)(b` valid.
        Regex::new(source).and_then(|_| anchored(source)).map_err(|error| anyhow::anyhow!("bad pattern: {error}"))?;
        Ok(TextMatcher::Pattern { source: source.to_owned(), negated })
    }

    pub fn matches(&self, actual: &str) -> bool {
        match self {
            TextMatcher::Any => true,
            TextMatcher::Literal(literal) => matches_with_wildcards(literal, actual),
            TextMatcher::Pattern { source, negated } => {
                anchored(source).is_ok_and(|anchored| anchored.is_match(actual) != *negated)
            }
        }
    }
}

fn anchored(source: &str) -> Result<Regex, regex_lite::Error> {
    Regex::new(&format!("(?s)\\A(?:{source})\\z"))
}

fn matches_with_wildcards(literal: &str, actual: &str) -> bool {
    let mut pieces = literal.split('…');
    let Some(rest) = pieces.next().and_then(|first| actual.strip_prefix(first)) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)).is_some_and(|rest| rest.ends_with(last))
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mark, text) = match self {
            Expectation::Reply { success: true, text: TextMatcher::Any } => return f.write_str("any success"),
            Expectation::Reply { success: false, text: TextMatcher::Any } => return f.write_str("any error"),
            Expectation::Exit(code) => return write!(f, "no more output, and exit code {code}"),
            Expectation::Reply { success, text } => (if *success { "=" } else { "?" }, text),
            Expectation::Line(text) => ("<", text),
            Expectation::Until(text) => ("@until <", text),
        };
        match text {
            TextMatcher::Literal(literal) if !literal.is_empty() => {
                write!(f, "{mark}{}{literal}", if literal.starts_with('\n') { "" } else { " " })
            }
            TextMatcher::Pattern { source, negated } => {
                write!(f, "{mark}{}~ {source}", if *negated { "!" } else { "" })
            }
            _ => f.write_str(mark),
        }
    }
}

/// Splits a GTP command into its numeric id, which may be empty, and the rest.
pub fn split_id(command: &str) -> (&str, &str) {
    let command = command.trim_start();
    let (word, rest) = command.split_once([' ', '\t']).unwrap_or((command, ""));
    if word.bytes().all(|byte| byte.is_ascii_digit()) { (word, rest.trim_start()) } else { ("", command) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ellipsis_stands_for_any_text_and_the_rest_is_exact() {
        for (literal, actual) in [("", ""), ("a.b", "a.b"), ("…", ""), ("n=… t=…", "n=5 t=1\n2"), ("a…a", "aa")]
        {
            assert!(matches_with_wildcards(literal, actual), "{literal} {actual}");
        }
        for (literal, actual) in [("", "a"), ("a.b", "axb"), ("a", "ab"), ("a…a", "a"), ("…b…c…", "cb")] {
            assert!(!matches_with_wildcards(literal, actual), "{literal} {actual}");
        }
    }

    #[test]
    fn a_pattern_must_match_the_whole_text() {
        let pattern = TextMatcher::pattern("A1|B2", false).unwrap();
        assert!(
            pattern.matches("B2") && !pattern.matches("A10") && !pattern.matches("xB2") && !pattern.matches("B2\nC3")
        );
        assert!(TextMatcher::pattern("A1|B2", true).unwrap().matches("A10"));
        assert!(TextMatcher::pattern("a)(b", false).is_err());
    }
}
