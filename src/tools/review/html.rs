//! A review as one page that needs no other file. All text is in the markup; the script only moves
//! between the rows of the table, each of which carries its position.

use super::judgement::{Mark, Review, Turn};
use super::text::LINE_LENGTH;
use crate::base::{Colour, GameKind, Move};
use crate::game::Position;
use crate::notation::format_board;
use crate::record::Field;
use crate::render::svg::{self, Style};
use crate::render::xml::escape;

/// The plot's size in SVG units. The labels of its axes lie outside.
const WIDTH: f64 = 560.0;
const HEIGHT: f64 = 140.0;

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

/// Black's lead after each move: dark above the middle, light below it.
fn graph(review: &Review<'_>) -> String {
    let at_start = review.turns.first().map(|turn| turn.black_lead(turn.best));
    let leads: Vec<f64> =
        at_start.into_iter().chain(review.turns.iter().map(|turn| turn.black_lead(turn.score))).collect();
    let (range, labels) = match review.kind() {
        GameKind::Reversi => {
            let range = (leads.iter().fold(1.0, |most: f64, lead| most.max(lead.abs())) / 8.0).ceil() * 8.0;
            (range, [format!("B +{range}"), "0".to_owned(), format!("W +{range}")])
        }
        GameKind::Connect6 => (50.0, ["B wins", "50%", "W wins"].map(str::to_owned)),
    };
    let (middle, moves) = (HEIGHT / 2.0, review.turns.len());
    let x = |number: usize| WIDTH * number as f64 / moves as f64;
    let y = |number: usize| middle - middle * leads[number] / range;
    let points: String = (0..=moves).map(|number| format!("{:.1},{:.1} ", x(number), y(number))).collect();
    let mut parts = vec![
        format!(
            r#"<svg id="graph" viewBox="-52 -12 {} {}" role="img" aria-label="Black's lead after each move">"#,
            WIDTH + 64.0,
            HEIGHT + 36.0
        ),
        format!(r#"<clipPath id="upper"><rect width="{WIDTH}" height="{middle}"/></clipPath>"#),
        format!(r#"<rect id="plot" width="{WIDTH}" height="{HEIGHT}" rx="3"/>"#),
        format!(r#"<polygon class="white" points="0,{middle} {points}{WIDTH},{middle}"/>"#),
        format!(r#"<polygon class="black" clip-path="url(#upper)" points="0,{middle} {points}{WIDTH},{middle}"/>"#),
        format!(r#"<path class="axis" d="M0 {middle}H{WIDTH}"/><polyline points="{points}"/>"#),
        format!(r#"<path id="cursor" d="M0 -4V{}"/>"#, HEIGHT + 4.0),
    ];
    for (label, height) in labels.iter().zip([0.0, middle, HEIGHT]) {
        parts.push(format!(r#"<text x="-8" y="{height}" dy=".35em" text-anchor="end">{label}</text>"#));
    }
    for number in (0..=moves).step_by(moves.div_ceil(30).max(1) * 5) {
        parts.push(format!(r#"<text x="{:.1}" y="{}" text-anchor="middle">{number}</text>"#, x(number), HEIGHT + 18.0));
    }
    for turn in &review.turns {
        let mut dot = |class: &str, radius: u8| {
            let (x, y) = (x(turn.number), y(turn.number));
            parts.push(format!(r#"<circle class="{class}" cx="{x:.1}" cy="{y:.1}" r="{radius}"/>"#));
        };
        turn.mark().into_iter().for_each(|mark| dot(mark.name(), 4));
        if review.turning_point == Some(turn.number) {
            dot("turning", 8);
        }
    }
    parts.join("\n") + "</svg>"
}
