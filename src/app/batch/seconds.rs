//! Parses a time in seconds, as given in command-line flags and conformance suites.

use std::time::Duration;

pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| format!("{text:?} is not from 0.001 to 1000000 seconds"))
}
