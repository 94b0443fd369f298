//! Reads a fuzzer's training file, and replays its games as fitting does.

use std::path::Path;

pub fn read_games(path: &Path) {
    for game in super::games::read_files(&[path.to_owned()], 1).unwrap_or_default() {
        let targets = game.targets(0.5);
        assert_eq!(game.positions().len(), targets.len());
    }
}
