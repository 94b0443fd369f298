//! `--move` and `--empties`: the flags that stop each game early, to pick a position in it.

use clap::Args;

use crate::base::Move;
use crate::record::Record;

#[derive(Args, Clone, Copy)]
pub struct Truncation {
    /// Stop each game after N discs or stones
    #[arg(long = "move", value_name = "N")]
    moves: Option<usize>,
    /// Stop each game when N cells are empty
    #[arg(long, value_name = "N", conflicts_with = "moves")]
    empties: Option<usize>,
}

impl Truncation {
    /// How many of the game's placed discs or stones to keep. `None` if neither flag was given.
    fn kept_moves(self, record: &Record) -> Option<usize> {
        self.moves.or(self.empties.map(|empties| record.game.start().empties().saturating_sub(empties)))
    }

    /// Whether the game ends before the position that `--move` or `--empties` asks for.
    pub fn is_past_the_end(self, record: &Record) -> bool {
        self.kept_moves(record).is_some_and(|kept_moves| kept_moves > record.game.placed().count())
    }

    /// The record cut short, or `None` if no move would be dropped.
    pub fn truncated(self, record: &Record) -> Option<Record> {
        let mut placed = record.game.history().iter().enumerate().filter(|(_, ply)| ply.played != Move::Pass);
        let (plies, _) = placed.nth(self.kept_moves(record)?)?;
        let mut game = record.game.clone();
        game.truncate(plies);
        Some(record.with_game(&game))
    }

    /// The record cut short, or whole if the game is no longer than the flags allow.
    pub fn apply(self, record: Record) -> Record {
        self.truncated(&record).unwrap_or(record)
    }
}
