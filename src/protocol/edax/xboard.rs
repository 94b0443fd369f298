//! XBoard's protocol for Reversi, as Edax speaks it and othelloTk uses it. No line of it is empty,
//! since othelloTk takes one for the end of the output.

use std::time::Duration;

use super::{SIZE, restart, text};
use crate::base::{Colour, Move, Outcome};
use crate::game::Game;
use crate::protocol::call::{self, Call};
use crate::protocol::clock_face;
use crate::protocol::failure::{Failure, echo};
use crate::protocol::output::Output;
use crate::record;
use crate::search::Report;
use crate::session::{Options, Overtime, TimeControl};

/// XBoard's first player is White, so its new game has the colours exchanged.
const NEW_GAME: &str = "8/8/8/3Pp3/3pP3/8/8/8 w - - 0 1";
const FEATURES: &str = "setboard=1 usermove=1 playother=1 ping=1 draw=0 sigint=0 sigterm=0 analyze=0 colors=0 \
    memory=1 smp=1 variants=\"reversi\"";
/// The commands that need neither a reply nor a change.
const IDLE: &str = "xboard accepted rejected random ? draw name rating ics computer otim hint bk .";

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
}

pub fn answer(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    let (argument, mover) = (call.request.verbatim_from(0).trim(), call.session.position().side());
    match call.request.name.as_str() {
        name if name.is_empty() || name.starts_with('#') || IDLE.split(' ').any(|idle| idle == name) => {}
        "protover" => call.output.line(&format!("feature {FEATURES} myname=\"{}\" done=1", call.hosts.edax.name)),
        "variant" if argument.eq_ignore_ascii_case("reversi") => {
            call.output.line(&format!("setup (P.....p.....) {}", record::write_fen(call.session.position())));
        }
        "variant" => return Err(Failure::new("unknown game", "the only variant is reversi")),
        "new" => {
            setboard(call, NEW_GAME)?;
            call.hosts.xboard.plays = Some(Colour::Black);
        }
        "setboard" => setboard(call, argument)?,
        "force" | "result" => call.hosts.xboard.plays = None,
        "playother" => call.hosts.xboard.plays = Some(mover.opponent()),
        "go" => {
            call.hosts.xboard.plays = Some(mover);
            reply(call)?;
        }
        "usermove" => play(call, argument)?,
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

pub fn refuse(output: &mut Output<'_>, failure: &Failure, line: &str) {
    output.line(&format!("Error ({failure}): {}", echo(line.trim())));
}

fn configure(call: &mut Call<'_, '_>, name: &str, argument: &str) -> Result<(), Failure> {
    let (option, value) = match name {
        "st" => ("move-time", argument),
        "sd" => ("level", argument),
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
    if call.session.game().turn() == call.hosts.xboard.plays {
        return reply(call);
    }
    announce_end(call);
    Ok(())
}

fn reply(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    let position = *call.session.position();
    if position.outcome().is_none() {
        let Xboard { post, moves_in_period, .. } = call.hosts.xboard;
        if let Some(left) = call.hosts.xboard.time_left.take() {
            let made = call.session.game().history().len() as u32 / 2;
            let to_go = made.checked_rem(moves_in_period).map_or(0, |made| moves_in_period - made);
            // Under `st`, the clock holds the time for this one move.
            let is_fixed = call.session.options().movetime.is_some_and(|time| !time.is_zero());
            call.session.set_time_left(position.side(), left, if is_fixed { 1 } else { to_go });
        }
        let show = |output: &mut Output<'_>, report: &Report| {
            if let Some(best) = report.best().filter(|_| post) {
                let line: Vec<_> = text::line_names(&best.moves, position.side(), Colour::White).collect();
                let (score, centiseconds) = (best.score.centidiscs(), report.elapsed.as_millis() / 10);
                output.line(&format!("{} {score} {centiseconds} {} {}", best.depth, report.nodes, line.join(" ")));
            }
        };
        let (reach, stop) = (call.reach(&position), &call.interrupts.stop);
        let moves = call.search(reach, stop, show, |session, control| session.generate(None, 1, control))?;
        let name = if moves[0] == Move::Pass { "@@@@".to_owned() } else { format!("P@{}", text::move_name(moves[0])) };
        call.output.line(&format!("move {name}"));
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
