//! XBoard's protocol for Reversi, as Edax speaks it and othelloTk uses it. No line of it is empty,
//! since othelloTk takes one for the end of the output.

mod analysis;

use std::num::NonZero;
use std::time::Duration;

use super::{Reach, SIZE, restart, settings, text};
use crate::base::{Colour, Move, Outcome};
use crate::engine::Goal;
use crate::game::Game;
use crate::protocol::call::{self, Call};
use crate::protocol::clock_face;
use crate::protocol::failure::{Failure, echo};
use crate::protocol::output::Output;
use crate::record;
use crate::search::{Limits, Line, Report};
use crate::session::{Control, Options, Overtime, Session, TimeControl};
use analysis::Analysis;

/// XBoard's first player is White, so its new game has the colours exchanged.
const NEW_GAME: &str = "8/8/8/3Pp3/3pP3/8/8/8 w - - 0 1";
const FEATURES: &str = "setboard=1 usermove=1 playother=1 ping=1 draw=0 sigint=0 sigterm=0 analyze=1 colors=0 \
    nps=1 memory=1 smp=1 variants=\"reversi\"";
/// The commands that need neither a reply nor a change.
const IDLE: &str = "xboard accepted rejected random ? draw name rating ics computer otim";
/// A hint must come at once.
const HINT_DEPTH: u32 = 8;

#[derive(Debug, Default)]
pub struct Xboard {
    /// The side that the engine plays unasked, or none in force mode.
    plays: Option<Colour>,
    /// Whether to show the thinking.
    post: bool,
    /// The moves in each period of the clock, or 0 if it is for the whole game.
    moves_in_period: u32,
    /// What `time` has said of the engine's clock since its last move.
    time_left: Option<Duration>,
    /// The level that `sd` has set for this game.
    level: Option<u32>,
    /// Whether the GUI knows no rules, and needs the board after its moves.
    is_alien: bool,
    /// `Some` in analyze mode.
    analysis: Option<Analysis>,
}

pub fn answer(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    let (argument, mover) = (call.request.verbatim_from(0).trim(), call.session.position().side());
    match call.request.name.as_str() {
        name if name.is_empty() || name.starts_with('#') || IDLE.split(' ').any(|idle| idle == name) => {}
        "protover" => call.output.line(&format!("feature {FEATURES} myname=\"{}\" done=1", call.hosts.edax.name)),
        "variant" => {
            call.hosts.xboard.is_alien = match argument.to_ascii_lowercase().as_str() {
                "reversi" => false,
                "alien" => true,
                _ => return Err(Failure::new("unknown game", "the variants are reversi and alien")),
            };
            send_board(call);
        }
        "new" => {
            setboard(call, NEW_GAME)?;
            (call.hosts.xboard.plays, call.hosts.xboard.level) = (Some(Colour::Black), None);
            if call.hosts.xboard.is_alien {
                send_board(call);
            }
        }
        "setboard" => setboard(call, argument)?,
        "force" | "result" => call.hosts.xboard.plays = None,
        "playother" => call.hosts.xboard.plays = Some(mover.opponent()),
        "go" => {
            (call.hosts.xboard.plays, call.hosts.xboard.analysis) = (Some(mover), None);
            reply(call)?;
        }
        "usermove" => play(call, argument)?,
        "analyze" => call.hosts.xboard.analysis = Some(Analysis::new(*call.session.position())),
        "exit" => (call.hosts.xboard.plays, call.hosts.xboard.analysis) = (None, None),
        "." => call.hosts.xboard.analysis.iter().for_each(|analysis| call.output.line(&analysis.status())),
        "hint" => hint(call)?,
        "bk" => list_book(call),
        "sd" => call.hosts.xboard.level = Some(settings::parse_level(argument)?),
        "nps" => call.session.set_node_rate(NonZero::new(call::decimal(argument)?.ceil() as u32)),
        "undo" => take_back(call, 1),
        "remove" => take_back(call, 2),
        "ping" => call.output.line(format!("pong {argument}").trim_end()),
        name @ ("post" | "nopost") => call.hosts.xboard.post = name == "post",
        "quit" => call.quit = true,
        name if text::parse_move(name).is_ok() => play(call, name)?,
        name => configure(call, name, argument)?,
    }
    Ok(())
}

/// What follows each line, whether it was refused or not.
pub fn follow_up(call: &mut Call<'_, '_>) {
    if let Err(failure) = analysis::resume(call) {
        refuse(call.output, &failure, "analyze");
    }
}

pub fn refuse(output: &mut Output<'_>, failure: &Failure, line: &str) {
    output.line(&format!("Error ({failure}): {}", echo(line.trim())));
}

fn configure(call: &mut Call<'_, '_>, name: &str, argument: &str) -> Result<(), Failure> {
    let (option, value) = match name {
        "st" => ("move-time", argument),
        "cores" => ("n-tasks", argument),
        "hard" => ("ponder", "on"),
        "easy" => ("ponder", "off"),
        "level" => return set_clock(call),
        "memory" => {
            let mut options = call.session.options();
            options.settings.hash_mib = crate::session::options::parse_hash(argument).map_err(Failure::syntax)?;
            return Ok(call.session.set_options(options)?);
        }
        "time" => {
            let centiseconds = call::decimal(argument)?.clamp(0.0, 1e11);
            call.hosts.xboard.time_left = Some(Duration::from_secs_f64(centiseconds / 100.0));
            return Ok(());
        }
        _ => return Err(Failure::unknown_command(name)),
    };
    call.hosts.edax.set(call.session, option, value).map(drop)
}

/// `level MOVES MINUTES[:SECONDS] INCREMENT`
fn set_clock(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    let usage = || Failure::syntax("expected level MOVES MINUTES[:SECONDS] INCREMENT");
    let [moves, base, increment] = call.words() else { return Err(usage()) };
    let base = if base.contains(':') { clock_face::parse(base) } else { clock_face::parse(&format!("{base}:0")) };
    let (time, increment) = base.zip(clock_face::parse(increment)).ok_or_else(usage)?;
    let moves = call::number(moves, 0..=1000)?;
    call.session.set_options(Options { movetime: Some(Duration::ZERO), increment, ..call.session.options() })?;
    let overtime = (moves > 0).then_some(Overtime { period: time, moves });
    call.session.set_time_control(Some(TimeControl { main: if moves > 0 { Duration::ZERO } else { time }, overtime }));
    call.hosts.edax.game_time = (moves == 0).then_some(time);
    call.hosts.xboard.moves_in_period = moves;
    Ok(())
}

fn setboard(call: &mut Call<'_, '_>, fen: &str) -> Result<(), Failure> {
    let position = record::read_fen(fen).filter(|position| position.size() == SIZE);
    let position = position.ok_or_else(|| Failure::new("illegal position", "expected the FEN of an 8x8 board"))?;
    restart(call, Game::from_position(position));
    announce_end(call);
    Ok(())
}

fn send_board(call: &mut Call<'_, '_>) {
    call.output.line(&format!("setup (P.....p.....) {}", record::write_fen(call.session.position())));
}

fn move_name(played: Move) -> String {
    if played == Move::Pass { "@@@@".to_owned() } else { format!("P@{}", text::move_name(played)) }
}

fn reach(call: &Call<'_, '_>) -> Option<Reach> {
    let position = call.session.position();
    let level = call.hosts.xboard.level.map(|level| Reach::of_level(level, position.empties() as u32));
    level.or_else(|| call.reach(position))
}

fn hint(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    let position = *call.session.position();
    if position.outcome().is_some() {
        return Ok(());
    }
    let analysed = call.hosts.xboard.analysis.as_ref().and_then(Analysis::best_move);
    let limits = Limits { depth: Some(HINT_DEPTH), ..call.session.options().limits() };
    let search = |session: &mut Session, control: Control<'_>| session.search(&position, Goal::Choose, limits, control);
    let best = analysed.map_or_else(|| call.think(search).map(|report| report.lines[0].moves[0]), Ok)?;
    call.output.line(&format!("Hint:{}", move_name(best)));
    Ok(())
}

fn list_book(call: &mut Call<'_, '_>) {
    let entry = |line: &Line| format!("{}:{}", move_name(line.moves[0]), line.score.centidiscs());
    let entries: Vec<String> = call.session.book().iter().map(entry).collect();
    if !entries.is_empty() {
        call.output.line(&format!("\tBook:  {}", entries.join("  ")));
    }
}

fn take_back(call: &mut Call<'_, '_>, plies: usize) {
    for _ in 0..plies {
        call.session.undo();
    }
}

fn play(call: &mut Call<'_, '_>, written: &str) -> Result<(), Failure> {
    let mut game = call.session.game().clone();
    match text::play(&mut game, written) {
        Ok(_) => call.session.set_game(game),
        Err(_) if game.outcome().is_some() && text::parse_move(written) == Ok(Move::Pass) => return Ok(()),
        Err(failure) => {
            call.output.note(&failure);
            call.output.line(&format!("Illegal move: {}", echo(written)));
            return Ok(());
        }
    }
    if call.hosts.xboard.is_alien {
        send_board(call);
    }
    if call.session.game().turn() == call.hosts.xboard.plays && call.hosts.xboard.analysis.is_none() {
        return reply(call);
    }
    announce_end(call);
    Ok(())
}

fn reply(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    let position = *call.session.position();
    if position.outcome().is_none() {
        let Xboard { post, moves_in_period, level, .. } = call.hosts.xboard;
        if let Some(left) = call.hosts.xboard.time_left.take() {
            let made = call.session.game().history().len() as u32 / 2;
            let to_go = made.checked_rem(moves_in_period).map_or(0, |made| moves_in_period - made);
            // Under `st`, the clock holds the time for this one move.
            let is_fixed = call.session.options().movetime.is_some_and(|time| !time.is_zero());
            call.session.set_time_left(position.side(), left, if is_fixed { 1 } else { to_go });
        }
        let node_time = call.session.node_time();
        let show = |output: &mut Output<'_>, report: &Report| {
            if let Some(best) = report.best().filter(|_| post) {
                let elapsed = node_time.as_ref().map_or(report.elapsed, |time_of| time_of(report.nodes));
                output.line(&analysis::thinking(&position, best, elapsed, report.nodes));
            }
        };
        let (reach, stop, options) = (reach(call), &call.interrupts.stop, call.session.options());
        // A level takes the place of the default `movetime`.
        let movetime = options.movetime.or(level.map(|_| Duration::ZERO));
        let moves = call.with_options(Options { movetime, ..options }, |call| {
            call.search(reach, stop, show, |session, control| session.generate(None, 1, control))
        })?;
        call.output.line(&format!("move {}", move_name(moves[0])));
    }
    announce_end(call);
    Ok(())
}

fn announce_end(call: &mut Call<'_, '_>) {
    let position = call.session.position();
    let [black, white] = Colour::BOTH.map(|colour| position.count(colour));
    call.output.line(&match position.outcome() {
        None => return,
        Some(Outcome::Win(Colour::White)) => format!("1-0 {{White wins {white}-{black}}}"),
        Some(Outcome::Win(Colour::Black)) => format!("0-1 {{Black wins {black}-{white}}}"),
        Some(Outcome::Draw) => format!("1/2-1/2 {{Draw {white}-{black}}}"),
    });
}
