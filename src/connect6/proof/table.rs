//! The table of proofs, by the attacker's stones and the defender's last block. A proof found there often holds as it
//! is. If it does not, its first turn is the killer move.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::node::{Branch, Proof, Subproofs, turns_against};
use super::relevance_zone::RelevanceZone;
use super::saved::SavedProof;
use crate::base::{Colour, splitmix64};
use crate::connect6::board::Board;
use crate::connect6::cell::Pair;
use crate::system::threads::lock;

/// The proofs in a bucket, which fills two cache lines.
const WAYS: usize = 8;
/// The table has a bucket for each this many bytes of the budget.
const BYTES_PER_BUCKET: usize = 12 << 10;
/// More buckets would gain little, and delay the first search.
const MAX_BUCKETS: usize = 1 << 15;
/// The count of bytes is split into this many, so that threads seldom write to the same one.
const METERS: usize = 16;

#[derive(Default)]
#[repr(align(64))]
struct Meter(AtomicUsize);

/// A proof's bytes, which count against the budget until it is dropped.
pub(super) struct Charge(Arc<Meter>, usize);

impl Charge {
    /// Constants stand in for `size_of`, so that every platform counts the same.
    #[inline(always)]
    fn new(meter: &Arc<Meter>, zone: &RelevanceZone, branches: usize) -> Charge {
        let bytes = 400 + 8 * zone.limits.len() + 16 * branches;
        meter.0.fetch_add(bytes, Relaxed);
        Charge(meter.clone(), bytes)
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.0.0.fetch_sub(self.1, Relaxed);
    }
}

/// The proofs used last come first.
#[derive(Default)]
#[repr(C, align(64))]
struct Bucket {
    /// Written under the lock. Most lookups find no tag, and so need not take it.
    tags: [AtomicU32; WAYS],
    proofs: Mutex<[Option<Arc<Proof>>; WAYS]>,
}

impl Bucket {
    /// Moves a way to the front, with this `tag`. `proofs` is the content of the lock.
    fn promote(&self, proofs: &mut [Option<Arc<Proof>>; WAYS], way: usize, tag: u32) {
        proofs[..=way].rotate_right(1);
        for later in (1..=way).rev() {
            self.tags[later].store(self.tags[later - 1].load(Relaxed), Relaxed);
        }
        self.tags[0].store(tag, Relaxed);
    }
}

pub struct ProofTable {
    buckets: Box<[Bucket]>,
    meters: [Arc<Meter>; METERS],
    /// The bytes that all proofs together should take, whether they are in the table or not.
    budget: usize,
    /// Whether new proofs may lose their branches to keep to the budget.
    may_forget: bool,
}

/// What the table knows about a position.
pub enum Recalled {
    Win(Arc<Proof>),
    /// A legal turn that won against other defending stones, and the number of turns that it took.
    Killer(Pair, u8),
    Nothing,
}

impl Recalled {
    pub fn turn(&self) -> Option<Pair> {
        match self {
            Recalled::Win(proof) => Some(proof.turn),
            Recalled::Killer(turn, _) => Some(*turn),
            Recalled::Nothing => None,
        }
    }
}

impl ProofTable {
    pub fn new(budget: usize, may_forget: bool) -> ProofTable {
        let buckets = (0..(budget / BYTES_PER_BUCKET).clamp(1, MAX_BUCKETS)).map(|_| Bucket::default()).collect();
        ProofTable { buckets, meters: Default::default(), budget, may_forget }
    }

    pub fn budget(&self) -> usize {
        self.budget
    }

    /// The bytes of all proofs that are still in use.
    pub fn bytes(&self) -> usize {
        self.meters.iter().map(|meter| meter.0.load(Relaxed)).sum()
    }

    /// The bucket and the tag for the attacker's stones and `block`. A tag is odd, so an empty way never matches.
    #[inline(always)]
    fn bucket(&self, attacker_key: u64, block: Option<Pair>) -> (&Bucket, u32) {
        let key = splitmix64(attacker_key ^ block.map_or(u64::MAX, Pair::to_bits));
        (&self.buckets[(((key >> 32) * self.buckets.len() as u64) >> 32) as usize], key as u32 | 1)
    }

    #[inline(always)]
    pub fn prefetch(&self, board: &Board, attacker: Colour, block: Pair) {
        crate::simd::prefetch(self.bucket(board.own_key(attacker), Some(block)).0);
    }

    /// Looks for a win of at most `max_turns` turns, with `attacker` to place `stones` stones after the defender's
    /// `block`.
    #[inline(always)]
    pub fn recall(
        &self,
        board: &Board,
        attacker: Colour,
        stones: usize,
        block: Option<Pair>,
        max_turns: u8,
    ) -> Recalled {
        let (bucket, tag) = self.bucket(board.own_key(attacker), block);
        if bucket.tags.iter().all(|own| own.load(Relaxed) != tag) {
            return Recalled::Nothing;
        }
        let (proofs, mut recalled) = (&mut *lock(&bucket.proofs), Recalled::Nothing);
        for way in 0..WAYS {
            let Some(proof) = proofs[way].as_ref().filter(|_| bucket.tags[way].load(Relaxed) == tag) else { continue };
            if proof.turn.len() != stones || proof.turns > max_turns {
                continue;
            } else if proof.holds(board, attacker) {
                let proof = proof.clone();
                if way > 0 {
                    bucket.promote(proofs, way, tag);
                }
                return Recalled::Win(proof);
            } else if matches!(recalled, Recalled::Nothing)
                && proof.turn.cells().all(|cell| board.empty().contains(cell))
            {
                recalled = Recalled::Killer(proof.turn, proof.turns);
            }
        }
        recalled
    }

    /// Makes the proof that `turn`, which is on the board, wins by `branches`, and stores it under the `block` before
    /// it.
    #[inline(always)]
    pub fn add(
        &self,
        board: &Board,
        attacker: Colour,
        block: Option<Pair>,
        turn: Pair,
        branches: &[Branch],
    ) -> Arc<Proof> {
        let (zone, attacker_key) =
            (RelevanceZone::new(board, attacker, turn, branches), board.own_key_before(turn, attacker));
        let steps = branches.iter().fold(1_u32, |steps, branch| steps.saturating_add(branch.proof.steps));
        let meter = self.meter(board);
        // Past the budget, the smallest proofs lose their branches first, since they are the cheapest to find again.
        let overuse = (32 * METERS as u64 * meter.0.load(Relaxed) as u64 / self.budget as u64).saturating_sub(32);
        let is_held = !self.may_forget || branches.is_empty() || u64::from(steps.ilog2()) >= overuse;
        let proof = Arc::new(Proof {
            turn,
            turns: turns_against(branches).saturating_add(1),
            attacker_key,
            _charge: Charge::new(meter, &zone, if is_held { branches.len() } else { 0 }),
            zone,
            empty: *board.empty(),
            steps,
            subproofs: if is_held { Subproofs::Held(branches.into()) } else { Subproofs::Forgotten },
        });
        self.store(block, proof.clone());
        proof
    }

    /// Makes a proof from a `saved` one, which belongs to the stones that `attacker` has on `board`.
    pub fn restore(&self, board: &Board, attacker: Colour, saved: &SavedProof) -> Arc<Proof> {
        let &SavedProof { name, steps, turns, turn, ref zone } = saved;
        let (attacker_key, _charge) = (board.own_key(attacker), Charge::new(self.meter(board), zone, 0));
        let (zone, empty, subproofs) = (zone.clone(), *board.empty(), Subproofs::Saved(name));
        Arc::new(Proof { turn, turns, attacker_key, zone, empty, steps, subproofs, _charge })
    }

    #[inline(always)]
    fn meter(&self, board: &Board) -> &Arc<Meter> {
        &self.meters[board.key(Colour::Black, 2).0 as usize % METERS]
    }

    fn store(&self, block: Option<Pair>, proof: Arc<Proof>) {
        let (bucket, tag) = self.bucket(proof.attacker_key, block);
        let mut proofs = lock(&bucket.proofs);
        bucket.promote(&mut proofs, WAYS - 1, tag);
        let oldest = proofs[0].replace(proof);
        // Freeing a large proof takes a while, so unlock first.
        drop(proofs);
        drop(oldest);
    }
}
