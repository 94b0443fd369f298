//! Which form of output the flags ask for.

use std::path::Path;

use anyhow::ensure;
use clap::ValueEnum;

use crate::record::Format;

/// Other programs would open a table under these names as what it is not.
const OTHER_KINDS: [&str; 9] = ["csv", "tsv", "xlsx", "xml", "pdf", "png", "jpg", "svg", "wtb"];

/// The form that `output`'s extension names, if any. The name of a kind of file that cannot be written is refused.
pub fn of_extension<F: ValueEnum>(output: Option<&Path>) -> anyhow::Result<Option<F>> {
    let Some(extension) = output.and_then(Path::extension) else { return Ok(None) };
    let extension = extension.to_string_lossy().to_ascii_lowercase();
    let form = F::from_str(&extension, true).ok();
    let is_other_kind = OTHER_KINDS.contains(&extension.as_str())
        || Format::from_name(&extension).is_some_and(|format| format != Format::Transcript);
    let names = F::value_variants().iter().filter_map(|form| Some(form.to_possible_value()?.get_name().to_owned()));
    let names = names.collect::<Vec<_>>().join(", ");
    ensure!(form.is_some() || !is_other_kind, "this command writes no .{extension} file; its forms are {names}");
    Ok(form)
}

/// One line of JSON.
pub fn json_line(value: &impl serde::Serialize) -> anyhow::Result<String> {
    Ok(serde_json::to_string(value)? + "\n")
}

/// To two decimals, and never a negative zero.
pub fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}
