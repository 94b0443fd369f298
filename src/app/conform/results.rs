//! The results of tests.

use std::io;
use std::time::Duration;

use crate::app::child::ProcessError;

/// The result of a case, or of one test in a regression file.
pub struct TestResult {
    pub name: String,
    /// The test's line in its suite file; 0 for random games, which have no file.
    pub line: usize,
    pub time: Duration,
    pub verdict: TestVerdict,
}

/// Receives a suite's name and some of its results, and returns whether the run should continue.
pub type ResultSink<'a> = dyn FnMut(&str, Vec<TestResult>) -> io::Result<bool> + 'a;

pub enum TestVerdict {
    Passed,
    Failed(TestFailure),
    Skipped(String),
    /// Skipped, because a built-in case needs something that the engine lacks. There can be many of these, so the text
    /// report counts them by reason.
    Unsupported(String),
    /// The test is marked as a known failure, and failed.
    KnownFailure(TestFailure),
    /// The test is marked as a known failure, but passed.
    Fixed,
}

pub struct TestFailure {
    pub line: usize,
    pub command: String,
    pub expected: String,
    /// What the engine printed.
    pub actual: String,
    pub problem: FailureKind,
    /// For a failure in a random game, the text of a suite that reproduces it.
    pub suite: Option<String>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum FailureKind {
    #[error("the reply is wrong")]
    Mismatch,
    #[error("the command was refused")]
    Refused,
    #[error("the command should have been refused")]
    Accepted,
    #[error("the output is not a GTP reply")]
    Framing,
    #[error("the reply's id is not the command's")]
    Id,
    #[error("the engine {0}")]
    Process(#[from] ProcessError),
}

impl FailureKind {
    pub fn is_hang(&self) -> bool {
        matches!(self, FailureKind::Process(ProcessError::Timeout(_)))
    }

    /// Whether the reply was well framed, so that further replies can still be paired with their commands.
    pub fn leaves_replies_in_sync(&self) -> bool {
        matches!(self, FailureKind::Mismatch | FailureKind::Refused | FailureKind::Accepted)
    }
}

#[derive(Default)]
pub struct Counts {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    pub known_failures: usize,
}

impl Counts {
    pub fn of(results: &[(String, TestResult)]) -> Counts {
        let mut counts = Counts::default();
        for (_, result) in results {
            *match result.verdict {
                TestVerdict::Passed | TestVerdict::Fixed => &mut counts.passed,
                TestVerdict::Failed(_) => &mut counts.failed,
                TestVerdict::Skipped(_) | TestVerdict::Unsupported(_) => &mut counts.skipped,
                TestVerdict::KnownFailure(_) => &mut counts.known_failures,
            } += 1;
        }
        counts
    }
}
