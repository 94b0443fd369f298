//! Turns games into what the network should say, through the engine's own feature code.

use super::games::Game;
use crate::reversi::eval::hint::mobility_hint;
use crate::reversi::eval::inputs::{Inputs, inputs_along};
use crate::reversi::eval::layout::{Family, Layout};
use crate::reversi::eval::{DISC, OUTPUT_DISCS, disc_scale};

/// A position, and its label in the network's unit.
pub type Sample = (Inputs, f32);

pub struct Sampler {
    layouts: Vec<Layout>,
    foresight: f32,
    hint: f32,
}

impl Sampler {
    pub fn new(family: Family, foresight: f32, hint: f32) -> Sampler {
        Sampler { layouts: family.sizes().map(Layout::new).collect(), foresight, hint }
    }

    /// The games must be of the sampler's family.
    pub fn samples<'a>(&self, games: impl IntoIterator<Item = &'a Game>, random: &mut fastrand::Rng) -> Vec<Sample> {
        let mut samples = Vec::new();
        for game in games {
            let layout = &self.layouts[(game.size - self.layouts[0].size) / 2];
            let unit = (OUTPUT_DISCS * disc_scale((game.size * game.size) as i32)) as f32 / DISC as f32;
            // The four views share the turns of the board, which leaves its mirror image to be shown.
            let positions = game.positions(random.bool());
            let hint = |position| if self.hint > 0.0 { self.hint * mobility_hint(position) } else { 0.0 };
            let targets = game.targets(self.foresight).into_iter().zip(&positions);
            let labels = targets.map(|(target, position)| Some((target? + hint(position)) / unit));
            let inputs = inputs_along(layout, &positions).into_iter();
            samples.extend(inputs.zip(labels).filter_map(|(inputs, label)| Some((inputs, label?))));
        }
        samples
    }
}
