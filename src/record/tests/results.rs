//! Results and dates as people write them.

use super::*;

/// A game of Al against Bo Lee with this result, in each format that has a place for one.
fn with_result(result: &str) -> [Record; 5] {
    [
        format!("Black\tWhite\tResult\tMoves\nAl\tBo Lee\t{result}\tf5d6"),
        format!("Black: Al\nWhite: Bo Lee\nResult: {result}\nf5d6"),
        format!("[Black \"Al\"]\n[White \"Bo Lee\"]\n[Result \"{result}\"]\n1. f5 d6"),
        format!("(;GM[2]PB[Al]PW[Bo Lee]RE[{result}];B[f5];W[d6])"),
        format!(r#"{{"black":"Al","white":"Bo Lee","winner":"{result}","moves":"f5d6"}}"#),
    ]
    .map(read_one)
}

#[test]
fn a_result_means_the_same_in_every_format() {
    for (meaning, spellings) in [
        ("Draw", "0.5-0.5|0,5 - 0,5|1/2-1/2|½–½|1-1|32-32|32:32|draw|Tie|=|Draw 32-32|0.5|引き分け"),
        (
            "Black wins",
            "1-0|1:0|1.0-0.0|2-0|Black won|BLACK|B+|won by black|White lost|Al|Al wins|Al beat Bo Lee|黒勝ち",
        ),
        ("White wins", "0-1|White wins|White wins.|Winner: White|Black loses|bo lee|Bo Lee won|后手胜"),
        ("White wins by 24", "20:44|20:44:00|20 - 44|20 to 44|２０－４４|W+24|White +24|White wins by 24 discs"),
        ("White wins by 24", "White wins 44-20|White wins (20-44)|Black 20, White 44|White 44 - Black 20|White 44-20"),
        ("Black wins by 2.5", "B+2.5|33-30.5"),
        (
            "White wins by resignation",
            "W+R|W+Resign|Black resigns|Al resigned|0-1 (resignation)|White wins, Black resigned",
        ),
        ("Black wins on time", "B+T|B+Time|Black wins on time|White lost on time|White timed out|1-0 time"),
        ("Black wins by forfeit", "B+F|White forfeits|1-0 ff"),
    ] {
        for spelling in spellings.split('|') {
            for record in with_result(spelling) {
                assert_eq!((record.status_text().as_str(), record.notes()), (meaning, &[][..]), "{spelling}");
            }
        }
    }
}

#[test]
fn a_result_that_is_not_understood_is_reported() {
    for result in [
        "see below",
        "won",
        "Lost 24-40",
        "+16",
        "1",
        "White 24-40",
        "Black wins, White wins",
        "Draw 40-24",
        "Black 40",
        "Black time",
        "2024-03-01",
        "Black did not win",
    ] {
        for record in with_result(result) {
            assert!(record.verdict().is_none() && record.notes()[0].contains(result), "{result}: {record:?}");
        }
    }
    for record in ["*", "?", "-", "0-0", "Void"].into_iter().flat_map(with_result) {
        assert_eq!((record.verdict(), record.notes()), (None, &[][..]));
    }
    assert!(with_result("W").iter().all(|record| record.status_text() == "White wins" && record.notes().len() == 1));
    // Only SGF defines the result `0`, as a draw.
    assert_eq!(with_result("0").map(|record| record.notes().is_empty()), [false, false, false, true, false]);
    assert!(read_one("Black discs,White discs,Moves\n40,many,f5d6c3").notes()[0].contains("many"));
}

#[test]
fn pgn_may_end_in_any_result() {
    for (result, meaning) in [
        ("0.5-0.5", "Draw"),
        ("20:44", "White wins by 24"),
        ("½-½", "Draw"),
        ("White wins", "White wins"),
        ("3.47-17", "Black wins by 30"),
    ] {
        let games = read_all(format!("[Event \"a\"]\n1. f5 d6 2. c3 d3 {result}\n\n").repeat(2));
        let games: Vec<_> = games.iter().flatten().map(|record| (moves(record), record.status_text())).collect();
        assert_eq!(games, [0; 2].map(|_| ("f5d6c3d3".to_owned(), meaning.to_owned())), "{result}");
    }
    let record = read_one("[Result \"1-0\"]\n1. f5 0-1");
    assert!(record.status_text() == "Black wins" && record.notes()[0].contains("disagree"));
}

#[test]
fn a_null_event_is_none_in_every_format() {
    for game in ["(;GM[2]EV[null];B[f5])", "[Event \"null\"]\n1. f5", "Event,Moves\nnull,f5d6c3"] {
        assert_eq!(read_one(game).get(Field::Event), None, "{game}");
    }
}

#[test]
fn a_score_column_completes_the_result() {
    assert_eq!(read_one("Winner,Score,Moves\nWhite,20-44,f5d6").status_text(), "White wins by 24");
    assert_eq!(read_one("Score,Moves\n+2,f5d6c3").verdict(), None);
}

#[test]
fn an_ambiguous_date_in_a_table_is_not_guessed() {
    for date in ["3/4/2026", "03.04.2026", "46092"] {
        let record = read_one(format!("Date,Moves\n{date},f5d6c3"));
        assert!(record.get(Field::Date) == Some(date) && record.notes()[0].contains("ambiguous"), "{record:?}");
    }
}

#[test]
fn sgf_has_only_iso_dates_in_dt() {
    for (typed, property) in [
        ("11 March 2026", "DT[2026-03-11]"),
        ("Mar 11th, 2026", "DT[2026-03-11]"),
        ("11-Mar-2026", "DT[2026-03-11]"),
        ("March 2026", "DT[2026-03]"),
        ("25.12.2026", "DT[2026-12-25]"),
        ("12/25/2026", "DT[2026-12-25]"),
        ("1996-05-06,07,08", "DT[1996-05-06,07,08]"),
        ("3/4/2026", "XD[3/4/2026]"),
        ("last Tuesday", "XD[last Tuesday]"),
    ] {
        let record = read_one(format!("[Date \"{typed}\"]\n1. f5"));
        let sgf = to_sgf(&record);
        assert!(sgf.contains(&format!("SZ[8]{property}\n")), "{sgf}");
        assert_eq!(read_one(sgf).get(Field::Date), record.get(Field::Date));
    }
}

#[test]
fn unix_time_is_read_as_utc() {
    assert_eq!(date::from_unix_time(0), "1970-01-01 00:00:00");
    assert_eq!(date::from_unix_time(4_107_542_400), "2100-03-01 00:00:00");
    assert_eq!(date::from_unix_time(u32::MAX), "2106-02-07 06:28:15");
}
