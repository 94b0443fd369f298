//! Fits a network to self-play games by stochastic gradient descent.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::games::{self, Game};
use super::model::{Model, Rates};
use super::{read_file, write_file};
use crate::base::datafile::{Fields, Format};
use crate::reversi::eval::hint::mobility_hint;
use crate::reversi::eval::inputs::{Inputs, inputs_along};
use crate::reversi::eval::layout::{Family, Layout, VIEWS};
use crate::reversi::eval::network::{Network, OUTPUT_ONE, ROW_ONE};
use crate::reversi::eval::{DISC, OUTPUT_DISCS, disc_scale};
use crate::search::{CpuPath, prefetch};
use crate::tools::messages::progress_bar;

/// A `u32` that stands for the run's games and flags, a `u32` of finished epochs, and the model.
const CHECKPOINT: Format = Format { name: "reversi checkpoint", version: 1 };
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

/// A position, and its label in the network's unit.
type Sample = (Inputs, f32);

struct Sampler {
    family: Family,
    layouts: Vec<Layout>,
    foresight: f32,
    hint: f32,
}

impl Sampler {
    fn samples<'a>(
        &self,
        games: impl IntoIterator<Item = &'a Game>,
        random: &mut fastrand::Rng,
        samples: &mut Vec<Sample>,
    ) {
        samples.clear();
        for game in games {
            let layout = &self.layouts[(game.size - self.family.smallest_size()) / 2];
            let unit = (OUTPUT_DISCS * disc_scale((game.size * game.size) as i32)) as f32 / DISC as f32;
            // The four views share the turns of the board, which leaves its mirror image to be shown.
            let positions = game.positions(random.bool());
            let hint = |position| if self.hint > 0.0 { self.hint * mobility_hint(position) } else { 0.0 };
            let labels = game
                .targets(self.foresight)
                .into_iter()
                .zip(&positions)
                .map(|(target, position)| Some((target? + hint(position)) / unit));
            samples.extend(
                inputs_along(layout, &positions)
                    .into_iter()
                    .zip(labels)
                    .filter_map(|(inputs, label)| Some((inputs, label?))),
            );
        }
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let mut random = fastrand::Rng::with_seed(arguments.seed);
    let start = arguments.from.as_deref().map(|path| read_file(path, Network::FORMAT, Network::decode)).transpose()?;
    let mut games = games::read_files(&arguments.games)?;
    ensure!(games.len() >= 2, "a fit needs at least two games");
    let family = start.as_ref().map_or(Family::of(games[0].size), |network| network.family);
    if let Some(stranger) = games.iter().find(|game| Family::of(game.size) != family) {
        anyhow::bail!("games on size {} do not share a network with size {}", stranger.size, family.smallest_size());
    }
    random.shuffle(&mut games);
    let (held_out, games) = games.split_at(games.len().div_ceil(VALIDATION_SHARE));
    let sampler = Sampler {
        family,
        layouts: family.sizes().map(Layout::new).collect(),
        foresight: arguments.foresight,
        hint: arguments.hint,
    };
    let (mut validation, mut samples) = (Vec::new(), Vec::new());
    sampler.samples(held_out, &mut random, &mut validation);

    let area: usize = games.iter().map(|game| game.size * game.size).sum();
    let games_per_round = (POSITIONS_PER_ROUND * games.len()).div_ceil(area);
    let mut counter = RowCounter::new(family);
    for round in games.chunks(games_per_round).take(30) {
        sampler.samples(round, &mut random, &mut samples);
        counter.count(&samples);
    }
    let row_rates = counter.rates(area as f32);
    let mut model = match &start {
        Some(network) => Model::from_network(network),
        None => Model::random(family, |row| counter.share(row) > 2e-3, &mut random),
    };
    let checkpoint = Checkpoint::new(arguments, games, &mut model);
    let finished = checkpoint.restore(&mut model)?;

    let rounds = games.len().div_ceil(games_per_round);
    let progress = progress_bar(Some(arguments.epochs.saturating_sub(finished) as usize * rounds), "rounds");
    for epoch in finished..arguments.epochs {
        let mut random = fastrand::Rng::with_seed(arguments.seed ^ u64::from(epoch + 1) << 32);
        let mut order: Vec<&Game> = games.iter().collect();
        random.shuffle(&mut order);
        let mut fit_error = 0.0;
        for (round, games) in order.chunks(games_per_round).enumerate() {
            sampler.samples(games.iter().copied(), &mut random, &mut samples);
            let done = (epoch as f32 + round as f32 / rounds as f32) / arguments.epochs as f32;
            let rates = Rates { overall: arguments.rate * (1.0 - done), heads: HEAD_RATE, rows: &row_rates };
            fit_error = learn(&mut model, &samples, &rates, &mut random);
            progress.inc(1);
        }
        ensure!(fit_error.is_finite(), "the fit diverged; try a lower --rate");
        let error = validation_error(&model.to_network(), &validation);
        progress.suspend(|| {
            writeln!(io::stdout(), "epoch={} fit_error={fit_error:.3} validation_error={error:.3}", epoch + 1)
        })?;
        if epoch + 1 < arguments.epochs {
            checkpoint.save(&mut model, epoch + 1)?;
        }
    }
    progress.finish_and_clear();
    let mut network = model.to_network();
    network.spreads = start.map_or(network.spreads, |start| start.spreads);
    write_file(&arguments.out, &network.encode())?;
    // It is not there after a single epoch.
    fs::remove_file(&checkpoint.path).ok();
    Ok(())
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
            for &row in (0..VIEWS).flat_map(|view| inputs.view(view)).flatten().chain(&inputs.shared) {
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
    fn rates(&self, positions: f32) -> Vec<(f32, f32)> {
        let rate = |row| {
            let share = self.share(row);
            let rate = (0.003 / (share + 6e-5)).sqrt();
            (rate, (rate * SHRINKAGE / (share * positions)).min(1.0))
        };
        (0..self.counts.len()).map(rate).collect()
    }
}

struct Checkpoint {
    path: PathBuf,
    signature: u32,
}

impl Checkpoint {
    fn new(arguments: &Arguments, games: &[Game], start: &mut Model) -> Checkpoint {
        let mut path = arguments.out.clone().into_os_string();
        path.push(".checkpoint");
        let Arguments { epochs, rate, foresight, hint, seed, .. } = arguments;
        let mut run = format!("{epochs} {rate} {foresight} {hint} {seed} {}", games.len()).into_bytes();
        games.iter().take(1000).for_each(|game| game.write(&mut run));
        run.extend(start.parameters().step_by(101).flat_map(|weight| weight.to_le_bytes()));
        Checkpoint { path: path.into(), signature: crc32fast::hash(&run) }
    }

    fn save(&self, model: &mut Model, epochs: u32) -> anyhow::Result<()> {
        let mut payload = [self.signature.to_le_bytes(), epochs.to_le_bytes()].concat();
        model.parameters().for_each(|weight| payload.extend(weight.to_le_bytes()));
        write_file(&self.path, &CHECKPOINT.encode_unpacked(&payload))
    }

    /// Returns the number of epochs that an earlier run finished.
    fn restore(&self, model: &mut Model) -> anyhow::Result<u32> {
        if !self.path.exists() {
            return Ok(0);
        }
        let payload = read_file(&self.path, CHECKPOINT, |payload| Ok(payload.to_vec()))?;
        let mut fields = Fields::new(&payload);
        let mut restore = || {
            ensure!(
                fields.u32()? == self.signature,
                "belongs to a fit with other games or flags; remove it to start anew"
            );
            let epochs = fields.u32()?;
            for weight in model.parameters() {
                *weight = f32::from_bits(fields.u32()?);
            }
            Ok(epochs)
        };
        restore().with_context(|| self.path.display().to_string())
    }
}
