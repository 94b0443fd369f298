//! Random openings for matches and practice, and the choice of a balanced one among them.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::{Engine, Goal, Search};
use crate::base::{GameKind, Move, Point};
use crate::game::{Game, Position};
use crate::search::{Score, Settings};

/// How many random openings are drawn for each pair of games in a match. `most_balanced` picks the one to play.
const CANDIDATES: usize = 12;
/// After this many draws that repeat earlier openings, a repeat is accepted, since small boards have few.
const MAX_REDRAWS: usize = 20;
/// The largest leads that count as balanced, in Reversi and in Connect6.
const BALANCED_CENTIDISCS: f64 = 400.0;
const BALANCED_POINTS: f64 = 60.0;
/// A Connect6 opening's stones lie within this many cells of the centre, or further if there are many.
const REACH: u8 = 3;

/// The number of plies in an opening from `start`: the one wanted, or else the usual one.
pub fn opening_plies(start: &Game, wanted: Option<usize>) -> Result<usize, String> {
    let is_reversi = start.kind() == GameKind::Reversi;
    let plies = wanted.unwrap_or(if is_reversi { start.size().min(8) } else { 5 });
    match start.position().empties() / 2 {
        most if plies > most => Err(format!("an opening on this board has at most {most} plies")),
        _ if is_reversi || plies == 0 || plies % 2 == 1 => Ok(plies),
        _ => Err("a Connect6 opening ends with a whole turn, so its length must be odd".to_owned()),
    }
}

impl Engine {
    /// Draws a seed for an [`OpeningGenerator`] from the engine's random generator, so that the `seed` option fixes the
    /// openings too.
    pub(crate) fn draw_seed(&mut self) -> u64 {
        self.random.u64(..)
    }
}

/// Draws random openings. No two reach the same position or a mirror image of it, until new ones run out.
pub struct OpeningGenerator {
    start: Game,
    pub plies: usize,
    seed: u64,
    random: fastrand::Rng,
    /// A hash of [`canonical_stones`] for each opening so far.
    seen: HashSet<u64>,
    /// The moves of all openings drawn so far, end to end: `CANDIDATES` openings of `plies` moves for each pair of
    /// games.
    drawn: Vec<Move>,
    pairs: usize,
    /// Whether all the candidates for some pair of games were repeats. Later pairs then get theirs from a seed made of
    /// `seed` and the pair's index, and nothing more is stored.
    is_exhausted: bool,
}

impl OpeningGenerator {
    pub fn new(start: &Game, plies: usize, seed: u64) -> OpeningGenerator {
        let (start, random, (seen, drawn)) = (start.clone(), fastrand::Rng::with_seed(seed), Default::default());
        OpeningGenerator { start, plies, seed, random, seen, drawn, pairs: 0, is_exhausted: false }
    }

    pub fn candidates(&mut self, pair: usize) -> Vec<Game> {
        while self.pairs <= pair && !self.is_exhausted {
            let known = self.seen.len();
            for _ in 0..CANDIDATES {
                let game = self.new_opening();
                self.drawn.extend(game.moves());
            }
            (self.pairs, self.is_exhausted) = (self.pairs + 1, self.seen.len() == known);
        }
        if pair >= self.pairs {
            self.random.seed(self.seed.rotate_left(32) ^ pair as u64);
            return (0..CANDIDATES).map(|_| self.random_opening()).collect();
        }
        let moves = |candidate: usize| &self.drawn[(pair * CANDIDATES + candidate) * self.plies..][..self.plies];
        (0..CANDIDATES).map(|candidate| replay(&self.start, moves(candidate))).collect()
    }

    fn new_opening(&mut self) -> Game {
        let (mut game, hasher) = (self.random_opening(), BuildHasherDefault::<DefaultHasher>::new());
        for _ in 0..MAX_REDRAWS {
            if self.seen.insert(hasher.hash_one(canonical_stones(game.position()))) {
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
            return moves[random_below(&mut self.random, moves.len())];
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

/// The canonical form of a position: its stones and their colours, equal under all eight symmetries.
pub fn canonical_stones(position: &Position) -> Vec<(Point, usize)> {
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

/// The first candidate that a shallow search finds balanced, or else the one with the smallest lead.
pub fn most_balanced(mut candidates: Vec<Game>) -> Game {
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

/// The size of either side's lead, where 1 is the most that counts as balanced. A shallow search favours the side that
/// moves last in it (the odd-even effect), so this averages the scores now and a turn later.
fn imbalance(engine: &mut Engine, position: &Position) -> Option<f64> {
    let (now, next) = assess(engine, position)?;
    let (later, _) = assess(engine, &next)?;
    Some(now.midpoint(-later).abs())
}

/// The mover's lead as a multiple of the largest balanced lead, and the position after its best turn. `None` if a side
/// has a forced win.
fn assess(engine: &mut Engine, position: &Position) -> Option<(f64, Position)> {
    let depth = if position.kind() == GameKind::Reversi { 3 } else { 1 };
    let report = engine.think(position, Search::new(Goal::Analyze(1)).depth(depth).nodes(5_000)).ok()?;
    let best = report.best()?;
    let next = position.after(best.turn())?;
    match best.score {
        Score::Centidiscs(score) => Some((f64::from(score) / BALANCED_CENTIDISCS, next)),
        Score::Points(score) => Some((f64::from(score) / BALANCED_POINTS, next)),
        Score::WinIn(_) | Score::LossIn(_) => None,
    }
}

pub fn replay(start: &Game, moves: &[Move]) -> Game {
    let mut game = start.clone();
    game.play_all(moves).expect("these moves were played from this start");
    game
}

/// A random number below `bound`. Unlike `Rng::usize`, it is the same on 32-bit and 64-bit machines.
pub fn random_below(random: &mut fastrand::Rng, bound: usize) -> usize {
    random.u64(..bound as u64) as usize
}
