//! The options as command-line flags, for every subcommand that searches.

use std::time::Duration;

use clap::Args;

use super::options::{self, Options};
use crate::engine::Engine;
use crate::search::{CpuPath, Level, Limits, Settings};

// A flag that was not given is `None`, so a subcommand can put in a default of its own. This is not
// a doc comment, as clap would show it in place of the subcommand's.
#[derive(Args, Clone, Debug, Default)]
pub struct EngineFlags {
    /// Playing strength: random, greedy, 1 to 10, or max
    #[arg(long, value_parser = options::parse_level, help_heading = "Engine")]
    pub level: Option<Level>,
    /// Milliseconds for each search; 0 is no limit
    #[arg(long, value_name = "MS", value_parser = options::parse_milliseconds, help_heading = "Engine")]
    pub movetime: Option<Duration>,
    /// Search depth, in Reversi plies or Connect6 turns; 0 is no limit
    #[arg(long, value_name = "N", value_parser = options::parse_depth, help_heading = "Engine")]
    pub depth: Option<u32>,
    /// Nodes for each search; 0 is no limit
    #[arg(long, value_name = "N", value_parser = options::parse_count, help_heading = "Engine")]
    pub nodes: Option<u64>,
    /// Search threads [default: 1]
    #[arg(long, value_name = "N", value_parser = options::parse_threads, help_heading = "Engine")]
    pub threads: Option<usize>,
    /// Size of the hash table [default: 64]
    #[arg(long, value_name = "MIB", value_parser = options::parse_hash, help_heading = "Engine")]
    pub hash: Option<usize>,
    /// Makes the random choices repeatable
    #[arg(long, value_name = "N", value_parser = options::parse_count, help_heading = "Engine")]
    pub seed: Option<u64>,
    /// Whether to play from the opening book [default: on]
    #[arg(long, value_name = "on|off", value_parser = options::parse_switch, help_heading = "Engine")]
    pub book: Option<bool>,
    /// Instruction set: the fastest that the CPU has, or plain code [default: auto]
    #[arg(long, value_name = "auto|portable", value_parser = options::parse_cpu, help_heading = "Engine")]
    pub cpu: Option<CpuPath>,
}

impl EngineFlags {
    pub fn settings(&self) -> Settings {
        let default = Settings::default();
        Settings {
            level: self.level.unwrap_or(default.level),
            threads: self.threads.unwrap_or(default.threads),
            hash_mib: self.hash.unwrap_or(default.hash_mib),
            book: self.book.unwrap_or(default.book),
            cpu: self.cpu.unwrap_or(default.cpu),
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

    /// One second a search, unless `--movetime` says otherwise.
    pub fn limits(&self) -> Limits {
        self.options().limits()
    }

    /// An engine set up as the flags ask.
    pub fn engine(&self) -> anyhow::Result<Engine> {
        // Going through `configure` refuses a `--hash` that cannot be had now, not in mid-game.
        let mut engine = Engine::new(Settings::default());
        engine.configure(self.settings())?;
        if let Some(seed) = self.seed {
            engine.seed(seed);
        }
        Ok(engine)
    }
}
