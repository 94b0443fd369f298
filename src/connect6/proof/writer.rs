//! Writes proofs from memory to a proof file.

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;

use super::file::{Claim, Link, MAX_STEPS, Section, Step, Steps, StoredBranch, stones_of};
use super::node::{Branch, Proof, Subproofs};
use crate::base::datafile::DataError;
use crate::base::{Colour, Point, splitmix64};
use crate::connect6::cell::{Cell, CellSet};
use crate::connect6::position::Position;

/// Why the proof of a proved win cannot be given.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProofError {
    /// Some steps of the proof were dropped from the search's memory to make room.
    #[error("part of the proof has been forgotten; a larger hash keeps more")]
    Forgotten,
    /// The game does not end in the position that was proved.
    #[error("the game does not lead to the position of the proof")]
    OtherGame,
    /// A file cannot be written or read.
    #[error(transparent)]
    Data(#[from] DataError),
}

pub struct ProofWriter<'a> {
    file: &'a mut dyn Write,
    cells: CellSet,
    frame: Steps,
    /// The index of each proof in `frame`. The proofs are kept, so that no other can take the same address.
    indices: HashMap<*const Proof, (usize, Arc<Proof>)>,
    /// For each step of `frame`, a hash of all that it proves, which is its name if it needs one. So files that were
    /// written apart can be joined.
    digests: Vec<u64>,
    /// The links of the branches of the steps that are still being written.
    pending: Vec<Link>,
}

impl<'a> ProofWriter<'a> {
    pub fn new(file: &'a mut dyn Write, size: usize) -> ProofWriter<'a> {
        let (cells, (indices, digests, pending)) = (Point::all(size).map(Cell::from).collect(), Default::default());
        ProofWriter { file, cells, frame: Steps { size, ..Steps::default() }, indices, digests, pending }
    }

    /// Writes `proof`, which belongs to the `attacker` stones, and returns its name. It is in the file after the next
    /// [`ProofWriter::flush`].
    pub fn add(&mut self, proof: &Arc<Proof>, attacker: CellSet) -> Result<u64, ProofError> {
        let link = self.link(proof, attacker)?;
        Ok(self.name(link))
    }

    /// Ends the file with the claim that `winner` wins in `position` by `branches`.
    pub fn finish(mut self, position: &Position, winner: Colour, branches: &[Branch]) -> Result<(), ProofError> {
        let attacker = stones_of(position, winner);
        let branches =
            branches.iter().map(|branch| Ok(stored(branch, Link::Named(self.add(&branch.proof, attacker)?))));
        let claim = Claim { position: *position, winner, branches: branches.collect::<Result<_, ProofError>>()? };
        self.flush()?;
        Ok(self.file.write_all(&Section::Claim(Box::new(claim)).encode()?).map_err(DataError::Io)?)
    }

    pub fn flush(&mut self) -> Result<(), DataError> {
        for index in 0..self.pending.len() {
            self.pending[index] = Link::Named(self.name(self.pending[index]));
        }
        let empty = Steps { size: self.frame.size, ..Steps::default() };
        let frame = std::mem::replace(&mut self.frame, empty);
        self.indices.clear();
        self.digests.clear();
        if !frame.steps.is_empty() {
            self.file.write_all(&Section::Steps(frame).encode()?)?;
        }
        Ok(())
    }

    fn digest(&self, link: Link) -> u64 {
        match link {
            Link::Local(index) => self.digests[index],
            Link::Named(name) => name,
        }
    }

    fn name(&mut self, link: Link) -> u64 {
        if let Link::Local(index) = link {
            self.frame.names.push((index, self.digests[index]));
        }
        self.digest(link)
    }

    fn link(&mut self, proof: &Arc<Proof>, attacker: CellSet) -> Result<Link, ProofError> {
        let branches = match (&proof.subproofs, self.indices.get(&Arc::as_ptr(proof))) {
            (_, Some(&(index, _))) => return Ok(Link::Local(index)),
            (&Subproofs::Saved(name), _) => return Ok(Link::Named(name)),
            (Subproofs::Forgotten, _) => return Err(ProofError::Forgotten),
            (Subproofs::Held(branches), _) => branches,
        };
        let (after, first) = (attacker | proof.turn.cells().collect(), self.pending.len());
        for branch in branches {
            let link = self.link(&branch.proof, after)?;
            self.pending.push(link);
        }
        if self.frame.steps.len() == MAX_STEPS {
            self.flush()?;
        }
        let links = self.pending.split_off(first);
        let (defender, turn) = (self.cells.without(&proof.empty).without(&after), proof.turn.cells().collect());
        let cells = defender.iter().chain(branches.iter().flat_map(|branch| branch.fixed_stones().iter().copied()));
        let words = cells.map(|cell| cell.0.into()).chain(links.iter().map(|&link| self.digest(link)));
        self.digests.push(
            words.chain([proof.turn.to_bits()]).fold(proof.attacker_key, |digest, word| splitmix64(digest ^ word)),
        );
        let branches = branches.iter().zip(links).map(|(branch, link)| stored(branch, link)).collect();
        self.frame.steps.push(Step { attacker, defender, turn, branches });
        self.indices.insert(Arc::as_ptr(proof), (self.digests.len() - 1, proof.clone()));
        Ok(Link::Local(self.digests.len() - 1))
    }
}

fn stored(branch: &Branch, link: Link) -> StoredBranch {
    StoredBranch { fixed: branch.fixed_stones().iter().copied().collect(), link }
}
