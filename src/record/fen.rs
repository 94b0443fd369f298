//! Edax's FEN, which PGN uses for a start position: the last row first, `p` for Black, `P` for White, and numbers for
//! runs of empty cells.

use nom::Parser;
use nom::character::complete::one_of;

use crate::base::{Colour, GameKind, Point};
use crate::game::Position;

pub fn read(text: &str) -> Option<Position> {
    let mut words = text.split_whitespace();
    let rows: Vec<&str> = words.next()?.split('/').collect();
    let side = if words.next()? == "w" { Colour::White } else { Colour::Black };
    GameKind::Reversi.check_size(rows.len()).ok()?;
    let mut cells = Vec::new();
    for (index, mut row) in rows.iter().copied().rev().enumerate() {
        while !row.is_empty() && cells.len() < rows.len() * rows.len() {
            let empty = nom::character::complete::u8.map(|run| (None, run));
            let disc = one_of::<_, _, ()>("pP").map(|disc| (Some(Colour::BOTH[usize::from(disc == 'P')]), 1));
            let (rest, (content, run)) = empty.or(disc).parse(row).ok()?;
            cells.extend(std::iter::repeat_n(content, run.into()));
            row = rest;
        }
        if !row.is_empty() || cells.len() != (index + 1) * rows.len() {
            return None;
        }
    }
    Position::from_cells(GameKind::Reversi, rows.len(), &cells, side).ok()
}

pub fn write(position: &Position) -> String {
    let size = position.size() as u8;
    let row_text = |row| {
        let cells: Vec<_> = (0..size).map(|column| position.cell(Point::new(column, row))).collect();
        let run_text = |run: &[Option<Colour>]| match run[0] {
            Some(Colour::Black) => "p".repeat(run.len()),
            Some(Colour::White) => "P".repeat(run.len()),
            None => run.len().to_string(),
        };
        cells.chunk_by(PartialEq::eq).map(run_text).collect::<String>()
    };
    let rows: Vec<String> = (0..size).rev().map(row_text).collect();
    format!("{} {} - - 0 1", rows.join("/"), if position.side() == Colour::Black { 'b' } else { 'w' })
}
