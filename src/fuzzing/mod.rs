//! The entry points of the fuzz targets in `fuzz/`. A module with private parsers exposes them in a `fuzzing`
//! submodule. In several targets the first bytes of an input select what the rest is read as, and `fuzz/seed.py` must
//! agree with them.

mod data;
mod support;

pub use data::data;
use support::{board, in_folder, with_file};

use crate::app::cli::serve::edax::EdaxConfig;
use crate::app::{arena, conform};
use crate::game::Game;
use crate::protocol::{self, Dialect};
use crate::record::Hint;

/// Runs a script of protocol commands. The first byte picks a dialect, or none, and the rest is the script.
pub fn commands(input: &[u8]) {
    let [choice, script @ ..] = input else { return };
    let dialect = (usize::from(*choice) % (Dialect::ALL.len() + 1)).checked_sub(1).map(|index| Dialect::ALL[index]);
    in_folder(|folder| protocol::fuzzing::run_script(dialect, script, folder));
}

/// Runs a script of protocol commands in `dialect`.
pub fn dialect_script(dialect: Dialect, script: &[u8]) {
    in_folder(|folder| protocol::fuzzing::run_script(Some(dialect), script, folder));
}

/// A file for Edax's `-solve`.
pub fn problems(input: &[u8]) {
    in_folder(|folder| protocol::fuzzing::solve(input, folder));
}

/// Reads the input as Edax's options, both as a file and as flags. Path separators are replaced, so that an option can
/// name only a file in the working directory, and such files are only read.
pub fn flags(input: &[u8]) {
    let text = String::from_utf8_lossy(input).replace(['/', '\\', '\0', '\u{feff}'], "_");
    if protocol::fuzzing::is_costly_for_edax(&text) {
        return;
    }
    let mut config = EdaxConfig::new(1).unwrap();
    with_file("edax.ini", text.as_bytes(), |path| config.read_option_file(path));
    if config.read_flags(&text.split_whitespace().map(Into::into).collect::<Vec<_>>()).is_ok() {
        config.finish().unwrap();
    }
}

/// The first byte picks the board to assume, or none if it is 0. The rest is a file of games.
pub fn records(input: &[u8]) {
    let [choice, file @ ..] = input else { return };
    let board = choice.checked_sub(1).map(board);
    let hint = Hint { kind: board.as_ref().map(Game::kind), size: board.as_ref().map(Game::size), ..Hint::default() };
    crate::record::fuzzing::convert(file, hint);
}

/// The first byte picks a kind of file or of engine reply, and the second a board. The rest is the text.
pub fn suites(input: &[u8]) {
    let [kind, choice, file @ ..] = input else { return };
    match kind % 7 {
        0 => with_file("input.suite", file, conform::fuzzing::read),
        1 => with_file("input.md", file, conform::fuzzing::read),
        2 => with_file("input", file, conform::fuzzing::read),
        3 => with_file("openings", file, |path| arena::fuzzing::read_openings(path, &board(*choice))),
        4 => with_file("results", file, arena::fuzzing::read_results),
        5 => arena::fuzzing::read_reply(&String::from_utf8_lossy(file), &board(*choice)),
        _ => conform::fuzzing::read_reply(&String::from_utf8_lossy(file), &board(*choice)),
    }
}
