//! Canonical forms: one key for a position and its seven mirror images, and turns as they stand on that key's board.

use std::fmt;

use arrayvec::ArrayVec;

use super::error::BookError;
use crate::base::{Colour, GameKind, Move, Point, splitmix64};
use crate::game::Position;

/// Up to this size a Reversi position fits a key whole.
const MAX_BITBOARD_SIZE: usize = 8;
/// The smallest board on which the edges are too far away to matter to a Connect6 opening.
const MIN_CENTRED_SIZE: usize = 15;

/// For Reversi up to 8×8, the mover's and the opponent's bitboards. For other boards, 0 and a hash of the cells. Of a
/// position's eight images, the one with the least key is canonical.
pub type Key = (u64, u64);
/// One move, or the two stones of a Connect6 turn.
pub type Turn = ArrayVec<Move, 2>;
/// A cell's distance from the centre: columns to the right, and rows down.
type Offset = [i8; 2];

/// A turn on the canonical image of its position. A turn of one move has that cell twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct StoredTurn(pub [Offset; 2]);

impl StoredTurn {
    pub fn single(point: Point, size: usize) -> StoredTurn {
        StoredTurn([offset(point, size); 2])
    }
}

/// The boards that a book is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope {
    pub kind: GameKind,
    /// `None` for a Connect6 book of openings round the centre, which serves every size from `MIN_CENTRED_SIZE`.
    pub size: Option<usize>,
}

impl Scope {
    pub const OTHELLO: Scope = Scope { kind: GameKind::Reversi, size: Some(8) };
    pub const CONNECT6: Scope = Scope { kind: GameKind::Connect6, size: Some(19) };
    pub const CENTRED: Scope = Scope { kind: GameKind::Connect6, size: None };

    pub fn of(position: &Position) -> Scope {
        Scope { kind: position.kind(), size: Some(position.size()) }
    }

    pub fn fits(self, position: &Position) -> bool {
        self.kind == position.kind()
            && self.size.map_or(position.size() >= MIN_CENTRED_SIZE, |size| size == position.size())
    }

    /// Refuses a position of another game or size.
    pub fn check_fits(self, position: &Position) -> Result<(), BookError> {
        let unsuitable = || BookError::Unsuitable(format!("the book is for {self}, not {}", Scope::of(position)));
        self.fits(position).then_some(()).ok_or_else(unsuitable)
    }

    /// Whether a book of this scope can take the positions of one of `other`. A centred book's keys are those of any
    /// odd size, but it cannot take lines that may depend on one size's edges.
    pub fn takes(self, other: Scope) -> bool {
        self == other || other == Scope::CENTRED && other.fits(&self.start()) && self.start().size() % 2 == 1
    }

    /// Refuses a centred book, to which only its trainer may add lines.
    pub fn check_sized(self) -> Result<(), BookError> {
        let advice =
            || BookError::Unsuitable(format!("the book is for {self}; to add to it, merge it into a new book"));
        self.size.map(drop).ok_or_else(advice)
    }

    /// The start of a game.
    pub fn start(self) -> Position {
        Position::new(self.kind, self.size.unwrap_or(self.kind.default_size())).expect("a scope has a valid size")
    }

    /// The size of the board, if keys are bitboards.
    pub fn bitboard_size(self) -> Option<usize> {
        self.size.filter(|&size| self.kind == GameKind::Reversi && size <= MAX_BITBOARD_SIZE)
    }

    /// The score of one disc. In Connect6 it is the lead that improves the chance of winning about as much.
    pub fn disc(self) -> f64 {
        if self.kind == GameKind::Reversi { 100.0 } else { 40.0 }
    }

    /// The position that has this key, if keys are bitboards. The mover is whoever it would be without passes.
    pub fn position_of(self, (own, other): Key) -> Option<Position> {
        let size = self.bitboard_size()?;
        let mover = Colour::BOTH[(own | other).count_ones() as usize % 2];
        let cell = |point: Point| {
            let has = |discs: u64| discs >> point.index(MAX_BITBOARD_SIZE) & 1 == 1;
            has(own).then_some(mover).or(has(other).then_some(mover.opponent()))
        };
        let cells: ArrayVec<_, 64> = Point::all(size).map(cell).collect();
        Position::from_cells(self.kind, size, &cells, mover).ok()
    }

    /// The canonical form of a position that fits.
    pub fn canonical(self, position: &Position) -> Canonical {
        match (position, self.bitboard_size()) {
            (Position::Reversi(position), Some(size)) => Canonical::of_discs(position.discs(), size),
            _ => {
                let (size, is_even) = (position.size(), self.size.is_some_and(|size| size % 2 == 0));
                Canonical::least(hashes(position, is_even).map(|hash| (0, hash)), size, is_even)
            }
        }
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.size {
            Some(size) => write!(f, "{} on {size}x{size}", self.kind.title()),
            None => write!(f, "{} round the centre of any size from {MIN_CENTRED_SIZE}", self.kind.title()),
        }
    }
}

/// A position's key, with the ways to turn the position into the key's image.
#[derive(Clone, Copy, Debug)]
pub struct Canonical {
    pub key: Key,
    /// A bit for each such symmetry, as [`Point::transformed`] numbers them. A symmetric position has several.
    symmetries: u8,
    size: usize,
    /// Whether the axes of symmetry run between cells, and not through the centre cell.
    is_even: bool,
}

impl Canonical {
    pub fn of_discs((own, other): Key, size: usize) -> Canonical {
        let [own, other] = [own, other].map(|discs| bitboard_images(discs, size));
        Canonical::least(std::array::from_fn(|symmetry| (own[symmetry], other[symmetry])), size, true)
    }

    fn least(images: [Key; 8], size: usize, is_even: bool) -> Canonical {
        let key = images.into_iter().min().unwrap_or_default();
        let symmetries = images.iter().rev().fold(0, |bits, &image| bits << 1 | u8::from(image == key));
        Canonical { key, symmetries, size, is_even }
    }

    fn symmetries(&self) -> impl Iterator<Item = u8> + use<> {
        crate::base::bits(self.symmetries).map(|symmetry| symmetry as u8)
    }

    /// The form in which `turn` is stored. Turns that are mirror images of each other get the same.
    pub fn store(&self, turn: &[Move]) -> StoredTurn {
        let cell = |played: Option<&Move>| played.and_then(|played| played.point()).unwrap_or(Point::new(0, 0));
        let ends = [turn.first(), turn.last()].map(|played| offset(cell(played), self.size));
        let image = |symmetry| {
            let [first, second] = ends.map(|end| transformed(end, symmetry, self.is_even));
            StoredTurn([first.min(second), first.max(second)])
        };
        self.symmetries().map(image).min().unwrap_or_default()
    }

    /// The turns of the position that `stored` stands for, some perhaps twice. They may be illegal if the book is
    /// damaged.
    pub fn turns(&self, stored: StoredTurn) -> impl Iterator<Item = Turn> + use<> {
        let Canonical { size, is_even, .. } = *self;
        self.symmetries().map(move |symmetry| {
            let point = |end| {
                let [column, row] = transformed(end, Point::inverse(symmetry), is_even)
                    .map(|axis| axis.cast_unsigned().wrapping_add((size / 2) as u8));
                Point::new(column, row)
            };
            let [first, second] = stored.0.map(point);
            [first.min(second), first.max(second)]
                .into_iter()
                .take(1 + usize::from(first != second))
                .map(Move::Place)
                .collect()
        })
    }

    /// The turns that all of `stored` stand for, each once.
    pub fn all_turns(&self, stored: impl Iterator<Item = StoredTurn>) -> Vec<Turn> {
        let mut turns: Vec<Turn> = stored.flat_map(|turn| self.turns(turn)).collect();
        turns.sort_unstable_by_key(|turn| {
            [turn.first(), turn.last()].map(|played| played.and_then(|played| played.point()))
        });
        turns.dedup();
        turns
    }

    /// The first of [`Canonical::turns`].
    pub fn turn(&self, stored: StoredTurn) -> Turn {
        self.turns(stored).next().unwrap_or_default()
    }

    /// The form that [`Canonical::store`] gives the turn. Other programs may store any of its mirror images.
    pub fn normalized(&self, stored: StoredTurn) -> StoredTurn {
        if self.symmetries.is_power_of_two() && stored.0[0] <= stored.0[1] {
            stored
        } else {
            self.store(&self.turn(stored))
        }
    }
}

fn offset(point: Point, size: usize) -> Offset {
    [point.column, point.row].map(|axis| axis.wrapping_sub((size / 2) as u8).cast_signed())
}

/// [`Point::transformed`] for offsets.
fn transformed([across, down]: Offset, symmetry: u8, is_even: bool) -> Offset {
    let mirrored = |axis: i8| axis.wrapping_neg().wrapping_sub(is_even.into());
    let across = if symmetry & 1 == 0 { across } else { mirrored(across) };
    let down = if symmetry & 2 == 0 { down } else { mirrored(down) };
    if symmetry & 4 == 0 { [across, down] } else { [down, across] }
}

/// The Zobrist hash of each of the position's images. Files hold these, so the function must never change.
fn hashes(position: &Position, is_even: bool) -> [u64; 8] {
    let has_half_a_turn = position.kind() == GameKind::Connect6 && position.moves_left_in_turn() == 1;
    let mut hashes = [u64::from(has_half_a_turn); 8];
    for colour in Colour::BOTH {
        for index in position.bitboard(colour).indices() {
            let cell = offset(Point::from_index(index, position.size()), position.size());
            for (symmetry, hash) in (0..).zip(&mut hashes) {
                let [across, down] = transformed(cell, symmetry, is_even).map(i8::cast_unsigned);
                *hash ^= splitmix64(u32::from_le_bytes([across, down, u8::from(colour == position.side()), 0]).into());
            }
        }
    }
    hashes
}

/// [`Point::transformed`] for a whole bitboard, under each symmetry.
fn bitboard_images(discs: u64, size: usize) -> [u64; 8] {
    let unused = MAX_BITBOARD_SIZE - size;
    let mirror_rows = |discs: u64| discs.swap_bytes() >> (8 * unused);
    let mirror_columns = |discs: u64| discs.reverse_bits().swap_bytes() >> unused;
    // Mirroring the columns before a transposition is the same as mirroring the rows after it.
    let (mirrored, turned) = (mirror_columns(discs), transposed(discs));
    let both = mirror_columns(turned);
    [discs, mirrored, mirror_rows(discs), mirror_rows(mirrored), turned, mirror_rows(turned), both, mirror_rows(both)]
}

/// Mirrors an 8×8 bitboard in its main diagonal, by three delta swaps: of single cells, 2×2 blocks and 4×4 blocks.
fn transposed(discs: u64) -> u64 {
    const SWAPS: [(u32, u64); 3] = [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)];
    SWAPS.into_iter().fold(discs, |discs, (shift, mask)| {
        let delta = (discs ^ discs >> shift) & mask;
        discs ^ delta ^ delta << shift
    })
}

#[test]
fn bitboards_and_offsets_transform_as_points_do() {
    for (size, symmetry) in [4, 6, 7, 8].into_iter().flat_map(|size| (0..8).map(move |symmetry| (size, symmetry))) {
        for point in Point::all(size) {
            let image = point.transformed(symmetry, size);
            assert_eq!(bitboard_images(1 << point.index(8), size)[usize::from(symmetry)], 1 << image.index(8));
            assert_eq!(transformed(offset(point, size), symmetry, size % 2 == 0), offset(image, size));
        }
    }
}
