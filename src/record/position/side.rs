//! The side to move, in letters and in words.

use super::letters::{self, Family};
use crate::base::Colour;

const NAMES: [[&str; 13]; 2] = [
    ["black", "dark", "noir", "noirs", "schwarz", "zwart", "nero", "negras", "黒", "黒番", "黒先", "黑", "黑先"],
    ["white", "light", "blanc", "blancs", "weiss", "weiß", "wit", "bianco", "blancas", "白", "白番", "白先", "白方"],
];
const FILLERS: [&str; 13] =
    ["to", "move", "moves", "play", "plays", "turn", "side", "next", "is", "s", "it", "the", "player"];
/// A longer line is not searched for a side.
const LONGEST_LINE: usize = 200;

#[derive(Clone, Copy)]
pub enum Side {
    Named(Colour),
    /// `X` or `O`, which is whichever side it is on the board.
    Letter(Colour),
}

impl Side {
    pub fn of_word(word: &str) -> Option<Side> {
        let mut letters = word.chars();
        if let (Some((family, colour)), None) = (letters.next().and_then(letters::disc), letters.next()) {
            return Some(if family == Family::XO { Side::Letter(colour) } else { Side::Named(colour) });
        }
        let is_named = |colour: &Colour| NAMES[colour.index()].iter().any(|name| name.eq_ignore_ascii_case(word));
        Colour::BOTH.into_iter().find(is_named).map(Side::Named)
    }

    pub fn colour(self, is_swapped: bool) -> Colour {
        match self {
            Side::Letter(colour) if is_swapped => colour.opponent(),
            Side::Named(colour) | Side::Letter(colour) => colour,
        }
    }
}

pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letters::disc(letter).is_none())
        .filter(|word| !word.is_empty())
}

pub fn is_filler(word: &str) -> bool {
    FILLERS.iter().any(|filler| filler.eq_ignore_ascii_case(word))
}

/// The side of a line that says nothing else, or that has a phrase such as `Black to move` or `turn=white`.
pub fn of_line(text: &str) -> Option<Side> {
    if text.len() > LONGEST_LINE || words(text).all(|word| Side::of_word(word).is_none()) {
        return None;
    }
    let words: Vec<String> = words(text).map(str::to_lowercase).collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let mut others = words.iter().filter(|word| !is_filler(word));
    // A star alone is as likely to be a bullet or the result of a game.
    if let (Some(only), None) = (others.next(), others.next()) {
        return Side::of_word(only).filter(|_| *only != "*" || words.len() > 1 || text.trim() == "*");
    }
    (0..words.len()).find_map(|at| match words[at..] {
        [name, letter, "to", "move" | "play", ..] if Side::of_word(letter).is_some() => Side::of_word(name),
        [side, "to", "move" | "play", ..]
        | [side, "is", "to", "move" | "play", ..]
        | [side, "s", "turn" | "move", ..] => {
            Side::of_word(side).or_else(|| words.get(at + 3).and_then(|word| Side::of_word(word)))
        }
        ["turn" | "side", side, ..] => Side::of_word(side),
        _ => None,
    })
}
