//! A Connect6 proof as a record with variations.

use super::{Engine, Search, SearchError};
use crate::base::Move;
use crate::connect6::NoProof;
use crate::game::{Game, Position};
use crate::record::{Node, Record};
use crate::search::{Certainty, Context, Limits, Report, Score, TimeManager};

/// A search's report and, if it has proved a win for either side, the game with that proof after it.
pub type Proved = (Report, Option<Result<Record, NoProof>>);

impl Engine {
    /// Runs a search of the game's last position, and reads out what it proves.
    pub(crate) fn prove(&mut self, game: &Game, search: Search<'_>) -> Result<Proved, SearchError> {
        self.connect6.forget_sieges();
        let time_manager = &TimeManager::new(Limits::default(), search.stop.clone(), &self.clock);
        let report = self.think(game.position(), search)?;
        let (Position::Connect6(position), Some(table), best) = (game.position(), &self.table, &report.lines[0]) else {
            return Ok((report, None));
        };
        let claim = match (best.score, best.certainty) {
            (Score::WinIn(turns), Certainty::Exact) => (position.side(), turns as u8),
            (Score::LossIn(turns), Certainty::Exact) => (position.side().opponent(), turns as u8),
            _ => return Ok((report, None)),
        };
        let context =
            &Context { settings: &self.settings, table, time_manager, random: &mut self.random, progress: &mut |_| {} };
        let steps = match self.connect6.proof(position, claim, context) {
            Ok(steps) => steps,
            Err(cause) => return Ok((report, Some(Err(cause)))),
        };
        let record = Record::new(game.clone());
        let mut nodes = record.tree();
        let last = nodes.len() - 1;
        nodes[last].comment =
            format!("{} wins within {} turns. {}", claim.0, claim.1, steps[0].remark).trim_end().to_owned();
        nodes.extend(steps.into_iter().skip(1).map(|step| Node {
            parent: last + step.parent,
            played: Move::Place(step.stone.point()),
            comment: step.remark,
        }));
        let record = record.with_tree(*game.start(), &nodes).map_err(|_| SearchError::Internal)?;
        Ok((report, Some(Ok(record))))
    }
}
