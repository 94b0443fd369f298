//! The dense layers of both games' networks, of any width that is a multiple of [`BLOCK`].

use arrayvec::ArrayVec;

use super::traits::{I16s, I32s, I32x8, I32x16, Simd};

pub const BLOCK: usize = 16;
/// The most inputs or units that a weights file may give one layer.
pub const MAX_WIDTH: usize = 512;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub struct Block(pub [i16; BLOCK]);

/// A layer's inputs, on the stack: up to `MAX_WIDTH` outputs of the previous layer, and two blocks of further inputs.
pub type Blocks = ArrayVec<Block, { MAX_WIDTH / BLOCK + 2 }>;

/// The weights from `BLOCK` inputs to `BLOCK` units, laid out for `dot_pairs`: row `i` has, for each unit in turn, its
/// weights from inputs `2i` and `2i + 1`.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Tile([[i16; 2 * BLOCK]; BLOCK / 2]);

/// The weight matrix of a fully connected layer. The caller keeps the biases.
#[derive(Clone)]
pub struct Dense {
    input_blocks: usize,
    /// The tile for each block of units and block of inputs, at `unit_block * input_blocks + input_block`.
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

    /// The pre-activations of `N` blocks of units, from block number `first` on: `biases` plus the weighted `inputs`.
    #[inline(always)]
    pub fn apply<S: Simd, const N: usize>(
        &self,
        simd: S,
        inputs: &[Block],
        first: usize,
        biases: &[[i32; BLOCK]; N],
    ) -> [I32x16<S>; N] {
        let (mut sums, mut tiles) = ([I32x16::<S>::splat(simd, 0); N], [&self.tiles[..0]; N]);
        // `black_box` makes the compiler broadcast each pair of inputs straight from memory. Otherwise it shuffles them
        // out of a register, which is slower.
        let inputs = std::hint::black_box(inputs);
        for block in 0..N {
            sums[block] = I32s::load(simd, &biases[block]);
            tiles[block] = &self.tiles[(first + block) * self.input_blocks..][..inputs.len()];
        }
        for (index, inputs) in inputs.iter().enumerate() {
            for (row, &two) in inputs.0.as_chunks().0.iter().enumerate() {
                let two = S::I16x32::repeat(simd, two);
                for block in 0..N {
                    sums[block] = sums[block].add(two.dot_pairs(I16s::load(simd, &tiles[block][index].0[row])));
                }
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

/// Calls `output` with each of `items` and the sum of the lanes of its `vector`.
#[inline(always)]
pub fn for_each_sum<T, V: I32s>(items: &[T], vector: impl Fn(&T) -> V, mut output: impl FnMut(&T, i32)) {
    let (fours, rest) = items.as_chunks();
    for four @ [a, b, c, d] in fours {
        let sums = V::reduce_add_each([vector(a), vector(b), vector(c), vector(d)]);
        for (item, sum) in four.iter().zip(sums) {
            output(item, sum);
        }
    }
    for item in rest {
        output(item, vector(item).reduce_add());
    }
}
