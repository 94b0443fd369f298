//! The cells and moves in SGF values.

use nom::Parser;

use crate::base::{Colour, GameKind, Move, Point};
use crate::game::Game;
use crate::record::error::{ParseError, quote};
use crate::record::move_list::{MoveList, ParsedMove};
use crate::record::property_tree::PropertyTree;
use crate::record::syntax::{ParseResult, cell, is_pass, letter};

/// A game's kind, size and orientation, which decide how its coordinates are read.
#[derive(Clone, Copy)]
pub struct SgfBoard {
    pub kind: GameKind,
    pub size: usize,
    /// Whether rows count from the bottom, as in GoGui's Reversi files.
    pub is_upside_down: bool,
}

impl SgfBoard {
    /// Parses `fe` or `f5`. In Connect6 the second form is Little Golem's, with row 1 at the bottom.
    fn point(self, input: &str) -> ParseResult<'_, Point> {
        let flipped_if = |point: Point, flip| if flip { point.upside_down(self.size) } else { point };
        let (rest, point) = match cell(input) {
            Ok((rest, point)) => (rest, flipped_if(point, self.kind == GameKind::Connect6)),
            Err(_) => (letter, letter).map(|(column, row)| Point::new(column, row)).parse(input)?,
        };
        Ok((rest, flipped_if(point, self.is_upside_down)))
    }

    /// Whether a move's `value` is a pass. `tt` and `pa` are passes only on boards too small to have cells of those
    /// names.
    fn is_pass(self, value: &str) -> bool {
        let is_cell = || matches!(self.point(value), Ok(("", point)) if point.is_on_board(self.size));
        value.is_empty()
            || !value.ends_with(|last: char| last.is_ascii_digit())
                && (is_pass(value) || value.eq_ignore_ascii_case("tt"))
                && !is_cell()
    }

    /// The two cells of `aa:cc`, or a lone cell twice. `None` unless they are on the board.
    pub fn ends(self, value: &str) -> Option<(Point, Point)> {
        let corner =
            |text| self.point(text).ok().filter(|(rest, point)| rest.is_empty() && point.is_on_board(self.size));
        let (from, to) = value.split_once(':').unwrap_or((value, value));
        Some((corner(from)?.1, corner(to)?.1))
    }

    /// The cells of a point, or of a rectangle such as `aa:cc`.
    pub fn area(self, value: &str) -> Option<impl Iterator<Item = Point>> {
        let (from, to) = self.ends(value)?;
        let between = |one: u8, other: u8| one.min(other)..=one.max(other);
        let row_of = move |row| between(from.column, to.column).map(move |column| Point::new(column, row));
        Some(between(from.row, to.row).flat_map(row_of))
    }
}

/// Parses the `value` of a `B` or `W` property: a pass, one move, or in Connect6 two stones.
pub fn add_moves(
    tree: &PropertyTree<'_>,
    board: SgfBoard,
    colour: Colour,
    value: &str,
    move_list: &mut MoveList,
) -> Result<(), ParseError> {
    if board.is_pass(value) {
        // Drop a pass in Connect6. Programs that must alternate colours put one between the two stones of a turn.
        let pass = ParsedMove::new(Some(colour), Move::Pass, tree.text, value);
        move_list.moves.extend((board.kind == GameKind::Reversi).then_some(pass));
        return Ok(());
    }
    let mut rest = value;
    for _ in 0..if board.kind == GameKind::Connect6 { 2 } else { 1 } {
        if let Ok((after, point)) = board.point(rest) {
            move_list.moves.push(ParsedMove::new(
                Some(colour),
                Move::Place(point),
                tree.text,
                &rest[..rest.len() - after.len()],
            ));
            rest = after.trim_ascii_start();
        }
    }
    if rest.is_empty() { Ok(()) } else { Err(tree.error_at(value, format!("{} is not a move", quote(value)))) }
}

/// Writes a cell. 8×8 Reversi gets `f5`, the only form that Edax reads; other boards get letter pairs.
pub fn push_cell(game: &Game, point: Point, out: &mut String) {
    let first_row = if (game.kind(), game.size()) == (GameKind::Reversi, 8) { b'1' } else { b'a' };
    out.push(char::from(b'a' + point.column));
    out.push(char::from(first_row + point.row));
}
