//! The update rule of Adam with decoupled weight decay (AdamW), for one weight.

use super::floats::clamp;

/// The learning rate rises linearly over this many steps, while the second moments settle.
pub const WARM_UP_STEPS: f32 = 50.0;
/// The decay rate of the first moment, the moving average of the gradient.
const BETA1: f32 = 0.9;
/// The decay rate of the second moment, the moving average of the squared gradient.
pub const BETA2: f32 = 0.997;
/// Added to the moments at each step, so that those of unused weights never decay into subnormal floats, which are
/// slow.
pub const TINY: f32 = 1e-20;

/// The optimiser's settings for one group of weights.
#[derive(Clone, Copy)]
pub struct AdamSettings {
    /// Adam normalises the gradient, so this is about the size of one update.
    pub learning_rate: f32,
    /// Added to the root of the second moment, so gradients smaller than this give smaller updates.
    pub epsilon: f32,
    /// A dense weight loses `learning_rate * weight_decay` of itself at each step. For an embedding row this is the
    /// strength of an L2 penalty that counts once per epoch, so a rarely used row stays near zero unless its few
    /// samples agree.
    pub weight_decay: f32,
    /// The least and the greatest value of a weight.
    pub bounds: (f32, f32),
    /// If set, the group is a matrix with this many columns, and is optimised by SOAP.
    pub soap_columns: Option<usize>,
}

impl AdamSettings {
    /// The new value of a dense weight: `update` and the weight decay are scaled by the learning rate and subtracted,
    /// and the result is clamped to `bounds`.
    #[inline(always)]
    pub fn updated(self, weight: f32, update: f32) -> f32 {
        clamp(weight - self.learning_rate * (update + self.weight_decay * weight), self.bounds.0, self.bounds.1)
    }
}

/// Advances the bias correction `1 - BETA2^steps` by one step.
pub fn next_bias_correction(bias_correction: f32) -> f32 {
    BETA2 * bias_correction + (1.0 - BETA2)
}

/// Updates the two moments with `grad`, and returns Adam's update for a learning rate of 1.
#[inline(always)]
pub fn adam(grad: f32, (first_moment, second_moment): (&mut f32, &mut f32), bias_correction: f32, epsilon: f32) -> f32 {
    *first_moment = BETA1 * *first_moment + (1.0 - BETA1) * grad + TINY;
    *second_moment = BETA2 * *second_moment + (1.0 - BETA2) * grad * grad + TINY;
    *first_moment / ((*second_moment / bias_correction).sqrt() + epsilon)
}
