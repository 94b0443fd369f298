//! Pasted input, and writing through links, devices and standard streams without losing data.

use std::fs;
use std::path::Path;
use std::process::Output;

use tempfile::TempDir;

use crate::batch::run_line;
use crate::common::{EngineProcess, flipsix, replies, run, run_command};

const CLUB: &str = "(;GM[2];B[f5];W[d6])\n(;GM[2];B[d3];W[c3])\n(;GM[2];B[c4];W[e3])\n";

fn club() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("club.sgf"), CLUB).unwrap();
    folder
}

pub fn run_in(folder: impl AsRef<Path>, command: &str, input: &str) -> Output {
    run_command(flipsix(&command.split(' ').collect::<Vec<_>>()).current_dir(folder), input)
}

#[test]
fn one_game_never_replaces_its_collection() {
    let folder = club();
    for (command, input) in [
        ("convert club.sgf --index 3 -o club.sgf", ""),
        ("convert ./club.sgf --index 1 -o club.sgf", ""),
        ("convert - --index 2 -o club.sgf", CLUB),
        ("convert club.sgf --to obf -o club.sgf", ""),
        ("review club.sgf --index 3 --depth 1 -o club.sgf", ""),
        ("--protocol native", "load club.sgf 2\nsave club.sgf\n"),
        ("--protocol native", "loadsgf club.sgf\nnewgame reversi\nprintsgf club.sgf\n"),
    ] {
        let done = run_in(&folder, command, input);
        assert!(
            !done.status.success() || String::from_utf8_lossy(&done.stdout).contains("? cannot save file"),
            "{command}"
        );
        assert_eq!(fs::read_to_string(folder.path().join("club.sgf")).unwrap(), CLUB, "{command}");
    }
    for command in [
        "convert club.sgf -o club.sgf",
        "convert club.sgf --index 2 -o one.sgf",
        "convert one.sgf --index 1 -o one.sgf",
    ] {
        assert!(run_in(&folder, command, "").status.success(), "{command}");
    }
}

#[cfg(unix)]
mod unix {
    use std::io::Write;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_standard_stream_does_not_hide_that_it_is_the_input() {
        let folder = club();
        let path = folder.path().join("club.sgf");
        let open = || fs::File::options().read(true).append(true).open(&path).unwrap();
        let mut from_stdin = flipsix(&["diagram", "-", "--to", "svg", "-o"]);
        assert!(!from_stdin.arg(&path).stdin(open()).output().unwrap().status.success());
        assert!(!flipsix(&["convert", "--to", "sgf"]).arg(&path).stdout(open()).output().unwrap().status.success());
        assert_eq!(fs::read_to_string(&path).unwrap(), CLUB);
    }

    #[test]
    fn the_file_behind_stdout_is_added_to() {
        let folder = club();
        let log = folder.path().join("log");
        fs::write(&log, "old\n").unwrap();
        symlink("/dev/stdout", folder.path().join("link")).unwrap();
        for name in ["/dev/stdout", "/dev/fd/1", "link"] {
            let mut command = flipsix(&["convert", "club.sgf", "--index", "1", "--to", "txt", "-o", name]);
            let log = fs::File::options().append(true).open(&log).unwrap();
            assert!(command.current_dir(&folder).stdout(log).output().unwrap().status.success(), "{name}");
        }
        assert_eq!(fs::read_to_string(log).unwrap(), "old\nf5d6\nf5d6\nf5d6\n");
    }

    #[test]
    fn a_save_follows_dangling_links_and_keeps_mode_and_owner() {
        let folder = club();
        let file = folder.path().join("real.txt");
        symlink("real.txt", folder.path().join("next.txt")).unwrap();
        symlink("next.txt", folder.path().join("link.txt")).unwrap();
        run_in(&folder, "convert - -o link.txt", "f5d6");
        // Only root can change a file's owner. For other users this fails, and the test checks that their own is kept.
        chown(&file, Some(12), Some(34)).ok();
        fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
        let facts = || file.metadata().map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
        let before = facts();
        run_in(&folder, "--protocol native", "play d3 c3\nsave link.txt\n");
        assert_eq!((fs::read_to_string(&file).unwrap().as_str(), facts()), ("d3c3\n", before));
        assert!(folder.path().join("link.txt").is_symlink());
    }

    #[test]
    fn a_save_writes_into_a_device_and_never_waits_for_a_pipe() {
        let folder = club();
        symlink("/dev/null", folder.path().join("null.sgf")).unwrap();
        assert!(Command::new("mkfifo").arg(folder.path().join("pipe.sgf")).status().unwrap().success());
        let replies = run_in(&folder, "--protocol native", "save null.sgf\nsave pipe.sgf\n").stdout;
        let replies = String::from_utf8(replies).unwrap();
        assert!(replies.starts_with('=') && replies.contains("? cannot save file: pipe.sgf"), "{replies}");
    }

    #[test]
    fn a_killed_run_leaves_nothing_behind() {
        let folder = club();
        let mut command = flipsix(&["convert", "-", "-o", "club.sgf"]);
        let mut child = command.current_dir(&folder).stdin(Stdio::piped()).spawn().unwrap();
        // This is more than a pipe holds, so when the write returns, flipsix is reading and has begun its output file.
        child.stdin.as_mut().unwrap().write_all(CLUB.repeat(10_000).as_bytes()).unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        assert_eq!(fs::read_to_string(folder.path().join("club.sgf")).unwrap(), CLUB);
    }
}

#[test]
fn a_guess_is_reported_once_for_each_game() {
    let note = "flipsix: stdin: game 1: no side to move is given; by the number of discs it is Black\n";
    assert_eq!(run_line("convert - --to obf", "-----OX--XO-----"), (0, "-----OX--XO----- X;\n".into(), note.into()));
    assert_eq!(run_line("convert - --to obf", &"-----OX--XO-----;\n".repeat(99)).2.lines().count(), 21);
}

#[test]
fn solve_answers_a_position_without_waiting_for_moves_after_it() {
    let mut solver = EngineProcess::start(&["solve", "-"]);
    for text in ["-----OX--XO----- X", "-----WB--BW----- Black (12 empties)", r#"{"board":"-----OX--XO----- X"}"#] {
        solver.send(text);
        assert!(solver.line().contains(" score=-10 "), "{text}");
    }
}

#[test]
fn setboard_says_how_to_send_what_was_pasted() {
    for (pasted, hint) in [
        ("-----WB--BW----- B", "; try setboard -----OX--XO----- X"),
        ("-----OX--XO----- white", "; try setboard -----OX--XO----- O"),
        ("-----OX--XO----- White to move", "; try setboard -----OX--XO----- O"),
        ("-----OX--XO-----", "it is Black; try setboard -----OX--XO----- X"),
        ("-----OB--BO----- X", "has both 'O' and 'B'; use X, O and -"),
    ] {
        let reply = replies(&[], format!("newgame reversi 4\nsetboard {pasted}\n")).remove(1);
        assert!(reply.starts_with('?') && reply.ends_with(hint), "{reply}");
    }
    let reply = replies(&[], "newgame connect6\nsetboard -----OX--XO----- X\n").remove(1);
    assert!(reply.contains("try newgame reversi 4, then setboard"), "{reply}");
}

#[test]
fn a_flag_that_does_not_apply_is_refused() {
    for command in ["solve - --depth 3", "solve - --level 2", "solve - --book on", "diagram - -o a.jpg"] {
        let (status, stdout, stderr) = run_line(command, "-----OX--XO----- X");
        assert!(status != 0 && stdout.is_empty() && stderr.contains("--"), "{command}: {stderr}");
    }
    assert_eq!(run_line("solve - --level max --book off --depth 0", "-----OX--XO----- X").0, 0);
}

#[test]
fn a_caption_of_wide_letters_stays_clear_of_a_pngs_edges() {
    let folder = club();
    assert!(run_in(&folder, &format!("diagram - --caption {} -o a.png", "W".repeat(40)), "f5").status.success());
    let picture = resvg::tiny_skia::Pixmap::load_png(folder.path().join("a.png")).unwrap();
    let has_ink = |x: u32| (740..picture.height()).any(|y| picture.pixel(x, y).unwrap().red() > 100);
    assert!((70..690).any(has_ink) && !(0..40).chain(720..760).any(has_ink));
}

#[test]
fn a_png_shows_the_discs_and_the_labels() {
    let folder = club();
    assert!(run_in(&folder, "diagram - --numbers none -o a.PNG", "f5").status.success());
    let picture = resvg::tiny_skia::Pixmap::load_png(folder.path().join("a.PNG")).unwrap();
    let pixel = |x: u32, y: u32| picture.pixel(x, y).map(|pixel| (pixel.red(), pixel.green())).unwrap();
    let cell = |column: u32, row: u32| pixel(100 + 80 * column, 100 + 80 * row);
    assert_eq!((picture.width(), cell(0, 0)), (760, (0x2f, 0x8a)));
    assert!(cell(3, 3).0 > 200 && cell(4, 4).0 < 80 && cell(5, 4) == (0xe5, 0x37));
    assert!((10..50).flat_map(|y| (80..120).map(move |x| (x, y))).any(|(x, y)| pixel(x, y).0 > 150), "the letter a");
    assert!(run(&["diagram", "-", "--to", "png"], "J9").stdout.starts_with(b"\x89PNG"));
}

#[test]
fn control_characters_in_a_file_never_reach_the_terminal() {
    let name = "\x1b[2J\u{9b}\x07";
    for text in [
        format!("(;GM[2]PB[{name}]C[{name}];B[f5](;W[d6])(;W[f6]C[{name}]))(;GM[2];B[{name}])"),
        format!("black,moves\n{name},f5d6\nx,f5{name}d6{name}zz"),
        r#"{"black":"\u001b[2J","moves":"f5"}{"stones":["\u001b"]}"#.to_owned(),
    ] {
        for command in ["convert - --to sgf", "convert - --to pgn", "diagram -"] {
            let (_, stdout, stderr) = run_line(command, &text);
            assert!(!(stdout + &stderr).contains(|letter: char| letter.is_control() && letter != '\n'), "{text:?}");
        }
    }
}
