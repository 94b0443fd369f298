//! The flags and value parsers that several Reversi training commands share.

use crate::base::GameKind;

pub fn parse_size(text: &str) -> Result<usize, &'static str> {
    let size = text.parse().ok().filter(|&size| GameKind::Reversi.check_size(size).is_ok());
    size.ok_or(GameKind::Reversi.size_rule())
}

#[derive(Clone, Copy, clap::Args)]
pub struct Hyperparameters {
    /// The initial learning rate. It decays linearly to 0.
    #[arg(long = "rate", value_name = "RATE", default_value_t = 0.02, value_parser = parse_fraction)]
    pub learning_rate: f32,
    /// The L2 penalty on the embedding rows. In one epoch a row shrinks by about N times its adaptive learning rate.
    #[arg(long = "shrinkage", value_name = "N", default_value_t = 4.0, value_parser = parse_weight_decay)]
    pub weight_decay: f32,
    /// The lambda of TD(lambda): the share of a label that comes from later in the game.
    #[arg(long = "foresight", value_name = "LAMBDA", default_value_t = 0.85, value_parser = parse_fraction)]
    pub td_lambda: f32,
    /// Add this much of a mobility heuristic to the labels, to bootstrap a network for wide boards.
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = parse_fraction)]
    pub hint: f32,
    /// Take this many discs off the mover's labels, on the scale of 8×8.
    #[arg(long, value_name = "DISCS", default_value_t = 0.0, value_parser = parse_handicap)]
    pub handicap: f32,
}

fn parse_fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number| (0.0..=1.0).contains(number)).ok_or("expected a number from 0 to 1")
}

fn parse_weight_decay(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number| (0.0..=1000.0).contains(number)).ok_or("expected a number from 0 to 1000")
}

fn parse_handicap(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number| (0.0..=16.0).contains(number)).ok_or("expected a number from 0 to 16")
}
