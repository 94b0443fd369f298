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
mod spelling;

mod engine;
mod insight;
mod session;

pub mod protocol;

// The application.
#[cfg(feature = "cli")]
mod arena;
#[cfg(feature = "cli")]
mod batch;
#[cfg(feature = "cli")]
mod child;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod conform;
#[cfg(feature = "cli")]
mod flags;
#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(feature = "cli")]
mod study;
#[cfg(feature = "cli")]
mod train;
#[cfg(target_family = "wasm")]
mod wasm;

pub use base::datafile::DataError;
pub use base::{Colour, GameKind, Move, Outcome, Point, RuleError};
#[cfg(feature = "cli")]
pub use cli::run;
pub use engine::{Computer, Engine, Goal, Search, SearchError};
pub use game::{Game, Position};
pub use notation::BoardError;
pub use search::{Certainty, Level, Line, OutOfMemory, Report, Score, Settings, StopToken};
pub use spelling::MoveError;
