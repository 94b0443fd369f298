//! The names under which the program acts as another, for hosts that pass it no flags of ours.

use std::ffi::OsString;
use std::path::Path;

/// The first argument from a launcher in `src/bin`, whose name follows. Windows cannot start a
/// program under another name.
const RUN_AS: &str = "--run-as";
/// How the names of Edax's own binaries start, so that a copy can take the place of one.
const EDAX_NAMES: [&str; 4] = ["edax", "ledax", "medax", "wedax"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guise {
    Flipsix,
    Connectmore,
    Edax,
}

impl Guise {
    /// Reads the program's name, which it leaves as the first of `arguments`.
    pub fn of(arguments: &mut Vec<OsString>) -> Guise {
        if arguments.len() > 2 && arguments[1] == RUN_AS {
            arguments.drain(..2);
        }
        let stem = arguments.first().and_then(|program| Path::new(program).file_stem());
        match stem.unwrap_or_default().to_string_lossy().to_ascii_lowercase().as_str() {
            "flipsix-connectmore" => Guise::Connectmore,
            name if name == "flipsix-edax" || EDAX_NAMES.iter().any(|start| name.starts_with(start)) => Guise::Edax,
            _ => Guise::Flipsix,
        }
    }
}
