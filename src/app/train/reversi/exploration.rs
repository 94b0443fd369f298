//! How self-play departs from best play, so that its positions are like those that a search evaluates.

use super::searcher::SearchWorker;
use crate::base::{Colour, Move};
use crate::reversi::eval::layout::SizeFamily;
use crate::reversi::{Position, SkillLevel, greedy_move};

/// On a wide board one move in 40 is random, or one in 12 once positions are solved.
const RANDOM_MOVE_ODDS: [u32; 2] = [40, 12];
/// In one wide game in this many, one side starts by always flipping the most discs.
const GREEDY_SIDE_ODDS: u32 = 10;
/// The largest random error in a small board's move scores, in hundredths of a disc.
const NOISE: i32 = 300;
/// One small game in this many aims at lopsided scores.
const LOPSIDED_ODDS: u32 = 6;

/// The plan of one game.
pub struct Exploration {
    /// The number of empty cells at which the opening ends.
    opening_end: usize,
    policy: Policy,
}

enum Policy {
    /// Up to 8×8, the evaluation chooses every move, as it does inside a search. After moves that a search chose, the
    /// network would learn that the last move is better than it looks. Half of the moves aim at a random score within
    /// `spread` hundredths of a disc, which keeps the game as close as a search's leaves are.
    ByEvaluation { spread: i32 },
    /// On a wide board, where one move changes little, the search chooses most moves.
    BySearch {
        /// The weak level that plays the opening. It differs between games, so that the network learns both wild and
        /// nearly sound positions.
        opening_level: SkillLevel,
        /// A side that always flips the most discs, and the number of empty cells at which it stops doing so. Its moves
        /// are not exploratory, so their outcome reaches the training targets. That teaches what good play never shows:
        /// a side with few discs can be wiped out.
        greedy_side: Option<(Colour, usize)>,
    },
}

impl Exploration {
    pub fn new(start: &Position, random: &mut fastrand::Rng) -> Exploration {
        let empties = start.empties();
        if SizeFamily::of(start.size()) != SizeFamily::Wide {
            let spread = if random.u32(..LOPSIDED_ODDS) == 0 { random.i32(800..3000) } else { random.i32(100..800) };
            let opening_end = empties - random.usize(2..=empties / 2);
            return Exploration { opening_end, policy: Policy::ByEvaluation { spread } };
        }
        let opening_end = empties - random.usize(2..=(empties / 3).min(3 * start.size()));
        let opening_level = SkillLevel::new(random.u8(1..=5));
        let greedy_side = (random.u32(..GREEDY_SIDE_ODDS) == 0)
            .then(|| (if random.bool() { Colour::Black } else { Colour::White }, random.usize(empties / 2..empties)));
        Exploration { opening_end, policy: Policy::BySearch { opening_level, greedy_side } }
    }

    pub fn is_opening(&self, position: &Position) -> bool {
        position.empties() > self.opening_end
    }

    /// The move of the greedy side, if it is to move.
    pub fn greedy_move(&self, position: &Position) -> Option<Move> {
        let Policy::BySearch { greedy_side: Some((side, end)), .. } = self.policy else { return None };
        (side == position.side() && position.empties() > end).then(|| greedy_move(position)).flatten()
    }

    /// The move to play in place of the search's, if any. `is_exact` tells whether the position is one to solve.
    pub fn deviation(
        &self,
        position: &Position,
        is_exact: bool,
        searcher: &mut SearchWorker<'_>,
        random: &mut fastrand::Rng,
    ) -> Option<Move> {
        match self.policy {
            Policy::ByEvaluation { spread } => {
                let aim = random.bool().then(|| random.i32(-spread..=spread));
                let chosen = searcher.evaluate_moves(position).min_by_key(|&(_, score)| {
                    let score = score + (random.i32(-NOISE..=NOISE) + random.i32(-NOISE..=NOISE)) / 2;
                    aim.map_or(-score, |aim| (score - aim).abs())
                });
                chosen.map(|(played, _)| played)
            }
            Policy::BySearch { opening_level, .. } if self.is_opening(position) => {
                let mut lines = searcher.quick_analyze(position, usize::MAX, Some(1)).lines;
                opening_level.sort_with_noise(position, &mut lines, random);
                lines.first().map(|line| line.moves[0])
            }
            Policy::BySearch { .. } if random.u32(..RANDOM_MOVE_ODDS[usize::from(is_exact)]) == 0 => {
                random.choice(position.legal_moves())
            }
            Policy::BySearch { .. } => None,
        }
    }
}
