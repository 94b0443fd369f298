//! The flags of a Connect6 fit, and the network that it starts from.

use std::io::{self, Write};

use super::games;
use super::model::Model;
use crate::base::datafile::Frame;
use crate::connect6::learning::weights::{Dimensions, Weights};
use crate::train::{files, fit};

const EPOCHS: u32 = 4;
/// Those of the built-in network.
pub const DIMENSIONS: Dimensions = Dimensions { width: 32, hidden: 64, line: 16 };

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    fit: fit::Arguments,
    #[command(flatten)]
    learning: Learning,
    /// Half of a new network's channels for each cell, a multiple of 16.
    #[arg(long, value_name = "N", default_value_t = DIMENSIONS.width, conflicts_with = "from")]
    width: usize,
    /// Its hidden units, a multiple of 16.
    #[arg(long, value_name = "N", default_value_t = DIMENSIONS.hidden, conflicts_with = "from")]
    hidden: usize,
    /// Its units for each line that holds a two, a multiple of 16; 0 leaves that layer out.
    #[arg(long, value_name = "N", default_value_t = DIMENSIONS.line, conflicts_with = "from")]
    line: usize,
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Learning {
    /// How much of a position's label comes from the turns after it, in percent; the rest is its own search's.
    #[arg(long, value_name = "PERCENT", default_value_t = 75, value_parser = clap::value_parser!(u8).range(..=100))]
    pub lambda: u8,
    /// How fast a turn's share of the ranking's target falls with its points, in percent of a nat for each 100.
    #[arg(long, value_name = "PERCENT", default_value_t = 100)]
    pub sharpness: u16,
    /// How many of the turns that were not played teach the worth of where they lead.
    #[arg(long, value_name = "N", default_value_t = 2)]
    pub others: u8,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let dimensions = Dimensions { width: arguments.width, hidden: arguments.hidden, line: arguments.line };
    fit(&arguments.fit, arguments.learning, dimensions.check().map_err(anyhow::Error::msg)?)
}

/// `dimensions` are those of a new network.
pub fn fit(arguments: &fit::Arguments, learning: Learning, dimensions: Dimensions) -> anyhow::Result<()> {
    arguments.check_files()?;
    let checked = |frame: Frame| Weights::read(frame.clone()).and_then(|_| Weights::split(frame));
    let start = arguments.from.as_deref().map(|path| files::read(path, checked)).transpose()?;
    let mut games = games::read_files(&arguments.games, arguments.threads())?;
    games.retain(|game| !game.turns.is_empty());
    writeln!(io::stdout(), "games={} turns={}", games.len(), games.iter().map(|game| game.turns.len()).sum::<usize>())?;
    let dimensions = start.as_ref().map_or(dimensions, |start| start.0);
    let model = Model::new(dimensions, learning);
    let parameters = match start {
        Some((_, numbers)) => model.parameters_of(numbers.into_iter()),
        None => model.random(&mut fastrand::Rng::with_seed(arguments.seed)),
    };
    arguments.fit(model, parameters, &games, EPOCHS, &format!("{dimensions:?} {learning:?}"))
}
