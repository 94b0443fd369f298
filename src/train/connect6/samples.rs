//! Turns games into what the network should say, through the engine's own pattern code.

use std::ops::Range;

use super::games::Game;
use crate::base::Colour;
use crate::connect6::learning::weights::Weights;
use crate::connect6::learning::{Board, Cell, Evaluator, Pair, Pattern};
use crate::simd::CpuPath;

/// A learned pattern's number, doubled, plus 1 if it is the opponent's.
pub type Input = u16;

#[derive(Clone, Copy)]
pub struct SampleCell {
    /// How many of the sample's inputs are this cell's.
    pub inputs: u8,
    /// Whether the search could choose it.
    pub is_allowed: bool,
    /// The chance that it is the stone to place.
    pub target: f32,
}

#[derive(Clone)]
pub struct Sample {
    pub cells: Range<usize>,
    pub first_input: usize,
    pub stones: usize,
    /// The mover's expected result, from 0 to 1, where the search would ask for it.
    pub value: Option<f32>,
    pub has_policy: bool,
}

pub struct Samples {
    pub samples: Vec<Sample>,
    pub cells: Vec<SampleCell>,
    pub inputs: Vec<Input>,
    /// Each pattern's number among the learned ones.
    numbers: Vec<Option<u16>>,
}

pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

impl Samples {
    pub fn new() -> Samples {
        let mut numbers = vec![None; Pattern::COUNT];
        for (number, pattern) in (0..).zip(Pattern::learned()) {
            numbers[pattern.index()] = Some(number);
            numbers[pattern.mirrored().index()] = Some(number);
        }
        Samples { samples: Vec::new(), cells: Vec::new(), inputs: Vec::new(), numbers }
    }

    /// Adds the start of each turn, and its middle if the second stone was free.
    pub fn add_game(&mut self, game: &Game, lambda: f32, random: &mut fastrand::Rng) {
        let Some(start) = game.start() else { return };
        let (mut board, mut side) = (Board::new(&start), start.side());
        // Only its patterns are read, and they do not depend on the weights.
        let mut evaluator = Evaluator::new(Weights::built_in(), &board, CpuPath::detect());
        for (turn, value) in game.turns.iter().zip(values(game, lambda)) {
            let threats = board.threat_count(side.opponent());
            let urgent = board.urgent_cells(side);
            let firsts: Vec<Cell> = turn.best.cells().filter(|&cell| urgent.contains(cell)).collect();
            // In a lost position the search's choice says little about what is good.
            let firsts = if turn.points > -1500 { &firsts[..] } else { &[] };
            self.add(&mut evaluator, &board, side, 2, firsts, (threats < 2).then_some(value));
            if let Some(&first) = random.choice(firsts).filter(|_| threats < 2) {
                let second = other_end(turn.best, first);
                board.place(first, side);
                self.add(&mut evaluator, &board, side, 1, &[second], None);
                board.undo();
            }
            board.place_turn(turn.played, side);
            side = side.opponent();
        }
    }

    fn add(
        &mut self,
        evaluator: &mut Evaluator<'_>,
        board: &Board,
        side: Colour,
        stones: usize,
        best: &[Cell],
        value: Option<f32>,
    ) {
        if best.is_empty() && value.is_none() {
            return;
        }
        let (first_cell, first_input, allowed) = (self.cells.len(), self.inputs.len(), board.urgent_cells(side));
        let mut found = 0;
        for (cell, patterns) in evaluator.inputs(board) {
            let before = self.inputs.len();
            for by_side in patterns {
                for (owner, pattern) in by_side.iter().enumerate() {
                    self.inputs.extend(
                        self.numbers[pattern.index()].map(|number| 2 * number + u16::from(owner != side.index())),
                    );
                }
            }
            let target = if best.contains(&cell) { 1.0 / best.len() as f32 } else { 0.0 };
            found += usize::from(best.contains(&cell));
            self.cells.push(SampleCell {
                inputs: (self.inputs.len() - before) as u8,
                is_allowed: allowed.contains(cell),
                target,
            });
        }
        let has_policy = found > 0 && found == best.len();
        self.samples.push(Sample { cells: first_cell..self.cells.len(), first_input, stones, value, has_policy });
    }
}

fn other_end(turn: Pair, end: Cell) -> Cell {
    turn.cells().find(|&cell| cell != end).unwrap_or(end)
}

/// Each turn's search result, blended with those after it: `lambda` is the share of the future.
/// A stray turn cuts the chain, as what follows it says nothing about best play.
fn values(game: &Game, lambda: f32) -> Vec<f32> {
    let expected = |points: i16| sigmoid(f32::from(points) / 100.0);
    let mut next = expected(game.last_points);
    let mut values = vec![0.0; game.turns.len()];
    for (value, turn) in values.iter_mut().zip(&game.turns).rev() {
        let share = if turn.played == turn.best && turn.points.abs() < 2500 { lambda } else { 0.0 };
        *value = share * (1.0 - next) + (1.0 - share) * expected(turn.points);
        next = *value;
    }
    values
}
