//! Turns games into training samples, through the engine's own feature code.

use crate::app::train::reversi::flags::Hyperparameters;
use crate::app::train::reversi::games::TrainingGame;
use crate::reversi::eval::dimensions::Dimensions;
use crate::reversi::eval::hint::mobility_hint;
use crate::reversi::eval::inputs::{Inputs, inputs_for_game};
use crate::reversi::eval::layout::PatternLayout;
use crate::reversi::eval::{DISC, OUTPUT_DISCS, disc_scale};

pub struct Samples {
    /// Each position's inputs, and its target in the units of the network's output.
    pub list: Vec<(Inputs, f32)>,
    /// The training order: for each sample, the number of the head (output bucket) that scores it, and its index in
    /// `list`. These pairs are shuffled because the samples themselves are too large to move.
    pub order: Vec<(u32, u32)>,
}

pub struct Sampler {
    layouts: Vec<PatternLayout>,
    has_move_maps: bool,
    hyperparameters: Hyperparameters,
}

impl Sampler {
    pub fn new(Dimensions { family, has_move_maps, .. }: Dimensions, hyperparameters: Hyperparameters) -> Sampler {
        Sampler { layouts: family.sizes().map(PatternLayout::new).collect(), has_move_maps, hyperparameters }
    }

    /// The games' sizes must belong to the family that the sampler was made for.
    pub fn samples(&self, games: &[&TrainingGame], random: &mut fastrand::Rng) -> Samples {
        let mut list = Vec::with_capacity(games.iter().map(|game| game.length()).sum());
        let Hyperparameters { td_lambda, hint, handicap, .. } = self.hyperparameters;
        for game in games {
            let layout = &self.layouts[(game.size - self.layouts[0].size) / 2];
            let unit = (OUTPUT_DISCS * disc_scale((game.size * game.size) as i32)) as f32 / DISC as f32;
            let positions = game.positions();
            let hint = |position| if hint > 0.0 { hint * mobility_hint(position) } else { 0.0 };
            let targets = game.targets(td_lambda).into_iter().zip(&positions);
            let labels = targets
                .map(|(target, position)| Some((target? + hint(position)) / unit - handicap / OUTPUT_DISCS as f32));
            let inputs = inputs_for_game(layout, &positions, self.has_move_maps).into_iter();
            list.extend(inputs.zip(labels).filter_map(|(inputs, label)| Some((inputs, label?))));
        }
        let mut order: Vec<_> = list.iter().map(|(inputs, _)| inputs.head as u32).zip(0..).collect();
        random.shuffle(&mut order);
        Samples { list, order }
    }
}
