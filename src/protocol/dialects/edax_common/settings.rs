//! Edax's options, which are its flags, the lines of its option files and commands at its console.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::base::Colour;
use crate::engine::TimeControl;
use crate::game::Game;
use crate::protocol::dialects::time_format;
use crate::protocol::failure::{Failure, echo};
use crate::protocol::level::{self, EdaxLevel};
use crate::search;
use crate::session::{Options, Session, options};

/// Edax's options that take a value and have no effect in flipsix.
const IGNORED: &str = "alpha beta all-best speed nps inc-pvnode-sort-depth inc-cutnode-sort-depth \
    inc-allnode-sort-depth ggs-host ggs-login ggs-password ggs-port ggs-open probcut-d pv-debug pv-check pv-guess \
    game-file eval-file book-file search-log-file ui-log-file ggs-log-file echo auto-start auto-store auto-swap repeat";
/// Edax's `-h N` asks for a transposition table of 2^N entries. Its tables take about this much for each.
const BYTES_PER_ENTRY: u64 = 32;
/// What Edax uses in place of a `game-time` or `move-time` of 0.
const TIME_FOR_ZERO: Duration = Duration::from_secs(1);

/// The Edax options that have no counterpart in the session's `Options`. They carry over when the console switches to
/// another protocol.
#[derive(Clone, Debug)]
pub struct EdaxSettings {
    pub level: EdaxLevel,
    /// Each side's time for a whole game.
    pub game_time: Option<Duration>,
    /// From 0 to 4. At 0 no board is drawn, and from 2 each iteration of a search gets a row.
    pub verbosity: u32,
    /// Iterations of a smaller depth than this are not printed.
    pub noise: u32,
    /// The width of a row of the search table, in columns.
    pub width: Option<usize>,
    /// By colour, whether the engine plays that side without waiting for `go`. Edax's `mode` sets it.
    pub plays: [bool; 2],
    /// Whether the console quits when the game ends.
    pub auto_quit: bool,
    /// The engine's name, as it is sent to XBoard.
    pub name: String,
}

impl Default for EdaxSettings {
    fn default() -> EdaxSettings {
        EdaxSettings {
            level: EdaxLevel::default(),
            game_time: None,
            verbosity: 1,
            noise: 0,
            width: None,
            plays: [false; 2],
            auto_quit: false,
            name: env!("CARGO_PKG_NAME").to_owned(),
        }
    }
}

/// The result of [`EdaxSettings::set`].
#[derive(Debug, PartialEq, Eq)]
pub enum SetOutcome {
    Taken,
    /// The value was adjusted, or the option has no effect. The text says which.
    Warning(String),
    Unknown,
}

impl EdaxSettings {
    /// Starts `game` with full clocks. The transposition table stays, since scripts set a board before each move.
    pub fn start_game(&self, session: &mut Session, game: Game) {
        session.set_game(game);
        if let Some(main) = self.game_time {
            session.set_time_control(Some(TimeControl { main, overtime: None }));
        }
    }

    /// Sets one option. A failure changes nothing.
    pub fn set(&mut self, session: &mut Session, name: &str, text: &str) -> Result<SetOutcome, Failure> {
        let (mut new, mut options) = (self.clone(), session.options());
        let mut value = OptionValue::new(name, text);
        match name {
            "l" | "level" => {
                (new.level.number, options.depth) = (Some(value.number(0..=level::MAX)?), 0);
                options.movetime.get_or_insert(Duration::ZERO);
            }
            "d" | "depth" => options.depth = value.number(1..=level::MAX)?,
            "selectivity" => new.level.percent = Some(level::PERCENTS[value.number(0..=5)? as usize]),
            "t" | "game-time" => (new.game_time, options.movetime) = (Some(value.time()?), Some(Duration::ZERO)),
            "move-time" => (new.game_time, options.movetime) = (None, Some(less_margin(value.time()?, &options))),
            "n" | "n-tasks" => {
                options.settings.threads = value.number(1..=search::Settings::MAX_THREADS as u32)? as usize;
            }
            "h" | "hash-table-size" => {
                options.settings.hash_mib = (BYTES_PER_ENTRY << value.number(10..=31)? >> 20).max(1) as usize;
            }
            "book-usage" => options.settings.book = value.switch()?,
            "book-randomness" => options.settings.variety = 100 * value.number(0..=128)? as u16,
            "ponder" => options.ponder = value.switch()?,
            "verbose" => new.verbosity = value.number(0..=4)?,
            "noise" => new.noise = value.number(0..=level::MAX)?,
            "width" => new.width = Some(value.number(3..=250)? as usize),
            "m" | "mode" => {
                let mode = value.number(0..=3)?;
                new.plays = Colour::BOTH.map(|colour| mode == 2 || mode as usize == colour.opponent().index());
            }
            "auto-quit" => new.auto_quit = value.switch()?,
            "name" => new.name = text.replace('"', "'"),
            _ if IGNORED.split(' ').any(|ignored| ignored == name) => {
                value.outcome = SetOutcome::Warning(no_effect(name))
            }
            _ => value.outcome = SetOutcome::Unknown,
        }
        session.set_options(options)?;
        if matches!(name, "t" | "game-time" | "move-time") {
            session.set_time_control(new.game_time.map(|main| TimeControl { main, overtime: None }));
        }
        *self = new;
        Ok(value.outcome)
    }
}

pub fn no_effect(name: &str) -> String {
    format!("{name} has no effect in flipsix")
}

/// Reads `[set] NAME [=] VALUE`, the form of a command and of a line in an option file.
pub fn split(line: &str) -> (String, &str) {
    fn first_word(text: &str) -> (String, &str) {
        let (word, rest) = text.trim().split_once([' ', '\t', '=']).unwrap_or((text.trim(), ""));
        (word.to_ascii_lowercase(), rest.trim_start().trim_start_matches('=').trim_start())
    }
    let (name, rest) = first_word(line);
    if name == "set" { first_word(rest) } else { (name, rest) }
}

pub fn without_comment(text: &str) -> &str {
    text.split(['#', '%']).next().unwrap_or(text).trim_end()
}

/// The whole number at the start of `text`, and the rest, which Edax ignores.
pub fn leading_number(text: &str) -> Option<(i64, &str)> {
    let rest = text.strip_prefix(['+', '-']).unwrap_or(text).trim_start_matches(|letter: char| letter.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

/// Reads a level, for XBoard's `sd`.
pub fn parse_level(text: &str) -> Result<u32, Failure> {
    OptionValue::new("level", text).number(0..=level::MAX)
}

/// A `movetime` that gets the move to the client within `time`.
fn less_margin(time: Duration, options: &Options) -> Duration {
    time.saturating_sub(options.margin).max(time / 2)
}

/// Parses the value of one option, and records any warning about it.
struct OptionValue<'a> {
    name: &'a str,
    text: &'a str,
    outcome: SetOutcome,
}

impl<'a> OptionValue<'a> {
    fn new(name: &'a str, text: &'a str) -> OptionValue<'a> {
        OptionValue { name, text: without_comment(text), outcome: SetOutcome::Taken }
    }

    fn warn(&mut self, fault: &str, taken: impl Display) {
        self.outcome = SetOutcome::Warning(format!("{} {} {fault}; using {taken}", self.name, echo(self.text)));
    }

    fn invalid(&self, expected: &str) -> Failure {
        Failure::new("invalid value", format!("{} {}: expected {expected}", self.name, echo(self.text)))
    }

    /// As in Edax, a number is clamped to `range`.
    fn number(&mut self, range: RangeInclusive<u32>) -> Result<u32, Failure> {
        let (asked, rest) = leading_number(self.text).ok_or_else(|| self.invalid("a whole number"))?;
        let taken = asked.clamp((*range.start()).into(), (*range.end()).into());
        if taken != asked {
            self.warn("is out of range", taken);
        } else if !rest.is_empty() {
            self.warn("is more than a whole number", taken);
        }
        Ok(taken as u32)
    }

    /// Reads a time. Like Edax it ignores any unit, so `500ms` is 500 seconds, but it warns of that.
    fn time(&mut self) -> Result<Duration, Failure> {
        let unit = self.text.trim_start_matches(|letter: char| letter.is_ascii_digit() || ":.".contains(letter));
        let read = time_format::parse(self.text).map(|time| (time, ""));
        let read = read.or_else(|| Some((time_format::parse(self.text.strip_suffix(unit)?)?, unit.trim())));
        let (asked, unit) = read.ok_or_else(|| self.invalid("a time in seconds, or as MINUTES:SECONDS"))?;
        let taken = if asked.is_zero() { TIME_FOR_ZERO } else { asked };
        if taken != asked {
            self.warn("is out of range", time_format::format(taken));
        } else if !"seconds".starts_with(unit) {
            self.warn("is read as seconds", time_format::format(taken));
        }
        Ok(taken)
    }

    fn switch(&self) -> Result<bool, Failure> {
        match self.text.to_ascii_lowercase().as_str() {
            "yes" => Ok(true),
            "no" => Ok(false),
            text => options::parse_switch(text).map_err(|_| self.invalid("on or off")),
        }
    }
}
