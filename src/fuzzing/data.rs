//! The fuzz target for weights, books and training files. It corrects their checksums, so that inputs reach the
//! payloads' parsers.

use std::path::Path;
use std::sync::OnceLock;

use super::support::{board, with_file};
use crate::app::train;
use crate::base::datafile::{DataError, DataFormat, Frame};
use crate::book::{Book, BookError, BookFile, BookFormat, Extent};
use crate::connect6::learning::weights::WEIGHTS;
use crate::engine::{Engine, Goal, Search};
use crate::game::Game;
use crate::reversi::eval::network::Network;
use crate::search::Settings;
use crate::simd::CpuPath;

/// The bytes of a `Frame` header's magic, name and version. Two lengths and the checksum follow, of 4 bytes each.
const LABEL_BYTES: usize = 36;
const HEADER_BYTES: usize = LABEL_BYTES + 12;

const BUILT_IN: [(DataFormat, &[u8]); 5] = [
    (Network::FORMAT, include_bytes!("../reversi/data/4x4.weights")),
    (Network::FORMAT, include_bytes!("../reversi/data/6x6.weights")),
    (Network::FORMAT, include_bytes!("../reversi/data/8x8.weights")),
    (Network::FORMAT, include_bytes!("../reversi/data/wide.weights")),
    (WEIGHTS, include_bytes!("../connect6/data/weights.bin")),
];

/// The first byte picks how the file is made, and the CPU path. The second picks the board to play on once the
/// file is loaded. The file is made from the rest.
pub fn data(input: &[u8]) {
    let [method, choice, rest @ ..] = input else { return };
    let file = match method % 3 {
        0 => Some(with_right_checksums(rest)),
        1 => rest.split_at_checked(LABEL_BYTES).map(|(label, payload)| framed(label, payload)),
        _ => altered_weights(rest),
    };
    let Some(file) = file else { return };
    let cpu = if *method < 128 { CpuPath::detect() } else { CpuPath::Portable };
    with_file("data", &file, |path| {
        if play_with(path, board(*choice), cpu).is_err() {
            train::fuzzing::read_games(path);
        }
    });
}

fn with_right_checksums(file: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    let mut rest = &mut file[..];
    while let Some(header) = rest.split_off_mut(..HEADER_BYTES) {
        let length = u32::from_le_bytes(header[LABEL_BYTES..][..4].try_into().unwrap());
        let Some(stored) = rest.split_off_mut(..length as usize) else { break };
        let (fields, checksum) = header.split_at_mut(HEADER_BYTES - 4);
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(fields);
        hasher.update(stored);
        checksum.copy_from_slice(&hasher.finalize().to_le_bytes());
    }
    file
}

fn framed(label: &[u8], payload: &[u8]) -> Vec<u8> {
    let length = (payload.len() as u32).to_le_bytes();
    let file = with_right_checksums(&[label, &length, &length, &[0; 4], payload].concat());
    // Fail if the frame's layout changes. Otherwise every input would be rejected at its header, unnoticed.
    assert!(matches!(Frame::read(&mut &file[..]), Ok(_) | Err(DataError::Foreign)));
    file
}

/// A built-in weights file with one range overwritten, since whole weights are too long for a fuzzer to make. `input`
/// has the file's index (1 byte), the range's start and length (3 bytes each), and the bytes to repeat over it.
fn altered_weights(input: &[u8]) -> Option<Vec<u8>> {
    static PAYLOADS: [OnceLock<Vec<u8>>; BUILT_IN.len()] = [const { OnceLock::new() }; BUILT_IN.len()];
    let &[which, a, b, c, x, y, z, ref pattern @ ..] = input else { return None };
    let which = usize::from(which) % BUILT_IN.len();
    let (format, file) = BUILT_IN[which];
    let mut payload = PAYLOADS[which].get_or_init(|| format.decode(file).unwrap()).clone();
    let [start, length] = [[a, b, c, 0], [x, y, z, 0]].map(|number| u32::from_le_bytes(number) as usize);
    let patch = pattern.repeat(length.min(payload.len()) / pattern.len().max(1));
    let start = start % payload.len();
    let end = payload.len().min(start + patch.len());
    payload[start..end].copy_from_slice(&patch[..end - start]);
    Some(framed(&file[..LABEL_BYTES], &payload))
}

/// Whatever a book holds, work on it ends in a result or an error.
fn edit(book: &Book) {
    let mut copy = book.clone();
    copy.merge(book).ok();
    copy.pruned(None, &Extent { plies: Some(9), margin: Some(2.0) }).ok();
    for format in [BookFormat::Flipsix, BookFormat::Packed, BookFormat::Edax, BookFormat::Sgf] {
        book.write(format, &mut std::io::sink()).ok();
    }
}

/// Loads the file. If the engine accepts it, the engine must then play legal turns.
fn play_with(path: &Path, mut game: Game, cpu: CpuPath) -> Result<(), BookError> {
    if let Ok((_, book)) = BookFile::open_existing(path) {
        edit(&book);
    }
    let mut engine = Engine::new(Settings { hash_mib: 1, cpu, ..Settings::default() });
    engine.load_file(path)?;
    engine.seed(0);
    for _ in 0..3 {
        let report = engine.think(game.position(), Search::new(Goal::Choose).nodes(50).depth(3)).unwrap();
        report.lines[0].turn().iter().for_each(|&played| game.play(played).unwrap());
    }
    Ok(())
}
