//! Formats the parts of a result that all output formats share. Control characters in an engine's output are escaped.

use super::results::{TestFailure, TestResult};

/// How much of one reply is shown, in characters.
const MAX_SHOWN_CHARS: usize = 2000;

/// Truncates `text`, and escapes the characters that a terminal would obey or that XML cannot hold.
pub fn printable(text: &str) -> String {
    let start: String = text.chars().take(MAX_SHOWN_CHARS).collect();
    escaped(&start) + if start.len() < text.len() { " [cut]" } else { "" }
}

pub fn escaped(text: &str) -> String {
    let escape = |text: String, letter: char| text.replace(letter, &letter.escape_default().to_string());
    ['\t', '\u{feff}', '\u{fffe}', '\u{ffff}'].into_iter().fold(crate::base::printable(text).into_owned(), escape)
}

fn location(suite: &str, line: usize) -> String {
    if line == 0 { suite.to_owned() } else { format!("{suite}:{line}") }
}

pub fn title(suite: &str, result: &TestResult) -> String {
    printable(format!("{} {}", location(suite, result.line), result.name).trim_end()).replace('\n', " ")
}

/// The body of a failure's report: the suite that reproduces it if there is one, or else a table of its fields.
pub fn details(suite: &str, failure: &TestFailure) -> String {
    if let Some(suite) = &failure.suite {
        return escaped(suite);
    }
    let field = |name: &str, text: &str| {
        let text = if text.is_empty() { "(nothing)" } else { text };
        format!("  {name:9} {}\n", printable(text).replace('\n', "\n            "))
    };
    [
        field("at:", &format!("{suite}:{}", failure.line)),
        field("problem:", &failure.problem.to_string()),
        field("command:", &failure.command),
        field("expected:", &failure.expected),
        field("actual:", &failure.actual),
    ]
    .concat()
}
