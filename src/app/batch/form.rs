//! Output formats: the one that a file name asks for, and helpers for JSON.

use std::path::Path;

use anyhow::ensure;
use clap::ValueEnum;

use crate::record::Format;

/// Extensions of well-known file types, which are refused unless the command writes that format. Other programs would
/// misread plain text under such a name.
const FOREIGN_EXTENSIONS: [&str; 9] = ["csv", "tsv", "xlsx", "xml", "pdf", "png", "jpg", "svg", "wtb"];

/// The format among `F` that `output`'s extension names, if any. An extension of some other known file type, such as
/// `.pdf`, is an error.
pub fn of_extension<F: ValueEnum>(output: Option<&Path>) -> anyhow::Result<Option<F>> {
    let Some(extension) = output.and_then(Path::extension) else { return Ok(None) };
    let extension = extension.to_string_lossy().to_ascii_lowercase();
    let format = F::from_str(&extension, true).ok();
    let is_foreign = FOREIGN_EXTENSIONS.contains(&extension.as_str())
        || Format::from_name(&extension).is_some_and(|format| format != Format::Transcript);
    let names = F::value_variants().iter().filter_map(|format| Some(format.to_possible_value()?.get_name().to_owned()));
    let names = names.collect::<Vec<_>>().join(", ");
    ensure!(format.is_some() || !is_foreign, "this command writes no .{extension} file; its forms are {names}");
    Ok(format)
}

/// One line of JSON.
pub fn json_line(value: &impl serde::Serialize) -> anyhow::Result<String> {
    Ok(serde_json::to_string(value)? + "\n")
}
