//! Runs a script on the engine, up to the first reply that the rules do not allow.

use anyhow::ensure;

use super::looks::Wrong;
use super::profile::Profile;
use super::script::{self, Step};
use crate::app::child::Fault;
use crate::app::conform::outcome::Problem;
use crate::app::conform::runner::Runner;
use crate::app::conform::session::{Reply, Session};
use crate::app::conform::suite::{Case, Expectation, Text};
use crate::game::Game;

pub struct Difference {
    /// The step's place in its script.
    pub at: usize,
    pub command: String,
    pub expected: Expectation,
    pub actual: String,
    pub problem: Problem,
    /// What is wrong, in the words of the game.
    pub summary: String,
}

impl Difference {
    pub fn is_hang(&self) -> bool {
        matches!(self.problem, Problem::Process(Fault::Timeout(_)))
    }
}

/// The engine under test, which is started again whenever it has to be.
pub struct Subject<'a> {
    runner: &'a Runner,
    session: Option<Session<'a>>,
    /// The work that it has been given so far, in commands.
    pub work: usize,
}

impl<'a> Subject<'a> {
    pub fn new(runner: &'a Runner) -> Subject<'a> {
        Subject { runner, session: None, work: 0 }
    }

    pub fn restart(&mut self) {
        self.session = None;
    }

    /// Fails only if the engine cannot be started, or the run is interrupted.
    pub fn ask(&mut self, command: &str) -> anyhow::Result<Result<Reply, Problem>> {
        Ok(self.converse(command)?.0)
    }

    /// The reply, and all that was printed for it.
    fn converse(&mut self, command: &str) -> anyhow::Result<(Result<Reply, Problem>, String)> {
        const WORK_OF_A_START: usize = 100;
        let session = match &mut self.session {
            Some(session) => session,
            empty => {
                self.work += WORK_OF_A_START;
                empty.insert(Session::start(self.runner, &Case::default())?)
            }
        };
        self.work += 1;
        let (reply, heard) = (session.ask(command), session.heard().to_owned());
        ensure!(!self.runner.stop.is_stopped(), "interrupted");
        self.session.take_if(|_| reply.is_err());
        Ok((reply, heard))
    }

    pub fn run(&mut self, profile: &Profile, script: &[Step]) -> anyhow::Result<Option<Difference>> {
        let mut game = script::blank(profile.kind);
        for (at, &step) in script.iter().enumerate() {
            for command in step.commands(profile, &game) {
                let (reply, actual) = self.converse(&command)?;
                // An engine may give up where it has one move left, and the game ends there.
                if step == Step::Generate && reply.as_ref().is_ok_and(|it| it.text.eq_ignore_ascii_case("resign")) {
                    return Ok(None);
                }
                if let Some((problem, Wrong { expected, summary })) = judge(step, profile, &game, &command, reply) {
                    let expected = Expectation::Reply { success: !matches!(step, Step::Try(_)), text: expected };
                    return Ok(Some(Difference { at, command, expected, actual, problem, summary }));
                }
            }
            step.apply(&mut game);
        }
        Ok(None)
    }
}

fn judge(
    step: Step,
    profile: &Profile,
    game: &Game,
    command: &str,
    reply: Result<Reply, Problem>,
) -> Option<(Problem, Wrong)> {
    let plainly = |problem, summary| Some((problem, Wrong { expected: Text::Any, summary }));
    let text = match (step, reply) {
        (_, Err(problem)) => {
            let summary = format!("at {command}, {problem}");
            return plainly(problem, summary);
        }
        (Step::Try(illegal), Ok(Reply { success: true, .. })) => {
            let (name, fault) = (illegal.spell(profile, game.position()), illegal.fault(game)?);
            return plainly(Problem::Accepted, format!("{name} is accepted, but {fault}"));
        }
        (Step::Try(_), Ok(_)) => return None,
        (Step::Play(played), Ok(Reply { success: false, .. })) => {
            let name = profile.spelling(game.position()).format(played);
            let is_implied = game.position().must_pass() && played.point().is_some();
            let pass = if is_implied { " after a forced pass, which may be left out" } else { "" };
            return plainly(Problem::Refused, format!("{name} is refused, but is legal{pass}"));
        }
        (_, Ok(Reply { success: false, .. })) => return plainly(Problem::Refused, format!("{command} is refused")),
        (_, Ok(reply)) => reply.text,
    };
    let wrong = match step {
        Step::Look(look) => look.judge(profile, game, &text),
        Step::Generate => {
            let (spelling, only) = (profile.spelling(game.position()), game.legal_moves()[0]);
            let name = spelling.format(only);
            (spelling.parse(text.trim()) != Ok(only))
                .then(|| Wrong::pattern(format!("(?i){name}"), format!("genmove misses the only legal move, {name}")))
        }
        _ => None,
    };
    Some((Problem::Mismatch, wrong?))
}
