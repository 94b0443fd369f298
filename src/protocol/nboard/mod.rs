//! NBoard's protocol, version 2.

mod game;

use std::time::Duration;

use super::call::{self, Call};
use super::failure::Failure;
use super::output::Output;
use super::vertex::Spelling;
use crate::base::{Colour, GameKind};
use crate::engine::Goal;
use crate::game::Position;
use crate::record;
use crate::search::{Certainty, Limits, Line, Report, Score, TimeBudget};
use crate::session::{Control, MAX_DEPTH, Options, SearchError, Session};
use game::Clock;

/// The most that `analyze` spends on each position of a game.
const REVIEW_TIME: Duration = Duration::from_secs(1);

#[derive(Debug, Default)]
pub struct Board {
    clocks: [Option<Clock>; 2],
    /// Whether `movetime` is only what came with `set depth`, which a clock replaces.
    has_stopgap_time: bool,
}

pub fn answer(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    match (call.request.name.as_str(), call.words()) {
        ("nboard", _) => {
            call.require_game(GameKind::Reversi)?;
            call.output.line(concat!("set myname ", env!("CARGO_PKG_NAME")));
        }
        ("set", [name, ..]) if name.eq_ignore_ascii_case("game") => set_game(call)?,
        ("set", [name, depth]) if name.eq_ignore_ascii_case("depth") => {
            set_depth(call, call::number(depth, 1..=MAX_DEPTH)?)
        }
        ("move", words) => play(call, words.first().unwrap_or(&""))?,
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

fn set_depth(call: &mut Call<'_, '_>, depth: u32) {
    if let Some(level) = &mut call.hosts.edax.level {
        *level = depth;
    } else {
        call.hosts.nboard.has_stopgap_time |= call.session.options().movetime.is_none();
        call.session.set_gui_depth(depth);
    }
}

fn set_game(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    let text = call.request.verbatim_from(1);
    let record = record::parse(&game::without_names(text)).map_err(|error| Failure::new("illegal position", error))?;
    if record.game.kind() != GameKind::Reversi {
        return Err(Failure::new("illegal position", "NBoard plays only Reversi"));
    }
    call.session.set_game(record.game);
    if std::mem::replace(&mut call.hosts.nboard.clocks, game::clocks(text)) != [None; 2] {
        call.session.set_time_control(None);
    }
    Ok(())
}

/// `MOVE[/EVAL[/SECONDS]]`
fn play(call: &mut Call<'_, '_>, written: &str) -> Result<(), Failure> {
    call.play(None, &[written.split('/').next().unwrap_or(written)])?;
    let mover = call.session.game().history().last().map(|ply| ply.colour);
    if let Some(clock) = mover.and_then(|mover| call.hosts.nboard.clocks[mover.index()].as_mut()) {
        clock.charge(written);
    }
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

/// Tells the session how the mover's clock stands, and gives the options that go with that.
fn start_clock(call: &mut Call<'_, '_>) -> Options {
    let (options, mover) = (call.session.options(), call.session.position().side());
    let Some(clock) = call.hosts.nboard.clocks[mover.index()] else { return options };
    call.session.set_time_left(mover, clock.left, 0);
    let movetime = options.movetime.filter(|_| !call.hosts.nboard.has_stopgap_time);
    Options { movetime, increment: clock.increment.max(options.increment), ..options }
}

fn go(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    let (options, reach) = (start_clock(call), call.reach(call.session.position()));
    let choose = |session: &mut Session, control: Control<'_>| session.choose(None, control);
    let chosen = call.with_options(options, |call| call.search(reach, &call.interrupts.ping, show_progress, choose));
    let report = match chosen {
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
        let show = |output: &mut Output<'_>, report: &Report| show_hints(output, spelling, report);
        let (reach, stop) = (call.reach(call.session.position()), &call.interrupts.ping);
        let report = call.search(reach, stop, show, |session, control| session.analyze(count.min(moves), control))?;
        show_hints(call.output, spelling, &report);
    }
    call.output.line("status");
    Ok(())
}

/// Scores each position for Black, last first, so that each search profits from the one before.
fn analyze(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    let positions: Vec<Position> = call.session.game().positions().collect();
    call.output.line("status Analysing the game");
    for (ply, position) in positions.iter().enumerate().rev() {
        let value = discs(score_for_black(call, position)?);
        if call.interrupts.ping.is_stopped() || call.output.is_broken() {
            break;
        }
        call.output.line(&format!("analysis {ply} {value:.2}"));
    }
    call.output.line("status");
    Ok(())
}

fn score_for_black(call: &mut Call<'_, '_>, position: &Position) -> Result<Score, Failure> {
    if let Some(lead) = position.outcome().and(position.disc_lead(Colour::Black)) {
        return Ok(Score::Centidiscs(100 * lead));
    }
    let search = |session: &mut Session, control: Control<'_>| {
        let limits = session.options().limits();
        let time = limits.time.map(|time| TimeBudget::fixed(time.maximum.min(REVIEW_TIME)));
        session.search(position, Goal::Analyze(1), Limits { time, ..limits }, control)
    };
    let score = call.search(call.reach(position), &call.interrupts.ping, |_, _| {}, search)?.lines[0].score;
    Ok(if position.side() == Colour::Black { score } else { Score::Centidiscs(-score.centidiscs()) })
}
