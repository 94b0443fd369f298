//! Direct Reversi searches for self-play and calibration, without an `Engine`.

use std::path::PathBuf;

use crate::app::train::files;
use crate::base::Move;
use crate::reversi::{Player, Position};
use crate::search::{Limits, Report, SearchContext, Settings, TimeManager, TranspositionTable, Workers};

/// A player with the built-in data, overridden by the files in `weights`.
pub fn player_with(weights: &[PathBuf]) -> anyhow::Result<Player> {
    let mut player = Player::default();
    for path in weights {
        files::read(path, |frame| player.load(frame))?;
    }
    Ok(player)
}

/// One thread's transposition table, caches and settings, with a player that many threads may share.
pub struct SearchWorker<'a> {
    player: &'a Player,
    pub settings: Settings,
    table: TranspositionTable,
    workers: Workers,
}

impl<'a> SearchWorker<'a> {
    pub fn new(player: &'a Player, hash_mib: usize) -> anyhow::Result<SearchWorker<'a>> {
        Ok(SearchWorker {
            player,
            settings: Settings::default(),
            table: TranspositionTable::new(hash_mib)?,
            workers: Workers::default(),
        })
    }

    pub fn with_context<T>(
        &mut self,
        limits: Limits,
        progress: &mut dyn FnMut(&Report),
        work: impl FnOnce(&Player, &mut SearchContext<'_>) -> T,
    ) -> T {
        self.table.next_search();
        let (time_manager, random) = (&TimeManager::without_stop_token(limits), &mut fastrand::Rng::with_seed(0));
        let SearchWorker { settings, table, workers, .. } = self;
        work(self.player, &mut SearchContext { settings, table, workers, time_manager, random, progress })
    }

    /// Each legal move with the static evaluation after it, for the mover and in hundredths of a disc.
    pub fn evaluate_moves(&self, position: &Position) -> impl Iterator<Item = (Move, i32)> + use<> {
        let moves = position.legal_moves();
        let children: Vec<_> = moves.iter().filter_map(|&played| position.after(played)).collect();
        let scores = self.player.static_scores(&children, self.settings.cpu);
        moves.into_iter().zip(scores.into_iter().map(|score| -score.centidiscs()))
    }

    /// A cheap search for the best `lines` moves and their scores. With no `depth` it solves the position.
    pub fn quick_analyze(&mut self, position: &Position, lines: usize, depth: Option<u32>) -> Report {
        let limits = Limits { depth, ..Limits::default() };
        self.with_context(limits, &mut |_| {}, |player, context| player.quick_analyze(position, lines, context))
    }
}
