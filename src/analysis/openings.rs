//! The names that players give to the openings of 8×8 Reversi.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::zobrist::SymmetricHash;
use crate::base::{GameKind, Move};
use crate::game::Game;
use crate::notation::parse_move;

/// The named openings, one `MOVES NAME` to a line. An indented line's moves continue those of the line that it is
/// indented under.
const TREE: &str = include_str!("openings.txt");
const INDENT: usize = 2;
const SIZE: usize = 8;

/// The name of the last named position that the game passed through, in any orientation and by any
/// order of moves.
pub fn opening_name(game: &Game) -> Option<&'static str> {
    static NAMES: OnceLock<HashMap<u64, &str>> = OnceLock::new();
    if (game.kind(), game.size()) != (GameKind::Reversi, SIZE) {
        return None;
    }
    let names =
        NAMES.get_or_init(|| named().map(|(game, name)| (SymmetricHash::of(game.position()).key(), name)).collect());
    game.positions().filter_map(|position| names.get(&SymmetricHash::of(&position).key())).last().copied()
}

/// The moves of the opening with this name, whatever its letter case, spaces and punctuation.
pub fn opening_line(name: &str) -> Option<Vec<Move>> {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    named().find(|(_, known)| letters(known).eq(letters(name))).map(|(game, _)| game.moves().collect())
}

/// Each opening of the tree as a game, with its name. A malformed line ends the list, which a test rules out.
fn named() -> impl Iterator<Item = (Game, &'static str)> {
    let mut path = Vec::from_iter(Game::new(GameKind::Reversi, SIZE));
    TREE.lines().map_while(move |line| {
        let (moves, name) = line.trim_start().split_once(' ')?;
        path.truncate((line.len() - line.trim_start().len()) / INDENT + 1);
        let read = |at| parse_move(GameKind::Reversi, SIZE, moves.get(at..at + 2)?).ok();
        let moves: Vec<Move> = (0..moves.len()).step_by(2).map(read).collect::<Option<_>>()?;
        let mut game = path.last()?.clone();
        game.play_all(&moves).ok()?;
        path.push(game.clone());
        Some((game, name))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::record;

    fn name(moves: &str) -> Option<&'static str> {
        opening_name(&record::parse(moves).unwrap().game)
    }

    #[test]
    fn every_line_is_legal_and_has_a_position_and_a_name_of_its_own() {
        let (keys, names): (HashSet<u64>, HashSet<&str>) =
            named().map(|(game, name)| (SymmetricHash::of(game.position()).key(), name)).unzip();
        assert_eq!([keys.len(), names.len()], [TREE.lines().count(); 2]);
        assert!(names.len() >= 60);
    }

    #[test]
    fn a_name_holds_in_every_orientation() {
        for tiger in ["f5d6c3d3c4", "c4e3f6e6f5", "d3c5f6f5e6", "e6f4c3c4d3"] {
            assert_eq!(name(tiger), Some("Tiger"));
        }
        assert_eq!([name("f5f6e6f4e3"), name("f5f6e6d6c5")], [Some("Cow"); 2]);
    }

    #[test]
    fn a_name_holds_by_transposition() {
        for stephenson in ["f5d6c3d3c4f4f6", "f5d6c4d3c3f4f6", "f5d6c3f4f6d3c4"] {
            assert_eq!(name(stephenson), Some("Stephenson"));
        }
    }

    #[test]
    fn a_game_keeps_its_last_name_and_other_boards_have_none() {
        assert_eq!([name("f5"), name("f5d6c3"), name("f5d6c3d3c4f4c6")], [None, Some("Perpendicular"), Some("Tiger")]);
        assert_eq!([name("g6e7d4e4d5"), name("J9 J10 K10")], [None; 2]);
    }
}
