//! NBoard's protocol, version 2, for Reversi.

mod ggf;
mod learning;

use std::time::Duration;

use super::handler::{DialectSpec, Handler};
use crate::base::{Colour, GameKind};
use crate::engine::{Goal, SearchError};
use crate::game::Position;
use crate::protocol::call::{self, Call};
use crate::protocol::failure::Failure;
use crate::protocol::level::EdaxLevel;
use crate::protocol::output::Output;
use crate::protocol::vertex::{Flavour, MoveFormat};
use crate::record;
use crate::search::{Certainty, Limits, Line, Report, Score, TimeBudget};
use crate::session::{MAX_DEPTH, Options, SearchHooks, Session};
use ggf::GgsClock;

pub const SPEC: DialectSpec = DialectSpec {
    game: Some(GameKind::Reversi),
    flavour: Flavour::Nboard,
    detect: |request, _| request.name == "nboard",
    ..DialectSpec::new("nboard", |options| Box::new(Nboard::new(options.edax.level)))
};

/// The most that `analyze` and `learn` spend on each position of a game.
const REVIEW_TIME: Duration = Duration::from_secs(1);

pub struct Nboard {
    level: EdaxLevel,
    /// By colour, the clocks of the game that `set game` gave.
    clocks: [Option<GgsClock>; 2],
    /// Whether `movetime` was set by `set depth` as a fallback, and not by the user. If so, it is ignored when the game
    /// has a clock.
    has_default_movetime: bool,
}

impl Handler for Nboard {
    fn accepts_any_encoding(&self) -> bool {
        true
    }

    fn answer(&mut self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        (call.flavour, call.level) = (Flavour::Nboard, self.level);
        match (call.request.name.as_str(), call.words()) {
            ("nboard", _) => {
                call.require_game(GameKind::Reversi)?;
                call.output.line(concat!("set myname ", env!("CARGO_PKG_NAME")));
                learning::open_book(call)?;
            }
            ("set", [name, ..]) if name.eq_ignore_ascii_case("game") => self.set_game(call)?,
            ("set", [name, depth]) if name.eq_ignore_ascii_case("depth") => {
                self.set_depth(call, call::number(depth, 1..=MAX_DEPTH)?)
            }
            ("move", words) => self.play(call, words.first().unwrap_or(&""))?,
            ("ping", words) => call.output.line(&format!("pong {}", words.first().unwrap_or(&"0"))),
            ("go", _) => self.go(call)?,
            ("hint", words) => hint(call, call::number(words.first().unwrap_or(&"1"), 1..=u32::MAX)? as usize)?,
            ("analyze", _) => analyze(call)?,
            ("learn", _) => {
                // NBoard waits for this line, whether or not the game could be learned.
                let learned = learning::learn(call);
                call.output.line("learned");
                learned?;
            }
            ("quit", _) => call.quit = true,
            (name, _) => call.output.log_failure(&Failure::unknown_command(name)),
        }
        Ok(())
    }

    fn refuse(&mut self, call: &mut Call<'_, '_>, failure: &Failure) {
        call.output.line(&format!("status {failure}"));
    }
}

impl Nboard {
    pub fn new(level: EdaxLevel) -> Nboard {
        Nboard { level, clocks: [None; 2], has_default_movetime: false }
    }

    fn set_depth(&mut self, call: &mut Call<'_, '_>, depth: u32) {
        if let Some(level) = &mut self.level.number {
            *level = depth;
        } else {
            self.has_default_movetime |= call.session.options().movetime.is_none();
            call.session.set_gui_depth(depth);
        }
    }

    fn set_game(&mut self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        let text = call.request.verbatim_from(1);
        let record =
            record::parse(&ggf::without_names(text)).map_err(|error| Failure::new("illegal position", error))?;
        if record.game.kind() != GameKind::Reversi {
            return Err(Failure::new("illegal position", "NBoard plays only Reversi"));
        }
        call.session.set_game(record.game);
        if std::mem::replace(&mut self.clocks, ggf::clocks(text)) != [None; 2] {
            call.session.set_time_control(None);
        }
        Ok(())
    }

    /// Plays `MOVE[/EVAL[/SECONDS]]`, and takes the seconds off the mover's clock.
    fn play(&mut self, call: &mut Call<'_, '_>, written: &str) -> Result<(), Failure> {
        call.play(None, &[written.split('/').next().unwrap_or(written)])?;
        let mover = call.session.game().history().last().map(|ply| ply.colour);
        if let Some(clock) = mover.and_then(|mover| self.clocks[mover.index()].as_mut()) {
            clock.charge(written);
        }
        Ok(())
    }

    /// Sets the session's clock to the mover's remaining time. Returns the options to search with, which include that
    /// clock's increment.
    fn start_clock(&self, call: &mut Call<'_, '_>) -> Options {
        let (options, mover) = (call.session.options(), call.session.position().side());
        let Some(clock) = self.clocks[mover.index()] else { return options };
        call.session.set_time_left(mover, clock.left, 0);
        let movetime = options.movetime.filter(|_| !self.has_default_movetime);
        Options { movetime, increment: clock.increment.max(options.increment), ..options }
    }

    fn go(&self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        let (options, target) = (self.start_clock(call), call.depth_target(call.session.position()));
        let choose = |session: &mut Session, hooks: SearchHooks<'_>| session.choose(None, hooks);
        let chosen =
            call.with_options(options, |call| call.search(target, &call.interrupts.ping, show_progress, choose));
        let report = match chosen {
            Err(SearchError::GameOver(_)) => {
                call.output.line("=== PA");
                return Ok(());
            }
            result => result?,
        };
        let best = &report.lines[0];
        show_nodes(call.output, &report);
        call.output.line("status");
        let (played, seconds) = (call.move_format().format(best.moves[0]), report.elapsed.as_secs_f64());
        call.output.line(&format!("=== {played}/{:.2}/{seconds:.2}", discs(best.score)));
        Ok(())
    }
}

fn discs(score: Score) -> f64 {
    f64::from(score.centidiscs()) / 100.0
}

fn depth_text(line: &Line) -> String {
    match line.certainty {
        Certainty::Estimate => line.depth.to_string(),
        Certainty::Selective(percent) => format!("{}%", percent.min(99)),
        Certainty::Exact => "100%".to_owned(),
    }
}

fn show_nodes(output: &mut Output<'_>, report: &Report) {
    output.line(&format!("nodestats {} {:.3}", report.nodes, report.elapsed.as_secs_f64()));
}

fn show_progress(output: &mut Output<'_>, report: &Report) {
    if let Some(best) = report.best() {
        output.line(&format!("status Thinking at depth {}", depth_text(best)));
        show_nodes(output, report);
    }
}

fn show_hints(output: &mut Output<'_>, move_format: MoveFormat, report: &Report) {
    for line in &report.lines {
        let pv = move_format.format_all(&line.moves, "");
        output.line(&format!("search {pv} {:.2} 0 {}", discs(line.score), depth_text(line)));
    }
    show_progress(output, report);
}

fn hint(call: &mut Call<'_, '_>, count: usize) -> Result<(), Failure> {
    let (move_format, moves) = (call.move_format(), call.session.game().legal_moves().len());
    let booked = call.session.book_hints(true)?;
    for line in &booked {
        let pv = move_format.format_all(&line.moves, "");
        call.output.line(&format!("book {pv} {:.2} 0 {}", discs(line.score), depth_text(line)));
    }
    if moves > 0 {
        let show = |output: &mut Output<'_>, report: &Report| show_hints(output, move_format, report);
        let (target, stop) = (call.depth_target(call.session.position()), &call.interrupts.ping);
        let report = call.search(target, stop, show, |session, hooks| session.analyze(count.min(moves), hooks))?;
        show_hints(call.output, move_format, &report);
    }
    call.output.line("status");
    Ok(())
}

/// Scores each position of the game for Black. It works back from the end, so that each search finds the later
/// positions in the transposition table.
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

/// The limits of a search for each position of a game.
fn review_limits(session: &Session) -> Limits {
    let limits = session.options().limits();
    Limits { time: limits.time.map(|time| TimeBudget::fixed(time.maximum.min(REVIEW_TIME))), ..limits }
}

fn score_for_black(call: &mut Call<'_, '_>, position: &Position) -> Result<Score, Failure> {
    if let Some(lead) = position.outcome().and(position.disc_lead(Colour::Black)) {
        return Ok(Score::Centidiscs(100 * lead));
    }
    let search = |session: &mut Session, hooks: SearchHooks<'_>| {
        session.search(position, Goal::Analyze(1), review_limits(session), hooks)
    };
    let score = call.search(call.depth_target(position), &call.interrupts.ping, |_, _| {}, search)?.lines[0].score;
    Ok(if position.side() == Colour::Black { score } else { Score::Centidiscs(-score.centidiscs()) })
}
