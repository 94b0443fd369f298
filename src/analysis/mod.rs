//! What can be said about a game beyond its best move: its opening's name, what others played in
//! its positions, and what each of its moves lost. Opening books are built here too.
//!
//! ```
//! use flipsix::analysis::{Effort, Explorer, Reviewer, opening_name};
//! use flipsix::{Engine, GameKind, Limits, Position, StopToken, record};
//!
//! let record = record::parse("f5 d6 c3 d3 c4 b3")?;
//! assert_eq!(opening_name(record.game()), Some("Aubrey"));
//!
//! let mut explorer = Explorer::default();
//! explorer.add(&record)?;
//! assert_eq!(explorer.explore(&Position::new(GameKind::Reversi, 8)?).results.games, 1);
//!
//! let effort = Effort::per_search(Limits::depth(4));
//! let mut reviewer = Reviewer { engine: &mut Engine::default(), effort, stop: &StopToken::default() };
//! let review = reviewer.review(&record)?;
//! assert_eq!(review.turns.len(), 6);
//! println!("{}", review.summary().join("\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod book_builder;
mod duplicates;
mod explorer;
mod filter;
pub(crate) mod forced_wins;
mod openings;
mod review;
mod zobrist;

pub use crate::book::{Book, BookError, BookFile, BookFormat, Extent};
pub use book_builder::{BookBuilder, BookLines, BuildError, Growth};
pub use duplicates::GameSet;
pub use explorer::{Continuation, Exploration, Explorer, ExplorerFull, Results};
pub(crate) use filter::NameWords;
pub use filter::{FilterError, GameFilter};
pub use openings::{Opening, UnknownOpening, opening_line, opening_name};
pub use review::{Effort, Evaluation, Mark, PlayerStats, Review, Reviewer, Theory, Turn, prescribed_moves};
pub(crate) use zobrist::SymmetricHash;
