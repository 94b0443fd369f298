//! The generalised sequential probability ratio test (GSPRT), over pairs of games.

use std::str::FromStr;

use super::stats::{Pentanomial, expected_score};

/// Tests "the first engine is `elo[0]` stronger" (H0) against "`elo[1]` stronger" (H1).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub elo: [f64; 2],
    /// The chance of accepting H1 when H0 holds.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 holds.
    pub beta: f64,
    pub pairs: Pentanomial,
    /// The log-likelihood ratio of H1 to H0.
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
            Ok(Sprt { elo, alpha, beta, pairs: Pentanomial::default(), llr: 0.0 })
        }
    }
}

impl Sprt {
    /// Adds the next pair of games, in which the first engine scored `half_points` (0 to 4), unless the test has ended.
    pub fn add(&mut self, half_points: usize) {
        if self.accepted().is_none() {
            self.pairs.add(half_points);
            self.llr = log_likelihood_ratio(&self.pairs, self.elo);
        }
    }

    /// Wald's bounds on the log-likelihood ratio: H0 is accepted at the lower one, and H1 at the upper one.
    pub fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// `"H0"` or `"H1"`, once the test has ended.
    pub fn accepted(&self) -> Option<&'static str> {
        let [lower, upper] = self.bounds();
        (self.llr <= lower).then_some("H0").or((self.llr >= upper).then_some("H1"))
    }
}

fn log_likelihood_ratio(pairs: &Pentanomial, elo: [f64; 2]) -> f64 {
    let [null, alternative] = elo.map(|elo| max_log_likelihood(pairs, expected_score(elo)));
    alternative - null
}

/// The maximum log-likelihood of `pairs`, up to a constant, over all distributions whose mean score is `mean`.
///
/// The maximum divides each observed frequency by `1 + lambda * (score - mean)`, where the Lagrange multiplier `lambda`
/// is found by bisection. Unlike the normal approximation, this holds for the first few pairs, whose variance may be 0.
fn max_log_likelihood(pairs: &Pentanomial, mean: f64) -> f64 {
    let observed =
        || pairs.scores().into_iter().filter(|&(_, count)| count > 0.0).map(|(score, count)| (score - mean, count));
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..48 {
        let lambda = low.midpoint(high);
        let excess: f64 = observed().map(|(deviation, count)| count * deviation / (1.0 + lambda * deviation)).sum();
        if excess > 0.0 { low = lambda } else { high = lambda }
    }
    -observed().map(|(deviation, count)| count * (low.midpoint(high) * deviation).ln_1p()).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::arena::stats::simulated_pair;

    #[test]
    fn the_ratio_matches_the_values_that_fastchess_publishes() {
        let worked =
            [([223, 9863, 21279, 10037, 246], [0.5, 2.5], -3.07), ([871, 26175, 55983, 26678, 821], [0.0, 2.0], -4.98)];
        for (pairs, elo, wanted) in worked {
            let found = log_likelihood_ratio(&Pentanomial(pairs), elo);
            assert!((found - wanted).abs() < 0.01, "{found}");
        }
    }

    #[test]
    fn with_only_two_results_the_ratio_is_that_of_a_coin() {
        // 400 Elo is a score of 10/11, against H0's 1/2: a win is 20/11 times as likely, and a loss 2/11 times.
        let found = log_likelihood_ratio(&Pentanomial([3, 0, 0, 0, 7]), [0.0, 400.0]);
        assert!((found - (7.0 * (20.0_f64 / 11.0).ln() + 3.0 * (2.0_f64 / 11.0).ln())).abs() < 1e-9);
    }

    #[test]
    fn a_few_equal_pairs_decide_nothing_and_many_do() {
        for (half_points, verdict) in [(0, "H0"), (2, "H0"), (4, "H1")] {
            let mut sprt: Sprt = "0,10".parse().unwrap();
            (0..20).for_each(|_| sprt.add(half_points));
            assert_eq!(sprt.accepted(), None);
            (0..200).for_each(|_| sprt.add(half_points));
            assert_eq!(sprt.accepted(), Some(verdict));
        }
    }

    #[test]
    fn simulated_matches_err_as_often_as_asked() {
        const MATCHES: u32 = 1500;
        let mut random = fastrand::Rng::with_seed(1);
        for (true_elo, mistake, asked) in [(0.0, "H1", 0.05), (40.0, "H0", 0.1)] {
            let mut mistakes = 0;
            for _ in 0..MATCHES {
                let mut sprt: Sprt = "0,40,0.05,0.1".parse().unwrap();
                while sprt.accepted().is_none() {
                    sprt.add(simulated_pair(true_elo, 0.3, &mut random));
                }
                mistakes += u32::from(sprt.accepted() == Some(mistake));
            }
            let rate = f64::from(mistakes) / f64::from(MATCHES);
            println!("{mistake} was wrongly accepted at a rate of {rate:.4}, where {asked} was asked");
            assert!((0.6 * asked..1.2 * asked).contains(&rate));
        }
    }

    #[test]
    fn bad_bounds_are_refused() {
        for text in ["", "5", "5,5", "9,1", "0,nan", "0,inf", "0,5,0.1", "0,5,0,0.1", "0,5,0.1,0.5"] {
            assert!(text.parse::<Sprt>().is_err(), "{text}");
        }
    }
}
