//! Untrusted text: decoding it, and printing it safely.

mod decode;
mod lines;

use std::borrow::Cow;

pub use decode::{Utf8Reader, decode_legacy};
pub use lines::{InputLine, LineFault, LineReader};

/// The first `max_chars` characters of untrusted text, in quotes and safe to print on one line.
pub fn quoted(text: &str, max_chars: usize) -> String {
    let start: String = text.chars().take(max_chars).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}

/// Untrusted text for a terminal. Line feeds and tabs stay; whatever else could move the cursor,
/// start an escape sequence or reorder the line is spelled out, as in `\u{1b}`.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |letter: char| {
        letter.is_control() && !matches!(letter, '\n' | '\t')
            || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let shown = |letter: char| if is_unsafe(letter) { letter.escape_default().to_string() } else { letter.into() };
    text.chars().map(shown).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(printable("Zoë\t先手\n"), "Zoë\t先手\n");
        assert_eq!(printable("\x1b[2J\r\u{9b}\x07\x7f\u{202e}"), r"\u{1b}[2J\r\u{9b}\u{7}\u{7f}\u{202e}");
    }
}
