//! Boards as plain text.

use crate::base::{Colour, GameKind, Point};
use crate::game::Position;
use crate::notation::Coordinates;

/// The character that stands for a cell.
pub fn symbol(kind: GameKind, cell: Option<Colour>) -> char {
    match (kind, cell) {
        (_, None) => '.',
        (GameKind::Reversi, Some(Colour::Black)) => 'o',
        (GameKind::Reversi, Some(Colour::White)) => 'x',
        (GameKind::Connect6, Some(Colour::Black)) => 'B',
        (GameKind::Connect6, Some(Colour::White)) => 'W',
    }
}

/// The board under its column letters, each row after its number, with no newline at the end.
pub fn board(position: &Position) -> String {
    board_in(Coordinates::Native, position)
}

/// As [`board`], with the labels of these coordinates.
pub fn board_in(coordinates: Coordinates, position: &Position) -> String {
    labelled_board(position, |point| coordinates.on(position).labels(point), |_, symbol| symbol.to_string())
}

/// As [`board`], with any labels: `label` gives the names of a cell's column and row, and `draw`
/// turns each cell's symbol into text one column wide.
pub fn labelled_board(
    position: &Position,
    label: impl Fn(Point) -> (String, String),
    draw: impl Fn(Point, char) -> String,
) -> String {
    let lines = 0..position.size() as u8;
    let (columns, rows): (Vec<_>, Vec<_>) = lines.clone().map(|line| label(Point::new(line, line))).unzip();
    let width = rows.iter().map(String::len).max().unwrap_or(0);
    let gap = if position.kind() == GameKind::Connect6 { " " } else { "" };
    let mut text = format!("{:width$}{gap}{}", "", columns.join(gap));
    for (row, name) in lines.clone().zip(rows) {
        text += &format!("\n{name:>width$}");
        for point in lines.clone().map(|column| Point::new(column, row)) {
            text += gap;
            text += &draw(point, symbol(position.kind(), position.cell(point)));
        }
    }
    text
}
