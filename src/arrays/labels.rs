//! Labels for arrays of boards: the scores of moves, static evaluations and Connect6's policy.

use super::error::{ArrayError, check_length};
use super::{Boards, EnginePool};
use crate::base::GameKind;
use crate::engine::{Engine, Goal, Search};
use crate::game::Position;
use crate::reversi;
use crate::search::{Settings, StopToken};

/// The boards in one job, if each needs only the network.
const CHUNK: usize = 256;

impl EnginePool {
    /// Writes for each cell of each Reversi board the score of playing there, in discs for the side to move, or NaN if
    /// that is illegal. The search is that of [`Goal::Analyze`] at `depth`, in a new engine with a small table, and
    /// without the prover of wipe-outs. Scores are exact if `depth` is at least the number of empty cells.
    ///
    /// # Errors
    /// When the boards are not Reversi, `depth` is 0, `scores` has not a value for each cell, or the work is stopped.
    pub fn score_moves(
        &mut self,
        boards: Boards<'_>,
        depth: u32,
        scores: &mut [f32],
        stop: &StopToken,
    ) -> Result<(), ArrayError> {
        require(boards, GameKind::Reversi, "only Reversi's moves are scored; Connect6's are ranked by its policy")?;
        if depth == 0 {
            return Err(ArrayError::Unsuitable("the depth must be at least 1".to_owned()));
        }
        let (size, area) = (boards.size(), boards.size().pow(2));
        let chunk = CHUNK >> (2 * (depth.min(5) - 1));
        let table_bytes = reversi::label_table_bytes(depth, size, area);
        self.label(boards, (scores, area), (chunk, table_bytes), stop, |engine, positions, scores| {
            scores.fill(f32::NAN);
            Ok(engine.score_moves(positions, depth, stop, &mut |index, point, score| {
                scores[index * area + point.index(size)] = score.value() as f32;
            })?)
        })
    }

    /// Writes each board's static evaluation, as [`Engine::evaluate`] gives it and in the unit of
    /// [`Score::value`](crate::Score::value). A finished game gets its final score.
    ///
    /// # Errors
    /// When a position cannot occur, `scores` has not a value for each board, or the work is stopped.
    pub fn evaluate(&mut self, boards: Boards<'_>, scores: &mut [f32], stop: &StopToken) -> Result<(), ArrayError> {
        self.label(boards, (scores, 1), (CHUNK, 0), stop, |engine, positions, scores| {
            let evaluations = engine.static_scores(positions)?;
            scores.iter_mut().zip(evaluations).for_each(|(score, evaluation)| *score = evaluation.value() as f32);
            Ok(())
        })
    }

    /// Writes for each cell of each Connect6 board its probability of being the best next stone. That is
    /// [`Engine::policy`], or with `nodes` the cell's share of the visits in a search of that many nodes. A finished
    /// game gets zeros.
    ///
    /// # Errors
    /// When the boards are not Connect6, a position cannot occur, `shares` has not a value for each cell, or the work
    /// is stopped.
    pub fn policy(
        &mut self,
        boards: Boards<'_>,
        nodes: Option<u64>,
        shares: &mut [f32],
        stop: &StopToken,
    ) -> Result<(), ArrayError> {
        /// What a search's transposition table and graph take for each node.
        const NODE_BYTES: u64 = 512;
        require(boards, GameKind::Connect6, "only Connect6 has a policy; Reversi's moves are scored")?;
        let (size, area) = (boards.size(), boards.size().pow(2));
        let table_bytes = usize::try_from(nodes.unwrap_or(0).saturating_mul(NODE_BYTES)).unwrap_or(usize::MAX);
        let chunk = if nodes.is_some() { 1 } else { CHUNK / 4 };
        self.label(boards, (shares, area), (chunk, table_bytes), stop, |engine, positions, shares| {
            shares.fill(0.0);
            let shares = shares.chunks_exact_mut(area);
            let Some(nodes) = nodes else {
                for (policy, shares) in engine.policies(positions)?.into_iter().zip(shares) {
                    policy.into_iter().for_each(|(point, share)| shares[point.index(size)] = share as f32);
                }
                return Ok(());
            };
            positions.iter().zip(shares).filter(|(position, _)| position.outcome().is_none()).try_for_each(
                |(position, shares)| {
                    write_visit_shares(engine, position, Search::new(Goal::Analyze(1)).nodes(nodes).stop(stop), shares)
                },
            )
        })
    }

    /// Calls `work` on `chunk` positions at a time, with their part of `values`, which has `width` for each.
    fn label(
        &mut self,
        boards: Boards<'_>,
        (values, width): (&mut [f32], usize),
        (chunk, table_bytes): (usize, usize),
        stop: &StopToken,
        work: impl Fn(&mut Engine, &[Position], &mut [f32]) -> Result<(), ArrayError> + Sync,
    ) -> Result<(), ArrayError> {
        check_length("values", values, boards.len() * width)?;
        let default = Settings::default();
        let settings = Settings { hash_mib: (table_bytes >> 20).clamp(1, default.hash_mib), ..default };
        self.run(settings, values.chunks_mut(chunk * width).enumerate(), stop, |engine, (job, values)| {
            let positions = (job * chunk..).take(values.len() / width).map(|index| boards.position(index, None));
            work(engine, &positions.collect::<Result<Vec<_>, _>>()?, values)
        })
    }
}

fn require(boards: Boards<'_>, kind: GameKind, otherwise: &str) -> Result<(), ArrayError> {
    if boards.kind() == kind { Ok(()) } else { Err(ArrayError::Unsuitable(otherwise.to_owned())) }
}

/// Searches, and adds to `shares` each cell's share of the visits. A turn's visits are divided between its stones.
fn write_visit_shares(
    engine: &mut Engine,
    position: &Position,
    search: Search<'_>,
    shares: &mut [f32],
) -> Result<(), ArrayError> {
    let report = engine.think(position, search)?;
    let ranking = engine.ranking(position);
    let mut turns: Vec<_> = ranking.iter().map(|ranked| (&ranked.turn[..], ranked.visits as f32)).collect();
    // A proved win and a forced turn have no visits to count.
    if turns.is_empty() {
        turns.push((report.lines[0].turn(), 1.0));
    }
    let total: f32 = turns.iter().map(|(_, visits)| visits).sum();
    for (turn, visits) in turns {
        turn.iter().for_each(|stone| shares[stone.action(position.size())] += visits / total / turn.len() as f32);
    }
    Ok(())
}
