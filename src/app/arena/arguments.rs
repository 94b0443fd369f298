//! The flags of `flipsix match`, and their conversion into a checked `MatchPlan`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail, ensure};

use super::cpu_ratio::{parse_ratio, start_movetime};
use super::entrant::{EngineProtocol, Entrant, TurnLimits};
use super::openings::Openings;
use super::pairings::Pairings;
use super::plan::MatchPlan;
use super::referee::Timeouts;
use super::results::MAX_GAMES;
use super::sprt::Sprt;
use crate::app::batch::seconds::parse_seconds;
use crate::base::GameKind;
use crate::base::Shard;
use crate::game::Game;
use crate::record::results::{Lineup, MAX_ENTRANTS, MatchSetup};

const DEFAULT_GAMES: u32 = 100;
const DEFAULT_SPRT_GAMES: u32 = 100_000;
const DEFAULT_MARGIN_MILLISECONDS: u32 = 100;

const EXAMPLES: &str = "\
Settings, for -1, -2, --entrant and --each:
  movetime, clock, depth, nodes  This engine's own limit; 0 lifts it
  name                           Its name in the report
  dir                            Its working directory
  restart=on                     A new process for each game
  send                           A line to send when it starts; may be repeated (not botzone)
  simple=on, keep-running=on     The simple form in place of JSON; one process for a game (botzone only)
  any other key                  An option of the engine (not botzone or sau)

Examples:
  flipsix match ./new ./old --nodes 20000 --sprt 0,10 --jobs 4 --results gain.jsonl
  flipsix match flipsix flipsix --game connect6 --movetime 50 -1 threads=2
  flipsix match flipsix 'gtp:gtp-rhino -l 2' -1 depth=3
  flipsix match flipsix nboard:./ntest --depth 16 --cpu-ratio 0.1
  flipsix match ./mine flipsix flipsix --entrant 2:level=3 --entrant 3:level=6
  flipsix match --report part1.jsonl part2.jsonl";

/// The flags that only affect the playing of games. They conflict with `--report`, which plays none.
const PLAYING_FLAGS: [&str; 21] = [
    "engines", "game", "size", "games", "gauntlet", "first", "second", "entrant", "each", "openings", "plies", "seed",
    "jobs", "results", "shard", "timeout", "margin", "movetime", "clock", "depth", "nodes",
];

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Two for a match, more for a tournament. Each is [PROTOCOL:]COMMAND, where PROTOCOL is native (the default),
    /// gtp, nboard, botzone, sau or connectmore
    #[arg(value_name = "ENGINE", required_unless_present = "report")]
    engines: Vec<String>,
    /// reversi or connect6
    #[arg(long, default_value = "reversi", value_parser = GameKind::parse)]
    game: GameKind,
    /// The board size [default: 8 for Reversi, 19 for Connect6, or 15 with a Botzone bot]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// Games for each pairing: an even number, as each opening is played with both colours
    /// [default: 100, or up to 100000 with --sprt]
    #[arg(long, short = 'n', value_name = "N", value_parser = clap::value_parser!(u32).range(2..=MAX_GAMES.into()))]
    games: Option<u32>,
    /// The first engine plays each of the others, which do not play each other [default: a round robin]
    #[arg(long)]
    gauntlet: bool,
    /// A setting for the first engine
    #[arg(long, short = '1', value_name = "KEY=VALUE")]
    first: Vec<String>,
    /// A setting for the second engine
    #[arg(long, short = '2', value_name = "KEY=VALUE")]
    second: Vec<String>,
    /// A setting for engine N, counting from 1
    #[arg(long, short, value_name = "N:KEY=VALUE", value_parser = parse_numbered)]
    entrant: Vec<(usize, String)>,
    /// A setting for every engine
    #[arg(long, value_name = "KEY=VALUE")]
    each: Vec<String>,
    /// Openings: one a line, or games or positions in any record format [default: generated and balanced]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Moves in a generated opening, or where to cut the openings of a file [default: 8 in Reversi, fewer under 8x8,
    /// and 5 stones in Connect6; a file is cut only if it holds whole games]
    #[arg(long, value_name = "N")]
    plies: Option<usize>,
    /// Picks the openings and the engines' seeds
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many games to play at the same time
    #[arg(long, short, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: u16,
    /// Stop once a sequential probability ratio test tells whether the first engine is ELO0 or ELO1 stronger than
    /// the second. The error rates ALPHA and BETA default to 0.05
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", allow_hyphen_values = true, conflicts_with = "shard")]
    pub(super) sprt: Option<Sprt>,
    /// Steer the first engine's movetime so that it uses R times the second's CPU time. --movetime, --depth and
    /// --nodes then limit only the second
    #[arg(long, value_name = "R", value_parser = parse_ratio, conflicts_with = "report")]
    cpu_ratio: Option<f64>,
    /// Append each game to this file, and resume from it
    #[arg(long, value_name = "FILE")]
    pub(super) results: Option<PathBuf>,
    /// Replace the results file if it holds anything but this match
    #[arg(long, requires = "results")]
    pub(super) force: bool,
    /// Play only every Nth pair of games, starting with pair I
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Play nothing: report on the results files of one match or tournament
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = PLAYING_FLAGS)]
    pub(super) report: Vec<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    pub(super) json: bool,
    /// An engine loses if a reply takes this long, beyond its movetime. A move on a clock is limited by the clock
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    timeout: Duration,
    /// How far an engine may overstep its clock without losing, or its movetime without being reported [default: 100]
    #[arg(long, value_name = "MS")]
    margin: Option<u32>,
    #[command(flatten)]
    limits: TurnLimits,
}

fn parse_numbered(text: &str) -> Result<(usize, String), &'static str> {
    let parts = text.split_once(':').and_then(|(number, setting)| Some((number.parse().ok()?, setting.to_owned())));
    parts.ok_or("write the engine's number first, as in 3:depth=4")
}

impl Arguments {
    pub(super) fn plan(&self) -> anyhow::Result<MatchPlan> {
        let mut entrants = self.entrants()?;
        if let Some(target) = self.cpu_ratio {
            self.prepare_cpu_ratio(target, &mut entrants)?;
        }
        let mut warnings = Vec::new();
        let start = self.start(&entrants, &mut warnings)?;
        let openings = self.openings(&start, &entrants, &mut warnings)?;
        let setup = self.setup(&start, &entrants, &openings);
        let pairings = Pairings::of(&setup);
        let games = self.games.unwrap_or(if self.sprt.is_some() { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES });
        ensure!(games.is_multiple_of(2), "--games must be even, since each opening is played with both colours");
        ensure!(games <= MAX_GAMES / pairings.count() as u32, "that is over the limit of {MAX_GAMES} games in all");
        ensure!(self.sprt.is_none() || entrants.len() == 2, "--sprt compares two engines, not {}", entrants.len());
        if self.margin.is_some() && !entrants.iter().any(|entrant| entrant.limits.is_timed()) {
            warnings.push("--margin has no effect without a clock or a movetime".to_owned());
        }
        let margin = Duration::from_millis(self.margin.unwrap_or(DEFAULT_MARGIN_MILLISECONDS).into());
        Ok(MatchPlan {
            setup,
            start,
            entrants,
            pairings,
            openings,
            rounds: games as usize / 2,
            shard: self.shard,
            timeouts: Timeouts { timeout: self.timeout, margin },
            jobs: self.jobs.into(),
            sprt: self.sprt,
            warnings,
        })
    }

    /// The engines with their settings. Engines of the same name get their numbers appended, as in `flipsix#2`.
    fn entrants(&self) -> anyhow::Result<Vec<Entrant>> {
        let count = self.engines.len();
        ensure!((2..=MAX_ENTRANTS).contains(&count), "give 2 to {MAX_ENTRANTS} engines, not {count}");
        for (number, _) in &self.entrant {
            ensure!(
                (1..=count).contains(number),
                "--entrant names engine {number}, but they are numbered 1 to {count}"
            );
        }
        let entrant = |(engine, number): (&String, usize)| {
            let by_short_flag = [&self.first, &self.second].get(number - 1).copied().into_iter().flatten();
            let numbered = self.entrant.iter().filter(|(target, _)| *target == number).map(|(_, setting)| setting);
            let is_steered = number == 1 && self.cpu_ratio.is_some();
            let limits = if is_steered { TurnLimits::default() } else { self.limits };
            Entrant::new(engine, self.game, limits, self.each.iter().chain(by_short_flag).chain(numbered))
        };
        let mut entrants: Vec<Entrant> = self.engines.iter().zip(1..).map(entrant).collect::<Result<_, _>>()?;
        let names: Vec<String> = entrants.iter().map(|entrant| entrant.name.clone()).collect();
        for (entrant, number) in entrants.iter_mut().zip(1..) {
            if names.iter().filter(|&name| *name == entrant.name).count() > 1 {
                entrant.name += &format!("#{number}");
            }
        }
        Ok(entrants)
    }

    /// Refuses the engines and limits that `--cpu-ratio` cannot work with, and sets the first game's `movetime`.
    fn prepare_cpu_ratio(&self, target: f64, entrants: &mut [Entrant]) -> anyhow::Result<()> {
        let [first, second] = entrants else { bail!("--cpu-ratio compares two engines, not {}", entrants.len()) };
        let has_clock = [self.limits, first.limits, second.limits].iter().any(|limits| limits.clock.is_some());
        ensure!(
            !has_clock,
            "--cpu-ratio cannot be used with a clock; give the second engine a movetime, depth or nodes"
        );
        let own = first.limits.movetime.filter(|&movetime| movetime > 0);
        first.limits.movetime = Some(own.unwrap_or(start_movetime(target, second.limits.movetime)));
        Ok(())
    }

    /// The game before any opening move, on the board size of the match.
    fn start(&self, entrants: &[Entrant], warnings: &mut Vec<String>) -> anyhow::Result<Game> {
        let bot = entrants.iter().find(|entrant| entrant.protocol == EngineProtocol::Botzone);
        let default_size = if bot.is_some() && self.game == GameKind::Connect6 { 15 } else { self.game.default_size() };
        let size = self.size.unwrap_or(default_size);
        if let Some(Entrant { name, .. }) = bot.filter(|_| size != default_size) {
            warnings.push(format!(
                "{name} cannot be told the size over its protocol, which has {default_size}x{default_size}"
            ));
        }
        Ok(Game::new(self.game, size)?)
    }

    fn openings(&self, start: &Game, entrants: &[Entrant], warnings: &mut Vec<String>) -> anyhow::Result<Openings> {
        if let Some(Entrant { name, .. }) = entrants.iter().find(|entrant| entrant.protocol == EngineProtocol::Sau) {
            let wants_no_opening = self.openings.is_none() && self.plies.unwrap_or(0) == 0;
            ensure!(
                wants_no_opening,
                "{name} cannot be given an opening: the sau protocol starts from the empty board"
            );
            return Openings::generate(start, Some(0), self.seed);
        }
        match &self.openings {
            Some(path) => Openings::read(path, start, self.plies, self.seed, warnings).context("bad openings"),
            None => Openings::generate(start, self.plies, self.seed),
        }
    }

    fn setup(&self, start: &Game, entrants: &[Entrant], openings: &Openings) -> MatchSetup {
        let lineup = match entrants {
            [first, second] => Lineup::Match { first: first.entry().into(), second: second.entry().into() },
            _ => {
                Lineup::Tournament { entrants: entrants.iter().map(Entrant::entry).collect(), gauntlet: self.gauntlet }
            }
        };
        let (game, size) = (start.kind().to_string(), start.size());
        MatchSetup { game, size, seed: self.seed, openings: openings.describe(), cpu_ratio: self.cpu_ratio, lineup }
    }
}
