//! What the search knows of one position, and of the turns that it has tried there.

use std::sync::Arc;

use super::odds::{exp, real};
use super::picker::Picker;
use super::refuted::Refuted;
use crate::connect6::Tuning;
use crate::connect6::cell::Pair;
use crate::connect6::eval::NAT;
use crate::connect6::proof::{Effort, Zone};

/// The proof number of what cannot be proved.
pub const NEVER: f32 = 1e20;

/// The prospects of one side.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The expected result, from -1 to 1.
    pub value: f32,
    /// Proof numbers: about how much work it would take to prove that it wins, and that it loses.
    pub to_win: f32,
    pub to_lose: f32,
    pub visits: u32,
}

impl Estimate {
    pub const DRAW: Estimate = Estimate { value: 0.0, to_win: NEVER, to_lose: NEVER, visits: u32::MAX };

    pub fn opposed(self) -> Estimate {
        Estimate { value: -self.value, to_win: self.to_lose, to_lose: self.to_win, visits: self.visits }
    }
}

pub struct Victory {
    pub turn: Pair,
    /// The most turns that it takes, this one included.
    pub turns: u8,
    pub zone: Zone,
}

pub struct Loss {
    /// The most turns that the opponent needs.
    pub turns: u8,
    pub zone: Zone,
    /// Those whose proofs beat all others, the longest first. Without any, every turn loses at once.
    pub defences: Vec<Pair>,
    /// The one that was hardest to beat.
    pub toughest: Option<Pair>,
}

/// What a visit to a position finds, for its mover. All but the first are proved.
#[derive(Clone)]
pub enum Finding {
    Open(Estimate),
    Drawn,
    Won(Arc<Victory>),
    Lost(Arc<Loss>),
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub turn: Pair,
    /// The network's chance for it, flattened.
    pub prior: f32,
    /// What its proof number is multiplied by, for being unlikely.
    pub handicap: f32,
    /// For the side that plays it. The visits are those along this edge.
    pub estimate: Estimate,
    pub is_drawn: bool,
    /// The threads that are below it now.
    pub visitors: u8,
}

impl Edge {
    pub fn new(turn: Pair, cost: i16, estimate: Estimate, tuning: &Tuning) -> Edge {
        let nats = f32::from(cost) / NAT as f32;
        let (prior, handicap) = (exp(-nats / real(tuning.temperature)), exp(nats * real(tuning.handicap)));
        Edge { turn, prior, handicap, estimate: Estimate { visits: 0, ..estimate }, is_drawn: false, visitors: 0 }
    }

    /// Takes in what the position after it has come to. If that was forgotten meanwhile, it counts for less.
    pub fn update(&mut self, found: Estimate, visits: u32) {
        let visits = self.estimate.visits.saturating_add(visits);
        let share = 1.0 / (1 + visits.saturating_sub(found.visits)) as f32;
        let value = self.estimate.value + (found.value - self.estimate.value) * share;
        self.estimate = Estimate { value, visits, ..found };
    }
}

pub struct Node {
    pub verdict: Option<Finding>,
    /// The network's, where it may be asked.
    pub first_estimate: Option<Estimate>,
    pub estimate: Estimate,
    /// The stones that it takes to block the opponent's threats.
    pub threats: usize,
    pub edges: Vec<Edge>,
    pub picker: Picker,
    /// The edge that the picker's next turn would start as.
    pub next: Option<Edge>,
    pub refuted: Refuted,
    /// All visits, even those of turns that were then refuted.
    pub visits: u32,
    /// How often the threat search has been run again.
    threat_searches: u8,
}

impl Node {
    pub fn new(first_estimate: Option<Estimate>, threats: usize) -> Node {
        let estimate = first_estimate.unwrap_or(Estimate { value: 0.0, to_win: 1.0, to_lose: 1.0, visits: 0 });
        let (edges, picker, refuted) = (Vec::new(), Picker::new(), Refuted::default());
        Node {
            verdict: None,
            first_estimate,
            estimate,
            threats,
            edges,
            picker,
            next: None,
            refuted,
            visits: 1,
            threat_searches: 0,
        }
    }

    pub fn finding(&self) -> Finding {
        self.verdict.clone().unwrap_or(Finding::Open(self.estimate))
    }

    /// The first verdict stands. Only a draw's edges are of any more use.
    pub fn settle(&mut self, verdict: Finding) -> Finding {
        if self.verdict.is_none() {
            let edges = if matches!(verdict, Finding::Drawn) { std::mem::take(&mut self.edges) } else { Vec::new() };
            (self.edges, self.picker, self.refuted, self.next) = (edges, Picker::default(), Refuted::default(), None);
            self.verdict = Some(verdict);
        }
        self.finding()
    }

    pub fn is_forced(&self) -> bool {
        self.next.is_none() && self.edges.len() == 1
    }

    /// The more a position matters, and the better it looks, the harder the threat search tries.
    pub fn due_threat_search(&mut self, tuning: &Tuning) -> Option<(Effort, u64)> {
        let round = self.threat_searches;
        let patience = exp(real(tuning.recheck_doubt) * (1.0 - self.estimate.value));
        if self.verdict.is_some()
            || (self.visits as f32) < real(tuning.recheck_visits) * patience * (1_u64 << (2 * round)) as f32
        {
            return None;
        }
        self.threat_searches += 1;
        let effort = [Effort::QUICK, Effort::CAREFUL, Effort::CAREFUL].get(usize::from(round)).copied();
        let nodes = (0..round).fold(tuning.recheck_nodes as f32, |nodes, _| nodes * real(tuning.recheck_growth));
        Some((effort.unwrap_or(Effort::THOROUGH), nodes as u64))
    }

    /// How much it is worth keeping.
    pub fn work(&self) -> u32 {
        self.visits.saturating_mul(if self.verdict.is_some() { 8 } else { 1 })
    }

    /// About its size. The same on every platform, so that all forget the same nodes.
    pub fn bytes(&self) -> usize {
        let verdict = match &self.verdict {
            Some(Finding::Lost(loss)) => 300 + 4 * loss.defences.len(),
            Some(Finding::Won(_)) => 250,
            _ => 0,
        };
        400 + verdict + 32 * self.edges.capacity() + 224 * self.refuted.0.capacity() + self.picker.bytes()
    }

    /// Guesses at the picker's next turn, from what the position seems worth.
    pub fn foresee(&mut self, tuning: &Tuning) {
        let guess = self.first_estimate.unwrap_or(self.estimate);
        let estimate = Estimate { to_win: guess.to_win * real(tuning.untried_to_win), ..guess };
        self.next = self.picker.next_cost().map(|cost| Edge::new(Pair::default(), cost, estimate, tuning));
    }

    /// Sums up the edges. The value is their mean by visits, which tends to the best one's.
    pub fn back_up(&mut self, tuning: &Tuning) {
        let own = self.first_estimate.map(|first| (first.value, real(tuning.own_weight)));
        let (mut sum, mut weight) = own.map_or((0.0, 0.0), |(value, weight)| (value * weight, weight));
        // Where many turns have been refuted, those that are left are less to be trusted.
        let losses = self.refuted.0.len() as f32 * real(tuning.refuted_weight);
        (sum, weight) = (sum - losses, weight + losses);
        let (mut to_win, mut to_lose, mut visits) = (NEVER, 0.0, u32::from(own.is_some()));
        for Edge { estimate, handicap, .. } in self.edges.iter().filter(|edge| edge.estimate.visits > 0) {
            sum += estimate.value * estimate.visits as f32;
            weight += estimate.visits as f32;
            visits = visits.saturating_add(estimate.visits);
            to_win = to_win.min(estimate.to_win * handicap);
            to_lose += estimate.to_lose;
        }
        if let Some(next) = &self.next {
            let defences = [tuning.quiet_defences, tuning.single_defences, tuning.double_defences][self.threats.min(2)];
            to_lose += defences as f32 / (1.0 + self.refuted.0.len() as f32 * real(tuning.progress));
            to_win = if self.threats < 2 { to_win.min(next.estimate.to_win * next.handicap) } else { to_win };
        }
        if weight > 0.0 {
            self.estimate = Estimate { value: sum / weight, to_win, to_lose: to_lose.min(NEVER), visits };
        }
    }
}
