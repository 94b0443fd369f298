//! A review as one page that needs no other file. All text is in the markup; the script only moves
//! between the rows of the table, each of which carries its position.

use super::graph::graph;
use super::text::LINE_LENGTH;
use crate::base::{Colour, Move};
use crate::game::Position;
use crate::insight::{Mark, Review, Turn};
use crate::notation::format_board;
use crate::record::Field;
use crate::render::svg::{self, Style};
use crate::render::xml::escape;

pub fn page(review: &Review<'_>) -> String {
    let rows: String = review.turns.iter().map(|turn| row(review, turn)).collect();
    let exact = review.exact_from().map(|number| format!(" Scores are exact from move {number}."));
    format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        script = include_str!("page.js"),
        title = escape(&review.title()),
        facts = escape(&review.facts().join(" · ")),
        board = svg::diagram(&review.record.game, &Style::default()),
        graph = graph(review),
        sides = Colour::BOTH.map(|colour| side(review, colour)).concat(),
        conclusion = review.turning_point_text() + &exact.unwrap_or_default(),
        start = cells(review.record.game.start()),
        start_comment = escape(review.record.comments.get(&0).map_or("", String::as_str)),
        rows = rows,
    )
}

fn cells(position: &Position) -> String {
    format_board(position).chars().take(position.size().pow(2)).collect()
}

fn side(review: &Review<'_>, colour: Colour) -> String {
    let tally = review.tally(colour);
    format!(
        "<tr><th scope=\"row\"><i class=\"{colour}\"></i>{}</th><td>{:.1}</td><td>{} of {}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n",
        escape(review.record.info.get(Field::player(colour)).unwrap_or(colour.title())),
        tally.loss,
        tally.best_moves,
        tally.moves,
        tally.inaccuracies,
        tally.mistakes,
        tally.blunders
    )
}

fn row(review: &Review<'_>, turn: &Turn) -> String {
    let indexes = |moves: &[Move]| {
        let points = moves.iter().filter_map(|played| played.point());
        points.map(|point| point.index(turn.after.size()).to_string()).collect::<Vec<_>>().join(" ")
    };
    let better = turn.better.as_ref().filter(|_| !turn.loss_text().is_empty());
    let line = better.filter(|line| line.moves.len() > line.turn_length);
    let line = line.map(|line| format!("Best line: {}", turn.name(&line.moves[..line.moves.len().min(LINE_LENGTH)])));
    let comments = review.record.comments.range(turn.plies.start + 1..=turn.plies.end).map(|(_, text)| text.clone());
    let remarks = review.remarks(turn);
    let attributes = format!(
        "class=\"{}\" data-cells=\"{}\" data-played=\"{}\" data-best=\"{}\" data-text=\"{}\" data-more=\"{}\"",
        turn.mark().map_or(if remarks.is_empty() { "" } else { "notable" }, Mark::name),
        cells(&turn.after),
        indexes(&turn.played),
        indexes(better.map_or(&[], |line| line.turn())),
        review.describe(turn),
        escape(&line.into_iter().chain(comments).collect::<Vec<_>>().join("\n")),
    );
    let columns = [
        turn.number.to_string(),
        format!("<i class=\"{0}\" title=\"{0}\"></i>{1}", turn.colour, turn.name(&turn.played)),
        turn.score.to_string(),
        better.map(|line| turn.name(line.turn())).unwrap_or_default(),
        turn.loss_text(),
        remarks.join(", "),
    ];
    format!("<tr {attributes}><td>{}</td></tr>\n", columns.join("</td><td>"))
}
