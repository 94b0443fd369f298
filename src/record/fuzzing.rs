//! Reads a fuzzer's file, writes its games in every format, and reads those again.

use super::{Field, Format, Hint, Loss, Reader, Record, Writer, parse};
use crate::base::Move;
use crate::base::text::LineReader;

/// How many games of each input are written and read back. Later ones are only read.
const GAMES_WRITTEN: usize = 3;
const TEXTS: [(Field, Loss); 5] = [
    (Field::Black, Loss::Names),
    (Field::White, Loss::Names),
    (Field::Event, Loss::Event),
    (Field::Site, Loss::Site),
    (Field::Round, Loss::Round),
];

pub fn convert(bytes: &[u8], hint: Hint) {
    if let Ok(text) = str::from_utf8(bytes) {
        // The calls that the terminal game and the protocol make on pasted text.
        _ = (super::starts_a_board(text), super::lacks_rows(text), crate::notation::split_moves(text));
        assert!(
            super::parse_position(text, hint).err().is_none_or(|error| !error.to_string().contains(char::is_control))
        );
    }
    let mut lines = LineReader::new(bytes, 64).unwrap();
    while let Some(line) = lines.read().unwrap() {
        assert!(!line.text.contains(['\r', '\n']));
    }
    let mut records = Vec::new();
    for (index, found) in Reader::new("input", bytes, hint).enumerate() {
        match found {
            Ok(record) if index < GAMES_WRITTEN => {
                Format::ALL.iter().for_each(|&format| read_back(format, &record));
                records.push(record);
            }
            Ok(_) => {}
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        }
    }
    if records.len() > 1 {
        Format::ALL.iter().for_each(|&format| read_back_together(format, &records));
    }
}

/// Checks that a collection reads back as the same games, with none merged into its neighbour.
fn read_back_together(format: Format, records: &[Record]) {
    let (mut writer, mut text) = (Writer::new(format), String::new());
    let written = records.iter().filter(|record| writer.write(record, &mut text).is_ok());
    let cells =
        |record: &Record| crate::notation::format_board(record.game.position()).split(' ').next().map(str::to_owned);
    let old: Vec<_> = written.map(cells).collect();
    let new: Vec<_> = Reader::from_text(&text, Hint::default()).flatten().map(|record| cells(&record)).collect();
    assert_eq!(new, old, "{text:?}");
}

/// Checks that each part of a record either reads back the same or is reported as lost.
fn read_back(format: Format, old: &Record) {
    let Ok((text, losses)) = old.to_text(format) else { return };
    let new = parse(&text).unwrap_or_else(|error| panic!("{error} in {format:?} {text:?}"));
    let cells = |record: &Record| crate::notation::format_board(record.game.position());
    if format == Format::Obf {
        return assert_eq!(cells(&new), cells(old), "{text:?}");
    }
    let placed = |record: &Record| {
        let plies = record.game.history().iter().map(|ply| (ply.colour, ply.played));
        plies.filter(|&(_, played)| played != Move::Pass).collect::<Vec<_>>()
    };
    let outcome = |record: &Record| record.verdict().map(|verdict| verdict.outcome);
    assert_eq!(new.game.start(), old.game.start(), "{text:?}");
    assert_eq!(placed(&new), placed(old), "{text:?}");
    assert!(losses.contains(Loss::Result) || outcome(&new) == outcome(old), "the result in {text:?}");
    let again = old.with_tree(*old.game.start(), &old.tree()).unwrap();
    assert_eq!(again.tree().len(), old.tree().len());
    assert!(
        losses.contains(Loss::Variations) || new.has_variations() == old.has_variations(),
        "the variations in {text:?}"
    );
    if !losses.contains(Loss::Brackets) {
        assert!(losses.contains(Loss::Comments) || new.comments == old.comments, "{:?} in {text:?}", old.comments);
        for (field, loss) in TEXTS {
            assert!(losses.contains(loss) || new.info.get(field) == old.info.get(field), "{field:?} in {text:?}");
        }
    }
}
