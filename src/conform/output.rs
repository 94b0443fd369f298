//! Results for people, as TAP and as JUnit XML. Whatever an engine printed stays plain text.

use std::io::{self, Write};
use std::time::Duration;

use super::runner::{Failure, Outcome, Verdict};
use crate::render::xml::escape;

/// How much of one reply is shown, in characters.
const LONGEST: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Tap,
    Junit,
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
        match self.format {
            Format::Text => writeln!(self.out, "{passed} passed, {failed} failed, {skipped} skipped{known}"),
            Format::Tap => writeln!(self.out, "1..{}", self.results.len()),
            Format::Junit => self.out.write_all(junit(&self.results).as_bytes()),
        }
    }
}

#[derive(Default)]
struct Counts {
    passed: usize,
    failed: usize,
    skipped: usize,
    known: usize,
}

impl Counts {
    fn of(results: &[(String, Outcome)]) -> Counts {
        let mut counts = Counts::default();
        for (_, outcome) in results {
            *match outcome.verdict {
                Verdict::Passed | Verdict::Fixed => &mut counts.passed,
                Verdict::Failed(_) => &mut counts.failed,
                Verdict::Skipped(_) => &mut counts.skipped,
                Verdict::KnownFailure(_) => &mut counts.known,
            } += 1;
        }
        counts
    }
}

/// Cuts a text short, and spells out what a terminal would obey or XML cannot hold.
fn printable(text: &str) -> String {
    let mut shown = String::new();
    for letter in text.chars().take(LONGEST) {
        if letter.is_control() && letter != '\n'
            || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
        {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown + if text.chars().nth(LONGEST).is_some() { " [cut]" } else { "" }
}

fn title(suite: &str, outcome: &Outcome) -> String {
    printable(format!("{suite}:{} {}", outcome.line, outcome.name).trim_end()).replace('\n', " ")
}

fn details(suite: &str, failure: &Failure) -> String {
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
        Verdict::Passed | Verdict::KnownFailure(_) => String::new(),
        Verdict::Failed(failure) => format!("FAIL {title}\n{}\n", details(suite, failure)),
        Verdict::Skipped(reason) => format!("SKIP {title}: {}\n", printable(reason)),
        Verdict::Fixed => format!("PASS {title}: it is marked as failing, and passed\n"),
    }
}

fn tap(number: usize, suite: &str, outcome: &Outcome) -> String {
    // An unescaped # would start a directive.
    let title = title(suite, outcome).replace('\\', "\\\\").replace('#', "\\#");
    let yaml = |failure: &Failure| {
        let quoted = |text: &str| serde_json::Value::from(printable(text));
        format!(
            "  ---\n  message: {}\n  file: {}\n  line: {}\n  command: {}\n  expected: {}\n  actual: {}\n  ...\n",
            quoted(&failure.problem.to_string()),
            quoted(suite),
            failure.line,
            quoted(&failure.command),
            quoted(&failure.expected),
            quoted(&failure.actual),
        )
    };
    match &outcome.verdict {
        Verdict::Passed => format!("ok {number} - {title}\n"),
        Verdict::Fixed => format!("ok {number} - {title} # TODO known to fail\n"),
        Verdict::Skipped(reason) => format!("ok {number} - {title} # SKIP {}\n", printable(reason)),
        Verdict::Failed(failure) => format!("not ok {number} - {title}\n{}", yaml(failure)),
        Verdict::KnownFailure(failure) => format!("not ok {number} - {title} # TODO known to fail\n{}", yaml(failure)),
    }
}

fn junit(results: &[(String, Outcome)]) -> String {
    let totals = |results: &[(String, Outcome)]| {
        let Counts { failed, skipped, known, .. } = Counts::of(results);
        let time = results.iter().map(|(_, outcome)| outcome.time).sum::<Duration>().as_secs_f64();
        format!(
            r#"tests="{}" failures="{failed}" errors="0" skipped="{}" time="{time:.3}""#,
            results.len(),
            skipped + known
        )
    };
    let mut xml = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n", totals(results));
    for suite in results.chunk_by(|one, next| one.0 == next.0) {
        xml += &format!("  <testsuite name=\"{}\" {}>\n", escape(&printable(&suite[0].0)), totals(suite));
        xml.extend(suite.iter().map(|(name, outcome)| junit_case(name, outcome)));
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn junit_case(suite: &str, outcome: &Outcome) -> String {
    let attribute = |text: &str| escape(&printable(text));
    let body = match &outcome.verdict {
        Verdict::Passed | Verdict::Fixed => String::new(),
        Verdict::Skipped(reason) => format!(r#"<skipped message="{}"/>"#, attribute(reason)),
        Verdict::KnownFailure(_) => r#"<skipped message="known to fail"/>"#.to_owned(),
        Verdict::Failed(failure) => {
            let message = attribute(&failure.problem.to_string());
            let details: String = details(suite, failure).lines().map(|line| escape(line) + "\n").collect();
            format!("<failure message=\"{message}\">\n{details}</failure>")
        }
    };
    let (name, file, line, time) =
        (attribute(&title(suite, outcome)), attribute(suite), outcome.line, outcome.time.as_secs_f64());
    format!(
        "    <testcase name=\"{name}\" classname=\"{file}\" file=\"{file}\" line=\"{line}\" time=\"{time:.3}\">{body}</testcase>\n"
    )
}
