//! Runs a fuzzer's script, with tiny searches and with all files in one folder.

use std::path::Path;

use super::dialect::Dialect;
use super::input::Lines;
use super::interpreter::{Interpreter, names_file};
use super::interrupts::{Announced, Interrupts};
use super::line::RawLine;
use super::parse::{self, Parsed, Request};
use crate::base::GameKind;
use crate::flags::EngineFlags;
use crate::game::Game;
use crate::session::{SearchError, Session};

const NODES: u64 = 50;
/// The commands that `nodes` does not limit.
const UNLIMITED: [&str; 3] = ["solve", "perft", "analyze_stream"];

/// `choice` is 0 to let the script tell the dialect.
pub fn converse(choice: usize, script: &[u8], folder: &Path) {
    let dialects = Dialect::ALL;
    let dialect = (choice % (dialects.len() + 1)).checked_sub(1).map(|index| dialects[index]);
    let kind = dialect.and_then(Dialect::game).unwrap_or(GameKind::Reversi);
    let flags = EngineFlags { nodes: Some(NODES), hash: Some(1), seed: Some(0), ..EngineFlags::default() };
    let game = Game::new(kind, kind.default_size()).unwrap();
    let session = Session::new(game, flags.engine().unwrap(), flags.options());

    // Read to the end first, so that no race decides which searches a `stop` reaches.
    let mut interpreter = Interpreter::with_session(session, dialect);
    let (announcer, mut source) = (interpreter.announcer(), Lines::new(script).unwrap());
    let announced = std::iter::from_fn(|| source.read().unwrap()).flat_map(|line| announcer.admit(line).0);
    let lines: Vec<_> = announced.filter_map(|(line, interrupts)| confined(line, interrupts, folder)).collect();
    let (mut replies, mut owed) = (Vec::new(), 0);
    let lines = lines.into_iter().inspect(|(line, _)| {
        owed += usize::from(line.fault.is_some() || matches!(parse::line(&line.text), Parsed::Request(_)));
    });
    interpreter.serve(lines.map(|line| Announced(vec![line])), &mut replies).unwrap();

    let replies = String::from_utf8(replies).unwrap();
    assert!(!replies.contains(&SearchError::Internal.to_string()), "{replies}");
    if matches!(dialect, Some(Dialect::Native | Dialect::Gtp | Dialect::Gogui)) {
        assert!(replies.split_terminator("\n\n").all(|reply| reply.starts_with(['=', '?'])), "{replies}");
        assert_eq!(replies.matches("\n\n").count(), owed, "{replies}");
    }
}

fn confined(mut line: RawLine, mut interrupts: Interrupts, folder: &Path) -> Option<(RawLine, Interrupts)> {
    interrupts.next_line.stop();
    let Parsed::Request(request) = parse::line(&line.text) else { return Some((line, interrupts)) };
    if is_costly_setting(&request) {
        return None;
    }
    if UNLIMITED.contains(&request.name.as_str()) {
        interrupts.stop = interrupts.next_line.clone();
    }
    if names_file(&request) {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '.' | ' ');
        let name = format!("_{}", request.joined(request.words.len()).replace(|letter| !is_plain(letter), "_"));
        line.text = format!("{} {} {}", request.id, request.name, folder.join(name).display());
    }
    Some((line, interrupts))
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
