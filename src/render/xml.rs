//! Escapes text for SVG, HTML and JUnit XML.

/// `text` for use between tags or in a quoted attribute.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        match letter {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\'' | '\n' => escaped += &format!("&#{};", u32::from(letter)),
            // Replace with a space: XML forbids most control characters and these two non-characters, and a terminal
            // would act on the control characters that XML allows.
            '\0'..='\x1f' | '\x7f'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
            _ => escaped.push(letter),
        }
    }
    escaped
}
