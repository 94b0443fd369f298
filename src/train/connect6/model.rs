//! The network in floating point, with its gradients.

use super::samples::{Sample, SampleCell, Samples, sigmoid};
use crate::connect6::learning::Pattern;
use crate::connect6::learning::weights::{CELL_MAX, CELL_ONE, CHANNELS, HALF, HIDDEN, POOL_DIVISOR, WEIGHT_ONE};

pub type Channels = [f32; CHANNELS];

const MAX_OUTPUT: f32 = CELL_MAX as f32 / CELL_ONE as f32;
/// How much the value's loss counts beside the policy's, whose gradients are much larger.
const VALUE_SHARE: f32 = 4.0;

/// Rows of weights by input, then the two biases.
#[derive(Clone)]
pub struct Dense<const OUTPUTS: usize>(pub Vec<[f32; OUTPUTS]>);

impl<const OUTPUTS: usize> Dense<OUTPUTS> {
    fn new(inputs: usize) -> Self {
        Dense(vec![[0.0; OUTPUTS]; inputs + 2])
    }

    #[inline(always)]
    fn forward(&self, inputs: &[f32], stones: usize) -> [f32; OUTPUTS] {
        let mut outputs = self.0[inputs.len() + stones - 1];
        inputs.iter().zip(&self.0).for_each(|(&input, row)| add_scaled(&mut outputs, row, input));
        outputs
    }

    /// Adds to the layer's `gradient`, and to the slopes of its inputs.
    #[inline(always)]
    fn backward(
        &self,
        gradient: &mut Self,
        inputs: &[f32],
        stones: usize,
        slopes: &[f32; OUTPUTS],
        earlier: &mut [f32],
    ) {
        add_scaled(&mut gradient.0[inputs.len() + stones - 1], slopes, 1.0);
        for (index, &input) in inputs.iter().enumerate() {
            add_scaled(&mut gradient.0[index], slopes, input);
            earlier[index] += dot(&self.0[index], slopes);
        }
    }
}

/// The weights, or anything else that has a number for each of them.
#[derive(Clone)]
pub struct Model {
    pub patterns: Vec<Channels>,
    pub thresholds: [f32; HALF],
    pub hidden: Dense<HIDDEN>,
    pub value: Dense<1>,
    pub policy: Dense<CHANNELS>,
}

/// Sums of cross-entropies, and how many there are of each.
#[derive(Clone, Copy, Default)]
pub struct Losses {
    pub value: (f64, u32),
    pub policy: (f64, u32),
}

/// Space for one sample's cells.
#[derive(Default)]
pub struct Scratch {
    outputs: Vec<Channels>,
    /// The slope of the loss at each cell's logit.
    slopes: Vec<f32>,
}

impl Model {
    pub fn zero() -> Model {
        Model {
            patterns: vec![[0.0; CHANNELS]; Pattern::learned().count()],
            thresholds: [0.0; HALF],
            hidden: Dense::new(CHANNELS),
            value: Dense::new(HIDDEN),
            policy: Dense::new(HIDDEN),
        }
    }

    /// All the numbers, in the order of the weights file.
    pub fn parts(&mut self) -> [&mut [f32]; 5] {
        let Model { patterns, thresholds, hidden, value, policy } = self;
        [
            patterns.as_flattened_mut(),
            thresholds,
            hidden.0.as_flattened_mut(),
            value.0.as_flattened_mut(),
            policy.0.as_flattened_mut(),
        ]
    }

    /// The payload of a weights file.
    pub fn quantised(&mut self) -> Vec<u8> {
        let parts = self.parts().into_iter().zip([CELL_ONE, CELL_ONE, WEIGHT_ONE, WEIGHT_ONE, WEIGHT_ONE]);
        parts
            .flat_map(|(part, one)| part.iter().flat_map(move |x| ((x * one as f32).round() as i16).to_le_bytes()))
            .collect()
    }

    /// Adds one sample's losses and gradient, and gives the log-odds of winning.
    #[inline(always)]
    pub fn learn(
        &self,
        all: &Samples,
        sample: &Sample,
        gradient: &mut Model,
        losses: &mut Losses,
        scratch: &mut Scratch,
    ) -> f32 {
        let (cells, stones) = (&all.cells[sample.cells.clone()], sample.stones);
        let pool = self.cells_forward(all, sample, &mut scratch.outputs);
        let hidden = self.hidden.forward(&pool, stones).map(|sum| sum.max(0.0));
        let [log_odds] = self.value.forward(&hidden, stones);
        let vector = self.policy.forward(&hidden, stones);

        let (mut hidden_slopes, mut pool_slopes) = ([0.0; HIDDEN], [0.0; CHANNELS]);
        if let Some(target) = sample.value {
            let chance = sigmoid(log_odds).clamp(1e-6, 1.0 - 1e-6);
            let loss = -target * chance.ln() - (1.0 - target) * (1.0 - chance).ln();
            losses.value = (losses.value.0 + f64::from(loss), losses.value.1 + 1);
            self.value.backward(
                &mut gradient.value,
                &hidden,
                stones,
                &[VALUE_SHARE * (chance - target)],
                &mut hidden_slopes,
            );
        }
        scratch.slopes.clear();
        scratch.slopes.resize(cells.len(), 0.0);
        if sample.has_policy {
            let (loss, vector_slopes) = policy_loss(cells, &vector, scratch);
            losses.policy = (losses.policy.0 + f64::from(loss), losses.policy.1 + 1);
            self.policy.backward(&mut gradient.policy, &hidden, stones, &vector_slopes, &mut hidden_slopes);
        }
        hidden_slopes.iter_mut().zip(hidden).for_each(|(slope, unit)| *slope = if unit > 0.0 { *slope } else { 0.0 });
        self.hidden.backward(&mut gradient.hidden, &pool, stones, &hidden_slopes, &mut pool_slopes);
        gradient.cells_backward(all, sample, &pool_slopes.map(|slope| slope / POOL_DIVISOR as f32), &vector, scratch);
        log_odds
    }

    /// Fills in each cell's output, and gives the hidden layer's input.
    #[inline(always)]
    fn cells_forward(&self, all: &Samples, sample: &Sample, outputs: &mut Vec<Channels>) -> Channels {
        let (mut pool, mut inputs) = ([0.0; CHANNELS], all.inputs[sample.first_input..].iter());
        let start: Channels = std::array::from_fn(|channel| -self.thresholds[channel % HALF]);
        outputs.clear();
        for cell in &all.cells[sample.cells.clone()] {
            let mut sums = start;
            for &input in inputs.by_ref().take(cell.inputs.into()) {
                let (halves, _) = self.patterns[usize::from(input / 2)].as_chunks::<HALF>();
                for (view, sums) in sums.as_chunks_mut::<HALF>().0.iter_mut().enumerate() {
                    add_scaled(sums, &halves[view ^ usize::from(input % 2)], 1.0);
                }
            }
            sums.iter_mut().for_each(|sum| *sum = sum.clamp(0.0, MAX_OUTPUT));
            add_scaled(&mut pool, &sums, 1.0 / POOL_DIVISOR as f32);
            outputs.push(sums);
        }
        pool
    }

    #[inline(always)]
    fn cells_backward(
        &mut self,
        all: &Samples,
        sample: &Sample,
        shared: &Channels,
        vector: &Channels,
        scratch: &Scratch,
    ) {
        let (mut total, mut inputs) = ([0.0; CHANNELS], all.inputs[sample.first_input..].iter());
        for ((cell, output), &slope) in
            all.cells[sample.cells.clone()].iter().zip(&scratch.outputs).zip(&scratch.slopes)
        {
            let mut slopes = [0.0; CHANNELS];
            for channel in 0..CHANNELS {
                let is_open = (output[channel] > 0.0) & (output[channel] < MAX_OUTPUT);
                slopes[channel] = if is_open { shared[channel] + slope * vector[channel] } else { 0.0 };
            }
            add_scaled(&mut total, &slopes, 1.0);
            for &input in inputs.by_ref().take(cell.inputs.into()) {
                let (halves, _) = self.patterns[usize::from(input / 2)].as_chunks_mut::<HALF>();
                for (view, slopes) in slopes.as_chunks::<HALF>().0.iter().enumerate() {
                    add_scaled(&mut halves[view ^ usize::from(input % 2)], slopes, 1.0);
                }
            }
        }
        total.as_chunks::<HALF>().0.iter().for_each(|half| add_scaled(&mut self.thresholds, half, -1.0));
    }
}

/// The cross-entropy of the allowed cells' softmax, and its slopes at `vector`.
#[inline(always)]
fn policy_loss(cells: &[SampleCell], vector: &Channels, Scratch { outputs, slopes }: &mut Scratch) -> (f32, Channels) {
    let (mut top, mut loss) = (f32::MIN, 0.0);
    for ((cell, output), logit) in cells.iter().zip(&*outputs).zip(&mut *slopes) {
        *logit = if cell.is_allowed { dot(output, vector) } else { f32::MIN };
        top = top.max(*logit);
        loss -= cell.target * *logit;
    }
    slopes.iter_mut().for_each(|logit| *logit = if *logit > top - 14.0 { (*logit - top).exp() } else { 0.0 });
    let (total, mut vector_slopes) = (slopes.iter().sum::<f32>(), [0.0; CHANNELS]);
    for ((cell, output), slope) in cells.iter().zip(&*outputs).zip(slopes) {
        *slope = *slope / total - cell.target;
        add_scaled(&mut vector_slopes, output, *slope);
    }
    (loss + top + total.ln(), vector_slopes)
}

#[inline(always)]
pub fn add_scaled<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], factor: f32) {
    let terms = *terms;
    for index in 0..N {
        sums[index] += terms[index] * factor;
    }
}

/// Summed in lanes, so that it vectorises and gives the same result on every CPU path.
#[inline(always)]
fn dot<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 8];
    for index in 0..N {
        lanes[index % 8] += left[index] * right[index];
    }
    ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]))
}
