//! What a search needs to keep of a proof whose steps are in a file.

use super::file::{read_cells, read_pair, write_cells};
use super::node::Proof;
use super::relevance_zone::RelevanceZone;
use crate::base::datafile::{ByteReader, DataError};
use crate::connect6::board::LineSet;
use crate::connect6::cell::Pair;

/// It is stored as its name (`u64`), its steps (`u32`), its turns (a byte), the set of its turn, the set of its zone's
/// reserved cells, four `u64`s with a bit for each line of the zone, and two `u32`s of windows for each such line.
pub struct SavedProof {
    pub name: u64,
    pub(super) steps: u32,
    pub(super) turns: u8,
    pub(super) turn: Pair,
    pub(super) zone: RelevanceZone,
}

impl Proof {
    pub fn saved_as(&self, name: u64) -> SavedProof {
        SavedProof { name, steps: self.steps, turns: self.turns, turn: self.turn, zone: self.zone.clone() }
    }
}

impl SavedProof {
    pub fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.name.to_le_bytes().into_iter().chain(self.steps.to_le_bytes()).chain([self.turns]));
        write_cells(bytes, self.turn.cells());
        write_cells(bytes, self.zone.reserved.iter());
        bytes.extend(self.zone.lines.0.into_iter().flat_map(u64::to_le_bytes));
        bytes.extend(self.zone.limits.as_flattened().iter().copied().flat_map(u32::to_le_bytes));
    }

    pub fn read(fields: &mut ByteReader<'_>, size: usize) -> Result<SavedProof, DataError> {
        let (name, steps, turns) = (fields.u64()?, fields.u32()?, fields.u8()?);
        let (turn, reserved) = (read_pair(fields, size)?, read_cells(fields, size)?);
        let lines = LineSet([fields.u64()?, fields.u64()?, fields.u64()?, fields.u64()?]);
        let limits = lines.iter().map(|_| Ok([fields.u32()?, fields.u32()?])).collect::<Result<_, DataError>>()?;
        let turn =
            turn.filter(|turn| turns >= 2 && turn.len() == 2 && turn.cells().all(|cell| reserved.contains(cell)));
        let turn = turn.ok_or(DataError::Damaged("a proof has no turn"))?;
        Ok(SavedProof { name, steps, turns, turn, zone: RelevanceZone { reserved, lines, limits } })
    }
}
