//! The levels below full strength.

use super::board::Board;
use super::cell::{Cell, Pair};
use super::eval::weights::Weights;
use super::eval::{Evaluator, probability};
use super::greedy;
use super::position::Position;
use super::top_k::MAX_WIDTH;
use crate::base::Colour;
use crate::search::Level;
use crate::search::random::shuffle;
use crate::simd::CpuPath;

/// The softmax temperatures, in tenths, at which levels 1 to 4 sample the network's policy.
const TEMPERATURES: [i32; 4] = [80, 30, 15, 5];
/// The node limits of levels 5 to 10.
const NODES: [u64; 6] = [64, 256, 768, 2560, 9600, 38_400];

/// A way to choose a turn without a search.
#[derive(Clone, Copy)]
pub enum Heuristic {
    Random,
    Greedy,
    /// Makes six if it can. Otherwise samples each stone from the network's policy at this temperature (in tenths),
    /// choosing only among blocking cells if the opponent has threats.
    SamplePolicy(i32),
}

/// How a level chooses its turn.
pub enum Strategy {
    Instant(Heuristic),
    Search { nodes: u64 },
}

impl Strategy {
    pub fn of(level: Level, position: &Position) -> Strategy {
        match level {
            Level::Random => Strategy::Instant(Heuristic::Random),
            Level::Greedy => Strategy::Instant(Heuristic::Greedy),
            Level::Graded(grade @ ..=4) => {
                Strategy::Instant(Heuristic::SamplePolicy(TEMPERATURES[usize::from(grade.max(1) - 1)]))
            }
            // A side's first two stones are sampled from the policy, since a search would play the same in every game.
            Level::Graded(_) if matches!(Colour::BOTH.map(|colour| position.count(colour)), [1, 0 | 2]) => {
                Strategy::Instant(Heuristic::SamplePolicy(TEMPERATURES[3]))
            }
            Level::Graded(grade) => Strategy::Search { nodes: NODES[usize::from(grade.min(10) - 5)] },
            Level::Max => Strategy::Search { nodes: u64::MAX },
        }
    }
}

/// The turn that `heuristic` plays, and the network's points for it (0 if the network was not used).
pub fn instant_turn(
    position: &Position,
    heuristic: Heuristic,
    weights: Option<&Weights>,
    cpu: CpuPath,
    random: &mut fastrand::Rng,
) -> (Pair, i32) {
    let (board, side, stones) = (&mut Board::new(position), position.side(), position.stones_left());
    match heuristic {
        Heuristic::Random => (random_turn(board, side, stones, random), 0),
        Heuristic::SamplePolicy(temperature)
            if !board.stones().is_empty() && board.winning_turn(side, stones).is_none() =>
        {
            let mut evaluator = Evaluator::new(weights.unwrap_or_else(|| Weights::built_in()), cpu);
            let mut sample = |board: &Board, stones| {
                let ranked = evaluator.rank(board, side, stones, &board.candidate_cells(side), MAX_WIDTH).items;
                sample_cell(&ranked, temperature, random)
            };
            let first = sample(board, stones);
            board.place(first, side);
            let second = if stones == 2 { sample(board, 1) } else { first };
            board.undo();
            let turn = Pair::new(first, second);
            board.place_turn(turn, side);
            (turn, -evaluator.value(board, side.opponent()))
        }
        Heuristic::Greedy | Heuristic::SamplePolicy(_) => (greedy::turn(board, side, stones, random), 0),
    }
}

fn random_turn(board: &Board, side: Colour, stones: usize, random: &mut fastrand::Rng) -> Pair {
    let mut cells: Vec<Cell> = board.empty().iter().collect();
    shuffle(random, &mut cells);
    let turn = Pair::new(cells[0], cells[stones - 1]);
    // If one of the two stones makes six by itself, the game ends there, so play only that stone.
    board.threats(side).find(|gaps| gaps.len() == 1 && turn.contains(gaps.ends()[0])).unwrap_or(turn)
}

/// Samples a cell from `ranked`, which is sorted by cost (minus the log of the policy probability). `temperature` is
/// the softmax temperature in tenths.
fn sample_cell(ranked: &[(i32, Cell)], temperature: i32, random: &mut fastrand::Rng) -> Cell {
    let weight = |cost: i32| probability((cost - ranked[0].0) * 10 / temperature);
    let mut remaining = random.u32(..ranked.iter().map(|&(cost, _)| weight(cost)).sum::<u32>());
    let is_chosen =
        |&&(cost, _): &&(i32, Cell)| remaining.checked_sub(weight(cost)).map(|rest| remaining = rest).is_none();
    ranked.iter().find(is_chosen).unwrap_or(&ranked[0]).1
}
