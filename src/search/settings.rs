//! The options that shape a search, apart from its limits.

use std::fmt;
use std::str::FromStr;

use crate::simd::CpuPath;

/// How well the engine plays. Analysis is always at full strength.
///
/// ```
/// use flipsix::Level;
/// assert_eq!("7".parse(), Ok(Level::Graded(7)));
/// assert_eq!(Level::Max.to_string(), "max");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// Any legal move.
    Random,
    /// Without a search: in Reversi the move that flips the most discs, and in Connect6 the stones that best extend the
    /// mover's lines and block the opponent's.
    Greedy,
    /// A grade from 1, for playing against a beginner, to 10, for playing against an expert.
    Graded(u8),
    /// Full strength, within the search's limits.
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

/// The options that apply to every search of an engine. Start from the default, and change the fields.
///
/// ```
/// let mut settings = flipsix::Settings::default();
/// assert_eq!((settings.threads, settings.hash_mib, settings.book), (1, 64, true));
/// settings.book = false;
/// let engine = flipsix::Engine::new(settings);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The playing strength.
    pub level: Level,
    /// The number of search threads, clamped to between 1 and 64.
    pub threads: usize,
    /// The size of the transposition table, in MiB. In Connect6 the table gets at most an eighth of this, and the MCTS
    /// graph and the proofs get the rest plus `min(hash_mib, 48)` MiB.
    pub hash_mib: usize,
    /// Whether the engine plays from its opening book.
    pub book: bool,
    /// How much a book move may give away against the best, in hundredths of a disc. In Connect6, a disc stands for 40
    /// points.
    pub variety: u16,
    pub(crate) cpu: CpuPath,
}

impl Settings {
    /// The most threads that a search can use.
    pub const MAX_THREADS: usize = 64;
    /// The largest `hash_mib` that the program takes.
    pub const MAX_HASH_MIB: usize = 65_536;

    pub(crate) fn bounded(self) -> Settings {
        Settings { threads: self.threads.clamp(1, Settings::MAX_THREADS), ..self }
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { level: Level::Max, threads: 1, hash_mib: 64, book: true, variety: 50, cpu: CpuPath::detect() }
    }
}
