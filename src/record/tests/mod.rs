mod broken;
mod formats;
mod json;
mod marks;
mod mixed;
mod positions;
mod results;
mod round_trip;
mod tables;
mod transcripts;
mod typos;
mod variations;

use super::*;
use crate::base::{GameKind, Move};
use crate::game::{Game, Position};

/// After these moves Black must pass.
const PASS: &str = "d3c3b3b2f5a3a1c1";
/// A wipe-out: these moves end the game with 13 black discs and no white one.
const WIPE_OUT: &str = "e6f4e3f6g5d6e7f5c5";

fn read_all(bytes: impl AsRef<[u8]>) -> Vec<Result<Record, RecordError>> {
    Reader::new("test", bytes.as_ref(), Hint::default()).collect()
}

#[track_caller]
fn read_one(bytes: impl AsRef<[u8]>) -> Record {
    let [record] = &read_all(bytes)[..] else { panic!("not exactly one game") };
    record.clone().unwrap()
}

fn written(format: Format, record: &Record) -> (String, Losses) {
    let mut text = String::new();
    let losses = format.write(record, Default::default(), &mut text).unwrap();
    (text, losses)
}

fn moves(record: &Record) -> String {
    written(Format::Transcript, record).0.trim_end().to_owned()
}

/// Each game's moves, or its error.
fn outcomes(bytes: impl AsRef<[u8]>) -> Vec<String> {
    read_all(bytes).into_iter().map(|found| found.map_or_else(|error| error.to_string(), |game| moves(&game))).collect()
}

fn board(record: &Record) -> (GameKind, usize) {
    (record.game.kind(), record.game.size())
}

/// A WTHOR file for the year 1999 in which Black ends every game with 40 discs. On 8×8 a move's code is 10 × row +
/// column, counting from 1, so f5 is 56.
fn wthor(size: u8, games: &[&[u8]]) -> Vec<u8> {
    let mut bytes = vec![20, 1, 2, 3, games.len() as u8, 0, 0, 0, 0, 0, 0xcf, 0x07, size, 0, 22, 0];
    for game in games {
        bytes.extend([1, 0, 1, 0, 2, 0, 40, 0]);
        bytes.extend(game.iter().copied().chain(std::iter::repeat(0)).take(if size == 10 { 96 } else { 60 }));
    }
    bytes
}
