//! The study server, and the commands that its page uses.

mod commands;
mod server;
