//! The dense layers of both games' networks, of any width that is a multiple of [`BLOCK`].

use arrayvec::ArrayVec;

use super::traits::{I16s, I32s, I32x8, I32x16, Simd};

pub const BLOCK: usize = 16;
/// The most inputs or units that a weights file may give one layer.
pub const MAX_WIDTH: usize = 512;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub struct Block(pub [i16; BLOCK]);

/// A layer's inputs, on the stack. The extra block is for inputs that join the previous layer's outputs.
pub type Blocks = ArrayVec<Block, { MAX_WIDTH / BLOCK + 1 }>;

/// The weights from a block of inputs to a block of units. Each row is for two inputs, whose weights alternate.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Tile([[i16; 2 * BLOCK]; BLOCK / 2]);

/// The weight matrix of a fully connected layer. The caller keeps the biases.
#[derive(Clone)]
pub struct Dense {
    input_blocks: usize,
    /// By block of units, then by block of inputs.
    tiles: Vec<Tile>,
}

impl Dense {
    pub fn zeroed(inputs: usize, units: usize) -> Dense {
        Dense { input_blocks: inputs / BLOCK, tiles: vec![Tile::default(); inputs / BLOCK * (units / BLOCK)] }
    }

    /// The tile, its row and the lane that hold a weight.
    fn locate(&self, input: usize, unit: usize) -> (usize, usize, usize) {
        (unit / BLOCK * self.input_blocks + input / BLOCK, input % BLOCK / 2, unit % BLOCK * 2 + input % 2)
    }

    pub fn weight(&self, input: usize, unit: usize) -> i16 {
        let (tile, pair, lane) = self.locate(input, unit);
        self.tiles[tile].0[pair][lane]
    }

    pub fn set_weight(&mut self, input: usize, unit: usize, weight: i16) {
        let (tile, pair, lane) = self.locate(input, unit);
        self.tiles[tile].0[pair][lane] = weight;
    }

    /// The pre-activations of the units in block number `block`: `biases` plus the weighted `inputs`.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, inputs: &[Block], block: usize, biases: &[i32; BLOCK]) -> I32x16<S> {
        let mut sums = I32x16::<S>::load(simd, biases);
        // `black_box` makes the compiler broadcast each pair from memory, which is cheaper than its shuffles.
        for (inputs, tile) in std::hint::black_box(inputs).iter().zip(&self.tiles[block * self.input_blocks..]) {
            for (&two, weights) in inputs.0.as_chunks().0.iter().zip(&tile.0) {
                sums = sums.add(S::I16x32::repeat(simd, two).dot_pairs(S::I16x32::load(simd, weights)));
            }
        }
        sums
    }
}

#[inline(always)]
pub fn dot<S: Simd>(simd: S, left: &[Block], right: &[Block]) -> i32 {
    let mut sums = I32x8::<S>::splat(simd, 0);
    for (left, right) in left.iter().zip(right) {
        sums = sums.add(S::I16x16::load(simd, &left.0).dot_pairs(S::I16x16::load(simd, &right.0)));
    }
    sums.reduce_add()
}
