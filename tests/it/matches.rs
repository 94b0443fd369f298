//! `flipsix match`, between real processes.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::{Output, Stdio};

use serde_json::{Value, json};

use crate::common::{flipsix, run};
use crate::engines::{eventually, flipsix_engine};

fn arguments<'a>(engines: [&'a str; 2], options: &'a str, file: &'a Path) -> Vec<&'a str> {
    let fixed = ["match", engines[0], engines[1], "--json", "--results", file.to_str().unwrap()];
    fixed.into_iter().chain(options.split_whitespace()).collect()
}

#[track_caller]
pub fn report_of(output: &Output) -> Value {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

pub fn games_in(file: &Path) -> Vec<Value> {
    fs::read_to_string(file).unwrap().lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Plays a match, and returns its JSON report and the games in its results file.
#[track_caller]
pub fn play(engines: [&str; 2], options: &str) -> (Value, Vec<Value>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    (report_of(&run(&arguments(engines, options, file.path()), "")), games_in(file.path()))
}

/// Each game's number, opening, moves and winner, sorted by number: the parts that do not depend on timing.
pub fn moves_of(mut games: Vec<Value>) -> Vec<Value> {
    games.sort_by_key(|game| game["number"].as_u64());
    games.iter().map(|game| json!([game["number"], game["opening"], game["moves"], game["winner"]])).collect()
}

/// Runs flipsix, checks that it fails with one line on stderr, and returns that line.
#[track_caller]
pub fn error_of(arguments: &[&str]) -> String {
    let output = run(arguments, "");
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && output.stdout.is_empty() && error.lines().count() == 1, "{error}");
    error
}

#[test]
fn every_protocol_plays_the_same_games_as_the_native_one() {
    let engine = flipsix_engine("--hash 1 --book off --seed 1");
    let connectmore = format!("connectmore:{engine} --protocol connectmore --size 9");
    for (options, other) in [
        ("--size 6 -n 6", format!("gtp:{engine}")),
        ("--size 6 -n 6", format!("nboard:{engine}")),
        ("--size 10 -n 2", format!("gtp:{engine}")),
        ("--game connect6 --size 9 -n 2 --plies 0", connectmore),
        ("--game connect6 --size 26 -n 2", format!("gtp:{engine}")),
    ] {
        let options = format!("{options} --depth 1 -1 level=random --each restart=on");
        let [native, foreign] = [&engine, &other].map(|second| play([&engine, second], &options).1);
        assert!(foreign.iter().all(|game| game["forfeit"].is_null()), "{other}: {foreign:?}");
        assert_eq!(moves_of(foreign), moves_of(native), "{other}");
    }
}

#[test]
fn the_report_agrees_with_a_replay_of_the_games() {
    let engine = flipsix_engine("--hash 1");
    let (report, games) = play([&engine, &engine], "--size 6 -n 20 --each level=random");
    let (mut wins, mut discs) = (0, 0);
    for game in &games {
        let moves = format!("{} {}", game["opening"].as_str().unwrap(), game["moves"].as_str().unwrap());
        let replies = crate::common::replies(&["--size", "6"], format!("play {moves}\nfinal_score\n"));
        let black_lead: i64 = replies[1][2..].replace("B+", "").replace("W+", "-").parse().unwrap();
        let lead = if game["black"] == "first" { black_lead } else { -black_lead };
        assert_eq!(game["margin"], lead);
        assert_eq!(game["winner"], ["second", "draw", "first"][(lead.signum() + 1) as usize]);
        (wins, discs) = (wins + i32::from(lead > 0), discs + lead);
    }
    assert!(
        games.chunks(2).all(|pair| pair[0]["opening"] == pair[1]["opening"] && pair[0]["black"] != pair[1]["black"])
    );
    assert_eq!([&report["games"], &report["wins"]], [20, wins]);
    assert_eq!(report["margin"]["value"], discs as f64 / 20.0);
    assert_eq!(report["first"]["cpu"].is_number(), cfg!(any(target_os = "linux", windows)));
}

#[test]
fn one_pair_gives_an_unbounded_interval_for_the_discs() {
    let engine = flipsix_engine("--hash 1");
    let margin = &play([&engine, &engine], "--size 4 -n 2 --each level=random").0["margin"];
    assert!(margin["value"].is_number() && margin["low"].is_null() && margin["high"].is_null(), "{margin}");
}

#[test]
fn shards_and_jobs_play_the_same_games_as_one_run() {
    let (engine, directory) = (flipsix_engine("--hash 1"), tempfile::tempdir().unwrap());
    let options = "-n 12 --nodes 300 -2 level=random";
    let (report, whole) = play([&engine, &engine], options);
    assert_eq!(moves_of(play([&engine, &engine], &format!("{options} --jobs 3")).1), moves_of(whole.clone()));
    let files = ["1", "2"].map(|part| {
        let file = directory.path().join(part);
        assert_eq!(
            report_of(&run(&arguments([&engine, &engine], &format!("{options} --shard {part}/2"), &file), ""))["games"],
            6
        );
        file
    });
    assert_eq!(moves_of([games_in(&files[0]), games_in(&files[1])].concat()), moves_of(whole));
    let [one, two] = files.each_ref().map(|file| file.to_str().unwrap());
    let merged = report_of(&run(&["match", "--json", "--report", two, one, two], ""));
    for key in ["games", "pairs", "elo", "margin"] {
        assert_eq!(merged[key], report[key]);
    }
}

#[test]
fn a_killed_match_loses_and_repeats_no_game() {
    let (engine, file) = (flipsix_engine("--hash 1"), tempfile::NamedTempFile::new().unwrap());
    let options = "--size 6 --each level=random --jobs 2 -n";
    let endless = format!("{options} 100000");
    let mut kept = Vec::new();
    for round in 1..=3 {
        let mut runner =
            flipsix(&arguments([&engine, &engine], &endless, file.path())).stdout(Stdio::null()).spawn().unwrap();
        eventually(|| fs::metadata(&file).unwrap().len() > kept.len() as u64 + 1000 * round);
        runner.kill().unwrap();
        runner.wait().unwrap();
        let now = fs::read(&file).unwrap();
        assert!(now.starts_with(&kept));
        kept = now[..=now.iter().rposition(|&byte| byte == b'\n').unwrap()].to_vec();
        fs::write(&file, [&kept[..], br#"{"number":99,"bla"#].concat()).unwrap();
    }
    let total = 2 * (kept.iter().filter(|&&byte| byte == b'\n').count() + 4);
    let options = format!("{options} {total}");
    assert_eq!(report_of(&run(&arguments([&engine, &engine], &options, file.path()), ""))["games"], total);
    assert!(fs::read(&file).unwrap().starts_with(&kept));
    assert_eq!(moves_of(games_in(file.path())), moves_of(play([&engine, &engine], &options).1));
}

#[cfg(unix)]
#[test]
fn resuming_with_a_rebuilt_engine_gets_a_warning() {
    let directory = tempfile::tempdir().unwrap();
    let (link, file) = (directory.path().join("new"), directory.path().join("results"));
    let engine = format!("{} --protocol native", shell_words::quote(link.to_str().unwrap()));
    let warnings = |build: &str| {
        fs::remove_file(&link).ok();
        std::os::unix::fs::symlink(build, &link).unwrap();
        let output = run(&arguments([&engine, &flipsix_engine("")], "--size 4 -n 2 --each level=random", &file), "");
        assert_eq!(report_of(&output)["games"], 2);
        String::from_utf8(output.stderr).unwrap()
    };
    let [one, other] = [crate::common::FLIPSIX, env!("CARGO_BIN_EXE_flipsix-connectmore")];
    assert_eq!([warnings(one), warnings(one)], ["", ""]);
    assert!(warnings(other).contains("has games by another build of new,"));
    let results = fs::read_to_string(&file).unwrap();
    fs::write(&file, results.replace("programs", "unknown")).unwrap();
    assert_eq!(warnings(other), "");
    fs::write(&file, results.lines().next().unwrap()).unwrap();
    assert_eq!([warnings(other), warnings(other)], ["", ""]);
}

#[test]
fn the_sprt_stops_early_and_stays_stopped() {
    let (engine, file) = (flipsix_engine("--hash 1"), tempfile::NamedTempFile::new().unwrap());
    for (weaker, verdict) in [("-2", "H1"), ("-1", "H0")] {
        fs::write(&file, "").unwrap();
        let options = format!("--size 6 --depth 3 {weaker} level=random --sprt -50,50 -n 1000");
        let report = report_of(&run(&arguments([&engine, &engine], &options, file.path()), ""));
        assert!(report["sprt"]["accepted"] == verdict && report["games"].as_u64() < Some(200), "{report}");
        assert_eq!(report_of(&run(&arguments([&engine, &engine], &options, file.path()), "")), report);
    }
}

#[test]
fn openings_come_from_a_file_and_repeats_are_pointed_out() {
    let (engine, list) = (flipsix_engine("--hash 1"), tempfile::NamedTempFile::new().unwrap());
    fs::write(&list, "# two lines\r\nf5d6c3\r\n\r\n4c 3c # diagonal\n").unwrap();
    let options = format!("-n 6 --each level=greedy --openings {}", list.path().display());
    let (report, games) = play([&engine, &engine], &options);
    let mut openings: Vec<_> = games[..4].iter().map(|game| game["opening"].as_str().unwrap()).collect();
    openings.sort_unstable();
    assert_eq!(openings, ["4c 3c", "4c 3c", "5f 6d 3c", "5f 6d 3c"]);
    assert_eq!(
        report["repeated_pairs"],
        usize::from(games[..2].iter().zip(&games[4..]).all(|(a, b)| a["moves"] == b["moves"]))
    );
    fs::write(&list, "f5d6\nf5a1\n").unwrap();
    let error = error_of(&["match", &engine, &engine, "--openings", list.path().to_str().unwrap()]);
    assert!(error.contains(r#":2: "a1" flips no disc"#), "{error}");
}

#[test]
fn openings_are_read_however_they_were_saved() {
    let (engine, list) = (flipsix_engine("--hash 1"), tempfile::NamedTempFile::new().unwrap());
    let utf16: Vec<u8> = "\u{feff}f5d6\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [&utf16[..], b"# old Mac\rf5d6\r", b"\xef\xbb\xbff5d6", b"f5d6 # Ren\xe9\n"] {
        fs::write(&list, bytes).unwrap();
        let options = format!("-n 2 --each level=greedy --openings {}", list.path().display());
        assert_eq!(play([&engine, &engine], &options).1[0]["opening"], "5f 6d");
    }
}

#[test]
fn an_engine_on_a_clock_forfeits_no_game() {
    let engine = flipsix_engine("--hash 1");
    let (report, _) = play([&engine, &engine], "-n 2 -1 clock=0.3+0.001 -2 level=random --margin 30000");
    assert_eq!([&report["games"], &report["first"]["forfeits"]], [&json!(2), &json!({})], "{report}");
}

#[test]
fn a_usage_error_is_one_line_and_changes_no_file() {
    let (engine, directory) = (flipsix_engine("--hash 1"), tempfile::tempdir().unwrap());
    let file = directory.path().join("results");
    for (second, options, wanted) in [
        ("./no-such-engine", "", "cannot start \"./no-such-engine\""),
        ("Cargo.toml", "", "not on the PATH; write ./Cargo.toml"),
        ("'unclosed", "", "missing closing quote"),
        (&flipsix_engine("--no-such-flag"), "", "--no-such-flag"),
        (&engine, "-2 colour=blue", "refused \"set colour blue\""),
        (&engine, "-2 depth=deep", "bad setting \"depth=deep\""),
        (&engine, "-1 dir=no-such-place", "no such directory"),
        (&engine, "--size 7", "even sizes"),
        (&engine, "-n 3", "must be even"),
        ("nboard:x", "--game connect6", "cannot play connect6"),
        ("sau:x", "--game connect6 --plies 3", "cannot be given an opening"),
        ("sau:x", "--game connect6 -2 hash=1", "has no options"),
        ("botzone:x", "-2 hash=1", "has no options but"),
        (&format!("botzone:{}", flipsix_engine("--no-such-flag")), "", "--no-such-flag"),
        (&engine, "--entrant 3:depth=1", "numbered 1 to 2"),
    ] {
        let error = error_of(&arguments([&engine, second], options, &file));
        assert!(error.contains(wanted) && !file.exists(), "{error}");
    }
    report_of(&run(&arguments([&engine, &engine], "-n 2 --depth 1", &file), ""));
    let results = fs::read_to_string(&file).unwrap();
    for (content, options, wanted) in [
        (results.clone(), "--depth 2", "its first.depth is 1, not 2"),
        (results.replace("\"number\":1", "oops"), "--depth 1", "line 2: it is not JSON"),
        (results.replace("match\":1", "match\":3"), "--depth 1", "version 3"),
        ("my notes".to_owned(), "--depth 1", "not a results file"),
    ] {
        fs::write(&file, &content).unwrap();
        let error = error_of(&arguments([&engine, &engine], options, &file));
        assert!(error.contains(wanted), "{error}");
        assert_eq!(fs::read_to_string(&file).unwrap(), content);
    }
}

#[cfg(unix)]
mod broken_engines {
    use super::*;
    use crate::engines::{faulty, signal_with_stubborn_engine};

    #[test]
    fn each_foul_loses_the_game_with_its_reason() {
        for (pattern, action, options, kind, reason) in [
            ("genmove*", "echo boom >&2; kill -s KILL $$", "", "crash", "SIGKILL)), saying \"boom\""),
            ("genmove*", "sleep 100", "--timeout 1.5", "hang", "no complete reply within 1.5 s"),
            ("genmove*", "sleep 100", "-2 clock=0.1", "time", "ran out of time"),
            ("genmove*", "yes thinking about it", "", "flood", "flooded its output"),
            ("genmove*", "cat /dev/zero", "", "flood", "flooded its output"),
            ("genmove*", r"printf '= 4d\n\n'", "", "illegal", "played 4d, which is occupied"),
            ("genmove*", r"printf '= pass\n\n'", "", "illegal", "played pass, which is not allowed"),
            ("genmove*", r"printf '= 4c 3c\n\n'", "--plies 0", "illegal", "played "),
            ("genmove*", r#"printf '= "<\033\377\n\n'"#, "", "illegal", "not a move"),
            ("genmove*", r"printf '= resign\n\n'", "", "resignation", "resigned"),
            ("play*", r"printf '? no\n\n'", "", "refusal", "with \"? no\""),
        ] {
            let options = format!("-n 2 -j 2 -1 level=greedy -2 level=greedy {options}");
            let (report, games) = play([&flipsix_engine("--hash 1"), &faulty(pattern, action)], &options);
            assert_eq!([&report["wins"], &report["second"]["forfeits"]], [&json!(2), &json!({kind: 2})], "{games:?}");
            assert!(games[0]["forfeit"]["reason"].as_str().unwrap().contains(reason), "{games:?}");
        }
    }

    #[test]
    fn a_crashed_engine_is_restarted_with_its_options() {
        let directory = tempfile::tempdir().unwrap();
        let once = faulty("genmove*", r#"mkdir crashed && exit; forward "$line""#);
        let options = "--size 4 -n 4 --each level=random";
        let games = play([&flipsix_engine(""), &once], &format!("{options} -2 dir={}", directory.path().display())).1;
        assert_eq!(games[0]["forfeit"]["kind"], "crash");
        assert_eq!(moves_of(games)[1..], moves_of(play([&flipsix_engine(""), &flipsix_engine("")], options).1)[1..]);
    }

    #[test]
    fn a_runner_that_was_suspended_blames_no_engine() {
        let directory = tempfile::tempdir().unwrap();
        let pause =
            r#"mkdir paused && { sleep 0.2; kill -s STOP $PPID; sleep 3; kill -s CONT $PPID; }; forward "$line""#;
        let options = format!("--size 4 -n 2 --each level=random --timeout 2.5 -2 dir={}", directory.path().display());
        let games = play([&flipsix_engine(""), &faulty("genmove*", pause)], &options).1;
        assert!(directory.path().join("paused").exists() && games[0]["forfeit"].is_null(), "{games:?}");
    }

    #[test]
    fn a_restart_that_the_system_refuses_ends_the_match_and_costs_no_game() {
        let directory = tempfile::tempdir().unwrap();
        let (home, file) = (directory.path().join("home"), directory.path().join("results"));
        fs::create_dir(&home).unwrap();
        let loses_its_directory = faulty("genmove*", r#"rmdir "$PWD"; exit"#);
        let options = format!("-1 level=random -2 dir={}", home.display());
        let output = run(&arguments([&flipsix_engine(""), &loses_its_directory], &options, &file), "");
        assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("cannot start"));
        assert_eq!(games_in(&file).len(), 1);
    }

    #[test]
    fn extra_output_on_stdout_or_stderr_is_no_foul() {
        let chatty = faulty("genmove*", r#"echo hello; echo; head -c 100000 /dev/zero >&2; forward "$line""#);
        let games = play([&flipsix_engine(""), &chatty], "--size 4 -n 2 --each level=random").1;
        assert!(games.iter().all(|game| game["forfeit"].is_null()), "{games:?}");
    }

    #[test]
    fn no_process_outlives_the_runner() {
        for (signal, code) in [("INT", Some(130)), ("TERM", Some(130)), ("KILL", None)] {
            let tool = |engine: &str| flipsix(&["match", engine, &flipsix_engine("--level greedy")]);
            assert_eq!(signal_with_stubborn_engine(signal, "genmove*", tool).code(), code);
        }
    }
}

#[test]
fn random_players_play_no_game_twice_from_one_opening() {
    let engine = flipsix_engine("--hash 1");
    let (report, games) = play([&engine, &engine], "-n 12 --plies 0 --each level=random");
    let distinct: HashSet<&str> = games.iter().map(|game| game["moves"].as_str().unwrap()).collect();
    assert_eq!(distinct.len(), 12);
    assert!(report["margin"]["low"].as_f64() < report["margin"]["high"].as_f64(), "{report}");
}

#[test]
fn pairs_with_equal_margins_give_an_interval_wider_than_0() {
    let engine = flipsix_engine("--hash 1");
    let margin = &play([&engine, &engine], "--size 4 -n 20 --plies 0 --depth 16").0["margin"];
    // All ten pairs have margin 0. By the Clopper-Pearson bound, another margin may still have a probability of
    // `1 - 0.025^(1/10)` = 0.3085. On 4×4 it is at most 16 discs, so the interval is ±16 × 0.3085 = ±4.94.
    let found = ["low", "value", "high"].map(|key| (100.0 * margin[key].as_f64().unwrap()).round());
    assert_eq!(found, [-494.0, 0.0, 494.0]);
}

#[test]
fn a_game_past_the_limit_is_refused_in_a_results_file() {
    let (engine, file) = (flipsix_engine("--hash 1"), tempfile::NamedTempFile::new().unwrap());
    report_of(&run(&arguments([&engine, &engine], "--size 4 -n 2 --depth 1", file.path()), ""));
    let text = fs::read_to_string(&file).unwrap();
    fs::write(&file, text.replace("\"number\":2,", "\"number\":10000002,")).unwrap();
    let error = error_of(&["match", "--report", file.path().to_str().unwrap()]);
    assert!(error.contains("line 3: game 10000002 is over the limit of 10000000 games"), "{error}");
}
