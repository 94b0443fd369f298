//! A Connect6 proof as a record with variations.

use super::{Engine, Search, SearchError};
use crate::base::Move;
use crate::connect6::ProofError;
use crate::game::{Game, Position};
use crate::record::{MoveNode, Record};
use crate::search::{Certainty, Limits, Line, Report, Score, SearchContext, TimeManager};

/// A search's report and, if it has proved a Connect6 win for either side, the game with the proof tree after it.
pub type Proved = (Report, Option<Result<Record, ProofError>>);

impl Engine {
    /// As [`Engine::think`] for a game's last position, with the proof of a Connect6 win as a record's variations.
    ///
    /// # Errors
    /// When the game is over, or the search's memory cannot be allocated.
    pub fn prove(&mut self, game: &Game, search: Search<'_>) -> Result<Proved, SearchError> {
        self.prove_with_listener(game, search, &mut |_| {})
    }

    /// As [`Engine::prove`], and also reports progress to `listener`, which need not be `Send`.
    pub(crate) fn prove_with_listener(
        &mut self,
        game: &Game,
        search: Search<'_>,
        listener: &mut dyn FnMut(&Report),
    ) -> Result<Proved, SearchError> {
        self.connect6.forget_proof_replays();
        let time_manager = &TimeManager::new(Limits::default(), search.stop.clone(), &self.clock);
        let report = self.think_with_listener(game.position(), search, listener)?;
        let proof = self.guarded(|engine| engine.read_proof(game, &report.lines[0], time_manager))?;
        Ok((report, proof))
    }

    /// The proof of `best`, the line that the last search found, if that is a proved Connect6 win or loss.
    fn read_proof(
        &mut self,
        game: &Game,
        best: &Line,
        time_manager: &TimeManager,
    ) -> Result<Option<Result<Record, ProofError>>, SearchError> {
        let (Position::Connect6(position), Some(table)) = (game.position(), &self.table) else { return Ok(None) };
        let (winner, turns) = match (best.score, best.certainty) {
            (Score::WinIn(turns), Certainty::Exact) => (position.side(), turns as u8),
            (Score::LossIn(turns), Certainty::Exact) => (position.side().opponent(), turns as u8),
            _ => return Ok(None),
        };
        let context = &SearchContext {
            settings: &self.settings,
            table,
            workers: &mut self.workers,
            time_manager,
            random: &mut self.random,
            progress: &mut |_| {},
        };
        let stones = match self.connect6.proof(position, (winner, turns), context) {
            Ok(stones) => stones,
            Err(cause) => return Ok(Some(Err(cause))),
        };
        let record = Record::new(game.clone());
        let mut nodes = record.tree();
        let last = nodes.len() - 1;
        nodes[last].comment =
            format!("{winner} wins within {turns} turns. {}", stones[0].comment).trim_end().to_owned();
        nodes.extend(stones.into_iter().skip(1).map(|stone| MoveNode {
            comment: stone.comment,
            ..MoveNode::new(last + stone.parent, Move::Place(stone.stone.point()))
        }));
        record.with_tree(*game.start(), &nodes).map(|record| Some(Ok(record))).map_err(|_| SearchError::Internal)
    }
}
