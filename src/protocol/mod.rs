//! The engine's protocol, in every dialect: lines in, lines out.
//!
//! An [`Interpreter`] is what the `flipsix` program runs on its standard streams. It has no thread,
//! terminal or connection of its own, so it can as well sit behind a socket or inside a GUI.
//!
//! ```
//! use flipsix::protocol::Interpreter;
//!
//! let mut interpreter = Interpreter::new();
//! assert_eq!(interpreter.ask("newgame reversi"), "= \n\n");
//! assert_eq!(interpreter.ask("1 play 4c\n2 legal_moves"), "=1 \n\n=2 3c 3e 5c\n\n");
//! assert_eq!(interpreter.ask("play 4d"), "? illegal move: 4d is occupied\n\n");
//! ```

pub(crate) mod botzone;
mod call;
mod client;
mod clock_face;
pub(crate) mod commands;
mod connect6_guis;
mod dialect;
pub(crate) mod edax;
mod failure;
#[cfg(fuzzing)]
pub(crate) mod fuzzing;
mod graphics;
mod hosts;
mod interpreter;
mod interrupts;
mod nboard;
mod output;
mod parse;
mod vertex;

pub use client::{Aside, Client};
pub use dialect::Dialect;
#[cfg(any(feature = "cli", target_family = "wasm"))]
pub(crate) use hosts::Hosts;
pub use interpreter::Interpreter;
pub use interrupts::{Announced, Announcer};
#[cfg(feature = "cli")]
pub(crate) use vertex::Spelling;

/// The longest line of input, in bytes and without its end.
pub(crate) const MAX_LINE: usize = 1 << 20;
