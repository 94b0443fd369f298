//! Tables with one game per row, such as CSV. A header names the column of moves. Without one, the cells are tested for
//! legal moves.

mod cells;
mod header;

pub use header::GameRow;

use std::collections::VecDeque;

use super::attributes::{Attribute, Attributes};
use super::syntax::is_comment;
use super::{prose, transcript};
use cells::RowCells;
use header::TableHeader;

/// The separators that are tried where no header shows another.
const SEPARATORS: [u8; 4] = *b"\t|;,";
/// A row with more cells is read as a plain line, since cells take far more memory than their text.
const MAX_CELLS: usize = 10_000;
/// A cell in quotes may run over this many lines.
const MAX_LINES_PER_ROW: usize = 100;

#[derive(Default)]
pub struct TableReader {
    header: Option<TableHeader>,
    /// A cached CSV reader for each separator, since they are slow to build.
    readers: Vec<(u8, csv::Reader<VecDeque<u8>>)>,
    /// The lines, with their numbers, of a row in which a quoted cell is still open.
    open: Vec<(usize, String)>,
}

impl TableReader {
    /// Joins the lines of a row that has line breaks inside a quoted cell. Returns `None` if `text`, line `number`,
    /// needs no joining. Otherwise returns the numbered lines that are ready to be read: none while the quote is open,
    /// the joined row once it closes, or all the held lines separately if the quote turns out to be a stray one.
    pub fn gather(&mut self, text: &str, number: usize) -> Option<Vec<(usize, String)>> {
        let (separator, columns) = self.header.as_ref().map(|header| (header.separator, header.columns.len()))?;
        if self.open.is_empty() && (!text.contains('"') || self.quoted_cells(text, separator).is_some()) {
            return None;
        }
        let first = self.open.first().map(|(_, first)| first.clone());
        // The open quote is a stray one if this line is a whole row by itself. If this line has a quote too, which may
        // be the closing one, the first line must also be a whole row.
        let mut is_row = |text: &str| {
            let cells = self.cells(text, separator);
            cells.len() >= columns && self.header.as_ref().is_some_and(|header| header.has_a_game(&cells))
        };
        let is_stray = first.is_some_and(|first| is_row(text) && (!text.contains('"') || is_row(&first)));
        self.open.push((number, text.to_owned()));
        let joined: String = self.open.iter().map(|line| line.1.as_str()).collect();
        let is_too_long = self.open.len() > MAX_LINES_PER_ROW;
        Some(match self.quoted_cells(&joined, separator) {
            _ if is_too_long || is_stray => self.finish(),
            Some(cells) if cells.len() == columns => vec![(self.finish()[0].0, joined)],
            Some(_) => self.finish(),
            None => Vec::new(),
        })
    }

    /// Takes the lines that `gather` is holding back because a quote is still open.
    pub fn finish(&mut self) -> Vec<(usize, String)> {
        std::mem::take(&mut self.open)
    }

    /// Adopts the line as the table's header if it names columns, and returns whether it does.
    pub fn look_for_header(&mut self, text: &str) -> bool {
        const MAX_BYTES: usize = 4096;
        if text.len() > MAX_BYTES || transcript::count_moves(text) > 2 {
            return false;
        }
        let may_separate =
            |byte: &u8| !byte.is_ascii_alphanumeric() && !b" \n\"'_-.".contains(byte) && text.as_bytes().contains(byte);
        let weight = |separator: u8| {
            let cells = text.split(char::from(separator)).filter(|cell| !cell.trim().is_empty());
            let names = cells
                .clone()
                .filter_map(Attribute::named)
                .map(|attribute| if attribute == Attribute::Moves { 2 } else { 1 });
            if cells.count() > 1 { names.sum() } else { 0 }
        };
        let best = (0..128)
            .filter(may_separate)
            .map(|separator| (weight(separator), SEPARATORS.contains(&separator), separator))
            .max();
        let Some((_, _, separator)) = best.filter(|best| best.0 >= 2 && prose::check(text).is_ok()) else {
            return false;
        };
        let columns: Vec<_> = self.cells(text, separator).iter().map(|name| Attribute::named(name)).collect();
        let is_certain = SEPARATORS.contains(&separator) && columns.iter().flatten().count() > 1;
        self.header = Some(TableHeader { separator, columns, is_certain });
        true
    }

    /// The games in a row, or what is wrong with the row. `None` if the line should not be read as a table's row.
    pub fn rows(&mut self, text: &str) -> Option<Result<Vec<GameRow>, String>> {
        let known =
            self.header.as_ref().map(|header| header.separator).filter(|separator| text.as_bytes().contains(separator));
        if let Some(texts) = known.map(|separator| self.cells(text, separator))
            && let Some(header) = &mut self.header
            && let Some(rows) = header.rows(&texts, is_comment(text)).filter(|rows| rows.is_ok() || header.is_certain)
        {
            header.is_certain |= SEPARATORS.contains(&header.separator);
            return Some(rows);
        }
        if is_comment(text) || !text.bytes().any(|byte| SEPARATORS.contains(&byte)) {
            return None;
        }
        let mut separators =
            SEPARATORS.map(|separator| (memchr::memchr_iter(separator, text.as_bytes()).count(), separator));
        separators.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
        let splits: Vec<_> =
            separators.iter().filter(|found| found.0 > 0).map(|found| self.cells(text, found.1)).collect();
        let splits: Vec<_> = splits.iter().map(|cells| RowCells::new(cells)).collect();
        let opened = splits.iter().find_map(|cells| Some((cells, cells.opening()?)));
        let (cells, start) = opened.or_else(|| splits.iter().find_map(|cells| Some((cells, cells.only_list()?))))?;
        let has_other_cells = cells.has_other_text();
        let row = |moves: String| {
            // One or two moves may be a row of a score sheet, which the next row continues.
            let is_whole = transcript::count_moves(&moves) > 2;
            GameRow { moves, attributes: Attributes::default(), is_whole, has_other_cells }
        };
        Some(Ok(cells.games(start)?.into_iter().map(row).collect()))
    }

    /// Splits a row into cells. If a quote is never closed, all quotes are treated as spaces.
    fn cells(&mut self, text: &str, separator: u8) -> Vec<String> {
        let quoted = self.quoted_cells(text, separator);
        quoted.unwrap_or_else(|| self.quoted_cells(&text.replace('"', " "), separator).unwrap_or_default())
    }

    /// Splits a row into cells by CSV's rules. `None` if a quote is left open.
    fn quoted_cells(&mut self, text: &str, separator: u8) -> Option<Vec<String>> {
        let at = self.readers.iter().position(|reader| reader.0 == separator).unwrap_or_else(|| {
            let mut builder = csv::ReaderBuilder::new();
            builder.delimiter(separator).terminator(csv::Terminator::Any(0)).has_headers(false).flexible(true);
            self.readers.push((separator, builder.from_reader(VecDeque::new())));
            self.readers.len() - 1
        });
        // The reader's record terminator is NUL rather than a line break, so that line breaks in the row are kept.
        let (reader, mut record) = (&mut self.readers[at].1, csv::ByteRecord::with_capacity(text.len() + 1, 16));
        let row = if text.is_empty() { " ".to_owned() } else { text.replace('\0', " ") };
        reader.get_mut().extend(row.as_bytes());
        reader.get_mut().push_back(0);
        let is_closed = reader.read_byte_record(&mut record).is_ok() && !record.as_slice().ends_with(b"\0");
        if !is_closed || reader.is_done() {
            self.readers.swap_remove(at);
        }
        is_closed.then(|| {
            // Every cell is valid UTF-8, since the row was and it is cut only at ASCII characters.
            let text = |cell| str::from_utf8(cell).unwrap_or_default().trim().to_owned();
            record.iter().filter(|_| record.len() <= MAX_CELLS).map(text).collect()
        })
    }
}
