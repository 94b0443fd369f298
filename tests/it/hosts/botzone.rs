//! Whole games and bad input under Botzone's protocol.

use flipsix::{Colour, Game, GameKind, Move, Point};
use serde_json::{Value, json};

use crate::common::{replies, stdout_of};

fn botzone_turn(kind: GameKind, moves: &[Move]) -> Value {
    let cell = |index: usize| {
        let point = moves.get(index).and_then(|played| played.point());
        point.map_or([-1; 2], |point| [point.column, point.row].map(i32::from))
    };
    let ([x0, y0], [x1, y1]) = (cell(0), cell(1));
    if kind == GameKind::Reversi { json!({"x": x0, "y": y0}) } else { json!({"x0": x0, "y0": y0, "x1": x1, "y1": y1}) }
}

#[test]
fn botzone_plays_whole_games_with_a_process_for_each_turn() {
    for (kind, size, keys) in
        [(GameKind::Reversi, 8, &[["x", "y"]][..]), (GameKind::Connect6, 15, &[["x0", "y0"], ["x1", "y1"]])]
    {
        let (mut game, mut random) = (Game::new(kind, size).unwrap(), fastrand::Rng::with_seed(1));
        let (mut requests, mut responses) = (vec![botzone_turn(kind, &[])], Vec::new());
        while game.turn().is_some() {
            let input = json!({"requests": requests, "responses": responses}).to_string();
            let reply: Value = serde_json::from_str(&stdout_of(&["--depth", "2", "--seed", "1"], input)).unwrap();
            for pair in keys {
                let [x, y] = pair.map(|key| u8::try_from(reply["response"][key].as_i64().unwrap()).ok());
                if game.turn() == Some(Colour::Black) {
                    game.play(x.zip(y).map_or(Move::Pass, |(x, y)| Move::Place(Point::new(x, y)))).unwrap();
                }
            }
            let mut turn = Vec::new();
            while game.turn() == Some(Colour::White) {
                turn.extend(random.choice(game.legal_moves()));
                game.play(turn[turn.len() - 1]).unwrap();
            }
            requests.push(botzone_turn(kind, &turn));
            responses.push(reply["response"].clone());
        }
        assert_eq!(game.outcome(), Some(flipsix::Outcome::Win(Colour::Black)));
    }
}

#[test]
fn botzone_names_what_is_wrong_with_its_input() {
    for (input, cause) in [
        (r#"{"requests":[{"x":3"#, "EOF while parsing"),
        (r#"{"requests":[],"responses":[]}"#, "one request more"),
        (r#"{"requests":[{"x":3.5,"y":2}]}"#, "whole numbers"),
        (r#"{"requests":[{"x":259,"y":2}]}"#, "259 2 is off the board"),
        (r#"{"requests":[{"x0":7,"y0":7,"x1":8,"y1":8}]}"#, "out of turn"),
        (r#"{"x":3,"y":2}"#, "not with a bare move"),
    ] {
        let reply: Value = serde_json::from_str(&stdout_of(&[], input)).unwrap();
        assert!(reply["response"].is_null() && reply["debug"].as_str().unwrap().contains(cause), "{reply}");
    }
    assert_eq!(replies(&[], "name\n{}\n"), ["= flipsix", "? unknown command"]);
}

#[test]
fn botzone_plays_on_after_a_needless_pass() {
    let input = r#"{"requests":[{"x":-1,"y":-1},{"x":-1,"y":-1}],"responses":[{"x":3,"y":2}]}"#;
    let reply: Value = serde_json::from_str(&stdout_of(&["--depth", "1"], input)).unwrap();
    assert!([(5, 4), (4, 5), (5, 5)].iter().any(|(x, y)| reply["response"] == json!({"x": x, "y": y})), "{reply}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_cold_turn_fits_in_botzones_memory() {
    use std::process::Command;

    use super::output_of;
    use crate::common::FLIPSIX;

    let input = r#"{"requests":[{"x0":0,"y0":0,"x1":-1,"y1":-1}],"responses":[]}"#;
    // Repeated because of a race: glibc may reserve a thread's malloc arena before the transposition table is made.
    for _ in 0..10 {
        let script = r#"ulimit -v 262144 && exec "$0" --depth 2 --book off"#;
        let reply = output_of(Command::new("sh").args(["-c", script, FLIPSIX]), input).0;
        assert!(reply.starts_with(r#"{"response":{"#), "{reply}");
    }
}
