//! One game from a file or a string, and one game to a file.

use std::fs;
use std::path::Path;

use super::{Format, Hint, Loss, Losses, Reader, Record, RecordError, transcript};
use crate::system::files::AtomicFile;

/// Game `number` of a file, counting from 1. Pipes, devices and stdin are refused, since reading
/// them could block for ever; [`Reader::open`] takes those.
pub fn load(path: &Path, number: usize) -> Result<Record, RecordError> {
    if path == Path::new("-") || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Err(RecordError::in_file(path.display(), "this is not a regular file"));
    }
    Reader::open(path, Hint::default())?.game(number)
}

/// The first game in `text`, of any format.
pub fn parse(text: &str) -> Result<Record, RecordError> {
    Reader::new("record", text.as_bytes(), Hint::default()).game(1)
}

/// Replaces a file with `record`, in the format that its extension names. Tells what was not kept.
pub fn save(path: &Path, record: &Record) -> Result<Losses, RecordError> {
    let failed = |cause: String| RecordError::in_file(path.display(), cause);
    let format = Format::of_path(path).map_err(failed)?;
    let mut text = String::new();
    let losses = text_of(format, record, &mut text).map_err(failed)?;
    AtomicFile::replace(path, text.as_bytes()).map(|()| losses).map_err(|error| failed(error.to_string()))
}

/// As [`Format::write`], with a label before a transcript that would read back as another game.
pub(super) fn text_of(format: Format, record: &Record, text: &mut String) -> Result<Losses, String> {
    let mut losses = format.write(record, text)?;
    if format == Format::Transcript && (losses.contains(Loss::Board) || losses.contains(Loss::Start)) {
        text.insert_str(0, &transcript::label(record));
        losses.remove(Loss::Board);
        losses.remove(Loss::Start);
    }
    Ok(losses)
}
