//! One slice of a proof search that may run for hours.

use std::io::Write;

use super::mcts::{self, NodeResult, Purpose, SearchTask, Snapshot};
use super::player::Player;
use super::position::Position;
use super::proof::{ForcedWin, ProofError, ProofWriter};
use crate::base::Shard;
use crate::search::{Certainty, Report, Score, SearchContext};

/// How a slice has ended.
pub enum SliceEnd {
    Won(Box<ForcedWin>),
    /// Neither side can force a six.
    Drawn,
    /// Every turn of the shard is refuted.
    ShardDone,
    /// The memory is full, or the search's limits are reached.
    Open,
}

impl Player {
    /// Goes on from `snapshot` until the memory is full, and with a `shard` tries only its share of the first turns.
    /// Unless the position is decided, it then replaces the snapshot, and appends the proofs that this names to `file`.
    pub fn prove_slice(
        &mut self,
        position: &Position,
        (snapshot, shard): (&mut Snapshot, Option<Shard>),
        file: &mut dyn Write,
        context: &mut SearchContext<'_>,
    ) -> Result<(Report, SliceEnd), ProofError> {
        self.start_slice(context.settings.hash_mib);
        let task = self.task(Purpose::Proof, context);
        let (graph, proofs) = (task.graph, task.tables.proofs);
        snapshot.restore(position, graph, proofs, &task.tuning)?;
        let task = SearchTask { shard, max_proof_bytes: Some(proofs.bytes() + proofs.budget() / 4 * 3), ..task };
        let (report, result) = mcts::run(position, task, context);
        let is_drawn =
            report.best().is_some_and(|line| (line.score, line.certainty) == (Score::Points(0), Certainty::Exact));
        let end = match (&result, shard) {
            (Some(NodeResult::Lost(_) | NodeResult::Drawn), Some(_)) => SliceEnd::ShardDone,
            _ if is_drawn => SliceEnd::Drawn,
            _ => {
                super::player::forced_win(position, &report, result).map(Box::new).map_or(SliceEnd::Open, SliceEnd::Won)
            }
        };
        if matches!(end, SliceEnd::Open | SliceEnd::ShardDone) {
            *snapshot =
                Snapshot::take(graph, position, proofs.budget() / 4, &mut ProofWriter::new(file, position.size()))?;
        }
        self.clear();
        Ok((report, end))
    }
}
