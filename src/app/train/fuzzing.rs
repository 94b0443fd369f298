//! Reads a fuzzer's file as training games of either kind.

use std::path::Path;

pub fn read_games(path: &Path) {
    super::reversi::fuzzing::read_games(path);
    super::connect6::fuzzing::read_games(path);
}
