//! A game's attributes, such as its players and result, from a table's columns, `Key: value` lines or the members of a
//! JSON object.

use super::comment::add_paragraph;
use super::error::quote;
use super::info::is_placeholder;
use super::verdict::read::SEPARATORS;
use super::{Field, GameInfo, Hint, Record, Verdict, date};
use crate::base::{Colour, GameKind};

/// What a column, a `Key: value` line or a JSON member holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    Moves,
    Board,
    Side,
    Field(Field),
    /// One side's final number of discs.
    Discs(Colour),
    Result,
    /// A `Score` column. It holds the result in some files and an evaluation in others, so it is read only if it is a
    /// pair such as `20-44`.
    Score,
    Notes,
    /// Reversi or Connect6.
    Game,
    Size,
}

impl Attribute {
    /// The attribute called `name`, ignoring case, spaces and punctuation.
    pub fn named(name: &str) -> Option<Attribute> {
        const MAX_NAME_CHARS: usize = 20;
        let mut letters = String::with_capacity(MAX_NAME_CHARS);
        letters.extend(name.chars().filter(|letter| letter.is_alphanumeric()).take(MAX_NAME_CHARS));
        Some(match letters.to_lowercase().as_str() {
            "moves" | "movelist" | "transcript" | "sequence" | "kifu" | "棋譜" | "棋谱" | "coups" | "züge" => {
                Attribute::Moves
            }
            "board" | "position" | "obf" => Attribute::Board,
            "side" | "turn" | "tomove" | "sidetomove" => Attribute::Side,
            "black" | "blackplayer" | "blackname" | "playerblack" | "黒" => Attribute::Field(Field::Black),
            "white" | "whiteplayer" | "whitename" | "playerwhite" | "白" => Attribute::Field(Field::White),
            "blackrating" | "blackelo" => Attribute::Field(Field::BlackRating),
            "whiterating" | "whiteelo" => Attribute::Field(Field::WhiteRating),
            "event" | "tournament" => Attribute::Field(Field::Event),
            "round" => Attribute::Field(Field::Round),
            "site" | "place" => Attribute::Field(Field::Site),
            "date" | "year" => Attribute::Field(Field::Date),
            "blackdisks" | "blackdiscs" | "blackscore" => Attribute::Discs(Colour::Black),
            "whitedisks" | "whitediscs" | "whitescore" => Attribute::Discs(Colour::White),
            "result" | "winner" | "outcome" | "結果" | "结果" => Attribute::Result,
            "score" | "finalscore" => Attribute::Score,
            "notes" | "note" | "memo" | "comment" | "comments" => Attribute::Notes,
            "game" => Attribute::Game,
            "size" | "boardsize" => Attribute::Size,
            _ => return None,
        })
    }
}

/// The attributes found so far for one game.
#[derive(Clone, Default, PartialEq)]
pub struct Attributes {
    info: GameInfo,
    discs: [String; 2],
    /// Up to two results as written, say from the columns `Result` and `Winner`. The first that is understood counts.
    results: Vec<String>,
    score: String,
    comment: String,
    hint: Hint,
}

impl Attributes {
    pub fn set(&mut self, attribute: Attribute, value: &str) {
        let value = value.trim();
        match attribute {
            Attribute::Field(field) => self.info.set(field, value),
            Attribute::Discs(colour) => value.clone_into(&mut self.discs[colour.index()]),
            Attribute::Result => {
                self.results.extend((!value.is_empty() && self.results.len() < 2).then(|| value.to_owned()))
            }
            Attribute::Score => value.clone_into(&mut self.score),
            Attribute::Notes => add_paragraph(&mut self.comment, value),
            Attribute::Game => self.hint.kind = GameKind::from_name(value),
            Attribute::Size => self.hint.size = size(value),
            Attribute::Moves | Attribute::Board | Attribute::Side => {}
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Attributes::default()
    }

    pub fn has(&self, field: Field) -> bool {
        self.info.get(field).is_some()
    }

    pub fn has_result(&self) -> bool {
        !self.results.is_empty()
    }

    pub fn has_names(&self) -> bool {
        self.has(Field::Black) || self.has(Field::White)
    }

    /// The game and size that the attributes give, with `hint` for whichever is missing.
    pub fn board_or(&self, hint: Hint) -> Hint {
        Hint { kind: self.hint.kind.or(hint.kind), size: self.hint.size.or(hint.size), ..hint }
    }

    pub fn add_to(self, record: &mut Record) {
        record.info = self.info;
        record.add_comment(0, &self.comment);
        // Warn of a date that is all numbers but not ISO: `3/4/2026` may be in March or April, and a spreadsheet's day
        // number, such as `46092`, has two possible epochs.
        let is_ambiguous = |day: &&str| !date::is_iso(day) && !day.contains(char::is_alphabetic);
        if let Some(day) = record.info.get(Field::Date).filter(is_ambiguous).map(quote) {
            record.notes.push(format!("the date {day} is ambiguous, and is kept as written; write it as 2026-03-11"));
        }
        self.results.iter().rev().for_each(|written| record.read_result(written));
        let is_pair = self.score.contains(|letter| SEPARATORS.contains(letter));
        let counted = is_pair.then(|| Verdict::read(&self.score, [None; 2])).flatten();
        let counted = counted.or_else(|| counted_result(&self.discs, record));
        record.info.verdict = match (record.info.verdict, counted) {
            // Ignore the disc counts if the game was played out to the same outcome. They may leave out the empty
            // cells, so `Record::verdict` gets a better margin from the final position.
            (written, Some(counted)) if Some(counted.outcome) == record.game.outcome() => written,
            (Some(written), Some(counted)) if written == Verdict::plain(counted.outcome) => Some(counted),
            (written, counted) => written.or(counted),
        };
    }
}

/// The result from Black's and White's disc counts. Egaroucid writes -1 for both in an unfinished game.
fn counted_result(discs: &[String; 2], record: &mut Record) -> Option<Verdict> {
    let count = |text: &String| text.parse::<f64>().ok();
    if let Some(unread) = discs.iter().find(|text| count(text).is_none() && !is_placeholder(text)) {
        record.notes.push(format!("{} is not a number of discs", quote(unread)));
    }
    let (black, white) = (count(&discs[0])?, count(&discs[1])?);
    (black.min(white) >= 0.0).then(|| Verdict::read(&format!("{black}-{white}"), [None; 2]))?
}

/// Parses a board size written as `13`, `13.0` or `13x13`.
pub fn size(text: &str) -> Option<usize> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let width = Some(width.trim()).filter(|&width| width == height.trim())?;
    width.strip_suffix(".0").unwrap_or(width).parse().ok()
}
