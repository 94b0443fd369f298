//! The forward and backward passes of the Reversi network, for one sample.

use super::Model;
use crate::app::train::fit::floats::{add_all, add_scaled, clamp, dot, each_block};
use crate::app::train::fit::{Gradient, Parameters};
use crate::reversi::eval::count_features::TOTAL_ONE;
use crate::reversi::eval::dimensions::{Activation, Dimensions};
use crate::reversi::eval::file::HeadWeight;
use crate::reversi::eval::inputs::Inputs;
use crate::reversi::eval::layout::{CORNERS, VIEWS};
use crate::reversi::eval::network::POOL_SHIFT;
use crate::simd::{Aligned, prefetch};

/// The weight of one view in a channel.
const VIEW_SHARE: f32 = 1.0 / (1 << POOL_SHIFT) as f32;

/// Buffers for the activations that the forward pass leaves for the backward pass.
pub struct Backprop<'a> {
    model: &'a Model,
    parameters: &'a Parameters,
    /// Three accumulators of quantised embedding rows: for the rows that all views share, for those plus the current
    /// corner's, and for those plus the current view's own.
    integer_sums: [Aligned<i16>; 3],
    /// The gradients of the rows that all views share, and of those that the current corner's two views share.
    shared_grads: [Aligned<f32>; 2],
    /// Each view's accumulator as floats, after the ReLU or clipped ReLU.
    views: [Aligned<f32>; VIEWS],
    /// The head's inputs, and the gradient with respect to them.
    inputs: [Aligned<f32>; 2],
    /// The hidden layer's activations.
    hidden: Aligned<f32>,
    scratch: Aligned<f32>,
}

impl<'a> Backprop<'a> {
    pub fn new(model: &'a Model, parameters: &'a Parameters) -> Backprop<'a> {
        let dimensions = model.dimensions;
        let sums = || Aligned::zeroed(dimensions.sums());
        let (inputs, hidden) =
            ([(); 2].map(|()| Aligned::zeroed(dimensions.inputs())), Aligned::zeroed(dimensions.hidden));
        let integer_sums = [(); 3].map(|()| Aligned::zeroed(dimensions.sums()));
        Backprop {
            model,
            parameters,
            integer_sums,
            shared_grads: [(); 2].map(|()| sums()),
            views: [(); VIEWS].map(|()| sums()),
            inputs,
            hidden,
            scratch: sums(),
        }
    }

    /// Prefetches the embedding rows of the `next` sample, and the inputs of a `later` one.
    #[inline(always)]
    pub fn prefetch(&self, next: &Inputs, later: &(Inputs, f32)) {
        for view in 0..VIEWS {
            for &row in next.view(view)[0] {
                self.parameters.row(row as usize).iter().step_by(64).for_each(prefetch);
            }
            later.0.view(view).into_iter().flat_map(<[u32]>::first).for_each(prefetch);
        }
        (0..CORNERS).for_each(|corner| prefetch(&later.0.corner(corner)[0][0]));
        prefetch(&later.0.head);
        prefetch(&later.1);
    }

    #[inline(always)]
    fn head(&self, inputs: &Inputs) -> &'a [f32] {
        &self.parameters.dense[inputs.head * self.model.head_length()..]
    }

    #[inline(always)]
    pub fn forward(&mut self, inputs: &Inputs) -> f32 {
        let (model, head, parameters) = (self.model, self.head(inputs), self.parameters);
        let Dimensions { width, activation, .. } = model.dimensions;
        let row = |&row: &u32| parameters.row(row as usize);
        // Embedding: sum each view's rows, apply the activation, and add the views together.
        let [shared, corner_sums, view_sums] = &mut self.integer_sums;
        shared.fill(0);
        add_all(shared, inputs.shared().iter().map(row), i16::from);
        let (channels, totals) = self.inputs[0].split_at_mut(width);
        channels.fill(0.0);
        for (view, sums) in self.views.iter_mut().enumerate() {
            if view % 2 == 0 {
                corner_sums.copy_from_slice(shared);
                for rows in inputs.corner(view / 2) {
                    add_all(corner_sums, rows.iter().map(row), i16::from);
                }
            }
            view_sums.copy_from_slice(corner_sums);
            for rows in inputs.view(view) {
                add_all(view_sums, rows.iter().map(row), i16::from);
            }
            let ceiling = if activation == Activation::Product { model.scales.max_factor() } else { f32::MAX };
            let inverse_scale = model.scales.row.recip();
            each_block(sums, view_sums, |_, sum| clamp(f32::from(sum) * inverse_scale, 0.0, ceiling));
            if activation == Activation::Product {
                let (left, right) = sums.split_at(width);
                each_block(&mut self.scratch, left, |_, left| left);
                each_block(&mut self.scratch, right, |left, right| left * right);
                add_scaled(channels, &self.scratch, model.scales.product() * VIEW_SHARE);
            } else {
                add_scaled(channels, sums, VIEW_SHARE);
            }
        }
        for (input, &total) in totals.iter_mut().zip(inputs.totals().as_flattened()) {
            *input = f32::from(total) / TOTAL_ONE as f32;
        }
        // Head: one ReLU hidden layer, and a skip connection from the inputs to the output.
        let from = |weight| &head[model.place(weight)..];
        let (values, biases) = (&self.inputs[0][..], from(HeadWeight::HiddenBias(0)));
        for ((unit, weights), bias) in self.hidden.iter_mut().zip(head.chunks_exact(values.len())).zip(biases) {
            *unit = clamp(bias + dot(values, weights), 0.0, f32::MAX);
        }
        from(HeadWeight::Bias)[0]
            + dot(values, from(HeadWeight::Direct(0)))
            + dot(&self.hidden, from(HeadWeight::FromHidden(0)))
    }

    /// Adds this sample's gradient to `gradient`. It must follow [`Backprop::forward`] on the same inputs.
    /// `output_grad` is the derivative of the loss with respect to the output.
    #[inline(always)]
    pub fn backward(&mut self, inputs: &Inputs, output_grad: f32, gradient: &mut Gradient) {
        let (model, head) = (self.model, self.head(inputs));
        let grads = &mut gradient.dense[inputs.head * model.head_length()..];
        // Back through the head.
        let [values, input_grads] = &mut self.inputs;
        let place = |weight| model.place(weight);
        grads[place(HeadWeight::Bias)] += output_grad;
        add_scaled(&mut grads[place(HeadWeight::Direct(0))..], values, output_grad);
        add_scaled(&mut grads[place(HeadWeight::FromHidden(0))..], &self.hidden, output_grad);
        each_block(input_grads, &head[place(HeadWeight::Direct(0))..], |_, weight| weight * output_grad);
        for (unit, &unit_output) in self.hidden.iter().enumerate() {
            let grad = output_grad * head[place(HeadWeight::FromHidden(unit))] * f32::from(u8::from(unit_output > 0.0));
            grads[place(HeadWeight::HiddenBias(unit))] += grad;
            add_scaled(&mut grads[unit * values.len()..], values, grad);
            add_scaled(input_grads, &head[unit * values.len()..], grad);
        }

        let Dimensions { width, activation, .. } = model.dimensions;
        // Back through each view's activation, to its embedding rows.
        let [shared_grads, corner_grads] = &mut self.shared_grads;
        shared_grads.fill(0.0);
        for (view, sums) in self.views.iter().enumerate() {
            let mut ceiling = f32::MAX;
            if activation == Activation::Product {
                for (grads, other_factors) in self.scratch.chunks_mut(width).zip(sums.chunks(width).rev()) {
                    each_block(grads, input_grads, |_, grad| grad * (model.scales.product() * VIEW_SHARE));
                    each_block(grads, other_factors, |grad, other_factor| grad * other_factor);
                }
                ceiling = model.scales.max_factor();
            } else {
                each_block(&mut self.scratch, input_grads, |_, grad| grad * VIEW_SHARE);
            }
            each_block(&mut self.scratch, sums, |grad, sum| if (sum > 0.0) & (sum < ceiling) { grad } else { 0.0 });
            gradient.add_to_rows(&inputs.view(view), &self.scratch);
            if view % 2 == 0 {
                corner_grads.copy_from_slice(&self.scratch);
            } else {
                add_scaled(corner_grads, &self.scratch, 1.0);
                add_scaled(shared_grads, corner_grads, 1.0);
                gradient.add_to_rows(&inputs.corner(view / 2), corner_grads);
            }
        }
        gradient.add_to_rows(&[inputs.shared()], shared_grads);
    }
}
