//! Runs a proof search slice by slice, and writes its proof.

use std::fs::File;
use std::io::{self, BufReader, Seek};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};

use crate::base::Shard;
use crate::connect6::proof::{ForcedWin, prune};
use crate::connect6::{Position, SliceEnd, Snapshot};
use crate::engine::{Engine, Verified, verify_proof};
use crate::record::OutputFile;
use crate::search::{Limits, Report, StopToken};

/// A slice that has not filled the memory ends after this long, since a search can be saved only between slices.
const MAX_SLICE_TIME: Duration = Duration::from_secs(120);

/// A proof search between two slices.
pub struct SlicedSearch {
    pub position: Position,
    /// The file to which the finished proofs are appended.
    pub file: File,
    pub snapshot: Snapshot,
}

impl SlicedSearch {
    /// Searches until the position or the shard is decided, or `limits` or `stop` end the search. `between` is called
    /// between slices. The reports count the nodes of all slices.
    pub fn run(
        &mut self,
        engine: &mut Engine,
        shard: Option<Shard>,
        (limits, stop): (Limits, &StopToken),
        mut between: impl FnMut(&mut SlicedSearch, &Report) -> Result<()>,
    ) -> Result<(Report, SliceEnd)> {
        let (started, mut nodes) = (Instant::now(), 0);
        let time_left = || limits.time.map(|time| time.maximum.saturating_sub(started.elapsed()));
        loop {
            let mut left = Limits::movetime(time_left().map_or(MAX_SLICE_TIME, |time| time.min(MAX_SLICE_TIME)));
            left.nodes = limits.nodes.map(|limit| limit - nodes);
            let (mut report, end) =
                engine.prove_slice(&self.position, (&mut self.snapshot, shard), &mut self.file, (left, stop))??;
            nodes += report.nodes;
            report.nodes = nodes;
            let is_spent =
                time_left().is_some_and(|time| time.is_zero()) || limits.nodes.is_some_and(|limit| nodes >= limit);
            if !matches!(end, SliceEnd::Open) || is_spent || stop.is_stopped() {
                return Ok((report, end));
            }
            between(self, &report)?;
        }
    }

    /// Writes the proof of the `win` that the search has found, unless it fails the checker.
    pub fn write_proof(&self, win: &ForcedWin, target: &OutputFile) -> Result<Verified> {
        win.write(&self.file)?;
        let mut proof = tempfile::tempfile_in(target.path().with_file_name("."))?;
        prune(&mut BufReader::new(&self.file), &mut proof)?;
        proof.rewind()?;
        let verified = verify_proof(BufReader::new(&proof)).context("the proof")?;
        proof.rewind()?;
        let mut draft = target.draft()?;
        io::copy(&mut proof, &mut draft)?;
        draft.commit()?;
        Ok(verified)
    }
}
