//! `flipsix conform`: checks any engine against suites of commands and expected replies, or against the rules.

mod builtin;
#[cfg(fuzzing)]
pub mod fuzzing;
mod junit;
mod needs;
mod outcome;
mod output;
mod parse;
mod random;
mod regression;
mod runner;
mod session;
mod suite;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};

use self::needs::Needs;
use self::outcome::{Outcome, Problem, Verdict};
use self::output::{Format, Reporter};
use self::runner::Runner;
use self::suite::Suite;
use super::child::{CommandLine, Fault, stop_on_interrupt};
use crate::app::batch::exit::INTERRUPTED;
use crate::app::batch::seconds::parse_seconds;
use crate::system::files::read_text;

/// After so many cases in a row that hang, the rest are not worth their waits.
const HANGS_TO_GIVE_UP: usize = 3;

const EXAMPLES: &str = "\
Examples:
  flipsix conform ./flipsix
  flipsix conform ./engine --random 200 > bug.suite
  flipsix conform 'gtp-rhino -l 1' gtp-othello
  flipsix conform ./engine my.suite endgame.tst --format junit > report.xml";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The engine's command line, as one argument
    #[arg(value_name = "ENGINE_COMMAND", required_unless_present_any = ["list", "print"])]
    engine: Option<String>,
    /// Built-in suites, suite files, regression files or Markdown pages [default: all built-in suites]
    #[arg(value_name = "SUITE")]
    suites: Vec<String>,
    /// How to print the results
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// The deadline for each reply
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = parse_seconds)]
    timeout: Duration,
    /// The engine's working directory
    #[arg(long, value_name = "DIRECTORY")]
    dir: Option<PathBuf>,
    /// Stop at the first case that fails
    #[arg(long)]
    fail_fast: bool,
    #[command(flatten)]
    random: random::Options,
    /// List the built-in suites
    #[arg(long, exclusive = true)]
    list: bool,
    /// Print a built-in suite
    #[arg(long, value_name = "SUITE", exclusive = true)]
    print: Option<String>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let show = |text: &str| Ok(io::stdout().write_all(text.as_bytes()).map(|()| ExitCode::SUCCESS)?);
    let ended = match (&arguments.engine, &arguments.print) {
        (Some(engine), _) => check(engine, arguments),
        (None, Some(name)) => {
            show(builtin::find(name).with_context(|| format!("no built-in suite is named {name:?}"))?)
        }
        (None, None) => show(&builtin::listing()),
    };
    match ended {
        Err(error) if error.downcast_ref().is_some_and(|it: &io::Error| it.kind() == io::ErrorKind::BrokenPipe) => {
            Ok(ExitCode::FAILURE)
        }
        ended => ended,
    }
}

fn check(engine: &str, arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (dialect, engine) = arguments.random.split_protocol(engine);
    let mut engine: CommandLine = engine.parse().map_err(|error| anyhow!("cannot start {engine:?}: {error}"))?;
    if let Some(directory) = &arguments.dir {
        ensure!(directory.is_dir(), "there is no directory {}", directory.display());
        engine.directory = Some(directory.clone());
    }
    let runner = Runner { engine, timeout: arguments.timeout, stop: stop_on_interrupt() };
    let is_random = arguments.random.games.is_some();
    let format = if is_random && arguments.format == Format::Text { Format::Suite } else { arguments.format };
    let mut reporter = Reporter::new(io::stdout(), format);
    let mut report = |suite: &str, outcomes: Vec<Outcome>| {
        if !runner.stop.is_stopped() {
            outcomes.into_iter().try_for_each(|outcome| reporter.add(suite, outcome))?;
        }
        Ok(!(runner.stop.is_stopped() || arguments.fail_fast && reporter.has_failures()))
    };
    let ended = if is_random {
        random::run(&runner, dialect, &arguments.random, &mut report)
    } else {
        run_suites(&runner, &arguments.suites, &mut report)
    };
    if runner.stop.is_stopped() {
        return Ok(ExitCode::from(INTERRUPTED));
    }
    ended?;
    reporter.finish()?;
    Ok(if reporter.has_failures() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Takes a suite's name and some outcomes, and tells whether to go on.
type Report<'a> = dyn FnMut(&str, Vec<Outcome>) -> io::Result<bool> + 'a;

fn run_suites(runner: &Runner, names: &[String], report: &mut Report<'_>) -> anyhow::Result<()> {
    let built_in: Vec<Suite> = builtin::SUITES.iter().map(|&(name, _)| load(name)).collect::<Result<_, _>>()?;
    let mut needs = Needs::new(&built_in);
    let suites =
        if names.is_empty() { built_in } else { names.iter().map(|name| load(name)).collect::<Result<_, _>>()? };
    let mut hangs = 0;
    for (suite, case) in suites.iter().flat_map(|suite| suite.cases.iter().map(move |case| (suite, case))) {
        let unrun = |verdict| vec![Outcome { name: case.name.clone(), line: case.line, time: Duration::ZERO, verdict }];
        let outcomes = if hangs == HANGS_TO_GIVE_UP {
            unrun(Verdict::Skipped("the engine keeps hanging".to_owned()))
        } else if let Some(command) = needs.unmet(runner, case)? {
            unrun(Verdict::Lacking(format!("the engine does not list {command}")))
        } else {
            let outcomes = runner.run(case)?;
            hangs = if outcomes.iter().any(is_hang) { hangs + 1 } else { 0 };
            outcomes
        };
        if !report(&suite.name, outcomes)? {
            break;
        }
    }
    Ok(())
}

fn is_hang(outcome: &Outcome) -> bool {
    matches!(&outcome.verdict, Verdict::Failed(failure) if matches!(failure.problem, Problem::Process(Fault::Timeout(_))))
}

fn load(name: &str) -> anyhow::Result<Suite> {
    if let Some(text) = builtin::find(name) {
        let mut suite = parse::transcript(&format!("{name}.suite"), text)?;
        suite.cases.iter_mut().for_each(|case| case.is_built_in = true);
        return Ok(suite);
    }
    let text = read_text(Path::new(name))
        .with_context(|| format!("{name} is neither a built-in suite nor a readable file"))?;
    let is_transcript = || text.lines().any(|line| line.starts_with(['>', '@']));
    let suite = match Path::new(name).extension().and_then(|extension| extension.to_str()) {
        Some("md") => parse::markdown(name, &text),
        Some("suite") => parse::transcript(name, &text),
        Some("tst") => regression::parse(name, &text),
        _ if is_transcript() => parse::transcript(name, &text),
        _ => regression::parse(name, &text),
    }?;
    ensure!(!suite.cases.is_empty(), "{name} holds no test");
    Ok(suite)
}
