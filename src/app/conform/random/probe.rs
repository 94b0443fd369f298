//! Finds an engine's profile by probing each convention on which correct engines differ.
//!
//! If no variant of a convention works, the usual one is assumed, and the random games then show what is wrong.

use anyhow::{bail, ensure};

use super::diagram::DiagramLayout;
use super::execute::EngineUnderTest;
use super::games::ScriptGenerator;
use super::profile::EngineProfile;
use super::script::{IllegalMove, ScriptStep};
use crate::app::child::excerpt;
use crate::base::{Colour, GameKind, Move, Point};
use crate::game::Game;
use crate::protocol::Dialect;

/// The index of the first column whose letter engines disagree on: it is I in Othello's notation, but J in GTP for Go,
/// which skips the letter I.
const NINTH_COLUMN: u8 = 8;

pub fn profile(
    engine: &mut EngineUnderTest<'_>,
    dialect: Option<Dialect>,
    kind: GameKind,
    sizes: &[usize],
) -> anyhow::Result<EngineProfile> {
    engine.restart();
    let commands = match engine.ask("list_commands")? {
        Ok(reply) if reply.success => reply.text.split_whitespace().map(str::to_owned).collect(),
        Ok(reply) => bail!("the engine refuses list_commands with {}", excerpt(&reply.text)),
        Err(problem) => bail!("list_commands failed: {problem}"),
    };
    let dialect = match dialect {
        Some(dialect) => dialect,
        None => find_dialect(engine, EngineProfile::new(GameKind::Connect6, Dialect::Native, Vec::clone(&commands)))?,
    };
    let mut prober = Prober { engine, profile: EngineProfile::new(kind, dialect, commands) };
    let starts = if dialect == Dialect::Native { &["newgame"][..] } else { &["clear_board", "boardsize"] };
    ensure!(starts.iter().any(|it| prober.profile.lists(it)), "the engine lists neither newgame nor clear_board");
    ensure!(prober.profile.lists("play"), "the engine does not list play");
    prober.find_sizes(sizes)?;
    if let Some(&size) = prober.profile.sizes.first() {
        prober.find_layout(size)?;
        prober.find_turn_enforcement(size)?;
        if kind == GameKind::Reversi && dialect != Dialect::Native {
            prober.find_passes(size)?;
            prober.find_columns()?;
        }
    }
    Ok(prober.profile)
}

/// Decides between the native protocol (`newgame`) and GTP (`boardsize`). An engine that lists both commands may still
/// take only GTP's coordinates: it then refuses Connect6's native cell A0, and accepts A19.
fn find_dialect(engine: &mut EngineUnderTest<'_>, native: EngineProfile) -> anyhow::Result<Dialect> {
    if !native.lists("newgame") || !native.lists("boardsize") {
        return Ok(if native.lists("newgame") { Dialect::Native } else { Dialect::Gtp });
    }
    let mut prober = Prober { engine, profile: native };
    let is_gtp_only =
        prober.accepts(&["newgame connect6 19"])? && !prober.accepts(&["play A0"])? && prober.accepts(&["play A19"])?;
    prober.engine.restart();
    Ok(if is_gtp_only { Dialect::Gtp } else { Dialect::Native })
}

struct Prober<'a, 'b> {
    engine: &'a mut EngineUnderTest<'b>,
    profile: EngineProfile,
}

impl Prober<'_, '_> {
    /// Whether the engine accepts all of `commands`.
    fn accepts(&mut self, commands: &[impl AsRef<str>]) -> anyhow::Result<bool> {
        for command in commands {
            if !self.engine.ask(command.as_ref())?.is_ok_and(|reply| reply.success) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the engine runs `script` with no difference from the rules.
    fn runs_correctly(&mut self, script: &[ScriptStep]) -> anyhow::Result<bool> {
        Ok(self.engine.run(&self.profile, script)?.is_none())
    }

    fn mark_untested(&mut self, what: &str, reason: &str) {
        self.profile.untested.push((format!("{}{what}", self.profile.kind), reason.to_owned()));
    }

    /// Whether a GTP engine plays the profile's game. Without `set_game`, it is taken to play Connect6 if it accepts a
    /// corner and then the centre as the first moves, and Reversi otherwise.
    fn plays_game(&mut self) -> anyhow::Result<bool> {
        let kind = self.profile.kind;
        if self.profile.lists("set_game") {
            for &name in if kind == GameKind::Reversi { &["Othello", "Reversi"][..] } else { &["Connect6"] } {
                if self.accepts(&[format!("set_game {name}")])? {
                    self.profile.game_name = Some(name);
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        let mut is_connect6 = false;
        for (size, centre) in [(8, "D4"), (19, "K10"), (15, "H8")] {
            if self.accepts(&self.profile.new_game(size))? {
                is_connect6 = self.accepts(&["play black A1".to_owned(), format!("play white {centre}")])?;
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
            let difference = self.engine.run(&self.profile, &[ScriptStep::NewGame(size)])?;
            // A size is dropped only if the engine refuses it. After a crash or a hang it is kept, so that the random
            // games report the fault.
            if difference.as_ref().is_none_or(|it| !it.problem.leaves_replies_in_sync()) {
                self.profile.sizes.push(size);
            }
            if difference.is_some_and(|it| it.problem.is_hang()) {
                return Ok(());
            }
        }
        let refused = wanted.iter().filter(|size| !self.profile.sizes.contains(size)).map(usize::to_string);
        match refused.collect::<Vec<_>>() {
            _ if self.profile.sizes.is_empty() => self.mark_untested("", "the engine does not play it"),
            refused if refused.is_empty() => {}
            refused => self.mark_untested(&format!(" on {}", refused.join(", ")), "the engine refuses the size"),
        }
        Ok(())
    }

    /// A game after one move, and the script that plays it. The move makes the position asymmetric, so that a diagram
    /// that is upside down or has the colours swapped does not match it.
    fn after_first_move(&self, size: usize) -> anyhow::Result<(Game, [ScriptStep; 2])> {
        let mut game = Game::new(self.profile.kind, size)?;
        let first = game.legal_moves()[1];
        game.play(first)?;
        Ok((game, [ScriptStep::NewGame(size), ScriptStep::Play(first)]))
    }

    fn find_layout(&mut self, size: usize) -> anyhow::Result<()> {
        let (game, script) = self.after_first_move(size)?;
        if self.profile.lists("showboard") && self.runs_correctly(&script)? {
            let drawn = self.engine.ask("showboard")?.map(|reply| reply.text).unwrap_or_default();
            let mut layouts = DiagramLayout::all(game.kind());
            let native_layout = layouts.clone().next().filter(|_| self.profile.is_native());
            self.profile.layout = layouts.find(|layout| layout.shows(&drawn, game.position())).or(native_layout);
            if self.profile.layout.is_none() {
                self.mark_untested(" by showboard", "its diagram was not understood");
            }
        }
        Ok(())
    }

    /// Finds whether the engine refuses moves out of turn. It need not, since GTP for Go lets either colour move at any
    /// time.
    fn find_turn_enforcement(&mut self, size: usize) -> anyhow::Result<()> {
        let start = Game::new(self.profile.kind, size)?;
        let mut script = vec![ScriptStep::NewGame(size)];
        // White tries a cell where White could move, and one where Black can. An engine that ignores turns may play the
        // move for the colour given, or for the side to move.
        let wrong = IllegalMove::out_of_turn(start.position());
        script.extend(wrong.first().into_iter().chain(wrong.last()).map(|&it| ScriptStep::PlayIllegal(it)));
        let first = self.profile.move_format(start.position()).format(start.legal_moves()[0]);
        self.profile.enforces_turns =
            self.runs_correctly(&script)? && self.accepts(&[format!("play {} {first}", Colour::Black)])?;
        if !self.profile.enforces_turns && !self.profile.is_native() {
            self.mark_untested(" out of turn", "the engine lets either colour move");
        }
        Ok(())
    }

    /// A short script whose moves run up to the first one that is `wanted`, and `more` moves beyond it.
    fn game_until(&self, size: usize, more: usize, wanted: impl Fn(Move) -> bool) -> Vec<ScriptStep> {
        let mut generator = ScriptGenerator::new(&self.profile, 0);
        let cut = |moves: Vec<Move>| Some(moves.get(..=moves.iter().position(|&it| wanted(it))? + more)?.to_vec());
        let moves = std::iter::repeat_with(|| generator.moves(size)).filter_map(cut).take(3).min_by_key(Vec::len);
        std::iter::once(ScriptStep::NewGame(size)).chain(moves.into_iter().flatten().map(ScriptStep::Play)).collect()
    }

    /// Finds whether the engine accepts a forced pass that is sent as a move, and one that is left out. GUIs differ in
    /// this, so an engine may know only one way.
    fn find_passes(&mut self, size: usize) -> anyhow::Result<()> {
        let mut script = self.game_until(size, 1, |played| played == Move::Pass);
        let written = self.runs_correctly(&script)?;
        script.retain(|step| *step != ScriptStep::Play(Move::Pass));
        let implied = self.runs_correctly(&script)?;
        (self.profile.accepts_explicit_passes, self.profile.accepts_implied_passes) = (written, implied || !written);
        if written != implied {
            let way = if written { "left out" } else { "written" };
            self.mark_untested(&format!(" with a pass {way}"), "the engine refuses that");
        }
        Ok(())
    }

    /// Finds whether the engine skips column I, as GoGui does.
    fn find_columns(&mut self) -> anyhow::Result<()> {
        let Some(&size) = self.profile.sizes.iter().find(|&&size| size > NINTH_COLUMN.into()) else { return Ok(()) };
        let is_ninth = |point: Point| point.column == NINTH_COLUMN;
        let script = self.game_until(size, 0, |played| played.point().is_some_and(is_ninth));
        if !self.runs_correctly(&script)? {
            self.profile.dialect = Dialect::Gogui;
            if !self.runs_correctly(&script)? {
                self.profile.dialect = Dialect::Gtp;
            }
        }
        Ok(())
    }
}
