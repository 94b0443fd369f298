//! Reads the board from `showboard`, whose layout GTP leaves to the engine.

use super::mismatch::Mismatch;
use crate::app::conform::suite::TextMatcher;
use crate::base::{Colour, GameKind, Move, Point};
use crate::game::Position;
use crate::protocol::MoveFormat;
use crate::render::text;

/// The known pairs of symbols, Black's and then White's. Any other punctuation is an empty cell.
const SYMBOL_PAIRS: [&str; 13] = ["XO", "OX", "xo", "ox", "BW", "bw", "*O", "*o", "#O", "@O", "●○", "○●", "⚫⚪"];
/// The characters, besides white space, that may separate cells.
const SEPARATORS: &str = "|:()[]│";

/// How an engine draws its board.
#[derive(Clone, Copy)]
pub struct DiagramLayout {
    symbols: [char; 2],
    is_upside_down: bool,
}

/// A line of the diagram that draws a row of the board.
struct DiagramRow {
    line: usize,
    /// Each cell's index among the line's characters, and its symbol.
    cells: Vec<(usize, char)>,
    is_numbered: bool,
}

impl DiagramLayout {
    /// Every layout to try. flipsix's own comes first.
    pub fn all(kind: GameKind) -> impl Iterator<Item = DiagramLayout> + Clone {
        let native = Colour::BOTH.map(|colour| text::symbol(kind, Some(colour)));
        let others = SYMBOL_PAIRS.into_iter().filter_map(|pair| Some([pair.chars().next()?, pair.chars().nth(1)?]));
        let both_ways = |symbols| [false, true].map(|is_upside_down| DiagramLayout { symbols, is_upside_down });
        std::iter::once(native).chain(others).flat_map(both_ways)
    }

    fn colour(self, symbol: char) -> Option<Colour> {
        Colour::BOTH.into_iter().find(|colour| self.symbols[colour.index()] == symbol)
    }

    fn row(self, line: usize, text: &str, size: usize) -> Option<DiagramRow> {
        let is_gap = |letter: char| letter.is_whitespace() || SEPARATORS.contains(letter);
        let mut letters = text.chars().enumerate().skip_while(|&(_, letter)| is_gap(letter)).peekable();
        let is_numbered = std::iter::from_fn(|| letters.next_if(|(_, letter)| letter.is_ascii_digit())).count() > 0;
        let mut signs = letters.filter(|&(_, letter)| !is_gap(letter));
        let cells: Vec<_> = signs.by_ref().take(size).collect();
        let are_cells = cells.iter().all(|&(_, letter)| !letter.is_alphanumeric() || self.symbols.contains(&letter));
        (cells.len() == size && are_cells && (is_numbered || signs.next().is_none())).then_some(DiagramRow {
            line,
            cells,
            is_numbered,
        })
    }

    /// The board's rows from the top; `None` unless there are `size` of them. If any row starts with a number, lines
    /// without one are skipped as decoration.
    fn rows(self, drawn: &str, size: usize) -> Option<Vec<DiagramRow>> {
        let mut rows: Vec<DiagramRow> =
            drawn.lines().enumerate().filter_map(|(line, text)| self.row(line, text, size)).collect();
        let has_numbers = rows.iter().any(|row| row.is_numbered);
        rows.retain(|row| row.is_numbered == has_numbers);
        if self.is_upside_down {
            rows.reverse();
        }
        (rows.len() == size).then_some(rows)
    }

    fn wrong_cells(self, rows: &[DiagramRow], position: &Position) -> Vec<Point> {
        let drawn = |point: Point| self.colour(rows[usize::from(point.row)].cells[usize::from(point.column)].1);
        Point::all(position.size()).filter(|&point| drawn(point) != position.cell(point)).collect()
    }

    pub fn shows(self, drawn: &str, position: &Position) -> bool {
        self.rows(drawn, position.size()).is_some_and(|rows| self.wrong_cells(&rows, position).is_empty())
    }

    pub fn judge(self, drawn: &str, position: &Position, move_format: MoveFormat) -> Option<Mismatch> {
        let Some(rows) = self.rows(drawn, position.size()) else {
            let expected = TextMatcher::Literal(format!("\n{}", text::board(position)));
            return Some(Mismatch { expected, summary: "showboard draws no board of this size".to_owned() });
        };
        let wrong = self.wrong_cells(&rows, position);
        let first = *wrong.first()?;
        let content = position.cell(first).map_or("empty".to_owned(), |colour| colour.to_string());
        let more = if wrong.len() > 1 { format!(" ({} cells are wrong)", wrong.len()) } else { String::new() };
        let summary = format!("{} should be {content}{more}", move_format.format(Move::Place(first)));
        let mut signs =
            rows.iter().flat_map(|row| &row.cells).map(|cell| cell.1).filter(|&it| self.colour(it).is_none());
        let empty = signs.next().unwrap_or('.');
        Some(if signs.all(|sign| sign == empty) {
            Mismatch { expected: TextMatcher::Literal(self.redrawn(drawn, &rows, position, empty)), summary }
        } else {
            // The diagram marks empty cells in several ways, such as to show legal moves, and the marks may change when
            // the bug is fixed. So the expectation covers only the pieces of the first wrong row.
            Mismatch::pattern(self.row_pattern(drawn, &rows[usize::from(first.row)], first.row, position), summary)
        })
    }

    /// The engine's own diagram with the cells corrected. Other text that may depend on them, such as a disc count,
    /// becomes the wildcard `…`.
    fn redrawn(self, drawn: &str, rows: &[DiagramRow], position: &Position, empty: char) -> String {
        let redraw = |(line, text): (usize, &str)| {
            let Some((row, index)) = rows.iter().zip(0..).find(|(row, _)| row.line == line) else {
                let is_header =
                    text.replace(' ', "").to_lowercase().starts_with("abcd") && !text.contains(char::is_numeric);
                return if text.is_empty() || is_header { text.to_owned() } else { "…".to_owned() };
            };
            let mut letters: Vec<char> = text.chars().collect();
            for (&(at, _), column) in row.cells.iter().zip(0..) {
                letters[at] = position.cell(Point::new(column, index)).map_or(empty, |it| self.symbols[it.index()]);
            }
            let end = row.cells.last().map_or(0, |&(at, _)| at + 1);
            letters[..end].iter().chain(letters.get(end).map(|_| &'…')).collect()
        };
        drawn.lines().enumerate().map(redraw).collect::<Vec<String>>().join("\n")
    }

    /// A regular expression for a diagram whose row number `index` has the right pieces.
    fn row_pattern(self, drawn: &str, row: &DiagramRow, index: u8, position: &Position) -> String {
        let [black, white] = self.symbols.map(|symbol| regex_lite::escape(&symbol.to_string()));
        let gap = format!("[ {}]", regex_lite::escape(SEPARATORS));
        let cell = |column| match position.cell(Point::new(column, index)) {
            Some(colour) => [&black, &white][colour.index()].clone(),
            None => format!(r"[^{black}{white}\s\w{}]", regex_lite::escape(SEPARATORS)),
        };
        let label: String = drawn.lines().nth(row.line).unwrap_or_default().chars().take(row.cells[0].0).collect();
        let cells: Vec<String> = (0..position.size() as u8).map(cell).collect();
        let label = label.matches(|letter: char| letter.is_ascii_digit()).collect::<String>();
        format!(r"([^\n]*\n){{{}}}{gap}*{label}{gap}*{}.*", row.line, cells.join(&format!("{gap}*")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::protocol::Dialect;

    /// The 4x4 board after Black has played a2, in five layouts, each with Black's and White's symbol. `?` stands for
    /// b2, which the move has flipped.
    const DIAGRAMS: [(&str, [char; 2]); 5] = [
        ("\n abcd\n1....\n2o?o.\n3.ox.\n4....", ['o', 'x']),
        ("Next: White\n  a b c d\n4 . . . .\n3 . X O .\n2 X ? X .\n1 . . . .", ['X', 'O']),
        ("  A B C D\n1 . - . - 1\n2 * ? * - 2 O to move\n3 . * O - 3 4 discs\n4 - - - - 4", ['*', 'O']),
        ("\n....\nB?B.\n.BW.\n....", ['B', 'W']),
        ("\n +-+-+-+-+\n1|·|·|·|·|\n2|●|?|●|·|\n +-+-+-+-+\n3|·|●|○|·|\n4|·|·|·|·|", ['●', '○']),
    ];

    #[test]
    fn a_wrong_cell_is_found_in_any_layout_and_the_expectation_takes_the_right_one() {
        let mut game = Game::new(GameKind::Reversi, 4).unwrap();
        game.play_text("2a").unwrap();
        let (position, move_format) = (game.position(), MoveFormat::new(Dialect::Gtp, game.position()));
        for (diagram, symbols) in DIAGRAMS {
            let [right, wrong] = symbols.map(|symbol| diagram.replace('?', &symbol.to_string()));
            let layout = DiagramLayout::all(GameKind::Reversi).find(|layout| layout.shows(&right, position)).unwrap();
            assert!(layout.judge(&right, position, move_format).is_none());
            let Mismatch { expected, summary } = layout.judge(&wrong, position, move_format).unwrap();
            assert_eq!(summary, "B2 should be black");
            assert!(expected.matches(&right) && !expected.matches(&wrong), "{diagram}");
        }
    }
}
