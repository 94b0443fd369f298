//! Lets an interrupted fit go on from its last finished epoch.
//!
//! The payload, over as many frames as it needs: a `u32` that stands for the run's games and flags, a
//! `u32` of finished epochs, then as `f32`s the rows, the dense weights and the optimiser's state.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};

use super::{Model, Optimiser, Parameters};
use crate::app::train::files;
use crate::base::datafile::{DataError, Fields, Frame, MAX_PAYLOAD_BYTES};
use crate::record::Target;

pub struct Checkpoint {
    pub target: Target,
    pub signature: u32,
}

pub fn path_for(out: &Path) -> PathBuf {
    let mut path = out.to_owned().into_os_string();
    path.push(".checkpoint");
    path.into()
}

fn numbers<'a>(parameters: &'a mut Parameters, optimiser: &'a mut Optimiser) -> impl Iterator<Item = &'a mut f32> {
    parameters.rows.iter_mut().chain(parameters.dense.iter_mut()).chain(optimiser.state())
}

impl Checkpoint {
    pub fn save<M: Model>(
        &self,
        parameters: &mut Parameters,
        optimiser: &mut Optimiser,
        epochs: u32,
    ) -> anyhow::Result<()> {
        let mut payload = [self.signature.to_le_bytes(), epochs.to_le_bytes()].concat();
        numbers(parameters, optimiser).for_each(|number| payload.extend(number.to_le_bytes()));
        let frames = payload.chunks(MAX_PAYLOAD_BYTES).map(|part| M::CHECKPOINT.encode_unpacked(part));
        files::write(&self.target, frames.collect::<Result<Vec<_>, _>>().map(|frames| frames.concat()))
    }

    /// Returns the number of epochs that an earlier run finished.
    pub fn restore<M: Model>(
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
            let mut fields = Fields::new(&payload);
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
                numbers(parameters, optimiser).try_for_each(|number| next().map(|stored| *number = stored))?;
            } else {
                // An earlier trainer drew its signature from other things, so it cannot be checked.
                model.migrate(version, &mut next, parameters)?;
            }
            fields.finish()?;
            Ok(epochs)
        };
        restore().with_context(|| path.display().to_string())
    }

    pub fn remove(self) {
        // It is not there after a single epoch.
        fs::remove_file(self.target.path()).ok();
    }
}
