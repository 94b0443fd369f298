//! XBoard's protocol for Reversi, as Edax speaks it and the GUI othelloTk uses it. It never sends an empty line, which
//! othelloTk would take for the end of the output.

mod analysis;

use std::num::NonZero;
use std::time::Duration;

use super::edax_common::notation::{self, SIZE};
use super::edax_common::settings::{self, EdaxSettings};
use super::handler::{DialectSpec, Handler};
use super::time_format;
use crate::base::{Colour, GameKind, Move, Outcome};
use crate::engine::{Goal, Overtime, TimeControl};
use crate::game::Game;
use crate::protocol::call::{self, Call};
use crate::protocol::failure::{Failure, echo};
use crate::protocol::interrupts::{Interrupt, Lookahead};
use crate::protocol::level::DepthTarget;
use crate::protocol::output::Output;
use crate::protocol::parse::{self, Request};
use crate::record;
use crate::search::{Limits, Line, Report};
use crate::session::{Options, SearchHooks, Session};
use analysis::BackgroundAnalysis;

pub const SPEC: DialectSpec = DialectSpec {
    game: Some(GameKind::Reversi),
    size: Some(SIZE),
    ..DialectSpec::new("xboard", |options| Box::new(Xboard::new(&options.edax)))
};

/// The start position as FEN. White moves first in XBoard, so the colours are the reverse of the usual ones.
const NEW_GAME: &str = "8/8/8/3Pp3/3pP3/8/8/8 w - - 0 1";
const FEATURES: &str = "setboard=1 usermove=1 playother=1 ping=1 draw=0 sigint=0 sigterm=0 analyze=1 colors=0 \
    nps=1 memory=1 smp=1 variants=\"reversi\"";
/// The commands that need neither a reply nor a change.
const IGNORED: &str = "xboard accepted rejected random ? draw name rating ics computer otim";
/// The depth of the search for `hint`, which must answer at once.
const HINT_DEPTH: u32 = 8;

#[derive(Default)]
pub struct Xboard {
    settings: EdaxSettings,
    /// The side that the engine plays unasked, or none in force mode.
    plays: Option<Colour>,
    /// Whether to send thinking output.
    post: bool,
    /// The moves in each period of the clock, or 0 if the clock is for the whole game.
    moves_in_period: u32,
    /// The time on the engine's clock, if a `time` command has come since the engine's last move.
    time_left: Option<Duration>,
    /// The Edax level that `sd` has set for this game. It overrides the one in `settings`.
    sd_level: Option<u32>,
    /// Whether the variant is `alien`, in which the GUI knows no rules and needs the board after its moves.
    is_alien: bool,
    /// `Some` in analyze mode.
    analysis: Option<BackgroundAnalysis>,
}

impl Handler for Xboard {
    fn lookahead(&self) -> Lookahead {
        Box::new(|line| (Interrupt::stop_if(matches!(line.trim(), "?" | "quit")), None))
    }

    fn accepts_any_encoding(&self) -> bool {
        true
    }

    fn parse<'a>(&self, line: &'a str) -> Option<Request<'a>> {
        Some(parse::plain(line))
    }

    fn answer(&mut self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        let (argument, mover) = (call.request.verbatim_from(0).trim(), call.session.position().side());
        match call.request.name.as_str() {
            name if name.is_empty() || name.starts_with('#') || IGNORED.split(' ').any(|ignored| ignored == name) => {}
            "protover" => call.output.line(&format!("feature {FEATURES} myname=\"{}\" done=1", self.settings.name)),
            "variant" => {
                self.is_alien = match argument.to_ascii_lowercase().as_str() {
                    "reversi" => false,
                    "alien" => true,
                    _ => return Err(Failure::new("unknown game", "the variants are reversi and alien")),
                };
                send_board(call);
            }
            "new" => {
                self.setboard(call, NEW_GAME)?;
                (self.plays, self.sd_level) = (Some(Colour::Black), None);
                if self.is_alien {
                    send_board(call);
                }
            }
            "setboard" => self.setboard(call, argument)?,
            "force" | "result" => self.plays = None,
            "playother" => self.plays = Some(mover.opponent()),
            "go" => {
                (self.plays, self.analysis) = (Some(mover), None);
                self.reply(call)?;
            }
            "usermove" => self.play(call, argument)?,
            "analyze" => self.analysis = Some(BackgroundAnalysis::new(*call.session.position())),
            "exit" => (self.plays, self.analysis) = (None, None),
            "." => self.analysis.iter().for_each(|analysis| call.output.line(&analysis.status())),
            "hint" => self.hint(call)?,
            "bk" => list_book(call),
            "sd" => self.sd_level = Some(settings::parse_level(argument)?),
            "nps" => call.session.set_node_rate(NonZero::new(call::decimal(argument)?.ceil() as u32)),
            "undo" => take_back(call, 1),
            "remove" => take_back(call, 2),
            "ping" => call.output.line(format!("pong {argument}").trim_end()),
            name @ ("post" | "nopost") => self.post = name == "post",
            "quit" => call.quit = true,
            name if notation::parse_move(name).is_ok() => self.play(call, name)?,
            name => self.configure(call, name, argument)?,
        }
        Ok(())
    }

    fn refuse(&mut self, call: &mut Call<'_, '_>, failure: &Failure) {
        send_error(call.output, failure, call.request.line);
    }

    /// In analyze mode, searches until the next line of input.
    fn after_line(&mut self, call: &mut Call<'_, '_>) {
        let target = self.depth_target(call);
        if let Some(Err(failure)) = self.analysis.as_mut().map(|analysis| analysis.resume(call, target)) {
            send_error(call.output, &failure, "analyze");
        }
    }
}

impl Xboard {
    pub fn new(settings: &EdaxSettings) -> Xboard {
        Xboard { settings: settings.clone(), ..Xboard::default() }
    }

    fn configure(&mut self, call: &mut Call<'_, '_>, name: &str, argument: &str) -> Result<(), Failure> {
        let (option, value) = match name {
            "st" => ("move-time", argument),
            "cores" => ("n-tasks", argument),
            "hard" => ("ponder", "on"),
            "easy" => ("ponder", "off"),
            "level" => return self.set_clock(call),
            "memory" => {
                let mut options = call.session.options();
                options.settings.hash_mib = crate::session::options::parse_hash(argument).map_err(Failure::syntax)?;
                return Ok(call.session.set_options(options)?);
            }
            "time" => {
                let centiseconds = call::decimal(argument)?.clamp(0.0, 1e11);
                self.time_left = Some(Duration::from_secs_f64(centiseconds / 100.0));
                return Ok(());
            }
            _ => return Err(Failure::unknown_command(name)),
        };
        self.settings.set(call.session, option, value).map(drop)
    }

    /// Runs `level MOVES MINUTES[:SECONDS] INCREMENT`.
    fn set_clock(&mut self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        let usage = || Failure::syntax("expected level MOVES MINUTES[:SECONDS] INCREMENT");
        let [moves, base, increment] = call.words() else { return Err(usage()) };
        let base = if base.contains(':') { time_format::parse(base) } else { time_format::parse(&format!("{base}:0")) };
        let (time, increment) = base.zip(time_format::parse(increment)).ok_or_else(usage)?;
        let moves = call::number(moves, 0..=1000)?;
        call.session.set_options(Options { movetime: Some(Duration::ZERO), increment, ..call.session.options() })?;
        let overtime = (moves > 0).then_some(Overtime { period: time, moves });
        call.session
            .set_time_control(Some(TimeControl { main: if moves > 0 { Duration::ZERO } else { time }, overtime }));
        self.settings.game_time = (moves == 0).then_some(time);
        self.moves_in_period = moves;
        Ok(())
    }

    fn setboard(&self, call: &mut Call<'_, '_>, fen: &str) -> Result<(), Failure> {
        let position = record::read_fen(fen).filter(|position| position.size() == SIZE);
        let position = position.ok_or_else(|| Failure::new("illegal position", "expected the FEN of an 8x8 board"))?;
        self.settings.start_game(call.session, Game::from_position(position));
        send_result(call);
        Ok(())
    }

    fn depth_target(&self, call: &Call<'_, '_>) -> Option<DepthTarget> {
        let position = call.session.position();
        let level = self.sd_level.map(|level| DepthTarget::of_level(level, position.empties() as u32));
        level.or_else(|| self.settings.level.target(position, call.session.options().depth))
    }

    fn hint(&self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        let position = *call.session.position();
        if position.outcome().is_some() {
            return Ok(());
        }
        let analysed = self.analysis.as_ref().and_then(BackgroundAnalysis::best_move);
        let limits = Limits { depth: Some(HINT_DEPTH), ..call.session.options().limits() };
        let search =
            |session: &mut Session, hooks: SearchHooks<'_>| session.search(&position, Goal::Choose, limits, hooks);
        call.level = self.settings.level;
        let best = analysed.map_or_else(|| call.think(search).map(|report| report.lines[0].moves[0]), Ok)?;
        call.output.line(&format!("Hint:{}", move_name(best)));
        Ok(())
    }

    fn play(&mut self, call: &mut Call<'_, '_>, written: &str) -> Result<(), Failure> {
        let mut game = call.session.game().clone();
        match notation::play(&mut game, written) {
            Ok(_) => call.session.set_game(game),
            Err(_) if game.outcome().is_some() && notation::parse_move(written) == Ok(Move::Pass) => return Ok(()),
            Err(failure) => {
                call.output.log_failure(&failure);
                call.output.line(&format!("Illegal move: {}", echo(written)));
                return Ok(());
            }
        }
        if self.is_alien {
            send_board(call);
        }
        if call.session.game().turn() == self.plays && self.analysis.is_none() {
            return self.reply(call);
        }
        send_result(call);
        Ok(())
    }

    fn reply(&mut self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        let position = *call.session.position();
        if position.outcome().is_none() {
            let Xboard { post, moves_in_period, sd_level, .. } = *self;
            if let Some(left) = self.time_left.take() {
                let made = call.session.game().history().len() as u32 / 2;
                let to_go = made.checked_rem(moves_in_period).map_or(0, |made| moves_in_period - made);
                // If `st` has set a fixed time per move, `time` gives the time for this one move.
                let is_fixed = call.session.options().movetime.is_some_and(|time| !time.is_zero());
                call.session.set_time_left(position.side(), left, if is_fixed { 1 } else { to_go });
            }
            let node_time = call.session.node_time();
            let show = |output: &mut Output<'_>, report: &Report| {
                if let Some(best) = report.best().filter(|_| post) {
                    let elapsed = node_time.as_ref().map_or(report.elapsed, |time_of| time_of(report.nodes));
                    output.line(&analysis::thinking_line(&position, best, elapsed, report.nodes));
                }
            };
            let (target, stop, options) = (self.depth_target(call), &call.interrupts.stop, call.session.options());
            // If `sd` has set a level and `movetime` is unset, switch off the default `movetime` (zero is no limit).
            let movetime = options.movetime.or(sd_level.map(|_| Duration::ZERO));
            let moves = call.with_options(Options { movetime, ..options }, |call| {
                call.search(target, stop, show, |session, hooks| session.generate(None, 1, hooks))
            })?;
            call.output.line(&format!("move {}", move_name(moves[0])));
        }
        send_result(call);
        Ok(())
    }
}

fn send_error(output: &mut Output<'_>, failure: &Failure, line: &str) {
    output.line(&format!("Error ({failure}): {}", echo(line.trim())));
}

fn send_board(call: &mut Call<'_, '_>) {
    call.output.line(&format!("setup (P.....p.....) {}", record::write_fen(call.session.position())));
}

fn move_name(played: Move) -> String {
    if played == Move::Pass { "@@@@".to_owned() } else { format!("P@{}", notation::move_name(played)) }
}

fn list_book(call: &mut Call<'_, '_>) {
    let entry = |line: &Line| format!("{}:{}", move_name(line.moves[0]), line.score.centidiscs());
    let entries: Vec<String> = call.session.book().unwrap_or_default().iter().map(entry).collect();
    if !entries.is_empty() {
        call.output.line(&format!("\tBook:  {}", entries.join("  ")));
    }
}

fn take_back(call: &mut Call<'_, '_>, plies: usize) {
    for _ in 0..plies {
        call.session.undo();
    }
}

fn send_result(call: &mut Call<'_, '_>) {
    let position = call.session.position();
    let [black, white] = Colour::BOTH.map(|colour| position.count(colour));
    call.output.line(&match position.outcome() {
        None => return,
        Some(Outcome::Win(Colour::White)) => format!("1-0 {{White wins {white}-{black}}}"),
        Some(Outcome::Win(Colour::Black)) => format!("0-1 {{Black wins {black}-{white}}}"),
        Some(Outcome::Draw) => format!("1/2-1/2 {{Draw {white}-{black}}}"),
    });
}
