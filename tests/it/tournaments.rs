//! `flipsix match` with three or more engines, and its games as records.

mod cpu_ratio;
mod openings;
mod protocols;

use std::fs;
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::{flipsix, replies, run, stdout_of};
use crate::engines::{eventually, flipsix_engine};
use crate::matches::{error_of, games_in, moves_of, play, report_of};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engines/results");

/// The arguments of a tournament of three engines, of which the second is the strongest and the first the weakest.
fn arguments(options: &str, file: &Path) -> Vec<String> {
    let options = format!("--json --size 6 -1 level=random -2 depth=6 --entrant 3:depth=1 {options}");
    let engines = [(); 3].map(|()| flipsix_engine("--hash 1 --book off"));
    let fixed = ["match", "--results", file.to_str().unwrap()].map(String::from);
    fixed.into_iter().chain(engines).chain(options.split_whitespace().map(String::from)).collect()
}

fn as_strs(arguments: &[String]) -> Vec<&str> {
    arguments.iter().map(String::as_str).collect()
}

#[track_caller]
fn tournament(options: &str, file: &Path) -> Value {
    report_of(&run(&as_strs(&arguments(options, file)), ""))
}

fn without_timings(mut report: Value) -> Value {
    for row in report["standings"].as_array_mut().unwrap() {
        row.as_object_mut().unwrap().retain(|key, _| !["cpu", "thinking", "longest_turn"].contains(&key.as_str()));
    }
    report
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn a_round_robin_ranks_the_engines_and_agrees_with_its_games() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (report, games) = (tournament("-n 10", file.path()), games_in(file.path()));
    assert_eq!(column(&report["standings"], "entrant"), json!([2, 3, 1]));
    assert_eq!(column(&report["pairings"], "entrants"), json!([[1, 2], [1, 3], [2, 3]]));
    assert!(
        games.len() == 30 && games.chunks(6).all(|round| round.iter().all(|it| it["opening"] == round[0]["opening"]))
    );
    let mut sum = 0.0;
    for row in report["standings"].as_array().unwrap() {
        let side = |game: &Value| ["first", "second"].iter().position(|side| game["winner"] == *side);
        let wins = games.iter().filter(|game| side(game).is_some_and(|side| game["entrants"][side] == row["entrant"]));
        assert_eq!([&row["games"], &row["wins"]], [20, wins.count()]);
        let [low, value, high] = ["low", "value", "high"].map(|key| row["elo"][key].as_f64().unwrap());
        assert!(low < value && value < high);
        sum += value;
    }
    assert!(sum.abs() < 1e-6);
}

#[test]
fn in_a_gauntlet_only_the_first_engine_meets_the_others() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let report = tournament("-n 2 --gauntlet", file.path());
    assert_eq!(column(&report["pairings"], "entrants"), json!([[1, 2], [1, 3]]));
    for (options, wanted) in [
        ("-n 2", "its gauntlet is true, not false"),
        ("-n 2 --gauntlet -e 3:depth=2", "its entrants.3.depth is 1, not 2"),
        ("--sprt 0,10", "--sprt compares two engines"),
        ("-n 4000000", "over the limit"),
    ] {
        let error = error_of(&as_strs(&arguments(options, file.path())));
        assert!(error.contains(wanted), "{error}");
    }
}

#[test]
fn a_tournament_that_is_killed_sharded_or_played_side_by_side_gives_the_same_table() {
    let directory = tempfile::tempdir().unwrap();
    let [whole, killed, one, two] = ["whole", "killed", "1", "2"].map(|name| directory.path().join(name));
    let mut runner = flipsix(&as_strs(&arguments("-n 1000 -j 2", &killed))).stdout(Stdio::null()).spawn().unwrap();
    let lines = || fs::read_to_string(&killed).map_or(0, |text| text.lines().count());
    eventually(|| lines() > 7);
    runner.kill().unwrap();
    runner.wait().unwrap();
    let games = format!("-n {}", 2 * (lines() / 6 + 2));
    let wanted = without_timings(tournament(&games, &whole));
    assert_eq!(without_timings(tournament(&games, &killed)), wanted);
    assert_eq!(moves_of(games_in(&killed)), moves_of(games_in(&whole)));
    tournament(&format!("{games} --shard 1/2"), &one);
    tournament(&format!("{games} --shard 2/2"), &two);
    let merged = run(&["match", "--json", "--report", two.to_str().unwrap(), one.to_str().unwrap()], "");
    assert_eq!(without_timings(report_of(&merged)), wanted);
}

#[test]
fn a_file_of_each_version_gives_its_report_and_its_games() {
    for (version, wanted, games) in
        [(1, include_str!("../engines/results/1.txt"), 3), (2, include_str!("../engines/results/2.txt"), 12)]
    {
        let file = format!("{SAMPLES}/{version}.jsonl");
        assert_eq!(stdout_of(&["match", "--report", &file], ""), wanted);
        assert_eq!(stdout_of(&["convert", &file, "--to", "transcript"], "").lines().count(), games);
    }
}

#[test]
fn a_file_of_version_1_is_resumed() {
    let directory = tempfile::tempdir().unwrap();
    let old = fs::read_to_string(format!("{SAMPLES}/1.jsonl")).unwrap();
    fs::write(directory.path().join("results"), &old).unwrap();
    fs::write(directory.path().join("openings"), "2a 1a # corner\n1b\n").unwrap();
    let options =
        "match flipsix flipsix --size 4 -n 6 --each level=greedy --openings openings --results results --json";
    let mut command = flipsix(&options.split(' ').collect::<Vec<_>>());
    command.current_dir(&directory).env("PATH", Path::new(crate::common::FLIPSIX).parent().unwrap());
    assert_eq!(report_of(&crate::common::run_command(&mut command, ""))["games"], 6);
    assert!(fs::read_to_string(directory.path().join("results")).unwrap().starts_with(&old));
}

#[test]
fn a_results_file_is_read_as_records() {
    let (engine, file) = (flipsix_engine("--hash 1"), tempfile::NamedTempFile::new().unwrap());
    let path = file.path().to_str().unwrap();
    for game in ["reversi", "connect6"] {
        fs::write(path, "").unwrap();
        let options = ["--game", game, "--size", "8", "-n", "2", "--depth", "1", "-1", "name=Ann", "-2", "name=Bob"];
        stdout_of(&[&["match", &engine, &engine, "--results", path], &options[..]].concat(), "");
        let played = &games_in(file.path())[1];
        let moves = format!("{} {}", played["opening"].as_str().unwrap(), played["moves"].as_str().unwrap());
        let loaded = replies(&[], format!("newgame reversi\nload {path} 2\nprintsgf\n"));
        let replayed = replies(&[], format!("newgame {game} 8\nplay {moves}\nshowboard\n"));
        assert!(loaded[2].contains("PB[Bob]") && loaded[2].contains("PW[Ann]"), "{loaded:?}");
        assert_eq!(replies(&[], format!("newgame reversi\nload {path} 2\nshowboard\n"))[2], replayed[2]);
        assert!(stdout_of(&["review", path, "--index", "1", "--depth", "1"], "").contains("Ann"));
    }
}

#[test]
fn a_record_keeps_a_forfeit_and_a_bad_line_spoils_no_other() {
    let sample = fs::read_to_string(format!("{SAMPLES}/1.jsonl")).unwrap();
    let mut lines: Vec<String> = sample.lines().map(String::from).collect();
    let mut game: Value = serde_json::from_str(&lines[2]).unwrap();
    (game["moves"], game["winner"]) = (json!(""), json!("first"));
    game["forfeit"] = json!({"kind": "time", "reason": "ran out of time"});
    (lines[1], lines[2]) = (lines[1].replace(r#""moves":""#, r#""moves":"9z "#), game.to_string());
    let output = run(&["convert", "-", "--to", "sgf", "--index", "2"], lines.join("\r\n"));
    let sgf = String::from_utf8(output.stdout).unwrap();
    assert!(sgf.contains("RE[W+T") && sgf.contains("Black ran out of time"), "{sgf}");
    let error = String::from_utf8(run(&["convert", "-", "--to", "sgf"], lines.join("\n")).stderr).unwrap();
    assert!(error.contains("game 1, line 2: ") && error.contains("\"9z\", is off the board"), "{error}");
}

#[test]
fn a_report_prints_no_control_character_and_refuses_the_flags_for_playing() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    let sample = fs::read_to_string(format!("{SAMPLES}/2.jsonl")).unwrap();
    fs::write(path, sample.replace(r#""name":""#, r#""name":"\u001b[2J\u009b\n"#)).unwrap();
    for format in [&[][..], &["--json"]] {
        let report = stdout_of(&[&["match", "--report", path], format].concat(), "");
        assert!(report.contains("[2J") && !report.contains(['\x1b', '\u{9b}']), "{report:?}");
    }
    for flag in ["--depth=2", "--game=connect6", "--jobs=2", "--gauntlet", "--cpu-ratio=1", "--seed=3", "-1=a=b"] {
        assert_eq!(run(&["match", flag, "--report", path], "").status.code(), Some(2), "{flag}");
    }
}

#[cfg(unix)]
#[test]
fn a_hang_up_ends_a_match_unless_it_runs_under_nohup() {
    let hanging_up = crate::engines::faulty("genmove*", r#"kill -s HUP $PPID; sleep 0.1; forward "$line""#);
    let options = ["match", &flipsix_engine(""), &hanging_up, "--size", "4", "-n", "2", "--each", "level=greedy"];
    let mut nohup = std::process::Command::new("nohup");
    assert_eq!(crate::common::run_command(nohup.arg(crate::common::FLIPSIX).args(options), "").status.code(), Some(0));
    let mut plain = flipsix(&options);
    // SAFETY: `signal` may be called between `fork` and `exec`. It restores SIGHUP's default action, in case the tests
    // themselves run under nohup.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(&mut plain, || Ok(_ = libc::signal(libc::SIGHUP, libc::SIG_DFL)))
    };
    assert_eq!(crate::common::run_command(&mut plain, "").status.code(), Some(130));
}
