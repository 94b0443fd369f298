//! A dense layer of the model: its weights by output, then its two biases.

use std::ops::Range;

use crate::simd::{Aligned, BLOCK};
use crate::train::fit::floats::add_scaled;

pub struct Layer {
    pub range: Range<usize>,
    inputs: usize,
    outputs: usize,
    /// The parameters in the file's order, which suits the way forward.
    by_input: Aligned<f32>,
}

impl Layer {
    pub fn length(inputs: usize, outputs: usize) -> usize {
        (inputs + 2) * outputs
    }

    pub fn new(range: Range<usize>, inputs: usize) -> Layer {
        Layer { inputs, outputs: range.len() / (inputs + 2), by_input: Aligned::zeroed(range.len()), range }
    }

    /// The places of its parameters, in the file's order.
    pub fn stored(&self) -> impl Iterator<Item = usize> + use<> {
        let (Range { start, end }, inputs, outputs) = (self.range.clone(), self.inputs, self.outputs);
        let weights =
            (0..inputs).flat_map(move |input| (0..outputs).map(move |output| start + output * inputs + input));
        weights.chain(start + inputs * outputs..end)
    }

    pub fn prepare(&mut self, parameters: &[f32]) {
        self.stored().enumerate().for_each(|(index, place)| self.by_input[index] = parameters[place]);
    }

    #[inline(always)]
    pub fn forward(&self, inputs: &[f32], stones: usize, outputs: &mut [f32]) {
        let (length, count) = (outputs.len(), inputs.len());
        let (weights, biases) = self.by_input.split_at(count * length);
        for (block, outputs) in outputs.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            let part = |row: &[f32]| row.as_chunks::<BLOCK>().0[block];
            // Four sums, since each addition must wait for the one before it.
            let mut sums = [part(&biases[(stones - 1) * length..]), [0.0; BLOCK], [0.0; BLOCK], [0.0; BLOCK]];
            for (inputs, rows) in inputs.as_chunks::<4>().0.iter().zip(weights.chunks_exact(4 * length)) {
                for (index, sums) in sums.iter_mut().enumerate() {
                    let weights = part(&rows[index * length..]);
                    for lane in 0..BLOCK {
                        sums[lane] += weights[lane] * inputs[index];
                    }
                }
                std::hint::black_box(());
            }
            for lane in 0..BLOCK {
                outputs[lane] = (sums[0][lane] + sums[1][lane]) + (sums[2][lane] + sums[3][lane]);
            }
        }
    }

    /// Adds to the gradient, and to the slopes at the inputs.
    #[inline(always)]
    pub fn backward(
        &self,
        (parameters, gradient): (&[f32], &mut [f32]),
        (inputs, earlier): (&[f32], &mut [f32]),
        stones: usize,
        slopes: &[f32],
    ) {
        let (start, count) = (self.range.start, inputs.len());
        add_scaled(&mut gradient[start + (count + stones - 1) * slopes.len()..][..slopes.len()], slopes, 1.0);
        for (output, &slope) in slopes.iter().enumerate().filter(|&(_, &slope)| slope != 0.0) {
            add_scaled(&mut gradient[start + output * count..][..count], inputs, slope);
            add_scaled(&mut earlier[..count], &parameters[start + output * count..][..count], slope);
        }
    }
}
