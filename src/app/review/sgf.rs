//! A review as annotated SGF, which replaces any earlier review in the record.

use regex_lite::Regex;

use crate::analysis::{Mark, Review};
use crate::base::{GameKind, Move};
use crate::record::{Annotation, Loss, MoveNode, Record, cell_name, children, to_annotated_sgf};

/// The most discs or stones of a better line that are added as a variation.
const MAX_LINE_LENGTH: usize = 12;
/// Starts the comment on a variation that a review added. The comment goes on to list the variation's moves, so that
/// a later review can tell whether anyone has changed them.
const LINE_LABEL: &str = "Better line: ";

pub fn annotated(review: &Review<'_>) -> anyhow::Result<String> {
    let (mut nodes, mut annotations) = (review.record.tree(), Vec::new());
    for turn in &review.turns {
        let properties = match turn.mark() {
            Some(Mark::Inaccuracy) => "DO[]",
            Some(Mark::Mistake) => "BM[1]",
            Some(Mark::Blunder) => "BM[2]",
            None => "",
        };
        if let Some(line) = turn.better.as_ref().filter(|_| !review.remarks(turn).is_empty()) {
            let mut position = turn.before;
            let legal =
                line.moves.iter().copied().take(MAX_LINE_LENGTH).take_while(|&played| position.play(played).is_ok());
            add_line(review.record, &mut nodes, turn.plies.start, &legal.collect::<Vec<_>>());
            annotations.push(Annotation { ply: turn.plies.start, properties });
        }
    }
    let mut record = review.record.with_tree(*review.record.game.start(), &nodes).map_err(anyhow::Error::msg)?;
    record.add_comment(0, &review.summary().join("\n"));
    review.turns.iter().for_each(|turn| record.add_comment(turn.plies.end, &review.describe(turn)));
    Ok(to_annotated_sgf(&record, &annotations) + "\n")
}

/// Adds `moves` as a variation under the node `parent`. Leading moves that the tree already has are not duplicated.
fn add_line(record: &Record, nodes: &mut Vec<MoveNode>, mut parent: usize, mut moves: &[Move]) {
    while let [played, rest @ ..] = moves
        && let Some(known) = (1..nodes.len()).find(|&at| (nodes[at].parent, nodes[at].played) == (parent, *played))
    {
        (parent, moves) = (known, rest);
    }
    // Add nothing after the game's last move: a child there would become part of the main line.
    if parent == record.game.history().len() {
        return;
    }
    let mut comment = line_comment(record.game.kind(), moves.iter().copied());
    for &played in moves {
        nodes.push(MoveNode { comment: std::mem::take(&mut comment), ..MoveNode::new(parent, played) });
        parent = nodes.len() - 1;
    }
}

fn line_comment(kind: GameKind, moves: impl Iterator<Item = Move>) -> String {
    LINE_LABEL.to_owned() + &moves.map(|played| cell_name(kind, played)).collect::<Vec<_>>().join(" ")
}

/// Removes an earlier review's comments and variations from records. Whatever a person added or changed stays.
pub struct ReviewEraser {
    /// Matches each sentence that a review can write, at the start of a line.
    sentences: Regex,
}

impl ReviewEraser {
    pub fn new() -> anyhow::Result<ReviewEraser> {
        let (side, turn) = ("(Black|White)", r"[a-zA-Z]\d+( [A-Z]\d+)?");
        let score = r"([+-]\d+(\.\d)?|draw|\d+%|(win|loss) in \d+\??)";
        let remark = "(?i:inaccuracy|mistake|blunder|(misses|allows) a forced win|turning point)";
        let sentences = [
            format!(
                r"{side} plays {turn}: {score}\.( Best is {turn}: {score}\.)?( A book move\.| Prescribed\.)?( {remark}(, {remark})*\.)?"
            ),
            format!(
                r"{side} lost -?[\d.]+ [a-z ]+\. Best moves: \d+ of \d+, inaccuracies: \d+, mistakes: \d+, blunders: \d+\."
            ),
            format!(r"Turning point: move \d+, where {side} played {turn} \({score}\) instead of {turn} \({score}\)\."),
            r"No move changed who was ahead\.|Scores are exact from move \d+\.".to_owned(),
        ];
        Ok(ReviewEraser { sentences: Regex::new(&format!(r"(?m)^({}) *\n?", sentences.join("|")))? })
    }

    pub fn erase(&self, record: Record) -> anyhow::Result<Record> {
        if !record.comments.values().any(|comment| self.sentences.is_match(comment)) {
            return Ok(record);
        }
        let mut nodes = without_added_lines(&record);
        for node in &mut nodes[..=record.game.history().len()] {
            node.comment = self.sentences.replace_all(&node.comment, "").into_owned();
        }
        let mut record = record.with_tree(*record.game.start(), &nodes).map_err(anyhow::Error::msg)?;
        record.dropped.remove(Loss::MoveMarks);
        Ok(record)
    }
}

/// The tree without each variation that is still just as [`add_line`] left it.
fn without_added_lines(record: &Record) -> Vec<MoveNode> {
    let (kind, nodes) = (record.game.kind(), record.tree());
    let children = children(&nodes);
    let is_added = |first: usize| {
        let line = || std::iter::successors(Some(first), |&node| children[node].first().copied());
        nodes[first].comment.starts_with(LINE_LABEL)
            && line().all(|node| children[node].len() < 2 && (node == first || nodes[node].comment.is_empty()))
            && line().all(|node| nodes[node].marks.is_empty())
            && nodes[first].comment == line_comment(kind, line().map(|node| nodes[node].played))
    };
    // `new_indexes[i]` is the index in `kept` of `nodes[i]`, or `None` if that node is dropped.
    let (mut kept, mut new_indexes) = (vec![nodes[0].clone()], vec![Some(0)]);
    for (index, node) in nodes.iter().enumerate().skip(1) {
        let parent = new_indexes[node.parent].filter(|_| index <= record.game.history().len() || !is_added(index));
        new_indexes.push(parent.map(|_| kept.len()));
        kept.extend(parent.map(|parent| MoveNode { parent, ..node.clone() }));
    }
    kept
}
