//! Cassio's protocol, in which each search brings its own position.

use std::time::Duration;

use super::level::{self, Reach};
use super::{problems, table, text};
use crate::base::Colour;
use crate::engine::Search;
use crate::game::Position;
use crate::notation;
use crate::protocol::call::{self, Call};
use crate::protocol::failure::{Failure, echo};
use crate::protocol::output::Output;
use crate::search::{Limits, Report, ScoreWindow};
use crate::system::Instant;

const PREFIX: &str = "ENGINE-PROTOCOL";
const READY: &str = "ready.";
/// The score of a wipe-out, in hundredths of a disc.
const MOST: i32 = 6400;

/// The word after the prefix and the rest of the line, or two empty texts for an empty line.
pub fn command(line: &str) -> Option<(String, &str)> {
    let line = line.trim();
    let (prefix, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let (name, arguments) = rest.trim_start().split_once(char::is_whitespace).unwrap_or((rest.trim_start(), ""));
    (line.is_empty() || prefix.eq_ignore_ascii_case(PREFIX)).then(|| (name.to_ascii_lowercase(), arguments))
}

fn is_search(name: &str) -> bool {
    matches!(name, "midgame-search" | "endgame-search")
}

/// The searches that have been announced and not answered. Cassio asks after them while they run.
#[derive(Debug, Default)]
pub struct Searches {
    pending: usize,
    started: Option<Instant>,
    nodes: u64,
}

impl Searches {
    /// Hears a line as it arrives. If that is dealt with out of turn, gives its reply, which may be empty.
    pub fn hear(&mut self, line: &str) -> Option<String> {
        let (name, _) = command(line)?;
        self.pending += usize::from(is_search(&name));
        let seconds = self.started.map_or(0.0, |started| started.elapsed().as_secs_f64());
        match name.as_str() {
            _ if self.pending == 0 => None,
            "" => Some("ok.\n".to_owned()),
            "get-search-infos" => Some(format!("node {}, time {seconds:.3}\n", self.nodes)),
            // The search's own `ready.` answers it.
            "stop" => Some(String::new()),
            _ => None,
        }
    }
}

pub fn answer(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    let Some((name, arguments)) = command(call.request.line) else {
        call.output.line(&format!("ERROR: {} does not start with {PREFIX}", echo(call.request.line)));
        return Ok(());
    };
    match name.as_str() {
        "" | "init" | "new-position" | "stop" | "get-search-infos" => {}
        "get-version" => call.output.line(concat!("version: flipsix ", env!("CARGO_PKG_VERSION"))),
        name if is_search(name) => {
            call.announcer.searches(|searches| (searches.started, searches.nodes) = (Some(Instant::now()), 0));
            let result = search(call, name == "midgame-search", arguments);
            call.announcer.searches(|searches| searches.pending = searches.pending.saturating_sub(1));
            if let Some(result) = result? {
                call.output.line(&result);
            }
        }
        "empty-hash" => {
            call.session.engine_mut().clear();
            return Ok(());
        }
        // Another engine's scores are not ours to vouch for.
        "feed-hash" => return Ok(()),
        "quit" => call.quit = true,
        name => return Err(Failure::unknown_command(name)),
    }
    call.output.line(if call.quit { "bye bye." } else { READY });
    Ok(())
}

pub fn refuse(output: &mut Output<'_>, failure: &Failure) {
    output.line(&format!("ERROR: {failure}\n{READY}"));
}

/// A search that was stopped has no result.
fn search(call: &mut Call<'_, '_>, is_midgame: bool, arguments: &str) -> Result<Option<String>, Failure> {
    let (position, rest) = text::parse_board(arguments)?;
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
    let reach = Reach { depth: depth.min(empties).max(1), percent: call::number(percent, 0..=100)? as u8 };
    if position.outcome().is_some() {
        return Ok(Some(result(&position, &table::final_report(&position), None)));
    }
    let (announcer, stop) = (call.announcer, &call.interrupts.stop);
    let is_timed = call.session.options().movetime.is_some_and(|time| time > Duration::ZERO);
    let count = |_: &mut Output<'_>, report: &Report| announcer.searches(|searches| searches.nodes = report.nodes);
    let report = call.search(Some(reach), stop, count, |session, control| {
        let limits = session.options().limits();
        let limits = Limits { time: limits.time.filter(|_| is_timed), ..limits };
        let search = Search::new(problems::goal(&position, limits)).limits(limits).window(window);
        session.engine_mut().think(&position, search.stop(control.stop).progress(control.progress))
    })?;
    Ok((!stop.is_stopped()).then(|| result(&position, &report, Some(window))))
}

/// As in Edax, a bound beyond all scores is moved in, and an empty window is the null window above alpha.
fn parse_window(bounds: [&str; 2]) -> Result<ScoreWindow, Failure> {
    let [alpha, beta] = bounds.map(|bound| call::decimal(bound).map(|discs| (100.0 * discs).round() as i32));
    let alpha = alpha?.clamp(-MOST, MOST - 1);
    Ok(ScoreWindow { alpha, beta: beta?.clamp(alpha + 1, MOST) })
}

fn result(position: &Position, report: &Report, window: Option<ScoreWindow>) -> String {
    let (best, mover) = (&report.lines[0], position.side());
    let board = notation::format_board(position).replace(' ', "");
    let line: String = text::line_names(&best.moves, mover, Colour::Black).collect();
    let score = best.score.centidiscs().clamp(-MOST, MOST);
    let bounds = match window {
        Some(window) if score <= window.alpha => [-MOST, score],
        Some(window) if score >= window.beta => [score, MOST],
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
