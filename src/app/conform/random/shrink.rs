//! Shrinking: the search for a shorter script that also fails.

use super::execute::{Difference, EngineUnderTest};
use super::games::ScriptGenerator;
use super::profile::EngineProfile;
use super::script::{ScriptBuilder, ScriptStep};

/// The budgets for removing steps and for generating shorter games, in the units of [`EngineUnderTest::work`]. Counting
/// work in place of time makes a seed's output reproducible.
const REMOVAL_BUDGET: usize = 12_000;
const REGENERATION_BUDGET: usize = 15_000;
/// Shrinking stops after this many hangs, since each costs a whole timeout.
const MAX_HANGS: usize = 2;
const MAX_REGENERATED_GAMES: usize = 600;

struct Shrinker<'a, 'b> {
    engine: &'a mut EngineUnderTest<'b>,
    profile: &'a EngineProfile,
    script: Vec<ScriptStep>,
    difference: Difference,
    /// The value of `engine.work` at which the current stage stops.
    work_limit: usize,
    hangs: usize,
}

/// Returns the shortest failing script that it finds, with that script's difference. `script` must fail with
/// `difference` in a fresh engine process, and the result also fails in one.
pub fn shrink(
    engine: &mut EngineUnderTest<'_>,
    generator: &mut ScriptGenerator<'_>,
    mut script: Vec<ScriptStep>,
    difference: Difference,
) -> anyhow::Result<(Vec<ScriptStep>, Difference)> {
    script.truncate(difference.at + 1);
    let mut shrinker = Shrinker { engine, profile: generator.profile, script, difference, work_limit: 0, hangs: 0 };
    shrinker.remove_steps()?;
    if shrinker.regenerate(generator)? {
        shrinker.remove_steps()?;
    }
    Ok((shrinker.script, shrinker.difference))
}

impl Shrinker<'_, '_> {
    fn has_budget(&self) -> bool {
        self.engine.work < self.work_limit && self.hangs < MAX_HANGS
    }

    /// Replaces `self.script` with `candidate` if that fails in fewer steps, both in the running engine process and in
    /// a fresh one. Returns whether it did.
    fn try_candidate(&mut self, mut candidate: Vec<ScriptStep>) -> anyhow::Result<bool> {
        candidate.truncate(self.script.len() - 1);
        if !self.has_budget() || self.engine.run(self.profile, &candidate)?.is_none() {
            return Ok(false);
        }
        self.engine.restart();
        let Some(difference) = self.engine.run(self.profile, &candidate)? else { return Ok(false) };
        self.hangs += usize::from(difference.problem.is_hang());
        candidate.truncate(difference.at + 1);
        (self.script, self.difference) = (candidate, difference);
        Ok(true)
    }

    /// Tries the script without the steps that `is_cut` picks, given each step and its index. The last step stays.
    fn try_without(&mut self, is_cut: impl Fn(usize, ScriptStep) -> bool) -> anyhow::Result<bool> {
        let last = self.script.len() - 1;
        let kept = self.script.iter().enumerate().filter(|&(at, &step)| at == last || !is_cut(at, step));
        let candidate = ScriptBuilder::repair(self.profile, kept.map(|(_, &step)| step)).script;
        Ok(candidate.len() < self.script.len()
            && candidate.last() == self.script.last()
            && self.try_candidate(candidate)?)
    }

    /// Delta debugging: removes the queries and illegal moves before the failing step, and then runs of steps, from
    /// long runs down to single steps.
    fn remove_steps(&mut self) -> anyhow::Result<()> {
        self.work_limit = self.engine.work + REMOVAL_BUDGET;
        if !self.try_without(|_, step| step.is_check())? {
            self.try_without(|_, step| matches!(step, ScriptStep::Query(_)))?;
        }
        let mut is_shorter = true;
        while std::mem::take(&mut is_shorter) {
            for length in (0..self.script.len().ilog2()).rev().map(|power| 1 << power) {
                let mut start = 0;
                while start + 1 < self.script.len() && self.has_budget() {
                    let is_cut = self.try_without(|at, _| (start..start + length).contains(&at))?;
                    is_shorter |= is_cut;
                    start += if is_cut { 0 } else { length.div_ceil(4) };
                }
            }
        }
        Ok(())
    }

    /// Tries newly generated games that are shorter than `self.script`, and returns whether one replaced it. Removing
    /// steps is not enough in Reversi, where removing a move usually makes later ones illegal.
    fn regenerate(&mut self, generator: &mut ScriptGenerator<'_>) -> anyhow::Result<bool> {
        self.work_limit = self.engine.work + REGENERATION_BUDGET;
        let mut is_shorter = false;
        for attempt in 0..MAX_REGENERATED_GAMES {
            let Some(&ScriptStep::NewGame(size)) = self.script.first().filter(|_| self.has_budget()) else { break };
            // Even attempts use the same size, and odd ones cycle through the sizes up to it.
            let smaller = self.profile.sizes.iter().copied().filter(|&it| it <= size).cycle().nth(attempt / 2);
            let game = generator.shorter_game(smaller.filter(|_| attempt % 2 == 1).unwrap_or(size), &self.script);
            if let Some(difference) = self.engine.run(self.profile, &game)? {
                self.hangs += usize::from(difference.problem.is_hang());
                let moves = game[..difference.at].iter().filter(|step| !step.is_check());
                is_shorter |= self.try_candidate(moves.chain([&game[difference.at]]).copied().collect())?;
            }
        }
        Ok(is_shorter)
    }
}
