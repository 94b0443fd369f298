//! Trains either game's network on self-play games. The game supplies a [`Trainable`] model.

mod adam;
mod checkpoint;
pub mod floats;
mod matrix;
mod model;
mod optimiser;
mod parameters;
mod soap;
mod trainer;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::ensure;

use super::files;
use crate::app::batch::cores;
use crate::app::batch::messages::progress_bar;
use crate::record::OutputFile;
pub use adam::AdamSettings;
use checkpoint::Checkpoint;
pub use model::{FloatReader, LossTotals, Trainable};
pub use optimiser::ParameterGroups;
pub use parameters::{Gradient, Parameters};
use trainer::Trainer;

/// One game in this many goes to the validation set.
const GAMES_PER_VALIDATION_GAME: usize = 50;
/// The validation set has at most this many times `Trainer::games_per_chunk` games.
const MAX_VALIDATION_CHUNKS: usize = 8;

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
    /// Start from these weights, and in Reversi keep their calibration [default: random weights].
    #[arg(long, value_name = "FILE")]
    pub from: Option<PathBuf>,
    #[command(flatten)]
    pub descent: DescentOptions,
    /// Seeds the initial weights and the order of the games.
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// The cores to use; any number gives the same weights [default: all].
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct DescentOptions {
    /// Passes over the games [default: 2 for Reversi, 4 for Connect6].
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub epochs: Option<u32>,
    /// Micro-batches of 256 samples in a mini-batch, and so the most cores that a fit can use [default: up to 16 for
    /// Reversi, up to 4 for Connect6].
    #[arg(long = "lanes", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    micro_batches: Option<u16>,
}

impl Arguments {
    pub fn threads(&self) -> usize {
        self.threads.map_or_else(cores, NonZeroUsize::get)
    }

    fn weights<M: Trainable>(&self) -> OutputFile {
        files::target(&self.out, M::WEIGHTS, self.force)
    }

    fn checkpoint<M: Trainable>(&self) -> OutputFile {
        files::target(&crate::system::files::checkpoint_of(&self.out), M::CHECKPOINT, self.force)
    }

    /// Refuses an unusable `--out` or checkpoint path before any work is done.
    pub fn check_files<M: Trainable>(&self) -> anyhow::Result<()> {
        let inputs = || self.games.iter().chain(&self.from);
        files::check_output(&self.weights::<M>(), inputs())?;
        let checkpoint = self.checkpoint::<M>();
        if checkpoint.path().exists() { files::check_output(&checkpoint, inputs()) } else { Ok(()) }
    }

    /// Trains `parameters`, resuming from a checkpoint if there is one, and writes the weights file. `settings` is a
    /// text that lists the model's dimensions and hyperparameters, so that a checkpoint made with others is refused.
    pub fn fit<M: Trainable>(
        &self,
        model: M,
        parameters: Parameters,
        games: &[M::Game],
        default_epochs: u32,
        settings: &str,
    ) -> anyhow::Result<()> {
        ensure!(games.len() >= 2, "the training files hold {} games; at least 2 are needed", games.len());
        let epochs = self.descent.epochs.unwrap_or(default_epochs);
        let mut games: Vec<&M::Game> = games.iter().collect();
        fastrand::Rng::with_seed(self.seed).shuffle(&mut games);
        let mut trainer = Trainer::new(model, parameters, &games, self.descent.micro_batches, self.threads());
        let validation =
            games.len().div_ceil(GAMES_PER_VALIDATION_GAME).min(MAX_VALIDATION_CHUNKS * trainer.games_per_chunk);
        let (validation, games) = games.split_at(validation);

        // The checksum of these bytes identifies the fit in its checkpoint. Changing them would make existing
        // checkpoints unusable.
        let mut signed_bytes =
            format!("{settings} {epochs} {} {} {}", trainer.micro_batches(), self.seed, games.len()).into_bytes();
        games.iter().take(1000).for_each(|game| M::write_game(game, &mut signed_bytes));
        signed_bytes.extend(trainer.parameters.dense.iter().flat_map(|weight| weight.to_le_bytes()));
        let checkpoint = Checkpoint { target: self.checkpoint::<M>(), signature: crc32fast::hash(&signed_bytes) };
        let finished = checkpoint.restore(&trainer.model, &mut trainer.parameters, &mut trainer.optimiser)?;

        trainer.parameters.quantise_rows();

        let progress = progress_bar(Some(epochs.saturating_sub(finished) as usize * games.len()), "games");
        for epoch in finished..epochs {
            let random = &mut fastrand::Rng::with_seed(self.seed ^ u64::from(epoch + 1) << 32);
            let training = trainer.epoch(games, epoch..epochs, random, &progress);
            ensure!(training.mean(0).is_finite(), "the fit diverged; try a lower --rate");
            if epoch + 1 < epochs {
                checkpoint.save::<M>(&mut trainer.parameters, &mut trainer.optimiser, epoch + 1)?;
            }
            let report = M::report(training, trainer.validate(validation));
            progress.suspend(|| writeln!(io::stdout(), "epoch={} {report}", epoch + 1))?;
        }
        progress.finish_and_clear();
        files::write(&self.weights::<M>(), trainer.model.encode(&trainer.parameters))?;
        checkpoint.remove();
        Ok(())
    }
}
