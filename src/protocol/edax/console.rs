//! Edax's console, as far as scripts use it.

use std::path::Path;
use std::time::Duration;

use super::problems::Problems;
use super::settings::{self, Setting};
use super::table::{HEADER, RULE, Table};
use super::{SIZE, picture, restart, text, warn};
use crate::base::{GameKind, Move};
use crate::engine::Goal;
use crate::game::Game;
use crate::protocol::call::{self, Call};
use crate::protocol::client::Aside;
use crate::protocol::failure::{Failure, echo};
use crate::record;
use crate::search::{Limits, TimeBudget};
use crate::system::files;

const GAME_OVER: &str = "\n*** Game Over ***";
const HELP: &str = "\
init, new            Start the usual game, or this one again
setboard CELLS SIDE  Start from 64 of X, O or -
MOVE, play MOVES     Play one move, or several
undo, redo           Step back or forward
go                   Let the engine move
hint [N]             Score the best N moves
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
}

pub fn answer(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    let (name, argument) = settings::split(call.request.line);
    match (name.as_str(), argument) {
        _ if name.is_empty() || name.starts_with('#') => {}
        ("i" | "init", _) => restart(call, Game::new(GameKind::Reversi, SIZE).map_err(Failure::syntax)?),
        ("n" | "new", "") => restart(call, Game::from_position(*call.session.game().start())),
        ("setboard", board) => restart(call, Game::from_position(text::parse_board(board)?.0)),
        ("play", moves) => play_line(call, moves)?,
        ("u" | "undo", _) => (0..plies_in_step(call)).for_each(|_| undo(call)),
        ("r" | "redo", _) => (0..plies_in_step(call)).for_each(|_| redo(call)),
        ("go", _) if call.session.game().outcome().is_some() => call.output.line(GAME_OVER),
        ("go", _) => go(call)?,
        ("hint", "") => hint(call, 1)?,
        ("hint", count) => hint(call, call::number(count, 1..=u32::MAX)? as usize)?,
        ("stop", _) => call.hosts.edax.plays = [false; 2],
        ("o" | "open" | "load", path) => load(call, file(call, path)?)?,
        ("s" | "save", path) => save(call, file(call, path)?)?,
        ("solve", path) => solve(call, file(call, path)?)?,
        ("b" | "book", "on" | "off") => set(call, "book-usage", argument)?,
        ("b" | "book", _) => warn(call, "of the book's commands, flipsix has only on and off"),
        ("v" | "version", _) => call.output.aside(Aside::Warning(VERSION)),
        ("?" | "help", _) => call.output.line(HELP),
        ("q" | "quit" | "exit", _) => call.quit = true,
        _ if text::parse_move(&name).is_ok() => play_one(call, &name)?,
        _ => set(call, &name, argument)?,
    }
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
        let is_due = game.turn().is_some_and(|side| settings.plays[side.index()]);
        if !is_due || call.interrupts.stop.is_stopped() || call.output.is_broken() {
            break;
        }
        call.output.line("");
        if let Err(failure) = go(call) {
            refuse(call, &failure);
            break;
        }
    }
    if !call.quit {
        call.output.write(">");
    }
}

pub fn refuse(call: &mut Call<'_, '_>, failure: &Failure) {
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

/// Plays the moves that `game` has beyond the session's.
fn catch_up(call: &mut Call<'_, '_>, game: &Game) -> Result<(), Failure> {
    let moves: Vec<Move> = game.moves().skip(call.session.game().history().len()).collect();
    advance(call, &moves)
}

fn advance(call: &mut Call<'_, '_>, moves: &[Move]) -> Result<(), Failure> {
    call.hosts.console.undone.clear();
    call.session.play(None, moves).map_err(|refused| Failure::new("internal error", refused.reason))
}

fn play_one(call: &mut Call<'_, '_>, written: &str) -> Result<(), Failure> {
    let mut game = call.session.game().clone();
    let played = text::play(&mut game, written)?;
    catch_up(call, &game)?;
    call.output.line(&format!("\nYou play {}", text::move_name(played).to_uppercase()));
    Ok(())
}

/// A forced pass after the last move is played too, and scripts count on that.
fn play_line(call: &mut Call<'_, '_>, moves: &str) -> Result<(), Failure> {
    let mut game = call.session.game().clone();
    text::split_moves(moves).into_iter().try_for_each(|written| text::play(&mut game, written).map(drop))?;
    if game.position().must_pass() {
        text::play(&mut game, "pass")?;
    }
    catch_up(call, &game)
}

/// Against the engine, its move goes with the player's.
fn plies_in_step(call: &Call<'_, '_>) -> usize {
    let [black, white] = call.hosts.edax.plays;
    if black == white { 1 } else { 2 }
}

fn undo(call: &mut Call<'_, '_>) {
    call.hosts.console.undone.extend(call.session.game().moves().next_back());
    call.session.undo();
}

fn redo(call: &mut Call<'_, '_>) {
    if let Some(played) = call.hosts.console.undone.pop() {
        call.session.play(None, &[played]).ok();
    }
}

/// The header and the rules round the rows that `fill` prints, unless Edax is quiet.
fn framed<T>(call: &mut Call<'_, '_>, fill: impl FnOnce(&mut Call<'_, '_>, &Table) -> T) -> T {
    let table = Table::new(call);
    if table.settings.verbosity == 0 {
        return fill(call, &table);
    }
    call.output.line(&format!("{HEADER}\n{RULE}-"));
    let filled = fill(call, &table);
    call.output.line(&format!("{RULE}-"));
    filled
}

fn go(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    let mover = call.session.position().side();
    if let Some(time) = call.hosts.edax.game_time {
        call.session.set_time_left(mover, time.saturating_sub(call.hosts.console.spent[mover.index()]), 0);
    }
    let report = framed(call, |call, table| {
        let report = table.search(call, |session, control| session.choose(None, control))?;
        if table.settings.verbosity > 0 {
            table.print(call.output, &report);
        }
        Ok::<_, Failure>(report)
    })?;
    let played = report.lines[0].moves[0];
    advance(call, &[played])?;
    call.hosts.console.spent[mover.index()] += report.elapsed;
    call.output.line(&format!("\nEdax plays {}", text::move_name(played).to_uppercase()));
    Ok(())
}

fn hint(call: &mut Call<'_, '_>, count: usize) -> Result<(), Failure> {
    if call.session.game().outcome().is_some() {
        return Ok(());
    }
    framed(call, |call, table| {
        // On a clock, a hint takes about a move's share of it.
        let share = table.settings.game_time.map(|time| TimeBudget::fixed(time / 20));
        let report = table.search(call, |session, control| {
            let limits = session.options().limits();
            session.search(
                &table.position,
                Goal::Analyze(count),
                Limits { time: limits.time.or(share), ..limits },
                control,
            )
        })?;
        table.print(call.output, &report);
        Ok(())
    })
}

fn file<'a>(call: &Call<'_, '_>, path: &'a str) -> Result<&'a Path, Failure> {
    call.require_files()?;
    if path.is_empty() { Err(Failure::syntax("expected the name of a file")) } else { Ok(Path::new(path)) }
}

fn load(call: &mut Call<'_, '_>, path: &Path) -> Result<(), Failure> {
    let record = record::load(path, 1).map_err(|error| Failure::new("cannot load file", error))?;
    if (record.game.kind(), record.game.size()) != (GameKind::Reversi, SIZE) {
        return Err(Failure::new("cannot load file", "Edax plays only 8x8 Reversi"));
    }
    call.hosts.console = Console::default();
    call.session.open(record, usize::MAX);
    Ok(())
}

fn save(call: &mut Call<'_, '_>, path: &Path) -> Result<(), Failure> {
    let losses = record::save(path, &call.session.record()).map_err(|error| Failure::new("cannot save file", error))?;
    if !losses.is_empty() {
        warn(call, &losses.to_string());
    }
    Ok(())
}

fn solve(call: &mut Call<'_, '_>, path: &Path) -> Result<(), Failure> {
    let name = path.display().to_string();
    let failed = |cause: &dyn std::fmt::Display| Failure::new("cannot load file", format!("{}: {cause}", echo(&name)));
    // A pipe could block for ever.
    if path.exists() && !path.is_file() {
        return Err(failed(&"this is not a regular file"));
    }
    let (text, mut problems) = (files::read_text(path).map_err(|error| failed(&error))?, Problems::new(&name));
    problems.open(call);
    for line in text.lines() {
        if call.interrupts.stop.is_stopped() {
            break;
        }
        problems.take(call, Ok(line));
    }
    problems.close(call);
    Ok(())
}
