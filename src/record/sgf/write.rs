//! Writes SGF that both Quarry and Edax read.

use super::coordinates::push_cell;
use super::markup::push_marks;
use super::tags::{PRESCRIBED, STONES_LEFT, TAGS, WRITTEN_DATE};
use crate::base::{Colour, GameKind, Move, Outcome, Point};
use crate::game::{Game, Position};
use crate::record::move_tree::{self, MoveNode};
use crate::record::{Ending, Field, Format, Losses, Record, Verdict, date};

const MOVES_PER_LINE: usize = 10;

/// A reviewer's marks on one move.
pub struct Annotation {
    /// The number of moves before the marked one, passes included.
    pub ply: usize,
    /// SGF properties for its node, such as `BM[1]`.
    pub properties: &'static str,
}

/// The record as SGF with no empty line and no final line break, so that it can be sent as a protocol reply.
pub fn to_sgf(record: &Record) -> String {
    to_annotated_sgf(record, &[])
}

/// As [`to_sgf`], with marks on some moves.
pub fn to_annotated_sgf(record: &Record, annotations: &[Annotation]) -> String {
    let mut text = String::new();
    write(record, annotations, &mut text);
    text.pop();
    text
}

pub fn write(record: &Record, annotations: &[Annotation], out: &mut String) -> Losses {
    let game = &record.game;
    push_root(record, out);
    let (variations, mut forks) = (VariationTree::of(record), Vec::new());
    for (index, ply) in game.history().iter().enumerate() {
        let annotation = annotations.iter().find(|annotation| annotation.ply == index);
        let (comment, marks) = (record.comments.get(&(index + 1)), record.marks.get(&(index + 1)));
        // Neither Quarry nor Edax reads a pass, so one is written only at the end, where no later move implies it.
        let is_written = ply.played != Move::Pass || index + 1 == game.history().len();
        if !is_written && comment.is_none() && marks.is_none() {
            continue;
        }
        if index % MOVES_PER_LINE == 0 || comment.is_some() {
            out.push('\n');
        }
        if variations.children.get(index).is_some_and(|children| children.len() > 1) {
            forks.push(index);
            out.push('(');
        }
        out.push(';');
        if is_written {
            push_move(game, ply.colour, ply.played, out);
            annotation.into_iter().for_each(|annotation| out.push_str(annotation.properties));
        }
        marks.into_iter().for_each(|marks| push_marks(game, marks, out));
        comment.into_iter().for_each(|comment| push_text("C", comment, out));
    }
    for fork in forks.into_iter().rev() {
        out.push(')');
        let position = game.positions().nth(fork).unwrap_or(*game.start());
        variations.push_branches(game, &variations.children[fork][1..], &position, out);
    }
    out.push_str(")\n");
    record.info.losses(Format::Sgf, |field| TAGS.iter().any(|tag| tag.0 == field))
}

fn push_root(record: &Record, out: &mut String) {
    let game = &record.game;
    let number = if game.kind() == GameKind::Reversi { "2" } else { "511" };
    out.extend(["(;GM[", number, "]FF[4]CA[UTF-8]AP[flipsix:", env!("CARGO_PKG_VERSION"), "]"]);
    push_text("SZ", &game.size().to_string(), out);
    let fields = TAGS.iter().filter_map(|&(field, tag)| {
        let value = record.info.get(field)?;
        Some((if field == Field::Date && !date::is_iso(value) { WRITTEN_DATE } else { tag }, value))
    });
    fields.chain(record.info.tags(Format::Sgf)).for_each(|(tag, value)| push_text(tag, value, out));
    record.verdict().into_iter().for_each(|verdict| push_text("RE", &result(verdict), out));
    if record.prescribed > 0 {
        push_text(&String::from_utf8_lossy(PRESCRIBED), &record.prescribed.to_string(), out);
    }
    if record.has_custom_start() {
        push_setup(game, out);
    }
    record.marks.get(&0).into_iter().for_each(|marks| push_marks(game, marks, out));
    record.comments.get(&0).into_iter().for_each(|comment| push_text("C", comment, out));
}

fn result(verdict: Verdict) -> String {
    let Outcome::Win(winner) = verdict.outcome else { return "0".to_owned() };
    let winner = winner.letter();
    match (verdict.ending, verdict.margin) {
        (Some(Ending::Resignation), _) => format!("{winner}+R"),
        (Some(Ending::Time), _) => format!("{winner}+T"),
        (Some(Ending::Forfeit), _) => format!("{winner}+F"),
        // Format a whole margin as an integer, which is much faster than formatting a float.
        (None, Some(margin)) if margin == f64::from(margin as u16) => format!("{winner}+{}", margin as u16),
        (None, Some(margin)) => format!("{winner}+{margin}"),
        (None, None) => format!("{winner}+"),
    }
}

/// Writes a custom start. It lists every stone and clears the unused cells of the usual start, so it reads the same
/// whether a program begins from the usual start or from an empty board.
fn push_setup(game: &Game, out: &mut String) {
    let usual = Position::new(game.kind(), game.size());
    let usually_taken = |point| usual.as_ref().is_ok_and(|usual| usual.cell(point).is_some());
    out.push('\n');
    for (mut tag, content) in [("AB", Some(Colour::Black)), ("AW", Some(Colour::White)), ("AE", None)] {
        for point in Point::all(game.size()).filter(|&point| game.start().cell(point) == content) {
            if content.is_some() || usually_taken(point) {
                out.push_str(std::mem::take(&mut tag));
                push_point(game, Some(point), out);
            }
        }
    }
    out.extend(['P', 'L', '[', game.start().side().letter(), ']']);
    if let Some(stones) = game.start().unusual_stones_left() {
        push_text(&String::from_utf8_lossy(STONES_LEFT), &stones.to_string(), out);
    }
}

/// A record's tree with the children of each node. Both lists are empty if there are no variations.
#[derive(Default)]
struct VariationTree {
    nodes: Vec<MoveNode>,
    children: Vec<Vec<usize>>,
}

impl VariationTree {
    fn of(record: &Record) -> VariationTree {
        if !record.has_variations() {
            return VariationTree::default();
        }
        let nodes = record.current_tree();
        VariationTree { children: move_tree::children(&nodes), nodes }
    }

    /// Writes a variation for each node in `branches`, played from `from`. The length of a game bounds the recursion.
    fn push_branches(&self, game: &Game, branches: &[usize], from: &Position, out: &mut String) {
        for &first in branches {
            out.push_str("\n(");
            let (mut line, mut position) = (&[first][..], *from);
            while let &[index] = line {
                let MoveNode { played, comment, marks, .. } = &self.nodes[index];
                line = &self.children[index];
                if *played != Move::Pass || line.is_empty() || !comment.is_empty() || !marks.is_empty() {
                    out.push(';');
                    push_move(game, position.side(), *played, out);
                    push_marks(game, marks, out);
                }
                if !comment.is_empty() {
                    push_text("C", comment, out);
                }
                position = position.after(&[*played]).unwrap_or(position);
            }
            self.push_branches(game, line, &position, out);
            out.push(')');
        }
    }
}

fn push_move(game: &Game, colour: Colour, played: Move, out: &mut String) {
    out.push(colour.letter());
    push_point(game, played.point(), out);
}

/// Writes a cell as a value, or `[]` for a pass.
fn push_point(game: &Game, point: Option<Point>, out: &mut String) {
    out.push('[');
    point.into_iter().for_each(|point| push_cell(game, point, out));
    out.push(']');
}

fn push_text(tag: &str, text: &str, out: &mut String) {
    out.extend([tag, "["]);
    for letter in text.chars() {
        match letter {
            // Put an escaped space on an empty line, which would otherwise end a protocol reply. The reader trims it.
            '\n' if out.ends_with('\n') => out.push_str("\\ "),
            ']' | '\\' => out.push('\\'),
            // Escape the `;` of `(;`, so that the text cannot be taken for the start of the next game.
            ';' if out.ends_with('(') => out.push('\\'),
            _ => {}
        }
        out.push(letter);
    }
    out.push(']');
}
