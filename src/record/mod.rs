//! Game records: readers that tell the format from the content, and writers.
//!
//! A [`Reader`] streams a file of any length. `source` decodes it, `split` cuts out one game at a
//! time, the format's module parses that into a `script` of moves, and the rules replay the script.

mod championship;
mod date;
mod error;
mod facts;
mod fen;
mod file;
mod format;
#[cfg(fuzzing)]
pub mod fuzzing;
mod ggf;
mod info;
mod json;
mod loss;
mod obf;
mod pgn;
mod plain;
mod position;
mod reader;
pub(crate) mod results;
mod script;
mod sgf;
mod source;
mod split;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod transcript;
mod tree;
mod variations;
mod wthor;

use std::collections::BTreeMap;

pub use error::RecordError;
pub(crate) use fen::{read as read_fen, write as write_fen};
pub use file::{is_collection, load, parse, parse_position, replace, save, text_of};
pub use format::Format;
pub use info::{Field, Info, Verdict};
pub use loss::{Loss, Losses};
pub use position::{lacks_rows, starts_a_board};
pub use reader::{Hint, Reader};
pub use sgf::{Annotation, to_annotated_sgf, to_sgf};
pub use syntax::cell_name;
pub use variations::Node;

use crate::base::Move;
use crate::game::{Game, Position};

/// A game, and what a file says about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub game: Game,
    pub info: Info,
    /// By the number of moves before them, passes included.
    pub comments: BTreeMap<usize, String>,
    /// What a problem file expects of the final position.
    pub expected: Option<Expected>,
    /// What the file held and a record does not.
    pub dropped: Losses,
    /// How many discs or stones at the start the players did not choose.
    pub prescribed: usize,
    variations: variations::Variations,
    notes: Vec<String>,
}

/// The stored answer to a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expected {
    /// Reversi: the final disc difference for the side to move, after each of these moves.
    Scores(Vec<(Move, i32)>),
    /// Connect6: the side to move has a forced win.
    Win,
}

impl Record {
    pub fn new(game: Game) -> Record {
        Record {
            game,
            info: Info::default(),
            comments: BTreeMap::new(),
            expected: None,
            dropped: Losses::default(),
            prescribed: 0,
            variations: Default::default(),
            notes: Vec::new(),
        }
    }

    /// What the reader had to guess, such as the side to move. Show these to the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// This record's names and comments on `game`, which was played on or taken back since. Comments
    /// on moves that are gone go with them, and the stored result holds only for the same moves.
    pub fn with_game(&self, game: &Game) -> Record {
        if game.start() != self.game.start() {
            return Record::new(game.clone());
        }
        let (old, new) = (self.game.history(), game.history());
        let shared = old.iter().zip(new).take_while(|(old, new)| old.played == new.played).count();
        let mut record = Record { game: game.clone(), ..self.clone() };
        record.comments.retain(|&plies, _| plies <= shared);
        record.prescribed = self.prescribed.min(new[..shared].iter().filter(|ply| ply.played != Move::Pass).count());
        if shared != old.len().max(new.len()) {
            record.info.verdict = None;
            record.expected = None;
        }
        record
    }

    /// Adds a paragraph to the comment after `plies` moves.
    pub fn add_comment(&mut self, plies: usize, text: &str) {
        if text.contains(|letter: char| !is_blank(letter)) {
            add_paragraph(self.comments.entry(plies).or_default(), text);
        }
    }

    /// The stored result, completed from the board where the game was played out.
    pub fn verdict(&self) -> Option<Verdict> {
        match (self.info.verdict, Verdict::of(self.game.position())) {
            (Some(stored), Some(played)) if stored == Verdict::plain(played.outcome) => Some(played),
            (stored, played) => stored.or(played),
        }
    }

    /// The result, or else the side to move.
    pub fn state(&self) -> String {
        let to_move = || format!("{} to move", self.game.position().side().title());
        self.verdict().map_or_else(to_move, |verdict| verdict.to_string())
    }

    fn has_custom_start(&self) -> bool {
        Position::new(self.game.kind(), self.game.size()).as_ref() != Ok(self.game.start())
    }
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || letter.is_control()
}

fn add_paragraph(comment: &mut String, text: &str) {
    for line in text.trim_matches(is_blank).lines() {
        comment.extend((!comment.is_empty()).then_some('\n'));
        comment.push_str(line.replace(char::is_control, " ").trim_end());
    }
}
