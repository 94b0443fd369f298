//! One game from a file or a string, and one game to a file.

use std::path::Path;

use super::{Format, Hint, Loss, Losses, Reader, Record, RecordError, transcript};
use crate::system::files;

/// Game `number` of a file, counting from 1. Pipes, devices and stdin are refused, since reading
/// them could block for ever; [`Reader::open`] takes those.
///
/// # Errors
/// When the file cannot be read, has no such game, or that game is bad.
pub fn load(path: &Path, number: usize) -> Result<Record, RecordError> {
    if path == Path::new("-") {
        return Err(RecordError::in_file(path.display(), "this is not a regular file"));
    }
    files::open_regular(path).map_err(|error| RecordError::in_file(path.display(), error))?;
    Reader::open(path, Hint::default())?.game(number)
}

/// The first game or position in `text`, of any format.
///
/// ```
/// use flipsix::{GameKind, record};
///
/// for text in ["f5d6c3", "1. F5 D6 2. C3", "(;GM[2];B[fe];W[df];B[cc])", r#"{"moves":["f5","d6","c3"]}"#] {
///     assert_eq!(record::parse(text)?.game(), record::parse("5f 6d 3c")?.game());
/// }
/// assert_eq!(record::parse("J9 K8 I8")?.game().kind(), GameKind::Connect6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// When there is none, or it is bad.
pub fn parse(text: &str) -> Result<Record, RecordError> {
    Reader::from_text(text, Hint::default()).game(1)
}

/// The position in `text`, after any moves that follow it.
pub fn parse_position(text: &str, hint: Hint) -> Result<Record, RecordError> {
    super::plain::one_game(text, hint).map_err(|cause| RecordError::in_file("position", cause))
}

/// Whether a file holds a game and something more, be it another game or a broken one.
pub fn is_collection(path: &Path) -> bool {
    let Ok(file) = files::open_regular(path) else { return false };
    let mut has_game = false;
    Reader::new("", file, Hint::default()).enumerate().any(|(index, found)| {
        has_game |= found.is_ok();
        has_game && index > 0
    })
}

/// Replaces a file with one game's `text`, unless it is a collection.
pub fn replace(path: &Path, text: &str) -> Result<(), RecordError> {
    if files::is_replaced(path) && is_collection(path) {
        return Err(RecordError::in_file(
            path.display(),
            "it holds several games, which would be lost; use another name",
        ));
    }
    files::write_promptly(path, text.as_bytes()).map_err(|error| RecordError::in_file(path.display(), error))
}

/// Replaces a file with `record`, in the format that its extension names. Tells what was not kept.
///
/// ```
/// use flipsix::record;
///
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("game.sgf");
/// let game = record::parse("f5d6c3")?;
/// assert!(record::save(&path, &game)?.is_empty());
/// assert_eq!(record::load(&path, 1)?, game);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// When the format cannot hold the game, or the file cannot be written or holds several games. It is then
/// as it was.
pub fn save(path: &Path, record: &Record) -> Result<Losses, RecordError> {
    let failed = |cause: String| RecordError::in_file(path.display(), cause);
    let format = Format::of_path(path).map_err(failed)?;
    let mut text = String::new();
    let losses = text_of(format, record, &mut text).map_err(failed)?;
    replace(path, &text).map(|()| losses)
}

/// As [`Format::write`], with a label before a transcript that would read back as another game.
pub fn text_of(format: Format, record: &Record, text: &mut String) -> Result<Losses, String> {
    let mut losses = format.write(record, text)?;
    if format == Format::Transcript && (losses.contains(Loss::Board) || losses.contains(Loss::Start)) {
        text.insert_str(0, &transcript::label(record));
        losses.remove(Loss::Board);
        losses.remove(Loss::Start);
    }
    Ok(losses)
}
