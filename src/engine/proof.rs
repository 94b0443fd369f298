//! The proofs of Connect6 wins, as files and as records with variations.

use std::io::Read;

use super::{Engine, Search, SearchError};
use crate::base::{Colour, Move};
use crate::connect6::proof::verify::{self, VerifyError};
use crate::connect6::proof::{ForcedWin, ProofError};
use crate::game::{Game, Position};
use crate::record::{MoveNode, Record};
use crate::search::Report;

/// A search's report and, if it has proved a Connect6 win for either side, the game with the proof tree after it.
pub type Proved = (Report, Option<Result<Record, ProofError>>);

impl Engine {
    /// As [`Engine::think`] for a game's last position, with the proof of a Connect6 win as a record's variations.
    ///
    /// # Errors
    /// When the game is over, or the search's memory cannot be allocated.
    pub fn prove(&mut self, game: &Game, search: Search<'_>) -> Result<Proved, SearchError> {
        let (report, win) = self.find_win(game.position(), search)?;
        Ok((report, win.map(|win| win.to_record(game, u32::MAX))))
    }

    /// As [`Engine::think`], with the win of either side if a Connect6 search for [`Goal::Solve`](super::Goal::Solve)
    /// has proved one.
    ///
    /// ```
    /// # use flipsix::*;
    /// let mut game = Game::new(GameKind::Connect6, 19)?;
    /// game.play_text("J9 A0 A18 K9 L9 S0 S18")?;
    /// let (_, win) = Engine::default().find_win(game.position(), Search::new(Goal::Solve))?;
    /// let mut file = Vec::new();
    /// win.expect("Black wins").write(&mut file)?;
    /// assert_eq!(verify_proof(&file[..])?.winner, Colour::Black);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// When the game is over, or the search's memory cannot be allocated.
    pub fn find_win(
        &mut self,
        position: &Position,
        search: Search<'_>,
    ) -> Result<(Report, Option<ForcedWin>), SearchError> {
        self.search(position, search, &mut |_| {})
    }

    /// Runs one slice of a long proof; see `connect6::Player::prove_slice`.
    #[cfg(feature = "cli")]
    pub(crate) fn prove_slice(
        &mut self,
        position: &crate::connect6::Position,
        start: (&mut crate::connect6::Snapshot, Option<crate::base::Shard>),
        file: &mut std::fs::File,
        (limits, stop): (crate::Limits, &crate::StopToken),
    ) -> Result<Result<(Report, crate::connect6::SliceEnd), crate::ProofError>, SearchError> {
        let time_manager = &crate::search::TimeManager::new(limits, stop.clone(), &self.clock);
        self.guarded(|engine| {
            let progress = &mut |_: &Report| {};
            let (mut context, _, player) =
                engine.start_search(&Position::Connect6(*position), time_manager, progress)?;
            Ok(player.prove_slice(position, start, file, &mut context))
        })
    }
}

impl ForcedWin {
    /// The `game` that led to this win, with the proof as its variations: one turn for the winner, and one defence for
    /// each of its answers. A variation ends after `max_turns` turns of the winner, or sooner if the tree would pass
    /// 400,000 stones or the search had too little memory to keep the rest.
    ///
    /// # Errors
    /// When the game ends in another position.
    pub fn to_record(&self, game: &Game, max_turns: u32) -> Result<Record, ProofError> {
        if *game.position() != Position::Connect6(*self.position()) {
            return Err(ProofError::OtherGame);
        }
        let (stones, record) = (self.tree(max_turns), Record::new(game.clone()));
        let mut nodes = record.tree();
        let last = nodes.len() - 1;
        nodes[last].comment = format!("{} wins within {} turns. {}", self.winner(), self.turns(), stones[0].comment)
            .trim_end()
            .to_owned();
        nodes.extend(stones.into_iter().skip(1).map(|stone| MoveNode {
            comment: stone.comment,
            ..MoveNode::new(last + stone.parent, Move::Place(stone.stone.point()))
        }));
        record.with_tree(*game.start(), &nodes).map_err(|_| ProofError::OtherGame)
    }
}

/// What [`verify_proof`] has found a file to prove.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// The position that is won.
    pub position: Position,
    /// The side that wins, which need not be the side to move.
    pub winner: Colour,
    /// The most turns that the winner needs, including the six.
    pub turns: u32,
    /// The winner's turns that the file holds.
    pub steps: u64,
    /// The defences that were checked, besides those that leave a threat unblocked.
    pub defences: u64,
}

/// Checks a Connect6 proof file against every defence. The checker shares no code with the search.
///
/// # Errors
/// When the file is not a whole proof file, or its proof is wrong.
pub fn verify_proof(file: impl Read) -> Result<Verified, VerifyError> {
    let verify::Checked { position, winner, turns, steps, defences } = verify::verify(file)?;
    Ok(Verified { position: Position::Connect6(position), winner, turns, steps, defences })
}
