//! The opening of each pair, from a file or generated. It depends only on the seed and the pair's
//! number, so that shards and resumed matches agree.

mod generator;

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, anyhow, ensure};
use serde_json::{Value, json};

use self::generator::{Generator, most_balanced};
use crate::base::{GameKind, Move};
use crate::child::excerpt;
use crate::game::Game;
use crate::notation::parse_move;
use crate::system::files::read_text;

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
        Ok(Openings::Generated(Box::new(Mutex::new(Generator::new(start, plies, seed)))))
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

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::generator::shape;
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
