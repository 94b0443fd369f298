//! Property tests on seeded random games: what is written reads back the same, and no damage causes a panic.

use fastrand::Rng;

use super::*;
use crate::base::{Colour, Outcome, Point};

const AWKWARD: [&str; 16] =
    ["Zoë", "先手", "]", "[", "\\", "\"", "\"]", "{", "}", "(;GM[2]", ";", ")", "%", "<b>&", " f5 ", "{[C6]"];
const FIELDS: [(Field, Loss); 5] = [
    (Field::Black, Loss::Names),
    (Field::White, Loss::Names),
    (Field::Event, Loss::Event),
    (Field::Site, Loss::Site),
    (Field::Round, Loss::Round),
];

fn boards() -> impl Iterator<Item = (GameKind, usize)> {
    [GameKind::Reversi, GameKind::Connect6].into_iter().flat_map(|kind| kind.sizes().map(move |size| (kind, size)))
}

fn random_text(random: &mut Rng) -> String {
    format!(
        "x{}",
        (0..random.usize(..4)).map(|_| AWKWARD[random.usize(..AWKWARD.len())]).collect::<String>().trim_end()
    )
}

fn random_start(kind: GameKind, size: usize, random: &mut Rng) -> Position {
    let cells: Vec<_> = Point::all(size).map(|_| Colour::BOTH.get(random.usize(..5)).copied()).collect();
    Position::from_cells(kind, size, &cells, Colour::BOTH[random.usize(..2)])
        .unwrap_or_else(|_| random_start(kind, size, random))
}

/// A random game that is finished, of random length, or at most two moves long, by `seed % 3`. Every fourth seed gives
/// a custom start.
fn random_record(kind: GameKind, size: usize, seed: u64) -> Record {
    let random = &mut Rng::with_seed(seed << 8 | size as u64);
    let start = if seed % 4 == 3 { random_start(kind, size, random) } else { Position::new(kind, size).unwrap() };
    let mut record = Record::new(Game::from_position(start));
    let length = [usize::MAX, random.usize(..size * size), random.usize(..3)][seed as usize % 3];
    while record.game.history().len() < length
        && let Some(played) = random.choice(record.game.legal_moves())
    {
        record.game.play(played).unwrap();
        if played != Move::Pass && random.usize(..20) == 0 {
            record.add_comment(
                record.game.history().len(),
                &format!("{}\n\n{}", random_text(random), random_text(random)),
            );
        }
    }
    FIELDS.iter().for_each(|&(field, _)| record.info.set(field, &random_text(random)));
    record.info.set(Field::Date, ["2024-02-29", "1999-12", "1977"][random.usize(..3)]);
    if record.game.outcome().is_none() && random.bool() {
        record.info.verdict = Some(Verdict::lost_by(Colour::BOTH[random.usize(..2)], Ending::Resignation));
    }
    record
}

fn holds(format: Format, record: &Record) -> bool {
    match format {
        Format::Ggf | Format::Pgn => record.game.kind() == GameKind::Reversi,
        Format::Championship => board(record) == (GameKind::Connect6, 19) && !record.has_custom_start(),
        Format::Sgf | Format::Obf | Format::Transcript => true,
    }
}

/// Checks that each part of a record either reads back the same or is reported as lost.
fn assert_kept(format: Format, old: &Record, new: &Record, losses: Losses, text: &str) {
    let plies = |record: &Record| record.game.history().iter().map(|ply| (ply.colour, ply.played)).collect::<Vec<_>>();
    let outcome = |record: &Record| record.verdict().map(|verdict| verdict.outcome);
    match format {
        Format::Obf => {
            // Compare only cells and side: OBF does not store how many stones are left in a Connect6 turn.
            assert_eq!(
                crate::notation::format_board(new.game.position()),
                crate::notation::format_board(old.game.position())
            );
            return assert_eq!(board(new), board(old));
        }
        Format::Transcript => assert_eq!(moves(new), moves(old)),
        _ => assert_eq!(plies(new), plies(old), "{text}"),
    }
    assert_eq!(new.game.start(), old.game.start(), "{text}");
    assert!(losses.contains(Loss::Result) || outcome(new) == outcome(old), "{text}");
    assert!(losses.contains(Loss::Date) || new.info.get(Field::Date) == old.info.get(Field::Date), "{text}");
    if !losses.contains(Loss::Brackets) {
        assert!(losses.contains(Loss::Comments) || new.comments == old.comments, "{text}");
        for (field, loss) in FIELDS {
            assert!(losses.contains(loss) || new.info.get(field) == old.info.get(field), "{field:?} in {text}");
        }
    }
    assert!(format != Format::Sgf || losses.is_empty() && new.verdict() == old.verdict(), "{text}");
}

#[test]
fn every_writer_game_and_size_reads_back_the_same() {
    for (kind, size) in boards() {
        for seed in 0..if size == kind.default_size() { 120 } else { 12 } {
            let record = random_record(kind, size, seed);
            for &format in Format::ALL {
                let mut text = String::new();
                let result = Writer::new(format).write(&record, &mut text);
                assert_eq!((result.is_ok(), !text.is_empty()), (holds(format, &record), holds(format, &record)));
                if let Ok(losses) = result {
                    let read = parse(&text).unwrap_or_else(|error| panic!("{error} in {text}"));
                    assert_kept(format, &record, &read, losses, &text);
                }
            }
        }
    }
}

/// Mixes short games and unusual boards, between which the boundaries are hardest to find.
#[test]
fn every_collection_reads_back_as_the_same_games() {
    let random = &mut Rng::with_seed(3);
    let all: Vec<_> = boards().collect();
    let game = |record: &Record| (*record.game.start(), record.game.placed().collect::<Vec<_>>());
    for round in 0..1500 {
        let format = if round % 3 == 0 { Format::ALL[round / 3 % Format::ALL.len()] } else { Format::Transcript };
        let usual = [(GameKind::Reversi, 8), (GameKind::Connect6, 19)];
        let boards = [&usual[..1], &usual[1..], &usual, &all][random.usize(..4)];
        let mut records: Vec<_> = (0..6)
            .map(|_| {
                let (kind, size) = boards[random.usize(..boards.len())];
                let mut game = Game::new(kind, size).unwrap();
                if random.usize(..10) == 0 {
                    game = Game::from_position(random_start(kind, size, random));
                } else if kind == GameKind::Connect6 && random.bool() {
                    game.play(Move::Place(Point::new(size as u8 / 2, size as u8 / 2))).unwrap();
                }
                for _ in 0..[0, 1, 1, 2, 2, 2, 3, 5, 58, 60][random.usize(..10)] {
                    random.choice(game.legal_moves()).into_iter().for_each(|played| game.play(played).unwrap());
                }
                Record::new(game)
            })
            .collect();
        let (mut writer, mut text) = (Writer::new(format), String::new());
        records.retain(|record| writer.write(record, &mut text).is_ok());
        if records.is_empty() {
            continue;
        }
        let read: Vec<_> = read_all(&text).into_iter().map(|found| found.expect(&text)).collect();
        if format == Format::Obf {
            let cells = |record: &Record| (board(record), crate::notation::format_board(record.game.position()));
            assert!(read.iter().map(cells).eq(records.iter().map(cells)), "{text}");
        } else {
            assert!(read.iter().map(game).eq(records.iter().map(game)), "{text}");
        }
    }
}

#[test]
fn a_comment_that_looks_like_the_next_game_is_kept_or_reported() {
    for mark in ["[Event \"x\"]", "[Event", "(;GM[2]"] {
        let mut record = Record::new(Game::new(GameKind::Reversi, 8).unwrap());
        record.add_comment(0, &format!("a\n{mark}"));
        for format in [Format::Pgn, Format::Sgf, Format::Ggf] {
            let (text, losses) = written(format, &record);
            assert_kept(format, &record, &parse(&text).unwrap(), losses, &text);
        }
    }
}

/// Returns a few bytes per read, so that every token is split across two reads somewhere.
struct Trickle<'a>(&'a [u8], Rng);

impl std::io::Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let most = self.1.usize(1..40).min(buffer.len());
        self.0.read(&mut buffer[..most])
    }
}

fn collection(format: Format, games: u64) -> (Vec<Record>, String) {
    let (kind, size) = if format == Format::Championship { (GameKind::Connect6, 19) } else { (GameKind::Reversi, 8) };
    let records = (0..).filter(|seed| seed % 4 != 3).map(|seed| random_record(kind, size, seed));
    let records: Vec<_> =
        records.filter(|record| (3..150).contains(&record.game.history().len())).take(games as usize).collect();
    let text = records.iter().map(|record| written(format, record).0).collect();
    (records, text)
}

#[test]
fn a_collection_reads_the_same_however_it_is_encoded_and_delivered() {
    for &format in Format::ALL {
        let (records, text) = collection(format, 12);
        let clean = read_all(&text);
        assert!(clean.len() == records.len() && clean.iter().all(Result::is_ok), "{format:?}: {clean:?}");
        let windows =
            format!("\u{feff}Club night, round 2\r\n\r\n{}\r\nSent from my phone", text.replace('\n', "\r\n"));
        let saved = [
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.replace('\n', "\r").into_bytes(),
            windows.into_bytes(),
        ];
        for bytes in saved {
            let read: Vec<_> = Reader::new("test", Trickle(&bytes, Rng::with_seed(1)), Hint::default()).collect();
            assert_eq!(read, clean, "{format:?}");
        }
    }
}

#[test]
fn damage_gives_games_or_one_line_errors() {
    let random = &mut Rng::with_seed(7);
    let mut samples: Vec<_> = Format::ALL.iter().map(|&format| collection(format, 2).1.into_bytes()).collect();
    samples.extend([
        wthor(8, &[&[56, 64, 33]]),
        super::formats::QUEST.into(),
        b"J9 K8\n2. I8 H8\n# connect6 7\nA0".to_vec(),
    ]);
    let custom = random_record(GameKind::Reversi, 6, 3);
    samples.extend([Format::Sgf, Format::Pgn].map(|format| written(format, &custom).0.into_bytes()));
    let mut errors = 0;
    for round in 0..12_000 {
        let mut bytes = samples[round % samples.len()].clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..=bytes.len());
            let end = (at + [0, 1, 1, 9, 999][random.usize(..5)]).min(bytes.len());
            let byte = random.u8(..);
            bytes.splice(at..end, [None, Some(byte), random.choice(*b"()[]{};\\\n 09az-\":")][random.usize(..3)]);
        }
        for found in read_all(&bytes) {
            match found {
                Ok(record) => assert_eq!(moves(&read_one(to_sgf(&record))), moves(&record)),
                Err(error) => {
                    errors += 1;
                    assert!(error.to_string().len() < 250 && !error.to_string().contains(char::is_control), "{error}");
                }
            }
        }
    }
    assert!(errors > 3000, "{errors}");
}

#[test]
fn a_record_follows_moves_that_are_undone_or_added() {
    let record = read_one("(;GM[2]PB[Ann]RE[W+R]C[root];B[f5]C[one];W[d6]C[two])");
    assert_eq!(record.with_game(&record.game), record);
    assert_eq!(record.verdict().unwrap().outcome, Outcome::Win(Colour::White));
    let changed = record.with_game(&read_one("f5f6").game);
    assert_eq!(changed.comments.values().collect::<Vec<_>>(), ["root", "one"]);
    assert_eq!((changed.info.get(Field::Black), changed.verdict()), (Some("Ann"), None));
    assert_eq!(record.with_game(&read_one("J9 K8").game).info, GameInfo::default());
}
