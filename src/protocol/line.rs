//! A line of input, and what can be wrong with one.

/// The longest line, without its ending: bytes in UTF-8, code units in UTF-16.
pub const MAX_LINE: usize = 1 << 20;
/// How much of a faulty line is kept: enough for its id.
pub const KEPT_BYTES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    TooLong,
    NotText,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RawLine {
    /// Only the start, if the line has a fault.
    pub text: String,
    pub fault: Option<Fault>,
}

impl RawLine {
    pub fn new(text: &str, fault: Option<Fault>) -> RawLine {
        // Files that were joined have a byte-order mark on later lines too.
        let text = text.trim_start_matches('\u{feff}');
        let text = if fault.is_some() { text.chars().take(KEPT_BYTES).collect() } else { text.to_owned() };
        RawLine { text, fault }
    }
}
