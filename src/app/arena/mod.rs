//! `flipsix match`: plays engines against each other and measures the differences in strength.
//!
//! `arguments` turns the flags into a `plan`. `schedule` hands its games to one `referee` per job, which drives the
//! engines through `player`. Finished games go to `results` and the `results_file`, and `report` sums them up.

mod arguments;
mod cpu_ratio;
mod entrant;
#[cfg(fuzzing)]
pub mod fuzzing;
pub mod openings;
mod pairings;
mod plan;
mod player;
mod progress;
mod ratings;
mod referee;
mod report;
mod results;
mod results_file;
mod schedule;
mod sprt;
pub mod stats;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

pub use self::arguments::Arguments;
use self::plan::MatchPlan;
use self::referee::Referee;
use self::results::MatchResults;
use self::results_file::ResultsFile;
use self::schedule::MatchEnd;
use crate::app::batch::exit::INTERRUPTED;
use crate::app::batch::messages::warn;
use crate::app::child::stop_on_interrupt;

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (results, ending) = match arguments.report.split_first() {
        Some((first, others)) => (MatchResults::merge(first, others)?, MatchEnd::Finished),
        None => play(&arguments.plan()?, arguments.results.as_deref(), arguments.force)?,
    };
    let text = report::render(&results, arguments.sprt, arguments.json)?;
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(if ending == MatchEnd::Finished { ExitCode::SUCCESS } else { ExitCode::from(INTERRUPTED) }),
    }
}

fn play(plan: &MatchPlan, file: Option<&Path>, force: bool) -> anyhow::Result<(MatchResults, MatchEnd)> {
    let stop = stop_on_interrupt();
    let mut results = MatchResults::new(plan.setup.clone());
    // The engines are tried first, so that a mistyped command leaves no results file behind.
    let mut referee = Referee::new(&plan.entrants, plan.timeouts, &stop);
    let check = match referee.check_engines(&plan.start, plan.setup.cpu_ratio.is_some()) {
        _ if stop.is_stopped() => return Ok((results, MatchEnd::Interrupted)),
        tried => tried?,
    };
    if let Some(entrant) = check.needs_moves {
        plan.openings.check_reachable(plan.rounds, &entrant.name)?;
    }
    let results_file = file.map(|path| resume(plan, path, force, &mut results)).transpose()?;
    for warning in plan.warnings.iter().chain(&check.warnings) {
        warn(format_args!("warning: {warning}"));
    }
    let ending = plan.play(referee, &mut results, results_file, &stop)?;
    Ok((results, ending))
}

/// Opens the results file and loads its games. Warns if an engine's program has changed since they were played,
/// because a rebuilt engine has the same command line and would silently be credited with the old build's games.
fn resume(plan: &MatchPlan, path: &Path, force: bool, results: &mut MatchResults) -> anyhow::Result<ResultsFile> {
    let programs: Vec<_> = plan.entrants.iter().map(|entrant| entrant.command.checksum()).collect();
    results.programs.clone_from(&programs);
    let results_file = ResultsFile::open(path, force, results)?;
    for ((entrant, current), recorded) in plan.entrants.iter().zip(programs).zip(&results.programs) {
        if current.zip(*recorded).is_some_and(|(current, recorded)| current != recorded) && !results.games.is_empty() {
            let (path, name) = (path.display(), &entrant.name);
            warn(format_args!(
                "warning: {path} has games by another build of {name}, which count too; to test this build alone, use a new file"
            ));
        }
    }
    Ok(results_file)
}
