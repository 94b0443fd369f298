//! What the searches of both games share: limits, the time manager, reports, settings, the transposition table and
//! helper threads.

mod busy;
mod context;
mod limits;
pub mod pool;
pub mod random;
mod report;
mod settings;
mod stop_token;
mod time_manager;
mod transposition_table;
pub mod tuning;
mod workers;

pub use busy::BusyTable;
pub use context::SearchContext;
pub use limits::{Limits, TimeBudget};
pub use report::{Certainty, Line, Report, Score, ScoreWindow};
pub use settings::{Level, Settings};
pub use stop_token::StopToken;
pub use time_manager::TimeManager;
pub use transposition_table::{HashKey, OutOfMemory, TableEntry, TranspositionTable};
pub use workers::{CacheStore, Workers};
