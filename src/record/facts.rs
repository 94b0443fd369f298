//! What a table's columns, `Key: value` lines and the members of a JSON object say about a game.

use super::error::quote;
use super::info::is_placeholder;
use super::verdict::SEPARATORS;
use super::{Field, Hint, Info, Record, Verdict, date};
use crate::base::{Colour, GameKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    Moves,
    Board,
    Side,
    Field(Field),
    Discs(Colour),
    Result,
    /// The result in some files, and an evaluation in others.
    Score,
    Notes,
    Game,
    Size,
}

impl Fact {
    /// The fact that goes by `name`, whatever its case, spaces and punctuation.
    pub fn named(name: &str) -> Option<Fact> {
        const LONGEST: usize = 20;
        let mut letters = String::with_capacity(LONGEST);
        letters.extend(name.chars().filter(|letter| letter.is_alphanumeric()).take(LONGEST));
        Some(match letters.to_lowercase().as_str() {
            "moves" | "movelist" | "transcript" | "sequence" | "kifu" | "棋譜" | "棋谱" | "coups" | "züge" => {
                Fact::Moves
            }
            "board" | "position" | "obf" => Fact::Board,
            "side" | "turn" | "tomove" | "sidetomove" => Fact::Side,
            "black" | "blackplayer" | "blackname" | "playerblack" | "黒" => Fact::Field(Field::Black),
            "white" | "whiteplayer" | "whitename" | "playerwhite" | "白" => Fact::Field(Field::White),
            "blackrating" | "blackelo" => Fact::Field(Field::BlackRating),
            "whiterating" | "whiteelo" => Fact::Field(Field::WhiteRating),
            "event" | "tournament" => Fact::Field(Field::Event),
            "round" => Fact::Field(Field::Round),
            "site" | "place" => Fact::Field(Field::Site),
            "date" | "year" => Fact::Field(Field::Date),
            "blackdisks" | "blackdiscs" | "blackscore" => Fact::Discs(Colour::Black),
            "whitedisks" | "whitediscs" | "whitescore" => Fact::Discs(Colour::White),
            "result" | "winner" | "outcome" | "結果" | "结果" => Fact::Result,
            "score" | "finalscore" => Fact::Score,
            "notes" | "note" | "memo" | "comment" | "comments" => Fact::Notes,
            "game" => Fact::Game,
            "size" | "boardsize" => Fact::Size,
            _ => return None,
        })
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Facts {
    info: Info,
    discs: [String; 2],
    results: Vec<String>,
    score: String,
    comment: String,
    hint: Hint,
}

impl Facts {
    pub fn set(&mut self, fact: Fact, value: &str) {
        let value = value.trim();
        match fact {
            Fact::Field(field) => self.info.set(field, value),
            Fact::Discs(colour) => value.clone_into(&mut self.discs[colour.index()]),
            Fact::Result => {
                self.results.extend((!value.is_empty() && self.results.len() < 2).then(|| value.to_owned()))
            }
            Fact::Score => value.clone_into(&mut self.score),
            Fact::Notes => super::add_paragraph(&mut self.comment, value),
            Fact::Game => self.hint.kind = GameKind::from_name(value),
            Fact::Size => self.hint.size = size(value),
            Fact::Moves | Fact::Board | Fact::Side => {}
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Facts::default()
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

    /// The board that they name, or else the one of `hint`.
    pub fn board_or(&self, hint: Hint) -> Hint {
        Hint { kind: self.hint.kind.or(hint.kind), size: self.hint.size.or(hint.size) }
    }

    pub fn add_to(self, record: &mut Record) {
        record.info = self.info;
        record.add_comment(0, &self.comment);
        // `3/4/2026` may be in March or April, and a spreadsheet's `46092` counts from one of two days.
        let is_ambiguous = |day: &&str| !date::is_iso(day) && !day.contains(char::is_alphabetic);
        if let Some(day) = record.info.get(Field::Date).filter(is_ambiguous).map(quote) {
            record.notes.push(format!("the date {day} is ambiguous, and is kept as written; write it as 2026-03-11"));
        }
        self.results.iter().rev().for_each(|written| record.read_result(written));
        let is_pair = self.score.contains(|letter| SEPARATORS.contains(letter));
        let counted = is_pair.then(|| Verdict::read(&self.score, [None; 2])).flatten();
        let counted = counted.or_else(|| counted_result(&self.discs, record));
        record.info.verdict = match (record.info.verdict, counted) {
            // Counts may leave out the empty cells, so the board has the better margin.
            (written, Some(counted)) if Some(counted.outcome) == record.game.outcome() => written,
            (Some(written), Some(counted)) if written == Verdict::plain(counted.outcome) => Some(counted),
            (written, counted) => written.or(counted),
        };
    }
}

/// The result by each side's discs. Egaroucid has -1 for those of an unfinished game.
fn counted_result(discs: &[String; 2], record: &mut Record) -> Option<Verdict> {
    let count = |text: &String| text.parse::<f64>().ok();
    if let Some(unread) = discs.iter().find(|text| count(text).is_none() && !is_placeholder(text)) {
        record.notes.push(format!("{} is not a number of discs", quote(unread)));
    }
    let (black, white) = (count(&discs[0])?, count(&discs[1])?);
    (black.min(white) >= 0.0).then(|| Verdict::read(&format!("{black}-{white}"), [None; 2]))?
}

/// `13`, `13.0` or `13x13`.
pub fn size(text: &str) -> Option<usize> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let width = Some(width.trim()).filter(|&width| width == height.trim())?;
    width.strip_suffix(".0").unwrap_or(width).parse().ok()
}
