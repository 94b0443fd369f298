//! The skill levels below full strength.

use std::cmp::Reverse;

use super::Position;
use crate::base::Move;
use crate::search::Line;

/// How a numbered level plays. It errs as a person does: it looks only a few moves ahead, confuses moves of similar
/// value and, as a beginner, likes to flip many discs.
#[derive(Clone, Copy)]
pub struct SkillLevel {
    depth: u32,
    /// With at most this many empty cells, the level searches to the end of the game.
    exact_empties: u32,
    /// The largest random error in a move's score, in hundredths of a disc on 8×8.
    max_error: i32,
    /// The bonus for each disc that a move flips, in hundredths of a disc on 8×8.
    flip_bonus: i32,
}

const LEVELS: [SkillLevel; 10] = [
    SkillLevel { depth: 1, exact_empties: 0, max_error: 4000, flip_bonus: 400 },
    SkillLevel { depth: 1, exact_empties: 0, max_error: 2400, flip_bonus: 200 },
    SkillLevel { depth: 1, exact_empties: 2, max_error: 1600, flip_bonus: 100 },
    SkillLevel { depth: 1, exact_empties: 4, max_error: 1100, flip_bonus: 40 },
    SkillLevel { depth: 2, exact_empties: 6, max_error: 800, flip_bonus: 0 },
    SkillLevel { depth: 2, exact_empties: 8, max_error: 500, flip_bonus: 0 },
    SkillLevel { depth: 3, exact_empties: 10, max_error: 300, flip_bonus: 0 },
    SkillLevel { depth: 4, exact_empties: 12, max_error: 150, flip_bonus: 0 },
    SkillLevel { depth: 6, exact_empties: 15, max_error: 60, flip_bonus: 0 },
    SkillLevel { depth: 10, exact_empties: 18, max_error: 0, flip_bonus: 0 },
];

/// For this many plies every level errs by up to `OPENING_ERROR` or more, so that its games differ.
const OPENING_PLIES: usize = 20;
const OPENING_ERROR: i32 = 150;

impl SkillLevel {
    pub fn new(level: u8) -> SkillLevel {
        LEVELS[usize::from(level).clamp(1, LEVELS.len()) - 1]
    }

    /// This level as it plays in `position`: with some error in the opening, unless it solves the position.
    pub fn varied_in(self, position: &Position) -> SkillLevel {
        let empties = position.empties();
        let is_opening = position.size().pow(2) - empties < 4 + OPENING_PLIES && empties > self.exact_empties as usize;
        SkillLevel { max_error: self.max_error.max(if is_opening { OPENING_ERROR } else { 0 }), ..self }
    }

    pub fn depth(self, position: &Position) -> u32 {
        let empties = position.empties() as u32;
        if empties <= self.exact_empties { empties } else { self.depth }
    }

    /// Whether the level checks its moves for a wipe-out (the loss of all its discs). The beginners' levels, which have
    /// a flip bonus, do not.
    pub fn checks_wipe_outs(self) -> bool {
        self.flip_bonus == 0
    }

    /// How many of the best moves the level chooses among.
    pub fn multi_pv(self) -> usize {
        match self.max_error {
            0 => 1,
            1..=300 => 4,
            _ => usize::MAX,
        }
    }

    /// Sorts `lines` by their scores plus the level's random error and flip bonus, best first. If the level checks for
    /// wipe-outs, the moves that lose all its discs come last.
    pub fn sort_with_noise(self, position: &Position, lines: &mut [Line], random: &mut fastrand::Rng) {
        let size = position.size() as i32;
        lines.sort_by_cached_key(|line| {
            let error =
                (random.i32(-self.max_error..=self.max_error) + random.i32(-self.max_error..=self.max_error)) / 2;
            let (score, bonus) = (line.score.centidiscs(), self.flip_bonus * flips(position, line.moves[0]) as i32);
            let is_wiped_out = self.checks_wipe_outs() && score == -100 * size * size;
            Reverse(if is_wiped_out { i32::MIN } else { score + (error + bonus) * size / 8 })
        });
    }
}

/// The move that flips the most discs; the first in reading order of those that tie.
pub fn greedy_move(position: &Position) -> Option<Move> {
    position.legal_moves().into_iter().min_by_key(|&candidate| Reverse(flips(position, candidate)))
}

fn flips(position: &Position, candidate: Move) -> usize {
    candidate.point().map_or(0, |point| position.flip_count(point))
}
