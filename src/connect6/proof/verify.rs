//! Checks a proof file. It knows the rules and the file's format, and nothing of the prover.
//!
//! Each step is checked once, after the steps that it links to. Every pair of cells that the defender could play must
//! either leave a threat unblocked, or be admitted by the zone of some branch. The step then gets a zone of its own: a
//! condition on the defender's stones under which that whole argument still holds.

use std::collections::HashMap;
use std::io::Read;
use std::rc::Rc;

use super::file::{Claim, Link, NO_SUCH_STEP, Section, Step, Steps, StoredBranch, stones_of};
use crate::base::datafile::DataError;
use crate::base::{Colour, Point};
use crate::connect6::cell::{CELLS, Cell, CellSet};
use crate::connect6::position::Position;

/// With more stones than this in a live window, the defender makes six in its turn.
const SAFE_STONES: u8 = 3;

/// Why a proof file was not accepted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum VerifyError {
    /// The file was not written by flipsix.
    #[error("not a flipsix proof file")]
    Foreign,
    /// The file cannot be read as a proof.
    #[error(transparent)]
    Data(DataError),
    /// The file has steps but no claim.
    #[error("is cut short: it claims nothing")]
    Unfinished,
    /// A step does not follow.
    #[error("is wrong at step {step}: {cause}")]
    #[non_exhaustive]
    Wrong {
        /// The step's number, from 1. The claim follows the last step.
        step: u64,
        /// What is wrong with it.
        cause: &'static str,
        /// The defence that has no answer, if that is the cause.
        defence: Option<[Point; 2]>,
    },
}

impl From<DataError> for VerifyError {
    fn from(error: DataError) -> VerifyError {
        if matches!(error, DataError::Foreign) { VerifyError::Foreign } else { VerifyError::Data(error) }
    }
}

/// A branch's fixed stones, and the zone of its step.
type Branch<'a> = (&'a [Cell], Rc<Zone>);
/// A cause, and the defence that has no answer if it is that.
type Fault = (&'static str, Option<[Cell; 2]>);

/// What a file has been checked to prove.
pub struct Checked {
    pub position: Position,
    pub winner: Colour,
    /// The most turns that the winner needs, including the six.
    pub turns: u32,
    pub steps: u64,
    /// The pairs of cells that were checked against the branches.
    pub defences: u64,
}

/// With exactly the `attacker` stones and `stones` to place, the attacker wins within `turns` turns against any
/// defending stones that avoid `reserved` and are within `limits`.
struct Zone {
    attacker: CellSet,
    stones: usize,
    turns: u32,
    reserved: CellSet,
    /// For each window, the most defending stones that it may hold.
    limits: Vec<u8>,
}

/// The stones of both sides, and how many of each side's are in each window.
struct Layout {
    stones: [CellSet; 2],
    counts: [Vec<u8>; 2],
}

struct Checker {
    size: usize,
    /// Every six cells in a line.
    windows: Vec<[Cell; 6]>,
    /// For each cell, the windows that contain it, and all their cells.
    through: Vec<(Vec<usize>, CellSet)>,
    named: HashMap<u64, Rc<Zone>>,
    steps: u64,
    defences: u64,
}

/// Reads a proof file to its end, and checks every step and the claim.
pub fn verify(mut file: impl Read) -> Result<Checked, VerifyError> {
    let mut checker = None;
    loop {
        let no_claim = || if checker.is_some() { VerifyError::Unfinished } else { VerifyError::Foreign };
        let section = Section::read(&mut file)?.ok_or_else(no_claim)?;
        let size = match &section {
            Section::Steps(steps) => steps.size,
            Section::Claim(claim) => claim.position.size(),
        };
        let checker = checker.get_or_insert_with(|| Checker::new(size));
        match section {
            _ if size != checker.size => return Err(DataError::Damaged("it has boards of two sizes").into()),
            Section::Steps(steps) => checker.check_steps(&steps)?,
            Section::Claim(claim) if Section::read(&mut file)?.is_none() => return checker.check_claim(&claim),
            Section::Claim(_) => return Err(DataError::Damaged("it goes on after its claim").into()),
        }
    }
}

impl Checker {
    fn new(size: usize) -> Checker {
        let (mut windows, mut through) = (Vec::new(), vec![(Vec::new(), CellSet::default()); CELLS]);
        for (start, (across, down)) in
            Point::all(size).flat_map(|start| [(1, 0), (0, 1), (1, 1), (-1, 1)].map(|way| (start, way)))
        {
            let at = |step: i8| {
                Point::new(start.column.wrapping_add_signed(across * step), start.row.wrapping_add_signed(down * step))
            };
            if at(5).is_on_board(size) {
                let window = [0, 1, 2, 3, 4, 5].map(|step| Cell::from(at(step)));
                for cell in window {
                    through[cell.index()].0.push(windows.len());
                    window.iter().for_each(|&other| through[cell.index()].1.insert(other));
                }
                windows.push(window);
            }
        }
        Checker { size, windows, through, named: HashMap::new(), steps: 0, defences: 0 }
    }

    fn counts(&self, stones: impl Iterator<Item = Cell>) -> Vec<u8> {
        let mut counts = vec![0; self.windows.len()];
        stones.flat_map(|stone| &self.through[stone.index()].0).for_each(|&window| counts[window] += 1);
        counts
    }

    fn layout(&self, attacker: CellSet, defender: CellSet) -> Layout {
        Layout { stones: [attacker, defender], counts: [attacker, defender].map(|stones| self.counts(stones.iter())) }
    }

    fn gaps(&self, window: usize, layout: &Layout) -> impl Iterator<Item = Cell> {
        self.windows[window].into_iter().filter(|&cell| layout.stones.iter().all(|stones| !stones.contains(cell)))
    }

    /// The windows that the attacker (side 0) or the defender (side 1) can fill with this many more stones.
    fn threats(layout: &Layout, side: usize, stones: usize) -> impl Iterator<Item = usize> {
        let counts = layout.counts[side].iter().zip(&layout.counts[1 - side]).enumerate();
        counts
            .filter(move |&(_, (&own, &other))| usize::from(own) + stones >= 6 && other == 0)
            .map(|(window, _)| window)
    }

    fn wrong(&self, (cause, defence): Fault) -> VerifyError {
        VerifyError::Wrong { step: self.steps + 1, cause, defence: defence.map(|cells| cells.map(Cell::point)) }
    }

    fn resolve<'a>(
        &self,
        branches: &'a [StoredBranch],
        local: &[Option<Rc<Zone>>],
    ) -> Result<Vec<Branch<'a>>, DataError> {
        let zone = |link| match link {
            Link::Local(index) => local[index].clone(),
            Link::Named(name) => self.named.get(&name).cloned(),
        };
        branches.iter().map(|branch| Ok((&branch.fixed[..], zone(branch.link).ok_or(NO_SUCH_STEP)?))).collect()
    }

    fn check_steps(&mut self, Steps { steps, names, .. }: &Steps) -> Result<(), VerifyError> {
        // A zone is dropped after its last use, to save memory.
        let (mut zones, mut last_use) = (Vec::new(), vec![0; steps.len()]);
        steps.iter().enumerate().for_each(|(index, step)| step.local_links().for_each(|link| last_use[link] = index));
        names.iter().for_each(|&(index, _)| last_use[index] = usize::MAX);
        for (index, step) in steps.iter().enumerate() {
            let zone =
                self.check_step(step, &self.resolve(&step.branches, &zones)?).map_err(|fault| self.wrong(fault))?;
            zones.push((last_use[index] > index).then(|| Rc::new(zone)));
            step.local_links().filter(|&link| last_use[link] == index).for_each(|link| zones[link] = None);
            self.steps += 1;
        }
        self.named.extend(names.iter().filter_map(|&(index, name)| Some((name, zones[index].clone()?))));
        Ok(())
    }

    fn check_step(&mut self, step: &Step, branches: &[Branch<'_>]) -> Result<Zone, Fault> {
        let mut reserved: CellSet = step.turn.iter().copied().collect();
        if !(step.attacker & step.defender | (step.attacker | step.defender) & reserved).is_empty() {
            return Err(("two stones are on one cell", None));
        }
        let layout = self.layout(step.attacker | reserved, step.defender);
        let turns = 1 + self.check_defences(&layout, 2, branches)?;
        // The threats must stay threats, the defender must get none, and each branch must admit its defences.
        Checker::threats(&layout, 0, 2)
            .flat_map(|window| self.gaps(window, &layout))
            .for_each(|gap| reserved.insert(gap));
        let mut limits = vec![SAFE_STONES; self.windows.len()];
        for (fixed, zone) in branches {
            let (added, free) = (self.counts(fixed.iter().copied()), 2 - fixed.len() as u8);
            for ((limit, allowed), added) in limits.iter_mut().zip(&zone.limits).zip(added) {
                *limit = allowed.saturating_sub(added + free).min(*limit);
            }
            reserved = reserved | zone.reserved;
        }
        for (window, limit) in limits.iter_mut().enumerate() {
            if layout.counts[0][window] > 0 {
                *limit = 6;
            } else if *limit < layout.counts[1][window].max(1) {
                // The defences were checked against the stones that are here, so these may stay if no other joins them.
                self.gaps(window, &layout).for_each(|gap| reserved.insert(gap));
                *limit = SAFE_STONES;
            }
        }
        Ok(Zone { attacker: step.attacker, stones: step.turn.len(), turns, reserved, limits })
    }

    /// Checks that `zone` is for this position with `stones` to place. Returns the cells where it admits no more stone.
    fn admit(&self, zone: &Zone, layout: &Layout, stones: usize) -> Result<CellSet, Fault> {
        let counts = || layout.counts[1].iter().zip(&zone.limits);
        if zone.attacker != layout.stones[0] || zone.stones != stones {
            return Err(("a branch leads to another position", None));
        } else if !(zone.reserved & layout.stones[1]).is_empty()
            || counts().fold(false, |is_over, (count, limit)| is_over | (count > limit))
        {
            return Err(("a branch does not hold against the defender's stones", None));
        }
        let full = counts().enumerate().filter(|(_, (count, limit))| count == limit);
        Ok(zone.reserved | full.flat_map(|(window, _)| self.gaps(window, layout)).collect())
    }

    /// Checks that the defender, who has `stones` to place, loses whatever it plays. Returns the most turns that the
    /// attacker then needs. A defence may also name cells that the defender holds, since a zone admits positions in
    /// which those are empty.
    fn check_defences(&mut self, layout: &Layout, stones: usize, branches: &[Branch<'_>]) -> Result<u32, Fault> {
        if Checker::threats(layout, 1, stones).next().is_some() {
            return Err(("the defender makes six", None));
        }
        let closed = branches.iter().map(|(_, zone)| self.admit(zone, layout, 2)).collect::<Result<Vec<_>, _>>()?;
        let threats: Vec<CellSet> =
            Checker::threats(layout, 0, 2).map(|window| self.gaps(window, layout).collect()).collect();
        let cells: CellSet = Point::all(self.size).map(Cell::from).collect::<CellSet>().without(&layout.stones[0]);
        let (mut seconds, is_new) = (cells, |cell| !layout.stones[1].contains(cell));
        if cells.len() <= stones {
            return Err(("the board fills up", None));
        }
        // A defence that misses a threat loses at once, so one of its stones is on the first threat.
        for first in threats.first().unwrap_or(&cells).iter() {
            seconds.remove(first);
            let (windows, in_line) = &self.through[first.index()];
            let choices = if stones == 2 { seconds } else { CellSet::from_iter([first]) };
            let unblocked = threats.iter().filter(|gaps| !gaps.contains(first));
            for second in unblocked.fold(choices, |choices, &gaps| choices & gaps).iter() {
                let may_share = first != second && in_line.contains(second) && is_new(first) && is_new(second);
                let answers = |((fixed, zone), closed): (&Branch<'_>, &CellSet)| {
                    let overfills = |&window: &usize| {
                        layout.counts[1][window] + 2 > zone.limits[window] && self.windows[window].contains(&second)
                    };
                    let is_spoilt = || {
                        closed.contains(first) || closed.contains(second) || may_share && windows.iter().any(overfills)
                    };
                    fixed.iter().all(|&stone| stone == first || stone == second) && !is_spoilt()
                };
                if !branches.iter().zip(&closed).any(answers) {
                    return Err(("a defence has no answer", Some([first, second])));
                }
                self.defences += 1;
            }
        }
        Ok(branches.iter().map(|(_, zone)| zone.turns).max().unwrap_or(1))
    }

    fn check_claim(&mut self, &Claim { position, winner, ref branches }: &Claim) -> Result<Checked, VerifyError> {
        let layout = self.layout(stones_of(&position, winner), stones_of(&position, winner.opponent()));
        let (branches, stones) = (self.resolve(branches, &[])?, position.stones_left());
        let turns = match &branches[..] {
            _ if winner != position.side() => self.check_defences(&layout, stones, &branches),
            [] if Checker::threats(&layout, 0, stones).next().is_some() => Ok(1),
            [(_, zone)] => self.admit(zone, &layout, stones).map(|_| zone.turns),
            _ => Err(("the winner has no turn", None)),
        };
        let turns = turns.map_err(|fault| self.wrong(fault))?;
        Ok(Checked { position, winner, turns, steps: self.steps, defences: self.defences })
    }
}
