//! The forced wins of Connect6 games: `solve --every`, sheets of them, and the command `problem`.

use serde_json::{Value, json};

use crate::common::{EngineProcess, run, stdout_of};

/// Black, to play move 7, has two open threes.
const TWO_THREES: &str = "J9 A0 A18 K9 L9 S0 S18 J10 J11 A9 S9";
/// Black misses a six at move 7, and White makes one.
const THROWN_AWAY: &str = "J9 A0 A1 K9 L9 S0 S18 M9 J10 A2 A3 S5 S7 A4 A5";

fn every(game: &str) -> Vec<Value> {
    let text = stdout_of(&["solve", "-", "--every", "--json", "--nodes", "300", "--hash", "1"], game);
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn keys(line: &Value, names: &[&str]) -> Value {
    names.iter().map(|&name| line[name].clone()).collect()
}

#[test]
fn every_turn_is_solved_and_the_first_win_is_named() {
    let lines = every(&format!("{TWO_THREES} M9 J12 I9 N9 J8 J7"));
    let (game, turns) = lines.split_last().unwrap();
    assert_eq!(turns.len(), 9);
    let names = ["number", "placed", "colour", "result", "turns", "played", "kept"];
    assert_eq!(keys(&turns[6], &names), json!([7, 11, "black", "win", 2, "M9,J12", "yes"]));
    assert_eq!(keys(&turns[7], &["result", "loses_in", "kept"]), json!(["loss", 1, null]));
    let first = turns.iter().position(|turn| turn["result"] == "win").unwrap();
    assert_eq!(keys(game, &names), keys(&turns[first], &names));
    let unknown = turns[..first].iter().filter(|turn| turn["result"] == "unknown").count();
    assert_eq!(keys(game, &["type", "first_win", "unknown"]), json!(["game", "found", unknown]));
}

#[test]
fn a_win_is_called_lost_only_on_a_proof() {
    assert_eq!(keys(&every(THROWN_AWAY)[6], &["result", "turns", "kept"]), json!(["win", 1, "no"]));
    let text = stdout_of(&["solve", "-", "--every", "--nodes", "50", "--hash", "1"], "J9 K8 I8 H8");
    let lines: Vec<&str> = text.lines().collect();
    assert!(
        lines[2].starts_with("type=turn game=1 number=3 placed=3 colour=black result=unknown played=none "),
        "{text}"
    );
    assert_eq!(lines[3..], ["type=game game=1 first_win=unknown unknown=3"]);
}

#[test]
fn reversi_and_flags_that_do_not_fit_are_refused() {
    for (command, cause) in [
        ("solve - --every", "--every is for Connect6"),
        ("solve - --every --proofs folder", "cannot be used with"),
        ("diagram - --sheet --wins", "--wins is for Connect6"),
        ("diagram - --sheet --wins --turns 1", "from 2 to 99"),
        ("diagram - --sheet --turns 3", "--wins"),
    ] {
        let output = run(&command.split(' ').collect::<Vec<_>>(), "f5d6");
        assert!(!output.status.success() && output.stdout.is_empty(), "{command}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{command}");
    }
}

#[test]
fn a_problem_lists_different_turns_that_all_win() {
    let mut pipe = EngineProcess::start(&["--nodes", "1000", "--hash", "1"]);
    pipe.ask_all(&format!("newgame connect6; play {TWO_THREES} M9 J12"));
    assert_eq!(pipe.ask("problem 2 white"), "null");
    let problem: Value = serde_json::from_str(&pipe.ask("problem 2")).unwrap();
    assert_eq!(keys(&problem, &["stones", "played", "kept"]), json!([11, ["M9", "J12"], true]));
    let turn_of = |win: &Value| {
        let mut stones: Vec<String> = serde_json::from_value(win["turn"].clone()).unwrap();
        stones.sort();
        stones.join(" ")
    };
    let turns: Vec<String> = problem["wins"].as_array().unwrap().iter().map(turn_of).collect();
    assert!(turns.len() >= 4 && turns.contains(&"J12 M9".to_owned()), "{turns:?}");
    for (index, turn) in turns.iter().enumerate() {
        assert!(!turns[..index].contains(turn), "{turns:?}");
        let reply = pipe.ask_all(&format!("undo; undo; play {turn}; set nodes 50000; solve"));
        assert!(reply.contains("loses_in="), "{turn}: {reply}");
    }
}

#[test]
fn a_sheet_takes_a_problem_from_each_game_that_has_one() {
    let games = format!("{TWO_THREES} M9 J12 I9 N9 J8 J7\n# connect6 19\nJ9 K8 I8\n");
    let output = run(&"diagram - --sheet --wins --turns 2 --nodes 300 --hash 1".split(' ').collect::<Vec<_>>(), games);
    let (page, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success() && stderr.contains("was found in 1 of 2 games"), "{stderr}");
    assert_eq!(page.matches("Black to play and win").count(), 1);
    assert!(page.contains(" or ") && page.contains(": win in 2</b>"));
    assert!(page.contains("Move 7 of the game was M9 J12, which wins."));
}
