//! `train connect6 tune`: SPSA on the constants of the Connect6 search.

use crate::app::train::tune;
use crate::base::GameKind;
use crate::connect6::Tuning;
use crate::game::Game;

#[derive(clap::Args)]
pub struct Arguments {
    /// The board size. All sizes share their constants.
    #[arg(long, value_name = "N", default_value_t = 19)]
    size: usize,
    #[command(flatten)]
    tune: tune::Arguments,
}

pub fn run(&Arguments { size, ref tune }: &Arguments) -> anyhow::Result<()> {
    let game = Game::new(GameKind::Connect6, size)?;
    tune::run(tune, &game, Tuning::default(), |engine, tuning| engine.connect6().tuning = tuning)
}
