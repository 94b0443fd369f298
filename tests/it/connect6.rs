//! The Connect6 player and its trainer, through the real program.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use crate::common::{EngineProcess, run};

fn engine(flags: &str) -> EngineProcess {
    EngineProcess::start(
        &format!("--protocol native --game connect6 --movetime 0 {flags}").split_whitespace().collect::<Vec<_>>(),
    )
}

/// Plays to the end, or for at most `turns` turns, and returns the result.
fn play_out(mut sides: [&mut EngineProcess; 2], setup: &str, turns: usize) -> String {
    sides.iter_mut().for_each(|side| drop(side.ask_all(setup)));
    for _ in 0..turns {
        let mover = match sides[0].fields("status")["turn"].as_str() {
            "none" => break,
            colour => usize::from(colour == "white"),
        };
        let turn = sides[mover].ask("genmove");
        sides[1 - mover].ask(&format!("play {turn}"));
    }
    sides[0].fields("status")["result"].clone()
}

#[test]
fn solve_gives_the_whole_line_and_claims_nothing_in_a_quiet_position() {
    let mut pipe = engine("--nodes 5000");
    let solved = pipe.ask_all("play J9 A0 S0 K9 J11 A18 S18 K11 J10 A7 S7; solve");
    let pv = solved.split_once("pv=").unwrap_or_else(|| panic!("{solved}")).1.replace(',', " ");
    pipe.ask(&format!("play {pv}"));
    assert_eq!(pipe.fields("status")["result"], "black");
    pipe.ask_all("newgame connect6; play J9 J10 K10");
    assert_eq!(pipe.fields("solve")["result"], "unknown");
}

#[test]
fn a_written_proof_loads_and_its_main_line_ends_in_the_six() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name).display().to_string();
    let (mut pipe, stones) = (engine("--nodes 50000"), "J9 A0 S0 K9 J11 A18 S18 K11 J10 A7 S7");
    let reply = pipe.ask_all(&format!("play {stones}; solve {}", file("my proof.sgf")));
    assert!(reply.starts_with("result=win"), "{reply}");
    let proof = fs::read_to_string(file("my proof.sgf")).unwrap();
    assert!(proof.contains("wins within") && proof.matches('(').count() > 1, "{proof}");
    assert!(pipe.exchange(&format!("solve {}", file("proof.txt"))).contains("must end in .sgf"));
    pipe.ask(&format!("load {}", file("my proof.sgf")));
    assert_eq!(pipe.fields("status")["result"], "black");

    let reply = pipe.ask_all(&format!("newgame connect6; play J9 J10 K10; solve {}", file("none.sgf")));
    assert!(reply.starts_with("result=unknown") && !Path::new(&file("none.sgf")).exists(), "{reply}");

    let solve = || run(&["solve", "-", "--nodes", "50000", "--proofs", &file("proofs")], format!("{stones}\n"));
    assert!(solve().status.success());
    assert!(fs::read_to_string(file("proofs/1.sgf")).unwrap().contains("wins within"));
    assert!(String::from_utf8(solve().stderr).unwrap().contains("is not empty"));
}

#[test]
fn the_second_stone_of_a_turn_finishes_a_block() {
    let mut pipe = engine("--nodes 500");
    let stone = pipe.ask_all("play J9 A0 A5 K9 L9 S5 S0 M9 S18 I9; genmove");
    assert!(["N9", "O9"].contains(&stone.as_str()), "{stone}");
}

#[test]
fn analyze_ranks_different_turns_best_first() {
    let reply = engine("--depth 2").ask_all("play J9 J10 K10 K9 I11; analyze 12");
    let field = |line: &str, key: &str| line.split(' ').find_map(|word| word.strip_prefix(key)).unwrap().to_owned();
    let turns: HashSet<Vec<String>> = reply
        .lines()
        .map(|line| {
            let mut stones: Vec<String> = field(line, "move=").split(',').map(String::from).collect();
            stones.sort();
            stones
        })
        .collect();
    assert_eq!(turns.len(), 12, "{reply}");
    let scores: Vec<i32> = reply.lines().map(|line| field(line, "score=").parse().unwrap()).collect();
    assert!(scores.is_sorted_by(|better, worse| better >= worse), "{reply}");
}

#[test]
fn a_dead_board_is_a_draw_without_a_search() {
    // Six is still possible only in the top row for Black and the bottom row for White. Each needs five more stones, so
    // it is easily blocked.
    let mut pipe = engine("--size 6");
    pipe.ask("setboard X-----OOXXOOXXOOXXOOXXOOXXOOXXO----- X");
    let line = pipe.fields("analyze");
    assert_eq!((line["score"].as_str(), line["nodes"].as_str()), ("+0", "1"));
}

#[test]
fn the_book_varies_with_the_seed_and_stays_off_small_boards() {
    let mut pipe = engine("--nodes 100");
    let mut replies = |size: usize, centre: &str| -> HashSet<String> {
        (1..=12)
            .map(|seed| pipe.ask_all(&format!("newgame connect6 {size}; set seed {seed}; play {centre}; genmove")))
            .collect()
    };
    assert!(replies(19, "J9").len() >= 5 && replies(26, "N13").len() >= 5);
    assert_eq!(replies(19, "J9"), replies(19, "J9"));
    assert_eq!(replies(9, "E4").len(), 1);
}

#[test]
fn stronger_levels_beat_weaker_ones_with_either_colour() {
    for (strong, weak, size) in
        [("max --nodes 1500", "greedy", 19), ("4", "1", 15), ("7", "3", 26), ("1", "random", 13)]
    {
        let [mut strong_side, mut weak_side] = [strong, weak].map(|level| engine(&format!("--seed 1 --level {level}")));
        let setup = format!("newgame connect6 {size}");
        let wins = (0..6).filter(|game| match game % 2 {
            0 => play_out([&mut strong_side, &mut weak_side], &setup, 90) == "black",
            _ => play_out([&mut weak_side, &mut strong_side], &setup, 90) == "white",
        });
        assert!(wins.count() >= 5, "{strong} against {weak}");
    }
}

/// Runs `flipsix train connect6`, with `@` standing for the folder.
fn train(folder: &Path, arguments: &str) -> Result<String, String> {
    let words: Vec<String> =
        arguments.split(' ').map(|word| word.replace('@', &format!("{}/", folder.display()))).collect();
    let words: Vec<&str> = ["train", "connect6"].into_iter().chain(words.iter().map(String::as_str)).collect();
    let output = run(&words, "");
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn training_learns_from_nothing_and_its_files_load() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    train(folder, "selfplay --greedy --out @games --batches 2 --games 40 --threads 1").unwrap();
    let report = train(folder, "fit @games --out @weights --epochs 6 --lambda 100").unwrap();
    let loss = |line: &str| line.split(' ').find_map(|word| word.strip_prefix("policy=")?.parse::<f64>().ok());
    let losses: Vec<f64> = report.lines().filter_map(loss).collect();
    assert!(losses[5] < 0.7 * losses[0], "{report}");
    train(folder, "selfplay --weights @weights --nodes 64 --out @more --batches 1 --games 3").unwrap();
    let grown = |threads: usize| {
        let flags = format!("--hidden 80 --line 32 --epochs 1 --lanes 2 --threads {threads}");
        train(folder, &format!("fit @more --from @weights --out @grown {flags}")).unwrap();
        fs::read(folder.join("grown")).unwrap()
    };
    assert!(grown(1) == grown(3));
    let book = |threads: usize| {
        let flags = format!("--nodes 500 --turns 2 --width 2 --positions 30 --threads {threads}");
        fs::remove_file(folder.join("book")).ok();
        train(folder, &format!("book --weights @weights --out @book {flags}")).unwrap();
        fs::read(folder.join("book")).unwrap()
    };
    assert!(book(1) == book(3));

    let [weights, book] = ["weights", "book"].map(|name| folder.join(name).display().to_string());
    let mut loaded = EngineProcess::start(&["--weights", &weights, "--weights", &book]);
    let script = "newgame connect6; set movetime 0; play J9; genmove; genmove; set depth 2; analyze";
    assert!(loaded.ask_all(script).contains("depth=2"), "only the book ends an unlimited search");

    for (arguments, cause) in [
        ("fit @weights --out @other", "connect6-games"),
        ("fit @games --from @grown --out @other --line 16", "grow but not shrink"),
        ("fit @games --out @missing/weights", "missing"),
        ("selfplay --weights @games --out @other --batches 1", "games"),
    ] {
        assert!(train(folder, arguments).unwrap_err().contains(cause), "{arguments}");
    }
    assert!(!folder.join("other").exists());
}

#[test]
fn analysis_that_is_cut_short_is_still_sorted() {
    let mut pipe = EngineProcess::start(&["--movetime", "0", "--hash", "2"]);
    for nodes in (13_000..24_000).step_by(900) {
        let reply = pipe.ask_all(&format!("newgame connect6; play J9 K8 K10 I9 L9; set nodes {nodes}; analyze 5"));
        let score = |word: &str| word.strip_prefix("score=")?.parse::<i32>().ok();
        let scores: Vec<i32> = reply.split_whitespace().filter_map(score).collect();
        assert!(!scores.is_empty() && scores.is_sorted_by(|first, second| first >= second), "{reply}");
    }
}

#[test]
fn small_letters_are_refused_with_both_readings() {
    let advice = |written: &str, top: &str, bottom: &str| {
        format!(
            "{written} has a lower-case column; use a capital letter: {top} if rows count from 0 at the top, as they do \
             here, or {bottom} if rows count from 1 at the bottom, as on Little Golem"
        )
    };
    let mut pipe = EngineProcess::start(&[]);
    pipe.ask("newgame connect6");
    assert_eq!(pipe.exchange("play j10"), format!("? syntax error: {}", advice("j10", "J10", "J9")));
    pipe.ask_all("newgame connect6 15; play H7");
    assert_eq!(pipe.exchange("play k11l10"), format!("? syntax error: {}", advice("k11 l10", "K11 L10", "K4 L5")));
    assert_eq!(pipe.ask("history"), "H7");
    let game = crate::common::stdout_of(&["play", "connect6"], "J9\nk11l10\nquit\n");
    assert!(game.contains(&format!("Invalid move. {}.\n", advice("k11 l10", "K11 L10", "K8 L9"))), "{game}");
}
