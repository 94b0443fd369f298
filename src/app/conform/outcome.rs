//! What came of a test.

use std::time::Duration;

use crate::app::child::Fault;

/// The result of a case, or of one test in a regression file.
pub struct Outcome {
    pub name: String,
    /// 0 if it is from no file.
    pub line: usize,
    pub time: Duration,
    pub verdict: Verdict,
}

pub enum Verdict {
    Passed,
    Failed(Failure),
    Skipped(String),
    /// A built-in case needs something that the engine lacks. These are many, and are counted by reason.
    Lacking(String),
    /// The test is marked as failing, and did.
    KnownFailure(Failure),
    /// The test is marked as failing, and passed.
    Fixed,
}

pub struct Failure {
    pub line: usize,
    pub command: String,
    pub expected: String,
    /// What the engine printed.
    pub actual: String,
    pub problem: Problem,
    /// For a difference in a random game, a suite that shows it again.
    pub suite: Option<String>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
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
    Process(#[from] Fault),
}

impl Problem {
    /// Whether the next reply can still be told from this one.
    pub fn leaves_engine_in_step(&self) -> bool {
        matches!(self, Problem::Mismatch | Problem::Refused | Problem::Accepted)
    }
}
