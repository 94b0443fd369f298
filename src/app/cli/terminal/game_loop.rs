//! The loop that plays one game to its result: the computer's moves, and a person's moves and commands.

use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use clap::ValueEnum;

use super::console::Console;
use super::open_game::OpenGame;
use super::paste::{PasteReader, Pasted};
use super::save_files::{SaveFiles, parse_path};
use super::{hint, parse, view};
use crate::base::{GameKind, Move};
use crate::engine::{Engine, Goal, Search};
use crate::game::{Game, Ply};
use crate::notation::{Coordinates, Notation};
use crate::record::Record;
use crate::render::text;
use crate::search::{Limits, Line};
use crate::session::options::parse_level;

const COMMANDS: &str = "Several moves may share a line, and a pasted position is set up.
  undo       Take back your last move, and the computer's answer
  redo       Play again what undo took back
  hint [N]   Ask the engine for its best move, or its best N
  level [L]  Show or set the computer's strength: random, greedy, 1 to 10, or max
  save FILE  Save the game; FILE may be left out the next time
  help       Show this list
  quit       Leave the game";

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum PlayerKind {
    #[value(alias = "human")]
    Person,
    Computer,
}

/// The game being played, with its players, the engine and the console.
pub struct GameLoop {
    pub current: OpenGame,
    /// A stack of the games that pasted positions have replaced, to which `undo` can return.
    pub shelved: Vec<OpenGame>,
    /// Who plays Black, then White.
    pub players: [PlayerKind; 2],
    pub engine: Engine,
    pub limits: Limits,
    pub console: Console,
    pub paste: PasteReader,
    pub coordinates: Coordinates,
}

impl GameLoop {
    pub fn play(&mut self) -> anyhow::Result<()> {
        if self.console.is_terminal() && self.players.contains(&PlayerKind::Person) {
            self.console.print(&format!("{} Type help for the commands.", self.how_to_move()))?;
        }
        self.show_board()?;
        loop {
            let position = *self.game().position();
            if let Some(outcome) = position.outcome() {
                return Ok(self.console.print(&view::result_message(&position, outcome))?);
            } else if position.must_pass() {
                self.console.print(&format!("{} has no move and passes.", self.mover()))?;
                self.current.pass()?;
            } else if self.players[position.side().index()] == PlayerKind::Computer {
                self.play_computer()?;
            } else if self.prompt()?.is_break() {
                return Ok(self.console.print("The game was left unfinished.")?);
            }
        }
    }

    fn game(&self) -> &Game {
        self.current.game()
    }

    fn play_computer(&mut self) -> anyhow::Result<()> {
        let (line, mut game) = (self.search(Goal::Choose)?.swap_remove(0), self.game().clone());
        self.console.print(&format!("{} plays {}.", self.mover(), self.format_moves(line.turn())))?;
        game.play_all(line.turn())?;
        Ok(self.advance_to(game)?)
    }

    /// Asks for one line and acts on it.
    fn prompt(&mut self) -> anyhow::Result<ControlFlow<()>> {
        let line = self.console.read_line(&view::prompt(self.game().position()))?;
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
        match (word.to_ascii_lowercase().as_str(), rest.trim()) {
            ("quit" | "exit", "") => return Ok(ControlFlow::Break(())),
            ("undo", "") => self.undo()?,
            ("redo", "") => self.redo()?,
            ("hint", count) => self.hint(count)?,
            ("level", name) => self.level(name)?,
            ("save", name) => self.save(name)?,
            ("help" | "?", _) => self.console.print(&format!("{}\n{COMMANDS}", self.how_to_move()))?,
            ("", _) => self.console.print(&format!("Invalid move. {}", self.how_to_move()))?,
            // Accept the engine protocol's `play` and `setboard` as optional prefixes to moves or a position.
            ("play" | "setboard", rest) if !rest.is_empty() => return self.enter(rest).map(ControlFlow::Continue),
            _ => return self.enter(&line).map(ControlFlow::Continue),
        }
        self.paste.close();
        Ok(ControlFlow::Continue(()))
    }

    /// Plays the moves in `line`, or sets up the position that starts there.
    fn enter(&mut self, line: &str) -> anyhow::Result<()> {
        match self.paste.classify(line, self.current.game().size(), &mut self.console)? {
            Pasted::NotAPosition => match parse::after_moves(self.game(), self.notation(), line) {
                Ok(game) => self.advance_to(game)?,
                Err(cause) => self.console.print(&format!("Invalid move. {cause}."))?,
            },
            Pasted::Footer => {}
            Pasted::Position(Err(cause)) | Pasted::Amended(Err(cause)) => {
                self.console.print(&format!("Invalid {cause}."))?
            }
            Pasted::Position(Ok(record)) => {
                self.shelve_game()?;
                self.set_up(record)?;
            }
            Pasted::Amended(Ok(record)) => self.set_up(record)?,
        }
        Ok(())
    }

    /// Moves the current game and its save files to `shelved`, so that a pasted position overwrites neither.
    fn shelve_game(&mut self) -> io::Result<()> {
        if self.current.is_blank() {
            return Ok(());
        }
        let fresh = OpenGame::new(self.game().clone(), SaveFiles::default(), None);
        let displaced = std::mem::replace(&mut self.current, fresh);
        self.console.print("The game so far is set aside, and undo returns to it.")?;
        if let Some(path) = &displaced.autosave {
            self.console.print(&format!("{} keeps that game. Type save FILE to save this one.", path.display()))?;
        }
        self.shelved.push(displaced);
        Ok(())
    }

    fn set_up(&mut self, record: Record) -> io::Result<()> {
        self.console.print(&view::setup_message(&record))?;
        self.advance_to(record.game)
    }

    /// Takes back a person's latest move and all that followed. Undoing only a pass or the computer's move would be
    /// pointless, as it would be played again at once.
    fn undo(&mut self) -> io::Result<()> {
        let is_choice = |ply: &Ply| ply.played != Move::Pass && self.players[ply.colour.index()] == PlayerKind::Person;
        if let Some(kept) = self.game().history().iter().rposition(is_choice) {
            let undone = self.current.undo(kept);
            self.console.print(&format!("Took back {}.", self.format_moves(&undone)))?;
        } else if let Some(shelved) = self.shelved.pop() {
            self.current = shelved;
            self.console.print("Back to the game before the pasted position.")?;
        } else {
            return self.console.print("There is nothing to undo.");
        }
        self.after_change()
    }

    fn redo(&mut self) -> io::Result<()> {
        let Some(moves) = self.current.redo() else { return self.console.print("There is nothing to redo.") };
        self.console.print(&format!("Played {} again.", self.format_moves(&moves)))?;
        self.after_change()
    }

    /// Prints the best moves at full strength, whatever level the computer plays at.
    fn hint(&mut self, count: &str) -> anyhow::Result<()> {
        let text = match hint::count(self.game().kind(), count) {
            Ok(count) => hint::advice(self.notation(), &self.search(Goal::Analyze(count))?),
            Err(usage) => usage,
        };
        Ok(self.console.print(&text)?)
    }

    fn level(&mut self, name: &str) -> anyhow::Result<()> {
        let mut settings = self.engine.settings();
        if !self.players.contains(&PlayerKind::Computer) {
            return Ok(self.console.print("The computer has no side in this game, and hints are at full strength.")?);
        }
        match parse_level(name) {
            Ok(level) => settings.level = level,
            Err(_) if name.is_empty() => {}
            Err(cause) => return Ok(self.console.print(&format!("Invalid level: {cause}."))?),
        }
        self.engine.configure(settings)?;
        Ok(self.console.print(&format!("The computer plays at level {}.", settings.level))?)
    }

    fn save(&mut self, name: &str) -> anyhow::Result<()> {
        let saves = &self.current.saves;
        let path = if name.is_empty() { saves.latest_file().map(Path::to_owned) } else { Some(parse_path(name)) };
        let Some(path) = path else { return Ok(self.console.print("Name a file, as in save game.sgf.")?) };
        // Do not ask about a file that may never be replaced, such as a collection of games: `save` below refuses it.
        if saves.would_overwrite(&path) && saves.may_replace(&path) {
            let answer = self.console.read_line(&format!("{} exists. Replace it (y or n): ", path.display()))?;
            if !matches!(answer.to_ascii_lowercase().as_str(), "y" | "yes") {
                return Ok(self.console.print("Not saved.")?);
            }
        }
        let outcome = self.current.save(&path);
        Ok(self.console.print(&outcome)?)
    }

    fn advance_to(&mut self, game: Game) -> io::Result<()> {
        self.current.advance_to(game);
        self.after_change()
    }

    fn after_change(&mut self) -> io::Result<()> {
        if let Some(message) = self.current.save_automatically() {
            self.console.print(&message)?;
        }
        self.show_board()
    }

    /// Searches the current position. The result has at least one line.
    fn search(&mut self, goal: Goal) -> anyhow::Result<Vec<Line>> {
        Ok(self.engine.think(self.current.game().position(), Search::new(goal).limits(self.limits))?.lines)
    }

    fn show_board(&self) -> io::Result<()> {
        if self.console.is_terminal() {
            self.console.print_styled(&format!("\n{}", view::marked_board(self.game(), self.notation())))
        } else {
            self.console.print(&text::board_in(self.coordinates, self.game().position()))
        }
    }

    fn how_to_move(&self) -> &'static str {
        match (self.game().kind(), self.coordinates) {
            (GameKind::Reversi, _) => "Type a row and a column, such as 4c.",
            (_, Coordinates::LittleGolem) => "Type one stone at a time, as a column and a row, such as c4.",
            _ => "Type one stone at a time, as a capital column and a row, such as C4.",
        }
    }

    fn mover(&self) -> String {
        view::side(self.game().kind(), self.game().position().side())
    }

    fn format_moves(&self, moves: &[Move]) -> String {
        self.notation().format_all(moves, " ")
    }

    fn notation(&self) -> Notation {
        self.coordinates.on(self.game().position())
    }
}
