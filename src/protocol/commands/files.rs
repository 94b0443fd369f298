//! Commands that read and write game records.

use std::path::Path;

use crate::protocol::call::{self, Call, Reply};
use crate::protocol::failure::Failure;
use crate::protocol::parse::Request;
use crate::record::{self, Format, Losses, Record};
use crate::system::files;

/// Reads the arguments `FILE [NUMBER]`, where the path may be several words. A final number counts as part of the path
/// if a file of that whole name exists.
fn path_and_number<'a>(request: &Request<'a>) -> Result<(&'a Path, Option<usize>), Failure> {
    let count = request.words.len();
    let whole = Path::new(request.joined(count));
    match request.words[..] {
        [_, .., last] if last.parse::<i128>().is_ok() && !files::is_regular(whole) => {
            Ok((Path::new(request.joined(count - 1)), Some(call::number(last, 1..=u32::MAX)? as usize)))
        }
        _ => Ok((whole, None)),
    }
}

fn read(path: &Path, game: usize) -> Result<Record, Failure> {
    record::load(path, game).map_err(Failure::cannot_load)
}

pub fn load(call: &mut Call<'_, '_>) -> Reply {
    let (path, game) = path_and_number(call.request)?;
    let record = read(path, game.unwrap_or(1))?;
    let guesses = record.warnings().join("; ");
    call.session.open(record, usize::MAX);
    Ok(guesses)
}

pub fn loadsgf(call: &mut Call<'_, '_>) -> Reply {
    let (path, before) = path_and_number(call.request)?;
    call.session.open(read(path, 1)?, before.map_or(usize::MAX, |number| number - 1));
    Ok(call.session.position().side().to_string())
}

/// Writes `record` to the file that the arguments name, in `format` or else that of its extension.
pub fn write(request: &Request<'_>, format: Option<Format>, record: &Record) -> Result<Losses, Failure> {
    let (path, force) = request.output_path();
    record::save_as(Path::new(path), format, record, Some(force))
        .map_err(|error| Failure::new("cannot save file", error))
}

pub fn save(call: &mut Call<'_, '_>) -> Reply {
    let losses = write(call.request, None, &call.session.record())?;
    Ok(if losses.is_empty() { String::new() } else { losses.to_string() })
}

pub fn printsgf(call: &mut Call<'_, '_>) -> Reply {
    let record = call.session.record();
    if matches!(call.request.output_path().0, "" | "-") {
        return Ok(record::to_sgf(&record));
    }
    write(call.request, Some(Format::Sgf), &record).map(|_| String::new())
}
