//! Transcripts as people type them.

use super::*;

#[test]
fn one_game_may_be_typed_in_many_ways() {
    for text in [
        "F5D6C4D3C3F4",
        "f5 d6, c4;d3\tc3 f4",
        "f5-d6-c4-d3-c3-f4",
        "5f, 6d, 4c, 3d, 3c, 4f",
        "5F6D4C3D3C4F",
        "1. f5 d6 2. c4 d3 3. c3 f4 34-30",
        "1.f5 2.d6 3.c4 4.d3 5.c3 6.f4",
        "1) f5 d6\n2) c4 d3\n3) c3 f4",
        "1 f5\n2 d6\n3 c4\n4 d3\n5 c3\n6 f4",
        "1. f5 d6 2. c4\n4. d3 c3 f4",
        "f5\n\nd6\n\nc4\n\nd3\n\nc3\n\nf4",
        "F5 D6\nC4 D3\nC3 F4",
        "Black: f5\nWhite: d6\nBlack: c4\nWhite: d3\nBlack: c3\nWhite: f4",
        "Event: Cup\nBlack: f5\nWhite: d6\nBlack: c4\nWhite: d3\nBlack: c3\nWhite: f4",
        "A good game: f5 d6, c4 d3, c3 f4",
        "f5d6c4\nd3c3f4",
        "f5 d6 c4 d3\nc3 f4",
        "Ann vs Bo, 3rd round, table 2b\n-----\nMoves: \"f5d6c4d3c3f4\" (resigned)\nI think c4 was bad.",
        "f5 d6 (or f6) c4 {good} d3 c3 f4 # a1 next",
        "Ｆ５Ｄ６Ｃ４Ｄ３Ｃ３Ｆ４",
        "f5\u{a0}d6 c4 d3 c3 f4\x1a",
    ] {
        assert_eq!(outcomes(text), ["f5d6c4d3c3f4"], "{text}");
    }
    for pass in ["", "pa", "PS", "pp", "--", " pass ", "\npass\n"] {
        assert_eq!(outcomes(format!("{PASS}{pass}e3")), [format!("{PASS}e3")], "{pass}");
    }
}

#[test]
fn lines_are_grouped_into_games() {
    assert_eq!(outcomes("f5d6c3\nd3c3c4\nf5\nf5f6\n"), ["f5d6c3", "d3c3c4", "f5", "f5f6"]);
    assert_eq!(outcomes("1. f5\n2. d6\n\n1. c4\n2. e3"), ["f5d6", "c4e3"]);
    assert_eq!(outcomes("1. f5d6c3\n2. d3c3c4"), ["f5d6c3", "d3c3c4"]);
    assert_eq!(outcomes("f5\nd6\nc3\n\nf5\nf6"), ["f5d6c3", "f5f6"]);
    assert_eq!(outcomes("J9\nK8 I8\nH8 I9\nJ9 A0 B0\nf5d6"), ["J9 K8 I8 H8 I9", "J9 A0 B0", "f5d6"]);
    assert_eq!(outcomes("J9 K8 I8\nH8 I9 J10"), ["J9 K8 I8 H8 I9 J10"]);
}

#[test]
fn short_games_on_lines_of_their_own_stay_apart() {
    assert_eq!(outcomes("d3c3\nc4c5\n"), ["d3c3", "c4c5"]);
    assert_eq!(outcomes("d3c3\nc4\nf5d6"), ["d3c3", "c4", "f5d6"]);
    assert_eq!(outcomes("Id,Moves\n1,d3c3\n2,c4c5\n"), ["d3c3", "c4c5"]);
    for one_game in ["d3c3\nc4c5\nb6", "d3 c3\nc4 c5\nb6", "1. d3c3\n2. c4c5\n3. b6"] {
        assert_eq!(outcomes(one_game), ["d3c3c4c5b6"], "{one_game}");
    }
    assert!(read_one("J9 K8 I8\nH8 I9 J10").notes()[0].starts_with("line 2 was read as more of this game"));
}

#[test]
fn text_beside_the_moves_is_reported_lost() {
    let is_lost = |text: &str| written(Format::Sgf, &read_one(text)).1.contains(Loss::OtherText);
    assert!(
        ["Al v Bo f5d6c3", "f5d6c3 20-44", "f5d6c3 # hm", "f5 (hm) d6", "Al,40-24,f5d6c3", "Club,Moves\nParis,f5d6c3"]
            .map(is_lost)
            == [true; 6]
    );
    assert!(
        ["f5d6c3", "1. f5 d6 2. c3", "f5, d6, c3", "1,f5,d6\n2,c3", "Black,Moves\nAl,f5d6c3"].map(is_lost)
            == [false; 5]
    );
}

#[test]
fn a_typo_in_the_first_moves_is_reported_with_its_line() {
    for typo in [
        "ff5d6c3d3c4",
        "fd6c3d3c4",
        "f5qd6c3d3c4",
        "ff5d6",
        "f5d",
        "fqd6",
        "FF5D6C3",
        "Gamef5d6c3",
        "zzqqc3d3c4f4c5b3",
        "JJ9 K8 I8",
    ] {
        let found = outcomes(format!("f5f6e6\n{typo}\nd3c3c4"));
        assert!(
            matches!(&found[..], [one, error, two] if one == "f5f6e6" && two == "d3c3c4" && error.contains("game 2, line 2: ")),
            "{found:?}"
        );
    }
    for (text, line) in [
        ("Black: Al\nWhite: Bo\n\nBlack: Cy\nWhite: Di\nf5d6", 1),
        ("Black: Al\nWhite: Bo\nf5d6\n\nBlack: Cy\nWhite: Di", 5),
    ] {
        assert!(
            outcomes(text)
                .iter()
                .any(|found| found.ends_with(&format!("line {line}: the game has players, but no moves")))
        );
    }
}

#[test]
fn titles_remarks_and_codes_are_known_to_be_no_games() {
    for text in [
        "Club night, 2nd round, 11 March 2026",
        "Round1",
        "day2",
        "U18 and U21 finals, room B2",
        "I think d6 c3 d3 is the best line here, or else b3 f4 g5 later on",
        "Many say that 1... d6 2. c3 d3 is the line that they like best",
        "After c4 Black could have tried e3 or g5, and then h4.",
        "id 9e107d9d372bb6826bd81d3542a419d6 at 14:05",
        "sha256 e0921b3876b3a1df8a1c9f9129666d0abbfad1e3dc4dcf6185eae3c4ed2f50dc",
        "550e8400-e29b-41d4-a716-446655440000",
        "https://example.com/games/2026?page=3",
        "Saved with version 4.6b2 on x86_64",
        "# ff5d6c3d3c4",
    ] {
        assert_eq!(outcomes(format!("{text}\nf5d6c3\n{text}\n(;GM[2];B[d3])\n{text}")), ["f5d6c3", "d3"], "{text}");
    }
}

#[test]
fn a_short_game_among_names_is_not_taken_for_prose() {
    for text in [
        "Black,White,Event,Moves\nAnn Lee,Bob Roe,Paris Open,f5d6c3\nAnn Lee,Bob Roe,Paris Open,f5f6e6f4g5e7e3f3",
        "\"f5 d6 c3\";Ann Lee;Bob Roe\n\"f5f6e6f4g5e7e3f3\";Ann Lee;Bob Roe",
        "Game #1: f5d6c3 #2 a1\n#2 d3c3c4\nWell, I think that f5d6 is best, as ever.\nGame #3: f5f6e6f4g5e7e3f3",
    ] {
        assert_eq!(outcomes(text), ["f5d6c3", "f5f6e6f4g5e7e3f3"], "{text}");
    }
}

#[test]
fn the_moves_determine_the_game_and_size() {
    use GameKind::{Connect6, Reversi};
    for (text, kind, size) in [
        ("f5", Reversi, 8),
        ("F5 D6 C3", Reversi, 8),
        ("d3b4", Reversi, 4),
        ("g6g5", Reversi, 10),
        ("f5e7", Reversi, 12),
        ("j9j8", Reversi, 16),
        ("J9", Connect6, 19),
        ("J9 K9 L8", Connect6, 19),
        ("j9 k10 l11", Connect6, 19),
        ("H7 A0 O14", Connect6, 15),
        ("K9 A0 A2", Connect6, 19),
        ("A0 Z25", Connect6, 26),
    ] {
        assert_eq!(board(&read_one(text)), (kind, size), "{text}");
    }
    let hinted = |text: &str, kind, size| {
        board(&Reader::new("", text.as_bytes(), Hint { kind, size, ..Hint::default() }).game(1).unwrap())
    };
    assert_eq!(hinted("f5", None, Some(12)), (Reversi, 12));
    assert_eq!(hinted("f5 d6", Some(Connect6), Some(8)), (Connect6, 8));
    assert_eq!(hinted("(;GM[2]SZ[6])", Some(Connect6), Some(8)), (Reversi, 6));
}

#[test]
fn a_typo_is_an_error_and_never_another_game() {
    for (text, error) in [
        ("f5d6a1", "line 1: move 3, a1, flips no disc"),
        ("F5 D6 A1", "line 1: move 3, A1, flips no disc"),
        ("F4 D6 C3", "line 1: move 1, F4, flips no disc"),
        ("F5 D6 C9", "line 1: move 3, C9, is off the board"),
        ("f5\nd6\nd6\nc3\nf4", "line 3: move 3, d6, is occupied"),
        ("f5d6c3\nd3c4a1", "line 2: move 6, a1, flips no disc"),
        ("f5d6zzc3", "line 1: \"zzc3\" is not a move"),
        ("f5 d6 cc3 d3", "line 1: \"cc3\" is not a move"),
        ("f5 d6 c", "line 1: \"c\" is not a move"),
        ("f5\nd6\ncc\nd3", "line 3: \"cc\" is not a move"),
        ("f5 pa d6", "line 1: move 2, pa, is not allowed while there is a legal move"),
        ("J9 K8 K8", "line 1: move 3, K8, is occupied"),
        ("J9 K8 T3", "line 1: move 3, T3, is off the board"),
    ] {
        assert_eq!(outcomes(text), [format!("test: game 1, {error}")], "{text}");
    }
}

#[test]
fn names_and_remarks_around_the_moves_are_skipped() {
    for text in [
        "Ann v Bo f5d6c3d3c4 black won",
        "R2 f5d6c3d3c4",
        "R2 B7 f5 d6 c3 d3 c4",
        "Ann 3d Bo 1k f5d6c3d3c4 R1 Bo",
        "f5d6c3d3c4 Ann 3d",
        "50% club f5d6c3d3c4",
        "#1 seed f5d6c3d3c4",
        "Bo (junior f5d6c3d3c4",
        "My game (f5 d6 c3 d3 c4) from last night",
        "Last night I played f5 d6 c3 d3 c4 and then I lost on time",
        "Bobo f5d6c3d3c4",
        "---- f5d6c3d3c4",
    ] {
        assert_eq!(outcomes(format!("d3c3c4\n{text}\nc4e3f5")), ["d3c3c4", "f5d6c3d3c4", "c4e3f5"], "{text}");
    }
    assert_eq!(outcomes("R1: J9 K8 I8"), ["J9 K8 I8"]);
    for board in ["# connect6 19\n", "Game: connect6\n", "Game,Moves\nconnect6,"] {
        assert_eq!(outcomes(format!("{board}R2 F5 D6 C4 D3")), ["R2 F5 D6 C4 D3"], "{board}");
    }
}

#[test]
fn moves_among_words_get_an_error_or_a_note() {
    assert!(outcomes("f5 f6 e6 f4 then e3 c5 and I lost on time")[0].ends_with("\"then\" is not a move"));
    assert!(outcomes("f5 d6 (hm c3 d3")[0].ends_with("is not closed"));
    assert!(read_one("f5 d6\nand after that came c3 and d3").notes()[0].starts_with("line 2 is mostly words"));
}

#[test]
fn little_golems_moves_land_in_the_centre() {
    for text in ["1. j10 2. k11i11 3. i9j9", "1.j10\n2.k11i11\n3.i9j9\n4.resign", "J10 K11I11 I9J9", "j10 k11i11\ni9j9"]
    {
        let record = read_one(text);
        assert_eq!((moves(&record).as_str(), record.notes()), ("J9 K8 I8 I10 J10", &[][..]), "{text}");
    }
    let native = read_one("J10 K11 I11");
    assert!(moves(&native) == "J10 K11 I11" && native.notes()[0].contains("off centre"));
}

#[test]
fn lines_of_names_go_with_their_game() {
    let names = |text: &str| {
        read_all(text).into_iter().map(|game| game.unwrap().info.players().unwrap_or_default()).collect::<Vec<_>>()
    };
    let (one, two) = ("Black: Ann\nWhite: R2", "Black: 3d\nWhite: Di");
    assert_eq!(
        names(&format!("f5d6c3\n{one}\nc4e3f5\n{}", two.replace("3d", "Cy"))),
        ["Ann (Black) vs R2 (White)", "Cy (Black) vs Di (White)"]
    );
    assert_eq!(
        names(&format!("{one}\nf5d6c3\n\n{}\nc4e3f5", two.replace("3d", "Cy"))),
        ["Ann (Black) vs R2 (White)", "Cy (Black) vs Di (White)"]
    );
    assert_eq!(names(&format!("f5d6c3\n{two}")), ["3d (Black) vs Di (White)"]);
    let record =
        read_one("f5d6c3\nRound: 3\nTournament: Cup\nYear: 2025\nBlack disks: 40\nWhite disks: 24\nNotes: d3 c4 next");
    let attributes = [Field::Round, Field::Event, Field::Date].map(|field| record.info.get(field).unwrap());
    assert_eq!(
        (attributes, record.status_text().as_str(), record.comments[&0].as_str()),
        (["3", "Cup", "2025"], "Black wins by 16", "d3 c4 next")
    );
}

#[test]
fn a_connect6_game_in_the_corner_is_told_from_reversi_with_one_slip() {
    let kind = |text| {
        crate::record::parse(text).map(|record| (record.game.kind(), record.game.size(), record.notes().len())).ok()
    };
    assert_eq!(kind("F5 G6 E6 G4 H6 E4 F7"), Some((crate::base::GameKind::Connect6, 19, 1)));
    assert_eq!(["F5 G6 C3 D3 C4", "F5 E4 C3 D3 C4", "F5 D6 C3 E4 C4"].map(kind), [None; 3]);
}
