//! `conform --random`: plays random games on an engine, and compares what it says with the rules.
//!
//! `profile` finds out how the engine is spoken to. `games` writes a `script` for it, `trial` runs
//! that, and `shrink` cuts down one that fails, which `finding` prints as a suite.

mod diagram;
mod finding;
mod games;
mod looks;
mod profile;
mod script;
mod shrink;
mod survey;
mod trial;

use std::time::{Duration, Instant};

use anyhow::ensure;

use self::games::Writer;
use self::profile::Profile;
use self::script::Step;
use self::trial::{Difference, Subject};
use super::Report;
use super::outcome::{Outcome, Verdict};
use super::runner::Runner;
use crate::app::batch::messages::progress_bar;
use crate::base::GameKind;
use crate::protocol::Dialect;

const SUITE_NAME: &str = "random";
/// A process plays several games, so that what one leaves behind shows in the next.
const GAMES_PER_PROCESS: usize = 20;

// This is not a doc comment, as clap would show it.
#[derive(clap::Args)]
#[group(id = "random_options")]
#[command(next_help_heading = "Random games")]
pub struct Options {
    /// In place of suites, play N random games of each kind, and print the first difference from the rules as a suite
    #[arg(long = "random", value_name = "N", conflicts_with = "suites", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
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

impl Options {
    /// Takes `gtp:` or `native:` off an engine's command, which then settles how random games speak to it.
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
    runner: &Runner,
    dialect: Option<Dialect>,
    options: &Options,
    report: &mut Report<'_>,
) -> anyhow::Result<()> {
    let mut kinds = vec![GameKind::Reversi, GameKind::Connect6];
    kinds.retain(|&kind| !options.sizes(kind).is_empty());
    ensure!(!kinds.is_empty(), "{}", options.game.map_or("no game is played on this size", GameKind::size_rule));
    let mut subject = Subject::new(runner);
    let mut profiles = Vec::new();
    for kind in kinds {
        profiles.push(survey::profile(&mut subject, dialect, kind, &options.sizes(kind))?);
    }
    ensure!(
        profiles.iter().any(|it| !it.sizes.is_empty()),
        "the engine refuses every game and size that it was offered"
    );
    for profile in profiles {
        let skipped =
            |(name, reason)| Outcome { name, line: 0, time: Duration::ZERO, verdict: Verdict::Skipped(reason) };
        let mut outcomes: Vec<Outcome> = profile.untested.iter().cloned().map(skipped).collect();
        if !profile.sizes.is_empty() {
            outcomes.push(play(&mut subject, &profile, options)?);
        }
        if !report(SUITE_NAME, outcomes)? {
            break;
        }
    }
    Ok(())
}

/// Plays the games of one kind, up to the first difference.
fn play(subject: &mut Subject<'_>, profile: &Profile, options: &Options) -> anyhow::Result<Outcome> {
    let (started, count) = (Instant::now(), options.games.unwrap_or(0) as usize);
    let mut writer = Writer::new(profile, options.seed);
    let bar = progress_bar(Some(count), &format!("games of {}", profile.kind));
    let (mut history, mut moves, mut illegal) = (Vec::new(), 0, 0);
    let mut verdict = Verdict::Passed;
    for (index, size) in writer.sizes(count).into_iter().enumerate() {
        if index % GAMES_PER_PROCESS == 0 {
            subject.restart();
            history.clear();
        }
        let script = writer.game(size);
        if let Some(difference) = subject.run(profile, &script)? {
            history.push(script[..=difference.at].to_vec());
            let origin = format!("From game {} of --random {count} --seed {}.", index + 1, options.seed);
            verdict = explain(subject, &mut writer, &history, difference, origin)?;
            break;
        }
        moves += script.iter().filter(|step| matches!(step, Step::Play(_))).count();
        illegal += script.iter().filter(|step| matches!(step, Step::Try(_))).count();
        history.push(script);
        bar.inc(1);
    }
    bar.finish_and_clear();
    let mut name = format!("{count} games of {}", profile.describe());
    if matches!(verdict, Verdict::Passed) {
        name += &format!(": {moves} moves and {illegal} illegal ones");
    }
    Ok(Outcome { name, line: 0, time: started.elapsed(), verdict })
}

/// `history` is the games that the process has played, the last up to the difference.
fn explain(
    subject: &mut Subject<'_>,
    writer: &mut Writer<'_>,
    history: &[Vec<Step>],
    mut difference: Difference,
    origin: String,
) -> anyhow::Result<Verdict> {
    let profile = writer.profile;
    let mut lengths = vec![1, history.len().min(2), history.len()];
    lengths.dedup();
    for games in lengths {
        let script = history[history.len() - games..].concat();
        subject.restart();
        if let Some(again) = subject.run(profile, &script)? {
            let (script, difference) = shrink::shrink(subject, writer, script, again)?;
            return Ok(Verdict::Failed(finding::failure(profile, &script, difference, &origin)));
        }
    }
    let script = history.last().map_or(&[][..], Vec::as_slice);
    difference.at = script.len() - 1;
    Ok(Verdict::Failed(finding::failure(profile, script, difference, &(origin + " It did not happen a second time."))))
}

/// Judges a fuzzer's text as the reply to each command that looks at `game`.
#[cfg(fuzzing)]
pub fn read_reply(text: &str, game: &crate::game::Game) {
    let dialect = [Dialect::Native, Dialect::Gtp][text.len() % 2];
    let mut profile = Profile::new(game.kind(), dialect, Vec::new());
    profile.layout = diagram::Layout::all(game.kind()).cycle().nth(text.len() / 2 % 64);
    for look in looks::Look::ALL {
        std::hint::black_box(look.judge(&profile, game, text));
    }
}
