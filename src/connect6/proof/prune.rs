//! Copies from a checkpoint file only the steps that its claim rests on.

use std::collections::HashSet;
use std::io::{Read, Seek, SeekFrom, Write};

use super::file::{Link, PROOF, Section, Steps, StoredBranch};
use crate::base::datafile::{DataError, Frame};

/// Writes the proof of the claim at the end of `file` to `out`. Frames of other formats are left out. Only one frame is
/// in memory at a time.
pub fn prune(file: &mut (impl Read + Seek), out: &mut impl Write) -> Result<(), DataError> {
    let (mut starts, mut start) = (Vec::new(), file.seek(SeekFrom::Start(0))?);
    while let Some(frame) = Frame::read(file)? {
        starts.extend(frame.is(PROOF).then_some(start));
        start = file.stream_position()?;
    }
    let mut section_at = |start| {
        file.seek(SeekFrom::Start(start))?;
        Section::read(file)?.ok_or(DataError::Truncated)
    };
    // Going backwards, find which names each frame must supply. A name may be in several, and the latest one serves.
    let (mut wanted, mut supplied) = (HashSet::new(), Vec::new());
    for &start in starts.iter().rev() {
        match section_at(start)? {
            Section::Claim(claim) => wanted.extend(names_in(&claim.branches)),
            Section::Steps(mut frame) => {
                let names: HashSet<u64> =
                    frame.names.iter().map(|name| name.1).filter(|name| wanted.remove(name)).collect();
                frame.keep(&names);
                wanted.extend(frame.steps.iter().flat_map(|step| names_in(&step.branches)));
                supplied.push(names);
            }
        }
    }
    for start in starts {
        let mut section = section_at(start)?;
        if let Section::Steps(frame) = &mut section {
            frame.keep(&supplied.pop().unwrap_or_default());
            if frame.steps.is_empty() {
                continue;
            }
        }
        out.write_all(&section.encode()?)?;
    }
    Ok(())
}

fn names_in(branches: &[StoredBranch]) -> impl Iterator<Item = u64> {
    branches.iter().filter_map(|branch| if let Link::Named(name) = branch.link { Some(name) } else { None })
}

impl Steps {
    /// Drops every step that those with these `names` do not lead to.
    fn keep(&mut self, names: &HashSet<u64>) {
        let mut is_needed = vec![false; self.steps.len()];
        self.names.retain(|(_, name)| names.contains(name));
        self.names.sort_unstable();
        self.names.dedup();
        self.names.iter().for_each(|&(index, _)| is_needed[index] = true);
        for (index, step) in self.steps.iter().enumerate().rev() {
            step.local_links().for_each(|link| is_needed[link] |= is_needed[index]);
        }
        let mut new_indices = Vec::new();
        for (mut step, is_needed) in std::mem::take(&mut self.steps).into_iter().zip(is_needed) {
            new_indices.push(self.steps.len());
            for branch in &mut step.branches {
                if let Link::Local(index) = &mut branch.link {
                    *index = new_indices[*index];
                }
            }
            self.steps.extend(is_needed.then_some(step));
        }
        self.names.iter_mut().for_each(|(index, _)| *index = new_indices[*index]);
    }
}
