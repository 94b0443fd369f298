//! Plays one game between two engines, and judges it.

use std::time::{Duration, Instant};

use anyhow::{anyhow, ensure};

use super::entrant::Entrant;
use super::player::{self, EngineFault, ExternalEngine};
use crate::app::child::{ProcessError, excerpt};
use crate::base::{Colour, Move, Outcome};
use crate::game::Game;
use crate::notation::{format_board, format_move, format_moves};
use crate::record::results::{Forfeit, MatchGame, Seat, Winner};
use crate::search::StopToken;

/// How long the referee waits for an engine.
#[derive(Clone, Copy)]
pub struct Timeouts {
    /// The longest that a reply may take. A search gets its `movetime` on top, unless a clock limits it instead.
    pub timeout: Duration,
    /// How far an engine may overstep its clock without losing, or its `movetime` without the turn counting as late.
    pub margin: Duration,
}

/// A game to be played. The first engine is Black in the first game of each pair.
pub struct ScheduledGame<'a> {
    /// The game's index in the whole match or tournament, from 0.
    pub index: usize,
    /// The indices of the first engine and the second among all entrants.
    pub entrants: [usize; 2],
    /// The two engines as a results file's `entrants` key gives them: counted from 1, and `None` in a two-engine match.
    pub entrant_numbers: Option<[usize; 2]>,
    pub opening: &'a Game,
    pub seed: u32,
    /// Under `--cpu-ratio`, the ms per move that replace the first engine's own `movetime`.
    pub steered_movetime: Option<u32>,
}

/// What was learnt from starting each engine once.
#[derive(Default)]
pub struct StartupCheck<'a> {
    pub warnings: Vec<String>,
    /// The first engine that cannot be sent a position. If there is one, every opening must be reachable by moves.
    pub needs_moves: Option<&'a Entrant>,
}

/// An engine's time in one game.
#[derive(Default)]
struct GameTiming {
    /// Under `--cpu-ratio`, the ms per move that replace the entrant's own `movetime` in this game.
    steered_movetime: Option<u32>,
    /// The time left on the clock.
    clock: Option<Duration>,
    thinking: Duration,
    longest_turn: Option<Duration>,
    late_turns: u32,
}

/// An entrant and its process, which is started on demand and killed after any forfeit but a resignation.
struct EngineSlot<'a> {
    entrant: &'a Entrant,
    player: Option<Box<dyn ExternalEngine>>,
    timing: GameTiming,
    /// The process's total CPU time when `charge_cpu` last read it.
    charged: Duration,
}

impl EngineSlot<'_> {
    /// The running engine, which is started first if need be.
    fn player(&mut self, timeout: Duration, stop: &StopToken) -> Result<&mut Box<dyn ExternalEngine>, EngineFault> {
        Ok(match &mut self.player {
            Some(player) => player,
            empty => {
                self.charged = Duration::ZERO;
                empty.insert(player::start(self.entrant, timeout, stop)?)
            }
        })
    }

    /// The CPU seconds that the process has used since the last call, if the system reports them.
    fn charge_cpu(&mut self) -> Option<f64> {
        let total = self.player.as_mut()?.cpu_time()?;
        Some(total.saturating_sub(std::mem::replace(&mut self.charged, total)).as_secs_f64())
    }
}

/// Plays games one after another, reusing the engines' processes. In a tournament only the two engines of the current
/// game are kept running, to save memory.
pub struct Referee<'a> {
    slots: Vec<EngineSlot<'a>>,
    timeouts: Timeouts,
    stop: &'a StopToken,
}

impl<'a> Referee<'a> {
    pub fn new(entrants: &'a [Entrant], timeouts: Timeouts, stop: &'a StopToken) -> Referee<'a> {
        let slot =
            |entrant| EngineSlot { entrant, player: None, timing: GameTiming::default(), charged: Duration::ZERO };
        Referee { slots: entrants.iter().map(slot).collect(), timeouts, stop }
    }

    /// Starts every engine, so that a wrong command, option or size is one error rather than a match of forfeits. With
    /// `has_cpu_ratio`, also checks that their CPU times can be read and that the first engine's `movetime` can be
    /// changed.
    pub fn check_engines(&mut self, game: &Game, has_cpu_ratio: bool) -> anyhow::Result<StartupCheck<'a>> {
        let mut check = StartupCheck::default();
        for (engine, slot) in self.slots.iter_mut().enumerate() {
            let entrant = slot.entrant;
            let failure = |fault| cannot_start(entrant, &fault);
            let player = slot.player(self.timeouts.timeout, self.stop).map_err(failure)?;
            check.warnings.extend(player.warnings().into_iter().map(|warning| format!("{} {warning}", entrant.name)));
            check.needs_moves = check.needs_moves.or((!player.accepts_positions()).then_some(entrant));
            let is_reusable = player.check_board(game).map_err(failure)?;
            if has_cpu_ratio {
                let name = &entrant.name;
                ensure!(
                    player.cpu_time().is_some(),
                    "--cpu-ratio needs the CPU time of {name}, which this system does not report"
                );
                ensure!(
                    engine > 0 || player.set_movetime(entrant.limits.movetime.unwrap_or(0)).map_err(failure)?,
                    "--cpu-ratio steers the first engine's movetime, but {name} cannot be told one in milliseconds"
                );
            }
            if !is_reusable || engine >= 2 {
                slot.player = None;
            }
        }
        Ok(check)
    }

    /// Plays one game. Returns `None` if the match is stopped before the game ends.
    pub fn play(&mut self, scheduled: &ScheduledGame<'_>) -> anyhow::Result<Option<MatchGame>> {
        let (mut game, entrants, black) = (scheduled.opening.clone(), scheduled.entrants, scheduled.index % 2);
        for (engine, slot) in self.slots.iter_mut().enumerate() {
            slot.player.take_if(|_| !entrants.contains(&engine));
            slot.timing =
                GameTiming { clock: slot.entrant.limits.clock.map(|clock| clock.main), ..GameTiming::default() };
        }
        self.slots[entrants[0]].timing.steered_movetime = scheduled.steered_movetime;
        let fault = self.play_out(&mut game, [entrants[black], entrants[1 - black]], scheduled).err();
        match &fault {
            Some(_) if self.stop.is_stopped() => return Ok(None),
            Some((engine, fault @ EngineFault::NoStart(_))) => {
                return Err(cannot_start(self.slots[*engine].entrant, fault));
            }
            _ => {}
        }
        let played = self.game_result(scheduled, &game, fault.as_ref());
        for engine in entrants {
            let has_failed =
                matches!(&fault, Some((loser, fault)) if *loser == engine && !matches!(fault, EngineFault::Resigned));
            let slot = &mut self.slots[engine];
            slot.player.take_if(|_| has_failed || slot.entrant.restart);
        }
        Ok(Some(played))
    }

    fn game_result(
        &mut self,
        scheduled: &ScheduledGame<'_>,
        game: &Game,
        fault: Option<&(usize, EngineFault)>,
    ) -> MatchGame {
        let (entrants, black) = (scheduled.entrants, scheduled.index % 2);
        let winner = match (fault, game.outcome()) {
            (Some((loser, _)), _) => Some(usize::from(*loser == entrants[0])),
            (None, Some(Outcome::Win(colour))) => Some(colour.index() ^ black),
            (None, _) => None,
        };
        let cpu = entrants.map(|engine| self.slots[engine].charge_cpu());
        let timings = entrants.map(|engine| &self.slots[engine].timing);
        let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
        let moves: Vec<Move> = game.moves().collect();
        let (opening, moves) = moves.split_at(scheduled.opening.history().len());
        MatchGame {
            number: scheduled.index + 1,
            entrants: scheduled.entrant_numbers,
            black: [Seat::First, Seat::Second][black],
            winner: winner.map_or(Winner::Draw, |side| [Winner::First, Winner::Second][side]),
            margin: game.position().disc_lead(Colour::BOTH[black]).filter(|_| fault.is_none()).map(i64::from),
            forfeit: fault.map(|(_, fault)| Forfeit { kind: fault.label().to_owned(), reason: fault.to_string() }),
            cpu,
            thinking: timings.map(|timing| seconds(timing.thinking)),
            longest: timings.map(|timing| timing.longest_turn.map(seconds)),
            late: timings.map(|timing| timing.late_turns),
            movetime: scheduled.steered_movetime,
            start: player::custom_start(game).map(format_board),
            opening: format_moves(game.kind(), opening, " "),
            moves: format_moves(game.kind(), moves, " "),
        }
    }

    /// Plays until the game ends or an engine forfeits. The error holds that engine's index among the entrants.
    fn play_out(
        &mut self,
        game: &mut Game,
        by_colour: [usize; 2],
        scheduled: &ScheduledGame<'_>,
    ) -> Result<(), (usize, EngineFault)> {
        for (engine, colour) in by_colour.into_iter().zip(0..) {
            self.start_game(engine, game, scheduled, scheduled.seed ^ colour).map_err(|fault| (engine, fault))?;
        }
        while let Some(colour) = game.turn() {
            let engine = by_colour[colour.index()];
            self.take_turn(engine, game).map_err(|fault| (engine, fault))?;
        }
        Ok(())
    }

    /// Starts the engine if need be, and sets it up for a new game.
    fn start_game(
        &mut self,
        engine: usize,
        game: &Game,
        scheduled: &ScheduledGame<'_>,
        seed: u32,
    ) -> Result<(), EngineFault> {
        let (slot, timeout) = (&mut self.slots[engine], self.timeouts.timeout);
        if scheduled.steered_movetime.is_some() {
            // Under `--cpu-ratio`, do not count the CPU time of starting up: one engine's slow start must not change
            // the thinking time that the first engine is given.
            slot.player(timeout, self.stop)?;
            slot.charge_cpu();
        }
        if let Some(movetime) = slot.timing.steered_movetime {
            slot.player(timeout, self.stop)?.set_movetime(movetime)?;
        }
        slot.player(timeout, self.stop)?.new_game(game, seed)
    }

    fn take_turn(&mut self, engine: usize, game: &mut Game) -> Result<(), EngineFault> {
        let Timeouts { timeout, margin } = self.timeouts;
        let slot = &mut self.slots[engine];
        let (limits, clock, mover) = (slot.entrant.limits, slot.timing.clock, game.turn());
        let movetime = Duration::from_millis(slot.timing.steered_movetime.or(limits.movetime).unwrap_or(0).into());
        let player = slot.player(timeout, self.stop)?;
        if game.position().must_pass() && !player.is_asked_to_pass() {
            return apply_moves(game, &[Move::Pass]);
        }
        player.sync(game, clock)?;
        let started = Instant::now();
        let chosen = player.choose(game, clock.map_or(movetime + timeout, |left| left + margin));
        let spent = started.elapsed();
        player.after_turn();
        slot.timing.thinking += spent;
        slot.timing.longest_turn = slot.timing.longest_turn.max(Some(spent));
        slot.timing.late_turns += u32::from(!movetime.is_zero() && spent > movetime + margin);
        if clock.is_some() && matches!(chosen, Err(EngineFault::Process(ProcessError::Timeout(_)))) {
            return Err(EngineFault::OutOfTime);
        }
        let chosen = chosen?;
        if clock.is_some_and(|left| spent > left + margin) {
            return Err(EngineFault::OutOfTime);
        }
        apply_moves(game, &chosen)?;
        // Add the increment only once the turn is complete, since GTP asks for a Connect6 turn one stone at a time.
        let increment = limits.clock.filter(|_| game.turn() != mover).map_or(Duration::ZERO, |clock| clock.increment);
        slot.timing.clock = clock.map(|left| left.saturating_sub(spent) + increment);
        Ok(())
    }
}

fn cannot_start(entrant: &Entrant, fault: &EngineFault) -> anyhow::Error {
    let subject = if matches!(fault, EngineFault::NoStart(_)) { "" } else { "it " };
    anyhow!("cannot start {}: {subject}{fault}", excerpt(&entrant.command.to_string()))
}

/// Plays one side's moves if they are legal. A stone after the winning one is ignored, since some Connect6 protocols
/// always send two.
fn apply_moves(game: &mut Game, moves: &[Move]) -> Result<(), EngineFault> {
    let (mover, kind) = (game.turn(), game.kind());
    for &played in moves {
        let illegal =
            |why: &dyn std::fmt::Display| EngineFault::Illegal(format!("{}, which {why}", format_move(kind, played)));
        match game.turn() {
            None => break,
            turn if turn != mover => return Err(illegal(&"is one move too many")),
            _ => game.play(played).map_err(|error| illegal(&error))?,
        }
    }
    Ok(())
}
