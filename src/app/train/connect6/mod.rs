//! `flipsix train connect6`: self-play, fitting the network to it, and building the book.

mod book;
mod calibrate;
mod fit;
#[cfg(fuzzing)]
pub mod fuzzing;
mod games;
mod improve;
mod model;
mod proof_book;
mod proofs;
mod samples;
mod selfplay;
mod tune;

#[derive(clap::Subcommand)]
pub enum Connect6Command {
    /// Play games against itself, and record what each search found.
    Selfplay(selfplay::Arguments),
    /// Prove wins, and record which attacks were cheap and which defences held out.
    Proofs(proofs::Arguments),
    /// Fit new weights to recorded games.
    Fit(fit::Arguments),
    /// Fit only the error heads of a weights file, as `fit` does at its end.
    Calibrate(calibrate::Arguments),
    /// Repeat self-play, a fit and a gating match, for a given time.
    Improve(improve::Arguments),
    /// Build an opening book by searching the first turns.
    Book(book::Arguments),
    /// Add proved wins to a book for 19x19, and take out the turns that lose.
    ProofBook(proof_book::Arguments),
    /// Tune the search's constants by SPSA, and print them.
    Tune(tune::Arguments),
}

pub fn run(command: &Connect6Command) -> anyhow::Result<()> {
    match command {
        Connect6Command::Selfplay(arguments) => selfplay::run(arguments),
        Connect6Command::Proofs(arguments) => proofs::run(arguments),
        Connect6Command::Fit(arguments) => fit::run(arguments),
        Connect6Command::Calibrate(arguments) => calibrate::run(arguments),
        Connect6Command::Improve(arguments) => arguments.improve.run(arguments),
        Connect6Command::Book(arguments) => book::run(arguments),
        Connect6Command::ProofBook(arguments) => proof_book::run(arguments),
        Connect6Command::Tune(arguments) => tune::run(arguments),
    }
}
