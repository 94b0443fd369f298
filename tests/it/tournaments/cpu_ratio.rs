//! `--cpu-ratio`. The CPU times that decide these tests are written into results files, not measured.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{SAMPLES, error_of, report_of};
use crate::common::{run, stdout_of};
use crate::engines::flipsix_engine;

/// Replaces the `movetime` and the CPU seconds of every game in a results file.
fn rewrite_games(file: &Path, movetime: u32, cpu: [f64; 2]) {
    let rewrite = |line: &str| {
        let mut game: Value = serde_json::from_str(line).unwrap();
        (game["movetime"], game["cpu"]) = (json!(movetime), json!(cpu));
        format!("{game}\n")
    };
    let text = fs::read_to_string(file).unwrap();
    let (header, games) = text.split_once('\n').unwrap();
    fs::write(file, format!("{header}\n{}", games.lines().map(rewrite).collect::<String>())).unwrap();
}

#[test]
fn the_report_gives_the_ratio_reached_and_flags_a_miss() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (path, sample) = (file.path().to_str().unwrap(), format!("{SAMPLES}/1.jsonl"));
    assert_eq!(report_of(&run(&["match", "--json", "--report", &sample], ""))["cpu_ratio"], Value::Null);
    let steered = fs::read_to_string(sample).unwrap().replacen(r#""seed":1,"#, r#""seed":1,"cpu_ratio":0.25,"#, 1);
    fs::write(path, steered).unwrap();
    for (cpu, reached, missed, line) in [
        ([1.0, 4.0], Some(0.25), false, "0.250  within 5% of the target of 0.25, at a mean movetime of 7.0 ms"),
        ([1.5, 4.0], Some(0.375), true, "0.375  MISSED: 50.0% over the target of 0.25, at a mean movetime of 7.0 ms"),
        ([0.5, 4.0], Some(0.125), true, "0.125  MISSED: 50.0% under the target of 0.25, at a mean movetime of 7.0 ms"),
        ([1.0, 0.0], None, true, "unknown  MISSED: the second engine used no measurable CPU time"),
    ] {
        rewrite_games(file.path(), 7, cpu);
        let wanted = json!({"target": 0.25, "reached": reached, "missed": missed, "mean_movetime": 7.0});
        assert_eq!(report_of(&run(&["match", "--json", "--report", path], ""))["cpu_ratio"], wanted);
        let text = stdout_of(&["match", "--report", path], "");
        assert!(text.contains(&format!("\nCPU ratio {line}\n")), "{text}");
    }
}

#[test]
fn a_match_that_cannot_be_steered_is_refused() {
    let engine = flipsix_engine("--hash 1");
    let nboard = format!("nboard:{engine}");
    let (no_movetime, is_measured) = ("cannot be told one in milliseconds", cfg!(any(target_os = "linux", windows)));
    for (arguments, wanted) in [
        (&[&*engine, &engine, &engine][..], "--cpu-ratio compares two engines, not 3"),
        (&[&engine, &engine, "--clock", "10"], "cannot be used with a clock"),
        (&[&engine, &engine, "-1", "clock=10"], "cannot be used with a clock"),
        (&[&engine, &engine, "-2", "clock=10"], "cannot be used with a clock"),
        (&[&nboard, &engine], if is_measured { no_movetime } else { "needs the CPU time of" }),
    ] {
        let error = error_of(&[&["match", "--cpu-ratio", "1"], arguments].concat());
        assert!(error.contains(wanted), "{error}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_resumed_match_steers_by_the_games_in_its_file() {
    use super::games_in;

    let directory = tempfile::tempdir().unwrap();
    let [file, log] = ["results", "log"].map(|name| directory.path().join(name));
    let first = crate::engines::faulty("set?[dm]*", &format!(r#"echo "$line" >>'{}'; forward "$line""#, log.display()));
    let second = flipsix_engine("--hash 1");
    let fixed = ["match", &first, &second, "--size=4", "--depth=2", "--json", "--results", file.to_str().unwrap()];
    let play = |options: &[&str]| report_of(&run(&[&fixed, options].concat(), ""));

    assert_eq!(play(&["--cpu-ratio=0.5", "-n2", "--jobs=2"])["cpu_ratio"]["target"], 0.5);
    assert!(games_in(&file).iter().any(|game| game["movetime"] == 10));

    // The second engine used 4 s a game, so at ratio 0.5 the first should have used 2 s, but it used 1 s. The deficit
    // of 2 s over two games is spread over the next 8, so the next game should take 2.25 s. A movetime of 100 ms gave 1
    // s a game, so that needs 225 ms.
    rewrite_games(&file, 100, [1.0, 4.0]);
    fs::write(&log, "").unwrap();
    assert_eq!(play(&["--cpu-ratio=0.5", "-n4"])["games"], 4);
    assert_eq!(games_in(&file)[2]["movetime"], 225);
    let sent = fs::read_to_string(&log).unwrap();
    assert!(sent.starts_with("set depth 0\n") && sent.contains("set movetime 225\n"), "{sent}");

    let other_ratio = error_of(&[&fixed[..], &["--cpu-ratio=2"]].concat());
    assert!(other_ratio.contains("its cpu_ratio is 0.5, not 2.0"), "{other_ratio}");
    // These arguments give the same engines and limits as the results file has, and lack only `--cpu-ratio`.
    let same_limits = ["match", &first, &second, "--size=4", "-1=movetime=10", "-2=depth=2", "--results", fixed[7]];
    let no_ratio = error_of(&same_limits);
    assert!(no_ratio.contains("its cpu_ratio is 0.5, not null"), "{no_ratio}");
}
