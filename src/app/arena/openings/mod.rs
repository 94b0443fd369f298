//! The openings of a match, read from a file or generated. A round's opening depends only on the seed and the round's
//! number, so that shards and resumed matches use the same openings.

mod file;
mod listed;
mod route;

use std::path::Path;
use std::sync::Mutex;

use anyhow::ensure;

use self::file::OpeningFile;
use self::listed::ListedOpening;
use crate::base::{Colour, GameKind};
use crate::engine::openings::{OpeningGenerator, most_balanced, opening_plies, random_below};
use crate::game::Game;
use crate::system::threads::lock;

pub enum Openings {
    Listed { start: Box<Game>, openings: Vec<ListedOpening>, description: String },
    Generated(Box<Mutex<OpeningGenerator>>),
}

impl Openings {
    /// Reads the openings of a file, cuts them after `plies` moves, and shuffles them by `seed`.
    pub fn read(
        path: &Path,
        start: &Game,
        plies: Option<usize>,
        seed: u64,
        warnings: &mut Vec<String>,
    ) -> anyhow::Result<Openings> {
        let (mut file, name) = (OpeningFile::read(path, start)?, path.display());
        let length = plies.or(opening_plies(start, None).ok().filter(|_| file.has_whole_games));
        if let Some(length) = length {
            let has_moves = file.openings.iter().any(|opening| !opening.moves.is_empty());
            ensure!(has_moves, "{name} holds positions, which --plies cannot cut");
            file.cut(length)?;
            let advice =
                format!("{name} holds whole games, which are cut after {length} plies; --plies picks another length");
            warnings.extend(plies.is_none().then_some(advice));
        }
        let OpeningFile { mut openings, checksum, omissions, .. } = file;
        warnings.extend(omissions.notes());
        for opening in &openings {
            let (game, number) = (opening.as_written(start), opening.number);
            ensure!(game.outcome().is_none(), "{name}:{number}: the game is over after this opening");
            let [black, white] = Colour::BOTH.map(|colour| game.position().count(colour));
            let is_mid_turn = game.kind() == GameKind::Connect6 && black == white && black > 0;
            let is_unusual = game.start().unusual_stones_left().is_some();
            ensure!(
                !is_unusual,
                "{name}:{number}: engines cannot be told how many stones this opening's first turn has"
            );
            ensure!(!is_mid_turn, "{name}:{number}: the opening ends in the middle of a turn; an odd --plies cuts it");
        }
        let mut random = fastrand::Rng::with_seed(seed);
        // Fisher-Yates shuffle.
        for last in (1..openings.len()).rev() {
            openings.swap(last, random_below(&mut random, last + 1));
        }
        let cut = length.map_or(String::new(), |length| format!(", {length} plies"));
        let description = format!("{} listed, checksum {:08x}{cut}", openings.len(), checksum.finalize());
        Ok(Openings::Listed { start: Box::new(start.clone()), openings, description })
    }

    pub fn generate(start: &Game, plies: Option<usize>, seed: u64) -> anyhow::Result<Openings> {
        let plies = opening_plies(start, plies).map_err(anyhow::Error::msg)?;
        Ok(Openings::Generated(Box::new(Mutex::new(OpeningGenerator::new(start, plies, seed)))))
    }

    /// The text that identifies these openings in a results file, so that a match cannot be resumed with others.
    pub fn describe(&self) -> String {
        match self {
            Openings::Listed { description, .. } => description.clone(),
            Openings::Generated(generator) => {
                format!("generated, {} plies", lock(generator).plies)
            }
        }
    }

    pub fn for_round(&self, round: usize) -> Game {
        match self {
            Openings::Listed { start, openings, .. } => openings[round % openings.len()].game(start),
            Openings::Generated(generator) => {
                let candidates = lock(generator).candidates(round);
                most_balanced(candidates)
            }
        }
    }

    /// Fails unless each of the first `rounds` openings can be sent as moves from the standard start. `engine` names an
    /// engine that cannot be sent a position, for the error message.
    pub fn check_reachable(&self, rounds: usize, engine: &str) -> anyhow::Result<()> {
        let Openings::Listed { start, openings, .. } = self else { return Ok(()) };
        for opening in openings.iter().take(rounds).filter(|opening| opening.position.is_some()) {
            ensure!(
                opening.game(start).start() == start.start(),
                "no moves were found that lead to opening {}, and {engine} can be given a position only if it lists setboard or speaks nboard",
                opening.number
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::file::parse;
    use super::*;
    use crate::engine::openings::canonical_stones;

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
        assert_eq!(parse("j10 k11l10", &start).unwrap(), parse("J9 K8 L9", &start).unwrap());
    }

    #[test]
    fn generated_openings_differ_and_do_not_depend_on_the_order_of_asking() {
        for kind in [GameKind::Reversi, GameKind::Connect6] {
            let start = Game::new(kind, kind.default_size()).unwrap();
            let [all, some] = [(); 2].map(|()| Openings::generate(&start, None, 7).unwrap());
            let games: Vec<Game> = (0..20).map(|pair| all.for_round(pair)).collect();
            assert_eq!(games.iter().map(|game| canonical_stones(game.position())).collect::<HashSet<_>>().len(), 20);
            assert_eq!([some.for_round(13), some.for_round(2)], [games[13].clone(), games[2].clone()]);
        }
    }

    /// Once the generator runs out of distinct openings, it can jump to any later round. If it did not, reaching round
    /// 2^30 would take days.
    #[test]
    fn a_round_past_the_last_new_opening_needs_none_before_it() {
        let start = Game::new(GameKind::Reversi, 8).unwrap();
        let [all, some] = [(); 2].map(|()| Openings::generate(&start, Some(4), 7).unwrap());
        let games: Vec<Game> = (1 << 30..).take(20).map(|round| all.for_round(round)).collect();
        assert!(games.iter().map(|game| canonical_stones(game.position())).collect::<HashSet<_>>().len() > 5);
        assert_eq!([some.for_round((1 << 30) + 13), some.for_round(2)], [games[13].clone(), all.for_round(2)]);
    }

    #[test]
    fn an_unbalanced_opening_is_skipped() {
        let start = Game::new(GameKind::Connect6, 19).unwrap();
        let [lopsided, level] =
            ["J9 A0 A18 K9 L9 S0 S18 K10 J10", "J9 K8 K10"].map(|line| parse(line, &start).unwrap());
        assert_eq!(most_balanced(vec![lopsided.clone(), level.clone(), lopsided]).history(), level.history());
    }

    #[test]
    fn every_size_has_openings() {
        for kind in [GameKind::Reversi, GameKind::Connect6] {
            for start in kind.sizes().map(|size| Game::new(kind, size).unwrap()) {
                let opening = Openings::generate(&start, None, 1).unwrap().for_round(3);
                assert!(opening.history().len() >= 4 && opening.outcome().is_none());
            }
        }
    }
}
