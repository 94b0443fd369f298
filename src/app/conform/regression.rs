//! Reads the regression files of GNU Go and GoGui: GTP commands, some followed by `#? [pattern]`.

use std::path::Path;

use anyhow::Context;

use super::suite::{Action, Case, CaseStep, Expectation, RegressionTest, Suite, TextMatcher, split_id};

pub fn parse(name: &str, text: &str) -> anyhow::Result<Suite> {
    let mut steps: Vec<CaseStep> = Vec::new();
    let mut untested_command = None;
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if let Some(check) = line.strip_prefix("#?") {
            let step = untested_command
                .take()
                .context("no command comes before this #?")
                .and_then(|command| test(command, number, check));
            steps.pop();
            steps.push(step.with_context(|| format!("{name}:{number}"))?);
        } else if !line.is_empty() && !line.starts_with('#') {
            // The command is sent without its numeric id, which only names the test: engines differ in how they echo
            // ids.
            let command = locate_file(split_id(line).1, Path::new(name));
            let success = Expectation::Reply { success: true, text: TextMatcher::Any };
            steps.extend([Action::Command(command), Action::Expect(success)].map(|action| CaseStep {
                line: number,
                action,
                test: None,
            }));
            untested_command = Some(line);
        }
    }
    let case = Case { name: "commands between the tests".to_owned(), line: 1, steps, ..Case::default() };
    Ok(Suite { name: name.to_owned(), cases: Vec::from_iter((!case.steps.is_empty()).then_some(case)) })
}

/// Parses `check`, the text after `#?`. The reply must match `[pattern]`, or must not match `[!pattern]`. A `*` after
/// the bracket marks a known failure.
fn test(command: &str, line: usize, check: &str) -> anyhow::Result<CaseStep> {
    let brackets = check.trim_start().strip_prefix('[').and_then(|rest| rest.rsplit_once(']'));
    let (pattern, marks) = brackets.context("write #? [PATTERN]")?;
    let (negated, pattern) = pattern.strip_prefix('!').map_or((false, pattern), |pattern| (true, pattern));
    let action =
        Action::Expect(Expectation::Reply { success: true, text: TextMatcher::pattern(pattern.trim(), negated)? });
    let test = RegressionTest { name: command.to_owned(), known_to_fail: marks.trim_start().starts_with('*') };
    Ok(CaseStep { line, action, test: Some(test) })
}

/// Makes the path of a `loadsgf` command absolute if the game lies beside the regression file, as is the convention.
fn locate_file(command: &str, suite: &Path) -> String {
    let mut words: Vec<String> = command.split_whitespace().map(str::to_owned).collect();
    if let [verb, file, ..] = words.as_mut_slice()
        && verb == "loadsgf"
        && let Some(beside) = suite.parent().map(|directory| directory.join(&*file)).filter(|path| path.is_file())
    {
        *file = std::path::absolute(&beside).unwrap_or(beside).to_string_lossy().into_owned();
        return words.join(" ");
    }
    command.to_owned()
}
