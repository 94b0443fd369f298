//! Edax's console, as far as scripts use it.

mod analysis;
mod book;
mod files;
mod moves;
mod search;

use std::path::PathBuf;
use std::time::Duration;

use super::cassio::Cassio;
use super::edax_common::diagram;
use super::edax_common::notation::{self, SIZE};
use super::edax_common::settings::{self, EdaxSettings, SetOutcome};
use super::gtp::Gtp;
use super::handler::{DialectSpec, Handler};
use super::nboard::Nboard;
use super::xboard::Xboard;
use crate::analysis::{BookFile, opening_name};
use crate::base::{GameKind, Move};
use crate::game::{Game, Position};
use crate::protocol::call::{self, Call};
use crate::protocol::client::Aside;
use crate::protocol::failure::{Failure, echo};
use crate::protocol::output::Output;
use crate::protocol::parse::{self, Request};
use crate::protocol::vertex::Flavour;

pub const SPEC: DialectSpec = DialectSpec {
    game: Some(GameKind::Reversi),
    size: Some(SIZE),
    ..DialectSpec::new("edax", |options| Box::new(EdaxConsole { settings: options.edax.clone(), ..Default::default() }))
};

pub const VERSION: &str = concat!(env!("CARGO_PKG_NAME"), " version ", env!("CARGO_PKG_VERSION"), ", in place of Edax");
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
book show, book info Show the book here, or its size
book store           Add this game to the book; book add FILE adds a file's games
book deviate N1 N2   Add the lines from here that give away at most N2 discs
book new LEVEL DEPTH Start an empty book; book depth N changes how far its lines go
book load FILE       Use another book; also book merge FILE and book save FILE
book prune, subtree  Drop what lies beyond the depth, or does not follow from here
OPTION VALUE         Any flag, such as: level 12, move-time 5, n-tasks 2, verbose 0
version, help, quit";

#[derive(Default)]
struct EdaxConsole {
    settings: EdaxSettings,
    /// The moves that `redo` plays, last first.
    undone: Vec<Move>,
    /// By colour, how long the engine has thought in this game.
    spent: [Duration; 2],
    /// The opening that `force` makes the engine follow: each move, with the position that it is played in.
    forced: Vec<(Position, Move)>,
    refused: Option<RefusedSetup>,
    /// The file of the last `book load`.
    book_source: Option<BookFile>,
    /// Where changes to a loaded or new book are kept until it is saved.
    book_draft: Option<PathBuf>,
}

/// Which kind of command failed to set up a position. Few scripts read the warning on stderr, so the console refuses to
/// answer for the old position until the script has set another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum RefusedSetup {
    /// A `play` was refused. Any later change of the game clears this.
    Moves,
    /// A `setboard` or `load` was refused. Only a new board clears this.
    Board,
}

impl From<RefusedSetup> for Failure {
    fn from(refused: RefusedSetup) -> Failure {
        let cause = match refused {
            RefusedSetup::Moves => "the last play was refused; play other moves, or set a board",
            RefusedSetup::Board => "the last board was refused; give another with setboard, init or load",
        };
        Failure::new("no position", cause)
    }
}

impl Handler for EdaxConsole {
    fn start(&mut self, call: &mut Call<'_, '_>) {
        self.prompt(call);
    }

    /// Some GUIs start Edax without a flag, and count on their first command to select the protocol.
    fn successor(&self, line: &str, _is_first: bool) -> Option<Box<dyn Handler>> {
        match parse::plain(line).name.as_str() {
            "protocol_version" => Some(Box::new(Gtp::new(Flavour::Plain, &self.settings))),
            "nboard" => Some(Box::new(Nboard::new(self.settings.level))),
            "xboard" => Some(Box::new(Xboard::new(&self.settings))),
            "engine-protocol" => Some(Box::new(Cassio::default())),
            _ => None,
        }
    }

    fn parse<'a>(&self, line: &'a str) -> Option<Request<'a>> {
        Some(parse::plain(line))
    }

    /// Ends the prompt's line.
    fn before_line(&self, output: &mut Output<'_>) {
        output.line("");
    }

    fn answer(&mut self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        let (name, whole) = settings::split(call.request.line);
        let argument = settings::without_comment(whole);
        match (name.as_str(), argument) {
            _ if name.is_empty() || name.starts_with('#') => {}
            ("i" | "init", _) => self.start_game(call, Game::new(GameKind::Reversi, SIZE).map_err(Failure::syntax)?),
            ("setboard", _) => self.start_game(call, Game::from_position(notation::parse_marked_board(whole)?)),
            ("o" | "open" | "load", _) => files::load(call, whole).map(|()| self.forget_game())?,
            ("n" | "new", "") => self.change_game(|console| console.restart(call))?,
            ("play", line) => self.change_game(|console| console.play_line(call, line))?,
            ("u" | "undo", _) => self.change_game(|console| console.undo(call))?,
            ("r" | "redo", _) => self.change_game(|console| console.redo(call))?,
            ("rotate", angle) => self.transform(call, rotation(angle)?)?,
            ("hmirror", _) | ("symetry", "") => self.transform(call, 1)?,
            ("vmirror", _) => self.transform(call, 2)?,
            ("symetry", number) => self.transform(call, call::number(number, 0..=7)? as u8)?,
            ("force", line) => self.force(call, line)?,
            ("go", _) => self.require_position(call).and_then(|()| self.go(call))?,
            ("hint", count) => {
                self.require_position(call)?;
                self.hint(call, parse_count(count, 1)?.max(1))?;
            }
            ("a" | "analyze" | "analyse", count) => {
                self.require_position(call)?;
                analysis::analyze(call, &self.settings, parse_count(count, i64::MAX)?)?;
            }
            ("opening", _) => {
                self.require_position(call)?;
                call.output.line(&opening_name(call.session.game()).unwrap_or("?").to_lowercase());
            }
            ("s" | "save", _) => self.require_position(call).and_then(|()| files::save(call, whole))?,
            ("stop", _) => self.settings.plays = [false; 2],
            ("solve", _) => files::solve(call, &self.settings, whole)?,
            ("b" | "book", "on" | "off") => self.set_option(call, "book-usage", argument)?,
            ("b" | "book", _) => self.book_command(call, whole)?,
            ("v" | "version", _) => call.output.aside(Aside::Warning(VERSION)),
            ("?" | "help", _) => call.output.line(HELP),
            ("q" | "quit" | "exit", _) => call.quit = true,
            _ if notation::parse_move(&name).is_ok() => self.change_game(|console| console.play_one(call, &name))?,
            _ => self.set_option(call, &name, whole)?,
        }
        Ok(())
    }

    fn refuse(&mut self, call: &mut Call<'_, '_>, failure: &Failure) {
        // A failed setup is recorded here rather than in `answer`, which never sees a line that is too long or is not
        // text.
        let refused = match settings::split(call.request.line).0.as_str() {
            "setboard" | "o" | "open" | "load" => Some(RefusedSetup::Board),
            "play" => Some(RefusedSetup::Moves),
            _ => None,
        };
        self.refused = self.refused.max(refused);
        call.output.warn(&failure.to_string());
    }

    fn after_line(&mut self, call: &mut Call<'_, '_>) {
        self.prompt(call);
    }
}

impl EdaxConsole {
    /// Draws the board, makes the moves that `mode` asks for, then prompts for a command.
    fn prompt(&mut self, call: &mut Call<'_, '_>) {
        loop {
            let game = call.session.game();
            if self.settings.verbosity > 0 {
                let end = if game.outcome().is_some() { format!("{GAME_OVER}\n") } else { String::new() };
                call.output.line(&format!("\n{}{end}", diagram::game(game, self.spent)));
            }
            call.quit = game.outcome().is_some() && self.settings.auto_quit;
            let must_move = game.turn().is_some_and(|side| self.settings.plays[side.index()]) && self.refused.is_none();
            if !must_move || call.interrupts.stop.is_stopped() || call.output.is_broken() {
                break;
            }
            call.output.line("");
            if let Err(failure) = self.go(call) {
                call.output.warn(&failure.to_string());
                break;
            }
        }
        if !call.quit {
            call.output.write(">");
        }
    }

    /// Runs a command that changes the game, and clears `refused` if it succeeds. Fails instead if the last `setboard`
    /// or `load` was refused.
    fn change_game(&mut self, command: impl FnOnce(&mut Self) -> Result<(), Failure>) -> Result<(), Failure> {
        if self.refused == Some(RefusedSetup::Board) {
            return Err(RefusedSetup::Board.into());
        }
        command(self).map(|()| self.refused = None)
    }

    /// Fails if the last board or `play` was refused. It then also prints a line, for a script that waits on stdout.
    fn require_position(&self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        let Some(refused) = self.refused else { return Ok(()) };
        call.output.line(NO_POSITION);
        Err(refused.into())
    }

    /// Resets everything but the settings.
    fn forget_game(&mut self) {
        *self = EdaxConsole { settings: std::mem::take(&mut self.settings), ..EdaxConsole::default() };
    }

    fn start_game(&mut self, call: &mut Call<'_, '_>, game: Game) {
        self.settings.start_game(call.session, game);
        self.forget_game();
    }

    /// Goes back to the game's first position, and keeps the opening set by `force`.
    fn restart(&mut self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        let forced = std::mem::take(&mut self.forced);
        self.start_game(call, Game::from_position(*call.session.game().start()));
        self.forced = forced;
        Ok(())
    }

    fn set_option(&mut self, call: &mut Call<'_, '_>, name: &str, value: &str) -> Result<(), Failure> {
        match self.settings.set(call.session, name, value)? {
            SetOutcome::Taken if matches!(name, "t" | "game-time") => self.spent = Default::default(),
            SetOutcome::Taken => {}
            SetOutcome::Warning(warning) => call.output.warn(&warning),
            SetOutcome::Unknown => return Err(Failure::unknown_command(name)),
        }
        Ok(())
    }
}

fn whole_number(text: &str, default: i64) -> Result<i64, Failure> {
    let number = if text.is_empty() { Some(default) } else { settings::leading_number(text).map(|(number, _)| number) };
    number.ok_or_else(|| Failure::syntax(format!("{} is not a whole number", echo(text))))
}

/// A negative number counts as 0.
fn parse_count(text: &str, default: i64) -> Result<usize, Failure> {
    Ok(usize::try_from(whole_number(text, default)?.max(0)).unwrap_or(usize::MAX))
}

/// The number of the symmetry that rotates the board anticlockwise by `angle` degrees.
fn rotation(angle: &str) -> Result<u8, Failure> {
    match whole_number(angle, 90)?.rem_euclid(360) {
        90 => Ok(5),
        180 => Ok(3),
        270 => Ok(6),
        _ => Err(Failure::syntax(format!("{} is not an angle of 90, 180 or 270 degrees", echo(angle)))),
    }
}
