//! Reads a fuzzer's suite, and tries its expectations. No engine is started.

use std::path::Path;

pub use super::random::read_reply;
use super::suite::{Action, Expectation};
use crate::system::files::read_text;

pub fn read(path: &Path) {
    // Inputs that give `loadsgf` a path out of the input's folder are skipped, since the parser looks for that file on
    // disk.
    let Ok(text) = read_text(path) else { return };
    if text.lines().any(|line| line.contains("loadsgf") && (line.contains(['/', '\\']) || line.contains(".."))) {
        return;
    }
    let Ok(suite) = super::load::load(path.to_str().unwrap()) else { return };
    for step in suite.cases.iter().flat_map(|case| &case.steps) {
        if let Action::Expect(expectation @ (Expectation::Reply { text, .. } | Expectation::Line(text))) = &step.action
        {
            let shown = expectation.to_string();
            text.matches(shown.get(2..).unwrap_or_default());
        }
    }
}
