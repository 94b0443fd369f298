//! The engine's options: their values, and the one table that names, reads and prints them.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::notation::Coordinates;
use crate::search::{Level, Limits, Settings, TimeBudget};
use crate::simd::CpuPath;

const DEFAULT_MOVETIME: Duration = Duration::from_secs(1);
/// The longest time that an option takes: a week.
const MAX_MILLISECONDS: u64 = 7 * 24 * 3600 * 1000;
pub const MAX_DEPTH: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub settings: Settings,
    /// The time limit of a search, with zero for no limit. If it is `None`, a move's time comes from the game clock, or
    /// else is `DEFAULT_MOVETIME`.
    pub movetime: Option<Duration>,
    /// Zero is no limit.
    pub depth: u32,
    /// Zero is no limit.
    pub nodes: u64,
    pub seed: Option<u64>,
    pub ponder: bool,
    /// Added to a side's clock after each of its turns.
    pub increment: Duration,
    /// The move overhead: the time that each move is assumed to lose outside the search.
    pub margin: Duration,
    /// How the protocol names Connect6 cells.
    pub coordinates: Coordinates,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            settings: Settings::default(),
            movetime: None,
            depth: 0,
            nodes: 0,
            seed: None,
            ponder: false,
            increment: Duration::ZERO,
            margin: Duration::from_millis(15),
            coordinates: Coordinates::Native,
        }
    }
}

impl Options {
    /// The limits of a search with no clock.
    pub fn limits(&self) -> Limits {
        self.limits_with(TimeBudget::fixed(DEFAULT_MOVETIME))
    }

    /// As [`Options::limits`], with `default` in place of the default `movetime`.
    pub fn limits_with(&self, default: TimeBudget) -> Limits {
        Limits {
            time: self.movetime.map_or(Some(default), |time| (!time.is_zero()).then(|| TimeBudget::fixed(time))),
            depth: (self.depth > 0).then_some(self.depth),
            nodes: (self.nodes > 0).then_some(self.nodes),
        }
    }
}

/// One option, as `set` and `get` know it.
pub struct OptionSpec {
    pub name: &'static str,
    pub get: fn(&Options) -> String,
    pub set: fn(&mut Options, &str) -> Result<(), String>,
}

impl OptionSpec {
    pub fn find(name: &str) -> Option<&'static OptionSpec> {
        OPTIONS.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }
}

pub const OPTIONS: &[OptionSpec] = &[
    OptionSpec {
        name: "level",
        get: |options| options.settings.level.to_string(),
        set: |options, text| parse_level(text).map(|level| options.settings.level = level),
    },
    OptionSpec {
        name: "movetime",
        get: |options| options.movetime.unwrap_or(DEFAULT_MOVETIME).as_millis().to_string(),
        set: |options, text| parse_milliseconds(text).map(|time| options.movetime = Some(time)),
    },
    OptionSpec {
        name: "depth",
        get: |options| options.depth.to_string(),
        set: |options, text| parse_depth(text).map(|depth| options.depth = depth),
    },
    OptionSpec {
        name: "nodes",
        get: |options| options.nodes.to_string(),
        set: |options, text| parse_count(text).map(|nodes| options.nodes = nodes),
    },
    OptionSpec {
        name: "threads",
        get: |options| options.settings.threads.to_string(),
        set: |options, text| parse_threads(text).map(|threads| options.settings.threads = threads),
    },
    OptionSpec {
        name: "hash",
        get: |options| options.settings.hash_mib.to_string(),
        set: |options, text| parse_hash(text).map(|mib| options.settings.hash_mib = mib),
    },
    OptionSpec {
        name: "seed",
        get: |options| options.seed.map_or("random".to_owned(), |seed| seed.to_string()),
        set: |options, text| parse_seed(text).map(|seed| options.seed = seed),
    },
    OptionSpec {
        name: "book",
        get: |options| format_switch(options.settings.book),
        set: |options, text| parse_switch(text).map(|on| options.settings.book = on),
    },
    OptionSpec {
        name: "ponder",
        get: |options| format_switch(options.ponder),
        set: |options, text| parse_switch(text).map(|on| options.ponder = on),
    },
    OptionSpec {
        name: "cpu",
        get: |options| options.settings.cpu.to_string(),
        set: |options, text| parse_cpu(text).map(|cpu| options.settings.cpu = cpu),
    },
    OptionSpec {
        name: "increment",
        get: |options| options.increment.as_millis().to_string(),
        set: |options, text| parse_milliseconds(text).map(|time| options.increment = time),
    },
    OptionSpec {
        name: "margin",
        get: |options| options.margin.as_millis().to_string(),
        set: |options, text| parse_milliseconds(text).map(|time| options.margin = time),
    },
    OptionSpec {
        name: "variety",
        get: |options| (f64::from(options.settings.variety) / 100.0).to_string(),
        set: |options, text| parse_variety(text).map(|variety| options.settings.variety = variety),
    },
    OptionSpec {
        name: "coordinates",
        get: |options| options.coordinates.to_string(),
        set: |options, text| Coordinates::parse(text).map(|coordinates| options.coordinates = coordinates),
    },
];

fn parse_within(text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("expected a whole number from {} to {}", range.start(), range.end()))
}

pub(crate) fn parse_level(text: &str) -> Result<Level, String> {
    text.parse().map_err(str::to_owned)
}

pub(crate) fn parse_milliseconds(text: &str) -> Result<Duration, String> {
    parse_within(text, 0..=MAX_MILLISECONDS).map(Duration::from_millis)
}

pub(crate) fn parse_depth(text: &str) -> Result<u32, String> {
    parse_within(text, 0..=MAX_DEPTH.into()).map(|depth| depth as u32)
}

pub(crate) fn parse_count(text: &str) -> Result<u64, String> {
    parse_within(text, 0..=u64::MAX)
}

pub(crate) fn parse_threads(text: &str) -> Result<usize, String> {
    parse_within(text, 1..=Settings::MAX_THREADS as u64).map(|threads| threads as usize)
}

pub(crate) fn parse_hash(text: &str) -> Result<usize, String> {
    parse_within(text, 1..=Settings::MAX_HASH_MIB as u64).map(|mib| mib as usize)
}

pub(crate) fn parse_seed(text: &str) -> Result<Option<u64>, String> {
    if text.eq_ignore_ascii_case("random") { Ok(None) } else { parse_count(text).map(Some) }
}

pub(crate) fn parse_discs(text: &str) -> Result<f64, String> {
    let discs = text.parse().ok().filter(|discs| (0.0..=128.0).contains(discs));
    discs.ok_or_else(|| "expected a number of discs from 0 to 128, such as 0.5".to_owned())
}

/// Reads discs, and gives hundredths.
pub(crate) fn parse_variety(text: &str) -> Result<u16, String> {
    parse_discs(text).map(|discs| (100.0 * discs).round() as u16)
}

pub(crate) fn parse_switch(text: &str) -> Result<bool, String> {
    match text.to_ascii_lowercase().as_str() {
        "on" | "true" | "1" => Ok(true),
        "off" | "false" | "0" => Ok(false),
        _ => Err("expected on or off".to_owned()),
    }
}

fn format_switch(on: bool) -> String {
    if on { "on" } else { "off" }.to_owned()
}

/// Reads `auto`, `portable` or the name of an available SIMD path, so that what `get` prints can be set again.
pub(crate) fn parse_cpu(text: &str) -> Result<CpuPath, String> {
    if text.eq_ignore_ascii_case("auto") {
        return Ok(CpuPath::detect());
    }
    let named = CpuPath::available().find(|path| path.to_string().eq_ignore_ascii_case(text));
    named.ok_or_else(|| "expected auto or portable".to_owned())
}
