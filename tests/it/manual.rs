//! `--help`, completions and man pages.

use std::io;

use crate::common::{flipsix, run, stdout_of};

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
fn the_help_shows_exactly_the_engine_flags_that_a_subcommand_accepts() {
    // The values avoid `--level max`, `--depth 0` and `--book off`, which are accepted even where the flag is unused.
    let flags = "--level=3 --movetime=50 --depth=2 --nodes=99 --threads=2 --hash=1 --seed=1 --book=on --variety=1 --cpu=portable";
    for command in [&["analyze", "-"][..], &["solve", "-"], &["review", "-"], &["report", "-", "--player=Ann"]] {
        let help = stdout_of(&[command[0], "--help"], "");
        for flag in flags.split(' ') {
            let is_shown = help.contains(&format!("  {} <", flag.split_once('=').unwrap().0));
            let is_accepted = run(&[command, &[flag]].concat(), "(;GM[2]SZ[4]PB[Ann];B[b1])").status.success();
            assert_eq!(is_shown, is_accepted, "{command:?} {flag}");
        }
    }
}

#[test]
fn the_summary_of_diagram_names_every_format_that_it_writes() {
    let help = stdout_of(&["diagram", "--help"], "");
    let summary = help.lines().next().unwrap().to_lowercase();
    let (formats, _) = help.split_once("[possible values: ").unwrap().1.split_once(']').unwrap();
    assert!(formats.split(", ").all(|format| summary.contains(format)), "{summary} lacks one of {formats}");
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
