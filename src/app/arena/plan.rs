//! A match or a tournament that is ready to be played: the checked form of the flags.

use super::entrant::Entrant;
use super::openings::Openings;
use super::pairings::Pairings;
use super::referee::Timeouts;
use super::sprt::Sprt;
use crate::base::Shard;
use crate::game::Game;
use crate::record::results::MatchSetup;

pub struct MatchPlan {
    pub setup: MatchSetup,
    /// The game before any opening move.
    pub start: Game,
    pub entrants: Vec<Entrant>,
    pub pairings: Pairings,
    pub openings: Openings,
    /// The number of rounds. In a round, each pairing plays one opening twice, with colours swapped.
    pub rounds: usize,
    pub shard: Option<Shard>,
    pub timeouts: Timeouts,
    pub jobs: usize,
    pub sprt: Option<Sprt>,
    /// Warnings about the flags, which are printed only once the engines have started.
    pub warnings: Vec<String>,
}

impl MatchPlan {
    /// The indices of the games in this run's shard, in order, whether played yet or not.
    pub fn games(&self) -> impl Iterator<Item = usize> + Send {
        let is_in_shard = |index: &usize| self.shard.is_none_or(|shard| shard.contains(*index as u64 / 2));
        (0..2 * self.rounds * self.pairings.count()).filter(is_in_shard)
    }
}
