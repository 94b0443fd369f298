//! Openings from records and positions.

use std::fs;

use serde_json::Value;

use super::{error_of, play};
use crate::common::{OUT_OF_BOOK, WIPEOUT, replies, run, stdout_of};
use crate::engines::{flipsix_engine, student};

/// A Reversi position that no sequence of moves can reach.
const UNREACHABLE: &str = "-------------O--------XO---OX------XO-------X-O--------X-------- O";

/// Plays one pair against `second` from a file that holds `openings`, and returns the first game.
fn first_game(second: &str, openings: &str, options: &str) -> Value {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, openings).unwrap();
    let options = format!("-n 2 --depth 1 --openings {} {options}", file.path().display());
    let games = play([&flipsix_engine("--hash 1"), second], &options).1;
    assert!(games.iter().all(|game| game["forfeit"].is_null()), "{games:?}");
    games[0].clone()
}

fn obf(moves: &str, game: &str) -> String {
    stdout_of(&["convert", "-", "--to", "obf", "--game", game], moves)
}

#[test]
fn any_format_gives_the_same_opening_even_to_an_engine_that_knows_only_moves() {
    for (game, moves, formats) in
        [("reversi", OUT_OF_BOOK, "sgf ggf pgn obf"), ("connect6", "J9 K10 L11 J10 I9", "sgf championship obf")]
    {
        for format in formats.split(' ') {
            let text = stdout_of(&["convert", "-", "--to", format], moves);
            let played = first_game(&student(""), &text, &format!("--game {game}"));
            assert_eq!(obf(played["opening"].as_str().unwrap(), game), obf(moves, game), "{format}");
        }
    }
}

#[test]
fn a_position_that_no_moves_reach_is_set_up_where_the_protocol_can() {
    for protocol in ["native", "gtp", "nboard"] {
        let played = first_game(&format!("{protocol}:{}", flipsix_engine("--hash 1")), UNREACHABLE, "");
        assert_eq!([&played["start"], &played["opening"]], [UNREACHABLE, ""]);
        let replayed =
            replies(&[], format!("setboard {UNREACHABLE}\nplay {}\nfinal_score\n", played["moves"].as_str().unwrap()));
        assert!(replayed.iter().all(|reply| reply.starts_with('=')), "{replayed:?}");
    }
}

#[test]
fn whole_games_are_cut() {
    let engine = flipsix_engine("--hash 1");
    let pgn = stdout_of(&["convert", "-", "--to", "pgn"], WIPEOUT);
    assert_eq!(first_game(&engine, &pgn, "--plies 3")["opening"], "6e 4f 3e");
    assert_eq!(first_game(&engine, WIPEOUT, "")["opening"], "6e 4f 3e 6f 5g 6d 7e 5f");
    let warned = run(
        &[
            "match",
            &engine,
            &engine,
            "-n2",
            "--depth=1",
            "--openings",
            &format!("{}/1.jsonl", super::SAMPLES),
            "--size=4",
        ],
        "",
    );
    assert!(String::from_utf8_lossy(&warned.stderr).contains("cut after 4 plies"), "{warned:?}");
}

#[test]
fn an_opening_that_cannot_be_played_is_refused_with_the_cause() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (engines, path) = ([flipsix_engine(""), student("")], file.path().to_str().unwrap());
    for (openings, options, wanted) in [
        (UNREACHABLE, "", "student can be given a position only if"),
        (UNREACHABLE, "--plies 4", "holds positions, which --plies cannot cut"),
        ("(;GM[2]SZ[10];B[gf])", "", "game 1 needs --game reversi --size 10"),
        ("J9 K10", "--game connect6", ":1: the opening ends in the middle of a turn"),
        (WIPEOUT, "--plies 20", ":1: the game is over after this opening"),
        ("# nothing", "", "holds no opening"),
        ("dear diary", "", "found no game"),
    ] {
        fs::write(path, openings).unwrap();
        let fixed = ["match", &engines[0], &engines[1], "--openings", path];
        let error = error_of(&fixed.into_iter().chain(options.split_whitespace()).collect::<Vec<_>>());
        assert!(error.contains(wanted), "{error}");
    }
}
