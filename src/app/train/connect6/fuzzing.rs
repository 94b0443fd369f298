//! Reads a fuzzer's training file, and makes samples of its games as fitting does.

use std::path::Path;

use super::fit::Learning;
use super::samples::Samples;

pub fn read_games(path: &Path) {
    let learning = Learning { lambda: 50, sharpness: 100, others: 2 };
    for game in super::games::read_files(&[path.to_owned()], 1).unwrap_or_default() {
        Samples::default().add_game(&game, learning, &mut fastrand::Rng::with_seed(0));
    }
}
