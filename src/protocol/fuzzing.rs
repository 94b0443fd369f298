//! Runs a fuzzer's script, with tiny searches and with all files in one folder.

use std::path::Path;

use super::announcer::Announced;
use super::commands::names_file;
use super::dialects::Dialect;
use super::dialects::detect::first_handler;
use super::dialects::edax_common::settings::EdaxSettings;
use super::dialects::edax_problems::Problems;
use super::dialects::handler::{DialectOptions, Handler};
use super::interpreter::Interpreter;
use super::parse::{self, MAX_LINE, ParsedLine, Request};
use crate::app::flags::EngineFlags;
use crate::base::text::LineReader;
use crate::engine::SearchError;
use crate::session::Session;

const NODES: u64 = 50;
/// The commands whose searches ignore the `nodes` option, and so could run for ever.
const UNLIMITED: [&str; 4] = ["solve", "perft", "analyze_stream", "book_grow"];

/// Runs `script`, and checks the framing of the replies. Without a `dialect`, the script's commands select one.
pub fn run_script(dialect: Option<Dialect>, script: &[u8], folder: &Path) {
    let options = DialectOptions { keep_running: script.len().is_multiple_of(2), ..DialectOptions::default() };
    let (replies, replies_due) = run(dialect, first_handler(dialect, options), script, folder);
    match dialect {
        Some(Dialect::Native | Dialect::Gtp | Dialect::Gogui) => {
            assert!(replies.split_terminator("\n\n").all(|reply| reply.starts_with(['=', '?'])), "{replies}");
            assert_eq!(replies.matches("\n\n").count(), replies_due, "{replies}");
        }
        Some(Dialect::Xboard) => assert!(replies.lines().all(|line| !line.trim().is_empty()), "{replies}"),
        Some(Dialect::Botzone) => {
            let mut objects = replies.lines().filter(|line| line.starts_with('{'));
            assert!(objects.all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok()), "{replies}");
        }
        _ => {}
    }
}

/// Runs a file for Edax's `-solve`, at any verbosity.
pub fn solve(problems: &[u8], folder: &Path) {
    let settings = EdaxSettings { verbosity: problems.len() as u32 % 3, ..EdaxSettings::default() };
    let handler = Box::new(Problems::new("problems", settings));
    assert!(run(Some(Dialect::Edax), handler, problems, folder).0.contains("problems: "));
}

/// Runs `script`. Returns the output, and the number of input lines that should each get one GTP reply.
fn run(dialect: Option<Dialect>, handler: Box<dyn Handler>, script: &[u8], folder: &Path) -> (String, usize) {
    let flags = EngineFlags { nodes: Some(NODES), hash: Some(1), seed: Some(0), ..EngineFlags::default() };
    let game = Dialect::first_game(dialect, None, None).unwrap();
    let mut session = Session::new(game, flags.engine().unwrap(), flags.options());
    session.default_book = (dialect != Some(Dialect::Edax)).then(|| folder.join("learned.book"));
    let mut interpreter = Interpreter::with_handler(session, handler);
    // `sandboxed` redirects only the paths of GTP commands, so Edax's console gets no files at all.
    if dialect == Some(Dialect::Edax) {
        interpreter = interpreter.without_files();
    }

    // Announce every line before any runs, so that a `stop` always reaches the same searches.
    let (announcer, mut source) = (interpreter.announcer(), LineReader::new(script, MAX_LINE).unwrap());
    let input = std::iter::from_fn(|| source.read().unwrap()).map(|line| announcer.announce_lines([line]));
    let input: Vec<Announced> = input.filter_map(|announced| sandboxed(announced, folder)).collect();
    let (mut replies, mut replies_due) = (Vec::new(), 0);
    let input = input.into_iter().inspect(|announced| {
        let line = &announced.lines[0].0;
        replies_due += usize::from(line.fault.is_some() || matches!(parse::line(&line.text), ParsedLine::Request(_)));
    });
    interpreter.serve(input, &mut replies).unwrap();

    let replies = String::from_utf8(replies).unwrap();
    // No reply may report an internal error. Syntax errors are exempt: they quote the input, which may hold that text.
    let is_internal = |line: &str| line.contains(&SearchError::Internal.to_string()) && !line.contains("syntax error");
    assert!(!replies.lines().any(is_internal), "{replies}");
    (replies, replies_due)
}

/// Makes a line safe to run: endless searches stop at once, and files go into `folder`. `None` for a costly line.
fn sandboxed(mut announced: Announced, folder: &Path) -> Option<Announced> {
    let (line, interrupts) = announced.lines.first_mut()?;
    interrupts.next_line.stop();
    if is_costly_for_edax(&line.text) {
        return None;
    }
    let ParsedLine::Request(request) = parse::line(&line.text) else { return Some(announced) };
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
    Some(announced)
}

/// Whether the text may ask, in Edax's or XBoard's words, for much memory, many threads, or a book without end.
pub fn is_costly_for_edax(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let words: Vec<&str> =
        text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.contains(&"deviate")
        || words.windows(2).any(|pair| {
            let limit = match pair[0] {
                "h" | "size" | "memory" => 16,
                "n" | "tasks" | "cores" => 2,
                _ => return false,
            };
            pair[1].parse().is_ok_and(|value: u64| value > limit)
        })
}

/// Whether the request may set `nodes`, `hash` or `threads` to more than a fuzzer can afford.
fn is_costly_setting(request: &Request<'_>) -> bool {
    let [name, value] = request.words[..] else { return false };
    let limit = match name.to_ascii_lowercase().as_str() {
        "nodes" => NODES,
        "hash" | "threads" => 2,
        _ => return false,
    };
    value.parse().is_ok_and(|value| !(1..=limit).contains(&value))
}
