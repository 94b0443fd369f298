//! `flipsix match`: plays engines against each other and measures the differences.

mod arguments;
mod entrant;
#[cfg(fuzzing)]
pub mod fuzzing;
mod journal;
pub mod openings;
mod pairings;
mod player;
mod progress;
mod ratings;
mod referee;
mod report;
mod results;
mod schedule;
mod sprt;
pub mod stats;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

pub use self::arguments::Arguments;
use self::journal::Journal;
use self::referee::Referee;
use self::results::Results;
use self::schedule::{Ending, Plan};
use crate::app::batch::exit::INTERRUPTED;
use crate::app::batch::messages::warn;
use crate::app::child::stop_on_interrupt;

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (results, ending) = match arguments.report.split_first() {
        Some((first, others)) => (Results::merge(first, others)?, Ending::Finished),
        None => play(&arguments.plan()?, arguments.results.as_deref(), arguments.force)?,
    };
    let text = report::write(&results, arguments.sprt, arguments.json)?;
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(if ending == Ending::Finished { ExitCode::SUCCESS } else { ExitCode::from(INTERRUPTED) }),
    }
}

fn play(plan: &Plan, file: Option<&Path>, force: bool) -> anyhow::Result<(Results, Ending)> {
    let stop = stop_on_interrupt();
    let mut results = Results::new(plan.setup.clone());
    // The engines are tried first, so that a mistyped command leaves no results file behind.
    let mut referee = Referee::new(&plan.entrants, plan.patience, &stop);
    let trial = match referee.try_engines(&plan.start) {
        _ if stop.is_stopped() => return Ok((results, Ending::Interrupted)),
        tried => tried?,
    };
    if let Some(entrant) = trial.needs_moves {
        plan.openings.check_reachable(plan.rounds, &entrant.name)?;
    }
    let journal = file.map(|path| resume(plan, path, force, &mut results)).transpose()?;
    for warning in plan.warnings.iter().chain(&trial.warnings) {
        warn(format_args!("warning: {warning}"));
    }
    let ending = plan.play(referee, &mut results, journal, &stop)?;
    Ok((results, ending))
}

/// A command stays the same when its program is rebuilt, and the old games would pass for the new build's.
fn resume(plan: &Plan, path: &Path, force: bool, results: &mut Results) -> anyhow::Result<Journal> {
    let programs: Vec<_> = plan.entrants.iter().map(|entrant| entrant.command.checksum()).collect();
    results.programs.clone_from(&programs);
    let journal = Journal::open(path, force, results)?;
    for ((entrant, now), then) in plan.entrants.iter().zip(programs).zip(&results.programs) {
        if now.zip(*then).is_some_and(|(now, then)| now != then) && !results.games.is_empty() {
            let (path, name) = (path.display(), &entrant.name);
            warn(format_args!(
                "warning: {path} has games by another build of {name}, which count too; to test this build alone, use a new file"
            ));
        }
    }
    Ok(journal)
}
