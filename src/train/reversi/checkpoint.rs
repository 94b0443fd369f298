//! Lets an interrupted fit go on from its last finished epoch.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::games::Game;
use super::model::Model;
use super::{read_file, write_file};
use crate::base::datafile::{Fields, Format, Frame};

/// A `u32` that stands for the run's games and flags, a `u32` of finished epochs, and the model.
/// Version 1 held only the part of the model that the weights of version 1 have.
const FORMAT: Format = Format { name: "reversi checkpoint", version: 2 };

pub struct Checkpoint {
    path: PathBuf,
    signature: u32,
}

impl Checkpoint {
    pub fn new(out: &Path, flags: &str, games: &[Game], start: &mut Model) -> Checkpoint {
        let mut path = out.to_owned().into_os_string();
        path.push(".checkpoint");
        let mut run = format!("{flags} {}", games.len()).into_bytes();
        games.iter().take(1000).for_each(|game| game.write(&mut run));
        run.extend(start.parameters(1).step_by(101).flat_map(|weight| weight.to_le_bytes()));
        Checkpoint { path: path.into(), signature: crc32fast::hash(&run) }
    }

    pub fn save(&self, model: &mut Model, epochs: u32) -> anyhow::Result<()> {
        self.save_as(FORMAT, model, epochs)
    }

    fn save_as(&self, format: Format, model: &mut Model, epochs: u32) -> anyhow::Result<()> {
        let mut payload = [self.signature.to_le_bytes(), epochs.to_le_bytes()].concat();
        model.parameters(format.version).for_each(|weight| payload.extend(weight.to_le_bytes()));
        write_file(&self.path, &format.encode_unpacked(&payload))
    }

    /// Returns the number of epochs that an earlier run finished.
    pub fn restore(&self, model: &mut Model) -> anyhow::Result<u32> {
        if !self.path.exists() {
            return Ok(0);
        }
        let (version, payload) =
            read_file(&self.path, |frame: Frame| Ok((frame.version(), frame.into_payload(FORMAT)?)))?;
        let mut fields = Fields::new(&payload);
        let mut restore = || {
            ensure!(
                fields.u32()? == self.signature,
                "belongs to a fit with other games or flags; remove it to start anew"
            );
            let epochs = fields.u32()?;
            for weight in model.parameters(version) {
                *weight = f32::from_bits(fields.u32()?);
            }
            if version == 1 {
                model.share_heads();
            }
            Ok(epochs)
        };
        restore().with_context(|| self.path.display().to_string())
    }

    pub fn remove(self) {
        // It is not there after a single epoch.
        fs::remove_file(self.path).ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reversi::eval::layout::Family;

    #[test]
    fn a_checkpoint_of_either_version_gives_back_its_model() {
        let folder = tempfile::tempdir().unwrap();
        let model = |seed| Model::random(Family::Wide, |_| true, &mut fastrand::Rng::with_seed(seed));
        let checkpoint = Checkpoint::new(&folder.path().join("out"), "", &[], &mut model(1));
        for version in [1, 2] {
            let (mut saved, mut restored) = (model(2), model(1));
            checkpoint.save_as(Format { version, ..FORMAT }, &mut saved, 3).unwrap();
            assert_eq!(checkpoint.restore(&mut restored).unwrap(), 3);
            assert!(saved.parameters(2).eq(restored.parameters(2)), "version {version}");
        }
    }
}
