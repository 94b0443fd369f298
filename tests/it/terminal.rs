//! `flipsix play`, through pipes and on a pseudo-terminal.

use crate::common::{FORCED_PASS, WIPEOUT, run, stdout_of};

/// Types `input`, whose lines `;` separates, and returns the output of a run that must succeed.
#[track_caller]
fn play(arguments: &str, input: &str) -> String {
    let arguments: Vec<&str> = ["play"].into_iter().chain(arguments.split(' ')).collect();
    stdout_of(&arguments, input.replace(';', "\n"))
}

/// The input for `play` that has each of `moves` on a line of its own.
fn one_per_line(moves: &str) -> String {
    moves.replace(' ', ";")
}

fn last_line(output: &str) -> &str {
    output.lines().last().unwrap()
}

fn prompts(output: &str) -> Vec<&str> {
    output.lines().filter(|line| line.ends_with(": ")).collect()
}

/// The rows of the last board, under its header.
fn last_board<'a>(output: &'a str, header: &str, size: usize) -> Vec<&'a str> {
    output.rsplit_once(header).unwrap().1.lines().skip(1).take(size).collect()
}

#[test]
fn a_name_starts_a_game() {
    let output = play("reversi --opening tiger --white person", "quit");
    assert_eq!(last_board(&output, " abcdefgh", 8)[2..5], ["3..ox....", "4..ooo...", "5...xoo.."]);
    for (arguments, cause) in [
        ("reversi --opening tigre", "did you mean Tiger"),
        ("reversi --opening tiger --size 6", "8×8 Reversi"),
        ("connect6 --opening tiger", "8×8 Reversi"),
    ] {
        let output = run(&["play"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>(), "");
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause), "{arguments}");
    }
}

#[test]
fn reversi_asks_for_the_size_until_it_is_valid() {
    let output = play("reversi", "7;x;22;;2;4294967304;4;quit");
    assert_eq!(output.matches("Invalid size. Reversi takes even sizes from 4 to 20.").count(), 6);
    assert!(output.contains(" abcd\n1....\n2.xo.\n3.ox.\n4....\n"), "{output}");
    for word in ["quit", "Exit"] {
        assert_eq!(play("reversi", word), "Board size (8 is usual): \n");
    }
}

#[test]
fn the_computer_is_white_and_greedy_by_default() {
    let every_cell: String =
        (0..36 * 20).map(|at| format!("{}{};", at / 6 % 6 + 1, char::from(b"abcdef"[at % 6]))).collect();
    let output = play("reversi --size 6 --seed 1", &every_cell);
    assert!(output.contains("White (x) plays ") && !output.contains("Black (o) plays "), "{output}");
    assert_eq!(output, play("reversi --size 6 --seed 1 --level greedy", &every_cell));
    assert_ne!(output, play("reversi --size 6 --seed 1 --level random", &every_cell));
}

#[test]
fn a_refused_move_names_its_cause_and_the_same_player_is_asked_again() {
    let output = play("reversi --size 8", "4d;1a;9a;pass;hello;;quit");
    for cause in
        ["4d is occupied", "1a flips no disc", "9a is off the board", "pass is not allowed", "hello is not a move"]
    {
        assert!(output.contains(cause), "{cause}: {output}");
    }
    assert_eq!(prompts(&output), ["Black (o) to move: "; 7]);

    let output = play("connect6", "A0;a5;A0;T3;A19;B1 B2 B3;quit");
    assert!(output.contains("a5 has a lower-case column; use a capital letter: A5 if"), "{output}");
    assert_eq!(output.matches("Invalid move").count(), 5);
    assert_eq!(prompts(&output)[1..], ["White (W), two stones to place: "; 6]);
}

#[test]
fn a_pass_is_announced_and_undone_with_the_move_before_it() {
    let output = play("reversi --size 8 --white person", &format!("{};undo;quit", one_per_line(FORCED_PASS)));
    assert!(output.contains("Black (o) has no move and passes.\nWhite (x) to move: "), "{output}");
    assert!(output.contains("Took back 1c pass."), "{output}");
}

#[test]
fn the_last_line_is_the_result() {
    assert_eq!(last_line(&play("reversi --size 8 --white person", &one_per_line(WIPEOUT))), "Black (o) wins, 13 to 0.");
    // Black completes six with the first stone of a turn, which ends the game at once.
    assert_eq!(last_line(&play("connect6", &one_per_line("A0 A1 B1 B0 C0 C1 D1 D0 E0 E1 S18 F0"))), "Black wins!");
    assert_eq!(
        last_line(&play("connect6 --size 26", &one_per_line("Z25 A0 B1 Z0 Y0 C2 D3 Z2 Y2 E4 F5"))),
        "White wins!"
    );
    let draw =
        "A0 C0 D0 B0 E0 A1 B1 F0 C1 E1 F1 D1 A2 C2 D2 B2 E2 A3 B3 F2 C3 E3 F3 D3 A4 C4 D4 B4 E4 A5 B5 F4 C5 E5 F5 D5";
    assert_eq!(last_line(&play("connect6 --size 6", &one_per_line(draw))), "Draw game!");
}

#[test]
fn undo_goes_back_to_the_persons_last_choice() {
    let output = play("reversi --size 4", "undo;2a;undo;undo;quit");
    assert_eq!(output.matches("There is nothing to undo.").count(), 2);
    assert_eq!(last_board(&output, " abcd", 4), ["1....", "2.xo.", "3.ox.", "4...."]);

    let output = play("connect6 --size 6", "A0;B0;C0;undo;quit");
    assert_eq!(last_board(&output, "A B C D E F", 1), ["0 B W . . . ."]);
    assert_eq!(prompts(&output).last(), Some(&"White (W), one stone to place: "));
}

#[test]
fn a_hint_plays_nothing() {
    let output = play("reversi --size 8 --movetime 0 --depth 2", "HINT;help;quit");
    let hint = output.lines().find_map(|line| line.strip_prefix("Try ")).unwrap();
    assert!(["d3", "c4", "f5", "e6"].contains(&&hint[..2]), "{hint}");
    assert_eq!(output.matches("abcdefgh").count(), 1);
}

#[test]
fn hints_come_in_any_number_and_are_spelled_as_in_a_review() {
    let advice = |output: String| -> Vec<String> {
        output.lines().filter(|line| line.starts_with("Try ") || line.starts_with("Or ")).map(str::to_owned).collect()
    };
    assert_eq!(advice(play("reversi --size 4 --movetime 0", "hint 2;quit")).len(), 2);
    assert!(
        advice(play("reversi --size 4 --movetime 0", "hint all;quit"))
            .iter()
            .map(|line| line.ends_with("(score -10)."))
            .eq([true; 4])
    );
    let hints =
        advice(play("connect6 --movetime 0 --nodes 2000", "J9;hint 3;A0 C0 J10 J11 E0 G0 J12 J13 I0 K0;hint;quit"));
    assert!(hints[2].ends_with("%).") && hints[3].ends_with("(score win in 1)."), "{hints:?}");
    assert_eq!(play("connect6", "hint 0;hint all;hint 21;hint x;quit").matches("Ask for 1 to 20 turns").count(), 4);
}

#[test]
fn redo_plays_again_what_undo_took_back_until_another_move_is_made() {
    let game = "reversi --size 8 --level random --seed 1";
    let [straight, redone] = ["4c;quit", "4c;undo;redo;redo;quit"].map(|typed| play(game, typed));
    assert_eq!(last_board(&redone, " abcdefgh", 8), last_board(&straight, " abcdefgh", 8));
    assert_eq!((redone.matches(" plays ").count(), redone.matches("There is nothing to redo.").count()), (1, 1));

    let output = play("connect6 --size 6", "A0;B0;C0;undo;undo;redo;D0;redo;quit");
    assert!(output.contains("Played B0 again.") && output.contains("nothing to redo"), "{output}");
    assert_eq!(last_board(&output, "A B C D E F", 1), ["0 B W . W . ."]);

    let output = play("reversi --size 8 --white person", &format!("{};undo;redo;quit", one_per_line(FORCED_PASS)));
    assert!(output.contains("Played 1c pass again."), "{output}");
}

#[test]
fn the_level_can_be_changed_in_mid_game() {
    let every_cell: String =
        (0..16 * 12).map(|at| format!("{}{};", at / 4 % 4 + 1, char::from(b"abcd"[at % 4]))).collect();
    let replies = |output: String| output.lines().filter(|line| line.contains("(x) plays")).collect::<String>();
    let [by_flag, by_command, unchanged] =
        [("max", ""), ("random", "level MAX;"), ("random", "")].map(|(level, typed)| {
            replies(play(
                &format!("reversi --size 4 --movetime 0 --seed 3 --level {level}"),
                &format!("{typed}{every_cell}"),
            ))
        });
    assert!(by_flag == by_command && by_command != unchanged, "{by_flag}\n{by_command}\n{unchanged}");
    let output = play("reversi --size 4", "level 11;level;quit");
    assert!(output.contains("Invalid level: ") && output.contains("plays at level greedy."), "{output}");
}

#[test]
fn the_computers_flags_are_refused_when_it_has_no_side() {
    for flag in ["--level=5", "--book=on"] {
        let output = run(&["play", "connect6", flag], "");
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("add --white computer"));
    }
}

#[test]
fn a_size_may_name_both_sides() {
    let output = play("reversi", "4x6;x4;4 × 4;quit");
    assert!(output.matches("Invalid size").count() == 2 && output.contains(" abcd\n"), "{output}");
    assert!(play("connect6 --size 7X7", "quit").contains("A B C D E F G\n"));
}

#[test]
fn moves_on_one_line_are_all_played_or_none() {
    let board = |typed: &str| last_board(&play("reversi --size 8 --white person", typed), " abcdefgh", 8).concat();
    for typed in ["f5d6c3;quit", "5f 6d,3c;quit", "play F5D6;c3d3a1;c3;quit"] {
        assert_eq!(board(typed), board("f5;d6;c3;quit"), "{typed}");
    }
    let output = play("connect6", "A0 A1;A0;A1 A1;A1,B1;B0C0;C1 D1 D0 E0;A3 A5;F0 S18");
    assert!(
        output.contains("A0 A1 is 2 stones, and this turn has 1 left") && output.contains("A1 is occupied"),
        "{output}"
    );
    assert_eq!(last_line(&output), "Black wins!");
}

#[test]
fn a_pasted_position_is_set_up_and_undo_returns_to_the_game_before() {
    let expected = ["1....", "2ooo.", "3.ox.", "4...."];
    for typed in ["----XXX--XO----- O", "4;----XXX--XO-----", "8;setboard ----XXX--XO----- O"] {
        let output = play("reversi --white person", &format!("{typed};quit"));
        assert_eq!(last_board(&output, " abcd", 4), expected, "{output}");
        assert_eq!(prompts(&output).last(), Some(&"White (x) to move: "));
    }
    let output = play("connect6 --size 6", &format!("A0;{}X O;undo;quit", "-".repeat(48)));
    assert!(output.contains("A B C D E F G\n"), "{output}");
    assert_eq!(last_board(&output, "A B C D E F", 1), ["0 B . . . . ."]);
    let output = play("reversi --size 4", "-----OX--XO---- X;XXXXXXXXXXXXXXXX O;quit");
    assert_eq!(output.matches("Invalid position: ").count(), 2, "{output}");
}

#[test]
fn a_position_in_rows_is_gathered_with_its_side_before_it_or_after_it_or_guessed() {
    let board = "abcd;1....;2ooo.;3.ox.;4....";
    for (typed, mover) in [
        (format!("4;{board}"), "White"),
        (format!("{board};abcd;Black to move"), "Black"),
        (format!("8;Black to move;{board}"), "Black"),
        ("4;- - - -;X X X -;- X O -;- - - -;X".to_owned(), "Black"),
    ] {
        let output = play("reversi --white person", &format!("{typed};quit"));
        assert_eq!(last_board(&output, " abcd", 4), ["1....", "2ooo.", "3.ox.", "4...."], "{output}");
        assert!(prompts(&output).last().unwrap().starts_with(mover) && !output.contains("Invalid"), "{output}");
        assert!(mover == "Black" || output.contains("Note: no side to move is given"), "{output}");
    }
    let drawn = play("connect6", "J9;K10;quit");
    let rows = drawn.lines().rev().skip(2).take(20).collect::<Vec<_>>();
    let output = play("connect6", &(rows.iter().rev().map(|row| format!("{row};")).collect::<String>() + "quit"));
    assert!(output.ends_with(&drawn[drawn.rfind("   A B").unwrap()..]), "{output}");
}

#[test]
fn a_board_that_is_cut_short_changes_nothing_and_the_next_line_counts() {
    let output = play("reversi --size 8 --white person", "abcdefgh;1........;2..ox....;f5;quit");
    assert_eq!(output.matches("Invalid position: ").count(), 1, "{output}");
    assert_eq!(last_board(&output, " abcdefgh", 8)[4], "5...ooo..");
}

#[test]
fn the_computer_takes_either_side_or_both() {
    let output = play("reversi --size 6 --black computer", "quit");
    assert!(output.contains("Black (o) plays "), "{output}");
    assert_eq!(prompts(&output), ["White (x) to move: "]);

    let output = play("connect6 --size 9 --white computer", "E4;quit");
    assert_eq!(last_board(&output, "A B C D E F G H I", 9).concat().matches('W').count(), 2);

    let both = "--size 6 --black computer --white computer --level random --seed 5";
    for game in ["reversi", "connect6"] {
        let output = play(&format!("{game} {both}"), "");
        assert!(last_line(&output).contains(" wins") || last_line(&output).starts_with("Draw"), "{output}");
        assert_eq!(output, play(&format!("{game} {both}"), ""));
    }
}

#[test]
fn input_that_ends_early_is_an_error() {
    for (game, input) in [("reversi", ""), ("reversi", "8\n4c\n"), ("connect6", "J9")] {
        let output = run(&["play", game], input);
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("the input ended before the game did"));
    }
}

#[test]
fn a_bad_size_flag_is_refused() {
    let output = run(&["play", "connect6", "--size", "27"], "");
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("Connect6 takes sizes from 6 to 26"));
}

#[test]
fn odd_bytes_get_one_short_plain_warning_a_line() {
    let input = [&b"\xef\xbb\xbfA0\r\n\xff\xfe\n\x1b[2J\n"[..], &[b'A'; 100_000], b"\n\tB1 \r\nquit"].concat();
    let output = run(&["play", "connect6", "--size", "6"], input);
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && text.len() < 2000 && !text.contains('\x1b'), "{text}");
    assert_eq!(text.matches("Invalid move").count(), 3);
    assert_eq!(last_board(&text, "A B C D E F", 2), ["0 B . . . . .", "1 . W . . . ."]);
}

mod saving {
    use std::fs;

    use tempfile::{TempDir, tempdir};

    use super::last_board;
    use crate::common::{flipsix, run_command};

    /// The exit code and all the output of `flipsix play`, run in `folder`.
    fn play_in(folder: &TempDir, arguments: &str, input: &str) -> (i32, String) {
        let mut command = flipsix(&["play"]);
        let output = run_command(command.args(arguments.split(' ')).current_dir(folder), input.replace(';', "\n"));
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    #[test]
    fn a_game_saved_in_mid_turn_resumes_there_and_can_be_undone() {
        let folder = tempdir().unwrap();
        play_in(&folder, "connect6 --size 7", "A0;save 'My game.sgf';B0;save;C0;quit");
        fs::rename(folder.path().join("My game.sgf"), folder.path().join("game.sgf")).unwrap();
        let (code, output) = play_in(&folder, "connect6 --resume game.sgf", "undo;quit");
        assert_eq!(code, 0, "{output}");
        assert!(output.contains("0 B W . . . . .") && output.contains("White (W), one stone to place: "), "{output}");
        assert_eq!(last_board(&output, "A B C D E F G", 1), ["0 B . . . . . ."]);

        let (code, output) = play_in(&folder, "reversi --resume game.sgf", "");
        assert!(code == 1 && output.contains("holds a game of connect6"), "{output}");
    }

    #[test]
    fn the_save_flag_keeps_every_move_and_the_players_names() {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("game.sgf"), "(;GM[2]SZ[4]PB[Ann])").unwrap();
        let (code, before) = play_in(&folder, "reversi --resume game.sgf --save ./game.sgf", "2a");
        assert!(code == 1 && before.contains("White (x) plays"), "{before}");
        let (_, after) = play_in(&folder, "reversi --resume game.sgf", "quit");
        assert_eq!(last_board(&after, " abcd", 4), last_board(&before, " abcd", 4));
        assert!(fs::read_to_string(folder.path().join("game.sgf")).unwrap().contains("PB[Ann]"));
    }

    #[test]
    fn the_save_flag_tells_once_what_its_format_cannot_hold() {
        let folder = tempdir().unwrap();
        for (file, count) in [("game.obf", 1), ("game.sgf", 0)] {
            let (_, output) = play_in(&folder, &format!("reversi --size 8 --save {file}"), "4c;undo;4c;quit");
            assert_eq!(output.matches(&format!("Saved to {file} (not kept: the moves")).count(), count, "{output}");
        }
    }

    #[test]
    fn other_games_are_not_overwritten_unasked() {
        let folder = tempdir().unwrap();
        let (path, two_games) = (folder.path().join("club.txt"), "f5d6\nf5f6\n");
        fs::write(&path, two_games).unwrap();
        for arguments in ["reversi --size 8 --save club.txt", "reversi --resume club.txt --save club.txt"] {
            let (code, output) = play_in(&folder, arguments, "quit");
            assert!(code == 1 && output.contains("club.txt exists"), "{output}");
        }
        play_in(&folder, "reversi --resume club.txt --number 2", "save;save club.txt;y;quit");
        assert_eq!(fs::read_to_string(&path).unwrap(), two_games);
        for (answer, kept) in [("n", "f5d6\n"), ("y", "c4\n")] {
            fs::write(&path, "f5d6\n").unwrap();
            play_in(&folder, "reversi --size 8 --white person", &format!("4c;save club.txt;{answer};quit"));
            assert_eq!(fs::read_to_string(&path).unwrap(), kept);
        }
    }

    #[test]
    fn a_pasted_position_does_not_replace_the_saved_game() {
        let folder = tempdir().unwrap();
        let typed = "f5d6;-----OX--XO----- X;2a;undo;undo;c3;-----OX--XO----- X;2a;quit";
        let (_, output) = play_in(&folder, "reversi --size 8 --white person --save game.txt", typed);
        assert!(output.contains("game.txt keeps that game"), "{output}");
        assert_eq!(fs::read_to_string(folder.path().join("game.txt")).unwrap(), "f5d6c3\n");
    }

    #[cfg(unix)]
    #[test]
    fn a_files_name_is_shown_without_its_control_characters() {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("a\x07.txt"), "f5\n").unwrap();
        let (_, output) = play_in(&folder, "reversi --size 8", "save a\x07.txt;y;quit");
        assert_eq!((output.matches(r"a\u{7}.txt").count(), output.contains('\x07')), (2, false), "{output}");
    }

    #[test]
    fn a_failed_save_is_reported_and_the_game_goes_on() {
        let folder = tempdir().unwrap();
        let (code, output) = play_in(&folder, "connect6", "J9;save no/game.sgf;save game.ggf;save game;K9;quit");
        assert_eq!((code, output.matches("Not saved. ").count()), (0, 3), "{output}");
        assert_eq!(play_in(&folder, "connect6 --save no/game.sgf", "quit").0, 1);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}

#[cfg(unix)]
mod on_a_terminal {
    use std::fs::File;
    use std::io::{Read, Write};
    use std::os::fd::FromRawFd;
    use std::process::Child;
    use std::ptr::null_mut;
    use std::sync::mpsc::{self, Receiver};

    use crate::common::{TIMEOUT, flipsix, wait};

    struct Terminal {
        child: Child,
        keyboard: File,
        screen: Receiver<u8>,
    }

    impl Terminal {
        fn start(no_color: &str) -> Terminal {
            let (mut master, mut slave) = (0, 0);
            // SAFETY: on success, openpty gives two open descriptors that nothing else owns.
            let (keyboard, slave) = unsafe {
                assert_eq!(libc::openpty(&raw mut master, &raw mut slave, null_mut(), null_mut(), null_mut()), 0);
                (File::from_raw_fd(master), File::from_raw_fd(slave))
            };
            let mut command = flipsix(&["play", "reversi", "--size", "4", "--white", "person"]);
            command.env_clear().env("TERM", "xterm").env("NO_COLOR", no_color);
            let child = command.stdin(slave.try_clone().unwrap()).stdout(slave).spawn().unwrap();
            let (sender, screen) = mpsc::channel();
            let output = std::io::BufReader::new(keyboard.try_clone().unwrap());
            std::thread::spawn(move || output.bytes().map_while(Result::ok).try_for_each(|byte| sender.send(byte)));
            Terminal { child, keyboard, screen }
        }

        /// Types `keys`, and returns what is printed up to `end`.
        fn press(&mut self, keys: &str, end: &str) -> String {
            self.keyboard.write_all(keys.as_bytes()).unwrap();
            let mut seen = String::new();
            while !seen.ends_with(end) {
                seen.push(self.screen.recv_timeout(TIMEOUT).unwrap_or_else(|_| panic!("no {end:?}: {seen}")).into());
            }
            seen
        }
    }

    impl Drop for Terminal {
        fn drop(&mut self) {
            self.child.kill().ok();
            self.child.wait().ok();
        }
    }

    #[test]
    fn the_board_is_in_colour_and_ctrl_c_ends_the_game() {
        let mut terminal = Terminal::start("");
        assert!(terminal.press("", "to move: ").contains("\x1b[48;5;"));
        terminal.press("\x03", "");
        assert_eq!(wait(&mut terminal.child).code(), Some(130));
    }

    #[test]
    fn no_color_keeps_the_marks_and_the_line_editing() {
        let mut terminal = Terminal::start("1");
        assert!(terminal.press("", "to move: ").contains(" 2 * x o . \r\n"));
        // The keys are `a`, the left arrow and `2`, which make the line `2a`.
        assert!(terminal.press("a\x1b[D2\r", "White (x) to move: ").contains(" 2(o)o o . \r\n"));
        // The up arrow recalls that move.
        terminal.press("\x1b[A\r", "2a is occupied");
    }
}
