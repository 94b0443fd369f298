//! Cleans the text of comments.

pub fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || letter.is_control()
}

/// Appends `text` to `comment` on a new line, with spaces for its control characters.
pub fn add_paragraph(comment: &mut String, text: &str) {
    for line in text.trim_matches(is_blank).lines() {
        comment.extend((!comment.is_empty()).then_some('\n'));
        comment.push_str(line.replace(char::is_control, " ").trim_end());
    }
}
