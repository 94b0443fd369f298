//! Books in `flipsix-edax` and NBoard, and large books under a cap on memory.

use std::collections::BTreeSet;
use std::fs;

use flipsix::analysis::Book;
use tempfile::TempDir;

use super::{edax, edax_command, moves_in, output_of};
use crate::common::{OUT_OF_BOOK, flipsix};

/// The bitboards of the mover and the opponent after f5: White, to move, has d4, and Black has e4, d5, e5 and f5.
const AFTER_F5: (u64, u64) = (1 << 27, 1 << 28 | 1 << 35 | 1 << 36 | 1 << 37);
const AFTER_F5_D6: (u64, u64) = (1 << 28 | 1 << 36 | 1 << 37, 1 << 27 | 1 << 35 | 1 << 43);

/// One position of an Edax book. Each move is a score and a cell's index.
fn record((own, other): (u64, u64), moves: &[[i8; 2]]) -> Vec<u8> {
    let pairs: Vec<u8> = moves.as_flattened().iter().map(|byte| byte.cast_unsigned()).collect();
    [&own.to_le_bytes()[..], &other.to_le_bytes(), &[0; 22], &[moves.len() as u8 - 1, 21], &pairs].concat()
}

/// The header of an Edax book. Its count of positions is 0, which the reader must not trust.
fn header() -> Vec<u8> {
    [&b"XADEKOOB\x04"[..], &[0; 33]].concat()
}

/// A folder with `data/book.dat`, which answers f5 with d6 at +2 or f6 at +1, and d6 with c5.
fn folder_with_book() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let book = [header(), record(AFTER_F5, &[[1, 45], [2, 43]]), record(AFTER_F5_D6, &[[-2, 34]])].concat();
    fs::create_dir(folder.path().join("data")).unwrap();
    fs::write(folder.path().join("data/book.dat"), book).unwrap();
    folder
}

#[test]
fn the_book_plays_only_moves_within_its_randomness() {
    let folder = folder_with_book();
    let replies = |flags: &str, setting: &str| {
        let script = format!("{setting}\n{}", "init\nplay f5\ngo\n".repeat(60));
        let out = output_of(edax_command(&format!("-q -l 1 {flags}")).current_dir(&folder), script).0;
        Vec::from_iter(BTreeSet::from_iter(moves_in(&out))).join(" ")
    };
    assert_eq!([replies("", ""), replies("-book-file data/book.dat -book-randomness 0", "")], ["D6"; 2]);
    assert_eq!([replies("-book-randomness 1", ""), replies("", "book-randomness 60")], ["D6 F6"; 2]);
    let built_in = edax("-q", &"init\nplay f5f6\ngo\n".repeat(60)).0;
    assert_eq!(BTreeSet::from_iter(moves_in(&built_in)).len(), 1);
}

#[test]
fn hint_gives_the_books_moves_first_and_then_searches_the_others() {
    let folder = folder_with_book();
    let rows = |flags: &str, count: usize| {
        let mut command = edax_command(&format!("-q -l 2 {flags}"));
        let out = output_of(command.current_dir(&folder), format!("play f5\nhint {count}\n")).0;
        out.lines().filter(|line| line.len() > 53).map(|row| row.trim_end().to_owned()).collect::<Vec<_>>()
    };
    let booked = [format!("{:53}D6 c5", "book    +2"), format!("{:53}F6", "book    +1")];
    assert_eq!(rows("", 1), booked[..1]);
    let all = rows("", 9);
    assert_eq!((&all[..2], all.len(), &all[2][..6], &all[2][53..55]), (&booked[..], 3, "    2 ", "F4"));
    assert!(rows("-book-usage off", 3).iter().map(|row| &row[..6]).eq(["    2 "; 3]));
}

#[test]
fn a_named_book_overrules_the_usual_one_and_a_broken_one_gets_a_warning() {
    let folder = folder_with_book();
    fs::write(folder.path().join("other.dat"), [header(), record(AFTER_F5, &[[0, 29]])].concat()).unwrap();
    fs::write(folder.path().join("data/book.dat"), &header()[..20]).unwrap();
    let run = |flags| output_of(edax_command(flags).current_dir(&folder), "play f5\ngo\n");
    let (out, warnings) = run("-q -book-file other.dat");
    assert_eq!((moves_in(&out), warnings.as_str()), (vec!["F4"], ""));
    assert_eq!(run("-q").1, "WARNING: cannot load data/book.dat: is cut short; using the built-in book\n");
}

fn positions_in(folder: &TempDir, name: &str) -> usize {
    Book::read(fs::File::open(folder.path().join(name)).unwrap()).unwrap().len()
}

#[test]
fn stored_games_and_deviations_are_saved_in_the_usual_book() {
    let folder = tempfile::tempdir().unwrap();
    let run = |script: &str| output_of(edax_command("-q -l 2").current_dir(&folder), script);
    assert_eq!(run("play f5d6c3\nbook store\n").1, "");
    assert_eq!(positions_in(&folder, "data/book.dat"), 4);
    let (out, warnings) = run("book depth 7\nbook deviate 2 4\nbook info\nplay f5d6\nbook show\nhint 1\n");
    let grown = positions_in(&folder, "data/book.dat");
    assert!(grown > 10 && warnings.is_empty(), "{grown} {warnings}");
    assert!(out.contains(&format!("Positions: {grown}\nLevel: 2\nDepth: 7")), "{out}");
    assert!(out.contains(" [c3:") && out.contains("\nbook    "), "{out}");
}

#[test]
fn a_loaded_or_new_book_replaces_no_file_until_it_is_saved() {
    let folder = folder_with_book();
    let run = |script: &str| output_of(edax_command("-q -l 2").current_dir(&folder), script).1;
    assert_eq!(run("book new 2 4\nplay f5f6e6f4e3\nbook store\nbook save a.dat\n"), "");
    assert_eq!(run("book load a.dat\nbook merge data/book.dat\n"), "");
    assert_eq!(["a.dat", "data/book.dat", "data/book.dat.new"].map(|name| positions_in(&folder, name)), [4, 2, 5]);
    assert!(run("book load a.dat\nbook save data/book.dat\n").contains("1 of whose positions would be lost"));
    assert_eq!(run("book load a.dat\nplay f5\nbook subtree\nbook save a.dat\n"), "");
    assert_eq!(positions_in(&folder, "a.dat"), 3);
    assert_eq!(run("book new 1 4\nbook depth 3\n"), "");
    assert_eq!(positions_in(&folder, "data/book.dat.new"), 5, "an earlier run's unsaved work stays");
    assert!(run("book enhance 2 4\n").contains("book enhance"));
}

#[test]
fn the_console_spares_a_book_in_flipsixs_format() {
    let folder = tempfile::tempdir().unwrap();
    let moves = "f5d6c3d3c4f4f6f3e6e7d7c5b6d8c6c7d2b5a5a6a7g5e3b4c8g6g4c2e8d1f7e2g3h4f1e1f2g1b1f8";
    output_of(flipsix(&["book", "add", "own.bk", "-", "--depth", "1"]).current_dir(&folder), moves);
    let (before, path) = (fs::read(folder.path().join("own.bk")).unwrap(), folder.path().join("own.bk"));
    let run = |script: &str| output_of(edax_command("-q -l 1 -book-file own.bk").current_dir(&folder), script).1;
    assert_eq!([run("book prune\n"), run("book load own.bk\nbook save own.bk\n")], ["", ""]);
    assert!(run(&format!("book depth 9\nplay {moves}\nbook subtree\n")).contains("would leave nothing"));
    assert!(fs::read(path).unwrap() == before);
}

#[test]
fn nboard_learns_a_game_for_later_runs_and_hints_at_it() {
    let folder = tempfile::tempdir().unwrap();
    let run = |script: &str| {
        let moves: String = OUT_OF_BOOK.split(' ').map(|played| format!("move {played}\n")).collect();
        output_of(flipsix(&[]).current_dir(&folder), format!("nboard 2\nset depth 2\n{moves}{script}")).0
    };
    assert!(!run("hint 1\n").contains("\nbook "));
    assert!(run("move f7\nlearn\n").ends_with("\nstatus\nlearned\n"));
    assert_eq!(positions_in(&folder, "flipsix.book"), 10);
    let hints = run("hint 1\n");
    assert!(hints.contains("\nbook F7") && hints.contains("\nsearch "), "{hints}");
}

#[cfg(target_os = "linux")]
mod capped {
    use std::process::Command;

    use super::*;
    use crate::common::{FLIPSIX, run_command};
    use crate::hosts::EDAX;

    /// A book file in flipsix's own format, of the kind `name`. Its payload is `start`, then `count` copies of `entry`.
    fn own_book(name: &str, start: &[u8], entry: &[u8], count: usize) -> Vec<u8> {
        let payload = [start, &entry.repeat(count)].concat();
        let packed = miniz_oxide::deflate::compress_to_vec(&payload, 1);
        let numbers = [1, packed.len() as u32, payload.len() as u32].map(u32::to_le_bytes);
        let header = [b"FLIPSIX\x1a", format!("{name:\0<24}").as_bytes(), numbers.as_flattened()].concat();
        let checksum = crc32fast::hash(&[&header[..], &packed].concat());
        [&header[..], &checksum.to_le_bytes(), &packed].concat()
    }

    #[test]
    fn a_book_that_does_not_fit_is_out_of_memory() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let run = |program: &str, flags: &str, input: &str| {
            let script = format!(r#"ulimit -v 262144 && exec "$0" {flags} "$1""#);
            let output = run_command(Command::new("sh").args(["-c", &script, program]).arg(file.path()), input);
            let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
            (output.status.code(), out, errors)
        };
        let moves: Vec<[i8; 2]> = (0..64).map(|cell| [0, cell]).collect();
        let edax_book = |positions: u64| {
            let records = (1..=positions).flat_map(|number| record((number << 1, 1), &moves));
            header().into_iter().chain(records).collect()
        };
        // The smaller Edax book fits by itself, but would leave no room for the transposition table.
        for book in [
            own_book("reversi book", &[8], &[1; 23], 5_800_000),
            own_book("connect6-book", &[], &[1; 14], 9_500_000),
            edax_book(300_000),
            edax_book(140_000),
        ] {
            fs::write(&file, book).unwrap();
            let (status, _, errors) = run(FLIPSIX, "--weights", "");
            assert!(status == Some(1) && errors.ends_with(": out of memory\n"), "{status:?} {errors}");
            let (status, out, errors) = run(EDAX, "-n 1 -q -book-file", "play f5\ngo\n");
            assert!(status == Some(0) && errors.contains(": out of memory; using"), "{status:?} {errors}");
            assert_eq!(moves_in(&out).len(), 1);
        }
    }
}
