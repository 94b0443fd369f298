//! Results for people, as TAP and as JUnit XML. Whatever an engine printed stays plain text.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::junit;
use super::outcome::{Failure, Outcome, Verdict};

/// How much of one reply is shown, in characters.
const LONGEST: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Tap,
    Junit,
    /// The text of random games, which is itself a suite.
    #[value(skip)]
    Suite,
}

/// Writes text and TAP as the results come, and JUnit XML at the end.
pub struct Reporter<W> {
    out: W,
    format: Format,
    results: Vec<(String, Outcome)>,
}

impl<W: Write> Reporter<W> {
    pub fn new(out: W, format: Format) -> Reporter<W> {
        Reporter { out, format, results: Vec::new() }
    }

    pub fn add(&mut self, suite: &str, outcome: Outcome) -> io::Result<()> {
        let text = match self.format {
            Format::Text => for_people(suite, &outcome),
            Format::Suite => as_suite(&outcome),
            Format::Tap if self.results.is_empty() => format!("TAP version 13\n{}", tap(1, suite, &outcome)),
            Format::Tap => tap(self.results.len() + 1, suite, &outcome),
            Format::Junit => String::new(),
        };
        self.results.push((suite.to_owned(), outcome));
        self.out.write_all(text.as_bytes())
    }

    pub fn has_failures(&self) -> bool {
        Counts::of(&self.results).failed > 0
    }

    pub fn finish(&mut self) -> io::Result<()> {
        let Counts { passed, failed, skipped, known } = Counts::of(&self.results);
        let known = if known > 0 { format!(", {known} known to fail") } else { String::new() };
        let total = format!("{passed} passed, {failed} failed, {skipped} skipped{known}");
        match self.format {
            Format::Text => writeln!(self.out, "{}{total}", lacks(&self.results)),
            Format::Suite => writeln!(self.out, "# {total}"),
            Format::Tap => writeln!(self.out, "1..{}", self.results.len()),
            Format::Junit => junit::write(&mut self.out, &self.results),
        }
    }
}

#[derive(Default)]
pub struct Counts {
    passed: usize,
    pub failed: usize,
    pub skipped: usize,
    pub known: usize,
}

impl Counts {
    pub fn of(results: &[(String, Outcome)]) -> Counts {
        let mut counts = Counts::default();
        for (_, outcome) in results {
            *match outcome.verdict {
                Verdict::Passed | Verdict::Fixed => &mut counts.passed,
                Verdict::Failed(_) => &mut counts.failed,
                Verdict::Skipped(_) | Verdict::Lacking(_) => &mut counts.skipped,
                Verdict::KnownFailure(_) => &mut counts.known,
            } += 1;
        }
        counts
    }
}

/// Cuts a text short, and spells out what a terminal would obey or XML cannot hold.
pub fn printable(text: &str) -> String {
    let start: String = text.chars().take(LONGEST).collect();
    harmless(&start) + if start.len() < text.len() { " [cut]" } else { "" }
}

fn harmless(text: &str) -> String {
    let spelled = |text: String, letter: char| text.replace(letter, &letter.escape_default().to_string());
    ['\t', '\u{feff}', '\u{fffe}', '\u{ffff}'].into_iter().fold(crate::base::printable(text).into_owned(), spelled)
}

fn place(suite: &str, line: usize) -> String {
    if line == 0 { suite.to_owned() } else { format!("{suite}:{line}") }
}

pub fn title(suite: &str, outcome: &Outcome) -> String {
    printable(format!("{} {}", place(suite, outcome.line), outcome.name).trim_end()).replace('\n', " ")
}

pub fn details(suite: &str, failure: &Failure) -> String {
    if let Some(suite) = &failure.suite {
        return harmless(suite);
    }
    let field = |name: &str, text: &str| {
        let text = if text.is_empty() { "(nothing)" } else { text };
        format!("  {name:9} {}\n", printable(text).replace('\n', "\n            "))
    };
    [
        field("at:", &format!("{suite}:{}", failure.line)),
        field("problem:", &failure.problem.to_string()),
        field("command:", &failure.command),
        field("expected:", &failure.expected),
        field("actual:", &failure.actual),
    ]
    .concat()
}

fn for_people(suite: &str, outcome: &Outcome) -> String {
    let title = title(suite, outcome);
    match &outcome.verdict {
        Verdict::Passed | Verdict::KnownFailure(_) | Verdict::Lacking(_) => String::new(),
        Verdict::Failed(failure) => format!("FAIL {title}\n{}\n", details(suite, failure)),
        Verdict::Skipped(reason) => format!("SKIP {title}: {}\n", printable(reason)),
        Verdict::Fixed => format!("PASS {title}: it is marked as failing, and passed\n"),
    }
}

/// A line for each thing that the engine lacks, with how many cases need it.
fn lacks(results: &[(String, Outcome)]) -> String {
    let mut counts = BTreeMap::<&str, usize>::new();
    for (_, outcome) in results {
        if let Verdict::Lacking(reason) = &outcome.verdict {
            *counts.entry(reason).or_default() += 1;
        }
    }
    let line = |(reason, count)| format!("SKIP {count} {}: {reason}\n", if count == 1 { "case" } else { "cases" });
    counts.into_iter().map(line).collect()
}

fn as_suite(outcome: &Outcome) -> String {
    match &outcome.verdict {
        Verdict::Failed(failure) => details("", failure) + "\n",
        Verdict::Skipped(reason) => format!("# SKIP {}: {reason}\n", outcome.name),
        _ => format!("# PASS {}\n", outcome.name),
    }
}

fn tap(number: usize, suite: &str, outcome: &Outcome) -> String {
    // An unescaped # would start a directive.
    let title = title(suite, outcome).replace('\\', "\\\\").replace('#', "\\#");
    let yaml = |failure: &Failure| {
        let quoted = |text: &str| serde_json::Value::from(printable(text));
        let again = failure.suite.as_deref().map(|suite| serde_json::Value::from(harmless(suite)));
        format!(
            "  ---\n  message: {}\n  file: {}\n  line: {}\n  command: {}\n  expected: {}\n  actual: {}\n{}  ...\n",
            quoted(&failure.problem.to_string()),
            quoted(suite),
            failure.line,
            quoted(&failure.command),
            quoted(&failure.expected),
            quoted(&failure.actual),
            again.map_or(String::new(), |suite| format!("  suite: {suite}\n")),
        )
    };
    match &outcome.verdict {
        Verdict::Passed => format!("ok {number} - {title}\n"),
        Verdict::Fixed => format!("ok {number} - {title} # TODO known to fail\n"),
        Verdict::Skipped(reason) | Verdict::Lacking(reason) => {
            format!("ok {number} - {title} # SKIP {}\n", printable(reason))
        }
        Verdict::Failed(failure) => format!("not ok {number} - {title}\n{}", yaml(failure)),
        Verdict::KnownFailure(failure) => format!("not ok {number} - {title} # TODO known to fail\n{}", yaml(failure)),
    }
}
