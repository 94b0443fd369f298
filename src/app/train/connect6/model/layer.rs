//! A dense layer with a set of weights for each `LayerBucket` (kind of position).
//!
//! In training the weights are factorised: a bucket's effective set is a shared set plus its own, so that a rare bucket
//! benefits from the other buckets' samples. A set holds its weights, output by output, then its biases.

use std::ops::Range;

use crate::app::train::fit::floats::{add_scaled, transpose, vectorisation_barrier};
use crate::connect6::learning::layer_bucket::LAYER_BUCKETS;
use crate::simd::{Aligned, BLOCK};

pub struct Layer {
    /// The shared set's range of the dense parameters.
    pub shared: Range<usize>,
    /// The range of the layer buckets' own sets, which directly follows `shared`.
    pub own: Range<usize>,
    inputs: usize,
    outputs: usize,
    /// For each bucket, the shared set plus its own, output by output. The backward pass reads these.
    by_output: Aligned<f32>,
    /// The transpose of `by_output`, which is the file's order, for the forward pass.
    by_input: Aligned<f32>,
}

/// For each number of a set in the weights file's order (input by input, then the biases), its index in the trainer's
/// order (output by output).
pub fn by_input(inputs: usize, outputs: usize) -> impl Iterator<Item = usize> {
    let weights = (0..inputs).flat_map(move |input| (0..outputs).map(move |output| output * inputs + input));
    weights.chain(inputs * outputs..(inputs + 1) * outputs)
}

impl Layer {
    /// `allocate(n)` reserves the next `n` dense parameters, and returns their range.
    pub fn new(inputs: usize, outputs: usize, allocate: &mut impl FnMut(usize) -> Range<usize>) -> Layer {
        let length = (inputs + 1) * outputs;
        let (shared, own) = (allocate(length), allocate(LAYER_BUCKETS * length));
        let [by_output, by_input] = [(); 2].map(|()| Aligned::zeroed(own.len()));
        Layer { shared, own, inputs, outputs, by_output, by_input }
    }

    fn set(&self, set: usize) -> Range<usize> {
        set * self.shared.len()..(set + 1) * self.shared.len()
    }

    /// The range of each weight matrix, shared and own, with its number of columns.
    pub fn matrices(&self) -> impl Iterator<Item = (Range<usize>, usize)> {
        let starts = (0..=LAYER_BUCKETS).map(|set| self.shared.start + self.set(set).start);
        starts.filter(|_| self.outputs > 0).map(|start| (start..start + self.inputs * self.outputs, self.inputs))
    }

    /// The indices of the layer buckets' own parameters, in the file's order.
    pub fn stored(&self) -> impl Iterator<Item = usize> {
        let places = move |set| by_input(self.inputs, self.outputs).map(move |place| self.set(set).start + place);
        (0..LAYER_BUCKETS).flat_map(places).map(|place| self.own.start + place)
    }

    /// Copies the weights of the smaller layer `small` from its parameters `old` into this layer's part of
    /// `parameters`. `input_at` and `output_at` map the small layer's indices to this one's.
    pub fn inherit(
        &self,
        parameters: &mut [f32],
        (small, old): (&Layer, &[f32]),
        input_at: impl Fn(usize) -> usize,
        output_at: impl Fn(usize) -> usize,
    ) {
        let (biases, old_biases) = (self.inputs * self.outputs, small.inputs * small.outputs);
        for (output, place) in (0..small.outputs).map(|output| (output, output_at(output))) {
            let shared = &mut parameters[self.shared.clone()];
            shared[place * self.inputs..][..self.inputs].fill(0.0);
            shared[biases + place] = 0.0;
            for set in 0..LAYER_BUCKETS {
                let (new, old) =
                    (&mut parameters[self.own.clone()][self.set(set)], &old[small.own.clone()][small.set(set)]);
                new[biases + place] = old[old_biases + output];
                for input in 0..small.inputs {
                    new[place * self.inputs + input_at(input)] = old[output * small.inputs + input];
                }
            }
        }
    }

    /// Adds the shared set to each layer bucket's.
    pub fn merge(&self, parameters: &mut [f32]) {
        let (shared, own) = parameters[self.shared.start..self.own.end].split_at_mut(self.shared.len());
        (0..LAYER_BUCKETS).for_each(|set| add_scaled(&mut own[self.set(set)], shared, 1.0));
    }

    /// Adds the gradients of all layer buckets' sets to the shared set's.
    #[inline(always)]
    pub fn gather(&self, gradient: &mut [f32]) {
        let (shared, own) = gradient[self.shared.start..self.own.end].split_at_mut(self.shared.len());
        for set in 0..LAYER_BUCKETS {
            add_scaled(shared, &own[self.set(set)], 1.0);
        }
    }

    /// Rebuilds `by_output` and `by_input` from the parameters.
    pub fn prepare(&mut self, parameters: &[f32]) {
        self.by_output.copy_from_slice(&parameters[self.own.clone()]);
        for set in 0..LAYER_BUCKETS {
            let (range, count) = (self.set(set), self.inputs * self.outputs);
            let (sums, transposed) = (&mut self.by_output[range.clone()], &mut self.by_input[range]);
            add_scaled(sums, &parameters[self.shared.clone()], 1.0);
            transpose(&mut transposed[..count], &sums[..count], self.inputs);
            transposed[count..].copy_from_slice(&sums[count..]);
        }
    }

    #[inline(always)]
    pub fn forward(&self, inputs: &[f32], set: usize, outputs: &mut [f32]) {
        let (length, count) = (outputs.len(), inputs.len());
        let (weights, biases) = self.by_input[self.set(set)].split_at(count * length);
        for (block, outputs) in outputs.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            let part = |row: &[f32]| row.as_chunks::<BLOCK>().0[block];
            // Four independent accumulators hide the latency of addition.
            let mut sums = [part(biases), [0.0; BLOCK], [0.0; BLOCK], [0.0; BLOCK]];
            for (inputs, rows) in inputs.as_chunks::<4>().0.iter().zip(weights.chunks_exact(4 * length)) {
                for (index, sums) in sums.iter_mut().enumerate() {
                    let weights = part(&rows[index * length..]);
                    for lane in 0..BLOCK {
                        sums[lane] += weights[lane] * inputs[index];
                    }
                }
                vectorisation_barrier();
            }
            for lane in 0..BLOCK {
                outputs[lane] = (sums[0][lane] + sums[1][lane]) + (sums[2][lane] + sums[3][lane]);
            }
        }
    }

    /// Given `grads` at the outputs, adds the weights' gradient to `gradient` and the inputs' to `input_grads`.
    #[inline(always)]
    pub fn backward(
        &self,
        gradient: &mut [f32],
        (inputs, input_grads): (&[f32], &mut [f32]),
        set: usize,
        grads: &[f32],
    ) {
        let (weights, count) = (&self.by_output[self.set(set)], inputs.len());
        let gradient = &mut gradient[self.own.clone()][self.set(set)];
        add_scaled(&mut gradient[count * grads.len()..][..grads.len()], grads, 1.0);
        for (output, &grad) in grads.iter().enumerate().filter(|&(_, &grad)| grad != 0.0) {
            add_scaled(&mut gradient[output * count..][..count], inputs, grad);
            add_scaled(&mut input_grads[..count], &weights[output * count..][..count], grad);
        }
    }
}
