//! The protocol's framing: how input is split into commands, how replies are delimited, and how the process ends.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::common::{EngineProcess, flipsix, replies, run, run_command, wait};

const MIB: usize = 1 << 20;

#[test]
fn ids_are_echoed_and_only_commands_are_answered() {
    let script = "7 protocol_version\n\n  # note\n8\tknown_command\tplay # why\n9 zzz\n10\nquit\nname\n";
    assert_eq!(replies(&[], script), ["=7 2", "=8 true", "?9 unknown command", "?10 unknown command", "="]);
}

#[test]
fn scripts_are_read_however_they_were_saved() {
    let script = "newgame reversi 8\nplay 4c # café\nshowboard\n";
    let windows = format!("\u{feff}{}", script.replace('\n', "\r\n"));
    let forms: [Vec<u8>; 10] = [
        script.replace('\n', "\r").into(),
        format!("\u{feff}{}", script.replace('\n', "\r")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        script.replace("a", "\0a\x1b").replace('4', "4\x7f").into(),
        windows.clone().into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.trim_end().encode_utf16().flat_map(u16::to_be_bytes).collect(),
        script.replace('\n', "\n\u{feff}").into(),
        script.trim_end().into(),
        script.to_uppercase().into(),
        script.replace(' ', " \t ").into(),
    ];
    let expected = replies(&[], script);
    assert_eq!(expected.len(), 3);
    for form in forms {
        assert_eq!(replies(&[], &form), expected, "{}", form.escape_ascii());
    }
    assert!(replies(&[], "").is_empty());
}

#[test]
fn a_line_that_is_not_text_gets_one_error_with_its_id() {
    let out = replies(&["--protocol", "native"], b"\xff\n3 play \xff\xfe\nname\n");
    let error = "syntax error: the line is not valid UTF-8, or UTF-16 with a byte-order mark";
    assert_eq!(out, [format!("? {error}"), format!("?3 {error}"), "= flipsix".to_owned()]);
    // The decoder replaces a lone surrogate with U+FFFD, so that line is only an unknown command.
    let lone_surrogate = [0xfeff, 0xd800].into_iter().chain("\nname".encode_utf16());
    assert_eq!(
        replies(&[], lone_surrogate.flat_map(u16::to_le_bytes).collect::<Vec<_>>()),
        ["? unknown command", "= flipsix"]
    );
}

#[test]
fn the_limit_on_a_line_is_exact() {
    let line = |length: usize, ending: &str| format!("1 name{}{ending}", " ".repeat(length - 6));
    let script =
        [line(MIB, "\r\n"), line(MIB + 1, "\n"), line(MIB + 1, "\r\n"), line(3 * MIB, "\n"), line(MIB, "")].concat();
    let expected = ["=1 flipsix", "?1 syntax error", "?1 syntax error", "?1 syntax error", "=1 flipsix"];
    assert_eq!(replies(&[], &script), expected);
    let utf16: Vec<u8> = format!("\u{feff}{script}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(replies(&[], utf16), expected);
}

#[test]
fn errors_are_one_short_line_whatever_they_quote() {
    let mut pipe = EngineProcess::start(&["--protocol", "native"]);
    for junk in ["é".repeat(100_000), "\"a\u{85}\u{9b}b\x1b\"".to_owned(), "\"\"".to_owned(), "9".repeat(100_000)] {
        for command in
            ["", "play", "newgame", "set hash", "get", "help", "perft", "genmove", "komi", "load", "boardsize"]
        {
            let reply = pipe.exchange(&format!("{command} {junk}"));
            assert!(reply.starts_with("? ") && reply.len() < 1000 && !reply.contains(char::is_control), "{reply}");
        }
    }
}

#[test]
fn numbers_do_not_wrap_round() {
    let mut pipe = EngineProcess::start(&[]);
    let commands = "boardsize 4294967304; boardsize 18446744073709551624; play b f4294967301; play b f261; komi nan; \
        komi inf; perft 4294967297; set depth 4294967297; set movetime -1; time_settings 1e300 0 0; \
        time_settings -1 0 0; time_left b nan 0; time_left b 1 4294967296; analyze 0";
    for command in commands.split(';') {
        assert!(pipe.exchange(command).starts_with('?'), "{command}");
    }
}

#[test]
fn quit_does_not_wait_for_the_end_of_input() {
    let mut pipe = EngineProcess::start(&[]);
    pipe.ask("quit");
    assert!(wait(&mut pipe.child).success());
}

#[test]
fn a_closed_stdout_ends_even_an_endless_search_quietly() {
    // Whether `analyze_stream` writes again after stdout is closed is a race, so that script runs 20 times.
    let mut scripts = vec![("analyze_stream 2\n".to_owned(), true); 20];
    scripts.push(("showboard\n".repeat(5000), true));
    if cfg!(target_os = "linux") {
        for script in ["name\nsolve\n", "name\nperft 30\n# interrupt\nsolve\n"] {
            scripts.extend([(script.to_owned(), false), (script.to_owned(), true)]);
        }
    }
    for (script, stdin_stays_open) in scripts {
        let mut command = flipsix(&["--size", "20"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(script.as_bytes()).unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        child.stdin.take_if(|_| !stdin_stays_open);
        assert!(wait(&mut child).success());
        assert_eq!(child.wait_with_output().unwrap().stderr, b"");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_closed_stdout_is_noticed_behind_more_input_than_is_read_ahead() {
    let mut child = flipsix(&["--size", "20"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let writer = std::thread::spawn(move || stdin.write_all(format!("name\n{}", "solve\n".repeat(MIB)).as_bytes()));
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert!(wait(&mut child).success());
    assert!(writer.join().unwrap().is_err());
}

#[test]
#[cfg(unix)]
fn input_that_cannot_be_read_is_an_error() {
    let output = flipsix(&[]).stdin(std::fs::File::open(".").unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().starts_with("flipsix: cannot read the input: "));
}

#[test]
#[cfg(unix)]
fn a_client_may_close_its_socket_on_an_unread_reply() {
    use std::io::Read;
    use std::os::fd::OwnedFd;

    let (mut client, engine) = std::os::unix::net::UnixStream::pair().unwrap();
    let engine = OwnedFd::from(engine);
    let mut child = flipsix(&[]).stdin(engine.try_clone().unwrap()).stdout(engine).spawn().unwrap();
    client.write_all(b"name\n").unwrap();
    client.read_exact(&mut [0]).unwrap();
    drop(client);
    assert!(wait(&mut child).success());
}

#[test]
fn unread_stderr_never_blocks_the_engine() {
    for dialect in ["gtp", "gogui"] {
        let mut pipe = EngineProcess::start(&["--protocol", dialect, "--depth", "3", "--size", "12", "--book", "off"]);
        for turn in 0..500 {
            pipe.ask(if turn % 100 == 0 { "clear_board" } else { "gogui-scores" });
            pipe.ask("genmove");
            assert!(pipe.exchange("play Z99").starts_with('?'));
        }
    }
}

#[test]
fn logs_are_off_by_default_and_stay_off_stdout() {
    let script = "play b a1\nstatus\n";
    let (quiet, loud) = (run(&[], script), run_command(flipsix(&[]).env("RUST_LOG", "trace"), script));
    assert_eq!((quiet.stdout, quiet.stderr), (loud.stdout, Vec::new()));
    assert!(String::from_utf8(loud.stderr).unwrap().contains("a1 flips no disc"));
}

#[test]
fn the_dialogue_is_appended_to_a_log_by_flag_or_variable() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("dialogue.log");
    run(&["--log", path.to_str().unwrap()], "play b a1\n");
    run_command(flipsix(&[]).env("FLIPSIX_LOG", &path), "list_games\n");
    let log = std::fs::read_to_string(path).unwrap();
    let entries: Vec<_> = log.lines().map(|line| line.splitn(3, ' ').nth(2).unwrap()).collect();
    let expected = [
        "< play b a1",
        "# illegal move: a1 flips no disc",
        "> ? illegal move",
        "< list_games",
        "> = Othello",
        "> Connect6",
    ];
    assert_eq!(entries, expected);
}

#[test]
fn bad_flags_are_refused_before_any_command() {
    for (flags, cause) in [
        ("--size 7", "even sizes"),
        ("--protocol sau --game reversi", "cannot play reversi"),
        ("--protocol edax --size 10", "cannot play on size 10"),
        ("--protocol gtp --keep-running", "only for Botzone"),
        ("--threads 65", "from 1 to 64"),
        ("--log no/such/folder/log", "cannot open the log"),
        ("--weights no-such-file", "cannot load no-such-file"),
    ] {
        let output = run(&flags.split(' ').collect::<Vec<_>>(), "name\n");
        assert!(!output.status.success() && output.stdout.is_empty(), "{flags}");
        assert!(String::from_utf8(output.stderr).unwrap().contains(cause), "{flags}");
    }
}
