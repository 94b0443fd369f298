//! The checkpoint file of `flipsix prove`. It only grows, by frames of finished proofs and by snapshots of the search.
//! Whatever follows the last whole snapshot is dropped when a run resumes, so a run may be killed at any time.

use std::collections::HashSet;
use std::fs::{File, OpenOptions, TryLockError};
use std::io::{BufReader, Seek, Write};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use twox_hash::XxHash3_128;

use super::slices::SlicedSearch;
use crate::base::datafile::{DataError, Frame};
use crate::connect6::proof::file::PROOF;
use crate::connect6::{Position, SNAPSHOT, Snapshot};
use crate::system::files;

impl SlicedSearch {
    /// Goes on from the checkpoint of a search of `position`, or starts one.
    pub fn open(path: &Path, position: &Position) -> Result<SlicedSearch> {
        let file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
        ensure!(file.metadata()?.is_file(), "this is not a regular file");
        // Some file systems have no locks, which is no reason to refuse.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            bail!("another run is using it");
        }
        let (snapshot, length) = last_snapshot(&file, position)?;
        file.set_len(length)?;
        let mut search = SlicedSearch { file, snapshot, position: *position };
        if length == 0 {
            // A first snapshot, though empty, says which position the file is for.
            search.save()?;
        }
        Ok(search)
    }

    /// Takes over the proofs and the search of another checkpoint.
    pub fn merge(&mut self, path: &Path) -> Result<()> {
        let other = files::open_regular(path)?;
        let (snapshot, length) = last_snapshot(&other, &self.position)?;
        ensure!(length > 0, "it holds no search");
        // Leave out the proofs that are here already, as they are when the same command is run again.
        let mut known = HashSet::new();
        self.save()?;
        for_each_proof(&self.file, self.file.metadata()?.len(), |payload| {
            known.insert(XxHash3_128::oneshot(&payload));
            Ok(())
        })?;
        for_each_proof(&other, length, |payload| {
            if known.insert(XxHash3_128::oneshot(&payload)) {
                (&self.file).write_all(&PROOF.encode(&payload)?)?;
            }
            Ok(())
        })?;
        self.snapshot.0.extend(snapshot.0);
        Ok(())
    }

    pub fn save(&mut self) -> Result<()> {
        for frame in self.snapshot.encode(&self.position) {
            self.file.write_all(&frame?)?;
        }
        Ok(self.file.sync_data()?)
    }
}

/// The last whole snapshot, and the offset of its end.
fn last_snapshot(file: &File, position: &Position) -> Result<(Snapshot, u64)> {
    let (mut reader, mut whole, mut partial) = (BufReader::new(file), (Snapshot::default(), 0), Snapshot::default());
    while let Some(frame) = Frame::read_appended(&mut reader)? {
        if frame.is(SNAPSHOT) {
            let (searched, is_last) = partial.read_frame(&frame.into_payload(SNAPSHOT)?)?;
            ensure!(searched == *position, "it is the checkpoint of another position");
            if is_last {
                whole = (std::mem::take(&mut partial), reader.stream_position()?);
            }
        } else if whole.1 == 0 {
            return Err(frame.wrong_kind("the checkpoint of a proof").into());
        } else {
            // Refuse a frame of another kind or of a later version now, rather than hours into the run.
            frame.into_payload(PROOF)?;
        }
    }
    Ok(whole)
}

/// Calls `each` with the payload of every frame of proofs in the first `length` bytes.
fn for_each_proof(file: &File, length: u64, mut each: impl FnMut(Vec<u8>) -> Result<()>) -> Result<()> {
    let mut reader = BufReader::new(file);
    reader.rewind()?;
    while reader.stream_position()? < length {
        let frame = Frame::read(&mut reader)?.ok_or(DataError::Truncated)?;
        if !frame.is(SNAPSHOT) {
            each(frame.into_payload(PROOF)?)?;
        }
    }
    Ok(())
}
