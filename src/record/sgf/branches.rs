//! Reads the side lines of an SGF game. One that breaks the rules is cut there, and costs no other.

use super::read::{Board, add_moves};
use crate::base::Move;
use crate::game::Position;
use crate::record::script::Script;
use crate::record::tree::{Fork, Property, Tree};
use crate::record::variations::Builder;
use crate::record::{Loss, Record};

/// A node of the tree, and its position.
type Place = (usize, Position);

/// `placed` has the number of discs or stones before each property of the main line, and after the last. A line
/// that forks before property `first_move` belongs to another start.
pub fn add(tree: &Tree<'_>, board: Board, first_move: usize, placed: &[usize], record: &mut Record) {
    let is_placing = |plies: usize| plies == 0 || record.game.history()[plies - 1].played != Move::Pass;
    let main: Vec<Place> = record.game.positions().enumerate().filter(|&(plies, _)| is_placing(plies)).collect();
    let (mut builder, mut ends) = (Builder::new(&record.game), Vec::<Option<Place>>::new());
    for branch in &tree.branches {
        let start = match branch.fork {
            Fork::Main(properties) => main
                .get(placed[properties])
                .copied()
                .filter(|_| properties >= first_move || !record.dropped.contains(Loss::Moves)),
            Fork::Branch(index) => ends[index],
        };
        let end = branch.properties.iter().fold(start, |place, property| {
            let is_kept = property.mover().is_some() || &property.name == b"C ";
            record.dropped.add_if(!is_kept, Loss::Markup);
            follow(tree, board, property, place?, &mut builder)
        });
        record.dropped.add_if(end.is_none(), Loss::Variations);
        ends.push(end);
    }
    builder.store_in(record);
}

fn follow(tree: &Tree<'_>, board: Board, property: &Property<'_>, from: Place, builder: &mut Builder) -> Option<Place> {
    let ((mut node, mut position), mut script) = (from, Script::default());
    match (property.mover(), &property.name) {
        (Some(colour), _) => add_moves(tree, board, colour, property.value.trim(), &mut script).ok()?,
        (_, b"C ") => builder.add_comment(node, &property.text()),
        (_, b"AB" | b"AW" | b"AE") => return None,
        _ => {}
    }
    for step in script.steps {
        if position.must_pass() && step.played != Move::Pass {
            position.play(Move::Pass).ok()?;
            node = builder.child(node, Move::Pass)?;
        }
        (step.colour == Some(position.side())).then(|| position.play(step.played))?.ok()?;
        node = builder.child(node, step.played)?;
    }
    Some((node, position))
}
