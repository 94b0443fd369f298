//! The side to move, in letters and in words.

use super::letters::{self, Alphabet};
use crate::base::Colour;

const NAMES: [[&str; 13]; 2] = [
    ["black", "dark", "noir", "noirs", "schwarz", "zwart", "nero", "negras", "黒", "黒番", "黒先", "黑", "黑先"],
    ["white", "light", "blanc", "blancs", "weiss", "weiß", "wit", "bianco", "blancas", "白", "白番", "白先", "白方"],
];
/// Words that may surround a side's name, as in `Black to move`.
const FILLERS: [&str; 13] =
    ["to", "move", "moves", "play", "plays", "turn", "side", "next", "is", "s", "it", "the", "player"];
/// A longer line is not searched for a side.
const MAX_LINE_BYTES: usize = 200;

#[derive(Clone, Copy)]
pub enum SideToMove {
    Named(Colour),
    /// The letter `X` or `O`, with the colour that it has in OBF, where `X` is Black. The colour is reversed for a
    /// board drawn as by `showboard`, where `o` is Black.
    Letter(Colour),
}

impl SideToMove {
    pub fn of_word(word: &str) -> Option<SideToMove> {
        let mut letters = word.chars();
        if let (Some((alphabet, colour)), None) = (letters.next().and_then(letters::disc), letters.next()) {
            return Some(if alphabet == Alphabet::XO { SideToMove::Letter(colour) } else { SideToMove::Named(colour) });
        }
        let is_named = |colour: &Colour| NAMES[colour.index()].iter().any(|name| name.eq_ignore_ascii_case(word));
        Colour::BOTH.into_iter().find(is_named).map(SideToMove::Named)
    }

    pub fn colour(self, is_swapped: bool) -> Colour {
        match self {
            SideToMove::Letter(colour) if is_swapped => colour.opponent(),
            SideToMove::Named(colour) | SideToMove::Letter(colour) => colour,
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

/// The side to move in a line that names a side and nothing else, or has a phrase such as `Black to move` or
/// `turn=white`.
pub fn of_line(text: &str) -> Option<SideToMove> {
    if text.len() > MAX_LINE_BYTES || words(text).all(|word| SideToMove::of_word(word).is_none()) {
        return None;
    }
    let words: Vec<String> = words(text).map(str::to_lowercase).collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let mut others = words.iter().filter(|word| !is_filler(word));
    // A line with one word besides fillers may name a side. A `*` with only punctuation round it does not: it is as
    // likely to be a bullet, or PGN's result for an unfinished game.
    if let (Some(only), None) = (others.next(), others.next()) {
        return SideToMove::of_word(only).filter(|_| *only != "*" || words.len() > 1 || text.trim() == "*");
    }
    (0..words.len()).find_map(|at| match words[at..] {
        [name, letter, "to", "move" | "play", ..] if SideToMove::of_word(letter).is_some() => SideToMove::of_word(name),
        [side, "to", "move" | "play", ..]
        | [side, "is", "to", "move" | "play", ..]
        | [side, "s", "turn" | "move", ..] => {
            SideToMove::of_word(side).or_else(|| words.get(at + 3).and_then(|word| SideToMove::of_word(word)))
        }
        ["turn" | "side", side, ..] => SideToMove::of_word(side),
        _ => None,
    })
}
