//! Tests of files that mix formats or have prose between records, and of records with missing or stray brackets,
//! encodings and player names.

use super::*;

#[test]
fn any_format_may_follow_any_other() {
    let (reversi, connect6) = (read_one("f5d6c3d3c4"), read_one("J9 K8 I8"));
    let mut pieces: Vec<(String, String)> = Vec::new();
    for &format in Format::ALL {
        let text = written(format, if format == Format::Championship { &connect6 } else { &reversi }).0;
        pieces.push((outcomes(&text).concat(), text));
    }
    for text in [super::formats::QUEST, ";GM[2];B[d3];W[c3]", "Ann,Bo,c4e3f5", "[Black \"x\"]\n1. e6 f4 1-0"] {
        pieces.push((outcomes(text).concat(), format!("{text}\n")));
    }
    for (first, second) in pieces.iter().flat_map(|first| pieces.iter().map(move |second| (first, second))) {
        let text = [&first.1, &second.1, &first.1].map(String::as_str).concat();
        assert_eq!(outcomes(&text), [&first.0, &second.0, &first.0].map(String::as_str), "{text}");
    }
}

#[test]
fn headings_and_remarks_around_records_are_no_games() {
    assert_eq!(
        outcomes("R1\n\nI opened with f5 d6 c3 as I always do.\n(;GM[2];B[f5])\nB2\n(;GM[2];B[d3])\nc4?"),
        ["f5", "d3"]
    );
}

#[test]
fn an_open_pgn_comment_swallows_no_game() {
    for tag in ["[Event \"b\"]", "[Black \"b\"]", "[Site \"b\"] [Event \"c\"]"] {
        for end in ["", " {fine}"] {
            let found = outcomes(format!("[Black \"a\"]\n1. f5 {{ too fast\n\n{tag}\n1. d3\n\n{tag}\n1. c4{end}"));
            assert_eq!(found, ["test: game 1, line 2: a comment has no closing }", "d3", "c4"], "{tag}");
        }
    }
    assert!(outcomes("[Black \"a\"]\n1. f5 {oh d6 2. c3 {fine}")[0].ends_with("no closing }"));
    assert_eq!(outcomes("[Black \"a\"]\n1. f5 {see\n[Id \"7\"]} d6"), ["f5d6"]);
}

#[test]
fn sgf_needs_no_outer_brackets() {
    for text in [
        ";GM[2]SZ[8];B[f5];W[d6]",
        "GM[2]\n;B[f5]\n;W[d6])",
        "Here: ;B[f5];W[d6] Thanks",
        "SZ[8];B[f5](;W[d6])(;W[f6])",
    ] {
        assert_eq!(outcomes(text), ["f5d6"], "{text}");
    }
    assert!(outcomes(";GM[2];B[f5];W[d")[0].contains("cut short"));
    assert!(outcomes("(;GM[2];B[f5]);W[d6];B[c3])")[1].contains("moves outside a game"));
}

#[test]
fn a_name_may_have_a_bare_bracket() {
    for name in ["[club]Ann", "Ann [club]", "a]b", "[club] Ann (JP)", "[a](b)"] {
        for text in [format!("(;GM[2]PB[{name}]PW[Bo];B[f5])"), format!("(;GM[Othello]PB[{name}]B[f5];)")] {
            let record = read_one(&text);
            assert_eq!((record.info.get(Field::Black), moves(&record).as_str()), (Some(name), "f5"), "{text}");
        }
    }
}

#[test]
fn ca_is_obeyed_unless_the_text_is_known_to_be_unicode() {
    // In GB2312 these two bytes are 茅, and in UTF-8 they are é.
    let text = "(;GM[2]CA[GB2312]PB[é];B[f5])";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let records = [read_one(text), read_one(format!("\u{feff}{text}")), read_one(utf16), parse(text).unwrap()];
    assert_eq!(records.each_ref().map(|record| record.info.get(Field::Black).unwrap()), ["茅", "é", "é", "é"]);
}

#[test]
fn wthor_names_may_be_under_their_short_names_or_be_given() {
    let (games, players) = (wthor(8, &[&[56]]), format!("{:\0<36}{:\0<20}", "", "Ann"));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("games.wtb"), &games).unwrap();
    std::fs::write(folder.path().join("Wth.jou"), &players).unwrap();
    let given = Reader::new("", &games[..], Hint::default()).with_wthor_names(players.as_bytes(), &[]).game(1);
    for record in [load(&folder.path().join("games.wtb"), 1), given] {
        assert_eq!(record.unwrap().info.get(Field::Black), Some("Ann"));
    }
}

#[test]
fn a_short_or_bad_game_after_a_pgn_result_is_not_taken_for_prose() {
    let after = |line| outcomes(format!("[Event \"a\"]\n1. f5 d6 *\n{line}\n")).remove(1);
    assert_eq!(after("Ann,Bo,c4e3"), "c4e3");
    assert!(after("Ann v Bo c4e3a1e6f4").ends_with("a1, flips no disc"));
}

#[test]
fn names_before_a_position_belong_to_it() {
    let games = read_all("Black: Ann\n-----OX--XO----- X;\nf5d6c3");
    assert_eq!(games.iter().flatten().map(|game| game.get(Field::Black)).collect::<Vec<_>>(), [Some("Ann"), None]);
}
