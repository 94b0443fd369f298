//! The flags of a Reversi fit, and the network that it starts from.

use super::flags::Hyperparameters;
use super::games;
use super::model::Model;
use crate::app::train::{files, fit};
use crate::reversi::eval::dimensions::{Activation, Dimensions};
use crate::reversi::eval::layout::SizeFamily;
use crate::reversi::eval::network::Network;

const EPOCHS: u32 = 2;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    fit: fit::Arguments,
    #[command(flatten)]
    hyperparameters: Hyperparameters,
    #[command(flatten)]
    architecture: Architecture,
}

#[derive(Clone, Copy, Default, clap::Args)]
#[command(next_help_heading = "A new network, or a larger one than --from")]
pub struct Architecture {
    /// Channels in each view, a multiple of 16 [default: 32].
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Hidden units in each head, a multiple of 16 [default: 16].
    #[arg(long, value_name = "N")]
    hidden: Option<usize>,
    /// Make each channel the product of two sums.
    #[arg(long, conflicts_with = "from")]
    products: bool,
    /// Add inputs for the cells on which each side can move or, on a wide board, for the quiet moves.
    #[arg(long)]
    move_maps: bool,
    /// Add inputs for how many moves of a wide board open little to the opponent. They need --move-maps.
    #[arg(long)]
    tempo_totals: bool,
}

impl Architecture {
    /// The dimensions of `base`, overridden by the flags that were given.
    fn dimensions(self, base: Dimensions) -> Result<Dimensions, &'static str> {
        let (width, hidden) = (self.width.unwrap_or(base.width), self.hidden.unwrap_or(base.hidden));
        let activation = if self.products { Activation::Product } else { base.activation };
        let has_move_maps = self.move_maps || base.has_move_maps;
        let has_tempo_totals = self.tempo_totals || base.has_tempo_totals;
        Dimensions { width, hidden, activation, has_move_maps, has_tempo_totals, ..base }.check()
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    fit(&arguments.fit, arguments.hyperparameters, arguments.architecture)
}

pub fn fit(
    arguments: &fit::Arguments,
    hyperparameters: Hyperparameters,
    architecture: Architecture,
) -> anyhow::Result<()> {
    arguments.check_files::<Model>()?;
    let start = arguments.from.as_deref().map(|path| files::read(path, Network::read)).transpose()?;
    let games = games::read_files(&arguments.games, arguments.threads())?;
    let original = Dimensions::basic(SizeFamily::of(games.first().map_or(4, |game| game.size)));
    let base = start.as_ref().map_or(original, |network| network.dimensions);
    let dimensions = architecture.dimensions(base).map_err(anyhow::Error::msg)?;
    anyhow::ensure!(
        start.is_none() || (dimensions.width >= base.width && dimensions.hidden >= base.hidden),
        "a network can grow but not shrink, and --from has {} channels and {} hidden units",
        base.width,
        base.hidden
    );
    if let Some(misfit) = games.iter().find(|game| SizeFamily::of(game.size) != dimensions.family) {
        let size = dimensions.family.smallest_size();
        anyhow::bail!("games on size {} do not share a network with size {size}", misfit.size);
    }
    let mut model = Model::new(dimensions, hyperparameters);
    let mut parameters = model.random(&mut fastrand::Rng::with_seed(arguments.seed));
    if let Some(network) = start {
        model.keep_calibration(&network);
        parameters = model.grown(&network, parameters);
    }
    arguments.fit(model, parameters, &games, EPOCHS, &checkpoint_settings(dimensions, hyperparameters))
}

/// The settings as text for a checkpoint's signature. Keep the text as it is even if fields are renamed, or existing
/// checkpoints will be refused.
fn checkpoint_settings(dimensions: Dimensions, hyperparameters: Hyperparameters) -> String {
    let Dimensions { family, width, hidden, activation, has_move_maps, has_tempo_totals } = dimensions;
    let tempo_totals = if has_tempo_totals { ", tempo totals" } else { "" };
    let Hyperparameters { learning_rate, weight_decay, td_lambda, hint, handicap } = hyperparameters;
    let handicap = if handicap > 0.0 { format!(", handicap: {handicap:?}") } else { String::new() };
    format!(
        "Dimensions {{ family: {family:?}, width: {width}, hidden: {hidden}, activation: {activation:?}, \
         has_move_maps: {has_move_maps}{tempo_totals} }} Learning {{ rate: {learning_rate:?}, shrinkage: {weight_decay:?}, \
         foresight: {td_lambda:?}, hint: {hint:?}{handicap} }}"
    )
}
