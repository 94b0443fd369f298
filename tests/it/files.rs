//! Game records over the protocol.

use std::fs;

use tempfile::TempDir;

use crate::common::{EngineProcess, FORCED_PASS, flipsix};

/// A native engine that works in a new folder with these files.
fn engine_with(files: &[(&str, &[u8])]) -> (EngineProcess, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("Club Night")).unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    (EngineProcess::spawn(flipsix(&["--protocol", "native", "--movetime", "20"]).current_dir(&folder)), folder)
}

#[test]
fn a_records_last_pass_may_be_there_or_not() {
    let moves: String =
        FORCED_PASS.split(' ').zip("BW".chars().cycle()).map(|(cell, side)| format!("{side}[{cell}]")).collect();
    let start = format!("{0}O*------*O{0}", "-".repeat(27));
    for pass in ["", "B[PA]"] {
        let ggf = format!("(;GM[Othello]TY[8]BO[8 {start} *]{moves}{pass};)");
        let (mut pipe, _folder) = engine_with(&[("a.ggf", ggf.as_bytes())]);
        assert!(["3e", "6f"].contains(&pipe.ask_all("load a.ggf; genmove w").as_str()));
    }
}

#[test]
fn a_reset_forgets_the_starting_colour_and_the_players() {
    let (mut pipe, folder) = engine_with(&[("named.sgf", b"(;GM[2]SZ[8]PB[Ann];B[fe])")]);
    let setboard = format!("setboard {0}OX------XO{0} O", "-".repeat(27));
    for before in [setboard.as_str(), "load named.sgf"] {
        pipe.ask_all(&format!("{before}; clear_board; play b f5; save a.sgf"));
        let sgf = fs::read_to_string(folder.path().join("a.sgf")).unwrap();
        assert!(sgf.contains(";B[") && !sgf.contains("PL[W]") && !sgf.contains("Ann"), "{sgf}");
    }
}

#[test]
fn names_and_comments_survive_and_the_reply_stays_whole() {
    let (mut pipe, folder) = engine_with(&[("a.sgf", b"(;GM[2]SZ[8]PB[Ren\xe9 \\]];B[fe]C[one\n\n \ntwo])")]);
    let sgf = pipe.ask_all("load a.sgf; play f6; printsgf");
    assert!(sgf.contains("PB[René \\]]") && sgf.contains("two") && sgf.ends_with(')'), "{sgf}");
    assert_eq!(pipe.ask("printsgf any name"), "");
    assert_eq!(fs::read_to_string(folder.path().join("any name")).unwrap().trim_end(), sgf);
    assert!(pipe.ask("save a.txt").starts_with("not kept: "));
}

#[test]
fn paths_may_hold_spaces_and_be_followed_by_a_number() {
    let two = b"(;GM[2]SZ[8];B[fe])(;GM[2]SZ[8];B[fe];W[ff])";
    let (mut pipe, _folder) = engine_with(&[("Club Night/Round  1.sgf", two), ("No #1.sgf", two), ("Round 2", two)]);
    for (command, turn) in [
        ("load Club Night/Round  1.sgf", "white"),
        ("load Club Night/Round  1.sgf 2 # comment", "black"),
        ("load Round 2", "white"),
        ("load \"No #1.sgf\" 2", "black"),
        ("loadsgf 'No #1.sgf' 99", "white"),
        ("loadsgf 'No #1.sgf' 1", "black"),
    ] {
        pipe.ask(command);
        assert_eq!(pipe.fields("status")["turn"], turn, "{command}");
    }
}

#[test]
fn a_load_may_change_the_size_between_searches() {
    let (mut pipe, _folder) = engine_with(&[("ten.sgf", b"(;GM[2]SZ[10];B[gf])")]);
    let legal = pipe.ask_all("genmove; load ten.sgf; legal_moves");
    let played = pipe.ask("genmove");
    assert!(legal.split(' ').any(|cell| cell == played), "{played} is not among {legal}");
}

#[test]
fn a_failed_load_or_save_names_the_place_and_keeps_the_game() {
    let deep = vec![b'('; 1_000_000];
    let (mut pipe, _folder) = engine_with(&[("cut.sgf", b"(;GM[2]SZ[8]\n;B[fe];W[f"), ("deep.sgf", &deep)]);
    let board = pipe.ask_all("play 4c; showboard");
    for (command, error) in [
        ("load Club Night", "? cannot load file: Club Night: "),
        ("load cut.sgf", "? cannot load file: cut.sgf: game 1, line "),
        ("load deep.sgf", "? cannot load file: deep.sgf: "),
        ("load -", "? cannot load file: -: "),
        ("load cut.sgf 0", "? syntax error: "),
        ("save a.doc", "? cannot save file: a.doc: "),
        ("printsgf no/a.sgf", "? cannot save file: no/a.sgf: "),
    ] {
        let reply = pipe.exchange(command);
        assert!(reply.starts_with(error), "{reply}");
        assert_eq!(pipe.ask("showboard"), board);
    }
}
