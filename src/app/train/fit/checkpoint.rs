//! Lets an interrupted fit resume from its last finished epoch.
//!
//! A checkpoint's payload is split over as many `Frame`s as it needs. It holds `Checkpoint::signature` and the number
//! of finished epochs as `u32`s, then the embedding rows, the dense weights and the optimiser's state as `f32`s.

use std::fs::{self, File};
use std::io::BufReader;

use anyhow::{Context as _, ensure};

use super::model::Trainable;
use super::optimiser::Optimiser;
use super::parameters::Parameters;
use crate::app::train::files;
use crate::base::datafile::{ByteReader, DataError, Frame, MAX_PAYLOAD_BYTES};
use crate::record::OutputFile;

pub struct Checkpoint {
    pub target: OutputFile,
    /// A checksum of the fit's flags, first 1000 training games and initial dense weights. A fit refuses a stored
    /// checkpoint whose signature differs from its own.
    pub signature: u32,
}

fn stored_floats<'a>(
    parameters: &'a mut Parameters,
    optimiser: &'a mut Optimiser,
) -> impl Iterator<Item = &'a mut f32> {
    parameters.rows.iter_mut().chain(parameters.dense.iter_mut()).chain(optimiser.state())
}

impl Checkpoint {
    pub fn save<M: Trainable>(
        &self,
        parameters: &mut Parameters,
        optimiser: &mut Optimiser,
        epochs: u32,
    ) -> anyhow::Result<()> {
        let mut payload = [self.signature.to_le_bytes(), epochs.to_le_bytes()].concat();
        stored_floats(parameters, optimiser).for_each(|number| payload.extend(number.to_le_bytes()));
        let frames = payload.chunks(MAX_PAYLOAD_BYTES).map(|part| M::CHECKPOINT.encode_unpacked(part));
        files::write(&self.target, frames.collect::<Result<Vec<_>, _>>().map(|frames| frames.concat()))
    }

    /// Loads the checkpoint, and returns the number of epochs that it had finished; 0 if there is no checkpoint.
    pub fn restore<M: Trainable>(
        &self,
        model: &M,
        parameters: &mut Parameters,
        optimiser: &mut Optimiser,
    ) -> anyhow::Result<u32> {
        let path = self.target.path();
        if !path.exists() {
            return Ok(0);
        }
        let mut restore = || {
            let (mut file, mut payload, mut version) = (BufReader::new(File::open(path)?), Vec::new(), 0);
            while let Some(frame) = Frame::read(&mut file)? {
                version = frame.version();
                payload.extend(frame.into_payload(M::CHECKPOINT)?);
            }
            let mut fields = ByteReader::new(&payload);
            let (signature, epochs) = (fields.u32()?, fields.u32()?);
            let mut next = || {
                let number = f32::from_bits(fields.u32()?);
                if number.is_finite() { Ok(number) } else { Err(DataError::Damaged("it holds what is not a number")) }
            };
            if version == M::CHECKPOINT.version {
                ensure!(
                    signature == self.signature,
                    "belongs to a fit with other games or flags; remove it to start anew"
                );
                stored_floats(parameters, optimiser).try_for_each(|number| next().map(|stored| *number = stored))?;
            } else {
                // Earlier versions computed the signature differently, so it cannot be checked.
                model.migrate(version, &mut next, parameters)?;
            }
            fields.finish()?;
            Ok(epochs)
        };
        restore().with_context(|| path.display().to_string())
    }

    pub fn remove(self) {
        // The error is ignored, since a fit of one epoch writes no checkpoint.
        fs::remove_file(self.target.path()).ok();
    }
}
