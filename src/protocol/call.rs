//! What a command works with, and the readers of its arguments.

use std::ops::RangeInclusive;

use super::client::Aside;
use super::commands::library::Library;
use super::dialect::Dialect;
use super::edax::Reach;
use super::failure::{Failure, echo};
use super::graphics::score_marks;
use super::hosts::Hosts;
use super::interrupts::{Announcer, Interrupts};
use super::output::Output;
use super::parse::Request;
use super::vertex::Spelling;
use crate::base::{Colour, GameKind, Move};
use crate::game::Position;
use crate::search::{Report, StopToken};
use crate::session::{Control, Options, Session};

/// The text of a GTP reply.
pub type Reply = Result<String, Failure>;

pub struct Call<'a, 'sink> {
    pub session: &'a mut Session,
    pub output: &'a mut Output<'sink>,
    pub dialect: Dialect,
    pub request: &'a Request<'a>,
    pub interrupts: &'a Interrupts,
    pub announcer: &'a Announcer,
    pub hosts: &'a mut Hosts,
    pub library: &'a mut Library,
    /// Whether commands may read and write files.
    pub files: bool,
    /// Set by a command after which the process ends.
    pub quit: bool,
}

impl<'a> Call<'a, '_> {
    pub fn words(&self) -> &'a [&'a str] {
        &self.request.words
    }

    pub fn spelling(&self) -> Spelling {
        Spelling::new(self.dialect, self.session.position())
    }

    /// Plays moves written in the dialect's spelling: all of them or none.
    pub fn play(&mut self, colour: Option<Colour>, written: &[&str]) -> Result<(), Failure> {
        let spelling = self.spelling();
        let parse = |word: &&str| spelling.parse(word).map_err(|error| Failure::bad_notation(word, &error));
        let moves: Vec<Move> = written.iter().map(parse).collect::<Result<_, _>>()?;
        // Controllers that know no rules end a game by passing each engine's pass to the other.
        if self.dialect != Dialect::Native && moves == [Move::Pass] && self.session.pass_after_end() {
            return Ok(());
        }
        self.session
            .play(colour, &moves)
            .map_err(|refused| Failure::illegal_move(written[refused.index], refused.reason))
    }

    pub fn new_game(&mut self, kind: GameKind, size: usize) -> Result<(), Failure> {
        self.session.new_game(kind, size).map_err(|error| Failure::new("unacceptable size", error))
    }

    /// Starts a game of `kind`. The size stays if the game does.
    pub fn restart_as(&mut self, kind: GameKind) -> Result<(), Failure> {
        let game = self.session.game();
        self.new_game(kind, if kind == game.kind() { game.size() } else { kind.default_size() })
    }

    /// Changes to the usual board of `kind`, unless that game is being played already.
    pub fn require_game(&mut self, kind: GameKind) -> Result<(), Failure> {
        if self.session.game().kind() == kind { Ok(()) } else { self.new_game(kind, kind.default_size()) }
    }

    pub fn require_files(&self) -> Result<(), Failure> {
        if self.files { Ok(()) } else { Err(Failure::new("not available", "files are switched off")) }
    }

    /// Runs a search that `stop` can end, with live marks for GoGui.
    pub fn think<T>(&mut self, search: impl FnOnce(&mut Session, Control<'_>) -> T) -> T {
        let (position, has_marks) = (*self.session.position(), self.dialect == Dialect::Gogui);
        let show = |output: &mut Output<'_>, report: &Report| {
            if has_marks {
                output.aside(Aside::Marks(&score_marks(&position, report)));
            }
        };
        self.search(self.reach(&position), &self.interrupts.stop, show, search)
    }

    /// How far Edax's level looks in `position`, if one is set.
    pub fn reach(&self, position: &Position) -> Option<Reach> {
        self.hosts.edax.reach(position, self.session.options().depth)
    }

    /// Runs a search that goes no further than `reach`, and lets `show` hear each iteration.
    pub fn search<T>(
        &mut self,
        reach: Option<Reach>,
        stop: &StopToken,
        mut show: impl FnMut(&mut Output<'_>, &Report),
        search: impl FnOnce(&mut Session, Control<'_>) -> T,
    ) -> T {
        let Some(reach) = reach else {
            return search(self.session, Control { stop, progress: &mut |report| show(self.output, report) });
        };
        // The lines that wait behind this one share `stop`.
        let stop = &self.announcer.child_of(stop);
        self.with_options(Options { depth: reach.depth, ..self.session.options() }, |call| {
            let progress = &mut |report: &Report| {
                show(call.output, report);
                if reach.is_met_by(report) {
                    stop.stop();
                }
            };
            search(call.session, Control { stop, progress })
        })
    }

    /// Does `work` under other limits. `options` must have the present settings.
    pub fn with_options<T>(&mut self, options: Options, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.session.options();
        // Only a new size of hash table can fail.
        self.session.set_options(options).ok();
        let done = work(self);
        self.session.set_options(before).ok();
        done
    }
}

pub fn colour(word: &str) -> Result<Colour, Failure> {
    match word.to_ascii_lowercase().as_str() {
        "b" | "black" => Ok(Colour::Black),
        "w" | "white" => Ok(Colour::White),
        _ => Err(Failure::syntax(format!("{} is not a colour; write black or white", echo(word)))),
    }
}

pub fn number(word: &str, range: RangeInclusive<u32>) -> Result<u32, Failure> {
    word.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        Failure::syntax(format!("{} is not a whole number from {} to {}", echo(word), range.start(), range.end()))
    })
}

pub fn decimal(word: &str) -> Result<f64, Failure> {
    let number = word.parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| Failure::syntax(format!("{} is not a number", echo(word))))
}
