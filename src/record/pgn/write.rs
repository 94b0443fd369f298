//! Writes PGN.

use super::tags::{ENDINGS, TAGS};
use crate::base::{Colour, GameKind, Move, Outcome};
use crate::record::syntax::{push_cell_name, push_number, replace_reserved};
use crate::record::{Field, Format, Losses, Record, Verdict, date, fen};

const PLIES_PER_LINE: usize = 12;

/// The result as disc counts, such as `40-24`, if the margin gives whole numbers. Otherwise `1-0`, `0-1` or `*`.
fn result(verdict: Option<Verdict>, size: usize) -> String {
    let cells = (size * size) as f64;
    let black = verdict.and_then(Verdict::lead).map(|lead| (cells + lead) / 2.0);
    match (
        black.filter(|black| black.fract() == 0.0 && (0.0..=cells).contains(black)),
        verdict.map(|known| known.outcome),
    ) {
        (Some(black), _) => format!("{black}-{}", cells - black),
        (None, Some(Outcome::Win(Colour::Black))) => "1-0".to_owned(),
        (None, Some(_)) => "0-1".to_owned(),
        (None, None) => "*".to_owned(),
    }
}

pub fn write(record: &Record, out: &mut String) -> Losses {
    let mut losses = record.info.losses(Format::Pgn, |field| field != Field::Komi);
    let result = result(record.verdict(), record.game.size());
    push_tags(record, &result, out);
    // Plies are numbered so that Black's are even. A game in which White starts then opens with `1...`.
    let first = record.game.start().side().index();
    for plies in 0..=record.game.history().len() {
        if let Some(comment) = record.comments.get(&plies) {
            // Replace square brackets too if a line of the comment starts with an `Event` tag, which the reader would
            // take for the start of the next game.
            let is_ambiguous = comment.contains("\n[Event \"");
            let brackets: &[char] = if is_ambiguous { &['{', '}', '[', ']'] } else { &['{', '}'] };
            let text = replace_reserved(comment, brackets, &mut losses);
            out.extend(["{", &text, "} "]);
        }
        let Some(ply) = record.game.history().get(plies) else { break };
        let ply_number = first + plies;
        if plies > 0 && ply_number.is_multiple_of(PLIES_PER_LINE) {
            out.pop();
            out.push('\n');
        }
        if ply_number.is_multiple_of(2) || plies == 0 {
            push_number(out, ply_number / 2 + 1);
            out.push_str(if ply_number.is_multiple_of(2) { ". " } else { "... " });
        }
        match ply.played {
            Move::Place(point) => push_cell_name(out, GameKind::Reversi, point),
            Move::Pass => out.push_str("--"),
        }
        out.push(' ');
    }
    out.extend([&result, "\n\n"]);
    losses
}

fn push_tags(record: &Record, result: &str, out: &mut String) {
    let mut push_tag = |name: &str, value: &str| {
        out.extend(["[", name, " \""]);
        for letter in value.chars() {
            out.extend(matches!(letter, '"' | '\\').then_some('\\').into_iter().chain([letter]));
        }
        out.push_str("\"]\n");
    };
    let (always, others) = TAGS.split_at(6);
    for &(field, name) in always {
        match (field, record.info.get(field)) {
            (Field::Date, day) => push_tag(name, &day.map_or("????.??.??".to_owned(), date::dotted)),
            (_, value) => push_tag(name, value.unwrap_or("?")),
        }
    }
    push_tag("Result", result);
    let ending = record.info.verdict.and_then(|verdict| verdict.ending);
    let ending = ENDINGS.iter().filter(|known| Some(known.0) == ending).map(|known| ("Termination", known.1));
    let others = others.iter().filter_map(|&(field, name)| Some((name, record.info.get(field)?)));
    others.chain(ending).chain(record.info.tags(Format::Pgn)).for_each(|(name, value)| push_tag(name, value));
    if record.prescribed > 0 {
        push_tag("Prescribed", &record.prescribed.to_string());
    }
    if record.has_custom_start() || record.game.size() != 8 {
        push_tag("SetUp", "1");
        push_tag("FEN", &fen::write(record.game.start()));
    }
    out.push('\n');
}
