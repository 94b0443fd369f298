//! One sample's way through the network, and its slopes' way back.

use super::{Model, POLICY, VALUE};
use crate::connect6::learning::weights::{CELL_MAX, CELL_ONE, POOL_DIVISOR};
use crate::train::connect6::samples::{Input, Sample, SampleCell, Samples, sigmoid};
use crate::train::fit::Losses;
use crate::train::fit::floats::{add_all, add_scaled, clamp, dot, each_block};

const MAX_OUTPUT: f32 = CELL_MAX as f32 / CELL_ONE as f32;
/// How much the value's loss counts beside the policy's, whose gradients are much larger.
const VALUE_SHARE: f32 = 4.0;

/// Each pair is some values, then the slopes of the loss at them.
pub struct Pass<'a> {
    model: &'a Model,
    weights: &'a [f32],
    all: &'a Samples,
    /// The channels of the sample's cells, end to end.
    outputs: Vec<f32>,
    /// The slope at each cell's logit.
    logits: Vec<f32>,
    pool: [Vec<f32>; 2],
    hidden: [Vec<f32>; 2],
    /// What the cells' channels are multiplied by, to rank them.
    vector: [Vec<f32>; 2],
}

impl<'a> Pass<'a> {
    pub fn new(model: &'a Model, weights: &'a [f32], all: &'a Samples) -> Pass<'a> {
        let [pool, hidden, vector] = [model.channels(), model.dimensions.hidden, model.channels()]
            .map(|length| [(); 2].map(|()| vec![0.0; length]));
        Pass { model, weights, all, outputs: Vec::new(), logits: Vec::new(), pool, hidden, vector }
    }

    /// Adds one sample's losses and slopes, and gives the log-odds of winning.
    #[inline(always)]
    pub fn learn(&mut self, sample: &Sample, gradient: &mut [f32], losses: &mut Losses) -> f32 {
        let (model, weights, stones) = (self.model, self.weights, sample.stones);
        self.cells_forward(sample);
        let [hidden, hidden_slopes] = &mut self.hidden;
        forward(&weights[model.hidden.clone()], &self.pool[0], stones, hidden);
        hidden.iter_mut().for_each(|unit| *unit = unit.max(0.0));
        let (value, bias) = (model.value.start, model.value.start + hidden.len() + stones - 1);
        let log_odds = weights[bias] + dot(hidden, &weights[value..]);
        forward(&weights[model.policy.clone()], hidden, stones, &mut self.vector[0]);

        hidden_slopes.fill(0.0);
        if let Some(target) = sample.value {
            let chance = sigmoid(log_odds).clamp(1e-6, 1.0 - 1e-6);
            losses.add(VALUE, -target * chance.ln() - (1.0 - target) * (1.0 - chance).ln());
            let slope = VALUE_SHARE * (chance - target);
            gradient[bias] += slope;
            add_scaled(&mut gradient[value..], hidden, slope);
            add_scaled(hidden_slopes, &weights[value..], slope);
        }
        self.logits.clear();
        self.logits.resize(sample.cells.len(), 0.0);
        if sample.has_policy {
            losses.add(POLICY, self.policy_loss(&self.all.cells[sample.cells.clone()]));
            let layer = model.policy.clone();
            backward(&weights[layer.clone()], &mut gradient[layer], &mut self.hidden, stones, &self.vector[1]);
        }
        let ([hidden, hidden_slopes], layer) = (&mut self.hidden, model.hidden.clone());
        each_block(hidden_slopes, hidden, |slope, unit| if unit > 0.0 { slope } else { 0.0 });
        self.pool[1].fill(0.0);
        backward(&weights[layer.clone()], &mut gradient[layer], &mut self.pool, stones, hidden_slopes);
        self.cells_backward(sample, gradient);
        log_odds
    }

    /// Each of the sample's cells' inputs.
    #[inline(always)]
    fn inputs(&self, sample: &Sample) -> impl Iterator<Item = &'a [Input]> + use<'a> {
        let mut rest = &self.all.inputs[sample.first_input..];
        self.all.cells[sample.cells.clone()]
            .iter()
            .map(move |cell| rest.split_off(..cell.inputs.into()).unwrap_or_default())
    }

    #[inline(always)]
    fn cells_forward(&mut self, sample: &Sample) {
        let (model, width, inputs) = (self.model, self.model.dimensions.width, self.inputs(sample));
        self.outputs.resize(sample.cells.len() * 2 * width, 0.0);
        self.pool[0].fill(0.0);
        for (outputs, inputs) in self.outputs.chunks_exact_mut(2 * width).zip(inputs) {
            for (view, sums) in outputs.chunks_exact_mut(width).enumerate() {
                each_block(sums, &self.weights[model.thresholds.start..], |_, threshold| -threshold);
                add_all(
                    sums,
                    inputs.iter().map(|&input| &model.embedding[(usize::from(input) ^ view) * width..]),
                    |weight| weight,
                );
            }
            each_block(outputs, &self.pool[0], |sum, _| clamp(sum, 0.0, MAX_OUTPUT));
            add_scaled(&mut self.pool[0], outputs, 1.0 / POOL_DIVISOR as f32);
        }
    }

    #[inline(always)]
    fn cells_backward(&mut self, sample: &Sample, gradient: &mut [f32]) {
        let (width, inputs) = (self.model.dimensions.width, self.inputs(sample));
        let [vector, slopes] = &mut self.vector;
        for ((outputs, inputs), &logit) in self.outputs.chunks_exact(2 * width).zip(inputs).zip(&self.logits) {
            each_block(slopes, &self.pool[1], |_, slope| slope / POOL_DIVISOR as f32);
            add_scaled(slopes, vector, logit);
            each_block(
                slopes,
                outputs,
                |slope, output| if (output > 0.0) & (output < MAX_OUTPUT) { slope } else { 0.0 },
            );
            for (view, slopes) in slopes.chunks_exact(width).enumerate() {
                add_scaled(&mut gradient[self.model.thresholds.start..], slopes, -1.0);
                for &input in inputs {
                    add_scaled(&mut gradient[(usize::from(input) ^ view) * width..], slopes, 1.0);
                }
            }
        }
    }

    /// The cross-entropy of the allowed cells' softmax. It leaves the slopes at the logits and the vector.
    #[inline(always)]
    fn policy_loss(&mut self, cells: &[SampleCell]) -> f32 {
        let ([vector, vector_slopes], mut top, mut loss) = (&mut self.vector, f32::MIN, 0.0);
        let outputs = self.outputs.chunks_exact(vector.len());
        for ((cell, outputs), logit) in cells.iter().zip(outputs.clone()).zip(&mut self.logits) {
            *logit = if cell.is_allowed { dot(outputs, vector) } else { f32::MIN };
            top = top.max(*logit);
            loss -= cell.target * *logit;
        }
        self.logits.iter_mut().for_each(|logit| *logit = if *logit > top - 14.0 { (*logit - top).exp() } else { 0.0 });
        let total: f32 = self.logits.iter().sum();
        vector_slopes.fill(0.0);
        for ((cell, outputs), slope) in cells.iter().zip(outputs).zip(&mut self.logits) {
            *slope = *slope / total - cell.target;
            add_scaled(vector_slopes, outputs, *slope);
        }
        loss + top + total.ln()
    }
}

#[inline(always)]
fn forward(layer: &[f32], inputs: &[f32], stones: usize, outputs: &mut [f32]) {
    let length = outputs.len();
    outputs.copy_from_slice(&layer[(inputs.len() + stones - 1) * length..][..length]);
    for (&input, weights) in inputs.iter().zip(layer.chunks_exact(length)) {
        add_scaled(outputs, weights, input);
    }
}

/// Adds to a layer's `gradient`, and to the slopes at its inputs.
#[inline(always)]
fn backward(layer: &[f32], gradient: &mut [f32], [inputs, earlier]: &mut [Vec<f32>; 2], stones: usize, slopes: &[f32]) {
    add_scaled(&mut gradient[(inputs.len() + stones - 1) * slopes.len()..], slopes, 1.0);
    for (index, (&input, earlier)) in inputs.iter().zip(earlier).enumerate() {
        add_scaled(&mut gradient[index * slopes.len()..], slopes, input);
        *earlier += dot(&layer[index * slopes.len()..], slopes);
    }
}
