//! Transcripts: bare lists of moves. They name no game or size and do not mark where a game ends, so all three are
//! inferred from which moves are legal.

mod assembler;
mod infer;
mod line;
mod opening;
mod pending;
mod spelling;

pub use assembler::GameAssembler;
pub use line::MoveLine;
pub use opening::opening_length;
pub use pending::FinishedGame;
pub use spelling::{CellSpelling, count_moves};

use super::syntax::push_cell_name;
use super::{Format, Hint, Loss, Losses, Record, Verdict};
use crate::base::{GameKind, Move};
use crate::notation::{Coordinates, format_board};
use infer::Transcript;

/// Whether the text is a list of moves rather than prose.
pub fn is_moves(text: &str) -> bool {
    MoveLine::parse(text).is_some()
}

/// Whether the line's moves, which may follow some words, start a game: at least the first three are a legal opening. A
/// line that begins with a number above 1 counts as a continuation, unless it has more than 12 moves.
pub fn opens_a_game(text: &str) -> bool {
    MoveLine::parse(text)
        .is_some_and(|line| (line.number <= Some(1) || line.moves.len() > 12) && opening_length(&line.moves) >= 3)
}

/// Whether the text is the moves of a game and nothing else.
pub fn is_only_a_game(text: &str) -> bool {
    MoveLine::parse(text).is_some_and(|line| line.other_words == 0 && opening_length(&line.moves) >= 3)
}

/// A comment line that gives the next game's board: `# connect6 15`, or `# reversi 8 CELLS SIDE`.
pub fn label(record: &Record) -> String {
    let start =
        if record.has_custom_start() { format!(" {}", format_board(record.game.start())) } else { String::new() };
    format!("# {} {}{start}\n", record.game.kind(), record.game.size())
}

pub fn write(record: &Record, coordinates: Coordinates, out: &mut String) -> Losses {
    let (game, from, notation) = (&record.game, out.len(), coordinates.on(record.game.start()));
    for (_, point) in game.placed() {
        out.extend((game.kind() == GameKind::Connect6 && out.len() > from).then_some(' '));
        // The native names are written without allocating, since whole databases are converted to them.
        if notation.is_native() {
            push_cell_name(out, game.kind(), point);
        } else {
            out.push_str(&notation.name(Move::Place(point)));
        }
    }
    let mut losses = record.info.losses(Format::Transcript, |_| false);
    losses.add_if(!record.comments.is_empty(), Loss::Comments);
    losses.add_if(record.info.verdict.is_some() && record.verdict() != Verdict::of(game.position()), Loss::Result);
    if record.has_custom_start() {
        losses.add(Loss::Start);
    } else if (game.kind(), game.size()) != (GameKind::Reversi, 8) || out.len() == from {
        let hint = Hint { coordinates, ..Hint::default() };
        let guessed = MoveLine::parse(&out[from..]).map(|line| Transcript::default().followed_by(&line).replay(hint));
        losses
            .add_if(!guessed.is_some_and(|read| read.is_ok_and(|read| read.game.start() == game.start())), Loss::Board);
    }
    out.push('\n');
    losses
}
