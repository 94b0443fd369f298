//! The commands of Edax's console, as scripts use them.

use std::fs;

use super::{edax, edax_command, moves_in, output_of};
use crate::common::{run_command, stdout_of};

const FFO_1: &str = "--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X";

/// The lines of a quiet console, without its prompts.
fn answers(flags: &str, script: &str) -> Vec<String> {
    let out = edax(&format!("-q -book-usage off {flags}"), script).0;
    out.lines().filter(|line| line.len() > 1 || *line == "?").map(str::to_owned).collect()
}

#[test]
fn nothing_answers_for_a_position_that_was_refused() {
    for refused in [&b"setboard XO- X"[..], b"setboard \xff", b"load none.ggf", b"play f5a1", b"play no such opening"] {
        let script = [refused, b"\ngo\nhint\nanalyze\nopening\nmode 1\nmode 3\nsetboard ", FFO_1.as_bytes(), b"\ngo\n"];
        let (out, warnings) = output_of(&mut edax_command("-q -l 8"), script.concat());
        assert_eq!((moves_in(&out), out.matches("*** No Position ***").count()), (vec!["G8"], 4), "{out}");
        assert_eq!(warnings.matches("WARNING: no position: ").count(), 4, "{warnings}");
    }
}

#[test]
fn a_refused_board_needs_a_new_board_and_refused_moves_need_any_moves() {
    let script = "setboard X\nplay f5\nf5\nnew\nundo\ngo\ninit\nforce f5d6\nplay a1\nplay f5\ngo\n";
    assert_eq!(answers("-l 1", script), ["*** No Position ***", "Edax plays D6"]);
    // othello-zero, a program that drives Edax, sends `pass` first when Edax is to play Black.
    assert_eq!(answers("-l 1", "force e6\npass\ngo\n"), ["Edax plays E6"]);
}

#[test]
fn a_forced_line_is_followed_in_any_orientation_until_the_next_board() {
    let played = |script: &str| moves_in(&edax("-q -l 4", script).0).join(" ");
    assert_eq!(played("force f5f4e3\ngo\ngo\ngo\nnew\ngo\ngo\n"), "F5 F4 E3 F5 F4");
    assert_eq!(played("force f5f4e3\nplay d3\ngo\ngo\n"), "E3 F4");
    assert_eq!(played("force Tiger\nforce f5a1\ngo\ngo\ngo\ngo\ngo\n"), "F5 D6 C3 D3 C4");
    // The book has D6 and F6 as equals.
    assert_eq!(played("force f5f4\ninit\nplay f5\ngo\nforce f5f4\nforce\nundo\ngo\n").replace("F6", "D6"), "D6 D6");
}

#[test]
fn openings_go_by_their_names() {
    let script = "opening\nplay ROSE bill # a comment\nopening\ninit\nplay c4e3f6e6f5\nopening\n";
    assert_eq!(answers("", script), ["?", "rose-bill", "tiger"]);
}

#[test]
fn a_symmetry_applies_to_the_whole_game_and_to_undone_moves() {
    let folder = tempfile::tempdir().unwrap();
    for (command, best) in [
        ("rotate", "H2"),
        ("rotate 180", "B1"),
        ("rotate -90", "A7"),
        ("hmirror", "B8"),
        ("vmirror", "G1"),
        ("symetry 4", "H7"),
        ("rotate 45", "G8"),
    ] {
        assert_eq!(answers("-l 8", &format!("setboard {FFO_1}\n{command}\ngo\n")), [format!("Edax plays {best}")]);
    }
    output_of(edax_command("").current_dir(&folder), "play f5d6c3\nundo\nrotate 180\nredo\nsave game.txt\n");
    assert_eq!(fs::read_to_string(folder.path().join("game.txt")).unwrap().trim(), "c4e3f6");
}

#[test]
fn analyze_compares_each_move_with_the_best_other() {
    // h1 scores +12, and g8 +18.
    let rows = answers("-l 8", &format!("setboard {FFO_1}\nplay h1\nanalyze\n"));
    assert_eq!(rows[3], " 47   14      7    H1    +12   <   +18     G8 <- Mistake");
    assert_eq!(rows[5], "Black |   0 /   0  :    +0 |   1 /   1 :    +6 |      6.000 |");
    let plies = |command: &str| {
        let rows = answers("-l 2", &format!("play f5d6c3\n{command}\n"));
        rows[3..rows.len() - 3].iter().map(|row| format!("{}{}", &row[..3], &row[12..21])).collect::<Vec<_>>()
    };
    assert_eq!(plies("analyze"), ["  3  4    C3", "  2  2    d6", "  1  0    F5"]);
    assert_eq!(plies("a 1"), ["  3  4    C3"]);
}

#[test]
fn a_value_may_have_a_comment_or_a_unit() {
    let (out, warnings) = edax("-q", "level 6 # note\nmove-time 100s\nbook-usage off % note\nhint 1 # note\n");
    assert!(out.contains("\n    6 ") && warnings.is_empty(), "{out}{warnings}");
    for (flags, movetime, warning) in [
        ("-move-time 1s", "985", ""),
        ("-move-time 0:02.5sec", "2485", ""),
        ("-move-time 5m", "4985", "WARNING: move-time 5m is read as seconds; using 0:05.000\n"),
        ("-move-time 0", "985", "WARNING: move-time 0 is out of range; using 0:01.000\n"),
        ("-game-time 0", "0", "WARNING: game-time 0 is out of range; using 0:01.000\n"),
        ("-l 6.5", "0", "WARNING: l 6.5 is more than a whole number; using 6\n"),
    ] {
        let expected = (format!("= {movetime}\n\n"), warning.to_owned());
        assert_eq!(edax(&format!("-gtp {flags}"), "get movetime\n"), expected);
    }
    assert!(!run_command(&mut edax_command("-move-time soon"), "").status.success());
}

#[test]
fn a_solved_problem_has_its_whole_line_unless_a_width_is_set() {
    let line = |flags: &str| {
        let out = edax(&format!("-l 60 -solve /dev/stdin {flags}"), &format!("{FFO_1}#1; G8:+18;\n")).0;
        out.lines().nth(2).unwrap()[57..].split_whitespace().map(str::to_lowercase).collect::<Vec<_>>()
    };
    let placed = |moves: &[String]| moves.iter().filter(|played| !played.starts_with("pa")).count();
    assert_eq!((placed(&line("")), line("-width 80").len()), (14, 7));
    let solved: serde_json::Value = serde_json::from_str(&stdout_of(&["solve", "-", "--json"], FFO_1)).unwrap();
    assert_eq!(solved["pv"].as_str().unwrap().replace("pass", "pa"), line("").join(","));
}

#[test]
#[cfg(unix)]
fn cassio_can_start_the_script_of_the_guide() {
    use super::{board, exact_score};

    let guide = include_str!("../../../docs/guis.md");
    let script = guide.split_once("`engine.sh`:\n\n```sh\n").unwrap().1.split_once("```").unwrap().0;
    let (folder, _) = super::installed(crate::common::FLIPSIX, "flipsix-edax");
    fs::write(folder.path().join("engine.sh"), script).unwrap();
    let mut command = std::process::Command::new("sh");
    let mut pipe = crate::common::EngineProcess::spawn(command.arg(folder.path().join("engine.sh")).arg("2"));
    pipe.send(&format!("ENGINE-PROTOCOL  endgame-search {} -64 64 100", board(14).replace(' ', "")));
    assert!(pipe.line().contains(&format!("{:+}.00 <= v", exact_score(&board(14)))));
}
