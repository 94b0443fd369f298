//! Each format as the programs and sites that use it write it.

use super::*;
use crate::base::Colour;

pub const QUEST: &str = r#"{"created":"2024-03-01T10:20:30.000Z","players":[{"name":"Zoë","oldR":1500.4},{"name":"bo","oldR":"1400"}],
"position":{"startPos":"d3c3b3b2","moves":[{"m":"f5","t":12},{"m":"a3"},{"m":"a1"},{"m":"c1"},{"m":"-"},{"m":"e3"},{"s":"LOSE:RESIGN"}]}}"#;

fn fields<const N: usize>(record: &Record, fields: [Field; N]) -> [&str; N] {
    fields.map(|field| record.info.get(field).unwrap_or_default())
}

#[test]
fn sgf_dialects_give_the_same_moves() {
    for text in [
        "(;GM[2]FF[4]\nSZ[8]\n;B[fe];W[df]\n)",
        "(;FF[4]GM[2]SZ[8]AB[e4][d5]AW[d4][e5]PL[B]B[f5];W[d6];)",
        "(;FF[4]CA[UTF-8]AP[GoGui:1.6.0]SZ[8];B[fd];W[dc])",
        "( ; GaMe [2] SiZe [8:8] ; Black [FE] ; White [ D6 ] )",
        "(;gm[2];b[fe];w[df])",
        "See (; this one:\n(;GM[2];B[fe](;W[df])(;W[ff];B[ef]))\nthanks :)",
    ] {
        let record = read_one(text);
        assert_eq!((moves(&record).as_str(), record.has_custom_start()), ("f5d6", false), "{text}");
    }
    for text in [
        "(;FF[4]EV[null]SO[http://www.littlegolem.com];B[j10];W[k11i9])",
        "(;GM[511];B[JJ];W[KI];W[IK])",
        "(;B[jj];W[ki];W[ik])",
        "(;GM[511]SZ[19];B[jj];W[kiik])",
        "(;GM[511];B[jj];W[ki];B[];W[ik])",
        "{[C6][a][b][平局][2024.7.9 9:05];B(J,10);W(K,11)MARK[1];\nW(i, 9)}",
    ] {
        let record = read_one(text);
        assert_eq!((moves(&record).as_str(), board(&record)), ("J9 K8 I10", (GameKind::Connect6, 19)), "{text}");
    }
}

#[test]
fn a_pass_may_be_spelled_or_left_out() {
    for pass in [";B[]", ";B[tt]", ";B[PA]", ";B[pass]", ""] {
        let record = read_one(format!("(;GM[2];B[d3];W[c3];B[b3];W[b2];B[f5];W[a3];B[a1];W[c1]{pass};W[e3])"));
        assert_eq!(record.game.history()[8].played, Move::Pass, "{pass}");
    }
    let ends_in_a_pass = read_one(format!("{PASS}pa"));
    for format in [Format::Sgf, Format::Ggf, Format::Pgn] {
        assert_eq!(read_one(written(format, &ends_in_a_pass).0).game.turn(), Some(Colour::White));
    }
    assert_eq!(moves(&read_one(format!("{WIPE_OUT} pass pass"))), WIPE_OUT);
}

#[test]
fn tt_and_pa_are_cells_on_boards_that_have_them() {
    assert_eq!(moves(&read_one("(;GM[2]SZ[20]AB[rt]AW[st];B[tt])")), "t20");
    assert_eq!(moves(&read_one("(;GM[2]SZ[16]AB[na]AW[oa];B[pa])")), "p1");
    assert_eq!(moves(&read_one("(;GM[511]SZ[20];B[tt];W[pa])")), "T19 P0");
}

#[test]
fn a_stone_after_the_winning_one_is_dropped_only_within_the_turn() {
    let game = "(;B[j10];W[a1a3];B[j11j12];W[a5a7];B[j13j14];W[a9a11];B[j15k1]";
    assert!(moves(&read_one(format!("{game})"))).ends_with("A8 J4"));
    assert!(outcomes(format!("{game};W[b1b2])"))[0].ends_with("comes after the end of the game"));
    assert_eq!(read_one("(;B[j10];W[k11l10];B[resign])").status_text(), "White wins by resignation");
}

#[test]
fn names_survive_their_encoding_and_escapes() {
    for (bytes, name) in [
        (&b"\xef\xbb\xbf(;GM[2]PB[Zo\xc3\xab];B[f5])"[..], "Zoë"),
        (b"(;GM[2]PB[Zo\xeb];B[f5])", "Zoë"),
        (b"(;GM[2]CA[UTF-8]PB[Zo\xeb];B[f5])", "Zoë"),
        (b"(;GM[2]CA[GB2312]PB[\xcf\xc8];B[f5])", "先"),
        (b"(;GM[2]PB[a\\]b\\\\];B[f5])", "a]b\\"),
        (b"[Black \"Jo \"Ace\" B\xe9\"]\n1. f5", "Jo \"Ace\" Bé"),
        (b"{[C6][\xcf\xc8][b][\xcf\xc8\xca\xd6\xca\xa4][2020.1.2];B(J,10)}", "先"),
    ] {
        assert_eq!(fields(&read_one(to_sgf(&read_one(bytes))), [Field::Black]), [name]);
    }
}

#[test]
fn every_move_may_be_a_variation_of_its_own() {
    let record = read_one(format!("(;GM[2]{}(;B[f5](;W[d6]{})", "(;".repeat(9000), ")".repeat(9002)));
    assert_eq!((moves(&record).as_str(), record.dropped), ("f5d6", Losses::default()));
    assert_eq!(read_one("(;GM[2];B[f5]LB[aa:x](;W[d6])(;W[f6]))").dropped.to_string(), "not kept: markup");
}

#[test]
fn ggf_obeys_its_board_and_keeps_komi() {
    let game = "(;GM[Othello]DT[951782400]PB[a]TY[4k]KB[A1/2]KM[-1.5]RE[-2.5:r]BO[4 -----*O--O*----- O]W[A2//7.5];)";
    let records = read_all(format!("2 {game}{}", game.replace("-----*O--O*-----", "---- -*O- -O*- ----")));
    assert_eq!((records.len(), &records[0]), (2, &records[1]));
    let record = records[0].as_ref().unwrap();
    assert_eq!((moves(record).as_str(), record.game.start().side()), ("a2", Colour::White));
    assert_eq!(fields(record, [Field::Date, Field::Time, Field::Komi]), ["2000-02-29", "00:00:00", "-1.5"]);
    assert_eq!(read_one(written(Format::Ggf, record).0).info, record.info);
    let lost = "not kept: the time of day, move times and evaluations, other tags";
    assert_eq!(written(Format::Sgf, record).1.to_string(), lost);
}

#[test]
fn pgn_has_junk_tags_loose_numbers_comments_and_variations() {
    let record = read_one(
        "[Date \"2026.??.??\"]\n[Date \"0.0.0\"][Time \"255.0.0\"]\n[Black \"?\"]\n[Result \"47-17\"]\n\n\
         1. D3 c3 2.b3! {a\n[b] c} (2. c4 (2. f5) e3) 2... b2 3. f5\na3 4. a1 c1 5. e3 47-17\nThanks for the game",
    );
    assert_eq!((moves(&record), record.status_text()), (format!("{PASS}e3"), "Black wins by 30".to_owned()));
    assert_eq!(fields(&record, [Field::Date, Field::Time, Field::Black]), ["2026", "", ""]);
    assert_eq!((record.comments[&3].as_str(), record.dropped.contains(Loss::Variations)), ("a\n[b] c", true));
    assert_eq!(read_one(format!("[Result \"1-0\"]\n{WIPE_OUT}")).status_text(), "Black wins by 64");
}

#[test]
fn pgn_games_are_separated_by_their_tags_wherever_the_lines_break() {
    for first in ["1. f5 d6 1-0", "1. f5 d6 *\u{feff}", "1. f5 d6", "1. f5 {1 [a \"b\"]} d6 ; {\n"] {
        for tags in ["[Event \"y\"]\n", "[Id_2 \"\\\"] 7\"] [Event \"y\"] ", "[Event \"y\"]\n; a\n% b\n[Round \"1\"]\n"]
        {
            let text = format!("[Black \"x\"] {first}{tags}1. f5 f6 0-1");
            assert_eq!(outcomes(&text), ["f5d6", "f5f6"], "{text}");
            let second = read_all(&text).remove(1).unwrap();
            assert_eq!(
                (fields(&second, [Field::Event]), second.info.tags(Format::Pgn).count()),
                (["y"], tags.matches('_').count())
            );
        }
    }
}

#[test]
fn a_pgn_tag_may_start_with_what_ends_it() {
    for value in ["] 7", " ] 7", "]", "] 7\\\" y"] {
        let record = read_one(format!("[Id \"{value}\"]\n[Black \"x\"]\n1. f5"));
        assert_eq!((moves(&record).as_str(), fields(&record, [Field::Black])), ("f5", ["x"]), "{value}");
    }
}

#[test]
fn a_typo_at_the_start_of_a_pgn_line_does_not_cut_the_game_short() {
    let game = |last_line| outcomes(format!("[Event \"x\"]\n1. f5 d6\n{last_line}\n")).concat();
    for typo in ["cc3 d3", "c 3 d3 3. c4 f4 0-1", "then\nxx d3 c4"] {
        assert!(game(typo).contains("line 3: ") && game(typo).ends_with("is not a move"), "{typo}");
    }
    assert_eq!(game("Here Black lost on time, with c3 to come."), "f5d6");
}

#[test]
fn a_pgn_result_may_be_typeset() {
    for (result, state) in [("½-½", "Draw"), ("33 - 31", "Black wins by 2"), ("0–1", "White wins")] {
        for text in [format!("[Result \"{result}\"]\n1. f5"), format!("[Event \"x\"]\n1. f5 {result}\n")] {
            assert_eq!(read_one(&text).status_text(), state, "{text}");
        }
    }
    assert_eq!(moves(&read_one(format!("[Event \"x\"]\n{PASS} 9 - 10 e3"))), format!("{PASS}e3"));
}

#[test]
fn a_result_that_cannot_be_read_is_reported_lost() {
    for game in ["(;GM[2]RE[RESULT];B[f5])", "(;GM[Othello]RE[RESULT]B[f5];)", "[Result \"RESULT\"]\n1. f5"] {
        let is_lost = |result| read_one(game.replace("RESULT", result)).dropped.contains(Loss::Result);
        assert_eq!(["Ann won", "?", "*", ""].map(is_lost), [true, false, false, false], "{game}");
    }
}

#[test]
fn obf_has_scores_and_comments() {
    let text = "-----OX--XO----- O; C1:+2; A3:-10; % tiny\n";
    let records = read_all(format!("% problems\n{}\n{}", "-".repeat(64), text.to_lowercase().replace(" o;", "o;")));
    assert_eq!(records.len(), 1);
    assert_eq!(written(Format::Obf, records[0].as_ref().unwrap()), (text.to_owned(), Losses::default()));
    assert_eq!(board(&read_one(format!("{} X", "-".repeat(361)))), (GameKind::Connect6, 19));
}

#[test]
fn othello_quest_has_a_preset_opening() {
    let records = read_all(format!("[{QUEST},\n{{\"games\":[{QUEST},{QUEST}]}}]"));
    assert_eq!(records.len(), 3);
    let record = records[2].as_ref().unwrap();
    assert_eq!((moves(record), record.status_text()), (format!("{PASS}e3"), "White wins by resignation".to_owned()));
    let wanted = [Field::Black, Field::BlackRating, Field::WhiteRating, Field::Date, Field::Time];
    assert_eq!(fields(record, wanted), ["Zoë", "1500", "1400", "2024-03-01", "10:20:30"]);
}

#[test]
fn championship_headers_have_five_to_seven_fields() {
    for (header, site, event) in [
        ("[后手胜][2017.07.29 14:00 重庆]", "重庆", ""),
        ("[后手胜][2017.07.29 14:00 重庆][2017 CCGC]", "重庆", "2017 CCGC"),
        ("[后手胜][2017.07.29 14:00][重庆][2017 CCGC]", "重庆", "2017 CCGC"),
    ] {
        let record = read_one(format!("{{[C6][a][b]{header};B(J,10)}}"));
        let found = fields(&record, [Field::White, Field::Date, Field::Time, Field::Site, Field::Event]);
        assert_eq!((found, record.status_text().as_str()), (["b", "2017-07-29", "14:00", site, event], "White wins"));
    }
}

#[test]
fn a_championship_event_or_place_is_not_mistaken_for_another_field() {
    for (tags, is_kept) in
        [("EV[平局]", true), ("PC[先手胜]", true), ("PC[2020.1.2]", false), ("DT[2020-01-02]PC[9:05 a]", false)]
    {
        let old = read_one(format!("(;GM[511]{tags};B[jj])"));
        let (text, losses) = written(Format::Championship, &old);
        assert_eq!((read_one(&text).info == old.info, losses.is_empty()), (is_kept, is_kept), "{text}");
    }
}

#[test]
fn control_characters_around_a_comment_are_blanks() {
    let record = read_one("[Event \"x\"]\n{\x01\n\x02 a\n\x03} 1. f5 {\x04}");
    assert_eq!(record.comments, [(0, "a".to_owned())].into());
}

#[test]
fn wthor_has_two_sizes_and_names_in_other_files() {
    assert_eq!(outcomes(wthor(0, &[&[56, 64, 33], &[34]])), ["f5d6c3", "d3"]);
    assert_eq!(outcomes(wthor(10, &[&[79, 67]])), ["g6g5"]);
    let folder = tempfile::tempdir().unwrap();
    let names = |width: usize| {
        let padded = [&b"???"[..], b"Ren\xe9", b"Bo"].map(|name| [name, &vec![0; width - name.len()]].concat());
        [vec![0; 16], padded.concat()].concat()
    };
    for (name, bytes) in [("games", wthor(8, &[&[56]])), ("wthor.jou", names(20)), ("WTHOR.TRN", names(26))] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let record = load(&folder.path().join("games"), 1).unwrap();
    assert_eq!(
        fields(&record, [Field::Event, Field::Black, Field::White, Field::Date]),
        ["René", "René", "Bo", "1999"]
    );
    assert_eq!(record.status_text(), "Black wins by 16");
}
