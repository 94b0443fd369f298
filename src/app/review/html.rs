//! A review as one page that needs no other file: the study page's front end, with the review as data.

use serde::Serialize;

use super::import_map::import_map;
use crate::analysis::Review;
use crate::app::server::assets;
use crate::base::Move;
use crate::notation::{Coordinates, format_board};
use crate::protocol::commands::json::format_each;
use crate::protocol::commands::position::winning_line;
use crate::protocol::commands::review::ReviewReply;
use crate::protocol::commands::tree::TreeJson;
use crate::protocol::{Dialect, MoveFormat};
use crate::render::xml::escape;

const STYLE_SHEETS: [&str; 4] = ["pages/theme.css", "board/board.css", "pages/layout.css", "panels/record.css"];
const ENTRY_MODULE: &str = "pages/review.js";

/// The JSON that is embedded in the page for `web/pages/review.js` to read.
#[derive(Serialize)]
struct PageData {
    tree: TreeJson,
    review: ReviewReply,
    /// The cells at the start, and after each disc or stone of the main line.
    boards: Vec<String>,
    /// The winning line of Connect6, if there is one.
    six: Vec<String>,
    /// The result in words, or else who is to move.
    state: String,
    /// The coordinates that the page shows. The data itself is in the native ones.
    coordinates: String,
}

pub fn page(review: &Review<'_>, coordinates: Coordinates) -> String {
    let game = &review.record.game;
    let move_format = MoveFormat::new(Dialect::Native, game.start());
    // The page's move tree has no node for a pass, so the position after a pass is left out.
    let is_new = std::iter::once(true).chain(game.moves().map(|played| played != Move::Pass));
    let boards = game.positions().zip(is_new).filter(|&(_, is_new)| is_new);
    let data = PageData {
        tree: TreeJson::of(review.record, Dialect::Native),
        review: ReviewReply::of(review, move_format),
        boards: boards.map(|(position, _)| format_board(&position)[..game.size().pow(2)].to_owned()).collect(),
        six: format_each(move_format, &winning_line(game.position())),
        state: review.record.status_text(),
        coordinates: coordinates.to_string(),
    };
    let data = serde_json::to_string(&data).expect("these types are all JSON");
    format!(
        include_str!("page.html"),
        title = escape(&review.title()),
        facts = escape(&review.facts().join(" · ")),
        style = STYLE_SHEETS.map(assets::text).concat(),
        // With every `<` escaped, no name or comment can end the script element or start another element.
        data = data.replace('<', "\\u003c"),
        import_map = import_map(ENTRY_MODULE),
        entry_module = ENTRY_MODULE,
        summary = escape(&review.clone().in_coordinates(coordinates).summary().join(" ")),
    )
}
