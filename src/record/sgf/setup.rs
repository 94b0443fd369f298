//! The position from which the moves of an SGF game are played.

use super::coordinates::{SgfBoard, add_moves};
use super::tags::STONES_LEFT;
use crate::base::Colour;
use crate::game::Position;
use crate::record::error::{ParseError, quote};
use crate::record::move_list::{self, MoveList};
use crate::record::property_tree::{Property, PropertyTree};

/// Where a game's moves start: the position after the last setup properties (`AB`, `AW`, `AE`) that change the board. A
/// `Record` has only one start position, so any earlier moves are dropped.
pub struct GameStart {
    pub position: Position,
    /// The index of the first property after that setup. Moves before this index are not kept.
    pub first_move: usize,
    /// How many discs or stones were played before the setup.
    pub earlier_moves: usize,
}

pub fn is_setup(property: &Property<'_>) -> bool {
    match &property.name {
        b"AB" | b"AW" | b"AE" | b"PL" => true,
        // Another program may use this name for something else.
        STONES_LEFT => matches!(property.value, "1" | "2"),
        _ => false,
    }
}

/// Finds the game's start. Setup stones are added to the usual start position, and to any moves before them.
pub fn start(tree: &PropertyTree<'_>, board: SgfBoard) -> Result<GameStart, ParseError> {
    let size_at = tree.value(b"SZ").map_or(0, |size| nom::Offset::offset(tree.text, size));
    let mut position = move_list::start(board.kind, board.size, size_at)?;
    let (mut start, mut placed) = (GameStart { position, first_move: 0, earlier_moves: 0 }, 0);
    let Some(last) = tree.properties.iter().rposition(is_setup) else { return Ok(start) };
    let mut end = 0;
    for run in tree.properties[..=last].chunk_by(|one, next| one.mover().is_some() == next.mover().is_some()) {
        end += run.len();
        let mut move_list = MoveList::default();
        for (colour, value) in run.iter().filter_map(|property| Some((property.mover()?, property.value.trim()))) {
            add_moves(tree, board, colour, value, &mut move_list)?;
        }
        let game = move_list.replay(position, tree.text)?.game;
        (position, placed) = (*game.position(), placed + game.placed().count());
        let next_mover = tree.properties[end..].iter().find_map(Property::mover);
        if let Some(changed) = set_up(tree, board, run, &position, next_mover, placed == 0)? {
            position = changed;
            start = GameStart { position, first_move: end, earlier_moves: placed };
        }
    }
    Ok(start)
}

/// The position after applying the setup `properties` to `before`. `None` if there are none, or if they change no cell
/// in the middle of a game. `is_first` says that no move has been played yet.
fn set_up(
    tree: &PropertyTree<'_>,
    board: SgfBoard,
    properties: &[Property<'_>],
    before: &Position,
    next_mover: Option<Colour>,
    is_first: bool,
) -> Result<Option<Position>, ParseError> {
    let Some(first) = properties.iter().find(|property| is_setup(property)) else { return Ok(None) };
    let old = before.cells();
    let (mut cells, mut side, mut stones) = (old.clone(), next_mover.unwrap_or(before.side()), None);
    for property in properties.iter().filter(|property| is_setup(property)) {
        let value = property.value.trim();
        let content = match (&property.name, value) {
            (b"PL", _) => {
                side = if matches!(value, "W" | "w" | "2") { Colour::White } else { Colour::Black };
                continue;
            }
            (STONES_LEFT, _) => {
                stones = value.parse().ok();
                continue;
            }
            (_, "") => continue,
            (b"AB", _) => Some(Colour::Black),
            (b"AW", _) => Some(Colour::White),
            _ => None,
        };
        let area = board.area(value).ok_or_else(|| tree.error_at(value, format!("{} is not a cell", quote(value))))?;
        area.for_each(|point| cells[point.index(board.size)] = content);
    }
    let position = || {
        let position = Position::from_cells(board.kind, board.size, &cells, side);
        let position = position.map_err(|error| tree.error_at(first.value, error))?;
        Ok(stones.and_then(|stones| position.with_stones_left(stones)).unwrap_or(position))
    };
    (is_first || cells != old).then(position).transpose()
}
