//! The formats that can be written.

use std::path::Path;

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
    /// SGF, for Reversi and Connect6. It keeps the header, the comments and the variations.
    Sgf,
    /// Reversi, as on GGS and in NBoard.
    Ggf,
    /// Reversi, as on PlayOK.
    Pgn,
    /// Only the final position.
    Obf,
    /// Only the moves, one game per line.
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
}
