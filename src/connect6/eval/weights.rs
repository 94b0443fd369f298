//! The network's weights, in fixed point, and their file.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use arrayvec::ArrayVec;

pub use super::dimensions::{Dimensions, ERROR_HEADS};
use super::layer_bucket::LAYER_BUCKETS;
use super::pattern::{FAMILIES, PATTERNS};
use super::upgrade;
use crate::base::datafile::{ByteReader, DataError, DataFormat, Frame};
use crate::simd::{BLOCK, Block, Blocks, Dense, I32s, MAX_WIDTH, Simd, dot};
use crate::system::{BuiltIn, built_in};

pub const WEIGHTS: DataFormat = DataFormat { name: "connect6-weights", version: 4 };

/// The fixed-point scale of a cell's channels.
pub const CELL_ONE: i32 = 128;
/// The fixed-point scale of the dense layers' weights.
pub const WEIGHT_ONE: i32 = 2048;
/// The fixed-point scale of the dense layers' inputs and outputs.
pub const INPUT_ONE: i32 = 256;
/// The fixed-point scale of `Embedding::gates`; that of `Weights::keys` is half of it. Both kinds of factor lie between
/// 0 and 1, so their products with a cell's channel or a line's unit fit in an unsigned 16-bit lane.
pub const GATE_ONE: i32 = 64;
/// The clipping bound of a cell's channel.
pub const CELL_MAX: i16 = 767;
/// The clipping bound of a line's unit.
pub const LINE_MAX: i16 = 2047;
/// The sum over all cells is divided by this before the first hidden layer.
pub const POOL_DIVISOR: i32 = 16;
/// The sum over a side's lines is divided by this before the first hidden layer.
pub const LINE_POOL_DIVISOR: i32 = 4;
/// The number of lanes in the widest vector. Units and channels are padded with zeros to fill their vectors.
pub const LANES: usize = 2 * BLOCK;
/// The number of channels in a group, which the cell layer handles in one pass.
pub const CHANNELS: usize = 2 * LANES;

impl Dimensions {
    /// Encodes a weights file, and checks that it loads. The payload is little-endian `i16`s: the three dimensions, and
    /// then `numbers` in this order:
    ///
    /// 1. each pattern's channels, as the mover's and as its opponent's, then the thresholds;
    /// 2. the two hidden layers, the value head's weights and bias, and the policy layer;
    /// 3. if lines have units: the mover's and the opponent's line layer, each family's gates, then each family's keys,
    ///    both as the mover's and as its opponent's;
    /// 4. each error head's weights and bias.
    ///
    /// A layer has, for each [`LayerBucket`](super::layer_bucket::LayerBucket), its weights by input and then its
    /// biases.
    pub fn encode(self, numbers: impl Iterator<Item = i16>) -> Result<Vec<u8>, DataError> {
        let numbers = [self.width, self.hidden, self.line].map(|count| count as i16).into_iter().chain(numbers);
        let file = WEIGHTS.encode(&numbers.flat_map(i16::to_le_bytes).collect::<Vec<_>>())?;
        Weights::read(Frame::read_single(&file[..])?).map(|_| file)
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes<const N: usize>(pub [i16; N]);

impl<const N: usize> Default for Lanes<N> {
    fn default() -> Self {
        Lanes([0; N])
    }
}

pub type Channels = Lanes<CHANNELS>;
/// One group of a line's units.
pub type Units = Lanes<LANES>;

/// The inputs of the first hidden layer: room for the widest network's, and for a block of padding.
pub type Pools = ArrayVec<Block, { 3 * MAX_WIDTH / 2 / BLOCK + 1 }>;

/// The cell layer's weights for one group of `CHANNELS` channels. The lists are indexed by [`Row`](super::inputs::Row).
#[derive(Clone, Default)]
pub struct Embedding {
    pub patterns: Vec<Channels>,
    /// Subtracted from a cell's sums before clipping. Never negative, so a cell without patterns outputs 0.
    pub thresholds: Channels,
    /// The factors by which a cell's channels are multiplied before they are summed into the line layer's input. The
    /// row is chosen by the family of the cell's pattern along that line.
    pub gates: Vec<Channels>,
}

pub struct QuantisedLayer {
    weights: Dense,
    biases: Vec<[[i32; BLOCK]; 2]>,
}

/// One dense layer for each bucket.
pub type LayerStack = Vec<QuantisedLayer>;

fn read_stack(numbers: &mut &[i16], inputs: usize, outputs: usize) -> Result<LayerStack, DataError> {
    (0..LAYER_BUCKETS).map(|_| QuantisedLayer::read(numbers, inputs, outputs)).collect()
}

impl QuantisedLayer {
    fn read(numbers: &mut &[i16], inputs: usize, outputs: usize) -> Result<QuantisedLayer, DataError> {
        let mut weights = Dense::zeroed(inputs, outputs.next_multiple_of(LANES));
        for input in 0..inputs {
            for (unit, &weight) in take(numbers, outputs)?.iter().enumerate() {
                weights.set_weight(input, unit, weight);
            }
        }
        let mut biases = vec![[[0; BLOCK]; 2]; outputs.div_ceil(LANES)];
        for (bias, &number) in biases.as_flattened_mut().as_flattened_mut().iter_mut().zip(take(numbers, outputs)?) {
            *bias = i32::from(number) * INPUT_ONE;
        }
        Ok(QuantisedLayer { weights, biases })
    }

    /// The outputs in group number `group`, clipped to `range`.
    #[inline(always)]
    pub fn group<S: Simd>(&self, simd: S, inputs: &[Block], group: usize, range: RangeInclusive<i16>) -> Units {
        let ([low, high], mut sums) = (self.weights.apply(simd, inputs, 2 * group, &self.biases[group]), [0; LANES]);
        low.store(&mut sums);
        high.store(&mut sums[BLOCK..]);
        Lanes(requantised(&sums, WEIGHT_ONE, range))
    }

    /// Replaces `outputs` with the layer's, clipped to `range`.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, inputs: &[Block], range: RangeInclusive<i16>, outputs: &mut Blocks) {
        outputs.clear();
        for group in 0..self.biases.len() {
            push_blocks(outputs, &self.group(simd, inputs, group, range.clone()).0);
        }
    }
}

#[inline(always)]
pub fn push_blocks<const N: usize>(blocks: &mut ArrayVec<Block, N>, lanes: &[i16]) {
    for &block in lanes.as_chunks().0 {
        blocks.push(Block(block));
    }
}

/// Divides `sums` by `divisor`, which must be a power of two, and clips them to `range`.
#[inline(always)]
pub fn requantised<const N: usize>(sums: &[i32; N], divisor: i32, range: RangeInclusive<i16>) -> [i16; N] {
    let mut lanes = [0; N];
    for (lane, sum) in lanes.iter_mut().zip(sums) {
        *lane = (sum >> divisor.ilog2()).max((*range.start()).into()).min((*range.end()).into()) as i16;
    }
    lanes
}

/// One output that is linear in the hidden units.
pub struct Head {
    weights: Vec<Block>,
    bias: i32,
}

impl Head {
    fn read(numbers: &mut &[i16], units: usize) -> Result<Head, DataError> {
        let weights = take(numbers, units)?.as_chunks().0.iter().copied().map(Block).collect();
        Ok(Head { weights, bias: i32::from(take(numbers, 1)?[0]) * INPUT_ONE })
    }

    /// The output, in hundredths.
    #[inline(always)]
    pub fn apply(&self, simd: impl Simd, hidden: &[Block]) -> i32 {
        dot(simd, hidden, &self.weights).wrapping_add(self.bias) / WEIGHT_ONE * 100 / INPUT_ONE
    }
}

pub struct Weights {
    pub dimensions: Dimensions,
    pub embeddings: Vec<Embedding>,
    pub hidden: LayerStack,
    /// The second hidden layer. Its outputs are added to those of `hidden`, as a residual.
    pub second: LayerStack,
    /// The log-odds of winning.
    pub value: Head,
    /// The logarithm of the value's expected error, as a multiple of the usual one. Zeros say nothing about it.
    pub errors: [Head; ERROR_HEADS],
    /// The policy layer. A cell's logit is the dot product of this layer's output with the cell's channels and the
    /// units of the lines through the cell.
    pub policy: LayerStack,
    /// The line layer, for the mover's lines and for its opponent's.
    pub lines: [LayerStack; 2],
    /// The factors by which a line's units are multiplied before they enter the policy logit of a cell on that line.
    /// Indexed by group of units, then by the row for the family of the cell's pattern.
    pub keys: Vec<Vec<Units>>,
}

impl Weights {
    pub const BUILT_IN: BuiltIn = built_in!("connect6", "weights.bin");
    pub const PROVER: BuiltIn = built_in!("connect6", "prover.bin");

    pub fn built_in() -> &'static Weights {
        static UNPACKED: OnceLock<Weights> = OnceLock::new();
        UNPACKED.get_or_init(|| Frame::built_in(&Weights::BUILT_IN.bytes(), Weights::read))
    }

    /// The network of `solve`, which was trained on the engine's own proofs.
    pub fn prover() -> &'static Weights {
        static UNPACKED: OnceLock<Weights> = OnceLock::new();
        UNPACKED.get_or_init(|| Frame::built_in(&Weights::PROVER.bytes(), Weights::read))
    }

    /// A weights file's dimensions and its parameters, migrated to the latest version's layout.
    pub fn split(frame: Frame) -> Result<(Dimensions, Vec<i16>), DataError> {
        let version = frame.version();
        let payload = frame.into_payload(WEIGHTS)?;
        let mut fields = ByteReader::new(&payload);
        let dimensions = if version == 1 {
            Dimensions::VERSION_1
        } else {
            let [width, hidden, line] = [fields.u16()?, fields.u16()?, fields.u16()?].map(usize::from);
            Dimensions { width, hidden, line }.check().map_err(DataError::Damaged)?
        };
        let (pairs, []) = fields.rest().as_chunks() else { return Err(WRONG_LENGTH) };
        let numbers: Vec<i16> = pairs.iter().copied().map(i16::from_le_bytes).collect();
        let numbers = match version {
            1 => upgrade::from_version_1(&numbers).and_then(|numbers| upgrade::from_version_2(dimensions, &numbers)),
            2 => upgrade::from_version_2(dimensions, &numbers),
            _ => Some(numbers),
        };
        // Error heads came with version 4.
        let neutral_heads = vec![0; if version < 4 { dimensions.error_numbers() } else { 0 }];
        Ok((dimensions, [numbers.ok_or(WRONG_LENGTH)?, neutral_heads].concat()))
    }

    pub fn read(frame: Frame) -> Result<Weights, DataError> {
        let (dimensions @ Dimensions { hidden: units, line, .. }, all) = Weights::split(frame)?;
        let (numbers, channels) = (&mut &all[..], dimensions.channels());
        // Pattern 0 stands for no pattern, so its two rows are zeros and are not stored.
        let blank = Embedding { patterns: vec![Channels::default(); 2], ..Embedding::default() };
        let mut embeddings = vec![blank; channels.div_ceil(CHANNELS)];
        read_rows(numbers, (2 * PATTERNS, channels), &mut embeddings, |embedding, row| embedding.patterns.push(row))?;
        read_rows(numbers, (1, channels), &mut embeddings, |embedding, row| embedding.thresholds = row)?;
        if embeddings.iter().flat_map(|embedding| embedding.thresholds.0).any(|threshold| threshold < 0) {
            return Err(DataError::Damaged("a threshold is negative"));
        }
        let (hidden, second) = (read_stack(numbers, dimensions.pools(), units)?, read_stack(numbers, units, units)?);
        let value = Head::read(numbers, units)?;
        let policy = read_stack(numbers, units, channels + line)?;
        let lines = [read_stack(numbers, channels, line)?, read_stack(numbers, channels, line)?];
        let (families, mut keys) = (if line == 0 { 0 } else { 2 * FAMILIES }, vec![Vec::new(); line.div_ceil(LANES)]);
        read_rows(numbers, (families, channels), &mut embeddings, |embedding, row| embedding.gates.push(row))?;
        read_rows(numbers, (families, line), &mut keys, Vec::push)?;
        let errors = [Head::read(numbers, units)?, Head::read(numbers, units)?];
        if !numbers.is_empty() {
            return Err(WRONG_LENGTH);
        }
        Ok(Weights { dimensions, embeddings, hidden, second, value, errors, policy, lines, keys })
    }
}

const WRONG_LENGTH: DataError = DataError::Damaged("its length does not fit its network");

fn take<'a>(numbers: &mut &'a [i16], count: usize) -> Result<&'a [i16], DataError> {
    numbers.split_off(..count).ok_or(WRONG_LENGTH)
}

/// Reads a matrix. Each row is `N` numbers for `parts[0]`, then `N` for `parts[1]` and so on, and `keep` is called to
/// store each such chunk in its part. The last chunk is padded with zeros.
fn read_rows<T, const N: usize>(
    numbers: &mut &[i16],
    (rows, columns): (usize, usize),
    parts: &mut [T],
    keep: impl Fn(&mut T, Lanes<N>),
) -> Result<(), DataError> {
    for _ in 0..rows {
        for (part, chunk) in parts.iter_mut().zip(take(numbers, columns)?.chunks(N)) {
            let mut lanes = Lanes::default();
            lanes.0[..chunk.len()].copy_from_slice(chunk);
            keep(part, lanes);
        }
    }
    Ok(())
}
