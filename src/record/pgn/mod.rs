//! PGN as Reversi sites and programs write it.

mod read;
mod write;

pub use read::{is_result, read, value_end};
pub use write::write;

use super::{Ending, Field};

/// The first six are always written.
const TAGS: [(Field, &str); 9] = [
    (Field::Event, "Event"),
    (Field::Site, "Site"),
    (Field::Date, "Date"),
    (Field::Round, "Round"),
    (Field::Black, "Black"),
    (Field::White, "White"),
    (Field::Time, "Time"),
    (Field::BlackRating, "BlackElo"),
    (Field::WhiteRating, "WhiteElo"),
];
const ENDINGS: [(Ending, &str); 3] =
    [(Ending::Resignation, "resignation"), (Ending::Time, "time forfeit"), (Ending::Forfeit, "abandoned")];
