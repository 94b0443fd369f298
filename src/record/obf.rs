//! OBF: a position a line, with the scores of its moves.

use super::error::{Fault, quote};
use super::syntax::{board_cell, reversi_move};
use super::{Expected, Format, Hint, Loss, Losses, Record, cell_name};
use crate::base::{Colour, GameKind, Move};
use crate::game::{Game, Position};
use crate::notation::format_board;

/// Where a size suits both games, a comment that starts with this word picks Connect6.
const CONNECT6: &str = "connect6";

fn without_mark(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}

/// Whether the line is meant as a position, even a broken one. A row of dashes alone is not.
pub fn is_position(line: &str) -> bool {
    let line = without_mark(line);
    if line.bytes().take(8).filter(|&byte| board_cell(byte.into()).is_none()).count() > 1 {
        return false;
    }
    let (cells, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let strange = cells.chars().filter(|&letter| board_cell(letter).is_none()).count();
    let has_side = || side(rest.split([';', '%']).next().unwrap_or_default().trim()).is_some();
    cells.len() >= 16 && strange <= 2 && (cells.contains(['O', 'o']) || has_side())
}

fn side(word: &str) -> Option<Colour> {
    match word {
        "X" | "x" | "*" | "B" | "b" => Some(Colour::Black),
        "O" | "o" | "W" | "w" => Some(Colour::White),
        _ => None,
    }
}

pub fn read(line: &str, hint: Hint) -> Result<Record, Fault> {
    let (line, comment) = without_mark(line).split_once('%').unwrap_or((without_mark(line), ""));
    let named = comment.trim_start().strip_prefix(CONNECT6);
    let mut parts = line.split(';').map(str::trim);
    let kind = named.map(|_| GameKind::Connect6).or(hint.kind);
    let position = position(parts.next().unwrap_or_default(), kind).map_err(|cause| Fault::new(0, cause))?;
    let scores = parts.filter(|part| !part.is_empty()).map(|part| scored_move(part, &position));
    let scores: Vec<_> = scores.collect::<Result<_, _>>().map_err(|cause| Fault::new(0, cause))?;
    let expected = (!scores.is_empty()).then_some(Expected::Scores(scores));
    let mut record = Record { expected, ..Record::new(Game::from_position(position)) };
    record.add_comment(0, named.unwrap_or(comment));
    Ok(record)
}

/// The cells, then the side to move. Without a `kind` it is Reversi on every size that Reversi has.
pub fn position(text: &str, kind: Option<GameKind>) -> Result<Position, String> {
    let (cells, mover) = text
        .rsplit_once(char::is_whitespace)
        .or_else(|| text.split_at_checked(text.len().saturating_sub(1)).filter(|(cells, _)| is_square(cells.len())))
        .ok_or("the side to move, X or O, is missing")?;
    let mover = side(mover).ok_or_else(|| format!("the side to move is {}, not X or O", quote(mover)))?;
    let cell =
        |(index, letter)| board_cell(letter).ok_or_else(|| format!("cell {} is {letter:?}, not X, O or -", index + 1));
    let cells: Vec<_> = cells.trim_end().chars().enumerate().map(cell).collect::<Result<_, _>>()?;
    if !is_square(cells.len()) {
        return Err(format!("{} cells do not make a square board", cells.len()));
    }
    let size = cells.len().isqrt();
    let likely = if GameKind::Reversi.check_size(size).is_ok() { GameKind::Reversi } else { GameKind::Connect6 };
    Position::from_cells(kind.unwrap_or(likely), size, &cells, mover).map_err(|error| error.to_string())
}

fn is_square(number: usize) -> bool {
    number.isqrt().pow(2) == number
}

/// `G8:+18`.
fn scored_move(text: &str, position: &Position) -> Result<(Move, i32), String> {
    let parsed = text
        .split_once(':')
        .filter(|_| position.kind() == GameKind::Reversi)
        .and_then(|(name, score)| Some((name.trim(), reversi_move(name.trim())?, score.trim().parse::<i16>().ok()?)));
    let (name, played, score) =
        parsed.ok_or_else(|| format!("{} is not a Reversi move and its score, such as G8:+18", quote(text)))?;
    match { *position }.play(played) {
        Err(error) if played != Move::Pass => Err(format!("{name} {error}")),
        _ => Ok((played, score.into())),
    }
}

pub fn write(record: &Record, out: &mut String) -> Losses {
    let (game, plies) = (&record.game, record.game.history().len());
    let mut losses = record.info.losses(Format::Obf, |_| false);
    losses.add_if(plies > 0, Loss::Moves);
    losses.add_if(record.info.verdict.is_some(), Loss::Result);
    losses.add_if(record.comments.keys().any(|&after| after != plies), Loss::Comments);
    out.extend([&format_board(game.position()), ";"]);
    match &record.expected {
        Some(Expected::Scores(scores)) => out.extend(scores.iter().map(|&(played, score)| {
            let name = if played == Move::Pass { "PA".to_owned() } else { cell_name(game.kind(), played) };
            format!(" {}:{score:+};", name.to_ascii_uppercase())
        })),
        Some(Expected::Win) => losses.add(Loss::Expected),
        None => {}
    }
    let name = (game.kind() == GameKind::Connect6).then_some(CONNECT6);
    let comment: Vec<&str> =
        name.into_iter().chain(record.comments.get(&plies).into_iter().flat_map(|text| text.lines())).collect();
    if !comment.is_empty() {
        out.extend([" % ", &comment.join(" ")]);
    }
    out.push('\n');
    losses
}
