//! Which commands a built-in case needs, and which of them the engine lists.

use std::collections::{HashSet, VecDeque};

use super::runner::Runner;
use super::session::Session;
use super::suite::{Action, Case, Expectation, Suite, split_id};

pub struct Needs {
    /// The commands that succeed somewhere in the built-in suites. Other words are sent to be refused.
    commands: HashSet<String>,
    /// The engine's list once it has been asked for, if it gives one.
    listed: Option<Option<HashSet<String>>>,
}

impl Needs {
    pub fn new(built_in: &[Suite]) -> Needs {
        let cases = built_in.iter().flat_map(|suite| &suite.cases).filter(|case| !case.plain_lines);
        Needs { commands: cases.flat_map(successes).filter(|name| name != "list_commands").collect(), listed: None }
    }

    /// The first command that a built-in case needs and the engine does not list.
    pub fn unmet(&mut self, runner: &Runner, case: &Case) -> anyhow::Result<Option<String>> {
        if !case.is_built_in || case.plain_lines {
            return Ok(None);
        }
        let listed = match &mut self.listed {
            Some(listed) => listed,
            unknown => {
                let reply = Session::start(runner, &Case::default())?.ask("list_commands").ok().filter(|it| it.success);
                unknown.insert(reply.map(|reply| reply.text.split_whitespace().map(str::to_lowercase).collect()))
            }
        };
        let Some(listed) = listed else { return Ok(None) };
        let mut sent = case.steps.iter().flat_map(|step| names(&step.action));
        Ok(sent.find(|name| self.commands.contains(name) && !listed.contains(name)))
    }
}

/// The name of each command that an action sends.
fn names(action: &Action) -> Vec<String> {
    /// Repeated text says nothing new after so many bytes.
    const READ_BYTES: usize = 1024;
    let text = match action {
        Action::Command(line) => line.into(),
        Action::Bytes(bytes) => String::from_utf8_lossy(&bytes[..bytes.len().min(READ_BYTES)]),
        _ => return Vec::new(),
    };
    let name = |line: &str| split_id(line.split('#').next()?).1.split_whitespace().next().map(str::to_lowercase);
    text.lines().filter_map(name).collect()
}

fn successes(case: &Case) -> Vec<String> {
    let (mut unanswered, mut found) = (VecDeque::new(), Vec::new());
    // Raw bytes and lines are not matched to replies one for one.
    for action in case.steps.iter().map(|step| &step.action) {
        match action {
            Action::Command(_) => unanswered.extend(names(action)),
            Action::Expect(Expectation::Reply { success, .. }) => {
                found.extend(unanswered.pop_front().filter(|_| *success))
            }
            Action::Bytes(_) | Action::Expect(_) => break,
            _ => {}
        }
    }
    found
}
