//! Connect6's stages of `train connect6 improve`.

use std::fs;
use std::path::Path;

use super::samples::TargetOptions;
use super::{fit, selfplay};
use crate::app::train::batches::BatchArguments;
use crate::app::train::files;
use crate::app::train::improve::{self, Pipeline};
use crate::base::GameKind;
use crate::base::datafile::DataFormat;
use crate::connect6::learning::weights::{WEIGHTS, Weights};
use crate::game::Game;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pub improve: improve::Arguments,
    #[command(flatten)]
    play: selfplay::SelfPlayOptions,
    #[command(flatten)]
    target_options: TargetOptions,
}

impl Pipeline for Arguments {
    const WEIGHTS: DataFormat = WEIGHTS;

    fn boards(&self) -> anyhow::Result<Vec<Game>> {
        Ok([19, 15].map(|size| Game::new(GameKind::Connect6, size)).into_iter().collect::<Result<_, _>>()?)
    }

    fn weights_file(&self, from: Option<&Path>) -> anyhow::Result<Vec<u8>> {
        let Some(path) = from else { return Ok(Weights::BUILT_IN.bytes().into_owned()) };
        files::read(path, Weights::read)?;
        Ok(fs::read(path)?)
    }

    fn selfplay(&self, batches: &BatchArguments, weights: &Path) -> anyhow::Result<()> {
        self.play.generate(batches, Some(weights), false)
    }

    fn fit(&self, arguments: &crate::app::train::fit::Arguments) -> anyhow::Result<()> {
        fit::fit(arguments, self.target_options, fit::Architecture::default())
    }
}
