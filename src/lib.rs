//! A Reversi and Connect6 engine.
//!
//! Imports go one way:
//! `cli → tools, terminal → protocol → session → engine, record, render → notation → game →
//! reversi | connect6 → search → base`.

#![deny(missing_docs, unsafe_code)]

mod base;
mod cli;
mod computer;
mod connect6;
mod engine;
#[cfg(fuzzing)]
pub mod fuzzing;
mod game;
mod notation;
mod protocol;
mod record;
mod render;
mod reversi;
mod search;
mod session;
mod terminal;
mod tools;

pub use base::{Colour, GameKind, Move, Outcome, Point, RuleError};
pub use cli::run;
pub use computer::Computer;
pub use game::Game;
pub use search::OutOfMemory;
