//! Fits a network's ProbCut sigmas, the standard deviation of a deep search's score around a shallow one's, and the
//! error heads that scale them.

mod error_heads;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::games::{self, TrainingGame};
use super::searcher::SearchWorker;
use crate::app::batch::cores;
use crate::app::batch::messages::progress_bar;
use crate::app::train::files;
use crate::app::train::regression::Regression;
use crate::record::{FileKind, OutputFile};
use crate::reversi::eval::DISC;
use crate::reversi::eval::network::Network;
use crate::reversi::eval::sigma::{DepthPair, Sigma, TERM_ONE, TERMS};
use crate::reversi::{Player, Position};
use crate::search::pool::{self, Order};
use crate::search::{Certainty, Limits, Report, StopToken};

/// The numbers of empty cells from which endgame positions are drawn.
const ENDGAME: std::ops::RangeInclusive<usize> = 11..=22;
/// The error heads need no searches, so they are fitted to this many times as many games as the sigmas.
const ERROR_GAMES_FACTOR: usize = 100;
/// The ridge regularisation of the sigmas.
const RIDGE: f64 = 0.5;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files that `selfplay` wrote, to draw positions from.
    #[arg(required = true, value_name = "GAMES")]
    games: Vec<PathBuf>,
    /// The weights file, which is rewritten.
    #[arg(long, value_name = "FILE")]
    weights: PathBuf,
    #[command(flatten)]
    options: CalibrationOptions,
    /// Seeds the choice of positions.
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

#[derive(clap::Args)]
pub struct CalibrationOptions {
    /// Games to calibrate on, for each size. Each gives one midgame position and one endgame position. The error
    /// heads learn from every position of 100 times as many games.
    #[arg(long, value_name = "N", default_value_t = 400)]
    positions: usize,
    /// Nodes for each midgame position of the calibration. An endgame position gets ten times as many.
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    nodes: u64,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    arguments.options.calibrate(&arguments.games, &arguments.weights, arguments.seed, cores())
}

impl CalibrationOptions {
    pub fn calibrate(&self, games: &[PathBuf], weights: &Path, seed: u64, threads: usize) -> anyhow::Result<()> {
        let mut network = files::read(weights, Network::read)?;
        let mut games = games::read_files(games, threads)?;
        let mut random = fastrand::Rng::with_seed(seed);
        random.shuffle(&mut games);
        let sizes = network.dimensions.family.sizes();
        let games_of = |size| games.iter().filter(move |game| game.size == size);
        for size in sizes.clone() {
            let games: Vec<_> = games_of(size).take(self.positions.saturating_mul(ERROR_GAMES_FACTOR)).collect();
            error_heads::fit(&mut network, size, &games);
        }
        // The searches use the large uncalibrated sigmas, which prune little, so that the old sigmas do not bias the
        // new ones.
        let mut player = Player::default();
        player
            .data
            .set_network(Network { sigmas: sizes.clone().map(Sigma::uncalibrated).collect(), ..network.clone() });
        for (size, sigma) in sizes.zip(&mut network.sigmas) {
            let games = games_of(size).take(self.positions);
            let jobs: Vec<_> = games.flat_map(|game| self.positions_of(game, &mut random)).collect();
            let (progress, mut fits) =
                (progress_bar(Some(jobs.len()), "positions"), [(); 2].map(|()| Regression::new(TERMS, RIDGE)));
            let work = |(): &mut (), (position, nodes)| compare_depths(&player, &position, nodes);
            let order = Order::Submitted { ahead: 8 * threads };
            pool::run(vec![(); threads], jobs.into_iter(), order, &StopToken::default(), work, |found| {
                for (comparison, deviation) in found? {
                    let terms = comparison.terms().map(|term| f64::from(term) / f64::from(TERM_ONE));
                    fits[usize::from(comparison.reaches_end())].add(&terms, deviation);
                }
                progress.inc(1);
                anyhow::Ok(())
            })?;
            progress.finish_and_clear();
            for (factors, fit) in sigma.0.iter_mut().zip(fits) {
                for (factor, solved) in factors.iter_mut().zip(fit.solve().into_iter().flatten()) {
                    *factor = solved.round() as i16;
                }
            }
            writeln!(io::stdout(), "size={size} midgame={:?} endgame={:?}", sigma.0[0], sigma.0[1])?;
        }
        files::write(&OutputFile::new(weights, FileKind::of_data(Network::FORMAT)), network.encode())
    }

    /// A random midgame position and a random endgame position of `game`, each with its node limit.
    fn positions_of(&self, game: &TrainingGame, random: &mut fastrand::Rng) -> Vec<(Position, u64)> {
        let (early, mut late): (Vec<_>, Vec<_>) =
            game.positions().into_iter().partition(|position| position.empties() > *ENDGAME.end());
        late.retain(|position| ENDGAME.contains(&position.empties()));
        let draw =
            |(positions, nodes)| Some((random.choice(positions).filter(|found: &Position| !found.must_pass())?, nodes));
        [(early, self.nodes), (late, self.nodes.saturating_mul(10))].into_iter().filter_map(draw).collect()
    }
}

/// Searches a position by iterative deepening. For each pair of depths that ProbCut might compare, returns the
/// difference between their scores, scaled to be a one-sample estimate of sigma.
fn compare_depths(player: &Player, position: &Position, nodes: u64) -> anyhow::Result<Vec<(DepthPair, f64)>> {
    let mut scores = vec![(0, player.evaluate(position))];
    let mut record_score = |report: &Report| {
        let line = report.best().filter(|line| !matches!(line.certainty, Certainty::Selective(_)));
        scores.extend(line.map(|line| (line.depth, line.score.centidiscs() * DISC / 100)));
    };
    SearchWorker::new(player, 4)?
        .with_context(Limits::nodes(nodes), &mut record_score, |player, context| player.analyze(position, 1, context));
    let (area, empties) = (position.size().pow(2) as i32, position.empties() as u32);
    // Wipe-out scores are dropped: they are so far from any estimate that one would outweigh all other positions.
    scores.retain(|&(_, score)| score.abs() < area * DISC);
    let mut found = Vec::new();
    for (index, &(deep, deep_score)) in scores.iter().enumerate() {
        // ProbCut's shallow depth is at most about half of its deep one.
        for &(shallow, score) in scores[..index].iter().filter(|&&(shallow, _)| 2 * shallow <= deep + 1) {
            let comparison = DepthPair { area, empties, shallow, deep };
            // For a normal distribution, the standard deviation is sqrt(pi / 2) times the mean absolute deviation.
            let deviation = f64::from((deep_score - score).abs()) * std::f64::consts::FRAC_PI_2.sqrt();
            found.push((comparison, deviation));
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Colour;

    #[test]
    fn a_wipe_out_is_left_out() {
        let mut cells = [None; 100];
        cells[44..48].copy_from_slice(&[Colour::Black, Colour::White, Colour::White, Colour::White].map(Some));
        let position = Position::from_cells(10, &cells, Colour::Black).unwrap();
        assert!(compare_depths(&Player::default(), &position, 1000).unwrap().is_empty());
    }
}
