//! A position as SVG. It uses no style sheet, so that it looks the same in every program.

use super::text;
use super::xml::escape;
use crate::base::{Colour, GameKind, Point};
use crate::game::{Game, Position};

/// The side of a cell. The corner of the first cell is the origin.
const CELL: usize = 40;
/// The frame, which holds the coordinates.
const MARGIN: usize = 30;
const RED: &str = "#e5372f";

const GRADIENTS: &str = r##"<defs>
<radialGradient id="flipsix-black" cx=".36" cy=".3" r=".75"><stop stop-color="#4a4e52"/><stop offset="1" stop-color="#0c0d0e"/></radialGradient>
<radialGradient id="flipsix-white" cx=".36" cy=".3" r=".75"><stop offset=".4" stop-color="#fff"/><stop offset="1" stop-color="#d5d5cf"/></radialGradient>
</defs>"##;

#[derive(Default)]
pub struct Style {
    /// How many of the latest moves show their numbers.
    pub numbered: usize,
    /// Discs keep the colour that played them.
    pub as_played: bool,
    /// Lines under the board.
    pub caption: Vec<String>,
}

struct Palette {
    frame: &'static str,
    board: &'static str,
    lines: &'static str,
    labels: &'static str,
}

impl Palette {
    fn of(kind: GameKind) -> Palette {
        match kind {
            GameKind::Reversi => Palette { frame: "#1d3b2d", board: "#2f8a5b", lines: "#1b5a3a", labels: "#d7e7de" },
            GameKind::Connect6 => Palette { frame: "#e3bf7f", board: "#e3bf7f", lines: "#6e5226", labels: "#54401f" },
        }
    }
}

/// The game's latest position, with its last turn or its winning line marked.
pub fn diagram(game: &Game, style: &Style) -> String {
    let (palette, side) = (Palette::of(game.kind()), game.size() * CELL);
    let font = if game.size() > 12 { 20 } else { 14 };
    let (width, leading) = (side + 2 * MARGIN, font * 3 / 2);
    let height = width + style.caption.len() * leading + style.caption.len().min(1) * font / 2;
    let title = if style.caption.is_empty() { format!("A {} position", game.kind()) } else { style.caption.join(". ") };
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="-{MARGIN} -{MARGIN} {width} {height}" role="img" font-family="Helvetica, Arial, sans-serif" text-anchor="middle">"#
        ),
        format!("<title>{}</title>\n{GRADIENTS}", escape(&title)),
        format!(
            r#"<rect x="-{MARGIN}" y="-{MARGIN}" width="{width}" height="{height}" rx="10" fill="{}"/>"#,
            palette.frame
        ),
        grid(game, &palette),
        format!(r#"<g fill="{}" font-size="{}">{}</g>"#, palette.labels, font.min(17), coordinates(game)),
        winning_line(game.position()).unwrap_or_default(),
        stones(game, style.as_played),
        format!(r#"<g class="marks" font-weight="bold">{}</g>"#, marks(game, style)),
    ];
    for (index, line) in style.caption.iter().enumerate() {
        // A letter is about 0.55 of the font size wide, so a long line gets a smaller font.
        let size = (side as f64 / 0.55 / line.chars().count() as f64).min(font as f64);
        let (x, y) = (side / 2, side + MARGIN + index * leading + font);
        parts.push(format!(
            r#"<text x="{x}" y="{y}" font-size="{size:.1}" fill="{}">{}</text>"#,
            palette.labels,
            escape(line)
        ));
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n") + "\n</svg>\n"
}

fn centre(point: Point) -> (usize, usize) {
    (usize::from(point.column) * CELL + CELL / 2, usize::from(point.row) * CELL + CELL / 2)
}

/// Reversi is played in the squares, and Connect6 where the lines cross.
fn grid(game: &Game, palette: &Palette) -> String {
    let (size, side) = (game.size(), game.size() * CELL);
    let (inset, lines, stars) = match game.kind() {
        GameKind::Reversi => (0, size + 1, if size >= 6 { vec![2, size - 2] } else { vec![] }),
        GameKind::Connect6 if size < 12 => (CELL / 2, size, vec![]),
        GameKind::Connect6 => {
            (CELL / 2, size, [3, size - 4].into_iter().chain((size % 2 == 1).then_some(size / 2)).collect())
        }
    };
    let (place, end) = (|line: usize| inset + line * CELL, side - inset);
    let path: String = (0..lines).map(place).map(|at| format!("M{inset} {at}H{end}M{at} {inset}V{end}")).collect();
    let star = |x: usize, y: usize| format!(r#"<circle cx="{}" cy="{}" r="3.5"/>"#, place(x), place(y));
    let stars: String = stars.iter().flat_map(|&x| stars.iter().map(move |&y| star(x, y))).collect();
    let Palette { board, lines, .. } = palette;
    format!(
        r#"<rect width="{side}" height="{side}" fill="{board}"/>
<path d="{path}" stroke="{lines}" stroke-width="1.2" stroke-linecap="square"/>
<g fill="{lines}">{stars}</g>"#
    )
}

fn coordinates(game: &Game) -> String {
    let edges = [-(MARGIN as isize) / 2, (game.size() * CELL + MARGIN / 2) as isize];
    let mut labels = String::new();
    for index in 0..game.size() as u8 {
        let point = Point::new(index, index);
        let (at, (letter, number)) = (centre(point).0, text::label(game.kind(), point));
        for edge in edges {
            labels += &format!(r#"<text x="{at}" y="{edge}" dy=".35em">{letter}</text>"#);
            labels += &format!(r#"<text x="{edge}" y="{at}" dy=".35em">{number}</text>"#);
        }
    }
    labels
}

/// A band behind the stones, so that their numbers stay readable.
fn winning_line(position: &Position) -> Option<String> {
    let Position::Connect6(position) = position else { return None };
    let line = position.winning_line()?;
    let ((x1, y1), (x2, y2)) = (centre(*line.first()?), centre(*line.last()?));
    let width = CELL + 4;
    Some(format!(
        r#"<path class="six" d="M{x1} {y1}L{x2} {y2}" stroke="{RED}" stroke-width="{width}" stroke-linecap="round"/>"#
    ))
}

fn shown_colour(game: &Game, point: Point, as_played: bool) -> Option<Colour> {
    if !as_played {
        return game.cell(point);
    }
    game.placed().find(|placed| placed.1 == point).map(|(colour, _)| colour).or(game.start().cell(point))
}

fn stones(game: &Game, as_played: bool) -> String {
    let stone = |point| {
        let ((x, y), colour) = (centre(point), shown_colour(game, point, as_played)?);
        Some(format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"17.6\" fill=\"url(#flipsix-{colour})\"/>\n"))
    };
    let stones: String = Point::all(game.size()).filter_map(stone).collect();
    format!("<g class=\"stones\" data-cell=\"{CELL}\" stroke=\"#000\" stroke-opacity=\".45\">\n{stones}</g>")
}

/// Move numbers, and on the last turn a ring round the number or a dot in its place.
fn marks(game: &Game, style: &Style) -> String {
    let (placed, last_turn): (Vec<_>, _) = (game.placed().collect(), game.last_turn());
    let mut marks = String::new();
    for (index, &(_, point)) in placed.iter().enumerate() {
        let ((x, y), number, age) = (centre(point), index + 1, placed.len() - 1 - index);
        if age < style.numbered {
            let ink = if shown_colour(game, point, style.as_played) == Some(Colour::Black) { "#fff" } else { "#111" };
            let font = if number < 100 { 17 } else { 14 };
            marks += &format!(r#"<text x="{x}" y="{y}" dy=".35em" font-size="{font}" fill="{ink}">{number}</text>"#);
        }
        if last_turn.contains(&point) {
            let shape = if age < style.numbered {
                format!(r#"r="15" fill="none" stroke="{RED}" stroke-width="2.5""#)
            } else {
                format!(r#"r="5" fill="{RED}""#)
            };
            marks += &format!(r#"<circle class="last" cx="{x}" cy="{y}" {shape}/>"#);
        }
    }
    marks
}
