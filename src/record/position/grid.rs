//! Gathers consecutive rows into boards.

use super::letters::{BoardLayout, are_discs, is_empty};
use super::line;
use super::raw_board::RawBoard;
use super::row::{BoardRow, WIDTHS, column_order, is_divider};
use crate::base::GameKind;

/// The most boards that are buffered from one unbroken run of rows.
const MAX_BOARDS: usize = 64;

/// The consecutive rows read so far, which may make several boards.
#[derive(Default)]
pub struct Grid {
    first_line: usize,
    /// `Some` if the grid began with a line of column letters: `true` if they run from right to left.
    header: Option<bool>,
    rows: Vec<BoardRow>,
}

impl Grid {
    pub fn is_open(&self) -> bool {
        self.header.is_some() || !self.rows.is_empty()
    }

    pub fn width(&self) -> Option<usize> {
        self.rows.first().map(|first| first.cells.len())
    }

    pub fn is_square(&self) -> bool {
        self.rows.first().is_some_and(|first| self.rows.len().is_multiple_of(first.cells.len()))
    }

    /// Starts a new grid with `text`, which is line `number` of the file. Returns whether the line can begin a board.
    pub fn start(&mut self, text: &str, number: usize) -> bool {
        let header = column_order(text);
        *self = Grid { first_line: number, header, rows: BoardRow::parse(text).into_iter().collect() };
        self.is_open()
    }

    /// Reads the next line. Returns whether it belongs to the grid.
    pub fn extend(&mut self, text: &str) -> bool {
        let Some(row) = BoardRow::parse(text) else {
            return !self.is_square()
                && self.rows.len() < *WIDTHS.end()
                && (text.trim().is_empty() && !self.rows.is_empty() || is_divider(text) && !text.trim().is_empty());
        };
        let is_blank = |row: &BoardRow| row.cells.iter().all(|&letter| is_empty(letter));
        let fits = match (self.rows.first(), self.rows.last()) {
            (Some(first), _) if first.label.is_some() && row.label.is_none() && is_blank(&row) => {
                return !self.is_square();
            }
            (Some(first), _) if first.label.is_some() != row.label.is_some() => false,
            (Some(first), Some(last)) if self.is_square() => {
                let is_next = row.label.is_none() && last.side.is_none() && row.cells.len() == first.cells.len();
                is_next && self.rows.len() < MAX_BOARDS * first.cells.len()
            }
            // End the grid if its only row so far has another width. That row was a divider, or a one-line board.
            (Some(first), _) if row.cells.len() != first.cells.len() && self.rows.len() == 1 => false,
            (_, last) => last.is_none_or(|last| last.label.is_some() || last.side.is_none()),
        };
        self.rows.extend(fits.then_some(row));
        fits
    }

    /// The boards in the grid, each with the number of its first line. Empty if the rows were only dividers or words.
    pub fn into_boards(self) -> Vec<(usize, Result<RawBoard, String>)> {
        let (Some(first), count) = (self.rows.first(), self.rows.len()) else { return Vec::new() };
        let (width, line) = (first.cells.len(), self.first_line);
        let cells: Vec<char> = self.rows.iter().flat_map(|row| &row.cells).copied().collect();
        let odd = self.rows.iter().position(|row| row.cells.len() != width);
        if self.is_square() && odd.is_none() && (first.label.is_some() || are_discs(&cells)) {
            return (line..).step_by(width).zip(self.rows.chunks(width).map(|rows| self.board(rows))).collect();
        }
        if count == 1 || width == 16 && first.label.is_none() && self.header.is_none() {
            let alone = |row: &BoardRow| line::parse(&String::from_iter(&row.cells));
            let boards: Option<Vec<_>> = self.rows.iter().map(alone).collect();
            if boards.is_some() || count == 1 {
                return (line..).zip(boards.unwrap_or_default()).collect();
            }
        }
        let cause = match odd {
            Some(odd) => format!("row {} has {} cells, but the first has {width}", odd + 1, self.rows[odd].cells.len()),
            None => format!("the board has {count} rows of {width} cells"),
        };
        Vec::from_iter((are_discs(&cells) || first.label.is_some()).then_some((line, Err(cause))))
    }

    fn board(&self, rows: &[BoardRow]) -> Result<RawBoard, String> {
        let labels: Vec<u8> = rows.iter().filter_map(|row| row.label).collect();
        let is_upside_down = labels.first() > labels.last();
        let is_in_order = |pair: &[u8]| pair[0].abs_diff(pair[1]) == 1 && (pair[0] > pair[1]) == is_upside_down;
        if !labels.windows(2).all(is_in_order) {
            return Err("the rows of the board are not numbered in order".to_owned());
        }
        let in_order = |row: &BoardRow| {
            let mut cells = row.cells.clone();
            if self.header == Some(true) {
                cells.reverse();
            }
            cells
        };
        Ok(RawBoard {
            cells: rows.iter().flat_map(in_order).collect(),
            layout: if self.header.is_some() && !labels.is_empty() { BoardLayout::Labelled } else { BoardLayout::Rows },
            side: rows.iter().find_map(|row| row.side),
            kind: (labels.first() == Some(&0) && !are_reversi_letters(rows)).then_some(GameKind::Connect6),
            is_upside_down,
            ..RawBoard::default()
        })
    }
}

/// Whether the rows use `X`, `O` or `*`. That marks a board as Reversi even if its rows count from 0, as Connect6's do.
fn are_reversi_letters(rows: &[BoardRow]) -> bool {
    rows.iter().flat_map(|row| &row.cells).any(|letter| matches!(letter, 'X' | 'x' | 'O' | 'o' | '*'))
}
