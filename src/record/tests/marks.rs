//! Shapes and arrows in SGF.

use super::*;

/// The record as SGF on one line, from the size on, and what was not kept.
fn rewritten(text: &str) -> (String, String) {
    let (sgf, losses) = written(Format::Sgf, &read_one(text));
    assert_eq!(to_sgf(&read_one(&sgf)), sgf.trim_end());
    let losses = if losses.is_empty() { String::new() } else { losses.to_string() };
    (sgf[sgf.find("SZ[").unwrap()..].replace('\n', ""), losses)
}

#[test]
fn marks_stay_on_their_nodes() {
    for (text, expected) in [
        (
            "(;GM[2]TR[aa];B[f5]AR[a1:h8][h8:a1]CR[b2:a1];W[d6])",
            "SZ[8]TR[a1];B[f5]CR[a1][b1][a2][b2]AR[a1:h8][h8:a1];W[d6])",
        ),
        ("(;GM[2];B[f5](;W[d6]SQ[c3])(;W[f6]MA[e6][e6];B[e6]))", "SZ[8];B[f5](;W[d6]SQ[c3])(;W[f6]MA[e6];B[e6]))"),
        ("(;GM[2];B[f5](;SQ[c3]W[d6])(;MA[e6]W[f6];CR[a1]))", "SZ[8];B[f5](;W[d6]SQ[c3])(;W[f6]CR[a1]MA[e6]))"),
        ("(;GM[511];B[jj]CR[];W[kiik]AR[aa:ss])", "SZ[19];B[jj];W[ki];W[ik]AR[aa:ss])"),
    ] {
        assert_eq!(rewritten(text), (expected.to_owned(), String::new()));
    }
}

#[test]
fn a_mark_on_a_pass_stays_on_the_same_board() {
    let (sgf, losses) = rewritten("(;GM[2];B[d3];W[c3];B[b3];W[b2];B[f5];W[a3];B[a1];W[c1];B[]CR[e3];W[e3])");
    assert!(sgf.ends_with(";W[c1]CR[e3];W[e3])") && losses.is_empty(), "{sgf}");
}

#[test]
fn a_bad_mark_is_dropped_alone_and_reported() {
    for bad in ["CR[i9]", "SQ[a0]", "TR[a1:zz]", "MA[é]", "AR[a1]", "AR[a1:a1]", "AR[a1:]", "AR[:]", "CR[a1:b2:c3]"] {
        for (before, after) in [(";B[f5]", ""), ("(;B[d3])(;B[f5]", ")")] {
            let expected = (format!("SZ[8]{before}CR[h8]{after})"), "not kept: markup".to_owned());
            assert_eq!(rewritten(&format!("(;GM[2]{before}{bad}CR[h8]{after})")), expected);
        }
    }
    assert_eq!(rewritten("(;GM[2];B[f5]CR[a1];W[d6];AB[h8])").0.matches("CR").count(), 0);
}

#[test]
fn a_game_keeps_a_limited_number_of_marks() {
    let cells = ('a'..='z').flat_map(|row| ('a'..='z').map(move |column| format!("(;B[{column}{row}]CR[aa:zz])")));
    let record = read_one(format!("(;GM[511]SZ[26]{})", cells.collect::<String>()));
    assert_eq!(record.tree().iter().map(|node| node.marks.len()).sum::<usize>(), MAX_MARKS);
    assert!(record.dropped.contains(Loss::Markup));
}

#[test]
fn other_formats_say_that_they_drop_marks() {
    let record = read_one("(;GM[2];B[f5];W[d6]CR[a1])");
    for format in [Format::Ggf, Format::Pgn, Format::Obf, Format::Transcript] {
        assert!(written(format, &record).1.contains(Loss::Markup));
    }
    assert!(written(Format::Championship, &read_one("(;GM[511];B[jj]CR[aa])")).1.contains(Loss::Markup));
    assert!(written(Format::Pgn, &record.with_game(&read_one("f5f6").game)).1.is_empty());
}
