//! The network's weights, in fixed point, and their file.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

pub use super::dimensions::Dimensions;
use super::layer_bucket::LAYER_BUCKETS;
use super::pattern::{FAMILIES, PATTERNS};
use super::upgrade;
use crate::base::datafile::{ByteReader, DataError, DataFormat, Frame};
use crate::simd::{BLOCK, Block, Dense, I32s, Simd};
use crate::system::{BuiltIn, built_in};

pub const WEIGHTS: DataFormat = DataFormat { name: "connect6-weights", version: 3 };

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
/// The number of channels in a group, which SIMD code handles as one vector.
pub const CHANNELS: usize = 2 * BLOCK;

impl Dimensions {
    /// Encodes a weights file, and checks that it loads. The payload is little-endian `i16`s: the three dimensions, and
    /// then `numbers` in this order:
    ///
    /// 1. each pattern's channels, as the mover's and as its opponent's, then the thresholds;
    /// 2. the two hidden layers, the value head's weights and bias, and the policy layer;
    /// 3. if lines have units: the mover's and the opponent's line layer, each family's gates, then each family's keys,
    ///    both as the mover's and as its opponent's.
    ///
    /// A layer has, for each [`LayerBucket`](super::layer_bucket::LayerBucket), its weights by input and then its
    /// biases.
    pub fn encode(self, numbers: impl Iterator<Item = i16>) -> Result<Vec<u8>, DataError> {
        let numbers = [self.width, self.hidden, self.line].map(|count| count as i16).into_iter().chain(numbers);
        let file = WEIGHTS.encode(&numbers.flat_map(i16::to_le_bytes).collect::<Vec<_>>())?;
        Weights::read(Frame::read_single(&file[..])?).map(|_| file)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct Channels(pub [i16; CHANNELS]);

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
    biases: Vec<[i32; BLOCK]>,
}

/// One dense layer for each bucket.
pub type LayerStack = Vec<QuantisedLayer>;

fn read_stack(numbers: &mut &[i16], inputs: usize, outputs: usize) -> Result<LayerStack, DataError> {
    (0..LAYER_BUCKETS).map(|_| QuantisedLayer::read(numbers, inputs, outputs)).collect()
}

impl QuantisedLayer {
    fn read(numbers: &mut &[i16], inputs: usize, outputs: usize) -> Result<QuantisedLayer, DataError> {
        let mut weights = Dense::zeroed(inputs, outputs);
        for input in 0..inputs {
            for (unit, &weight) in take(numbers, outputs)?.iter().enumerate() {
                weights.set_weight(input, unit, weight);
            }
        }
        let biases = take(numbers, outputs)?.as_chunks().0.iter();
        Ok(QuantisedLayer {
            weights,
            biases: biases.map(|block| block.map(|bias| i32::from(bias) * INPUT_ONE)).collect(),
        })
    }

    /// Applies the layer to `inputs`, and passes each block of outputs, clipped to `range`, to `output`.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, inputs: &[Block], range: RangeInclusive<i16>, mut output: impl FnMut(Block)) {
        for (block, biases) in self.biases.iter().enumerate() {
            let mut sums = [0; BLOCK];
            self.weights.apply(simd, inputs, block, biases).store(&mut sums);
            output(requantised(&sums, WEIGHT_ONE, range.clone()));
        }
    }
}

/// Divides `sums` by `divisor`, which must be a power of two, and clips them to `range`.
#[inline(always)]
pub fn requantised(sums: &[i32; BLOCK], divisor: i32, range: RangeInclusive<i16>) -> Block {
    let mut block = Block::default();
    for (word, sum) in block.0.iter_mut().zip(sums) {
        *word = (sum >> divisor.ilog2()).max((*range.start()).into()).min((*range.end()).into()) as i16;
    }
    block
}

pub struct Weights {
    pub embeddings: Vec<Embedding>,
    pub hidden: LayerStack,
    /// The second hidden layer. Its outputs are added to those of `hidden`, as a residual.
    pub second: LayerStack,
    pub value: Vec<Block>,
    pub value_bias: i32,
    /// The policy layer. A cell's logit is the dot product of this layer's output with the cell's channels and the
    /// units of the lines through the cell.
    pub policy: LayerStack,
    /// The line layer, for the mover's lines and for its opponent's.
    pub lines: [LayerStack; 2],
    /// The factors by which a line's units are multiplied before they enter the policy logit of a cell on that line.
    /// Indexed by block of 16 units, then by the row for the family of the cell's pattern.
    pub keys: Vec<Vec<Block>>,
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
        Ok((dimensions, numbers.ok_or(WRONG_LENGTH)?))
    }

    pub fn read(frame: Frame) -> Result<Weights, DataError> {
        let (dimensions @ Dimensions { hidden: units, line, .. }, all) = Weights::split(frame)?;
        let (numbers, channels) = (&mut &all[..], dimensions.channels());
        // Pattern 0 stands for no pattern, so its two rows are zeros and are not stored.
        let blank = Embedding { patterns: vec![Channels::default(); 2], ..Embedding::default() };
        let mut embeddings = vec![blank; channels / CHANNELS];
        read_rows(numbers, 2 * PATTERNS, &mut embeddings, |embedding, row| embedding.patterns.push(Channels(row)))?;
        read_rows(numbers, 1, &mut embeddings, |embedding, row| embedding.thresholds = Channels(row))?;
        if embeddings.iter().flat_map(|embedding| embedding.thresholds.0).any(|threshold| threshold < 0) {
            return Err(DataError::Damaged("a threshold is negative"));
        }
        let (hidden, second) = (read_stack(numbers, dimensions.pools(), units)?, read_stack(numbers, units, units)?);
        let mut value = vec![Block::default(); units / BLOCK];
        read_rows(numbers, 1, &mut value, |block, row| *block = Block(row))?;
        let value_bias = i32::from(take(numbers, 1)?[0]) * INPUT_ONE;
        let policy = read_stack(numbers, units, channels + line)?;
        let lines = [read_stack(numbers, channels, line)?, read_stack(numbers, channels, line)?];
        let (families, mut keys) = (if line == 0 { 0 } else { 2 * FAMILIES }, vec![Vec::new(); line / BLOCK]);
        read_rows(numbers, families, &mut embeddings, |embedding, row| embedding.gates.push(Channels(row)))?;
        read_rows(numbers, families, &mut keys, |keys, row| keys.push(Block(row)))?;
        if !numbers.is_empty() {
            return Err(WRONG_LENGTH);
        }
        Ok(Weights { embeddings, hidden, second, value, value_bias, policy, lines, keys })
    }
}

const WRONG_LENGTH: DataError = DataError::Damaged("its length does not fit its network");

fn take<'a>(numbers: &mut &'a [i16], count: usize) -> Result<&'a [i16], DataError> {
    numbers.split_off(..count).ok_or(WRONG_LENGTH)
}

/// Reads a matrix of `rows` rows. Each row is `N` numbers for `parts[0]`, then `N` for `parts[1]` and so on, and `keep`
/// is called to store each such chunk in its part.
fn read_rows<T, const N: usize>(
    numbers: &mut &[i16],
    rows: usize,
    parts: &mut [T],
    keep: impl Fn(&mut T, [i16; N]),
) -> Result<(), DataError> {
    for (index, &row) in take(numbers, rows * parts.len() * N)?.as_chunks().0.iter().enumerate() {
        keep(&mut parts[index % parts.len()], row);
    }
    Ok(())
}
