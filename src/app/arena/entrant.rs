//! An entrant in a match or a tournament: an engine's command line, its protocol, its limits and its options.

use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};

use crate::app::batch::seconds::parse_seconds;
use crate::app::child::CommandLine;
use crate::base::GameKind;
use crate::record::results::EngineSettings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineProtocol {
    Native,
    Gtp,
    NBoard,
    ConnectMore,
    Botzone,
    Sau,
}

impl EngineProtocol {
    const ALL: [EngineProtocol; 6] = [
        EngineProtocol::Native,
        EngineProtocol::Gtp,
        EngineProtocol::NBoard,
        EngineProtocol::ConnectMore,
        EngineProtocol::Botzone,
        EngineProtocol::Sau,
    ];

    const fn name(self) -> &'static str {
        match self {
            EngineProtocol::Native => "native",
            EngineProtocol::Gtp => "gtp",
            EngineProtocol::NBoard => "nboard",
            EngineProtocol::ConnectMore => "connectmore",
            EngineProtocol::Botzone => "botzone",
            EngineProtocol::Sau => "sau",
        }
    }

    const fn plays(self, kind: GameKind) -> bool {
        !matches!(
            (self, kind),
            (EngineProtocol::NBoard, GameKind::Connect6)
                | (EngineProtocol::ConnectMore | EngineProtocol::Sau, GameKind::Reversi)
        )
    }
}

/// A Fischer time control: the time for the whole game, and the increment that each turn adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    pub main: Duration,
    pub increment: Duration,
}

impl FromStr for TimeControl {
    type Err = String;

    fn from_str(text: &str) -> Result<TimeControl, String> {
        let (main, increment) = text.split_once('+').unwrap_or((text, "0"));
        let increment = if increment.parse() == Ok(0.0) { Duration::ZERO } else { parse_seconds(increment)? };
        Ok(TimeControl { main: parse_seconds(main)?, increment })
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.main.as_secs_f64(), self.increment.as_secs_f64())
    }
}

/// Search limits. An engine that is given none searches as its own settings say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::Args)]
#[command(next_help_heading = "Limits for every engine")]
pub struct TurnLimits {
    /// Milliseconds for each turn
    #[arg(long, value_name = "MS")]
    pub movetime: Option<u32>,
    /// Seconds for the game and for each turn, such as 60 or 10+0.1. An engine that runs out loses
    #[arg(long, value_name = "MAIN[+INCREMENT]")]
    pub clock: Option<TimeControl>,
    /// Search depth
    #[arg(long, value_name = "N")]
    pub depth: Option<u32>,
    /// Nodes for each turn
    #[arg(long, value_name = "N")]
    pub nodes: Option<u64>,
}

impl TurnLimits {
    /// The limits other than the clock, by name. Zero means no limit, as in the native protocol.
    pub fn per_move_limits(&self) -> [(&'static str, u64); 3] {
        [
            ("depth", self.depth.unwrap_or(0).into()),
            ("nodes", self.nodes.unwrap_or(0)),
            ("movetime", self.movetime.unwrap_or(0).into()),
        ]
    }

    pub fn is_timed(&self) -> bool {
        self.clock.is_some() || self.movetime > Some(0)
    }

    pub fn is_limited(&self) -> bool {
        self.clock.is_some() || self.per_move_limits().iter().any(|&(_, limit)| limit > 0)
    }
}

#[derive(Clone, Debug)]
pub struct Entrant {
    pub name: String,
    pub protocol: EngineProtocol,
    pub command: CommandLine,
    pub limits: TurnLimits,
    /// Names and values of the engine's own options, in the order given.
    pub options: Vec<(String, String)>,
    /// The `send=` lines, which each new process is sent verbatim after the options.
    pub startup_lines: Vec<String>,
    /// Whether each game gets a new process.
    pub restart: bool,
}

impl Entrant {
    /// Parses `engine` as `[PROTOCOL:]COMMAND`, then applies the `KEY=VALUE` settings. The last one for a key wins.
    pub fn new<'a>(
        engine: &str,
        kind: GameKind,
        limits: TurnLimits,
        settings: impl Iterator<Item = &'a String>,
    ) -> anyhow::Result<Entrant> {
        let prefixed =
            |protocol: EngineProtocol| Some((protocol, engine.strip_prefix(protocol.name())?.strip_prefix(':')?));
        let (protocol, command) =
            EngineProtocol::ALL.into_iter().find_map(prefixed).unwrap_or((EngineProtocol::Native, engine));
        ensure!(protocol.plays(kind), "the {} protocol cannot play {kind}", protocol.name());
        let command: CommandLine = command.parse().map_err(|error| anyhow!("cannot start {engine:?}: {error}"))?;
        let (options, startup_lines) = (Vec::new(), Vec::new());
        let mut entrant =
            Entrant { name: command.name(), protocol, command, limits, options, startup_lines, restart: false };
        for setting in settings {
            entrant.apply_setting(setting).with_context(|| format!("bad setting {setting:?}"))?;
        }
        Ok(entrant)
    }

    fn apply_setting(&mut self, setting: &str) -> anyhow::Result<()> {
        ensure!(!setting.contains(['\n', '\r']), "it must be one line");
        let pair = setting.split_once('=').filter(|(key, value)| !key.is_empty() && !value.trim().is_empty());
        let (key, value) = pair.context("write KEY=VALUE")?;
        let is_bot = self.protocol == EngineProtocol::Botzone;
        match (key, value) {
            ("name", _) => value.clone_into(&mut self.name),
            ("dir", _) if !Path::new(value).is_dir() => bail!("there is no such directory"),
            ("dir", _) => self.command.directory = Some(value.into()),
            ("send", _) if is_bot => bail!("a Botzone bot reads nothing but its requests"),
            ("send", _) => self.startup_lines.push(value.to_owned()),
            ("restart", "on" | "off") => self.restart = value == "on",
            ("restart", _) => bail!("write on or off"),
            ("depth", _) => self.limits.depth = Some(value.parse()?),
            ("nodes", _) => self.limits.nodes = Some(value.parse()?),
            ("movetime", _) => self.limits.movetime = Some(value.parse()?),
            ("clock", "0") => self.limits.clock = None,
            ("clock", _) => self.limits.clock = Some(value.parse().map_err(anyhow::Error::msg)?),
            ("simple" | "keep-running", _) if is_bot && !matches!(value, "on" | "off") => bail!("write on or off"),
            _ if is_bot && !matches!(key, "simple" | "keep-running") => {
                bail!("a Botzone bot has no options but simple and keep-running")
            }
            _ if self.protocol == EngineProtocol::Sau => {
                bail!("the sau protocol has no options; send=LINE sends any line")
            }
            _ => self.options.push((key.to_owned(), value.to_owned())),
        }
        Ok(())
    }

    /// The entrant as a results file's header records it. A match can be resumed only if these settings are unchanged.
    pub fn entry(&self) -> EngineSettings {
        EngineSettings {
            name: self.name.clone(),
            protocol: self.protocol.name().to_owned(),
            command: self.command.to_string(),
            dir: self.command.directory.as_ref().map(|directory| directory.to_string_lossy().into_owned()),
            movetime: self.limits.movetime,
            clock: self.limits.clock.map(|clock| clock.to_string()),
            depth: self.limits.depth,
            nodes: self.limits.nodes,
            options: self.options.iter().map(|(key, value)| format!("{key}={value}")).collect(),
            send: self.startup_lines.clone(),
            restart: self.restart,
        }
    }

    /// The last value given to the engine option `name`.
    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().rfind(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}
