//! A diagram as PNG: the SVG, rendered by `resvg`. It uses only a built-in font, so every machine gives the same image.

use anyhow::{Context as _, Result};
use epaint_default_fonts::UBUNTU_LIGHT;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Tree};
use ttf_parser::Face;

use super::svg::{self, DiagramStyle};
use crate::game::Game;

/// PNG pixels for each SVG pixel, which keeps the text sharp on dense screens.
const SCALE: u32 = 2;
/// CSS that outlines the letters to thicken them, since the font has only a light weight. Move numbers (`.marks`) get a
/// wider outline, to look bold.
const OUTLINE_WIDTHS: &str =
    "text { stroke-width: 0.03em; stroke-linejoin: round } .marks text { stroke-width: 0.07em }";

pub struct Png {
    pub bytes: Vec<u8>,
    /// Whether the caption has letters that the font lacks, which are drawn as `?`.
    pub lacks_letters: bool,
}

pub fn diagram(game: &Game, style: &DiagramStyle) -> Result<Png> {
    let font = Face::parse(UBUNTU_LIGHT, 0).map_err(anyhow::Error::msg)?;
    let drawable = |line: &String| line.replace(|letter| font.glyph_index(letter).is_none(), "?");
    let drawn =
        DiagramStyle { caption: style.caption.iter().map(drawable).collect(), rings: style.rings.clone(), ..*style };

    let outline = |colour| format!("text[fill='{colour}'] {{ stroke: {colour} }}");
    let style_sheet = svg::text_colours(game.kind()).map(outline).concat() + OUTLINE_WIDTHS;
    let mut options = Options { style_sheet: Some(style_sheet), ..Options::default() };
    options.fontdb_mut().load_font_data(UBUNTU_LIGHT.to_vec());
    options.fontdb_mut().set_sans_serif_family("Ubuntu");
    let advance = |letter| font.glyph_index(letter).and_then(|glyph| font.glyph_hor_advance(glyph)).map(f32::from);
    let line_width = |line: &str| line.chars().filter_map(advance).sum::<f32>() / f32::from(font.units_per_em());
    let tree = Tree::from_str(&svg::diagram_in_font(game, &drawn, line_width), &options)?;

    let size = tree.size().to_int_size();
    let mut pixmap = Pixmap::new(size.width() * SCALE, size.height() * SCALE).context("the picture is too large")?;
    resvg::render(&tree, Transform::from_scale(SCALE as f32, SCALE as f32), &mut pixmap.as_mut());
    Ok(Png { bytes: pixmap.encode_png()?, lacks_letters: drawn.caption != style.caption })
}
