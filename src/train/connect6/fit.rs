//! Fits the network to self-play games by Adam.
//!
//! While it learns, a pattern's weights are the sum of its own and those of its family, so that a
//! rare pattern starts from what like ones have taught.

use std::io::Write;
use std::path::PathBuf;

use anyhow::ensure;

use super::games::{GAMES, Game};
use super::model::{Losses, Model, Scratch, add_scaled};
use super::samples::Samples;
use super::write_result;
use crate::base::datafile::Fields;
use crate::batch::messages::progress_bar;
use crate::connect6::learning::Pattern;
use crate::connect6::learning::weights::{CHANNELS, WEIGHTS};
use crate::search::CpuPath;
use crate::train::batches::read_batches;

const BATCH: usize = 256;
/// The samples of so many games are shuffled together.
const GAMES_AT_ONCE: usize = 500;
/// One game in so many is kept out, to measure the fit.
const HELD_OUT: usize = 40;
const LEARNING_RATE: f32 = 0.008;
const FAMILIES: usize = 6 * 7 * 4;

#[derive(clap::Args)]
pub struct Arguments {
    /// Training files from `selfplay`.
    #[arg(required = true, value_name = "FILE")]
    games: Vec<PathBuf>,
    /// The weights file to write.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Passes over the games.
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// How much of a position's label comes from the turns after it, in percent; the rest is its own search's.
    #[arg(long, value_name = "PERCENT", default_value_t = 60, value_parser = clap::value_parser!(u8).range(..=100))]
    lambda: u8,
    /// Seeds the first weights and the order of the samples.
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let mut games = Vec::new();
    read_batches(&arguments.games, GAMES, |batch| {
        let mut fields = Fields::new(batch);
        while !fields.is_empty() {
            games.push(Game::read(&mut fields)?);
        }
        Ok(())
    })?;
    games.retain(|game| !game.turns.is_empty());
    ensure!(games.len() >= 2, "the training files hold {} games; at least 2 are needed", games.len());
    write_result(&arguments.out, || Ok(WEIGHTS.encode(&fit(games, arguments)?.quantised())))
}

fn fit(mut games: Vec<Game>, arguments: &Arguments) -> anyhow::Result<Model> {
    let mut out = std::io::stdout();
    writeln!(out, "games={} turns={}", games.len(), games.iter().map(|game| game.turns.len()).sum::<usize>())?;
    let mut trainer = Trainer::new(fastrand::Rng::with_seed(arguments.seed), f32::from(arguments.lambda) / 100.0);
    trainer.random.shuffle(&mut games);
    let held_out = games.split_off(games.len() - games.len().div_ceil(HELD_OUT));
    let progress = progress_bar(Some(arguments.epochs as usize * games.len()), "games");
    let (total, mut done) = (arguments.epochs as f32 * games.len() as f32, 0);
    for epoch in 1..=arguments.epochs {
        trainer.random.shuffle(&mut games);
        let (mut trained, mut tested) = (Losses::default(), Losses::default());
        for chunk in games.chunks(GAMES_AT_ONCE) {
            trainer.pass(chunk, Some(LEARNING_RATE * (1.0 - done as f32 / total)), &mut trained);
            done += chunk.len();
            progress.inc(chunk.len() as u64);
        }
        held_out.chunks(GAMES_AT_ONCE).for_each(|chunk| trainer.pass(chunk, None, &mut tested));
        let [value, policy, held_value, held_policy] = [trained.value, trained.policy, tested.value, tested.policy]
            .map(|(sum, count)| sum / f64::from(count.max(1)));
        progress.suspend(|| {
            writeln!(out, "epoch={epoch} value={value:.4} policy={policy:.4} held_out_value={held_value:.4} held_out_policy={held_policy:.4}")
        })?;
    }
    progress.finish_and_clear();
    Ok(trainer.model)
}

/// Running means of each weight's gradient and of its square.
struct Adam(Vec<[f32; 2]>);

impl Adam {
    #[inline(always)]
    fn step(&mut self, weights: &mut [f32], gradient: &[f32], rate: f32, decay: f32) {
        self.0.resize(weights.len(), [0.0; 2]);
        for ((weight, &slope), [mean, square]) in weights.iter_mut().zip(gradient).zip(&mut self.0) {
            // The small terms keep unused weights clear of the slow subnormal numbers.
            *mean = 0.9 * *mean + 0.1 * slope + 1e-20;
            *square = 0.995 * *square + 0.005 * slope * slope + 1e-20;
            let moved = *weight - rate * (*mean / (square.sqrt() + 0.05) + decay * *weight);
            *weight = moved.clamp(-7.9, 7.9);
        }
    }
}

struct Trainer {
    model: Model,
    families: Vec<[f32; CHANNELS]>,
    family_of: Vec<usize>,
    /// One for each part of the model, and one for the families.
    optimisers: [Adam; 6],
    steps: u32,
    samples: Samples,
    lambda: f32,
    random: fastrand::Rng,
}

impl Trainer {
    fn new(mut random: fastrand::Rng, lambda: f32) -> Trainer {
        let (mut model, mut families) = (Model::zero(), vec![[0.0; CHANNELS]; FAMILIES]);
        let [_, _, hidden, value, policy] = model.parts();
        for weight in [families.as_flattened_mut(), hidden, value, policy].into_iter().flatten() {
            *weight = 0.4 * (random.f32() - 0.5);
        }
        let (family_of, optimisers) = (Pattern::learned().map(family).collect(), [(); 6].map(|()| Adam(Vec::new())));
        let mut trainer =
            Trainer { model, families, family_of, optimisers, steps: 0, samples: Samples::new(), lambda, random };
        trainer.add_families(1.0);
        trainer
    }

    /// Measures the losses on these games, and with a `rate` learns from them.
    fn pass(&mut self, games: &[Game], rate: Option<f32>, losses: &mut Losses) {
        self.samples.clear();
        games.iter().for_each(|game| self.samples.add_game(game, self.lambda, &mut self.random));
        let mut order = std::mem::take(&mut self.samples.samples);
        self.random.shuffle(&mut order);
        let (mut gradient, mut scratch) = (Model::zero(), Scratch::default());
        for batch in order.chunks(BATCH) {
            CpuPath::detect().run(
                #[inline(always)]
                || {
                    for sample in batch {
                        self.model.learn(&self.samples, sample, &mut gradient, losses, &mut scratch);
                    }
                    if let Some(rate) = rate {
                        self.step(&mut gradient, rate);
                    }
                },
            );
        }
    }

    #[inline(always)]
    fn step(&mut self, gradient: &mut Model, rate: f32) {
        const WARM_UP_STEPS: u32 = 50;
        /// For each part of the model: its share of the rate, and its pull towards zero.
        const TUNING: [(f32, f32); 5] = [(0.5, 0.1), (1.0, 0.0), (0.5, 0.01), (0.5, 0.01), (0.5, 0.01)];
        self.steps = WARM_UP_STEPS.min(self.steps + 1);
        let rate = rate * self.steps as f32 / WARM_UP_STEPS as f32;
        let mut family_gradient = [[0.0; CHANNELS]; FAMILIES];
        for (&family, slopes) in self.family_of.iter().zip(&gradient.patterns) {
            add_scaled(&mut family_gradient[family], slopes, 1.0);
        }
        self.add_families(-1.0);
        self.optimisers[5].step(self.families.as_flattened_mut(), family_gradient.as_flattened(), rate, 0.0);
        for (part, (weights, slopes)) in self.model.parts().into_iter().zip(gradient.parts()).enumerate() {
            self.optimisers[part].step(weights, slopes, rate * TUNING[part].0, TUNING[part].1);
            slopes.fill(0.0);
        }
        self.model.thresholds.iter_mut().for_each(|threshold| *threshold = threshold.max(0.0));
        self.add_families(1.0);
    }

    #[inline(always)]
    fn add_families(&mut self, factor: f32) {
        for (weights, &family) in self.model.patterns.iter_mut().zip(&self.family_of) {
            add_scaled(weights, &self.families[family], factor);
        }
    }
}

/// By the most stones in a window, the windows with so many, and those with one fewer.
fn family(pattern: Pattern) -> usize {
    let most = pattern.windows().max().unwrap_or(0);
    let with = |stones: u32| pattern.windows().filter(|&count| count == stones).count();
    (most as usize * 7 + with(most)) * 4 + with(most - 1).min(3)
}
