//! The opening of each pair, from a file or generated. It depends only on the seed and the pair's
//! number, so that shards and resumed matches agree.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, anyhow, ensure};
use serde_json::{Value, json};

use crate::base::{GameKind, Move, Point, read_text};
use crate::engine::{Engine, Goal};
use crate::game::{Game, Position};
use crate::notation::parse_move;
use crate::search::{Limits, Score, Settings, Watch};
use crate::tools::child::excerpt;

/// Each pair has this many random openings of its own to find a balanced one among.
const CANDIDATES: usize = 12;
/// On a small board new openings run out, and one is then used again.
const TRIES_FOR_A_NEW_ONE: usize = 20;
const BALANCED_CENTIDISCS: f64 = 400.0;
const BALANCED_POINTS: f64 = 60.0;
/// How far from the centre a Connect6 opening reaches.
const REACH: u8 = 3;

pub enum Openings {
    Listed { start: Box<Game>, games: Vec<Vec<Move>>, checksum: u32 },
    Generated(Box<Mutex<Generator>>),
}

impl Openings {
    /// One opening a line, shuffled by `seed`.
    pub fn read(path: &Path, start: &Game, seed: u64) -> anyhow::Result<Openings> {
        let text = read_text(path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut games = Vec::new();
        let mut checksum = crc32fast::Hasher::new();
        for (index, line) in text.lines().enumerate() {
            let line = line.split('#').next().unwrap_or_default().trim();
            if !line.is_empty() {
                games.push(moves_of(&parse(line, start).with_context(|| format!("{}:{}", path.display(), index + 1))?));
                checksum.update(line.as_bytes());
            }
        }
        ensure!(!games.is_empty(), "{} holds no opening", path.display());
        let mut random = fastrand::Rng::with_seed(seed);
        for last in (1..games.len()).rev() {
            games.swap(last, below(&mut random, last + 1));
        }
        Ok(Openings::Listed { start: Box::new(start.clone()), games, checksum: checksum.finalize() })
    }

    pub fn generate(start: &Game, plies: Option<usize>, seed: u64) -> anyhow::Result<Openings> {
        let plies = plies.unwrap_or(match (start.kind(), start.size()) {
            (GameKind::Reversi, size) => size.min(8),
            (GameKind::Connect6, _) => 5,
        });
        let most = start.position().empties() / 2;
        ensure!(plies <= most, "an opening on this board has at most {most} plies");
        let whole_turns = start.kind() == GameKind::Reversi || plies == 0 || plies % 2 == 1;
        ensure!(whole_turns, "a Connect6 opening ends with a whole turn, so --plies must be odd");
        let random = fastrand::Rng::with_seed(seed);
        let generator = Generator { start: start.clone(), plies, random, seen: HashSet::new(), drawn: Vec::new() };
        Ok(Openings::Generated(Box::new(Mutex::new(generator))))
    }

    pub fn describe(&self) -> Value {
        match self {
            Openings::Listed { games, checksum, .. } => {
                json!(format!("{} listed, checksum {checksum:08x}", games.len()))
            }
            Openings::Generated(generator) => {
                json!(format!("generated, {} plies", generator.lock().unwrap_or_else(PoisonError::into_inner).plies))
            }
        }
    }

    pub fn for_pair(&self, pair: usize) -> Game {
        match self {
            Openings::Listed { start, games, .. } => replay(start, &games[pair % games.len()]),
            Openings::Generated(generator) => {
                let candidates = generator.lock().unwrap_or_else(PoisonError::into_inner).candidates(pair);
                most_balanced(candidates)
            }
        }
    }
}

/// Reads `f5d6c3`, `5f 6d 3c` or `J9 K10 L11`.
pub fn parse(line: &str, start: &Game) -> anyhow::Result<Game> {
    let mut game = start.clone();
    for word in line.split([' ', '\t', ',']).flat_map(split_run) {
        let spelling = if game.kind() == GameKind::Connect6 { word.to_ascii_uppercase() } else { word.to_owned() };
        let refusal = |why: &dyn std::fmt::Display| anyhow!("{} {why}", excerpt(word));
        let played = parse_move(game.kind(), game.size(), &spelling).map_err(|error| refusal(&error))?;
        game.play(played).map_err(|error| refusal(&error))?;
    }
    ensure!(game.outcome().is_none(), "the game is over after this opening");
    let whole_turns = game.kind() == GameKind::Reversi || game.history().is_empty() || game.history().len() % 2 == 1;
    ensure!(whole_turns, "the opening ends in the middle of a turn");
    Ok(game)
}

/// Cuts moves that are written together, wherever a word returns to its first kind of character.
fn split_run(word: &str) -> Vec<&str> {
    let is_digit = |at: usize| word.as_bytes()[at].is_ascii_digit();
    let starts_move = |&at: &usize| at == 0 || is_digit(at) == is_digit(0) && is_digit(at - 1) != is_digit(0);
    let cuts: Vec<usize> = word.char_indices().map(|(at, _)| at).filter(starts_move).chain([word.len()]).collect();
    cuts.windows(2).map(|cut| &word[cut[0]..cut[1]]).collect()
}

/// Openings are kept as moves, since a game takes ten times the memory.
fn moves_of(game: &Game) -> Vec<Move> {
    game.history().iter().map(|ply| ply.played).collect()
}

fn replay(start: &Game, moves: &[Move]) -> Game {
    let mut game = start.clone();
    moves.iter().try_for_each(|&played| game.play(played)).expect("these moves were played from this start");
    game
}

/// The same on 32-bit and 64-bit machines, unlike `Rng::usize`.
fn below(random: &mut fastrand::Rng, bound: usize) -> usize {
    random.u64(..bound as u64) as usize
}

/// Draws random openings that differ from each other under every symmetry.
pub struct Generator {
    start: Game,
    plies: usize,
    random: fastrand::Rng,
    seen: HashSet<Vec<(Point, usize)>>,
    drawn: Vec<Vec<Move>>,
}

impl Generator {
    fn candidates(&mut self, pair: usize) -> Vec<Game> {
        while self.drawn.len() < (pair + 1) * CANDIDATES {
            let game = self.new_opening();
            self.drawn.push(moves_of(&game));
        }

        self.drawn[pair * CANDIDATES..][..CANDIDATES].iter().map(|moves| replay(&self.start, moves)).collect()
    }

    fn new_opening(&mut self) -> Game {
        let mut game = self.random_opening();
        for _ in 0..TRIES_FOR_A_NEW_ONE {
            if self.seen.insert(shape(game.position())) {
                break;
            }
            game = self.random_opening();
        }
        game
    }

    fn random_opening(&mut self) -> Game {
        let mut game = self.start.clone();
        while game.history().len() < self.plies {
            let played = self.random_move(&game);
            if game.play(played).is_err() || game.outcome().is_some() {
                game = self.start.clone();
            }
        }
        game
    }

    fn random_move(&mut self, game: &Game) -> Move {
        if game.kind() == GameKind::Reversi {
            let moves = game.legal_moves();
            return moves[below(&mut self.random, moves.len())];
        }
        let (centre, stones) = (game.size() as u8 / 2, game.history().len());
        let reach = if stones == 0 { 0 } else { REACH.max((stones * 2).isqrt() as u8) };
        let span = centre.saturating_sub(reach)..=(centre + reach).min(game.size() as u8 - 1);
        loop {
            let point = Point::new(self.random.u8(span.clone()), self.random.u8(span.clone()));
            if game.cell(point).is_none() {
                return Move::Place(point);
            }
        }
    }
}

/// The stones and their colours, in a form that is equal for all eight images of a position.
fn shape(position: &Position) -> Vec<(Point, usize)> {
    let size = position.size();
    let stones: Vec<_> = Point::all(size).filter_map(|point| Some((point, position.cell(point)?.index()))).collect();
    let image = |symmetry| {
        let mut image: Vec<_> =
            stones.iter().map(|&(point, colour)| (point.transformed(symmetry, size), colour)).collect();
        image.sort_unstable();
        image
    };
    (0..8).map(image).min().unwrap_or_default()
}

/// The first candidate that a shallow search finds level, or else the one nearest to it.
fn most_balanced(mut candidates: Vec<Game>) -> Game {
    let mut engine = Engine::new(Settings { hash_mib: 1, book: false, ..Settings::default() });
    engine.seed(0);
    let mut best = (f64::INFINITY, 0);
    for (index, game) in candidates.iter().enumerate() {
        let imbalance = imbalance(&mut engine, game.position()).unwrap_or(f64::INFINITY);
        if imbalance < best.0 {
            best = (imbalance, index);
        }
        if imbalance <= 1.0 {
            break;
        }
    }
    candidates.swap_remove(best.1)
}

/// How far a position is from level, where 1 is the most that counts as balanced. A shallow search
/// favours the side that moves last in it, so the position is judged again a turn later.
fn imbalance(engine: &mut Engine, position: &Position) -> Option<f64> {
    let (now, next) = assess(engine, position)?;
    let (later, _) = assess(engine, &next)?;
    Some(now.midpoint(-later).abs())
}

/// The mover's lead in those units and the position after its best turn, unless the game is decided.
fn assess(engine: &mut Engine, position: &Position) -> Option<(f64, Position)> {
    let depth = if position.kind() == GameKind::Reversi { 3 } else { 1 };
    let watch = Watch::unattended(Limits { nodes: Some(5_000), ..Limits::depth(depth) });
    let report = engine.search(position, Goal::Analyze(1), &watch, &mut |_| {}).ok()?;
    let best = report.best()?;
    let next = position.after(best.turn())?;
    match best.score {
        Score::Centidiscs(score) => Some((f64::from(score) / BALANCED_CENTIDISCS, next)),
        Score::Points(score) => Some((f64::from(score) / BALANCED_POINTS, next)),
        Score::WinIn(_) | Score::LossIn(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_opening_is_read() {
        let start = Game::new(GameKind::Reversi, 10).unwrap();
        let wanted = parse("6g 7e 4d", &start).unwrap();
        assert_eq!(wanted.history().len(), 3);
        for line in ["g6e7d4", "G6 E7,D4", "6g7e4d"] {
            assert_eq!(parse(line, &start).unwrap(), wanted);
        }
        assert!(parse("g6é7", &start).is_err());
        let start = Game::new(GameKind::Connect6, 19).unwrap();
        assert_eq!(parse("j9k10l11", &start).unwrap(), parse("J9 K10 L11", &start).unwrap());
        assert!(parse("J9 K10", &start).is_err());
    }

    #[test]
    fn generated_openings_differ_and_do_not_depend_on_the_order_of_asking() {
        for kind in [GameKind::Reversi, GameKind::Connect6] {
            let start = Game::new(kind, kind.default_size()).unwrap();
            let [all, some] = [(); 2].map(|()| Openings::generate(&start, None, 7).unwrap());
            let games: Vec<Game> = (0..20).map(|pair| all.for_pair(pair)).collect();
            assert_eq!(games.iter().map(|game| shape(game.position())).collect::<HashSet<_>>().len(), 20);
            assert_eq!([some.for_pair(13), some.for_pair(2)], [games[13].clone(), games[2].clone()]);
        }
    }

    #[test]
    fn a_lopsided_opening_is_passed_over() {
        let start = Game::new(GameKind::Connect6, 19).unwrap();
        let [lopsided, level] =
            ["J9 A0 A18 K9 L9 S0 S18 K10 J10", "J9 K8 K10"].map(|line| parse(line, &start).unwrap());
        assert_eq!(most_balanced(vec![lopsided.clone(), level.clone(), lopsided]).history(), level.history());
    }

    #[test]
    fn every_size_has_openings() {
        for kind in [GameKind::Reversi, GameKind::Connect6] {
            for start in kind.sizes().map(|size| Game::new(kind, size).unwrap()) {
                let opening = Openings::generate(&start, None, 1).unwrap().for_pair(3);
                assert!(opening.history().len() >= 4 && opening.outcome().is_none());
            }
        }
    }
}
