//! The flags of a Connect6 fit, and the network that it starts from.

use std::io::{self, Write};

use super::calibrate::calibrate;
use super::games;
use super::model::Model;
use super::samples::TargetOptions;
use crate::app::train::{files, fit};
use crate::base::datafile::Frame;
use crate::connect6::learning::weights::{Dimensions, Weights};

const EPOCHS: u32 = 4;
const DEFAULT_DIMENSIONS: Dimensions = Dimensions { width: 32, hidden: 64, line: 16 };

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    fit: fit::Arguments,
    #[command(flatten)]
    target_options: TargetOptions,
    #[command(flatten)]
    architecture: Architecture,
}

#[derive(Clone, Copy, Default, clap::Args)]
#[command(next_help_heading = "A new network, or a larger one than --from")]
pub struct Architecture {
    /// Half the number of channels of a cell, so 32 gives 64 channels; a multiple of 16, up to 128 [default: 32].
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Units in each of the two hidden layers; a multiple of 16, up to 512 [default: 64].
    #[arg(long, value_name = "N")]
    hidden: Option<usize>,
    /// Units for each line that has two or more stones of a possible six; a multiple of 16, up to 128. 0 leaves that
    /// layer out [default: 16].
    #[arg(long, value_name = "N")]
    line: Option<usize>,
}

impl Architecture {
    /// The dimensions of the `--from` network, or the default ones, overridden by the flags that were given.
    fn dimensions(self, from: Option<Dimensions>) -> anyhow::Result<Dimensions> {
        let Dimensions { width, hidden, line } = from.unwrap_or(DEFAULT_DIMENSIONS);
        let requested = Dimensions {
            width: self.width.unwrap_or(width),
            hidden: self.hidden.unwrap_or(hidden),
            line: self.line.unwrap_or(line),
        };
        anyhow::ensure!(
            from.is_none() || (requested.width >= width && requested.hidden >= hidden && requested.line >= line),
            "a network can grow but not shrink, and --from has --width {width} --hidden {hidden} --line {line}"
        );
        requested.check().map_err(anyhow::Error::msg)
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    fit(&arguments.fit, arguments.target_options, arguments.architecture)
}

pub fn fit(
    arguments: &fit::Arguments,
    target_options: TargetOptions,
    architecture: Architecture,
) -> anyhow::Result<()> {
    arguments.check_files::<Model>()?;
    let checked = |frame: Frame| Weights::read(frame.clone()).and_then(|_| Weights::split(frame));
    let start = arguments.from.as_deref().map(|path| files::read(path, checked)).transpose()?;
    let dimensions = architecture.dimensions(start.as_ref().map(|start| start.0))?;
    let mut games = games::read_files(&arguments.games, arguments.threads())?;
    games.retain(|game| !game.turns.is_empty());
    writeln!(io::stdout(), "games={} turns={}", games.len(), games.iter().map(|game| game.turns.len()).sum::<usize>())?;
    let model = Model::new(dimensions, target_options);
    let random = model.random(&mut fastrand::Rng::with_seed(arguments.seed));
    let parameters = match start {
        Some((small, numbers)) => model.grown(&Model::new(small, target_options), numbers.into_iter(), random),
        None => random,
    };
    arguments.fit(model, parameters, &games, EPOCHS, &checkpoint_settings(dimensions, target_options))?;
    // A pipe or a device cannot be read back.
    if arguments.out.is_file() { calibrate(&games, &arguments.out).map(drop) } else { Ok(()) }
}

/// The settings as text for a checkpoint's signature. Keep the text as it is even if fields are renamed, or existing
/// checkpoints will be refused.
fn checkpoint_settings(dimensions: Dimensions, target_options: TargetOptions) -> String {
    let (Dimensions { width, hidden, line }, TargetOptions { lambda, sharpness, unplayed_turns, temperature }) =
        (dimensions, target_options);
    let temperature = if temperature == 1 { String::new() } else { format!(" temperature: {temperature}") };
    format!(
        "Dimensions {{ width: {width}, hidden: {hidden}, line: {line} }} \
         Learning {{ lambda: {lambda}, sharpness: {sharpness}, others: {unplayed_turns} }}{temperature}"
    )
}
