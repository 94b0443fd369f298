//! The commands that carry games in and out of a session that has no files.

use data_encoding::BASE64;
use serde_json::{Value, json};

use crate::common::{EngineProcess, FORCED_PASS, WIPEOUT};

fn start() -> EngineProcess {
    EngineProcess::start(&["--protocol", "native", "--movetime", "0", "--depth", "4"])
}

fn upload(pipe: &mut EngineProcess, name: &str, text: &str) {
    // In two pieces, as a large file is sent.
    for piece in text.as_bytes().chunks(text.len().div_ceil(2)) {
        pipe.ask(&format!("upload '{name}' {}", BASE64.encode(piece)));
    }
}

fn ask_json(pipe: &mut EngineProcess, command: &str) -> Value {
    serde_json::from_str(pipe.ask(command).lines().last().unwrap()).unwrap()
}

#[test]
fn a_tree_keeps_its_variations_passes_comments_and_header_through_another_session() {
    let moves: String =
        FORCED_PASS.split(' ').zip("BW".chars().cycle()).map(|(cell, side)| format!(";{side}[{cell}]")).collect();
    let mut pipe = start();
    upload(
        &mut pipe,
        "my game.sgf",
        &format!("(;GM[2]PB[Zoë]BR[1900]RE[W+R]C[a\n\nb #\\]]{moves}(;W[e3])(;W[f6]C[or]))"),
    );
    assert_eq!(pipe.ask("open"), "games=1 broken=0");
    let (mut tree, sgf) = (ask_json(&mut pipe, "gettree"), ask_json(&mut pipe, "export sgf"));
    assert_eq!(tree["nodes"][9], json!({"parent": 8, "move": "3e", "colour": "white"}));
    assert_eq!(tree["nodes"][10], json!({"parent": 8, "move": "6f", "colour": "white", "comment": "or"}));

    let mut other = start();
    upload(&mut other, "tree", &tree.to_string());
    assert!(other.ask_all("settree; history").ends_with("1c pass 3e"));
    assert_eq!((ask_json(&mut other, "gettree"), ask_json(&mut other, "export sgf")), (tree.clone(), sgf));
    assert!(ask_json(&mut other, "export ggf")["note"].as_str().unwrap().contains("variations"));
    tree["details"] = json!({"white": "Bob"});
    upload(&mut other, "tree", &tree.to_string());
    let renamed = other.ask_all("settree; printsgf");
    assert!(renamed.contains("PW[Bob]") && renamed.contains("BR[1900]") && !renamed.contains("PB["), "{renamed}");
}

#[test]
fn a_tree_of_version_1_opens_and_a_bad_one_changes_nothing() {
    let good = r#"{"version":1,"game":"reversi","board":"-----OX--XO----- X","nodes":[{},{"parent":0,"move":"2a"}]}"#;
    let mut pipe = start();
    upload(&mut pipe, "tree", good);
    assert_eq!(pipe.ask_all("settree; history"), "2a");
    let faults = [
        (":1,", ":2,", "version 2"),
        ("2a", "1a", "flips no disc"),
        ("2a", "9z", "off the board"),
        (":0,", ":1,", "no parent"),
        (" X", "", "side to move"),
        ("reversi", "chess", "neither"),
        ("}]}", "", "not a tree"),
    ];
    for (old, new, cause) in faults {
        pipe.ask("upload");
        upload(&mut pipe, "tree", &good.replace(old, new));
        let reply = pipe.exchange("settree");
        assert!(reply.starts_with("? cannot load file") && reply.contains(cause), "{reply}");
        assert_eq!(pipe.ask("history"), "2a");
    }
}

#[test]
fn a_collection_keeps_the_numbers_of_its_file_and_outlives_a_pasted_game() {
    let mut pipe = start();
    upload(&mut pipe, "club", &format!("(;GM[2];B[a1])(;GM[2]PW[Zoë];B[c4]){}", "(;GM[2];B[f5])".repeat(60)));
    assert_eq!([pipe.ask("open"), pipe.ask("history")], ["games=62 broken=1", "4c"]);
    upload(&mut pipe, "text", "J9");
    assert!(pipe.exchange("open reversi 7").starts_with("? unacceptable size"));
    assert!(pipe.ask_all("open connect6 13; status").starts_with("game=connect6 size=13"));
    let count = |page: Value| page["games"].as_array().unwrap().len();
    assert_eq!(["games", "games 51", "games 99"].map(|command| count(ask_json(&mut pipe, command))), [50, 12, 0]);
    assert_eq!(ask_json(&mut pipe, "games 1 ZOË")["games"][0]["number"], 2);
    assert!(pipe.exchange("pick 1").contains("a1") && pipe.exchange("pick 63").contains("has 62"));
}

#[test]
fn a_review_reports_its_progress_and_then_closes_its_reply() {
    let mut pipe = start();
    let reply = pipe.ask_all(&format!("play {WIPEOUT}; review"));
    let lines: Vec<Value> = reply.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((lines.len(), &lines[0]), (10, &json!({"stones": 9, "lead": 64.0, "proved": true})));
    let blunder = &lines[9]["turns"][7];
    assert_eq!((&blunder["played"], &blunder["mark"]), (&json!(["5f"]), &json!("blunder")));
    let excused = ask_json(&mut pipe, "review 8");
    assert_eq!(
        (&excused["turns"][7]["theory"], &excused["summary"]["white"]["blunders"]),
        (&json!("prescribed"), &json!(0))
    );
}

#[test]
fn a_connect6_score_comes_with_its_chance_of_winning() {
    let mut pipe = start();
    assert!(!pipe.ask_all("newgame reversi; analyze").contains("chance="));
    pipe.ask_all("set depth 1; newgame connect6; play J9");
    for command in ["analyze", "book"] {
        let reply = pipe.ask(command);
        let number = |key: &str| -> f64 {
            reply.split_whitespace().find_map(|word| word.strip_prefix(key)).unwrap().parse().unwrap()
        };
        let expected = 100.0 / (1.0 + (-number("score=") / 100.0).exp());
        assert!((number("chance=") - expected).abs() < 0.01, "{reply}");
    }
    let won = pipe.ask_all("play A0 A2 J10 J11 A4 A6 J12 S0 C0 C2; analyze");
    assert!(won.contains(" score=win1 ") && won.contains(" chance=100.00 "), "{won}");
}

#[test]
fn random_openings_are_legal_level_and_repeatable() {
    let mut pipe = start();
    for (board, length) in
        [("reversi 4", 4), ("reversi 20", 8), ("connect6 6", 5), ("connect6 19", 5), ("reversi 8", 8)]
    {
        let opening = pipe.ask_all(&format!("set seed 1; newgame {board}; random_opening"));
        assert_eq!(pipe.ask_all(&format!("set seed 1; newgame {board}; random_opening")), opening);
        assert_eq!(pipe.ask_all(&format!("play {opening}; history")).split(' ').count(), length, "{board}");
    }
    let score: f64 = pipe.ask_all("set depth 8; analyze").split(['=', ' ']).nth(3).unwrap().parse().unwrap();
    assert!(score.abs() < 5.0, "{score}");
    assert_ne!(pipe.ask("random_opening"), pipe.ask("random_opening"));
}
