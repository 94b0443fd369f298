//! NBoard's protocol, version 2.

use std::time::Duration;

use super::call::{self, Call};
use super::failure::Failure;
use super::output::Output;
use super::vertex::Spelling;
use crate::base::GameKind;
use crate::engine::Goal;
use crate::game::Position;
use crate::record;
use crate::search::{Certainty, Limits, Line, Report, Score, TimeBudget};
use crate::session::{Control, MAX_DEPTH, SearchError};

/// The most that `analyze` spends on each position of a game.
const REVIEW_TIME: Duration = Duration::from_secs(1);

pub fn answer(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    match (call.request.name.as_str(), call.words()) {
        ("nboard", _) => {
            call.require_game(GameKind::Reversi)?;
            call.output.line(concat!("set myname ", env!("CARGO_PKG_NAME")));
        }
        ("set", [name, ..]) if name.eq_ignore_ascii_case("game") => set_game(call)?,
        ("set", [name, depth]) if name.eq_ignore_ascii_case("depth") => {
            call.session.set_gui_depth(call::number(depth, 1..=MAX_DEPTH)?);
        }
        ("move", words) => {
            // An evaluation and a time may follow the move.
            let written = words.first().and_then(|word| word.split('/').next());
            call.play(None, &[written.unwrap_or("")])?;
        }
        ("ping", words) => call.output.line(&format!("pong {}", words.first().unwrap_or(&"0"))),
        ("go", _) => go(call)?,
        ("hint", words) => hint(call, call::number(words.first().unwrap_or(&"1"), 1..=u32::MAX)? as usize)?,
        ("analyze", _) => analyze(call)?,
        ("learn", _) => call.output.line("learned"),
        ("quit", _) => call.quit = true,
        (name, _) => call.output.note(&Failure::unknown_command(name)),
    }
    Ok(())
}

fn set_game(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    let record =
        record::parse(call.request.verbatim_from(1)).map_err(|error| Failure::new("illegal position", error))?;
    if record.game.kind() != GameKind::Reversi {
        return Err(Failure::new("illegal position", "NBoard plays only Reversi"));
    }
    call.session.set_game(record.game);
    Ok(())
}

fn discs(score: Score) -> f64 {
    f64::from(score.centidiscs()) / 100.0
}

fn depth(line: &Line) -> String {
    match line.certainty {
        Certainty::Estimate => line.depth.to_string(),
        Certainty::Selective(percent) => format!("{}%", percent.min(99)),
        Certainty::Exact => "100%".to_owned(),
    }
}

fn show_effort(output: &mut Output<'_>, report: &Report) {
    output.line(&format!("nodestats {} {:.3}", report.nodes, report.elapsed.as_secs_f64()));
}

fn show_progress(output: &mut Output<'_>, report: &Report) {
    if let Some(best) = report.best() {
        output.line(&format!("status Thinking at depth {}", depth(best)));
        show_effort(output, report);
    }
}

fn go(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    let progress = &mut |report: &Report| show_progress(call.output, report);
    let report = match call.session.choose(None, Control { stop: &call.interrupts.ping, progress }) {
        Err(SearchError::GameOver(_)) => {
            call.output.line("=== PA");
            return Ok(());
        }
        result => result?,
    };
    let best = &report.lines[0];
    show_effort(call.output, &report);
    call.output.line("status");
    let (played, seconds) = (call.spelling().format(best.moves[0]), report.elapsed.as_secs_f64());
    call.output.line(&format!("=== {played}/{:.2}/{seconds:.2}", discs(best.score)));
    Ok(())
}

fn show_hints(output: &mut Output<'_>, spelling: Spelling, report: &Report) {
    for line in &report.lines {
        let pv = spelling.format_all(&line.moves, "");
        output.line(&format!("search {pv} {:.2} 0 {}", discs(line.score), depth(line)));
    }
    show_progress(output, report);
}

fn hint(call: &mut Call<'_, '_>, count: usize) -> Result<(), Failure> {
    let (spelling, moves) = (call.spelling(), call.session.game().legal_moves().len());
    if moves > 0 {
        let progress = &mut |report: &Report| show_hints(call.output, spelling, report);
        let report = call.session.analyze(count.min(moves), Control { stop: &call.interrupts.ping, progress })?;
        show_hints(call.output, spelling, &report);
    }
    call.output.line("status");
    Ok(())
}

/// Scores each position for its mover, last first, so that each search profits from the one before.
fn analyze(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    let (stop, limits) = (&call.interrupts.ping, call.session.options().limits());
    let time = limits.time.map(|time| TimeBudget::fixed(time.maximum.min(REVIEW_TIME)));
    let positions: Vec<Position> = call.session.game().positions().collect();
    call.output.line("status Analysing the game");
    for (ply, position) in positions.iter().enumerate().rev() {
        let value = match position.disc_lead(position.side()) {
            Some(lead) if position.outcome().is_some() => f64::from(lead),
            _ => {
                let control = Control { stop, progress: &mut |_| {} };
                discs(
                    call.session.search(position, Goal::Analyze(1), Limits { time, ..limits }, control)?.lines[0].score,
                )
            }
        };
        if stop.is_stopped() || call.output.is_broken() {
            break;
        }
        call.output.line(&format!("analysis {ply} {value:.2}"));
    }
    call.output.line("status");
    Ok(())
}
