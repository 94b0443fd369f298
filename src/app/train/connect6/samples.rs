//! Turns games into samples with value and policy targets, through the engine's own pattern code.

use std::ops::Range;

use super::games::{TrainingGame, TrainingTurn};
use crate::base::Colour;
use crate::connect6::learning::inputs::{PatternInputs, Row, StrongLines};
use crate::connect6::learning::layer_bucket::LayerBucket;
use crate::connect6::learning::{Board, CELLS, Cell, Pair};
use crate::simd::Portable;

/// A position with this score or less gets no policy target, as the search's choice in a lost position means little.
const HOPELESS: i16 = -1500;
/// A turn that was searched but not played needs this many visits for its score to serve as a value target.
const MIN_VISITS: u16 = 2;

#[derive(Clone, Copy, clap::Args)]
pub struct TargetOptions {
    /// The lambda of TD(lambda), in percent: the share of a value target that comes from later turns.
    #[arg(long, value_name = "PERCENT", default_value_t = 75, value_parser = clap::value_parser!(u8).range(..=100))]
    pub lambda: u8,
    /// Sharpens the policy target: a turn that is P points behind has its visits scaled by exp(-P * PERCENT / 10000).
    #[arg(long, value_name = "PERCENT", default_value_t = 100)]
    pub sharpness: u16,
    /// In each position, how many searched but unplayed turns give a value sample of the position after them.
    #[arg(long = "others", value_name = "N", default_value_t = 2)]
    pub unplayed_turns: u8,
    /// Divides the log-odds in the value's loss, so that differences between large scores count.
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    pub temperature: u8,
}

impl TargetOptions {
    /// The expected result, from 0 to 1, for a score in hundredths of log-odds.
    fn expected_result(self, points: i16) -> f32 {
        sigmoid(f32::from(points) / 100.0 / f32::from(self.temperature))
    }
}

/// An empty cell that the network sees, because a stone lies in some possible six through it.
#[derive(Clone, Copy)]
pub struct SampleCell {
    /// The number of embedding rows that the cell selects. The cells' rows follow each other in [`Samples::rows`].
    pub rows: u8,
    /// Whether the search may place the next stone here. Other cells are masked out of the policy's softmax.
    pub is_allowed: bool,
    /// The policy target: the probability that the next stone goes here.
    pub target: f32,
}

/// An empty cell of a possible six that already has two or more stones. `cell` is its index among the sample's cells.
/// `family` is twice the family of its pattern along that line, plus 1 if the stones are the opponent's.
#[derive(Clone, Copy)]
pub struct SampleLineCell {
    pub cell: u16,
    pub family: Row,
}

/// One position. Its ranges and `first_row` index the lists of [`Samples`].
#[derive(Clone)]
pub struct Sample {
    pub cells: Range<usize>,
    pub first_row: usize,
    pub lines: Range<usize>,
    pub bucket: LayerBucket,
    /// The value target: the mover's expected result, from 0 to 1. It is `None` in positions that the search never
    /// evaluates: in mid-turn, or when both stones must block.
    pub value: Option<f32>,
    pub has_policy: bool,
}

#[derive(Default)]
pub struct Samples {
    pub samples: Vec<Sample>,
    pub cells: Vec<SampleCell>,
    pub rows: Vec<Row>,
    /// For each line: its range of `members`, and its strength (0 if its best possible six has two stones, 1 for three,
    /// 2 for more).
    pub lines: Vec<(Range<usize>, u8)>,
    pub members: Vec<SampleLineCell>,
    /// The most cells in any sample, and the most lines.
    pub max_counts: [usize; 2],
}

pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// Replays one game, and appends its samples to `all`.
struct SampleBuilder<'a> {
    all: &'a mut Samples,
    board: Board,
    inputs: PatternInputs,
    lines: StrongLines,
    /// The current position's cells, bucketed by how many embedding rows each selects.
    by_row_count: [Vec<Cell>; 9],
    /// For each cell of the board: its unnormalised policy target, and its index among the sample's cells.
    policy_weights: [f32; CELLS],
    indices: [u16; CELLS],
}

impl Samples {
    pub fn add_game(&mut self, game: &TrainingGame, target_options: TargetOptions, random: &mut fastrand::Rng) {
        let Some(start) = game.start() else { return };
        let (board, mut side, (inputs, lines, by_row_count)) = (Board::new(&start), start.side(), Default::default());
        let mut builder = SampleBuilder {
            all: self,
            board,
            inputs,
            lines,
            by_row_count,
            policy_weights: [0.0; CELLS],
            indices: [0; CELLS],
        };
        for (turn, value) in game.turns.iter().zip(value_targets(game, target_options)) {
            builder.add_turn(turn, side, value, target_options, random);
            builder.board.place_turn(turn.played, side);
            side = side.opponent();
        }
    }
}

impl SampleBuilder<'_> {
    /// Adds a turn's samples: the position before its first stone; the position before its second, unless both stones
    /// are forced blocks; and the positions after some unplayed turns.
    fn add_turn(
        &mut self,
        turn: &TrainingTurn,
        side: Colour,
        value: f32,
        target_options: TargetOptions,
        random: &mut fastrand::Rng,
    ) {
        let (threats, urgent) = (self.board.threat_count(side.opponent()), self.board.candidate_cells(side));
        // Each searched turn as (first stone, second stone, policy weight). A turn that may be played in either order
        // appears twice, with half its weight each time.
        let mut orders = Vec::new();
        for (pair, share) in policy_weights(turn, target_options) {
            let firsts = || pair.cells().filter(|&cell| urgent.contains(cell));
            orders.extend(firsts().map(|first| (first, pair.other(first), share / firsts().count() as f32)));
        }
        self.add(side, 2, orders.iter().map(|&(first, _, share)| (first, share)), (threats < 2).then_some(value));
        // For the mid-turn sample, the first stone is drawn at random in proportion to its policy weight.
        let mut remaining = random.f32() * orders.iter().map(|order| order.2).sum::<f32>();
        let drawn = orders.iter().find(|order| {
            remaining -= order.2;
            remaining <= 0.0
        });
        if let Some(&(first, ..)) = drawn.filter(|_| threats < 2) {
            self.board.place(first, side);
            self.add(side, 1, orders.iter().filter(|order| order.0 == first).map(|order| (order.1, order.2)), None);
            self.board.undo();
        }
        let mut unplayed: Vec<_> =
            turn.ranking.iter().filter(|other| other.turn != turn.played && other.visits >= MIN_VISITS).collect();
        random.shuffle(&mut unplayed);
        for other in unplayed.into_iter().take(target_options.unplayed_turns.into()) {
            self.board.place_turn(other.turn, side);
            if self.board.threat_count(side) < 2 {
                self.add(
                    side.opponent(),
                    2,
                    std::iter::empty(),
                    Some(1.0 - target_options.expected_result(other.points)),
                );
            }
            self.board.undo_turn(other.turn);
        }
    }

    /// Adds the board's position as a sample, unless it has no target. `stones` is how many `side` has left to place.
    fn add(
        &mut self,
        side: Colour,
        stones: usize,
        policy_weights: impl Iterator<Item = (Cell, f32)>,
        value: Option<f32>,
    ) {
        let (all, allowed) = (&mut *self.all, self.board.candidate_cells(side));
        self.inputs.update(Portable, &self.board, side);
        let (near, mut total) = (self.inputs.active_cells(), 0.0);
        for (cell, share) in policy_weights.filter(|&(cell, _)| near.contains(cell) && allowed.contains(cell)) {
            self.policy_weights[cell.index()] += share;
            total += share;
        }
        if total == 0.0 && value.is_none() {
            return;
        }
        let (first_cell, first_row, first_line) = (all.cells.len(), all.rows.len(), all.lines.len());
        // Cells are ordered by their number of rows, which keeps the branches of the forward pass predictable.
        self.by_row_count.iter_mut().for_each(Vec::clear);
        near.iter().for_each(|cell| self.by_row_count[self.inputs.count(cell)].push(cell));
        let mut end = first_row;
        all.rows.resize(end + 8 * near.len(), 0);
        for &cell in self.by_row_count.iter().flatten() {
            for row in self.inputs.rows(cell, side) {
                // The engine's rows 0 and 1 mean "no pattern" and have no weights here, so indices drop by 2. Such a
                // row is written but `end` does not advance, which avoids a branch.
                all.rows[end] = row.wrapping_sub(2);
                end += usize::from(row >= 2);
            }
            self.indices[cell.index()] = (all.cells.len() - first_cell) as u16;
            let target = std::mem::take(&mut self.policy_weights[cell.index()]) / total.max(f32::MIN_POSITIVE);
            all.cells.push(SampleCell {
                rows: self.inputs.count(cell) as u8,
                is_allowed: allowed.contains(cell),
                target,
            });
        }
        all.rows.truncate(end);
        self.inputs.strong_lines(&self.board, side, &mut self.lines);
        for (members, &strength) in
            self.lines.members.chunk_by(|one, next| one.line == next.line).zip(&self.lines.strengths)
        {
            all.lines.push((all.members.len()..all.members.len() + members.len(), strength));
            let indices = &self.indices;
            all.members.extend(
                members
                    .iter()
                    .map(|member| SampleLineCell { cell: indices[member.cell.index()], family: member.family }),
            );
        }
        let (cells, lines) = (first_cell..all.cells.len(), first_line..all.lines.len());
        all.max_counts = [all.max_counts[0].max(cells.len()), all.max_counts[1].max(lines.len())];
        let bucket = LayerBucket::of(&self.board, side, stones);
        all.samples.push(Sample { cells, first_row, lines, bucket, value, has_policy: total > 0.0 });
    }
}

/// The unnormalised policy target of each turn in `turn.ranking`: its visits, scaled down exponentially by how far it
/// scores behind the best. Without a ranking, the best turn gets all the weight.
fn policy_weights(turn: &TrainingTurn, target_options: TargetOptions) -> Vec<(Pair, f32)> {
    if turn.points <= HOPELESS {
        return Vec::new();
    } else if turn.ranking.is_empty() {
        return vec![(turn.best, 1.0)];
    }
    let behind = |points: i16| (f32::from(turn.points) - f32::from(points)).clamp(0.0, 1000.0) / 100.0;
    let factor = |points| (-behind(points) * f32::from(target_options.sharpness) / 100.0).exp();
    turn.ranking.iter().map(|ranked| (ranked.turn, f32::from(ranked.visits) * factor(ranked.points))).collect()
}

/// The TD(λ) value target of each turn: its search's expected result blended with the next turn's target, which has the
/// share `lambda`. There is no blending if the turn played was not the best one, or if the position is decided (a score
/// of 2500 or more either way).
fn value_targets(game: &TrainingGame, options: TargetOptions) -> Vec<f32> {
    let (mut next, lambda) = (options.expected_result(game.last_points), f32::from(options.lambda) / 100.0);
    let mut values = vec![0.0; game.turns.len()];
    for (value, turn) in values.iter_mut().zip(&game.turns).rev() {
        let share = if turn.played == turn.best && turn.points.abs() < 2500 { lambda } else { 0.0 };
        *value = share * (1.0 - next) + (1.0 - share) * options.expected_result(turn.points);
        next = *value;
    }
    values
}
