//! What the tools show on stderr while they work.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressStyle};

use crate::base::printable;

pub fn warn(message: impl Display) {
    // One write keeps the line whole; with stderr closed there is nobody left to tell.
    io::stderr().write_all(printable(&format!("flipsix: {message}\n")).as_bytes()).ok();
}

/// A bar on stderr, drawn only on a terminal. Without a `total` it counts.
pub fn progress_bar(total: Option<usize>, unit: &str) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total as u64), format!("{{wide_bar}} {{pos}}/{{len}} {unit}, {{elapsed}}")),
        None => (ProgressBar::no_length(), format!("{{spinner}} {{pos}} {unit}, {{elapsed}}")),
    };
    if !bar.is_hidden() {
        bar.enable_steady_tick(std::time::Duration::from_millis(250));
    }
    bar.with_style(ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar()))
}
