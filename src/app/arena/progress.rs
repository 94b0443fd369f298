//! What stderr shows during a match: a progress bar with the running score, forfeits, and `movetime` warnings.

use std::io::Write;

use indicatif::{ProgressBar, ProgressStyle};

use super::plan::MatchPlan;
use super::results::{MatchResults, half_points};
use super::sprt::Sprt;
use super::stats::Pentanomial;
use crate::app::batch::messages::warn;
use crate::base::printable;
use crate::record::results::MatchGame;
use crate::system::memory::NoMemory;

/// An engine gets a warning once it oversteps its `movetime` this often in one game. Fewer times may be due to load.
const LATE_TURNS_TO_WARN: u32 = 3;

pub struct MatchProgress<'a> {
    plan: &'a MatchPlan,
    bar: ProgressBar,
    tally: Pentanomial,
    sprt: Option<Sprt>,
    /// For each entrant, whether the warning that it oversteps its `movetime` has been printed.
    is_warned: Vec<bool>,
}

impl<'a> MatchProgress<'a> {
    pub fn new(plan: &'a MatchPlan, results: &MatchResults) -> MatchProgress<'a> {
        let style = ProgressStyle::with_template("{bar:24} {pos}/{len} games, {eta} left  {msg}");
        let played = plan.games().filter(|index| results.games.contains_key(index)).count();
        let bar = ProgressBar::new(plan.games().count() as u64)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_position(played as u64);
        bar.reset_eta();
        let (tally, is_warned) = (results.pairs().map(half_points).collect(), vec![false; plan.entrants.len()]);
        let mut progress = MatchProgress { plan, bar, tally, sprt: plan.sprt, is_warned };
        progress.refresh(results);
        progress
    }

    /// Adds a finished game to `results`, and updates the bar and the SPRT.
    pub fn record(&mut self, game: MatchGame, results: &mut MatchResults) -> Result<(), NoMemory> {
        self.print_warnings(&game);
        let index = game.number - 1;
        results.insert(game)?;
        if let Some(pair) = results.pair(index / 2) {
            self.tally.add(half_points(pair));
        }
        self.bar.inc(1);
        self.refresh(results);
        Ok(())
    }

    fn print_warnings(&mut self, game: &MatchGame) {
        let (number, engines) = (game.number, self.plan.pairings.entrants(game.number - 1));
        if let Some((forfeit, winner)) = game.forfeit.as_ref().zip(game.winner.side()) {
            let line = format!("game {number}: {} {}", self.plan.entrants[engines[1 - winner]].name, forfeit.reason);
            let _ = self.bar.suspend(|| writeln!(std::io::stderr(), "{}", printable(&line)));
        }
        for (side, engine) in engines.into_iter().enumerate() {
            let (entrant, late, longest) = (&self.plan.entrants[engine], game.late[side], game.longest[side]);
            if late >= LATE_TURNS_TO_WARN && !std::mem::replace(&mut self.is_warned[engine], true) {
                let steered = game.movetime.filter(|_| side == 0);
                let (name, limit) = (&entrant.name, steered.or(entrant.limits.movetime).unwrap_or(0));
                let longest = 1000.0 * longest.unwrap_or(0.0);
                self.bar.suspend(|| {
                    warn(format_args!(
                        "warning: {name} ignores its movetime of {limit} ms: {late} turns of game {number} took longer, up to {longest:.0} ms"
                    ));
                });
            }
        }
    }

    fn refresh(&mut self, results: &MatchResults) {
        let mut message = self.tally.score().filter(|_| self.plan.pairings.is_match()).map_or(String::new(), |score| {
            format!("{:.1}% [{:.1}, {:.1}]", 100.0 * score.value, 100.0 * score.low, 100.0 * score.high)
        });
        if let Some(sprt) = &mut self.sprt {
            // Feed the SPRT the pairs in the order of their numbers. The order of finishing would favour short games.
            while let Some(pair) = results.pair(sprt.pairs.count() as usize).filter(|_| sprt.accepted().is_none()) {
                sprt.add(half_points(pair));
            }
            message += &format!("  LLR {:.2}", sprt.llr);
        }
        self.bar.set_message(message);
    }

    /// Whether the SPRT has accepted a hypothesis.
    pub fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|sprt| sprt.accepted().is_some())
    }
}

impl Drop for MatchProgress<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
