//! A review as one page that needs no other file: the study page's front end, with the review as data.

use serde::Serialize;

use crate::analysis::Review;
use crate::base::Move;
use crate::notation::format_board;
use crate::protocol::commands::position::winning_line;
use crate::protocol::commands::review::Findings;
use crate::protocol::commands::spelt;
use crate::protocol::commands::tree::Tree;
use crate::protocol::{Dialect, Spelling};
use crate::render::xml::escape;

macro_rules! joined {
    ($($name:literal),*) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/web/", $name))),*)
    };
}

const STYLE: &str = joined!("theme.css", "board.css", "layout.css");
/// Each comes after those that it imports, so that without the imports they make one module.
const MODULES: &str =
    joined!("dom.js", "notation.js", "tree.js", "board.js", "graph.js", "moves.js", "summary.js", "review.js");

#[derive(Serialize)]
struct Data {
    tree: Tree,
    review: Findings,
    /// The cells at the start, and after each disc or stone of the main line.
    boards: Vec<String>,
    six: Vec<String>,
    state: String,
}

fn is_import(line: &str) -> bool {
    line.starts_with("import ") || line.starts_with("/** @import ")
}

pub fn page(review: &Review<'_>) -> String {
    let game = &review.record.game;
    let spelling = Spelling::new(Dialect::Native, game.start());
    let is_new = std::iter::once(true).chain(game.moves().map(|played| played != Move::Pass));
    let boards = game.positions().zip(is_new).filter(|&(_, is_new)| is_new);
    let data = Data {
        tree: Tree::of(review.record, Dialect::Native),
        review: Findings::of(review, spelling),
        boards: boards.map(|(position, _)| format_board(&position)[..game.size().pow(2)].to_owned()).collect(),
        six: spelt(spelling, &winning_line(game.position())),
        state: review.record.state(),
    };
    let data = serde_json::to_string(&data).expect("these types are all JSON");
    format!(
        include_str!("page.html"),
        title = escape(&review.title()),
        facts = escape(&review.facts().join(" · ")),
        style = STYLE,
        // With no `<` in it, no name or comment can end the element or start another.
        data = data.replace('<', "\\u003c"),
        script = MODULES.split_inclusive('\n').filter(|line| !is_import(line)).collect::<String>(),
        summary = escape(&review.summary().join(" ")),
    )
}
