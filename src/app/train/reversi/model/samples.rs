//! Turns games into what the network should say, through the engine's own feature code.

use crate::app::train::reversi::games::Game;
use crate::reversi::eval::dimensions::Dimensions;
use crate::reversi::eval::hint::mobility_hint;
use crate::reversi::eval::inputs::{Inputs, inputs_along};
use crate::reversi::eval::layout::Layout;
use crate::reversi::eval::{DISC, OUTPUT_DISCS, disc_scale};

pub struct Samples {
    /// A position, and its label in the network's unit.
    pub list: Vec<(Inputs, f32)>,
    /// Their heads and their places in the list, shuffled. A sample itself is too large to move about.
    pub order: Vec<(u32, u32)>,
}

pub struct Sampler {
    layouts: Vec<Layout>,
    has_move_maps: bool,
    foresight: f32,
    hint: f32,
}

impl Sampler {
    pub fn new(Dimensions { family, has_move_maps, .. }: Dimensions, foresight: f32, hint: f32) -> Sampler {
        Sampler { layouts: family.sizes().map(Layout::new).collect(), has_move_maps, foresight, hint }
    }

    /// The games must be of the sampler's family.
    pub fn samples(&self, games: &[&Game], random: &mut fastrand::Rng) -> Samples {
        let mut list = Vec::with_capacity(games.iter().map(|game| game.length()).sum());
        for game in games {
            let layout = &self.layouts[(game.size - self.layouts[0].size) / 2];
            let unit = (OUTPUT_DISCS * disc_scale((game.size * game.size) as i32)) as f32 / DISC as f32;
            // The four views share the turns of the board, which leaves its mirror image to be shown.
            let positions = game.positions(random.bool());
            let hint = |position| if self.hint > 0.0 { self.hint * mobility_hint(position) } else { 0.0 };
            let targets = game.targets(self.foresight).into_iter().zip(&positions);
            let labels = targets.map(|(target, position)| Some((target? + hint(position)) / unit));
            let inputs = inputs_along(layout, &positions, self.has_move_maps).into_iter();
            list.extend(inputs.zip(labels).filter_map(|(inputs, label)| Some((inputs, label?))));
        }
        let mut order: Vec<_> = list.iter().map(|(inputs, _)| inputs.head as u32).zip(0..).collect();
        random.shuffle(&mut order);
        Samples { list, order }
    }
}
