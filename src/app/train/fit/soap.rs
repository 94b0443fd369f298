//! SOAP (Vyas and others, 2024): Adam in the eigenbasis of the covariances of a weight matrix's gradients.
//!
//! A layer's inputs are strongly correlated, so plain Adam spends its steps on the few directions that they share.

use super::adam::{AdamSettings, TINY, WARM_UP_STEPS, adam, next_bias_correction};
use super::floats::{add_all, each_block};
use super::matrix::Matrix;

/// The decay of a covariance at each of its updates.
const COVARIANCE_DECAY: f32 = 0.97;
/// The steps between updates of the covariances.
const COVARIANCE_PERIOD: u32 = 2;
/// The steps between updates of the eigenbases. In the first `BASIS_PERIOD` steps, the covariances and the eigenbases
/// are updated at every step.
const BASIS_PERIOD: u32 = 12;
/// This fraction of a covariance's trace is added to its diagonal, so that no eigenvalue is zero.
const DAMPING: f32 = 1e-6;

/// The covariance between the rows of the gradient matrix, or between its columns, with its approximate eigenvectors.
struct Eigenbasis {
    covariance: Matrix,
    /// The eigenvectors, as rows.
    by_row: Matrix,
    /// The transpose of `by_row`.
    by_column: Matrix,
}

impl Eigenbasis {
    fn new(size: usize) -> Eigenbasis {
        let identity = Matrix::identity(size);
        Eigenbasis { covariance: Matrix::zeroed(size, size), by_row: identity.clone(), by_column: identity }
    }

    #[inline(always)]
    fn update_covariance(&mut self, products: &Matrix) {
        each_block(&mut self.covariance.values, &products.values, |old, new| COVARIANCE_DECAY * old + new + TINY);
    }

    /// Updates the eigenvectors by one step of orthogonal iteration, which is enough for a slowly changing covariance.
    #[inline(always)]
    fn update_eigenvectors(&mut self) {
        let mut scaled = self.covariance.clone();
        let trace: f32 = scaled.diagonal().map(|value| *value).sum();
        scaled.values.iter_mut().for_each(|value| *value /= trace + 1e-6);
        scaled.diagonal().for_each(|value| *value += DAMPING);
        self.by_row = self.by_row.times(&scaled);
        self.by_row.orthonormalise();
        self.by_column = self.by_row.transposed();
    }
}

pub struct Soap {
    bases: [Eigenbasis; 2],
    /// Adam's moments, in the eigenbasis.
    first_moments: Matrix,
    second_moments: Vec<f32>,
    bias_correction: f32,
    steps: u32,
}

impl Soap {
    pub fn new(rows: usize, columns: usize) -> Soap {
        let (first_moments, second_moments) = (Matrix::zeroed(rows, columns), vec![0.0; rows * columns]);
        Soap {
            bases: [rows, columns].map(Eigenbasis::new),
            first_moments,
            second_moments,
            bias_correction: 0.0,
            steps: 0,
        }
    }

    #[inline(always)]
    fn to_eigenbasis(&self, matrix: &Matrix) -> Matrix {
        self.bases[0].by_row.times(matrix).times(&self.bases[1].by_column)
    }

    #[inline(always)]
    fn out_of_eigenbasis(&self, matrix: &Matrix) -> Matrix {
        self.bases[0].by_column.times(matrix).times(&self.bases[1].by_row)
    }

    #[inline(always)]
    fn update_bases(&mut self, grads: &Matrix) {
        let is_due = |period| self.steps < BASIS_PERIOD || self.steps.is_multiple_of(period);
        if is_due(COVARIANCE_PERIOD) {
            let transposed = grads.transposed();
            self.bases[0].update_covariance(&grads.times(&transposed));
            self.bases[1].update_covariance(&transposed.times(grads));
        }
        if is_due(BASIS_PERIOD) {
            let first_moments = self.out_of_eigenbasis(&self.first_moments);
            for basis in &mut self.bases {
                basis.update_eigenvectors();
            }
            self.first_moments = self.to_eigenbasis(&first_moments);
        }
    }

    /// Updates `weights` by the sum of `gradients`, which has one slice for each micro-batch.
    #[inline(always)]
    pub fn step<'a>(
        &mut self,
        weights: &mut [f32],
        gradients: impl Iterator<Item = &'a [f32]> + Clone,
        settings: AdamSettings,
    ) {
        let mut grads = Matrix::zeroed(self.first_moments.rows(), self.first_moments.columns);
        add_all(&mut grads.values, gradients, |grad| grad);
        self.update_bases(&grads);
        (self.steps, self.bias_correction) = (self.steps.saturating_add(1), next_bias_correction(self.bias_correction));
        let mut updates = self.to_eigenbasis(&grads);
        for ((update, first_moment), second_moment) in
            updates.values.iter_mut().zip(&mut self.first_moments.values).zip(&mut self.second_moments)
        {
            *update = adam(*update, (first_moment, second_moment), self.bias_correction, settings.epsilon);
        }
        let settings = AdamSettings {
            learning_rate: settings.learning_rate * (self.steps as f32 / WARM_UP_STEPS).min(1.0),
            ..settings
        };
        each_block(weights, &self.out_of_eigenbasis(&updates).values, |weight, update| {
            settings.updated(weight, update)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SETTINGS: AdamSettings =
        AdamSettings { learning_rate: 0.02, epsilon: 1e-4, weight_decay: 0.0, bounds: (-9.0, 9.0), soap_columns: None };

    #[test]
    fn soap_converges_on_strongly_correlated_inputs() {
        let (rows, columns, random) = (16, 32, &mut fastrand::Rng::with_seed(1));
        let mut filled = |rows, spread: f32, first_moment: f32| {
            let values = (0..rows * columns).map(|_| first_moment + spread * (random.f32() - 0.5)).collect();
            Matrix { columns, values }
        };
        let (wanted, inputs) = (filled(rows, 1.0, 0.0), filled(256, 0.1, 1.0));
        let (curvature, mut soap) = (inputs.transposed().times(&inputs), Soap::new(rows, columns));
        let mut errors = wanted.clone();
        for step in 0..400 {
            let (grads, learning_rate) =
                (errors.times(&curvature), SETTINGS.learning_rate * (1.0 - step as f32 / 400.0));
            soap.step(
                &mut errors.values,
                std::iter::once(&grads.values[..]),
                AdamSettings { learning_rate, ..SETTINGS },
            );
        }
        let size = |matrix: &Matrix| matrix.values.iter().map(|value| value * value).sum::<f32>();
        assert!(size(&errors) < size(&wanted) / 100.0, "{} of {}", size(&errors), size(&wanted));
    }

    #[test]
    fn a_zero_gradient_leaves_the_weights_unchanged() {
        let (mut weights, mut soap) = ([0.5; 256], Soap::new(16, 16));
        (0..100).for_each(|_| soap.step(&mut weights, std::iter::once(&[0.0; 256][..]), SETTINGS));
        assert_eq!(weights, [0.5; 256]);
    }
}
