//! The training loop: mini-batch gradient descent over one epoch, and the loss on the validation set.
//!
//! A mini-batch is a fixed number of micro-batches, whose gradients are computed in parallel and summed in a fixed
//! order. So the weights do not depend on the number of cores.

use std::ops::Range;

use indicatif::ProgressBar;

use super::adam::WARM_UP_STEPS;
use super::model::{LossTotals, Trainable};
use super::optimiser::{Optimiser, Schedule};
use super::parameters::{Gradient, Parameters};
use crate::search::pool;

/// Samples are made and shuffled a chunk of games at a time, to bound memory. A chunk has about this many mini-batches.
const BATCHES_PER_CHUNK: usize = 32;
/// Unless `--lanes` is given, a small data set gets smaller mini-batches, so that an epoch has about this many steps.
const MIN_STEPS_PER_EPOCH: usize = 500;

/// Computes one micro-batch of each mini-batch. Only one thread uses it at a time.
struct Worker<M: Trainable> {
    /// The samples of this worker's share of the current chunk of games, and their number.
    samples: Option<(M::Samples, usize)>,
    gradient: Gradient,
    losses: LossTotals,
}

pub struct Trainer<M: Trainable> {
    pub model: M,
    pub parameters: Parameters,
    pub optimiser: Optimiser,
    workers: Vec<Worker<M>>,
    pub games_per_chunk: usize,
    threads: usize,
}

impl<M: Trainable> Trainer<M> {
    /// `micro_batches` is the number of micro-batches in a mini-batch (`--lanes`). If it is `None`, the number follows
    /// from the amount of data.
    pub fn new(
        model: M,
        parameters: Parameters,
        games: &[&M::Game],
        micro_batches: Option<u16>,
        threads: usize,
    ) -> Trainer<M> {
        let samples: usize = games.iter().map(|game| M::sample_count(game)).sum();
        let count = micro_batches
            .map_or((samples / M::MICRO_BATCH_SIZE / MIN_STEPS_PER_EPOCH).clamp(1, M::MAX_MICRO_BATCHES), usize::from);
        let worker = |_| Worker { samples: None, gradient: Gradient::new(&parameters), losses: LossTotals::default() };
        Trainer {
            optimiser: Optimiser::new(&parameters, model.parameter_groups()),
            workers: (0..count).map(worker).collect(),
            games_per_chunk: (BATCHES_PER_CHUNK * count * M::MICRO_BATCH_SIZE * games.len()).div_ceil(samples.max(1)),
            threads,
            model,
            parameters,
        }
    }

    pub fn micro_batches(&self) -> usize {
        self.workers.len()
    }

    /// Trains for the epoch numbered `epochs.start`, and returns the training losses. After a warm-up in epoch 0, the
    /// learning rate decays linearly, to 0 after `epochs.end` epochs.
    pub fn epoch(
        &mut self,
        games: &[&M::Game],
        epochs: Range<u32>,
        random: &mut fastrand::Rng,
        progress: &ProgressBar,
    ) -> LossTotals {
        let mut games = games.to_vec();
        random.shuffle(&mut games);
        self.optimiser.start_epoch();
        let (mut epoch_done, mut warm_up_steps) = (0.0, if epochs.start == 0 { 0.0 } else { WARM_UP_STEPS });
        for chunk in games.chunks(self.games_per_chunk) {
            let batches = self.distribute_samples(chunk, random);
            let epoch_fraction = chunk.len() as f64 / games.len() as f64 / batches as f64;
            for batch in 0..batches {
                self.model.prepare(&self.parameters);
                Self::compute_gradients(
                    &self.model,
                    &self.parameters,
                    &mut self.workers,
                    (batch, batches),
                    self.threads,
                );
                warm_up_steps = f32::min(warm_up_steps + 1.0, WARM_UP_STEPS);
                let remaining = 1.0 - (f64::from(epochs.start) + epoch_done) / f64::from(epochs.end);
                let schedule = Schedule {
                    rate_factor: remaining as f32 * warm_up_steps / WARM_UP_STEPS,
                    epoch_fraction: epoch_fraction as f32,
                };
                let gradients: Vec<&Gradient> = self.workers.iter().map(|worker| &worker.gradient).collect();
                self.optimiser.step(&mut self.parameters, &gradients, schedule, self.threads);
                epoch_done += epoch_fraction;
            }
            progress.inc(chunk.len() as u64);
        }
        self.take_losses()
    }

    /// The losses of the quantised network on `games`.
    pub fn validate(&mut self, games: &[&M::Game]) -> LossTotals {
        let (quantised, random) = (self.model.quantised(&self.parameters), &mut fastrand::Rng::with_seed(0));
        self.model.prepare(&quantised);
        for chunk in games.chunks(self.games_per_chunk) {
            let batches = self.distribute_samples(chunk, random);
            (0..batches).for_each(|batch| {
                Self::compute_gradients(&self.model, &quantised, &mut self.workers, (batch, batches), self.threads)
            });
        }
        self.take_losses()
    }

    /// Gives each worker the samples of its share of `games`, and returns how many mini-batches they make.
    fn distribute_samples(&mut self, games: &[&M::Game], random: &mut fastrand::Rng) -> usize {
        let count = self.workers.len();
        let share = |index: usize| &games[games.len() * index / count..games.len() * (index + 1) / count];
        let jobs = self.workers.iter_mut().enumerate().map(|(index, worker)| (worker, share(index), random.fork()));
        pool::for_each_parallel(self.threads, jobs, |(worker, games, mut random)| {
            // The old samples are freed first, so that the new ones reuse their memory.
            worker.samples = None;
            worker.samples = Some(self.model.samples(games, &mut random));
        });
        let samples: usize = self.workers.iter().filter_map(|worker| Some(worker.samples.as_ref()?.1)).sum();
        samples.div_ceil(count * M::MICRO_BATCH_SIZE).max(1)
    }

    /// Computes each worker's gradient for part number `batch` of its samples, which are split into `batches` equal
    /// parts.
    fn compute_gradients(
        model: &M,
        parameters: &Parameters,
        workers: &mut [Worker<M>],
        (batch, batches): (usize, usize),
        threads: usize,
    ) {
        pool::for_each_parallel(threads, workers.iter_mut(), |Worker { samples, gradient, losses }| {
            gradient.clear();
            if let Some((samples, count)) = samples {
                let range = *count * batch / batches..*count * (batch + 1) / batches;
                *losses = losses.merged(model.accumulate_gradient(parameters, samples, range, gradient));
            }
        });
    }

    fn take_losses(&mut self) -> LossTotals {
        self.workers
            .iter_mut()
            .map(|worker| std::mem::take(&mut worker.losses))
            .fold(LossTotals::default(), LossTotals::merged)
    }
}
