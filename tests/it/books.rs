//! `flipsix book`, as a user runs it. The protocol's commands are checked by `suites/books.suite`.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use flipsix::analysis::Book;
use serde_json::Value;
use tempfile::TempDir;

use crate::common::{EngineProcess, OUT_OF_BOOK, TIMEOUT, flipsix, run_command};

struct Folder(TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    /// The exit status of `flipsix book COMMAND`, its stdout and its stderr.
    fn run(&self, command: &str, input: &str) -> (i32, String, String) {
        let words: Vec<_> = ["book"].into_iter().chain(command.split(' ')).collect();
        let output = run_command(flipsix(&words).current_dir(&self.0), input);
        let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        (output.status.code().unwrap(), out, errors)
    }

    #[track_caller]
    fn does(&self, command: &str, input: &str) -> String {
        let (status, out, errors) = self.run(command, input);
        assert_eq!((status, errors.as_str()), (0, ""), "{command}");
        out.trim_end().to_owned()
    }

    fn bytes(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.0.path().join(name)).ok()
    }
}

#[test]
fn a_book_is_built_joined_cut_and_played_from() {
    let (folder, line) = (Folder::new(), OUT_OF_BOOK.replace(' ', ""));
    assert_eq!(folder.does("add a - --depth 2", &line), "positions=9");
    assert_eq!(folder.does("grow b --from tiger --positions 20 --depth 2", ""), "positions=26");
    assert_eq!(folder.does("merge a b", ""), "positions=33");
    let shown: Value = serde_json::from_str(&folder.does(&format!("show a --from {line} --json"), "")).unwrap();
    assert_eq!((&shown["positions"], &shown["moves"][0]["depth"]), (&33.into(), &2.into()));

    let mut engine = EngineProcess::spawn(flipsix(&["--weights", "a", "--movetime", "0"]).current_dir(&folder.0));
    assert_eq!(engine.ask_all(&format!("newgame reversi; play {line}; genmove")), shown["moves"][0]["move"]);
    assert_ne!(engine.ask_all("newgame reversi; play f5 f4; book"), "", "the built-in book lies under it");

    assert!(folder.does("export a --from d3c3", "").replace('\n', "").contains(";B[d3];W[c3]"));
    assert_eq!(folder.does("prune a --plies 3", ""), "positions=6");
    assert!(folder.does("show a --check", "").starts_with("Reversi on 8x8: 6 positions. Black to move.\nMove"));
}

#[test]
fn a_book_in_edaxs_format_stays_in_it() {
    let folder = Folder::new();
    folder.does("add book.dat - --depth 2", "f5d6");
    assert_eq!(folder.does("add book.dat - --depth 2", "f5f6"), "positions=4");
    assert!(folder.bytes("book.dat").unwrap().starts_with(b"XADEKOOB"));
}

#[test]
fn the_built_in_connect6_book_starts_one_for_a_single_size() {
    let folder = Folder::new();
    assert_eq!(folder.does("merge a --built-in --game connect6 --size 15", ""), "positions=3321");
    assert!(folder.does("show a --from H7", "").starts_with("Connect6 on 15x15: 3321 positions. White to move."));
    assert!(folder.does("prune a --plies 1", "") != "positions=3321");
}

#[test]
fn bad_games_are_named_and_the_good_ones_added() {
    let (status, out, errors) = Folder::new().run("add a - --depth 1", "f5d6c3\nf5d6a1\nJ9 K8 K9\nf5f6e6\n");
    assert_eq!((status, out.as_str(), errors.lines().count()), (1, "positions=6\n", 2), "{errors}");
}

#[test]
fn a_refused_command_names_its_cause_and_changes_nothing() {
    let folder = Folder::new();
    folder.does("add a - --depth 1", "f5d6c3");
    folder.does("add six - --nodes 50", "J9");
    fs::write(folder.0.path().join("games"), "f5d6c3\n").unwrap();
    fs::write(folder.0.path().join("cut"), &folder.bytes("a").unwrap()[..150]).unwrap();
    fs::write(folder.0.path().join("other.egbk3"), b"DICUORAGE\x03\0\0\0\0").unwrap();
    fs::write(folder.0.path().join("old"), include_bytes!("../../src/connect6/data/book.bin")).unwrap();
    let files = || ["old", "a", "six", "games", "cut", "other.egbk3", "new"].map(|name| folder.bytes(name));
    let before = files();
    for (command, cause) in [
        ("add games a", "games: not a flipsix"),
        ("add new missing", "missing"),
        ("add new a", "holds a Reversi book"),
        ("add cut games", "cut: is cut short"),
        ("add other.egbk3 games", "merge it into a new book"),
        ("add none/new games", "its folder does not exist"),
        ("add a games --game connect6", "the book is for Reversi on 8x8"),
        ("grow new --from f5a1", "flips no disc"),
        ("grow new --from tigre", "did you mean Tiger"),
        ("grow a --level 3", "--level is for playing"),
        ("merge a six", "six: it is a book for Connect6 on 19x19"),
        ("merge old six", "six: it is a book for Connect6 on 19x19"),
        ("merge new old --size 16", "only into one for an odd size"),
        ("grow old", "merge it into a new book"),
        ("export old --to sgf -o new", "no line reaches"),
        ("merge new a cut", "cut: is cut short"),
        ("export six --to edax -o new", "Edax's books are for Reversi on 8x8"),
        ("export a --plies 1 -o a", "2 of whose positions would be lost"),
        ("prune a", "say what to keep"),
        ("prune a --from f5f6", "not in the book"),
        ("show cut", "cut: is cut short"),
    ] {
        let (status, _, errors) = folder.run(command, "");
        assert!(status == 1 && errors.contains(cause) && files() == before, "{command}: {errors}");
    }
}

#[test]
fn a_killed_run_leaves_a_whole_book_to_go_on_from() {
    let folder = Folder::new();
    let mut command = flipsix(&["book", "grow", "a", "--positions", "9999999", "--depth", "12", "--jobs", "1"]);
    let (mut child, started) = (command.current_dir(&folder.0).stdout(Stdio::null()).spawn().unwrap(), Instant::now());
    while folder.bytes("a").is_none() && started.elapsed() < TIMEOUT {
        std::thread::sleep(Duration::from_millis(20));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let saved = Book::read(&folder.bytes("a").unwrap()[..]).unwrap().len();
    assert!(saved > 0);
    assert_eq!(folder.does("grow a --positions 5 --depth 1", ""), format!("positions={}", saved + 5));
}
