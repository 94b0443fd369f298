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

mod announcer;
mod call;
mod client;
pub(crate) mod commands;
pub(crate) mod dialects;
mod failure;
#[cfg(fuzzing)]
pub(crate) mod fuzzing;
mod graphics;
mod interpreter;
mod interrupts;
mod level;
pub(crate) mod library;
mod output;
mod parse;
mod vertex;

pub use announcer::{Announced, Announcer};
pub use client::{Aside, Client};
pub use dialects::Dialect;
pub use interpreter::Interpreter;
pub(crate) use parse::MAX_LINE;
pub(crate) use vertex::MoveFormat;
