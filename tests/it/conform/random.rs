//! `conform --random`, against an engine with rules of its own and planted bugs.

use super::conform_file;
use crate::common::{flipsix, run};
use crate::engines::{flipsix_engine, student};

/// Returns the exit code and stdout. The run as a whole has no deadline, since it reads tens of thousands of replies.
fn random(engine: &str, options: &str) -> (i32, String) {
    let output = flipsix(&["conform", engine, "--timeout", "60"]).args(options.split_whitespace()).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

/// Asserts that the planted `bug` is found, and that the printed suite fails with the bug and passes without it.
/// Returns that suite.
#[track_caller]
fn assert_bug_is_found(flags: &str, bug: &str, options: &str) -> String {
    let broken = student(&format!("{flags} --bug {bug}"));
    let (code, suite) = random(&broken, &format!("--random 200 --fail-fast {options}"));
    assert!(code == 1 && suite.contains("@case "), "{flags} {bug} was missed:\n{suite}");
    for (engine, wanted) in [(broken, 1), (student(flags), 0)] {
        let (code, report) = conform_file(&engine, "bug.suite", &suite, &["--timeout", "60"]);
        assert!(code == wanted && report.ends_with(" 0 skipped\n"), "{engine}:\n{suite}\n{report}");
    }
    suite
}

#[test]
fn correct_engines_pass() {
    let gogui = flipsix_engine("--hash 1 --protocol gogui");
    for engine in [
        student(""),
        student("--gtp --full"),
        flipsix_engine("--hash 1"),
        format!("gtp:{}", flipsix_engine("--hash 1")),
        gogui,
    ] {
        let (code, report) = random(&engine, "--random 4 --size 10");
        assert!(code == 0 && report.ends_with("# 2 passed, 0 failed, 0 skipped\n"), "{engine}: {report}");
    }
}

#[test]
fn planted_reversi_bugs_are_found_and_shrunk() {
    for (flags, bug, max_commands) in [
        ("", "no-up-right", 6),
        ("--gtp", "edge-closes", 8),
        ("", "flat-array", 10),
        ("--gtp --blind", "negative-index", 14),
        ("--blind", "last-row-stays", 12),
        ("", "overwrites", 8),
        ("--gtp", "free-corners", 6),
        ("", "free-pass", 2),
        ("", "pass-ends-game", 12),
        ("", "pass-after-end", 14),
        ("", "no-implied-pass", 12),
        ("", "no-written-pass", 12),
        ("--gtp", "genmove-never-passes", 14),
        ("", "refusal-loses-turn", 6),
        ("", "row-before-first", 3),
        ("--full", "score-one-short", 14),
        ("--gtp --full", "no-draw", 20),
    ] {
        let suite = assert_bug_is_found(flags, bug, "--game reversi");
        assert!(suite.matches("\n> ").count() <= max_commands, "{suite}");
    }
}

#[test]
fn coverage_guidance_finds_rare_reversi_bugs() {
    for (bug, size) in [
        ("longest-diagonal", 8),
        ("five-directions", 8),
        ("runs-to-nine", 12),
        ("start-on-14", 14),
        ("sixteen-flips", 14),
    ] {
        assert_bug_is_found("", bug, &format!("--game reversi --size {size}"));
    }
}

#[test]
fn planted_connect6_bugs_are_found_and_shrunk() {
    for (flags, bug, max_commands) in [
        ("", "exactly-six", 20),
        ("", "up-to-eight", 24),
        ("--gtp", "five-wins", 16),
        ("--blind", "ends-only", 16),
        ("--gtp --blind", "second-stone-only", 20),
        ("", "black-only", 16),
        ("--gtp", "no-rising-six", 20),
        ("", "last-column", 20),
        ("", "flat-array", 20),
        ("", "negative-index", 20),
        ("", "two-to-open", 4),
        ("--blind", "overwrites", 3),
        ("", "winner-stays", 20),
        ("", "crash-after-end", 16),
        ("--full", "undo-keeps-winner", 20),
        ("--full", "twenty-moves", 2),
        ("--full", "draw-first", 40),
        ("--full", "no-draw", 40),
    ] {
        let suite = assert_bug_is_found(flags, bug, "--game connect6");
        assert!(suite.matches("\n> ").count() <= max_commands, "{suite}");
    }
}

#[test]
fn what_gtp_leaves_open_is_reported_as_skipped() {
    for (convention, note) in [
        ("no-written-pass", "with a pass written"),
        ("no-implied-pass", "with a pass left out"),
        ("any-colour", "out of turn"),
    ] {
        let (code, report) =
            random(&student(&format!("--gtp --bug {convention}")), "--random 20 --game reversi --size 4");
        assert!(code == 0 && report.contains(&format!("# SKIP reversi {note}")), "{report}");
    }
}

#[test]
fn a_seed_gives_the_same_counterexample_in_every_format() {
    let engine = student("--bug no-up-right");
    let with = |format: &str| random(&engine, &format!("--random 5 --seed 7 --size 4 --format {format}")).1;
    let text = with("text");
    let suite = text.split_once("\n\n").unwrap().0;
    assert!(suite.starts_with("@case reversi 4x4: ") && text == with("text"), "{text}");
    assert!(with("junit").contains(&*quick_xml::escape::escape(suite)));
    assert!(with("tap").contains(serde_json::to_string(suite).unwrap().trim_end_matches('"')));
}

#[test]
fn a_flag_that_does_not_apply_is_refused() {
    for (options, wanted) in [
        ("--seed 1", "--random"),
        ("--size 8", "--random"),
        ("reversi --random 1", "cannot be used with"),
        ("--random 1 --size 5", "no game is played on this size"),
        ("--random 1 --game reversi --size 7", "even sizes"),
    ] {
        let output = run(&["conform", "x"].into_iter().chain(options.split(' ')).collect::<Vec<_>>(), "");
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(wanted), "{output:?}");
    }
}
