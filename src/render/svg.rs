//! A diagram as SVG. It uses no style sheet, so that it looks the same in every program.

pub use super::diagram::Style;
use super::diagram::{CELL, Diagram, Label, MARGIN, Mark, Palette, RED, STONE_RADIUS, shades};
use super::xml::escape;
use crate::base::Colour;
use crate::game::Game;

pub fn diagram(game: &Game, style: &Style) -> String {
    let Diagram { palette, side, width, height, lines, stars, coordinates, six, stones, numbers, marks, caption } =
        &Diagram::new(game, style);
    let Palette { frame, board, lines: ink, .. } = palette;
    let title = if style.caption.is_empty() { format!("A {} position", game.kind()) } else { style.caption.join(". ") };
    let segment = |&((x1, y1), (x2, y2)): &_| format!("M{x1} {y1}L{x2} {y2}");
    let stone = |((x, y), colour): &(_, Colour)| {
        format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{STONE_RADIUS}\" fill=\"url(#flipsix-{colour})\"/>\n")
    };
    // A band behind the stones, so that their numbers stay readable.
    let band = |six| {
        format!(
            r#"<path class="six" d="{}" stroke="{RED}" stroke-width="{}" stroke-linecap="round"/>"#,
            segment(six),
            CELL + 4
        )
    };
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="-{MARGIN} -{MARGIN} {width} {height}" role="img" font-family="Helvetica, Arial, sans-serif" text-anchor="middle">"#
        ),
        format!("<title>{}</title>\n<defs>\n{}</defs>", escape(&title), each(&Colour::BOTH, gradient)),
        format!(r#"<rect x="-{MARGIN}" y="-{MARGIN}" width="{width}" height="{height}" rx="10" fill="{frame}"/>"#),
        format!(r#"<rect width="{side}" height="{side}" fill="{board}"/>"#),
        format!(r#"<path d="{}" stroke="{ink}" stroke-width="1.2" stroke-linecap="square"/>"#, each(lines, segment)),
        format!(r#"<g fill="{ink}">{}</g>"#, each(stars, |(x, y)| format!(r#"<circle cx="{x}" cy="{y}" r="3.5"/>"#))),
        format!("<g>{}</g>", each(coordinates, text)),
        each(six.as_slice(), band),
        format!(
            "<g class=\"stones\" data-cell=\"{CELL}\" stroke=\"#000\" stroke-opacity=\".45\">\n{}</g>",
            each(stones, stone)
        ),
        format!(r#"<g class="marks" font-weight="bold">{}{}</g>"#, each(numbers, text), each(marks, mark)),
        each(caption, text),
    ];
    parts.retain(|part| !part.is_empty());
    parts.join("\n") + "\n</svg>\n"
}

fn each<'a, T>(items: &'a [T], draw: impl Fn(&'a T) -> String) -> String {
    items.iter().map(draw).collect()
}

fn gradient(colour: &Colour) -> String {
    let (from, lit, dark) = shades(*colour);
    let stops = format!(r#"<stop offset="{from}" stop-color="{lit}"/><stop offset="1" stop-color="{dark}"/>"#);
    format!("<radialGradient id=\"flipsix-{colour}\" cx=\".36\" cy=\".3\" r=\".75\">{stops}</radialGradient>\n")
}

fn text(Label { at: (x, y), text, size, colour }: &Label) -> String {
    let size = (size * 10.0).floor() / 10.0;
    format!(r#"<text x="{x}" y="{y}" dy=".35em" font-size="{size}" fill="{colour}">{}</text>"#, escape(text))
}

fn mark(Mark { at: (x, y), radius, is_dot, is_last_turn, colour }: &Mark) -> String {
    let class = if *is_last_turn { "last" } else { "ring" };
    let paint = if *is_dot {
        format!(r#"fill="{colour}""#)
    } else {
        format!(r#"fill="none" stroke="{colour}" stroke-width="2.5""#)
    };
    format!(r#"<circle class="{class}" cx="{x}" cy="{y}" r="{radius}" {paint}/>"#)
}
