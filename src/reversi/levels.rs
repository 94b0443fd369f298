//! The levels below full strength.

use std::cmp::Reverse;

use super::Position;
use crate::base::Move;
use crate::search::Line;

/// How a graded level plays. Its mistakes are a person's: it looks a few moves ahead, misjudges
/// moves that are nearly as good as the best, and as a beginner likes to flip many discs.
#[derive(Clone, Copy)]
pub struct Grade {
    depth: u32,
    /// From this many empty cells on, it reads to the end.
    exact_empties: u32,
    /// The most by which it misjudges a move, in hundredths of a disc on 8×8.
    blur: i32,
    /// What it thinks each flipped disc is worth, in the same unit.
    greed: i32,
}

const GRADES: [Grade; 10] = [
    Grade { depth: 1, exact_empties: 0, blur: 4000, greed: 400 },
    Grade { depth: 1, exact_empties: 0, blur: 2400, greed: 200 },
    Grade { depth: 1, exact_empties: 2, blur: 1600, greed: 100 },
    Grade { depth: 1, exact_empties: 4, blur: 1100, greed: 40 },
    Grade { depth: 2, exact_empties: 6, blur: 800, greed: 0 },
    Grade { depth: 2, exact_empties: 8, blur: 500, greed: 0 },
    Grade { depth: 3, exact_empties: 10, blur: 300, greed: 0 },
    Grade { depth: 4, exact_empties: 12, blur: 150, greed: 0 },
    Grade { depth: 6, exact_empties: 15, blur: 60, greed: 0 },
    Grade { depth: 10, exact_empties: 18, blur: 0, greed: 0 },
];

impl Grade {
    pub fn new(level: u8) -> Grade {
        GRADES[usize::from(level).clamp(1, GRADES.len()) - 1]
    }

    pub fn depth(self, position: &Position) -> u32 {
        let empties = position.empties() as u32;
        if empties <= self.exact_empties { empties } else { self.depth }
    }

    /// Whether it looks out for wipe-outs. The beginners' levels do not.
    pub fn is_wary(self) -> bool {
        self.greed == 0
    }

    /// How many of the best moves it might play.
    pub fn lines(self) -> usize {
        match self.blur {
            0 => 1,
            1..=300 => 4,
            _ => usize::MAX,
        }
    }

    /// Puts first the line that it takes for the best.
    pub fn misjudge(self, position: &Position, lines: &mut [Line], random: &mut fastrand::Rng) {
        let size = position.size() as i32;
        lines.sort_by_cached_key(|line| {
            let error = (random.i32(-self.blur..=self.blur) + random.i32(-self.blur..=self.blur)) / 2;
            let (score, liking) = (line.score.centidiscs(), self.greed * flips(position, line.moves[0]) as i32);
            let is_fatal = self.is_wary() && score == -100 * size * size;
            Reverse(if is_fatal { i32::MIN } else { score + (error + liking) * size / 8 })
        });
    }
}

/// The move that flips the most discs; the first in reading order of those that tie.
pub fn greediest(position: &Position) -> Option<Move> {
    position.legal_moves().into_iter().min_by_key(|&candidate| Reverse(flips(position, candidate)))
}

fn flips(position: &Position, candidate: Move) -> usize {
    candidate.point().map_or(0, |point| position.flip_count(point))
}
