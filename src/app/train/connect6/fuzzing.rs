//! Reads a fuzzer's training file, and makes samples of its games as fitting does.

use std::path::Path;

use super::samples::{Samples, TargetOptions};

pub fn read_games(path: &Path) {
    let target_options = TargetOptions { lambda: 50, sharpness: 100, unplayed_turns: 2, temperature: 1 };
    for game in super::games::read_files(&[path.to_owned()], 1).unwrap_or_default() {
        Samples::default().add_game(&game, target_options, &mut fastrand::Rng::with_seed(0));
    }
}
