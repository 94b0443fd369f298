//! Reads an SGF game.

use nom::Parser;

use super::{PRESCRIBED, TAGS, WRITTEN_DATE, branches, setup};
use crate::base::{Colour, GameKind, Move, Outcome, Point};
use crate::record::error::{Fault, quote};
use crate::record::script::{Script, Step};
use crate::record::syntax::{Parsed, cell, is_pass, letter, upside_down};
use crate::record::tree::Tree;
use crate::record::{Ending, Field, Format, Hint, Info, Loss, Losses, Record, Verdict};

/// How one game spells its cells.
#[derive(Clone, Copy)]
pub(super) struct Board {
    pub kind: GameKind,
    pub size: usize,
    /// GoGui counts Reversi's rows from the bottom.
    is_upside_down: bool,
}

impl Board {
    /// `fe` or `f5`. Little Golem, which writes Connect6 with numbers, has row 1 at the bottom.
    fn point(self, input: &str) -> Parsed<'_, Point> {
        let turned = |point, turn| if turn { upside_down(point, self.size) } else { point };
        let (rest, point) = match cell(input) {
            Ok((rest, point)) => (rest, turned(point, self.kind == GameKind::Connect6)),
            Err(_) => (letter, letter).map(|(column, row)| Point::new(column, row)).parse(input)?,
        };
        Ok((rest, turned(point, self.is_upside_down)))
    }

    /// `tt` and `pa` are passes only on boards that are too small to have those cells.
    fn is_pass(self, value: &str) -> bool {
        let is_cell = || matches!(self.point(value), Ok(("", point)) if point.is_on_board(self.size));
        value.is_empty()
            || !value.ends_with(|last: char| last.is_ascii_digit())
                && (is_pass(value) || value.eq_ignore_ascii_case("tt"))
                && !is_cell()
    }

    /// The cells of a point, or of a rectangle such as `aa:cc`.
    pub fn area(self, value: &str) -> Option<impl Iterator<Item = Point>> {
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
    let setup::Start { position: start, first_move, earlier_moves } = setup::start(tree, board)?;
    let (mut script, mut info, mut dropped) = (Script::default(), Info::default(), Losses::default());
    let mut steps_before = Vec::new();
    for (index, property) in tree.properties.iter().enumerate() {
        steps_before.extend((!tree.branches.is_empty()).then_some(script.steps.len()));
        if let Some(colour) = property.mover() {
            match property.value.trim() {
                _ if index < first_move => {}
                word if word.eq_ignore_ascii_case("resign") => {
                    info.verdict = Some(Verdict::lost_by(colour, Ending::Resignation));
                }
                word if word.eq_ignore_ascii_case("draw") => info.verdict = Some(Verdict::plain(Outcome::Draw)),
                value => add_moves(tree, board, colour, value, &mut script)?,
            }
            continue;
        }
        match &property.name {
            b"AB" | b"AW" | b"AE" | b"PL" | b"RE" | b"GM" | b"SZ" | b"FF" | b"CA" | b"AP" | b"ST" | PRESCRIBED => {}
            b"C " | b"GC" => script.comment(property.text()),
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
    dropped.add_if(tree.has_strays, Loss::Variations);
    let prescribed = tree.value(PRESCRIBED).and_then(|count| count.parse().ok()).unwrap_or(0);
    let mut record = Record { info, dropped, prescribed, ..script.replay(start, tree.text)? };
    tree.value(b"RE").into_iter().for_each(|written| read_result(written, &mut record));
    if earlier_moves > 0 {
        record.dropped.add(Loss::Moves);
        record.notes.push(format!("stones are set up after move {earlier_moves}, so the game starts there"));
    }
    if !tree.branches.is_empty() {
        let mut placed = vec![0];
        for step in &script.steps {
            placed.push(placed[placed.len() - 1] + usize::from(step.played != Move::Pass));
        }
        let placed: Vec<_> = steps_before.into_iter().chain([script.steps.len()]).map(|steps| placed[steps]).collect();
        branches::add(tree, board, first_move, &placed, &mut record);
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
        if let Ok((after, point)) = board.point(rest) {
            script.steps.push(Step::new(
                Some(colour),
                Move::Place(point),
                tree.text,
                &rest[..rest.len() - after.len()],
            ));
            rest = after.trim_ascii_start();
        }
    }
    if rest.is_empty() { Ok(()) } else { Err(tree.fault(value, format!("{} is not a move", quote(value)))) }
}

/// SGF's own spellings of a draw, and of a win for whatever reason, are certain.
fn read_result(written: &str, record: &mut Record) {
    match written.split_at_checked(2) {
        Some((winner @ ("B+" | "W+"), _)) => {
            record.info.verdict = Verdict::read(written, [None; 2]).or_else(|| Verdict::read(winner, [None; 2]));
        }
        _ => record.read_result(if written == "0" { "draw" } else { written }),
    }
}
