//! Finds the built-in cases to skip, because they need a command that the engine does not list.

use std::collections::{HashSet, VecDeque};

use super::connection::{Connection, EngineConfig};
use super::suite::{Action, Case, Expectation, Suite, split_id};

pub struct Requirements {
    /// The commands that are expected to succeed somewhere in the built-in suites. Any other word that a suite sends is
    /// there to be refused, so the engine need not list it.
    commands: HashSet<String>,
    /// The reply to `list_commands`: `None` until it is asked for, and `Some(None)` if it failed.
    listed: Option<Option<HashSet<String>>>,
}

impl Requirements {
    pub fn new(built_in: &[Suite]) -> Requirements {
        let cases = built_in.iter().flat_map(|suite| &suite.cases).filter(|case| !case.plain_lines);
        Requirements {
            commands: cases.flat_map(successful_commands).filter(|name| name != "list_commands").collect(),
            listed: None,
        }
    }

    /// The first command that a built-in case needs and the engine does not list.
    pub fn unmet(&mut self, config: &EngineConfig, case: &Case) -> anyhow::Result<Option<String>> {
        if !case.is_built_in || case.plain_lines {
            return Ok(None);
        }
        let listed = match &mut self.listed {
            Some(listed) => listed,
            unknown => {
                let reply =
                    Connection::start(config, &Case::default())?.ask("list_commands").ok().filter(|it| it.success);
                unknown.insert(reply.map(|reply| reply.text.split_whitespace().map(str::to_lowercase).collect()))
            }
        };
        let Some(listed) = listed else { return Ok(None) };
        let mut sent = case.steps.iter().flat_map(|step| command_names(&step.action));
        Ok(sent.find(|name| self.commands.contains(name) && !listed.contains(name)))
    }
}

/// The name of each command that an action sends.
fn command_names(action: &Action) -> Vec<String> {
    /// Only this many bytes of an `Action::Bytes` are scanned, since `@repeat` can make megabytes of the same text.
    const READ_BYTES: usize = 1024;
    let text = match action {
        Action::Command(line) => line.into(),
        Action::Bytes(bytes) => String::from_utf8_lossy(&bytes[..bytes.len().min(READ_BYTES)]),
        _ => return Vec::new(),
    };
    let name = |line: &str| split_id(line.split('#').next()?).1.split_whitespace().next().map(str::to_lowercase);
    text.lines().filter_map(name).collect()
}

/// The commands that `case` expects to succeed.
fn successful_commands(case: &Case) -> Vec<String> {
    let (mut unanswered, mut found) = (VecDeque::new(), Vec::new());
    // The scan stops at raw bytes or a line expectation, after which replies cannot be paired with commands.
    for action in case.steps.iter().map(|step| &step.action) {
        match action {
            Action::Command(_) => unanswered.extend(command_names(action)),
            Action::Expect(Expectation::Reply { success, .. }) => {
                found.extend(unanswered.pop_front().filter(|_| *success))
            }
            Action::Bytes(_) | Action::Expect(_) => break,
            _ => {}
        }
    }
    found
}
