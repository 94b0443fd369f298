//! One sample's way through the network, and its slopes' way back.

use super::Model;
use crate::app::train::fit::floats::{add_all, add_scaled, clamp, dot, each_block};
use crate::app::train::fit::{Gradient, Parameters};
use crate::reversi::eval::census::TOTAL_ONE;
use crate::reversi::eval::dimensions::{Activation, Dimensions};
use crate::reversi::eval::file::Weight;
use crate::reversi::eval::inputs::Inputs;
use crate::reversi::eval::layout::VIEWS;
use crate::simd::{Aligned, prefetch};

pub struct Pass<'a> {
    model: &'a Model,
    parameters: &'a Parameters,
    /// The sums of the shared rows, and those of a view.
    whole_sums: [Aligned<i16>; 2],
    /// The shared rows' slopes.
    shared: Aligned<f32>,
    /// Each view's sums, clipped.
    views: [Aligned<f32>; VIEWS],
    /// What the head reads, and its slopes.
    inputs: [Aligned<f32>; 2],
    hidden: Aligned<f32>,
    scratch: Aligned<f32>,
}

impl<'a> Pass<'a> {
    pub fn new(model: &'a Model, parameters: &'a Parameters) -> Pass<'a> {
        let dimensions = model.dimensions;
        let sums = || Aligned::zeroed(dimensions.sums());
        let (inputs, hidden) =
            ([(); 2].map(|()| Aligned::zeroed(dimensions.inputs())), Aligned::zeroed(dimensions.hidden));
        let whole_sums = [(); 2].map(|()| Aligned::zeroed(dimensions.sums()));
        Pass {
            model,
            parameters,
            whole_sums,
            shared: sums(),
            views: [(); VIEWS].map(|()| sums()),
            inputs,
            hidden,
            scratch: sums(),
        }
    }

    /// Starts to fetch the rows of the next sample, and a later sample itself.
    #[inline(always)]
    pub fn prefetch(&self, next: &Inputs, later: &(Inputs, f32)) {
        for view in 0..VIEWS {
            for &row in next.view(view)[0] {
                self.parameters.row(row as usize).iter().step_by(64).for_each(prefetch);
            }
            later.0.view_starts(view).into_iter().for_each(prefetch);
        }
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
        let [shared, whole] = &mut self.whole_sums;
        shared.fill(0);
        add_all(shared, inputs.shared().iter().map(row), i16::from);
        let (channels, totals) = self.inputs[0].split_at_mut(width);
        channels.fill(0.0);
        for (view, sums) in self.views.iter_mut().enumerate() {
            whole.copy_from_slice(shared);
            for rows in inputs.view(view) {
                add_all(whole, rows.iter().map(row), i16::from);
            }
            let most = if activation == Activation::Product { model.units.max_factor() } else { f32::MAX };
            let quantum = model.units.row.recip();
            each_block(sums, whole, |_, sum| clamp(f32::from(sum) * quantum, 0.0, most));
            if activation == Activation::Product {
                let (left, right) = sums.split_at(width);
                each_block(&mut self.scratch, left, |_, left| left);
                each_block(&mut self.scratch, right, |left, right| left * right);
                add_scaled(channels, &self.scratch, model.units.product());
            } else {
                add_scaled(channels, sums, 1.0);
            }
        }
        for (input, &total) in totals.iter_mut().zip(inputs.totals().into_iter().flatten()) {
            *input = f32::from(total) / TOTAL_ONE as f32;
        }
        let from = |weight| &head[model.place(weight)..];
        let (values, biases) = (&self.inputs[0][..], from(Weight::HiddenBias(0)));
        for ((unit, weights), bias) in self.hidden.iter_mut().zip(head.chunks_exact(values.len())).zip(biases) {
            *unit = clamp(bias + dot(values, weights), 0.0, f32::MAX);
        }
        from(Weight::Bias)[0] + dot(values, from(Weight::Direct(0))) + dot(&self.hidden, from(Weight::FromHidden(0)))
    }

    /// Follows [`Pass::forward`] on the same inputs, where the loss has the slope `pull`.
    #[inline(always)]
    pub fn backward(&mut self, inputs: &Inputs, pull: f32, gradient: &mut Gradient) {
        let (model, head) = (self.model, self.head(inputs));
        let slopes = &mut gradient.dense[inputs.head * model.head_length()..];
        let [values, input_slopes] = &mut self.inputs;
        let place = |weight| model.place(weight);
        slopes[place(Weight::Bias)] += pull;
        add_scaled(&mut slopes[place(Weight::Direct(0))..], values, pull);
        add_scaled(&mut slopes[place(Weight::FromHidden(0))..], &self.hidden, pull);
        each_block(input_slopes, &head[place(Weight::Direct(0))..], |_, weight| weight * pull);
        for (unit, &activity) in self.hidden.iter().enumerate() {
            let slope = pull * head[place(Weight::FromHidden(unit))] * f32::from(u8::from(activity > 0.0));
            slopes[place(Weight::HiddenBias(unit))] += slope;
            add_scaled(&mut slopes[unit * values.len()..], values, slope);
            add_scaled(input_slopes, &head[unit * values.len()..], slope);
        }

        let Dimensions { width, activation, .. } = model.dimensions;
        self.shared.fill(0.0);
        for (view, sums) in self.views.iter().enumerate() {
            let mut most = f32::MAX;
            if activation == Activation::Product {
                for (slopes, partners) in self.scratch.chunks_mut(width).zip(sums.chunks(width).rev()) {
                    each_block(slopes, input_slopes, |_, slope| slope * model.units.product());
                    each_block(slopes, partners, |slope, partner| slope * partner);
                }
                most = model.units.max_factor();
            } else {
                each_block(&mut self.scratch, input_slopes, |_, slope| slope);
            }
            each_block(&mut self.scratch, sums, |slope, sum| if (sum > 0.0) & (sum < most) { slope } else { 0.0 });
            add_scaled(&mut self.shared, &self.scratch, 1.0);
            gradient.add_to_rows(&inputs.view(view), &self.scratch);
        }
        gradient.add_to_rows(&[inputs.shared()], &self.shared);
    }
}
