//! A game that is open at the terminal, with its save files and its redo stack.

use std::path::{Path, PathBuf};

use super::save_files::SaveFiles;
use crate::base::{Move, RuleError};
use crate::game::Game;
use crate::record::Losses;

pub struct OpenGame {
    game: Game,
    pub saves: SaveFiles,
    /// The file of `--save`, which is written after every change.
    pub autosave: Option<PathBuf>,
    /// What `autosave`'s format cannot store, as last reported, so that the warning is not repeated after every move.
    reported_losses: Losses,
    /// The moves that each undo took back, the latest undo last.
    redo_stack: Vec<Vec<Move>>,
}

impl OpenGame {
    pub fn new(game: Game, saves: SaveFiles, autosave: Option<PathBuf>) -> OpenGame {
        OpenGame { game, saves, autosave, reported_losses: Losses::default(), redo_stack: Vec::new() }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Whether this is an untouched new game, so that a pasted position may take over its save files.
    pub fn is_blank(&self) -> bool {
        !self.saves.is_resumed()
            && self.redo_stack.is_empty()
            && Game::new(self.game.kind(), self.game.size()).as_ref() == Ok(&self.game)
    }

    /// Replaces the game, as after a new move, and empties the redo stack.
    pub fn advance_to(&mut self, game: Game) {
        self.game = game;
        self.redo_stack.clear();
    }

    pub fn pass(&mut self) -> Result<(), RuleError> {
        self.game.play(Move::Pass)
    }

    /// Keeps the first `plies` moves, and returns the moves that were taken back.
    pub fn undo(&mut self, plies: usize) -> Vec<Move> {
        let moves: Vec<Move> = self.game.moves().skip(plies).collect();
        self.game.truncate(plies);
        self.redo_stack.push(moves.clone());
        moves
    }

    pub fn redo(&mut self) -> Option<Vec<Move>> {
        self.redo_stack.pop().filter(|moves| self.game.play_all(moves).is_ok())
    }

    /// Saves to `autosave`, and returns a message for the player if that failed, or if what the format cannot store has
    /// changed. A failure does not end the game, which can still be saved elsewhere.
    pub fn save_automatically(&mut self) -> Option<String> {
        let path = self.autosave.as_ref()?;
        match self.saves.save(path, &self.game) {
            Ok(losses) if losses.is_empty() || losses == self.reported_losses => None,
            Ok(losses) => {
                self.reported_losses = losses;
                Some(saved_message(path, losses))
            }
            Err(error) => Some(format!("Not saved. {error}")),
        }
    }

    /// Saves to `path`, and returns the message for the player.
    pub fn save(&mut self, path: &Path) -> String {
        self.saves
            .save(path, &self.game)
            .map_or_else(|error| format!("Not saved. {error}"), |losses| saved_message(path, losses))
    }
}

fn saved_message(path: &Path, losses: Losses) -> String {
    let path = path.display();
    if losses.is_empty() { format!("Saved to {path}.") } else { format!("Saved to {path} ({losses}).") }
}
