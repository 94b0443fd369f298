//! Reads an SGF game.

use super::coordinates::{SgfBoard, add_moves};
use super::markup::is_mark;
use super::tags::{PRESCRIBED, TAGS, WRITTEN_DATE};
use super::{branches, setup};
use crate::base::{GameKind, Move, Outcome};
use crate::record::error::{ParseError, quote};
use crate::record::move_list::MoveList;
use crate::record::property_tree::PropertyTree;
use crate::record::syntax::is_pass;
use crate::record::{Ending, Field, Format, GameInfo, Hint, Loss, Losses, Record, Verdict};

pub fn read(tree: &PropertyTree<'_>, hint: Hint) -> Result<Record, ParseError> {
    let size = size(tree)?.or(hint.size);
    let named = kind(tree)?;
    let kind = named.or(hint.kind).unwrap_or_else(|| likely_kind(tree, size));
    let board = SgfBoard { kind, size: size.unwrap_or(kind.default_size()), is_upside_down: false };
    read_on(tree, board).or_else(|error| match (named, kind) {
        (None, GameKind::Reversi) => read_on(tree, SgfBoard { is_upside_down: true, ..board }).map_err(|other| {
            let latest = if other.at > error.at { other } else { error };
            ParseError { cause: format!("{} (read as Reversi, since GM names no game)", latest.cause), ..latest }
        }),
        _ => Err(error),
    })
}

fn kind(tree: &PropertyTree<'_>) -> Result<Option<GameKind>, ParseError> {
    let Some(game) = tree.value(b"GM") else { return Ok(None) };
    match game.to_ascii_lowercase().as_str() {
        "2" => Ok(Some(GameKind::Reversi)),
        "511" | "connect6" => Ok(Some(GameKind::Connect6)),
        "1" => Err(tree.error_at(game, "GM[1] is Go, not Reversi (2) or Connect6 (511)")),
        _ => Err(tree.error_at(game, format!("GM is {}, not Reversi (2) or Connect6 (511)", quote(game)))),
    }
}

fn size(tree: &PropertyTree<'_>) -> Result<Option<usize>, ParseError> {
    let Some(text) = tree.value(b"SZ") else { return Ok(None) };
    let (width, height) = text.split_once(':').unwrap_or((text, text));
    let size = width.parse().ok().filter(|_| width == height);
    size.map(Some).ok_or_else(|| tree.error_at(text, format!("SZ is {}, not the size of a square board", quote(text))))
}

/// Guesses the game of a record without `GM`. The main sign of Connect6 is that White's first turn has two stones.
fn likely_kind(tree: &PropertyTree<'_>, size: Option<usize>) -> GameKind {
    let moves = tree.properties.iter().filter_map(|property| Some((property.mover()?, property.value.trim())));
    let fits_reversi = GameKind::Reversi.check_size(size.unwrap_or(8)).is_ok();
    let is_connect6 = match moves.take(3).collect::<Vec<_>>()[..] {
        [_, (_, second), ..] if second.len() >= 4 && !is_pass(second) && !second.eq_ignore_ascii_case("resign") => true,
        [_, (second, _), (third, _)] => second == third,
        [(_, first), ..] => {
            !fits_reversi || size.is_none() && first.starts_with(|column: char| column.to_ascii_lowercase() > 'h')
        }
        [] => !fits_reversi || size.is_none(),
    };
    if is_connect6 { GameKind::Connect6 } else { GameKind::Reversi }
}

fn read_on(tree: &PropertyTree<'_>, board: SgfBoard) -> Result<Record, ParseError> {
    let setup::GameStart { position: start, first_move, earlier_moves } = setup::start(tree, board)?;
    let (mut move_list, mut info, mut dropped) = (MoveList::default(), GameInfo::default(), Losses::default());
    // A plain game, the usual kind in a large file, needs no tree.
    let needs_tree = !tree.branches.is_empty() || tree.properties.iter().any(is_mark);
    let mut moves_before = Vec::new();
    for (index, property) in tree.properties.iter().enumerate() {
        moves_before.extend(needs_tree.then_some(move_list.moves.len()));
        if let Some(colour) = property.mover() {
            match property.value.trim() {
                _ if index < first_move => {}
                word if word.eq_ignore_ascii_case("resign") => {
                    info.verdict = Some(Verdict::lost_by(colour, Ending::Resignation));
                }
                word if word.eq_ignore_ascii_case("draw") => info.verdict = Some(Verdict::plain(Outcome::Draw)),
                value => add_moves(tree, board, colour, value, &mut move_list)?,
            }
            continue;
        }
        match &property.name {
            b"RE" | b"GM" | b"SZ" | b"FF" | b"CA" | b"AP" | b"ST" | PRESCRIBED => {}
            _ if setup::is_setup(property) || is_mark(property) => {}
            b"C " | b"GC" => move_list.comment(property.text()),
            b"DO" | b"BM" => dropped.add(Loss::MoveMarks),
            _ if property.tag() == WRITTEN_DATE => info.set(Field::Date, &property.text()),
            b"BL" | b"WL" | b"OB" | b"OW" | b"V " => dropped.add(Loss::MoveTimes),
            b"GN" | b"SO" | b"US" | b"AN" | b"CP" | b"ON" | b"RU" | b"TM" | b"OT" | b"BT" | b"WT" | b"HA" => {
                info.add_tag(Format::Sgf, property.tag(), &property.text());
            }
            _ => match Field::tagged(&TAGS, property.tag()) {
                Some(field) => info.set(field, &property.text()),
                None => dropped.add(Loss::Markup),
            },
        }
    }
    dropped.add_if(tree.has_dropped_properties, Loss::Variations);
    let prescribed = tree.value(PRESCRIBED).and_then(|count| count.parse().ok()).unwrap_or(0);
    let mut record = Record { info, dropped, prescribed, ..move_list.replay(start, tree.text)? };
    tree.value(b"RE").into_iter().for_each(|written| read_result(written, &mut record));
    if earlier_moves > 0 {
        record.dropped.add(Loss::Moves);
        record.notes.push(format!("stones are set up after move {earlier_moves}, so the game starts there"));
    }
    if needs_tree {
        let mut placed = vec![0];
        for parsed in &move_list.moves {
            placed.push(placed[placed.len() - 1] + usize::from(parsed.played != Move::Pass));
        }
        let placed: Vec<_> =
            moves_before.into_iter().chain([move_list.moves.len()]).map(|moves| placed[moves]).collect();
        branches::add(tree, board, first_move, &placed, &mut record);
    }
    Ok(record)
}

/// Stores the value of `RE`. In SGF `0` is a draw, and `B+` or `W+` is a win even if what follows is not understood.
fn read_result(written: &str, record: &mut Record) {
    match written.split_at_checked(2) {
        Some((winner @ ("B+" | "W+"), _)) => {
            record.info.verdict = Verdict::read(written, [None; 2]).or_else(|| Verdict::read(winner, [None; 2]));
        }
        _ => record.read_result(if written == "0" { "draw" } else { written }),
    }
}
