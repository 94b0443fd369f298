//! Looks for a shorter script that also fails.

use super::games::Writer;
use super::profile::Profile;
use super::script::{Draft, Step};
use super::trial::{Difference, Subject};

/// What each stage may spend, in the units of [`Subject::work`]. Counting work and not time keeps a seed's output the same.
const WORK_TO_CUT: usize = 12_000;
const WORK_TO_REPLAY: usize = 15_000;
/// Each hang costs the whole timeout.
const MOST_HANGS: usize = 2;
const MOST_REPLAYS: usize = 600;

struct Shrinker<'a, 'b> {
    subject: &'a mut Subject<'b>,
    profile: &'a Profile,
    script: Vec<Step>,
    difference: Difference,
    deadline: usize,
    hangs: usize,
}

/// `difference` is what a fresh process made of `script`, and the same holds for the result.
pub fn shrink(
    subject: &mut Subject<'_>,
    writer: &mut Writer<'_>,
    mut script: Vec<Step>,
    difference: Difference,
) -> anyhow::Result<(Vec<Step>, Difference)> {
    script.truncate(difference.at + 1);
    let mut shrinker = Shrinker { subject, profile: writer.profile, script, difference, deadline: 0, hangs: 0 };
    shrinker.cut()?;
    if shrinker.replay(writer)? {
        shrinker.cut()?;
    }
    Ok((shrinker.script, shrinker.difference))
}

impl Shrinker<'_, '_> {
    fn has_time(&self) -> bool {
        self.subject.work < self.deadline && self.hangs < MOST_HANGS
    }

    /// Keeps the candidate if it fails sooner than the best so far, in a fresh process too.
    fn offer(&mut self, mut candidate: Vec<Step>) -> anyhow::Result<bool> {
        candidate.truncate(self.script.len() - 1);
        if !self.has_time() || self.subject.run(self.profile, &candidate)?.is_none() {
            return Ok(false);
        }
        self.subject.restart();
        let Some(difference) = self.subject.run(self.profile, &candidate)? else { return Ok(false) };
        self.hangs += usize::from(difference.is_hang());
        candidate.truncate(difference.at + 1);
        (self.script, self.difference) = (candidate, difference);
        Ok(true)
    }

    /// Tries the script without the steps that `is_cut` picks by their places. The last step stays.
    fn offer_without(&mut self, is_cut: impl Fn(usize, Step) -> bool) -> anyhow::Result<bool> {
        let last = self.script.len() - 1;
        let kept = self.script.iter().enumerate().filter(|&(at, &step)| at == last || !is_cut(at, step));
        let candidate = Draft::mend(self.profile, kept.map(|(_, &step)| step)).script;
        Ok(candidate.len() < self.script.len() && candidate.last() == self.script.last() && self.offer(candidate)?)
    }

    /// Takes out the checks that passed, and then runs of steps, from long ones down to single steps.
    fn cut(&mut self) -> anyhow::Result<()> {
        self.deadline = self.subject.work + WORK_TO_CUT;
        if !self.offer_without(|_, step| step.is_check())? {
            self.offer_without(|_, step| matches!(step, Step::Look(_)))?;
        }
        let mut is_shorter = true;
        while std::mem::take(&mut is_shorter) {
            for length in (0..self.script.len().ilog2()).rev().map(|power| 1 << power) {
                let mut start = 0;
                while start + 1 < self.script.len() && self.has_time() {
                    let is_cut = self.offer_without(|at, _| (start..start + length).contains(&at))?;
                    is_shorter |= is_cut;
                    start += if is_cut { 0 } else { length.div_ceil(4) };
                }
            }
        }
        Ok(())
    }

    /// Few Reversi moves can be taken out of a game, so other games are tried, each cut off before the best's length.
    fn replay(&mut self, writer: &mut Writer<'_>) -> anyhow::Result<bool> {
        self.deadline = self.subject.work + WORK_TO_REPLAY;
        let mut is_shorter = false;
        for turn in 0..MOST_REPLAYS {
            let Some(&Step::New(size)) = self.script.first().filter(|_| self.has_time()) else { break };
            // Every other game is on the same size, and the rest on the smaller ones in turn.
            let smaller = self.profile.sizes.iter().copied().filter(|&it| it <= size).cycle().nth(turn / 2);
            let game = writer.shorter_game(smaller.filter(|_| turn % 2 == 1).unwrap_or(size), &self.script);
            if let Some(difference) = self.subject.run(self.profile, &game)? {
                self.hangs += usize::from(difference.is_hang());
                let moves = game[..difference.at].iter().filter(|step| !step.is_check());
                is_shorter |= self.offer(moves.chain([&game[difference.at]]).copied().collect())?;
            }
        }
        Ok(is_shorter)
    }
}
