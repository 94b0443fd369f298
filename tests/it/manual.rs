//! `--help`, completions and man pages.

use std::io;

use crate::common::{flipsix, stdout_of};

fn subcommands() -> Vec<String> {
    let help = stdout_of(&["--help"], "");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    let names: Vec<String> = names.map(str::to_owned).collect();
    assert!(names.iter().any(|name| name == "play"), "{help}");
    names
}

#[test]
fn the_help_has_examples() {
    assert!(stdout_of(&["--help"], "").contains("Examples:\n  flipsix play reversi\n"));
    assert!(stdout_of(&["play", "--help"], "").contains("Examples:"));
}

#[test]
fn every_shell_completes_every_subcommand() {
    let names = subcommands();
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = stdout_of(&["completions", shell], "");
        assert!(script.contains("movetime") && names.iter().all(|name| script.contains(name)), "{shell}");
    }
}

#[test]
fn every_subcommand_has_a_man_page() {
    let folder = tempfile::tempdir().unwrap();
    let pages = folder.path().join("man/man1");
    stdout_of(&["man", "--dir", pages.to_str().unwrap()], "");
    assert_eq!(std::fs::read_to_string(pages.join("flipsix.1")).unwrap(), stdout_of(&["man"], ""));
    for name in subcommands() {
        let page = std::fs::read_to_string(pages.join(format!("flipsix-{name}.1"))).unwrap();
        assert!(page.contains(".SH SYNOPSIS"), "{name}");
    }
}

#[test]
fn a_closed_output_ends_the_program_quietly() {
    for arguments in [&["man"][..], &["completions", "bash"], &["play", "reversi"], &["play", "connect6"]] {
        let (_, writer) = io::pipe().unwrap();
        let output = flipsix(arguments).stdout(writer).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{arguments:?}");
    }
}
