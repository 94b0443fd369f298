//! Bare lists of moves. They name no game or size and do not say where a game ends, so the rules
//! have to tell.

mod draft;
mod guess;
mod line;
mod lines;
mod spelling;
mod words;

pub use draft::Finished;
pub use guess::opening_length;
pub use line::Line;
pub use lines::Lines;
pub use spelling::{Spelling, count_moves};
pub use words::{all_words, is_bare, narrowed};

use super::syntax::push_cell_name;
use super::{Format, Hint, Loss, Losses, Record, Verdict, plain};
use crate::base::GameKind;
use crate::game::Position;
use crate::notation::format_board;
use guess::Moves;

/// Whether the text is a list of moves rather than prose.
pub fn is_moves(text: &str) -> bool {
    Line::parse(text).is_some()
}

/// Whether the line starts with the first moves of a game, or has them after some words.
pub fn opens_a_game(text: &str) -> bool {
    Line::parse(text)
        .is_some_and(|line| (line.number <= Some(1) || line.steps.len() > 12) && opening_length(&line.steps) >= 3)
}

/// Whether the text is the moves of a game and nothing else.
pub fn is_only_a_game(text: &str) -> bool {
    Line::parse(text).is_some_and(|line| line.other_words == 0 && opening_length(&line.steps) >= 3)
}

/// A comment line that gives the next game's board: `# connect6 15`, or `# reversi 8 CELLS SIDE`.
pub fn label(record: &Record) -> String {
    let start =
        if record.has_custom_start() { format!(" {}", format_board(record.game.start())) } else { String::new() };
    format!("# {} {}{start}\n", record.game.kind(), record.game.size())
}

/// Whether `line`, the moves of `record`, would be read as a part of the game that was written before it.
pub fn runs_on(previous: &str, line: &str, record: &Record) -> bool {
    let is_pair = |text: &str| text.len() <= "f5d6\n".len() && text.starts_with(char::is_lowercase);
    let is_long = record.game.placed().nth(2).is_some();
    let opens = record.game.kind() == GameKind::Reversi || line.starts_with("J9 ");
    // Nearly always the answer is known without reading: see `Draft::goes_on_with` and `Draft::apart`.
    if previous.is_empty() || !previous.starts_with('#') && (is_long && opens || is_pair(previous) && is_pair(line)) {
        return false;
    }
    let games: Vec<_> = plain::games(&[previous, line].concat(), Hint::default()).collect();
    !matches!(&games[..], [_, Ok(last)] if last.game.start() == record.game.start() && last.game.placed().eq(record.game.placed()))
}

pub fn read_label(line: &str) -> Option<Position> {
    let mut words = line.trim_start_matches('\u{feff}').strip_prefix('#')?.trim().splitn(3, ' ');
    let (kind, size) = (GameKind::from_name(words.next()?)?, words.next()?.parse().ok()?);
    match words.next() {
        Some(board) => {
            let cells = Some(board).filter(|board| super::position::is_one_line(board) && !board.contains('#'))?;
            plain::one_game(cells, Hint { kind: Some(kind), size: None }).ok().map(|record| *record.game.position())
        }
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
        let guessed = Line::parse(&out[from..]).map(|line| Moves::default().followed_by(&line).replay(Hint::default()));
        losses
            .add_if(!guessed.is_some_and(|read| read.is_ok_and(|read| read.game.start() == game.start())), Loss::Board);
    }
    out.push('\n');
    losses
}
