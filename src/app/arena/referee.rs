//! Plays one game between two engines, and judges it.

use std::time::{Duration, Instant};

use anyhow::anyhow;

use super::entrant::Entrant;
use super::player::{self, Foul, Player};
use crate::app::child::{Fault, excerpt};
use crate::base::{Colour, Move, Outcome};
use crate::game::Game;
use crate::notation::{format_board, format_move, format_moves};
use crate::record::results::{Forfeit, Played, Side, Winner};
use crate::search::StopToken;

/// How long the referee waits.
#[derive(Clone, Copy)]
pub struct Patience {
    /// For any reply, beyond a search's `movetime`.
    pub timeout: Duration,
    /// Beyond the end of a clock, or before a turn counts as late.
    pub margin: Duration,
}

/// A game to be played. The first engine is Black in the first game of each pair.
pub struct Fixture<'a> {
    pub index: usize,
    pub entrants: [usize; 2],
    /// The entrants as a results file names them.
    pub stored: Option<[usize; 2]>,
    pub opening: &'a Game,
    pub seed: u32,
}

/// What was learnt from starting each engine once.
#[derive(Default)]
pub struct Trial<'a> {
    pub warnings: Vec<String>,
    /// One that can be given moves, but no position.
    pub needs_moves: Option<&'a Entrant>,
}

/// An engine's time in one game.
#[derive(Default)]
struct Timing {
    clock: Option<Duration>,
    thinking: Duration,
    longest: Option<Duration>,
    late: u32,
}

/// One engine, with its process while it has a sound one.
struct Seat<'a> {
    entrant: &'a Entrant,
    player: Option<Box<dyn Player>>,
    timing: Timing,
    /// The process's CPU time that earlier games have been charged.
    charged: Duration,
}

impl Seat<'_> {
    fn player(&mut self, timeout: Duration, stop: &StopToken) -> Result<&mut Box<dyn Player>, Foul> {
        Ok(match &mut self.player {
            Some(player) => player,
            empty => {
                self.charged = Duration::ZERO;
                empty.insert(player::start(self.entrant, timeout, stop)?)
            }
        })
    }

    fn charge_cpu(&mut self) -> Option<f64> {
        let total = self.player.as_mut()?.cpu_time()?;
        Some(total.saturating_sub(std::mem::replace(&mut self.charged, total)).as_secs_f64())
    }
}

/// Keeps two engines running from game to game. The others of a tournament hold no memory meanwhile.
pub struct Referee<'a> {
    seats: Vec<Seat<'a>>,
    patience: Patience,
    stop: &'a StopToken,
}

impl<'a> Referee<'a> {
    pub fn new(entrants: &'a [Entrant], patience: Patience, stop: &'a StopToken) -> Referee<'a> {
        let seat = |entrant| Seat { entrant, player: None, timing: Timing::default(), charged: Duration::ZERO };
        Referee { seats: entrants.iter().map(seat).collect(), patience, stop }
    }

    /// Starts every engine, so that a wrong command, option or size is one error rather than a
    /// match of forfeits.
    pub fn try_engines(&mut self, game: &Game) -> anyhow::Result<Trial<'a>> {
        let mut trial = Trial::default();
        for (place, seat) in self.seats.iter_mut().enumerate() {
            let entrant = seat.entrant;
            let failure = |foul| cannot_start(entrant, &foul);
            let player = seat.player(self.patience.timeout, self.stop).map_err(failure)?;
            trial.warnings.extend(player.warnings().into_iter().map(|warning| format!("{} {warning}", entrant.name)));
            trial.needs_moves = trial.needs_moves.or((!player.takes_positions()).then_some(entrant));
            if !player.try_out(game).map_err(failure)? || place >= 2 {
                seat.player = None;
            }
        }
        Ok(trial)
    }

    /// `None` if the match is stopped meanwhile.
    pub fn play(&mut self, fixture: &Fixture<'_>) -> anyhow::Result<Option<Played>> {
        let (mut game, entrants, black) = (fixture.opening.clone(), fixture.entrants, fixture.index % 2);
        for (place, seat) in self.seats.iter_mut().enumerate() {
            seat.player.take_if(|_| !entrants.contains(&place));
            seat.timing = Timing { clock: seat.entrant.limits.clock.map(|clock| clock.main), ..Timing::default() };
        }
        let foul = self.play_out(&mut game, [entrants[black], entrants[1 - black]], fixture.seed).err();
        match &foul {
            Some(_) if self.stop.is_stopped() => return Ok(None),
            Some((place, foul @ Foul::NoStart(_))) => return Err(cannot_start(self.seats[*place].entrant, foul)),
            _ => {}
        }
        let played = self.account(fixture, &game, foul.as_ref());
        for place in entrants {
            let is_suspect = matches!(&foul, Some((loser, foul)) if *loser == place && !matches!(foul, Foul::Resigned));
            let seat = &mut self.seats[place];
            seat.player.take_if(|_| is_suspect || seat.entrant.restart);
        }
        Ok(Some(played))
    }

    fn account(&mut self, fixture: &Fixture<'_>, game: &Game, foul: Option<&(usize, Foul)>) -> Played {
        let (entrants, black) = (fixture.entrants, fixture.index % 2);
        let winner = match (foul, game.outcome()) {
            (Some((loser, _)), _) => Some(usize::from(*loser == entrants[0])),
            (None, Some(Outcome::Win(colour))) => Some(colour.index() ^ black),
            (None, _) => None,
        };
        let cpu = entrants.map(|place| self.seats[place].charge_cpu());
        let timings = entrants.map(|place| &self.seats[place].timing);
        let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
        let moves: Vec<Move> = game.moves().collect();
        let (opening, moves) = moves.split_at(fixture.opening.history().len());
        Played {
            number: fixture.index + 1,
            entrants: fixture.stored,
            black: [Side::First, Side::Second][black],
            winner: winner.map_or(Winner::Draw, |side| [Winner::First, Winner::Second][side]),
            margin: game.position().disc_lead(Colour::BOTH[black]).filter(|_| foul.is_none()).map(i64::from),
            forfeit: foul.map(|(_, foul)| Forfeit { kind: foul.label().to_owned(), reason: foul.to_string() }),
            cpu,
            thinking: timings.map(|timing| seconds(timing.thinking)),
            longest: timings.map(|timing| timing.longest.map(seconds)),
            late: timings.map(|timing| timing.late),
            start: player::custom_start(game).map(format_board),
            opening: format_moves(game.kind(), opening, " "),
            moves: format_moves(game.kind(), moves, " "),
        }
    }

    /// Plays to the end, or to a foul, which comes with the entrant that made it.
    fn play_out(&mut self, game: &mut Game, by_colour: [usize; 2], seed: u32) -> Result<(), (usize, Foul)> {
        for (place, colour) in by_colour.into_iter().zip(0..) {
            let player = self.seats[place].player(self.patience.timeout, self.stop);
            player.and_then(|player| player.new_game(game, seed ^ colour)).map_err(|foul| (place, foul))?;
        }
        while let Some(colour) = game.turn() {
            let place = by_colour[colour.index()];
            self.take_turn(place, game).map_err(|foul| (place, foul))?;
        }
        Ok(())
    }

    fn take_turn(&mut self, place: usize, game: &mut Game) -> Result<(), Foul> {
        let Patience { timeout, margin } = self.patience;
        let seat = &mut self.seats[place];
        let (limits, clock, mover) = (seat.entrant.limits, seat.timing.clock, game.turn());
        let player = seat.player(timeout, self.stop)?;
        if game.position().must_pass() && !player.is_asked_to_pass() {
            return judge(game, &[Move::Pass]);
        }
        player.catch_up(game, clock)?;
        let movetime = Duration::from_millis(limits.movetime.unwrap_or(0).into());
        let started = Instant::now();
        let chosen = player.choose(game, clock.map_or(movetime + timeout, |left| left + margin));
        let spent = started.elapsed();
        player.rest();
        seat.timing.thinking += spent;
        seat.timing.longest = seat.timing.longest.max(Some(spent));
        seat.timing.late += u32::from(!movetime.is_zero() && spent > movetime + margin);
        if clock.is_some() && matches!(chosen, Err(Foul::Process(Fault::Timeout(_)))) {
            return Err(Foul::OutOfTime);
        }
        let chosen = chosen?;
        if clock.is_some_and(|left| spent > left + margin) {
            return Err(Foul::OutOfTime);
        }
        judge(game, &chosen)?;
        // GTP asks for a Connect6 turn stone by stone, and the increment is for the whole turn.
        let increment = limits.clock.filter(|_| game.turn() != mover).map_or(Duration::ZERO, |clock| clock.increment);
        seat.timing.clock = clock.map(|left| left.saturating_sub(spent) + increment);
        Ok(())
    }
}

fn cannot_start(entrant: &Entrant, foul: &Foul) -> anyhow::Error {
    let subject = if matches!(foul, Foul::NoStart(_)) { "" } else { "it " };
    anyhow!("cannot start {}: {subject}{foul}", excerpt(&entrant.command.to_string()))
}

/// Plays one side's moves. A stone after the winning one is dropped, as some protocols need two.
fn judge(game: &mut Game, moves: &[Move]) -> Result<(), Foul> {
    let (mover, kind) = (game.turn(), game.kind());
    for &played in moves {
        let illegal =
            |why: &dyn std::fmt::Display| Foul::Illegal(format!("{}, which {why}", format_move(kind, played)));
        match game.turn() {
            None => break,
            turn if turn != mover => return Err(illegal(&"is one move too many")),
            _ => game.play(played).map_err(|error| illegal(&error))?,
        }
    }
    Ok(())
}
