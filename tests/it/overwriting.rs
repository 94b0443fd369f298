//! Checks that no command that writes a file destroys a user's data without `--force`.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::common::{flipsix, run_command};

const GAME: &str = "(;GM[2]PB[Al]PW[Bo];B[f5];W[f4];B[c3];W[g6])\n";
const CLUB: &[u8] = b"f5d6c3d3\nd3c3c4e3\nc4e3f5e6\n";
const WEIGHTS: &[u8] = include_bytes!("../stored/reversi-2.weights");
const SELF_PLAY: &[u8] = include_bytes!("../stored/connect6-2.games");
const RESULTS: &[u8] = include_bytes!("../engines/results/2.jsonl");
const EDAX_BOOK: &[u8] = b"XADEKOOB\x04\x06";
const WORKBOOK: &[u8] = b"PK\x03\x04\x14\x00";
const WON: &str = "newgame connect6\nplay J9 A0 A2 J10 J11 A4 A6 J12 S18 A8 A10\n";

/// A command that writes `out.sgf`. The fields are its arguments, where `FORCE` marks the place for `--force`; its
/// stdin; the file that it reads; and a sample of the kind of data file that it writes and so may replace unasked
/// (empty if none).
struct WriteCommand(&'static str, &'static str, Option<&'static str>, &'static [u8]);

const WRITE_COMMANDS: &[WriteCommand] = &[
    WriteCommand("convert game --move 2 -o out.sgf FORCE", "", Some("game"), b""),
    WriteCommand("convert game --to obf -o out.sgf FORCE", "", Some("game"), b""),
    WriteCommand("review marked --depth 1 -o out.sgf FORCE", "", Some("marked"), b""),
    WriteCommand("review game --depth 1 --to table -o out.sgf FORCE", "", Some("game"), b""),
    WriteCommand("review game --depth 1 --to json -o out.sgf FORCE", "", Some("game"), b""),
    WriteCommand("review game --depth 1 --to html -o out.sgf FORCE", "", Some("game"), b""),
    WriteCommand("report game --player Al --depth 1 --to text -o out.sgf FORCE", "", Some("game"), b""),
    WriteCommand("report game --player Al --depth 1 --to json -o out.sgf FORCE", "", Some("game"), b""),
    WriteCommand("report game --player Al --depth 1 --to html -o out.sgf FORCE", "", Some("game"), b""),
    WriteCommand("diagram game --caption f5f4c3g6 --to svg -o out.sgf FORCE", "", Some("game"), b""),
    WriteCommand("diagram game --to png -o out.sgf FORCE", "", Some("game"), b""),
    WriteCommand("--protocol native", "play f5\nsave out.sgf FORCE\n", None, b""),
    WriteCommand("--protocol native", "play f5\nprintsgf FORCE out.sgf\n", None, b""),
    WriteCommand("--protocol native", "WONsolve out.sgf FORCE\n", None, b""),
    WriteCommand("book export small.book --to=flipsix -o out.sgf FORCE", "", None, b""),
    WriteCommand("book export small.book --to edax -o out.sgf FORCE", "", None, b""),
    WriteCommand("book export small.book -o out.sgf FORCE", "", None, b""),
    WriteCommand("--protocol native --weights small.book", "book_save out.sgf FORCE\n", None, b""),
    WriteCommand("train reversi selfplay --size 4 --batches 1 --moves 200 --out out.sgf FORCE", "", None, b""),
    WriteCommand("train reversi fit reversi.games --epochs 1 --out out.sgf FORCE", "", Some("reversi.games"), WEIGHTS),
    WriteCommand("train reversi book --size 4 --positions 2 --depth 1 --out out.sgf FORCE", "", None, b""),
    WriteCommand("train connect6 selfplay --batches 1 --games 1 --nodes 20 --out out.sgf FORCE", "", None, SELF_PLAY),
    WriteCommand("train connect6 fit connect6.games --epochs 1 --out out.sgf FORCE", "", Some("connect6.games"), b""),
    WriteCommand("train connect6 book --turns 1 --positions 1 --nodes 20 --out out.sgf FORCE", "", None, b""),
    WriteCommand("match flipsix flipsix --size 4 --depth 1 --games 2 --results out.sgf FORCE", "", None, b""),
];

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game"), GAME).unwrap();
    fs::write(folder.path().join("marked"), GAME.replace("W[f4]", "W[f4]LB[aa:A]")).unwrap();
    folder
}

/// Runs a command, and returns its output if it failed or refused to save.
fn refusal(folder: &Path, command: &str, input: &str) -> Option<String> {
    let words = command.split_whitespace().map(|word| if word == "flipsix" { crate::common::FLIPSIX } else { word });
    let done = run_command(flipsix(&words.collect::<Vec<_>>()).current_dir(folder), input.replace("WON", WON));
    let said = String::from_utf8_lossy(&done.stdout).into_owned() + &String::from_utf8_lossy(&done.stderr);
    (!done.status.success() || said.contains("? cannot ")).then_some(said)
}

#[test]
fn no_command_destroys_a_collection_its_input_or_data_of_another_kind() {
    let folder = folder();
    let (folder, out) = (folder.path(), folder.path().join("out.sgf"));
    for games in [
        "train reversi selfplay --size 4 --batches 1 --moves 200 --out reversi.games",
        "train connect6 selfplay --batches 1 --games 2 --nodes 20 --out connect6.games",
        "book add small.book game --depth 1",
    ] {
        assert_eq!(refusal(folder, games, ""), None);
    }
    for &WriteCommand(command, input, source, own_kind) in WRITE_COMMANDS {
        let run =
            |command: &str, force| refusal(folder, &command.replace("FORCE", force), &input.replace("FORCE", force));
        let own_input = source
            .map(|name| (command.replace(&format!(" {name} "), " out.sgf "), fs::read(folder.join(name)).unwrap()));
        let others =
            [CLUB, WEIGHTS, SELF_PLAY, RESULTS, EDAX_BOOK, WORKBOOK].into_iter().filter(|&old| old != own_kind);
        for (command, old) in others.map(|old| (command.to_owned(), old.to_vec())).chain(own_input) {
            fs::write(&out, &old).unwrap();
            let said = run(&command, "").unwrap_or_else(|| panic!("{command} {input} was not refused"));
            assert!(said.contains("out.sgf") && fs::read(&out).unwrap() == old, "{command} {input}: {said}");
        }
        // These must all succeed: replacing a user's file with `--force`, the command's own output, and an empty file.
        for (old, force) in [(Some(CLUB), "--force"), (None, ""), (Some(b""), "")] {
            old.into_iter().for_each(|old| fs::write(&out, old).unwrap());
            assert_eq!(run(command, force), None, "{command} {input}");
            assert!(old.is_none_or(|old| fs::read(&out).unwrap() != old), "{command} {input}");
        }
    }
}

#[test]
fn the_log_and_the_terminal_game_spare_those_files_too() {
    let folder = folder();
    let (folder, out) = (folder.path(), folder.path().join("out.sgf"));
    let play = "play reversi --size 8 --save out.sgf";
    for old in [CLUB, WEIGHTS, RESULTS] {
        fs::write(&out, old).unwrap();
        assert!(refusal(folder, "--log out.sgf", "name\n").is_some() && refusal(folder, play, "quit\n").is_some());
        refusal(folder, "play reversi --size 8", "save out.sgf\ny\nquit\n");
        assert!(fs::read(&out).unwrap() == old);
    }
    assert_eq!(refusal(folder, &format!("{play} --force"), "f5\nquit\n"), None);
    assert!(fs::read_to_string(&out).unwrap().contains("B[f5]"));
    for _ in 0..2 {
        assert_eq!(refusal(folder, "--log log", "play f5d6c3d3\n"), None);
    }
}

#[test]
fn an_input_is_overwritten_only_if_nothing_is_lost() {
    let folder = folder();
    let (folder, file) = (folder.path(), folder.path().join("file.pgn"));
    let with_variation = "[Event \"a\"]\n1. f5 d6 (1... f6) 2. c3 *\n";
    for (old, command, is_piped, cause) in [
        ("f5d6c3\nff5f6e6\n", "convert file.pgn -o file.pgn", false, "line 2"),
        (with_variation, "convert file.pgn -o file.pgn", false, "variations"),
        ("# My best games\nf5d6c3\n", "convert file.pgn -o file.pgn", false, "line 1 has text"),
        ("Black,Moves,Club\nAl,f5d6c3,Paris\n", "convert file.pgn -o file.pgn", false, "other text"),
        (GAME, "convert file.pgn --to transcript -o file.pgn", false, "names"),
        (GAME, "convert - --move 2 -o file.pgn", true, "later moves"),
        (GAME, "convert marked --to obf -o file.pgn", false, "holds games"),
        (with_variation, "--protocol native", false, "moves of this game"),
    ] {
        fs::write(&file, old).unwrap();
        let said = refusal(folder, command, if is_piped { old } else { "load file.pgn\nsave file.pgn\n" });
        assert!(said.as_ref().is_some_and(|said| said.contains(cause)), "{command}: {said:?}");
        assert_eq!(fs::read_to_string(&file).unwrap(), old);
    }
    for (old, command) in [
        (GAME, "convert file.pgn -o file.pgn"),
        (GAME, "convert file.pgn --move 4 -o file.pgn"),
        ("Black,White,Moves\nAl,Bo,f5f4c3g6\n", "convert file.pgn -o file.pgn"),
        ("d3c3c4\n", "convert game -o file.pgn"),
        ("d3c3c4\n", "convert - --move 9 -o file.pgn"),
    ] {
        fs::write(&file, old).unwrap();
        assert_eq!(refusal(folder, command, GAME), None, "{command}");
        assert!(fs::read_to_string(&file).unwrap().ends_with("1. f5 f4 2. c3 g6 *\n\n"), "{command}");
    }
}

#[test]
fn a_transcript_that_is_saved_names_the_boards_that_its_moves_do_not_tell() {
    let folder = folder();
    assert_eq!(refusal(folder.path(), "convert - -o a.txt", "(;GM[511]SZ[13];B[aa])(;GM[2];B[f5];W[d6])"), None);
    assert_eq!(fs::read_to_string(folder.path().join("a.txt")).unwrap(), "# connect6 13\nA0\n# reversi 8\nf5d6\n");
}
