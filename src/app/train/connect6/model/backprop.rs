//! The forward and backward passes of the Connect6 network, for one sample.

use std::ops::Range;

use super::Model;
use crate::app::train::connect6::samples::{Sample, SampleCell, SampleLineCell, Samples, sigmoid};
use crate::app::train::fit::LossTotals;
use crate::app::train::fit::floats::{add_products, add_scaled, clamp, dot, each_block};
use crate::connect6::learning::inputs::Row;
use crate::connect6::learning::weights::{CELL_MAX, CELL_ONE, INPUT_ONE, LINE_MAX, LINE_POOL_DIVISOR, POOL_DIVISOR};
use crate::simd::{Aligned, MAX_WIDTH};

/// The indices of the two heads' losses in [`LossTotals`].
pub const VALUE: usize = 0;
pub const POLICY: usize = 1;

/// The ceilings of the clipped ReLUs: `MAX_OUTPUT` for a cell's channels, and `MAX_UNIT` for the line layer's units.
const MAX_OUTPUT: f32 = CELL_MAX as f32 / CELL_ONE as f32;
const MAX_UNIT: f32 = LINE_MAX as f32 / INPUT_ONE as f32;
/// The factor on the line layer's inputs. It mimics the engine, which passes integers of scale `CELL_ONE` unchanged to
/// a layer that expects the scale `INPUT_ONE`.
const LINE_INPUT: f32 = CELL_ONE as f32 / INPUT_ONE as f32;
/// A cell whose logit is this far below the greatest gets probability 0, which saves an `exp`.
const LOGIT_CUTOFF: f32 = 12.0;
/// The weight of the value loss relative to the policy loss, whose gradients are much larger.
const VALUE_LOSS_WEIGHT: f32 = 4.0;

/// Buffers for one sample's activations. A field of two buffers holds the activations, then the gradient with respect
/// to them.
///
/// `CHANNELS` (of a cell) and `LINE` (units of the line layer) fix those widths at compile time, which doubles the
/// speed. If `CHANNELS` is 0, the model's widths are read at run time.
pub struct Backprop<'a, const CHANNELS: usize, const LINE: usize> {
    model: &'a Model,
    weights: &'a [f32],
    all: &'a Samples,
    /// The channels of each of the sample's cells, end to end.
    outputs: [Aligned<f32>; 2],
    /// The inputs of each of the sample's lines, end to end.
    line_inputs: Aligned<f32>,
    /// The activations of each of the sample's lines, end to end.
    line_units: Aligned<f32>,
    /// The cells' policy logits, which `policy_loss` replaces by the gradient with respect to them.
    logits: Vec<f32>,
    /// The input of the first hidden layer. It holds the cells' channels summed over all cells, then each side's line
    /// units summed over its lines, then each side's maximum of each line unit.
    pool: [Aligned<f32>; 2],
    /// The first hidden layer's activations.
    first: Aligned<f32>,
    /// The second hidden layer's pre-activations, which the backward pass replaces by their gradient.
    second: Aligned<f32>,
    /// The output of the residual block, `first + relu(second)`, which both heads read.
    hidden: [Aligned<f32>; 2],
    /// The policy layer's output. A cell's logit is the dot product of this vector with the cell's channels and with
    /// the units of the lines through the cell, the latter weighted by `Model::keys`.
    vector: [Aligned<f32>; 2],
}

/// Room for the channels of a cell or the units of a line, which the compiler may keep in registers.
type Scratch = [f32; MAX_WIDTH / 2];

#[inline(always)]
fn row(list: &[f32], index: usize, length: usize) -> &[f32] {
    &list[index * length..][..length]
}

#[inline(always)]
fn row_mut(list: &mut [f32], index: usize, length: usize) -> &mut [f32] {
    &mut list[index * length..][..length]
}

impl<'a, const CHANNELS: usize, const LINE: usize> Backprop<'a, CHANNELS, LINE> {
    pub fn new(model: &'a Model, weights: &'a [f32], all: &'a Samples) -> Self {
        let (channels, line) = (model.channels(), model.dimensions.line);
        let [cells, lines] = all.max_counts;
        let [outputs, pool, hidden, vector] =
            [cells * channels, model.dimensions.pools(), model.dimensions.hidden, channels + line]
                .map(|length| [(); 2].map(|()| Aligned::zeroed(length)));
        let [line_inputs, line_units] = [channels, line].map(|length| Aligned::zeroed(lines * length));
        let ([first, second], logits) = ([(); 2].map(|()| Aligned::zeroed(model.dimensions.hidden)), Vec::new());
        Backprop { model, weights, all, outputs, line_inputs, line_units, logits, pool, first, second, hidden, vector }
    }

    /// The number of channels of a cell, and the number of units of a line.
    #[inline(always)]
    fn widths(&self) -> (usize, usize) {
        if CHANNELS == 0 { (self.model.channels(), self.model.dimensions.line) } else { (CHANNELS, LINE) }
    }

    #[inline(always)]
    pub fn run_all(mut self, samples: Range<usize>, gradient: &mut [f32]) -> LossTotals {
        let mut losses = LossTotals::default();
        for sample in &self.all.samples[samples] {
            self.run(sample, gradient, &mut losses);
        }
        losses
    }

    /// Runs both passes for one sample, adds to `gradient` and `losses`, and returns the predicted log-odds of winning.
    #[inline(always)]
    pub fn run(&mut self, sample: &Sample, gradient: &mut [f32], losses: &mut LossTotals) -> f32 {
        let (model, weights, (channels, line)) = (self.model, self.weights, self.widths());
        let bucket = sample.bucket.index();
        // Forward pass through the trunk.
        self.cells_forward(sample);
        self.lines_forward(sample);
        let [hidden, hidden_grads] = &mut self.hidden;
        model.hidden.forward(&self.pool[0][..channels + 4 * line], bucket, &mut self.first);
        self.first.iter_mut().for_each(|unit| *unit = unit.max(0.0));
        model.second.forward(&self.first, bucket, &mut self.second);
        hidden.copy_from_slice(&self.first);
        each_block(hidden, &self.second, |unit, sum| if sum > 0.0 { unit + sum } else { unit });
        let (value, bias) = (model.value.start, model.value.start + hidden.len());
        let log_odds = weights[bias] + dot(hidden, &weights[value..]);

        // Value head: binary cross-entropy, and its gradient.
        hidden_grads.fill(0.0);
        if let Some(target) = sample.value {
            let probability = sigmoid(log_odds / f32::from(model.target_options.temperature)).clamp(1e-6, 1.0 - 1e-6);
            // Only samples with a policy target count in the reported loss. That leaves out the positions after
            // unplayed turns, so that the loss does not depend on `--others`.
            if sample.has_policy {
                losses.add(VALUE, -target * probability.ln() - (1.0 - target) * (1.0 - probability).ln());
            }
            let grad = VALUE_LOSS_WEIGHT * (probability - target);
            gradient[bias] += grad;
            add_scaled(&mut gradient[value..], hidden, grad);
            add_scaled(hidden_grads, &weights[value..], grad);
        }
        // Policy head: softmax cross-entropy, and its gradient.
        self.logits.clear();
        self.logits.resize(sample.cells.len(), 0.0);
        if sample.has_policy {
            model.policy.forward(hidden, bucket, &mut self.vector[0][..channels + line]);
            losses.add(POLICY, self.policy_loss(sample));
            let [hidden, hidden_grads] = &mut self.hidden;
            model.policy.backward(gradient, (hidden, hidden_grads), bucket, &self.vector[1]);
        }
        let ([_, hidden_grads], [pool, pool_grads]) = (&mut self.hidden, &mut self.pool);
        // Backward pass through the trunk. The second layer's ReLU is given the derivative 1 at 0, so that the layer
        // can learn when it starts all zero, as it does in weights migrated from an older version.
        each_block(&mut self.second, hidden_grads, |sum, grad| if sum >= 0.0 { grad } else { 0.0 });
        model.second.backward(gradient, (&self.first, hidden_grads), bucket, &self.second);
        each_block(hidden_grads, &self.first, |grad, unit| if unit > 0.0 { grad } else { 0.0 });
        pool_grads.fill(0.0);
        model.hidden.backward(gradient, (&pool[..channels + 4 * line], pool_grads), bucket, hidden_grads);
        self.lines_backward(sample, gradient);
        self.cells_backward(sample, gradient);
        log_odds
    }

    /// For each of the sample's cells, the indices of the embedding rows that it selects.
    #[inline(always)]
    fn rows(&self, sample: &Sample) -> impl Iterator<Item = &'a [Row]> + use<'a, CHANNELS, LINE> {
        let mut rest = &self.all.rows[sample.first_row..];
        self.all.cells[sample.cells.clone()]
            .iter()
            .map(move |cell| rest.split_off(..cell.rows.into()).unwrap_or_default())
    }

    /// The index and the cells of each of the sample's lines; none if the model has no line layer.
    #[inline(always)]
    fn lines(&self, sample: &Sample) -> impl Iterator<Item = (usize, &'a [SampleLineCell])> + use<'a, CHANNELS, LINE> {
        let (all, lines) = (self.all, if self.widths().1 == 0 { 0..0 } else { sample.lines.clone() });
        all.lines[lines].iter().map(|(members, _)| &all.members[members.clone()]).enumerate()
    }

    /// The bucket whose line-layer weights apply to the sample's line number `line`.
    #[inline(always)]
    fn set_of(&self, sample: &Sample, line: usize) -> usize {
        sample.bucket.for_line(self.all.lines[sample.lines.start + line].1)
    }

    #[inline(always)]
    fn cells_forward(&mut self, sample: &Sample) {
        let (model, (channels, _), rows) = (self.model, self.widths(), self.rows(sample));
        let (embedding, thresholds) = (&model.embedding[..], &self.weights[model.thresholds.start..][..channels]);
        let [mut pool, mut sums]: [Scratch; 2] = [[0.0; MAX_WIDTH / 2]; 2];
        let (pool, sums) = (&mut pool[..channels], &mut sums[..channels]);
        for (outputs, rows) in self.outputs[0].chunks_exact_mut(channels).zip(rows) {
            each_block(sums, thresholds, |_, threshold| -threshold);
            for &index in rows {
                add_scaled(sums, row(embedding, index.into(), channels), 1.0);
            }
            each_block(sums, thresholds, |sum, _| clamp(sum, 0.0, MAX_OUTPUT));
            each_block(outputs, sums, |_, output| output);
            add_scaled(pool, sums, 1.0);
        }
        self.pool[0].fill(0.0);
        add_scaled(&mut self.pool[0], pool, 1.0 / POOL_DIVISOR as f32);
    }

    #[inline(always)]
    fn lines_forward(&mut self, sample: &Sample) {
        let (model, (channels, width)) = (self.model, self.widths());
        let (gates, mut sums): (_, Scratch) = (&self.weights[model.gates.clone()], [0.0; MAX_WIDTH / 2]);
        for (line, members) in self.lines(sample) {
            let (sums, owner, outputs) =
                (&mut sums[..channels], usize::from(members[0].family % 2), &self.outputs[0][..]);
            let set = self.set_of(sample, line);
            sums.fill(0.0);
            for member in members {
                add_products(
                    sums,
                    row(outputs, member.cell.into(), channels),
                    row(gates, member.family.into(), channels),
                    1.0,
                );
            }
            let (inputs, units) =
                (row_mut(&mut self.line_inputs, line, channels), row_mut(&mut self.line_units, line, width));
            each_block(inputs, sums, |_, sum| sum * LINE_INPUT);
            model.lines[owner].forward(inputs, set, units);
            each_block(units, &self.pool[0], |sum, _| clamp(sum, 0.0, MAX_UNIT));
            add_scaled(row_mut(&mut self.pool[0][channels..], owner, width), units, 1.0 / LINE_POOL_DIVISOR as f32);
            let greatest = row_mut(&mut self.pool[0][channels..], 2 + owner, width);
            each_block(greatest, units, |greatest, unit| if unit > greatest { unit } else { greatest });
        }
    }

    /// The cross-entropy of the softmax over the cells with `is_allowed`. It leaves the gradient with respect to the
    /// logits in `logits`, and with respect to the policy layer's output in `vector[1]`.
    #[inline(always)]
    fn policy_loss(&mut self, sample: &Sample) -> f32 {
        let ((channels, width), keys) = (self.widths(), &self.weights[self.model.keys.clone()]);
        let (lines, [vector, vector_grads]) = ([self.lines(sample), self.lines(sample)], &mut self.vector);
        let ([forward, backward], mut sums): (_, Scratch) = (lines, [0.0; MAX_WIDTH / 2]);
        for (line, members) in forward {
            sums[..width].fill(0.0);
            add_products(&mut sums[..width], row(&self.line_units, line, width), &vector[channels..][..width], 1.0);
            for member in members {
                self.logits[usize::from(member.cell)] += dot(&sums[..width], row(keys, member.family.into(), width));
            }
        }
        let (cells, outputs): (&[SampleCell], _) =
            (&self.all.cells[sample.cells.clone()], self.outputs[0].chunks_exact(channels));
        let (mut top, mut loss) = (f32::MIN, 0.0);
        for ((cell, outputs), logit) in cells.iter().zip(outputs.clone()).zip(&mut self.logits) {
            *logit = if cell.is_allowed { *logit + dot(outputs, &vector[..channels]) } else { f32::MIN };
            top = if *logit > top { *logit } else { top };
            loss -= cell.target * *logit;
        }
        self.logits
            .iter_mut()
            .for_each(|logit| *logit = if *logit > top - LOGIT_CUTOFF { (*logit - top).exp() } else { 0.0 });
        let total: f32 = self.logits.iter().sum();
        vector_grads.fill(0.0);
        for ((cell, outputs), grad) in cells.iter().zip(outputs).zip(&mut self.logits) {
            *grad = *grad / total - cell.target;
            add_scaled(&mut vector_grads[..channels], outputs, *grad);
        }
        for (line, members) in backward {
            for member in members {
                let (keys, grad) = (row(keys, member.family.into(), width), self.logits[usize::from(member.cell)]);
                add_products(&mut vector_grads[channels..][..width], row(&self.line_units, line, width), keys, grad);
            }
        }
        loss + top + total.ln()
    }

    /// The backward pass of the line layer, for each board line of the sample. It adds the weights' gradient to
    /// `gradient`, and the gradient with respect to the cells' channels to `outputs[1]`.
    #[inline(always)]
    fn lines_backward(&mut self, sample: &Sample, gradient: &mut [f32]) {
        let (model, weights, (channels, width)) = (self.model, self.weights, self.widths());
        let [mut grads, mut input_grads]: [Scratch; 2] = [[0.0; MAX_WIDTH / 2]; 2];
        let (grads, input_grads) = (&mut grads[..width], &mut input_grads[..channels]);
        for (line, members) in self.lines(sample) {
            let (units, owner) = (row(&self.line_units, line, width), usize::from(members[0].family % 2));
            let (pools, pool_grads) = (&self.pool[0][channels..], &self.pool[1][channels..]);
            grads.copy_from_slice(units);
            each_block(grads, row(pools, 2 + owner, width), |unit, greatest| if unit < greatest { 0.0 } else { 1.0 });
            each_block(grads, row(pool_grads, 2 + owner, width), |share, grad| share * grad);
            add_scaled(grads, row(pool_grads, owner, width), 1.0 / LINE_POOL_DIVISOR as f32);
            for member in members.iter().filter(|_| sample.has_policy) {
                let (keys, vector) =
                    (model.keys.start + usize::from(member.family) * width, &self.vector[0][channels..][..width]);
                let grad = self.logits[usize::from(member.cell)];
                add_products(grads, &weights[keys..][..width], vector, grad);
                add_products(&mut gradient[keys..][..width], units, vector, grad);
            }
            each_block(grads, units, |grad, unit| if (unit > 0.0) & (unit < MAX_UNIT) { grad } else { 0.0 });
            input_grads.fill(0.0);
            let inputs = row(&self.line_inputs, line, channels);
            model.lines[owner].backward(gradient, (inputs, input_grads), self.set_of(sample, line), grads);
            let [outputs, cell_grads] = &mut self.outputs;
            for member in members {
                let (cell, gates) =
                    (usize::from(member.cell), model.gates.start + usize::from(member.family) * channels);
                add_products(&mut gradient[gates..][..channels], input_grads, row(outputs, cell, channels), LINE_INPUT);
                add_products(
                    row_mut(cell_grads, cell, channels),
                    input_grads,
                    &weights[gates..][..channels],
                    LINE_INPUT,
                );
            }
        }
    }

    /// The backward pass through the cells. It reads the gradient that `lines_backward` left in `outputs[1]`, and
    /// clears that buffer for the next sample.
    #[inline(always)]
    fn cells_backward(&mut self, sample: &Sample, gradient: &mut [f32]) {
        let ((channels, _), rows, [outputs, from_lines]) = (self.widths(), self.rows(sample), &mut self.outputs);
        let (pooled, vector) = (&self.pool[1][..channels], &self.vector[0][..channels]);
        let [mut grads, mut total]: [Scratch; 2] = [[0.0; MAX_WIDTH / 2]; 2];
        let (grads, total) = (&mut grads[..channels], &mut total[..channels]);
        let cells = outputs.chunks_exact(channels).zip(from_lines.chunks_exact_mut(channels));
        for (((outputs, from_lines), &logit), rows) in cells.zip(&self.logits).zip(rows) {
            each_block(grads, from_lines, |_, grad| grad);
            each_block(from_lines, outputs, |_, _| 0.0);
            add_scaled(grads, pooled, 1.0 / POOL_DIVISOR as f32);
            add_scaled(grads, vector, logit);
            each_block(grads, outputs, |grad, output| if (output > 0.0) & (output < MAX_OUTPUT) { grad } else { 0.0 });
            add_scaled(total, grads, 1.0);
            for &index in rows {
                add_scaled(row_mut(gradient, index.into(), channels), grads, 1.0);
            }
        }
        add_scaled(&mut gradient[self.model.thresholds.clone()], total, -1.0);
    }
}
