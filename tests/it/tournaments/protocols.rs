//! The commands that `flipsix match` sends to an engine in each protocol.

use super::play;
use crate::engines::{flipsix_engine, student};

#[test]
fn a_small_engine_plays_whole_games_with_passes() {
    for options in ["--size 4 -n 12 --movetime 20", "--game connect6 --size 7 -n 2 --depth 1"] {
        let games = play([&flipsix_engine("--hash 1"), &student("")], options).1;
        assert!(games.iter().all(|game| game["forfeit"].is_null()), "{games:?}");
        assert!(options.contains("connect6") || games.iter().any(|it| it["moves"].as_str().unwrap().contains("pass")));
    }
}

#[test]
fn bots_and_sau_engines_play_whole_games() {
    let flags = |more: &str| flipsix_engine(&format!("--hash 1 --level greedy --seed 1 {more}"));
    let [reversi, connect6] = ["reversi", "connect6 --size 15"]
        .map(|it| format!("botzone:{}", flags(&format!("--protocol botzone --game {it}"))));
    for (options, other, settings) in [
        ("", reversi.clone(), ""),
        ("", reversi.clone(), "-2 simple=on"),
        ("", reversi.clone() + " --keep-running", "-2 keep-running=on"),
        ("", reversi + " --keep-running", "-2 keep-running=on -2 simple=on"),
        ("--game connect6 --size 15", connect6.clone(), ""),
        ("--game connect6 --size 15", connect6 + " --keep-running", "-2 keep-running=on -2 simple=on"),
        ("--game connect6 --plies 0", format!("sau:{}", flags("")), ""),
    ] {
        let games = play([&student(""), &other], &format!("-n 4 {options} {settings}")).1;
        assert!(games.iter().all(|game| game["forfeit"].is_null()), "{other} {settings}: {games:?}");
        assert_eq!(games[0]["cpu"][1].is_number(), cfg!(any(target_os = "linux", windows)));
    }
}

#[cfg(unix)]
mod scripted {
    use std::fs;

    use super::*;
    use crate::common::run;
    use crate::engines::faulty;

    /// Plays two games against `engine`, and returns the lines sent to it, the runner's stdout and the runner's stderr.
    fn dialogue(protocol: &str, engine: &str, options: &str) -> [String; 3] {
        let log = tempfile::NamedTempFile::new().unwrap();
        // Log each line before passing it on. `tee` does the reverse, and could be killed before it logs the last line.
        let logger = r#"while read -r line; do printf '%s\n' "$line" >>"$0"; printf '%s\n' "$line"; done"#;
        let logged = shell_words::join(["sh", "-c", &format!("{logger} | {engine}"), log.path().to_str().unwrap()]);
        let fixed = ["match", &flipsix_engine("--hash 1 --level greedy"), &format!("{protocol}:{logged}"), "-n", "2"];
        let output = run(&fixed.into_iter().chain(options.split_whitespace()).collect::<Vec<_>>(), "");
        assert!(output.status.success(), "{output:?}");
        [fs::read(log).unwrap(), output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    }

    /// An engine that answers `list_commands` with `commands`.
    fn listing(commands: &str) -> String {
        faulty("list_commands", &format!(r"printf '= {commands}\n\n'")) + " --level greedy"
    }

    #[test]
    fn no_option_is_sent_that_is_neither_asked_for_nor_listed() {
        for (engine, wanted) in [
            (student(""), vec![]),
            (listing("newgame set"), vec!["set depth 2"]),
            (faulty("get", r"printf '= depth=0 movetime=9\n\n'"), vec!["set depth 2", "set movetime 0"]),
        ] {
            let [sent, _, warnings] = dialogue("native", &engine, "--size 4 --depth 2");
            assert_eq!(sent.lines().filter(|line| line.starts_with("set ")).collect::<Vec<_>>(), wanted);
            assert_eq!(warnings.contains("cannot be told this depth"), wanted.is_empty(), "{warnings}");
        }
    }

    #[test]
    fn an_nboard_engine_always_gets_a_depth() {
        let [sent, _, warnings] = dialogue("nboard", &flipsix_engine("--hash 1"), "--size 4");
        assert!(sent.starts_with("nboard 2\nset depth 12\n") && warnings.contains("is given 12"), "{sent}{warnings}");
    }

    #[test]
    fn a_movetime_is_sent_as_both_edax_and_gtp_read_it() {
        let sent = &dialogue("gtp", &listing("time_settings time_left"), "--size 4 -2 movetime=2000")[0];
        assert!(sent.contains("\ntime_settings 2 2 1\n") && sent.contains("\ntime_left black 2 1\ngenmove black\n"));
        let [sent, report, _] = dialogue("gtp", &listing("time_settings"), "--size 4 -2 movetime=600000");
        assert!(sent.contains("\ntime_settings 0 600 1\n") && report.contains("ms of its 600000 ms"), "{report}");
    }

    #[test]
    fn an_engine_that_ignores_its_movetime_is_pointed_out() {
        let slow = faulty("genmove*", r#"sleep 0.02; forward "$line""#);
        let [_, report, warnings] = dialogue("native", &slow, "--size 4 --plies 0 -2 movetime=1 --margin 5");
        assert_eq!(warnings.matches("sh ignores its movetime of 1 ms").count(), 1, "{warnings}");
        assert!(report.contains("Movetime  sh overstepped its 1 ms in "), "{report}");
    }

    #[test]
    fn a_bot_gets_the_whole_game_and_what_it_stored() {
        let bot =
            r#"{ read -r line; printf 'hello\n{\n"response": {"x":2,"y":3},\n"data":"a","globaldata":{"b":1}\n}\n'; }"#;
        let [sent, report, forfeits] = dialogue("botzone", bot, "--plies 0 --size 8 -1 seed=1 -2 movetime=1500");
        let first = r#"{"requests":[{"x":-1,"y":-1}],"responses":[],"data":"","globaldata":"","time_limit":1.5}"#;
        let last = sent.lines().last().unwrap();
        assert!(sent.starts_with(first) && last.starts_with(r#"{"requests":[{"x":-1,"y":-1},{"x":"#), "{sent}");
        assert!(last.contains(r#""responses":[{"x":2,"y":3}],"data":"a","globaldata":"{\"b\":1}""#), "{sent}");
        assert!(report.contains("sh: illegal 2") && forfeits.contains("game 2: sh played 4c, which is occupied"));
    }

    #[test]
    fn a_bot_may_send_its_move_bare_or_as_a_string() {
        let (object, string) = (r#"{"x":2,"y":3}"#, r#""{\"x\":2,\"y\":3}""#);
        let spread = format!("'{{' '\"response\":' '{string}' '}}'");
        for reply in
            [format!("'{object}'"), format!("'\"hello\"' '{string}'"), format!("'{{\"response\":{string}}}'"), spread]
        {
            let bot = format!(r"{{ read -r line; printf '%s\n' {reply}; }}");
            let [sent, ..] = dialogue("botzone", &bot, "--plies 0 --size 8 -1 seed=1");
            assert!(sent.contains(&format!(r#""responses":[{object}]"#)), "{reply}: {sent}");
        }
    }

    #[test]
    fn a_sau_engine_is_told_its_colour_and_must_play_whole_turns() {
        let engine =
            "while read -r line; do case $line in name?) echo name a;; *black|move*) echo ok move AB@@;; esac; done";
        let [sent, _, forfeits] = dialogue("sau", engine, "--game connect6");
        assert!(sent.starts_with("name?\nnew white\nmove ") && sent.contains("@@\nname?\nnew black\nmove "), "{sent}");
        assert!(forfeits.contains("game 1: sh played A1 alone, where two stones are due"), "{forfeits}");
    }
}
