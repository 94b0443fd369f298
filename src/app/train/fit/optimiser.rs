//! Adam, in parts that run side by side and give the same result on any number of cores.
//!
//! A sample selects only a few of a table's rows, and a row may wait long for its next one. So a row
//! moves only when it is selected, without momentum, and keeps one mean square for all its weights.

use std::ops::Range;

use super::floats::{add_all, clamp, dot, each_block};
use super::parameters::{Gradient, PART, Parameters, round_row, widened};
use super::soap::Soap;
use crate::app::batch::pool;
use crate::simd::{CpuPath, prefetch, vectorised, with_simd};

/// How many slopes are fetched ahead of their use.
const AHEAD: usize = 16;
/// The rates rise over so many steps, while the optimiser learns the size of the slopes.
pub const WARM_UP_STEPS: f32 = 50.0;
const MOMENTUM: f32 = 0.9;
/// The share of a mean square that stays at each step.
const MEMORY: f32 = 0.997;
/// Keeps the moments of unused weights clear of the slow subnormal numbers.
pub const TINY: f32 = 1e-20;

/// How one kind of weight learns.
#[derive(Clone, Copy)]
pub struct Pace {
    /// About the length of a step.
    pub rate: f32,
    /// A gradient that is mostly smaller than this takes shorter steps.
    pub epsilon: f32,
    /// The pull to zero. For dense weights it is a share of each step's rate. For rows it is a slope
    /// for each epoch, so that a rare row stays near zero unless its few samples agree.
    pub decay: f32,
    pub bounds: (f32, f32),
    /// Dense weights that are a matrix with so many columns learn by [`Soap`].
    pub columns: Option<usize>,
}

impl Pace {
    /// A dense weight after a step against `pull`.
    #[inline(always)]
    pub fn moved(self, weight: f32, pull: f32) -> f32 {
        clamp(weight - self.rate * (pull + self.decay * weight), self.bounds.0, self.bounds.1)
    }
}

pub struct Paces {
    /// The ranges follow each other, from 0.
    pub dense: Vec<(Range<usize>, Pace)>,
    pub rows: Pace,
    /// A factor on each row's rate.
    pub row_factors: Vec<f32>,
}

/// Where a step stands in the fit.
#[derive(Clone, Copy)]
pub struct Schedule {
    /// A factor on all rates.
    pub rate: f32,
    /// The part of an epoch that the step covers.
    pub share: f32,
}

pub struct Optimiser {
    paces: Paces,
    /// For each dense weight: the means of its slope and of that slope's square.
    moments: [Vec<f32>; 2],
    /// For each row: the mean square of its slopes, and the part of an epoch since it last moved.
    row_states: [Vec<f32>; 2],
    /// What the mean squares would be by now if every slope were 1.
    maturity: f32,
    /// By dense range; only a matrix has one.
    soaps: Vec<Option<Soap>>,
}

enum Part<'a> {
    Matrix { start: usize, pace: Pace, weights: &'a mut [f32], soap: &'a mut Soap },
    Dense { start: usize, pace: Pace, weights: &'a mut [f32], moments: [&'a mut [f32]; 2] },
    Rows { index: usize, weights: (&'a mut [f32], &'a mut [i8]), states: [&'a mut [f32]; 2] },
}

impl Optimiser {
    pub fn new(parameters: &Parameters, paces: Paces) -> Optimiser {
        let [moments, row_states] =
            [parameters.dense.len(), parameters.row_count()].map(|count| [(); 2].map(|()| vec![0.0; count]));
        Optimiser { paces, moments, row_states, maturity: 0.0, soaps: Vec::new() }
    }

    /// The matrices soon find their axes again, so a checkpoint need not hold them.
    pub fn start_epoch(&mut self) {
        let soap = |(range, pace): &(Range<usize>, Pace)| {
            pace.columns.map(|columns| Soap::new(range.len() / columns, columns))
        };
        self.soaps = self.paces.dense.iter().map(soap).collect();
    }

    /// All that it has gathered, for a checkpoint.
    pub fn state(&mut self) -> impl Iterator<Item = &mut f32> {
        self.moments.iter_mut().chain(&mut self.row_states).flatten().chain([&mut self.maturity])
    }

    pub fn step(&mut self, parameters: &mut Parameters, gradients: &[&Gradient], schedule: Schedule, threads: usize) {
        self.maturity = matured(self.maturity);
        let Parameters { row_width, row_unit, rows, rounded, dense } = parameters;
        let step = Step {
            gradients,
            schedule,
            maturity: self.maturity,
            paces: &self.paces,
            row_width: *row_width,
            row_unit: *row_unit,
        };
        let [squares, waits] = self.row_states.each_mut().map(|states| states.chunks_mut(PART));
        let rows = rows
            .chunks_mut(PART * *row_width)
            .zip(rounded.chunks_mut(PART * *row_width))
            .zip(squares.zip(waits))
            .enumerate();
        let mut parts: Vec<Part<'_>> =
            rows.map(|(index, (weights, states))| Part::Rows { index, weights, states: states.into() }).collect();
        let [means, squares] = &mut self.moments;
        let mut rest = [&mut dense[..], means, squares];
        for ((range, pace), soap) in self.paces.dense.iter().zip(&mut self.soaps) {
            let pace = Pace { rate: pace.rate * schedule.rate, ..*pace };
            if let Some(soap) = soap {
                let [weights, ..] = rest.each_mut().map(|rest| rest.split_off_mut(..range.len()).unwrap_or_default());
                parts.push(Part::Matrix { start: range.start, pace, weights, soap });
                continue;
            }
            for start in range.clone().step_by(PART) {
                let length = PART.min(range.end - start);
                let [weights, moments @ ..] =
                    rest.each_mut().map(|rest| rest.split_off_mut(..length).unwrap_or_default());
                parts.push(Part::Dense { start, pace, weights, moments });
            }
        }
        pool::share(threads, parts, |part| {
            with_simd!(CpuPath::detect(), |simd| vectorised!(simd, || match part {
                Part::Matrix { start, pace, weights, soap } =>
                    soap.step(weights, gradients.iter().map(|gradient| &gradient.dense[start..]), pace),
                Part::Dense { start, pace, weights, moments } => step.dense(start, pace, weights, moments),
                Part::Rows { index, weights, states } => step.rows(index, weights, states),
            }));
        });
    }
}

pub fn matured(maturity: f32) -> f32 {
    MEMORY * maturity + (1.0 - MEMORY)
}

/// Adds a slope to its moments, and gives the step against which the weight moves, at a rate of 1.
#[inline(always)]
pub fn adam(slope: f32, (mean, square): (&mut f32, &mut f32), maturity: f32, epsilon: f32) -> f32 {
    *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope + TINY;
    *square = MEMORY * *square + (1.0 - MEMORY) * slope * slope + TINY;
    *mean / ((*square / maturity).sqrt() + epsilon)
}

/// A row's place in its part, and its range in a list of slopes.
type Selected = (usize, Range<usize>);

struct Step<'a> {
    gradients: &'a [&'a Gradient],
    schedule: Schedule,
    maturity: f32,
    paces: &'a Paces,
    row_width: usize,
    row_unit: f32,
}

impl Step<'_> {
    #[inline(always)]
    fn dense(&self, start: usize, pace: Pace, weights: &mut [f32], [means, squares]: [&mut [f32]; 2]) {
        let mut slopes = [0.0; PART];
        let slopes = &mut slopes[..weights.len()];
        add_all(slopes, self.gradients.iter().map(|gradient| &gradient.dense[start..]), |slope| slope);
        for (((weight, &slope), mean), square) in weights.iter_mut().zip(&*slopes).zip(means).zip(squares) {
            *weight = pace.moved(*weight, adam(slope, (mean, square), self.maturity, pace.epsilon));
        }
    }

    #[inline(always)]
    fn rows(&self, part: usize, (weights, rounded): (&mut [f32], &mut [i8]), [squares, waits]: [&mut [f32]; 2]) {
        let (pace, width) = (self.paces.rows, self.row_width);
        squares.iter_mut().for_each(|square| *square = MEMORY * *square + TINY);
        waits.iter_mut().for_each(|wait| *wait += self.schedule.share);
        let (selected, sorted) = self.slopes_by_row(part);
        let (mut slopes, mut fetched) = (vec![0.0; width], 0);
        for (place, (row, terms)) in selected.iter().cloned().enumerate() {
            if let Some((later, _)) = selected.get(place + 6) {
                weights[later * width..][..width].iter().step_by(16).for_each(prefetch);
                prefetch(&rounded[later * width]);
            }
            slopes.fill(0.0);
            // A common row has thousands of slopes, so they are taken a few at a time, with the next on their way.
            for start in terms.clone().step_by(AHEAD) {
                let end = terms.end.min(start + AHEAD);
                for later in &sorted[fetched..sorted.len().min(end + AHEAD)] {
                    later[..width].iter().step_by(32).for_each(prefetch);
                }
                fetched = sorted.len().min(end + AHEAD);
                add_all(&mut slopes, sorted[start..end].iter().copied(), widened);
            }
            squares[row] += (1.0 - MEMORY) * dot(&slopes, &slopes) / width as f32;
            let rate = pace.rate * self.schedule.rate * self.paces.row_factors[part * PART + row];
            let rate = rate / ((squares[row] / self.maturity).sqrt() + pace.epsilon);
            let kept = (1.0 - rate * pace.decay * std::mem::take(&mut waits[row])).max(0.0);
            let moved = |weight, slope| clamp(weight * kept - rate * slope, pace.bounds.0, pace.bounds.1);
            let weights = &mut weights[row * width..][..width];
            each_block(weights, &slopes, moved);
            round_row(weights, self.row_unit, &mut rounded[row * width..]);
        }
    }

    /// The rows of a part that were selected, and the list of their slopes.
    #[inline(always)]
    fn slopes_by_row(&self, part: usize) -> (Vec<Selected>, Vec<&[u16]>) {
        let mut places = [0_u32; PART];
        for gradient in self.gradients {
            gradient.selections[part].iter().for_each(|&(row, _)| places[row as usize % PART] += 1);
        }
        let (mut selected, mut count, mut total) = (vec![(0, 0..0); PART], 0, 0);
        for (row, place) in places.iter_mut().enumerate() {
            let uses = std::mem::replace(place, total as u32) as usize;
            selected[count] = (row, total..total + uses);
            (count, total) = (count + usize::from(uses > 0), total + uses);
        }
        selected.truncate(count);
        let mut sorted = vec![&[][..]; total];
        for gradient in self.gradients {
            for &(row, start) in &gradient.selections[part] {
                let place = &mut places[row as usize % PART];
                sorted[*place as usize] = &gradient.slopes[start as usize..];
                *place += 1;
            }
        }
        (selected, sorted)
    }
}
