//! A game with its variations as JSON, for a client that keeps the tree itself.
//!
//! Passes are left out, as `play` allows, so that such a client needs no rule about them.

use serde::{Deserialize, Serialize};

use super::json::json;
use super::marks::MarkJson;
use super::summary::Details;
use crate::analysis::prescribed_moves;
use crate::base::{Colour, GameKind, Move};
use crate::game::{Game, Position};
use crate::notation::{format_setup, parse_setup};
use crate::protocol::call::{Call, Reply};
use crate::protocol::failure::{Failure, echo};
use crate::protocol::vertex::{Flavour, MoveFormat};
use crate::record::{self, Ending, Format, MAX_MARKS, Markup, MoveNode, Record, Verdict};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct TreeJson {
    version: u32,
    game: String,
    board: String,
    #[serde(default)]
    details: Details,
    /// The main line as SGF. It carries the record's fields that `details` lacks from `gettree` to `settree`.
    #[serde(default)]
    record: String,
    nodes: Vec<TreeNode>,
    /// The side that resigned at the end of the main line. `gettree` gives that in `record` instead.
    #[serde(default, skip_serializing)]
    resigned: Option<String>,
    #[serde(flatten, skip_deserializing)]
    derived: DerivedKeys,
}

/// The keys that `gettree` gives and `settree` ignores.
#[derive(Default, Serialize)]
struct DerivedKeys {
    size: usize,
    result: String,
    prescribed: usize,
    notes: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct TreeNode {
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<usize>,
    #[serde(rename = "move", skip_serializing_if = "String::is_empty")]
    played: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    colour: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    comment: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    marks: Vec<MarkJson>,
}

impl TreeJson {
    pub fn of(record: &Record, flavour: impl Into<Flavour>) -> TreeJson {
        let game = &record.game;
        let mut bare = Record::new(game.clone());
        bare.info = record.info.clone();
        let dropped = (!record.dropped.is_empty()).then(|| record.dropped.to_string());
        TreeJson {
            version: VERSION,
            game: game.kind().to_string(),
            board: format_setup(game.start()),
            details: Details::of(record),
            record: record::to_sgf(&bare),
            nodes: without_passes(*game.start(), record.tree(), MoveFormat::new(flavour, game.start())),
            resigned: None,
            derived: DerivedKeys {
                size: game.size(),
                result: record.verdict().map(|verdict| verdict.to_string()).unwrap_or_default(),
                prescribed: prescribed_moves(record),
                notes: record.notes().iter().cloned().chain(dropped).collect(),
            },
        }
    }

    fn to_record(&self, flavour: Flavour) -> Result<Record, String> {
        if self.version != VERSION {
            return Err(format!("the tree has version {}, and this program reads version {VERSION}", self.version));
        }
        let kind = GameKind::from_name(&self.game).ok_or("the game is neither reversi nor connect6")?;
        let mut words = self.board.splitn(3, ' ');
        let (cells, side) = (words.next().unwrap_or(""), words.next().unwrap_or(""));
        let start = parse_setup(kind, cells, side, words.next()).map_err(|error| error.to_string())?;
        if self.nodes.iter().map(|node| node.marks.len()).sum::<usize>() > MAX_MARKS {
            return Err(format!("a tree has at most {MAX_MARKS} marks"));
        }
        let header = match self.record.as_str() {
            "" => Record::new(Game::from_position(start)),
            text => record::parse(text).map_err(|error| error.to_string())?,
        };
        let mut record =
            header.with_tree(start, &with_passes(start, &self.nodes, MoveFormat::new(flavour, &start))?)?;
        self.details.write_to(&mut record);
        if let Some(name) = &self.resigned {
            let loser = Colour::BOTH.into_iter().find(|colour| colour.to_string() == *name);
            let loser = loser.ok_or_else(|| format!("resigned is {}, not black or white", echo(name)))?;
            // A game that was played out has the board's result.
            if record.game.outcome().is_none() {
                record.set_verdict(Some(Verdict::lost_by(loser, Ending::Resignation)));
            }
        }
        Ok(record)
    }
}

/// The nodes without their passes. A pass's comment and marks join those of the node before it.
fn without_passes(start: Position, nodes: Vec<MoveNode>, move_format: MoveFormat) -> Vec<TreeNode> {
    let mut kept = vec![TreeNode::default()];
    // For each of `nodes`: its index in `kept`, and its position.
    let mut places: Vec<(usize, Position)> = Vec::new();
    for MoveNode { parent, played, comment, marks } in nodes {
        let (mut place, mut position) = places.get(parent).copied().unwrap_or((0, start));
        let colour = position.side().to_string();
        if !places.is_empty() && position.play(played).is_ok() && played != Move::Pass {
            kept.push(TreeNode {
                parent: Some(place),
                played: move_format.format(played),
                colour,
                ..TreeNode::default()
            });
            place = kept.len() - 1;
        }
        let text = &mut kept[place].comment;
        text.extend((!text.is_empty() && !comment.is_empty()).then_some('\n'));
        text.push_str(&comment);
        kept[place].marks.extend(marks.into_iter().map(|mark| MarkJson::of(mark, move_format)));
        places.push((place, position));
    }
    kept
}

/// The nodes with the forced passes put back. Fails at an illegal move or a missing parent.
fn with_passes(start: Position, nodes: &[TreeNode], move_format: MoveFormat) -> Result<Vec<MoveNode>, String> {
    let root = nodes.first().ok_or("the tree has no root")?;
    let annotated = |index: usize, node: &TreeNode, parent, played| {
        let marks: Result<Markup, _> = node.marks.iter().map(|mark| mark.to_mark(move_format)).collect();
        let marks = marks.map_err(|cause| format!("node {index}: {cause}"))?;
        Ok::<_, String>(MoveNode { parent, played, comment: node.comment.clone(), marks })
    };
    let mut all = vec![annotated(0, root, 0, Move::Pass)?];
    // For each of `nodes`: the index in `all` to hang its children from, and the position there. That is the node
    // itself, or the forced pass inserted after it.
    let mut places = vec![(0, start)];
    for (index, node) in nodes.iter().enumerate().skip(1) {
        let refuse = |cause: &dyn std::fmt::Display| format!("node {index}: {} {cause}", echo(&node.played));
        let parent = node.parent.and_then(|parent| places.get_mut(parent));
        let (place, position) = parent.ok_or_else(|| refuse(&"has no parent before it"))?;
        let played = move_format.parse(&node.played).map_err(|error| refuse(&error))?;
        if let Some(passed) = position.after(&[Move::Pass]).filter(|_| played != Move::Pass) {
            all.push(MoveNode::new(*place, Move::Pass));
            (*place, *position) = (all.len() - 1, passed);
        }
        let (parent, mut after) = (*place, *position);
        after.play(played).map_err(|error| refuse(&error))?;
        all.push(annotated(index, node, parent, played)?);
        places.push((all.len() - 1, after));
    }
    Ok(all)
}

pub fn gettree(call: &mut Call<'_, '_>) -> Reply {
    json(&TreeJson::of(&whole_record(call)?, call.flavour))
}

/// The game with its variations. Fails if there is too little memory to write them out.
fn whole_record(call: &Call<'_, '_>) -> Result<Record, Failure> {
    let record = call.session.record();
    record.check_memory_for_tree()?;
    Ok(record)
}

pub fn settree(call: &mut Call<'_, '_>) -> Reply {
    let text = call.library.uploads.last()?;
    // Check the memory before the parser allocates the nodes. A valid node or mark has two keys or more, so there is
    // at most one for every two commas. Commas also count list items that turn out to be neither.
    record::check_memory_for_nodes(memchr::memchr_iter(b',', text).count().div_ceil(2), text.len())?;
    let tree: TreeJson = serde_json::from_slice(text)
        .map_err(|error| Failure::cannot_load(format!("this is not a tree in JSON: {error}")))?;
    call.session.open(tree.to_record(call.flavour).map_err(Failure::cannot_load)?, usize::MAX);
    call.library.uploads.clear();
    Ok(String::new())
}

#[derive(Serialize)]
struct ExportReply {
    extension: &'static str,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

pub fn export(call: &mut Call<'_, '_>) -> Reply {
    let name = call.words()[0];
    let format = Format::from_name(name).ok_or_else(|| {
        let names: Vec<_> = Format::ALL.iter().map(|format| format.name()).collect();
        Failure::syntax(format!("{} is not one of {}", echo(name), names.join(", ")))
    })?;
    let written = whole_record(call)?.to_text(format);
    let (text, losses) = written.map_err(|error| Failure::new("cannot save file", error.cause()))?;
    json(&ExportReply { extension: format.extension(), text, note: (!losses.is_empty()).then(|| losses.to_string()) })
}
