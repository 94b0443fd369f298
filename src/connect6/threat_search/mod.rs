//! The threat search, which looks for wins by double threats, depth first. It tries only some
//! attacks but answers every defence, so a win that it finds is proved.

mod attack;
mod defence;
mod limits;
mod movegen;
mod relevance_zone;
mod search;
mod tables;

pub use limits::ThreatLimits;
pub use relevance_zone::RelevanceZone;
pub use search::ThreatSearch;
pub use tables::{KillerMoves, MAX_TURNS, ThreatTables, ThreatWin};
