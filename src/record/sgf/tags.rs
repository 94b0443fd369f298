//! The SGF properties that the reader and the writer share.

use crate::record::Field;

/// flipsix's own property for the length of a preset opening.
pub const PRESCRIBED: &[u8; 2] = b"XP";

/// flipsix's own setup property for the stones left in a Connect6 turn, where the board suggests another number.
pub const STONES_LEFT: &[u8; 2] = b"XS";

/// flipsix's own property for a date that is not in ISO form, which `DT` requires.
pub const WRITTEN_DATE: &str = "XD";

pub const TAGS: [(Field, &str); 9] = [
    (Field::Black, "PB"),
    (Field::White, "PW"),
    (Field::BlackRating, "BR"),
    (Field::WhiteRating, "WR"),
    (Field::Event, "EV"),
    (Field::Round, "RO"),
    (Field::Site, "PC"),
    (Field::Date, "DT"),
    (Field::Komi, "KM"),
];
