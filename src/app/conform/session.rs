//! One engine process, taken through the steps of a case.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Context, anyhow};
use tempfile::TempDir;

use super::outcome::{Failure, Problem, Verdict};
use super::runner::Runner;
use super::suite::{Action, Case, Expectation, Step, Text, split_id};
use crate::app::child::{Fault, Process, excerpt};

const SCRATCH: &str = "{tmp}";

/// A GTP reply, without its mark and id.
pub struct Reply {
    pub success: bool,
    pub text: String,
}

pub struct Session<'a> {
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
    /// Whether the first line that the engine printed, if any, starts a GTP reply.
    opened_in_gtp: Option<bool>,
    /// Such a line ends a wait for another dialect's.
    is_foreign_to_gtp: bool,
}

impl<'a> Session<'a> {
    pub fn start(runner: &Runner, case: &Case) -> anyhow::Result<Session<'a>> {
        let needs_scratch = |step: &Step| matches!(&step.action, Action::Command(line) if line.contains(SCRATCH));
        let scratch = case.steps.iter().any(needs_scratch).then(TempDir::new).transpose();
        let scratch = scratch.context("cannot make a temporary directory")?;
        let process = Process::start(&runner.engine.with_arguments(&case.arguments), &runner.stop)
            .map_err(|error| anyhow!("cannot start {}: {error}", excerpt(&runner.engine.to_string())))?;
        let (unanswered, command, heard, ignored, opened_in_gtp) = Default::default();
        let (timeout, is_foreign_to_gtp) = (runner.timeout, case.is_built_in && case.plain_lines);
        Ok(Session { process, scratch, timeout, unanswered, command, heard, ignored, opened_in_gtp, is_foreign_to_gtp })
    }

    /// Sends a command, and reads whatever reply it gets.
    pub fn ask(&mut self, command: &str) -> Result<Reply, Problem> {
        self.send(command);
        self.heard.clear();
        self.process.expect_within(self.timeout);
        self.read_reply()
    }

    /// All that the engine printed for the last reply.
    pub fn heard(&self) -> &str {
        self.heard.trim_end()
    }

    /// Whether it was to speak another dialect, and answered in GTP.
    pub fn keeps_to_gtp(&self) -> bool {
        self.is_foreign_to_gtp && self.opened_in_gtp == Some(true)
    }

    /// Whether it has exited with an error before it printed a line, as programs do on a flag that they lack.
    pub fn gave_up_at_once(&mut self) -> bool {
        let code = self.process.exit_status().and_then(|status| status.code());
        self.opened_in_gtp.is_none() && code.is_some_and(|code| (1..126).contains(&code))
    }

    pub fn take(&mut self, step: &'a Step) -> Verdict {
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
                let (command, actual) = (self.command.clone(), self.heard().to_owned());
                Verdict::Failed(Failure { line, command, expected, actual, problem, suite: None })
            },
            |()| Verdict::Passed,
        )
    }

    /// Spaces at the end of a line never matter.
    fn line(&mut self) -> Result<String, Fault> {
        loop {
            let line = self.process.read_line()?;
            let line = line.trim_end_matches([' ', '\t']);
            self.opened_in_gtp.get_or_insert(line == "=" || line.starts_with("= ") || line.starts_with("? "));
            if !self.ignored.iter().any(|text| text.matches(line)) {
                self.heard.extend([line, "\n"]);
                return Ok(line.to_owned());
            }
        }
    }

    fn check_reply(&mut self, success: bool, text: &Text) -> Result<(), Problem> {
        let reply = self.read_reply()?;
        if success != reply.success {
            return Err(if success { Problem::Refused } else { Problem::Accepted });
        }
        text.matches(&reply.text).then_some(()).ok_or(Problem::Mismatch)
    }

    fn read_reply(&mut self) -> Result<Reply, Problem> {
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
        } else {
            Ok(Reply { success: status == "=", text: body.trim_start_matches(' ').to_owned() })
        }
    }

    /// Whoever reads by lines takes charge of the replies that are owed.
    fn check_line(&mut self, text: &Text) -> Result<(), Problem> {
        self.unanswered.clear();
        text.matches(&self.line()?).then_some(()).ok_or(Problem::Mismatch)
    }

    fn skip_until(&mut self, text: &Text) -> Result<(), Problem> {
        self.unanswered.clear();
        while !text.matches(&self.line()?) {
            if self.keeps_to_gtp() {
                return Err(Problem::Mismatch);
            }
        }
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
