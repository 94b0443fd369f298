//! What each kind of client sends, and what it needs back.

use std::process::Command;

use crate::common::{EngineProcess, FORCED_PASS, OUT_OF_BOOK, WIPEOUT, replies, run, stdout_of};

const START: &str = "BO[8 ---------------------------O*------*O--------------------------- *]";

fn lines(arguments: &[&str], script: &str) -> Vec<String> {
    stdout_of(arguments, script.replace(',', "\n")).lines().map(str::to_owned).collect()
}

#[test]
fn the_first_dialect_specific_command_that_succeeds_selects_the_dialect() {
    let last = |arguments: &[&str], script: &str| replies(arguments, format!("{script}\nlegal_moves")).pop().unwrap();
    assert_eq!(last(&["--size", "16"], "newgame chess"), "= H7 G8 J9 I10");
    assert_eq!(last(&[], "gogui-interrupt\nnewgame reversi 16"), "= H7 G8 K9 J10");
    assert_eq!(last(&[], "newgame reversi 16\ngogui-interrupt\nnboard 2\nname?"), "= 7h 8g 9j 10i");
    assert_eq!(last(&["--protocol", "gtp"], "newgame reversi 16"), "= H7 G8 J9 I10");
}

#[test]
fn gtp_errors_are_the_standard_phrases() {
    let out =
        replies(&[], "zzz\nboardsize 7\nboardsize x\nplay b a1\nplay b\nplay b 44\nundo\nfinal_score\ngenmove w\n");
    let phrases = "unknown command,unacceptable size,syntax error,illegal move,syntax error,syntax error,cannot undo,\
        cannot score,illegal move";
    assert_eq!(out, phrases.split(',').map(|phrase| format!("? {phrase}")).collect::<Vec<_>>());
}

#[test]
fn a_forced_pass_may_be_sent_asked_for_or_left_out() {
    let mut pipe = EngineProcess::start(&["--movetime", "10"]);
    let before = pipe.ask_all(&format!("play {FORCED_PASS}; status"));
    assert_eq!(pipe.ask_all("play B PASS; undo; genmove b"), "pass");
    pipe.ask("undo");
    assert!(["E3", "F6"].contains(&pipe.ask("genmove w").as_str()));
    assert_eq!(pipe.ask_all("undo; play w e3; undo; status"), before);
}

#[test]
fn gtp_passes_after_the_end() {
    let mut pipe = EngineProcess::start(&[]);
    pipe.ask(&format!("play {WIPEOUT}"));
    for _ in 0..100 {
        assert_eq!(pipe.ask("genmove w"), "pass");
    }
    assert_eq!(pipe.ask_all("play b pass; final_score"), "B+64");
    assert_eq!(pipe.ask_all(&format!("{}final_score", "undo;".repeat(101))), "B+64");
    assert_eq!(pipe.ask_all("undo; gogui-rules_side_to_move"), "black");
}

#[test]
fn gtp_hands_out_a_connect6_turn_a_stone_at_a_time() {
    let mut pipe = EngineProcess::start(&["--game", "connect6", "--size", "26", "--movetime", "20"]);
    pipe.ask("play b aa26");
    assert!(pipe.ask("showboard").lines().nth(1).is_some_and(|row| row.starts_with("26") && row.ends_with('B')));
    for colour in ["w", "w", "b", "b", "w"] {
        assert!(!pipe.ask(&format!("genmove {colour}")).contains(' '));
    }
    assert_eq!(pipe.exchange("genmove b"), "? illegal move");
    assert_eq!(pipe.exchange("play w I5"), "? illegal move");
}

#[test]
fn gogui_gets_the_rules() {
    let mut pipe = EngineProcess::start(&["--size", "4"]);
    assert_eq!(pipe.ask_all("gogui-rules_game_id; play B A2; gogui-rules_board"), ". . . .\n. X O .\nX X X .\n. . . .");
    assert_eq!(pipe.ask("gogui-rules_legal_moves"), "A1 C1 A3");
    let result = pipe.ask_all(&format!("boardsize 8; play {WIPEOUT}; gogui-rules_final_result"));
    assert_eq!(result, "Black wins: Black 13, White 0.");
    assert_eq!(pipe.ask("gogui-rules_legal_moves"), "");
}

#[test]
fn gogui_interrupts_with_a_comment_that_gets_no_reply() {
    let out = replies(
        &["--size", "16", "--movetime", "0", "--book", "off"],
        "gogui-interrupt\ngenmove b\n# interrupt\nname\n",
    );
    assert_eq!(out.len(), 3);
    assert!("= H7,= G8,= K9,= J10".split(',').any(|reply| reply == out[1]), "{out:?}");
}

#[test]
fn every_entry_of_the_gogui_analysis_window_works() {
    for flags in [["--game", "reversi", "--size", "4"], ["--game", "connect6", "--size", "9"]] {
        let mut pipe = EngineProcess::start(&flags);
        pipe.ask("gogui-params movetime 20");
        for entry in pipe.ask("gogui-analyze_commands").lines() {
            assert_ne!(pipe.ask(entry.split('/').nth(2).unwrap()), "", "{entry}");
        }
        // GoGui's parameter dialog sends back the listed values. That must succeed and change nothing.
        let listed = pipe.ask("gogui-params");
        for field in listed.lines() {
            pipe.ask(&format!("gogui-params {}", field.split_once("] ").unwrap().1));
        }
        assert_eq!(pipe.ask("gogui-params"), listed);
    }
}

#[test]
fn gogui_analysis_shows_the_result_after_the_end() {
    let mut pipe = EngineProcess::start(&[]);
    pipe.ask(&format!("play {WIPEOUT}"));
    for command in ["gogui-scores", "gogui-best_line"] {
        assert_eq!(pipe.ask(command), "TEXT Black wins: Black 13, White 0.");
    }
}

#[test]
fn gogui_sees_every_move_labelled_and_live_marks() {
    let mut pipe = EngineProcess::start(&["--depth", "3"]);
    let labels = pipe.ask_all(&format!("play {OUT_OF_BOOK}; gogui-scores"));
    for vertex in pipe.ask("legal_moves").split(' ') {
        assert!(labels.contains(&format!("LABEL {vertex} ")), "{labels}");
    }
    let marks =
        run(&["--size", "12", "--movetime", "300", "--book", "off"], "gogui-interrupt\nplay E6\ngenmove w\n").stderr;
    let marks = String::from_utf8(marks).unwrap();
    assert!(marks.starts_with("gogui-gfx:\nLABEL ") && marks.contains("\nTEXT ") && marks.contains("\n\n"), "{marks}");
}

fn nboard(moves: &str) -> EngineProcess {
    let mut pipe = EngineProcess::start(&[]);
    pipe.send("nboard 2\nset contempt 100\nno such command\nset depth 4");
    pipe.send(&format!("set game (;GM[Othello]PB[player #1]TY[8]{START}{moves};)\nping 1"));
    assert_eq!([pipe.line(), pipe.line()], ["set myname flipsix", "pong 1"]);
    pipe
}

#[test]
fn nboard_go_does_not_play_and_bad_input_keeps_the_position() {
    let mut pipe = nboard("B[C4/1.00/0.1]");
    for bad in ["move A1", "move", "move Z", "move PA", "set game (;GM[Oth", "set game", "set depth x"] {
        pipe.send(bad);
        assert!(pipe.line().starts_with("status "), "{bad}");
        pipe.send("go");
        assert!(["C3/", "E3/", "C5/"].contains(&&pipe.line_after("=== ")[..3]));
    }
}

#[test]
fn nboard_passes() {
    let mut pipe = nboard("");
    FORCED_PASS.split(' ').for_each(|played| pipe.send(&format!("move {played}/0.00/0.1")));
    pipe.send("go\nmove PA\ngo");
    assert!(pipe.line_after("=== ").starts_with("PA/"));
    assert!(["E3/", "F6/"].contains(&&pipe.line_after("=== ")[..3]));
}

#[test]
fn nboard_hints_and_reviews() {
    let out = lines(&[], "nboard 2,set depth 4,move f5,move f6,hint 3,analyze");
    let hints: Vec<Vec<&str>> =
        out.iter().filter(|line| line.starts_with("search ")).map(|line| line.split(' ').collect()).collect();
    let last = &hints[hints.len() - 3..];
    assert!(last.iter().all(|hint| hint[3..] == ["0", "4"]), "{last:?}");
    assert!(last.is_sorted_by_key(|hint| -hint[2].parse::<f64>().unwrap()), "{last:?}");
    let plies: Vec<_> = out.iter().filter_map(|line| line.strip_prefix("analysis ")?.split(' ').next()).collect();
    assert_eq!(plies, ["2", "1", "0"]);
    assert!(out.iter().any(|line| line.starts_with("nodestats ")));
    assert_eq!(out[out.len() - 1], "status");
}

#[test]
fn nboard_ping_stops_a_search_and_nothing_follows_its_pong() {
    let out = lines(&["--movetime", "0", "--book", "off"], "nboard 2,set depth 60,move f5,hint 3,go,analyze,ping 7");
    assert_eq!(out.last().unwrap(), "pong 7");
}

#[test]
fn a_depth_that_a_gui_asks_for_does_not_hang() {
    let (mut reversi, mut connect6) =
        (EngineProcess::start(&["--book", "off"]), EngineProcess::start(&["--protocol", "connectmore"]));
    reversi.send("nboard 2\nset depth 60\nmove f5\ngo");
    connect6.send("depth 60\nblack JJJJ\nwhite AAAS\nnext");
    assert!(reversi.line_after("=== ").contains('/'));
    assert_eq!(connect6.line_after("move ").len(), 4);
}

#[test]
fn connectmore_has_a_program_of_its_own_and_writes_rows_first() {
    let mut pipe = EngineProcess::spawn(&mut Command::new(env!("CARGO_BIN_EXE_flipsix-connectmore")));
    pipe.send("name");
    assert_eq!(pipe.line(), "name flipsix");
    pipe.send(&"depth 2,vcf,new xxx,black DCDC,white CCAS,black ECFC,white SSSA,black GCHC,next".replace(',', "\n"));
    let turn = pipe.line_after("move ");
    assert!(turn.starts_with("IC") || turn.ends_with("IC"), "{turn}");
    pipe.send("new black");
    let lone = pipe.line_after("move ");
    assert_eq!(lone[..2], lone[2..]);
}

#[test]
fn connectmore_keeps_the_position_after_a_bad_turn() {
    let bad = "white JJKK,white KKJJ,white KKKK,black KKLL,white KKZZ,white KK,white K1K2,white,move éé";
    let out = lines(&["--protocol", "connectmore"], &format!("black JJJJ,print,{bad},print,exit,name"));
    let (before, rest) = out.split_at(20);
    let (errors, after) = rest.split_at(bad.split(',').count());
    assert!(errors.iter().all(|line| line.starts_with("error ")), "{errors:?}");
    assert_eq!(before, after);
}

#[test]
fn a_second_stone_after_the_winning_one_is_ignored() {
    let game = "black AAAA,white SASC,black ABAC,white SESG,black ADAE,white SISK,black AFKK,next";
    assert_eq!(lines(&["--protocol", "connectmore"], game), ["error game over: black has won"]);
}

#[test]
fn sau_says_move_only_for_a_move() {
    let script = "name?,new white,move move move,move CD@@,move CD@@,error,end,new black,quit";
    let out = lines(&["--level", "greedy"], script);
    assert_eq!((out.len(), out[0].as_str()), (5, "name flipsix"));
    assert!([1, 3].iter().all(|&index| out[index].starts_with("error ") && !out[index].contains("move")), "{out:?}");
    assert!(out[2].starts_with("move ") && out[4].starts_with("move ") && out[4].ends_with("@@"), "{out:?}");
}

#[test]
fn a_turn_of_the_wrong_length_says_how_many_stones_are_due() {
    assert_eq!(
        lines(&["--protocol", "connectmore"], "move JJKK,black JJJJ,white KKKK"),
        [
            "error illegal move: JJKK is not the one stone of this turn",
            "error illegal move: KKKK is not the two stones of this turn"
        ]
    );
}
