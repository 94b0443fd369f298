//! The network's weights, in fixed point, and their file.

use std::sync::OnceLock;

use super::pattern::Pattern;
use crate::base::datafile::{DataError, Fields, Format, Frame};
use crate::simd::{BLOCK, Block, Blocks, Dense, I32s, MAX_WIDTH, Simd};
use crate::system::{BuiltIn, built_in};

pub const WEIGHTS: Format = Format { name: "connect6-weights", version: 2 };

/// What stands for 1 in a cell's channels, in the dense layers' weights, and in their inputs.
pub const CELL_ONE: i32 = 128;
pub const WEIGHT_ONE: i32 = 2048;
pub const INPUT_ONE: i32 = 256;
/// A channel's greatest output. The 41 cells that one stone changes then sum within an `i16`.
pub const CELL_MAX: i16 = 767;
/// The sum over the board is divided by this, to make it an input.
pub const POOL_DIVISOR: i32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimensions {
    /// The channels of one side's view of a cell.
    pub width: usize,
    pub hidden: usize,
}

impl Dimensions {
    /// Those of version 1 of the file.
    pub const ORIGINAL: Dimensions = Dimensions { width: 16, hidden: 32 };

    pub fn check(self) -> Result<Dimensions, &'static str> {
        let fits = |count: usize, most| count.is_multiple_of(BLOCK) && (BLOCK..=most).contains(&count);
        let is_right = fits(self.width, MAX_WIDTH / 2) && fits(self.hidden, MAX_WIDTH);
        is_right.then_some(self).ok_or("a network's width and hidden units must be multiples of 16, up to 256 and 512")
    }

    /// The file of a network with these numbers: little-endian `i16`s for its width and hidden units;
    /// both views of each learned pattern; the thresholds; and then for each layer its weights by
    /// input and its two biases. Version 1 lacked the first two.
    pub fn encode(self, numbers: impl Iterator<Item = i16>) -> Result<Vec<u8>, DataError> {
        let numbers = [self.width as i16, self.hidden as i16].into_iter().chain(numbers);
        let file = WEIGHTS.encode(&numbers.flat_map(i16::to_le_bytes).collect::<Vec<_>>())?;
        Weights::read(Frame::read_only(&file[..])?).map(|_| file)
    }
}

/// A block of a cell's channels: Black's view, then White's. In a pattern's weights the owner's view is first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct Channels(pub [[i16; BLOCK]; 2]);

/// The first layer's weights for one block of channels.
pub struct Embedding {
    pub patterns: Box<[Channels; Pattern::COUNT]>,
    /// What a cell's sum must pass before it counts; never negative.
    pub thresholds: [i16; BLOCK],
}

/// A dense layer, with a bias for the last stone of a turn and one for the first of two.
pub struct Layer {
    pub weights: Dense,
    pub biases: [Vec<[i32; BLOCK]>; 2],
}

impl Layer {
    fn read(fields: &mut Fields<'_>, inputs: usize, outputs: usize) -> Result<Layer, DataError> {
        let biases = [(); 2].map(|()| vec![[0; BLOCK]; outputs / BLOCK]);
        let mut layer = Layer { weights: Dense::zeroed(inputs, outputs), biases };
        for index in 0..inputs * outputs {
            layer.weights.set_weight(index / outputs, index % outputs, fields.i16()?);
        }
        for bias in layer.biases.iter_mut().flatten().flatten() {
            *bias = i32::from(fields.i16()?) * INPUT_ONE;
        }
        Ok(layer)
    }

    /// Appends the outputs, each at least `least`.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, inputs: &[Block], stones: usize, least: i16, outputs: &mut Blocks) {
        for (block, biases) in self.biases[usize::from(stones == 2)].iter().enumerate() {
            let mut sums = [0; BLOCK];
            self.weights.apply(simd, inputs, block, biases).store(&mut sums);
            outputs.push(narrowed(&sums, WEIGHT_ONE, least));
        }
    }
}

/// Divides by a power of two, and clips to an `i16` of at least `least`.
#[inline(always)]
pub fn narrowed(sums: &[i32; BLOCK], divisor: i32, least: i16) -> Block {
    let mut block = Block::default();
    for (word, sum) in block.0.iter_mut().zip(sums) {
        *word = (sum >> divisor.ilog2()).max(least.into()).min(i16::MAX.into()) as i16;
    }
    block
}

pub struct Weights {
    pub embeddings: Vec<Embedding>,
    pub hidden: Layer,
    pub value: Vec<Block>,
    pub value_bias: i32,
    /// Gives the vector that each cell's channels are multiplied by, to rank it.
    pub policy: Layer,
}

impl Weights {
    pub const BUILT_IN: BuiltIn = built_in!("connect6", "weights.bin");

    pub fn built_in() -> &'static Weights {
        static UNPACKED: OnceLock<Weights> = OnceLock::new();
        UNPACKED.get_or_init(|| Frame::built_in(&Weights::BUILT_IN.bytes(), Weights::read))
    }

    /// A file's dimensions, and the bytes of the numbers after them.
    pub fn split(frame: Frame) -> Result<(Dimensions, Vec<u8>), DataError> {
        let version = frame.version();
        let payload = frame.into_payload(WEIGHTS)?;
        if version == 1 {
            return Ok((Dimensions::ORIGINAL, payload));
        }
        let mut fields = Fields::new(&payload);
        let dimensions = Dimensions { width: fields.u16()?.into(), hidden: fields.u16()?.into() };
        Ok((dimensions.check().map_err(DataError::Damaged)?, fields.rest().to_vec()))
    }

    pub fn read(frame: Frame) -> Result<Weights, DataError> {
        let (Dimensions { width, hidden: units }, numbers) = Weights::split(frame)?;
        let mut fields = Fields::new(&numbers);
        let embeddings = read_embeddings(&mut fields, width / BLOCK)?;
        let hidden = Layer::read(&mut fields, 2 * width, units)?;
        let value = (0..units / BLOCK).map(|_| read_block(&mut fields).map(Block)).collect::<Result<_, _>>()?;
        // No value is asked for before the last stone of a turn.
        let (_, value_bias) = (fields.i16()?, i32::from(fields.i16()?) * INPUT_ONE);
        let policy = Layer::read(&mut fields, units, 2 * width)?;
        fields.finish()?;
        Ok(Weights { embeddings, hidden, value, value_bias, policy })
    }
}

fn read_embeddings(fields: &mut Fields<'_>, blocks: usize) -> Result<Vec<Embedding>, DataError> {
    let blank = |_| Embedding {
        patterns: vec![Channels::default(); Pattern::COUNT].try_into().expect("the length is right"),
        thresholds: [0; BLOCK],
    };
    let mut embeddings: Vec<Embedding> = (0..blocks).map(blank).collect();
    for (pattern, view) in Pattern::learned().flat_map(|pattern| [(pattern, 0), (pattern, 1)]) {
        for embedding in &mut embeddings {
            let weights = read_block(fields)?;
            embedding.patterns[pattern.index()].0[view] = weights;
            embedding.patterns[pattern.mirrored().index()].0[view] = weights;
        }
    }
    for embedding in &mut embeddings {
        embedding.thresholds = read_block(fields)?;
        if embedding.thresholds.iter().any(|&threshold| threshold < 0) {
            return Err(DataError::Damaged("a threshold is negative"));
        }
    }
    Ok(embeddings)
}

fn read_block(fields: &mut Fields<'_>) -> Result<[i16; BLOCK], DataError> {
    let mut block = [0; BLOCK];
    for weight in &mut block {
        *weight = fields.i16()?;
    }
    Ok(block)
}
