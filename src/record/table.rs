//! Tables with a game a row, such as CSV. A header says which column has the moves; without one, the rules do.

use std::collections::VecDeque;

use super::facts::{Fact, Facts};
use super::syntax::is_comment;
use super::transcript::{self, Line};

/// The separators that are tried where no header shows another.
const SEPARATORS: [u8; 4] = *b"\t|;,";
/// A longer row is read as a plain line, since cells take far more memory than their text.
const MOST_CELLS: usize = 10_000;
/// A cell in quotes may run over this many lines.
const MOST_LINES: usize = 100;

/// The moves of a game, and what the rest of its row says.
pub struct Row {
    pub moves: String,
    pub facts: Facts,
    /// They are a whole game, whatever the lines round it hold.
    pub is_whole: bool,
}

struct Header {
    separator: u8,
    columns: Vec<Option<Fact>>,
}

#[derive(Default)]
pub struct Table {
    header: Option<Header>,
    /// One for each separator, since they take long to make.
    readers: Vec<(u8, csv::Reader<VecDeque<u8>>)>,
    /// The lines of a row that has a quote open, with their numbers.
    open: Vec<(usize, String)>,
}

impl Table {
    /// Takes line `number`, and gives what is complete with it: the line itself, a row of several lines, or
    /// the lines that a stray quote held back. `None` is the line itself, unchanged.
    pub fn gather(&mut self, text: &str, number: usize) -> Option<Vec<(usize, String)>> {
        let (separator, columns) = self.header.as_ref().map(|header| (header.separator, header.columns.len()))?;
        if self.open.is_empty() && (!text.contains('"') || self.quoted_cells(text, separator).is_some()) {
            return None;
        }
        let is_row =
            !self.open.is_empty() && self.cells(text, separator).len() >= columns && transcript::count_moves(text) > 2;
        let first_cells = self.open.first().cloned().map(|(_, first)| self.cells(&first, separator).len());
        self.open.push((number, text.to_owned()));
        let joined: String = self.open.iter().map(|line| line.1.as_str()).collect();
        let is_too_long = self.open.len() > MOST_LINES;
        Some(match self.quoted_cells(&joined, separator) {
            _ if is_too_long || is_row && first_cells >= Some(columns) => self.finish(),
            Some(cells) if cells.len() == columns => vec![(self.finish()[0].0, joined)],
            Some(_) => self.finish(),
            None => Vec::new(),
        })
    }

    /// The lines that are still held back.
    pub fn finish(&mut self) -> Vec<(usize, String)> {
        std::mem::take(&mut self.open)
    }

    /// Takes the names of the columns from a line without moves, if it has them.
    pub fn look_for_header(&mut self, text: &str) {
        const LONGEST: usize = 4096;
        if text.len() > LONGEST || transcript::count_moves(text) > 2 {
            return;
        }
        let may_separate =
            |byte: &u8| !byte.is_ascii_alphanumeric() && !b" \n\"'_-.".contains(byte) && text.as_bytes().contains(byte);
        let weight = |separator: u8| {
            let cells = text.split(char::from(separator)).filter(|cell| !cell.trim().is_empty());
            let names = cells.clone().filter_map(Fact::named).map(|fact| if fact == Fact::Moves { 2 } else { 1 });
            if cells.count() > 1 { names.sum() } else { 0 }
        };
        let best = (0..128)
            .filter(may_separate)
            .map(|separator| (weight(separator), SEPARATORS.contains(&separator), separator))
            .max();
        if let Some((2.., _, separator)) = best {
            let columns = self.cells(text, separator).iter().map(|name| Fact::named(name)).collect();
            self.header = Some(Header { separator, columns });
        }
    }

    /// The games in a row, or `None` if the line is better read whole.
    pub fn rows(&mut self, text: &str) -> Option<Vec<Row>> {
        let known =
            self.header.as_ref().map(|header| header.separator).filter(|separator| text.as_bytes().contains(separator));
        if let Some(rows) = known.and_then(|separator| self.under_header(text, separator)) {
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
        let splits: Vec<_> = splits.iter().map(|cells| Cells::new(cells)).collect();
        let opened = splits.iter().find_map(|cells| Some((cells, cells.opening()?)));
        let (cells, start) = opened.or_else(|| splits.iter().find_map(|cells| Some((cells, cells.only_list()?))))?;
        Some(
            cells
                .games(start)?
                .into_iter()
                .map(|moves| Row { moves, facts: Facts::default(), is_whole: false })
                .collect(),
        )
    }

    fn under_header(&mut self, text: &str, separator: u8) -> Option<Vec<Row>> {
        let texts = self.cells(text, separator);
        let columns = &self.header.as_ref()?.columns;
        // More cells than columns come of a separator without quotes, which shifts the rest.
        let is_aligned = texts.iter().skip(columns.len()).all(|cell| cell.is_empty());
        let has_moves = |&at: &usize| columns[at] == Some(Fact::Moves) && transcript::count_moves(&texts[at]) > 0;
        let named = (0..columns.len().min(texts.len())).find(has_moves).filter(|_| is_aligned);
        let (start, games) = match named {
            Some(start) => (start, vec![texts[start].replace('\n', " ")]),
            None => {
                let cells = Cells::new(&texts);
                let start = cells.opening().or_else(|| cells.only_list())?;
                (start, cells.games(start)?)
            }
        };
        let mut facts = Facts::default();
        if is_aligned && !matches!(columns.get(start), Some(Some(Fact::Field(_)))) {
            let others = columns.iter().zip(&texts).enumerate().filter(|&(at, _)| at != start);
            others.for_each(|(_, (fact, text))| fact.iter().for_each(|&fact| facts.set(fact, text)));
        }
        let row = |moves: String| {
            let is_whole = facts.has_names() || transcript::count_moves(&moves) > 2;
            Row { moves, facts: facts.clone(), is_whole }
        };
        Some(games.into_iter().map(row).collect())
    }

    /// Where a quote is never closed, quotes are letters like any other.
    fn cells(&mut self, text: &str, separator: u8) -> Vec<String> {
        let quoted = self.quoted_cells(text, separator);
        quoted.unwrap_or_else(|| self.quoted_cells(&text.replace('"', " "), separator).unwrap_or_default())
    }

    /// `None` if a quote is left open.
    fn quoted_cells(&mut self, text: &str, separator: u8) -> Option<Vec<String>> {
        let at = self.readers.iter().position(|reader| reader.0 == separator).unwrap_or_else(|| {
            let mut builder = csv::ReaderBuilder::new();
            builder.delimiter(separator).terminator(csv::Terminator::Any(0)).has_headers(false).flexible(true);
            self.readers.push((separator, builder.from_reader(VecDeque::new())));
            self.readers.len() - 1
        });
        // A NUL ends the row, so that the line breaks in it are left alone.
        let (reader, mut record) = (&mut self.readers[at].1, csv::ByteRecord::new());
        reader
            .get_mut()
            .extend(b" "[..usize::from(text.is_empty())].iter().chain(text.replace('\0', " ").as_bytes()).chain(b"\0"));
        let is_closed = reader.read_byte_record(&mut record).is_ok() && !record.as_slice().ends_with(b"\0");
        if !is_closed || reader.is_done() {
            self.readers.swap_remove(at);
        }
        is_closed.then(|| {
            record
                .iter()
                .filter(|_| record.len() <= MOST_CELLS)
                .map(|cell| String::from_utf8_lossy(cell).trim().to_owned())
                .collect()
        })
    }
}

/// A row's cells, each read as moves where it can be.
struct Cells<'a> {
    texts: &'a [String],
    lines: Vec<Option<Line<'a>>>,
}

impl<'a> Cells<'a> {
    fn new(texts: &'a [String]) -> Cells<'a> {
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

    fn has_words(&self, cells: std::ops::Range<usize>) -> bool {
        cells.into_iter().any(|at| {
            self.count(at) == 0
                && self.texts[at].contains(|letter: char| letter.is_alphabetic() || "#%".contains(letter))
        })
    }

    /// Moves count here even where words outnumber them.
    fn has_list_before(&self, at: usize) -> bool {
        self.texts[..at].iter().any(|text| transcript::count_moves(text) >= 2)
    }

    fn follows_a_move(&self, at: usize) -> bool {
        self.texts[..at].last().is_some_and(|text| transcript::count_moves(text) > 0)
    }

    /// The first cell from which the moves are legal. A name such as `3d` is not followed by its reply.
    fn opening(&self) -> Option<usize> {
        let start = (0..self.lines.len()).find(|&at| self.legal(at) >= 2)?;
        let follows_a_move = self.follows_a_move(start);
        (!self.has_list_before(start) && (!follows_a_move || self.is_game(start))).then_some(start)
    }

    /// The one cell with several moves, which is a game though it does not open as usual.
    fn only_list(&self) -> Option<usize> {
        let mut lists = (0..self.lines.len()).filter(|&at| self.count(at) >= 2);
        let start = lists.next().filter(|_| lists.next().is_none() && self.has_words(0..self.lines.len()))?;
        (!self.has_list_before(start) && (self.count(start) >= 4 || !self.follows_a_move(start))).then_some(start)
    }

    /// The game at `start` and any after it, or `None` if the whole line is one list of moves.
    fn games(&self, start: usize) -> Option<Vec<String>> {
        if self.goes_on(start) {
            let has_labels = self.has_words(0..start) || (0..start).any(|at| self.count(at) > 0);
            return has_labels.then(|| vec![self.texts[start..].join(",")]);
        }
        let games: Vec<usize> = (start..self.lines.len()).filter(|&at| at == start || self.is_game(at)).collect();
        let moves = |at: usize| self.lines[at].iter().flat_map(|line| &line.steps).map(|step| step.played);
        // A column of openings repeats the start of each game.
        let is_start_of = |one: usize, other: usize| {
            self.count(one) < self.count(other) && moves(one).eq(moves(other).take(self.count(one)))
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
            || later.is_some_and(|(at, count)| {
                // In capitals, `R1` is as good a move as any.
                let may_be_a_name = spelling(at) == Some(transcript::Spelling::Capitals)
                    && self.count(start) > 2
                    && self.has_words(0..self.texts.len());
                !self.is_game(at) && (count >= 2 || spelling(at) == spelling(start) && !may_be_a_name)
            })
    }
}
