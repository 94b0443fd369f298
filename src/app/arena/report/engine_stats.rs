//! The report's figures for one engine: the time that it used, its turns over `movetime`, and its forfeits.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

use crate::app::arena::results::MatchResults;
use crate::base::printable;
use crate::record::results::{EngineSettings, MatchGame};

/// The report points out an engine whose longest turn took less than this share of its `movetime`: some other limit
/// is stopping its search.
const IDLE_SHARE: f64 = 0.25;

#[derive(Default, Serialize)]
pub struct EngineStats {
    pub name: String,
    cpu: Option<Seconds>,
    thinking: Seconds,
    longest_turn: Option<Seconds>,
    late_turns: u64,
    /// The number of games forfeited, by the kind of forfeit, such as `crash` or `time`.
    forfeits: BTreeMap<String, usize>,
    #[serde(skip)]
    entry: EngineSettings,
    /// Whether `--cpu-ratio` changed its `movetime` from game to game.
    #[serde(skip)]
    is_steered: bool,
}

/// A time in seconds, which is rounded to the millisecond when written as JSON.
#[derive(Clone, Copy, Default)]
struct Seconds(f64);

impl Serialize for Seconds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64((self.0 * 1000.0).round() / 1000.0)
    }
}

impl EngineStats {
    /// The statistics of each entrant, in the order of the command line.
    pub fn all(results: &MatchResults) -> Vec<EngineStats> {
        let empty = |entry: &EngineSettings| EngineStats {
            name: sanitise(&entry.name),
            entry: entry.clone(),
            ..EngineStats::default()
        };
        let mut all: Vec<EngineStats> = results.setup.entries().into_iter().map(empty).collect();
        for game in results.pairs().flatten() {
            for (side, entrant) in results.pairings.entrants(game.number - 1).into_iter().enumerate() {
                all[entrant].add(game, side);
            }
        }
        all
    }

    fn add(&mut self, game: &MatchGame, side: usize) {
        if let Some(cpu) = game.cpu[side] {
            self.cpu.get_or_insert_default().0 += cpu;
        }
        if let Some(turn) = game.longest[side] {
            self.longest_turn = Some(Seconds(self.longest_turn.map_or(turn, |longest| longest.0.max(turn))));
        }
        self.is_steered |= side == 0 && game.movetime.is_some();
        self.thinking.0 += game.thinking[side];
        self.late_turns += u64::from(game.late[side]);
        if let Some(forfeit) = game.forfeit.as_ref().filter(|_| game.winner.side() == Some(1 - side)) {
            *self.forfeits.entry(sanitise(&forfeit.kind)).or_default() += 1;
        }
    }

    /// The text of the `Movetime` line, if the engine overstepped its `movetime` or left most of it unused.
    fn movetime_remark(&self) -> Option<String> {
        let (limit, longest) = (self.entry.movetime.filter(|&limit| limit > 0)?, 1000.0 * self.longest_turn?.0);
        let has_other_limit = self.entry.clock.is_some() || self.entry.depth > Some(0) || self.entry.nodes > Some(0);
        if self.late_turns > 0 {
            let limit = if self.is_steered { "movetime".to_owned() } else { format!("{limit} ms") };
            Some(format!("overstepped its {limit} in {} turns, taking up to {longest:.0} ms", self.late_turns))
        } else {
            let is_idle = !has_other_limit && !self.is_steered && longest < IDLE_SHARE * f64::from(limit);
            is_idle.then(|| format!("never took over {:.0} ms of its {limit} ms", longest.ceil()))
        }
    }

    pub fn write_all(f: &mut fmt::Formatter<'_>, all: &[&EngineStats]) -> fmt::Result {
        let times = |time: fn(&EngineStats) -> Option<Seconds>| {
            let each = all.iter().map(|engine| Some(format!("{} {:.2} s", engine.name, time(engine)?.0)));
            each.collect::<Option<Vec<_>>>().map(|each| each.join(", "))
        };
        for (label, times) in [("CPU", times(|engine| engine.cpu)), ("Thinking", times(|engine| Some(engine.thinking)))]
        {
            times.iter().try_for_each(|times| writeln!(f, "{label:9} {times}"))?;
        }
        for engine in all {
            engine.movetime_remark().iter().try_for_each(|remark| writeln!(f, "Movetime  {} {remark}", engine.name))?;
        }
        for engine in all.iter().filter(|engine| !engine.forfeits.is_empty()) {
            let counts: Vec<_> = engine.forfeits.iter().map(|(kind, count)| format!("{kind} {count}")).collect();
            writeln!(f, "Forfeits  {}: {}", engine.name, counts.join(", "))?;
        }
        Ok(())
    }
}

/// Makes text from a results file, which is untrusted, safe to print within one line.
fn sanitise(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}
