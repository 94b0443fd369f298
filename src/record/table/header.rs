//! Reads a row by the names of its columns. A row that does not fit them is an error, since its names and result
//! would go to the wrong places.

use super::cells::RowCells;
use crate::record::attributes::{Attribute, Attributes};
use crate::record::error::quote;
use crate::record::transcript::count_moves;
use crate::record::{Field, Verdict, prose};

/// The moves of a game, and what the rest of its row says.
pub struct GameRow {
    pub moves: String,
    pub attributes: Attributes,
    /// The moves are a complete game, and are never joined to those of neighbouring lines.
    pub is_whole: bool,
    /// The row has further cells, which are not kept.
    pub has_other_cells: bool,
}

/// The separator and the meaning of each column, as a table's first line gives them.
pub struct TableHeader {
    pub separator: u8,
    pub columns: Vec<Option<Attribute>>,
    /// Whether the line is surely a header, rather than a title that happens to contain a word such as `moves`. Rows
    /// that do not fit are errors only if it is.
    pub is_certain: bool,
}

fn is_player(attribute: Attribute) -> bool {
    matches!(attribute, Attribute::Field(Field::Black | Field::White))
}

impl TableHeader {
    /// The cells of a row whose column `is_wanted`, each with its index.
    fn cells_under<'t>(
        &self,
        texts: &'t [String],
        is_wanted: impl Fn(Attribute) -> bool,
    ) -> impl Iterator<Item = (usize, &'t str)> {
        let cells = self.columns.iter().zip(texts).enumerate();
        cells
            .filter(move |(_, (attribute, _))| attribute.is_some_and(&is_wanted))
            .map(|(at, (_, text))| (at, text.as_str()))
    }

    /// The index of the first column of moves whose cell in this row holds any, even mistyped ones.
    fn moves_cell(&self, texts: &[String]) -> Option<usize> {
        let mut cells = self.cells_under(texts, |attribute| attribute == Attribute::Moves);
        cells.find(|(_, text)| count_moves(text) > 0 || prose::check(text).is_err()).map(|(at, _)| at)
    }

    fn names_moves(&self) -> bool {
        self.columns.contains(&Some(Attribute::Moves))
    }

    pub fn has_a_game(&self, texts: &[String]) -> bool {
        if self.names_moves() { self.moves_cell(texts).is_some() } else { RowCells::new(texts).opening().is_some() }
    }

    /// The games in a row, or what is wrong with the row. `None` if it is not a row of games.
    pub fn rows(&self, texts: &[String], may_be_comment: bool) -> Option<Result<Vec<GameRow>, String>> {
        let is_aligned = texts.iter().skip(self.columns.len()).all(String::is_empty);
        let named = self.moves_cell(texts);
        if let Some(start) = named.filter(|_| is_aligned) {
            let rows = || self.with_attributes(texts, start, vec![texts[start].replace('\n', " ")]);
            return Some(if self.lacks_a_player(texts) { Err(self.mismatch_error(texts)) } else { Ok(rows()) });
        } else if may_be_comment && named.is_none() && self.names_moves() {
            return None;
        }
        let cells = RowCells::new(texts);
        let Some(start) = named.or_else(|| cells.opening()).or_else(|| cells.only_list()) else {
            return self.lacks_moves(texts).map(Err);
        };
        let (games, column) = (cells.games(start)?, self.columns.get(start));
        // A column called `Moves` may hold the number of moves, and the game may then be in any other column.
        let counts_moves = || {
            self.cells_under(texts, |attribute| attribute == Attribute::Moves)
                .any(|(_, text)| text.parse::<usize>().is_ok())
        };
        let is_in_place = named.is_some() || column.is_some() && (!self.names_moves() || counts_moves());
        // Moves may spill into further cells, as long as no named column follows that they would displace.
        let spills_over = || games != texts[start..=start] && self.columns[start + 1..].iter().all(Option::is_none);
        let fits = is_in_place && (is_aligned || spills_over());
        Some(match column {
            // Moves under a heading such as `Black` make this a score sheet, so its cells are not read as attributes.
            Some(Some(Attribute::Field(_))) if !self.names_moves() => Ok(self.with_attributes(&[], start, games)),
            _ if fits => Ok(self.with_attributes(texts, start, games)),
            _ => Err(self.mismatch_error(texts)),
        })
    }

    /// Whether a short row has left out a player, which shifts the result into that player's column.
    fn lacks_a_player(&self, texts: &[String]) -> bool {
        let Some(missing @ [_, ..]) = self.columns.get(texts.len()..) else { return false };
        let names: Vec<_> = self.cells_under(texts, is_player).map(|(_, name)| name).collect();
        missing.iter().flatten().any(|&attribute| is_player(attribute)) && !names.is_empty()
            || names.iter().any(|name| name.contains(['-', ':']) && Verdict::read(name, [None; 2]).is_some())
    }

    fn with_attributes(&self, texts: &[String], start: usize, games: Vec<String>) -> Vec<GameRow> {
        let (mut attributes, mut has_other_cells) = (Attributes::default(), false);
        for (at, text) in texts.iter().enumerate().filter(|&(at, text)| at != start && !text.is_empty()) {
            match self.columns.get(at) {
                Some(&Some(attribute)) => attributes.set(attribute, text),
                _ => has_other_cells = true,
            }
        }
        let row = |(attributes, moves): (Attributes, String)| {
            let is_whole = attributes.has_names() || attributes.has_result() || count_moves(&moves) > 2;
            GameRow { moves, attributes, is_whole, has_other_cells }
        };
        std::iter::repeat_n(attributes, games.len()).zip(games).map(row).collect()
    }

    /// The error for a row that is meant as a game but has no moves. `None` for a row of totals or a repeated header.
    fn lacks_moves(&self, texts: &[String]) -> Option<String> {
        let has_letters = |(_, text): &(usize, &str)| text.contains(char::is_alphabetic);
        let players = self.cells_under(texts, is_player).filter(has_letters).count();
        let written = self.cells_under(texts, |attribute| attribute == Attribute::Moves).find(has_letters);
        let is_header = texts.iter().filter(|text| Attribute::named(text).is_some()).nth(1).is_some()
            || written.is_some_and(|(_, text)| Attribute::named(text).is_some());
        match written {
            _ if is_header || !self.names_moves() || texts.len() != self.columns.len() => None,
            Some((_, text)) if players > 0 || !self.columns.iter().flatten().any(|&attribute| is_player(attribute)) => {
                Some(format!("{} is not a move", quote(text)))
            }
            _ => (players == 2).then(|| "the game has players, but no moves".to_owned()),
        }
    }

    /// The error for a row whose cells do not fit the header.
    fn mismatch_error(&self, texts: &[String]) -> String {
        let (cells, columns, separator) = (texts.len(), self.columns.len(), char::from(self.separator));
        match cells.cmp(&columns) {
            std::cmp::Ordering::Equal => "the moves are not in the column that the header names for them".to_owned(),
            std::cmp::Ordering::Less => format!("the row has {cells} cells, but the header has {columns}"),
            std::cmp::Ordering::Greater => {
                format!(
                    "the row has {cells} cells, but the header has {columns}; put a cell that has a {separator:?} in quotes"
                )
            }
        }
    }
}
