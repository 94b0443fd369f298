//! Self-play: the games that the network learns from.

use std::path::PathBuf;

use super::games::{self, Game, Ply};
use super::{Analyst, centidiscs, parse_size, player_with};
use crate::base::Move;
use crate::reversi::{Grade, Position};
use crate::tools::train::batches::BatchArguments;

/// One move in so many is made for variety: before the solved part of a game, and in it.
const STRAY_ODDS: [u32; 2] = [40, 12];

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    batches: BatchArguments,
    /// The board sizes; each batch draws one of them.
    #[arg(long, value_name = "N,…", default_value = "8", value_delimiter = ',', value_parser = parse_size)]
    size: Vec<usize>,
    /// A batch ends with the game that brings it to this many moves.
    #[arg(long, value_name = "N", default_value_t = 30_000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    moves: u32,
    /// The depth of the searches. 0 plays at random, for a start without any knowledge.
    #[arg(long, value_name = "PLIES", default_value_t = 4)]
    depth: u32,
    /// Positions with at most this many empty cells are solved exactly.
    #[arg(long, value_name = "EMPTIES", default_value_t = 14, value_parser = clap::value_parser!(u8).range(1..))]
    exact: u8,
    /// Play with these weights in place of the built-in ones.
    #[arg(long, value_name = "FILE")]
    weights: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let player = player_with(&arguments.weights)?;
    arguments.batches.generate(games::FORMAT, |random| {
        let mut analyst = Analyst::new(&player, 2)?;
        let start = Position::new(arguments.size[random.usize(..arguments.size.len())])?;
        let mut bytes = Vec::new();
        for _ in 0..(arguments.moves as usize).div_ceil(start.empties()) {
            arguments.play_game(start, &mut analyst, random)?.write(&mut bytes);
        }
        Ok(bytes)
    })
}

impl Arguments {
    fn play_game(
        &self,
        mut position: Position,
        analyst: &mut Analyst<'_>,
        random: &mut fastrand::Rng,
    ) -> anyhow::Result<Game> {
        let mut game = Game::new(position.size());
        let opening_end = position.empties() - random.usize(2..=(position.empties() / 3).min(3 * position.size()));
        // Some openings are wild and some nearly sound, as both kinds turn up in a search.
        let opener = Grade::new(random.u8(1..=5));
        while position.outcome().is_none() {
            let is_exact = position.empties() <= self.exact.into();
            let is_opening = position.empties() > opening_end;
            let mut ply = Ply { played: Move::Pass, score: None, is_exact: false, strays: false };
            // The openings overlap so much that a few of their positions are enough.
            if (is_exact || self.depth > 0) && (!is_opening || random.u8(..4) == 0) {
                let report =
                    if is_exact { analyst.solve(&position) } else { analyst.analyze(&position, 1, self.depth) };
                if let Some(best) = report.best() {
                    ply = Ply { played: best.moves[0], score: Some(centidiscs(best.score)), is_exact, strays: false };
                }
            }
            let other = if self.depth == 0 && ply.score.is_none() {
                ply.played = random.choice(position.legal_moves()).unwrap_or(Move::Pass);
                None
            } else if is_opening {
                let mut lines = analyst.analyze(&position, usize::MAX, 1).lines;
                opener.misjudge(&position, &mut lines, random);
                lines.first().map(|line| line.moves[0])
            } else {
                let strays = random.u32(..STRAY_ODDS[usize::from(is_exact)]) == 0;
                strays.then(|| random.choice(position.legal_moves())).flatten()
            };
            if let Some(other) = other.filter(|&other| other != ply.played) {
                (ply.played, ply.strays) = (other, true);
            }
            game.push(ply);
            position.play(ply.played)?;
        }
        Ok(game)
    }
}
