//! Games between two engines of this process, at a fixed number of nodes.

use crate::base::{Colour, Outcome};
use crate::engine::{Engine, Goal, Search};
use crate::game::Position;

/// Enough for the short searches of such games.
pub const HASH_MIB: usize = 2;

/// How the first engine did with both colours from one opening.
#[derive(Clone, Copy, Default)]
pub struct Pair {
    pub half_points: usize,
    /// Its lead in Reversi discs, over both games.
    pub discs: i32,
}

pub fn play_pair(engines: &mut [Engine; 2], opening: &Position, nodes: u64) -> anyhow::Result<Pair> {
    let mut pair = Pair::default();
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
