//! The levels below full strength.

use super::board::Board;
use super::cell::{Cell, Pair};
use super::eval::weights::Weights;
use super::eval::{Evaluator, chance};
use super::shortlist::MAX_WIDTH;
use super::{Position, greedy};
use crate::base::Colour;
use crate::search::Level;
use crate::search::random::shuffle;
use crate::simd::CpuPath;

/// Levels 1 to 4 draw stones by the network's chances, flattened by these temperatures, in tenths.
const TEMPERATURES: [i32; 4] = [80, 30, 15, 5];
/// Levels 5 to 10 search so many nodes.
const NODES: [u64; 6] = [64, 256, 768, 2560, 9600, 38_400];

/// A way to choose a turn without a search.
#[derive(Clone, Copy)]
pub enum Habit {
    Random,
    Greedy,
    /// Wins if it can, else blocks, else draws stones at this temperature.
    Intuitive(i32),
}

pub enum Style {
    Instant(Habit),
    Search { nodes: u64 },
}

impl Style {
    pub fn of(level: Level, position: &Position) -> Style {
        match level {
            Level::Random => Style::Instant(Habit::Random),
            Level::Greedy => Style::Instant(Habit::Greedy),
            Level::Graded(grade @ ..=4) => {
                Style::Instant(Habit::Intuitive(TEMPERATURES[usize::from(grade.max(1) - 1)]))
            }
            // A search would open every game alike.
            Level::Graded(_) if position.count(Colour::White) == 0 && position.count(Colour::Black) == 1 => {
                Style::Instant(Habit::Intuitive(TEMPERATURES[3]))
            }
            Level::Graded(grade) => Style::Search { nodes: NODES[usize::from(grade.min(10) - 5)] },
            Level::Max => Style::Search { nodes: u64::MAX },
        }
    }
}

/// The turn, and the position's worth if the habit has a view on it.
pub fn instant_turn(
    position: &Position,
    habit: Habit,
    weights: Option<&Weights>,
    cpu: CpuPath,
    random: &mut fastrand::Rng,
) -> (Pair, i32) {
    let (board, side, stones) = (&mut Board::new(position), position.side(), position.stones_left());
    match habit {
        Habit::Random => (random_turn(board, side, stones, random), 0),
        Habit::Intuitive(temperature) if !board.stones().is_empty() && board.winning_turn(side, stones).is_none() => {
            let mut evaluator = Evaluator::new(weights.unwrap_or_else(|| Weights::built_in()), cpu);
            let mut draw = |board: &Board, stones| {
                let ranked = evaluator.rank(board, side, stones, &board.urgent_cells(side), MAX_WIDTH).items;
                draw_cell(&ranked, temperature, random)
            };
            let first = draw(board, stones);
            board.place(first, side);
            let second = if stones == 2 { draw(board, 1) } else { first };
            board.undo();
            let turn = Pair::new(first, second);
            board.place_turn(turn, side);
            (turn, -evaluator.value(board, side.opponent()))
        }
        Habit::Greedy | Habit::Intuitive(_) => (greedy::turn(board, side, stones, random), 0),
    }
}

fn random_turn(board: &Board, side: Colour, stones: usize, random: &mut fastrand::Rng) -> Pair {
    let mut cells: Vec<Cell> = board.empty().iter().collect();
    shuffle(random, &mut cells);
    let turn = Pair::new(cells[0], cells[stones - 1]);
    // No stone may follow a six.
    board.threats(side).find(|gaps| gaps.len() == 1 && turn.contains(gaps.ends()[0])).unwrap_or(turn)
}

fn draw_cell(ranked: &[(i32, Cell)], temperature: i32, random: &mut fastrand::Rng) -> Cell {
    let weight = |cost: i32| chance((cost - ranked[0].0) * 10 / temperature);
    let mut ticket = random.u32(..ranked.iter().map(|&(cost, _)| weight(cost)).sum::<u32>());
    let is_drawn = |&&(cost, _): &&(i32, Cell)| ticket.checked_sub(weight(cost)).map(|rest| ticket = rest).is_none();
    ranked.iter().find(is_drawn).unwrap_or(&ranked[0]).1
}
