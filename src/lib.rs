#![doc = include_str!("../docs/library.md")]
#![deny(missing_docs, unsafe_code)]
// Some of the core serves only the application, and the default build finds what serves nobody.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// The core. Each module imports only from those before it.
mod base;
mod system;

mod simd;

mod search;

mod connect6;
mod reversi;

mod game;
mod notation;
pub mod record;
mod render;

mod book;

mod engine;

pub mod analysis;
pub mod arrays;

mod session;

pub mod protocol;

#[cfg(feature = "cli")]
mod app;
#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(all(target_family = "wasm", feature = "npm"))]
mod wasm;

#[cfg(feature = "cli")]
pub use app::cli::{run, run_with};
pub use base::datafile::DataError;
pub use base::{Colour, GameKind, Move, Outcome, Point, RuleError};
pub use connect6::proof::verify::VerifyError;
pub use connect6::proof::{ForcedWin, ProofError};
pub use engine::{Clocks, Engine, Goal, Overtime, Proved, RankedTurn, Search, SearchError, TimeControl};
pub use engine::{Verified, verify_proof};
pub use game::{Bitboard, Game, Position};
pub use notation::{BoardError, MoveError};
pub use search::pool::cores;
pub use search::{Certainty, Level, Limits, Line, OutOfMemory, Report, Score, Settings, StopToken, TimeBudget};
