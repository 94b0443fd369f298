//! Gathers lines into games: a game a line, a move or two a line, or a game wrapped over several.

use super::draft::{Draft, Finished, Origin};
use super::guess::Moves;
use super::line::Line;
use super::spelling::Spelling;
use crate::base::GameKind;
use crate::game::{Game, Position};
use crate::record::facts::Facts;
use crate::record::position::Setup;
use crate::record::{Hint, Record};

pub struct Lines {
    hint: Hint,
    draft: Option<Draft>,
    pub finished: Vec<Finished>,
}

impl Lines {
    pub fn new(hint: Hint) -> Lines {
        Lines { hint, draft: None, finished: Vec::new() }
    }

    /// Takes line `number`. `facts` came before it, for a game that it would start.
    pub fn add(&mut self, line: &Line<'_>, number: usize, facts: Option<Facts>) {
        let stones = line.as_stones().filter(|_| self.awaits_stones(facts.as_ref()));
        let line = stones.as_ref().unwrap_or(line);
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
        let stones = line.as_stones().filter(|_| self.awaits_stones(Some(&facts)));
        self.begin(Draft::new(stones.as_ref().unwrap_or(line), number, self.hint, Some(facts)));
        self.finish();
    }

    /// Whether the next game is known to be Connect6.
    fn awaits_stones(&self, facts: Option<&Facts>) -> bool {
        let start = self.draft.as_ref().filter(|draft| draft.moves.is_empty()).and_then(Draft::kind);
        start.or(facts.map_or(self.hint, |facts| facts.board_or(self.hint)).kind) == Some(GameKind::Connect6)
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
        self.begin(Draft::refusal(cause, number, facts.unwrap_or_default()));
    }

    /// Takes a line of prose, and makes a note if the game seems to go on in it.
    pub fn pass_over(&mut self, text: &str, number: usize) {
        let Some(draft) = self.draft.as_mut().filter(|draft| draft.notes.is_empty()) else {
            return;
        };
        draft.is_interrupted = true;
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

    /// Ends the game in progress, unless it is a start that waits for its moves.
    pub fn finish_unless_start(&mut self) {
        if self.draft.as_ref().is_some_and(|draft| !draft.moves.is_empty()) {
            self.finish();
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
