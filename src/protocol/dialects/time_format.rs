//! Times as the Othello programs write them.

use std::time::Duration;

/// The longest time that is read: about 30 years, so that no sum of a clock's times can overflow.
const MAX_SECONDS: f64 = 1e9;

/// Reads `[[[DAYS:]HOURS:]MINUTES:]SECONDS`, with a decimal point or comma.
pub fn parse(text: &str) -> Option<Duration> {
    let fields: Vec<&str> = text.trim().rsplit(':').collect();
    let number = |field: &str| field.replace(',', ".").parse::<f64>().ok().filter(|number| *number >= 0.0);
    let parts = fields.iter().zip([1.0, 60.0, 3600.0, 86_400.0]).map(|(field, unit)| Some(number(field)? * unit));
    let seconds = parts.sum::<Option<f64>>().filter(|&seconds| seconds <= MAX_SECONDS && fields.len() <= 4)?;
    Duration::try_from_secs_f64(seconds).ok()
}

/// Writes `0:02.500`, or `1:00:02.500`.
pub fn format(time: Duration) -> String {
    let (seconds, milliseconds) = (time.as_secs(), time.subsec_millis());
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}.{milliseconds:03}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}.{milliseconds:03}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_read_back() {
        for (text, shown) in
            [("5", "0:05.000"), ("0,25", "0:00.250"), ("15:00", "15:00.000"), ("1:2:0:3", "26:00:03.000")]
        {
            assert_eq!(format(parse(text).unwrap()), shown);
            assert_eq!(parse(shown), parse(text));
        }
        for text in ["", ":", "-1", "nan", "inf", "1e99", "1:1:1:1:1", "5s"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
