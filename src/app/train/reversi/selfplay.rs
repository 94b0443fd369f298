//! Self-play: the games that the network learns from.

use std::path::PathBuf;

use super::exploration::Exploration;
use super::flags::parse_size;
use super::games::{self, TrainingGame, TrainingPly};
use super::searcher::{SearchWorker, player_with};
use crate::app::train::batches::BatchArguments;
use crate::base::Move;
use crate::reversi::Position;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    batches: BatchArguments,
    #[command(flatten)]
    play: SelfPlayOptions,
    /// Play with these weights in place of the built-in ones.
    #[arg(long, value_name = "FILE")]
    weights: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct SelfPlayOptions {
    /// The board sizes; each batch draws one of them.
    #[arg(long, value_name = "N,…", default_value = "8", value_delimiter = ',', value_parser = parse_size)]
    pub size: Vec<usize>,
    /// About how many moves a batch has. It holds whole games.
    #[arg(long, value_name = "N", default_value_t = 30_000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    moves: u32,
    /// The depth of the searches. 0 plays at random, for a start without any knowledge.
    #[arg(long, value_name = "PLIES", default_value_t = 4)]
    depth: u32,
    /// The depth where tactics decide: in the last quarter of a game, and for a side with few discs [default: --depth].
    #[arg(long, value_name = "PLIES", value_parser = clap::value_parser!(u32).range(1..))]
    sharp_depth: Option<u32>,
    /// Positions with at most this many empty cells are solved exactly.
    #[arg(long, value_name = "EMPTIES", default_value_t = 14, value_parser = clap::value_parser!(u8).range(1..))]
    exact: u8,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    arguments.play.generate(&arguments.batches, &arguments.weights)
}

/// Whether `--sharp-depth` applies: in the last quarter of the game, or when the mover has few discs (at most the
/// board's side length, and under half the opponent's). If such a mover defended badly, the network would learn to
/// gamble on wipe-outs.
fn is_sharp(position: &Position) -> bool {
    let [own, other] = [position.side(), position.side().opponent()].map(|side| position.count(side));
    4 * position.empties() <= position.size().pow(2) || (own <= position.size() && 2 * own < other)
}

impl SelfPlayOptions {
    pub fn generate(&self, batches: &BatchArguments, weights: &[PathBuf]) -> anyhow::Result<()> {
        let player = player_with(weights)?;
        batches.generate(games::FORMAT, |_, random| {
            let mut searcher = SearchWorker::new(&player, 2)?;
            let start = Position::new(self.size[random.usize(..self.size.len())])?;
            let mut bytes = Vec::new();
            for _ in 0..(self.moves as usize).div_ceil(start.empties()) {
                self.play_game(start, &mut searcher, random)?.write(&mut bytes);
            }
            Ok(bytes)
        })
    }

    fn play_game(
        &self,
        mut position: Position,
        searcher: &mut SearchWorker<'_>,
        random: &mut fastrand::Rng,
    ) -> anyhow::Result<TrainingGame> {
        let (mut game, exploration) = (TrainingGame::new(position.size()), Exploration::new(&position, random));
        while position.outcome().is_none() {
            let is_opening = exploration.is_opening(&position);
            let is_exact = position.empties() <= self.exact.into();
            // Openings repeat so often that only one opening position in four is searched for a score.
            let is_searched = (is_exact || self.depth > 0) && (!is_opening || random.u8(..4) == 0);
            let best = is_searched.then(|| self.best_move(&position, is_exact, searcher)).flatten();
            let mut ply =
                best.unwrap_or(TrainingPly { played: Move::Pass, score: None, is_exact: false, is_exploratory: false });
            if self.depth == 0 && best.is_none() {
                ply.played = random.choice(position.legal_moves()).unwrap_or(Move::Pass);
            } else if let Some(greedy) = exploration.greedy_move(&position) {
                ply.played = greedy;
            } else if let Some(deviation) = exploration.deviation(&position, is_exact, searcher, random) {
                (ply.played, ply.is_exploratory) = (deviation, deviation != ply.played);
            }
            game.push(ply);
            position.play(ply.played)?;
        }
        Ok(game)
    }

    fn best_move(&self, position: &Position, is_exact: bool, searcher: &mut SearchWorker<'_>) -> Option<TrainingPly> {
        let depth = self.sharp_depth.filter(|_| is_sharp(position)).unwrap_or(self.depth);
        let report = searcher.quick_analyze(position, 1, (!is_exact).then_some(depth));
        let best = report.best()?;
        Some(TrainingPly {
            played: best.moves[0],
            score: Some(best.score.centidiscs()),
            is_exact,
            is_exploratory: false,
        })
    }
}
