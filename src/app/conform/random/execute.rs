//! Runs a script on the engine, up to the first reply that the rules do not allow.

use anyhow::ensure;

use super::mismatch::Mismatch;
use super::profile::EngineProfile;
use super::script::{self, ScriptStep};
use crate::app::conform::connection::{Connection, EngineConfig, GtpReply};
use crate::app::conform::results::FailureKind;
use crate::app::conform::suite::{Case, Expectation, TextMatcher};
use crate::game::Game;

/// The first reply of a run that differs from the rules.
pub struct Difference {
    /// The failing step's index in its script.
    pub at: usize,
    pub command: String,
    pub expected: Expectation,
    pub actual: String,
    pub problem: FailureKind,
    /// What is wrong, in the words of the game.
    pub summary: String,
}

/// An engine process that is started on demand: at first, after `restart`, and after a crash, a hang or bad framing.
pub struct EngineUnderTest<'a> {
    config: &'a EngineConfig,
    connection: Option<Connection<'a>>,
    /// The cost of all runs so far, which limits shrinking: 1 for each command, and `START_COST` for each start of the
    /// process.
    pub work: usize,
}

impl<'a> EngineUnderTest<'a> {
    pub fn new(config: &'a EngineConfig) -> EngineUnderTest<'a> {
        EngineUnderTest { config, connection: None, work: 0 }
    }

    pub fn restart(&mut self) {
        self.connection = None;
    }

    /// Sends `command`, and returns the reply or the engine's fault. The outer result fails only if the engine cannot
    /// be started, or the run is interrupted.
    pub fn ask(&mut self, command: &str) -> anyhow::Result<Result<GtpReply, FailureKind>> {
        Ok(self.exchange(command)?.0)
    }

    /// The reply, and all that was printed for it.
    fn exchange(&mut self, command: &str) -> anyhow::Result<(Result<GtpReply, FailureKind>, String)> {
        const START_COST: usize = 100;
        let connection = match &mut self.connection {
            Some(connection) => connection,
            empty => {
                self.work += START_COST;
                empty.insert(Connection::start(self.config, &Case::default())?)
            }
        };
        self.work += 1;
        let (reply, received) = (connection.ask(command), connection.received().to_owned());
        ensure!(!self.config.stop.is_stopped(), "interrupted");
        self.connection.take_if(|_| reply.is_err());
        Ok((reply, received))
    }

    pub fn run(&mut self, profile: &EngineProfile, script: &[ScriptStep]) -> anyhow::Result<Option<Difference>> {
        let mut game = script::placeholder_game(profile.kind);
        for (at, &step) in script.iter().enumerate() {
            for command in step.commands(profile, &game) {
                let (reply, actual) = self.exchange(&command)?;
                // An engine may resign in place of its only move. The script then ends without a difference.
                if step == ScriptStep::Genmove && reply.as_ref().is_ok_and(|it| it.text.eq_ignore_ascii_case("resign"))
                {
                    return Ok(None);
                }
                if let Some((problem, Mismatch { expected, summary })) = judge(step, profile, &game, &command, reply) {
                    let expected =
                        Expectation::Reply { success: !matches!(step, ScriptStep::PlayIllegal(_)), text: expected };
                    return Ok(Some(Difference { at, command, expected, actual, problem, summary }));
                }
            }
            step.apply(&mut game);
        }
        Ok(None)
    }
}

fn judge(
    step: ScriptStep,
    profile: &EngineProfile,
    game: &Game,
    command: &str,
    reply: Result<GtpReply, FailureKind>,
) -> Option<(FailureKind, Mismatch)> {
    let without_text = |problem, summary| Some((problem, Mismatch { expected: TextMatcher::Any, summary }));
    let text = match (step, reply) {
        (_, Err(problem)) => {
            let summary = format!("at {command}, {problem}");
            return without_text(problem, summary);
        }
        (ScriptStep::PlayIllegal(illegal), Ok(GtpReply { success: true, .. })) => {
            let (name, broken_rule) = (illegal.spell(profile, game.position()), illegal.broken_rule(game)?);
            return without_text(FailureKind::Accepted, format!("{name} is accepted, but {broken_rule}"));
        }
        (ScriptStep::PlayIllegal(_), Ok(_)) => return None,
        (ScriptStep::Play(played), Ok(GtpReply { success: false, .. })) => {
            let name = profile.move_format(game.position()).format(played);
            let is_implied = game.position().must_pass() && played.point().is_some();
            let pass = if is_implied { " after a forced pass, which may be left out" } else { "" };
            return without_text(FailureKind::Refused, format!("{name} is refused, but is legal{pass}"));
        }
        (_, Ok(GtpReply { success: false, .. })) => {
            return without_text(FailureKind::Refused, format!("{command} is refused"));
        }
        (_, Ok(reply)) => reply.text,
    };
    let wrong = match step {
        ScriptStep::Query(query) => query.judge(profile, game, &text),
        ScriptStep::Genmove => {
            let (move_format, only) = (profile.move_format(game.position()), game.legal_moves()[0]);
            let name = move_format.format(only);
            (move_format.parse(text.trim()) != Ok(only)).then(|| {
                Mismatch::pattern(format!("(?i){name}"), format!("genmove misses the only legal move, {name}"))
            })
        }
        _ => None,
    };
    Some((FailureKind::Mismatch, wrong?))
}
