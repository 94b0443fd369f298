//! `flipsix-edax` and `flipsix-connectmore`, and the program under other names.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::{EDAX, installed, output_of};
use crate::common::{FLIPSIX, run_command};

const CONNECTMORE: &str = env!("CARGO_BIN_EXE_flipsix-connectmore");

#[test]
fn the_launchers_hold_no_weights() {
    let weights = include_bytes!("../../../src/reversi/data/8x8.weights");
    let holds = |program| fs::read(program).unwrap().windows(64).any(|window| window == &weights[1000..1064]);
    assert_eq!([FLIPSIX, EDAX, CONNECTMORE].map(holds), [true, false, false]);
}

#[test]
fn the_program_acts_by_its_name() {
    for (name, flags, input, output) in [
        ("flipsix-edax", "-q", "f5\n", ">\n\nYou play F5\n>"),
        ("lEdax-x64", "-q", "f5\n", ">\n\nYou play F5\n>"),
        ("flipsix-connectmore", "--depth=1", "name\n", "name flipsix\n"),
        ("flipsix-vs-edax", "--depth=1", "name\n", "= flipsix\n\n"),
    ] {
        let (_folder, program) = installed(FLIPSIX, name);
        assert_eq!(output_of(Command::new(program).arg(flags), input).0, output, "{name}");
    }
}

#[test]
fn a_launcher_takes_all_that_the_program_does() {
    assert_eq!(output_of(Command::new(CONNECTMORE).args(["--protocol", "gtp"]), "name\n").0, "= flipsix\n\n");
    assert!(
        output_of(Command::new(CONNECTMORE).args(["convert", "-", "--to", "transcript"]), "F5D6\n").0.contains("f5d6")
    );
    assert_eq!(run_command(Command::new(CONNECTMORE).arg("--no-such-flag"), "").status.code(), Some(2));
}

#[test]
fn a_launcher_on_its_own_looks_on_the_path_and_never_starts_itself_for_ever() {
    let (folder, launcher) = installed(CONNECTMORE, "engine");
    let on_path = Path::new(FLIPSIX).parent().unwrap();
    assert_eq!(output_of(Command::new(&launcher).env("PATH", on_path), "name\n").0, "name flipsix\n");
    let (_folder, impostor) = installed(EDAX, "flipsix");
    for program in [launcher, impostor] {
        let output = run_command(Command::new(program).env("PATH", folder.path()), "");
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8(output.stderr).unwrap().contains("cannot start flipsix"));
    }
}
