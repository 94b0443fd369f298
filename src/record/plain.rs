//! Reads plain text, which has no brackets to delimit its games: positions, tables, transcripts and `Key: value` lines,
//! mixed with prose.

use std::collections::VecDeque;

use super::attributes::{Attribute, Attributes};
use super::error::ReadFailure;
use super::position::{self, BoardReader};
use super::syntax::is_comment;
use super::table::{GameRow, TableReader};
use super::transcript::{self, FinishedGame, GameAssembler, MoveLine};
use super::words::is_only_cells;
use super::{Field, Hint, Record, prose};
use crate::base::GameKind;
use crate::game::Position;

/// The most games in a row that `PlainTextReader::doubtful` holds back. Any more cannot all be headings, so they are
/// accepted as games.
const MAX_DOUBTFUL_GAMES: usize = 16;

/// Takes a line at a time, and queues the games that it finds in `ready`.
pub struct PlainTextReader {
    boards: BoardReader,
    table: TableReader,
    assembler: GameAssembler,
    /// The attributes for the next game, from `Key: value` lines.
    attributes: Option<Attributes>,
    /// The number of the line on which `attributes` start.
    attributes_line: usize,
    /// Whether `Key: value` lines precede their game in this file, or follow it. The first game decides.
    attributes_come_first: Option<bool>,
    /// Whether moves have been read, with no blank line since.
    follows_moves: bool,
    /// Games that are held back because they are so short that they may be headings, such as `R1`. They are dropped if
    /// the file turns out to have a record in another format, such as SGF.
    doubtful: Vec<Result<Record, ReadFailure>>,
    /// The file has had a record of another format, such as SGF or PGN.
    has_other_formats: bool,
    /// The number of the first line with text that belongs to no record.
    pub first_remark: Option<usize>,
    pub ready: VecDeque<Result<Record, ReadFailure>>,
}

impl PlainTextReader {
    pub fn new(hint: Hint) -> PlainTextReader {
        PlainTextReader {
            boards: BoardReader::new(hint),
            table: TableReader::default(),
            assembler: GameAssembler::new(hint),
            attributes: None,
            attributes_line: 0,
            attributes_come_first: None,
            follows_moves: false,
            doubtful: Vec::new(),
            has_other_formats: false,
            first_remark: None,
            ready: VecDeque::new(),
        }
    }

    /// Reads the next line, whose number in the file is `number`.
    pub fn add(&mut self, text: &str, number: usize) {
        match self.table.gather(text, number) {
            Some(lines) => lines.iter().for_each(|(number, text)| self.read(text, *number)),
            None => self.read(text, number),
        }
        self.collect();
    }

    /// Ends the game in progress, because a record of another format comes next.
    pub fn interrupt(&mut self) {
        self.has_other_formats = true;
        self.doubtful.clear();
        self.finish();
    }

    pub fn finish(&mut self) {
        for (number, text) in self.table.finish() {
            self.read(&text, number);
        }
        self.end_boards();
        self.end_attributes();
        self.assembler.finish();
        self.collect();
        self.ready.extend(self.doubtful.drain(..));
    }

    /// Moves a pending position to `ready` without waiting to see whether moves follow it. This is for a pipe whose
    /// sender is waiting for an answer.
    pub fn flush_position(&mut self) {
        self.assembler.finish_position();
        self.collect();
    }

    fn read(&mut self, text: &str, number: usize) {
        if let Some(line) = is_only_cells(text).then(|| MoveLine::parse(text)).flatten() {
            self.end_boards();
            return self.add_moves(&line, number);
        }
        if let Some(start) = read_label(text) {
            self.end_boards();
            return self.assembler.label(start, number);
        }
        let is_position = self.boards.add(text, number);
        self.take_boards();
        if is_position || text.trim_ascii().is_empty() {
            self.follows_moves &= is_position;
        } else if let Some((attribute, value)) = self.attribute(text) {
            self.add_attribute(attribute, value, number);
        } else if let Some(rows) = self.table.rows(text) {
            self.end_boards();
            match rows {
                Ok(rows) => rows.into_iter().for_each(|row| self.add_row(row, number)),
                Err(cause) => self.add_error(number, cause),
            }
        } else if let Some(line) = MoveLine::parse(text).or_else(|| self.assembler.mistyped_move(text)) {
            self.end_boards();
            self.add_moves(&line, number);
        } else if !self.table.look_for_header(text) {
            self.skip_prose(text, number);
        }
    }

    /// Skips a line that is no part of a game, or reports it if it looks like a mistyped game.
    fn skip_prose(&mut self, text: &str, number: usize) {
        if text.contains(char::is_alphabetic) {
            self.first_remark.get_or_insert(number);
        }
        if is_comment(text) {
            return;
        }
        match prose::check(text) {
            Ok(()) => self.assembler.skip_prose(text, number),
            Err(cause) => {
                self.end_boards();
                self.add_error(number, cause);
            }
        }
    }

    /// Reports a bad game at line `number`.
    fn add_error(&mut self, number: usize, cause: String) {
        self.attributes_come_first.get_or_insert(self.attributes.is_some());
        self.follows_moves = true;
        self.assembler.add_error(number, cause, self.attributes.take());
    }

    fn add_row(&mut self, row: GameRow, number: usize) {
        let line = MoveLine::parse(&row.moves).unwrap_or_else(|| MoveLine::not_moves(&row.moves));
        let line = MoveLine { has_other_cells: row.has_other_cells, ..line };
        if !row.is_whole && !line.moves.is_empty() {
            self.add_moves(&line, number);
        } else if row.attributes.is_empty() {
            self.assembler.finish_unless_start();
            self.add_moves(&line, number);
        } else {
            self.assembler.add_whole(&line, number, row.attributes);
        }
    }

    fn add_moves(&mut self, line: &MoveLine<'_>, number: usize) {
        self.attributes_come_first.get_or_insert(self.attributes.is_some());
        self.follows_moves = true;
        self.assembler.add(line, number, self.attributes.take());
    }

    /// Parses a `Key: value` line such as `Black: Ann`. Returns `None` if the value is moves instead, as in `Black: f5`
    /// when f5 can be played next.
    fn attribute<'a>(&self, text: &'a str) -> Option<(Attribute, &'a str)> {
        let (key, value) = text.split_once([':', '：'])?;
        let attribute = Attribute::named(key)
            .filter(|attribute| !matches!(attribute, Attribute::Moves | Attribute::Board | Attribute::Side))?;
        let is_moves = match attribute {
            Attribute::Notes => false,
            _ if prose::check(value).is_err() => true,
            Attribute::Field(Field::Black | Field::White) if transcript::count_moves(value) < 3 => {
                MoveLine::parse(text).is_some_and(|line| self.assembler.expects(&line, !self.follows_moves))
            }
            _ => transcript::count_moves(value) >= 2,
        };
        // A line such as `Black:White:Moves` is no attribute, but a table's header with colons as separators.
        let is_header = value.split(':').any(|name| Attribute::named(name) == Some(Attribute::Moves));
        (!is_moves && !is_header).then_some((attribute, value))
    }

    fn add_attribute(&mut self, attribute: Attribute, value: &str, number: usize) {
        let is_for_latest = self.follows_moves && self.attributes_come_first == Some(false);
        if let Some(latest) = self.assembler.attributes().filter(|_| is_for_latest) {
            return latest.set(attribute, value);
        }
        if let Attribute::Field(side @ (Field::Black | Field::White)) = attribute
            && self.attributes.as_ref().is_some_and(|attributes| attributes.has(side))
        {
            self.end_attributes();
        }
        if self.attributes.is_none() {
            self.attributes_line = number;
        }
        self.attributes.get_or_insert_default().set(attribute, value);
    }

    /// Disposes of `Key: value` lines that no moves followed. They go to the previous game if this file puts them after
    /// its games. Otherwise they are an error if they name both players in a file of plain text only, or else a remark.
    fn end_attributes(&mut self) {
        let Some(attributes) = self.attributes.take() else { return };
        match self
            .assembler
            .attributes()
            .filter(|latest| self.attributes_come_first == Some(false) && !latest.has_names())
        {
            Some(latest) => *latest = attributes,
            None if attributes.has(Field::Black) && attributes.has(Field::White) && !self.has_other_formats => {
                self.assembler.add_error(self.attributes_line, "the game has players, but no moves".to_owned(), None);
            }
            None => _ = self.first_remark.get_or_insert(self.attributes_line),
        }
    }

    fn end_boards(&mut self) {
        self.boards.finish();
        self.take_boards();
    }

    fn take_boards(&mut self) {
        for (line, setup) in self.boards.done.drain(..) {
            match setup {
                Ok(setup) => {
                    self.assembler.set_up(setup.record, &setup.moves, setup.is_closed, line, self.attributes.take())
                }
                Err(cause) => self.assembler.add_error(line, cause, None),
            }
        }
    }

    /// Moves finished games to `ready`. Those short enough to be headings are held back in `doubtful`, or dropped if
    /// the file has records in another format.
    fn collect(&mut self) {
        for FinishedGame { found, is_doubtful } in self.assembler.finished.drain(..) {
            if is_doubtful && self.has_other_formats {
                continue;
            }
            if is_doubtful && self.doubtful.len() < MAX_DOUBTFUL_GAMES {
                self.doubtful.push(found);
            } else {
                self.ready.extend(self.doubtful.drain(..));
                self.ready.push_back(found);
            }
        }
    }
}

/// The games in a short text.
pub fn games(text: &str, hint: Hint) -> impl Iterator<Item = Result<Record, ReadFailure>> + use<> {
    let mut plain = PlainTextReader::new(hint);
    (1..).zip(text.split(['\n', '\r'])).for_each(|(number, line)| plain.add(line, number));
    plain.finish();
    plain.ready.into_iter()
}

/// The one game or position in a short text.
pub fn one_game(text: &str, hint: Hint) -> Result<Record, String> {
    let mut games: Vec<Record> = games(text, hint).collect::<Result<_, _>>().map_err(ReadFailure::into_cause)?;
    let last = games.pop().ok_or_else(|| format!("{} is neither a position nor moves", super::error::quote(text)))?;
    if games.is_empty() { Ok(last) } else { Err("there is more than one game".to_owned()) }
}

/// Parses a line that gives the next transcript's start: `# connect6 15`, or `# reversi 8 CELLS SIDE`.
fn read_label(line: &str) -> Option<Position> {
    let mut words = line.trim_start_matches('\u{feff}').strip_prefix('#')?.trim().splitn(3, ' ');
    let (kind, size) = (GameKind::from_name(words.next()?)?, words.next()?.parse().ok()?);
    match words.next() {
        Some(board) => {
            let cells = Some(board).filter(|board| position::is_one_line(board) && !board.contains('#'))?;
            one_game(cells, Hint { kind: Some(kind), size: None, ..Hint::default() })
                .ok()
                .map(|record| *record.game.position())
        }
        None => Position::new(kind, size).ok(),
    }
}
