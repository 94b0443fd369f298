//! `flipsix convert`, `solve` and `diagram`.

use std::fs;

use serde_json::Value;

use crate::common::{EngineProcess, WIPEOUT, flipsix, run, run_command, stdout_of};

/// Runs flipsix with the space-separated arguments in `command`, and returns the exit status, stdout and stderr.
pub fn run_line(command: &str, input: &str) -> (i32, String, String) {
    let output = run(&command.split(' ').collect::<Vec<_>>(), input);
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

/// The stdout of `command`, which must succeed.
#[track_caller]
pub fn stdout_of_line(command: &str, input: &str) -> String {
    stdout_of(&command.split(' ').collect::<Vec<_>>(), input)
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The start position of 4×4 Reversi, which Black loses by 10 discs with perfect play.
const START_4X4: &str = "-----OX--XO----- X;";

#[test]
fn convert_reports_a_bad_game_and_goes_on() {
    let (status, stdout, stderr) = run_line("convert - --to transcript", "f5d6c3\nf5d6a1\nJ9 K8 I8\n");
    assert_eq!((status, stdout.as_str()), (1, "f5d6c3\nJ9 K8 I8\n"));
    assert_eq!(stderr, "flipsix: stdin: game 2, line 2: move 3, a1, flips no disc\n");
}

#[test]
fn convert_says_once_what_was_not_kept() {
    let games = "(;GM[2]PB[Ann];B[f5]C[hm](;W[d6])(;W[f6]))".repeat(2);
    let (status, _, stderr) = run_line("convert - --to ggf", &games);
    assert_eq!((status, stderr.as_str()), (0, "flipsix: stdin: not kept: comments, variations\n"));
    assert!(run_line("convert - --to transcript", "(;GM[511]SZ[13];B[aa])").2.contains("the game and board size"));
}

#[test]
fn convert_picks_and_cuts_games() {
    assert_eq!(stdout_of_line("convert - --index 2 --move 2 --to txt", "f5d6c3\nd3c3c4"), "d3c3\n");
    assert_eq!(stdout_of_line("convert - --empties 59 --to txt", "f5d6c3"), "f5\n");
    assert_eq!(stdout_of_line("convert - --size 4 --move 0 --to obf", "d3"), format!("{START_4X4}\n"));
}

#[test]
fn an_output_file_changes_only_when_all_went_well() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("club night.PGN");
    let convert = |input: &str| run(&["convert", "-", "-o", path.to_str().unwrap()], input).status.code();
    assert_eq!((convert("nothing"), path.exists()), (Some(1), false));
    assert_eq!(convert("f5d6c3"), Some(0));
    assert_eq!(convert("d3c3c4\nf5d6a1"), Some(1));
    assert!(fs::read_to_string(&path).unwrap().contains("1. f5 d6 2. c3 *"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn only_a_record_may_replace_the_input() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.txt");
    for (command, is_refused) in [
        ("diagram", true),
        ("review", true),
        ("review --to html", true),
        ("review --to sgf", false),
        ("convert", false),
    ] {
        fs::write(&path, "d3 b4").unwrap();
        let mut command = flipsix(&command.split(' ').collect::<Vec<_>>());
        let output = run_command(command.arg(&path).args(["-o", "game.txt"]).current_dir(&folder), "");
        let is_kept = fs::read(&path).unwrap() == b"d3 b4";
        assert_eq!((!output.status.success(), is_kept), (is_refused, is_refused), "{command:?}");
    }
}

#[test]
#[cfg(unix)]
fn a_fifo_is_compared_with_the_output_without_being_opened() {
    let folder = tempfile::tempdir().unwrap();
    let (fifo, output) = (folder.path().join("games"), folder.path().join("out.txt"));
    assert!(std::process::Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    let mut command = flipsix(&["convert"]);
    command.arg(&fifo).arg("-o").arg(&output);
    // The FIFO is written only once, so flipsix would hang if it opened the FIFO a second time.
    std::thread::spawn(move || fs::write(fifo, "f5d6c3\n"));
    assert!(run_command(&mut command, "").status.success());
    assert_eq!(fs::read_to_string(output).unwrap(), "f5d6c3\n");
}

#[test]
#[cfg(unix)]
fn hard_links_are_read_once_among_more_inputs_than_descriptors() {
    let folder = tempfile::tempdir().unwrap();
    for number in 0..100 {
        let path = folder.path().join(format!("{number}.sgf"));
        fs::write(&path, "(;GM[2]SZ[4]PB[Ann];B[b1])").unwrap();
        fs::hard_link(&path, folder.path().join(format!("link{number}.sgf"))).unwrap();
    }
    let script = r#"ulimit -n 32 && exec "$0" report *.sgf --player Ann --jobs 1 --hash 1 --depth 1 --exact 0"#;
    let mut shell = std::process::Command::new("sh");
    let output = run_command(shell.args(["-c", script, crate::common::FLIPSIX]).current_dir(&folder), "");
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && stderr.contains(": 100 of 100"), "{stderr}");
}

#[test]
fn solve_keeps_the_order_and_checks_scores() {
    let input = format!("{START_4X4} B1:-10;\n{START_4X4} B1:+2;\nXX-- X\n{}\n", WIPEOUT.replace(' ', ""))
        + &format!("{START_4X4}\n").repeat(40);
    let (status, stdout, stderr) = run_line("solve - --json --jobs 3 --hash 1", &input);
    let lines = json_lines(&stdout);
    assert_eq!(
        lines.iter().map(|line| line["position"].as_u64().unwrap()).collect::<Vec<_>>(),
        (1..=43).collect::<Vec<_>>()
    );
    assert_eq!((status, &lines[0]["check"], &lines[1]["check"]), (1, &"ok".into(), &"failed".into()));
    assert_eq!((&lines[2]["score"], &lines[2]["move"]), (&(-64).into(), &Value::Null));
    assert!(lines[3..].iter().all(|line| line["score"] == -10 && line["check"].is_null()));
    assert!(stderr.starts_with("flipsix: stdin: position 2: the score is -10, but the file expects +2\n"), "{stderr}");
}

#[test]
fn a_game_that_stops_before_the_cut_does_not_hold_up_the_rest() {
    // The cut is where `--empties` or `--move` starts solving. The first game stops short of it. The second reaches it
    // or is over, so its score does not depend on the default time limit.
    for (cut, second, score) in [("--empties 12", START_4X4, -10), ("--move 40", &WIPEOUT.replace(' ', ""), -64)] {
        let command = format!("solve - --json --jobs 1 --hash 1 {cut}");
        let lines = json_lines(&stdout_of_line(&command, &format!("f5d6c3\n\n{second}")));
        assert_eq!((&lines[0]["result"], &lines[1]["score"]), (&"unknown".into(), &score.into()));
    }
}

#[test]
fn shards_split_the_positions() {
    let input = format!("{START_4X4}\n").repeat(5);
    let numbers = |shard| {
        json_lines(&stdout_of_line(&format!("solve - --json --shard {shard}"), &input))
            .iter()
            .map(|line| line["position"].to_string())
            .collect::<String>()
    };
    assert_eq!([numbers("1/2"), numbers("2/2")], ["135", "24"]);
    assert_eq!(run_line("solve - --shard 2/2", "nothing").0, 1);
}

#[test]
fn solve_answers_each_line_as_it_comes() {
    let mut solver = EngineProcess::start(&["solve", "-"]);
    for number in 1..=2 {
        solver.send(START_4X4);
        assert!(solver.line().starts_with(&format!("position={number} score=-10 move=")));
    }
}

#[test]
fn solve_proves_connect6_wins_and_reports_what_it_did_not_solve() {
    let lines =
        stdout_of_line("solve - --movetime 0 --nodes 5000", "J9 A0 A2 J10 J11 A4 A6 J12 S18 A8 A10\nJ9 K8 I8\nf5d6c3");
    let lines: Vec<_> = lines.lines().collect();
    assert!(lines[0].starts_with("position=1 result=win turns=1 move=J"), "{lines:?}");
    assert!(lines[1..].iter().all(|line| line.contains("result=unknown")) && lines.len() == 3, "{lines:?}");
}

#[test]
fn solve_counts_a_proved_connect6_loss_and_a_proved_draw() {
    let lost = "J9 A0 A2 J10 J11 A4 A6 J12 K9 S0 S2 L9 M9";
    let (status, stdout, stderr) = run_line("solve - --movetime 0 --nodes 5000", lost);
    assert!(status == 0 && stdout.starts_with("position=1 result=loss loses_in=1 move="), "{stdout}");
    assert!(stderr.contains("solved 1 of 1"), "{stderr}");
    let row = json_lines(&stdout_of_line("solve - --json --movetime 0 --nodes 5000", lost)).swap_remove(0);
    assert_eq!((&row["result"], &row["loses_in"]), (&"loss".into(), &1.into()));
    let reply = EngineProcess::start(&["--movetime", "0", "--nodes", "5000"])
        .ask_all(&format!("newgame connect6; play {lost}; solve"));
    assert!(reply.contains(" loses_in=1 move=") && reply.contains(" pv="), "{reply}");

    let problem = serde_json::json!({"stones": lost.split(' ').collect::<Vec<_>>(), "turns": 2}).to_string();
    let (status, stdout, stderr) = run_line("solve - --movetime 0 --nodes 5000", &problem);
    assert!(status == 1 && stdout.contains("result=loss") && stdout.ends_with("check=failed\n"), "{stdout}{stderr}");
    assert!(stderr.contains("expects a forced win, but the side to move loses in 1"), "{stderr}");

    let (_, stdout, stderr) =
        run_line("solve - --game connect6 --movetime 0", "XXOOXXOOXXOOXXOOXXOOXXOOXXOOXXOOXXO- O");
    assert!(
        stdout.starts_with("position=1 result=draw move=F5") && stderr.contains("solved 1 of 1"),
        "{stdout}{stderr}"
    );
}

#[test]
fn a_diagram_shows_discs_numbers_and_the_last_move() {
    let count = |command, part| stdout_of_line(command, "f5d6c3").matches(part).count();
    assert_eq!([count("diagram -", "#flipsix-black"), count("diagram -", "#flipsix-white")], [5, 2]);
    assert_eq!(
        [count("diagram - --as-played", "#flipsix-black"), count("diagram - --move 0", "#flipsix-black")],
        [4, 2]
    );
    let numbers = ["diagram -", "diagram - --numbers 1", "diagram - --numbers none"]
        .map(|command| count(command, "font-size=\"17\""));
    assert_eq!(numbers, [3, 1, 0]);
    assert_eq!(count("diagram -", "class=\"last\" cx=\"100\" cy=\"100\""), 1);
}

#[test]
fn a_diagram_marks_the_six_and_keeps_names_as_text() {
    let svg =
        stdout_of_line("diagram -", "(;PB[<script>&\"];B[j10];W[a1a3];B[j11j12];W[a5a7];B[j13j14];W[a9a11];B[j15])");
    assert!(svg.contains("class=\"six\" d=\"M380 180L380 380\"") && svg.contains(">Black wins<"), "{svg}");
    assert!(svg.contains("&lt;script&gt;&amp;&quot; (Black)") && !svg.contains("<script"));
}

#[test]
fn a_png_draws_letters_that_its_font_lacks_as_question_marks() {
    let [chinese, marks, other] = ["五子", "??", "Пё"]
        .map(|caption| run(&["diagram", "-", "--to", "png", "--size", "4", "--caption", caption], "b1"));
    assert!(chinese.stdout == marks.stdout && marks.stdout != other.stdout);
    assert!(String::from_utf8_lossy(&chinese.stderr).contains("font lacks some letters"));
    assert!(marks.stderr.is_empty() && other.stderr.is_empty());
}

#[test]
fn a_closed_output_ends_a_batch_quietly() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "d3b4a3").unwrap();
    for arguments in [&["convert", "--to", "sgf"][..], &["solve"], &["diagram"], &["review"]] {
        let (_, writer) = std::io::pipe().unwrap();
        let output = flipsix(arguments).arg(file.path()).stdout(writer).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{arguments:?}");
    }
}
