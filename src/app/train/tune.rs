//! Tunes a search's constants by SPSA (simultaneous perturbation stochastic approximation).
//!
//! For each pair of games, one engine has every constant moved one step up or down at random, and the other has each
//! moved the opposite way. The constants then shift towards the winner's values.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::app::arena::openings::Openings;
use crate::app::batch::cores;
use crate::app::batch::messages::progress_bar;
use crate::app::train::{duel, files};
use crate::base::GameKind;
use crate::engine::Engine;
use crate::game::Game;
use crate::search::StopToken;
use crate::search::pool::{self, Order};
use crate::search::tuning::Tunable;

/// The constants are updated after each round of this many pairs of games, so a round can be played in parallel.
const PAIRS_PER_ROUND: usize = 16;
/// In Reversi a pair of games is scored by its total disc lead, which is less noisy than wins and losses. A lead of
/// this fraction of the board's cells, or more, counts as much as winning both games does in Connect6.
const MAX_LEAD_FRACTION: f64 = 0.3;
/// Sets the learning rate. If every pair were won or lost at random, a constant would drift over a whole run with a
/// standard deviation of this many times its step size.
const RANDOM_WALK_STEPS: f64 = 2.0;

#[derive(clap::Args)]
#[group(id = "tune")]
pub struct Arguments {
    /// Pairs of games.
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..))]
    pairs: u32,
    /// Nodes for each move.
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Play with these weights in place of the built-in ones.
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Seeds the openings and the perturbations.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The cores to use; any number gives the same result [default: all].
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

/// `tuning` with each constant moved by its entry of `steps` times its own step size, and clamped to its range.
fn perturbed<T: Tunable>(mut tuning: T, steps: impl Iterator<Item = f64>) -> T {
    for (constant, steps) in tuning.constants().into_iter().zip(steps) {
        let value = *constant.value + (steps * f64::from(constant.step)).round() as i32;
        *constant.value = value.clamp(*constant.range.start(), *constant.range.end());
    }
    tuning
}

pub fn run<T: Tunable>(
    arguments: &Arguments,
    game: &Game,
    mut start: T,
    apply: fn(&mut Engine, T),
) -> anyhow::Result<()> {
    let Arguments { nodes, seed, .. } = *arguments;
    let (pairs, mut random) = (arguments.pairs as usize, fastrand::Rng::with_seed(seed));
    let openings = Openings::generate(game, None, seed)?;
    let engine = || files::engine(duel::HASH_MIB, arguments.weights.as_deref());
    let threads = arguments.threads.map_or_else(cores, NonZeroUsize::get).min(PAIRS_PER_ROUND);
    let mut engine_pairs = (0..threads).map(|_| Ok([engine()?, engine()?])).collect::<anyhow::Result<Vec<_>>>()?;
    let mut offsets = vec![0.0; start.constants().len()];
    let (mut means, progress) = (offsets.clone(), progress_bar(Some(pairs), "pairs"));
    let rounds = pairs.div_ceil(PAIRS_PER_ROUND);
    for round in 0..rounds {
        let centre = offsets.clone();
        let mut signs = || centre.iter().map(|_| if random.bool() { 1.0 } else { -1.0 }).collect::<Vec<f64>>();
        let jobs: Vec<_> = (round * PAIRS_PER_ROUND..pairs).take(PAIRS_PER_ROUND).map(|pair| (pair, signs())).collect();
        let play = |engines: &mut &mut [Engine; 2], (pair, signs): (usize, Vec<f64>)| {
            for (engine, direction) in engines.iter_mut().zip([1.0, -1.0]) {
                apply(
                    engine,
                    perturbed(start, centre.iter().zip(&signs).map(|(offset, sign)| offset + direction * sign)),
                );
            }
            duel::play_pair(engines, openings.for_round(pair).position(), nodes).map(|pair| (pair, signs))
        };
        let order = Order::Submitted { ahead: PAIRS_PER_ROUND };
        pool::run(&mut engine_pairs, jobs.into_iter(), order, &StopToken::default(), play, |played| {
            let (pair, signs) = played?;
            let lead = match game.kind() {
                GameKind::Reversi => f64::from(pair.discs) / (MAX_LEAD_FRACTION * game.size().pow(2) as f64),
                GameKind::Connect6 => pair.half_points as f64 / 2.0 - 1.0,
            };
            let update = lead.clamp(-1.0, 1.0) * RANDOM_WALK_STEPS / (pairs as f64).sqrt();
            offsets.iter_mut().zip(signs).for_each(|(offset, sign)| *offset += update * sign);
            progress.inc(1);
            anyhow::Ok(())
        })?;
        // Polyak averaging: the mean over the second half of the run is less noisy than the last values.
        let counted = (round + 1).saturating_sub(rounds / 2).max(1) as f64;
        means.iter_mut().zip(&offsets).for_each(|(mean, offset)| *mean += (offset - *mean) / counted);
    }
    progress.finish_and_clear();
    for constant in perturbed(start, means.into_iter()).constants() {
        writeln!(io::stdout(), "{}: {}", constant.name, constant.value)?;
    }
    Ok(())
}
