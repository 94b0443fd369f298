//! Recognises a game that has been seen before, in any orientation.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::zobrist::SymmetricHash;
use crate::base::Point;
use crate::game::Game;

/// A set of games, at sixteen bytes each. Two games are equal if one rotation or reflection turns the start and the
/// moves of one into those of the other. The two stones of a Connect6 turn may come in either order.
///
/// ```
/// use flipsix::analysis::GameSet;
/// use flipsix::record;
///
/// let mut seen = GameSet::default();
/// assert!(seen.insert(record::parse("f5d6c3")?.game()));
/// assert!(!seen.insert(record::parse("c4e3f6")?.game()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct GameSet {
    /// 128 bits, so that no collision can be expected to drop a game from even the largest archive.
    hashes: HashSet<[u64; 2]>,
}

impl GameSet {
    /// Adds a game, and returns whether it is new.
    pub fn insert(&mut self, game: &Game) -> bool {
        let start = SymmetricHash::of(game.start());
        let canonical = (start.key(), start.symmetries().map(|symmetry| image(game, symmetry)).min());
        self.hashes.insert([0u8, 1].map(|salt| {
            let mut hasher = DefaultHasher::new();
            (salt, &canonical).hash(&mut hasher);
            hasher.finish()
        }))
    }
}

/// The game's discs or stones under `symmetry`, with each turn's in reading order.
fn image(game: &Game, symmetry: u8) -> Vec<Point> {
    let mut points = Vec::with_capacity(game.history().len());
    for turn in game.history().chunk_by(|one, next| one.colour == next.colour) {
        let first = points.len();
        points.extend(turn.iter().filter_map(|ply| Some(ply.played.point()?.transformed(symmetry, game.size()))));
        points[first..].sort_unstable();
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record;

    #[test]
    fn only_images_of_a_whole_game_are_equal() {
        let mut seen = GameSet::default();
        for (game, is_new) in [
            ("f5d6c3d3c4", true),
            ("d3c5f6f5e6", false),
            ("f5d6c4d3c3", true),
            ("f5d6c3d3", true),
            ("J9 J10 K12 A0 B0", true),
            ("J9 M10 K9 A1 A0", false),
            ("# connect6 21\nJ9 J10 K12 A0 B0", true),
            ("XO-------------- X", true),
            ("--------------OX X", false),
            ("OX-------------- O", true),
        ] {
            assert_eq!(seen.insert(record::parse(game).unwrap().game()), is_new, "{game}");
        }
    }
}
