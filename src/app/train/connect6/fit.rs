//! The flags of a Connect6 fit, and the network that it starts from.

use std::io::{self, Write};

use super::games;
use super::model::Model;
use crate::app::train::{files, fit};
use crate::base::datafile::Frame;
use crate::connect6::learning::weights::{Dimensions, Weights};

const EPOCHS: u32 = 4;
/// Those of a new network.
const DIMENSIONS: Dimensions = Dimensions { width: 32, hidden: 64, line: 16 };

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    fit: fit::Arguments,
    #[command(flatten)]
    learning: Learning,
    #[command(flatten)]
    make: Make,
}

#[derive(Clone, Copy, Default, clap::Args)]
#[command(next_help_heading = "A new network, or a larger one than --from")]
pub struct Make {
    /// Half of its channels for each cell, a multiple of 16 [default: 32].
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Its hidden units, a multiple of 16 [default: 64].
    #[arg(long, value_name = "N")]
    hidden: Option<usize>,
    /// Its units for each line that holds a two, a multiple of 16; 0 leaves that layer out [default: 16].
    #[arg(long, value_name = "N")]
    line: Option<usize>,
}

impl Make {
    /// What is not asked for stays as in `from`.
    fn dimensions(self, from: Option<Dimensions>) -> anyhow::Result<Dimensions> {
        let Dimensions { width, hidden, line } = from.unwrap_or(DIMENSIONS);
        let asked = Dimensions {
            width: self.width.unwrap_or(width),
            hidden: self.hidden.unwrap_or(hidden),
            line: self.line.unwrap_or(line),
        };
        anyhow::ensure!(
            from.is_none() || (asked.width >= width && asked.hidden >= hidden && asked.line >= line),
            "a network can grow but not shrink, and --from has --width {width} --hidden {hidden} --line {line}"
        );
        asked.check().map_err(anyhow::Error::msg)
    }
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
    fit(&arguments.fit, arguments.learning, arguments.make)
}

pub fn fit(arguments: &fit::Arguments, learning: Learning, make: Make) -> anyhow::Result<()> {
    arguments.check_files::<Model>()?;
    let checked = |frame: Frame| Weights::read(frame.clone()).and_then(|_| Weights::split(frame));
    let start = arguments.from.as_deref().map(|path| files::read(path, checked)).transpose()?;
    let dimensions = make.dimensions(start.as_ref().map(|start| start.0))?;
    let mut games = games::read_files(&arguments.games, arguments.threads())?;
    games.retain(|game| !game.turns.is_empty());
    writeln!(io::stdout(), "games={} turns={}", games.len(), games.iter().map(|game| game.turns.len()).sum::<usize>())?;
    let model = Model::new(dimensions, learning);
    let random = model.random(&mut fastrand::Rng::with_seed(arguments.seed));
    let parameters = match start {
        Some((small, numbers)) => model.grown(&Model::new(small, learning), numbers.into_iter(), random),
        None => random,
    };
    arguments.fit(model, parameters, &games, EPOCHS, &format!("{dimensions:?} {learning:?}"))
}
