//! A network's architecture, as its file records it.

use super::count_features::{TOTALS, WIDE_COUNT_ROWS};
use super::layout::{MOVE_MAP_ROWS, SizeFamily};
use super::tempo::TEMPO_ROWS;
use crate::simd::{BLOCK, MAX_WIDTH};

/// How a view's sums become its channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    /// A channel is the ReLU of one sum.
    Relu,
    /// A channel is the product of the clipped ReLUs of two sums, which lets patterns interact.
    Product,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimensions {
    pub family: SizeFamily,
    /// The channels of a view.
    pub width: usize,
    /// The hidden units of a head.
    pub hidden: usize,
    pub activation: Activation,
    /// Whether a view also sees on which cells each side can move or, on a wide board, which moves are quiet.
    pub has_move_maps: bool,
}

/// The rows are split into planes of this many bytes a row, one cache line. The last plane may be half as wide.
pub const PLANE_BYTES: usize = 64;

impl Dimensions {
    /// The dimensions of every network in a file of version 1 or 2.
    pub fn before_version_3(family: SizeFamily) -> Dimensions {
        Dimensions { family, width: 32, hidden: 16, activation: Activation::Relu, has_move_maps: false }
    }

    pub fn check(self) -> Result<Dimensions, &'static str> {
        let fits = |count: usize| count.is_multiple_of(BLOCK) && (BLOCK..=MAX_WIDTH).contains(&count);
        if !fits(self.width) || !fits(self.hidden) {
            Err("a network's width and hidden units must be multiples of 16, up to 512")
        } else if self.has_move_maps && matches!(self.family, SizeFamily::Four | SizeFamily::Six) {
            Err("a network below 8×8 cannot have move maps")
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

    /// The number of inputs to a head: the channels, then a wide board's totals.
    pub fn inputs(self) -> usize {
        self.width + if self.family == SizeFamily::Wide { TOTALS } else { 0 }
    }

    /// The bytes that a row has in each plane.
    pub fn planes(self) -> impl Iterator<Item = usize> {
        let bytes = self.sums().next_multiple_of(PLANE_BYTES / 2);
        (0..bytes).step_by(PLANE_BYTES).map(move |start| PLANE_BYTES.min(bytes - start))
    }

    /// The plane and the byte that hold weight number `sum` of a row. `Network::forward` outputs a plane's even bytes
    /// before its odd ones, or with `Product` multiplies each even byte's sum by the next one's.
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
