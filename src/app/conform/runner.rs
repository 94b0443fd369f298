//! Runs one case against a fresh engine process.

use std::time::Instant;

use super::connection::{Connection, EngineConfig};
use super::results::{TestResult, TestVerdict};
use super::suite::Case;

/// Returns the case's result, or one for each test of a regression file. Fails only if the engine cannot be started.
pub fn run_case(config: &EngineConfig, case: &Case) -> anyhow::Result<Vec<TestResult>> {
    let mut connection = Connection::start(config, case)?;
    let mut results = Vec::new();
    let mut since = Instant::now();
    let mut record = |name: &str, line, verdict| {
        let time = std::mem::replace(&mut since, Instant::now()).elapsed();
        results.push(TestResult { name: name.to_owned(), line, time, verdict });
    };
    let mut steps = case.steps.iter();
    let mut case_verdict = case.steps.iter().all(|step| step.test.is_none()).then_some(TestVerdict::Passed);
    let is_regression_file = case_verdict.is_none();
    for step in steps.by_ref() {
        let verdict = connection.run_step(step);
        let failure = if let TestVerdict::Failed(failure) = &verdict { Some(failure) } else { None };
        let is_in_sync = failure.is_none_or(|failure| failure.problem.leaves_replies_in_sync());
        match (&step.test, verdict) {
            (Some(test), verdict) => {
                record(&test.name, step.line, apply_known_failure(test.known_to_fail && is_in_sync, verdict))
            }
            (None, TestVerdict::Passed) => {}
            (None, verdict) if is_regression_file => record(&case.name, step.line, verdict),
            (None, verdict) => {
                case_verdict = Some(skip_reason(case, &mut connection).map_or(verdict, TestVerdict::Unsupported));
                break;
            }
        }
        if !is_in_sync {
            break;
        }
    }
    for (test, line) in steps.filter_map(|step| Some((step.test.as_ref()?, step.line))) {
        record(&test.name, line, TestVerdict::Skipped("the engine failed earlier".to_owned()));
    }
    case_verdict.into_iter().for_each(|verdict| record(&case.name, case.line, verdict));
    Ok(results)
}

fn apply_known_failure(known_to_fail: bool, verdict: TestVerdict) -> TestVerdict {
    match verdict {
        TestVerdict::Passed if known_to_fail => TestVerdict::Fixed,
        TestVerdict::Failed(failure) if known_to_fail => TestVerdict::KnownFailure(failure),
        verdict => verdict,
    }
}

/// A reason to skip a failed built-in case, if the failure shows only that the engine lacks a dialect or a flag.
fn skip_reason(case: &Case, connection: &mut Connection<'_>) -> Option<String> {
    if connection.answered_in_gtp() {
        return Some("the engine answers another dialect in GTP".to_owned());
    }
    let refuses_flags = case.is_built_in && !case.arguments.is_empty() && connection.exited_at_start();
    refuses_flags.then(|| "the engine refuses the case's flags".to_owned())
}
