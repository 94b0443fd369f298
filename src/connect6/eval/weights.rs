//! The network's weights, in fixed point, and their file.

use std::sync::OnceLock;

use super::lanes::{LANES, Lanes, Sums, Words};
use super::pattern::Pattern;
use crate::base::datafile::{DataError, Fields, Format, Frame};

pub const WEIGHTS: Format = Format { name: "connect6-weights", version: 1 };

/// The channels of one side's view of a cell.
pub const HALF: usize = LANES;
pub const CHANNELS: usize = 2 * HALF;
pub const HIDDEN: usize = CHANNELS;
/// Those of every dense layer.
const INPUTS: usize = CHANNELS;

/// What stands for 1 in a cell's channels, in the dense layers' weights, and in their inputs.
pub const CELL_ONE: i32 = 128;
pub const WEIGHT_ONE: i32 = 2048;
pub const INPUT_ONE: i32 = 256;
/// A channel's greatest output. The 41 cells that one stone changes then sum within an `i16`.
pub const CELL_MAX: i16 = 767;
/// The sum over the board is divided by this, to make it an input.
pub const POOL_DIVISOR: i32 = 16;

/// A cell's channels: Black's view, then White's. In a pattern's weights the owner's view is first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct Channels(pub [Words; 2]);

/// A dense layer, with a bias for the last stone of a turn and one for the first of two. Its outputs
/// come in `GROUPS` of eight.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer<const GROUPS: usize> {
    /// For each two inputs and each group, their weights side by side.
    weights: [[Words; GROUPS]; INPUTS / 2],
    biases: [[Sums; GROUPS]; 2],
}

impl<const GROUPS: usize> Layer<GROUPS> {
    fn read(fields: &mut Fields<'_>, outputs: usize) -> Result<Self, DataError> {
        let mut layer = Layer { weights: [[[0; LANES]; GROUPS]; INPUTS / 2], biases: [[[0; 8]; GROUPS]; 2] };
        for input in 0..INPUTS {
            for output in 0..outputs {
                layer.weights[input / 2].as_flattened_mut()[2 * output + input % 2] = fields.i16()?;
            }
        }
        for bias in layer.biases.iter_mut().flat_map(|biases| &mut biases.as_flattened_mut()[..outputs]) {
            *bias = i32::from(fields.i16()?) * INPUT_ONE;
        }
        Ok(layer)
    }

    /// The outputs, times [`WEIGHT_ONE`].
    #[inline(always)]
    pub fn apply(&self, lanes: impl Lanes, inputs: &[i16; INPUTS], stones: usize) -> [Sums; GROUPS] {
        let mut sums = self.biases[usize::from(stones == 2)];
        for (&two, weights) in inputs.as_chunks().0.iter().zip(&self.weights) {
            let two = lanes.repeat(two);
            for group in 0..GROUPS {
                sums[group] = lanes.multiply_add(sums[group], two, weights[group]);
            }
        }
        sums
    }
}

/// The file holds little-endian `i16`s: the channels of each learned pattern, the thresholds, and
/// then for each layer its weights by input and its two biases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    pub patterns: Box<[Channels; Pattern::COUNT]>,
    /// What a cell's sum must pass before it counts; never negative.
    pub thresholds: [i16; HALF],
    pub hidden: Layer<{ HIDDEN / 8 }>,
    pub value: Layer<1>,
    /// Gives the vector that each cell's channels are multiplied by, to rank it.
    pub policy: Layer<{ CHANNELS / 8 }>,
}

impl Weights {
    /// How one view of a cell changes with two sides' patterns. View 0 is that of the first side.
    #[inline(always)]
    pub fn change(&self, lanes: impl Lanes, before: [Pattern; 2], after: [Pattern; 2], view: usize) -> Words {
        let table = &self.patterns;
        let first = lanes.subtract(table[after[0].index()].0[view], table[before[0].index()].0[view]);
        lanes.add(first, lanes.subtract(table[after[1].index()].0[view ^ 1], table[before[1].index()].0[view ^ 1]))
    }

    pub fn built_in() -> &'static Weights {
        static BUILT_IN: OnceLock<Weights> = OnceLock::new();
        BUILT_IN.get_or_init(|| Frame::built_in(include_bytes!("../data/weights.bin"), Weights::read))
    }

    pub fn read(frame: Frame) -> Result<Weights, DataError> {
        let payload = frame.into_payload(WEIGHTS)?;
        let fields = &mut Fields::new(&payload);
        let mut patterns: Box<[Channels; Pattern::COUNT]> =
            vec![Channels::default(); Pattern::COUNT].try_into().expect("the length is right");
        for pattern in Pattern::learned() {
            let channels = Channels([read_half(fields)?, read_half(fields)?]);
            patterns[pattern.index()] = channels;
            patterns[pattern.mirrored().index()] = channels;
        }
        let thresholds = read_half(fields)?;
        if thresholds.iter().any(|&threshold| threshold < 0) {
            return Err(DataError::Damaged("a threshold is negative"));
        }
        let (hidden, value, policy) =
            (Layer::read(fields, HIDDEN)?, Layer::read(fields, 1)?, Layer::read(fields, CHANNELS)?);
        std::mem::replace(fields, Fields::new(&[])).finish()?;
        Ok(Weights { patterns, thresholds, hidden, value, policy })
    }
}

fn read_half(fields: &mut Fields<'_>) -> Result<[i16; HALF], DataError> {
    let mut half = [0; HALF];
    for weight in &mut half {
        *weight = fields.i16()?;
    }
    Ok(half)
}
