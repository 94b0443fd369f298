//! Reads the variations of an SGF game. One with an illegal move is cut short there, and the others are kept.

use super::coordinates::{SgfBoard, add_moves};
use crate::base::Move;
use crate::game::Position;
use crate::record::move_list::MoveList;
use crate::record::move_tree::TreeBuilder;
use crate::record::property_tree::{Fork, Property, PropertyTree};
use crate::record::{Loss, Record};

/// A node's index in the tree being built, and the position at that node.
type NodeAndPosition = (usize, Position);

/// Adds the variations of `tree` to `record`. `placed[i]` is the number of discs or stones played before property `i`
/// of the main line, with one more element for its end. If setup stones replaced earlier moves, variations that fork
/// before property `first_move` are dropped.
pub fn add(tree: &PropertyTree<'_>, board: SgfBoard, first_move: usize, placed: &[usize], record: &mut Record) {
    let is_placing = |plies: usize| plies == 0 || record.game.history()[plies - 1].played != Move::Pass;
    let main: Vec<NodeAndPosition> =
        record.game.positions().enumerate().filter(|&(plies, _)| is_placing(plies)).collect();
    let (mut builder, mut ends) = (TreeBuilder::new(&record.game), Vec::<Option<NodeAndPosition>>::new());
    for branch in &tree.branches {
        let start = match branch.fork {
            Fork::Main(properties) => main
                .get(placed[properties])
                .copied()
                .filter(|_| properties >= first_move || !record.dropped.contains(Loss::Moves)),
            Fork::Branch(index) => ends[index],
        };
        let end = branch.properties.iter().fold(start, |node, property| {
            let is_kept = property.mover().is_some() || &property.name == b"C ";
            record.dropped.add_if(!is_kept, Loss::Markup);
            follow(tree, board, property, node?, &mut builder)
        });
        record.dropped.add_if(end.is_none(), Loss::Variations);
        ends.push(end);
    }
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
