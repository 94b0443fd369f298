//! `flipsix conform`: checks any engine against suites of commands and expected replies, or against the rules.

mod builtin;
mod connection;
mod display;
#[cfg(fuzzing)]
pub mod fuzzing;
mod junit;
mod load;
mod output;
mod parse;
mod random;
mod regression;
mod requirements;
mod results;
mod runner;
mod suite;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};

use self::connection::EngineConfig;
use self::load::load;
use self::output::{OutputFormat, Reporter};
use self::requirements::Requirements;
use self::results::{ResultSink, TestResult, TestVerdict};
use self::runner::run_case;
use self::suite::Suite;
use super::child::{CommandLine, stop_on_interrupt};
use crate::app::batch::exit::INTERRUPTED;
use crate::app::batch::seconds::parse_seconds;

/// After this many cases in a row time out, the rest are skipped.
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
    format: OutputFormat,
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
    random: random::RandomOptions,
    /// List the built-in suites
    #[arg(long, exclusive = true)]
    list: bool,
    /// Print a built-in suite
    #[arg(long, value_name = "SUITE", exclusive = true)]
    print: Option<String>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let show = |text: &str| Ok(io::stdout().write_all(text.as_bytes()).map(|()| ExitCode::SUCCESS)?);
    let ending = match (&arguments.engine, &arguments.print) {
        (Some(engine), _) => check(engine, arguments),
        (None, Some(name)) => {
            show(builtin::find(name).with_context(|| format!("no built-in suite is named {name:?}"))?)
        }
        (None, None) => show(&builtin::listing()),
    };
    match ending {
        Err(error) if error.downcast_ref().is_some_and(|it: &io::Error| it.kind() == io::ErrorKind::BrokenPipe) => {
            Ok(ExitCode::FAILURE)
        }
        ending => ending,
    }
}

fn check(engine: &str, arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (dialect, engine) = arguments.random.split_protocol(engine);
    let mut engine: CommandLine = engine.parse().map_err(|error| anyhow!("cannot start {engine:?}: {error}"))?;
    if let Some(directory) = &arguments.dir {
        ensure!(directory.is_dir(), "there is no directory {}", directory.display());
        engine.directory = Some(directory.clone());
    }
    let config = EngineConfig { engine, timeout: arguments.timeout, stop: stop_on_interrupt() };
    let is_random = arguments.random.games.is_some();
    let format =
        if is_random && arguments.format == OutputFormat::Text { OutputFormat::Suite } else { arguments.format };
    let mut reporter = Reporter::new(io::stdout(), format);
    let mut report = |suite: &str, results: Vec<TestResult>| {
        if !config.stop.is_stopped() {
            results.into_iter().try_for_each(|result| reporter.add(suite, result))?;
        }
        Ok(!(config.stop.is_stopped() || arguments.fail_fast && reporter.has_failures()))
    };
    let ending = if is_random {
        random::run(&config, dialect, &arguments.random, &mut report)
    } else {
        run_suites(&config, &arguments.suites, &mut report)
    };
    if config.stop.is_stopped() {
        return Ok(ExitCode::from(INTERRUPTED));
    }
    ending?;
    reporter.finish()?;
    Ok(if reporter.has_failures() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn run_suites(config: &EngineConfig, names: &[String], report: &mut ResultSink<'_>) -> anyhow::Result<()> {
    let built_in: Vec<Suite> = builtin::SUITES.iter().map(|&(name, _)| load(name)).collect::<Result<_, _>>()?;
    let mut requirements = Requirements::new(&built_in);
    let suites =
        if names.is_empty() { built_in } else { names.iter().map(|name| load(name)).collect::<Result<_, _>>()? };
    let mut hangs = 0;
    for (suite, case) in suites.iter().flat_map(|suite| suite.cases.iter().map(move |case| (suite, case))) {
        let not_run =
            |verdict| vec![TestResult { name: case.name.clone(), line: case.line, time: Duration::ZERO, verdict }];
        let results = if hangs == HANGS_TO_GIVE_UP {
            not_run(TestVerdict::Skipped("the engine keeps hanging".to_owned()))
        } else if let Some(command) = requirements.unmet(config, case)? {
            not_run(TestVerdict::Unsupported(format!("the engine does not list {command}")))
        } else {
            let results = run_case(config, case)?;
            hangs = if results.iter().any(is_hang) { hangs + 1 } else { 0 };
            results
        };
        if !report(&suite.name, results)? {
            break;
        }
    }
    Ok(())
}

fn is_hang(result: &TestResult) -> bool {
    matches!(&result.verdict, TestVerdict::Failed(failure) if failure.problem.is_hang())
}
