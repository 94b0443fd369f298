//! Writes records one after another, so that they read back as the same games.

use super::{Format, Loss, Losses, Record, RecordError, transcript};

/// Joins records into a collection. A transcript does not say where a game starts or on which board, so a line such
/// as `# connect6 13` comes before each game that would otherwise be misread.
///
/// ```
/// use flipsix::record::{self, Format, Writer};
///
/// let (mut writer, mut text) = (Writer::new(Format::Transcript), String::new());
/// for game in ["J9 K8 I8", "H8 I9 J10"] {
///     writer.write(&record::parse(game)?, &mut text)?;
/// }
/// assert_eq!(text, "J9 K8 I8\n# connect6 19\nH8 I9 J10\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Writer {
    format: Format,
    labels_boards: bool,
    /// The last game of a transcript, with its label.
    previous: String,
}

impl Writer {
    /// Starts a collection.
    pub fn new(format: Format) -> Writer {
        Writer { format, labels_boards: true, previous: String::new() }
    }

    /// Reports a board that the moves do not tell as lost, instead of labelling it.
    pub(crate) fn without_labels(self) -> Writer {
        Writer { labels_boards: false, ..self }
    }

    /// Appends `record` to `out`, and tells what the format could not keep.
    ///
    /// # Errors
    /// When the format cannot hold this game at all. `out` is then as it was.
    pub fn write(&mut self, record: &Record, out: &mut String) -> Result<Losses, RecordError> {
        let from = out.len();
        let mut losses = self.format.write(record, out).map_err(|cause| RecordError::in_file("record", cause))?;
        if self.format != Format::Transcript {
            return Ok(losses);
        }
        let lacks_board = losses.contains(Loss::Board) || losses.contains(Loss::Start);
        let runs_on = || transcript::runs_on(&self.previous, &out[from..], record);
        if lacks_board && self.labels_boards || !lacks_board && runs_on() {
            out.insert_str(from, &transcript::label(record));
            losses.remove(Loss::Board);
            losses.remove(Loss::Start);
        }
        if &out[from..] != "\n" {
            out[from..].clone_into(&mut self.previous);
        }
        Ok(losses)
    }
}
