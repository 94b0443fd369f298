//! `conform --random`: property-based testing of an engine's rules, with flipsix's own rules as the oracle.
//!
//! `probe` finds the engine's `profile`: its dialect, sizes and commands. `games` generates a `script`, `execute` runs
//! it, and `oracle` judges the replies. `shrink` minimises a script that fails, and `counterexample` prints it as a
//! suite.

mod counterexample;
mod diagram;
mod execute;
mod games;
mod mismatch;
mod oracle;
mod probe;
mod profile;
mod query;
mod script;
mod shrink;

use std::time::{Duration, Instant};

use anyhow::ensure;

use self::execute::{Difference, EngineUnderTest};
use self::games::ScriptGenerator;
use self::profile::EngineProfile;
use self::script::ScriptStep;
use super::connection::EngineConfig;
use super::results::{ResultSink, TestResult, TestVerdict};
use crate::app::batch::messages::progress_bar;
use crate::base::GameKind;
use crate::protocol::Dialect;

const SUITE_NAME: &str = "random";
/// One engine process plays this many games, so that state left over from one game shows up in the next.
const GAMES_PER_PROCESS: usize = 20;

#[derive(clap::Args)]
#[group(id = "random_options")]
#[command(next_help_heading = "Random games")]
pub struct RandomOptions {
    /// In place of suites, play N random games of each kind, and print the first difference from the rules as a suite
    #[arg(long = "random", value_name = "N", conflicts_with = "suites")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub games: Option<u32>,
    /// Picks the games
    #[arg(long, value_name = "N", default_value_t = 1, requires = "games")]
    seed: u64,
    /// Only reversi or connect6
    #[arg(long, value_parser = GameKind::parse, requires = "games")]
    game: Option<GameKind>,
    /// Only this board size
    #[arg(long, value_name = "N", requires = "games")]
    size: Option<usize>,
}

impl RandomOptions {
    /// With `--random`, strips a `gtp:` or `native:` prefix from the engine's command, and returns that dialect.
    pub fn split_protocol<'a>(&self, engine: &'a str) -> (Option<Dialect>, &'a str) {
        match engine.split_once(':').filter(|_| self.games.is_some()) {
            Some(("gtp", command)) => (Some(Dialect::Gtp), command),
            Some(("native", command)) => (Some(Dialect::Native), command),
            _ => (None, engine),
        }
    }

    fn sizes(&self, kind: GameKind) -> Vec<usize> {
        let is_wanted = |&size: &usize| self.game.is_none_or(|it| it == kind) && self.size.is_none_or(|it| it == size);
        kind.sizes().filter(is_wanted).collect()
    }
}

pub fn run(
    config: &EngineConfig,
    dialect: Option<Dialect>,
    options: &RandomOptions,
    report: &mut ResultSink<'_>,
) -> anyhow::Result<()> {
    let mut kinds = vec![GameKind::Reversi, GameKind::Connect6];
    kinds.retain(|&kind| !options.sizes(kind).is_empty());
    ensure!(!kinds.is_empty(), "{}", options.game.map_or("no game is played on this size", GameKind::size_rule));
    let mut engine = EngineUnderTest::new(config);
    let mut profiles = Vec::new();
    for kind in kinds {
        profiles.push(probe::profile(&mut engine, dialect, kind, &options.sizes(kind))?);
    }
    ensure!(
        profiles.iter().any(|it| !it.sizes.is_empty()),
        "the engine refuses every game and size that it was offered"
    );
    for profile in profiles {
        let skipped =
            |(name, reason)| TestResult { name, line: 0, time: Duration::ZERO, verdict: TestVerdict::Skipped(reason) };
        let mut results: Vec<TestResult> = profile.untested.iter().cloned().map(skipped).collect();
        if !profile.sizes.is_empty() {
            results.push(play(&mut engine, &profile, options)?);
        }
        if !report(SUITE_NAME, results)? {
            break;
        }
    }
    Ok(())
}

/// Plays the random games of Reversi or of Connect6, as `profile` says, until a reply differs from the rules.
fn play(
    engine: &mut EngineUnderTest<'_>,
    profile: &EngineProfile,
    options: &RandomOptions,
) -> anyhow::Result<TestResult> {
    let (started, count) = (Instant::now(), options.games.unwrap_or(0) as usize);
    let mut generator = ScriptGenerator::new(profile, options.seed);
    let bar = progress_bar(Some(count), &format!("games of {}", profile.kind));
    let (mut history, mut moves, mut illegal) = (Vec::new(), 0, 0);
    let mut verdict = TestVerdict::Passed;
    for (index, size) in generator.sizes(count).into_iter().enumerate() {
        if index % GAMES_PER_PROCESS == 0 {
            engine.restart();
            history.clear();
        }
        let script = generator.game(size);
        if let Some(difference) = engine.run(profile, &script)? {
            history.push(script[..=difference.at].to_vec());
            let origin = format!("From game {} of --random {count} --seed {}.", index + 1, options.seed);
            verdict = reproduce_and_shrink(engine, &mut generator, &history, difference, origin)?;
            break;
        }
        moves += script.iter().filter(|step| matches!(step, ScriptStep::Play(_))).count();
        illegal += script.iter().filter(|step| matches!(step, ScriptStep::PlayIllegal(_))).count();
        history.push(script);
        bar.inc(1);
    }
    bar.finish_and_clear();
    let mut name = format!("{count} games of {}", profile.describe());
    if matches!(verdict, TestVerdict::Passed) {
        name += &format!(": {moves} moves and {illegal} illegal ones");
    }
    Ok(TestResult { name, line: 0, time: started.elapsed(), verdict })
}

/// Reproduces a difference in a fresh process, and shrinks it. `history` holds the scripts that the failing process
/// ran, the last cut off at the difference. The bug may need state from earlier games, so the last script is tried
/// alone, then the last two, then all.
fn reproduce_and_shrink(
    engine: &mut EngineUnderTest<'_>,
    generator: &mut ScriptGenerator<'_>,
    history: &[Vec<ScriptStep>],
    mut difference: Difference,
    origin: String,
) -> anyhow::Result<TestVerdict> {
    let profile = generator.profile;
    let mut lengths = vec![1, history.len().min(2), history.len()];
    lengths.dedup();
    for games in lengths {
        let script = history[history.len() - games..].concat();
        engine.restart();
        if let Some(again) = engine.run(profile, &script)? {
            let (script, difference) = shrink::shrink(engine, generator, script, again)?;
            return Ok(TestVerdict::Failed(counterexample::failure(profile, &script, difference, &origin)));
        }
    }
    let script = history.last().map_or(&[][..], Vec::as_slice);
    difference.at = script.len() - 1;
    Ok(TestVerdict::Failed(counterexample::failure(
        profile,
        script,
        difference,
        &(origin + " It did not happen a second time."),
    )))
}

/// Judges a fuzzer's text as the reply to each query about `game`.
#[cfg(fuzzing)]
pub fn read_reply(text: &str, game: &crate::game::Game) {
    let dialect = [Dialect::Native, Dialect::Gtp][text.len() % 2];
    let mut profile = EngineProfile::new(game.kind(), dialect, Vec::new());
    profile.layout = diagram::DiagramLayout::all(game.kind()).cycle().nth(text.len() / 2 % 64);
    for query in query::Query::ALL {
        std::hint::black_box(query.judge(&profile, game, text));
    }
}
