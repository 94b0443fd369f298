//! Tables with one game per row.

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
            // Skip what needs a header: the separators `:` and `^`, and names that read as a comment or a move.
            if header.is_empty() && (":^".contains(separator) || ["% x", "d3"].contains(&name)) {
                continue;
            }
            // Skip this case: in `"Bo, "Bo` the second quote closes the first, which merges two cells.
            if (name, separator) == ("\"Bo", ", ") && !header.is_empty() {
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
    assert_eq!((record.info.get(Field::Date), record.status_text().as_str()), (Some("2025-03-01"), "Black wins by 16"));
    assert_eq!(read_one("Black,Moves,Record\nAnn,3,f5d6c3").get(Field::Black), Some("Ann"));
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

#[test]
fn a_row_that_does_not_fit_its_header_is_reported() {
    let too_many = "the row has 5 cells, but the header has 4; put a cell that has a ',' in quotes";
    for (header, row, cause) in [
        ("Black,White,Moves,Result", "Lee, Al,Bo,f5d6,1-0", too_many),
        ("Black,White,Moves,Result", "Lee, Al,Bo,f5d6,", too_many),
        ("Moves,Black,White,Result", "f5d6,Lee, Al,Bo,1-0", too_many),
        ("Black,White,Result,Record", "Lee, Al,Bo,1-0,f5d6c3", too_many),
        ("Black,White,Result,Moves", "Al,Bo,1-0,f5d6,a fine game", too_many),
        ("Black,White,Result,Moves", "Al,1-0,f5d6", "the row has 3 cells, but the header has 4"),
        ("Moves,Black,White,Result", "f5d6,Al,1-0", "the row has 3 cells, but the header has 4"),
        (
            "Black,White,Result,Moves",
            "Al,Bo,f5d6,1-0",
            "the moves are not in the column that the header names for them",
        ),
        ("Black,White,Result,Moves", "Al,Bo,1-0,", "the game has players, but no moves"),
        ("Black,White,Result,Moves", "Al,Bo,1-0,see sheet", "\"see sheet\" is not a move"),
        ("Black,White,Result,Moves", "Al,Bo,1-0,ff5d6c3", "\"ff5d6c3\" is not a move"),
    ] {
        assert_eq!(outcomes(format!("{header}\n{row}")), [format!("test: game 1, line 2: {cause}")], "{row}");
    }
    let header = "Black,White,Moves,Result";
    let text = format!("{header}\nAl,Bo,f5d6\n,,,\n# late, again\n{header}\nCy,Di,f5f6,0-1,,\nTotal,,2,\nThanks, all");
    assert_eq!(outcomes(text), ["f5d6", "f5f6"]);
}

#[test]
fn an_unclosed_quote_joins_no_rows() {
    for text in [
        "Black,White,Moves\n\"Al,Bo,f5d6\nEd,Fa,f5f6\n\"Gi\",Ho,f5f4\n",
        "Black,White,Moves\n\"Al,Bo,f5d6\n\"Ed\",Fa,f5f6\nGi,Ho,f5f4\n",
        "Moves,Notes\nf5d6,\"close\nf5f6,easy\nf5f4,a 5\" board\n",
    ] {
        assert_eq!(outcomes(text), ["f5d6", "f5f6", "f5f4"], "{text}");
    }
    assert_eq!(read_one("Notes,Black,Moves\n\"one\ntwo\",Al,f5d6").comment(0), Some("one\ntwo"));
}

#[test]
fn a_title_with_the_word_moves_is_no_header() {
    assert_eq!(outcomes("Moves, round by round\nAl,Bo,f5d6c3\nCy,Di,d3c3c4\nThanks, all"), ["f5d6c3", "d3c3c4"]);
}
