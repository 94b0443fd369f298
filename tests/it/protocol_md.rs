//! Checks that protocol.md agrees with the program.

use crate::common::{EngineProcess, FLIPSIX, replies, run};

const MANUAL: &str = include_str!("../../protocol.md");

#[test]
fn the_examples_are_true() {
    let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/protocol.md");
    let output = run(&["conform", &shell_words::quote(FLIPSIX), manual, "--timeout", "50"], "");
    assert!(output.status.success(), "{}{}", output.stdout.escape_ascii(), output.stderr.escape_ascii());
}

/// Whether `text` appears in backticks in the first column of a table in protocol.md.
fn is_entry(text: &str) -> bool {
    MANUAL
        .lines()
        .filter_map(|line| line.strip_prefix('|')?.split('|').next())
        .any(|cell| cell.contains(&format!("`{text}`")))
}

#[test]
fn every_command_is_described_with_its_arguments() {
    let mut pipe = EngineProcess::start(&[]);
    for name in pipe.ask("list_commands").lines() {
        assert_eq!(pipe.ask(&format!("known_command {name}")), "true");
        let help = pipe.ask(&format!("help {name}"));
        let usage = help.lines().next().unwrap();
        assert!(is_entry(usage), "protocol.md lacks `{usage}`");
    }
}

#[test]
fn every_option_is_described_and_is_also_a_flag() {
    let values = "level=3 movetime=7 depth=5 nodes=9 threads=2 hash=3 seed=4 book=off ponder=on cpu=portable increment=6 margin=8 variety=1.25 coordinates=championship";
    let flags: Vec<String> = values.split(' ').map(|pair| format!("--{pair}")).collect();
    assert_eq!(EngineProcess::start(&flags.iter().map(String::as_str).collect::<Vec<_>>()).ask("get"), values);
    let mut pipe = EngineProcess::start(&[]);
    for (name, value) in values.split(' ').filter_map(|pair| pair.split_once('=')) {
        assert!(is_entry(name), "protocol.md lacks `{name}`");
        let default = pipe.ask(&format!("get {name}"));
        pipe.ask_all(&format!("set {name} {default}; set {name} {value}"));
    }
    assert_eq!(pipe.ask("get"), values);
}

#[test]
fn whatever_get_prints_is_taken_by_set_and_as_a_flag() {
    let mut pipe = EngineProcess::start(&[]);
    for (name, value) in pipe.fields("get") {
        pipe.ask(&format!("set {name} {value}"));
        assert_eq!(replies(&[&format!("--{name}"), &value], "name"), ["= flipsix"]);
    }
}
