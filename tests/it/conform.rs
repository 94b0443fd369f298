//! `flipsix conform`, and through it the built-in suites as tests of the engine.

use std::fs;

use crate::common::{replies, run};
use crate::engines::{flipsix_engine, student};

mod random;

/// Runs `flipsix conform`, checks that stderr is empty, and returns the exit code and stdout.
fn conform(arguments: &[&str]) -> (i32, String) {
    let output = run(&[&["conform"], arguments].concat(), "");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

/// Saves `suite` as `name` in a temporary directory, and runs it there. Returns the exit code, and stdout with stderr.
fn conform_file(engine: &str, name: &str, suite: &str, options: &[&str]) -> (i32, String) {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join(name), suite).unwrap();
    let mut command = crate::common::flipsix(&[&["conform", engine, name], options].concat());
    let output = crate::common::run_command(command.current_dir(&directory), "");
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn flipsix_passes_every_built_in_suite_and_the_manual_of_the_format() {
    for suites in [&[][..], &[concat!(env!("CARGO_MANIFEST_DIR"), "/docs/conform.md")]] {
        let (code, report) = conform(&[&[&flipsix_engine(""), "--timeout", "60"], suites].concat());
        assert!(code == 0 && report.ends_with(" passed, 0 failed, 0 skipped\n"), "{report}");
    }
}

#[test]
fn the_built_in_suites_cover_every_command_option_error_and_dialect() {
    let names: Vec<String> =
        conform(&["--list"]).1.lines().map(|line| line.split(' ').next().unwrap().into()).collect();
    assert_eq!(names.len(), fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/suites")).unwrap().count());
    let suites: String = names.iter().map(|name| conform(&["--print", name]).1).collect();
    let sent: Vec<&str> = suites
        .lines()
        .filter_map(|line| line.strip_prefix('>')?.split_whitespace().find(|word| *word != ">"))
        .collect();
    let listed = replies(&[], "list_commands\nget\n");
    for command in listed[0][2..].lines() {
        assert!(sent.contains(&command), "no suite sends {command}");
    }
    for (option, _) in listed[1][2..].split(' ').filter_map(|pair| pair.split_once('=')) {
        assert!(suites.contains(&format!("> set {option} ")), "no suite sets {option}");
        assert!(suites.contains(&format!("--{option} ")), "no suite gives --{option}");
    }
    let manual = include_str!("../../protocol.md");
    let phrases = manual.split_once("The error phrases are").unwrap().1.split_once('.').unwrap().0;
    // These two errors cannot be provoked portably, so no suite has to expect them.
    let is_reachable = |phrase: &&str| !["out of memory", "internal error"].contains(phrase);
    for phrase in phrases.split('`').skip(1).step_by(2).filter(is_reachable) {
        assert!(suites.contains(&format!("\n? {phrase}")), "no suite expects {phrase}");
    }
    let refusal = String::from_utf8(run(&["--protocol", "?"], "").stderr).unwrap();
    let dialects = refusal.split_once("possible values: ").unwrap().1.split_once(']').unwrap().0;
    for dialect in dialects.split(", ").filter(|&dialect| dialect != "native") {
        assert!(names.iter().any(|name| name == dialect), "no suite is for {dialect}");
    }
}

const MIXED: &str = "\
@case passes
> name
@case fails #1
> newgame reversi
> legal_moves
= 1a
> name
= never reached
@case skips
@requires juggle
> juggle
";

#[test]
fn a_failure_shows_its_place_command_and_both_replies() {
    let text = "\
FAIL my.suite:3 fails #1
  at:       my.suite:6
  problem:  the reply is wrong
  command:  legal_moves
  expected: = 1a
  actual:   = 3d 4c 5f 6e

SKIP my.suite:9 skips: the engine does not list juggle
1 passed, 1 failed, 1 skipped
";
    assert_eq!(conform_file(&flipsix_engine(""), "my.suite", MIXED, &[]), (1, text.to_owned()));
    assert!(
        conform_file(&flipsix_engine(""), "my.suite", MIXED, &["--fail-fast"]).1.ends_with("1 failed, 0 skipped\n")
    );
}

#[test]
fn an_expected_reply_is_shown_with_its_id() {
    let report = conform_file(&flipsix_engine(""), "my.suite", "> 7 name\n= gnugo", &[]).1;
    assert!(report.contains("expected: =7 gnugo\n  actual:   =7 flipsix\n"), "{report}");
}

#[test]
fn tap_and_junit_report_the_same_results() {
    let tap = r#"TAP version 13
ok 1 - my.suite:1 passes
not ok 2 - my.suite:3 fails \#1
  ---
  message: "the reply is wrong"
  file: "my.suite"
  line: 6
  command: "legal_moves"
  expected: "= 1a"
  actual: "= 3d 4c 5f 6e"
  ...
ok 3 - my.suite:9 skips # SKIP the engine does not list juggle
1..3
"#;
    assert_eq!(conform_file(&flipsix_engine(""), "my.suite", MIXED, &["--format", "tap"]), (1, tap.to_owned()));
    let (code, xml) = conform_file(&flipsix_engine(""), "my.suite", MIXED, &["--format", "junit"]);
    assert!(code == 1 && xml.contains(r#"<testsuite name="my.suite" tests="3" failures="1" errors="0" skipped="1""#));
    assert!(xml.contains(r#"<failure message="the reply is wrong">"#) && xml.contains("= 3d 4c 5f 6e"), "{xml}");
}

#[test]
fn junit_has_only_the_elements_and_attributes_of_the_jenkins_schema() {
    use quick_xml::events::Event;
    let xml = conform_file(&flipsix_engine(""), "my.suite", MIXED, &["--format", "junit"]).1;
    let (mut reader, mut seen) = (quick_xml::Reader::from_str(&xml), std::collections::BTreeSet::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(element) | Event::Empty(element) => {
                let keys = element.attributes().map(|attribute| attribute.unwrap().key.0);
                let names: Vec<_> =
                    std::iter::once(element.name().0).chain(keys).map(String::from_utf8_lossy).collect();
                seen.insert(names.join(" "));
            }
            Event::Eof => break,
            _ => {}
        }
    }
    let allowed = [
        "failure message",
        "skipped message",
        "testcase name classname time",
        "testsuite name tests failures errors skipped time",
        "testsuites tests failures errors time",
    ];
    assert_eq!(Vec::from_iter(seen), allowed);
}

#[test]
fn a_built_in_case_that_needs_what_the_engine_lacks_is_skipped_and_counted() {
    let (code, report) =
        conform(&[&student(""), "analysis", "records", "nboard", "sau", "connectmore", "--timeout", "60"]);
    assert!(code == 0 && report.contains("0 passed, 0 failed, ") && !report.ends_with(" 0 skipped\n"), "{report}");
    for reason in ["does not list solve", "answers another dialect in GTP", "refuses the case's flags"] {
        assert!(report.contains(reason), "{report}");
    }
    let (code, report) = conform(&[&student("--gtp --full"), "gtp-othello", "--format", "tap"]);
    assert!(code == 1 && report.contains("# SKIP the engine does not list known_command"), "{report}");
    assert!(report.lines().any(|line| line.starts_with("ok") && line.ends_with("undo takes back a move")), "{report}");
    // A user's suite is never skipped for a missing command, unless it has `@requires`.
    assert_eq!(conform_file(&student(""), "my.suite", "> undo", &[]).0, 1);
}

#[test]
fn a_suite_may_have_any_line_end_and_its_control_characters_are_escaped() {
    for end in ["\r", "\r\n"] {
        let (code, report) = conform_file(&flipsix_engine(""), "my.suite", &MIXED.replace('\n', end), &[]);
        assert_eq!((code, report), conform_file(&flipsix_engine(""), "my.suite", MIXED, &[]));
    }
    for suite in ["@\x1b[2J", "@case \x1b[2J\n> \x1b[2J\n= \x1b[2J", "@requires \x1b[2J", "=~ \x1b[2J("] {
        let report = conform_file(&flipsix_engine(""), "my.suite", suite, &[]).1;
        assert!(!report.is_empty() && !report.contains('\x1b'), "{report:?}");
    }
}

#[test]
fn each_kind_of_expectation_can_fail() {
    for (suite, problem) in [
        ("> nonsense", "the command was refused"),
        ("> name\n?", "the command should have been refused"),
        ("> name\n=", "the reply is wrong"),
        ("> name\n=~ flip", "the reply is wrong"),
        ("> name\n= flipsix\nand more", "the reply is wrong"),
        ("> nonsense\n? syntax error", "the reply is wrong"),
        ("> name\n< flipsix", "the reply is wrong"),
        (">> quit\n@until never", "the engine ended"),
        ("> quit\n@exit 3", "the engine ended"),
        (">> quit\n@exit 0", "the reply is wrong"),
        ("@timeout 0.05\n@exit 0", "the engine gave no complete reply within 0.05 s"),
    ] {
        let (code, report) = conform_file(&flipsix_engine(""), "my.suite", suite, &[]);
        assert!(code == 1 && report.contains(&format!("problem:  {problem}")), "{suite}: {report}");
    }
}

#[test]
fn only_the_marked_blocks_of_a_page_are_run() {
    let page = "# Title\n```sh\n> nonsense\n# no heading\n```\n```conform @lines @args --protocol sau\n> name?\n< name?\n```\n";
    let (code, report) = conform_file(&flipsix_engine(""), "page.md", page, &[]);
    assert!(code == 1 && report.starts_with("FAIL page.md:6 Title\n  at:       page.md:8\n"), "{report}");
    assert!(report.ends_with("actual:   name flipsix\n\n0 passed, 1 failed, 0 skipped\n"), "{report}");
}

#[test]
fn regression_files_have_negation_and_known_failures() {
    let passing = "play b c4\n10 legal_moves\n# why\n#? [C3 E3 .*]\n20 name\n#? [!gnugo]\n30 name\n#? [gnugo]*\n40 name\n#? [flip.*]*\n";
    let text =
        "PASS a.tst:10 40 name: it is marked as failing, and passed\n3 passed, 0 failed, 0 skipped, 1 known to fail\n";
    assert_eq!(conform_file(&flipsix_engine(""), "a.tst", passing, &[]), (0, text.to_owned()));
    let (code, report) =
        conform_file(&flipsix_engine(""), "a", "1 name\n#? [flip]\nnonsense\n2 name\n#? [flipsix]\n", &[]);
    assert!(code == 1 && report.contains("FAIL a:2 1 name\n") && report.contains("FAIL a:3 "), "{report}");
    assert!(report.ends_with("1 passed, 2 failed, 0 skipped\n"), "{report}");
}

#[test]
fn a_regression_file_finds_its_games_beside_itself() {
    let directory = tempfile::tempdir().unwrap();
    replies(&[], format!("play b c4\nsave {}\n", directory.path().join("game.sgf").display()));
    let suite = directory.path().join("a.tst");
    fs::write(&suite, "loadsgf game.sgf\n1 legal_moves\n#? [C3 E3 C5]\n").unwrap();
    assert_eq!(
        conform(&[&flipsix_engine(""), suite.to_str().unwrap()]),
        (0, "1 passed, 0 failed, 0 skipped\n".to_owned())
    );
}

#[test]
fn a_bad_suite_or_command_gives_a_one_line_error() {
    for (engine, name, suite, wanted) in [
        ("./no-such-engine", "a.suite", "> name", "cannot start \"./no-such-engine\": "),
        ("", "a.suite", "> name", "the engine's command is empty"),
        ("x", "a.suite", "> name\n=~ (", "a.suite:2: bad pattern"),
        ("x", "a.suite", "> name\nflipsix", "a.suite:2: a line must start with"),
        ("x", "a.suite", "@juggle", "a.suite:1: there is no directive @juggle"),
        ("x", "a.suite", "@send \\q", "a.suite:1: the escapes are"),
        ("x", "a.suite", "@repeat 99999999999 x", "a.suite:1: "),
        ("x", "a.suite", "@repeat 9 x\n@case\n@repeat 67108860 x", "a.suite:3: this file repeats over 64 MiB"),
        ("x", "a.suite", "@version 2", "a.suite:1: this program reads suites of version 1"),
        ("x", "a.suite", "# nothing", "a.suite holds no test"),
        ("x", "a.tst", "#? [a]", "a.tst:1: no command comes before"),
        ("x", "a.tst", "name\n#? a", "a.tst:2: write #? [PATTERN]"),
    ] {
        let (code, error) = conform_file(engine, name, suite, &["--format", "tap"]);
        assert!(code == 1 && error.lines().count() == 1 && error.contains(wanted), "{error}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn patterns_that_compile_to_megabytes_are_not_all_held_in_memory() {
    let script = "ulimit -v 200000 && exec \"$0\" conform ./no-such-engine /dev/stdin";
    let mut command = std::process::Command::new("sh");
    let suite = format!("> name\n{}", "<~ (a{999}){99}\n".repeat(100));
    let output = crate::common::run_command(command.args(["-c", script, crate::common::FLIPSIX]), suite);
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(error.starts_with("flipsix: cannot start"), "{error}");
}

#[cfg(unix)]
mod broken_engines {
    use super::*;
    use crate::engines::{faulty, signal_with_stubborn_engine};

    #[test]
    fn each_fails_a_built_in_suite_for_the_right_reason() {
        let (name, version) = ("name", "protocol_version");
        for (suite, pattern, action, command, problem) in [
            ("gtp-othello", version, r#"echo Welcome; forward "$line""#, version, "the output is not a GTP reply"),
            ("gtp-othello", name, r"printf '= one\n\ntwo\n\n'", "version", "the output is not a GTP reply"),
            ("gtp-othello", name, r"printf '=name\n\n'", name, "the output is not a GTP reply"),
            ("gtp-othello", "7 *", r"printf '= 7 2\n\n'", "7 protocol_version", "the reply's id is not the command's"),
            ("gtp-othello", name, "echo oops >&2; kill -s SEGV $$", name, "the engine ended (signal: 11"),
            ("gtp-othello", name, "echo =; yes", name, "the engine flooded its output"),
            ("gtp-othello", "no_such*", r"printf '=\n\n'", "no_such_command", "the command should have been refused"),
            ("reversi", "play pass", r"printf '? no\n\n'", "play pass", "the command was refused"),
            ("reversi", "undo", r"printf '=\n\n'", "play c4", "the command was refused"),
            ("reversi", "final_score", r"printf '= B+13\n\n'", "final_score", "the reply is wrong"),
            ("connect6", "play j9", "forward play J9", "play j9", "the command should have been refused"),
            (
                "errors",
                "play 4c 3c 1a",
                r#"forward play 4c 3c; forward play 1a"#,
                "play 4c 3c 1a",
                "the command should",
            ),
        ] {
            let (code, report) = conform(&[&faulty(pattern, action), suite, "--fail-fast", "--timeout", "60"]);
            let is_right =
                report.contains(&format!("problem:  {problem}")) && report.contains(&format!("command:  {command}\n"));
            assert!(code == 1 && is_right, "{action}: {report}");
        }
    }

    #[test]
    fn the_run_gives_up_on_an_engine_that_keeps_hanging() {
        for engine in ["sleep 100", "sh -c 'echo = 2; sleep 100'"] {
            let (code, report) = conform(&[engine, "gtp-othello", "--timeout", "0.1"]);
            assert!(code == 1 && report.contains("the engine gave no complete reply within 0.1 s"), "{report}");
            assert!(report.contains("0 passed, 3 failed, ") && report.contains("the engine keeps hanging"), "{report}");
        }
    }

    #[test]
    fn an_engine_that_reads_nothing_cannot_block_the_runner() {
        let (code, report) = conform_file("sleep 100", "a.suite", "@repeat 1000000 x\n> name", &["--timeout", "0.1"]);
        assert!(code == 1 && report.contains("gave no complete reply"), "{report}");
    }

    #[test]
    fn a_reply_is_escaped_in_every_format() {
        let engine = faulty("name", r#"printf '= </failure>&"\033[2J\000\377\357\277\277\nok 9\n\n'"#);
        let report = |format| conform_file(&engine, "a.suite", "> name\n= flipsix", &["--format", format]).1;
        let [text, tap, xml] = ["text", "tap", "junit"].map(report);
        assert!(text.contains("= </failure>&\"\\u{1b}[2J\\u{0}\u{fffd}\\u{ffff}\n"), "{text}");
        assert!(!tap.contains("\nok 9") && tap.contains(r#"&\"\\u{1b}"#), "{tap}");
        assert!(xml.contains("= &lt;/failure&gt;&amp;&quot;\\u{1b}[2J\\u{0}\u{fffd}\\u{ffff}\n"), "{xml}");
    }

    #[test]
    fn no_process_outlives_the_runner() {
        for (signal, code) in [("INT", Some(130)), ("KILL", None)] {
            let tool = |engine: &str| crate::common::flipsix(&["conform", engine, "gtp-othello", "--timeout", "100"]);
            assert_eq!(signal_with_stubborn_engine(signal, "protocol_version", tool).code(), code);
        }
    }
}
