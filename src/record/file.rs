//! Loading, parsing and saving a single game.

use std::io;
use std::path::Path;

use super::{FileKind, Format, Hint, Loss, Losses, OutputFile, Reader, Record, RecordError};
use crate::system::files;

/// Game `number` of a file, counting from 1. Pipes, devices and stdin are refused, since reading
/// them could block for ever; [`Reader::open`] takes those.
///
/// # Errors
/// When the file cannot be read, has no such game, or that game is bad.
pub fn load(path: &Path, number: usize) -> Result<Record, RecordError> {
    open_regular(path, Hint::default())?.game(number)
}

/// As [`Reader::open`], but refuses what [`load`] does.
pub fn open_regular(path: &Path, hint: Hint) -> Result<Reader<'static>, RecordError> {
    if path == Path::new("-") {
        return Err(RecordError::in_file(path.display(), "this is not a regular file"));
    }
    files::open_regular(path).map_err(|error| RecordError::in_file(path.display(), error))?;
    Reader::open(path, hint)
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
/// When the text holds no game, or the first game is bad.
pub fn parse(text: &str) -> Result<Record, RecordError> {
    Reader::from_text(text, Hint::default()).game(1)
}

/// Parses the one position or transcript in `text`. Any moves after a position are played from it.
pub fn parse_position(text: &str, hint: Hint) -> Result<Record, RecordError> {
    super::plain::one_game(text, hint).map_err(|cause| RecordError::in_file("position", cause))
}

/// Replaces a file with `record`, in the format that its extension names. Returns what the format could not keep.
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
/// When the format cannot hold the game, the file cannot be written, or the file holds something that would be lost:
/// several games, this game's variations, weights, a book or training data. The file is then unchanged.
pub fn save(path: &Path, record: &Record) -> Result<Losses, RecordError> {
    save_as(path, None, record, None)
}

/// As [`save`]. `format` overrides the extension. `force` is the command's `--force`, or `None` if it has no such flag.
pub fn save_as(
    path: &Path,
    format: Option<Format>,
    record: &Record,
    force: Option<bool>,
) -> Result<Losses, RecordError> {
    let failed = |cause: String| RecordError::in_file(path.display(), cause);
    let format = format.map_or_else(|| Format::of_path(path), Ok).map_err(failed)?;
    let (text, losses) = record.to_text(format).map_err(|error| failed(error.cause))?;
    let target = force.into_iter().fold(OutputFile::new(path, FileKind::of_records(format)), OutputFile::force);
    let write = || {
        if lacks_moves(record, format) {
            check_keeps_moves(&target, format)?;
        }
        target.write(text.as_bytes(), false)
    };
    write().map(|()| losses).map_err(|error| failed(error.to_string()))
}

/// Whether `record` has or had moves, such as variations, that writing it in `format` leaves out.
pub(super) fn lacks_moves(record: &Record, format: Format) -> bool {
    [Loss::Variations, Loss::Moves].into_iter().any(|part| record.dropped.contains(part))
        || format != Format::Sgf && record.has_variations()
}

/// For records that lack moves: refuses a file whose games have such moves too. The records may have been loaded from
/// this very file, and those moves would be gone for good.
pub(super) fn check_keeps_moves(target: &OutputFile, format: Format) -> io::Result<()> {
    if target.games().any(|record| lacks_moves(&record, format)) {
        target.refuse("it holds moves of this game that would not be kept")?;
    }
    Ok(())
}
