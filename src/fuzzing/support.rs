//! The boards and temporary files that the targets work with.

use std::path::Path;

use crate::base::GameKind;
use crate::game::Game;

/// A new game on the board that `choice` picks from all of Reversi's sizes and then Connect6's, modulo their number.
pub fn board(choice: u8) -> Game {
    let boards = [GameKind::Reversi, GameKind::Connect6].map(|kind| kind.sizes().map(move |size| (kind, size)));
    let boards: Vec<_> = boards.into_iter().flatten().collect();
    let (kind, size) = boards[usize::from(choice) % boards.len()];
    Game::new(kind, size).unwrap()
}

pub fn in_folder(work: impl FnOnce(&Path)) {
    work(tempfile::tempdir().unwrap().path());
}

pub fn with_file(name: &str, contents: &[u8], work: impl FnOnce(&Path)) {
    in_folder(|folder| {
        let path = folder.join(name);
        std::fs::write(&path, contents).unwrap();
        work(&path);
    });
}
