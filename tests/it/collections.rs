//! Joining and filtering games with `convert`, a player's lines in `report`, and sheets of problems.

use std::fs;

use serde_json::{Value, json};

use crate::batch::{json_lines, run_line, stdout_of_line};
use crate::common::{WIPEOUT, flipsix, run_command};

const CLUB: &str = "Black,White,Result,Year,Moves
Alan Lee,Bo,40-24,1997,f5f4
Al Lee,Bo,40-24,1997,f5d6c3d3c4
Bo,Al Lee,50-14,2001,c4e3f6e6f5
Cy,Al Lee,20-44,1998,f5f6e6
";

/// Runs flipsix in a folder, and returns whether it succeeded, and its stdout and stderr together.
fn run_in(folder: &tempfile::TempDir, command: &str) -> (bool, String) {
    let output = run_command(flipsix(&command.split(' ').collect::<Vec<_>>()).current_dir(folder), "");
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn convert_filters_games_and_drops_duplicates() {
    for (flags, games) in [
        ("--player lee,al", "f5d6c3d3c4 c4e3f6e6f5 f5f6e6"),
        ("--player lee --result win --year -1997", "f5f4 f5d6c3d3c4"),
        ("--opponent bo --colour white", "c4e3f6e6f5"),
        ("--opening tiger --move 2", "f5d6 c4e3"),
        ("--unique", "f5f4 f5d6c3d3c4 f5f6e6"),
        ("--unique --year 1998-", "c4e3f6e6f5 f5f6e6"),
        ("--unique --move 1", "f5"),
    ] {
        let text = stdout_of_line(&format!("convert - --to transcript {flags}"), CLUB);
        assert_eq!(text.split_whitespace().collect::<Vec<_>>().join(" "), games, "{flags}");
    }
    for (flags, cause) in
        [("--player dee", "none of the 4 games"), ("--result win", "needs a player"), ("--player ,", "needs a value")]
    {
        let (status, stdout, stderr) = run_line(&format!("convert - --to sgf {flags}"), CLUB);
        assert!(status == 1 && stdout.is_empty() && stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn convert_joins_files_and_spares_an_input_that_would_lose_a_game() {
    let folder = tempfile::tempdir().unwrap();
    let read = || fs::read_to_string(folder.path().join("a.txt")).unwrap();
    fs::write(folder.path().join("a.txt"), "f5f6e6\nf5d6c3\n").unwrap();
    fs::write(folder.path().join("b.txt"), "c4e3f6\nf5d6c4\nf5d6c5\n").unwrap();
    for (command, cause) in [("b.txt a.txt --opening f5d6", "game 1 would be"), ("a.txt none.txt", "none.txt")] {
        let (is_done, said) = run_in(&folder, &format!("convert {command} -o a.txt"));
        assert!(!is_done && said.contains(cause) && read() == "f5f6e6\nf5d6c3\n", "{said}");
    }
    let (is_done, said) = run_in(&folder, "convert a.txt b.txt --unique -o a.txt");
    assert!(is_done && said.contains("kept 4 of 5 games; duplicates: 1"), "{said}");
    assert_eq!(read(), "f5f6e6\nf5d6c3\nf5d6c4\nf5d6c5\n");
}

fn picked(list: &Value, keys: &str) -> Value {
    let pick = |each: &Value| keys.split(' ').map(|key| each[key].clone()).collect::<Value>();
    list.as_array().unwrap().iter().map(pick).collect()
}

#[test]
fn a_report_has_the_tree_the_departures_from_theory_and_the_bad_lines() {
    // Ann twice plays the X-square, once on a turned board.
    let games = "Black,White,Year,Moves\nAnn,Bo,2001,f5f6e6f4g7\nAnn,Cy,2002,c4c3d3c5b2\nAnn,Bo,2003,f5d6c3d3c4
        Ann,Bo,2004,e6f4c3c4d3\nAnn,Bo,2005,f5d6c3d3c4\nBo,Ann,2006,f5d6";
    let run = |flags: &str| stdout_of_line(&format!("report - --depth 4 --hash 1 --player ann {flags}"), games);
    let board = &json_lines(&run("--json"))[0]["boards"][0];
    assert_eq!(
        picked(&board["tree"], "depth moves name games"),
        json!([[0, "f5", null, 5], [1, "d6 c3 d3 c4", "Tiger", 3], [1, "f6 e6 f4 g7", "X-Square", 2]])
    );
    assert_eq!(picked(&board["trouble"], "path first_error"), json!([["f5 f6 e6 f4 g7", 5]]));
    assert_eq!(picked(&board["departures"], "path move games"), json!([["f5 f6 e6 f4", "g7", 2]]));
    assert_eq!(picked(&board["theory"], "colour by_player"), json!([["black", 2]]));
    let text = run("--opponent bo --year 2002-");
    assert!(text.contains("4 games"), "{text}");
    assert!(
        text.contains("Only games with opponent bo, year 2002-.") && text.contains("1. f5d6c3d3c4 Tiger"),
        "{text}"
    );
    let (status, _, stderr) = run_line("report - --player ann --year 1990", games);
    assert!(status == 1 && stderr.contains("none of the 6 games of \"Ann\""), "{stderr}");
}

#[test]
fn a_connect6_report_has_lines_and_theory_too() {
    let games = "Black,White,Moves\nBo,Ann,J9 A0 A1\nCy,Ann,J9 S17 S18\n";
    let text = stdout_of_line("report - --nodes 50 --hash 1 --player ann --json", games);
    let board = &json_lines(&text)[0]["boards"][0];
    assert_eq!(picked(&board["tree"], "path games"), json!([["J9 A0 A1", 2]]));
    assert_eq!(picked(&board["departures"], "path move games"), json!([["J9", "A0 A1", 2]]));
}

#[test]
fn a_sheet_keeps_its_answers_apart() {
    let games = format!("(;GM[2]SZ[4]PB[<i>];B[b1])\n{WIPEOUT}\nJ9 A0 C0 J10 J11 E0 G0 J12 J13 I0 K0\n");
    let (status, page, stderr) = run_line("diagram - --sheet --hash 1 --caption <u>", &games);
    assert!(status == 1 && stderr.contains("game 2: the game is over"), "{stderr}");
    let (problems, answers) = page.split_once("<h1>&lt;u&gt;: answers").unwrap();
    assert!(problems.contains("1.</b> White to play and win") && problems.contains("2.</b> Black to play and win"));
    assert!(answers.contains("1. a1: +10") && answers.contains(": win in 1") && answers.contains("&lt;i&gt;"));
    assert!(!problems.contains("+10") && !page.contains("<i>") && !page.contains("<u>"));
}

#[test]
fn a_sheets_answers_may_have_their_own_file_and_come_from_the_problem_file() {
    let folder = tempfile::tempdir().unwrap();
    let hard = "------------------XO------XXX------OXX-----O-------------------- O; B3:-2; F4:+0;";
    fs::write(folder.path().join("hard.obf"), hard).unwrap();
    let sheet = |answers| run_in(&folder, &format!("diagram hard.obf --sheet --depth 1 -o p.html --answers {answers}"));
    assert!(!sheet("./p.html").0 && !sheet("hard.obf").0 && sheet("a.html").0 && sheet("a.html").0);
    let [problems, answers] = ["p.html", "a.html"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    assert!(problems.contains("White to play and draw") && !problems.contains("answers"));
    assert!(answers.contains("1. f4: +0") && answers.contains("Other moves: b3 -2."));
    assert!(run_in(&folder, "diagram hard.obf --depth 1").1.contains("--sheet"));
}
