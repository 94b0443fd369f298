//! One optimiser step over all parameters, split into jobs that give the same result on any number of cores.
//!
//! Dense weights use Adam or [`Soap`]. Embedding rows get a sparse update, since a sample selects only a few and a row
//! may wait long for its next sample: a row moves only when selected, has no momentum, and keeps one second moment for
//! all its weights (row-wise RMSProp).

use std::ops::Range;

use super::adam::{AdamSettings, BETA2, TINY, adam, next_bias_correction};
use super::floats::{add_all, clamp, dot, each_block};
use super::parameters::{Gradient, PARTITION_SIZE, Parameters, from_bfloat16, quantise_row};
use super::soap::Soap;
use crate::search::pool;
use crate::simd::{CpuPath, prefetch, vectorised, with_simd};

/// How many row gradients are prefetched ahead of their use.
const PREFETCH_DISTANCE: usize = 16;
/// How many rows ahead of the one being updated a row is fetched into the cache.
const ROW_PREFETCH_DISTANCE: usize = 6;

/// The optimiser's settings for all of a model's parameters.
pub struct ParameterGroups {
    /// The settings for each range of the dense weights. The ranges must start at 0 and follow each other without gaps.
    pub dense: Vec<(Range<usize>, AdamSettings)>,
    pub rows: AdamSettings,
    /// A multiplier on the learning rate of each embedding row.
    pub row_rate_factors: Vec<f32>,
}

/// The learning-rate schedule at one step.
#[derive(Clone, Copy)]
pub struct Schedule {
    /// A multiplier on all learning rates, from 0 to 1.
    pub rate_factor: f32,
    /// The fraction of an epoch that the step's mini-batch covers.
    pub epoch_fraction: f32,
}

pub struct Optimiser {
    groups: ParameterGroups,
    /// Adam's first and second moments, for each dense weight.
    moments: [Vec<f32>; 2],
    /// For each embedding row: its second moment, and the fraction of an epoch since its last update.
    row_states: [Vec<f32>; 2],
    /// The second moments' bias correction, `1 - BETA2^steps`.
    bias_correction: f32,
    /// SOAP's state for each entry of `groups.dense`; `None` for a group that uses plain Adam.
    soaps: Vec<Option<Soap>>,
}

/// The share of a step that one thread does. `start` is an offset into the dense weights.
enum UpdateJob<'a> {
    Matrix { start: usize, settings: AdamSettings, weights: &'a mut [f32], soap: &'a mut Soap },
    Dense { start: usize, settings: AdamSettings, weights: &'a mut [f32], moments: [&'a mut [f32]; 2] },
    Rows { index: usize, weights: (&'a mut [f32], &'a mut [i8]), states: [&'a mut [f32]; 2] },
}

impl Optimiser {
    pub fn new(parameters: &Parameters, groups: ParameterGroups) -> Optimiser {
        let [moments, row_states] =
            [parameters.dense.len(), parameters.row_count()].map(|count| [(); 2].map(|()| vec![0.0; count]));
        Optimiser { groups, moments, row_states, bias_correction: 0.0, soaps: Vec::new() }
    }

    /// Resets SOAP's state before each epoch, so that a checkpoint need not store it. The state recovers within a few
    /// steps.
    pub fn start_epoch(&mut self) {
        let soap = |(range, settings): &(Range<usize>, AdamSettings)| {
            settings.soap_columns.map(|columns| Soap::new(range.len() / columns, columns))
        };
        self.soaps = self.groups.dense.iter().map(soap).collect();
    }

    /// The state that a checkpoint stores.
    pub fn state(&mut self) -> impl Iterator<Item = &mut f32> {
        self.moments.iter_mut().chain(&mut self.row_states).flatten().chain([&mut self.bias_correction])
    }

    pub fn step(&mut self, parameters: &mut Parameters, gradients: &[&Gradient], schedule: Schedule, threads: usize) {
        self.bias_correction = next_bias_correction(self.bias_correction);
        let Parameters { row_width, row_scale, rows, quantised, dense } = parameters;
        let step = StepContext {
            gradients,
            schedule,
            bias_correction: self.bias_correction,
            groups: &self.groups,
            row_width: *row_width,
            row_scale: *row_scale,
        };
        let [second_moments, idle_times] = self.row_states.each_mut().map(|states| states.chunks_mut(PARTITION_SIZE));
        let rows = rows
            .chunks_mut(PARTITION_SIZE * *row_width)
            .zip(quantised.chunks_mut(PARTITION_SIZE * *row_width))
            .zip(second_moments.zip(idle_times))
            .enumerate();
        let mut jobs: Vec<UpdateJob<'_>> =
            rows.map(|(index, (weights, states))| UpdateJob::Rows { index, weights, states: states.into() }).collect();
        let [first_moments, second_moments] = &mut self.moments;
        let mut rest = [&mut dense[..], first_moments, second_moments];
        for ((range, settings), soap) in self.groups.dense.iter().zip(&mut self.soaps) {
            let settings = AdamSettings { learning_rate: settings.learning_rate * schedule.rate_factor, ..*settings };
            if let Some(soap) = soap {
                let [weights, ..] = rest.each_mut().map(|rest| rest.split_off_mut(..range.len()).unwrap_or_default());
                jobs.push(UpdateJob::Matrix { start: range.start, settings, weights, soap });
                continue;
            }
            for start in range.clone().step_by(PARTITION_SIZE) {
                let length = PARTITION_SIZE.min(range.end - start);
                let [weights, moments @ ..] =
                    rest.each_mut().map(|rest| rest.split_off_mut(..length).unwrap_or_default());
                jobs.push(UpdateJob::Dense { start, settings, weights, moments });
            }
        }
        pool::for_each_parallel(threads, jobs, |job| {
            with_simd!(CpuPath::detect(), |simd| vectorised!(simd, || match job {
                UpdateJob::Matrix { start, settings, weights, soap } =>
                    soap.step(weights, gradients.iter().map(|gradient| &gradient.dense[start..]), settings),
                UpdateJob::Dense { start, settings, weights, moments } => step.dense(start, settings, weights, moments),
                UpdateJob::Rows { index, weights, states } => step.rows(index, weights, states),
            }));
        });
    }
}

/// An embedding row that has gradients in this step: its index within its block of `PARTITION_SIZE` rows, and the range
/// of its gradients in the list that `grads_by_row` returns.
type SelectedRow = (usize, Range<usize>);

/// What all jobs of one optimiser step read.
struct StepContext<'a> {
    gradients: &'a [&'a Gradient],
    schedule: Schedule,
    bias_correction: f32,
    groups: &'a ParameterGroups,
    row_width: usize,
    row_scale: f32,
}

impl StepContext<'_> {
    #[inline(always)]
    fn dense(
        &self,
        start: usize,
        settings: AdamSettings,
        weights: &mut [f32],
        [first_moments, second_moments]: [&mut [f32]; 2],
    ) {
        let mut grads = [0.0; PARTITION_SIZE];
        let grads = &mut grads[..weights.len()];
        add_all(grads, self.gradients.iter().map(|gradient| &gradient.dense[start..]), |grad| grad);
        for (((weight, &grad), first_moment), second_moment) in
            weights.iter_mut().zip(&*grads).zip(first_moments).zip(second_moments)
        {
            *weight = settings
                .updated(*weight, adam(grad, (first_moment, second_moment), self.bias_correction, settings.epsilon));
        }
    }

    #[inline(always)]
    fn rows(
        &self,
        partition: usize,
        (weights, quantised): (&mut [f32], &mut [i8]),
        [second_moments, idle_times]: [&mut [f32]; 2],
    ) {
        let (settings, width) = (self.groups.rows, self.row_width);
        second_moments.iter_mut().for_each(|second_moment| *second_moment = BETA2 * *second_moment + TINY);
        idle_times.iter_mut().for_each(|idle_time| *idle_time += self.schedule.epoch_fraction);
        let (selected, sorted) = self.grads_by_row(partition);
        let (mut grads, mut fetched) = (vec![0.0; width], 0);
        for (place, (row, terms)) in selected.iter().cloned().enumerate() {
            if let Some((later, _)) = selected.get(place + ROW_PREFETCH_DISTANCE) {
                weights[later * width..][..width].iter().step_by(16).for_each(prefetch);
                prefetch(&quantised[later * width]);
            }
            grads.fill(0.0);
            // A frequently used row has thousands of gradients. They are summed `PREFETCH_DISTANCE` at a time, while
            // the next lot is prefetched.
            for start in terms.clone().step_by(PREFETCH_DISTANCE) {
                let end = terms.end.min(start + PREFETCH_DISTANCE);
                for later in &sorted[fetched..sorted.len().min(end + PREFETCH_DISTANCE)] {
                    later[..width].iter().step_by(32).for_each(prefetch);
                }
                fetched = sorted.len().min(end + PREFETCH_DISTANCE);
                add_all(&mut grads, sorted[start..end].iter().copied(), from_bfloat16);
            }
            second_moments[row] += (1.0 - BETA2) * dot(&grads, &grads) / width as f32;
            let rate = settings.learning_rate
                * self.schedule.rate_factor
                * self.groups.row_rate_factors[partition * PARTITION_SIZE + row];
            let rate = rate / ((second_moments[row] / self.bias_correction).sqrt() + settings.epsilon);
            // Lazy weight decay: the row catches up on all the decay since its last update.
            let decay_factor = (1.0 - rate * settings.weight_decay * std::mem::take(&mut idle_times[row])).max(0.0);
            let updated =
                |weight, grad| clamp(weight * decay_factor - rate * grad, settings.bounds.0, settings.bounds.1);
            let weights = &mut weights[row * width..][..width];
            each_block(weights, &grads, updated);
            quantise_row(weights, self.row_scale, &mut quantised[row * width..]);
        }
    }

    /// Groups by row the gradients of block number `partition` of `PARTITION_SIZE` embedding rows, by a counting sort.
    /// Returns the rows that have gradients, and the sorted gradients.
    #[inline(always)]
    fn grads_by_row(&self, partition: usize) -> (Vec<SelectedRow>, Vec<&[u16]>) {
        let mut offsets = [0_u32; PARTITION_SIZE];
        for gradient in self.gradients {
            gradient.selections[partition].iter().for_each(|&(row, _)| offsets[row as usize % PARTITION_SIZE] += 1);
        }
        let (mut selected, mut count, mut total) = (vec![(0, 0..0); PARTITION_SIZE], 0, 0);
        for (row, place) in offsets.iter_mut().enumerate() {
            let uses = std::mem::replace(place, total as u32) as usize;
            selected[count] = (row, total..total + uses);
            (count, total) = (count + usize::from(uses > 0), total + uses);
        }
        selected.truncate(count);
        let mut sorted = vec![&[][..]; total];
        for gradient in self.gradients {
            for &(row, start) in &gradient.selections[partition] {
                let place = &mut offsets[row as usize % PARTITION_SIZE];
                sorted[*place as usize] = &gradient.grads[start as usize..];
                *place += 1;
            }
        }
        (selected, sorted)
    }
}
