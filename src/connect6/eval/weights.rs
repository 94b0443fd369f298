//! The network's weights, in fixed point, and their file.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use super::pattern::{FAMILIES, PATTERNS};
use crate::base::datafile::{DataError, Fields, Format, Frame};
use crate::simd::{BLOCK, Block, Dense, I32s, MAX_WIDTH, Simd};
use crate::system::{BuiltIn, built_in};

pub const WEIGHTS: Format = Format { name: "connect6-weights", version: 2 };

/// What stands for 1 in a cell's channels, in the dense layers' weights, and in their inputs.
pub const CELL_ONE: i32 = 128;
pub const WEIGHT_ONE: i32 = 2048;
pub const INPUT_ONE: i32 = 256;
/// What stands for 1 in a gate, and for 2 in a key. A gate is at most 1 and a key at most 1, so
/// their products fit in 16 bits.
pub const GATE_ONE: i32 = 64;
/// The greatest output of a cell's channel, and of a line's unit.
pub const CELL_MAX: i16 = 767;
pub const LINE_MAX: i16 = 2047;
/// The sums over the cells and over the lines are divided by these, to make them inputs.
pub const POOL_DIVISOR: i32 = 16;
pub const LINE_POOL_DIVISOR: i32 = 4;
/// The channels that are worked on together.
pub const CHANNELS: usize = 2 * BLOCK;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimensions {
    /// Half the channels of a cell.
    pub width: usize,
    pub hidden: usize,
    /// The units of a line; 0 for a network without that layer.
    pub line: usize,
}

impl Dimensions {
    /// Those of version 1 of the file.
    pub const ORIGINAL: Dimensions = Dimensions { width: 16, hidden: 32, line: 0 };

    pub fn check(self) -> Result<Dimensions, &'static str> {
        let fits = |count: usize, least, most| count.is_multiple_of(BLOCK) && (least..=most).contains(&count);
        let is_right = fits(self.width, BLOCK, MAX_WIDTH / 4)
            && fits(self.hidden, BLOCK, MAX_WIDTH)
            && fits(self.line, 0, MAX_WIDTH / 4);
        is_right
            .then_some(self)
            .ok_or("a network's width, hidden units and line units must be multiples of 16, up to 128, 512 and 128")
    }

    /// The file of a network with these numbers, all little-endian `i16`s: the three dimensions; each
    /// pattern's channels, as the mover's and as its opponent's; the thresholds; the hidden, value and
    /// ranking layers; and, if lines have units, the mover's and the opponent's line layer, then
    /// each family's gates, then its keys, in both roles. A layer is its weights by input and two biases.
    pub fn encode(self, numbers: impl Iterator<Item = i16>) -> Result<Vec<u8>, DataError> {
        let numbers = [self.width, self.hidden, self.line].map(|count| count as i16).into_iter().chain(numbers);
        let file = WEIGHTS.encode(&numbers.flat_map(i16::to_le_bytes).collect::<Vec<_>>())?;
        Weights::read(Frame::read_only(&file[..])?).map(|_| file)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct Channels(pub [i16; CHANNELS]);

/// The weights for some of a cell's channels. The lists are by [`Row`](super::inputs::Row).
#[derive(Clone, Default)]
pub struct Embedding {
    pub patterns: Vec<Channels>,
    /// What a cell's sum must pass before it counts; never negative.
    pub thresholds: Channels,
    /// How much of a cell's output reaches a line, by the family of its pattern along it.
    pub gates: Vec<Channels>,
}

/// A dense layer, with a bias for the last stone of a turn and one for the first of two.
pub struct Layer {
    weights: Dense,
    biases: [Vec<[i32; BLOCK]>; 2],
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

    /// Hands over the outputs, clipped to a range.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        simd: S,
        inputs: &[Block],
        stones: usize,
        range: RangeInclusive<i16>,
        mut output: impl FnMut(Block),
    ) {
        for (block, biases) in self.biases[usize::from(stones == 2)].iter().enumerate() {
            let mut sums = [0; BLOCK];
            self.weights.apply(simd, inputs, block, biases).store(&mut sums);
            output(narrowed(&sums, WEIGHT_ONE, range.clone()));
        }
    }
}

/// Divides by a power of two, and clips to a range.
#[inline(always)]
pub fn narrowed(sums: &[i32; BLOCK], divisor: i32, range: RangeInclusive<i16>) -> Block {
    let mut block = Block::default();
    for (word, sum) in block.0.iter_mut().zip(sums) {
        *word = (sum >> divisor.ilog2()).max((*range.start()).into()).min((*range.end()).into()) as i16;
    }
    block
}

pub struct Weights {
    pub embeddings: Vec<Embedding>,
    pub hidden: Layer,
    pub value: Vec<Block>,
    pub value_bias: i32,
    /// Gives the vector that each cell's channels, and its lines' units, are multiplied by to rank it.
    pub policy: Layer,
    /// For the mover's lines and for its opponent's.
    pub lines: [Layer; 2],
    /// For each block of a line's units: how much of them reaches a cell, by the family of its pattern.
    pub keys: Vec<Vec<Block>>,
}

impl Weights {
    pub const BUILT_IN: BuiltIn = built_in!("connect6", "weights.bin");

    pub fn built_in() -> &'static Weights {
        static UNPACKED: OnceLock<Weights> = OnceLock::new();
        UNPACKED.get_or_init(|| Frame::built_in(&Weights::BUILT_IN.bytes(), Weights::read))
    }

    /// A file's dimensions, and the bytes of the numbers after them, as the latest version has them.
    pub fn split(frame: Frame) -> Result<(Dimensions, Vec<u8>), DataError> {
        let version = frame.version();
        let payload = frame.into_payload(WEIGHTS)?;
        let mut fields = Fields::new(&payload);
        if version == 1 {
            return Ok((Dimensions::ORIGINAL, upgraded(fields)?));
        }
        let [width, hidden, line] = [fields.u16()?, fields.u16()?, fields.u16()?].map(usize::from);
        Ok((Dimensions { width, hidden, line }.check().map_err(DataError::Damaged)?, fields.rest().to_vec()))
    }

    pub fn read(frame: Frame) -> Result<Weights, DataError> {
        let (Dimensions { width, hidden: units, line }, numbers) = Weights::split(frame)?;
        let mut all = Fields::new(&numbers);
        let (fields, channels) = (&mut all, 2 * width);
        // Pattern 0 is no pattern.
        let blank = Embedding { patterns: vec![Channels::default(); 2], ..Embedding::default() };
        let mut embeddings = vec![blank; channels / CHANNELS];
        read_rows(fields, 2 * PATTERNS, &mut embeddings, |embedding, row| embedding.patterns.push(Channels(row)))?;
        read_rows(fields, 1, &mut embeddings, |embedding, row| embedding.thresholds = Channels(row))?;
        if embeddings.iter().flat_map(|embedding| embedding.thresholds.0).any(|threshold| threshold < 0) {
            return Err(DataError::Damaged("a threshold is negative"));
        }
        let hidden = Layer::read(fields, channels + 2 * line, units)?;
        let mut value = vec![Block::default(); units / BLOCK];
        read_rows(fields, 1, &mut value, |block, row| *block = Block(row))?;
        // No value is asked for before the last stone of a turn.
        let (_, value_bias) = (fields.i16()?, i32::from(fields.i16()?) * INPUT_ONE);
        let policy = Layer::read(fields, units, channels + line)?;
        let lines = [Layer::read(fields, channels, line)?, Layer::read(fields, channels, line)?];
        let (families, mut keys) = (if line == 0 { 0 } else { 2 * FAMILIES }, vec![Vec::new(); line / BLOCK]);
        read_rows(fields, families, &mut embeddings, |embedding, row| embedding.gates.push(Channels(row)))?;
        read_rows(fields, families, &mut keys, |keys, row| keys.push(Block(row)))?;
        all.finish()?;
        Ok(Weights { embeddings, hidden, value, value_bias, policy, lines, keys })
    }
}

/// Deals out each of so many rows among the `parts`.
fn read_rows<T, const N: usize>(
    fields: &mut Fields<'_>,
    rows: usize,
    parts: &mut [T],
    keep: impl Fn(&mut T, [i16; N]),
) -> Result<(), DataError> {
    for index in 0..rows * parts.len() {
        let mut row = [0; N];
        for weight in &mut row {
            *weight = fields.i16()?;
        }
        keep(&mut parts[index % parts.len()], row);
    }
    Ok(())
}

/// In version 1 a pattern had 16 channels for its owner and 16 for the other side, whoever was to
/// move, and both halves shared their thresholds.
fn upgraded(mut fields: Fields<'_>) -> Result<Vec<u8>, DataError> {
    let mut numbers = Vec::new();
    for _ in 0..PATTERNS {
        let [owner, other]: [[u8; 2 * BLOCK]; 2] = [fields.array()?, fields.array()?];
        numbers.extend([owner, other, other, owner].as_flattened());
    }
    numbers.extend([fields.array::<{ 2 * BLOCK }>()?; 2].as_flattened());
    numbers.extend(fields.rest());
    Ok(numbers)
}
