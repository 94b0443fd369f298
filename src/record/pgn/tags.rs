//! The PGN tags that the reader and the writer share.

use crate::record::{Ending, Field};

/// The tag of each field. The first six are always written, as PGN requires.
pub const TAGS: [(Field, &str); 9] = [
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

/// The values of the `Termination` tag.
pub const ENDINGS: [(Ending, &str); 3] =
    [(Ending::Resignation, "resignation"), (Ending::Time, "time forfeit"), (Ending::Forfeit, "abandoned")];
