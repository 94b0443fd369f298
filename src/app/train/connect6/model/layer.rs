//! A dense layer of the model, with its weights for each situation.
//!
//! While it learns, those are the sum of a shared set and the situation's own, so that a rare situation
//! starts from what the others have taught. A set is its weights by output, then its biases.

use std::ops::Range;

use crate::app::train::fit::floats::{add_scaled, keep_loop, transpose};
use crate::connect6::learning::situation::SITUATIONS;
use crate::simd::{Aligned, BLOCK};

pub struct Layer {
    pub shared: Range<usize>,
    /// The situations' own sets.
    pub own: Range<usize>,
    inputs: usize,
    outputs: usize,
    /// The sums; and the same in the file's order, which suits the way forward.
    by_output: Aligned<f32>,
    by_input: Aligned<f32>,
}

/// For each place in the file's order of a set, the place in the model's.
pub fn by_input(inputs: usize, outputs: usize) -> impl Iterator<Item = usize> {
    let weights = (0..inputs).flat_map(move |input| (0..outputs).map(move |output| output * inputs + input));
    weights.chain(inputs * outputs..(inputs + 1) * outputs)
}

impl Layer {
    /// `next` hands out a range of so many parameters.
    pub fn new(inputs: usize, outputs: usize, next: &mut impl FnMut(usize) -> Range<usize>) -> Layer {
        let length = (inputs + 1) * outputs;
        let (shared, own) = (next(length), next(SITUATIONS * length));
        let [by_output, by_input] = [(); 2].map(|()| Aligned::zeroed(own.len()));
        Layer { shared, own, inputs, outputs, by_output, by_input }
    }

    fn set(&self, set: usize) -> Range<usize> {
        set * self.shared.len()..(set + 1) * self.shared.len()
    }

    /// The range of each set's weights, the shared one's too, with the length of a row.
    pub fn matrices(&self) -> impl Iterator<Item = (Range<usize>, usize)> {
        let starts = (0..=SITUATIONS).map(|set| self.shared.start + self.set(set).start);
        starts.filter(|_| self.outputs > 0).map(|start| (start..start + self.inputs * self.outputs, self.inputs))
    }

    /// The places of the situations' own parameters, in the file's order.
    pub fn stored(&self) -> impl Iterator<Item = usize> {
        let places = move |set| by_input(self.inputs, self.outputs).map(move |place| self.set(set).start + place);
        (0..SITUATIONS).flat_map(places).map(|place| self.own.start + place)
    }

    /// Takes over the outputs of a smaller layer. The functions tell where its inputs and outputs are now.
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
            for set in 0..SITUATIONS {
                let (new, old) =
                    (&mut parameters[self.own.clone()][self.set(set)], &old[small.own.clone()][small.set(set)]);
                new[biases + place] = old[old_biases + output];
                for input in 0..small.inputs {
                    new[place * self.inputs + input_at(input)] = old[output * small.inputs + input];
                }
            }
        }
    }

    /// Adds the shared set to each situation's.
    pub fn merge(&self, parameters: &mut [f32]) {
        let (shared, own) = parameters[self.shared.start..self.own.end].split_at_mut(self.shared.len());
        (0..SITUATIONS).for_each(|set| add_scaled(&mut own[self.set(set)], shared, 1.0));
    }

    /// Gives the shared set the slopes of all situations.
    #[inline(always)]
    pub fn gather(&self, gradient: &mut [f32]) {
        let (shared, own) = gradient[self.shared.start..self.own.end].split_at_mut(self.shared.len());
        for set in 0..SITUATIONS {
            add_scaled(shared, &own[self.set(set)], 1.0);
        }
    }

    pub fn prepare(&mut self, parameters: &[f32]) {
        self.by_output.copy_from_slice(&parameters[self.own.clone()]);
        for set in 0..SITUATIONS {
            let (range, count) = (self.set(set), self.inputs * self.outputs);
            let (sums, turned) = (&mut self.by_output[range.clone()], &mut self.by_input[range]);
            add_scaled(sums, &parameters[self.shared.clone()], 1.0);
            transpose(&mut turned[..count], &sums[..count], self.inputs);
            turned[count..].copy_from_slice(&sums[count..]);
        }
    }

    #[inline(always)]
    pub fn forward(&self, inputs: &[f32], set: usize, outputs: &mut [f32]) {
        let (length, count) = (outputs.len(), inputs.len());
        let (weights, biases) = self.by_input[self.set(set)].split_at(count * length);
        for (block, outputs) in outputs.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            let part = |row: &[f32]| row.as_chunks::<BLOCK>().0[block];
            // Four sums, since each addition must wait for the one before it.
            let mut sums = [part(biases), [0.0; BLOCK], [0.0; BLOCK], [0.0; BLOCK]];
            for (inputs, rows) in inputs.as_chunks::<4>().0.iter().zip(weights.chunks_exact(4 * length)) {
                for (index, sums) in sums.iter_mut().enumerate() {
                    let weights = part(&rows[index * length..]);
                    for lane in 0..BLOCK {
                        sums[lane] += weights[lane] * inputs[index];
                    }
                }
                keep_loop();
            }
            for lane in 0..BLOCK {
                outputs[lane] = (sums[0][lane] + sums[1][lane]) + (sums[2][lane] + sums[3][lane]);
            }
        }
    }

    /// Adds to the gradient, and to the slopes at the inputs.
    #[inline(always)]
    pub fn backward(&self, gradient: &mut [f32], (inputs, earlier): (&[f32], &mut [f32]), set: usize, slopes: &[f32]) {
        let (weights, count) = (&self.by_output[self.set(set)], inputs.len());
        let gradient = &mut gradient[self.own.clone()][self.set(set)];
        add_scaled(&mut gradient[count * slopes.len()..][..slopes.len()], slopes, 1.0);
        for (output, &slope) in slopes.iter().enumerate().filter(|&(_, &slope)| slope != 0.0) {
            add_scaled(&mut gradient[output * count..][..count], inputs, slope);
            add_scaled(&mut earlier[..count], &weights[output * count..][..count], slope);
        }
    }
}
