//! The connection to one engine process: sends a case's commands, and checks the replies.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Context, anyhow};
use tempfile::TempDir;

use super::results::{FailureKind, TestFailure, TestVerdict};
use super::suite::{Action, Case, CaseStep, Expectation, TextMatcher, split_id};
use crate::app::child::{CommandLine, Process, ProcessError, excerpt};
use crate::search::StopToken;

/// In a command, this stands for a temporary directory that belongs to the case.
const TMP_PLACEHOLDER: &str = "{tmp}";

/// How to start the engine under test, and how long to wait for it.
pub struct EngineConfig {
    pub engine: CommandLine,
    /// The deadline for each reply.
    pub timeout: Duration,
    pub stop: StopToken,
}

/// A GTP reply. `text` is without the leading `=` or `?` and the id.
pub struct GtpReply {
    pub success: bool,
    pub text: String,
}

pub struct Connection<'a> {
    process: Process,
    scratch: Option<TempDir>,
    timeout: Duration,
    /// Commands whose GTP replies have not been read, oldest first.
    unanswered: VecDeque<String>,
    /// The command that the current expectation checks, for a failure's report.
    command: String,
    /// The lines that have been read for the current expectation.
    received: String,
    /// The patterns of the `@ignore` directives so far.
    ignored: Vec<&'a TextMatcher>,
    /// Whether the engine's first line looked like a GTP reply; `None` until it has printed one.
    first_line_is_gtp: Option<bool>,
    /// Whether the case is a built-in one for a dialect without GTP framing. A GTP reply then means that the engine
    /// lacks the dialect.
    expects_other_dialect: bool,
}

impl<'a> Connection<'a> {
    pub fn start(config: &EngineConfig, case: &Case) -> anyhow::Result<Connection<'a>> {
        let needs_scratch =
            |step: &CaseStep| matches!(&step.action, Action::Command(line) if line.contains(TMP_PLACEHOLDER));
        let scratch = case.steps.iter().any(needs_scratch).then(TempDir::new).transpose();
        let scratch = scratch.context("cannot make a temporary directory")?;
        let process = Process::start(&config.engine.with_arguments(&case.arguments), &config.stop)
            .map_err(|error| anyhow!("cannot start {}: {error}", excerpt(&config.engine.to_string())))?;
        let (unanswered, command, received, ignored, first_line_is_gtp) = Default::default();
        let (timeout, expects_other_dialect) = (config.timeout, case.is_built_in && case.plain_lines);
        Ok(Connection {
            process,
            scratch,
            timeout,
            unanswered,
            command,
            received,
            ignored,
            first_line_is_gtp,
            expects_other_dialect,
        })
    }

    /// Sends a command, and reads whatever reply it gets.
    pub fn ask(&mut self, command: &str) -> Result<GtpReply, FailureKind> {
        self.send(command);
        self.received.clear();
        self.process.start_reply_timer(self.timeout);
        self.read_reply()
    }

    /// All that the engine printed for the last reply, except ignored lines.
    pub fn received(&self) -> &str {
        self.received.trim_end()
    }

    /// Whether the engine answered in GTP although the case speaks another dialect.
    pub fn answered_in_gtp(&self) -> bool {
        self.expects_other_dialect && self.first_line_is_gtp == Some(true)
    }

    /// Whether the engine exited with an error before printing a line, as programs do on an unknown flag. Exit codes
    /// from 126 up do not count: a shell returns them for a command that cannot run or is killed.
    pub fn exited_at_start(&mut self) -> bool {
        let code = self.process.exit_status().and_then(|status| status.code());
        self.first_line_is_gtp.is_none() && code.is_some_and(|code| (1..126).contains(&code))
    }

    pub fn run_step(&mut self, step: &'a CaseStep) -> TestVerdict {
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
        TestVerdict::Passed
    }

    fn send(&mut self, line: &str) {
        let scratch = self.scratch.as_ref().map(|directory| directory.path().to_string_lossy()).unwrap_or_default();
        self.process.send_line(&line.replace(TMP_PLACEHOLDER, &scratch));
        line.clone_into(&mut self.command);
        if !line.split('#').next().unwrap_or_default().trim().is_empty() {
            self.unanswered.push_back(line.to_owned());
        }
    }

    fn require(&mut self, line: usize, command: &str) -> TestVerdict {
        self.send("list_commands");
        match self.expect(line, &Expectation::Reply { success: true, text: TextMatcher::Any }) {
            TestVerdict::Passed if !self.received.split_whitespace().any(|listed| listed == command) => {
                TestVerdict::Skipped(format!("the engine does not list {command}"))
            }
            verdict => verdict,
        }
    }

    fn expect(&mut self, line: usize, expectation: &Expectation) -> TestVerdict {
        self.received.clear();
        self.process.start_reply_timer(self.timeout);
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
                let (command, actual) = (self.command.clone(), self.received().to_owned());
                TestVerdict::Failed(TestFailure { line, command, expected, actual, problem, suite: None })
            },
            |()| TestVerdict::Passed,
        )
    }

    /// Reads the next line that is not ignored, without its trailing spaces and tabs.
    fn read_line(&mut self) -> Result<String, ProcessError> {
        loop {
            let line = self.process.read_line()?;
            let line = line.trim_end_matches([' ', '\t']);
            self.first_line_is_gtp.get_or_insert(line == "=" || line.starts_with("= ") || line.starts_with("? "));
            if !self.ignored.iter().any(|text| text.matches(line)) {
                self.received.extend([line, "\n"]);
                return Ok(line.to_owned());
            }
        }
    }

    fn check_reply(&mut self, success: bool, text: &TextMatcher) -> Result<(), FailureKind> {
        let reply = self.read_reply()?;
        if success != reply.success {
            return Err(if success { FailureKind::Refused } else { FailureKind::Accepted });
        }
        text.matches(&reply.text).then_some(()).ok_or(FailureKind::Mismatch)
    }

    fn read_reply(&mut self) -> Result<GtpReply, FailureKind> {
        let command = self.unanswered.pop_front();
        let id = command.as_deref().map(|command| split_id(command).0.to_owned());
        self.command = command.unwrap_or_else(|| self.command.clone());
        if !self.read_line()?.starts_with(['=', '?']) {
            return Err(FailureKind::Framing);
        }
        while !self.read_line()?.is_empty() {}
        let (status, rest) = self.received.trim_end_matches('\n').split_at(1);
        let (echoed, body) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(rest.len()));
        if !body.is_empty() && !body.starts_with([' ', '\n']) {
            Err(FailureKind::Framing)
        } else if id.is_some_and(|id| id != echoed) {
            Err(FailureKind::Id)
        } else {
            Ok(GtpReply { success: status == "=", text: body.trim_start_matches(' ').to_owned() })
        }
    }

    /// Checks the next line of output. A case that reads raw lines consumes any pending GTP replies itself, so
    /// `unanswered` is cleared.
    fn check_line(&mut self, text: &TextMatcher) -> Result<(), FailureKind> {
        self.unanswered.clear();
        text.matches(&self.read_line()?).then_some(()).ok_or(FailureKind::Mismatch)
    }

    fn skip_until(&mut self, text: &TextMatcher) -> Result<(), FailureKind> {
        self.unanswered.clear();
        while !text.matches(&self.read_line()?) {
            if self.answered_in_gtp() {
                return Err(FailureKind::Mismatch);
            }
        }
        Ok(())
    }

    fn check_exit(&mut self, code: i32) -> Result<(), FailureKind> {
        match self.read_line() {
            Ok(_) => Err(FailureKind::Mismatch),
            Err(ProcessError::Ended(_))
                if self.process.exit_status().and_then(|status| status.code()) == Some(code) =>
            {
                Ok(())
            }
            Err(fault) => Err(fault.into()),
        }
    }
}
