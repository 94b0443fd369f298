//! Positions as people write them down.

use super::*;
use crate::notation::format_board;
use crate::render::text;

/// After these moves White is to move.
const GAME: &str = "f5d6c3d3c4";

fn expected() -> String {
    format_board(read_one(GAME).game.position())
}

/// The cells of [`GAME`]'s position, written in the three `letters` for Black, White and empty.
fn cells(letters: &str) -> String {
    expected()[..64].chars().filter_map(|cell| letters.chars().nth("XO-".find(cell)?)).collect()
}

fn rows(letters: &str, draw: impl Fn(usize, Vec<String>) -> String) -> String {
    let cells: Vec<String> = cells(letters).chars().map(String::from).collect();
    (1..).zip(cells.chunks(8)).map(|(number, row)| draw(number, row.to_vec()) + "\n").collect()
}

#[track_caller]
fn assert_read(text: &str, board: &str, note: &str) {
    for record in [read_one(text), parse_position(text, Hint::default()).unwrap()] {
        let notes = record.notes().join("; ");
        assert_eq!(format_board(record.game.position()), board, "{text}");
        assert!(notes.contains(note) && notes.is_empty() == note.is_empty(), "{notes:?} for {text}");
    }
}

#[test]
fn the_side_may_be_a_word_and_stand_anywhere() {
    // Black to move, so that a guess from the number of discs would be wrong.
    let board = expected().replace(" O", " X");
    for form in [
        "@ X",
        "@X",
        "@ b",
        "@ *;",
        "@ Black",
        "@ black to move",
        "@, Black to play and win",
        "@ (Black's turn)",
        "@;X",
        "@\tX\t+4",
        "X @",
        "Black: @",
        "Black to move @",
        "12. @ X",
        "#40 @ X",
        "setboard @ X",
        "\"@\",\"X\"",
        "@ % black to move",
        "@ 黒番",
        "@\nBlack\nEndgame 7 (55 empties)",
        "@\n\nX",
        "@\nSide to move: X",
        "@\nturn=black",
        "Problem 3, Black to play\n@",
        "X\n@",
    ] {
        assert_read(&form.replace('@', &cells("XO-")), &board, "");
    }
}

#[test]
fn each_board_of_a_list_gets_its_own_side() {
    for form in ["@\nBlack\n@\nWhite\n@\nBlack", "Black\n@\nWhite\n@\nBlack\n@", "@ X\n@\n@ X"] {
        let side = |found: Result<Record, _>| found.unwrap().game.position().side().letter();
        assert_eq!(
            read_all(form.replace('@', &cells("XO-"))).into_iter().map(side).collect::<String>(),
            "BWB",
            "{form}"
        );
    }
}

#[test]
fn a_missing_side_goes_by_the_count_and_is_noted() {
    assert_read(&cells("XO-"), &expected(), "by the number of discs it is White");
    assert_read("-----OX--XO-----", "-----OX--XO----- X", "it is Black");
    let connect6 = format_board(read_one("J9 K8 I8").game.position());
    assert_read(&connect6[..361], &connect6, "by the number of stones it is Black");
}

#[test]
fn other_letters_are_read_and_ambiguous_ones_named() {
    for letters in ["BW.", "bw-", "*O-", "xo-", "●○・", "⚫⚪🟩", "ＸＯ－", "XO_"] {
        assert_read(&format!("{} {}", cells(letters), letters.chars().nth(1).unwrap()), &expected(), "");
    }
    assert_read(&format!("{} o", cells("xo.")), &expected(), "ambiguous: x was read as Black");
    assert_read(&(rows("ox.", |_, row| row.concat()) + "White"), &expected(), "ambiguous: o was read as Black");
    for letters in ["BO-", "X○.", "120"] {
        assert!(outcomes(cells(letters))[0].contains("the letters are ambiguous"), "{letters}");
    }
}

#[test]
fn rows_may_have_labels_gaps_and_rules() {
    let rule = "  +---+---+---+---+---+---+---+---+\n";
    let labelled = rows("XO-", |number, row| format!("{number} {}", row.join(" ")));
    for text in [
        rows("XO-", |_, row| row.concat()) + "O",
        format!("O\n{}", rows("XO-", |_, row| row.join(",") + "\n")),
        rows("XO-", |_, row| row.concat()).trim_end().to_owned() + " White",
        rows("XO-", |_, row| row.concat()).replace('\n', "/") + " O",
        rows("XO-", |_, row| row.concat()).replace('\n', " ") + "O",
        format!("  a b c d e f g h\n{labelled}  a b c d e f g h\nWhite to move"),
        labelled.lines().rev().collect::<Vec<_>>().join("\n") + "\nW",
        rows("*O-", |number, row| {
            format!("{number} {} {number} {}", row.join(" "), if number == 2 { "O to move" } else { "" })
        }),
        format!(
            "Puzzle\n-----\n{rule}{}White",
            rows("XO ", |number, row| format!("{number} | {} |\n{rule}", row.join(" | ")))
        ),
        rows("●○・", |number, row| format!("{number}: {}", row.concat())) + "○",
    ] {
        assert_read(&text, &expected(), "");
    }
}

#[test]
fn showboard_reads_back_on_every_size() {
    for kind in [GameKind::Reversi, GameKind::Connect6] {
        for size in kind.sizes() {
            let mut game = Game::new(kind, size).unwrap();
            (0..3).for_each(|_| game.play(game.legal_moves()[0]).unwrap());
            assert_read(&format!("=\n{}\n\n", text::board(game.position())), &format_board(game.position()), "no side");
            assert_eq!(read_one(text::board(game.position())).game.kind(), kind);
        }
    }
    let marked =
        "   a b c d\n 1 * x * .\n 2 .(x)o .\n 3 * o o o\n 4 . . . .\n   Black (o) 4, White (x) 2\nBlack (o) to move: ";
    assert_read(marked, "-O---OX--XXX---- X", "");
}

#[test]
fn moves_may_follow_a_board() {
    let end = format_board(read_one(format!("{GAME}f4c5b3")).game.position());
    for form in [
        "@ O f4c5b3",
        "@ White to move: f4 c5 b3",
        "@ O; f4c5b3",
        "@ O\nf4c5b3",
        "@\nO\n1. f4\n2. c5\n3. b3",
        "@O f4c5\nb3",
    ] {
        assert_read(&form.replace('@', &cells("XO-")), &end, "");
    }
    assert_eq!(outcomes(format!("{};\nd3c3c4", expected())), ["", "d3c3c4"]);
    assert!(outcomes(format!("{}\nf4a1", expected()))[0].ends_with("line 2: move 2, a1, flips no disc"));
    assert_eq!(read_one(format!("{} F4:+2 B3:-4", expected())).game.history(), []);
}

#[test]
fn a_broken_board_is_reported_and_a_divider_is_not() {
    let drawn = rows("XO-", |_, row| row.concat());
    for (text, cause) in [
        (format!("{} O", &cells("XO-")[1..]), "63 cells do not make a square board"),
        (cells("XO-").replacen('-', "?", 1), "cell 1 is '?', not X, O or -"),
        (drawn[9..].to_owned(), "the board has 7 rows of 8 cells"),
        (rows("XO-", |number, row| row[usize::from(number == 3)..].concat()), "row 3 has 7 cells, but the first has 8"),
    ] {
        assert!(outcomes(&text).iter().any(|outcome| outcome.ends_with(cause)), "{:?}", outcomes(&text));
    }
    for divider in [
        "-".repeat(64),
        "*".repeat(16),
        "-*".repeat(32),
        "x".repeat(36),
        "oxbow".into(),
        "-".repeat(20) + " Black wins",
    ] {
        assert_eq!(outcomes(format!("{divider}\nf5d6c3\n{divider}")), ["f5d6c3"], "{divider}");
    }
}

#[test]
fn a_prompt_can_tell_when_a_pasted_board_is_complete() {
    let board = text::board(read_one(GAME).game.position());
    let lines: Vec<&str> = board.lines().collect();
    assert!(
        starts_a_board(lines[0]) && starts_a_board(&expected()) && !starts_a_board("oxbow") && !starts_a_board(GAME)
    );
    assert_eq!((1..=9).filter(|&count| !lacks_rows(&lines[..count].join("\n"))).collect::<Vec<_>>(), [9]);
}

#[test]
fn a_zero_among_crosses_and_dashes_is_white() {
    let position = read_one("f5d6c3d3c4f4c5b3c2").game.position().to_owned();
    let line = crate::notation::format_board(&position).replace('O', "0");
    let rows: Vec<_> = (0..8).map(|row| &line[8 * row..8 * row + 8]).collect();
    let spaced = |(number, row): (usize, &&str)| format!("{} {}\n", number + 1, row.replace("", " ").trim());
    for text in [
        format!("{line};"),
        line.replace(' ', ""),
        format!("{}\n0", rows.join("\n")),
        format!("  a b c d e f g h\n{}0 to move", rows.iter().enumerate().map(spaced).collect::<String>()),
    ] {
        assert_eq!(read_one(&text).game.position(), &position, "{text}");
    }
    assert_eq!(board(&read_one("-----0X--X0----- X")), (GameKind::Reversi, 4));
    let zero_for_empty = crate::notation::format_board(&position).replace('-', "0");
    assert_eq!(outcomes(zero_for_empty), ["test: game 1, line 1: cell 1 is '0' (the digit), not X, O or -"]);
}
