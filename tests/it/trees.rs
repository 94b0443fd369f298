//! `gettree` and `settree`: marks, results, and the stones left in a turn.

use data_encoding::BASE64;
use serde_json::{Value, json};

use crate::common::{EngineProcess, FORCED_PASS, WIPEOUT};

fn upload(pipe: &mut EngineProcess, text: &str) {
    pipe.ask_all(&format!("upload; upload file {}", BASE64.encode(text.as_bytes())));
}

fn gettree(pipe: &mut EngineProcess) -> Value {
    serde_json::from_str(&pipe.ask("gettree")).unwrap()
}

fn open(pipe: &mut EngineProcess, record: &str) -> Value {
    upload(pipe, record);
    pipe.ask("open");
    gettree(pipe)
}

fn settree(pipe: &mut EngineProcess, tree: &Value) -> String {
    upload(pipe, &tree.to_string());
    pipe.exchange("settree")
}

fn export(pipe: &mut EngineProcess, tree: &Value, format: &str) -> String {
    assert_eq!(settree(pipe, tree), "=");
    let reply: Value = serde_json::from_str(&pipe.ask(&format!("export {format}"))).unwrap();
    reply["text"].as_str().unwrap().to_owned()
}

/// The result that is read back from the tree's export.
fn exported_result(pipe: &mut EngineProcess, tree: &Value, format: &str) -> Value {
    let text = export(pipe, tree, format);
    open(pipe, &text)["result"].take()
}

/// The nodes of a tree without variations.
fn line(moves: &str) -> Value {
    let nodes = moves.split(' ').enumerate().map(|(parent, played)| json!({"parent": parent, "move": played}));
    std::iter::once(json!({})).chain(nodes).collect()
}

#[test]
fn marks_go_from_sgf_to_the_tree_and_back() {
    let mut pipe = EngineProcess::start(&["--protocol", "native"]);
    let tree = open(&mut pipe, "(;GM[2]CR[a1]SQ[b1];B[f5](;W[d6]TR[c1])(;W[f6]MA[d1]AR[a1:h8]))");
    let mark = |shape, at| json!({"shape": shape, "at": at});
    let marks: Value = tree["nodes"].as_array().unwrap().iter().map(|node| node["marks"].clone()).collect();
    let arrow = json!({"shape": "arrow", "at": "1a", "to": "8h"});
    let root = [mark("circle", "1a"), mark("square", "1b")];
    assert_eq!(marks, json!([root, null, [mark("triangle", "1c")], [mark("cross", "1d"), arrow]]));
    pipe.ask("newgame connect6");
    let sgf = export(&mut pipe, &tree, "sgf");
    assert_eq!(open(&mut pipe, &sgf), tree);
}

#[test]
fn a_bad_mark_or_resignation_is_refused_and_changes_nothing() {
    let mut pipe = EngineProcess::start(&["--protocol", "native"]);
    let good = open(&mut pipe, "f5d6");
    for (marks, resigned, cause) in [
        (json!([{"shape": "star", "at": "1a"}]), json!(null), "unknown variant `star`"),
        (json!([{"shape": "cross", "at": "9a"}]), json!(null), "node 1: the mark at 9a"),
        (json!([{"shape": "cross", "at": "pass"}]), json!(null), "not on a pass"),
        (json!([{"shape": "cross", "at": "1a", "to": "2a"}]), json!(null), "is no arrow"),
        (json!([{"shape": "arrow", "at": "1a"}]), json!(null), "needs another cell"),
        (json!([{"shape": "arrow", "at": "1a", "to": "1a"}]), json!(null), "needs another cell"),
        (json!([]), json!("both"), "not black or white"),
    ] {
        let mut tree = good.clone();
        (tree["nodes"][1]["marks"], tree["resigned"]) = (marks, resigned);
        let reply = settree(&mut pipe, &tree);
        assert!(reply.starts_with("? cannot load file: ") && reply.contains(cause), "{reply}");
        assert_eq!(gettree(&mut pipe), good);
    }
}

#[test]
fn a_resignation_is_written_unless_the_game_was_played_out() {
    let mut pipe = EngineProcess::start(&["--protocol", "native"]);
    for (moves, format, result) in [
        ("f5d6", "sgf", "Black wins by resignation"),
        ("f5d6", "pgn", "Black wins by resignation"),
        ("f5d6", "ggf", "Black wins by resignation"),
        ("J9 K10 L11", "sgf", "Black wins by resignation"),
        ("J9 K10 L11", "championship", "Black wins"),
        (WIPEOUT, "sgf", "Black wins by 64"),
    ] {
        let mut tree = open(&mut pipe, moves);
        tree["resigned"] = json!("white");
        assert_eq!(exported_result(&mut pipe, &tree, format), result, "{format}");
    }
}

#[test]
fn another_main_line_never_keeps_the_old_result() {
    let mut pipe = EngineProcess::start(&["--protocol", "native"]);
    let mut tree = open(&mut pipe, "(;GM[2]PB[Ann]RE[W+T];B[e6];W[f4];B[e3])");
    for (moves, result) in [
        ("e6 f4 e3", "White wins on time"),
        ("e6 f4", ""),
        ("e6 f4 c3", ""),
        ("e6 f4 e3 f6", ""),
        (WIPEOUT, "Black wins by 64"),
    ] {
        tree["nodes"] = line(moves);
        for format in ["sgf", "pgn", "ggf"] {
            assert_eq!(exported_result(&mut pipe, &tree, format), result, "{moves} as {format}");
        }
    }
    let mut tree = open(&mut pipe, WIPEOUT);
    tree["nodes"] = line("e6 f4");
    assert_eq!(exported_result(&mut pipe, &tree, "sgf"), "");
}

#[test]
fn a_result_after_a_last_pass_is_kept() {
    let mut pipe = EngineProcess::start(&["--protocol", "native"]);
    let tree = open(&mut pipe, &format!("[Result \"1-0\"]\n\n{FORCED_PASS} -- 1-0"));
    assert_eq!(exported_result(&mut pipe, &tree, "sgf"), "Black wins");
}

#[test]
fn the_stones_left_in_a_turn_survive_the_tree_sgf_and_obf() {
    let mut pipe = EngineProcess::start(&["--protocol", "native"]);
    for (cells, stones, shown) in [("XO", 1, ""), ("XO", 2, " 2"), ("X", 1, " 1"), ("X", 2, ""), ("", 2, " 2")] {
        pipe.ask_all(&format!("newgame connect6 6; setboard {cells:-<36} O {stones}"));
        assert_eq!(pipe.fields("status")["stones_left"], stones.to_string());
        assert_eq!(pipe.ask("getboard"), format!("{cells:-<36} O{shown}"));
        let start = gettree(&mut pipe);
        let obf = export(&mut pipe, &start, "obf");
        assert_eq!(open(&mut pipe, &obf)["board"], start["board"]);
        pipe.ask("play A1 B2 C3");
        let tree = gettree(&mut pipe);
        assert_eq!(tree["nodes"][2]["colour"], if stones == 1 { "black" } else { "white" });
        let sgf = export(&mut pipe, &tree, "sgf");
        assert_eq!(open(&mut pipe, &sgf), tree);
    }
    assert!(pipe.exchange(&format!("setboard {:-<36} O 3", "X")).contains("must be 1 or 2"));
    pipe.ask("newgame reversi 4");
    assert!(pipe.exchange("setboard -----OX--XO----- X 1").starts_with("? syntax error"));
}
