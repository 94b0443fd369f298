//! Turns games into what the network should say, through the engine's own pattern code.

use std::ops::Range;

use super::fit::Learning;
use super::games::{Game, Turn};
use crate::base::Colour;
use crate::connect6::learning::inputs::{Change, Inputs, Row, StrongLines};
use crate::connect6::learning::situation::Situation;
use crate::connect6::learning::{Board, CELLS, Cell, Pair};

/// In a position this far lost, the search's choice says little about what is good.
const HOPELESS: i16 = -1500;
/// A turn with so many visits tells the worth of the position after it.
const TELLING_VISITS: u16 = 2;

#[derive(Clone, Copy)]
pub struct SampleCell {
    /// How many of the sample's rows are this cell's.
    pub rows: u8,
    /// Whether the search could choose it.
    pub is_allowed: bool,
    /// The chance that it is the stone to place.
    pub target: f32,
}

/// A cell of a strong line, by its place among the sample's cells.
#[derive(Clone, Copy)]
pub struct SampleMember {
    pub cell: u16,
    pub family: Row,
}

#[derive(Clone)]
pub struct Sample {
    pub cells: Range<usize>,
    pub first_row: usize,
    pub lines: Range<usize>,
    pub situation: Situation,
    /// The mover's expected result, from 0 to 1, where the search would ask for it.
    pub value: Option<f32>,
    pub has_policy: bool,
}

#[derive(Default)]
pub struct Samples {
    pub samples: Vec<Sample>,
    pub cells: Vec<SampleCell>,
    pub rows: Vec<Row>,
    /// The members of each, and its strength.
    pub lines: Vec<(Range<usize>, u8)>,
    pub members: Vec<SampleMember>,
    /// The most cells in any sample, and the most lines.
    pub most: [usize; 2],
}

pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn expected(points: i16) -> f32 {
    sigmoid(f32::from(points) / 100.0)
}

/// Follows one game.
struct Reader<'a> {
    all: &'a mut Samples,
    board: Board,
    inputs: Inputs,
    changes: Vec<Change>,
    lines: StrongLines,
    by_rows: [Vec<Cell>; 9],
    /// For each cell: its share of the target, and its place among the sample's cells.
    shares: [f32; CELLS],
    places: [u16; CELLS],
}

impl Samples {
    pub fn add_game(&mut self, game: &Game, learning: Learning, random: &mut fastrand::Rng) {
        let Some(start) = game.start() else { return };
        let (board, mut side, (inputs, changes, lines, by_rows)) =
            (Board::new(&start), start.side(), Default::default());
        let mut reader =
            Reader { all: self, board, inputs, changes, lines, by_rows, shares: [0.0; CELLS], places: [0; CELLS] };
        for (turn, value) in game.turns.iter().zip(values(game, f32::from(learning.lambda) / 100.0)) {
            reader.add_turn(turn, side, value, learning, random);
            reader.board.place_turn(turn.played, side);
            side = side.opponent();
        }
    }
}

impl Reader<'_> {
    /// Adds the start of a turn, its middle if the second stone was free, and where other turns lead.
    fn add_turn(&mut self, turn: &Turn, side: Colour, value: f32, learning: Learning, random: &mut fastrand::Rng) {
        let (threats, urgent) = (self.board.threat_count(side.opponent()), self.board.urgent_cells(side));
        let mut orders = Vec::new();
        for (pair, share) in shares(turn, learning) {
            let firsts = || pair.cells().filter(|&cell| urgent.contains(cell));
            orders.extend(firsts().map(|first| (first, pair.other(first), share / firsts().count() as f32)));
        }
        self.add(side, 2, orders.iter().map(|&(first, _, share)| (first, share)), (threats < 2).then_some(value));
        let mut ticket = random.f32() * orders.iter().map(|order| order.2).sum::<f32>();
        let drawn = orders.iter().find(|order| {
            ticket -= order.2;
            ticket <= 0.0
        });
        if let Some(&(first, ..)) = drawn.filter(|_| threats < 2) {
            self.board.place(first, side);
            self.add(side, 1, orders.iter().filter(|order| order.0 == first).map(|order| (order.1, order.2)), None);
            self.board.undo();
        }
        let mut others: Vec<_> =
            turn.ranking.iter().filter(|other| other.turn != turn.played && other.visits >= TELLING_VISITS).collect();
        random.shuffle(&mut others);
        for other in others.into_iter().take(learning.others.into()) {
            self.board.place_turn(other.turn, side);
            if self.board.threat_count(side) < 2 {
                self.add(side.opponent(), 2, std::iter::empty(), Some(1.0 - expected(other.points)));
            }
            self.board.undo_turn(other.turn);
        }
    }

    fn add(&mut self, side: Colour, stones: usize, shares: impl Iterator<Item = (Cell, f32)>, value: Option<f32>) {
        let (all, allowed) = (&mut *self.all, self.board.urgent_cells(side));
        self.inputs.follow(&self.board, side, &mut self.changes);
        let (near, mut total) = (self.inputs.near(), 0.0);
        for (cell, share) in shares.filter(|&(cell, _)| near.contains(cell) && allowed.contains(cell)) {
            self.shares[cell.index()] += share;
            total += share;
        }
        if total == 0.0 && value.is_none() {
            return;
        }
        let (first_cell, first_row, first_line) = (all.cells.len(), all.rows.len(), all.lines.len());
        // A run of cells with as many rows keeps the branches of a pass predictable.
        self.by_rows.iter_mut().for_each(Vec::clear);
        near.iter().for_each(|cell| self.by_rows[self.inputs.count(cell)].push(cell));
        let mut end = first_row;
        all.rows.resize(end + 8 * near.len(), 0);
        for &cell in self.by_rows.iter().flatten() {
            for row in self.inputs.rows(cell, side) {
                all.rows[end] = row.wrapping_sub(2);
                end += usize::from(row >= 2);
            }
            self.places[cell.index()] = (all.cells.len() - first_cell) as u16;
            let target = std::mem::take(&mut self.shares[cell.index()]) / total.max(f32::MIN_POSITIVE);
            all.cells.push(SampleCell {
                rows: self.inputs.count(cell) as u8,
                is_allowed: allowed.contains(cell),
                target,
            });
        }
        all.rows.truncate(end);
        self.inputs.strong_lines(&self.board, side, &mut self.lines);
        for (members, strength) in self.lines.iter() {
            all.lines.push((all.members.len()..all.members.len() + members.len(), strength));
            let places = &self.places;
            all.members.extend(
                members.iter().map(|member| SampleMember { cell: places[member.cell.index()], family: member.family }),
            );
        }
        let (cells, lines) = (first_cell..all.cells.len(), first_line..all.lines.len());
        all.most = [all.most[0].max(cells.len()), all.most[1].max(lines.len())];
        let situation = Situation::of(&self.board, side, stones);
        all.samples.push(Sample { cells, first_row, lines, situation, value, has_policy: total > 0.0 });
    }
}

/// How much of the ranking's target each turn has: its visits, less what it falls behind the best by.
fn shares(turn: &Turn, learning: Learning) -> Vec<(Pair, f32)> {
    if turn.points <= HOPELESS {
        return Vec::new();
    } else if turn.ranking.is_empty() {
        return vec![(turn.best, 1.0)];
    }
    let behind = |points: i16| (f32::from(turn.points) - f32::from(points)).clamp(0.0, 1000.0) / 100.0;
    let factor = |points| (-behind(points) * f32::from(learning.sharpness) / 100.0).exp();
    turn.ranking.iter().map(|ranked| (ranked.turn, f32::from(ranked.visits) * factor(ranked.points))).collect()
}

/// Each turn's search result, blended with those after it: `lambda` is the share of the future.
/// A stray turn cuts the chain, as what follows it says nothing about best play.
fn values(game: &Game, lambda: f32) -> Vec<f32> {
    let mut next = expected(game.last_points);
    let mut values = vec![0.0; game.turns.len()];
    for (value, turn) in values.iter_mut().zip(&game.turns).rev() {
        let share = if turn.played == turn.best && turn.points.abs() < 2500 { lambda } else { 0.0 };
        *value = share * (1.0 - next) + (1.0 - share) * expected(turn.points);
        next = *value;
    }
    values
}
