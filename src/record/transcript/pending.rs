//! A transcript that is being read line by line, and the heuristics for whether the next line continues it.

use super::infer::Transcript;
use super::line::MoveLine;
use super::opening::opening_length;
use super::spelling::CellSpelling;
use crate::base::GameKind;
use crate::record::attributes::Attributes;
use crate::record::error::{Location, ParseError, ReadFailure};
use crate::record::move_list::ParsedMove;
use crate::record::{Hint, Loss, Record, prose};

pub struct FinishedGame {
    pub found: Result<Record, ReadFailure>,
    /// The game is so short that it may be a heading or a remark.
    pub is_doubtful: bool,
}

/// Where a game's start position came from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StartSource {
    /// It is inferred from the moves.
    Moves,
    /// A line such as `# connect6 13` gave it.
    Label,
    /// A written board gave it. `is_closed` says that a semicolon followed the board, as in OBF.
    Board { is_closed: bool },
}

/// A game that later lines may add to.
pub struct PendingGame {
    pub start_source: StartSource,
    hint: Hint,
    pub transcript: Transcript,
    /// Each line's offset in the text of `transcript`, and its number in the file.
    lines: Vec<(usize, usize)>,
    /// No line has had more than two moves, as on a score sheet.
    pub is_column: bool,
    /// The first line has at least as many other words as moves.
    is_mostly_words: bool,
    /// The first line starts with a number.
    is_numbered: bool,
    has_other_text: bool,
    /// A line of prose has come since the game began.
    pub is_interrupted: bool,
    game: Result<Record, ParseError>,
    pub attributes: Option<Box<Attributes>>,
    pub notes: Vec<String>,
    /// The number of the first line that was joined to this game on a guess, and may really start another game.
    wrapped_at: Option<usize>,
    /// Whether the first line starts its moves without gaps, as in `f5d6c3`, which a remark would not do.
    is_run: bool,
    /// Each line read as a game of its own. This is kept only while every line is a Reversi game of one or two moves in
    /// the form that flipsix writes. The lines `d3c3` and `c4c5` then give two games, although they are also legal as
    /// one.
    pub separate_games: Vec<Record>,
}

impl PendingGame {
    pub fn new(line: &MoveLine<'_>, number: usize, hint: Hint, attributes: Option<Attributes>) -> PendingGame {
        let (transcript, hint) = (
            Transcript::default().followed_by(line),
            attributes.as_ref().map_or(hint, |attributes| attributes.board_or(hint)),
        );
        let game = line.error.clone().map_or_else(|| transcript.replay(hint), Err);
        let is_written =
            |record: &&Record| line.is_short() && line.is_canonical() && record.game.kind() == GameKind::Reversi;
        PendingGame {
            start_source: StartSource::Moves,
            hint,
            wrapped_at: None,
            is_run: line.is_run(),
            separate_games: game.iter().filter(is_written).filter(|_| attributes.is_none()).cloned().collect(),
            game,
            transcript,
            lines: vec![(0, number)],
            is_column: line.is_short(),
            is_mostly_words: line.is_mostly_words(),
            is_numbered: line.number.is_some(),
            has_other_text: line.has_other_text(),
            is_interrupted: false,
            attributes: attributes.map(Box::new),
            notes: Vec::new(),
        }
    }

    /// A bad game at line `number`. It stays pending, so that `Key: value` lines after it attach to no other game.
    pub fn from_error(cause: String, number: usize, attributes: Attributes) -> PendingGame {
        let line = MoveLine { error: Some(ParseError::new(0, cause)), ..MoveLine::default() };
        PendingGame { is_column: false, ..PendingGame::new(&line, number, Hint::default(), Some(attributes)) }
    }

    pub fn from_start(mut record: Record, start_source: StartSource, hint: Hint, number: usize) -> PendingGame {
        PendingGame {
            start_source,
            hint: Hint { coordinates: hint.coordinates, ..Hint::default() },
            transcript: Transcript::from_start(*record.game.start()),
            lines: vec![(0, number)],
            is_column: true,
            is_mostly_words: false,
            is_numbered: false,
            has_other_text: false,
            is_interrupted: false,
            attributes: None,
            wrapped_at: None,
            is_run: false,
            separate_games: Vec::new(),
            notes: std::mem::take(&mut record.notes),
            game: Ok(record),
        }
    }

    /// Replays the game with the moves of `line` appended, and leaves `self` unchanged.
    pub fn replay_with(&self, line: &MoveLine<'_>) -> Result<Record, ParseError> {
        self.transcript.clone().followed_by(line).replay(self.hint)
    }

    /// Keeps the other reading, in which each line is a game of its own: appends `alone`, the next line read that way,
    /// to `separate_games`. Once any line cannot be read that way, the list is emptied and stays empty.
    pub fn track_separate_games(&mut self, mut alone: PendingGame) {
        if self.separate_games.is_empty() || alone.separate_games.is_empty() {
            self.separate_games.clear();
        } else {
            self.separate_games.append(&mut alone.separate_games);
        }
    }

    pub fn extend(&mut self, line: &MoveLine<'_>, number: usize) {
        self.is_column &= line.is_short();
        self.has_other_text |= line.has_other_text();
        // Whether joining the line is only a guess, which `finish` warns of. Legal moves do not prove that it belongs
        // here: any stones are legal in Connect6, and a few moves of another Reversi game may be legal by chance.
        let is_guess = || match self.kind() {
            Some(GameKind::Connect6) => !self.transcript.has_reversi_spelling,
            _ => line.moves.len() < 6 && prose::check(&line.text).is_err() || opening_length(&line.moves) > 3,
        };
        if !self.is_column
            && !self.transcript.is_empty()
            && line.number.is_none()
            && (self.is_interrupted || is_guess())
        {
            self.wrapped_at.get_or_insert(number);
        }
        // After an error, the game's remaining lines are skipped.
        let Ok(old) = &mut self.game else { return };
        let (offset, comments) = (self.transcript.text_length(), std::mem::take(&mut old.comments));
        self.lines.push((offset, number));
        self.transcript = std::mem::take(&mut self.transcript).followed_by(line);
        let error = line.error.clone().map(|error| ParseError { at: offset, ..error });
        self.game = error.map_or_else(|| self.transcript.replay(self.hint), Err).map(|new| Record { comments, ..new });
    }

    pub fn kind(&self) -> Option<GameKind> {
        self.game.as_ref().ok().map(|record| record.game.kind())
    }

    /// Whether this is only an error, with no moves.
    pub fn is_only_an_error(&self) -> bool {
        self.game.is_err() && self.transcript.is_empty()
    }

    pub fn is_over(&self) -> bool {
        self.game.as_ref().is_ok_and(|record| record.game.outcome().is_some())
    }

    /// Whether `line` holds the first moves of this game, which so far has only a start position from a `#` line or a
    /// written board. `alone` is that line as a game of its own.
    fn is_first_line(&self, line: &MoveLine<'_>, alone: &PendingGame) -> bool {
        let StartSource::Board { is_closed } = self.start_source else { return true };
        let is_custom = self.game.as_ref().is_ok_and(Record::has_custom_start);
        match self.replay_with(line) {
            // Almost any line is legal in Connect6, so one spelled as Reversi is accepted only if it is no game itself.
            Ok(_) if self.kind() == Some(GameKind::Connect6) && line.has_reversi_spelling => alone.game.is_err(),
            Ok(_) => !(is_closed && is_custom && alone.game.is_ok()),
            Err(_) => line.moves.len() >= 2 && !alone.transcript.opens_a_game() && alone.game.is_err(),
        }
    }

    /// Whether `line` belongs to this game. `alone` is that line as a game of its own.
    pub fn is_continued_by(&self, line: &MoveLine<'_>, alone: &PendingGame) -> bool {
        if self.is_only_an_error() {
            return false;
        } else if self.start_source != StartSource::Moves && self.transcript.is_empty() {
            return self.is_first_line(line, alone);
        }
        // A leading 1 starts a new game, and a higher move number continues this one. On a long line a higher number
        // proves nothing, as it may count games.
        if let Some(number) = line.number.filter(|&number| number == 1 || line.is_short()) {
            return number > 1;
        }
        let (opens, is_column) = (alone.transcript.opens_a_game(), self.is_column && line.is_short());
        let is_wrapped = self.lines.len() > 1 || line.number.is_some();
        let game = match &self.game {
            _ if is_column && !opens => return true,
            _ if self.is_over() || !is_column && !self.is_numbered && line.follows_leftover() => return false,
            Ok(_) if opens && alone.game.is_ok() && !line.is_short() => return false,
            Ok(record) => &record.game,
            Err(_) if line.moves.len() == 2 && !alone.separate_games.is_empty() => return false,
            Err(_) if is_column => return alone.transcript.points().next() != self.transcript.points().next(),
            Err(_) => return !opens && is_wrapped,
        };
        match (self.replay_with(line), game.kind()) {
            (Ok(_), _) if is_column => true,
            (Ok(joined), _) if opens => joined.game.outcome().is_some() || is_wrapped || alone.game.is_err(),
            // Almost any line is legal in Connect6, so a game runs on to another line only if it began with a usual
            // first move, the spelling fits, and no hint names the game.
            (Ok(_), GameKind::Connect6) => {
                let is_alike = self.transcript.has_reversi_spelling || line.spelling() == CellSpelling::UpperCase;
                self.transcript.opens_a_game() && self.hint.kind.is_none() && is_alike
            }
            (Ok(_), GameKind::Reversi) => true,
            // The line is illegal here. If it is also illegal alone, blame this game when the line's first two moves
            // fit here, or when this game is wrapped or numbered and the line starts with no usual first move.
            (Err(error), GameKind::Reversi) => {
                let fits = |second: &ParsedMove| error.at > self.transcript.text_length() + second.span.start;
                alone.game.is_err() && (!opens && is_wrapped || line.moves.get(1).is_some_and(fits))
            }
            (Err(_), GameKind::Connect6) => false,
        }
    }

    pub fn finish(self) -> FinishedGame {
        let min_moves = if self.is_mostly_words && !self.is_run { 6 } else { 2 };
        let is_doubtful = self.start_source == StartSource::Moves
            && self.attributes.is_none()
            && self.transcript.points().nth(min_moves - 1).is_none();
        let found = match self.game {
            Ok(mut record) => {
                record.notes.extend(self.notes);
                record.dropped.add_if(self.has_other_text, Loss::OtherText);
                // Warn if a line was joined on a guess, unless the last move ends the game, which confirms the guess.
                if let Some(line) = self.wrapped_at.filter(|_| record.game.outcome().is_none()) {
                    let label = format!("# {} {}", record.game.kind(), record.game.size());
                    record
                        .notes
                        .push(format!("line {line} was read as more of this game; a line {label:?} starts another"));
                }
                self.attributes.into_iter().for_each(|attributes| attributes.add_to(&mut record));
                Ok(record)
            }
            Err(error) => {
                let line = self.lines.iter().rfind(|&&(offset, _)| offset <= error.at).map_or(1, |&(_, line)| line);
                let guesses: String = self.notes.iter().map(|note| format!(" ({note})")).collect();
                Err(ReadFailure::Game(Location::Line(line), error.cause + &guesses))
            }
        };
        FinishedGame { found, is_doubtful }
    }
}
