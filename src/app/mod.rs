//! The `flipsix` program: all that needs the feature `cli`. Each module imports only from the core and from the
//! modules in the groups above its own.

// What the subcommands share.
mod batch;
mod child;
pub mod flags;

// The larger subcommands.
pub mod arena;
pub mod conform;
mod review;

mod book;
mod report;
mod server;

pub mod train;

pub mod cli;
