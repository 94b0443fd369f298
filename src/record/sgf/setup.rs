//! The position from which the moves of an SGF game are played.

use super::read::{Board, add_moves};
use crate::base::{Colour, Point};
use crate::game::Position;
use crate::record::error::{Fault, quote};
use crate::record::script::{self, Script};
use crate::record::tree::{Property, Tree};

/// A record has one start, so it is the board after the last setup that changes anything.
pub struct Start {
    pub position: Position,
    /// The index of the first property that may be a move from there.
    pub first_move: usize,
    /// How many discs or stones were played before it.
    pub earlier_moves: usize,
}

fn is_setup(property: &Property<'_>) -> bool {
    matches!(&property.name, b"AB" | b"AW" | b"AE" | b"PL")
}

/// Setup stones go on top of the usual start, and of any moves before them.
pub fn start(tree: &Tree<'_>, board: Board) -> Result<Start, Fault> {
    let size_at = tree.value(b"SZ").map_or(0, |size| nom::Offset::offset(tree.text, size));
    let mut position = script::start(board.kind, board.size, size_at)?;
    let (mut start, mut placed) = (Start { position, first_move: 0, earlier_moves: 0 }, 0);
    let Some(last) = tree.properties.iter().rposition(is_setup) else { return Ok(start) };
    let mut end = 0;
    for run in tree.properties[..=last].chunk_by(|one, next| one.mover().is_some() == next.mover().is_some()) {
        end += run.len();
        let mut script = Script::default();
        for (colour, value) in run.iter().filter_map(|property| Some((property.mover()?, property.value.trim()))) {
            add_moves(tree, board, colour, value, &mut script)?;
        }
        let game = script.replay(position, tree.text)?.game;
        (position, placed) = (*game.position(), placed + game.placed().count());
        let next_mover = tree.properties[end..].iter().find_map(Property::mover);
        if let Some(changed) = set_up(tree, board, run, &position, next_mover, placed == 0)? {
            position = changed;
            start = Start { position, first_move: end, earlier_moves: placed };
        }
    }
    Ok(start)
}

/// `None` if the `properties` change nothing. After the first move, `PL` alone only repeats whose turn it is.
fn set_up(
    tree: &Tree<'_>,
    board: Board,
    properties: &[Property<'_>],
    before: &Position,
    next_mover: Option<Colour>,
    is_first: bool,
) -> Result<Option<Position>, Fault> {
    let Some(first) = properties.iter().find(|property| is_setup(property)) else { return Ok(None) };
    let old: Vec<_> = Point::all(board.size).map(|point| before.cell(point)).collect();
    let (mut cells, mut side) = (old.clone(), next_mover.unwrap_or(before.side()));
    for property in properties.iter().filter(|property| is_setup(property)) {
        let value = property.value.trim();
        let content = match (&property.name, value) {
            (b"PL", _) => {
                side = if matches!(value, "W" | "w" | "2") { Colour::White } else { Colour::Black };
                continue;
            }
            (_, "") => continue,
            (b"AB", _) => Some(Colour::Black),
            (b"AW", _) => Some(Colour::White),
            _ => None,
        };
        let area = board.area(value).ok_or_else(|| tree.fault(value, format!("{} is not a cell", quote(value))))?;
        area.for_each(|point| cells[point.index(board.size)] = content);
    }
    let position =
        || Position::from_cells(board.kind, board.size, &cells, side).map_err(|error| tree.fault(first.value, error));
    (is_first || cells != old).then(position).transpose()
}
