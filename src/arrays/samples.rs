//! Games as training samples: a row for each move.

use super::{ArrayError, write_cells};
use crate::base::{Colour, GameKind};
use crate::record::Record;
use crate::search::pool;
use crate::system::memory::MemoryMeter;

/// The moves of many games on one board, with a row in each array for every disc, stone and pass.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Samples {
    /// The game and size, once there is a record.
    pub board: Option<(GameKind, usize)>,
    /// The cells before the move.
    pub cells: Vec<i8>,
    /// The move played.
    pub actions: Vec<i16>,
    /// The mover: 0 for Black, and 1 for White.
    pub colours: Vec<i8>,
    /// How the game ended for the mover: 1, 0 or -1, or NaN if that is not known.
    pub results: Vec<f32>,
    /// The mover's final lead in discs, or NaN if that is not known.
    pub margins: Vec<f32>,
    /// The index of the game among those added.
    pub games: Vec<i64>,
    game_count: i64,
    meter: MemoryMeter,
}

impl Samples {
    /// Adds the main lines of `records`, on at most this many threads, or with `None` on all cores.
    ///
    /// # Errors
    /// When a record is of another game or size than the first, or the memory runs out. Nothing is added then.
    pub fn extend(&mut self, records: &[Record], threads: Option<usize>) -> Result<(), ArrayError> {
        let board_of = |record: &Record| (record.game.kind(), record.game.size());
        let Some((kind, size)) = self.board.or(records.first().map(board_of)) else { return Ok(()) };
        if let Some((index, other)) =
            (self.game_count..).zip(records.iter().map(board_of)).find(|&(_, board)| board != (kind, size))
        {
            let (other_kind, other_size) = other;
            return Err(ArrayError::Unsuitable(format!(
                "game {index} is {other_kind} {other_size}, but the first is {kind} {size}"
            )));
        }
        let (area, rows) = (size * size, records.iter().map(|record| record.game.history().len()).sum::<usize>());
        self.meter.reserve(&mut self.cells, rows * area)?;
        self.meter.reserve(&mut self.actions, rows)?;
        self.meter.reserve(&mut self.colours, rows)?;
        self.meter.reserve(&mut self.results, rows)?;
        self.meter.reserve(&mut self.margins, rows)?;
        self.meter.reserve(&mut self.games, rows)?;
        self.board = Some((kind, size));
        records.iter().for_each(|record| self.add_moves(record));

        let filled = self.cells.len();
        self.cells.resize(filled + rows * area, 0);
        let mut rest = &mut self.cells[filled..];
        let jobs = records.chunks(64).map(|records| {
            let rows: usize = records.iter().map(|record| record.game.history().len()).sum();
            (records, rest.split_off_mut(..rows * area).unwrap_or_default())
        });
        pool::for_each_parallel(threads.unwrap_or_else(pool::cores), jobs, |(records, cells)| {
            let positions = records.iter().flat_map(|record| record.game.positions().take(record.game.history().len()));
            positions.zip(cells.chunks_exact_mut(area)).for_each(|(position, cells)| write_cells(&position, cells));
        });
        Ok(())
    }

    /// Adds a game to every array but `cells`.
    fn add_moves(&mut self, record: &Record) {
        let verdict = record.verdict();
        let lead = verdict.and_then(|verdict| verdict.lead()).filter(|_| record.game.kind() == GameKind::Reversi);
        for ply in record.game.history() {
            let margin = lead.map(|lead| if ply.colour == Colour::Black { lead } else { 0.0 - lead });
            self.actions.push(ply.played.action(record.game.size()) as i16);
            self.colours.push(ply.colour.index() as i8);
            self.results.push(verdict.map_or(f32::NAN, |verdict| verdict.outcome.reward(ply.colour)));
            self.margins.push(margin.map_or(f32::NAN, |margin| margin as f32));
            self.games.push(self.game_count);
        }
        self.game_count += 1;
    }
}
