//! The context in which a command runs, and the parsers of its arguments.

use std::ops::RangeInclusive;

use super::announcer::Announcer;
use super::client::Aside;
use super::failure::{Failure, echo};
use super::graphics::score_marks;
use super::interrupts::Interrupts;
use super::level::{DepthTarget, EdaxLevel};
use super::library::GameLibrary;
use super::output::Output;
use super::parse::Request;
use super::vertex::{Flavour, MoveFormat};
use crate::base::{Colour, GameKind, Move};
use crate::game::Position;
use crate::notation::Coordinates;
use crate::search::{Report, StopToken};
use crate::session::{Options, SearchHooks, Session};

/// The text of a GTP reply.
pub type Reply = Result<String, Failure>;

/// One request, and all that its command may read or change.
pub struct Call<'a, 'sink> {
    pub session: &'a mut Session,
    pub output: &'a mut Output<'sink>,
    pub request: &'a Request<'a>,
    pub interrupts: &'a Interrupts,
    pub announcer: &'a Announcer,
    pub library: &'a mut GameLibrary,
    /// How moves are spelt. It is `Plain` unless the handler sets it.
    pub flavour: Flavour,
    /// The Edax level that limits [`Call::think`]. It sets no limit unless the handler sets it.
    pub level: EdaxLevel,
    /// Whether commands may read and write files.
    pub allows_files: bool,
    /// Set by a command after which the dialogue ends.
    pub quit: bool,
}

impl<'a> Call<'a, '_> {
    pub fn words(&self) -> &'a [&'a str] {
        &self.request.words
    }

    /// The coordinates that the user chose. GoGui keeps its own, or it would draw the stones on the wrong cells.
    pub fn coordinates(&self) -> Coordinates {
        if self.flavour == Flavour::Gogui { Coordinates::Native } else { self.session.options().coordinates }
    }

    pub fn move_format(&self) -> MoveFormat {
        MoveFormat::in_coordinates(self.flavour, self.coordinates(), self.session.position())
    }

    /// Plays moves written in the dialect's spelling: all of them or none.
    pub fn play(&mut self, colour: Option<Colour>, written: &[&str]) -> Result<(), Failure> {
        let move_format = self.move_format();
        let parse = |word: &&str| move_format.parse(word).map_err(|error| Failure::bad_notation(word, &error));
        let moves: Vec<Move> = written.iter().map(parse).collect::<Result<_, _>>()?;
        // Accept a pass after the game has ended, since a GTP controller that knows no rules plays on until both sides
        // have passed.
        if self.flavour != Flavour::Native && moves == [Move::Pass] && self.session.pass_after_end() {
            return Ok(());
        }
        self.session
            .play(colour, &moves)
            .map_err(|refused| Failure::illegal_move(written[refused.index], refused.reason))
    }

    pub fn new_game(&mut self, kind: GameKind, size: usize) -> Result<(), Failure> {
        self.session.new_game(kind, size).map_err(|error| Failure::new("unacceptable size", error))
    }

    /// Starts a game of `kind`. The board size stays if `kind` is the current game.
    pub fn restart_as(&mut self, kind: GameKind) -> Result<(), Failure> {
        let game = self.session.game();
        self.new_game(kind, if kind == game.kind() { game.size() } else { kind.default_size() })
    }

    /// Starts a game of `kind` on its default size, unless the current game is already of that kind.
    pub fn require_game(&mut self, kind: GameKind) -> Result<(), Failure> {
        if self.session.game().kind() == kind { Ok(()) } else { self.new_game(kind, kind.default_size()) }
    }

    pub fn require_files(&self) -> Result<(), Failure> {
        if self.allows_files { Ok(()) } else { Err(Failure::new("not available", "files are switched off")) }
    }

    /// Runs a search within the Edax level, which a `stop` command can end. GoGui is sent the scores of each iteration
    /// to draw on its board.
    pub fn think<T>(&mut self, search: impl FnOnce(&mut Session, SearchHooks<'_>) -> T) -> T {
        let (position, has_marks) = (*self.session.position(), self.flavour == Flavour::Gogui);
        let show = |output: &mut Output<'_>, report: &Report| {
            if has_marks {
                output.aside(Aside::Marks(&score_marks(&position, report)));
            }
        };
        self.search(self.depth_target(&position), &self.interrupts.stop, show, search)
    }

    /// How far the Edax level searches `position`, if one is set.
    pub fn depth_target(&self, position: &Position) -> Option<DepthTarget> {
        self.level.target(position, self.session.options().depth)
    }

    /// Runs a search that `stop` ends and that goes no further than `target`. `show` gets each iteration's report.
    pub fn search<T>(
        &mut self,
        target: Option<DepthTarget>,
        stop: &StopToken,
        mut show: impl FnMut(&mut Output<'_>, &Report),
        search: impl FnOnce(&mut Session, SearchHooks<'_>) -> T,
    ) -> T {
        let Some(target) = target else {
            return search(self.session, SearchHooks { stop, progress: &mut |report| show(self.output, report) });
        };
        // Use a child token to end the search at the target. Later lines may share `stop`, so stopping that would end
        // their searches too.
        let stop = &self.announcer.child_token(stop);
        self.with_options(Options { depth: target.depth, ..self.session.options() }, |call| {
            let progress = &mut |report: &Report| {
                show(call.output, report);
                if target.is_met_by(report) {
                    stop.stop();
                }
            };
            search(call.session, SearchHooks { stop, progress })
        })
    }

    /// Does `work` under the limits of `options`, then restores the old ones. `options.settings` must not differ.
    pub fn with_options<T>(&mut self, options: Options, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.session.options();
        // The errors can be ignored: `set_options` fails only on a new size of transposition table.
        self.session.set_options(options).ok();
        let result = work(self);
        self.session.set_options(before).ok();
        result
    }
}

pub fn colour(word: &str) -> Result<Colour, Failure> {
    Colour::from_name(word)
        .ok_or_else(|| Failure::syntax(format!("{} is not a colour; write black or white", echo(word))))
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
