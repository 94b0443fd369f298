//! Writes records one after another, so that they read back as the same games.

use super::{Format, Hint, Loss, Losses, Record, RecordError, championship, ggf, obf, pgn, plain, sgf, transcript};
use crate::base::GameKind;
use crate::notation::Coordinates;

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
    /// Write a line such as `# connect6 13` before a transcript whose moves do not show its board.
    labels_boards: bool,
    /// The text of the previous game of a transcript, with any `#` line before it.
    previous: String,
    /// How a transcript names Connect6 cells. Every other format fixes its own coordinates.
    coordinates: Coordinates,
}

impl Writer {
    /// Starts a collection.
    pub fn new(format: Format) -> Writer {
        Writer { format, labels_boards: true, previous: String::new(), coordinates: Coordinates::Native }
    }

    /// Leaves out the `#` line that gives a transcript's board, and reports the board as lost instead.
    pub(crate) fn without_labels(self) -> Writer {
        Writer { labels_boards: false, ..self }
    }

    pub(crate) fn with_coordinates(self, coordinates: Coordinates) -> Writer {
        Writer { coordinates, ..self }
    }

    /// Appends `record` to `out`, and returns what the format could not keep.
    ///
    /// # Errors
    /// When the format cannot hold this game at all. `out` is then unchanged.
    pub fn write(&mut self, record: &Record, out: &mut String) -> Result<Losses, RecordError> {
        let from = out.len();
        let written = self.format.write(record, self.coordinates, out);
        let mut losses = written.map_err(|cause| RecordError::in_file("record", cause))?;
        if self.format != Format::Transcript {
            return Ok(losses);
        }
        let lacks_board = losses.contains(Loss::Board) || losses.contains(Loss::Start);
        if lacks_board && self.labels_boards
            || !lacks_board && joins_previous_game(&self.previous, &out[from..], record, self.coordinates)
        {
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

impl Record {
    /// The record as text in `format`, and what the format could not keep. A [`Writer`] joins several records into a
    /// collection.
    ///
    /// ```
    /// use flipsix::record::{self, Format, Loss};
    ///
    /// let record = record::parse("(;GM[2];B[f5]C[Hm.];W[d6])")?;
    /// let (ggf, losses) = record.to_text(Format::Ggf)?;
    /// assert!(ggf.ends_with("B[F5]W[D6];)\n") && losses.contains(Loss::Comments));
    /// assert!(record.to_text(Format::Championship).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// When the format cannot hold this game at all.
    pub fn to_text(&self, format: Format) -> Result<(String, Losses), RecordError> {
        let mut text = String::new();
        let losses = Writer::new(format).write(self, &mut text)?;
        Ok((text, losses))
    }
}

impl Format {
    /// Appends one game to `out`, and returns what was not kept. If the format cannot hold the game at all, returns the
    /// reason and leaves `out` unchanged.
    pub(crate) fn write(self, record: &Record, coordinates: Coordinates, out: &mut String) -> Result<Losses, String> {
        let (kind, size) = (record.game.kind(), record.game.size());
        let mut losses = match self {
            _ if !matches!(self, Format::Sgf | Format::Obf) && record.game.start().unusual_stones_left().is_some() => {
                return Err("only SGF and OBF can say how many stones are left in this game's first turn".to_owned());
            }
            Format::Ggf | Format::Pgn if kind != GameKind::Reversi => {
                return Err("GGF and PGN hold Reversi only; use SGF".to_owned());
            }
            Format::Championship if (kind, size) != (GameKind::Connect6, 19) || record.has_custom_start() => {
                return Err("the championship format holds Connect6 from the empty 19×19 board only; use SGF".into());
            }
            Format::Sgf => sgf::write(record, &[], out),
            Format::Ggf => ggf::write(record, out),
            Format::Pgn => pgn::write(record, out),
            Format::Obf => obf::write(record, out),
            Format::Transcript => transcript::write(record, coordinates, out),
            Format::Championship => championship::write(record, out),
        };
        losses |= record.dropped;
        losses.add_if(self != Format::Sgf && record.has_variations(), Loss::Variations);
        losses.add_if(self != Format::Sgf && !record.marks.is_empty(), Loss::Markup);
        losses.add_if(record.expected.is_some() && self != Format::Obf, Loss::Expected);
        Ok(losses)
    }
}

/// Whether `line`, the transcript of `record`, would be misread when it follows the transcript `previous`.
fn joins_previous_game(previous: &str, line: &str, record: &Record, coordinates: Coordinates) -> bool {
    let is_native = coordinates == Coordinates::Native;
    let is_pair = |text: &str| is_native && text.len() <= "f5d6\n".len() && text.starts_with(char::is_lowercase);
    let is_long = record.game.placed().nth(2).is_some();
    let opens = record.game.kind() == GameKind::Reversi || is_native && line.starts_with("J9 ");
    // Skip the trial parse in two common cases that the reader always keeps apart: a game of three or more moves with a
    // usual start (`PendingGame::is_continued_by`), and two Reversi games of one or two moves (`separate_games`).
    if previous.is_empty() || !previous.starts_with('#') && (is_long && opens || is_pair(previous) && is_pair(line)) {
        return false;
    }
    let games: Vec<_> = plain::games(&[previous, line].concat(), Hint { coordinates, ..Hint::default() }).collect();
    !matches!(&games[..], [_, Ok(last)] if last.game.start() == record.game.start() && last.game.placed().eq(record.game.placed()))
}
