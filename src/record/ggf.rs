//! GGF, the format of the Generic Game Server and of NBoard.

use super::error::{ANTI_REVERSI, ParseError, quote};
use super::move_list::{self, MoveList, ParsedMove};
use super::property_tree::{Property, PropertyTree};
use super::syntax::{board_cell, push_cell, replace_reserved, reversi_move};
use super::{Ending, Field, Format, GameInfo, Loss, Losses, Record, Verdict, date};
use crate::base::{Colour, GameKind, Move, Outcome, Point};
use crate::game::Position;

const TAGS: [(Field, &str); 7] = [
    (Field::Site, "PC"),
    (Field::Date, "DT"),
    (Field::Black, "PB"),
    (Field::White, "PW"),
    (Field::BlackRating, "RB"),
    (Field::WhiteRating, "RW"),
    (Field::Komi, "KM"),
];

/// Tells GGF from SGF, whose syntax it shares: `GM` holds a name in GGF, and a number in SGF.
pub fn is_ggf(tree: &PropertyTree<'_>) -> bool {
    match tree.value(b"GM") {
        Some(game) => game.starts_with(char::is_alphabetic) && !game.eq_ignore_ascii_case("connect6"),
        None => tree.value(b"BO").is_some(),
    }
}

pub fn read(tree: &PropertyTree<'_>) -> Result<Record, ParseError> {
    let start = start(tree)?;
    let (mut move_list, mut info, mut dropped) = (MoveList::default(), GameInfo::default(), Losses::default());
    for property in &tree.properties {
        let value = property.value.trim();
        match &property.name {
            b"B " | b"W " => {
                let end = value.bytes().position(|byte| byte == b'/').unwrap_or(value.len());
                let word = value[..end].trim_end();
                let played =
                    reversi_move(word).ok_or_else(|| tree.error_at(word, format!("{} is not a move", quote(word))))?;
                move_list.moves.push(ParsedMove::new(property.mover(), played, tree.text, word));
                dropped.add_if(end < value.len(), Loss::MoveTimes);
            }
            b"C " | b"CO" => move_list.comment(property.text()),
            b"DT" if value.len() > 8 && value.parse::<u32>().is_ok() => {
                info.set(Field::Date, &value.parse().map(date::from_unix_time).unwrap_or_default());
            }
            b"GM" | b"CA" | b"RE" | b"BO" | b"??" => {}
            b"TY" if value.parse::<usize>().is_ok() => {}
            _ => match Field::tagged(&TAGS, property.tag()) {
                Some(field) => info.set(field, &property.text()),
                None => info.add_tag(Format::Ggf, property.tag(), value),
            },
        }
    }
    dropped.add_if(tree.has_dropped_properties || !tree.branches.is_empty(), Loss::Variations);
    let mut record = Record { info, dropped, ..move_list.replay(start, tree.text)? };
    let written = tree.value(b"RE").unwrap_or_default();
    match verdict(written) {
        Some(verdict) => record.info.verdict = Some(verdict),
        None => record.read_result(written),
    }
    Ok(record)
}

fn start(tree: &PropertyTree<'_>) -> Result<Position, ParseError> {
    if let Some(game) = tree.value(b"GM").filter(|&game| GameKind::from_name(game) != Some(GameKind::Reversi)) {
        return Err(tree.error_at(game, format!("the game is {}, not Othello", quote(game))));
    }
    let variant = tree.value(b"TY");
    let is_anti = |property: &&Property<'_>| &property.name == b"TY" && property.value.contains(['a', 'A']);
    if let Some(anti) = tree.properties.iter().find(is_anti) {
        return Err(tree.error_at(anti.value, ANTI_REVERSI));
    }
    match tree.value(b"BO") {
        Some(text) => board(text).map_err(|cause| tree.error_at(text, format!("BO is not a board: {cause}"))),
        None => {
            let mut numbers = variant.unwrap_or_default().split(|letter: char| !letter.is_ascii_digit());
            move_list::start(GameKind::Reversi, numbers.find_map(|digits| digits.parse().ok()).unwrap_or(8), 0)
        }
    }
}

/// Parses the value of `BO`: the size, the cells and the side to move, with or without spaces.
fn board(text: &str) -> Result<Position, String> {
    let (letters, size) = nom::character::complete::usize::<_, ()>(text).map_err(|_| "it must start with the size")?;
    let cells = letters.chars().filter(|letter| !letter.is_whitespace());
    let mut cells: Vec<_> = cells
        .map(|letter| board_cell(letter).ok_or_else(|| format!("{letter:?} is not *, O or -")))
        .collect::<Result<_, _>>()?;
    let side = cells.pop().flatten().ok_or("it must end with the side to move")?;
    Position::from_cells(GameKind::Reversi, size, &cells, side).map_err(|error| error.to_string())
}

/// Parses the value of `RE`: Black's lead in discs, then `:r` after a resignation or `:t` after a loss on time.
fn verdict(text: &str) -> Option<Verdict> {
    let (lead, reason) = text.split_once(':').unwrap_or((text, ""));
    let ending = match reason {
        // A pair of disc counts such as `20:44` is left to the general parser of results.
        _ if reason.starts_with(|letter: char| letter.is_ascii_digit()) => return None,
        "r" | "R" => Some(Ending::Resignation),
        "t" | "T" => Some(Ending::Time),
        _ => None,
    };
    Some(Verdict { ending, ..Verdict::from_lead(lead.parse().ok()?)? })
}

/// The value of `RE`. GGF cannot name a winner without a score, so a win by resignation, time or forfeit that has no
/// margin is written as the whole board. Any other win without a margin gives `None`.
fn result(verdict: Verdict, size: usize) -> Option<String> {
    let whole_board = (size * size) as f64 * if verdict.outcome == Outcome::Win(Colour::Black) { 1.0 } else { -1.0 };
    let lead = verdict.lead().or(verdict.ending.map(|_| whole_board))?;
    let reason = match verdict.ending {
        Some(Ending::Resignation | Ending::Forfeit) => ":r",
        Some(Ending::Time) => ":t",
        None => "",
    };
    // Format a whole lead as an integer, which is much faster than formatting a float.
    let whole = lead as i16;
    Some(if lead == f64::from(whole) { format!("{whole:+}.000{reason}") } else { format!("{lead:+.3}{reason}") })
}

pub fn write(record: &Record, out: &mut String) -> Losses {
    let (info, size) = (&record.info, record.game.size());
    let stamp = info.get(Field::Date).filter(|date| date.len() == 10).zip(info.get(Field::Time));
    let mut losses = info
        .losses(Format::Ggf, |field| TAGS.iter().any(|tag| tag.0 == field) || field == Field::Time && stamp.is_some());
    let result = record.verdict().and_then(|verdict| result(verdict, size));
    losses.add_if(result.is_none() && info.verdict.is_some(), Loss::Result);
    losses.add_if(!record.comments.is_empty(), Loss::Comments);
    let mut push_tag = |tag: &str, value: &str| {
        out.extend([tag, "[", &replace_reserved(value, &['[', ']', '\\'], &mut losses), "]"]);
    };
    push_tag("(;GM", "Othello");
    for (field, tag) in TAGS {
        match (field, info.get(field), stamp) {
            (Field::Date, _, Some((day, time))) => push_tag(tag, &format!("{}_{time}", date::dotted(day))),
            (Field::Date, Some(day), None) => push_tag(tag, date::dotted(day).trim_end_matches(".??")),
            (_, Some(value), _) => push_tag(tag, value),
            (_, None, _) => {}
        }
    }
    info.tags(Format::Ggf).for_each(|(tag, value)| push_tag(tag, value));
    if info.tags(Format::Ggf).all(|(tag, _)| tag != "TY") {
        push_tag("TY", &size.to_string());
    }
    push_tag("RE", result.as_deref().unwrap_or("?"));
    push_board(record.game.start(), out);
    for ply in record.game.history() {
        out.push(ply.colour.letter());
        out.push('[');
        match ply.played {
            Move::Place(point) => push_cell(out, b'A', point.column, point.row + 1),
            Move::Pass => out.push_str("PA"),
        }
        out.push(']');
    }
    out.push_str(";)\n");
    losses
}

fn push_board(start: &Position, out: &mut String) {
    let letter = |cell| match cell {
        Some(Colour::Black) => '*',
        Some(Colour::White) => 'O',
        None => '-',
    };
    out.extend(["BO[", &start.size().to_string()]);
    for point in Point::all(start.size()) {
        if point.column == 0 {
            out.push(' ');
        }
        out.push(letter(start.cell(point)));
    }
    out.extend([' ', letter(Some(start.side())), ']']);
}
