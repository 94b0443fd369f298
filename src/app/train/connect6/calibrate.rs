//! Fits a network's error heads to the gaps between its values and those of a few visits. The samples come from inside
//! searches, where the heads are used, since the positions of games predict those gaps worse.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::games::{self, TrainingGame};
use super::samples::sigmoid;
use crate::app::batch::cores;
use crate::app::train::files;
use crate::app::train::regression::Regression;
use crate::connect6::learning::weights::{ERROR_HEADS, INPUT_ONE, WEIGHT_ONE, WEIGHTS, Weights};
use crate::connect6::learning::{Board, Evaluator};
use crate::connect6::{Player, Position};
use crate::engine::{Goal, Search};
use crate::game;
use crate::simd::CpuPath;

/// One position of each game is searched, with this many nodes. More games make the heads no better.
const NODES: u64 = 16_000;
const MAX_GAMES: usize = 1000;
/// Smaller boards have many drawn positions, whose tiny gaps would set too low a mean.
const MIN_SIZE: u8 = 19;
const HASH_MIB: usize = 16;
/// With fewer visits, a turn's score is still mostly the network's own.
const MIN_VISITS: u16 = 6;
/// Added to each gap before its logarithm is taken, so that the smallest gaps do not weigh most.
const GAP_FLOOR: f32 = 0.05;
const RIDGE: f64 = 10.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files that `selfplay` wrote, to draw positions from.
    #[arg(required = true, value_name = "GAMES")]
    games: Vec<PathBuf>,
    /// The weights file, which is rewritten.
    #[arg(long, value_name = "FILE")]
    weights: PathBuf,
}

struct Sample {
    head: usize,
    hidden: Vec<i16>,
    /// The logarithm of the gap between the network's value and the search's.
    log_gap: f64,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let is_fitted = calibrate(&games::read_files(&arguments.games, cores())?, &arguments.weights)?;
    anyhow::ensure!(is_fitted, "too few games on {MIN_SIZE}x{MIN_SIZE} or larger to fit an error head");
    Ok(())
}

/// Returns whether any head was fitted. A head with too few samples stays as it is.
pub fn calibrate(games: &[TrainingGame], path: &Path) -> anyhow::Result<bool> {
    let (weights, (dimensions, mut numbers)) = (files::read(path, Weights::read)?, files::read(path, Weights::split)?);
    let (mut engine, mut samples) = (files::engine(HASH_MIB, Some(path))?, Vec::new());
    let random = &mut fastrand::Rng::with_seed(1);
    let games: Vec<_> = games.iter().filter(|game| game.size >= MIN_SIZE).collect();
    for game in games.iter().step_by(games.len().div_ceil(MAX_GAMES).max(1)) {
        let Some(mut position) = game.start() else { continue };
        let turns = &game.turns[..random.u32(..game.turns.len().max(1) as u32) as usize];
        turns.iter().flat_map(|turn| turn.played.moves()).try_for_each(|stone| position.play(stone))?;
        engine.clear();
        engine.think(&game::Position::Connect6(position), Search::new(Goal::Choose).nodes(NODES))?;
        let evaluator = &mut Evaluator::new(&weights, CpuPath::detect());
        collect(
            engine.connect6(),
            (&position, &mut Board::new(&position)),
            (evaluator, &mut HashSet::new()),
            &mut samples,
        )?;
    }
    let fits = fit(&samples, dimensions.hidden);
    if fits.iter().all(Option::is_none) {
        return Ok(false);
    }
    let first = numbers.len() - dimensions.error_numbers();
    for (head, factors) in numbers[first..].chunks_mut(dimensions.hidden + 1).zip(fits) {
        for (number, factor) in head.iter_mut().zip(factors.into_iter().flatten()) {
            *number = (factor * f64::from(WEIGHT_ONE)).round() as i16;
        }
    }
    files::write(&files::target(path, WEIGHTS, false), dimensions.encode(numbers.into_iter()))?;
    Ok(true)
}

/// Adds a sample for each turn that `player` has searched enough, from `position` on. `seen` holds the keys of the
/// positions so far.
fn collect(
    player: &Player,
    (position, board): (&Position, &mut Board),
    (evaluator, seen): (&mut Evaluator<'_>, &mut HashSet<u64>),
    samples: &mut Vec<Sample>,
) -> anyhow::Result<()> {
    let side = position.side();
    for ranked in player.ranking(position) {
        // A turn that was refuted on its first visit never had a value in the graph.
        if ranked.visits < if ranked.score().is_some() { MIN_VISITS } else { 2 }
            || !seen.insert(board.key_after(ranked.turn, side).0)
        {
            continue;
        }
        let mut next = *position;
        ranked.turn.moves().try_for_each(|stone| next.play(stone))?;
        board.place_turn(ranked.turn, side);
        let head = board.threat_count(side);
        if head < ERROR_HEADS {
            let [own, searched] = [evaluator.value(board, side.opponent()), -i32::from(ranked.points)]
                .map(|points| sigmoid(points as f32 / 150.0));
            // Dividing by the sigmoid's slope makes it a gap in log-odds, unless the game is nearly decided.
            let gap = 2.0 * (own - searched).abs() / (4.0 * own * (1.0 - own)).max(0.2);
            let hidden = evaluator.hidden_units(side.opponent()).collect();
            samples.push(Sample { head, hidden, log_gap: (gap + GAP_FLOOR).ln().into() });
        }
        collect(player, (&next, board), (evaluator, seen), samples)?;
        board.undo_turn(ranked.turn);
    }
    Ok(())
}

/// Each head's weights and then its bias, or `None` if it has too few samples.
fn fit(samples: &[Sample], units: usize) -> [Option<Vec<f64>>; ERROR_HEADS] {
    let mean = samples.iter().map(|sample| sample.log_gap).sum::<f64>() / samples.len() as f64;
    let mut fits = [(); ERROR_HEADS].map(|()| Regression::new(units + 1, RIDGE));
    for Sample { head, hidden, log_gap } in samples {
        let terms: Vec<_> = hidden.iter().map(|&unit| f64::from(unit) / f64::from(INPUT_ONE)).chain([1.0]).collect();
        fits[*head].add(&terms, log_gap - mean);
    }
    fits.map(Regression::solve)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::train::connect6::selfplay::opening;

    #[test]
    fn calibrating_changes_only_the_error_heads_and_finds_about_the_built_in_ones() {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
        let path = folder.path().join("weights");
        std::fs::write(&path, Weights::BUILT_IN.bytes()).unwrap();
        let game = |_| TrainingGame { size: 19, opening: opening(19, &mut random), turns: Vec::new(), last_points: 0 };
        let games: Vec<_> = (0..16).map(game).collect();
        assert!(!calibrate(&games[..0], &path).unwrap());
        assert!(std::fs::read(&path).unwrap() == Weights::BUILT_IN.bytes()[..], "too few games change nothing");
        assert!(calibrate(&games, &path).unwrap());
        let weights = files::read(&path, Weights::read).unwrap();
        let mut evaluators = [Weights::built_in(), &weights].map(|weights| Evaluator::new(weights, CpuPath::detect()));
        let mut samples = Vec::new();
        for start in games.iter().filter_map(TrainingGame::start) {
            let [old, new] = evaluators.each_mut().map(|one| one.evaluate(&Board::new(&start), start.side()));
            assert_eq!(old.points, new.points);
            samples.push((old.log_error, new.log_error));
        }
        samples.sort_unstable();
        let [low, high] = [&samples[..8], &samples[8..]].map(|half| half.iter().map(|sample| sample.1).sum::<i32>());
        assert!(low < high && samples.iter().any(|(old, new)| old != new), "{samples:?}");
    }
}
