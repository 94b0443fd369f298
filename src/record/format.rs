//! The formats that can be written.

use std::path::Path;

use super::{Loss, Losses, Record, championship, ggf, obf, pgn, sgf, transcript};
use crate::base::GameKind;

/// A format that can be written.
///
/// ```
/// use flipsix::record::Format;
///
/// assert_eq!(Format::from_name("TXT"), Some(Format::Transcript));
/// assert_eq!(Format::Transcript.name(), "transcript");
/// assert!(Format::ALL.iter().any(|format| format.extension() == "sgf"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Both games, with everything that a record holds.
    Sgf,
    /// Reversi, as on GGS and in NBoard.
    Ggf,
    /// Reversi, as on PlayOK.
    Pgn,
    /// The last position alone.
    Obf,
    /// The moves alone, a game a line.
    Transcript,
    /// Connect6 on 19×19, as at the Chinese championships.
    Championship,
}

impl Format {
    /// Every format that can be written.
    pub const ALL: &'static [Format] =
        &[Format::Sgf, Format::Ggf, Format::Pgn, Format::Obf, Format::Transcript, Format::Championship];

    /// The name that `convert --to` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Format::Transcript => "transcript",
            Format::Championship => "championship",
            _ => self.extension(),
        }
    }

    /// The usual extension, without its dot.
    pub const fn extension(self) -> &'static str {
        match self {
            Format::Sgf => "sgf",
            Format::Ggf => "ggf",
            Format::Pgn => "pgn",
            Format::Obf => "obf",
            Format::Transcript => "txt",
            Format::Championship => "c6",
        }
    }

    /// The format with this name or extension, in either case.
    pub fn from_name(name: &str) -> Option<Format> {
        let is_named =
            |format: &Format| [format.name(), format.extension()].iter().any(|own| own.eq_ignore_ascii_case(name));
        Format::ALL.iter().copied().find(is_named)
    }

    /// The format that a file's extension names, in either case.
    pub(crate) fn of_path(path: &Path) -> Result<Format, String> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        Format::from_name(&extension)
            .ok_or_else(|| "the extension names no format; use .sgf, .ggf, .pgn, .obf, .txt or .c6".to_owned())
    }

    /// Appends one game to `out`, and tells what was not kept. A game that the format cannot hold
    /// at all is refused with the reason, and `out` stays as it was.
    pub(crate) fn write(self, record: &Record, out: &mut String) -> Result<Losses, String> {
        let (kind, size) = (record.game.kind(), record.game.size());
        let mut losses = match self {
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
            Format::Transcript => transcript::write(record, out),
            Format::Championship => championship::write(record, out),
        };
        losses |= record.dropped;
        losses.add_if(self != Format::Sgf && record.has_variations(), Loss::Variations);
        losses.add_if(record.expected.is_some() && self != Format::Obf, Loss::Expected);
        Ok(losses)
    }
}
