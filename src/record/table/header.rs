//! Reads a row by the names of its columns. A row that does not fit them is an error, since its names and result
//! would go to the wrong places.

use super::Row;
use super::cells::Cells;
use crate::record::error::quote;
use crate::record::facts::{Fact, Facts};
use crate::record::transcript::count_moves;
use crate::record::{Field, Verdict, prose};

pub struct Header {
    pub separator: u8,
    pub columns: Vec<Option<Fact>>,
    /// It cannot be a title that happens to have a word such as `moves`.
    pub is_certain: bool,
}

fn is_player(fact: Fact) -> bool {
    matches!(fact, Fact::Field(Field::Black | Field::White))
}

impl Header {
    /// Those of a row's cells whose column `is_wanted`, with their places.
    fn under<'t>(
        &self,
        texts: &'t [String],
        is_wanted: impl Fn(Fact) -> bool,
    ) -> impl Iterator<Item = (usize, &'t str)> {
        let cells = self.columns.iter().zip(texts).enumerate();
        cells.filter(move |(_, (fact, _))| fact.is_some_and(&is_wanted)).map(|(at, (_, text))| (at, text.as_str()))
    }

    /// The column for moves that has some in this row.
    fn moves_cell(&self, texts: &[String]) -> Option<usize> {
        let mut cells = self.under(texts, |fact| fact == Fact::Moves);
        cells.find(|(_, text)| count_moves(text) > 0 || prose::check(text).is_err()).map(|(at, _)| at)
    }

    fn names_moves(&self) -> bool {
        self.columns.contains(&Some(Fact::Moves))
    }

    pub fn has_a_game(&self, texts: &[String]) -> bool {
        if self.names_moves() { self.moves_cell(texts).is_some() } else { Cells::new(texts).opening().is_some() }
    }

    /// The games in a row or what is wrong with it, or `None` if it is no row of games.
    pub fn rows(&self, texts: &[String], may_be_comment: bool) -> Option<Result<Vec<Row>, String>> {
        let is_aligned = texts.iter().skip(self.columns.len()).all(String::is_empty);
        let named = self.moves_cell(texts);
        if let Some(start) = named.filter(|_| is_aligned) {
            let rows = || self.with_facts(texts, start, vec![texts[start].replace('\n', " ")]);
            return Some(if self.lacks_a_player(texts) { Err(self.misfit(texts)) } else { Ok(rows()) });
        } else if may_be_comment && named.is_none() && self.names_moves() {
            return None;
        }
        let cells = Cells::new(texts);
        let Some(start) = named.or_else(|| cells.opening()).or_else(|| cells.only_list()) else {
            return self.lacks_moves(texts).map(Err);
        };
        let (games, column) = (cells.games(start)?, self.columns.get(start));
        // A column called `Moves` may only count them.
        let counts_moves =
            || self.under(texts, |fact| fact == Fact::Moves).any(|(_, text)| text.parse::<usize>().is_ok());
        let is_in_place = named.is_some() || column.is_some() && (!self.names_moves() || counts_moves());
        // Moves that run on into more cells shift nothing if no fact comes after them.
        let runs_on = || games != texts[start..=start] && self.columns[start + 1..].iter().all(Option::is_none);
        let fits = is_in_place && (is_aligned || runs_on());
        Some(match column {
            // A score sheet has its moves under Black and White.
            Some(Some(Fact::Field(_))) if !self.names_moves() => Ok(self.with_facts(&[], start, games)),
            _ if fits => Ok(self.with_facts(texts, start, games)),
            _ => Err(self.misfit(texts)),
        })
    }

    /// A row may leave out its last cells, but not one of the players: the result would take that place.
    fn lacks_a_player(&self, texts: &[String]) -> bool {
        let Some(missing @ [_, ..]) = self.columns.get(texts.len()..) else { return false };
        let names: Vec<_> = self.under(texts, is_player).map(|(_, name)| name).collect();
        missing.iter().flatten().any(|&fact| is_player(fact)) && !names.is_empty()
            || names.iter().any(|name| name.contains(['-', ':']) && Verdict::read(name, [None; 2]).is_some())
    }

    fn with_facts(&self, texts: &[String], start: usize, games: Vec<String>) -> Vec<Row> {
        let (mut facts, mut has_other_cells) = (Facts::default(), false);
        for (at, text) in texts.iter().enumerate().filter(|&(at, text)| at != start && !text.is_empty()) {
            match self.columns.get(at) {
                Some(&Some(fact)) => facts.set(fact, text),
                _ => has_other_cells = true,
            }
        }
        let row = |(facts, moves): (Facts, String)| {
            let is_whole = facts.has_names() || facts.has_result() || count_moves(&moves) > 2;
            Row { moves, facts, is_whole, has_other_cells }
        };
        std::iter::repeat_n(facts, games.len()).zip(games).map(row).collect()
    }

    /// What is wrong with a row that is meant as a game, but has no moves. A total or another header is no such row.
    fn lacks_moves(&self, texts: &[String]) -> Option<String> {
        let has_letters = |(_, text): &(usize, &str)| text.contains(char::is_alphabetic);
        let players = self.under(texts, is_player).filter(has_letters).count();
        let written = self.under(texts, |fact| fact == Fact::Moves).find(has_letters);
        let is_header = texts.iter().filter(|text| Fact::named(text).is_some()).nth(1).is_some()
            || written.is_some_and(|(_, text)| Fact::named(text).is_some());
        match written {
            _ if is_header || !self.names_moves() || texts.len() != self.columns.len() => None,
            Some((_, text)) if players > 0 || !self.columns.iter().flatten().any(|&fact| is_player(fact)) => {
                Some(format!("{} is not a move", quote(text)))
            }
            _ => (players == 2).then(|| "the game has players, but no moves".to_owned()),
        }
    }

    fn misfit(&self, texts: &[String]) -> String {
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
