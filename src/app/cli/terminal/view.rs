//! What the players read: boards, prompts and results.

use anstyle::{Ansi256Color, Color, Style};

use crate::base::{Colour, GameKind, Move, Outcome, Point};
use crate::game::{Game, Position};
use crate::notation::Notation;
use crate::record::Record;
use crate::render::text;

const LEGAL_MARK: char = '*';

// These colours come from the fixed part of the 256-colour palette (16 and up), which terminal themes leave alone.
const GREEN: Color = Color::Ansi256(Ansi256Color(29));
const WOOD: Color = Color::Ansi256(Ansi256Color(137));
const BLACK: Color = Color::Ansi256(Ansi256Color(16));
const WHITE: Color = Color::Ansi256(Ansi256Color(231));
const GRID: Color = Color::Ansi256(Ansi256Color(238));
const MARK: Color = Color::Ansi256(Ansi256Color(226));

/// A side with its symbol: `Black (o)`.
pub fn side(kind: GameKind, colour: Colour) -> String {
    format!("{} ({})", colour.title(), text::symbol(kind, Some(colour)))
}

pub fn prompt(position: &Position) -> String {
    let mover = side(position.kind(), position.side());
    match (position.kind(), position.moves_left_in_turn()) {
        (GameKind::Reversi, _) => format!("{mover} to move: "),
        (GameKind::Connect6, 1) => format!("{mover}, one stone to place: "),
        (GameKind::Connect6, _) => format!("{mover}, two stones to place: "),
    }
}

/// The message after a pasted position, with a note for each thing that had to be guessed.
pub fn setup_message(record: &Record) -> String {
    let mover = side(record.game.kind(), record.game.position().side());
    let notes = record.notes().iter().map(|note| format!("\nNote: {note}."));
    format!("The position is set up, with {mover} to move.{}", notes.collect::<String>())
}

pub fn result_message(position: &Position, outcome: Outcome) -> String {
    let count = |colour| position.count(colour);
    match (position.kind(), outcome) {
        (GameKind::Reversi, Outcome::Win(winner)) => {
            format!("{} wins, {} to {}.", side(GameKind::Reversi, winner), count(winner), count(winner.opponent()))
        }
        (GameKind::Reversi, Outcome::Draw) => format!("Draw, {} to {}.", count(Colour::Black), count(Colour::White)),
        (GameKind::Connect6, Outcome::Win(winner)) => format!("{} wins!", winner.title()),
        (GameKind::Connect6, Outcome::Draw) => "Draw game!".to_owned(),
    }
}

/// The board for a terminal: in colour, with the last turn in parentheses and a `*` on Reversi's legal moves. These
/// marks are characters, so they remain when the colour is stripped.
pub fn marked_board(game: &Game, notation: Notation) -> String {
    let label = |line: usize| notation.labels(Point::new(line as u8, line as u8));
    let (columns, rows): (Vec<_>, Vec<_>) = (0..game.size()).map(label).unzip();
    let marks = Highlights::of(game);
    let mut board = format!("   {}", columns.join(" "));
    for (row, name) in (0..).zip(rows) {
        board += &format!("\n{name:>2}{}", marks.row(game, row));
    }
    if game.kind() == GameKind::Reversi {
        let tally =
            Colour::BOTH.map(|colour| format!("{} {}", side(game.kind(), colour), game.position().count(colour)));
        board += &format!("\n   {}", tally.join(", "));
    }
    board
}

/// The cells to highlight: the legal moves in Reversi, and the last turn.
struct Highlights {
    legal: Vec<Move>,
    last: Vec<Point>,
}

impl Highlights {
    fn of(game: &Game) -> Highlights {
        let legal = if game.kind() == GameKind::Reversi { game.legal_moves() } else { Vec::new() };
        Highlights { legal, last: game.last_turn() }
    }

    fn row(&self, game: &Game, row: u8) -> String {
        let background = Style::new().bg_color(Some(if game.kind() == GameKind::Reversi { GREEN } else { WOOD }));
        let paint = |colour: Color, symbol: char| {
            let style = background.fg_color(Some(colour)).bold();
            format!("{style}{symbol}{style:#}")
        };
        let mut line = String::new();
        let mut in_brackets = false;
        // Go one column past the edge, to close the parenthesis round a stone in the last column.
        for point in (0..=game.size() as u8).map(|column| Point::new(column, row)) {
            let is_last = self.last.contains(&point);
            let gap = match (in_brackets, is_last) {
                (false, true) => '(',
                (true, false) => ')',
                _ => ' ',
            };
            line += &paint(MARK, gap);
            in_brackets = is_last;
            if point.is_on_board(game.size()) {
                let symbol = text::symbol(game.kind(), game.cell(point));
                line += &match game.cell(point) {
                    Some(Colour::Black) => paint(BLACK, symbol),
                    Some(Colour::White) => paint(WHITE, symbol),
                    None if self.legal.contains(&Move::Place(point)) => paint(MARK, LEGAL_MARK),
                    None => paint(GRID, symbol),
                };
            }
        }
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::{Coordinates, parse_move};

    fn drawn(kind: GameKind, size: usize, moves: &str) -> Vec<String> {
        let mut game = Game::new(kind, size).unwrap();
        for word in moves.split(' ') {
            game.play(parse_move(kind, size, word).unwrap()).unwrap();
        }
        let board =
            anstream::adapter::strip_str(&marked_board(&game, Coordinates::Native.on(game.start()))).to_string();
        board.lines().map(|line| line.trim_end().to_owned()).collect()
    }

    #[test]
    fn reversi_marks_the_last_move_and_the_legal_ones() {
        assert_eq!(
            drawn(GameKind::Reversi, 4, "2a"),
            ["   a b c d", " 1 * . * .", " 2(o)o o .", " 3 * o x .", " 4 . . . .", "   Black (o) 4, White (x) 1"]
        );
    }

    #[test]
    fn connect6_marks_the_stones_of_the_last_turn_only() {
        assert_eq!(drawn(GameKind::Connect6, 6, "A0 E0 F0")[1], " 0 B . . .(W W)");
        assert_eq!(drawn(GameKind::Connect6, 6, "A0 E0 F0 C0")[1], " 0 B .(B). W W");
    }
}
