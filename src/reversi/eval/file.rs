//! The weights file.
//!
//! Its numbers are little-endian. The header has the smallest board size of the network's family and `Network::gain`, a
//! byte each; `width` and `hidden`, a `u16` each; and the activation, `has_move_maps` and `has_tempo_totals`, a byte
//! each. Then come ProbCut's sigmas, the heads, the error heads, and the embedding table, plane by plane. An error head
//! is an `i16` for each input and an `i32` bias.
//!
//! Version 4 has no `has_tempo_totals`, and version 3 no error heads. The header of version 2 ends after the gain.
//! Version 1 has no gain either, and its wide sizes share their heads and have fewer inputs.

use std::ops::Range;

use super::dimensions::{Activation, Dimensions};
use super::error_head::ErrorHead;
use super::layout::{HEADS, SizeFamily};
use super::network::{Head, Network, Plane, ROW_BIAS};
use super::sigma::Sigma;
use crate::base::datafile::{ByteReader, DataError, DataFormat, Frame};
use crate::simd::{Aligned, BLOCK};

/// Names one weight or bias of a head.
#[derive(Clone, Copy)]
pub enum HeadWeight {
    Hidden { input: usize, unit: usize },
    FromHidden(usize),
    Direct(usize),
    HiddenBias(usize),
    Bias,
}

impl HeadWeight {
    /// All weights of a head with this number of `inputs`, in the order of the file.
    pub fn all(
        Dimensions { width, hidden, .. }: Dimensions,
        inputs: usize,
    ) -> impl Iterator<Item = HeadWeight> + Clone {
        let into_hidden = move |inputs: Range<usize>| {
            let pairs = inputs.step_by(2).flat_map(move |first| (0..hidden).map(move |unit| (first, unit)));
            pairs.flat_map(|(first, unit)| [first, first + 1].map(|input| HeadWeight::Hidden { input, unit }))
        };
        let outputs = (0..hidden).map(HeadWeight::FromHidden).chain((0..width).map(HeadWeight::Direct));
        let biases = (0..hidden).map(HeadWeight::HiddenBias).chain([HeadWeight::Bias]);
        let totals = into_hidden(width..inputs).chain((width..inputs).map(HeadWeight::Direct));
        into_hidden(0..width).chain(outputs).chain(biases).chain(totals)
    }

    /// The file has 32 bits for a bias, and 16 for any other weight.
    fn is_bias(self) -> bool {
        matches!(self, HeadWeight::HiddenBias(_) | HeadWeight::Bias)
    }
}

impl Head {
    pub fn get(&self, weight: HeadWeight) -> i32 {
        match weight {
            HeadWeight::Hidden { input, unit } => self.hidden.weight(input, unit).into(),
            HeadWeight::FromHidden(unit) => self.units[unit / BLOCK].outputs[unit % BLOCK],
            HeadWeight::Direct(input) => self.skip_weights[input / BLOCK].0[input % BLOCK].into(),
            HeadWeight::HiddenBias(unit) => self.units[unit / BLOCK].biases[unit % BLOCK],
            HeadWeight::Bias => self.bias,
        }
    }

    /// Sets a weight, clamped to the range that the file can hold.
    pub fn set(&mut self, weight: HeadWeight, value: i32) {
        let short = value.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        match weight {
            HeadWeight::Hidden { input, unit } => self.hidden.set_weight(input, unit, short),
            HeadWeight::FromHidden(unit) => self.units[unit / BLOCK].outputs[unit % BLOCK] = short.into(),
            HeadWeight::Direct(input) => self.skip_weights[input / BLOCK].0[input % BLOCK] = short,
            HeadWeight::HiddenBias(unit) => self.units[unit / BLOCK].biases[unit % BLOCK] = value,
            HeadWeight::Bias => self.bias = value,
        }
    }
}

impl Network {
    pub const FORMAT: DataFormat = DataFormat { name: "reversi weights", version: 5 };

    pub fn encode(&self) -> Result<Vec<u8>, DataError> {
        let dimensions = self.dimensions.check().map_err(DataError::Damaged)?;
        let mut payload = vec![dimensions.family.smallest_size() as u8, self.gain];
        payload.extend([dimensions.width, dimensions.hidden].map(|count| (count as u16).to_le_bytes()).as_flattened());
        payload.extend([
            dimensions.activation as u8,
            dimensions.has_move_maps.into(),
            dimensions.has_tempo_totals.into(),
        ]);
        payload.extend(self.sigmas.iter().flat_map(|sigma| sigma.0.as_flattened()).flat_map(|term| term.to_le_bytes()));
        for head in &self.heads {
            for weight in HeadWeight::all(dimensions, dimensions.inputs()) {
                payload.extend(&head.get(weight).to_le_bytes()[..if weight.is_bias() { 4 } else { 2 }]);
            }
        }
        for head in &self.error_heads {
            payload.extend(head.weights.iter().flat_map(|block| block.0).flat_map(i16::to_le_bytes));
            payload.extend(head.bias.to_le_bytes());
        }
        self.planes.iter().for_each(|plane| payload.extend(&plane.bytes[..]));
        Network::FORMAT.encode(&payload)
    }

    /// Reads any version of the file.
    pub fn read(frame: Frame) -> Result<Network, DataError> {
        let version = frame.version();
        let payload = frame.into_payload(Network::FORMAT)?;
        let mut fields = ByteReader::new(&payload);
        let (dimensions, gain) = read_header(&mut fields, version)?;
        let family = dimensions.family;
        let mut sigmas: Vec<Sigma> = family.sizes().map(Sigma::uncalibrated).collect();
        for term in sigmas.iter_mut().flat_map(|sigma| sigma.0.as_flattened_mut()) {
            *term = fields.i16()?;
        }
        let stored = StoredCounts::in_version(dimensions, version);
        let mut heads = Vec::new();
        for _ in 0..stored.heads {
            let mut head = Head::blank(dimensions);
            for weight in HeadWeight::all(dimensions, stored.inputs) {
                head.set(weight, if weight.is_bias() { fields.u32()? as i32 } else { fields.i16()?.into() });
            }
            heads.push(head);
        }
        let heads = heads.iter().cycle().take(family.heads()).cloned().collect();
        let mut error_heads = vec![ErrorHead::neutral(dimensions); family.heads()];
        for head in error_heads.iter_mut().filter(|_| version >= 4) {
            for weight in head.weights.iter_mut().flat_map(|block| &mut block.0) {
                *weight = fields.i16()?;
            }
            head.bias = fields.u32()? as i32;
        }
        let plane = |row_bytes| {
            let bytes = Aligned::new(fields.bytes(stored.rows * row_bytes)?, ROW_BIAS, dimensions.rows() * row_bytes);
            Ok(Plane { row_bytes, bytes })
        };
        let planes = dimensions.planes().map(plane).collect::<Result<_, DataError>>()?;
        fields.finish()?;
        Ok(Network { dimensions, gain, planes, heads, error_heads, sigmas })
    }
}

/// How many heads, inputs to a head and embedding rows a file holds, which in version 1 may be fewer than the network
/// has. The missing weights are read as zero, and the stored heads are repeated for each board size.
pub struct StoredCounts {
    pub heads: usize,
    pub inputs: usize,
    pub rows: usize,
}

impl StoredCounts {
    pub fn in_version(dimensions: Dimensions, version: u32) -> StoredCounts {
        if version == 1 {
            StoredCounts { heads: HEADS, inputs: dimensions.width, rows: dimensions.family.rows_through_patterns() }
        } else {
            StoredCounts { heads: dimensions.family.heads(), inputs: dimensions.inputs(), rows: dimensions.rows() }
        }
    }
}

fn read_header(fields: &mut ByteReader<'_>, version: u32) -> Result<(Dimensions, u8), DataError> {
    let size = usize::from(fields.u8()?);
    let mut dimensions = Dimensions::basic(SizeFamily::of(size));
    if dimensions.family.smallest_size() != size {
        return Err(DataError::Damaged("it is for no known board size"));
    }
    let gain = if version == 1 { 1 } else { fields.u8()?.max(1) };
    if version >= 3 {
        (dimensions.width, dimensions.hidden) = (fields.u16()?.into(), fields.u16()?.into());
        let mut flag = || match fields.u8()? {
            byte @ 0..=1 => Ok(byte == 1),
            _ => Err(DataError::Damaged("its header has an unknown activation or unknown inputs")),
        };
        dimensions.activation = if flag()? { Activation::Product } else { Activation::Relu };
        dimensions.has_move_maps = flag()?;
        dimensions.has_tempo_totals = version >= 5 && flag()?;
    }
    Ok((dimensions.check().map_err(DataError::Damaged)?, gain))
}
