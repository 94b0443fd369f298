//! What stderr shows while games are played: a bar with the running score, forfeits and overruns.

use std::io::Write;

use indicatif::{ProgressBar, ProgressStyle};

use super::results::{Results, half_points};
use super::schedule::Plan;
use super::sprt::Sprt;
use super::stats::Pairs;
use crate::app::batch::messages::warn;
use crate::base::printable;
use crate::record::results::Played;
use crate::system::memory::NoRoom;

/// Fewer late turns in a game may be the machine's fault.
const LATE_TURNS_TO_WARN: u32 = 3;

pub struct Progress<'a> {
    plan: &'a Plan,
    bar: ProgressBar,
    tally: Pairs,
    sprt: Option<Sprt>,
    is_warned: Vec<bool>,
}

impl<'a> Progress<'a> {
    pub fn new(plan: &'a Plan, results: &Results) -> Progress<'a> {
        let style = ProgressStyle::with_template("{bar:24} {pos}/{len} games, {eta} left  {msg}");
        let played = plan.games().filter(|index| results.games.contains_key(index)).count();
        let bar = ProgressBar::new(plan.games().count() as u64)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_position(played as u64);
        bar.reset_eta();
        let (tally, is_warned) = (results.pairs().map(half_points).collect(), vec![false; plan.entrants.len()]);
        let mut progress = Progress { plan, bar, tally, sprt: plan.sprt, is_warned };
        progress.refresh(results);
        progress
    }

    pub fn record(&mut self, game: Played, results: &mut Results) -> Result<(), NoRoom> {
        self.remark_on(&game);
        let index = game.number - 1;
        results.insert(game)?;
        if let Some(pair) = results.pair(index / 2) {
            self.tally.add(half_points(pair));
        }
        self.bar.inc(1);
        self.refresh(results);
        Ok(())
    }

    fn remark_on(&mut self, game: &Played) {
        let (number, places) = (game.number, self.plan.pairings.entrants(game.number - 1));
        if let Some((forfeit, winner)) = game.forfeit.as_ref().zip(game.winner.side()) {
            let line = format!("game {number}: {} {}", self.plan.entrants[places[1 - winner]].name, forfeit.reason);
            let _ = self.bar.suspend(|| writeln!(std::io::stderr(), "{}", printable(&line)));
        }
        for (side, place) in places.into_iter().enumerate() {
            let (entrant, late, longest) = (&self.plan.entrants[place], game.late[side], game.longest[side]);
            if late >= LATE_TURNS_TO_WARN && !std::mem::replace(&mut self.is_warned[place], true) {
                let (name, limit) = (&entrant.name, entrant.limits.movetime.unwrap_or(0));
                let longest = 1000.0 * longest.unwrap_or(0.0);
                self.bar.suspend(|| {
                    warn(format_args!(
                        "warning: {name} ignores its movetime of {limit} ms: {late} turns of game {number} took longer, up to {longest:.0} ms"
                    ));
                });
            }
        }
    }

    fn refresh(&mut self, results: &Results) {
        let mut message = self.tally.score().filter(|_| self.plan.pairings.is_match()).map_or(String::new(), |score| {
            format!("{:.1}% [{:.1}, {:.1}]", 100.0 * score.value, 100.0 * score.low, 100.0 * score.high)
        });
        if let Some(sprt) = &mut self.sprt {
            // Pairs are tested in their order, so that short games do not count sooner than long ones.
            while let Some(pair) = results.pair(sprt.pairs.count() as usize).filter(|_| sprt.accepted().is_none()) {
                sprt.add(half_points(pair));
            }
            message += &format!("  LLR {:.2}", sprt.llr);
        }
        self.bar.set_message(message);
    }

    pub fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|sprt| sprt.accepted().is_some())
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
