//! The flags of a Reversi fit, and the network that it starts from.

use super::games;
use super::model::Model;
use crate::app::train::{files, fit};
use crate::reversi::eval::dimensions::{Activation, Dimensions};
use crate::reversi::eval::layout::Family;
use crate::reversi::eval::network::Network;

const EPOCHS: u32 = 2;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    fit: fit::Arguments,
    #[command(flatten)]
    learning: Learning,
    #[command(flatten)]
    make: Make,
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Learning {
    /// The learning rate at the start. It falls evenly to 0.
    #[arg(long, default_value_t = 0.02, value_parser = parse_fraction)]
    pub rate: f32,
    /// The pull of all rows to zero, in each epoch.
    #[arg(long, value_name = "N", default_value_t = 4.0, value_parser = parse_shrinkage)]
    pub shrinkage: f32,
    /// The share of a label that comes from later in the game.
    #[arg(long, value_name = "LAMBDA", default_value_t = 0.85, value_parser = parse_fraction)]
    pub foresight: f32,
    /// Add this much of a rule of thumb on mobility to the labels, to start a wide network off.
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = parse_fraction)]
    pub hint: f32,
}

#[derive(Clone, Copy, Default, clap::Args)]
#[command(next_help_heading = "A new network, or a larger one than --from")]
pub struct Make {
    /// Its channels, a multiple of 16 [default: 32].
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Its hidden units, a multiple of 16 [default: 16].
    #[arg(long, value_name = "N")]
    hidden: Option<usize>,
    /// Make each channel the product of two sums.
    #[arg(long, conflicts_with = "from")]
    products: bool,
    /// Show it on which cells each side can move or, on a wide board, which moves are quiet.
    #[arg(long)]
    move_maps: bool,
}

impl Make {
    /// What is not asked for stays as in `base`.
    fn dimensions(self, base: Dimensions) -> Result<Dimensions, &'static str> {
        let (width, hidden) = (self.width.unwrap_or(base.width), self.hidden.unwrap_or(base.hidden));
        let activation = if self.products { Activation::Product } else { base.activation };
        Dimensions { width, hidden, activation, has_move_maps: self.move_maps || base.has_move_maps, ..base }.check()
    }
}

fn parse_fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number| (0.0..=1.0).contains(number)).ok_or("expected a number from 0 to 1")
}

fn parse_shrinkage(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number| (0.0..=1000.0).contains(number)).ok_or("expected a number from 0 to 1000")
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    fit(&arguments.fit, arguments.learning, arguments.make)
}

pub fn fit(arguments: &fit::Arguments, learning: Learning, make: Make) -> anyhow::Result<()> {
    arguments.check_files::<Model>()?;
    let start = arguments.from.as_deref().map(|path| files::read(path, Network::read)).transpose()?;
    let games = games::read_files(&arguments.games, arguments.threads())?;
    let original = Dimensions::original(Family::of(games.first().map_or(4, |game| game.size)));
    let base = start.as_ref().map_or(original, |network| network.dimensions);
    let dimensions = make.dimensions(base).map_err(anyhow::Error::msg)?;
    anyhow::ensure!(
        start.is_none() || (dimensions.width >= base.width && dimensions.hidden >= base.hidden),
        "a network can grow but not shrink, and --from has {} channels and {} hidden units",
        base.width,
        base.hidden
    );
    if let Some(stranger) = games.iter().find(|game| Family::of(game.size) != dimensions.family) {
        let size = dimensions.family.smallest_size();
        anyhow::bail!("games on size {} do not share a network with size {size}", stranger.size);
    }
    let mut model = Model::new(dimensions, learning);
    let mut parameters = model.random(&mut fastrand::Rng::with_seed(arguments.seed));
    if let Some(network) = start {
        model.sigmas.clone_from(&network.sigmas);
        parameters = model.grown(&network, parameters);
    }
    arguments.fit(model, parameters, &games, EPOCHS, &format!("{dimensions:?} {learning:?}"))
}
