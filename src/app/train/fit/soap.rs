//! Adam along the principal axes of a weight matrix's slopes (SOAP; Vyas and others, 2024).
//!
//! A layer's inputs are much alike, so plain Adam spends its steps on the few directions that they share.

use super::floats::{add_all, each_block};
use super::matrix::Matrix;
use super::optimiser::{Pace, TINY, WARM_UP_STEPS, adam, matured};

/// The share of a covariance that stays at each slope that it sees.
const MEMORY: f32 = 0.97;
/// The steps between two such slopes, and between two turns of the axes. Both happen at each of the first steps.
const PERIODS: (u32, u32) = (2, 12);
/// This share of the whole variance is added along each axis, so that none vanishes.
const FLOOR: f32 = 1e-6;

/// The axes on one side of the matrix.
struct Basis {
    covariance: Matrix,
    by_row: Matrix,
    by_column: Matrix,
}

impl Basis {
    fn new(size: usize) -> Basis {
        let identity = Matrix::identity(size);
        Basis { covariance: Matrix::zeroed(size, size), by_row: identity.clone(), by_column: identity }
    }

    #[inline(always)]
    fn observe(&mut self, products: &Matrix) {
        each_block(&mut self.covariance.values, &products.values, |old, new| MEMORY * old + new + TINY);
    }

    /// One step of orthogonal iteration, which is enough to follow a covariance that changes slowly.
    #[inline(always)]
    fn turn(&mut self) {
        let mut scaled = self.covariance.clone();
        let variance: f32 = scaled.diagonal().map(|value| *value).sum();
        scaled.values.iter_mut().for_each(|value| *value /= variance + 1e-6);
        scaled.diagonal().for_each(|value| *value += FLOOR);
        self.by_row = self.by_row.times(&scaled);
        self.by_row.orthonormalise();
        self.by_column = self.by_row.transposed();
    }
}

pub struct Soap {
    bases: [Basis; 2],
    /// Adam's moments, along the axes.
    means: Matrix,
    squares: Vec<f32>,
    maturity: f32,
    steps: u32,
}

impl Soap {
    pub fn new(rows: usize, columns: usize) -> Soap {
        let (means, squares) = (Matrix::zeroed(rows, columns), vec![0.0; rows * columns]);
        Soap { bases: [rows, columns].map(Basis::new), means, squares, maturity: 0.0, steps: 0 }
    }

    #[inline(always)]
    fn along_axes(&self, matrix: &Matrix) -> Matrix {
        self.bases[0].by_row.times(matrix).times(&self.bases[1].by_column)
    }

    #[inline(always)]
    fn restored(&self, matrix: &Matrix) -> Matrix {
        self.bases[0].by_column.times(matrix).times(&self.bases[1].by_row)
    }

    #[inline(always)]
    fn follow(&mut self, slopes: &Matrix) {
        let is_due = |period| self.steps < PERIODS.1 || self.steps.is_multiple_of(period);
        if is_due(PERIODS.0) {
            let turned = slopes.transposed();
            self.bases[0].observe(&slopes.times(&turned));
            self.bases[1].observe(&turned.times(slopes));
        }
        if is_due(PERIODS.1) {
            let means = self.restored(&self.means);
            for basis in &mut self.bases {
                basis.turn();
            }
            self.means = self.along_axes(&means);
        }
    }

    #[inline(always)]
    pub fn step<'a>(&mut self, weights: &mut [f32], lanes: impl Iterator<Item = &'a [f32]> + Clone, pace: Pace) {
        let mut slopes = Matrix::zeroed(self.means.rows(), self.means.columns);
        add_all(&mut slopes.values, lanes, |slope| slope);
        self.follow(&slopes);
        (self.steps, self.maturity) = (self.steps.saturating_add(1), matured(self.maturity));
        let mut pulls = self.along_axes(&slopes);
        for ((pull, mean), square) in pulls.values.iter_mut().zip(&mut self.means.values).zip(&mut self.squares) {
            *pull = adam(*pull, (mean, square), self.maturity, pace.epsilon);
        }
        let pace = Pace { rate: pace.rate * (self.steps as f32 / WARM_UP_STEPS).min(1.0), ..pace };
        each_block(weights, &self.restored(&pulls).values, |weight, pull| pace.moved(weight, pull));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PACE: Pace = Pace { rate: 0.02, epsilon: 1e-4, decay: 0.0, bounds: (-9.0, 9.0), columns: None };

    #[test]
    fn it_finds_weights_whose_inputs_are_nearly_all_alike() {
        let (rows, columns, random) = (16, 32, &mut fastrand::Rng::with_seed(1));
        let mut filled = |rows, spread: f32, mean: f32| {
            let values = (0..rows * columns).map(|_| mean + spread * (random.f32() - 0.5)).collect();
            Matrix { columns, values }
        };
        let (wanted, inputs) = (filled(rows, 1.0, 0.0), filled(256, 0.1, 1.0));
        let (curvature, mut soap) = (inputs.transposed().times(&inputs), Soap::new(rows, columns));
        let mut errors = wanted.clone();
        for step in 0..400 {
            let (slopes, rate) = (errors.times(&curvature), PACE.rate * (1.0 - step as f32 / 400.0));
            soap.step(&mut errors.values, std::iter::once(&slopes.values[..]), Pace { rate, ..PACE });
        }
        let size = |matrix: &Matrix| matrix.values.iter().map(|value| value * value).sum::<f32>();
        assert!(size(&errors) < size(&wanted) / 100.0, "{} of {}", size(&errors), size(&wanted));
    }

    #[test]
    fn weights_without_slopes_stay_as_they_are() {
        let (mut weights, mut soap) = ([0.5; 256], Soap::new(16, 16));
        (0..100).for_each(|_| soap.step(&mut weights, std::iter::once(&[0.0; 256][..]), PACE));
        assert_eq!(weights, [0.5; 256]);
    }
}
