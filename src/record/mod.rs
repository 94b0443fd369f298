//! Game records. The readers tell the format from the content: SGF, GGF, PGN, WTHOR, JSON, the Chinese
//! championships' format, tables, transcripts and positions, as programs save them and people paste them.
//!
//! [`parse`] and [`load`] give one [`Record`], and a [`Reader`] gives each of a collection in turn.
//!
//! ```
//! use flipsix::record::{self, Field, Format};
//!
//! let record = record::parse("(;GM[2]PB[Ann]PW[Bo];B[f5];W[d6];B[c3])")?;
//! assert_eq!(record.get(Field::Black), Some("Ann"));
//! assert_eq!(record.game().moves().len(), 3);
//!
//! let (text, losses) = record.to_text(Format::Transcript)?;
//! assert_eq!(text, "f5d6c3\n");
//! assert_eq!(losses.to_string(), "not kept: names");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// `source` decodes a file and `split` cuts it into games and plain lines. A format's module parses a
// game into a `script` of moves, which the rules replay, and `plain` makes games of the lines. What they
// pass over must first pass `prose`.

mod championship;
mod contents;
mod date;
mod entry;
mod error;
mod facts;
mod fen;
mod file;
mod footprint;
mod format;
#[cfg(fuzzing)]
pub(crate) mod fuzzing;
mod ggf;
mod info;
mod json;
mod loss;
mod obf;
mod omissions;
mod pgn;
mod plain;
mod position;
mod prose;
mod reader;
pub(crate) mod results;
mod script;
mod sgf;
mod source;
mod split;
mod syntax;
mod table;
mod target;
#[cfg(test)]
mod tests;
mod text;
mod transcript;
mod tree;
mod variations;
mod verdict;
mod writer;
pub(crate) mod wthor;

pub use entry::Record;
pub use error::RecordError;
pub use file::{load, parse, save};
pub use format::Format;
pub use info::Field;
pub use loss::{Loss, Losses};
pub use reader::{Hint, Reader};
pub use verdict::{Ending, Verdict};
pub use writer::Writer;

pub(crate) use contents::Contents;
pub(crate) use entry::Expected;
pub(crate) use fen::{read as read_fen, write as write_fen};
pub(crate) use file::{parse_position, save_as};
pub(crate) use footprint::check_room_for_nodes;
pub(crate) use info::Info;
pub(crate) use omissions::Omissions;
pub(crate) use position::{lacks_rows, names_a_side, starts_a_board};
pub(crate) use sgf::{Annotation, to_annotated_sgf, to_sgf};
pub(crate) use syntax::cell_name;
pub(crate) use target::Target;
pub(crate) use variations::{Node, children};

use entry::add_paragraph;
