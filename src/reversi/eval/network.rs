//! The network, in integers, and its file.
//!
//! Each view adds up the rows that it selects and keeps the positive sums. The four views' results
//! are added, and a head turns them into a score, directly and through one small hidden layer.

use super::census::TOTALS;
use super::inputs::{HEADS, Inputs};
use super::layout::{Family, VIEWS};
use super::spread::Spread;
use crate::base::datafile::{DataError, Fields, Format, Frame};

pub const WIDTH: usize = 32;
pub const HIDDEN: usize = 16;

/// What the number 1 is stored as: in a row or an activation, a hidden weight, an output weight.
pub const ROW_ONE: i32 = 64;
pub const HIDDEN_ONE: i32 = 512;
pub const OUTPUT_ONE: i32 = 1024;
/// A row's weights are stored this much higher, so that they are unsigned.
pub const ROW_BIAS: i16 = 128;

/// Channel `i` is byte `2i` and channel `16 + i` is byte `2i + 1`, which suits 16-bit lanes.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Row(pub [u8; WIDTH]);

impl Row {
    pub const ZERO: Row = Row([ROW_BIAS as u8; WIDTH]);

    #[inline(always)]
    pub const fn byte_of(channel: usize) -> usize {
        channel % (WIDTH / 2) * 2 + channel / (WIDTH / 2)
    }
}

#[derive(Clone, Default)]
#[repr(C, align(32))]
pub struct Head {
    /// By pair of channels, then by hidden unit.
    pub hidden: [[[i16; 2]; HIDDEN]; WIDTH / 2],
    pub hidden_bias: [i32; HIDDEN],
    pub from_hidden: [i16; HIDDEN],
    pub direct: [i16; WIDTH],
    pub totals: TotalWeights,
    pub bias: i32,
}

/// The weights of a wide board's totals, which a head reads as it does the channels.
#[derive(Clone, Default)]
#[repr(C, align(32))]
pub struct TotalWeights {
    pub hidden: [[[i16; 2]; HIDDEN]; TOTALS / 2],
    pub direct: [i16; TOTALS],
}

#[derive(Clone)]
pub struct Network {
    pub family: Family,
    /// The rows and the hidden units are stored this many times as large, and the output's weights as
    /// small, which rounds them more finely. Only training needs to know.
    pub gain: u8,
    pub rows: Vec<Row>,
    pub heads: Vec<Head>,
    /// One for each size of the family.
    pub spreads: Vec<Spread>,
}

impl Network {
    pub const FORMAT: Format = Format { name: "reversi weights", version: 2 };

    /// A network that scores every position as even.
    pub fn blank(family: Family) -> Network {
        let (rows, heads) = (vec![Row::ZERO; family.rows()], vec![Head::default(); family.heads()]);
        Network { family, gain: 1, rows, heads, spreads: family.sizes().map(Spread::cautious).collect() }
    }

    /// The output, where `ROW_ONE * OUTPUT_ONE` is 1. Sums wrap, so that no file can cause a panic.
    pub fn forward(&self, inputs: &Inputs) -> i32 {
        let add = |mut sums: [i16; WIDTH], rows: &[u32]| {
            for &row in rows {
                for (sum, &weight) in sums.iter_mut().zip(&self.rows[row as usize].0) {
                    *sum += i16::from(weight) - ROW_BIAS;
                }
            }
            sums
        };
        let shared = add([0; WIDTH], inputs.shared());
        let mut by_byte = [0; WIDTH];
        for view in 0..VIEWS {
            for (total, sum) in by_byte.iter_mut().zip(inputs.view(view).into_iter().fold(shared, add)) {
                *total += sum.max(0);
            }
        }
        let pooled: [i16; WIDTH] = std::array::from_fn(|channel| by_byte[Row::byte_of(channel)]);
        let head = &self.heads[inputs.head];
        let mut hidden = head.hidden_bias;
        let totals = inputs.totals().map_or(&[][..], |totals| totals);
        let total_pairs = totals.chunks_exact(2).zip(&head.totals.hidden);
        for (pair, weights) in pooled.chunks_exact(2).zip(&head.hidden).chain(total_pairs) {
            for (sum, weights) in hidden.iter_mut().zip(weights) {
                *sum = sum.wrapping_add(dot(pair, weights));
            }
        }
        let hidden = hidden.map(|sum| (sum >> HIDDEN_ONE.ilog2()).clamp(0, i16::MAX.into()) as i16);
        [dot(&hidden, &head.from_hidden), dot(&pooled, &head.direct), dot(totals, &head.totals.direct)]
            .into_iter()
            .fold(head.bias, i32::wrapping_add)
    }

    /// The file: the family's smallest size and the gain in a byte each, the spreads, the heads, then the rows.
    pub fn encode(&self) -> Vec<u8> {
        let mut payload = vec![self.family.smallest_size() as u8, self.gain];
        payload
            .extend(self.spreads.iter().flat_map(|spread| spread.0.as_flattened()).flat_map(|term| term.to_le_bytes()));
        for head in &self.heads {
            let weights = head.hidden.as_flattened().as_flattened().iter().chain(&head.from_hidden).chain(&head.direct);
            payload.extend(weights.flat_map(|weight| weight.to_le_bytes()));
            payload.extend(head.hidden_bias.iter().chain([&head.bias]).flat_map(|bias| bias.to_le_bytes()));
            if self.family == Family::Wide {
                let weights = head.totals.hidden.as_flattened().as_flattened().iter().chain(&head.totals.direct);
                payload.extend(weights.flat_map(|weight| weight.to_le_bytes()));
            }
        }
        payload.extend(self.rows.iter().flat_map(|row| row.0));
        Network::FORMAT.encode(&payload)
    }

    /// Version 1 had no gain, and its wide sizes shared their heads and had fewer inputs. Such a file scores as it did.
    pub fn read(frame: Frame) -> Result<Network, DataError> {
        let version = frame.version();
        let payload = frame.into_payload(Network::FORMAT)?;
        let mut fields = Fields::new(&payload);
        let size = usize::from(fields.u8()?);
        let family = Family::of(size);
        if family.smallest_size() != size {
            return Err(DataError::Damaged("it is for no known board size"));
        }
        let gain = if version == 1 { 1 } else { fields.u8()?.max(1) };
        let Network { mut rows, mut heads, mut spreads, .. } = Network::blank(family);
        let (stored_heads, stored_rows) = family.stored_in(version);
        for term in spreads.iter_mut().flat_map(|spread| spread.0.as_flattened_mut()) {
            *term = fields.i16()?;
        }
        for head in &mut heads[..stored_heads] {
            let hidden = head.hidden.as_flattened_mut().as_flattened_mut();
            for weight in hidden.iter_mut().chain(&mut head.from_hidden).chain(&mut head.direct) {
                *weight = fields.i16()?;
            }
            for bias in head.hidden_bias.iter_mut().chain([&mut head.bias]) {
                *bias = fields.u32()? as i32;
            }
            if family == Family::Wide && version > 1 {
                for weight in
                    head.totals.hidden.as_flattened_mut().as_flattened_mut().iter_mut().chain(&mut head.totals.direct)
                {
                    *weight = fields.i16()?;
                }
            }
        }
        for head in stored_heads..heads.len() {
            heads[head] = heads[head % HEADS].clone();
        }
        for (row, &stored) in rows.iter_mut().zip(fields.bytes(stored_rows * WIDTH)?.as_chunks().0) {
            *row = Row(stored);
        }
        fields.finish()?;
        Ok(Network { family, gain, rows, heads, spreads })
    }
}

#[inline(always)]
fn dot(values: &[i16], weights: &[i16]) -> i32 {
    values.iter().zip(weights).fold(0, |sum, (&value, &weight)| sum.wrapping_add(i32::from(value) * i32::from(weight)))
}
