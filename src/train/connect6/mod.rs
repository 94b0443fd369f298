//! `flipsix train connect6`: self-play, fitting the network to it, and building the book.

mod book;
mod fit;
#[cfg(fuzzing)]
pub mod fuzzing;
mod games;
mod model;
mod samples;
mod selfplay;

use std::io::Write;
use std::path::Path;

use anyhow::Context;

use crate::engine::Engine;
use crate::search::Settings;
use crate::system::files::AtomicFile;

#[derive(clap::Subcommand)]
pub enum Step {
    /// Play games against itself, and record what each search found.
    Selfplay(selfplay::Arguments),
    /// Fit new weights to recorded games.
    Fit(fit::Arguments),
    /// Build an opening book by searching the first turns.
    Book(book::Arguments),
}

pub fn run(step: &Step) -> anyhow::Result<()> {
    match step {
        Step::Selfplay(arguments) => selfplay::run(arguments),
        Step::Fit(arguments) => fit::run(arguments),
        Step::Book(arguments) => book::run(arguments),
    }
}

fn new_engine(settings: Settings, weights: Option<&Path>) -> anyhow::Result<Engine> {
    let mut engine = Engine::new(Settings { book: false, ..settings });
    if let Some(path) = weights {
        engine
            .load_data(std::fs::File::open(path).with_context(|| path.display().to_string())?)
            .with_context(|| path.display().to_string())?;
    }
    Ok(engine)
}

/// Writes what `make` gives to `path`, whole or not at all. A bad path fails before the work starts.
fn write_result(path: &Path, make: impl FnOnce() -> anyhow::Result<Vec<u8>>) -> anyhow::Result<()> {
    let name = || path.display().to_string();
    let mut file = AtomicFile::create(path).with_context(name)?;
    file.write_all(&make()?).with_context(name)?;
    file.commit().with_context(name)?;
    Ok(())
}
