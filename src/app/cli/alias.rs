//! Program aliases: names under which `flipsix` acts as another engine, for GUIs that cannot pass it flags.

use std::ffi::OsString;
use std::path::Path;

/// A launcher in `src/bin` passes `--run-as NAME` as the first arguments, since it cannot set `argv[0]` on Windows.
const RUN_AS: &str = "--run-as";
/// The prefixes of Edax's own binaries, such as `wEdax-x64.exe`, so that a renamed `flipsix` can replace one.
const EDAX_PREFIXES: [&str; 4] = ["edax", "ledax", "medax", "wedax"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProgramAlias {
    Flipsix,
    Connectmore,
    Edax,
}

impl ProgramAlias {
    /// The alias that the program's name selects. If the first arguments are `--run-as NAME`, they are removed and NAME
    /// becomes `arguments[0]`.
    pub fn of(arguments: &mut Vec<OsString>) -> ProgramAlias {
        if arguments.len() > 2 && arguments[1] == RUN_AS {
            arguments.drain(..2);
        }
        let stem = arguments.first().and_then(|program| Path::new(program).file_stem());
        match stem.unwrap_or_default().to_string_lossy().to_ascii_lowercase().as_str() {
            "flipsix-connectmore" => ProgramAlias::Connectmore,
            name if name == "flipsix-edax" || EDAX_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) => {
                ProgramAlias::Edax
            }
            _ => ProgramAlias::Flipsix,
        }
    }
}
