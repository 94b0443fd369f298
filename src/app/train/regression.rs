//! Linear least squares with ridge regularisation.

pub struct Regression {
    /// The normal equations, each with its right-hand side last.
    equations: Vec<Vec<f64>>,
    count: usize,
}

impl Regression {
    /// `ridge` keeps a coefficient near 0 if the data does not determine it.
    pub fn new(terms: usize, ridge: f64) -> Regression {
        let equation = |row| (0..=terms).map(|term| if term == row { ridge } else { 0.0 }).collect();
        Regression { equations: (0..terms).map(equation).collect(), count: 0 }
    }

    pub fn add(&mut self, terms: &[f64], value: f64) {
        for (equation, factor) in self.equations.iter_mut().zip(terms) {
            equation.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
            equation[terms.len()] += factor * value;
        }
        self.count += 1;
    }

    /// The coefficients, by Gauss-Jordan elimination; `None` with fewer than ten samples for each term.
    pub fn solve(self) -> Option<Vec<f64>> {
        let Regression { mut equations, count } = self;
        let terms = equations.len();
        for pivot in 0..terms {
            let leading: Vec<f64> = equations[pivot].iter().map(|sum| sum / equations[pivot][pivot]).collect();
            for equation in &mut equations {
                let factor = equation[pivot];
                equation.iter_mut().zip(&leading).for_each(|(sum, leading)| *sum -= factor * leading);
            }
            equations[pivot] = leading;
        }
        (count >= 10 * terms).then(|| equations.iter().map(|equation| equation[terms]).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_regression_recovers_its_factors() {
        let (factors, mut random) = ([100.0, -40.0, 7.0, 0.0, 55.0], fastrand::Rng::with_seed(1));
        assert_eq!(Regression::new(5, 0.5).solve(), None);
        let mut fit = Regression::new(5, 0.5);
        for _ in 0..5000 {
            let terms = factors.map(|_| 4.0 * random.f64());
            fit.add(&terms, terms.iter().zip(factors).map(|(term, factor)| term * factor).sum());
        }
        assert_eq!(fit.solve().unwrap().into_iter().map(f64::round).collect::<Vec<_>>(), factors);
    }
}
