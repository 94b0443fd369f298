//! A game that is being read line by line, and whether the next line belongs to it.

use super::guess::{Moves, opening_length};
use super::line::Line;
use super::spelling::Spelling;
use crate::base::GameKind;
use crate::record::error::{Failure, Fault, Place};
use crate::record::facts::Facts;
use crate::record::reader::Found;
use crate::record::script::Step;
use crate::record::{Hint, Loss, Record, prose};

pub struct Finished {
    pub found: Found,
    /// It is so short that it may be a heading or a remark.
    pub is_doubtful: bool,
}

/// Where a game's start came from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Moves,
    Label,
    Board { is_closed: bool },
}

/// A game that later lines may add to.
pub struct Draft {
    pub origin: Origin,
    hint: Hint,
    pub moves: Moves,
    /// Each line's offset in the text of `moves`, and its number in the file.
    lines: Vec<(usize, usize)>,
    /// No line has had more than a move by each side.
    pub is_column: bool,
    is_wordy: bool,
    is_numbered: bool,
    has_other_text: bool,
    /// Other text has come after some of its moves.
    pub is_interrupted: bool,
    game: Result<Record, Fault>,
    pub facts: Option<Box<Facts>>,
    pub notes: Vec<String>,
    /// The first line that was joined to it, though it may be another game.
    wrapped_at: Option<usize>,
    /// Its first line has moves run together, as no remark has.
    is_run: bool,
    /// Each line as a game of its own, for as long as each is one that flipsix could have written. The lines
    /// `d3c3` and `c4c5` are then two games, although they also make one.
    pub apart: Vec<Record>,
}

impl Draft {
    pub fn new(line: &Line<'_>, number: usize, hint: Hint, facts: Option<Facts>) -> Draft {
        let (moves, hint) =
            (Moves::default().followed_by(line), facts.as_ref().map_or(hint, |facts| facts.board_or(hint)));
        let game = line.fault.clone().map_or_else(|| moves.replay(hint), Err);
        let is_written =
            |record: &&Record| line.is_short() && line.is_as_written() && record.game.kind() == GameKind::Reversi;
        Draft {
            origin: Origin::Moves,
            hint,
            wrapped_at: None,
            is_run: line.is_run(),
            apart: game.iter().filter(is_written).filter(|_| facts.is_none()).cloned().collect(),
            game,
            moves,
            lines: vec![(0, number)],
            is_column: line.is_short(),
            is_wordy: line.is_wordy(),
            is_numbered: line.number.is_some(),
            has_other_text: line.has_other_text(),
            is_interrupted: false,
            facts: facts.map(Box::new),
            notes: Vec::new(),
        }
    }

    /// A failure at line `number`. It stays open, so that `Key: value` lines after it go to no other game.
    pub fn refusal(cause: String, number: usize, facts: Facts) -> Draft {
        let line = Line { fault: Some(Fault::new(0, cause)), ..Line::default() };
        Draft { is_column: false, ..Draft::new(&line, number, Hint::default(), Some(facts)) }
    }

    pub fn from_start(mut record: Record, origin: Origin, number: usize) -> Draft {
        Draft {
            origin,
            hint: Hint::default(),
            moves: Moves::from_start(*record.game.start()),
            lines: vec![(0, number)],
            is_column: true,
            is_wordy: false,
            is_numbered: false,
            has_other_text: false,
            is_interrupted: false,
            facts: None,
            wrapped_at: None,
            is_run: false,
            apart: Vec::new(),
            notes: std::mem::take(&mut record.notes),
            game: Ok(record),
        }
    }

    pub fn with(&self, line: &Line<'_>) -> Result<Record, Fault> {
        self.moves.clone().followed_by(line).replay(self.hint)
    }

    /// Takes the next line, as a game `alone`.
    pub fn set_apart(&mut self, mut alone: Draft) {
        if self.apart.is_empty() || alone.apart.is_empty() {
            self.apart.clear();
        } else {
            self.apart.append(&mut alone.apart);
        }
    }

    pub fn extend(&mut self, line: &Line<'_>, number: usize) {
        self.is_column &= line.is_short();
        self.has_other_text |= line.has_other_text();
        // Any stones are legal in Connect6, and in Reversi a few moves of a mistyped game may be so by chance.
        let is_guess = || match self.kind() {
            Some(GameKind::Connect6) => !self.moves.has_reversi_spelling,
            _ => line.steps.len() < 6 && prose::check(&line.text).is_err() || opening_length(&line.steps) > 3,
        };
        if !self.is_column && !self.moves.is_empty() && line.number.is_none() && (self.is_interrupted || is_guess()) {
            self.wrapped_at.get_or_insert(number);
        }
        // The rest of a bad game is only passed over.
        let Ok(old) = &mut self.game else { return };
        let (offset, comments) = (self.moves.text_length(), std::mem::take(&mut old.comments));
        self.lines.push((offset, number));
        self.moves = std::mem::take(&mut self.moves).followed_by(line);
        let fault = line.fault.clone().map(|fault| Fault { at: offset, ..fault });
        self.game = fault.map_or_else(|| self.moves.replay(self.hint), Err).map(|new| Record { comments, ..new });
    }

    pub fn kind(&self) -> Option<GameKind> {
        self.game.as_ref().ok().map(|record| record.game.kind())
    }

    pub fn is_refusal(&self) -> bool {
        self.game.is_err() && self.moves.is_empty()
    }

    pub fn is_over(&self) -> bool {
        self.game.as_ref().is_ok_and(|record| record.game.outcome().is_some())
    }

    /// Whether `line` holds the first moves after a start that was given.
    fn begins_with(&self, line: &Line<'_>, alone: &Draft) -> bool {
        let Origin::Board { is_closed } = self.origin else { return true };
        let is_custom = self.game.as_ref().is_ok_and(Record::has_custom_start);
        match self.with(line) {
            // Almost any line is legal in Connect6, so its spelling has to fit too.
            Ok(_) if self.kind() == Some(GameKind::Connect6) && line.has_reversi_spelling => alone.game.is_err(),
            Ok(_) => !(is_closed && is_custom && alone.game.is_ok()),
            Err(_) => line.steps.len() >= 2 && !alone.moves.opens_a_game() && alone.game.is_err(),
        }
    }

    /// Whether `line` belongs to this game. `alone` is that line as a game of its own.
    pub fn goes_on_with(&self, line: &Line<'_>, alone: &Draft) -> bool {
        if self.is_refusal() {
            return false;
        } else if self.origin != Origin::Moves && self.moves.is_empty() {
            return self.begins_with(line, alone);
        }
        // On a long line, a number may count games as well as moves.
        if let Some(number) = line.number.filter(|&number| number == 1 || line.is_short()) {
            return number > 1;
        }
        let (opens, is_column) = (alone.moves.opens_a_game(), self.is_column && line.is_short());
        let is_wrapped = self.lines.len() > 1 || line.number.is_some();
        let game = match &self.game {
            _ if is_column && !opens => return true,
            _ if self.is_over() || !is_column && !self.is_numbered && line.follows_debris() => return false,
            Ok(_) if opens && alone.game.is_ok() && !line.is_short() => return false,
            Ok(record) => &record.game,
            Err(_) if line.steps.len() == 2 && !alone.apart.is_empty() => return false,
            Err(_) if is_column => return alone.moves.points().next() != self.moves.points().next(),
            Err(_) => return !opens && is_wrapped,
        };
        match (self.with(line), game.kind()) {
            (Ok(_), _) if is_column => true,
            (Ok(joined), _) if opens => joined.game.outcome().is_some() || is_wrapped || alone.game.is_err(),
            // Almost any line is legal in Connect6, so only a game that opened as usual may wrap.
            (Ok(_), GameKind::Connect6) => {
                let is_alike = self.moves.has_reversi_spelling || line.spelling() == Spelling::Capitals;
                self.moves.opens_a_game() && self.hint.kind.is_none() && is_alike
            }
            (Ok(_), GameKind::Reversi) => true,
            // The line is wrong either way. Two moves that fit show which game the slip is in.
            (Err(fault), GameKind::Reversi) => {
                let fits = |second: &Step| fault.at > self.moves.text_length() + second.span.start;
                alone.game.is_err() && (!opens && is_wrapped || line.steps.get(1).is_some_and(fits))
            }
            (Err(_), GameKind::Connect6) => false,
        }
    }

    pub fn finish(self) -> Finished {
        let convincing = if self.is_wordy && !self.is_run { 6 } else { 2 };
        let is_doubtful =
            self.origin == Origin::Moves && self.facts.is_none() && self.moves.points().nth(convincing - 1).is_none();
        let found = match self.game {
            Ok(mut record) => {
                record.notes.extend(self.notes);
                record.dropped.add_if(self.has_other_text, Loss::OtherText);
                // An end that comes with the last move confirms that the lines are one game.
                if let Some(line) = self.wrapped_at.filter(|_| record.game.outcome().is_none()) {
                    let label = format!("# {} {}", record.game.kind(), record.game.size());
                    record
                        .notes
                        .push(format!("line {line} was read as more of this game; a line {label:?} starts another"));
                }
                self.facts.into_iter().for_each(|facts| facts.add_to(&mut record));
                Ok(record)
            }
            Err(fault) => {
                let line = self.lines.iter().rfind(|&&(offset, _)| offset <= fault.at).map_or(1, |&(_, line)| line);
                let guesses: String = self.notes.iter().map(|note| format!(" ({note})")).collect();
                Err(Failure::Game(Place::Line(line), fault.cause + &guesses))
            }
        };
        Finished { found, is_doubtful }
    }
}
