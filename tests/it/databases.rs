//! The explorer's files: each counts once, whatever its name and however it came.

use data_encoding::BASE64;
use serde_json::{Value, json};

use crate::common::{EngineProcess, temp_file};

const CLUB: &str = "(;GM[2]PB[Ann];B[f5];W[d6];B[c3])(;GM[2]PB[Bo];B[f5];W[f6])";
/// It shares a game with `CLUB`.
const LEAGUE: &str = "(;GM[2]PB[Ann];B[f5];W[d6];B[c3])(;GM[2]PB[Cy];B[f5];W[f6])";

fn upload(pipe: &mut EngineProcess, files: &[(&str, &str)]) {
    for (name, text) in files {
        pipe.ask(&format!("upload {name} {}", BASE64.encode(text.as_bytes())));
    }
}

fn ask(pipe: &mut EngineProcess, command: &str) -> Value {
    serde_json::from_str(&pipe.ask(command)).unwrap()
}

#[test]
fn a_file_counts_once_by_path_by_upload_and_as_the_collection() {
    let (mut pipe, (_file, path)) = (EngineProcess::start(&["--protocol", "native"]), temp_file(CLUB));
    let duplicate = json!({"added": 0, "broken": 0, "total": 2, "duplicate": true});
    pipe.ask(&format!("database {path}"));
    assert_eq!(ask(&mut pipe, &format!("database {path}")), duplicate);
    upload(&mut pipe, &[("copy.sgf", &CLUB.replace(")(", ")\r\n("))]);
    assert_eq!(ask(&mut pipe, "database"), duplicate);
    upload(&mut pipe, &[("open.sgf", CLUB)]);
    pipe.ask("open");
    assert_eq!(ask(&mut pipe, "databases"), json!({"files": [{"name": path, "games": 2}], "collection": true}));
    assert_eq!(ask(&mut pipe, "database_collection"), duplicate);
    assert_eq!(ask(&mut pipe, "explore")["games"], 1);
    pipe.ask("clear_database");
    assert_eq!(ask(&mut pipe, "databases"), json!({"files": [], "collection": false}));
    assert_eq!(ask(&mut pipe, "database_collection"), json!({"added": 2, "broken": 0, "total": 2}));
}

#[test]
fn several_files_are_compared_one_by_one() {
    let mut pipe = EngineProcess::start(&["--protocol", "native"]);
    upload(&mut pipe, &[("a", CLUB), ("b", CLUB), ("c", "(;GM[2];B[a1])"), ("d", LEAGUE)]);
    let reply = ask(&mut pipe, "database");
    assert_eq!([&reply["added"], &reply["duplicate"]], [&json!(4), &Value::Null]);
    assert_eq!(reply["notes"], json!(["b: the explorer has these games already, from a"]));
    upload(&mut pipe, &[("e", LEAGUE), ("a", "c4")]);
    pipe.ask("open");
    assert_eq!(ask(&mut pipe, "databases")["collection"], false);
    assert_eq!(ask(&mut pipe, "database_collection")["added"], 1);
    let files = json!([{"name": "a", "games": 2}, {"name": "d", "games": 2}, {"name": "a", "games": 1}]);
    assert_eq!(ask(&mut pipe, "databases"), json!({"files": files, "collection": true}));
}

#[test]
fn a_failure_lists_no_file() {
    let mut pipe = EngineProcess::start(&["--protocol", "native"]);
    assert_eq!(pipe.exchange("database_collection"), "? cannot load file: no collection is open");
    upload(&mut pipe, &[("bad", "(;GM[2];B[a1])")]);
    assert!(pipe.exchange("database").starts_with("? cannot load file: "));
    assert_eq!(ask(&mut pipe, "databases")["files"], json!([]));
}
