//! Small row-major matrices of floats. Both dimensions are multiples of [`BLOCK`].

use super::floats::{add_scaled, dot, transpose, vectorisation_barrier};
use crate::simd::BLOCK;

/// How many rows of a matrix product `times` computes at once. Their independent sums hide the latency of addition.
const TILE: usize = 4;

#[derive(Clone)]
pub struct Matrix {
    pub columns: usize,
    pub values: Vec<f32>,
}

impl Matrix {
    pub fn zeroed(rows: usize, columns: usize) -> Matrix {
        Matrix { columns, values: vec![0.0; rows * columns] }
    }

    pub fn identity(size: usize) -> Matrix {
        let mut identity = Matrix::zeroed(size, size);
        identity.diagonal().for_each(|value| *value = 1.0);
        identity
    }

    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    pub fn diagonal(&mut self) -> impl Iterator<Item = &mut f32> {
        self.values.iter_mut().step_by(self.columns + 1)
    }

    pub fn transposed(&self) -> Matrix {
        let mut transposed = Matrix::zeroed(self.columns, self.rows());
        transpose(&mut transposed.values, &self.values, self.columns);
        transposed
    }

    #[inline(always)]
    pub fn times(&self, right: &Matrix) -> Matrix {
        let (inner, columns) = (self.columns, right.columns);
        let mut product = Matrix::zeroed(self.rows(), columns);
        for (results, left) in product.values.chunks_exact_mut(TILE * columns).zip(self.values.chunks(TILE * inner)) {
            for block in 0..columns / BLOCK {
                let mut sums = [[0.0; BLOCK]; TILE];
                for (index, terms) in right.values.chunks_exact(columns).enumerate() {
                    let terms = terms.as_chunks::<BLOCK>().0[block];
                    for (row, sums) in sums.iter_mut().enumerate() {
                        let factor = left[row * inner + index];
                        for lane in 0..BLOCK {
                            sums[lane] += terms[lane] * factor;
                        }
                    }
                    vectorisation_barrier();
                }
                for (results, sums) in results.chunks_exact_mut(columns).zip(sums) {
                    results.as_chunks_mut().0[block] = sums;
                }
            }
        }
        product
    }

    /// Makes the rows orthonormal by Gram-Schmidt. A second pass removes the rounding error of the first.
    #[inline(always)]
    pub fn orthonormalise(&mut self) {
        for index in 0..self.rows() {
            let (earlier, rest) = self.values.split_at_mut(index * self.columns);
            let row = &mut rest[..self.columns];
            for _ in 0..2 {
                for earlier in earlier.chunks_exact(self.columns) {
                    add_scaled(row, earlier, -dot(row, earlier));
                }
                let length = dot(row, row).sqrt().max(f32::MIN_POSITIVE);
                row.iter_mut().for_each(|value| *value /= length);
            }
        }
    }
}
