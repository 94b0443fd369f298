//! Reads a fuzzer's training file, and makes samples of its games as fitting does.

use std::path::Path;

use super::samples::Samples;

pub fn read_games(path: &Path) {
    for game in super::games::read_files(&[path.to_owned()], 1).unwrap_or_default() {
        Samples::new().add_game(&game, 0.5, &mut fastrand::Rng::with_seed(0));
    }
}
