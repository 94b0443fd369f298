//! Writes results as JUnit XML, using only what Jenkins's schema, junit-10.xsd, allows.

use std::io::{self, Write};
use std::time::Duration;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::display::{details, printable, title};
use super::results::{Counts, TestResult, TestVerdict};

/// Each result with the name of its suite.
type SuiteResults = [(String, TestResult)];

pub fn write(out: impl Write, results: &SuiteResults) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(out, b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(borrowed(&totals(results))).write_inner_content(|xml| {
        results.chunk_by(|one, next| one.0 == next.0).try_for_each(|suite| write_suite(xml, suite))
    })?;
    xml.into_inner().write_all(b"\n")
}

fn borrowed<'a>(attributes: &'a [(&str, String)]) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes.iter().map(|(name, value)| (*name, value.as_str()))
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}

fn totals(results: &SuiteResults) -> [(&'static str, String); 4] {
    [
        ("tests", results.len().to_string()),
        ("failures", Counts::of(results).failed.to_string()),
        ("errors", "0".to_owned()),
        ("time", seconds(results.iter().map(|(_, result)| result.time).sum())),
    ]
}

fn write_suite<W: Write>(xml: &mut Writer<W>, results: &SuiteResults) -> io::Result<()> {
    let (Counts { skipped, known_failures, .. }, suite) = (Counts::of(results), &results[0].0);
    let mut attributes = Vec::from(totals(results));
    attributes.insert(3, ("skipped", (skipped + known_failures).to_string()));
    attributes.insert(0, ("name", printable(suite)));
    xml.create_element("testsuite")
        .with_attributes(borrowed(&attributes))
        .write_inner_content(|xml| results.iter().try_for_each(|(_, result)| write_case(xml, suite, result)))?;
    Ok(())
}

fn write_case<W: Write>(xml: &mut Writer<W>, suite: &str, result: &TestResult) -> io::Result<()> {
    let attributes = [("name", title(suite, result)), ("classname", printable(suite)), ("time", seconds(result.time))];
    let case = xml.create_element("testcase").with_attributes(borrowed(&attributes));
    let skipped = |xml: &mut Writer<W>, reason: &str| {
        xml.create_element("skipped").with_attribute(("message", &*printable(reason))).write_empty().map(drop)
    };
    match &result.verdict {
        TestVerdict::Passed | TestVerdict::Fixed => case.write_empty(),
        TestVerdict::Skipped(reason) | TestVerdict::Unsupported(reason) => {
            case.write_inner_content(|xml| skipped(xml, reason))
        }
        TestVerdict::KnownFailure(_) => case.write_inner_content(|xml| skipped(xml, "known to fail")),
        TestVerdict::Failed(failure) => case.write_inner_content(|xml| {
            let element =
                xml.create_element("failure").with_attribute(("message", &*printable(&failure.problem.to_string())));
            element.write_text_content(BytesText::new(&format!("\n{}", details(suite, failure)))).map(drop)
        }),
    }
    .map(drop)
}
