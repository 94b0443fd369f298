//! What the tools show on stderr while they work.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressStyle};

use crate::base::printable;
use crate::record::Record;

pub fn warn(message: impl Display) {
    // One write keeps the line whole; with stderr closed there is nobody left to tell.
    io::stderr().write_all(printable(&format!("flipsix: {message}\n")).as_bytes()).ok();
}

/// Says what had to be guessed about games.
#[derive(Default)]
pub struct Notes {
    count: usize,
}

impl Notes {
    /// A list of positions without sides would otherwise fill the screen.
    const MOST: usize = 20;

    pub fn say(&mut self, file: &str, number: usize, record: &Record) {
        for note in record.notes() {
            self.count += 1;
            if self.count <= Notes::MOST {
                warn(format_args!("{file}: game {number}: {note}"));
            } else if self.count == Notes::MOST + 1 {
                warn(format_args!("{file}: there are more such notes from game {number} on"));
            }
        }
    }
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
