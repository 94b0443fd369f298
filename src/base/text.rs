//! Other people's text in our messages.

/// At most `most` characters of untrusted text, in quotes and safe to print on one line.
pub fn quoted(text: &str, most: usize) -> String {
    let start: String = text.chars().take(most).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}
