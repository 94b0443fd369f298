//! Finds an engine's profile by trying the ways in which sound engines differ.
//!
//! Where no way works, the usual one is kept, and the games then show what is wrong.

use anyhow::{bail, ensure};

use super::diagram::Layout;
use super::games::Writer;
use super::profile::Profile;
use super::script::{Illegal, Step};
use super::trial::Subject;
use crate::app::child::excerpt;
use crate::base::{Colour, GameKind, Move, Point};
use crate::game::Game;
use crate::protocol::Dialect;

/// The column that GTP for Go does not call I.
const NINTH_COLUMN: u8 = 8;

pub fn profile(
    subject: &mut Subject<'_>,
    dialect: Option<Dialect>,
    kind: GameKind,
    sizes: &[usize],
) -> anyhow::Result<Profile> {
    subject.restart();
    let commands = match subject.ask("list_commands")? {
        Ok(reply) if reply.success => reply.text.split_whitespace().map(str::to_owned).collect(),
        Ok(reply) => bail!("the engine refuses list_commands with {}", excerpt(&reply.text)),
        Err(problem) => bail!("list_commands failed: {problem}"),
    };
    let dialect = match dialect {
        Some(dialect) => dialect,
        None => find_dialect(subject, Profile::new(GameKind::Connect6, Dialect::Native, Vec::clone(&commands)))?,
    };
    let mut survey = Survey { subject, profile: Profile::new(kind, dialect, commands) };
    let starts = if dialect == Dialect::Native { &["newgame"][..] } else { &["clear_board", "boardsize"] };
    ensure!(starts.iter().any(|it| survey.profile.lists(it)), "the engine lists neither newgame nor clear_board");
    ensure!(survey.profile.lists("play"), "the engine does not list play");
    survey.find_sizes(sizes)?;
    if let Some(&size) = survey.profile.sizes.first() {
        survey.find_layout(size)?;
        survey.find_turn_keeping(size)?;
        if kind == GameKind::Reversi && dialect != Dialect::Native {
            survey.find_passes(size)?;
            survey.find_columns()?;
        }
    }
    Ok(survey.profile)
}

/// An engine with the commands of both may be pinned to GTP. It then has no row 0.
fn find_dialect(subject: &mut Subject<'_>, native: Profile) -> anyhow::Result<Dialect> {
    if !native.lists("newgame") || !native.lists("boardsize") {
        return Ok(if native.lists("newgame") { Dialect::Native } else { Dialect::Gtp });
    }
    let mut survey = Survey { subject, profile: native };
    let is_pinned =
        survey.takes(&["newgame connect6 19"])? && !survey.takes(&["play A0"])? && survey.takes(&["play A19"])?;
    survey.subject.restart();
    Ok(if is_pinned { Dialect::Gtp } else { Dialect::Native })
}

struct Survey<'a, 'b> {
    subject: &'a mut Subject<'b>,
    profile: Profile,
}

impl Survey<'_, '_> {
    fn takes(&mut self, commands: &[impl AsRef<str>]) -> anyhow::Result<bool> {
        for command in commands {
            if !self.subject.ask(command.as_ref())?.is_ok_and(|reply| reply.success) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn passes(&mut self, script: &[Step]) -> anyhow::Result<bool> {
        Ok(self.subject.run(&self.profile, script)?.is_none())
    }

    fn leave_out(&mut self, what: &str, reason: &str) {
        self.profile.untested.push((format!("{}{what}", self.profile.kind), reason.to_owned()));
    }

    /// Whether a GTP engine plays this game. One that cannot be told plays Connect6 if a game may start in a corner
    /// and on the centre alike.
    fn plays_game(&mut self) -> anyhow::Result<bool> {
        let kind = self.profile.kind;
        if self.profile.lists("set_game") {
            for &name in if kind == GameKind::Reversi { &["Othello", "Reversi"][..] } else { &["Connect6"] } {
                if self.takes(&[format!("set_game {name}")])? {
                    self.profile.game_name = Some(name);
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        let mut is_connect6 = false;
        for (size, centre) in [(8, "D4"), (19, "K10"), (15, "H8")] {
            if self.takes(&self.profile.new_game(size))? {
                is_connect6 = self.takes(&["play black A1".to_owned(), format!("play white {centre}")])?;
                break;
            }
        }
        Ok(is_connect6 == (kind == GameKind::Connect6))
    }

    fn find_sizes(&mut self, wanted: &[usize]) -> anyhow::Result<()> {
        let mut offered = wanted.to_vec();
        if !self.profile.is_native() {
            let (plays, usual) = (self.plays_game()?, self.profile.kind.default_size());
            offered.retain(|&size| plays && (size == usual || self.profile.lists("boardsize")));
        }
        for size in offered {
            let difference = self.subject.run(&self.profile, &[Step::New(size)])?;
            // Only a refusal turns a size down. A crash or a hang is for the games to show.
            if difference.as_ref().is_none_or(|it| !it.problem.leaves_engine_in_step()) {
                self.profile.sizes.push(size);
            }
            if difference.is_some_and(|it| it.is_hang()) {
                return Ok(());
            }
        }
        let refused = wanted.iter().filter(|size| !self.profile.sizes.contains(size)).map(usize::to_string);
        match refused.collect::<Vec<_>>() {
            _ if self.profile.sizes.is_empty() => self.leave_out("", "the engine does not play it"),
            refused if refused.is_empty() => {}
            refused => self.leave_out(&format!(" on {}", refused.join(", ")), "the engine refuses the size"),
        }
        Ok(())
    }

    /// A game after a first move that no symmetry hides.
    fn opened(&self, size: usize) -> anyhow::Result<(Game, [Step; 2])> {
        let mut game = Game::new(self.profile.kind, size)?;
        let first = game.legal_moves()[1];
        game.play(first)?;
        Ok((game, [Step::New(size), Step::Play(first)]))
    }

    fn find_layout(&mut self, size: usize) -> anyhow::Result<()> {
        let (game, script) = self.opened(size)?;
        if self.profile.lists("showboard") && self.passes(&script)? {
            let drawn = self.subject.ask("showboard")?.map(|reply| reply.text).unwrap_or_default();
            let mut layouts = Layout::all(game.kind());
            let pinned = layouts.clone().next().filter(|_| self.profile.is_native());
            self.profile.layout = layouts.find(|layout| layout.shows(&drawn, game.position())).or(pinned);
            if self.profile.layout.is_none() {
                self.leave_out(" by showboard", "its diagram was not understood");
            }
        }
        Ok(())
    }

    /// GTP for Go lets either colour move at any time, so an engine need not check the colour.
    fn find_turn_keeping(&mut self, size: usize) -> anyhow::Result<()> {
        let start = Game::new(self.profile.kind, size)?;
        let mut script = vec![Step::New(size)];
        // One engine plays the move for the colour that it is given, and another for the side to move.
        let wrong = Illegal::out_of_turn(start.position());
        script.extend(wrong.first().into_iter().chain(wrong.last()).map(|&it| Step::Try(it)));
        let first = self.profile.spelling(start.position()).format(start.legal_moves()[0]);
        self.profile.keeps_turns = self.passes(&script)? && self.takes(&[format!("play {} {first}", Colour::Black)])?;
        if !self.profile.keeps_turns && !self.profile.is_native() {
            self.leave_out(" out of turn", "the engine lets either colour move");
        }
        Ok(())
    }

    /// The moves of some game up to the first that is `wanted`, and `more` after it.
    fn game_until(&self, size: usize, more: usize, wanted: impl Fn(Move) -> bool) -> Vec<Step> {
        let mut writer = Writer::new(&self.profile, 0);
        let cut = |moves: Vec<Move>| Some(moves.get(..=moves.iter().position(|&it| wanted(it))? + more)?.to_vec());
        let moves = std::iter::repeat_with(|| writer.moves(size)).filter_map(cut).take(3).min_by_key(Vec::len);
        std::iter::once(Step::New(size)).chain(moves.into_iter().flatten().map(Step::Play)).collect()
    }

    /// Some GUIs write a forced pass and some leave it out, so an engine may know only one way.
    fn find_passes(&mut self, size: usize) -> anyhow::Result<()> {
        let mut script = self.game_until(size, 1, |played| played == Move::Pass);
        let written = self.passes(&script)?;
        script.retain(|step| *step != Step::Play(Move::Pass));
        let implied = self.passes(&script)?;
        (self.profile.takes_written_passes, self.profile.takes_implied_passes) = (written, implied || !written);
        if written != implied {
            let way = if written { "left out" } else { "written" };
            self.leave_out(&format!(" with a pass {way}"), "the engine refuses that");
        }
        Ok(())
    }

    fn find_columns(&mut self) -> anyhow::Result<()> {
        let Some(&size) = self.profile.sizes.iter().find(|&&size| size > NINTH_COLUMN.into()) else { return Ok(()) };
        let is_ninth = |point: Point| point.column == NINTH_COLUMN;
        let script = self.game_until(size, 0, |played| played.point().is_some_and(is_ninth));
        if !self.passes(&script)? {
            self.profile.dialect = Dialect::Gogui;
            if !self.passes(&script)? {
                self.profile.dialect = Dialect::Gtp;
            }
        }
        Ok(())
    }
}
