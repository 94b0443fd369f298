//! Writes results as text, as TAP or as JUnit XML.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::display::{details, escaped, printable, title};
use super::junit;
use super::results::{Counts, TestFailure, TestResult, TestVerdict};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum OutputFormat {
    Text,
    Tap,
    Junit,
    /// What `text` becomes with `--random`: a report that is itself a suite, and reproduces the failures.
    #[value(skip)]
    Suite,
}

/// Writes text and TAP as the results come, and JUnit XML at the end.
pub struct Reporter<W> {
    out: W,
    format: OutputFormat,
    results: Vec<(String, TestResult)>,
}

impl<W: Write> Reporter<W> {
    pub fn new(out: W, format: OutputFormat) -> Reporter<W> {
        Reporter { out, format, results: Vec::new() }
    }

    pub fn add(&mut self, suite: &str, result: TestResult) -> io::Result<()> {
        let text = match self.format {
            OutputFormat::Text => as_text(suite, &result),
            OutputFormat::Suite => as_suite(&result),
            OutputFormat::Tap if self.results.is_empty() => format!("TAP version 13\n{}", as_tap(1, suite, &result)),
            OutputFormat::Tap => as_tap(self.results.len() + 1, suite, &result),
            OutputFormat::Junit => String::new(),
        };
        self.results.push((suite.to_owned(), result));
        self.out.write_all(text.as_bytes())
    }

    pub fn has_failures(&self) -> bool {
        Counts::of(&self.results).failed > 0
    }

    pub fn finish(&mut self) -> io::Result<()> {
        let Counts { passed, failed, skipped, known_failures } = Counts::of(&self.results);
        let known_failures =
            if known_failures > 0 { format!(", {known_failures} known to fail") } else { String::new() };
        let total = format!("{passed} passed, {failed} failed, {skipped} skipped{known_failures}");
        match self.format {
            OutputFormat::Text => writeln!(self.out, "{}{total}", unsupported_summary(&self.results)),
            OutputFormat::Suite => writeln!(self.out, "# {total}"),
            OutputFormat::Tap => writeln!(self.out, "1..{}", self.results.len()),
            OutputFormat::Junit => junit::write(&mut self.out, &self.results),
        }
    }
}

fn as_text(suite: &str, result: &TestResult) -> String {
    let title = title(suite, result);
    match &result.verdict {
        TestVerdict::Passed | TestVerdict::KnownFailure(_) | TestVerdict::Unsupported(_) => String::new(),
        TestVerdict::Failed(failure) => format!("FAIL {title}\n{}\n", details(suite, failure)),
        TestVerdict::Skipped(reason) => format!("SKIP {title}: {}\n", printable(reason)),
        TestVerdict::Fixed => format!("PASS {title}: it is marked as failing, and passed\n"),
    }
}

/// A `SKIP` line for each feature that the engine lacks, with the number of cases that need it.
fn unsupported_summary(results: &[(String, TestResult)]) -> String {
    let mut counts = BTreeMap::<&str, usize>::new();
    for (_, result) in results {
        if let TestVerdict::Unsupported(reason) = &result.verdict {
            *counts.entry(reason).or_default() += 1;
        }
    }
    let line = |(reason, count)| format!("SKIP {count} {}: {reason}\n", if count == 1 { "case" } else { "cases" });
    counts.into_iter().map(line).collect()
}

fn as_suite(result: &TestResult) -> String {
    match &result.verdict {
        TestVerdict::Failed(failure) => details("", failure) + "\n",
        TestVerdict::Skipped(reason) => format!("# SKIP {}: {reason}\n", result.name),
        _ => format!("# PASS {}\n", result.name),
    }
}

fn as_tap(number: usize, suite: &str, result: &TestResult) -> String {
    // In TAP, an unescaped # would start a directive such as `# SKIP`.
    let title = title(suite, result).replace('\\', "\\\\").replace('#', "\\#");
    let yaml = |failure: &TestFailure| {
        let quoted = |text: &str| serde_json::Value::from(printable(text));
        let reproduction = failure.suite.as_deref().map(|suite| serde_json::Value::from(escaped(suite)));
        format!(
            "  ---\n  message: {}\n  file: {}\n  line: {}\n  command: {}\n  expected: {}\n  actual: {}\n{}  ...\n",
            quoted(&failure.problem.to_string()),
            quoted(suite),
            failure.line,
            quoted(&failure.command),
            quoted(&failure.expected),
            quoted(&failure.actual),
            reproduction.map_or(String::new(), |suite| format!("  suite: {suite}\n")),
        )
    };
    match &result.verdict {
        TestVerdict::Passed => format!("ok {number} - {title}\n"),
        TestVerdict::Fixed => format!("ok {number} - {title} # TODO known to fail\n"),
        TestVerdict::Skipped(reason) | TestVerdict::Unsupported(reason) => {
            format!("ok {number} - {title} # SKIP {}\n", printable(reason))
        }
        TestVerdict::Failed(failure) => format!("not ok {number} - {title}\n{}", yaml(failure)),
        TestVerdict::KnownFailure(failure) => {
            format!("not ok {number} - {title} # TODO known to fail\n{}", yaml(failure))
        }
    }
}
