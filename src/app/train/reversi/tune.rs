//! `train reversi tune`: SPSA on the constants of the Reversi search.

use super::flags::parse_size;
use crate::app::train::tune;
use crate::base::GameKind;
use crate::engine::Engine;
use crate::game::Game;
use crate::reversi::Tuning;

#[derive(clap::Args)]
pub struct Arguments {
    /// The board size. Sizes up to 8 share their constants, as do the larger ones.
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = parse_size)]
    size: usize,
    #[command(flatten)]
    tune: tune::Arguments,
}

pub fn run(&Arguments { size, ref tune }: &Arguments) -> anyhow::Result<()> {
    tune::run(tune, &Game::new(GameKind::Reversi, size)?, Tuning::for_size(size), Engine::tune_reversi)
}
