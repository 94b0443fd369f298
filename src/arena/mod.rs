//! `flipsix match`: plays two engines against each other and measures the difference.

mod entrant;
#[cfg(fuzzing)]
pub mod fuzzing;
mod openings;
mod player;
mod referee;
mod report;
mod results;
mod schedule;
mod sprt;
mod stats;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::ensure;
use serde_json::{Value, json};

use self::entrant::{Effort, Entrant};
use self::openings::Openings;
use self::referee::{Patience, Referee};
use self::report::Report;
use self::results::{Journal, Results};
use self::schedule::{Ending, Plan};
use self::sprt::Sprt;
use super::child::stop_on_interrupt;
use crate::base::GameKind;
use crate::batch::exit::INTERRUPTED;
use crate::batch::messages::warn;
use crate::batch::seconds::parse_seconds;
use crate::batch::shard::Shard;
use crate::game::Game;

const DEFAULT_GAMES: u32 = 100;
const DEFAULT_SPRT_GAMES: u32 = 100_000;

const EXAMPLES: &str = "\
Settings: name, dir (working directory), movetime, clock, depth, nodes, restart (on: a new process
for each game), send (a line to send first). Any other key is set as an option of the engine.

Examples:
  flipsix match ./new ./old --nodes 20000 --sprt 0,10 --jobs 4 --results gain.jsonl
  flipsix match flipsix flipsix --game connect6 --movetime 50 -1 threads=2
  flipsix match flipsix 'gtp:gtp-rhino -l 2' -1 depth=3
  flipsix match --report part1.jsonl part2.jsonl";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// [PROTOCOL:]COMMAND, where PROTOCOL is native (the default), gtp, nboard or connectmore
    #[arg(value_name = "FIRST", required_unless_present = "report")]
    first_engine: Option<String>,
    /// Its opponent, in the same form
    #[arg(value_name = "SECOND", required_unless_present = "report")]
    second_engine: Option<String>,
    /// reversi or connect6
    #[arg(long, default_value = "reversi", value_parser = GameKind::parse)]
    game: GameKind,
    /// The board size [default: 8 for Reversi, 19 for Connect6]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// How many games, two from each opening [default: 100, or up to 100000 with --sprt]
    #[arg(long, short = 'n', value_name = "N", value_parser = clap::value_parser!(u32).range(2..=10_000_000))]
    games: Option<u32>,
    /// A setting for the first engine
    #[arg(long, short = '1', value_name = "KEY=VALUE")]
    first: Vec<String>,
    /// A setting for the second engine
    #[arg(long, short = '2', value_name = "KEY=VALUE")]
    second: Vec<String>,
    /// A setting for both engines
    #[arg(long, value_name = "KEY=VALUE")]
    each: Vec<String>,
    /// Openings, one a line [default: generated and balanced]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// The length of generated openings [default: 8 discs or 5 stones]
    #[arg(long, value_name = "N", conflicts_with = "openings")]
    plies: Option<usize>,
    /// Picks the openings and the engines' seeds
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many games to play side by side
    #[arg(long, short, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: u16,
    /// Stop once it is clear whether the first engine is ELO0 or ELO1 stronger
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", allow_hyphen_values = true, conflicts_with = "shard")]
    sprt: Option<Sprt>,
    /// Append each game to this file, and resume from it
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    /// Play only part I of N, counting from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Play nothing: merge results files into one report
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["first_engine", "results", "shard", "games"])]
    report: Vec<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// An engine that is silent this long, beyond its movetime, has hung
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    timeout: Duration,
    /// How far an engine may overstep its clock
    #[arg(long, value_name = "MS", default_value_t = 100)]
    margin: u32,
    #[command(flatten)]
    effort: Effort,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (results, ending) = match (&arguments.first_engine, &arguments.second_engine) {
        (Some(first), Some(second)) => play(&arguments.plan([first, second])?, arguments)?,
        _ => (Results::merge(&arguments.report)?, Ending::Finished),
    };
    let report = Report::new(&results, arguments.sprt);
    let text = if arguments.json { format!("{}\n", report.to_json()) } else { report.to_string() };
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(if ending == Ending::Finished { ExitCode::SUCCESS } else { ExitCode::from(INTERRUPTED) }),
    }
}

fn play(plan: &Plan, arguments: &Arguments) -> anyhow::Result<(Results, Ending)> {
    let stop = stop_on_interrupt();
    let mut results = Results::new(setup(plan));
    // The engines are tried first, so that a mistyped command leaves no results file behind.
    let mut referee = Referee::new(&plan.entrants, plan.patience, &stop);
    let warnings = match referee.try_engines(&plan.start) {
        _ if stop.is_stopped() => return Ok((results, Ending::Interrupted)),
        tried => tried?,
    };
    let journal = arguments.results.as_ref().map(|path| resume(plan, path, &mut results)).transpose()?;
    for warning in warnings {
        warn(format_args!("warning: {warning}"));
    }
    let ending = plan.play(referee, &mut results, journal, &stop)?;
    Ok((results, ending))
}

/// A command stays the same when its program is rebuilt, and the old games would pass for the new build's.
fn resume(plan: &Plan, path: &Path, results: &mut Results) -> anyhow::Result<Journal> {
    let programs = plan.entrants.each_ref().map(|entrant| entrant.command.checksum());
    results.programs = programs;
    let journal = Journal::open(path, results)?;
    for (side, Entrant { name, .. }) in plan.entrants.iter().enumerate() {
        let is_rebuilt = programs[side].zip(results.programs[side]).is_some_and(|(now, then)| now != then);
        if is_rebuilt && !results.games.is_empty() {
            let path = path.display();
            warn(format_args!(
                "warning: {path} has games by another build of {name}, which count too; to test this build alone, use a new file"
            ));
        }
    }
    Ok(journal)
}

/// All that decides the games. Their number and the shard are left out, so that a match can be
/// extended and its parts merged.
fn setup(plan: &Plan) -> Value {
    json!({
        "game": plan.start.kind().to_string(),
        "size": plan.start.size(),
        "seed": plan.seed,
        "openings": plan.openings.describe(),
        "first": plan.entrants[0].describe(),
        "second": plan.entrants[1].describe(),
    })
}

impl Arguments {
    fn plan(&self, engines: [&str; 2]) -> anyhow::Result<Plan> {
        let start = Game::new(self.game, self.size.unwrap_or(self.game.default_size()))?;
        let games = self.games.unwrap_or(if self.sprt.is_some() { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES });
        ensure!(games.is_multiple_of(2), "--games must be even, since each opening is played with both colours");
        let is_ours = |&pair: &usize| self.shard.is_none_or(|shard| shard.contains(pair as u64));
        let entrant = |engine, own| Entrant::new(engine, self.game, self.effort, self.each.iter().chain(own));
        let mut entrants = [entrant(engines[0], &self.first)?, entrant(engines[1], &self.second)?];
        if entrants[0].name == entrants[1].name {
            entrants[0].name += "#1";
            entrants[1].name += "#2";
        }
        Ok(Plan {
            openings: match &self.openings {
                Some(path) => Openings::read(path, &start, self.seed)?,
                None => Openings::generate(&start, self.plies, self.seed)?,
            },
            start,
            entrants,
            pairs: (0..games as usize / 2).filter(is_ours).collect(),
            seed: self.seed,
            patience: Patience { timeout: self.timeout, margin: Duration::from_millis(self.margin.into()) },
            jobs: self.jobs.into(),
            sprt: self.sprt,
        })
    }
}
