//! Searches over the protocol: stopping, streaming, pondering and clocks.

use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::common::{EngineProcess, FLIPSIX, OUT_OF_BOOK, TIMEOUT, flipsix, replies, run_command};

fn cpu_seconds(pipe: &mut EngineProcess) -> f64 {
    pipe.ask("cputime").parse().unwrap()
}

/// Whether the engine uses almost no CPU time in half a second without input. Other load does not affect this.
fn is_idle(pipe: &mut EngineProcess) -> bool {
    let before = cpu_seconds(pipe);
    sleep(Duration::from_millis(500));
    cpu_seconds(pipe) - before < 0.02
}

/// Waits until the engine has used 0.2 CPU seconds in the background, and fails the test if it never does. It polls
/// only twice a second, so that answering the polls cannot add up to that much.
#[track_caller]
fn wait_for_background_work(pipe: &mut EngineProcess) {
    let (before, deadline) = (cpu_seconds(pipe), Instant::now() + TIMEOUT);
    while cpu_seconds(pipe) - before < 0.2 {
        assert!(Instant::now() < deadline, "the engine stays idle");
        sleep(Duration::from_millis(500));
    }
}

/// The reply without its `time=` words, which differ from run to run.
fn without_times(reply: &str) -> String {
    reply.split_whitespace().filter(|word| !word.starts_with("time=")).collect::<Vec<_>>().join(" ")
}

#[test]
fn stop_ends_every_kind_of_search() {
    for setup in ["newgame reversi 20; play 10i", "newgame connect6 26; play M12"] {
        let mut pipe = EngineProcess::start(&["--movetime", "0", "--book", "off", "--threads", "2"]);
        pipe.ask_all(setup);
        for (command, reply) in
            [("solve", "=1 result=unknown"), ("perft 30", "?1 stopped"), ("analyze 3", "=1 move="), ("genmove", "=1 ")]
        {
            pipe.send(&format!("1 {command}"));
            sleep(Duration::from_millis(30));
            pipe.send("2 stop");
            assert!(pipe.reply().starts_with(reply), "{command}");
            assert_eq!(pipe.reply(), "=2");
        }
    }
}

#[test]
fn stop_reaches_all_earlier_searches_and_no_later_one() {
    let script = "newgame reversi\nperft 30\nperft 30\nstop\nperft 8\nstop now\nping 1\nquit\n";
    let out = replies(&[], script);
    assert!(out[1].starts_with("? stopped") && out[2].starts_with("? stopped"), "{out:?}");
    assert_eq!(out[3..5], ["=", "= 390216"]);
}

#[test]
fn quit_and_the_end_of_input_do_not_shorten_a_search() {
    let commands = format!("newgame reversi; set movetime 0; set depth 8; play {OUT_OF_BOOK}; analyze");
    let typed = without_times(&EngineProcess::start(&[]).ask_all(&commands));
    for ending in ["", "\nquit"] {
        assert_eq!(without_times(&replies(&[], commands.replace(';', "\n") + ending)[4][1..]), typed);
    }
}

#[test]
fn a_seed_repeats_a_game_on_every_cpu_path() {
    for setup in [
        "reversi 8\nset nodes 2000",
        "connect6 13\nset nodes 500",
        "reversi 10\nset level random",
        "reversi 8\nset level 2",
    ] {
        let script = format!("newgame {setup}\nset movetime 0\nset seed 5\n{}", "genmove\n".repeat(12));
        assert_eq!(replies(&["--cpu", "auto"], &script), replies(&["--cpu", "portable"], &script), "{setup}");
    }
}

#[test]
fn every_cpu_path_gives_the_same_scores_and_node_counts() {
    for setup in
        [format!("reversi; play {OUT_OF_BOOK}; set depth 7"), "connect6; play J9 K8 K10; set depth 2".to_owned()]
    {
        let commands = format!("newgame {setup}; set movetime 0; analyze 3");
        let [fast, plain] =
            ["auto", "portable"].map(|cpu| without_times(&EngineProcess::start(&["--cpu", cpu]).ask_all(&commands)));
        assert!(fast.contains("nodes=") && fast == plain, "{fast}\n{plain}");
    }
}

#[test]
fn old_hash_entries_do_not_change_an_exact_score() {
    let mut player = EngineProcess::start(&["--level", "random", "--seed", "3"]);
    player.ask("newgame reversi 6");
    let moves: Vec<String> = (0..20).map(|_| player.ask("genmove")).collect();
    let setup = format!("newgame reversi 6; play {}", moves.join(" "));
    let fresh = player.fields("solve")["score"].clone();
    let mut pipe = EngineProcess::start(&["--depth", "5"]);
    pipe.ask_all(&format!(
        "newgame reversi 4; solve; newgame reversi 8; analyze; {setup}; analyze 3; genmove; analyze; undo"
    ));
    assert_eq!(pipe.fields("solve")["score"], fresh);
}

#[test]
fn a_win_is_taken_even_after_one_was_passed_up() {
    let mut pipe = EngineProcess::start(&["--movetime", "0", "--nodes", "5000"]);
    let turn = pipe.ask_all("newgame connect6; play K9 A0 A2 K10 K11 A4 A6 K12 K13 K8 C0 Q2 Q4; genmove");
    assert!(turn.contains("K14"), "{turn}");
}

#[test]
fn no_line_of_old_analysis_follows_a_move() {
    let script =
        format!("newgame reversi\n{}", "1 analyze_stream 4\n2 play 4c\n3 analyze_stream 4\n4 undo\n".repeat(500));
    let out = replies(&[], script);
    assert_eq!(out.len(), 2001);
    for round in out[1..].chunks(4) {
        assert_eq!([&round[1], &round[3]], ["=2", "=4"]);
        for (reply, legal) in [(&round[0], "3d 4c 5f 6e"), (&round[2], "3c 3e 5c")] {
            assert!(reply.lines().count() > 1, "{reply}");
            assert!(reply.lines().skip(1).all(|line| legal.contains(&line[5..7])), "{reply}");
        }
    }
}

#[test]
fn an_empty_line_ends_a_stream_and_the_engine_idles() {
    let mut pipe = EngineProcess::start(&["--size", "14", "--movetime", "1"]);
    pipe.send("analyze_stream 2");
    let depth = |line: String| line.split(' ').find_map(|word| word.strip_prefix("depth=")?.parse::<u32>().ok());
    while depth(pipe.line_after("move=")).unwrap() < 5 {}
    pipe.send("");
    while !pipe.line().is_empty() {}
    assert!(is_idle(&mut pipe));
}

#[test]
fn pondering_runs_only_on_the_opponents_time() {
    let mut pipe = EngineProcess::start(&["--size", "14", "--movetime", "5", "--ponder", "on"]);
    assert!(is_idle(&mut pipe), "before the game");
    pipe.ask("genmove b");
    let status = pipe.ask("status");
    wait_for_background_work(&mut pipe);
    assert_eq!(pipe.ask("status"), status);
    let reply = pipe.ask("legal_moves");
    pipe.ask(&format!("play w {}", reply.split(' ').next().unwrap()));
    assert!(is_idle(&mut pipe), "on its own time");
    pipe.ask("genmove b");
    pipe.ask("quit");
    assert!(crate::common::wait(&mut pipe.child).success());
}

#[test]
fn a_shallow_search_of_a_wide_position_heeds_its_limit() {
    let mut pipe = EngineProcess::start(&["--size", "20", "--level", "random", "--seed", "1", "--movetime", "0"]);
    pipe.ask_all(&format!("{}set nodes 200", "genmove;".repeat(150)));
    let nodes: u32 = pipe.fields("analyze 20")["nodes"].parse().unwrap();
    assert!(nodes < 600, "{nodes}");
}

/// Each script has a long clock or no limit, so a search that failed to cut itself short would outlast the deadline.
#[test]
fn a_forced_move_or_a_short_limit_gets_a_prompt_answer() {
    for commands in [
        "time_settings 0 99999 1; time_left b -4 0; genmove b",
        "time_left b 0 0; genmove b",
        "set movetime 10; time_settings 999999 0 0; genmove b",
        "time_settings 999999 0 0; play d3 c3 b3 b2 f5 a3 a1 c1; genmove b",
        "time_settings 999999 0 0; play d3 c3 b3 b2 e6 a3 a1 b1; genmove b",
        "set_game connect6; play K10; set movetime 20; genmove w; time_settings 0 99999 1; genmove w",
    ] {
        assert_ne!(EngineProcess::start(&["--book", "off", "--movetime", "0"]).ask_all(commands), "", "{commands}");
    }
}

#[test]
fn the_program_plays_the_same_alone_in_any_folder() {
    let folder = tempfile::Builder::new().prefix("my games").tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let alone = folder.path().join("flipsix.exe");
    std::fs::hard_link(FLIPSIX, &alone).unwrap();
    let commands = format!("newgame reversi; set movetime 0; set depth 5; play {OUT_OF_BOOK}; analyze 2");
    let moved = EngineProcess::spawn(std::process::Command::new(alone).current_dir("/")).ask_all(&commands);
    assert_eq!(without_times(&moved), without_times(&EngineProcess::start(&[]).ask_all(&commands)));
}

#[test]
fn weights_are_unpacked_before_a_search_too_short_for_that_and_otherwise_when_needed() {
    for (flags, script, networks) in [
        (&[][..], "newgame reversi 10\nshowboard\n", 0),
        (&["--movetime", "5"], "", 1),
        (&[], "set movetime 5\n", 1),
        (&[], "newgame connect6 19\nset movetime 5\nnewgame reversi 4\nnewgame reversi 10\n", 2),
    ] {
        let log = run_command(flipsix(flags).env("RUST_LOG", "debug"), script).stderr;
        let unpacked = String::from_utf8(log).unwrap().matches("unpacked the built-in reversi weights").count();
        assert_eq!(unpacked, networks, "{flags:?} {script:?}");
    }
}

/// There is no other limit, so only the clock can end these searches.
#[test]
fn the_clock_flag_times_every_game_of_a_client_that_sends_no_clock() {
    let mut pipe = EngineProcess::start(&["--clock", "0.5", "--movetime", "0", "--book", "off"]);
    for _ in 0..2 {
        ["name?", "new white", "move JJ@@"].into_iter().for_each(|line| pipe.send(line));
        assert_eq!(pipe.line_after("move ").len(), 4);
        pipe.send("end");
    }
    let refused = run_command(flipsix(&[]).env("FLIPSIX_CLOCK", "-1"), "");
    assert!(String::from_utf8_lossy(&refused.stderr).contains("seconds above 0"));
}
