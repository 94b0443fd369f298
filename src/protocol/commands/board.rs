//! Commands that set up, change and show the game.

use std::fmt::Display;

use crate::base::{Colour, GameKind, Outcome, Point};
use crate::game::{Game, Position};
use crate::notation;
use crate::protocol::call::{self, Call, Reply};
use crate::protocol::failure::{Failure, echo};
use crate::protocol::vertex::Flavour;
use crate::record::{self, Hint};
use crate::render::text;

fn game_kind(word: &str) -> Result<GameKind, Failure> {
    GameKind::from_name(word)
        .ok_or_else(|| Failure::new("unknown game", format!("{} is neither reversi nor connect6", echo(word))))
}

/// Parses a board size. An integer that is negative or overflows becomes 0, so that it is an "unacceptable size" and
/// not a syntax error.
fn size(word: &str) -> Result<usize, Failure> {
    let digits = word.strip_prefix('-').unwrap_or(word);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Failure::syntax(format!("{} is not a size", echo(word))));
    }
    Ok(word.parse().unwrap_or(0))
}

fn start(call: &mut Call<'_, '_>, kind: GameKind, size: usize) -> Reply {
    call.new_game(kind, size).map(|()| String::new())
}

pub fn newgame(call: &mut Call<'_, '_>) -> Reply {
    let kind = game_kind(call.words()[0])?;
    start(call, kind, call.words().get(1).map_or(Ok(kind.default_size()), |word| size(word))?)
}

pub fn set_game(call: &mut Call<'_, '_>) -> Reply {
    call.restart_as(game_kind(call.words()[0])?).map(|()| String::new())
}

pub fn boardsize(call: &mut Call<'_, '_>) -> Reply {
    start(call, call.session.game().kind(), size(call.words()[0])?)
}

pub fn clear_board(call: &mut Call<'_, '_>) -> Reply {
    start(call, call.session.game().kind(), call.session.game().size())
}

pub fn play(call: &mut Call<'_, '_>) -> Reply {
    let colour = call::colour(call.words()[0]).ok();
    match &call.words()[usize::from(colour.is_some())..] {
        [] => Err(Failure::syntax("expected a move after the colour")),
        words => {
            let chosen = call.coordinates().on(call.session.position());
            let words: Vec<_> = words.iter().map(|word| chosen.without_punctuation(word)).collect();
            let moves: Vec<&str> = words.iter().flat_map(|word| notation::split_moves(word)).collect();
            if call.flavour == Flavour::Native {
                chosen
                    .check_capitals(&moves)
                    .map_err(|error| Failure::syntax(format!("{} {error}", echo(&error.written))))?;
            }
            call.play(colour, &moves).map(|()| String::new())
        }
    }
}

pub fn undo(call: &mut Call<'_, '_>) -> Reply {
    call.session.undo().then(String::new).ok_or_else(|| Failure::new("cannot undo", "no move has been played"))
}

pub fn setboard(call: &mut Call<'_, '_>) -> Reply {
    let (kind, size) = (call.session.game().kind(), call.session.game().size());
    let hint = || setboard_hint(call.request.joined(call.words().len()), kind, size);
    let (cells, side, stones) = match *call.words() {
        [cells, side] => (cells, side, None),
        [cells, side, stones] if kind == GameKind::Connect6 && stones.parse::<i64>().is_ok() => {
            (cells, side, Some(stones))
        }
        _ => return Err(Failure::syntax(format!("expected setboard CELLS SIDE{}", hint()))),
    };
    let refuse = |cause: &dyn Display| Failure::new("illegal position", format!("{cause}{}", hint()));
    let count = cells.chars().count();
    if count != size * size {
        return Err(refuse(&format_args!("size {size} has {} cells, not {count}", size * size)));
    }
    // Allow a semicolon after the side, as in a line of an OBF file of Othello problems.
    let position =
        notation::parse_setup(kind, cells, side.trim_end_matches(';'), stones).map_err(|error| refuse(&error))?;
    call.session.set_game(Game::from_position(position));
    Ok(String::new())
}

/// If `text` is a position in another format, the commands that would set it, to be appended to the error.
fn setboard_hint(text: &str, kind: GameKind, size: usize) -> String {
    let read = |kind| record::parse_position(text, Hint { kind, size: None, ..Hint::default() });
    let record = match read(Some(kind)).or_else(|error| read(None).map_err(|_| error)) {
        Ok(record) => record,
        Err(error) if error.cause().contains("ambiguous") => return format!("; {}", error.cause()),
        Err(_) => return String::new(),
    };
    let (position, guesses) = (record.game.position(), record.notes().iter().map(|note| format!("; {note}")));
    let is_same_board = (position.kind(), position.size()) == (kind, size);
    let restart =
        if is_same_board { String::new() } else { format!("newgame {} {}, then ", position.kind(), position.size()) };
    format!("{}; try {restart}setboard {}", guesses.collect::<String>(), notation::format_setup(position))
}

/// Draws the board with the dialect's own row and column labels, so that a move can be read off it.
pub fn showboard(call: &mut Call<'_, '_>) -> Reply {
    let (position, move_format) = (call.session.position(), call.move_format());
    let label = |point: Point| {
        let column = move_format.column_name(point.column);
        let column = if position.kind() == GameKind::Reversi { column.to_lowercase() } else { column.to_owned() };
        (column, move_format.row_number(point.row).to_string())
    };
    let board = match move_format.notation() {
        Some(_) => text::board_in(call.coordinates(), position),
        None => text::labelled_board(position, label, |_, symbol| symbol.to_string()),
    };
    Ok(format!("\n{board}"))
}

pub fn legal_moves(call: &mut Call<'_, '_>) -> Reply {
    Ok(call.move_format().format_all(&call.session.game().legal_moves(), " "))
}

pub fn status(call: &mut Call<'_, '_>) -> Reply {
    let position = call.session.position();
    let (turn, result) = match position.outcome() {
        None => (position.side().to_string(), "ongoing".to_owned()),
        Some(Outcome::Win(winner)) => ("none".to_owned(), winner.to_string()),
        Some(Outcome::Draw) => ("none".to_owned(), "draw".to_owned()),
    };
    let (kind, size) = (position.kind(), position.size());
    let [black, white] = Colour::BOTH.map(|colour| position.count(colour));
    let common = format!("game={kind} size={size} turn={turn} black={black} white={white} result={result}");
    Ok(match kind {
        GameKind::Reversi => common,
        GameKind::Connect6 => format!("{common} stones_left={}", position.moves_left_in_turn()),
    })
}

pub fn final_score(call: &mut Call<'_, '_>) -> Reply {
    let position = call.session.position();
    let winner = match position.outcome() {
        None => return Err(Failure::new("cannot score", "the game is not over")),
        Some(Outcome::Draw) => return Ok("0".to_owned()),
        Some(Outcome::Win(winner)) => winner.letter(),
    };
    Ok(match position {
        Position::Reversi(position) => format!("{winner}+{}", position.score().abs()),
        Position::Connect6(_) => format!("{winner}+"),
    })
}
