//! Little Golem's and the championship's coordinates, on the command line and in the protocol.

use crate::common::{EngineProcess, run, stdout_of};

/// One game in each convention. Black's last turn makes six.
const NATIVE: &str = "J9 A0 A1 K9 L9 S0 S18 M9 J10 A2 I9 N9 O9\n";
const LITTLE_GOLEM: &str = "j10 a19 a18 k10 l10 s19 s1 m10 j9 a17 i10 n10 o10\n";
const CHAMPIONSHIP: &str = "J10 A19 A18 K10 L10 S19 S1 M10 J9 A17 I10 N10 O10\n";

#[track_caller]
fn output(command: &str, coordinates: &str, input: &str) -> String {
    stdout_of(&command.split(' ').chain(["--coordinates", coordinates]).collect::<Vec<_>>(), input)
}

#[test]
fn transcripts_are_read_and_written_in_the_coordinates_and_other_formats_keep_their_own() {
    let sgf = stdout_of(&["convert", "-", "--to", "sgf"], NATIVE);
    for (coordinates, game) in [("little-golem", LITTLE_GOLEM), ("championship", CHAMPIONSHIP)] {
        assert_eq!(output("convert - --to transcript", coordinates, &sgf), game);
        assert_eq!(output("convert - --to sgf", coordinates, game), sgf);
        let own = run(&["convert", "-", "--to", "transcript", "--coordinates", coordinates], NATIVE);
        assert_eq!(own.stdout, game.as_bytes());
        assert!(String::from_utf8_lossy(&own.stderr).contains("read from 0 at the top"));
    }
    let corner = output("convert - --to sgf", "little-golem", "# connect6 13\na1 b13 c13\n");
    assert!(corner.contains("SZ[13]\n;B[am];W[ba];W[ca]"), "{corner}");
}

#[test]
fn every_command_that_prints_cells_names_them_so() {
    let named = format!("Black: Ann\nWhite: Bo\n{LITTLE_GOLEM}");
    for (command, expected) in [
        ("solve - --move 12 --hash 1", "move=o10"),
        ("analyze - --move 12 --hash 1", "move=o10"),
        ("review - --nodes 20 --hash 1", "s19 s1"),
        ("review - --nodes 20 --hash 1 --json", r#""move":"s19 s1""#),
        ("report - --player Ann --nodes 20 --hash 1", "j10 a19 a18"),
        ("diagram -", ">19</text>"),
        ("diagram - --sheet --move 12 --hash 1", "o10: win in 1"),
    ] {
        let text = output(command, "little-golem", &named);
        assert!(text.contains(expected), "{command}: {text}");
        assert!(!text.contains("J9") && !text.contains(">A</text>") && !text.contains("O9"), "{command}: {text}");
    }
}

#[test]
fn reversi_is_never_affected() {
    for command in ["convert - --to transcript", "diagram -", "analyze - --depth 1"] {
        assert_eq!(output(command, "championship", "f5d6c3\n"), output(command, "native", "f5d6c3\n"));
    }
    let refused = run(&["play", "reversi", "--coordinates", "little-golem"], "");
    assert!(!refused.status.success() && String::from_utf8_lossy(&refused.stderr).contains("is for Connect6"));
}

#[test]
fn the_terminal_takes_and_shows_them() {
    let text = output("play connect6 --size 7", "championship", "(D,4)\nA0\nA,7 b1\nundo\nquit\n");
    assert!(text.contains("  A B C D E F G\n7 W . . . . . .\n") && text.contains("\n1 . W . . . . .\n"), "{text}");
    assert!(text.contains("A0 is off the board") && text.contains("Took back B1."), "{text}");
}

#[test]
fn they_replace_gtps_vertices_but_not_goguis_or_a_trees() {
    let mut pipe = EngineProcess::start(&["--game", "connect6", "--coordinates", "little-golem"]);
    assert_eq!(pipe.ask_all("play black j10; history"), "j10");
    assert!(pipe.ask("showboard").starts_with("a b c d e f g h i j"));
    assert_eq!(pipe.ask_all("gogui-rules_game_id; history"), "K10");
    let mut pipe =
        EngineProcess::start(&["--protocol", "native", "--game", "connect6", "--coordinates", "championship"]);
    assert!(pipe.ask_all("play J10; gettree").contains(r#""move":"J9""#));
    assert!(pipe.ask_all("set nodes 20; play A1 A2; review_turn").contains("White plays A1 A2"));
}
