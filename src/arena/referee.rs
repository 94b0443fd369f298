//! Plays one game between two engines, and judges it.

use std::time::{Duration, Instant};

use anyhow::anyhow;

use super::entrant::Entrant;
use super::player::{self, Foul, Player};
use super::results::{Forfeit, Played};
use crate::base::{Colour, Move, Outcome};
use crate::child::{Fault, excerpt};
use crate::game::Game;
use crate::notation::{format_move, format_moves};
use crate::search::StopToken;

/// How long the referee waits.
#[derive(Clone, Copy)]
pub struct Patience {
    /// For any reply, beyond a search's `movetime`.
    pub timeout: Duration,
    /// Beyond the end of a clock.
    pub margin: Duration,
}

/// One engine, with its process while it has a sound one.
struct Seat<'a> {
    entrant: &'a Entrant,
    player: Option<Box<dyn Player>>,
    clock: Option<Duration>,
    thinking: Duration,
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
        let total = self.player.as_mut()?.process().cpu_time()?;
        Some(total.saturating_sub(std::mem::replace(&mut self.charged, total)).as_secs_f64())
    }
}

/// Keeps its two engines running from game to game.
pub struct Referee<'a> {
    seats: [Seat<'a>; 2],
    patience: Patience,
    stop: &'a StopToken,
}

impl<'a> Referee<'a> {
    pub fn new(entrants: &'a [Entrant; 2], patience: Patience, stop: &'a StopToken) -> Referee<'a> {
        let seat =
            |entrant| Seat { entrant, player: None, clock: None, thinking: Duration::ZERO, charged: Duration::ZERO };
        Referee { seats: entrants.each_ref().map(seat), patience, stop }
    }

    /// Starts both engines, so that a wrong command, option or size is one error rather than a
    /// match of forfeits. Returns warnings.
    pub fn try_engines(&mut self, game: &Game) -> anyhow::Result<Vec<String>> {
        let mut warnings = Vec::new();
        for seat in &mut self.seats {
            let (entrant, name) = (seat.entrant, &seat.entrant.name);
            let failure = |foul| cannot_start(entrant, &foul);
            let player = seat.player(self.patience.timeout, self.stop).map_err(failure)?;
            let warn =
                |limit| format!("{name} cannot be told this {limit} over its protocol, and uses its own settings");
            warnings.extend(player.untold_limits().into_iter().map(warn));
            match player.new_game(game, 0) {
                Ok(()) => {}
                Err(refusal @ Foul::Refused { .. }) => return Err(failure(refusal)),
                Err(_) => seat.player = None,
            }
        }
        Ok(warnings)
    }

    /// Game `index` of the match, from `opening`. The first engine is Black in the first game of
    /// each pair. `None` if the match is stopped meanwhile.
    pub fn play(&mut self, index: usize, opening: &Game, seed: u32) -> anyhow::Result<Option<Played>> {
        let mut game = opening.clone();
        let black = index % 2;
        let foul = self.play_out(&mut game, black, seed).err();
        match &foul {
            Some(_) if self.stop.is_stopped() => return Ok(None),
            Some((side, foul @ Foul::NoStart(_))) => return Err(cannot_start(self.seats[*side].entrant, foul)),
            _ => {}
        }
        let cpu = self.seats.each_mut().map(Seat::charge_cpu);
        for (side, seat) in self.seats.iter_mut().enumerate() {
            let is_suspect = matches!(&foul, Some((loser, foul)) if *loser == side && !matches!(foul, Foul::Resigned));
            if is_suspect || seat.entrant.restart {
                seat.player = None;
            }
        }
        let first_colour = Colour::BOTH[black];
        let winner = match (&foul, game.outcome()) {
            (Some((loser, _)), _) => Some(1 - loser),
            (None, Some(Outcome::Win(colour))) => Some(colour.index() ^ black),
            (None, _) => None,
        };
        let moves: Vec<Move> = game.history().iter().map(|ply| ply.played).collect();
        let (opening, moves) = moves.split_at(opening.history().len());
        Ok(Some(Played {
            index,
            opening: format_moves(game.kind(), opening, " "),
            moves: format_moves(game.kind(), moves, " "),
            winner,
            margin: game.position().disc_lead(first_colour).filter(|_| foul.is_none()).map(i64::from),
            forfeit: foul.map(|(_, foul)| Forfeit { kind: foul.label().to_owned(), reason: foul.to_string() }),
            cpu,
            thinking: self.seats.each_ref().map(|seat| seat.thinking.as_micros() as f64 / 1e6),
        }))
    }

    /// Plays to the end, or to a foul, which comes with the side that made it.
    fn play_out(&mut self, game: &mut Game, black: usize, seed: u32) -> Result<(), (usize, Foul)> {
        for seat in &mut self.seats {
            (seat.clock, seat.thinking) = (seat.entrant.effort.clock.map(|clock| clock.main), Duration::ZERO);
        }
        for (colour, side) in [black, 1 - black].into_iter().enumerate() {
            let player = self.seats[side].player(self.patience.timeout, self.stop);
            player.and_then(|player| player.new_game(game, seed ^ colour as u32)).map_err(|foul| (side, foul))?;
        }
        while let Some(colour) = game.turn() {
            let side = colour.index() ^ black;
            let taken =
                if game.position().must_pass() { judge(game, &[Move::Pass]) } else { self.take_turn(side, game) };
            taken.map_err(|foul| (side, foul))?;
        }
        Ok(())
    }

    fn take_turn(&mut self, side: usize, game: &mut Game) -> Result<(), Foul> {
        let Patience { timeout, margin } = self.patience;
        let seat = &mut self.seats[side];
        let (effort, clock, mover) = (seat.entrant.effort, seat.clock, game.turn());
        let player = seat.player(timeout, self.stop)?;
        player.catch_up(game, clock)?;
        let movetime = Duration::from_millis(effort.movetime.unwrap_or(0).into());
        let started = Instant::now();
        let chosen = player.choose(game, clock.map_or(movetime + timeout, |left| left + margin));
        let spent = started.elapsed();
        seat.thinking += spent;
        if clock.is_some() && matches!(chosen, Err(Foul::Process(Fault::Timeout(_)))) {
            return Err(Foul::OutOfTime);
        }
        let chosen = chosen?;
        if clock.is_some_and(|left| spent > left + margin) {
            return Err(Foul::OutOfTime);
        }
        judge(game, &chosen)?;
        // GTP asks for a Connect6 turn stone by stone, and the increment is for the whole turn.
        let increment = effort.clock.filter(|_| game.turn() != mover).map_or(Duration::ZERO, |clock| clock.increment);
        seat.clock = clock.map(|left| left.saturating_sub(spent) + increment);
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
