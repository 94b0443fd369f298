//! Finds the games in a table's row by testing its cells for legal moves, when no header names their column.

use crate::record::prose;
use crate::record::syntax::cell;
use crate::record::transcript::{self, MoveLine};
use crate::record::words::all_words;

/// A row's cells, each read as moves where it can be.
pub struct RowCells<'a> {
    texts: &'a [String],
    lines: Vec<Option<MoveLine<'a>>>,
}

impl<'a> RowCells<'a> {
    pub fn new(texts: &'a [String]) -> RowCells<'a> {
        RowCells { texts, lines: texts.iter().map(|text| MoveLine::parse(text)).collect() }
    }

    /// How many moves cell `at` holds.
    fn count(&self, at: usize) -> usize {
        self.lines.get(at).and_then(Option::as_ref).map_or(0, |line| line.moves.len())
    }

    /// How many of the first three moves, from cell `at` onwards, are legal as an opening.
    fn legal(&self, at: usize) -> usize {
        let moves = self.lines[at..].iter().map_while(Option::as_ref).flat_map(|line| &line.moves);
        transcript::opening_length(&moves.take(3).cloned().collect::<Vec<_>>())
    }

    fn is_game(&self, at: usize) -> bool {
        self.count(at) >= 3 && self.legal(at) >= 3
    }

    fn is_damaged_game(&self, at: usize) -> bool {
        self.count(at) == 0 && prose::check(&self.texts[at]).is_err()
    }

    /// Whether some cell holds text that is neither moves nor a whole number.
    pub fn has_other_text(&self) -> bool {
        let is_other = |text: &str| text.contains(char::is_alphanumeric) && text.parse::<usize>().is_err();
        (0..self.texts.len()).any(|at| self.count(at) == 0 && is_other(&self.texts[at]))
    }

    fn has_words(&self, cells: std::ops::Range<usize>) -> bool {
        cells.into_iter().any(|at| {
            self.count(at) == 0
                && self.texts[at].contains(|letter: char| letter.is_alphabetic() || "#%".contains(letter))
        })
    }

    /// Whether cells before `at` hold moves, as when a stray separator has cut a game in two. Two moves in a cell count
    /// even among many words. A single move counts only in lower case, since `R1` may be a name.
    fn has_list_before(&self, at: usize) -> bool {
        let last_word = |at: usize| all_words(&self.texts[at]).next_back().unwrap_or_default();
        let is_list = |at: usize| {
            transcript::count_moves(&self.texts[at]) >= 2
                || self.count(at) > 0 && last_word(at).starts_with(char::is_lowercase)
        };
        (0..at).any(is_list) || at > 0 && prose::is_mistyped_moves(last_word(at - 1))
    }

    fn follows_a_move(&self, at: usize) -> bool {
        self.texts[..at].last().is_some_and(|text| transcript::count_moves(text) > 0)
    }

    /// The index of the first cell at which two legal opening moves start, unless earlier cells hold moves of the same
    /// game. One move is not enough, since a player's rank such as `3d` also reads as a move.
    pub fn opening(&self) -> Option<usize> {
        let start = (0..self.lines.len()).find(|&at| self.legal(at) >= 2)?;
        let follows_a_move = self.follows_a_move(start);
        (!self.has_list_before(start) && (!follows_a_move || self.is_game(start))).then_some(start)
    }

    /// The index of the only cell with several moves, in a row that also has words. That cell is taken for the game
    /// even if its opening is illegal.
    pub fn only_list(&self) -> Option<usize> {
        let mut lists = (0..self.lines.len()).filter(|&at| self.count(at) >= 2);
        let start = lists.next().filter(|_| lists.next().is_none() && self.has_words(0..self.lines.len()))?;
        (!self.has_list_before(start) && (self.count(start) >= 4 || !self.follows_a_move(start))).then_some(start)
    }

    /// The text of the game at cell `start` and of any other games in the row. `None` if the line is no table's row
    /// after all, but one list of moves with separators, such as `f5,d6,c3`.
    pub fn games(&self, start: usize) -> Option<Vec<String>> {
        if self.spans_cells(start) {
            let has_labels = self.has_words(0..start) || (0..start).any(|at| self.count(at) > 0);
            return has_labels.then(|| vec![self.texts[start..].join(",")]);
        }
        let games: Vec<usize> = (0..self.lines.len())
            .filter(|&at| at == start || at > start && self.is_game(at) || self.is_damaged_game(at))
            .collect();
        let moves = |at: usize| self.lines[at].iter().flat_map(|line| &line.moves).map(|parsed| parsed.played);
        // If there are two games and one is only the first moves of the other, drop it: it is a column of openings.
        let is_start_of = |one: usize, other: usize| {
            (1..self.count(other)).contains(&self.count(one)) && moves(one).eq(moves(other).take(self.count(one)))
        };
        let whole = games.iter().filter(|&&one| games.len() > 2 || !games.iter().any(|&other| is_start_of(one, other)));
        Some(whole.map(|&at| self.texts[at].clone()).collect())
    }

    /// Whether the moves of the cell at `start` run on into later cells.
    fn spans_cells(&self, start: usize) -> bool {
        let text = &self.texts[start];
        let is_in_brackets = text.matches(['(', '{']).count() > text.matches([')', '}']).count();
        let later = (start + 1..self.texts.len())
            .map(|at| (at, transcript::count_moves(&self.texts[at])))
            .find(|later| later.1 > 0);
        let spelling = |at: usize| self.lines[at].as_ref().map(MoveLine::spelling);
        is_in_brackets
            || self.texts.get(start + 1).is_some_and(|next| is_rest_of_moves(next)) && !self.is_game(start + 1)
            || later.is_some_and(|(at, count)| {
                // A lone `R1` after moves in capitals is spelled like one more move. If the row has words and the game
                // has three moves already, take it for a name.
                let may_be_a_name = spelling(at) == Some(transcript::CellSpelling::UpperCase)
                    && self.count(start) > 2
                    && self.has_words(0..self.texts.len());
                !self.is_game(at) && (count >= 2 || spelling(at) == spelling(start) && !may_be_a_name)
            })
    }
}

/// Whether a cell looks like the rest of a game that a stray separator has cut: it starts like `3f6`, `3 f6` or `f6`.
fn is_rest_of_moves(text: &str) -> bool {
    let rest = text.strip_prefix(|letter: char| letter.is_ascii_digit()).unwrap_or(text).trim_start();
    all_words(rest).next().is_some_and(|word| {
        word.starts_with(char::is_lowercase)
            && matches!(cell(word), Ok((after, _)) if after.is_empty() || cell(after).is_ok())
    })
}
