//! Runs one case against a fresh engine process.

use std::time::{Duration, Instant};

use super::outcome::{Outcome, Verdict};
use super::session::Session;
use super::suite::Case;
use crate::app::child::CommandLine;
use crate::search::StopToken;

pub struct Runner {
    pub engine: CommandLine,
    pub timeout: Duration,
    pub stop: StopToken,
}

impl Runner {
    /// Fails only if the engine cannot be started.
    pub fn run(&self, case: &Case) -> anyhow::Result<Vec<Outcome>> {
        let mut session = Session::start(self, case)?;
        let mut outcomes = Vec::new();
        let mut since = Instant::now();
        let mut conclude = |name: &str, line, verdict| {
            let time = std::mem::replace(&mut since, Instant::now()).elapsed();
            outcomes.push(Outcome { name: name.to_owned(), line, time, verdict });
        };
        let mut steps = case.steps.iter();
        let mut ending = case.steps.iter().all(|step| step.test.is_none()).then_some(Verdict::Passed);
        let has_own_tests = ending.is_none();
        for step in steps.by_ref() {
            let verdict = session.take(step);
            let failure = if let Verdict::Failed(failure) = &verdict { Some(failure) } else { None };
            let is_in_step = failure.is_none_or(|failure| failure.problem.leaves_engine_in_step());
            match (&step.test, verdict) {
                (Some(test), verdict) => {
                    conclude(&test.name, step.line, allowing(test.known_to_fail && is_in_step, verdict))
                }
                (None, Verdict::Passed) => {}
                (None, verdict) if has_own_tests => conclude(&case.name, step.line, verdict),
                (None, verdict) => {
                    ending = Some(excuse(case, &mut session).map_or(verdict, Verdict::Lacking));
                    break;
                }
            }
            if !is_in_step {
                break;
            }
        }
        for (test, line) in steps.filter_map(|step| Some((step.test.as_ref()?, step.line))) {
            conclude(&test.name, line, Verdict::Skipped("the engine failed earlier".to_owned()));
        }
        ending.into_iter().for_each(|verdict| conclude(&case.name, case.line, verdict));
        Ok(outcomes)
    }
}

fn allowing(known_to_fail: bool, verdict: Verdict) -> Verdict {
    match verdict {
        Verdict::Passed if known_to_fail => Verdict::Fixed,
        Verdict::Failed(failure) if known_to_fail => Verdict::KnownFailure(failure),
        verdict => verdict,
    }
}

/// Why a failure says only that the engine is another kind of program.
fn excuse(case: &Case, session: &mut Session<'_>) -> Option<String> {
    if session.keeps_to_gtp() {
        return Some("the engine answers another dialect in GTP".to_owned());
    }
    let refuses_flags = case.is_built_in && !case.arguments.is_empty() && session.gave_up_at_once();
    refuses_flags.then(|| "the engine refuses the case's flags".to_owned())
}
