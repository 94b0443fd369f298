//! A diagram as PNG. Its font is built in, so that it looks the same on every machine.

use anyhow::{Context as _, Result};
use tiny_skia::{
    Color, FillRule, GradientStop, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, RadialGradient, Rect, Shader,
    SpreadMode, Stroke, Transform,
};
use ttf_parser::{Face, OutlineBuilder};

use super::diagram::{CELL, Diagram, Label, MARGIN, RED, STONE_RADIUS, Spot, Style};
use crate::base::Colour;
use crate::game::Game;

/// Pixels for each unit of the SVG, which keeps the text sharp on dense screens.
const SCALE: f32 = 2.0;
/// The font is light, so its letters are outlined by this share of their size.
const REGULAR: f32 = 0.03;
const BOLD: f32 = 0.07;

pub struct Picture {
    pub bytes: Vec<u8>,
    /// The caption has letters that the font lacks.
    pub lacks_letters: bool,
}

pub fn diagram(game: &Game, style: &Style) -> Result<Picture> {
    let diagram = Diagram::new(game, style);
    let pixels = |units: i32| (units as f32 * SCALE) as u32;
    let mut canvas = Canvas {
        pixmap: Pixmap::new(pixels(diagram.width), pixels(diagram.height)).context("the picture is too large")?,
        font: Face::parse(epaint_default_fonts::UBUNTU_LIGHT, 0).map_err(anyhow::Error::msg)?,
        view: Transform::from_scale(SCALE, SCALE).pre_translate(MARGIN as f32, MARGIN as f32),
    };
    let (palette, side) = (&diagram.palette, diagram.side as f32);
    canvas.pixmap.fill(colour(palette.frame));
    canvas.fill(Rect::from_xywh(0.0, 0.0, side, side).map(PathBuilder::from_rect), solid(palette.board));
    canvas.stroke(lines(&diagram.lines), solid(palette.lines), 1.2);
    diagram.stars.iter().for_each(|&star| canvas.fill(circle(star, 3.5), solid(palette.lines)));
    canvas.stroke(lines(diagram.six.as_slice()), solid(RED), (CELL + 4) as f32);
    for &(at, side) in &diagram.stones {
        canvas.fill(circle(at, STONE_RADIUS), shading(at, side));
        canvas.stroke(circle(at, STONE_RADIUS), Shader::SolidColor(Color::from_rgba8(0, 0, 0, 115)), 1.0);
    }
    for mark in &diagram.marks {
        if mark.is_dot {
            canvas.fill(circle(mark.at, mark.radius), solid(mark.colour));
        } else {
            canvas.stroke(circle(mark.at, mark.radius), solid(mark.colour), 2.5);
        }
    }
    diagram.coordinates.iter().chain(&diagram.caption).for_each(|label| canvas.write(label, REGULAR, side));
    diagram.numbers.iter().for_each(|label| canvas.write(label, BOLD, side));
    let lacks_letters =
        style.caption.iter().flat_map(|line| line.chars()).any(|letter| canvas.font.glyph_index(letter).is_none());
    Ok(Picture { bytes: canvas.pixmap.encode_png()?, lacks_letters })
}

struct Canvas {
    pixmap: Pixmap,
    font: Face<'static>,
    view: Transform,
}

impl Canvas {
    /// There is no path where there is nothing to draw.
    fn fill(&mut self, path: Option<Path>, shader: Shader<'_>) {
        if let Some(path) = path {
            self.pixmap.fill_path(&path, &Paint { shader, ..Paint::default() }, FillRule::Winding, self.view, None);
        }
    }

    fn stroke(&mut self, path: Option<Path>, shader: Shader<'_>, width: f32) {
        let stroke = Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        if let Some(path) = path {
            self.pixmap.stroke_path(&path, &Paint { shader, ..Paint::default() }, &stroke, self.view, None);
        }
    }

    /// Text that would be wider than `room` shrinks.
    fn write(&mut self, label: &Label, weight: f32, room: f32) {
        let mut pen = Pen { path: PathBuilder::new(), x: 0.0 };
        for glyph in label
            .text
            .chars()
            .map(|letter| self.font.glyph_index(letter).or(self.font.glyph_index('?')).unwrap_or_default())
        {
            self.font.outline_glyph(glyph, &mut pen);
            pen.x += f32::from(self.font.glyph_hor_advance(glyph).unwrap_or(0));
        }
        let em = f32::from(self.font.units_per_em());
        let scale = (label.size / em).min(room / pen.x);
        let (x, y) = (label.at.0 as f32 - pen.x * scale / 2.0, label.at.1 as f32 + 0.35 * em * scale);
        let path =
            pen.path.finish().and_then(|path| path.transform(Transform::from_row(scale, 0.0, 0.0, -scale, x, y)));
        self.fill(path.clone(), solid(label.colour));
        self.stroke(path, solid(label.colour), weight * em * scale);
    }
}

/// Sets glyphs side by side, in the font's units.
struct Pen {
    path: PathBuilder,
    x: f32,
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.x + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.x + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.x + x1, y1, self.x + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.x + x1, y1, self.x + x2, y2, self.x + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

/// From `#rrggbb`.
fn colour(code: &str) -> Color {
    let [_, red, green, blue] = u32::from_str_radix(code.trim_start_matches('#'), 16).unwrap_or(0).to_be_bytes();
    Color::from_rgba8(red, green, blue, u8::MAX)
}

fn solid(code: &str) -> Shader<'static> {
    Shader::SolidColor(colour(code))
}

/// A stone is lit from the top left.
fn shading((x, y): Spot, side: Colour) -> Shader<'static> {
    let (from, lit, dark) = super::diagram::shades(side);
    let light = tiny_skia::Point::from_xy(x as f32 - 0.28 * STONE_RADIUS, y as f32 - 0.4 * STONE_RADIUS);
    let stops = vec![GradientStop::new(from, colour(lit)), GradientStop::new(1.0, colour(dark))];
    RadialGradient::new(light, light, 1.5 * STONE_RADIUS, stops, SpreadMode::Pad, Transform::identity())
        .unwrap_or(solid(dark))
}

fn circle((x, y): Spot, radius: f32) -> Option<Path> {
    PathBuilder::from_circle(x as f32, y as f32, radius)
}

fn lines(lines: &[(Spot, Spot)]) -> Option<Path> {
    let mut path = PathBuilder::new();
    for &(from, to) in lines {
        path.move_to(from.0 as f32, from.1 as f32);
        path.line_to(to.0 as f32, to.1 as f32);
    }
    path.finish()
}
