//! What the searches of both games share: limits, reports, settings and the hash table.

mod busy;
mod limits;
pub mod random;
mod report;
mod settings;
mod table;
pub mod tuning;
mod workers;

pub use busy::BusyTable;
pub use limits::{Limits, StopToken, TimeBudget, TimeManager};
pub use report::{Certainty, Line, Report, Score, ScoreWindow};
pub use settings::{Level, Settings};
pub use table::{Key, OutOfMemory, TableEntry, TranspositionTable};
pub use workers::with_helpers;

/// Everything that one search works with.
pub struct Context<'a> {
    pub settings: &'a Settings,
    pub table: &'a TranspositionTable,
    pub time_manager: &'a TimeManager,
    pub random: &'a mut fastrand::Rng,
    /// Hears each finished iteration, on the thread that started the search.
    pub progress: &'a mut dyn FnMut(&Report),
}
