//! Bare lists of moves. They name no game or size and do not say where a game ends, so the rules
//! have to tell.

mod guess;
mod line;

use guess::Moves;
use line::Line;

use super::error::{Failure, Fault, Place};
use super::reader::Found;
use super::script::Step;
use super::syntax::push_cell_name;
use super::{Format, Hint, Loss, Losses, Record, Verdict, obf};
use crate::base::GameKind;
use crate::game::Position;
use crate::notation::format_board;

/// Gathers lines into games: a game a line, a move or two a line, or a game wrapped over several.
pub struct Lines {
    hint: Hint,
    /// The start that a label line gave for the next game.
    labelled: Option<Draft>,
    draft: Option<Draft>,
}

/// A game that later lines may add to.
struct Draft {
    moves: Moves,
    /// Each line's offset in the text of `moves`, and its number in the file.
    lines: Vec<(usize, usize)>,
    /// No line has had more than a move by each side.
    is_column: bool,
    game: Result<Record, Fault>,
}

impl Lines {
    pub fn new(hint: Hint) -> Lines {
        Lines { hint, labelled: None, draft: None }
    }

    /// Takes line `number`, and gives the game that ended before it, if one did.
    pub fn add(&mut self, text: &str, number: usize) -> Option<Found> {
        if let Some(start) = read_label(text) {
            let finished = self.finish();
            let moves = Moves::from_start(start);
            self.labelled =
                Some(Draft { game: moves.replay(self.hint), moves, lines: vec![(0, number)], is_column: true });
            return finished;
        }
        let in_column = self.draft.as_ref().is_some_and(|draft| draft.is_column && !draft.is_over());
        let line = line::parse(text).or_else(|| line::mistyped_move(text).filter(|_| in_column))?;
        if let Some(labelled) = self.labelled.take() {
            self.draft = Some(labelled.extended(&line, number, self.hint));
            return None;
        }
        let alone = Draft::new(&line, number, self.hint);
        match self.draft.take() {
            Some(draft) if draft.goes_on_with(&line, &alone, self.hint) => {
                self.draft = Some(draft.extended(&line, number, self.hint));
                None
            }
            finished => {
                self.draft = Some(alone);
                finished.map(Draft::finish)
            }
        }
    }

    /// Ends the game in progress.
    pub fn finish(&mut self) -> Option<Found> {
        self.draft.take().or(self.labelled.take()).map(Draft::finish)
    }
}

impl Draft {
    fn new(line: &Line<'_>, number: usize, hint: Hint) -> Draft {
        let moves = Moves::default().followed_by(line);
        let game = line.fault.clone().map_or_else(|| moves.replay(hint), Err);
        Draft { moves, lines: vec![(0, number)], is_column: line.is_short(), game }
    }

    fn extended(mut self, line: &Line<'_>, number: usize, hint: Hint) -> Draft {
        self.is_column &= line.is_short();
        // The rest of a bad game is only passed over.
        if self.game.is_ok() {
            let offset = self.moves.text_length();
            self.lines.push((offset, number));
            self.moves = self.moves.followed_by(line);
            let fault = line.fault.clone().map(|fault| Fault { at: offset, ..fault });
            self.game = fault.map_or_else(|| self.moves.replay(hint), Err);
        }
        self
    }

    fn is_over(&self) -> bool {
        self.game.as_ref().is_ok_and(|record| record.game.outcome().is_some())
    }

    /// Whether `line` belongs to this game. `alone` is that line as a game of its own.
    fn goes_on_with(&self, line: &Line<'_>, alone: &Draft, hint: Hint) -> bool {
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
            Err(_) if is_column => return alone.moves.points().next() != self.moves.points().next(),
            Err(_) => return !opens && is_wrapped,
        };
        match (self.moves.clone().followed_by(line).replay(hint), game.kind()) {
            (Ok(_), _) if is_column => true,
            (Ok(joined), _) if opens => joined.game.outcome().is_some() || is_wrapped || alone.game.is_err(),
            // Almost any line is legal in Connect6, so only a game that opened as usual may wrap.
            (Ok(_), GameKind::Connect6) => self.moves.opens_a_game() && hint.kind.is_none(),
            (Ok(_), GameKind::Reversi) => true,
            // The line is wrong either way. Two moves that fit show which game the slip is in.
            (Err(fault), GameKind::Reversi) => {
                let fits = |second: &Step| fault.at > self.moves.text_length() + second.span.start;
                alone.game.is_err() && (!opens && is_wrapped || line.steps.get(1).is_some_and(fits))
            }
            (Err(_), GameKind::Connect6) => false,
        }
    }

    fn finish(self) -> Found {
        self.game.map_err(|fault| {
            let line = self.lines.iter().rfind(|&&(offset, _)| offset <= fault.at).map_or(1, |&(_, line)| line);
            Failure::Game(Place::Line(line), fault.cause)
        })
    }
}

/// A comment line that gives the next game's board: `# connect6 15`, or `# reversi 8 CELLS SIDE`.
pub fn label(record: &Record) -> String {
    let start =
        if record.has_custom_start() { format!(" {}", format_board(record.game.start())) } else { String::new() };
    format!("# {} {}{start}\n", record.game.kind(), record.game.size())
}

fn read_label(line: &str) -> Option<Position> {
    let mut words = line.trim_start_matches('\u{feff}').strip_prefix('#')?.trim().splitn(3, ' ');
    let (kind, size) = (GameKind::from_name(words.next()?)?, words.next()?.parse().ok()?);
    match words.next() {
        Some(board) => obf::position(board, Some(kind)).ok(),
        None => Position::new(kind, size).ok(),
    }
}

pub fn write(record: &Record, out: &mut String) -> Losses {
    let (game, from) = (&record.game, out.len());
    for (_, point) in game.placed() {
        out.extend((game.kind() == GameKind::Connect6 && out.len() > from).then_some(' '));
        push_cell_name(out, game.kind(), point);
    }
    let mut losses = record.info.losses(Format::Transcript, |_| false);
    losses.add_if(!record.comments.is_empty(), Loss::Comments);
    losses.add_if(record.info.verdict.is_some() && record.verdict() != Verdict::of(game.position()), Loss::Result);
    if record.has_custom_start() {
        losses.add(Loss::Start);
    } else if (game.kind(), game.size()) != (GameKind::Reversi, 8) || out.len() == from {
        let guessed = line::parse(&out[from..]).map(|line| Moves::default().followed_by(&line).replay(Hint::default()));
        losses
            .add_if(!guessed.is_some_and(|read| read.is_ok_and(|read| read.game.start() == game.start())), Loss::Board);
    }
    out.push('\n');
    losses
}
