//! Dialogues recorded from real GUIs, in `tests/dialogues`.
//!
//! A GTP dialogue's file has a comment line, a line with the engine's flags, and then one command on each line. The
//! recorded reply follows a tab, and is omitted if it is a bare `=`. `\n` stands for a line break, and `= ...` for any
//! successful reply that is not empty.

use std::collections::HashSet;
use std::process::Command;

use crate::common::EngineProcess;

fn replay(dialogue: &str) {
    let mut lines = dialogue.lines().zip(1..).skip(1);
    let flags: Vec<&str> = lines.next().unwrap().0.split(' ').skip(1).collect();
    let mut pipe = EngineProcess::start(&flags);
    for (line, number) in lines {
        let line = line.replace("\\n", "\n");
        let (command, recorded) = line.split_once('\t').unwrap_or((&line, "="));
        if command.starts_with("genmove ") && recorded != "= pass" {
            replay_genmove(&mut pipe, command, &recorded[2..]);
        } else if recorded == "= ..." {
            assert_ne!(pipe.ask(command), "", "line {number}: {command}");
        } else {
            assert_eq!(pipe.exchange(command), recorded, "line {number}: {command}");
        }
    }
}

/// Accepts any legal move, then replaces it with the recorded one, on which the rest of the dialogue depends.
fn replay_genmove(pipe: &mut EngineProcess, command: &str, recorded: &str) {
    let chosen = pipe.ask(command);
    let colour = command.split_whitespace().nth(1).unwrap();
    // Undoing and replaying the move proves that it is one move, by that colour, in a spelling that `play` takes.
    assert!(chosen.len() <= 4 && chosen == chosen.to_uppercase(), "{command} got {chosen}");
    let board = pipe.ask("showboard");
    assert_eq!(pipe.ask_all(&format!("undo; play {colour} {chosen}; showboard")), board, "{command} got {chosen}");
    pipe.ask_all(&format!("undo; play {colour} {recorded}"));
}

macro_rules! replays {
    ($($test:ident: $file:literal,)*) => {$(
        #[test]
        fn $test() {
            replay(include_str!(concat!("../dialogues/", $file, ".txt")));
        }
    )*};
}

replays! {
    quarry_6: "quarry-6",
    quarry_8_with_a_clock: "quarry-8-clock",
    quarry_8_against_rhino: "quarry-8-rhino",
    quarry_20: "quarry-20",
    gogui_reversi_8: "gogui-reversi-8",
    gogui_reversi_10: "gogui-reversi-10",
    gogui_connect6_19: "gogui-connect6-19",
    gogui_connect6_26: "gogui-connect6-26",
    gogui_referee: "gogui-referee",
    gogui_twogtp: "gogui-twogtp",
}

/// The file has only the GUI's lines. The GUI resends the whole game before each `next`, so it does not matter if the
/// engine's moves differ from the recorded game's.
#[test]
fn connectmore() {
    let mut pipe =
        EngineProcess::spawn(Command::new(env!("CARGO_BIN_EXE_flipsix-connectmore")).args(["--movetime", "20"]));
    let mut taken = HashSet::new();
    for line in include_str!("../dialogues/connectmore.txt").lines().skip(1) {
        pipe.send(line);
        match line.split_once(' ').unwrap_or((line, "")) {
            ("name", _) => assert!(pipe.line().starts_with("name ")),
            ("new", _) => taken.clear(),
            ("black" | "white", turn) => taken.extend([&turn[..2], &turn[2..]]),
            ("next", _) => {
                let reply = pipe.line();
                let turn = reply.strip_prefix("move ").unwrap_or_else(|| panic!("next got {reply:?}"));
                assert!(turn.len() == 4 && turn.bytes().all(|letter| (b'A'..=b'S').contains(&letter)), "{reply}");
                assert!(!taken.contains(&turn[..2]) && !taken.contains(&turn[2..]), "{reply}");
            }
            _ => {}
        }
    }
}

/// Each of the engine's moves is taken back and replaced with the recorded one.
#[test]
fn othellotk() {
    let mut pipe =
        EngineProcess::spawn(Command::new(env!("CARGO_BIN_EXE_flipsix-edax")).args(["-xboard", "-n", "1", "-l", "2"]));
    let mut lines = include_str!("../dialogues/othellotk.txt").lines();
    let result = lines.next_back().unwrap();
    for line in lines.skip(1) {
        let Some(recorded) = line.strip_prefix("move ") else {
            pipe.send(line);
            continue;
        };
        let before = std::iter::repeat_with(|| pipe.line()).take_while(|line| !line.starts_with("move "));
        before.for_each(|line| assert!(line.starts_with("feature ") || line.starts_with("setup "), "{line:?}"));
        pipe.send("ping 1");
        pipe.line_after("pong 1");
        pipe.send(&format!("force\nundo\nusermove {recorded}\nplayother"));
    }
    assert_eq!(pipe.line(), result);
}
