//! The record that a session's game came from.

use super::Session;
use crate::record::Record;

impl Session {
    /// As [`Session::new_game`], but loads the game of `record`, cut to at most `plies` moves.
    pub fn open(&mut self, record: Record, plies: usize) {
        self.start(record.game.clone());
        self.game.truncate(plies);
        self.source = Some(record);
    }

    /// The game as a record, with the names, comments and variations of the loaded record that still apply.
    pub fn record(&self) -> Record {
        self.source.as_ref().map_or_else(|| Record::new(self.game.clone()), |source| source.with_game(&self.game))
    }
}
