//! A network's architecture, as its file records it.

use super::count_features::{TOTALS, WIDE_COUNT_ROWS};
use super::layout::{MOVE_MAP_ROWS, SizeFamily};
use super::tempo::TEMPO_ROWS;
use crate::simd::{BLOCK, MAX_WIDTH};

/// How the accumulator of a view (the board under one symmetry) becomes channels: the output layers' inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    /// Each channel is the ReLU of one element of a view's accumulator, pooled over the views.
    Relu,
    /// A channel is the product of the clipped ReLUs of two sums, which lets patterns interact.
    Product,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimensions {
    pub family: SizeFamily,
    /// The number of channels: the values that the activation makes from a view's accumulator.
    pub width: usize,
    /// The number of hidden units in each head (output bucket).
    pub hidden: usize,
    pub activation: Activation,
    /// Whether the network has extra inputs about moves: on 8×8 the cells on which each side can play, and on a wide
    /// board the numbers of quiet moves (see `tempo`).
    pub has_move_maps: bool,
    /// Whether a wide network's heads also take `tempo::totals`.
    pub has_tempo_totals: bool,
}

/// The embedding table is cut into vertical slices, called planes, with this many bytes (one cache line) of each row.
/// The last plane may be half as wide.
pub const PLANE_BYTES: usize = 64;

impl Dimensions {
    /// The default dimensions of a new network, which are also those of every file of version 1 or 2.
    pub fn basic(family: SizeFamily) -> Dimensions {
        Dimensions {
            family,
            width: 32,
            hidden: 16,
            activation: Activation::Relu,
            has_move_maps: false,
            has_tempo_totals: false,
        }
    }

    pub fn check(self) -> Result<Dimensions, &'static str> {
        let fits = |count: usize| count.is_multiple_of(BLOCK) && (BLOCK..=MAX_WIDTH).contains(&count);
        if !fits(self.width) || !fits(self.hidden) {
            Err("a network's width and hidden units must be multiples of 16, up to 512")
        } else if self.has_move_maps && matches!(self.family, SizeFamily::Four | SizeFamily::Six) {
            Err("a network below 8×8 cannot have move maps")
        } else if self.has_tempo_totals && !(self.has_move_maps && self.family == SizeFamily::Wide) {
            Err("only a network for 10×10 and larger with move maps can have tempo totals")
        } else {
            Ok(self)
        }
    }

    /// The number of rows in the embedding table: one for each value of each feature.
    pub fn rows(self) -> usize {
        let (counts, maps) =
            if self.family == SizeFamily::Wide { (WIDE_COUNT_ROWS, TEMPO_ROWS) } else { (0, MOVE_MAP_ROWS) };
        self.family.rows_through_patterns() + counts + if self.has_move_maps { maps } else { 0 }
    }

    /// The number of weights in a row, which is the number of sums in a view's accumulator.
    pub fn sums(self) -> usize {
        self.width * if self.activation == Activation::Product { 2 } else { 1 }
    }

    /// How many blocks of `TOTALS` whole-board counts a head takes.
    #[inline(always)]
    pub fn total_blocks(self) -> usize {
        usize::from(self.family == SizeFamily::Wide) + usize::from(self.has_tempo_totals)
    }

    /// The number of inputs to a head: the `width` channels, then the totals.
    pub fn inputs(self) -> usize {
        self.width + self.total_blocks() * TOTALS
    }

    /// For each plane (vertical slice) of the embedding table, how many bytes of each row it holds.
    pub fn planes(self) -> impl Iterator<Item = usize> {
        let bytes = self.sums().next_multiple_of(PLANE_BYTES / 2);
        (0..bytes).step_by(PLANE_BYTES).map(move |start| PLANE_BYTES.min(bytes - start))
    }

    /// The plane, and the byte within it, that hold weight number `sum` of an embedding row. The order suits
    /// `Network::forward`: with `Relu` it outputs a plane's even bytes before its odd ones, and with `Product` it
    /// multiplies the sums of bytes `2i` and `2i + 1`.
    pub fn locate(self, sum: usize) -> (usize, usize) {
        if self.activation == Activation::Product {
            let byte = sum % self.width * 2 + sum / self.width;
            return (byte / PLANE_BYTES, byte % PLANE_BYTES);
        }
        let (plane, within) = (sum / PLANE_BYTES, sum % PLANE_BYTES);
        let half = self.planes().nth(plane).unwrap_or(PLANE_BYTES) / 2;
        (plane, within % half * 2 + within / half)
    }
}
