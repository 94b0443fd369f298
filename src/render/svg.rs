//! A diagram as SVG. It uses no style sheet, so that it looks the same in every program.
//!
//! Lengths are in SVG pixels, and the origin is the top left corner of the first cell.

use super::xml::escape;
use crate::base::{Colour, GameKind, Point};
use crate::game::{Game, Position};
use crate::notation::Coordinates;

/// The side of a cell.
const CELL: i32 = 40;
/// The width of the frame round the board, which holds the coordinates.
const MARGIN: i32 = 30;
const STONE_RADIUS: f32 = 17.6;
const RED: &str = "#e5372f";
const NUMBER_ON_BLACK: &str = "#ffffff";
const NUMBER_ON_WHITE: &str = "#111111";

/// What a diagram shows besides the position.
#[derive(Default)]
pub struct DiagramStyle {
    /// How many of the latest moves show their numbers.
    pub numbered: usize,
    /// Whether each Reversi disc is shown in the colour that played it, ignoring later flips.
    pub as_played: bool,
    /// Lines of text under the board.
    pub caption: Vec<String>,
    /// Cells to draw a ring on, each with the ring's colour, such as `#e5372f`.
    pub rings: Vec<(Point, &'static str)>,
    /// How the columns and rows are labelled.
    pub coordinates: Coordinates,
}

struct Palette {
    frame: &'static str,
    board: &'static str,
    grid: &'static str,
    labels: &'static str,
}

impl Palette {
    fn of(kind: GameKind) -> Palette {
        match kind {
            GameKind::Reversi => Palette { frame: "#1d3b2d", board: "#2f8a5b", grid: "#1b5a3a", labels: "#d7e7de" },
            GameKind::Connect6 => Palette { frame: "#e3bf7f", board: "#e3bf7f", grid: "#6e5226", labels: "#54401f" },
        }
    }
}

/// Every `fill` that a `<text>` element has in a diagram of this game.
pub(super) fn text_colours(kind: GameKind) -> [&'static str; 3] {
    [Palette::of(kind).labels, NUMBER_ON_BLACK, NUMBER_ON_WHITE]
}

/// The game's latest position, with its last turn and any winning line marked.
pub fn diagram(game: &Game, style: &DiagramStyle) -> String {
    // The viewer picks the font, in which a letter is about 0.55 of the font size wide.
    diagram_in_font(game, style, |line| 0.55 * line.chars().count() as f32)
}

/// As [`diagram`]. `line_width` measures a line of the caption in ems, so that a long one can be shrunk to fit.
pub(super) fn diagram_in_font(game: &Game, style: &DiagramStyle, line_width: impl Fn(&str) -> f32) -> String {
    let Palette { frame, board, grid: grid_colour, labels } = Palette::of(game.kind());
    let (side, font_size) = (game.size() as i32 * CELL, if game.size() > 12 { 20 } else { 14 });
    let (width, line_height, caption_lines) = (side + 2 * MARGIN, font_size * 3 / 2, style.caption.len() as i32);
    let height = width + caption_lines * line_height + caption_lines.min(1) * font_size / 2;
    let caption_line = |(row, line): (i32, &String)| {
        let size = (side as f32 / line_width(line)).min(font_size as f32);
        label((side / 2, side + MARGIN + row * line_height + font_size * 2 / 3), line, size, labels)
    };
    let title = if style.caption.is_empty() { format!("A {} position", game.kind()) } else { style.caption.join(". ") };
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="-{MARGIN} -{MARGIN} {width} {height}" role="img" font-family="Helvetica, Arial, sans-serif" text-anchor="middle">"#
        ),
        format!("<title>{}</title>\n<defs>\n{}</defs>", escape(&title), Colour::BOTH.map(gradient).concat()),
        format!(r#"<rect x="-{MARGIN}" y="-{MARGIN}" width="{width}" height="{height}" rx="10" fill="{frame}"/>"#),
        format!(r#"<rect width="{side}" height="{side}" fill="{board}"/>"#),
        grid(game, grid_colour),
        format!("<g>{}</g>", coordinates(game, style, font_size.min(17) as f32, labels)),
        winning_line(game.position()).unwrap_or_default(),
        stones(game, style),
        format!(r#"<g class="marks" font-weight="bold">{}{}</g>"#, move_numbers(game, style), marks(game, style)),
        (0..).zip(&style.caption).map(caption_line).collect(),
    ];
    parts.retain(|part| !part.is_empty());
    parts.join("\n") + "\n</svg>\n"
}

fn centre(point: Point) -> (i32, i32) {
    (i32::from(point.column) * CELL + CELL / 2, i32::from(point.row) * CELL + CELL / 2)
}

/// Text that is centred on `(x, y)`.
fn label((x, y): (i32, i32), text: &str, size: f32, colour: &str) -> String {
    let size = (size * 10.0).floor() / 10.0;
    format!(r#"<text x="{x}" y="{y}" dy=".35em" font-size="{size}" fill="{colour}">{}</text>"#, escape(text))
}

/// The shading of a stone, which is lit from the top left.
fn gradient(colour: Colour) -> String {
    let (from, lit, dark) = match colour {
        Colour::Black => (0.0, "#4a4e52", "#0c0d0e"),
        Colour::White => (0.4, "#ffffff", "#d5d5cf"),
    };
    let stops = format!(r#"<stop offset="{from}" stop-color="{lit}"/><stop offset="1" stop-color="{dark}"/>"#);
    format!("<radialGradient id=\"flipsix-{colour}\" cx=\".36\" cy=\".3\" r=\".75\">{stops}</radialGradient>\n")
}

/// The grid lines and the star points. Reversi is played in the squares, and Connect6 where the lines cross.
fn grid(game: &Game, colour: &str) -> String {
    let size = game.size() as i32;
    let (inset, line_count, star_lines) = match game.kind() {
        GameKind::Reversi => (0, size + 1, if size >= 6 { vec![2, size - 2] } else { vec![] }),
        GameKind::Connect6 if size < 12 => (CELL / 2, size, vec![]),
        GameKind::Connect6 => {
            (CELL / 2, size, [3, size - 4].into_iter().chain((size % 2 == 1).then_some(size / 2)).collect())
        }
    };
    let (offset, end) = (|line: i32| inset + line * CELL, size * CELL - inset);
    let lines: String =
        (0..line_count).map(offset).map(|at| format!("M{inset} {at}L{end} {at}M{at} {inset}L{at} {end}")).collect();
    let star = |x, y| format!(r#"<circle cx="{}" cy="{}" r="3.5"/>"#, offset(x), offset(y));
    let stars: String = star_lines.iter().flat_map(|&x| star_lines.iter().map(move |&y| star(x, y))).collect();
    format!(r#"<path d="{lines}" stroke="{colour}" stroke-width="1.2" stroke-linecap="square"/>"#)
        + &format!("\n<g fill=\"{colour}\">{stars}</g>")
}

/// The names of the columns and rows, on all four sides.
fn coordinates(game: &Game, style: &DiagramStyle, size: f32, colour: &str) -> String {
    let mut labels = String::new();
    for point in (0..game.size() as u8).map(|index| Point::new(index, index)) {
        let (at, (letter, number)) = (centre(point).0, style.coordinates.on(game.start()).labels(point));
        for edge in [-MARGIN / 2, game.size() as i32 * CELL + MARGIN / 2] {
            labels += &label((at, edge), &letter, size, colour);
            labels += &label((edge, at), &number, size, colour);
        }
    }
    labels
}

/// A red band along Connect6's winning line. It goes behind the stones, so that their numbers stay readable.
fn winning_line(position: &Position) -> Option<String> {
    let Position::Connect6(position) = position else { return None };
    let line = position.winning_line()?;
    let ((x1, y1), (x2, y2), width) = (centre(*line.first()?), centre(*line.last()?), CELL + 4);
    let path = format!("M{x1} {y1}L{x2} {y2}");
    Some(format!(r#"<path class="six" d="{path}" stroke="{RED}" stroke-width="{width}" stroke-linecap="round"/>"#))
}

fn shown_colour(game: &Game, point: Point, style: &DiagramStyle) -> Option<Colour> {
    if !style.as_played {
        return game.cell(point);
    }
    game.placed().find(|placed| placed.1 == point).map(|(colour, _)| colour).or(game.start().cell(point))
}

fn stones(game: &Game, style: &DiagramStyle) -> String {
    let stone = |point| {
        let ((x, y), colour) = (centre(point), shown_colour(game, point, style)?);
        Some(format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{STONE_RADIUS}\" fill=\"url(#flipsix-{colour})\"/>\n"))
    };
    let stones: String = Point::all(game.size()).filter_map(stone).collect();
    format!("<g class=\"stones\" data-cell=\"{CELL}\" stroke=\"#000\" stroke-opacity=\".45\">\n{stones}</g>")
}

fn move_numbers(game: &Game, style: &DiagramStyle) -> String {
    let number = |(number, (_, point)): (usize, (Colour, Point))| {
        let is_black = shown_colour(game, point, style) == Some(Colour::Black);
        let colour = if is_black { NUMBER_ON_BLACK } else { NUMBER_ON_WHITE };
        label(centre(point), &number.to_string(), if number < 100 { 17.0 } else { 14.0 }, colour)
    };
    (1..).zip(game.placed()).skip(game.placed().count().saturating_sub(style.numbered)).map(number).collect()
}

/// Marks each stone of the last turn, with a ring round its number or a dot if it has none, and draws `style.rings`.
fn marks(game: &Game, style: &DiagramStyle) -> String {
    let circle = |class: &str, point, radius: i32, paint: String| {
        let (x, y) = centre(point);
        format!(r#"<circle class="{class}" cx="{x}" cy="{y}" r="{radius}" {paint}/>"#)
    };
    let ring = |class, point, colour: &str| {
        circle(class, point, 15, format!(r#"fill="none" stroke="{colour}" stroke-width="2.5""#))
    };
    let last_turn = game.last_turn().into_iter().enumerate().map(|(age, point)| {
        if age < style.numbered {
            ring("last", point, RED)
        } else {
            circle("last", point, 5, format!(r#"fill="{RED}""#))
        }
    });
    last_turn.chain(style.rings.iter().map(|&(point, colour)| ring("ring", point, colour))).collect()
}
