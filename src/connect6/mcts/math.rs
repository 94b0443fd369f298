//! Conversions between points (hundredths of the log-odds of winning) and values (expected results from -1 to 1). They
//! avoid the platform's maths library, so that results are bit-identical everywhere.

use crate::connect6::eval::MAX_VALUE;

/// Approximately e^x, with `x` clamped to ±60: a cubic Taylor series for e^(x/64), squared six times.
#[inline]
pub fn exp(x: f32) -> f32 {
    let step = x.clamp(-60.0, 60.0) / 64.0;
    (0..6).fold(1.0 + step * (1.0 + step * (0.5 + step / 6.0)), |power, _| power * power)
}

/// The expected result, from -1 for a loss to 1 for a win, after multiplying `points` by `scale` hundredths.
pub fn value_from_points(points: i32, scale: i32) -> f32 {
    let points = (points * scale / 100).clamp(-MAX_VALUE, MAX_VALUE);
    let odds = exp(points.abs() as f32 / 100.0);
    (odds - 1.0) / (odds + 1.0) * points.signum() as f32
}

/// The inverse of `value_from_points`, by bisection.
pub fn points_from_value(value: f32, scale: i32) -> i32 {
    let (mut low, mut high) = (0, MAX_VALUE);
    while low < high {
        let middle = (low + high) / 2;
        if value_from_points(middle, scale) < value.abs() { low = middle + 1 } else { high = middle }
    }
    if value < 0.0 { -low } else { low }
}

/// The real value of a tuning constant that is given in hundredths.
#[inline(always)]
pub fn hundredths(hundredths: i32) -> f32 {
    hundredths as f32 * 0.01
}

#[test]
fn points_round_trip_through_a_value() {
    for scale in [74, 100] {
        assert!(
            (-900..=900).all(|given| (points_from_value(value_from_points(given, scale), scale) - given).abs() <= 1)
        );
        assert_eq!(points_from_value(0.0, scale), 0);
    }
    assert!((value_from_points(110, 100) - 0.5).abs() < 0.001);
}
