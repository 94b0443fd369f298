//! What a diagram shows and where, for SVG and PNG to draw.

use super::text;
use crate::base::{Colour, GameKind, Point};
use crate::game::{Game, Position};

/// The side of a cell. The corner of the first cell is the origin.
pub const CELL: i32 = 40;
/// The frame, which holds the coordinates.
pub const MARGIN: i32 = 30;
pub const STONE_RADIUS: f32 = 17.6;
pub const RED: &str = "#e5372f";

pub type Spot = (i32, i32);

#[derive(Default)]
pub struct Style {
    /// How many of the latest moves show their numbers.
    pub numbered: usize,
    /// Discs keep the colour that played them.
    pub as_played: bool,
    /// Lines under the board.
    pub caption: Vec<String>,
    /// Cells with a ring, each in a colour such as `#e5372f`.
    pub rings: Vec<(Point, &'static str)>,
}

pub struct Palette {
    pub frame: &'static str,
    pub board: &'static str,
    pub lines: &'static str,
    pub labels: &'static str,
}

/// Text, centred on its spot.
pub struct Label {
    pub at: Spot,
    pub text: String,
    pub size: f32,
    pub colour: &'static str,
}

/// A ring, or a dot.
pub struct Mark {
    pub at: Spot,
    pub radius: f32,
    pub is_dot: bool,
    pub is_last_turn: bool,
    pub colour: &'static str,
}

pub struct Diagram {
    pub palette: Palette,
    /// Of the board within its frame.
    pub side: i32,
    pub width: i32,
    pub height: i32,
    pub lines: Vec<(Spot, Spot)>,
    pub stars: Vec<Spot>,
    pub coordinates: Vec<Label>,
    /// The ends of a winning line.
    pub six: Option<(Spot, Spot)>,
    pub stones: Vec<(Spot, Colour)>,
    pub numbers: Vec<Label>,
    pub marks: Vec<Mark>,
    pub caption: Vec<Label>,
}

impl Diagram {
    /// The game's latest position, with its last turn or its winning line marked.
    pub fn new(game: &Game, style: &Style) -> Diagram {
        let palette = match game.kind() {
            GameKind::Reversi => Palette { frame: "#1d3b2d", board: "#2f8a5b", lines: "#1b5a3a", labels: "#d7e7de" },
            GameKind::Connect6 => Palette { frame: "#e3bf7f", board: "#e3bf7f", lines: "#6e5226", labels: "#54401f" },
        };
        let (side, font, rows) =
            (game.size() as i32 * CELL, if game.size() > 12 { 20 } else { 14 }, style.caption.len() as i32);
        let (width, leading) = (side + 2 * MARGIN, font * 3 / 2);
        let caption_line = |(row, text): (i32, &String)| Label {
            at: (side / 2, side + MARGIN + row * leading + font * 2 / 3),
            text: text.clone(),
            // A letter is about 0.55 of the font size wide, so a long line gets a smaller font.
            size: (side as f32 / 0.55 / text.chars().count() as f32).min(font as f32),
            colour: palette.labels,
        };
        let (lines, stars) = grid(game);
        let stone = |point| Some((centre(point), shown_colour(game, point, style)?));
        Diagram {
            side,
            width,
            height: width + rows * leading + rows.min(1) * font / 2,
            lines,
            stars,
            coordinates: coordinates(game, font.min(17) as f32, palette.labels),
            six: winning_line(game.position()),
            stones: Point::all(game.size()).filter_map(stone).collect(),
            numbers: numbers(game, style),
            marks: marks(game, style),
            caption: (0..).zip(&style.caption).map(caption_line).collect(),
            palette,
        }
    }
}

/// How far from its highlight a stone starts to darken, and the colours from there to its edge.
pub fn shades(colour: Colour) -> (f32, &'static str, &'static str) {
    match colour {
        Colour::Black => (0.0, "#4a4e52", "#0c0d0e"),
        Colour::White => (0.4, "#ffffff", "#d5d5cf"),
    }
}

fn centre(point: Point) -> Spot {
    (i32::from(point.column) * CELL + CELL / 2, i32::from(point.row) * CELL + CELL / 2)
}

/// Reversi is played in the squares, and Connect6 where the lines cross.
fn grid(game: &Game) -> (Vec<(Spot, Spot)>, Vec<Spot>) {
    let size = game.size() as i32;
    let (inset, lines, stars) = match game.kind() {
        GameKind::Reversi => (0, size + 1, if size >= 6 { vec![2, size - 2] } else { vec![] }),
        GameKind::Connect6 if size < 12 => (CELL / 2, size, vec![]),
        GameKind::Connect6 => {
            (CELL / 2, size, [3, size - 4].into_iter().chain((size % 2 == 1).then_some(size / 2)).collect())
        }
    };
    let (place, end) = (|line: i32| inset + line * CELL, size * CELL - inset);
    let lines = (0..lines).map(place).flat_map(|at| [((inset, at), (end, at)), ((at, inset), (at, end))]);
    (lines.collect(), stars.iter().flat_map(|&x| stars.iter().map(move |&y| (place(x), place(y)))).collect())
}

fn coordinates(game: &Game, size: f32, colour: &'static str) -> Vec<Label> {
    let mut labels = Vec::new();
    for point in (0..game.size() as u8).map(|index| Point::new(index, index)) {
        let (at, (letter, number)) = (centre(point).0, text::label(game.kind(), point));
        for edge in [-MARGIN / 2, game.size() as i32 * CELL + MARGIN / 2] {
            labels.push(Label { at: (at, edge), text: letter.clone(), size, colour });
            labels.push(Label { at: (edge, at), text: number.clone(), size, colour });
        }
    }
    labels
}

fn winning_line(position: &Position) -> Option<(Spot, Spot)> {
    let Position::Connect6(position) = position else { return None };
    let line = position.winning_line()?;
    Some((centre(*line.first()?), centre(*line.last()?)))
}

fn shown_colour(game: &Game, point: Point, style: &Style) -> Option<Colour> {
    if !style.as_played {
        return game.cell(point);
    }
    game.placed().find(|placed| placed.1 == point).map(|(colour, _)| colour).or(game.start().cell(point))
}

fn numbers(game: &Game, style: &Style) -> Vec<Label> {
    let label = |(number, (_, point)): (usize, (Colour, Point))| Label {
        at: centre(point),
        text: number.to_string(),
        size: if number < 100 { 17.0 } else { 14.0 },
        colour: if shown_colour(game, point, style) == Some(Colour::Black) { "#ffffff" } else { "#111111" },
    };
    (1..).zip(game.placed()).skip(game.placed().count().saturating_sub(style.numbered)).map(label).collect()
}

/// The last turn has a ring round its numbers, or dots in their place.
fn marks(game: &Game, style: &Style) -> Vec<Mark> {
    let last = game.last_turn().into_iter().enumerate().map(|(age, point)| {
        let is_dot = age >= style.numbered;
        Mark { at: centre(point), radius: if is_dot { 5.0 } else { 15.0 }, is_dot, is_last_turn: true, colour: RED }
    });
    let ring = |&(point, colour)| Mark { at: centre(point), radius: 15.0, is_dot: false, is_last_turn: false, colour };
    last.chain(style.rings.iter().map(ring)).collect()
}
