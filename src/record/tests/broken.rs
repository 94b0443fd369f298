//! An error names its location and cause, and a bad game affects no other.

use super::*;

#[test]
fn errors_name_the_game_the_line_and_the_cause() {
    for (text, error) in [
        ("\n(;GM[2]SZ[8];B[fe]\n;W[f", "line 3: the game is cut short: \"W[f\" has no closing ]"),
        ("(;GM[2];B[fe]\n", "line 1: the game is cut short: its closing ) is missing"),
        ("(;GM[2]\r\n;B[fe]\r\n;B[df])", "line 3: move 2, df, is out of turn, as white is to move"),
        ("(;GM[2];B[f5x])", "line 1: \"f5x\" is not a move"),
        ("(;GM[1]SZ[19];B[pd])", "line 1: GM[1] is Go, not Reversi (2) or Connect6 (511)"),
        ("(;GM[2]\nSZ[4294967304])", "line 2: the size is 4294967304, but Reversi takes even sizes from 4 to 20"),
        ("(;GM[2]SZ[8:6])", "line 1: SZ is \"8:6\", not the size of a square board"),
        ("(;GM[2]AB[zz])", "line 1: \"zz\" is not a cell"),
        ("(;GM[Othello]TY[8a];)", "line 1: this is anti-Reversi, the misère game, which flipsix does not play"),
        ("(;GM[Othello]TY[]TY[8a];)", "line 1: this is anti-Reversi, the misère game, which flipsix does not play"),
        ("[Variant \" Anti\"]\n1. f5", "line 1: this is anti-Reversi, the misère game, which flipsix does not play"),
        ("(;GM[Amazons];)", "line 1: the game is \"Amazons\", not Othello"),
        ("(;GM[Othello]BO[8 -- *];)", "line 1: BO is not a board: the number of cells does not fit the size"),
        ("[Event \"x\"]\n1. f5 d6\n2. Nf3", "line 3: \"Nf3\" is not a move"),
        ("[Event \"x\"]\n1. f5 {oh", "line 2: a comment has no closing }"),
        ("[Event \"x\"]\n[Black \"y\n1. f5", "line 2: \"[Black \\\"y\" is not a tag such as [Black \"name\"]"),
        ("-----OX--XO------ X;", "line 1: 17 cells do not make a square board"),
        ("-----OX--XO----- Z", "line 1: the side to move is \"Z\", not X or O"),
        ("-----OX--XO----- X; A1:+2", "line 1: A1 flips no disc"),
        ("{[C6][a][b];B(J,10);W(J,20)}", "line 1: move 2, W(J,20), is off the board"),
        ("{[C6][a][b];B(J,10)", "line 1: the game is cut short: its closing } is missing"),
        ("{\"position\":{\"moves\":\n[{\"m\":\"f5\"},]}}", "line 2: bad JSON: expected value"),
        ("{\"position\":{\"moves\":[{\"m\":\"a1\"}]}}", "line 1: move 1, a1, flips no disc"),
    ] {
        assert_eq!(outcomes(text), [format!("test: game 1, {error}")], "{text}");
    }
}

#[test]
fn a_file_without_games_says_why() {
    for (bytes, cause) in [
        (&b""[..], "found no game"),
        (b"Dear Ann,\nsee you at 8.\n", "found no game"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08\x00", "unpack it first"),
        (&[0; 5000], "neither text nor"),
        (b"f\x005\0", "UTF-16 without a byte-order mark"),
        (b"\0f\x005\0d\x006\0\n".repeat(9).as_slice(), "UTF-16 without a byte-order mark"),
        (include_bytes!("../../../tests/stored/reversi-1.games"), "holds Reversi self-play games for training"),
        (include_bytes!("../../../tests/stored/connect6-1.weights"), "holds Connect6 weights"),
        (b"XADEKOOB\x04\x06f5d6c3 and more", "holds an Edax book"),
        (&[20, 3, 1, 9, 50, 0, 0, 0, 12, 0, 0, 0, 8, 0, 0, 0, 7, 7], "holds solitaires"),
    ] {
        let [error] = &outcomes(bytes)[..] else { panic!("{bytes:?}") };
        assert!(error.starts_with("test: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn the_games_around_a_bad_one_are_read() {
    for (good, bad) in [
        ("(;GM[2];B[f5])", "(;GM[2];B[f"),
        ("(;GM[2];B[f5])", "(;GM[2];B[f5]"),
        ("(;GM[2];B[f5])", ";B[f5];W[d6])"),
        ("1 (;GM[Othello]B[f5];)", "1 (;GM[Othello]B[f5]W[a1];)"),
        ("[Event \"x\"]\n1. f5", "[Event \"x\"]\n1. f5 {oh"),
        ("f5d6c3", "f5d6a1"),
        ("f5d6c3", "f4d6c3"),
        ("{[C6][a][b];B(J,10)}", "{[C6][a][b];B(J,"),
        ("{\"position\":{\"moves\":[{\"m\":\"f5\"}]}}", "{\"position\":{\"mov"),
    ] {
        let read = read_all(format!("{good}\n{bad}\n{good}\n"));
        assert_eq!(read.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false, true], "{bad}");
        assert!(read[1].as_ref().is_err_and(|error| error.to_string().starts_with("test: game 2, line ")), "{bad}");
    }
}

#[test]
fn wthor_errors_name_the_byte() {
    let bytes = wthor(8, &[&[56, 11], &[56], &[56]]);
    let expected = [
        "test: game 1, byte 25: move 2, a1, flips no disc",
        "f5",
        "test: game 3, byte 190: the file is cut short: its header promises 3 games",
    ];
    assert_eq!(outcomes(&bytes[..190]), expected);
    assert!(outcomes(&bytes[..152])[2].contains("byte 152: the file is cut short"));
}

#[test]
fn endless_input_meets_a_limit() {
    use std::io::{Read, repeat};
    for (start, byte, cause) in [
        ("", b'(', "nest deeper than the limit of 10000"),
        ("(;GM[2]C[", b'x', "longer than the limit of 16 MiB"),
        ("", b'f', "longer than the limit of 16 MiB"),
    ] {
        let read: Vec<_> = Reader::new("test", start.as_bytes().chain(repeat(byte)), Hint::default()).collect();
        assert!(matches!(&read[..], [Err(error)] if error.to_string().ends_with(cause)), "{read:?}");
    }
    assert!(outcomes(format!("{{\"a\":{}", "[".repeat(2_000_000)))[0].ends_with("the limit of 128"));
    assert!(outcomes(format!("{{\"a\":{}{}}}", "[".repeat(999), "]".repeat(999)))[0].ends_with("the limit of 128"));
}

#[test]
fn input_is_not_read_again_after_its_end() {
    /// An empty input that panics if it is read again after reporting its end, where a terminal would block.
    struct EndsOnce(bool);

    impl std::io::Read for EndsOnce {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            assert!(!std::mem::replace(&mut self.0, true), "this read would block");
            Ok(0)
        }
    }

    for text in ["", "f5", "f5d6c3\n", "f5d6c3d3c4f4c5b3c2\n"] {
        let input = std::io::Read::chain(text.as_bytes(), EndsOnce(false));
        assert_eq!(Reader::new("test", input, Hint::default()).collect::<Vec<_>>(), read_all(text));
    }
}

#[test]
fn a_game_is_picked_by_its_number() {
    let pick = |number| Reader::new("test", &b"f5d6a1\nd3c3c4\n"[..], Hint::default()).game(number);
    assert_eq!(moves(&pick(2).unwrap()), "d3c3c4");
    assert_eq!(pick(3).unwrap_err().to_string(), "test: there is no game 3; the last is game 2");
}

#[test]
fn a_failed_save_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.GGF");
    save(&path, &read_one("f5d6")).unwrap();
    for (path, cause) in [
        (path.clone(), "Reversi only"),
        (path.with_extension("doc"), "names no format"),
        (path.join("x.sgf"), "folder"),
    ] {
        assert!(save(&path, &read_one("J9")).unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert_eq!((moves(&load(&path, 1).unwrap()).as_str(), folder.path().read_dir().unwrap().count()), ("f5d6", 1));
}

#[cfg(unix)]
#[test]
fn a_save_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("game.sgf"), folder.path().join("link.sgf"));
    std::fs::write(&file, "old").unwrap();
    std::fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    save(&link, &read_one("f5")).unwrap();
    assert_eq!(moves(&load(&file, 1).unwrap()), "f5");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
