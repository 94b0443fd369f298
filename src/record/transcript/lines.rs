//! Gathers lines into games: a game a line, a move or two a line, or a game wrapped over several.

use super::guess::Moves;
use super::line::{Line, Spelling};
use crate::base::GameKind;
use crate::game::{Game, Position};
use crate::record::error::{Failure, Fault, Place};
use crate::record::facts::Facts;
use crate::record::position::Setup;
use crate::record::reader::Found;
use crate::record::script::Step;
use crate::record::{Hint, Record};

pub struct Finished {
    pub found: Found,
    /// It is so short that it may be a heading or a remark.
    pub is_doubtful: bool,
}

pub struct Lines {
    hint: Hint,
    draft: Option<Draft>,
    pub finished: Vec<Finished>,
}

/// Where a game's start came from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Moves,
    Label,
    Board { is_closed: bool },
}

/// A game that later lines may add to.
struct Draft {
    origin: Origin,
    hint: Hint,
    moves: Moves,
    /// Each line's offset in the text of `moves`, and its number in the file.
    lines: Vec<(usize, usize)>,
    /// No line has had more than a move by each side.
    is_column: bool,
    is_wordy: bool,
    game: Result<Record, Fault>,
    facts: Option<Box<Facts>>,
    notes: Vec<String>,
    /// The first line that was joined to it though nothing says that it belongs.
    wrapped_at: Option<usize>,
    /// Its first line has moves run together, as no remark has.
    is_run: bool,
    /// Each line as a game of its own, for as long as each is one that flipsix could have written. The lines
    /// `d3c3` and `c4c5` are then two games, although they also make one.
    apart: Vec<Record>,
}

impl Lines {
    pub fn new(hint: Hint) -> Lines {
        Lines { hint, draft: None, finished: Vec::new() }
    }

    /// Takes line `number`. `facts` came before it, for a game that it would start.
    pub fn add(&mut self, line: &Line<'_>, number: usize, facts: Option<Facts>) {
        let has_names = facts.as_ref().is_some_and(Facts::has_names);
        let alone = Draft::new(line, number, self.hint, facts);
        match &mut self.draft {
            Some(draft) if !(has_names && alone.moves.opens_a_game()) && draft.goes_on_with(line, &alone) => {
                draft.set_apart(alone);
                draft.extend(line, number);
            }
            _ => self.begin(alone),
        }
    }

    /// Takes a line that is a game by itself.
    pub fn add_whole(&mut self, line: &Line<'_>, number: usize, facts: Facts) {
        self.begin(Draft::new(line, number, self.hint, Some(facts)));
        self.finish();
    }

    /// Takes the start that line `number` gives for the next moves.
    pub fn label(&mut self, start: Position, number: usize) {
        self.begin(Draft::from_start(Record::new(Game::from_position(start)), Origin::Label, number));
    }

    pub fn set_up(&mut self, setup: Setup, number: usize, facts: Option<Facts>) {
        let is_problem = setup.record.expected.is_some();
        let mut draft = Draft::from_start(setup.record, Origin::Board { is_closed: setup.is_closed }, number);
        draft.facts = facts.map(Box::new);
        if let Some(line) = Line::parse(&setup.moves) {
            draft.extend(&line, number);
        }
        self.begin(draft);
        if is_problem {
            self.finish();
        }
    }

    /// Adds a failure in its place among the games.
    pub fn refuse(&mut self, number: usize, cause: String, facts: Option<Facts>) {
        let line = Line { fault: Some(Fault::new(0, cause)), ..Line::default() };
        // It stays open, so that `Key: value` lines after it go to no other game.
        self.begin(Draft { is_column: false, ..Draft::new(&line, number, self.hint, Some(facts.unwrap_or_default())) });
    }

    /// Takes a line of prose, and makes a note if the game seems to go on in it.
    pub fn pass_over(&mut self, text: &str, number: usize) {
        let Some(draft) = self.draft.as_mut().filter(|draft| draft.notes.is_empty()) else {
            return;
        };
        let line = Line::among_words(text);
        if line.steps.len() >= 2 && draft.kind() == Some(GameKind::Reversi) && draft.with(&line).is_ok() {
            draft.notes.push(format!("line {number} is mostly words, so its moves were not played"));
        }
    }

    pub fn mistyped_move<'a>(&self, text: &'a str) -> Option<Line<'a>> {
        let is_open = |draft: &&Draft| draft.is_column && !draft.is_over() && !draft.moves.is_empty();
        self.draft.as_ref().filter(is_open).and_then(|_| Line::mistyped_move(text))
    }

    /// Whether a line of a move or two is more likely to be moves than a name.
    pub fn expects(&self, line: &Line<'_>, may_open: bool) -> bool {
        // A rank such as `3d` may be a legal move too.
        let fits = |draft: &Draft| {
            draft.kind() == Some(GameKind::Reversi) && line.spelling() != Spelling::RowFirst && draft.with(line).is_ok()
        };
        let goes_on = |draft: &Draft| draft.is_column || draft.facts.is_none() && fits(draft);
        self.draft.as_ref().is_some_and(goes_on) || may_open && Moves::default().followed_by(line).opens_a_game()
    }

    /// What is known about the game in progress.
    pub fn facts(&mut self) -> Option<&mut Facts> {
        Some(self.draft.as_mut()?.facts.get_or_insert_default())
    }

    /// Ends the game in progress.
    pub fn finish(&mut self) {
        match self.draft.take() {
            Some(Draft { apart, facts, .. }) if apart.len() > 1 && facts.as_deref().is_none_or(Facts::is_empty) => {
                self.finished
                    .extend(apart.into_iter().map(|record| Finished { found: Ok(record), is_doubtful: false }));
            }
            draft => self.finished.extend(draft.map(Draft::finish)),
        }
    }

    /// Ends the game in progress if it started from a board, or is no more than a failure.
    pub fn finish_position(&mut self) {
        if self.draft.as_ref().is_some_and(|draft| matches!(draft.origin, Origin::Board { .. }) || draft.is_refusal()) {
            self.finish();
        }
    }

    fn begin(&mut self, draft: Draft) {
        self.finish();
        self.draft = Some(draft);
    }
}

impl Draft {
    fn new(line: &Line<'_>, number: usize, hint: Hint, facts: Option<Facts>) -> Draft {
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
            facts: facts.map(Box::new),
            notes: Vec::new(),
        }
    }

    fn from_start(mut record: Record, origin: Origin, number: usize) -> Draft {
        Draft {
            origin,
            hint: Hint::default(),
            moves: Moves::from_start(*record.game.start()),
            lines: vec![(0, number)],
            is_column: true,
            is_wordy: false,
            facts: None,
            wrapped_at: None,
            is_run: false,
            apart: Vec::new(),
            notes: std::mem::take(&mut record.notes),
            game: Ok(record),
        }
    }

    fn with(&self, line: &Line<'_>) -> Result<Record, Fault> {
        self.moves.clone().followed_by(line).replay(self.hint)
    }

    /// Takes the next line, as a game `alone`.
    fn set_apart(&mut self, mut alone: Draft) {
        if self.apart.is_empty() || alone.apart.is_empty() {
            self.apart.clear();
        } else {
            self.apart.append(&mut alone.apart);
        }
    }

    fn extend(&mut self, line: &Line<'_>, number: usize) {
        self.is_column &= line.is_short();
        if !self.is_column && !self.moves.is_empty() && line.number.is_none() {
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

    fn kind(&self) -> Option<GameKind> {
        self.game.as_ref().ok().map(|record| record.game.kind())
    }

    fn is_refusal(&self) -> bool {
        self.game.is_err() && self.moves.is_empty()
    }

    fn is_over(&self) -> bool {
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
    fn goes_on_with(&self, line: &Line<'_>, alone: &Draft) -> bool {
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
            _ if self.is_over() => return false,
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
                let is_alike = line.starts_with_a_move()
                    && (self.moves.has_reversi_spelling || line.spelling() == Spelling::Capitals);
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

    fn finish(self) -> Finished {
        let convincing = if self.is_wordy && !self.is_run { 6 } else { 2 };
        let is_doubtful =
            self.origin == Origin::Moves && self.facts.is_none() && self.moves.points().nth(convincing - 1).is_none();
        let found = match self.game {
            Ok(mut record) => {
                record.notes.extend(self.notes);
                // Reversi's rules, or a six at the very end, confirm that the lines are one game.
                let is_guess = record.game.kind() == GameKind::Connect6
                    && record.game.outcome().is_none()
                    && !self.moves.has_reversi_spelling;
                record.notes.extend(self.wrapped_at.filter(|_| is_guess).map(|line| {
                    format!("line {line} was read as more of this game; a line such as # connect6 19 starts another")
                }));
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
