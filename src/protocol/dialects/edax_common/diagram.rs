//! The text diagrams of a board that Edax prints.

use std::time::Duration;

use super::notation::SIZE;
use crate::base::{Colour, Move, Outcome, Point};
use crate::game::{Game, Position};
use crate::protocol::dialects::time_format;

const COLUMNS: &str = "  A B C D E F G H";

fn symbol(colour: Colour) -> char {
    if colour == Colour::Black { '*' } else { 'O' }
}

fn row_of(row: usize) -> impl Iterator<Item = Point> {
    (0..SIZE).map(move |column| Point::new(column as u8, row as u8))
}

/// One row of the board, with its number at both ends. A dot is a legal move.
fn cells(position: &Position, row: usize) -> String {
    let legal = position.legal_moves();
    let empty = |point| if legal.contains(&Move::Place(point)) { '.' } else { '-' };
    let cells: String =
        row_of(row).flat_map(|point| [position.cell(point).map_or(empty(point), symbol), ' ']).collect();
    format!("{0} {cells}{0}", row + 1)
}

fn mobility(position: &Position, colour: Colour) -> usize {
    position.with_side(colour).map_or(0, |position| position.legal_bitboard().indices().count())
}

/// The diagram of a problem: the board, with the counts of discs and moves beside it.
pub fn position(position: &Position) -> String {
    let (mover, empties) = (position.side(), position.empties());
    let counts = |colour| {
        format!(" {}: discs = {:2}    moves = {:2}", symbol(colour), position.count(colour), mobility(position, colour))
    };
    let note = |row| match row {
        1 => format!(" {} to move", symbol(mover)),
        3 => counts(mover),
        4 => counts(mover.opponent()),
        5 => format!("  empties = {empties:2}      ply = {:2}", (SIZE * SIZE - 3).saturating_sub(empties)),
        _ => String::new(),
    };
    let rows: String = (0..SIZE).map(|row| cells(position, row) + &note(row) + "\n").collect();
    format!("{COLUMNS}\n{rows}{COLUMNS}\n")
}

/// The console's diagram: the board, the state of the game, and the order of its moves, side by side.
pub fn game(game: &Game, spent: [Duration; 2]) -> String {
    let placed: Vec<Point> = game.placed().map(|(_, point)| point).collect();
    let order = |point| match (placed.iter().position(|&played| played == point), game.start().cell(point)) {
        (Some(index), _) => format!("|{:2}", index + 1),
        (None, Some(Colour::Black)) => "|##".to_owned(),
        (None, Some(Colour::White)) => "|()".to_owned(),
        (None, None) => "|  ".to_owned(),
    };
    let line = |row| {
        let (board, history) = (cells(game.position(), row), row_of(row).map(order).collect::<String>());
        format!("{board}{:24}{1} {history}| {1}\n", state(game, spent, row), row + 1)
    };
    let edge = |side| format!("{COLUMNS}{side:>17}            A  B  C  D  E  F  G  H\n");
    edge("BLACK") + &(0..SIZE).map(line).collect::<String>() + &edge("WHITE")
}

/// The line of the middle panel that stands beside `row`.
fn state(game: &Game, spent: [Duration; 2], row: usize) -> String {
    let (position, colour) = (game.position(), Colour::BOTH[usize::from(row >= SIZE / 2)]);
    match (row, game.outcome()) {
        (0 | 7, _) => format!("{:>17}", time_format::format(spent[colour.index()])),
        (1 | 6, _) => format!("{:5} discs {:3} moves", position.count(colour), mobility(position, colour)),
        (3, None) => format!("  ply {:2} ({:2} empties)", game.history().len() + 1, position.empties()),
        (3, Some(_)) => format!("{:>16}", "Game over"),
        (4, None) => format!("    {}'s turn ({})", position.side().title(), symbol(position.side())),
        (4, Some(Outcome::Win(winner))) => format!("{:>12} won", winner.title()),
        (4, Some(Outcome::Draw)) => format!("{:>14}", "draw"),
        _ => String::new(),
    }
}
