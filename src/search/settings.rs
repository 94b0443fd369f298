//! The options that shape a search, apart from its limits.

use std::fmt;
use std::str::FromStr;

use super::CpuPath;

/// How well the engine plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Random,
    Greedy,
    /// From 1, a beginner's opponent, to 10, an expert's.
    Graded(u8),
    Max,
}

impl FromStr for Level {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Level, Self::Err> {
        match text.to_ascii_lowercase().as_str() {
            "random" => Ok(Level::Random),
            "greedy" => Ok(Level::Greedy),
            "max" => Ok(Level::Max),
            number => match number.parse() {
                Ok(grade @ 1..=10) => Ok(Level::Graded(grade)),
                _ => Err("a level is random, greedy, 1 to 10 or max"),
            },
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Level::Random => f.pad("random"),
            Level::Greedy => f.pad("greedy"),
            Level::Graded(grade) => grade.fmt(f),
            Level::Max => f.pad("max"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub level: Level,
    pub threads: usize,
    pub hash_mib: usize,
    pub book: bool,
    pub cpu: CpuPath,
}

impl Settings {
    pub const MAX_THREADS: usize = 64;
    pub const MAX_HASH_MIB: usize = 65_536;
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { level: Level::Max, threads: 1, hash_mib: 64, book: true, cpu: CpuPath::detect() }
    }
}
