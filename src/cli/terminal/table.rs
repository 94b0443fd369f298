//! One game from its first board to its result, with what a person may type on the way.

use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::console::Console;
use super::saves::{Saves, typed_path};
use super::{Player, view};
use crate::base::{GameKind, Move};
use crate::engine::{Engine, Goal};
use crate::game::{Game, Ply};
use crate::notation::{format_moves, parse_move};
use crate::record::Losses;
use crate::render::text;
use crate::search::{Limits, Line, Watch};

const COMMANDS: &str = "  undo       Take back your last move, and the computer's answer
  hint       Ask the engine for its best move
  save FILE  Save the game; FILE may be left out the next time
  help       Show this list
  quit       Leave the game";

/// How much of a refused line is shown back.
const MAX_ECHO_CHARS: usize = 20;

pub struct Table {
    pub game: Game,
    /// Black's, then White's.
    pub players: [Player; 2],
    pub engine: Engine,
    pub limits: Limits,
    pub console: Console,
    pub saves: Saves,
    /// Written after every change.
    pub autosave: Option<PathBuf>,
    /// What the player last heard that `autosave` cannot hold.
    pub told_losses: Losses,
}

impl Table {
    pub fn play(&mut self) -> anyhow::Result<()> {
        if self.console.is_terminal() && self.players.contains(&Player::Person) {
            self.console.say(&format!("{} Type help for the commands.", self.how_to_move()))?;
        }
        self.show_board()?;
        loop {
            let position = *self.game.position();
            if let Some(outcome) = position.outcome() {
                return Ok(self.console.say(&view::result(&position, outcome))?);
            } else if position.must_pass() {
                self.console.say(&format!("{} has no move and passes.", self.mover()))?;
                self.game.play(Move::Pass)?;
            } else if self.players[position.side().index()] == Player::Computer {
                self.play_computer()?;
            } else if self.prompt()?.is_break() {
                return Ok(self.console.say("The game was left unfinished.")?);
            }
        }
    }

    fn play_computer(&mut self) -> anyhow::Result<()> {
        let line = self.search(Goal::Choose)?;
        self.console.say(&format!("{} plays {}.", self.mover(), self.spell(line.turn())))?;
        line.turn().iter().try_for_each(|&played| self.game.play(played))?;
        Ok(self.after_change()?)
    }

    /// Asks for one line and acts on it.
    fn prompt(&mut self) -> anyhow::Result<ControlFlow<()>> {
        let line = self.console.ask(&view::prompt(self.game.position()))?;
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
        match (word.to_ascii_lowercase().as_str(), rest.trim()) {
            ("quit" | "exit", "") => return Ok(ControlFlow::Break(())),
            ("undo", "") => self.undo()?,
            ("hint", "") => self.hint()?,
            ("save", name) => self.save(name)?,
            ("help" | "?", _) => self.console.say(&format!("{}\n{COMMANDS}", self.how_to_move()))?,
            ("", _) => self.console.say(&format!("Invalid move. {}", self.how_to_move()))?,
            _ => match self.play_typed(&line) {
                Ok(()) => self.after_change()?,
                Err(cause) => self.console.say(&format!("Invalid move. {} {cause}.", echo(&line)))?,
            },
        }
        Ok(ControlFlow::Continue(()))
    }

    fn play_typed(&mut self, word: &str) -> anyhow::Result<()> {
        let played = parse_move(self.game.kind(), self.game.size(), word)?;
        Ok(self.game.play(played)?)
    }

    /// Goes back to the last choice that a person had. Anything less would be replayed at once.
    fn undo(&mut self) -> io::Result<()> {
        let is_choice = |ply: &Ply| ply.played != Move::Pass && self.players[ply.colour.index()] == Player::Person;
        let Some(kept) = self.game.history().iter().rposition(is_choice) else {
            return self.console.say("There is nothing to undo.");
        };
        let undone: Vec<Move> = self.game.history()[kept..].iter().map(|ply| ply.played).collect();
        self.game.truncate(kept);
        self.console.say(&format!("Took back {}.", self.spell(&undone)))?;
        self.after_change()
    }

    /// A hint is the engine's best, whatever level it plays at.
    fn hint(&mut self) -> anyhow::Result<()> {
        let line = self.search(Goal::Analyze(1))?;
        Ok(self.console.say(&format!("Try {} (score {}).", self.spell(line.turn()), line.score))?)
    }

    fn save(&mut self, name: &str) -> anyhow::Result<()> {
        let path = if name.is_empty() { self.saves.latest_file().map(Path::to_owned) } else { Some(typed_path(name)) };
        let Some(path) = path else { return Ok(self.console.say("Name a file, as in save game.sgf.")?) };
        if self.saves.would_destroy(&path) {
            let answer = self.console.ask(&format!("{} exists. Replace it (y or n): ", path.display()))?;
            if !matches!(answer.to_ascii_lowercase().as_str(), "y" | "yes") {
                return Ok(self.console.say("Not saved.")?);
            }
        }
        Ok(self.console.say(&match self.saves.save(&path, &self.game) {
            Ok(losses) => saved(&path, losses),
            Err(error) => format!("Not saved. {error}"),
        })?)
    }

    /// A failed save is told, but the game goes on: it can still be saved elsewhere.
    fn after_change(&mut self) -> io::Result<()> {
        if let Some(path) = &self.autosave {
            match self.saves.save(path, &self.game) {
                Ok(losses) if losses.is_empty() || losses == self.told_losses => {}
                Ok(losses) => {
                    self.told_losses = losses;
                    self.console.say(&saved(path, losses))?;
                }
                Err(error) => self.console.say(&format!("Not saved. {error}"))?,
            }
        }
        self.show_board()
    }

    fn search(&mut self, goal: Goal) -> anyhow::Result<Line> {
        let report = self.engine.search(self.game.position(), goal, &Watch::unattended(self.limits), &mut |_| {})?;
        report.best().cloned().context("the engine found no move")
    }

    fn show_board(&self) -> io::Result<()> {
        if self.console.is_terminal() {
            self.console.say(&format!("\n{}", view::marked_board(&self.game)))
        } else {
            self.console.say(&text::board(self.game.position()))
        }
    }

    fn how_to_move(&self) -> &'static str {
        match self.game.kind() {
            GameKind::Reversi => "Type a row and a column, such as 4c.",
            GameKind::Connect6 => "Type one stone at a time, as a capital column and a row, such as C4.",
        }
    }

    fn mover(&self) -> String {
        view::side(self.game.kind(), self.game.position().side())
    }

    fn spell(&self, moves: &[Move]) -> String {
        format_moves(self.game.kind(), moves, " ")
    }
}

fn saved(path: &Path, losses: Losses) -> String {
    let path = path.display();
    if losses.is_empty() { format!("Saved to {path}.") } else { format!("Saved to {path} ({losses}).") }
}

/// Typed text, short and with its control characters made visible.
fn echo(line: &str) -> String {
    let mut characters = line.chars();
    let start: String = characters.by_ref().take(MAX_ECHO_CHARS).flat_map(char::escape_debug).collect();
    if characters.next().is_some() { start + "..." } else { start }
}
