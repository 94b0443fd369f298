//! Assembles lines into games. A file may have one game per line, a move or two per line, or games wrapped over several
//! lines.

use super::infer::Transcript;
use super::line::MoveLine;
use super::pending::{FinishedGame, PendingGame, StartSource};
use super::spelling::CellSpelling;
use crate::base::GameKind;
use crate::game::{Game, Position};
use crate::record::attributes::Attributes;
use crate::record::{Hint, Record};

pub struct GameAssembler {
    hint: Hint,
    pending: Option<PendingGame>,
    pub finished: Vec<FinishedGame>,
}

impl GameAssembler {
    pub fn new(hint: Hint) -> GameAssembler {
        GameAssembler { hint, pending: None, finished: Vec::new() }
    }

    /// Adds line `number` to the pending game, or starts a new game with it and the `attributes` that preceded it.
    pub fn add(&mut self, line: &MoveLine<'_>, number: usize, attributes: Option<Attributes>) {
        let stones = line.as_stones().filter(|_| self.awaits_stones(attributes.as_ref()));
        let line = stones.as_ref().unwrap_or(line);
        let has_names = attributes.as_ref().is_some_and(Attributes::has_names);
        let alone = PendingGame::new(line, number, self.hint, attributes);
        match &mut self.pending {
            Some(pending)
                if !(has_names && alone.transcript.opens_a_game()) && pending.is_continued_by(line, &alone) =>
            {
                pending.track_separate_games(alone);
                pending.extend(line, number);
            }
            _ => self.begin(alone),
        }
    }

    /// Adds a line that is a complete game by itself.
    pub fn add_whole(&mut self, line: &MoveLine<'_>, number: usize, attributes: Attributes) {
        let stones = line.as_stones().filter(|_| self.awaits_stones(Some(&attributes)));
        self.begin(PendingGame::new(stones.as_ref().unwrap_or(line), number, self.hint, Some(attributes)));
        self.finish();
    }

    /// Whether the next game is known to be Connect6.
    fn awaits_stones(&self, attributes: Option<&Attributes>) -> bool {
        let start = self.pending.as_ref().filter(|pending| pending.transcript.is_empty()).and_then(PendingGame::kind);
        start.or(attributes.map_or(self.hint, |attributes| attributes.board_or(self.hint)).kind)
            == Some(GameKind::Connect6)
    }

    /// Starts a game from the position `start`, which line `number` gave as a label such as `# connect6 13`.
    pub fn label(&mut self, start: Position, number: usize) {
        let record = Record::new(Game::from_position(start));
        self.begin(PendingGame::from_start(record, StartSource::Label, self.hint, number));
    }

    /// Starts a game from the written board in `record`. `moves` followed the board on its line, and `is_closed` says
    /// that a semicolon did.
    pub fn set_up(
        &mut self,
        record: Record,
        moves: &str,
        is_closed: bool,
        number: usize,
        attributes: Option<Attributes>,
    ) {
        let is_problem = record.expected.is_some();
        let mut pending = PendingGame::from_start(record, StartSource::Board { is_closed }, self.hint, number);
        pending.attributes = attributes.map(Box::new);
        if let Some(line) = MoveLine::parse(moves) {
            pending.extend(&line, number);
        }
        self.begin(pending);
        if is_problem {
            self.finish();
        }
    }

    /// Adds an error at line `number`, in order among the games.
    pub fn add_error(&mut self, number: usize, cause: String, attributes: Option<Attributes>) {
        self.begin(PendingGame::from_error(cause, number, attributes.unwrap_or_default()));
    }

    /// Skips a line of prose, with a note if it has moves that would continue the pending game.
    pub fn skip_prose(&mut self, text: &str, number: usize) {
        let Some(pending) = self.pending.as_mut().filter(|pending| pending.notes.is_empty()) else {
            return;
        };
        pending.is_interrupted = true;
        let line = MoveLine::among_words(text);
        if line.moves.len() >= 2 && pending.kind() == Some(GameKind::Reversi) && pending.replay_with(&line).is_ok() {
            pending.notes.push(format!("line {number} is mostly words, so its moves were not played"));
        }
    }

    /// If the pending game is written one or two moves to a line, and `text` looks like a mistyped move, returns a
    /// `MoveLine` that carries the error.
    pub fn mistyped_move<'a>(&self, text: &'a str) -> Option<MoveLine<'a>> {
        let is_open =
            |pending: &&PendingGame| pending.is_column && !pending.is_over() && !pending.transcript.is_empty();
        self.pending.as_ref().filter(is_open).and_then(|_| MoveLine::mistyped_move(text))
    }

    /// Whether a line such as `Black: f5` holds a move rather than a name. It does if it continues the pending game or,
    /// with `may_open`, if it is a usual first move.
    pub fn expects(&self, line: &MoveLine<'_>, may_open: bool) -> bool {
        // Do not accept a move spelled row first: `Black: 3d` is more likely a player's rank, even if d3 is legal.
        let fits = |pending: &PendingGame| {
            pending.kind() == Some(GameKind::Reversi)
                && line.spelling() != CellSpelling::RowFirst
                && pending.replay_with(line).is_ok()
        };
        let continues = |pending: &PendingGame| pending.is_column || pending.attributes.is_none() && fits(pending);
        self.pending.as_ref().is_some_and(continues)
            || may_open && Transcript::default().followed_by(line).opens_a_game()
    }

    /// The attributes of the pending game, if there is one.
    pub fn attributes(&mut self) -> Option<&mut Attributes> {
        Some(self.pending.as_mut()?.attributes.get_or_insert_default())
    }

    /// Ends the pending game.
    pub fn finish(&mut self) {
        match self.pending.take() {
            Some(PendingGame { separate_games, attributes, .. })
                if separate_games.len() > 1 && attributes.as_deref().is_none_or(Attributes::is_empty) =>
            {
                self.finished.extend(
                    separate_games.into_iter().map(|record| FinishedGame { found: Ok(record), is_doubtful: false }),
                );
            }
            pending => self.finished.extend(pending.map(PendingGame::finish)),
        }
    }

    /// Ends the pending game, unless it is a start position that has no moves yet.
    pub fn finish_unless_start(&mut self) {
        if self.pending.as_ref().is_some_and(|pending| !pending.transcript.is_empty()) {
            self.finish();
        }
    }

    /// Ends the pending game if it started from a written board, or is only an error.
    pub fn finish_position(&mut self) {
        if self.pending.as_ref().is_some_and(|pending| {
            matches!(pending.start_source, StartSource::Board { .. }) || pending.is_only_an_error()
        }) {
            self.finish();
        }
    }

    fn begin(&mut self, pending: PendingGame) {
        self.finish();
        self.pending = Some(pending);
    }
}
