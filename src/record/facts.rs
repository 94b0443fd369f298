//! What a table's columns, `Key: value` lines and the members of a JSON object say about a game.

use super::{Field, Hint, Info, Loss, Record, Verdict, pgn, sgf};
use crate::base::{Colour, GameKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    Moves,
    Board,
    Side,
    Field(Field),
    Discs(Colour),
    Result,
    Notes,
    Game,
    Size,
}

impl Fact {
    /// The fact that goes by `name`, whatever its case, spaces and punctuation.
    pub fn named(name: &str) -> Option<Fact> {
        const LONGEST: usize = 20;
        let letters = name.chars().filter(|letter| letter.is_alphanumeric()).take(LONGEST);
        Some(match letters.flat_map(char::to_lowercase).collect::<String>().as_str() {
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
            "result" => Fact::Result,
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
    discs: [Option<u16>; 2],
    result: String,
    comment: String,
    hint: Hint,
}

impl Facts {
    pub fn set(&mut self, fact: Fact, value: &str) {
        let value = value.trim();
        match fact {
            Fact::Field(field) => self.info.set(field, value),
            Fact::Discs(colour) => self.discs[colour.index()] = value.parse().ok(),
            Fact::Result => value.clone_into(&mut self.result),
            Fact::Notes => super::add_paragraph(&mut self.comment, value),
            Fact::Game => self.hint.kind = GameKind::from_name(value),
            Fact::Size => self.hint.size = size(value),
            Fact::Moves | Fact::Board | Fact::Side => {}
        }
    }

    pub fn has_names(&self) -> bool {
        [Field::Black, Field::White].into_iter().any(|side| self.info.get(side).is_some())
    }

    /// The board that they name, or else the one of `hint`.
    pub fn board_or(&self, hint: Hint) -> Hint {
        Hint { kind: self.hint.kind.or(hint.kind), size: self.hint.size.or(hint.size) }
    }

    pub fn add_to(self, record: &mut Record) {
        record.info = self.info;
        record.add_comment(0, &self.comment);
        let written = pgn::verdict(&self.result).or_else(|| sgf::verdict(&self.result));
        let counted = match self.discs {
            [Some(black), Some(white)] if black > 0 || white > 0 => {
                Verdict::from_lead(f64::from(black) - f64::from(white))
            }
            _ => None,
        };
        // Counts may leave out the empty cells, so the board has the better margin.
        let counted = counted.filter(|counted| Some(counted.outcome) != record.game.outcome());
        record.info.verdict = written.or(counted);
        record.dropped.add_if(written.is_none() && self.result.contains(char::is_alphanumeric), Loss::Result);
    }
}

/// `13`, `13.0` or `13x13`.
pub fn size(text: &str) -> Option<usize> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let width = Some(width.trim()).filter(|&width| width == height.trim())?;
    width.strip_suffix(".0").unwrap_or(width).parse().ok()
}
