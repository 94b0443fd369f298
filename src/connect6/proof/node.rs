//! One step of a proof: the attacker's turn, and the branches that answer the defences.

use std::sync::Arc;

use super::relevance_zone::RelevanceZone;
use super::table::Charge;
use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::{Cell, CellSet, Pair};

/// A proven win that starts with `turn`, which does not itself make six. [`ProofTable::add`](super::ProofTable::add)
/// makes one.
pub struct Proof {
    pub turn: Pair,
    /// The most turns that the attacker needs, including `turn` and the six.
    pub turns: u8,
    /// The hash of the attacker's stones before `turn`.
    pub(super) attacker_key: u64,
    pub(super) zone: RelevanceZone,
    /// The cells that were empty after `turn` where the proof was found. The checker needs them to get the same zone.
    pub(super) empty: CellSet,
    /// The number of steps from here on, with shared ones counted each time.
    pub steps: u32,
    pub subproofs: Subproofs,
    pub(super) _charge: Charge,
}

/// Where the rest of a proof is.
pub enum Subproofs {
    /// In memory. There are no branches if the threats cannot be blocked.
    Held(Box<[Branch]>),
    /// In a proof file, under this name.
    Saved(u64),
    /// Dropped for lack of memory. The win is still proven.
    Forgotten,
}

/// Answers each defence that includes the branch's fixed stones, if the zone of `proof` admits that defence.
#[derive(Clone)]
pub struct Branch {
    /// One such defence, with its fixed stones first. A defence of one stone has it twice.
    pub example: [Cell; 2],
    pub fixed: u8,
    pub proof: Arc<Proof>,
}

impl Branch {
    /// A branch for `defence` alone.
    pub fn only(defence: Pair, proof: Arc<Proof>) -> Branch {
        Branch { example: defence.ends(), fixed: defence.len() as u8, proof }
    }

    pub fn fixed_stones(&self) -> &[Cell] {
        &self.example[..self.fixed.into()]
    }
}

/// The most turns that the attacker needs after a defence, including the six.
pub fn turns_against(branches: &[Branch]) -> u8 {
    branches.iter().map(|branch| branch.proof.turns).max().unwrap_or(1)
}

impl Proof {
    /// Whether the proof wins for `attacker`, who is to move on `board`.
    #[inline]
    pub fn holds(&self, board: &Board, attacker: Colour) -> bool {
        self.attacker_key == board.own_key(attacker) && self.zone.admits(board, attacker.opponent(), self.turn)
    }

    /// The empty cells on which `stones` more stones of `defender`, 1 or 2, can break the proof. It must hold on
    /// `board`.
    pub fn spoilers(&self, board: &Board, defender: Colour, stones: usize) -> CellSet {
        self.zone.spoilers(board, defender, self.turn, stones)
    }

    /// Adds to `cells` those on which a stone of `defender` breaks the proof only together with one on `first`.
    #[inline]
    pub fn add_partners(&self, board: &Board, defender: Colour, first: Cell, cells: &mut CellSet) {
        self.zone.add_partners(board, defender, self.turn, first, cells);
    }

    pub fn branches(&self) -> Option<&[Branch]> {
        if let Subproofs::Held(branches) = &self.subproofs { Some(branches) } else { None }
    }
}
