//! `flipsix train connect6`: self-play, fitting the network to it, and building the book.

mod book;
mod fit;
#[cfg(fuzzing)]
pub mod fuzzing;
mod games;
mod improve;
mod model;
mod samples;
mod selfplay;
mod tune;

#[derive(clap::Subcommand)]
pub enum Step {
    /// Play games against itself, and record what each search found.
    Selfplay(selfplay::Arguments),
    /// Fit new weights to recorded games.
    Fit(fit::Arguments),
    /// Repeat self-play, a fit and a match against the last weights, for a given time.
    Improve(improve::Arguments),
    /// Build an opening book by searching the first turns.
    Book(book::Arguments),
    /// Tune the search's constants by games against itself, and print them.
    Tune(tune::Arguments),
}

pub fn run(step: &Step) -> anyhow::Result<()> {
    match step {
        Step::Selfplay(arguments) => selfplay::run(arguments),
        Step::Fit(arguments) => fit::run(arguments),
        Step::Improve(arguments) => arguments.improve.run(arguments),
        Step::Book(arguments) => book::run(arguments),
        Step::Tune(arguments) => tune::run(arguments),
    }
}
