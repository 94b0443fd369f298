//! Edax's console, as far as scripts use it.

mod analysis;
mod files;
mod moves;
mod search;

use std::time::Duration;

use super::settings::{self, Setting};
use super::{SIZE, picture, restart, text, warn};
use crate::analysis::opening_name;
use crate::base::{GameKind, Move};
use crate::game::{Game, Position};
use crate::protocol::call::{self, Call};
use crate::protocol::client::Aside;
use crate::protocol::failure::{Failure, echo};

const GAME_OVER: &str = "\n*** Game Over ***";
const NO_POSITION: &str = "\n*** No Position ***";
const HELP: &str = "\
init, new            Start the usual game, or this one again
setboard CELLS SIDE  Start from 64 of X, O or -
MOVE, play MOVES     Play one move, or several, or an opening by its name
force MOVES          Make the engine follow these moves, or this opening, from the start
opening              Name the opening
rotate [ANGLE]       Turn the game; also hmirror, vmirror and symetry N
undo, redo           Step back or forward
go                   Let the engine move
hint [N]             Score the best N moves
analyze [N]          Judge the last N moves
stop                 End the search, and go back to mode 3
mode N               The engine plays 0 White, 1 Black, 2 both, 3 neither
load FILE, save FILE Read or write a game
solve FILE           Solve a file of problems
book on|off          Whether to play from the book
OPTION VALUE         Any flag, such as: level 12, move-time 5, n-tasks 2, verbose 0
version, help, quit";

#[derive(Debug, Default)]
pub struct Console {
    /// The moves that `redo` plays, last first.
    undone: Vec<Move>,
    /// How long the engine has thought for each side.
    spent: [Duration; 2],
    /// The moves of `force`, each with the position that it is played in.
    forced: Vec<(Position, Move)>,
    missed: Option<Missed>,
}

/// What was refused of the position that the script means. Warnings go to stderr, which few scripts
/// read, so one would take a move in the old position for its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Missed {
    /// Those of a `play`. Any later change of the game makes up for them.
    Moves,
    /// That of a `setboard` or a `load`. Only another board makes up for it.
    Board,
}

pub fn answer(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    let (name, whole) = settings::split(call.request.line);
    let argument = settings::without_comment(whole);
    match (name.as_str(), argument) {
        _ if name.is_empty() || name.starts_with('#') => {}
        ("i" | "init", _) => restart(call, Game::new(GameKind::Reversi, SIZE).map_err(Failure::syntax)?),
        ("setboard", _) => restart(call, Game::from_position(text::parse_marked_board(whole)?)),
        ("o" | "open" | "load", _) => files::load(call, files::file(call, whole)?)?,
        ("n" | "new", "") => change(call, start_again)?,
        ("play", line) => change(call, |call| moves::play_line(call, line))?,
        ("u" | "undo", _) => change(call, |call| step(call, moves::undo))?,
        ("r" | "redo", _) => change(call, |call| step(call, moves::redo))?,
        ("rotate", angle) => moves::rotate(call, angle)?,
        ("hmirror", _) => moves::turn(call, 1)?,
        ("vmirror", _) => moves::turn(call, 2)?,
        ("symetry", "") => moves::turn(call, 1)?,
        ("symetry", number) => moves::turn(call, call::number(number, 0..=7)? as u8)?,
        ("force", line) => moves::force(call, line)?,
        ("go", _) => consult(call, go)?,
        ("hint", count) => consult(call, |call| search::hint(call, how_many(count, 1)?.max(1)))?,
        ("a" | "analyze" | "analyse", count) => {
            consult(call, |call| analysis::analyze(call, how_many(count, i64::MAX)?))?
        }
        ("opening", _) => consult(call, name_opening)?,
        ("s" | "save", _) => consult(call, |call| files::save(call, files::file(call, whole)?))?,
        ("stop", _) => call.hosts.edax.plays = [false; 2],
        ("solve", _) => files::solve(call, files::file(call, whole)?)?,
        ("b" | "book", "on" | "off") => set(call, "book-usage", argument)?,
        ("b" | "book", _) => warn(call, "of the book's commands, flipsix has only on and off"),
        ("v" | "version", _) => call.output.aside(Aside::Warning(VERSION)),
        ("?" | "help", _) => call.output.line(HELP),
        ("q" | "quit" | "exit", _) => call.quit = true,
        _ if text::parse_move(&name).is_ok() => change(call, |call| moves::play_one(call, &name))?,
        _ => set(call, &name, whole)?,
    }
    Ok(())
}

/// Runs a command that changes the game, if its board is the one that the script means.
fn change(call: &mut Call<'_, '_>, work: impl FnOnce(&mut Call<'_, '_>) -> Result<(), Failure>) -> Result<(), Failure> {
    if call.hosts.console.missed == Some(Missed::Board) {
        return Err(Missed::Board.into());
    }
    work(call).map(|()| call.hosts.console.missed = None)
}

/// Runs a command that answers for the position, if that is the one that the script means. If not, a
/// script that waits for a line on stdout gets one.
fn consult(
    call: &mut Call<'_, '_>,
    work: impl FnOnce(&mut Call<'_, '_>) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let Some(missed) = call.hosts.console.missed else { return work(call) };
    call.output.line(NO_POSITION);
    Err(missed.into())
}

impl From<Missed> for Failure {
    fn from(missed: Missed) -> Failure {
        let cause = match missed {
            Missed::Moves => "the last play was refused; play other moves, or set a board",
            Missed::Board => "the last board was refused; give another with setboard, init or load",
        };
        Failure::new("no position", cause)
    }
}

fn whole_number(text: &str, default: i64) -> Result<i64, Failure> {
    let number = if text.is_empty() { Some(default) } else { settings::leading_number(text).map(|(number, _)| number) };
    number.ok_or_else(|| Failure::syntax(format!("{} is not a whole number", echo(text))))
}

fn how_many(text: &str, default: i64) -> Result<usize, Failure> {
    Ok(usize::try_from(whole_number(text, default)?.max(0)).unwrap_or(usize::MAX))
}

fn start_again(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    let forced = std::mem::take(&mut call.hosts.console.forced);
    restart(call, Game::from_position(*call.session.game().start()));
    call.hosts.console.forced = forced;
    Ok(())
}

fn step(call: &mut Call<'_, '_>, ply: fn(&mut Call<'_, '_>)) -> Result<(), Failure> {
    (0..moves::plies_in_step(call)).for_each(|_| ply(call));
    Ok(())
}

fn go(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    if call.session.game().outcome().is_none() {
        return search::go(call);
    }
    call.output.line(GAME_OVER);
    Ok(())
}

fn name_opening(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    call.output.line(&opening_name(call.session.game()).unwrap_or("?").to_lowercase());
    Ok(())
}

pub const VERSION: &str = concat!(env!("CARGO_PKG_NAME"), " version ", env!("CARGO_PKG_VERSION"), ", in place of Edax");

/// Makes the moves that the mode asks for, then prompts for a command.
pub fn prompt(call: &mut Call<'_, '_>) {
    loop {
        let (game, settings) = (call.session.game(), &call.hosts.edax);
        if settings.verbosity > 0 {
            let end = if game.outcome().is_some() { format!("{GAME_OVER}\n") } else { String::new() };
            call.output.line(&format!("\n{}{end}", picture::game(game, call.hosts.console.spent)));
        }
        call.quit = game.outcome().is_some() && settings.auto_quit;
        let is_due =
            game.turn().is_some_and(|side| settings.plays[side.index()]) && call.hosts.console.missed.is_none();
        if !is_due || call.interrupts.stop.is_stopped() || call.output.is_broken() {
            break;
        }
        call.output.line("");
        if let Err(failure) = go(call) {
            warn(call, &failure.to_string());
            break;
        }
    }
    if !call.quit {
        call.output.write(">");
    }
}

pub fn refuse(call: &mut Call<'_, '_>, failure: &Failure) {
    // Here, so that a line which is refused before it is read counts too.
    let missed = match settings::split(call.request.line).0.as_str() {
        "setboard" | "o" | "open" | "load" => Some(Missed::Board),
        "play" => Some(Missed::Moves),
        _ => None,
    };
    call.hosts.console.missed = call.hosts.console.missed.max(missed);
    warn(call, &failure.to_string());
}

fn set(call: &mut Call<'_, '_>, name: &str, value: &str) -> Result<(), Failure> {
    match call.hosts.edax.set(call.session, name, value)? {
        Setting::Taken if matches!(name, "t" | "game-time") => call.hosts.console.spent = Default::default(),
        Setting::Taken => {}
        Setting::Warning(warning) => warn(call, &warning),
        Setting::Unknown => return Err(Failure::unknown_command(name)),
    }
    Ok(())
}
