//! Text with no marks of its own: positions, tables, transcripts and `Key: value` lines, among prose.

use std::collections::VecDeque;

use super::error::Failure;
use super::facts::{Fact, Facts};
use super::position::Boards;
use super::reader::Found;
use super::syntax::is_comment;
use super::table::{Row, Table};
use super::transcript::{self, Finished, Line, Lines};
use super::{Field, Hint, Record, prose};

/// So many doubtful games in a row are not the heading of anything.
const MOST_DOUBTFUL: usize = 16;

pub struct Plain {
    boards: Boards,
    table: Table,
    lines: Lines,
    /// From `Key: value` lines, for the next game.
    facts: Option<Facts>,
    /// The line on which they start.
    facts_line: usize,
    /// Such lines came before the first game, so they do for each.
    facts_come_first: Option<bool>,
    /// No blank line has come since the latest moves.
    follows_moves: bool,
    /// A word or two that look like moves are a game only in a file that has no records of other formats.
    doubtful: Vec<Found>,
    has_records: bool,
    /// The first line with text that no record holds.
    pub first_remark: Option<usize>,
    pub ready: VecDeque<Found>,
}

impl Plain {
    pub fn new(hint: Hint) -> Plain {
        Plain {
            boards: Boards::new(hint),
            table: Table::default(),
            lines: Lines::new(hint),
            facts: None,
            facts_line: 0,
            facts_come_first: None,
            follows_moves: false,
            doubtful: Vec::new(),
            has_records: false,
            first_remark: None,
            ready: VecDeque::new(),
        }
    }

    /// Takes line `number`.
    pub fn add(&mut self, text: &str, number: usize) {
        match self.table.gather(text, number) {
            Some(lines) => lines.iter().for_each(|(number, text)| self.read(text, *number)),
            None => self.read(text, number),
        }
        self.collect();
    }

    /// Ends what is in progress, as a record of another format comes next.
    pub fn interrupt(&mut self) {
        self.has_records = true;
        self.doubtful.clear();
        self.finish();
    }

    pub fn finish(&mut self) {
        for (number, text) in self.table.finish() {
            self.read(&text, number);
        }
        self.end_boards();
        self.end_facts();
        self.lines.finish();
        self.collect();
        self.ready.extend(self.doubtful.drain(..));
    }

    /// Gives up waiting for moves after a position, since whoever sent it is waiting too.
    pub fn release_position(&mut self) {
        self.lines.finish_position();
        self.collect();
    }

    fn read(&mut self, text: &str, number: usize) {
        if let Some(line) = transcript::is_bare(text).then(|| Line::parse(text)).flatten() {
            self.end_boards();
            return self.add_moves(&line, number);
        }
        if let Some(start) = transcript::read_label(text) {
            self.end_boards();
            return self.lines.label(start, number);
        }
        let is_position = self.boards.add(text, number);
        self.take_boards();
        if is_position || text.trim_ascii().is_empty() {
            self.follows_moves &= is_position;
        } else if let Some((fact, value)) = self.fact(text) {
            self.add_fact(fact, value, number);
        } else if let Some(rows) = self.table.rows(text) {
            self.end_boards();
            match rows {
                Ok(rows) => rows.into_iter().for_each(|row| self.add_row(row, number)),
                Err(cause) => self.refuse(number, cause),
            }
        } else if let Some(line) = Line::parse(text).or_else(|| self.lines.mistyped_move(text)) {
            self.end_boards();
            self.add_moves(&line, number);
        } else if !self.table.look_for_header(text) {
            self.pass_over(text, number);
        }
    }

    /// Every line that is no part of a game ends here.
    fn pass_over(&mut self, text: &str, number: usize) {
        if text.contains(char::is_alphabetic) {
            self.first_remark.get_or_insert(number);
        }
        if is_comment(text) {
            return;
        }
        match prose::check(text) {
            Ok(()) => self.lines.pass_over(text, number),
            Err(cause) => {
                self.end_boards();
                self.refuse(number, cause);
            }
        }
    }

    fn refuse(&mut self, number: usize, cause: String) {
        self.facts_come_first.get_or_insert(self.facts.is_some());
        self.follows_moves = true;
        self.lines.refuse(number, cause, self.facts.take());
    }

    fn add_row(&mut self, row: Row, number: usize) {
        let line = Line::parse(&row.moves).unwrap_or_else(|| Line::refused(&row.moves));
        let line = Line { has_other_cells: row.has_other_cells, ..line };
        if !row.is_whole && !line.steps.is_empty() {
            self.add_moves(&line, number);
        } else if row.facts.is_empty() {
            self.lines.finish_unless_start();
            self.add_moves(&line, number);
        } else {
            self.lines.add_whole(&line, number, row.facts);
        }
    }

    fn add_moves(&mut self, line: &Line<'_>, number: usize) {
        self.facts_come_first.get_or_insert(self.facts.is_some());
        self.follows_moves = true;
        self.lines.add(line, number, self.facts.take());
    }

    /// `Black: Ann`, but not `Black: f5` where that is the next move.
    fn fact<'a>(&self, text: &'a str) -> Option<(Fact, &'a str)> {
        let (key, value) = text.split_once([':', '：'])?;
        let fact = Fact::named(key).filter(|fact| !matches!(fact, Fact::Moves | Fact::Board | Fact::Side))?;
        let is_moves = match fact {
            Fact::Notes => false,
            _ if prose::check(value).is_err() => true,
            Fact::Field(Field::Black | Field::White) if transcript::count_moves(value) < 3 => {
                Line::parse(text).is_some_and(|line| self.lines.expects(&line, !self.follows_moves))
            }
            _ => transcript::count_moves(value) >= 2,
        };
        // A header may have colons for its separators.
        let is_header = value.split(':').any(|name| Fact::named(name) == Some(Fact::Moves));
        (!is_moves && !is_header).then_some((fact, value))
    }

    fn add_fact(&mut self, fact: Fact, value: &str, number: usize) {
        let is_for_latest = self.follows_moves && self.facts_come_first == Some(false);
        if let Some(latest) = self.lines.facts().filter(|_| is_for_latest) {
            return latest.set(fact, value);
        }
        if let Fact::Field(side @ (Field::Black | Field::White)) = fact
            && self.facts.as_ref().is_some_and(|facts| facts.has(side))
        {
            self.end_facts();
        }
        if self.facts.is_none() {
            self.facts_line = number;
        }
        self.facts.get_or_insert_default().set(fact, value);
    }

    /// No moves have come after these `Key: value` lines, so they are about the game before them or a missing one.
    fn end_facts(&mut self) {
        let Some(facts) = self.facts.take() else { return };
        match self.lines.facts().filter(|latest| self.facts_come_first == Some(false) && !latest.has_names()) {
            Some(latest) => *latest = facts,
            None if facts.has(Field::Black) && facts.has(Field::White) && !self.has_records => {
                self.lines.refuse(self.facts_line, "the game has players, but no moves".to_owned(), None);
            }
            None => _ = self.first_remark.get_or_insert(self.facts_line),
        }
    }

    fn end_boards(&mut self) {
        self.boards.finish();
        self.take_boards();
    }

    fn take_boards(&mut self) {
        for (line, setup) in self.boards.done.drain(..) {
            match setup {
                Ok(setup) => self.lines.set_up(setup, line, self.facts.take()),
                Err(cause) => self.lines.refuse(line, cause, None),
            }
        }
    }

    fn collect(&mut self) {
        for Finished { found, is_doubtful } in self.lines.finished.drain(..) {
            if is_doubtful && self.has_records {
                continue;
            }
            if is_doubtful && self.doubtful.len() < MOST_DOUBTFUL {
                self.doubtful.push(found);
            } else {
                self.ready.extend(self.doubtful.drain(..));
                self.ready.push_back(found);
            }
        }
    }
}

/// The games in a short text.
pub fn games(text: &str, hint: Hint) -> impl Iterator<Item = Found> + use<> {
    let mut plain = Plain::new(hint);
    (1..).zip(text.split(['\n', '\r'])).for_each(|(number, line)| plain.add(line, number));
    plain.finish();
    plain.ready.into_iter()
}

/// The one game or position in a short text.
pub fn one_game(text: &str, hint: Hint) -> Result<Record, String> {
    let mut games: Vec<Record> = games(text, hint).collect::<Result<_, _>>().map_err(Failure::into_cause)?;
    let last = games.pop().ok_or_else(|| format!("{} is neither a position nor moves", super::error::quote(text)))?;
    if games.is_empty() { Ok(last) } else { Err("there is more than one game".to_owned()) }
}
