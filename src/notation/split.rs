//! Splits a list of moves, which may have no separators.

/// The spellings of a pass. The longest is first, so that `pass` is not read as `pa`.
const PASSES: [&str; 5] = ["pass", "pa", "ps", "pp", "--"];

/// Splits `f5d6c3`, `5f6d`, `K11,L11` or `K11 L11` into one word for each move, without parsing the words. Any spelling
/// of a pass becomes `pass`. Text that is not a list of moves comes back as one word, so that an error quotes it all.
pub fn split_moves(text: &str) -> Vec<&str> {
    let is_gap = |letter: char| letter.is_whitespace() || letter == ',';
    let (mut rest, mut moves) = (text.trim_start_matches(is_gap), Vec::new());
    while let Some((word, after)) = first_move(rest) {
        moves.push(word);
        rest = after.strip_prefix('-').filter(|next| first_move(next).is_some()).unwrap_or(after);
        rest = rest.trim_start_matches(is_gap);
    }
    if rest.is_empty() && !moves.is_empty() { moves } else { vec![text] }
}

fn first_move(text: &str) -> Option<(&str, &str)> {
    let bytes = text.as_bytes();
    let starts_with =
        |word: &&str| bytes.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()));
    if let Some(pass) = PASSES.into_iter().find(starts_with) {
        return Some(("pass", &text[pass.len()..]));
    }
    let digits = |from: usize| bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let letters = bytes.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let length = match (letters, digits(letters)) {
        (_, 0) => return None,
        (0, row) if bytes.get(row)?.is_ascii_alphabetic() => row + 1,
        // A column may have two letters, since GoGui calls the 26th `AA`.
        (1 | 2, row) => letters + row,
        _ => return None,
    };
    Some(text.split_at(length))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_are_split_however_they_are_joined() {
        for (text, moves) in [
            ("f5d6c3", "f5 d6 c3"),
            ("5f6d10c", "5f 6d 10c"),
            ("K11,L11", "K11 L11"),
            (" K11, L11 ", "K11 L11"),
            ("AA1B12", "AA1 B12"),
            ("f5-d6", "f5 d6"),
            ("c1PAe3--f4passp1", "c1 pass e3 pass f4 pass p1"),
            ("4c,", "4c"),
        ] {
            assert_eq!(split_moves(text).join(" "), moves);
        }
    }

    #[test]
    fn other_text_stays_whole() {
        for text in ["", ",", "resign", "f5d", "f5é6", "12", "part", "f5-"] {
            assert_eq!(split_moves(text), [text]);
        }
    }
}
