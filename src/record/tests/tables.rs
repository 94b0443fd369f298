//! Tables with a game a row.

use super::*;

const GAMES: [&str; 3] = ["f5d6c3d3c4", "d3c3c4e3", "c4e3f5e6f4"];
const AWKWARD: [&str; 10] = ["#1 seed", "50% club", "% x", "Bo (junior", "3d", "R1", "d3", "O\"Neil", "\"Bo", "{x"];

#[test]
fn no_row_is_lost_or_misread_whatever_its_names() {
    for separator in [",", ";", "\t", "|", ", ", ":", "^"] {
        for (name, header) in AWKWARD
            .into_iter()
            .flat_map(|name| ["", "Club night\n\nBlack@White@Moves@Rank\n"].map(|header| (name, header)))
        {
            // Without a header, only the usual separators are known, and a comment or a move is taken at its word.
            if header.is_empty() && (":^".contains(separator) || ["% x", "d3"].contains(&name)) {
                continue;
            }
            let rows = GAMES.map(|game| format!("{name}@{name}@{game}@{name}\n")).concat();
            let text = format!("{header}{rows}").replace('@', separator);
            assert_eq!(outcomes(&text), GAMES, "{text}");
        }
    }
}

#[test]
fn a_header_names_what_the_columns_hold() {
    let text = "sep=;\nOpening;Moves;Transcript;Black Player;WHITE;Date;Result;Notes\n\
        f5d6;5;\"f5; d6; c3; d3; c4\";\"Lee; Ann\";Bo;2025/3/1;40-24;\"one\nc4 e3 f5\"\n;;;;;;;\nTotal;5;;;;;;";
    let record = read_one(text);
    assert_eq!((moves(&record).as_str(), record.comments[&0].as_str()), (GAMES[0], "one\nc4 e3 f5"));
    assert_eq!(record.info.players().unwrap(), "Lee; Ann (Black) vs Bo (White)");
    assert_eq!((record.info.get(Field::Date), record.state().as_str()), (Some("2025-03-01"), "Black wins by 16"));
    assert_eq!(board(&read_one("game,size,moves\nconnect6,13,A0 B1 C2")), (GameKind::Connect6, 13));
}

#[test]
fn moves_may_fill_several_cells_and_a_row_hold_several_games() {
    for text in [
        "#1,Bo,f5,d6,c3,d3,c4",
        "black,moves\nAnn,f5,d6,c3,d3,c4",
        "7,f5d6c3,f5d6c3d3c4,Ann",
        "f5 d6 (or f6, e6) c3 d3 c4",
    ] {
        assert_eq!(outcomes(text), [GAMES[0]], "{text}");
    }
    assert_eq!(outcomes("A good game: d3 c3, c4 e3"), [GAMES[1]]);
    assert_eq!(outcomes(format!("{GAMES:?}")), GAMES);
    assert_eq!(outcomes("| Black | Moves |\n|---|---|\n| Ann | f5d6 |\n| Bo | f5f6 |"), ["f5d6", "f5f6"]);
}

#[test]
fn a_bad_row_is_reported_with_its_line() {
    for (cell, cause) in [
        ("f5d6a1", "move 3, a1, flips no disc"),
        ("a1d6c3", "move 1, a1, flips no disc"),
        ("f5d6zzc3", "\"zzc3\" is not a move"),
    ] {
        for (header, line) in [("name,moves\n", 3), ("", 2)] {
            let found = outcomes(format!("{header}#1,{}\n#2 x,{cell}\n#3,{}", GAMES[0], GAMES[1]));
            assert_eq!(found, [GAMES[0], &format!("test: game 2, line {line}: {cause}"), GAMES[1]]);
        }
    }
}

#[test]
fn a_row_with_endless_cells_is_one_bad_game() {
    assert_eq!(outcomes("f5d6c3,".repeat(20_000)), ["test: game 1, line 1: move 4, f5, is occupied"]);
}
