//! Large inputs under a cap on memory get an error, and change nothing.

#![cfg(target_os = "linux")]

use std::fs::{self, File};

use data_encoding::BASE64;

use crate::common::{EngineProcess, run, temp_file};
use crate::endurance::{after, assert_fails};
use crate::engines::flipsix_engine;

/// Caps the address space at 128 MiB, so that modest inputs exhaust it.
const MEMORY_CAP: &str = "ulimit -v 131072";

/// `count` Connect6 games of 75 stones, one on each line.
fn long_games(count: usize) -> String {
    let cells = ('A'..='S').step_by(2).flat_map(|column| (0..19).step_by(2).map(move |row| format!("{column}{row}")));
    format!("J9 {}\n", cells.take(74).collect::<Vec<_>>().join(" ")).repeat(count)
}

fn upload(pipe: &mut EngineProcess, text: &str) {
    pipe.ask("upload");
    for piece in text.as_bytes().chunks(3 << 17) {
        pipe.ask(&format!("upload games {}", BASE64.encode(piece)));
    }
}

/// Asserts that `command` fails for lack of memory, and leaves the session as it was.
#[track_caller]
fn assert_out_of_memory(pipe: &mut EngineProcess, command: &str) {
    let state = |pipe: &mut EngineProcess| ["explore", "games", "history"].map(|command| pipe.ask(command));
    let (before, reply) = (state(pipe), pipe.exchange(command));
    assert!(reply.starts_with("? out of memory: "), "{reply}");
    assert_eq!(state(pipe), before);
}

/// Asserts that `flipsix study` fails under the cap, on a library of its own.
#[track_caller]
fn assert_study_fails(arguments: &str, input: &str, cause: &str) {
    let library = tempfile::tempdir().unwrap();
    let command = format!("study --no-open --port 0 --library {} {arguments}", library.path().display());
    assert_fails(&mut after(MEMORY_CAP, &command), input, cause);
}

/// An engine under the cap, with two small games in both its database and its open collection.
fn capped_session() -> EngineProcess {
    let mut pipe = EngineProcess::spawn(&mut after(MEMORY_CAP, "--protocol native"));
    for command in ["database", "open"] {
        upload(&mut pipe, "J9 K10 L11\nJ9 K8 I8\n");
        pipe.ask(command);
    }
    pipe.ask_all("undo; undo");
    pipe
}

#[test]
fn a_database_that_does_not_fit_is_rolled_back() {
    let (mut pipe, (_file, name)) = (capped_session(), temp_file(long_games(50_000)));
    assert_out_of_memory(&mut pipe, &format!("database {name}"));
    upload(&mut pipe, &long_games(10_000));
    assert_eq!(pipe.ask("database"), r#"{"added":10000,"broken":0,"total":10002}"#);
    assert_study_fails(&format!("--database {name}"), "", "out of memory");
}

#[test]
fn a_collection_or_an_upload_that_does_not_fit_is_refused() {
    let (mut pipe, games) = (capped_session(), "(;GM[2];B[f5])".repeat(150_000));
    upload(&mut pipe, &games);
    assert_out_of_memory(&mut pipe, "open");
    let piece = format!("upload more {}", "AAAA".repeat(1 << 17));
    upload(&mut pipe, &long_games(15_000));
    pipe.ask("database");
    let refusal = std::iter::repeat_with(|| pipe.exchange(&piece)).find(|reply| reply != "=").unwrap();
    assert!(refusal.starts_with("? out of memory: "), "{refusal}");
    assert_study_fails("-", &games, "out of memory");
}

#[test]
fn a_tree_that_does_not_fit_is_refused() {
    let mut pipe = capped_session();
    let nodes = r#",{"parent":0,"move":"2a"}"#.repeat(400_000);
    upload(
        &mut pipe,
        &format!(r#"{{"version":1,"game":"reversi","board":"-----OX--XO----- X","nodes":[{{}}{nodes}]}}"#),
    );
    assert_out_of_memory(&mut pipe, "settree");
    upload(&mut pipe, &format!("(;GM[2];B[f5]{})", "C[]".repeat(4 << 20)));
    assert_out_of_memory(&mut pipe, "open");
    assert_out_of_memory(&mut pipe, "database");
}

#[test]
fn a_database_past_the_limit_is_refused_unread() {
    let (file, name) = temp_file("f5d6\n");
    File::options().write(true).open(&file).unwrap().set_len((8 << 30) + 1).unwrap();
    let refusal = format!("{name}: a database has at most 8 GiB");
    assert_eq!(
        EngineProcess::start(&["--protocol", "native"]).exchange(&format!("database {name}")),
        format!("? cannot load file: {refusal}")
    );
    assert_study_fails(&format!("--database {name}"), "", &refusal);
}

#[test]
fn openings_or_results_that_do_not_fit_are_refused() {
    let (_openings, openings) = temp_file("-----OX--XO----- O\n".repeat(500_000));
    assert_fails(
        &mut after(MEMORY_CAP, &format!("match \"$0\" \"$0\" --size 4 --openings {openings}")),
        "",
        "out of memory",
    );

    let (engine, (file, name)) = (flipsix_engine("--hash 1"), temp_file(""));
    assert!(
        run(&["match", &engine, &engine, "--size", "4", "-n", "2", "--depth", "1", "--results", &name], "")
            .status
            .success()
    );
    let text = fs::read_to_string(&file).unwrap();
    let [header, game, _] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
    let numbered = |pair| game.replace("\"number\":1,", &format!("\"number\":{},", 2 * pair + 1)) + "\n";
    fs::write(&file, format!("{header}\n{}", (0..250_000).map(numbered).collect::<String>())).unwrap();
    assert_fails(&mut after(MEMORY_CAP, &format!("match --report {name}")), "", "out of memory");
}
