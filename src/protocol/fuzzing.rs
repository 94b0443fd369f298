//! Runs a fuzzer's script, with tiny searches and with all files in one folder.

use std::io::Cursor;
use std::path::Path;

use clap::ValueEnum;

use super::dialect::Dialect;
use super::driver::Driver;
use super::interrupts::Interrupter;
use super::journal::Journal;
use super::output::Output;
use super::parse::{self, Parsed, Request};
use super::reader::{self, Incoming};
use crate::base::GameKind;
use crate::flags::EngineFlags;
use crate::game::Game;
use crate::session::{SearchError, Session};

const NODES: u64 = 50;
/// The commands that take a path. A new one must be added here.
const FILE_COMMANDS: [&str; 4] = ["load", "loadsgf", "save", "printsgf"];
/// The commands that `nodes` does not limit.
const UNLIMITED: [&str; 3] = ["solve", "perft", "analyze_stream"];

/// `choice` is 0 to let the script tell the dialect.
pub fn converse(choice: usize, script: &[u8], folder: &Path) {
    let dialects = Dialect::value_variants();
    let dialect = (choice % (dialects.len() + 1)).checked_sub(1).map(|index| dialects[index]);
    let kind = dialect.and_then(Dialect::game).unwrap_or(GameKind::Reversi);
    let flags = EngineFlags { nodes: Some(NODES), hash: Some(1), seed: Some(0), ..EngineFlags::default() };
    let game = Game::new(kind, kind.default_size()).unwrap();
    let session = Session::new(game, flags.engine().unwrap(), flags.options());

    // Read to the end first, so that no race decides which searches a `stop` reaches.
    let queue = reader::spawn(Cursor::new(script.to_vec()), Journal::default(), Interrupter::default()).unwrap();
    let lines: Vec<Incoming> = queue.filter_map(|incoming| confined(incoming, folder)).collect();
    let (mut replies, mut owed) = (Vec::new(), 0);
    let lines = lines.into_iter().inspect(|Incoming { line, .. }| {
        owed += usize::from(line.fault.is_some() || matches!(parse::line(&line.text), Parsed::Request(_)));
    });
    Driver::new(session, Output::new(&mut replies, Journal::default()), dialect).run(lines).unwrap();

    let replies = String::from_utf8(replies).unwrap();
    assert!(!replies.contains(&SearchError::Internal.to_string()), "{replies}");
    if matches!(dialect, Some(Dialect::Native | Dialect::Gtp | Dialect::Gogui)) {
        assert!(replies.split_terminator("\n\n").all(|reply| reply.starts_with(['=', '?'])), "{replies}");
        assert_eq!(replies.matches("\n\n").count(), owed, "{replies}");
    }
}

fn confined(mut incoming: Incoming, folder: &Path) -> Option<Incoming> {
    incoming.interrupts.next_line.stop();
    let Parsed::Request(request) = parse::line(&incoming.line.text) else { return Some(incoming) };
    if is_costly_setting(&request) {
        return None;
    }
    if UNLIMITED.contains(&request.name.as_str()) {
        incoming.interrupts.stop = incoming.interrupts.next_line.clone();
    }
    if FILE_COMMANDS.contains(&request.name.as_str()) && !request.words.is_empty() {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '.' | ' ');
        let name = format!("_{}", request.joined(request.words.len()).replace(|letter| !is_plain(letter), "_"));
        incoming.line.text = format!("{} {} {}", request.id, request.name, folder.join(name).display());
    }
    Some(incoming)
}

fn is_costly_setting(request: &Request<'_>) -> bool {
    let [name, value] = request.words[..] else { return false };
    let most = match name.to_ascii_lowercase().as_str() {
        "nodes" => NODES,
        "hash" | "threads" => 2,
        _ => return false,
    };
    value.parse().is_ok_and(|value| !(1..=most).contains(&value))
}
