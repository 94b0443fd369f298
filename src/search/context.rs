//! What the engine hands to the search of either game.

use super::report::Report;
use super::settings::Settings;
use super::time_manager::TimeManager;
use super::transposition_table::TranspositionTable;
use super::workers::Workers;

/// Everything that one search works with.
pub struct SearchContext<'a> {
    pub settings: &'a Settings,
    pub table: &'a TranspositionTable,
    pub workers: &'a mut Workers,
    pub time_manager: &'a TimeManager,
    pub random: &'a mut fastrand::Rng,
    /// Called with the result so far as iterations finish, on the thread that started the search.
    pub progress: &'a mut dyn FnMut(&Report),
}
