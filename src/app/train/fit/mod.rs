//! Fits either game's network to self-play games. The game supplies a [`Model`].
//!
//! A batch is cut into lanes of a fixed length, which run side by side, so the weights do not depend
//! on the number of cores.

mod checkpoint;
pub mod floats;
mod matrix;
mod optimiser;
mod parameters;
mod soap;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::ensure;
use indicatif::ProgressBar;

use super::files;
use crate::app::batch::messages::progress_bar;
use crate::app::batch::{cores, pool};
use crate::base::datafile::{DataError, Format};
use crate::record::Target;
use checkpoint::Checkpoint;
use optimiser::{Optimiser, Schedule, WARM_UP_STEPS};
pub use optimiser::{Pace, Paces};
pub use parameters::{Gradient, Parameters};

/// One game in so many is kept out of the fit, to measure it; but no more than so many rounds' worth.
const HELD_OUT: (usize, usize) = (50, 8);
/// The samples of about so many batches are shuffled together, as one round.
const BATCHES_PER_ROUND: usize = 32;

pub trait Model: Sync {
    type Game: Sync;
    /// A list of samples, in random order.
    type Samples: Send + Sync;
    const WEIGHTS: Format;
    const CHECKPOINT: Format;
    /// The samples in a lane, and the usual number of lanes in a batch.
    const LANES: (usize, usize);

    fn paces(&self) -> Paces;
    /// About how many samples the game gives.
    fn weight(game: &Self::Game) -> usize;
    fn write_game(game: &Self::Game, bytes: &mut Vec<u8>);
    fn samples(&self, games: &[&Self::Game], random: &mut fastrand::Rng) -> (Self::Samples, usize);
    /// Derives what `learn` needs from parameters that have changed.
    fn prepare(&mut self, _parameters: &Parameters) {}
    /// Measures the losses on some samples, and adds their slopes to the gradient.
    fn learn(
        &self,
        parameters: &Parameters,
        samples: &Self::Samples,
        range: Range<usize>,
        gradient: &mut Gradient,
    ) -> Losses;
    /// The parameters as the engine will have them.
    fn rounded(&self, parameters: &Parameters) -> Parameters;
    fn encode(&self, parameters: &Parameters) -> Result<Vec<u8>, DataError>;
    /// The keys and values that follow an epoch's number.
    fn report(fitted: Losses, held_out: Losses) -> String;
    /// Reads the parameters from a checkpoint of an earlier version.
    fn migrate(&self, _version: u32, _next: Numbers<'_>, _parameters: &mut Parameters) -> Result<(), DataError> {
        Err(DataError::Damaged("it is of no known version"))
    }
}

pub type Numbers<'a> = &'a mut dyn FnMut() -> Result<f32, DataError>;

/// For each of up to two outputs: the sum of its losses, and their number.
#[derive(Clone, Copy, Default)]
pub struct Losses([(f64, u64); 2]);

impl Losses {
    #[inline(always)]
    pub fn add(&mut self, output: usize, loss: f32) {
        self.0[output] = (self.0[output].0 + f64::from(loss), self.0[output].1 + 1);
    }

    pub fn mean(&self, output: usize) -> f64 {
        self.0[output].0 / self.0[output].1.max(1) as f64
    }

    fn merged(self, other: Losses) -> Losses {
        Losses([0, 1].map(|output| (self.0[output].0 + other.0[output].0, self.0[output].1 + other.0[output].1)))
    }
}

#[derive(clap::Args)]
#[group(id = "fit")]
pub struct Arguments {
    /// Files that `selfplay` wrote.
    #[arg(required = true, value_name = "GAMES")]
    pub games: Vec<PathBuf>,
    /// The weights file. Until it is written, FILE.checkpoint lets an interrupted fit go on.
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Replace that file even if it holds games, or data of another kind.
    #[arg(long)]
    pub force: bool,
    /// Start from these weights, and keep their calibration [default: start from nothing].
    #[arg(long, value_name = "FILE")]
    pub from: Option<PathBuf>,
    #[command(flatten)]
    pub descent: Descent,
    /// Seeds the first weights and the order of the games.
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// The cores to use; any number gives the same weights [default: all].
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Descent {
    /// Passes over the games [default: 2 for Reversi, 4 for Connect6].
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub epochs: Option<u32>,
    /// The parts of a batch, which is as many cores as a fit can use [default: up to 16 for Reversi, 8 for Connect6].
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    lanes: Option<u16>,
}

impl Arguments {
    pub fn threads(&self) -> usize {
        self.threads.map_or_else(cores, NonZeroUsize::get)
    }

    fn weights<M: Model>(&self) -> Target {
        files::target(&self.out, M::WEIGHTS, self.force)
    }

    fn checkpoint<M: Model>(&self) -> Target {
        files::target(&checkpoint::path_for(&self.out), M::CHECKPOINT, self.force)
    }

    pub fn check_files<M: Model>(&self) -> anyhow::Result<()> {
        let inputs = || self.games.iter().chain(&self.from);
        files::check_output(&self.weights::<M>(), inputs())?;
        let checkpoint = self.checkpoint::<M>();
        if checkpoint.path().exists() { files::check_output(&checkpoint, inputs()) } else { Ok(()) }
    }

    /// `flags` are the model's own, which a resumed fit must share.
    pub fn fit<M: Model>(
        &self,
        model: M,
        parameters: Parameters,
        games: &[M::Game],
        epochs: u32,
        flags: &str,
    ) -> anyhow::Result<()> {
        ensure!(games.len() >= 2, "the training files hold {} games; at least 2 are needed", games.len());
        let epochs = self.descent.epochs.unwrap_or(epochs);
        let mut games: Vec<&M::Game> = games.iter().collect();
        fastrand::Rng::with_seed(self.seed).shuffle(&mut games);
        let mut fit = Fit::new(model, parameters, &games, self);
        let held_out = games.len().div_ceil(HELD_OUT.0).min(HELD_OUT.1 * fit.games_per_round);
        let (held_out, games) = games.split_at(held_out);

        let mut run = format!("{flags} {epochs} {} {} {}", fit.lanes.len(), self.seed, games.len()).into_bytes();
        games.iter().take(1000).for_each(|game| M::write_game(game, &mut run));
        run.extend(fit.parameters.dense.iter().flat_map(|weight| weight.to_le_bytes()));
        let checkpoint = Checkpoint { target: self.checkpoint::<M>(), signature: crc32fast::hash(&run) };
        let finished = checkpoint.restore(&fit.model, &mut fit.parameters, &mut fit.optimiser)?;

        fit.parameters.round_rows();

        let progress = progress_bar(Some(epochs.saturating_sub(finished) as usize * games.len()), "games");
        for epoch in finished..epochs {
            let random = &mut fastrand::Rng::with_seed(self.seed ^ u64::from(epoch + 1) << 32);
            let fitted = fit.epoch(games, epoch..epochs, random, &progress);
            ensure!(fitted.mean(0).is_finite(), "the fit diverged; try a lower --rate");
            if epoch + 1 < epochs {
                checkpoint.save::<M>(&mut fit.parameters, &mut fit.optimiser, epoch + 1)?;
            }
            let report = M::report(fitted, fit.measure(held_out));
            progress.suspend(|| writeln!(io::stdout(), "epoch={} {report}", epoch + 1))?;
        }
        progress.finish_and_clear();
        files::write(&self.weights::<M>(), fit.model.encode(&fit.parameters))?;
        checkpoint.remove();
        Ok(())
    }
}

struct Lane<M: Model> {
    samples: Option<(M::Samples, usize)>,
    gradient: Gradient,
    losses: Losses,
}

struct Fit<M: Model> {
    model: M,
    parameters: Parameters,
    optimiser: Optimiser,
    lanes: Vec<Lane<M>>,
    games_per_round: usize,
    threads: usize,
}

impl<M: Model> Fit<M> {
    fn new(model: M, parameters: Parameters, games: &[&M::Game], arguments: &Arguments) -> Fit<M> {
        let samples: usize = games.iter().map(|game| M::weight(game)).sum();
        // A small fit takes small batches, or it would end after a few steps.
        let lanes = arguments.descent.lanes.map_or((samples / M::LANES.0 / 500).clamp(1, M::LANES.1), usize::from);
        let lane = |_| Lane { samples: None, gradient: Gradient::new(&parameters), losses: Losses::default() };
        Fit {
            optimiser: Optimiser::new(&parameters, model.paces()),
            lanes: (0..lanes).map(lane).collect(),
            games_per_round: (BATCHES_PER_ROUND * lanes * M::LANES.0 * games.len()).div_ceil(samples.max(1)),
            threads: arguments.threads(),
            model,
            parameters,
        }
    }

    /// The first of `epochs`. The rates fall evenly, to 0 at the end of the last.
    fn epoch(
        &mut self,
        games: &[&M::Game],
        epochs: Range<u32>,
        random: &mut fastrand::Rng,
        progress: &ProgressBar,
    ) -> Losses {
        let mut games = games.to_vec();
        random.shuffle(&mut games);
        self.optimiser.start_epoch();
        let (mut done, mut steps) = (0.0, if epochs.start == 0 { 0.0 } else { WARM_UP_STEPS });
        for round in games.chunks(self.games_per_round) {
            let batches = self.deal(round, random);
            let share = round.len() as f64 / games.len() as f64 / batches as f64;
            for batch in 0..batches {
                self.model.prepare(&self.parameters);
                Self::learn(&self.model, &self.parameters, &mut self.lanes, (batch, batches), self.threads);
                steps = f32::min(steps + 1.0, WARM_UP_STEPS);
                let left = 1.0 - (f64::from(epochs.start) + done) / f64::from(epochs.end);
                let schedule = Schedule { rate: left as f32 * steps / WARM_UP_STEPS, share: share as f32 };
                let gradients: Vec<&Gradient> = self.lanes.iter().map(|lane| &lane.gradient).collect();
                self.optimiser.step(&mut self.parameters, &gradients, schedule, self.threads);
                done += share;
            }
            progress.inc(round.len() as u64);
        }
        self.take_losses()
    }

    fn measure(&mut self, games: &[&M::Game]) -> Losses {
        let (rounded, random) = (self.model.rounded(&self.parameters), &mut fastrand::Rng::with_seed(0));
        self.model.prepare(&rounded);
        for round in games.chunks(self.games_per_round) {
            let batches = self.deal(round, random);
            (0..batches)
                .for_each(|batch| Self::learn(&self.model, &rounded, &mut self.lanes, (batch, batches), self.threads));
        }
        self.take_losses()
    }

    /// Gives each lane the samples of its share of the games, and returns how many batches they make.
    fn deal(&mut self, games: &[&M::Game], random: &mut fastrand::Rng) -> usize {
        let count = self.lanes.len();
        let share = |index: usize| &games[games.len() * index / count..games.len() * (index + 1) / count];
        let jobs = self.lanes.iter_mut().enumerate().map(|(index, lane)| (lane, share(index), random.fork()));
        pool::share(self.threads, jobs.collect(), |(lane, games, mut random)| {
            // The old ones go first, so that their memory is used again.
            lane.samples = None;
            lane.samples = Some(self.model.samples(games, &mut random));
        });
        let samples: usize = self.lanes.iter().filter_map(|lane| Some(lane.samples.as_ref()?.1)).sum();
        samples.div_ceil(count * M::LANES.0).max(1)
    }

    fn learn(
        model: &M,
        parameters: &Parameters,
        lanes: &mut [Lane<M>],
        (batch, batches): (usize, usize),
        threads: usize,
    ) {
        pool::share(threads, lanes.iter_mut().collect(), |Lane { samples, gradient, losses }| {
            gradient.clear();
            if let Some((samples, count)) = samples {
                let range = *count * batch / batches..*count * (batch + 1) / batches;
                *losses = losses.merged(model.learn(parameters, samples, range, gradient));
            }
        });
    }

    fn take_losses(&mut self) -> Losses {
        self.lanes.iter_mut().map(|lane| std::mem::take(&mut lane.losses)).fold(Losses::default(), Losses::merged)
    }
}
