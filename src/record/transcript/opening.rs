//! Tests whether moves are the start of a game.

use crate::base::{GameKind, Point};
use crate::game::Position;
use crate::record::move_list::{self, ParsedMove};

/// The text `J9`, Connect6's usual first stone, parsed with Reversi's rows, which count from 1. It is also a legal
/// first move in 16×16 and 20×20 Reversi, so it does not tell the games apart.
pub const J9: Point = Point::new(9, 8);

/// Connect6's centre as Little Golem names it, `j10`, with rows counted from 1.
const J10: Point = Point::new(9, 9);

pub fn is_connect6_centre(point: Point) -> bool {
    point == J9 || point == J10
}

/// How many of the first four moves are legal in Reversi from the usual start, on whichever size gives the most. If the
/// first move is Connect6's centre, all of them count.
pub fn opening_length(moves: &[ParsedMove]) -> usize {
    let moves = &moves[..moves.len().min(4)];
    if moves.first().and_then(|parsed| parsed.played.point()).is_some_and(is_connect6_centre) {
        return moves.len();
    }
    let starts = move_list::reversi_sizes(moves).filter_map(|size| Position::new(GameKind::Reversi, size).ok());
    let legal = |mut position: Position| moves.iter().take_while(|parsed| position.play(parsed.played).is_ok()).count();
    starts.map(legal).max().unwrap_or(0)
}
