//! The constants of the search. `flipsix train connect6 tune` tunes those that have a step.
//! The others steer proofs, which a game barely shows. All but counts, costs and points are in hundredths.

use crate::search::tuning::constants;

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning::column(0)
    }
}

impl Tuning {
    /// Where only a proof matters, the threat search and the proof numbers get most of the time.
    pub const FOR_PROOF: Tuning = Tuning::column(1);
}

// Each has its value in play and analysis, and then in `solve`.
constants! {
    /// How much a turn's chance counts beside its value: against no, one and two threats.
    exploration: 86, 83; in 10..=400, by 20;
    single_exploration: 76, 83; in 10..=400, by 25;
    double_exploration: 40, 83; in 10..=800, by 35;
    /// How much more it counts with each doubling of the visits.
    exploration_growth: 7, 3; in 0..=50, by 3;
    /// How much less it counts where the game is all but decided.
    decided_damping: 86, 77; in 0..=99, by 15;
    /// How much more it counts for a side that is behind, and less for one that is ahead.
    losing_exploration_scale: 36, 0; in 0..=90, by 20;
    /// What the network's logits are divided by.
    policy_temperature: 217, 189; in 50..=400, by 20;
    /// What the chances of all untried turns come to, over that of the next.
    untried_prior_scale: 111, 162; in 100..=2000, by 70;
    /// How far below its position's value an untried turn is taken to be.
    fpu_reduction: 14, 7; in -50..=100, by 7;
    /// How many visits the network's value of a position counts for.
    network_value_weight: 95, 113; in 10..=1000, by 40;
    /// How many lost visits a refuted turn counts for.
    refuted_weight: 28, 60; in 0..=300, by 25;
    /// What the network's points are multiplied by.
    value_scale: 74, 100; in 30..=200, by 15;
    /// What a turn with one visit loses of its value, when one is chosen to play.
    lcb_margin: 72, 52; in 0..=300, by 25;
    /// An edge gets one more visit in a row for each so many that it has had.
    repeat_visit_divisor: 8, 8; in 1..=64, by 2;
    /// Costs, in 32nds of a nat: of the likeliest second stone; of blocking with two stones what one
    /// could block; and of a killer.
    second_stone_cost: 30, 21; in 0..=128, by 12;
    two_stone_block_cost: 117, 69; in 0..=400, by 32;
    killer_cost: 85, 38; in -64..=200, by 20;
    /// How far the network's order of the answers to a double threat is trusted.
    block_policy_weight: 25, 26; in 0..=150, by 15;
    /// The threat search's nodes in a new position that has more than so many points. With none it
    /// still follows a killer.
    leaf_threat_nodes: 0, 10; in 0..=200, by 2;
    leaf_threat_points: 329, 220; in -500..=2000, by 100;
    /// It runs again after so many visits, and after each four times as many. That takes so many nats
    /// longer for each unit of value below a win.
    threat_search_visits: 448, 120; in 20..=6400, by 80;
    threat_search_delay: 13, 32; in 0..=500, by 40;
    /// Its nodes then, and their growth each time.
    threat_search_nodes: 85, 57; in 4..=400, by 10;
    threat_search_growth: 291, 310; in 100..=400, by 50;
    /// The value above which a side goes by the proof numbers.
    proof_mode_value: 97, 91; in 30..=100, by 6;
    /// The percentage of visits that do so from the root.
    proof_visit_percent: 0, 93; in 0..=100, by 0;
    /// Proof numbers: of a win that is all but sure, and of the defences to no, one and two threats.
    win_pn_base: 13, 13; in 1..=1000, by 0;
    quiet_defences: 1460, 1460; in 1..=100_000, by 0;
    single_defences: 27, 27; in 1..=1000, by 0;
    double_defences: 4, 4; in 1..=100, by 0;
    /// They double at so many points, and grow by so many nats for each 100 fewer.
    pn_midpoint: 360, 360; in -500..=1000, by 0;
    pn_steepness: 78, 78; in 10..=400, by 0;
    /// The nats that a turn's proof number gains for each nat of its cost.
    pn_cost_exponent: 69, 69; in 0..=200, by 0;
    /// An untried turn's proof number, over the position's first.
    untried_pn_scale: 280, 280; in 10..=2000, by 0;
    /// How much each refuted defence shrinks the number of those to come.
    refutation_progress: 33, 33; in 0..=400, by 0;
    /// The defender's exploration, against an attack by proof numbers.
    defence_exploration: 18, 18; in 1..=400, by 0;
}
