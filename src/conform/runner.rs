//! Runs one case against a fresh engine process.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use tempfile::TempDir;

use super::suite::{Action, Case, Expectation, Step, Text, split_id};
use crate::child::{CommandLine, Fault, Process, excerpt};
use crate::search::StopToken;

const SCRATCH: &str = "{tmp}";

/// The result of a case, or of one test in a regression file.
pub struct Outcome {
    pub name: String,
    pub line: usize,
    pub time: Duration,
    pub verdict: Verdict,
}

pub enum Verdict {
    Passed,
    Failed(Failure),
    Skipped(String),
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
    fn leaves_engine_in_step(&self) -> bool {
        matches!(self, Problem::Mismatch | Problem::Refused | Problem::Accepted)
    }
}

pub struct Runner {
    pub engine: CommandLine,
    pub timeout: Duration,
    pub stop: StopToken,
}

impl Runner {
    /// Fails only if the engine cannot be started.
    pub fn run(&self, case: &Case) -> anyhow::Result<Vec<Outcome>> {
        let mut session = self.start(case)?;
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
                    ending = Some(verdict);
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

    fn start<'a>(&self, case: &'a Case) -> anyhow::Result<Session<'a>> {
        let needs_scratch = |step: &Step| matches!(&step.action, Action::Command(line) if line.contains(SCRATCH));
        let scratch = case.steps.iter().any(needs_scratch).then(TempDir::new).transpose();
        let scratch = scratch.context("cannot make a temporary directory")?;
        let process = Process::start(&self.engine.with_arguments(&case.arguments), &self.stop)
            .map_err(|error| anyhow!("cannot start {}: {error}", excerpt(&self.engine.to_string())))?;
        let (unanswered, command, heard, ignored) = Default::default();
        Ok(Session { process, scratch, timeout: self.timeout, unanswered, command, heard, ignored })
    }
}

fn allowing(known_to_fail: bool, verdict: Verdict) -> Verdict {
    match verdict {
        Verdict::Passed if known_to_fail => Verdict::Fixed,
        Verdict::Failed(failure) if known_to_fail => Verdict::KnownFailure(failure),
        verdict => verdict,
    }
}

struct Session<'a> {
    process: Process,
    scratch: Option<TempDir>,
    timeout: Duration,
    /// Commands whose GTP replies have not been read, oldest first.
    unanswered: VecDeque<String>,
    /// What the current expectation is about.
    command: String,
    /// What the engine has printed towards the current expectation.
    heard: String,
    ignored: Vec<&'a Text>,
}

impl<'a> Session<'a> {
    fn take(&mut self, step: &'a Step) -> Verdict {
        match &step.action {
            Action::Command(line) => self.send(line),
            Action::Bytes(bytes) => {
                self.command = bytes.iter().take(200).flat_map(|byte| byte.escape_ascii()).map(char::from).collect();
                self.process.send(bytes.clone());
            }
            Action::CloseInput => self.process.close_input(),
            Action::Ignore(text) => self.ignored.push(text),
            Action::Timeout(timeout) => self.timeout = *timeout,
            Action::Requires(command) => return self.require(step.line, command),
            Action::Expect(expectation) => return self.expect(step.line, expectation),
        }
        Verdict::Passed
    }

    fn send(&mut self, line: &str) {
        let scratch = self.scratch.as_ref().map(|directory| directory.path().to_string_lossy()).unwrap_or_default();
        self.process.send_line(&line.replace(SCRATCH, &scratch));
        line.clone_into(&mut self.command);
        if !line.split('#').next().unwrap_or_default().trim().is_empty() {
            self.unanswered.push_back(line.to_owned());
        }
    }

    fn require(&mut self, line: usize, command: &str) -> Verdict {
        self.send("list_commands");
        match self.expect(line, &Expectation::Reply { success: true, text: Text::Any }) {
            Verdict::Passed if !self.heard.split_whitespace().any(|listed| listed == command) => {
                Verdict::Skipped(format!("the engine does not list {command}"))
            }
            verdict => verdict,
        }
    }

    fn expect(&mut self, line: usize, expectation: &Expectation) -> Verdict {
        self.heard.clear();
        self.process.expect_within(self.timeout);
        let checked = match expectation {
            Expectation::Reply { success, text } => self.check_reply(*success, text),
            Expectation::Line(text) => self.check_line(text),
            Expectation::Until(text) => self.skip_until(text),
            Expectation::Exit(code) => self.check_exit(*code),
        };
        checked.map_or_else(
            |problem| {
                let mut expected = expectation.to_string();
                if expected.starts_with(['=', '?']) {
                    expected.insert_str(1, split_id(&self.command).0);
                }
                let (command, actual) = (self.command.clone(), self.heard.trim_end().to_owned());
                Verdict::Failed(Failure { line, command, expected, actual, problem })
            },
            |()| Verdict::Passed,
        )
    }

    /// Spaces at the end of a line never matter.
    fn line(&mut self) -> Result<String, Fault> {
        loop {
            let line = self.process.read_line()?;
            let line = line.trim_end_matches([' ', '\t']);
            if !self.ignored.iter().any(|text| text.matches(line)) {
                self.heard.extend([line, "\n"]);
                return Ok(line.to_owned());
            }
        }
    }

    fn check_reply(&mut self, success: bool, text: &Text) -> Result<(), Problem> {
        let command = self.unanswered.pop_front();
        let id = command.as_deref().map(|command| split_id(command).0.to_owned());
        self.command = command.unwrap_or_else(|| self.command.clone());
        if !self.line()?.starts_with(['=', '?']) {
            return Err(Problem::Framing);
        }
        while !self.line()?.is_empty() {}
        let (status, rest) = self.heard.trim_end_matches('\n').split_at(1);
        let (echoed, body) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(rest.len()));
        if !body.is_empty() && !body.starts_with([' ', '\n']) {
            Err(Problem::Framing)
        } else if id.is_some_and(|id| id != echoed) {
            Err(Problem::Id)
        } else if success != (status == "=") {
            Err(if success { Problem::Refused } else { Problem::Accepted })
        } else {
            text.matches(body.trim_start_matches(' ')).then_some(()).ok_or(Problem::Mismatch)
        }
    }

    /// Whoever reads by lines takes charge of the replies that are owed.
    fn check_line(&mut self, text: &Text) -> Result<(), Problem> {
        self.unanswered.clear();
        text.matches(&self.line()?).then_some(()).ok_or(Problem::Mismatch)
    }

    fn skip_until(&mut self, text: &Text) -> Result<(), Problem> {
        self.unanswered.clear();
        while !text.matches(&self.line()?) {}
        Ok(())
    }

    fn check_exit(&mut self, code: i32) -> Result<(), Problem> {
        match self.line() {
            Ok(_) => Err(Problem::Mismatch),
            Err(Fault::Ended(_)) if self.process.exit_status().and_then(|status| status.code()) == Some(code) => Ok(()),
            Err(fault) => Err(fault.into()),
        }
    }
}
