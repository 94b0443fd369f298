//! The network in floating point, and one step of gradient descent on it.

mod rounding;

use std::array::from_fn;

use crate::reversi::eval::census::{TOTAL_ONE, TOTALS};
use crate::reversi::eval::inputs::{HEADS, Inputs};
use crate::reversi::eval::layout::{Family, VIEWS};
use crate::reversi::eval::network::{HIDDEN, WIDTH};
use crate::search::prefetch;

/// A larger error pulls no harder, since the wildest labels are the least reliable.
const MAX_PULL: f32 = 1.0;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Vector([f32; WIDTH]);

impl Vector {
    #[inline(always)]
    fn add_scaled(&mut self, other: &Vector, factor: f32) {
        for channel in 0..WIDTH {
            self.0[channel] += other.0[channel] * factor;
        }
    }

    /// Summed in a fixed order that suits vectors, so that every CPU gets the same result.
    #[inline(always)]
    fn dot(&self, other: &Vector) -> f32 {
        let mut sums = [0.0; 8];
        for part in 0..WIDTH / 8 {
            for (lane, sum) in sums.iter_mut().enumerate() {
                *sum += self.0[8 * part + lane] * other.0[8 * part + lane];
            }
        }
        let sums = std::hint::black_box(sums);
        ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
    }
}

#[derive(Clone, Default)]
struct Head {
    hidden: [Vector; HIDDEN],
    direct: Vector,
    hidden_bias: [f32; HIDDEN],
    from_hidden: [f32; HIDDEN],
    bias: f32,
    /// For each of a wide board's totals, its weight in each hidden unit.
    totals_hidden: [[f32; HIDDEN]; TOTALS],
    totals_direct: [f32; TOTALS],
}

/// What the forward pass leaves for the backward one.
struct Activity {
    views: [Vector; VIEWS],
    pooled: Vector,
    hidden: [f32; HIDDEN],
    output: f32,
}

/// How far one step moves each part.
pub struct Rates<'a> {
    pub overall: f32,
    pub heads: f32,
    /// For each row: its rate, and how much a step shrinks it at that rate.
    pub rows: &'a [(f32, f32)],
}

pub struct Model {
    family: Family,
    row_limit: f32,
    rows: Vec<Vector>,
    heads: Vec<Head>,
}

#[inline(always)]
fn totals(inputs: &Inputs) -> impl Iterator<Item = f32> {
    inputs.totals().into_iter().flatten().map(|&total| f32::from(total) / TOTAL_ONE as f32)
}

impl Model {
    fn new(family: Family, rows: Vec<Vector>, heads: Vec<Head>) -> Model {
        Model { family, row_limit: rounding::row_limit(family), rows, heads }
    }

    /// A fresh model. Only the rows that `is_common` start at random, as the others would never
    /// lose their noise.
    pub fn random(family: Family, is_common: impl Fn(usize) -> bool, random: &mut fastrand::Rng) -> Model {
        let mut noise = |range: f32| Vector(from_fn(|_| range * (2.0 * random.f32() - 1.0)));
        let random_rows = (0..family.stored_in(1).1).map(|row| noise(if is_common(row) { 0.015 } else { 0.0 }));
        let rows = random_rows.chain(std::iter::repeat(Vector::default())).take(family.rows()).collect();
        let head = Head {
            hidden: from_fn(|_| noise(0.25)),
            direct: noise(0.25),
            from_hidden: from_fn(|unit| if unit % 2 == 0 { 0.2 } else { -0.2 }),
            ..Head::default()
        };
        Model::new(family, rows, vec![head; family.heads()])
    }

    /// Gives every size the heads of the first.
    pub fn share_heads(&mut self) {
        self.heads = self.heads[..HEADS].iter().cycle().take(self.heads.len()).cloned().collect();
    }

    /// Every number that weights of this `version` have, in a fixed order.
    pub fn parameters(&mut self, version: u32) -> impl Iterator<Item = &mut f32> {
        let (heads, rows) = self.family.stored_in(version);
        let totals = if self.family == Family::Wide && version > 1 { TOTALS } else { 0 };
        let heads = self.heads[..heads].iter_mut().flat_map(move |head| {
            let vectors = head.hidden.iter_mut().chain([&mut head.direct]).flat_map(|vector| &mut vector.0);
            let totals = head.totals_hidden[..totals].iter_mut().flatten().chain(&mut head.totals_direct[..totals]);
            vectors.chain(&mut head.hidden_bias).chain(&mut head.from_hidden).chain([&mut head.bias]).chain(totals)
        });
        self.rows[..rows].iter_mut().flat_map(|row| &mut row.0).chain(heads)
    }

    /// Starts to fetch the rows that a later step will need.
    #[inline(always)]
    pub fn prefetch(&self, inputs: &Inputs, rates: &Rates<'_>) {
        for view in 0..VIEWS {
            for &row in inputs.view(view)[0] {
                prefetch(&rates.rows[row as usize]);
                let row = &self.rows[row as usize].0;
                prefetch(&row[0]);
                prefetch(&row[WIDTH / 2]);
            }
        }
    }

    #[inline(always)]
    fn forward(&self, inputs: &Inputs) -> Activity {
        let mut shared = Vector::default();
        for &row in inputs.shared() {
            shared.add_scaled(&self.rows[row as usize], 1.0);
        }
        let (mut views, mut pooled) = ([shared; VIEWS], Vector::default());
        for (view, stored) in views.iter_mut().enumerate() {
            let mut sum = shared;
            for rows in inputs.view(view) {
                for &row in rows {
                    sum.add_scaled(&self.rows[row as usize], 1.0);
                }
            }
            for channel in 0..WIDTH {
                pooled.0[channel] += if sum.0[channel] > 0.0 { sum.0[channel] } else { 0.0 };
            }
            *stored = sum;
        }
        let head = &self.heads[inputs.head];
        let (mut hidden, mut output) = (head.hidden_bias, head.bias + head.direct.dot(&pooled));
        for (index, total) in totals(inputs).enumerate() {
            for (sum, weight) in hidden.iter_mut().zip(head.totals_hidden[index]) {
                *sum += weight * total;
            }
            output += head.totals_direct[index] * total;
        }
        for (unit, activity) in hidden.iter_mut().enumerate() {
            *activity = (*activity + head.hidden[unit].dot(&pooled)).max(0.0);
            output += *activity * head.from_hidden[unit];
        }
        Activity { views, pooled, hidden, output }
    }

    /// Moves the output for `inputs` towards `target`, and returns the error before the step.
    #[inline(always)]
    pub fn learn(&mut self, inputs: &Inputs, target: f32, rates: &Rates<'_>) -> f32 {
        let activity = self.forward(inputs);
        let error = target - activity.output;
        let pull = error.clamp(-MAX_PULL, MAX_PULL) * rates.overall;
        let head = &mut self.heads[inputs.head];
        let head_pull = pull * rates.heads;
        let (mut slope, mut hidden_steps) = (head.direct, [0.0; HIDDEN]);
        for (unit, step) in hidden_steps.iter_mut().enumerate() {
            let gain = head.from_hidden[unit] * f32::from(u8::from(activity.hidden[unit] > 0.0));
            slope.add_scaled(&head.hidden[unit], gain);
            head.hidden[unit].add_scaled(&activity.pooled, head_pull * gain);
            *step = head_pull * gain;
            head.hidden_bias[unit] += head_pull * gain;
            head.from_hidden[unit] += head_pull * activity.hidden[unit];
        }
        head.direct.add_scaled(&activity.pooled, head_pull);
        head.bias += head_pull;
        for (index, total) in totals(inputs).enumerate() {
            for (weight, step) in head.totals_hidden[index].iter_mut().zip(hidden_steps) {
                *weight += step * total;
            }
            head.totals_direct[index] += head_pull * total;
        }

        let mut shared_step = Vector::default();
        for (view, sum) in activity.views.iter().enumerate() {
            let mut step = Vector::default();
            for channel in 0..WIDTH {
                step.0[channel] = if sum.0[channel] > 0.0 { slope.0[channel] * pull } else { 0.0 };
            }
            shared_step.add_scaled(&step, 1.0);
            for rows in inputs.view(view) {
                self.move_rows(rows, &step, rates);
            }
        }
        self.move_rows(inputs.shared(), &shared_step, rates);
        error
    }

    #[inline(always)]
    fn move_rows(&mut self, rows: &[u32], step: &Vector, rates: &Rates<'_>) {
        let limit = self.row_limit;
        for &row in rows {
            let (rate, shrinkage) = rates.rows[row as usize];
            let (weights, kept) = (&mut self.rows[row as usize].0, 1.0 - shrinkage * rates.overall);
            for (weight, step) in weights.iter_mut().zip(step.0) {
                let moved = *weight * kept + step * rate;
                // Unlike `clamp`, these compile to one instruction each.
                let moved = if moved < limit { moved } else { limit };
                *weight = if moved > -limit { moved } else { -limit };
            }
        }
    }
}
