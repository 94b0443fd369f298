//! One game from its first board to its result, with what a person may type on the way.

use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use super::console::Console;
use super::paste::{Paste, Pasted};
use super::saves::{Saves, typed_path};
use super::sitting::Sitting;
use super::{Player, hint, typed, view};
use crate::base::{GameKind, Move};
use crate::engine::{Engine, Goal, Search};
use crate::game::{Game, Ply};
use crate::notation::format_moves;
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

pub struct Table {
    pub sitting: Sitting,
    /// The games that pasted positions have displaced, the latest last.
    pub earlier: Vec<Sitting>,
    /// Black's, then White's.
    pub players: [Player; 2],
    pub engine: Engine,
    pub limits: Limits,
    pub console: Console,
    pub paste: Paste,
}

impl Table {
    pub fn play(&mut self) -> anyhow::Result<()> {
        if self.console.is_terminal() && self.players.contains(&Player::Person) {
            self.console.say(&format!("{} Type help for the commands.", self.how_to_move()))?;
        }
        self.show_board()?;
        loop {
            let position = *self.game().position();
            if let Some(outcome) = position.outcome() {
                return Ok(self.console.say(&view::result(&position, outcome))?);
            } else if position.must_pass() {
                self.console.say(&format!("{} has no move and passes.", self.mover()))?;
                self.sitting.pass()?;
            } else if self.players[position.side().index()] == Player::Computer {
                self.play_computer()?;
            } else if self.prompt()?.is_break() {
                return Ok(self.console.say("The game was left unfinished.")?);
            }
        }
    }

    fn game(&self) -> &Game {
        self.sitting.game()
    }

    fn play_computer(&mut self) -> anyhow::Result<()> {
        let (line, mut game) = (self.search(Goal::Choose)?.swap_remove(0), self.game().clone());
        self.console.say(&format!("{} plays {}.", self.mover(), self.spell(line.turn())))?;
        game.play_all(line.turn())?;
        Ok(self.go_on(game)?)
    }

    /// Asks for one line and acts on it.
    fn prompt(&mut self) -> anyhow::Result<ControlFlow<()>> {
        let line = self.console.ask(&view::prompt(self.game().position()))?;
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
        match (word.to_ascii_lowercase().as_str(), rest.trim()) {
            ("quit" | "exit", "") => return Ok(ControlFlow::Break(())),
            ("undo", "") => self.undo()?,
            ("redo", "") => self.redo()?,
            ("hint", count) => self.hint(count)?,
            ("level", name) => self.level(name)?,
            ("save", name) => self.save(name)?,
            ("help" | "?", _) => self.console.say(&format!("{}\n{COMMANDS}", self.how_to_move()))?,
            ("", _) => self.console.say(&format!("Invalid move. {}", self.how_to_move()))?,
            // As in the protocol.
            ("play" | "setboard", rest) if !rest.is_empty() => return self.enter(rest).map(ControlFlow::Continue),
            _ => return self.enter(&line).map(ControlFlow::Continue),
        }
        self.paste.close();
        Ok(ControlFlow::Continue(()))
    }

    /// Takes moves or a position.
    fn enter(&mut self, line: &str) -> anyhow::Result<()> {
        match self.paste.offer(line, self.sitting.game().size(), &mut self.console)? {
            Pasted::No => match typed::after_moves(self.game(), line) {
                Ok(game) => self.go_on(game)?,
                Err(cause) => self.console.say(&format!("Invalid move. {cause}."))?,
            },
            Pasted::Footer => {}
            Pasted::Position(Err(cause)) | Pasted::Amended(Err(cause)) => {
                self.console.say(&format!("Invalid {cause}."))?
            }
            Pasted::Position(Ok(record)) => {
                self.set_aside()?;
                self.set_up(record)?;
            }
            Pasted::Amended(Ok(record)) => self.set_up(record)?,
        }
        Ok(())
    }

    /// Keeps the game in hand, and its files, from the position that is about to take its place.
    fn set_aside(&mut self) -> io::Result<()> {
        if self.sitting.is_blank() {
            return Ok(());
        }
        let fresh = Sitting::new(self.game().clone(), Saves::default(), None);
        let displaced = std::mem::replace(&mut self.sitting, fresh);
        self.console.say("The game so far is set aside, and undo returns to it.")?;
        if let Some(path) = &displaced.autosave {
            self.console.say(&format!("{} keeps that game. Type save FILE to save this one.", path.display()))?;
        }
        self.earlier.push(displaced);
        Ok(())
    }

    fn set_up(&mut self, record: Record) -> io::Result<()> {
        self.console.say(&view::set_up(&record))?;
        self.go_on(record.game)
    }

    /// Goes back to the last choice that a person had. Anything less would be replayed at once.
    fn undo(&mut self) -> io::Result<()> {
        let is_choice = |ply: &Ply| ply.played != Move::Pass && self.players[ply.colour.index()] == Player::Person;
        if let Some(kept) = self.game().history().iter().rposition(is_choice) {
            let undone = self.sitting.undo(kept);
            self.console.say(&format!("Took back {}.", self.spell(&undone)))?;
        } else if let Some(earlier) = self.earlier.pop() {
            self.sitting = earlier;
            self.console.say("Back to the game before the pasted position.")?;
        } else {
            return self.console.say("There is nothing to undo.");
        }
        self.after_change()
    }

    fn redo(&mut self) -> io::Result<()> {
        let Some(moves) = self.sitting.redo() else { return self.console.say("There is nothing to redo.") };
        self.console.say(&format!("Played {} again.", self.spell(&moves)))?;
        self.after_change()
    }

    /// A hint is the engine's best, whatever level it plays at.
    fn hint(&mut self, count: &str) -> anyhow::Result<()> {
        let kind = self.game().kind();
        let text = match hint::count(kind, count) {
            Ok(count) => hint::advice(kind, &self.search(Goal::Analyze(count))?),
            Err(usage) => usage,
        };
        Ok(self.console.say(&text)?)
    }

    fn level(&mut self, name: &str) -> anyhow::Result<()> {
        let mut settings = self.engine.settings();
        if !self.players.contains(&Player::Computer) {
            return Ok(self.console.say("The computer has no side in this game, and hints are at full strength.")?);
        }
        match parse_level(name) {
            Ok(level) => settings.level = level,
            Err(_) if name.is_empty() => {}
            Err(cause) => return Ok(self.console.say(&format!("Invalid level: {cause}."))?),
        }
        self.engine.configure(settings)?;
        Ok(self.console.say(&format!("The computer plays at level {}.", settings.level))?)
    }

    fn save(&mut self, name: &str) -> anyhow::Result<()> {
        let saves = &self.sitting.saves;
        let path = if name.is_empty() { saves.latest_file().map(Path::to_owned) } else { Some(typed_path(name)) };
        let Some(path) = path else { return Ok(self.console.say("Name a file, as in save game.sgf.")?) };
        // What would be refused whatever the answer is not asked about.
        if saves.would_destroy(&path) && saves.may_replace(&path) {
            let answer = self.console.ask(&format!("{} exists. Replace it (y or n): ", path.display()))?;
            if !matches!(answer.to_ascii_lowercase().as_str(), "y" | "yes") {
                return Ok(self.console.say("Not saved.")?);
            }
        }
        let outcome = self.sitting.save(&path);
        Ok(self.console.say(&outcome)?)
    }

    fn go_on(&mut self, game: Game) -> io::Result<()> {
        self.sitting.go_on(game);
        self.after_change()
    }

    fn after_change(&mut self) -> io::Result<()> {
        if let Some(message) = self.sitting.save_automatically() {
            self.console.say(&message)?;
        }
        self.show_board()
    }

    /// At least one line.
    fn search(&mut self, goal: Goal) -> anyhow::Result<Vec<Line>> {
        Ok(self.engine.think(self.sitting.game().position(), Search::new(goal).limits(self.limits))?.lines)
    }

    fn show_board(&self) -> io::Result<()> {
        if self.console.is_terminal() {
            self.console.draw(&format!("\n{}", view::marked_board(self.game())))
        } else {
            self.console.say(&text::board(self.game().position()))
        }
    }

    fn how_to_move(&self) -> &'static str {
        match self.game().kind() {
            GameKind::Reversi => "Type a row and a column, such as 4c.",
            GameKind::Connect6 => "Type one stone at a time, as a capital column and a row, such as C4.",
        }
    }

    fn mover(&self) -> String {
        view::side(self.game().kind(), self.game().position().side())
    }

    fn spell(&self, moves: &[Move]) -> String {
        format_moves(self.game().kind(), moves, " ")
    }
}
