//! Reversi's stages of `train reversi improve`.

use std::path::Path;

use anyhow::ensure;

use super::fit::{self, Architecture};
use super::flags::Hyperparameters;
use super::{calibrate, selfplay};
use crate::app::train::batches::BatchArguments;
use crate::app::train::files;
use crate::app::train::improve::{self, Pipeline};
use crate::base::GameKind;
use crate::base::datafile::DataFormat;
use crate::game::Game;
use crate::reversi::Player;
use crate::reversi::eval::layout::SizeFamily;
use crate::reversi::eval::network::Network;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pub improve: improve::Arguments,
    #[command(flatten)]
    play: selfplay::SelfPlayOptions,
    #[command(flatten)]
    hyperparameters: Hyperparameters,
    #[command(flatten)]
    calibration: calibrate::CalibrationOptions,
}

impl Pipeline for Arguments {
    const WEIGHTS: DataFormat = Network::FORMAT;

    fn boards(&self) -> anyhow::Result<Vec<Game>> {
        Ok(self.play.size.iter().map(|&size| Game::new(GameKind::Reversi, size)).collect::<Result<_, _>>()?)
    }

    fn weights_file(&self, from: Option<&Path>) -> anyhow::Result<Vec<u8>> {
        let built_in = || Ok(Player::default().data.network(SizeFamily::of(self.play.size[0])).clone());
        let network = from.map_or_else(built_in, |path| files::read(path, Network::read))?;
        for &size in &self.play.size {
            ensure!(
                SizeFamily::of(size) == network.dimensions.family,
                "the weights do not play on size {size}; see --size"
            );
        }
        Ok(network.encode()?)
    }

    fn selfplay(&self, batches: &BatchArguments, weights: &Path) -> anyhow::Result<()> {
        self.play.generate(batches, &[weights.to_owned()])
    }

    fn fit(&self, arguments: &crate::app::train::fit::Arguments) -> anyhow::Result<()> {
        fit::fit(arguments, self.hyperparameters, Architecture::default())
    }

    fn calibrate(&self, games: &Path, weights: &Path, threads: usize) -> anyhow::Result<()> {
        self.calibration.calibrate(&[games.to_owned()], weights, 1, threads)
    }
}
