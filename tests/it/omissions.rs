//! Commands that use only the main lines of records report what they left out.

use data_encoding::BASE64;
use serde_json::{Value, json};

use crate::batch::run_line;
use crate::common::{EngineProcess, run, temp_file};
use crate::engines::flipsix_engine;

const PLAIN: &str = "(;GM[2]SZ[4];B[b1];W[c1])";
const FORKED: &str = "(;GM[2]SZ[4];B[b1](;W[a1])(;W[a3]))";
/// Its only variation is illegal, so the reader drops it.
const BADLY_FORKED: &str = "(;GM[2]SZ[4];B[b1](;W[a3])(;W[d4]))";
const BROKEN: &str = "(;GM[2]SZ[4];B[a1])";
const LEFT_OUT: &str = "game 2: only its main line is used, and its variations are left out";
const SIDELESS: &str = "-----OX--XO-----\n";

#[test]
fn database_reports_variations_guesses_and_broken_games() {
    let mut pipe = EngineProcess::start(&[]);
    for (name, text) in [("a", [PLAIN, FORKED, BROKEN, BADLY_FORKED].concat()), ("b", SIDELESS.to_owned())] {
        pipe.ask(&format!("upload {name} {}", BASE64.encode(text.as_bytes())));
    }
    let reply: Value = serde_json::from_str(&pipe.ask("database")).unwrap();
    assert_eq!([&reply["added"], &reply["broken"]], [4, 1]);
    let guess = "b: game 1: no side to move is given; by the number of discs it is Black";
    assert_eq!(reply["notes"], json!([format!("a: {LEFT_OUT} (other games with variations: 1)"), guess]));
}

#[test]
fn analyze_and_solve_report_variations_once() {
    for command in ["analyze - --every --depth 1", "analyze - --depth 1", "solve - --hash 1"] {
        let (status, _, stderr) = run_line(command, &[PLAIN, FORKED, FORKED].concat());
        let warning = format!("flipsix: stdin: {LEFT_OUT} (other games with variations: 1)\n");
        assert!(status == 0 && stderr.starts_with(&warning), "{command}: {stderr}");
        assert!(!run_line(command, PLAIN).2.contains("variations"), "{command}");
    }
}

#[test]
fn a_match_reports_the_variations_among_its_openings() {
    let (engine, (_file, name)) = (flipsix_engine("--hash 1"), temp_file([PLAIN, FORKED].concat()));
    let output = run(&["match", &engine, &engine, "--size", "4", "-n", "2", "--depth", "1", "--openings", &name], "");
    assert_eq!(String::from_utf8(output.stderr).unwrap(), format!("flipsix: warning: {name}: {LEFT_OUT}\n"));
}

#[test]
fn the_study_reports_what_its_explorer_lacks() {
    let ((_games, games), (_position, position)) = (temp_file([PLAIN, FORKED, BROKEN].concat()), temp_file(SIDELESS));
    for (files, notes) in [
        (&[games.as_str()][..], &[LEFT_OUT, "game 3, line 1"][..]),
        (&["--database", &position, &position], &["no side to move", "no side to move", "has these games already"]),
        (&["--database", &games, &position], &[LEFT_OUT, "game 3, line 1", "no side to move is given"]),
    ] {
        let library = tempfile::tempdir().unwrap();
        let command = ["study", "--no-open", "--port", "0", "--library", library.path().to_str().unwrap()];
        let mut server = EngineProcess::start(&[&command, files].concat());
        server.line();
        server.child.kill().unwrap();
        let stderr = std::io::read_to_string(server.child.stderr.take().unwrap()).unwrap();
        assert!(notes.iter().all(|note| stderr.contains(note)) && stderr.lines().count() == notes.len(), "{stderr}");
    }
}

#[test]
fn a_loaded_game_reports_variations_that_it_does_not_keep() {
    let ((_good, good), (_bad, bad)) = (temp_file(FORKED), temp_file(BADLY_FORKED));
    let mut pipe = EngineProcess::start(&[]);
    assert_eq!(pipe.ask(&format!("load {good}")), "");
    assert_eq!(pipe.ask("printsgf").matches(";W[").count(), 2);
    assert_eq!(pipe.ask(&format!("load {bad}")), "some variations could not be read");
    let stderr = String::from_utf8(run(&["play", "reversi", "--resume", &bad], "quit\n").stderr).unwrap();
    assert_eq!(stderr, format!("flipsix: {bad}: some variations could not be read\n"));
}
