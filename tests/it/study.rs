//! The study server, its library, and the commands that its page uses.

mod client;
mod commands;
mod instances;
mod server;
mod store;
