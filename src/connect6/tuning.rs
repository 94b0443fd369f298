//! The constants of the MCTS. `flipsix train connect6 tune` uses SPSA to tune each one whose step (`by`) is not 0.
//! Those with step 0 steer the proof search, which barely affects the result of a game.
//!
//! Factors, values and weights are in hundredths. Nodes, proof numbers, points and costs are not scaled. A cost is
//! minus the logarithm of a policy probability, in 32nds of a nat.

use crate::search::tuning::constants;

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning::column(0)
    }
}

impl Tuning {
    /// The constants for `solve`, which give most of the time to the threat-space search and the proof numbers.
    pub const FOR_PROOF: Tuning = Tuning::column(1);
}

// Each row reads `name: value for play and analysis, value for solve; in allowed range, by SPSA step`.
constants! {
    /// The PUCT exploration constant (c_puct) when the mover faces no threat.
    exploration: 108, 83; in 10..=400, by 20;
    /// c_puct when the mover faces a single threat.
    single_exploration: 93, 83; in 10..=400, by 25;
    /// c_puct when the mover faces a double threat.
    double_exploration: 30, 83; in 10..=800, by 35;
    /// c_puct is multiplied by `1 + this * log2(visits)`.
    exploration_growth: 7, 3; in 0..=50, by 3;
    /// c_puct and the FPU reduction are multiplied by `1 - this * value²`, as values differ less near ±1.
    decided_damping: 86, 81; in 0..=99, by 15;
    /// c_puct is multiplied by `1 - this * value`: a side that is behind explores more.
    losing_exploration_scale: 36, 0; in 0..=90, by 20;
    /// The softmax temperature that turns the policy's logits into priors.
    policy_temperature: 230, 180; in 50..=400, by 20;
    /// The assumed sum of the priors of all untried turns, as a multiple of the next untried turn's prior.
    untried_prior_scale: 111, 221; in 100..=2000, by 70;
    /// First-play urgency (FPU): an untried turn is assumed to be this far below its node's value.
    fpu_reduction: 20, 11; in -50..=100, by 7;
    /// The weight, in visits, of the network's own value of a node in the backed-up mean.
    network_value_weight: 125, 140; in 10..=1000, by 40;
    /// In a node's backed-up mean, each turn that is proven to lose counts as this many visits of value -1.
    refuted_weight: 40, 100; in 0..=300, by 25;
    /// In that mean, a turn that is `1 / this` better than its node counts 1.5 times, and one as much worse 0.5 times.
    backup_sharpness: 150, 500; in 0..=3000, by 150;
    /// Backup multiplies a value by `1 - this / 10`, so that an advantage counts less the further off it is.
    value_discount: 20, 0; in 0..=300, by 10;
    /// A leaf's certainty is its relative expected error to the power of minus this.
    error_exponent: 100, 0; in 0..=300, by 25;
    /// The factor on the network's points before they become a value from -1 to 1.
    value_scale: 66, 65; in 30..=200, by 15;
    /// The turn played has the best lower confidence bound, `value - this / sqrt(visits)`.
    lcb_margin: 105, 52; in 0..=300, by 25;
    /// A selected edge gets `1 + visits / this` visits in a row. Not in hundredths.
    repeat_visit_divisor: 4, 4; in 1..=64, by 2;
    /// The assumed cost of a turn's likeliest second stone, until the network ranks the second stones.
    second_stone_cost: 32, 25; in 0..=128, by 12;
    /// The cost of a turn that spends two stones on threats that one stone could block.
    two_stone_block_cost: 140, 90; in 0..=400, by 32;
    /// The cost at which a node queues its killer move, in place of the policy's cost. Cheaper turns are tried first.
    killer_cost: 100, 63; in -64..=200, by 20;
    /// The factor on the policy's costs for the answers to a double threat.
    block_policy_weight: 25, 26; in 0..=150, by 15;
    /// The node budget of the threat-space search at a new leaf. With 0 it still tries the killer move.
    leaf_threat_nodes: 2, 40; in 0..=200, by 2;
    /// A new leaf gets a threat-space search only if the network gives it more points than this.
    leaf_threat_points: 300, 320; in -500..=2000, by 100;
    /// A node gets a further threat-space search after this many visits (in hundredths), and then each time its visits
    /// grow fourfold.
    threat_search_visits: 380, 116; in 20..=6400, by 80;
    /// `threat_search_visits` is multiplied by `exp(this * (1 - value))`, so worse positions wait longer.
    threat_search_delay: 13, 80; in 0..=500, by 40;
    /// The node budget of the first threat-space search that a node's visits trigger.
    threat_search_nodes: 95, 200; in 4..=400, by 10;
    /// The factor by which `threat_search_nodes` grows with each further search of a node.
    threat_search_growth: 291, 160; in 100..=400, by 50;
    /// When a node's value is above this, its mover selects turns by proof numbers rather than by PUCT.
    proof_mode_value: 97, 88; in 30..=100, by 6;
    /// The percentage of visits from the root that aim at a proof (`SelectionMode::Attack` or `Defence`) rather than at
    /// the best value.
    proof_visit_percent: 0, 88; in 0..=100, by 0;
    /// The minimum initial proof number of a win, which a leaf gets if the network rates its win as nearly certain.
    win_pn_base: 13, 24; in 1..=1000, by 0;
    /// The initial proof number of a near-certain loss when the mover faces no threat: about the number of defences to
    /// refute.
    quiet_defences: 1460, 724; in 1..=100_000, by 0;
    /// The assumed number of defences to refute when the mover faces a single threat.
    single_defences: 27, 22; in 1..=1000, by 0;
    /// The assumed number of defences to refute when the mover faces a double threat.
    double_defences: 4, 4; in 1..=100, by 0;
    /// A leaf's initial proof number is twice its minimum when the network gives the would-be winner this many points.
    pn_midpoint: 360, 467; in -500..=1000, by 0;
    /// An initial proof number is its minimum times `1 + exp(this * (pn_midpoint - points) / 100)`.
    pn_steepness: 78, 106; in 10..=400, by 0;
    /// A turn's proof number is divided by `p^this`, where `p` is its policy probability.
    pn_cost_exponent: 69, 42; in 0..=200, by 0;
    /// The proof number of an untried turn, as a multiple of its node's initial proof number.
    untried_pn_scale: 280, 280; in 10..=2000, by 0;
    /// The assumed number of untried defences is divided by `1 + this * refuted turns`.
    refutation_progress: 33, 33; in 0..=400, by 0;
    /// Selection multiplies a turn's proof number by `visits^this`: a proof that has taken long is likely to take
    /// longer still.
    pn_visit_exponent: 0, 40; in 0..=200, by 0;
    /// Selection multiplies a turn's proof number by `exp(-this * value)`.
    pn_value_weight: 0, 520; in 0..=3000, by 0;
    /// A turn's proof number is multiplied by `1 + this * threads below it`.
    pn_virtual_loss: 100, 50; in 0..=400, by 0;
    /// A node may have one more open turn for each `1 / this` of the square root of its visits.
    width_growth: 1000, 120; in 10..=10_000, by 0;
    /// c_puct for the defender, while the attacker selects by proof numbers.
    defence_exploration: 18, 32; in 1..=400, by 0;
}
