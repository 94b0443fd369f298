//! SGF, in the dialects of Quarry, Edax, GoGui, Little Golem and the Connect6 programs.

mod branches;
mod read;
mod setup;
mod write;

pub(super) use read::read;
pub(super) use write::write;
pub use write::{Annotation, to_annotated_sgf, to_sgf};

use super::Field;

/// Our own property for the length of an opening that the players were given.
const PRESCRIBED: &[u8; 2] = b"XP";
/// Our own property for a date that is not in the ISO form, which `DT` must have.
const WRITTEN_DATE: &str = "XD";
const TAGS: [(Field, &str); 9] = [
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
