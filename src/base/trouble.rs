//! What the program tells its user when something goes wrong.

/// The status that a shell reports for a program that Ctrl-C ended.
pub const INTERRUPTED: u8 = 130;
/// The status that a shell reports for a program that wrote to a closed pipe.
pub const CLOSED_PIPE: u8 = 141;

/// At most `most` characters of untrusted text, in quotes and safe to print on one line.
pub fn quoted(text: &str, most: usize) -> String {
    let start: String = text.chars().take(most).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}
