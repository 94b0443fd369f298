//! Games between two engines of this process, at a fixed number of nodes.

use crate::base::{Colour, Outcome};
use crate::engine::{Engine, Goal, Search};
use crate::game::Position;

/// Each engine's transposition table size, in MiB. It is small because the searches are short.
pub const HASH_MIB: usize = 2;

/// The first engine's result over two games from one opening, one with each colour.
#[derive(Clone, Copy, Default)]
pub struct PairResult {
    /// 2 for each win and 1 for each draw, so from 0 to 4.
    pub half_points: usize,
    /// The sum of the final disc differences; 0 in Connect6.
    pub discs: i32,
}

pub fn play_pair(engines: &mut [Engine; 2], opening: &Position, nodes: u64) -> anyhow::Result<PairResult> {
    let mut pair = PairResult::default();
    for colour in Colour::BOTH {
        engines.iter_mut().for_each(Engine::clear);
        let mut position = *opening;
        while position.outcome().is_none() {
            let engine = &mut engines[usize::from(position.side() != colour)];
            let report = engine.think(&position, Search::new(Goal::Choose).nodes(nodes))?;
            report.lines[0].turn().iter().try_for_each(|&played| position.play(played))?;
        }
        pair.half_points += match position.outcome() {
            Some(Outcome::Win(winner)) => 2 * usize::from(winner == colour),
            _ => 1,
        };
        pair.discs += position.disc_lead(colour).unwrap_or(0);
    }
    Ok(pair)
}
