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

// `window` buffers a text file, and `split` cuts it into chunks: whole games and plain lines. A format's module parses
// a game into a `MoveList`, which is replayed under the rules, and `plain` builds games from the plain lines. Before
// any text is skipped, `prose::check` makes sure that it holds no mistyped game.

mod attributes;
mod championship;
mod comment;
mod date;
mod error;
mod fen;
mod file;
mod file_kind;
mod footprint;
mod format;
#[cfg(fuzzing)]
pub(crate) mod fuzzing;
mod game_record;
mod ggf;
mod hint;
mod info;
mod json;
mod loss;
mod markup;
mod move_list;
mod move_tree;
mod obf;
mod omissions;
mod output_file;
mod pgn;
mod plain;
mod position;
mod property_tree;
mod prose;
mod reader;
pub(crate) mod results;
mod saver;
mod sgf;
mod signature;
mod split;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod transcript;
mod variations;
mod verdict;
mod window;
mod words;
mod writer;
pub(crate) mod wthor;

pub use error::RecordError;
pub use file::{load, parse, save};
pub use format::Format;
pub use game_record::Record;
pub use hint::Hint;
pub use info::Field;
pub use loss::{Loss, Losses};
pub use reader::Reader;
pub use saver::Saver;
pub use syntax::cell_name;
pub use verdict::{Ending, Verdict};
pub use writer::Writer;

pub(crate) use fen::{read as read_fen, write as write_fen};
pub(crate) use file::{open_regular, parse_position, save_as};
pub(crate) use file_kind::FileKind;
pub(crate) use footprint::check_memory_for_nodes;
pub(crate) use game_record::ExpectedAnswer;
pub(crate) use info::GameInfo;
pub(crate) use markup::{BoardMark, MAX_MARKS, Markup};
pub(crate) use move_tree::{MoveNode, children};
pub(crate) use omissions::Omissions;
pub(crate) use output_file::OutputFile;
pub(crate) use position::{lacks_rows, names_a_side, starts_a_board};
pub(crate) use sgf::{Annotation, to_annotated_sgf, to_sgf};
pub(crate) use signature::describe_data_file;
