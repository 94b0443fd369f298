//! Recognises, by their first bytes, binary files that hold no records.

use crate::base::{GameKind, datafile};

/// Other engines' data files, each as its magic number and a description.
const FOREIGN_DATA: [(&[u8], &str); 3] =
    [(b"XADEKOOB", "an Edax book"), (b"XADELAVE", "Edax's weights"), (b"DICUORAGE", "an Egaroucid book")];

/// A description such as `Reversi weights` of the data file that starts with `head`, or `None` if it is no data file.
pub fn describe_data_file(head: &[u8]) -> Option<String> {
    let foreign = || FOREIGN_DATA.iter().find(|(magic, _)| head.starts_with(magic)).map(|known| known.1.to_owned());
    datafile::format_name(head).map(|name| describe_data_format(&name)).or_else(foreign)
}

/// Describes a data file by its format's name, such as `reversi book` or `connect6-games`.
pub fn describe_data_format(format: &str) -> String {
    let (game, kind) = format.split_once([' ', '-']).unwrap_or(("", format));
    let game = GameKind::from_name(game).map_or("flipsix", |game| game.title());
    match kind {
        "weights" => format!("{game} weights"),
        "games" => format!("{game} self-play games for training"),
        "book" => format!("a {game} book"),
        "checkpoint" => format!("the checkpoint of a {game} fit"),
        "proof" => format!("a {game} proof"),
        "proof-search" => format!("the checkpoint of a {game} proof"),
        _ => format!("data of the kind {format:?}"),
    }
}

/// Whether `head` starts a gzip file or a ZIP file, such as a spreadsheet's workbook.
pub fn is_compressed(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"\x1f\x8b")
}
