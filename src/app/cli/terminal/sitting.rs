//! A game with the files that hold it and the moves that were taken back.

use std::path::{Path, PathBuf};

use super::saves::Saves;
use crate::base::{Move, RuleError};
use crate::game::Game;
use crate::record::Losses;

pub struct Sitting {
    game: Game,
    pub saves: Saves,
    /// Written after every change.
    pub autosave: Option<PathBuf>,
    /// What the player last heard that `autosave` cannot hold.
    told_losses: Losses,
    /// The moves of each undo, the latest last.
    undone: Vec<Vec<Move>>,
}

impl Sitting {
    pub fn new(game: Game, saves: Saves, autosave: Option<PathBuf>) -> Sitting {
        Sitting { game, saves, autosave, told_losses: Losses::default(), undone: Vec::new() }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Whether another game may take its place, and its files, with nothing lost.
    pub fn is_blank(&self) -> bool {
        !self.saves.is_resumed()
            && self.undone.is_empty()
            && Game::new(self.game.kind(), self.game.size()).as_ref() == Ok(&self.game)
    }

    /// Goes on in a new way, so that there is nothing to redo.
    pub fn go_on(&mut self, game: Game) {
        self.game = game;
        self.undone.clear();
    }

    pub fn pass(&mut self) -> Result<(), RuleError> {
        self.game.play(Move::Pass)
    }

    /// Keeps the first `plies` moves, and gives the others.
    pub fn undo(&mut self, plies: usize) -> Vec<Move> {
        let moves: Vec<Move> = self.game.moves().skip(plies).collect();
        self.game.truncate(plies);
        self.undone.push(moves.clone());
        moves
    }

    pub fn redo(&mut self) -> Option<Vec<Move>> {
        self.undone.pop().filter(|moves| self.game.play_all(moves).is_ok())
    }

    /// Saves, and gives what the player has to be told. After a failure the game goes on: it can still be saved elsewhere.
    pub fn save_automatically(&mut self) -> Option<String> {
        let path = self.autosave.as_ref()?;
        match self.saves.save(path, &self.game) {
            Ok(losses) if losses.is_empty() || losses == self.told_losses => None,
            Ok(losses) => {
                self.told_losses = losses;
                Some(saved(path, losses))
            }
            Err(error) => Some(format!("Not saved. {error}")),
        }
    }

    /// Saves, and tells how it went.
    pub fn save(&mut self, path: &Path) -> String {
        self.saves
            .save(path, &self.game)
            .map_or_else(|error| format!("Not saved. {error}"), |losses| saved(path, losses))
    }
}

fn saved(path: &Path, losses: Losses) -> String {
    let path = path.display();
    if losses.is_empty() { format!("Saved to {path}.") } else { format!("Saved to {path} ({losses}).") }
}
