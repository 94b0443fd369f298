//! The names that players give to the openings of 8×8 Reversi.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::zobrist::SymmetricHash;
use crate::base::{GameKind, Move, quoted};
use crate::game::{Game, Position};

/// The named openings, one `MOVES NAME` to a line, with any other names after ` = `. An indented line's moves continue
/// those of the line that it is indented under.
const TREE: &str = include_str!("openings.txt");
const INDENT: usize = 2;
const SIZE: usize = 8;
/// The most names that an error suggests.
const MAX_SUGGESTIONS: usize = 5;
/// The least Jaro-Winkler similarity at which a name is suggested.
const MIN_SIMILARITY: f64 = 0.85;
/// No name has more characters than this.
const MAX_NAME_CHARS: usize = 40;

static OPENINGS: LazyLock<Vec<Opening>> = LazyLock::new(|| read_tree().collect());

/// A named opening of 8×8 Reversi.
///
/// ```
/// use flipsix::analysis::Opening;
///
/// let opening = Opening::find("no kung")?;
/// assert_eq!((opening.name(), opening.game().moves().len()), ("No-Kung", 8));
/// assert!(Opening::find("Tigre").unwrap_err().to_string().contains("did you mean Tiger"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Opening {
    /// The usual name comes first.
    names: Vec<&'static str>,
    game: Game,
}

/// A name that no opening has. Its message suggests the nearest ones.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no opening is called {name}{hint}")]
pub struct UnknownOpening {
    name: String,
    hint: String,
}

impl Opening {
    /// Every opening, each before its variations.
    pub fn all() -> &'static [Opening] {
        &OPENINGS
    }

    /// The opening with this name, whatever its letter case, spaces and punctuation.
    ///
    /// # Errors
    /// When there is none.
    pub fn find(name: &str) -> Result<&'static Opening, UnknownOpening> {
        let wanted = letters(name);
        let found = OPENINGS.iter().find(|opening| opening.names.iter().any(|known| letters(known) == wanted));
        found.ok_or_else(|| UnknownOpening { name: quoted(name, MAX_NAME_CHARS), hint: suggestions(&wanted) })
    }

    /// Its usual name.
    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    /// Its moves, which begin with f5.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// This opening, and those whose moves continue it.
    pub(super) fn with_variations(&self) -> impl Iterator<Item = &'static Opening> {
        OPENINGS.iter().filter(|each| each.game.history().starts_with(self.game.history()))
    }

    /// The opening that ends in this position, in any orientation.
    pub(crate) fn at(position: &Position) -> Option<&'static Opening> {
        static BY_KEY: LazyLock<HashMap<u64, &Opening>> = LazyLock::new(|| {
            OPENINGS.iter().map(|opening| (SymmetricHash::of(opening.game.position()).key(), opening)).collect()
        });
        let has_names = (position.kind(), position.size()) == (GameKind::Reversi, SIZE);
        has_names.then(|| BY_KEY.get(&SymmetricHash::of(position).key()).copied()).flatten()
    }
}

/// The name of the last named position that the game passed through, in any orientation and by any
/// order of moves.
pub fn opening_name(game: &Game) -> Option<&'static str> {
    game.positions().filter_map(|position| Opening::at(&position)).last().map(Opening::name)
}

/// The moves of the opening that [`Opening::find`] gives for this name.
pub fn opening_line(name: &str) -> Option<Vec<Move>> {
    Opening::find(name).ok().map(|opening| opening.game.moves().collect())
}

/// What counts of a name. Lists differ on whether the Wing is the Wing Variation, and the Diagonal an Opening.
fn letters(name: &str) -> String {
    let letters = name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase);
    letters.take(2 * MAX_NAME_CHARS).collect::<String>().replace("opening", "").replace("variation", "")
}

/// The end of an error, with the names that are spelt most like `wanted` or hold it.
fn suggestions(wanted: &str) -> String {
    let names = OPENINGS.iter().flat_map(|opening| &opening.names);
    let similar = names.filter_map(|&name| {
        let (known, similarity) = (letters(name), strsim::jaro_winkler(wanted, &letters(name)));
        (similarity >= MIN_SIMILARITY || wanted.len() > 2 && known.contains(wanted)).then_some((similarity, name))
    });
    let mut similar: Vec<(f64, &str)> = similar.collect();
    similar.sort_by(|one, other| other.0.total_cmp(&one.0));
    match &similar.iter().take(MAX_SUGGESTIONS).map(|&(_, name)| name).collect::<Vec<_>>()[..] {
        [] => "; the protocol's command openings lists the names".to_owned(),
        [only] => format!("; did you mean {only}?"),
        [first @ .., last] => format!("; did you mean {} or {last}?", first.join(", ")),
    }
}

/// A malformed line ends the list, which a test rules out.
fn read_tree() -> impl Iterator<Item = Opening> {
    let mut path = Vec::from_iter(Game::new(GameKind::Reversi, SIZE));
    TREE.lines().map_while(move |line| {
        let (moves, names) = line.trim_start().split_once(' ')?;
        path.truncate((line.len() - line.trim_start().len()) / INDENT + 1);
        let mut game = path.last()?.clone();
        game.play_text(moves).ok()?;
        path.push(game.clone());
        Some(Opening { names: names.split(" = ").collect(), game })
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
        let keys: HashSet<u64> = OPENINGS.iter().map(|each| SymmetricHash::of(each.game.position()).key()).collect();
        assert_eq!(keys.len(), TREE.lines().count());
        for opening in Opening::all() {
            for name in &opening.names {
                assert!(name.len() < MAX_NAME_CHARS && std::ptr::eq(Opening::find(name).unwrap(), opening), "{name}");
            }
        }
    }

    #[test]
    fn the_catalogues_lines_have_their_names() {
        // These are in the catalogues' own orientation and order of moves, which are not the table's.
        for (moves, expected) in [
            ("c4c3d3c5b6", "Rocket"),
            ("c4c3d3e3c2c6", "Lysons"),
            ("c4e3f6e6f5c5c3c6d3d2e2b3c1c2b4a3a5b5a6a4a2", "F.A.T. Draw"),
            ("c4e3f6e6f5g6e7c5", "Aubrey (Feldborg Continuation)"),
            ("c4e3f6e6f5c5c3b4d6c6b5a6b6c7", "No-Kung (Continuation)"),
            ("c4e3f5b4f3f4e2e6g5f6d6c6", "No-Cat (Continuation)"),
            ("c4e3f4c5d6f3e6c3d3e2b5f5b4f6c2e7d2c7", "Rotating Flat (Kling Continuation)"),
            ("f5f6e6d6c5e3e7c6d7f7c7f4g6e8d8c8g5", "Bat (Kling Continuation)"),
            ("f5f6e6d6c5e3e7f4f7", "Bat (Kling Alternative)"),
            ("f5f6e6d6c5e3e7c7d7c6f7", "Bat (Piau Continuation 2)"),
        ] {
            assert_eq!(name(moves), Some(expected));
        }
        let found = ["fat draw", "Tanaka", "Wing Variation"].map(|name| Opening::find(name).unwrap().name());
        assert_eq!(found, ["F.A.T. Draw", "Aubrey", "Wing"]);
    }

    #[test]
    fn an_unknown_name_gets_suggestions() {
        let error = |name| Opening::find(name).unwrap_err().to_string();
        assert_eq!(error("Stevenson"), "no opening is called \"Stevenson\"; did you mean Stephenson?");
        assert!(error("tamenory").contains("Tamenori") && error("").ends_with("lists the names"));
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
