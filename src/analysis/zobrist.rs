//! Zobrist hashing under the eight symmetries of the board, for a key that mirrored and rotated positions share.

use crate::base::{Colour, GameKind, Move, Point, splitmix64};
use crate::game::Position;

const STRIDE: usize = 26;
const DIRECTIONS: [(i8, i8); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// The Zobrist key of each cell and colour.
static ZOBRIST_KEYS: [[u64; 2]; STRIDE * STRIDE] = {
    let (mut table, mut index) = ([[0; 2]; STRIDE * STRIDE], 0);
    while index < 2 * table.len() {
        table[index / 2][index % 2] = splitmix64(index as u64);
        index += 1;
    }
    table
};

/// The hashes of a position's eight symmetric images, as [`Point::transformed`] numbers them.
#[derive(Clone, Copy, Debug)]
pub struct SymmetricHash {
    images: [u64; 8],
    kind: GameKind,
    size: usize,
    /// Who places the next disc or stone; nobody after the end.
    mover: Option<Colour>,
    /// Whether the mover has two Connect6 stones left to place.
    has_two_stones: bool,
}

impl SymmetricHash {
    /// A position with a forced pass hashes as the position after the pass.
    pub fn of(position: &Position) -> SymmetricHash {
        let mut hashes = SymmetricHash {
            images: [0; 8],
            kind: position.kind(),
            size: position.size(),
            mover: mover(position),
            has_two_stones: position.moves_left_in_turn() == 2,
        };
        for point in Point::all(position.size()) {
            position.cell(point).into_iter().for_each(|colour| hashes.toggle(point, colour));
        }
        hashes
    }

    /// Updates the hashes of `before` incrementally to those of `after`, which a move on `point` leads to.
    pub fn update(&mut self, before: &Position, point: Point, after: &Position) {
        let colour = before.side();
        self.toggle(point, colour);
        (self.mover, self.has_two_stones) = (mover(after), after.moves_left_in_turn() == 2);
        if self.kind == GameKind::Connect6 {
            return;
        }
        for (across, down) in DIRECTIONS {
            let step = |at: Point| Point::new(at.column.wrapping_add_signed(across), at.row.wrapping_add_signed(down));
            let mut at = step(point);
            while before.cell(at) == Some(colour.opponent()) && after.cell(at) == Some(colour) {
                Colour::BOTH.into_iter().for_each(|colour| self.toggle(at, colour));
                at = step(at);
            }
        }
    }

    /// Adds or removes a stone in all eight hashes. `mover` does not change.
    pub fn toggle(&mut self, point: Point, colour: Colour) {
        for (symmetry, image) in (0..).zip(&mut self.images) {
            *image ^= ZOBRIST_KEYS[point.transformed(symmetry, self.size).index(STRIDE)][colour.index()];
        }
    }

    /// The canonical key: equal for all images of a position, and mixed with the game, the size and the turn.
    pub fn key(&self) -> u64 {
        let mover = self.mover.map_or(2, Colour::index);
        let rules = (1 << 16)
            + (usize::from(self.has_two_stones) << 8)
            + (self.size << 3)
            + ((self.kind as usize) << 2)
            + mover;
        self.least() ^ splitmix64(rules as u64)
    }

    /// The symmetries that turn the position into its canonical image, the one with the least hash. There are
    /// several if the position is symmetric.
    pub fn symmetries(&self) -> impl Iterator<Item = u8> + use<> {
        let (images, least) = (self.images, self.least());
        (0..8).filter(move |&symmetry| images[usize::from(symmetry)] == least)
    }

    /// The first of [`SymmetricHash::symmetries`].
    pub fn symmetry(&self) -> u8 {
        self.symmetries().next().unwrap_or_default()
    }

    /// `moves` of this position, as they are in its canonical image.
    pub fn to_canonical(self, moves: &[Move]) -> Vec<Move> {
        self.transformed(moves, self.symmetry())
    }

    /// Undoes [`SymmetricHash::to_canonical`], which may have been called for another image of this position.
    pub fn to_own(self, canonical: &[Move]) -> Vec<Move> {
        self.transformed(canonical, Point::inverse(self.symmetry()))
    }

    fn transformed(&self, moves: &[Move], symmetry: u8) -> Vec<Move> {
        let image = |point: Point| Move::Place(point.transformed(symmetry, self.size));
        moves.iter().map(|played| played.point().map_or(Move::Pass, image)).collect()
    }

    fn least(&self) -> u64 {
        self.images.into_iter().fold(u64::MAX, u64::min)
    }
}

fn mover(position: &Position) -> Option<Colour> {
    let side = position.side();
    position.outcome().is_none().then(|| if position.must_pass() { side.opponent() } else { side })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn updated_hashes_equal_fresh_ones() {
        let mut random = fastrand::Rng::with_seed(1);
        for kind in [GameKind::Reversi, GameKind::Connect6] {
            for size in kind.sizes() {
                let mut position = Position::new(kind, size).unwrap();
                let mut hashes = SymmetricHash::of(&position);
                while let Some(played) = random.choice(position.legal_moves()) {
                    let after = position.after(&[played]).unwrap();
                    played.point().into_iter().for_each(|point| hashes.update(&position, point, &after));
                    position = after;
                    assert_eq!(hashes.key(), SymmetricHash::of(&position).key());
                }
            }
        }
    }

    #[test]
    fn every_symmetry_is_undone_by_its_inverse() {
        let point = Point::new(1, 2);
        assert!(
            (0..8).all(|symmetry| point.transformed(symmetry, 8).transformed(Point::inverse(symmetry), 8) == point)
        );
    }
}
