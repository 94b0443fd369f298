//! Reads the variations and marks of an SGF game. A variation with an illegal move is cut short there, and the others
//! are kept.

use super::coordinates::{SgfBoard, add_moves};
use super::markup::{MarkReader, is_mark};
use crate::base::Move;
use crate::game::Position;
use crate::record::move_list::MoveList;
use crate::record::move_tree::TreeBuilder;
use crate::record::property_tree::{Fork, Property, PropertyTree, nodes};
use crate::record::{Loss, Record};

/// A node's index in the tree being built, and the position at that node.
type NodeAndPosition = (usize, Position);

/// Adds the variations and marks of `tree` to `record`. `placed[i]` is the number of discs or stones played before
/// property `i` of the main line, with one more element for its end. If setup stones replaced earlier moves, the
/// variations and marks before property `first_move` are dropped.
pub fn add(tree: &PropertyTree<'_>, board: SgfBoard, first_move: usize, placed: &[usize], record: &mut Record) {
    let is_placing = |plies: usize| plies == 0 || record.game.history()[plies - 1].played != Move::Pass;
    let main: Vec<NodeAndPosition> =
        record.game.positions().enumerate().filter(|&(plies, _)| is_placing(plies)).collect();
    let (mut builder, mut ends) = (TreeBuilder::new(&record.game), Vec::<Option<NodeAndPosition>>::new());
    let first_kept = if record.dropped.contains(Loss::Moves) { first_move } else { 0 };
    let main_after = |properties: usize| main.get(placed[properties]).copied().filter(|_| properties >= first_kept);
    // Marks are for the position after their node's move, even if they are written before it.
    let (mut marks, mut properties) = (MarkReader::new(board), 0);
    for node in nodes(&tree.properties) {
        properties += node.len();
        match (main_after(properties), marks.read(node)) {
            (Some((index, _)), markup) => builder.add_marks(index, &markup),
            (None, markup) => record.dropped.add_if(!markup.is_empty(), Loss::Markup),
        }
    }
    for branch in &tree.branches {
        let start = match branch.fork {
            Fork::Main(properties) => main_after(properties),
            Fork::Branch(index) => ends[index],
        };
        let is_kept =
            |property: &Property<'_>| property.mover().is_some() || &property.name == b"C " || is_mark(property);
        record.dropped.add_if(!branch.properties.iter().all(is_kept), Loss::Markup);
        let end = start.and_then(|start| {
            nodes(&branch.properties).try_fold(start, |from, node| {
                let to =
                    node.iter().try_fold(from, |from, property| follow(tree, board, property, from, &mut builder))?;
                builder.add_marks(to.0, &marks.read(node));
                Some(to)
            })
        });
        record.dropped.add_if(end.is_none(), Loss::Variations);
        ends.push(end);
    }
    record.dropped.add_if(marks.has_dropped, Loss::Markup);
    record.store_tree(builder);
}

/// Applies one property of a variation at the node `from`. `None` if the variation cannot go on.
fn follow(
    tree: &PropertyTree<'_>,
    board: SgfBoard,
    property: &Property<'_>,
    from: NodeAndPosition,
    builder: &mut TreeBuilder,
) -> Option<NodeAndPosition> {
    let ((mut node, mut position), mut move_list) = (from, MoveList::default());
    match (property.mover(), &property.name) {
        (Some(colour), _) => add_moves(tree, board, colour, property.value.trim(), &mut move_list).ok()?,
        (_, b"C ") => builder.add_comment(node, &property.text()),
        (_, b"AB" | b"AW" | b"AE") => return None,
        _ => {}
    }
    for parsed in move_list.moves {
        if position.must_pass() && parsed.played != Move::Pass {
            position.play(Move::Pass).ok()?;
            node = builder.child(node, Move::Pass)?;
        }
        (parsed.colour == Some(position.side())).then(|| position.play(parsed.played))?.ok()?;
        node = builder.child(node, parsed.played)?;
    }
    Some((node, position))
}
