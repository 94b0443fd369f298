//! Finds a suite by name, and picks the parser for its format.

use std::path::Path;

use anyhow::{Context, ensure};

use super::suite::Suite;
use super::{builtin, parse, regression};
use crate::system::files::read_text;

/// `name` is a built-in suite or a file. A file's format goes by its extension, or else by its content.
pub fn load(name: &str) -> anyhow::Result<Suite> {
    if let Some(text) = builtin::find(name) {
        let mut suite = parse::transcript(&format!("{name}.suite"), text)?;
        suite.cases.iter_mut().for_each(|case| case.is_built_in = true);
        return Ok(suite);
    }
    let text = read_text(Path::new(name))
        .with_context(|| format!("{name} is neither a built-in suite nor a readable file"))?;
    let is_transcript = || text.lines().any(|line| line.starts_with(['>', '@']));
    let suite = match Path::new(name).extension().and_then(|extension| extension.to_str()) {
        Some("md") => parse::markdown(name, &text),
        Some("suite") => parse::transcript(name, &text),
        Some("tst") => regression::parse(name, &text),
        _ if is_transcript() => parse::transcript(name, &text),
        _ => regression::parse(name, &text),
    }?;
    ensure!(!suite.cases.is_empty(), "{name} holds no test");
    Ok(suite)
}
