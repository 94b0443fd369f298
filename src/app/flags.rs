//! The engine's options as command-line flags, for every subcommand that searches.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::anyhow;
use clap::{Arg, Args};

use crate::engine::Engine;
use crate::notation::Coordinates;
use crate::search::{Level, Limits, Settings};
use crate::session::options::{self, Options};
use crate::simd::CpuPath;

// A flag that was not given is `None`, so a subcommand can put in a default of its own. This is not a doc comment, as
// clap would show it in `--help` in place of the subcommand's description.
#[derive(Args, Clone, Debug, Default)]
pub struct EngineFlags {
    /// Playing strength: random, greedy, 1 to 10, or max [default: max]
    #[arg(long, value_parser = options::parse_level, help_heading = "Engine")]
    pub level: Option<Level>,
    /// Milliseconds for each search; 0 is no limit
    #[arg(long, value_name = "MS", value_parser = options::parse_milliseconds, help_heading = "Engine")]
    pub movetime: Option<Duration>,
    /// Search depth: Reversi plies, or in Connect6 steps of four times the work; 0 is no limit
    #[arg(long, value_name = "N", value_parser = options::parse_depth, help_heading = "Engine")]
    pub depth: Option<u32>,
    /// Nodes for each search; 0 is no limit
    #[arg(long, value_name = "N", value_parser = options::parse_count, help_heading = "Engine")]
    pub nodes: Option<u64>,
    /// Search threads [default: 1]
    #[arg(long, value_name = "N", value_parser = options::parse_threads, help_heading = "Engine")]
    pub threads: Option<usize>,
    /// Size of the transposition table [default: 64]
    #[arg(long, value_name = "MIB", value_parser = options::parse_hash, help_heading = "Engine")]
    pub hash: Option<usize>,
    /// Make the random choices repeatable
    #[arg(long, value_name = "N", value_parser = parse_seed, help_heading = "Engine")]
    pub seed: Option<u64>,
    /// Whether to play from the opening book [default: on]
    #[arg(long, value_name = "on|off", value_parser = options::parse_switch, help_heading = "Engine")]
    pub book: Option<bool>,
    /// The most discs that a book move may give away for variety [default: 0.5]
    #[arg(long, value_name = "DISCS", value_parser = options::parse_variety, help_heading = "Engine")]
    pub variety: Option<u16>,
    /// Instruction set: the fastest that the CPU has, or plain code [default: auto]
    #[arg(long, value_name = "auto|portable", value_parser = options::parse_cpu, help_heading = "Engine")]
    pub cpu: Option<CpuPath>,
    /// Weights to use in place of the built-in ones, or a book to lay over the built-in one; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Engine")]
    pub weights: Vec<PathBuf>,
}

/// For clap's `mut_arg`: keeps an engine flag that a subcommand refuses out of its help. The flag is still parsed, so
/// that the refusal can give its reason.
pub fn hidden(flag: Arg) -> Arg {
    flag.hide(true)
}

/// For clap's `mut_arg`: the help of `--threads` in a subcommand with a `default` of its own.
pub fn threads_help(default: &str) -> impl FnOnce(Arg) -> Arg {
    move |flag| flag.help(format!("Search threads [default: {default}]"))
}

/// A number, or `random` for a seed that is drawn now.
fn parse_seed(text: &str) -> Result<u64, String> {
    Ok(options::parse_seed(text)?.unwrap_or_else(|| fastrand::u64(..)))
}

impl EngineFlags {
    pub fn settings(&self) -> Settings {
        let default = Settings::default();
        Settings {
            level: self.level.unwrap_or(default.level),
            threads: self.threads.unwrap_or(default.threads),
            hash_mib: self.hash.unwrap_or(default.hash_mib),
            book: self.book.unwrap_or(default.book),
            variety: self.variety.unwrap_or(default.variety),
            cpu: self.cpu.unwrap_or(default.cpu),
            ..default
        }
    }

    pub fn options(&self) -> Options {
        Options {
            settings: self.settings(),
            movetime: self.movetime,
            depth: self.depth.unwrap_or(0),
            nodes: self.nodes.unwrap_or(0),
            seed: self.seed,
            ..Options::default()
        }
    }

    /// The limits of each search. The time is one second unless `--movetime` is given.
    pub fn limits(&self) -> Limits {
        self.options().limits()
    }

    /// The limits that the user gave. The default `--movetime` is left out: it would make a search by depth or nodes
    /// differ from run to run.
    pub fn given_limits(&self) -> Limits {
        let limits = self.limits();
        Limits { time: limits.time.filter(|_| self.movetime.is_some()), ..limits }
    }

    /// As [`EngineFlags::limits`], but a depth or a number of nodes takes the place of the default time.
    pub fn limits_for_batch(&self) -> Limits {
        let given = self.given_limits();
        if given.depth.is_some() || given.nodes.is_some() { given } else { self.limits() }
    }

    /// An engine set up as the flags ask.
    pub fn engine(&self) -> anyhow::Result<Engine> {
        // Apply the settings through `configure`, so that too little memory for `--hash` fails now, not in mid-game.
        let mut engine = Engine::new(Settings::default());
        engine.configure(self.settings())?;
        if let Some(seed) = self.seed {
            engine.seed(seed);
        }
        for path in &self.weights {
            engine.load_file(path).map_err(|error| anyhow!("cannot load {error}"))?;
        }
        Ok(engine)
    }
}

// The flags that only matter in a game against a clock or another program.
#[derive(Args, Clone, Debug, Default)]
pub struct PlayFlags {
    /// Whether to think on the opponent's time [default: off]
    #[arg(long, value_name = "on|off", value_parser = options::parse_switch, help_heading = "Clocks")]
    ponder: Option<bool>,
    /// Milliseconds added to a clock after each turn [default: 0]
    #[arg(long, value_name = "MS", value_parser = options::parse_milliseconds, help_heading = "Clocks")]
    increment: Option<Duration>,
    /// Milliseconds of lag to allow for on each move [default: 15]
    #[arg(long, value_name = "MS", value_parser = options::parse_milliseconds, help_heading = "Clocks")]
    margin: Option<Duration>,
}

impl PlayFlags {
    pub fn apply_to(&self, options: Options) -> Options {
        Options {
            ponder: self.ponder.unwrap_or(options.ponder),
            increment: self.increment.unwrap_or(options.increment),
            margin: self.margin.unwrap_or(options.margin),
            ..options
        }
    }
}

// For every subcommand that reads or prints cells.
#[derive(Args, Clone, Copy, Debug, Default)]
pub struct CoordinatesFlag {
    /// How Connect6 cells are named: native (J9 is the centre), little-golem (j10) or championship (J10)
    /// [default: native]
    #[arg(long, value_name = "NAME", value_parser = Coordinates::parse)]
    coordinates: Option<Coordinates>,
}

impl CoordinatesFlag {
    pub fn get(self) -> Coordinates {
        self.coordinates.unwrap_or_default()
    }
}
