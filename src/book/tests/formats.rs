use std::fs;
use std::path::Path;

use super::*;
use crate::base::datafile::DataError;
use crate::record;

fn bytes_of(book: &Book, format: BookFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    book.write(format, &mut bytes).unwrap();
    bytes
}

fn stored(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name)).unwrap()
}

/// The built-in book's first plies: several blocks, and many transpositions.
fn sample() -> Book {
    Book::built_in(&othello("")).unwrap().pruned(None, &Extent { plies: Some(9), margin: None }).unwrap()
}

#[test]
fn a_book_of_every_version_opens_whole() {
    let connect6 = after(GameKind::Connect6, 19, "J9");
    for (name, position, positions, best) in [
        ("reversi-1.book", othello("f5"), 6, "6d+1.12"),
        ("reversi-2.book", othello("f5"), 6, "6d+1.12"),
        ("reversi-2.packed", othello("f5"), 6, "6d+1.12"),
        ("connect6-1.book", connect6, 4, "I8,K9-2"),
        ("connect6-2.book", connect6, 7, "J8,I9-9"),
        ("connect6-2.packed", connect6, 7, "J8,I9-9"),
    ] {
        let book = Book::read(&stored(name)[..]).unwrap();
        assert_eq!((book.len(), listing(&book, &position).split(' ').next()), (positions, Some(best)), "{name}");
        let copy = Book::read(&bytes_of(&book, BookFormat::Flipsix)[..]).unwrap();
        assert!(book.entries().all(|(key, moves)| copy.moves_of(key) == moves), "{name}");
    }
}

#[test]
fn packing_loses_nothing() {
    for book in [sample(), Book::read(&stored("connect6-2.book")[..]).unwrap()] {
        let unpacked = Book::read(&bytes_of(&book, BookFormat::Packed)[..]).unwrap();
        assert!(bytes_of(&unpacked, BookFormat::Flipsix) == bytes_of(&book, BookFormat::Flipsix));
    }
}

#[test]
fn a_book_on_disk_answers_as_it_does_in_memory() {
    let (book, file) = (sample(), tempfile::NamedTempFile::new().unwrap());
    fs::write(&file, bytes_of(&book, BookFormat::Flipsix)).unwrap();
    let mut books = Books::default();
    books.open(file.path(), None).unwrap();
    assert!(book.len() > 512);
    for position in
        book.entries().filter_map(|(key, _)| book.scope.position_of(key)).chain([othello("f5 f6 e6 f4 g7 c6 g3 h8")])
    {
        assert_eq!(books.lines(&position, false).unwrap(), book.lines(&position));
    }
    // Damage that comes after the check at the start is still named, and no move is played from it.
    fs::write(&file, vec![0; fs::read(&file).unwrap().len()]).unwrap();
    let error = books.lines(&othello("f5"), true).unwrap_err().to_string();
    assert_eq!(error, format!("{}: is damaged: a block of it is missing", file.path().display()));
    assert_eq!(books.pick(&othello("f5"), &Settings::default(), Limits::default(), &mut fastrand::Rng::new()), None);
}

#[test]
fn every_changed_byte_and_every_cut_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for whole in ["reversi-2.book", "connect6-2.packed"].map(stored) {
        for index in 0..whole.len() {
            let mut changed = whole.clone();
            changed[index] ^= 0x10;
            for bytes in [&changed[..], &whole[..index], &[&whole[..], &[0]].concat()] {
                fs::write(&file, bytes).unwrap();
                assert!(
                    Book::read(bytes).is_err() && Books::default().open(file.path(), None).is_err(),
                    "byte {index}"
                );
            }
        }
    }
}

#[test]
fn edax_gets_whole_discs_and_a_record_for_each_pass() {
    let before = "d3 c3 b3 b2 f5 a3 a1";
    let book = book_of(
        8,
        &[(before, &[("c1", 0), ("e3", -151), ("f6", -900)]), (&format!("{before} c1 pass"), &[("e3", 649)])],
    );
    let bytes = bytes_of(&book, BookFormat::Edax);
    // Three records: two with a link, and one with only a leaf.
    assert_eq!((bytes[38], bytes.len()), (3, 42 + 44 + 44 + 42));
    assert_eq!(bytes[bytes.len() - 4..], [(-6_i8).cast_unsigned(), 64, 129, 65]);
    let read = Book::read(&bytes[..]).unwrap();
    assert_eq!((read.len(), listing(&read, &othello(before))), (2, "1c+6 3e-2".to_owned()));
    assert_eq!(bytes_of(&read, BookFormat::Edax), bytes);
}

/// An Edax book of one position, the one after f5. It has links to d6 and f6, and f4 as its leaf.
fn edax_file() -> Vec<u8> {
    let header = [&b"XADEKOOB\x04"[..], &[0; 29], &1_u32.to_le_bytes()].concat();
    let moves = [0, 43, (-1_i8) as u8, 45, (-6_i8) as u8, 29];
    [&header[..], &(1_u64 << 27).to_le_bytes(), &0x38_1000_0000_u64.to_le_bytes(), &[0; 22], &[2, 21], &moves].concat()
}

#[test]
fn an_edax_book_is_read_to_its_end_unless_a_record_is_cut() {
    let file = edax_file();
    assert_eq!(listing(&Book::read(&file[..]).unwrap(), &othello("d3")), "5c+0 3c-1 3e-6");
    let mut cuts = (8..file.len()).filter(|&length| length != 42);
    assert!(cuts.all(|length| matches!(Book::read(&file[..length]), Err(DataError::Truncated))));
    let with_count = |count: i32| {
        let file = [&file[..38], &count.to_le_bytes(), &file[42..]].concat();
        Book::read(&file[..]).map(|book| book.len()).map_err(|error| error.to_string())
    };
    assert_eq!([-1, 0, 2, 200_000_000].map(with_count), [const { Ok(1) }; 4]);
    assert_eq!(with_count(200_000_001), Err("holds more than the limit of 200000000 positions".to_owned()));
    let endless = std::io::Read::chain(&file[..], std::io::repeat(0));
    assert_eq!(Book::read(endless).err().unwrap().to_string(), "is damaged: it has a position with no discs");
}

#[test]
fn an_egaroucid_book_has_the_moves_that_lead_to_its_positions() {
    // Its cells count from h8, so a bitboard is reversed, and f4 is 63 - 29.
    let record = |moves, score: i8, leaf: [i8; 3]| {
        let position = othello(moves);
        let discs =
            [position.side(), position.side().opponent()].map(|side| position.bitboard(side).words()[0].reverse_bits());
        let numbers = [score, 21, 0, 0, 0, 0, leaf[0], leaf[1], leaf[2]].map(i8::cast_unsigned);
        [discs.map(u64::to_le_bytes).as_flattened(), &numbers].concat()
    };
    let records =
        [record("f5", 0, [-6, 63 - 29, 21]), record("f5 d6", 0, [6, 63 - 18, 5]), record("d3 c3", 1, [-126, 125, -1])];
    let file = [b"DICUORAGE\x03\x03\0\0\0".to_vec(), records.concat()].concat();
    let mut book = Book::read(&file[..]).unwrap();
    book.back_up().unwrap();
    assert_eq!((book.len(), listing(&book, &othello("f5"))), (1, "6d+0 6f-1 4f-6".to_owned()));
    assert!(matches!(Book::read(&file[..file.len() - 25]), Err(DataError::Truncated)));
}

#[test]
fn sgf_has_each_move_once_with_its_score() {
    let book = book_of(8, &[("", &[("f5", 0)]), ("f5", &[("d6", 100), ("f6", 50)]), ("f5 d6", &[("c3", 300)])]);
    let tree = record::parse(&String::from_utf8(bytes_of(&book, BookFormat::Sgf)).unwrap()).unwrap().tree();
    let comments: Vec<_> = tree[1..].iter().map(|node| node.comment.trim_end_matches(", depth 8.")).collect();
    assert_eq!(comments, ["-0.50 for black", "+0.50 for white", "-3 for white", "+3 for black"]);
}

#[test]
fn two_writers_of_one_file_keep_each_others_work() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shared.book");
    let [(mut first, _), (mut second, _)] = [(); 2].map(|()| BookFile::open(&path).unwrap());
    first.save(&mut book_of(8, &[("f5", &[("d6", 0)])])).unwrap();
    second.save(&mut book_of(8, &[("f5 f6", &[("e6", 0)])])).unwrap();
    assert_eq!(BookFile::open_existing(&path).unwrap().1.len(), 2);
}
