//! Fits a network to self-play games by stochastic gradient descent.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;

use super::checkpoint::Checkpoint;
use super::games::{self, Game};
use super::model::{Model, Rates};
use super::samples::{Sample, Sampler};
use super::{read_file, write_file};
use crate::batch::messages::progress_bar;
use crate::reversi::eval::inputs::Inputs;
use crate::reversi::eval::layout::{Family, VIEWS};
use crate::reversi::eval::network::{Network, OUTPUT_ONE, ROW_ONE};
use crate::reversi::eval::{OUTPUT_DISCS, census};
use crate::search::{CpuPath, prefetch};
use crate::train::ahead::prepare_ahead;

/// About so many positions are shuffled together.
const POSITIONS_PER_ROUND: usize = 60_000;
/// One game in so many is kept out of the fit, to measure it.
const VALIDATION_SHARE: usize = 50;
/// The heads learn from every position, so they take shorter steps than the rows.
const HEAD_RATE: f32 = 0.12;
/// The pull of all rows to zero, in each epoch.
const SHRINKAGE: f32 = 4.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files that `selfplay` wrote, all for sizes that share a network.
    #[arg(required = true, value_name = "GAMES")]
    games: Vec<PathBuf>,
    /// The weights file. Until it is written, FILE.checkpoint lets an interrupted fit go on.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Start from these weights, and keep their calibration [default: start from nothing].
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Passes over the games.
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// The learning rate at the start. It falls evenly to 0.
    #[arg(long, default_value_t = 0.02, value_parser = parse_fraction)]
    rate: f32,
    /// The share of a label that comes from later in the game.
    #[arg(long, value_name = "LAMBDA", default_value_t = 0.85, value_parser = parse_fraction)]
    foresight: f32,
    /// Add this much of a rule of thumb on mobility to the labels, to start a wide network off.
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = parse_fraction)]
    hint: f32,
    /// Seeds the first weights and the order of the games.
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn parse_fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number| (0.0..=1.0).contains(number)).ok_or("expected a number from 0 to 1")
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let Arguments { epochs, rate, foresight, hint, seed, .. } = *arguments;
    let mut random = fastrand::Rng::with_seed(seed);
    let start = arguments.from.as_deref().map(|path| read_file(path, Network::read)).transpose()?;
    let mut games = games::read_files(&arguments.games)?;
    let family = shared_family(&games, start.as_ref())?;
    random.shuffle(&mut games);
    let (held_out, games) = games.split_at(games.len().div_ceil(VALIDATION_SHARE));
    let sampler = Sampler::new(family, foresight, hint);
    let validation = sampler.samples(held_out, &mut random);

    let area: usize = games.iter().map(|game| game.size * game.size).sum();
    let games_per_round = (POSITIONS_PER_ROUND * games.len()).div_ceil(area);
    let mut counter = RowCounter::new(family);
    games.chunks(games_per_round).take(30).for_each(|round| counter.count(&sampler.samples(round, &mut random)));
    let mut model = match &start {
        Some(network) => Model::from_network(network),
        None => Model::random(family, |row| counter.share(row) > 2e-3, &mut random),
    };
    let flags = format!("{epochs} {rate} {foresight} {hint} {seed}");
    let checkpoint = Checkpoint::new(&arguments.out, &flags, games, &mut model);
    let finished = checkpoint.restore(&mut model)?;

    let rounds = epochs.saturating_sub(finished) as usize * games.len().div_ceil(games_per_round);
    let (row_rates, progress) = (counter.rates(family, area as f32), progress_bar(Some(rounds), "rounds"));
    let descent = Descent { arguments, games, games_per_round, sampler, row_rates, progress };
    for epoch in finished..epochs {
        let fit_error = descent.epoch(&mut model, epoch)?;
        let error = validation_error(&model.to_network(), &validation);
        descent.progress.suspend(|| {
            writeln!(io::stdout(), "epoch={} fit_error={fit_error:.3} validation_error={error:.3}", epoch + 1)
        })?;
        if epoch + 1 < epochs {
            checkpoint.save(&mut model, epoch + 1)?;
        }
    }
    descent.progress.finish_and_clear();
    let mut network = model.to_network();
    network.spreads = start.map_or(network.spreads, |start| start.spreads);
    write_file(&arguments.out, &network.encode())?;
    checkpoint.remove();
    Ok(())
}

fn shared_family(games: &[Game], start: Option<&Network>) -> anyhow::Result<Family> {
    ensure!(games.len() >= 2, "a fit needs at least two games");
    let family = start.map_or(Family::of(games[0].size), |network| network.family);
    if let Some(stranger) = games.iter().find(|game| Family::of(game.size) != family) {
        anyhow::bail!("games on size {} do not share a network with size {}", stranger.size, family.smallest_size());
    }
    Ok(family)
}

struct Descent<'a> {
    arguments: &'a Arguments,
    games: &'a [Game],
    games_per_round: usize,
    sampler: Sampler,
    row_rates: Vec<(f32, f32)>,
    progress: indicatif::ProgressBar,
}

impl Descent<'_> {
    /// Returns the error on its last round.
    fn epoch(&self, model: &mut Model, epoch: u32) -> anyhow::Result<f64> {
        let mut random = fastrand::Rng::with_seed(self.arguments.seed ^ u64::from(epoch + 1) << 32);
        let mut order: Vec<&Game> = self.games.iter().collect();
        random.shuffle(&mut order);
        let rounds: Vec<_> = order.chunks(self.games_per_round).map(|games| (games, random.u64(..))).collect();
        let prepare = |round: usize| {
            let (games, seed) = rounds[round];
            self.sampler.samples(games.iter().copied(), &mut fastrand::Rng::with_seed(seed))
        };
        let mut error = 0.0;
        prepare_ahead(rounds.len(), prepare, |round, samples| {
            let done = (epoch as f32 + round as f32 / rounds.len() as f32) / self.arguments.epochs as f32;
            let rates = Rates { overall: self.arguments.rate * (1.0 - done), heads: HEAD_RATE, rows: &self.row_rates };
            error = learn(model, &samples, &rates, &mut random);
            self.progress.inc(1);
        })?;
        ensure!(error.is_finite(), "the fit diverged; try a lower --rate");
        Ok(error)
    }
}

/// One pass in random order. Returns the root mean square error, in discs on 8×8.
fn learn(model: &mut Model, samples: &[Sample], rates: &Rates<'_>, random: &mut fastrand::Rng) -> f64 {
    let mut order: Vec<&Sample> = samples.iter().collect();
    random.shuffle(&mut order);
    let mut squares = 0.0;
    CpuPath::detect().run(
        #[inline(always)]
        || {
            for (index, (inputs, target)) in order.iter().enumerate() {
                if let Some(&[next, _, _, later]) = order.get(index + 1..index + 5) {
                    model.prefetch(&next.0, rates);
                    (0..VIEWS).for_each(|view| prefetch(&later.0.view(view)[0][0]));
                    prefetch(&later.0.view(0)[1][0]);
                    prefetch(&later.1);
                }
                squares += f64::from(model.learn(inputs, *target, rates)).powi(2);
            }
        },
    );
    in_discs(squares, samples.len())
}

/// The same error for the rounded network, as the engine computes it.
fn validation_error(network: &Network, samples: &[Sample]) -> f64 {
    let output = |inputs: &Inputs| f64::from(network.forward(inputs)) / f64::from(ROW_ONE * OUTPUT_ONE);
    in_discs(samples.iter().map(|(inputs, target)| (output(inputs) - f64::from(*target)).powi(2)).sum(), samples.len())
}

fn in_discs(squares: f64, count: usize) -> f64 {
    (squares / count.max(1) as f64).sqrt() * f64::from(OUTPUT_DISCS)
}

/// How often each row is selected.
struct RowCounter {
    counts: Vec<u32>,
    positions: usize,
}

impl RowCounter {
    fn new(family: Family) -> RowCounter {
        RowCounter { counts: vec![0; family.rows()], positions: 0 }
    }

    fn count(&mut self, samples: &[Sample]) {
        for (inputs, _) in samples {
            for &row in (0..VIEWS).flat_map(|view| inputs.view(view)).flatten().chain(inputs.shared()) {
                self.counts[row as usize] += 1;
            }
        }
        self.positions += samples.len();
    }

    /// Selections per position.
    fn share(&self, row: usize) -> f32 {
        (self.counts[row] as f32 + 0.5) / self.positions.max(1) as f32
    }

    /// A rare row takes longer steps, to learn at all, and shrinks more with each, so that it
    /// stays near zero unless its few positions agree.
    fn rates(&self, family: Family, positions: f32) -> Vec<(f32, f32)> {
        let paces = if family == Family::Wide { census::paces() } else { Vec::new() };
        let rate = |row: usize| {
            let share = self.share(row);
            let rate = (0.003 / (share + 6e-5)).sqrt() * paces.get(row).unwrap_or(&1.0);
            (rate, (rate * SHRINKAGE / (share * positions)).min(1.0))
        };
        (0..self.counts.len()).map(rate).collect()
    }
}
