//! Cassio's protocol, in which each search brings its own position.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use super::edax_common::notation::{self, SIZE};
use super::edax_common::table;
use super::handler::{DialectSpec, Handler};
use crate::base::{Colour, GameKind};
use crate::engine::Search;
use crate::game::Position;
use crate::notation::format_board;
use crate::protocol::call::{self, Call};
use crate::protocol::failure::{Failure, echo};
use crate::protocol::interrupts::{Interrupt, Lookahead};
use crate::protocol::level::{self, DepthTarget};
use crate::protocol::output::Output;
use crate::protocol::parse::{self, Request};
use crate::search::{Limits, Report, ScoreWindow};
use crate::system::Instant;
use crate::system::threads::lock;

pub const SPEC: DialectSpec = DialectSpec {
    game: Some(GameKind::Reversi),
    size: Some(SIZE),
    ..DialectSpec::new("cassio", |_| Box::new(Cassio::default()))
};

const PREFIX: &str = "ENGINE-PROTOCOL";
const READY: &str = "ready.";
/// The highest score, 64–0, in hundredths of a disc.
const MAX_SCORE: i32 = 6400;

/// The command after the prefix, in lower case, and its arguments. Both are empty for an empty line. `None` if the
/// prefix is missing.
fn command(line: &str) -> Option<(String, &str)> {
    let line = line.trim();
    let (prefix, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let (name, arguments) = rest.trim_start().split_once(char::is_whitespace).unwrap_or((rest.trim_start(), ""));
    (line.is_empty() || prefix.eq_ignore_ascii_case(PREFIX)).then(|| (name.to_ascii_lowercase(), arguments))
}

fn is_search(name: &str) -> bool {
    matches!(name, "midgame-search" | "endgame-search")
}

/// The handler. The GUI polls a search while it runs, so the thread that reads input holds a clone, which shares the
/// status.
#[derive(Clone, Default)]
pub struct Cassio(Arc<Mutex<SearchStatus>>);

#[derive(Default)]
struct SearchStatus {
    /// How many searches have arrived and have not been answered.
    pending: usize,
    /// When the latest search began.
    started: Option<Instant>,
    /// The nodes of the latest search, as of its last iteration.
    nodes: u64,
}

impl Cassio {
    fn status(&self) -> MutexGuard<'_, SearchStatus> {
        lock(&self.0)
    }

    /// Called as each command arrives, and counts the searches among them. While a search is pending, returns the
    /// immediate reply to an empty line, `get-search-infos` or `stop`.
    fn urgent_reply(&self, name: &str) -> Option<String> {
        let mut status = self.status();
        status.pending += usize::from(is_search(name));
        let seconds = status.started.map_or(0.0, |started| started.elapsed().as_secs_f64());
        match name {
            _ if status.pending == 0 => None,
            "" => Some("ok.\n".to_owned()),
            "get-search-infos" => Some(format!("node {}, time {seconds:.3}\n", status.nodes)),
            // Send nothing: the search that is stopped will send the `ready.` that answers `stop`.
            "stop" => Some(String::new()),
            _ => None,
        }
    }

    /// Runs a search, and keeps `SearchStatus` up to date for `urgent_reply`.
    fn tracked_search(&self, call: &mut Call<'_, '_>, name: &str, arguments: &str) -> Result<Option<String>, Failure> {
        let mut status = self.status();
        (status.started, status.nodes) = (Some(Instant::now()), 0);
        drop(status);
        let result = search(call, name == "midgame-search", arguments, |nodes| self.status().nodes = nodes);
        let mut status = self.status();
        status.pending = status.pending.saturating_sub(1);
        result
    }
}

impl Handler for Cassio {
    fn lookahead(&self) -> Lookahead {
        let cassio = self.clone();
        Box::new(move |line| match command(line) {
            Some((name, _)) => (Interrupt::stop_if(name == "stop" || name == "quit"), cassio.urgent_reply(&name)),
            None => (Interrupt::NextLine, None),
        })
    }

    fn parse<'a>(&self, line: &'a str) -> Option<Request<'a>> {
        Some(parse::plain(line))
    }

    fn answer(&mut self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        let Some((name, arguments)) = command(call.request.line) else {
            call.output.line(&format!("ERROR: {} does not start with {PREFIX}", echo(call.request.line)));
            return Ok(());
        };
        match name.as_str() {
            "" | "init" | "new-position" | "stop" | "get-search-infos" => {}
            "get-version" => call.output.line(concat!("version: flipsix ", env!("CARGO_PKG_VERSION"))),
            name if is_search(name) => {
                if let Some(result) = self.tracked_search(call, name, arguments)? {
                    call.output.line(&result);
                }
            }
            "empty-hash" => {
                call.session.engine_mut().clear();
                return Ok(());
            }
            // Ignored, because another engine's scores in the transposition table could make a proof wrong.
            "feed-hash" => return Ok(()),
            "quit" => call.quit = true,
            name => return Err(Failure::unknown_command(name)),
        }
        call.output.line(if call.quit { "bye bye." } else { READY });
        Ok(())
    }

    fn refuse(&mut self, call: &mut Call<'_, '_>, failure: &Failure) {
        call.output.line(&format!("ERROR: {failure}\n{READY}"));
    }
}

/// Runs `midgame-search` or `endgame-search`, and returns the reply's line, or `None` if the search was stopped.
/// `on_nodes` gets the node count after each iteration.
fn search(
    call: &mut Call<'_, '_>,
    is_midgame: bool,
    arguments: &str,
    on_nodes: impl Fn(u64),
) -> Result<Option<String>, Failure> {
    let (position, rest) = notation::parse_board(arguments)?;
    let empties = position.empties() as u32;
    let (window, depth, percent) = match rest.split_whitespace().collect::<Vec<_>>()[..] {
        [alpha, beta, depth, percent] if is_midgame => ([alpha, beta], call::number(depth, 0..=u32::MAX)?, percent),
        [alpha, beta, percent] if !is_midgame => ([alpha, beta], empties, percent),
        _ => {
            let depth = if is_midgame { " DEPTH" } else { "" };
            return Err(Failure::syntax(format!("expected POSITION ALPHA BETA{depth} PERCENT")));
        }
    };
    let window = parse_window(window)?;
    let target = DepthTarget { depth: depth.min(empties).max(1), percent: call::number(percent, 0..=100)? as u8 };
    if position.outcome().is_some() {
        return Ok(Some(format_result(&position, &table::final_report(&position), None)));
    }
    let stop = &call.interrupts.stop;
    let is_timed = call.session.options().movetime.is_some_and(|time| time > Duration::ZERO);
    let count = |_: &mut Output<'_>, report: &Report| on_nodes(report.nodes);
    let report = call.search(Some(target), stop, count, |session, hooks| {
        let limits = session.options().limits();
        let limits = Limits { time: limits.time.filter(|_| is_timed), ..limits };
        let search = Search::new(table::goal(&position, limits)).limits(limits).window(window);
        session.engine_mut().think_with_listener(&position, search.stop(hooks.stop), hooks.progress)
    })?;
    Ok((!stop.is_stopped()).then(|| format_result(&position, &report, Some(window))))
}

/// Reads alpha and beta in discs. As in Edax, they are clamped to the range of scores, and a window with
/// `beta <= alpha` becomes the null window above alpha.
fn parse_window(bounds: [&str; 2]) -> Result<ScoreWindow, Failure> {
    let [alpha, beta] = bounds.map(|bound| call::decimal(bound).map(|discs| (100.0 * discs).round() as i32));
    let alpha = alpha?.clamp(-MAX_SCORE, MAX_SCORE - 1);
    Ok(ScoreWindow { alpha, beta: beta?.clamp(alpha + 1, MAX_SCORE) })
}

fn format_result(position: &Position, report: &Report, window: Option<ScoreWindow>) -> String {
    let (best, mover) = (&report.lines[0], position.side());
    let board = format_board(position).replace(' ', "");
    let line: String = notation::line_names(&best.moves, mover, Colour::Black).collect();
    let score = best.score.centidiscs().clamp(-MAX_SCORE, MAX_SCORE);
    let bounds = match window {
        Some(window) if score <= window.alpha => [-MAX_SCORE, score],
        Some(window) if score >= window.beta => [score, MAX_SCORE],
        _ => [score; 2],
    };
    let [lower, upper] = bounds.map(|bound| format!("{}{:+.2}", mover.letter(), f64::from(bound) / 100.0));
    format!(
        "{board}, move {}, depth {}, @{}%, {lower} <= v <= {upper}, {line}, node {}, time {:.3}",
        line.get(..2).unwrap_or("--"),
        best.depth,
        level::percent(best.certainty),
        report.nodes,
        report.elapsed.as_secs_f64()
    )
}
