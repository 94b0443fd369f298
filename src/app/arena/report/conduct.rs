//! What an engine spent, and where it broke the rules or its limits.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

use super::shown;
use crate::app::arena::results::Results;
use crate::record::results::{Entry, Played};

/// An engine whose longest turn took less than this share of its movetime was not held by it.
const IDLE_SHARE: f64 = 0.25;

#[derive(Default, Serialize)]
pub struct Conduct {
    pub name: String,
    cpu: Option<Seconds>,
    thinking: Seconds,
    longest_turn: Option<Seconds>,
    late_turns: u64,
    forfeits: BTreeMap<String, usize>,
    #[serde(skip)]
    entry: Entry,
}

#[derive(Clone, Copy, Default)]
struct Seconds(f64);

impl Serialize for Seconds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64((self.0 * 1000.0).round() / 1000.0)
    }
}

impl Conduct {
    /// One for each entrant, in their order.
    pub fn all(results: &Results) -> Vec<Conduct> {
        let unplayed = |entry: &Entry| Conduct { name: shown(&entry.name), entry: entry.clone(), ..Conduct::default() };
        let mut all: Vec<Conduct> = results.setup.entries().into_iter().map(unplayed).collect();
        for game in results.pairs().flatten() {
            for (side, entrant) in results.pairings.entrants(game.number - 1).into_iter().enumerate() {
                all[entrant].add(game, side);
            }
        }
        all
    }

    fn add(&mut self, game: &Played, side: usize) {
        if let Some(cpu) = game.cpu[side] {
            self.cpu.get_or_insert_default().0 += cpu;
        }
        if let Some(turn) = game.longest[side] {
            self.longest_turn = Some(Seconds(self.longest_turn.map_or(turn, |longest| longest.0.max(turn))));
        }
        self.thinking.0 += game.thinking[side];
        self.late_turns += u64::from(game.late[side]);
        if let Some(forfeit) = game.forfeit.as_ref().filter(|_| game.winner.side() == Some(1 - side)) {
            *self.forfeits.entry(shown(&forfeit.kind)).or_default() += 1;
        }
    }

    /// How its turns disagree with its movetime, if they do.
    fn movetime_remark(&self) -> Option<String> {
        let (limit, longest) = (self.entry.movetime.filter(|&limit| limit > 0)?, 1000.0 * self.longest_turn?.0);
        let has_other_limit = self.entry.clock.is_some() || self.entry.depth > Some(0) || self.entry.nodes > Some(0);
        if self.late_turns > 0 {
            Some(format!("overstepped its {limit} ms in {} turns, taking up to {longest:.0} ms", self.late_turns))
        } else {
            let is_idle = !has_other_limit && longest < IDLE_SHARE * f64::from(limit);
            is_idle.then(|| format!("never took over {:.0} ms of its {limit} ms", longest.ceil()))
        }
    }

    pub fn write_all(f: &mut fmt::Formatter<'_>, all: &[&Conduct]) -> fmt::Result {
        let times = |time: fn(&Conduct) -> Option<Seconds>| {
            let each = all.iter().map(|it| Some(format!("{} {:.2} s", it.name, time(it)?.0)));
            each.collect::<Option<Vec<_>>>().map(|each| each.join(", "))
        };
        for (label, times) in [("CPU", times(|it| it.cpu)), ("Thinking", times(|it| Some(it.thinking)))] {
            times.iter().try_for_each(|times| writeln!(f, "{label:9} {times}"))?;
        }
        for it in all {
            it.movetime_remark().iter().try_for_each(|remark| writeln!(f, "Movetime  {} {remark}", it.name))?;
        }
        for it in all.iter().filter(|it| !it.forfeits.is_empty()) {
            let counts: Vec<_> = it.forfeits.iter().map(|(kind, count)| format!("{kind} {count}")).collect();
            writeln!(f, "Forfeits  {}: {}", it.name, counts.join(", "))?;
        }
        Ok(())
    }
}
