//! Reads an SGF game.

use nom::Parser;
use nom::combinator::consumed;

use super::{PRESCRIBED, TAGS, branches};
use crate::base::{Colour, GameKind, Move, Outcome, Point};
use crate::game::Position;
use crate::record::error::{Fault, quote};
use crate::record::info::Ending;
use crate::record::script::{self, Script, Step};
use crate::record::syntax::{Parsed, cell, is_pass, letter, upside_down};
use crate::record::tree::{Property, Tree};
use crate::record::{Field, Format, Hint, Info, Loss, Losses, Record, Verdict};

/// How one game spells its cells.
#[derive(Clone, Copy)]
pub(super) struct Board {
    kind: GameKind,
    size: usize,
    /// GoGui counts Reversi's rows from the bottom.
    is_upside_down: bool,
}

impl Board {
    /// `fe` or `f5`. Little Golem, which writes Connect6 with numbers, has row 1 at the bottom.
    fn point(self, input: &str) -> Parsed<'_, Point> {
        let turned = |point, turn| if turn { upside_down(point, self.size) } else { point };
        let numbered = cell.map(|point| turned(point, self.kind == GameKind::Connect6));
        let lettered = (letter, letter).map(|(column, row)| Point::new(column, row));
        numbered.or(lettered).map(|point| turned(point, self.is_upside_down)).parse(input)
    }

    /// `tt` and `pa` are passes only on boards that are too small to have those cells.
    fn is_pass(self, value: &str) -> bool {
        let is_cell = || matches!(self.point(value), Ok(("", point)) if point.is_on_board(self.size));
        value.is_empty() || (is_pass(value) || value.eq_ignore_ascii_case("tt")) && !is_cell()
    }

    /// The cells of a point, or of a rectangle such as `aa:cc`.
    fn area(self, value: &str) -> Option<impl Iterator<Item = Point>> {
        let corner =
            |text| self.point(text).ok().filter(|(rest, point)| rest.is_empty() && point.is_on_board(self.size));
        let (from, to) = value.split_once(':').unwrap_or((value, value));
        let (from, to) = (corner(from)?.1, corner(to)?.1);
        let between = |one: u8, other: u8| one.min(other)..=one.max(other);
        let row_of = move |row| between(from.column, to.column).map(move |column| Point::new(column, row));
        Some(between(from.row, to.row).flat_map(row_of))
    }
}

pub fn read(tree: &Tree<'_>, hint: Hint) -> Result<Record, Fault> {
    let size = size(tree)?.or(hint.size);
    let named = kind(tree)?;
    let kind = named.or(hint.kind).unwrap_or_else(|| likely_kind(tree, size));
    let board = Board { kind, size: size.unwrap_or(kind.default_size()), is_upside_down: false };
    read_on(tree, board).or_else(|fault| match (named, kind) {
        (None, GameKind::Reversi) => read_on(tree, Board { is_upside_down: true, ..board }).map_err(|other| {
            let latest = if other.at > fault.at { other } else { fault };
            Fault { cause: format!("{} (read as Reversi, since GM names no game)", latest.cause), ..latest }
        }),
        _ => Err(fault),
    })
}

fn kind(tree: &Tree<'_>) -> Result<Option<GameKind>, Fault> {
    let Some(game) = tree.value(b"GM") else { return Ok(None) };
    match game.to_ascii_lowercase().as_str() {
        "2" => Ok(Some(GameKind::Reversi)),
        "511" | "connect6" => Ok(Some(GameKind::Connect6)),
        "1" => Err(tree.fault(game, "GM[1] is Go, not Reversi (2) or Connect6 (511)")),
        _ => Err(tree.fault(game, format!("GM is {}, not Reversi (2) or Connect6 (511)", quote(game)))),
    }
}

fn size(tree: &Tree<'_>) -> Result<Option<usize>, Fault> {
    let Some(text) = tree.value(b"SZ") else { return Ok(None) };
    let (width, height) = text.split_once(':').unwrap_or((text, text));
    let size = width.parse().ok().filter(|_| width == height);
    size.map(Some).ok_or_else(|| tree.fault(text, format!("SZ is {}, not the size of a square board", quote(text))))
}

/// In Connect6, White's first turn has two stones.
fn likely_kind(tree: &Tree<'_>, size: Option<usize>) -> GameKind {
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

fn read_on(tree: &Tree<'_>, board: Board) -> Result<Record, Fault> {
    let start = start(tree, board)?;
    let (mut script, mut info, mut dropped) = (Script::default(), Info::default(), Losses::default());
    let mut steps_before = Vec::new();
    for property in &tree.properties {
        steps_before.extend((!tree.branches.is_empty()).then_some(script.steps.len()));
        if let Some(colour) = property.mover() {
            match property.value.trim() {
                word if word.eq_ignore_ascii_case("resign") => {
                    info.verdict = Some(Verdict::lost_by(colour, Ending::Resignation));
                }
                word if word.eq_ignore_ascii_case("draw") => info.verdict = Some(Verdict::plain(Outcome::Draw)),
                value => add_moves(tree, board, colour, value, &mut script)?,
            }
            continue;
        }
        match &property.name {
            b"AB" | b"AW" | b"AE" if !script.steps.is_empty() => {
                return Err(tree.fault(property.value, "stones are set up after the first move"));
            }
            b"AB" | b"AW" | b"AE" | b"PL" | b"GM" | b"SZ" | b"FF" | b"CA" | b"AP" | b"ST" | PRESCRIBED => {}
            b"C " | b"GC" => script.comment(property.text()),
            b"RE" => info.set_verdict(property.value, verdict(property.value.trim()), &mut dropped),
            b"BL" | b"WL" | b"OB" | b"OW" | b"V " => dropped.add(Loss::MoveTimes),
            b"GN" | b"SO" | b"US" | b"AN" | b"CP" | b"ON" | b"RU" | b"TM" | b"OT" | b"BT" | b"WT" | b"HA" => {
                info.add_tag(Format::Sgf, property.tag(), &property.text());
            }
            // Little Golem's event when there is none.
            b"EV" if property.value == "null" => {}
            _ => match Field::tagged(&TAGS, property.tag()) {
                Some(field) => info.set(field, &property.text()),
                None => dropped.add(Loss::Markup),
            },
        }
    }
    dropped.add_if(tree.has_strays, Loss::Variations);
    let prescribed = tree.value(PRESCRIBED).and_then(|count| count.parse().ok()).unwrap_or(0);
    let mut record = Record { info, dropped, prescribed, ..script.replay(start, tree.text)? };
    if !tree.branches.is_empty() {
        let mut placed = vec![0];
        for step in &script.steps {
            placed.push(placed[placed.len() - 1] + usize::from(step.played != Move::Pass));
        }
        let placed: Vec<_> = steps_before.into_iter().chain([script.steps.len()]).map(|steps| placed[steps]).collect();
        branches::add(tree, board, &placed, &mut record);
    }
    Ok(record)
}

pub(super) fn add_moves(
    tree: &Tree<'_>,
    board: Board,
    colour: Colour,
    value: &str,
    script: &mut Script,
) -> Result<(), Fault> {
    if board.is_pass(value) {
        // Programs that must alternate colours put passes between the stones of a Connect6 turn.
        let pass = Step::new(Some(colour), Move::Pass, tree.text, value);
        script.steps.extend((board.kind == GameKind::Reversi).then_some(pass));
        return Ok(());
    }
    let mut rest = value;
    for _ in 0..if board.kind == GameKind::Connect6 { 2 } else { 1 } {
        if let Ok((after, (word, point))) = consumed(|input| board.point(input)).parse(rest) {
            script.steps.push(Step::new(Some(colour), Move::Place(point), tree.text, word));
            rest = after.trim_start();
        }
    }
    if rest.is_empty() { Ok(()) } else { Err(tree.fault(value, format!("{} is not a move", quote(value)))) }
}

/// Setup stones go on top of the usual start.
fn start(tree: &Tree<'_>, board: Board) -> Result<Position, Fault> {
    let size_at = tree.value(b"SZ").map_or(0, |size| nom::Offset::offset(tree.text, size));
    let usual = script::start(board.kind, board.size, size_at)?;
    let header = || tree.properties.iter().take_while(|property| property.mover().is_none());
    let is_setup = |property: &&Property<'_>| matches!(&property.name, b"AB" | b"AW" | b"AE" | b"PL");
    let Some(first) = header().find(is_setup) else { return Ok(usual) };
    let mut cells: Vec<_> = Point::all(board.size).map(|point| usual.cell(point)).collect();
    let mut side = tree.properties.iter().find_map(Property::mover).unwrap_or(Colour::Black);
    for property in header().filter(is_setup) {
        let value = property.value.trim();
        let content = match (&property.name, value) {
            (b"PL", _) => {
                side = if matches!(value, "W" | "w" | "2") { Colour::White } else { Colour::Black };
                continue;
            }
            (_, "") => continue,
            (b"AB", _) => Some(Colour::Black),
            (b"AW", _) => Some(Colour::White),
            _ => None,
        };
        let area = board.area(value).ok_or_else(|| tree.fault(value, format!("{} is not a cell", quote(value))))?;
        area.for_each(|point| cells[point.index(board.size)] = content);
    }
    Position::from_cells(board.kind, board.size, &cells, side).map_err(|error| tree.fault(first.value, error))
}

/// `B+4`, `W+R`, `W+Time`, `B+`, `0` or `Draw`.
pub fn verdict(text: &str) -> Option<Verdict> {
    let text = text.to_ascii_lowercase();
    let (winner, how) = match text.split_once('+').unwrap_or((&text, "")) {
        ("b" | "black", how) => (Colour::Black, how),
        ("w" | "white", how) => (Colour::White, how),
        ("0" | "d" | "draw" | "jigo", "") => return Some(Verdict::plain(Outcome::Draw)),
        _ => return None,
    };
    let ending = match how.as_bytes().first() {
        Some(b'r') => Some(Ending::Resignation),
        Some(b't') => Some(Ending::Time),
        Some(b'f') => Some(Ending::Forfeit),
        _ => None,
    };
    match how.parse::<f64>() {
        Ok(margin) => Verdict::from_lead(if winner == Colour::Black { margin } else { -margin }),
        Err(_) => Some(Verdict { outcome: Outcome::Win(winner), margin: None, ending }),
    }
}
