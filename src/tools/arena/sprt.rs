//! The generalised sequential probability ratio test, over pairs of games.

use std::str::FromStr;

use super::stats::{Pairs, expected_score};

/// Tests "the first engine is `elo[0]` stronger" (H0) against "`elo[1]` stronger" (H1).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub elo: [f64; 2],
    /// The chance of accepting H1 when H0 holds.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 holds.
    pub beta: f64,
    pub pairs: Pairs,
    pub llr: f64,
}

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Sprt, Self::Err> {
        let numbers: Result<Vec<f64>, _> = text.split(',').map(|number| number.trim().parse()).collect();
        let (elo, alpha, beta) = match numbers.as_deref() {
            Ok(&[elo0, elo1]) => ([elo0, elo1], 0.05, 0.05),
            Ok(&[elo0, elo1, alpha, beta]) => ([elo0, elo1], alpha, beta),
            _ => return Err("write ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA"),
        };
        if !(elo[0] < elo[1] && elo.iter().all(|bound| bound.abs() <= 1000.0)) {
            Err("ELO0 must be under ELO1, and both within 1000 of 0")
        } else if !(alpha > 0.0 && alpha < 0.5 && beta > 0.0 && beta < 0.5) {
            Err("ALPHA and BETA must be between 0 and 0.5")
        } else {
            Ok(Sprt { elo, alpha, beta, pairs: Pairs::default(), llr: 0.0 })
        }
    }
}

impl Sprt {
    /// Counts the next pair, unless the test has ended.
    pub fn add(&mut self, half_points: usize) {
        if self.accepted().is_none() {
            self.pairs.add(half_points);
            self.llr = log_likelihood_ratio(&self.pairs, self.elo);
        }
    }

    /// Wald's bounds on the log-likelihood ratio.
    pub fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// `"H0"` or `"H1"`, once the test has ended.
    pub fn accepted(&self) -> Option<&'static str> {
        let [lower, upper] = self.bounds();
        (self.llr <= lower).then_some("H0").or((self.llr >= upper).then_some("H1"))
    }
}

fn log_likelihood_ratio(pairs: &Pairs, elo: [f64; 2]) -> f64 {
    let [null, alternative] = elo.map(|elo| best_log_likelihood(pairs, expected_score(elo)));
    alternative - null
}

/// The log-likelihood, less a constant, of the likeliest distribution whose mean score is `mean`.
///
/// That distribution divides each observed frequency by `1 + tilt * (score - mean)`, for the tilt
/// that gives the right mean. Unlike the normal approximation, this stays sound over the first few
/// pairs, whose variance may be 0.
fn best_log_likelihood(pairs: &Pairs, mean: f64) -> f64 {
    let seen =
        || pairs.scores().into_iter().filter(|&(_, count)| count > 0.0).map(|(score, count)| (score - mean, count));
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..48 {
        let tilt = low.midpoint(high);
        let excess: f64 = seen().map(|(gap, count)| count * gap / (1.0 + tilt * gap)).sum();
        if excess > 0.0 { low = tilt } else { high = tilt }
    }
    -seen().map(|(gap, count)| count * (low.midpoint(high) * gap).ln_1p()).sum::<f64>()
}
