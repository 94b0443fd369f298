//! Score, Elo and their confidence intervals. One sample is a pair of games, played from the same opening with colours
//! swapped, since those two games are not independent.

use std::fmt;

use serde::Serialize;

/// The 97.5th percentile of the normal distribution.
const Z_95: f64 = 1.959_963_984_540_054;

/// The pentanomial distribution: how many pairs gave the first engine 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pentanomial(pub [u64; 5]);

/// A value with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct IntervalEstimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl IntervalEstimate {
    /// The weighted mean of `(sample, weight)` items, with its interval by the normal approximation. `min` and `max`
    /// are the extremes that a sample can take. `None` if no sample has any weight.
    pub fn mean(samples: impl Iterator<Item = (f64, f64)> + Clone, [min, max]: [f64; 2]) -> Option<IntervalEstimate> {
        let mut seen = samples.clone().filter(|&(_, weight)| weight > 0.0).map(|(sample, _)| sample);
        let first = seen.next()?;
        let count: f64 = samples.clone().map(|(_, weight)| weight).sum();
        if seen.all(|sample| sample == first) {
            // All samples are equal, and a variance of 0 would claim certainty, so use the Clopper-Pearson bound.
            // `unseen` is the highest probability of a different result that `count` samples would still miss 2.5% of
            // the time. The interval allows for that result being `min` or `max`.
            let unseen = 1.0 - 0.025_f64.powf(1.0 / count);
            let [low, high] = [min, max].map(|bound| first + (bound - first) * unseen);
            return Some(IntervalEstimate { value: first, low, high });
        }
        let value = samples.clone().map(|(sample, weight)| sample * weight).sum::<f64>() / count;
        let variance = samples.map(|(sample, weight)| (sample - value).powi(2) * weight).sum::<f64>() / count;
        Some(IntervalEstimate::normal(value, variance / count))
    }

    /// The interval of a normally distributed estimator with this variance.
    pub fn normal(value: f64, variance: f64) -> IntervalEstimate {
        let error = Z_95 * variance.sqrt();
        IntervalEstimate { value, low: value - error, high: value + error }
    }

    /// Applies a non-decreasing function to the value and to both ends.
    pub fn map(self, transform: impl Fn(f64) -> f64) -> IntervalEstimate {
        IntervalEstimate { value: transform(self.value), low: transform(self.low), high: transform(self.high) }
    }
}

/// Writes signed numbers, as in `+8.3 [+3.2, +13.4]`.
impl fmt::Display for IntervalEstimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (IntervalEstimate { value, low, high }, digits) = (self, f.precision().unwrap_or(0));
        write!(f, "{value:+.digits$} [{low:+.digits$}, {high:+.digits$}]")
    }
}

/// Counts pairs, each given as the first engine's half points, 0 to 4.
impl FromIterator<usize> for Pentanomial {
    fn from_iter<I: IntoIterator<Item = usize>>(half_points: I) -> Pentanomial {
        let mut pairs = Pentanomial::default();
        half_points.into_iter().for_each(|half_points| pairs.add(half_points));
        pairs
    }
}

impl Pentanomial {
    pub fn add(&mut self, half_points: usize) {
        self.0[half_points] += 1;
    }

    pub fn count(&self) -> u64 {
        self.0.iter().sum()
    }

    /// `(score, count)` for each of the five results of a pair, with the score scaled to between 0 and 1.
    pub fn scores(&self) -> [(f64, f64); 5] {
        std::array::from_fn(|half_points| (half_points as f64 / 4.0, self.0[half_points] as f64))
    }

    /// The first engine's share of the points.
    pub fn score(&self) -> Option<IntervalEstimate> {
        Some(IntervalEstimate::mean(self.scores().into_iter(), [0.0, 1.0])?.map(|score| score.clamp(0.0, 1.0)))
    }
}

/// The logistic Elo difference that a score stands for; infinite at 0 and 1.
pub fn elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

/// The inverse of [`elo`].
pub fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

/// The first engine's half points in a random pair, if it is `elo` stronger. A tenth of the games are drawn, and the
/// opening adds up to `max_bias` to one colour's chance of winning.
#[cfg(test)]
pub fn simulated_pair(elo: f64, max_bias: f64, random: &mut fastrand::Rng) -> usize {
    const DRAW_RATE: f64 = 0.1;
    let bias = max_bias * random.f64();
    let game = |bias: f64| {
        let (roll, wins) = (random.f64(), expected_score(elo) + bias - DRAW_RATE / 2.0);
        usize::from(roll < wins) + usize::from(roll < wins + DRAW_RATE)
    };
    [bias, -bias].map(game).iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_near(estimate: IntervalEstimate, wanted: [f64; 3], tolerance: f64) {
        let found = [estimate.value, estimate.low, estimate.high];
        assert!(found.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() < tolerance), "{found:?}");
    }

    #[test]
    fn the_interval_matches_a_worked_example() {
        // The mean is 60/100, the mean square 43.75/100, and so the variance 0.0775. The standard
        // error is 0.027839, and 1.96 of them are 0.054563.
        let score = Pentanomial([5, 15, 35, 25, 20]).score().unwrap();
        assert_near(score, [0.6, 0.545_437, 0.654_563], 1e-6);
        assert_near(score.map(elo), [70.44, 31.66, 111.03], 0.01);
    }

    #[test]
    fn elo_follows_the_logistic_curve() {
        assert_eq!([elo(0.0), elo(0.5), elo(1.0)], [f64::NEG_INFINITY, 0.0, f64::INFINITY]);
        assert!((elo(10.0 / 11.0) - 400.0).abs() < 1e-9);
        assert!((expected_score(-400.0) - 1.0 / 11.0).abs() < 1e-12);
    }

    #[test]
    fn pairs_that_all_end_alike_still_leave_doubt() {
        // Clopper and Pearson's interval for 10 successes in 10 starts at 0.6915.
        assert_near(Pentanomial([0, 0, 0, 0, 10]).score().unwrap(), [1.0, 0.6915, 1.0], 1e-4);
        assert_near(Pentanomial([0, 0, 10, 0, 0]).score().unwrap(), [0.5, 0.3458, 0.6542], 1e-4);
        assert_eq!(Pentanomial::default().score(), None);
        // An unseen result may have a probability of 1 - 0.6915 = 0.3085, and lie 74 discs below 10 or 54 above it.
        assert_near(
            IntervalEstimate::mean([(10.0, 1.0); 10].into_iter(), [-64.0, 64.0]).unwrap(),
            [10.0, -12.83, 26.66],
            0.01,
        );
    }

    #[test]
    fn the_interval_stays_between_0_and_1() {
        assert_eq!(Pentanomial([0, 0, 1, 0, 9]).score().unwrap().high, 1.0);
    }
}
