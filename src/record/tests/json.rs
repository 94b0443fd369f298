//! Exports in JSON.

use super::formats::QUEST;
use super::*;
use crate::base::{Colour, Point};

/// `game` in Egaroucid's JSON, without the positions before ply `first`.
fn egaroucid(game: &Game, first: usize) -> String {
    let entries = game.positions().skip(first).filter(|position| !position.must_pass()).map(|position| {
        let bits = |colour| {
            Point::all(8).fold(0_u64, |bits, point| bits << 1 | u64::from(position.cell(point) == Some(colour)))
        };
        let (own, other, player) = (bits(position.side()), bits(position.side().opponent()), position.side().index());
        format!(r#","{}":{{"board_player":{own},"board_opponent":{other},"player":{player}}}"#, 64 - position.empties())
    });
    let entries: String = entries.collect();
    format!(
        r#"{{"date":"2025_03_01_10_20_30","black_player":"Ann","memo":"hm","black_discs":-1,"white_discs":-1{entries}}}"#
    )
}

#[test]
fn egaroucid_has_boards_and_no_passes() {
    let game = read_one(format!("{PASS}e3d2")).game;
    let record = read_one(egaroucid(&game, 0));
    assert_eq!((moves(&record), record.verdict(), record.comments[&0].as_str()), (format!("{PASS}e3d2"), None, "hm"));
    assert_eq!([Field::Black, Field::Date].map(|field| record.info.get(field).unwrap()), ["Ann", "2025-03-01"]);
    let later = read_one(egaroucid(&game, 3)).game;
    assert_eq!((later.start().side(), later.position()), (Colour::White, game.position()));
    let swapped = egaroucid(&game, 0).replace(r#""player":1"#, r#""player":0"#);
    assert!(outcomes(swapped)[0].ends_with("the board of entry 5 does not follow from the one before"));
}

#[test]
fn quest_keeps_its_preset_opening_and_any_kind_of_loss() {
    let record = read_one(QUEST.replace("RESIGN", "DISCONNECT"));
    assert_eq!((record.status_text().as_str(), record.prescribed), ("White wins by forfeit", 4));
    assert_eq!([Format::Sgf, Format::Pgn].map(|format| read_one(written(format, &record).0).prescribed), [4, 4]);
    assert_eq!(record.with_game(&read_one("d3c3c4").game).prescribed, 2);
}

#[test]
fn a_size_is_read_in_any_spelling_or_refused() {
    let problem = |size| format!(r#"{{"size":{size},"stones":["G6","H7"]}}"#);
    for size in ["13", "13.0", "\"13\"", "\" 13x13\""] {
        assert_eq!(read_one(problem(size)).game.size(), 13, "{size}");
    }
    for size in ["\"big\"", "-13", "13.5", "[13]"] {
        assert!(outcomes(problem(size))[0].ends_with("is not a size"), "{size}");
    }
}

#[test]
fn members_are_read_like_the_columns_of_a_table() {
    let text = r#"{"count":4,"title":"a1","game":{"Black":"Ann","moves":"f5d6"},"game":{"moves":["d3","c3"]},
        "more":["c4e3f5",{"position":{"moves":"e6f4"}},{"board":"-----OX--XO-----","side":"O","moves":[{"move":"1c"}]},{"moves":[1]}]}"#;
    assert_eq!(outcomes(text)[..5], ["f5d6", "d3c3", "c4e3f5", "e6f4", ""]);
    assert!(outcomes(text)[5].starts_with("test: game 6, line 2: bad JSON"));
    assert!(outcomes(r#"{"count":0}"#)[0].contains("holds no game"));
}

#[test]
fn a_long_wrapper_object_is_streamed() {
    use std::io::Read;
    let games = format!("{QUEST},").repeat(9000);
    let start = format!(r#"{{"note":"}}]\"{{","data":{{"user":{{"id":1}},"games":[{games}"#);
    let found = outcomes(format!("{start}{QUEST}]}},\"next\":null}}\nf5d6c3"));
    assert_eq!((found.len(), &found[9000], found[9001].as_str()), (9002, &format!("{PASS}e3"), "f5d6c3"));
    assert!(outcomes(&start)[9000].ends_with("the file is cut short"));
    let endless = start.as_bytes().chain(std::io::repeat(b' '));
    assert_eq!(Reader::new("", endless, Hint::default()).take(9000).flatten().count(), 9000);
}
