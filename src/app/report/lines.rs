//! The tree of the lines that a player's games began with, and the lines in which the player goes wrong.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::player::PlayerGame;
use crate::analysis::{Mark, Opening, Results, SymmetricHash, Turn, opening_name};
use crate::base::Move;
use crate::game::Game;
use crate::notation::Coordinates;

/// The most lines that are listed as going wrong, for each colour.
const MAX_TROUBLE: usize = 5;

/// What the tree needs of the opening phase of one reviewed game.
pub struct GameOpening<'a> {
    game: &'a PlayerGame,
    turns: Vec<OpeningTurn>,
    /// What the player's moves lost in the opening phase.
    loss: f64,
    /// The number of the player's first marked move, in any phase.
    first_error: Option<usize>,
    coordinates: Coordinates,
}

struct OpeningTurn {
    /// The turn in the canonical orientation of the position before it.
    canonical: Vec<Move>,
    /// The key of the position after it.
    key: u64,
}

/// A run of turns that a set of games has in common.
pub struct OpeningLine {
    /// How many lines it is a branch of.
    pub depth: usize,
    /// The number of the run's first turn.
    pub number: usize,
    /// The moves from the start to the end of the run, in the orientation of the lines above it.
    pub path: Game,
    /// How many discs or stones of `path` come before the run.
    pub inherited: usize,
    /// The last opening that is named within the run.
    pub new_name: Option<&'static str>,
    pub results: Results,
    /// What the player's moves lost in the opening phase, summed over the games.
    loss: f64,
    /// The median number of the player's first marked move, over the games that have one.
    pub first_error: Option<usize>,
    /// How its cells are named.
    pub coordinates: Coordinates,
}

impl<'a> GameOpening<'a> {
    /// `turns` are the whole game's, and the first `length` of them are its opening phase.
    pub fn new(game: &'a PlayerGame, turns: &[Turn], length: usize) -> GameOpening<'a> {
        let opening = &turns[..turns.len().min(length)];
        let is_own = |turn: &&Turn| turn.colour == game.colour;
        let describe = |turn: &Turn| OpeningTurn {
            canonical: SymmetricHash::of(&turn.before).to_canonical(&turn.played),
            key: SymmetricHash::of(&turn.after).key(),
        };
        GameOpening {
            game,
            turns: opening.iter().map(describe).collect(),
            loss: opening.iter().filter(is_own).map(Turn::loss).sum(),
            first_error: turns.iter().filter(is_own).find(|turn| turn.mark().is_some()).map(|turn| turn.number),
            coordinates: turns.first().map(|turn| turn.coordinates).unwrap_or_default(),
        }
    }
}

impl OpeningLine {
    /// The opening's name at the end of the line.
    pub fn name(&self) -> Option<&'static str> {
        opening_name(&self.path)
    }

    pub fn loss_per_game(&self) -> f64 {
        self.loss / f64::from(self.results.games)
    }

    fn continues(&self, other: &OpeningLine) -> bool {
        self.path.history().starts_with(other.path.history())
    }
}

/// The game's discs or stones after the first `skipped`, with `separator` between them.
pub fn spell(game: &Game, coordinates: Coordinates, skipped: usize, separator: &str) -> String {
    let names = game.placed().skip(skipped).map(|(_, point)| coordinates.on(game.start()).name(Move::Place(point)));
    names.collect::<Vec<_>>().join(separator)
}

/// The lines that two or more of the games share, each before its branches, and the most played first. The games must
/// all have the same start.
pub fn tree(games: &[GameOpening<'_>]) -> Vec<OpeningLine> {
    let mut lines = Vec::new();
    if let Some(first) = games.first() {
        let start = Game::from_position(*first.game.record.game.start());
        add_branches(&mut lines, &games.iter().collect::<Vec<_>>(), &start, 0, 0);
    }
    lines
}

/// Adds the lines of `games` after their first `shared` turns, which `trunk` has.
fn add_branches(lines: &mut Vec<OpeningLine>, games: &[&GameOpening<'_>], trunk: &Game, shared: usize, depth: usize) {
    let key = |game: &GameOpening<'_>, index: usize| game.turns.get(index).map(|turn| turn.key);
    let mut branches: BTreeMap<u64, Vec<&GameOpening<'_>>> = BTreeMap::new();
    for &game in games {
        key(game, shared).into_iter().for_each(|key| branches.entry(key).or_default().push(game));
    }
    let mut branches: Vec<_> = branches.into_values().filter(|games| games.len() > 1).collect();
    branches.sort_by_key(|games| Reverse(games.len()));
    for games in branches {
        let (mut path, mut new_name, mut end) = (trunk.clone(), None, shared);
        while let Some(turn) = games[0].turns.get(end)
            && games.iter().all(|game| key(game, end) == Some(turn.key))
            && path.play_all(&SymmetricHash::of(path.position()).to_own(&turn.canonical)).is_ok()
        {
            new_name = Opening::at(path.position()).map(Opening::name).or(new_name);
            end += 1;
        }
        let mut results = Results::default();
        games.iter().for_each(|each| results.add(each.game.record.verdict(), each.game.colour));
        let mut errors: Vec<usize> = games.iter().filter_map(|game| game.first_error).collect();
        errors.sort_unstable();
        lines.push(OpeningLine {
            depth,
            number: shared + 1,
            path: path.clone(),
            inherited: trunk.placed().count(),
            new_name,
            results,
            loss: games.iter().map(|game| game.loss).sum(),
            first_error: errors.get(errors.len().saturating_sub(1) / 2).copied(),
            coordinates: games[0].coordinates,
        });
        if end > shared {
            add_branches(lines, &games, &path, end, depth + 1);
        }
    }
}

/// The lines of `tree` in which the player's opening loses more than it does over all `games`, and at least as much as
/// an inaccuracy. They are ranked by that excess over the square root of their number of games, as a z-score is, so
/// that neither a broad line nor one of two bad games crowds out the rest. None continues another.
pub fn trouble<'a>(tree: &'a [OpeningLine], games: &[GameOpening<'_>]) -> Vec<&'a OpeningLine> {
    let mean = games.iter().map(|game| game.loss).sum::<f64>() / games.len() as f64;
    let excess = |line: &OpeningLine| (line.loss_per_game() - mean) * f64::from(line.results.games).sqrt();
    let is_bad = |line: &&OpeningLine| {
        (line.results.games as usize) < games.len()
            && excess(line) > 0.0
            && Mark::of(line.loss_per_game(), line.path.position()).is_some()
    };
    let mut candidates: Vec<&OpeningLine> = tree.iter().filter(is_bad).collect();
    candidates.sort_by(|one, other| excess(other).total_cmp(&excess(one)));
    let mut picked: Vec<&OpeningLine> = Vec::new();
    for line in candidates {
        if picked.len() < MAX_TROUBLE && !picked.iter().any(|other| line.continues(other) || other.continues(line)) {
            picked.push(line);
        }
    }
    picked
}
