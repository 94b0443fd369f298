//! What the targets in `.fuzz/` call. Each module with private parsers has a `fuzzing` part of its
//! own. The first bytes of an input choose what the rest is read as; `.fuzz/seed.py` writes them too.

mod data;

use std::path::Path;

pub use data::data;

use crate::base::GameKind;
use crate::game::Game;
use crate::record::Hint;
use crate::{arena, conform};

/// A dialect, then a client's side of a dialogue.
pub fn commands(input: &[u8]) {
    let [dialect, script @ ..] = input else { return };
    in_folder(|folder| crate::protocol::fuzzing::converse((*dialect).into(), script, folder));
}

/// 0 or a board to assume, then a file of games.
pub fn records(input: &[u8]) {
    let [choice, file @ ..] = input else { return };
    let board = choice.checked_sub(1).map(board);
    let hint = Hint { kind: board.as_ref().map(Game::kind), size: board.as_ref().map(Game::size) };
    crate::record::fuzzing::convert(file, hint);
}

/// A kind of file, a board for openings, then the file.
pub fn suites(input: &[u8]) {
    let [kind, choice, file @ ..] = input else { return };
    match kind % 5 {
        0 => with_file("input.suite", file, conform::fuzzing::read),
        1 => with_file("input.md", file, conform::fuzzing::read),
        2 => with_file("input", file, conform::fuzzing::read),
        3 => with_file("openings", file, |path| arena::fuzzing::read_openings(path, &board(*choice))),
        _ => with_file("results", file, arena::fuzzing::read_results),
    }
}

/// Reversi's sizes, then Connect6's.
fn board(choice: u8) -> Game {
    let boards = [GameKind::Reversi, GameKind::Connect6].map(|kind| kind.sizes().map(move |size| (kind, size)));
    let boards: Vec<_> = boards.into_iter().flatten().collect();
    let (kind, size) = boards[usize::from(choice) % boards.len()];
    Game::new(kind, size).unwrap()
}

fn in_folder(work: impl FnOnce(&Path)) {
    work(tempfile::tempdir().unwrap().path());
}

fn with_file(name: &str, contents: &[u8], work: impl FnOnce(&Path)) {
    in_folder(|folder| {
        let path = folder.join(name);
        std::fs::write(&path, contents).unwrap();
        work(&path);
    });
}
