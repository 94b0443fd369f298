//! What the tools show on stderr while they work.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressStyle};

use crate::base::printable;
use crate::record::Record;

/// Prints `flipsix: message` on stderr, with control characters escaped.
pub fn warn(message: impl Display) {
    // A single write keeps the line from mixing with other output. A failure is ignored: there is nowhere to report it.
    io::stderr().write_all(printable(&format!("flipsix: {message}\n")).as_bytes()).ok();
}

/// Prints the notes on what the record reader had to guess, such as the side to move.
#[derive(Default)]
pub struct NotePrinter {
    count: usize,
}

impl NotePrinter {
    /// The most notes to print. A file can have one for every position, which would fill the screen.
    const MAX_PRINTED: usize = 20;

    pub fn print(&mut self, file: &str, number: usize, record: &Record) {
        for note in record.notes() {
            self.count += 1;
            if self.count <= NotePrinter::MAX_PRINTED {
                warn(format_args!("{file}: game {number}: {note}"));
            } else if self.count == NotePrinter::MAX_PRINTED + 1 {
                warn(format_args!("{file}: there are more such notes from game {number} on"));
            }
        }
    }
}

/// A progress bar on stderr, drawn only on a terminal. Without a `total` it is a spinner with a counter.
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
