//! Reads and checks the arguments that many calls share.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use flipsix::record::Hint;
use flipsix::{Colour, GameKind, Level, Limits, Position, Settings, TimeBudget};
use pyo3::prelude::*;

use crate::errors::value_error;
use crate::python_code;

/// The time of a search that is given no limit, as in the protocol.
const DEFAULT_TIME: Duration = Duration::from_secs(1);

pub fn kind(name: &str) -> PyResult<GameKind> {
    GameKind::from_name(name)
        .ok_or_else(|| value_error(format_args!("{name:?} is not a game; use reversi or connect6")))
}

pub fn colour(name: &str) -> PyResult<Colour> {
    Colour::from_name(name).ok_or_else(|| value_error(format_args!("{name:?} is not a colour; use black or white")))
}

/// The start of the named game, by default on its usual size.
#[inline]
pub fn start(name: &str, size: Option<i64>) -> PyResult<Position> {
    let kind = kind(name)?;
    let size = size.map_or(kind.default_size(), |size| usize::try_from(size).unwrap_or(0));
    Position::new(kind, size).map_err(value_error)
}

/// The game and size to assume for records that do not name their own.
pub fn hint(name: Option<&str>, size: Option<i64>) -> PyResult<Hint> {
    name.map(|name| start(name, size)).transpose()?;
    let mut hint = Hint::default();
    (hint.kind, hint.size) = (name.map(kind).transpose()?, optional("size", size, 4..=26)?);
    Ok(hint)
}

/// A whole number that must lie in `range`. PyO3's own conversion would not name the argument or the range.
pub fn within<T: TryFrom<i64> + PartialOrd + Display>(name: &str, value: i64, range: RangeInclusive<T>) -> PyResult<T> {
    let refuse = || value_error(format_args!("{name} must be from {} to {}, not {value}", range.start(), range.end()));
    T::try_from(value).ok().filter(|value| range.contains(value)).ok_or_else(refuse)
}

pub fn optional<T: TryFrom<i64> + PartialOrd + Display>(
    name: &str,
    value: Option<i64>,
    range: RangeInclusive<T>,
) -> PyResult<Option<T>> {
    value.map(|value| within(name, value, range)).transpose()
}

/// A number of things, which may be 0.
pub fn count(name: &str, value: i64) -> PyResult<usize> {
    usize::try_from(value).map_err(|_| value_error(format_args!("{name} must not be negative, and is {value}")))
}

/// An index into `length` items, which counts from the end if it is negative.
pub fn index(index: isize, length: usize) -> PyResult<usize> {
    let from_start = if index < 0 { length.checked_add_signed(index) } else { Some(index as usize) };
    let refuse = || pyo3::exceptions::PyIndexError::new_err(format!("there is no game {index} among {length}"));
    from_start.filter(|&index| index < length).ok_or_else(refuse)
}

pub fn threads(threads: Option<i64>) -> PyResult<Option<usize>> {
    optional("threads", threads, 1..=Settings::MAX_THREADS)
}

pub fn level(level: &Bound<'_, PyAny>) -> PyResult<Level> {
    let text = level.str()?.to_string();
    text.parse().map_err(|cause| value_error(format_args!("{text:?} is not a level; {cause}")))
}

pub fn seed(seed: i128) -> PyResult<u64> {
    u64::try_from(seed).map_err(|_| value_error(format_args!("seed must be from 0 to 2**64 - 1, not {seed}")))
}

/// The system's randomness stands in for a missing seed, since Rust's would repeat itself after a fork.
pub fn seed_or_random(py: Python<'_>, given: Option<i128>) -> PyResult<u64> {
    given.map_or_else(|| python_code::call_in(py, "os", "urandom", (8,))?.extract().map(u64::from_le_bytes), seed)
}

pub fn depth(depth: i64) -> PyResult<u32> {
    within("depth", depth, 1..=1000)
}

pub fn nodes(nodes: Option<i64>) -> PyResult<Option<u64>> {
    optional("nodes", nodes, 1..=i64::MAX as u64)
}

/// A time in seconds, or `None` if it is infinite.
pub fn seconds(time: f64) -> PyResult<Option<Duration>> {
    if time > 0.0 {
        return Ok(Duration::try_from_secs_f64(time).ok().filter(|time| time.as_secs() < u32::MAX.into()));
    }
    Err(value_error(format_args!("time must be a positive number of seconds, not {time}")))
}

/// Exactly the limits that are given.
pub fn given_limits(time: Option<f64>, depth: Option<i64>, nodes: Option<i64>) -> PyResult<Limits> {
    let mut limits = Limits::default();
    limits.time = time.map(seconds).transpose()?.flatten().map(TimeBudget::fixed);
    (limits.depth, limits.nodes) = (depth.map(self::depth).transpose()?, self::nodes(nodes)?);
    Ok(limits)
}

/// The limits that are given, or one second if there are none.
pub fn limits(time: Option<f64>, depth: Option<i64>, nodes: Option<i64>) -> PyResult<Limits> {
    match (time, depth, nodes) {
        (None, None, None) => Ok(Limits::movetime(DEFAULT_TIME)),
        _ => given_limits(time, depth, nodes),
    }
}
