//! Finds the games in a row by the rules, where no header says which cell has them.

use crate::record::prose;
use crate::record::syntax::cell;
use crate::record::transcript::{self, Line};

/// A row's cells, each read as moves where it can be.
pub struct Cells<'a> {
    texts: &'a [String],
    lines: Vec<Option<Line<'a>>>,
}

impl<'a> Cells<'a> {
    pub fn new(texts: &'a [String]) -> Cells<'a> {
        Cells { texts, lines: texts.iter().map(|text| Line::parse(text)).collect() }
    }

    fn count(&self, at: usize) -> usize {
        self.lines.get(at).and_then(Option::as_ref).map_or(0, |line| line.steps.len())
    }

    /// How many of the first few moves from this cell on are legal.
    fn legal(&self, at: usize) -> usize {
        let steps = self.lines[at..].iter().map_while(Option::as_ref).flat_map(|line| &line.steps);
        transcript::opening_length(&steps.take(3).cloned().collect::<Vec<_>>())
    }

    fn is_game(&self, at: usize) -> bool {
        self.count(at) >= 3 && self.legal(at) >= 3
    }

    fn is_damaged_game(&self, at: usize) -> bool {
        self.count(at) == 0 && prose::check(&self.texts[at]).is_err()
    }

    /// Whether some cell has more than moves or their number.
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

    /// Whether the game starts before this cell, and a slip has cut it in two. Moves count here even where words
    /// outnumber them, and so does one move in small letters, as names have capitals.
    fn has_list_before(&self, at: usize) -> bool {
        let last_word = |at: usize| transcript::all_words(&self.texts[at]).next_back().unwrap_or_default();
        let is_list = |at: usize| {
            transcript::count_moves(&self.texts[at]) >= 2
                || self.count(at) > 0 && last_word(at).starts_with(char::is_lowercase)
        };
        (0..at).any(is_list) || at > 0 && prose::is_mistyped_moves(last_word(at - 1))
    }

    fn follows_a_move(&self, at: usize) -> bool {
        self.texts[..at].last().is_some_and(|text| transcript::count_moves(text) > 0)
    }

    /// The first cell from which the moves are legal. A name such as `3d` is not followed by its reply.
    pub fn opening(&self) -> Option<usize> {
        let start = (0..self.lines.len()).find(|&at| self.legal(at) >= 2)?;
        let follows_a_move = self.follows_a_move(start);
        (!self.has_list_before(start) && (!follows_a_move || self.is_game(start))).then_some(start)
    }

    /// The one cell with several moves, which is a game though it does not open as usual.
    pub fn only_list(&self) -> Option<usize> {
        let mut lists = (0..self.lines.len()).filter(|&at| self.count(at) >= 2);
        let start = lists.next().filter(|_| lists.next().is_none() && self.has_words(0..self.lines.len()))?;
        (!self.has_list_before(start) && (self.count(start) >= 4 || !self.follows_a_move(start))).then_some(start)
    }

    /// The game at `start` and any after it, or `None` if the whole line is one list of moves.
    pub fn games(&self, start: usize) -> Option<Vec<String>> {
        if self.goes_on(start) {
            let has_labels = self.has_words(0..start) || (0..start).any(|at| self.count(at) > 0);
            return has_labels.then(|| vec![self.texts[start..].join(",")]);
        }
        let games: Vec<usize> = (0..self.lines.len())
            .filter(|&at| at == start || at > start && self.is_game(at) || self.is_damaged_game(at))
            .collect();
        let moves = |at: usize| self.lines[at].iter().flat_map(|line| &line.steps).map(|step| step.played);
        // A column of openings repeats the start of each game.
        let is_start_of = |one: usize, other: usize| {
            (1..self.count(other)).contains(&self.count(one)) && moves(one).eq(moves(other).take(self.count(one)))
        };
        let whole = games.iter().filter(|&&one| games.len() > 2 || !games.iter().any(|&other| is_start_of(one, other)));
        Some(whole.map(|&at| self.texts[at].clone()).collect())
    }

    /// Whether the moves of the cell at `start` run on into later cells.
    fn goes_on(&self, start: usize) -> bool {
        let text = &self.texts[start];
        let is_in_brackets = text.matches(['(', '{']).count() > text.matches([')', '}']).count();
        let later = (start + 1..self.texts.len())
            .map(|at| (at, transcript::count_moves(&self.texts[at])))
            .find(|later| later.1 > 0);
        let spelling = |at: usize| self.lines[at].as_ref().map(Line::spelling);
        is_in_brackets
            || self.texts.get(start + 1).is_some_and(|next| is_rest_of_moves(next)) && !self.is_game(start + 1)
            || later.is_some_and(|(at, count)| {
                // In capitals, `R1` is as good a move as any.
                let may_be_a_name = spelling(at) == Some(transcript::Spelling::Capitals)
                    && self.count(start) > 2
                    && self.has_words(0..self.texts.len());
                !self.is_game(at) && (count >= 2 || spelling(at) == spelling(start) && !may_be_a_name)
            })
    }
}

/// Whether a cell starts as the moves do that a stray separator has cut off: `3f6`, `3 f6` or `f6`.
fn is_rest_of_moves(text: &str) -> bool {
    let rest = text.strip_prefix(|letter: char| letter.is_ascii_digit()).unwrap_or(text).trim_start();
    transcript::all_words(rest).next().is_some_and(|word| {
        word.starts_with(char::is_lowercase)
            && matches!(cell(word), Ok((after, _)) if after.is_empty() || cell(after).is_ok())
    })
}
