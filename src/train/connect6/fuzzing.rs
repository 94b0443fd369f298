//! Reads a fuzzer's training file, and makes samples of its games as fitting does.

use std::path::Path;

use super::games::{GAMES, Game};
use super::samples::Samples;
use crate::base::datafile::Fields;
use crate::train::batches::read_batches;

pub fn read_games(path: &Path) {
    let _ = read_batches(&[path.to_owned()], GAMES, |batch| {
        let mut fields = Fields::new(batch);
        while !fields.is_empty() {
            let game = Game::read(&mut fields)?;
            Samples::new().add_game(&game, 0.5, &mut fastrand::Rng::with_seed(0));
        }
        Ok(())
    });
}
