//! The score graph of a review's page.

use crate::base::GameKind;
use crate::insight::Review;

/// The plot's size in SVG units. The labels of its axes lie outside.
const WIDTH: f64 = 560.0;
const HEIGHT: f64 = 140.0;

/// Black's lead after each move: dark above the middle, light below it.
pub fn graph(review: &Review<'_>) -> String {
    let at_start = review.turns.first().map(|turn| turn.black_lead(turn.best));
    let leads: Vec<f64> =
        at_start.into_iter().chain(review.turns.iter().map(|turn| turn.black_lead(turn.score))).collect();
    let (range, labels) = scale(review.kind(), &leads);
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

/// The lead at the top of the plot, and the labels of its top, middle and bottom.
fn scale(kind: GameKind, leads: &[f64]) -> (f64, [String; 3]) {
    match kind {
        GameKind::Reversi => {
            let range = (leads.iter().fold(1.0, |most: f64, lead| most.max(lead.abs())) / 8.0).ceil() * 8.0;
            (range, [format!("B +{range}"), "0".to_owned(), format!("W +{range}")])
        }
        GameKind::Connect6 => (50.0, ["B wins", "50%", "W wins"].map(str::to_owned)),
    }
}
