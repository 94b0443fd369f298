//! A snapshot as frames of a checkpoint file.
//!
//! A frame's payload is the board's size, the position as in a proof's claim, a byte that is 1 in a snapshot's last
//! frame and 0 in the others, and nodes. Counts and sets of cells are as in a proof file, and other numbers are
//! little-endian.
//!
//! - A node: its depth; the set of the turn that leads to it; its visits as a `u32`; a byte for its threat-space
//!   searches; a count (0 or 1) and the network's estimate; a count and its edges; a count and its refutations.
//! - An estimate: the value and the two proof numbers as `f32`s, and the visits as a `u32`.
//! - An edge: the set of its turn, its prior and its factor on proof numbers as `f32`s, and its estimate.
//! - A refutation: the set of the refuted turn, its visits as a `u32`, and a `SavedProof`.

use super::result::Estimate;
use super::snapshot::{SavedNode, Snapshot};
use crate::base::datafile::{ByteReader, DataError, DataFormat, try_push, write_count};
use crate::connect6::position::Position;
use crate::connect6::proof::SavedProof;
use crate::connect6::proof::file::{read_pair, read_position, read_size, write_cells, write_position};

pub const SNAPSHOT: DataFormat = DataFormat { name: "connect6-proof-search", version: 1 };
/// A frame ends with the first node that takes it past this many bytes.
const FRAME_BYTES: usize = 16 << 20;

fn write_estimate(bytes: &mut Vec<u8>, estimate: Estimate) {
    bytes.extend([estimate.value, estimate.win_pn, estimate.loss_pn].into_iter().flat_map(f32::to_le_bytes));
    bytes.extend(estimate.visits.to_le_bytes());
}

fn read_float(fields: &mut ByteReader<'_>) -> Result<f32, DataError> {
    Some(f32::from_le_bytes(fields.array()?)).filter(|float| !float.is_nan()).ok_or(DataError::Damaged("it has a NaN"))
}

fn read_estimate(fields: &mut ByteReader<'_>) -> Result<Estimate, DataError> {
    Ok(Estimate {
        value: read_float(fields)?,
        win_pn: read_float(fields)?,
        loss_pn: read_float(fields)?,
        visits: fields.u32()?,
        // A proof search gives all leaves the same weight.
        certainty: 1.0,
    })
}

impl Snapshot {
    /// The frames of the snapshot of a search of `position`.
    pub fn encode(&self, position: &Position) -> impl Iterator<Item = Result<Vec<u8>, DataError>> {
        let (mut nodes, mut is_done) = (self.0.iter(), false);
        std::iter::from_fn(move || {
            let mut bytes = vec![position.size() as u8];
            write_position(&mut bytes, position);
            let flag = bytes.len();
            bytes.push(0);
            while bytes.len() < FRAME_BYTES
                && let Some(node) = nodes.next()
            {
                node.write(&mut bytes);
            }
            bytes[flag] = u8::from(nodes.len() == 0);
            (!std::mem::replace(&mut is_done, nodes.len() == 0)).then(|| SNAPSHOT.encode(&bytes))
        })
    }

    /// Adds the nodes of one frame. Returns the position searched, and whether the snapshot is now whole.
    pub fn read_frame(&mut self, payload: &[u8]) -> Result<(Position, bool), DataError> {
        let fields = &mut ByteReader::new(payload);
        let size = read_size(fields)?;
        let (position, is_last) = (read_position(fields, size)?, fields.u8()? == 1);
        while !fields.is_empty() {
            try_push(&mut self.0, SavedNode::read(fields, size)?)?;
        }
        Ok((position, is_last))
    }
}

impl SavedNode {
    fn write(&self, bytes: &mut Vec<u8>) {
        write_count(bytes, self.depth);
        write_cells(bytes, self.turn.iter().flat_map(|turn| turn.cells()));
        bytes.extend(self.visits.to_le_bytes().into_iter().chain([self.threat_searches]));
        write_count(bytes, self.leaf_estimate.iter().len());
        self.leaf_estimate.into_iter().for_each(|estimate| write_estimate(bytes, estimate));
        write_count(bytes, self.edges.len());
        for &(turn, factors, estimate) in &self.edges {
            write_cells(bytes, turn.cells());
            bytes.extend(factors.into_iter().flat_map(f32::to_le_bytes));
            write_estimate(bytes, estimate);
        }
        write_count(bytes, self.refutations.len());
        for (defence, visits, proof) in &self.refutations {
            write_cells(bytes, defence.cells());
            bytes.extend(visits.to_le_bytes());
            proof.write(bytes);
        }
    }

    fn read(fields: &mut ByteReader<'_>, size: usize) -> Result<SavedNode, DataError> {
        let turn_of =
            |fields: &mut ByteReader<'_>| read_pair(fields, size)?.ok_or(DataError::Damaged("a turn has no stone"));
        let (depth, turn, visits, threat_searches) =
            (fields.count()?, read_pair(fields, size)?, fields.u32()?, fields.u8()?);
        let leaf_estimate = (fields.count()? > 0).then(|| read_estimate(fields)).transpose()?;
        let edge = |fields: &mut ByteReader<'_>| {
            Ok((turn_of(fields)?, [read_float(fields)?, read_float(fields)?], read_estimate(fields)?))
        };
        let edges = (0..fields.count()?).map(|_| edge(fields)).collect::<Result<_, DataError>>()?;
        let refutation =
            |fields: &mut ByteReader<'_>| Ok((turn_of(fields)?, fields.u32()?, SavedProof::read(fields, size)?));
        let refutations = (0..fields.count()?).map(|_| refutation(fields)).collect::<Result<_, DataError>>()?;
        Ok(SavedNode { depth, turn, leaf_estimate, visits, threat_searches, edges, refutations })
    }
}
