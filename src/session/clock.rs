//! The players' clocks, and how much of one a move may take.

use std::time::Duration;

use crate::base::{Colour, GameKind};
use crate::game::Position;
use crate::search::TimeBudget;

/// Even with the flag down, a move is worth a glance.
const LEAST_TIME: Duration = Duration::from_millis(1);
/// How many times its share an unsettled search may take.
const STRETCH: u32 = 4;
/// Reversi endings with so few empty cells are solved in no time.
const TRIVIAL_EMPTIES: usize = 12;
/// Connect6 games seldom fill the board, so each turn plans for at most this many more.
const CONNECT6_HORIZON: usize = 20;

/// Canadian overtime: `moves` moves in each `period`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overtime {
    pub period: Duration,
    pub moves: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    pub main: Duration,
    pub overtime: Option<Overtime>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Clock {
    left: Duration,
    /// The moves left in this overtime period, or 0 in main time.
    moves: u32,
}

impl From<Overtime> for Clock {
    fn from(overtime: Overtime) -> Clock {
        Clock { left: overtime.period, moves: overtime.moves }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Clocks {
    control: Option<TimeControl>,
    sides: [Option<Clock>; 2],
}

impl Clocks {
    pub fn new(control: Option<TimeControl>) -> Clocks {
        Clocks { control, sides: [control.map(|control| Clock { left: control.main, moves: 0 }); 2] }
    }

    pub fn restart(&mut self) {
        *self = Clocks::new(self.control);
    }

    pub fn set(&mut self, colour: Colour, left: Duration, moves: u32) {
        self.sides[colour.index()] = Some(Clock { left, moves });
    }

    /// Keeps the account of one move, in case the client never says how the clock stands.
    pub fn charge(&mut self, colour: Colour, mut spent: Duration, increment: Duration) {
        let overtime = self.overtime();
        let Some(clock) = &mut self.sides[colour.index()] else { return };
        if let Some(overtime) = overtime.filter(|_| clock.moves == 0 && spent > clock.left) {
            spent -= clock.left;
            *clock = overtime.into();
        }
        // The increment pays first for what was overspent, so that the account never runs ahead.
        let credit = if clock.moves == 0 { increment } else { Duration::ZERO };
        clock.left = clock.left.saturating_add(credit).saturating_sub(spent);
        match overtime {
            Some(overtime) if clock.moves == 1 => *clock = overtime.into(),
            _ => clock.moves = clock.moves.saturating_sub(1),
        }
    }

    /// The time for the turn in `position`, if its side has a clock.
    pub fn budget(&self, position: &Position, margin: Duration, increment: Duration) -> Option<TimeBudget> {
        let Clock { left, moves } = self.sides[position.side().index()]?;
        let safe = |time: Duration| time.saturating_sub(2 * margin + time / 32);
        let (target, maximum) = if moves > 0 {
            (safe(left / moves), safe(left / moves))
        } else if let Some(overtime) = self.overtime() {
            let (share, free) = (left / thinking_turns(position), safe(overtime.period / overtime.moves));
            (share + free, (STRETCH * share).min(left) + free)
        } else {
            let loss = (margin + LEAST_TIME).saturating_sub(increment);
            let usable = safe(spare(left, loss, position) + margin).min(safe(left));
            let target = usable / thinking_turns(position) + increment.saturating_sub(margin);
            (target, (STRETCH * target).min(usable / 2))
        };
        let maximum = maximum.max(LEAST_TIME);
        Some(TimeBudget { target: target.clamp(LEAST_TIME, maximum), maximum })
    }

    fn overtime(&self) -> Option<Overtime> {
        self.control?.overtime
    }
}

/// What a clock has for thinking, if every move to come loses `loss`. When it cannot cover that, the lag
/// must be smaller if the game is to be playable at all, so a little is still spent.
fn spare(left: Duration, loss: Duration, position: &Position) -> Duration {
    let (all, alternate) = (loss * position.empties() as u32, loss * position.empties().div_ceil(2) as u32);
    match position.kind() {
        // The opponent may pass to the end.
        GameKind::Reversi => left.checked_sub(all).unwrap_or(left.checked_sub(alternate).unwrap_or(left) / 4),
        GameKind::Connect6 => left.saturating_sub(alternate).max(left / 4),
    }
}

/// Over how many turns the mover should spread its time.
fn thinking_turns(position: &Position) -> u32 {
    let turns = match position.kind() {
        GameKind::Reversi => position.empties().saturating_sub(TRIVIAL_EMPTIES) / 2,
        GameKind::Connect6 => (position.empties() / 4).min(CONNECT6_HORIZON),
    };
    turns.max(3) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    const MARGIN: Duration = Duration::from_millis(15);
    const NONE: Duration = Duration::ZERO;

    fn seconds(seconds: u64) -> Duration {
        Duration::from_secs(seconds)
    }

    fn clocks(main: u64, period: u64, moves: u32) -> Clocks {
        let overtime = (moves > 0).then_some(Overtime { period: seconds(period), moves });
        Clocks::new(Some(TimeControl { main: seconds(main), overtime }))
    }

    /// Black's position with `empties` empty cells. Only their number matters here.
    fn with_empties(size: usize, empties: usize) -> Position {
        let cells: Vec<_> = (0..size * size).map(|cell| (cell >= empties).then_some(Colour::Black)).collect();
        Position::from_cells(GameKind::Reversi, size, &cells, Colour::Black).unwrap()
    }

    /// What is left on the true clock after a game in which the engine fills every `step`th cell, and `pick`
    /// says how long each search takes.
    fn after_a_game(
        (size, step): (usize, usize),
        main: u64,
        lag: Duration,
        increment: Duration,
        pick: fn(TimeBudget) -> Duration,
    ) -> Duration {
        let (mut own, mut truth) = (clocks(main, 0, 0), seconds(main));
        for empties in (1..=size * size - 4).rev().step_by(step) {
            let spent = pick(own.budget(&with_empties(size, empties), MARGIN, increment).unwrap());
            own.charge(Colour::Black, spent + MARGIN, increment);
            truth = truth.checked_sub(spent + lag).expect("the flag fell") + increment;
        }
        truth
    }

    #[test]
    fn the_flag_never_falls_even_if_every_search_takes_its_maximum() {
        for (size, main, lag, increment) in [(20, 10, 10, 0), (20, 2, 2, 0), (8, 1, 10, 0), (8, 1, 10, 500)] {
            let (lag, increment) = (Duration::from_millis(lag), Duration::from_millis(increment));
            assert!(after_a_game((size, 2), main, lag, increment, |budget| budget.maximum) > NONE);
        }
    }

    #[test]
    fn a_clock_that_covers_the_margins_lasts_even_if_the_opponent_always_passes() {
        for (size, main, step) in [(20, 60, 1), (20, 10, 1), (20, 60, 2), (20, 5, 2), (8, 1, 1), (8, 5, 1), (8, 5, 2)] {
            assert!(after_a_game((size, step), main, MARGIN, NONE, |budget| budget.maximum) > NONE);
        }
    }

    #[test]
    fn most_of_the_clock_and_of_the_increments_is_used() {
        assert!(after_a_game((8, 2), 60, NONE, NONE, |budget| budget.target) < seconds(6));
        assert!(after_a_game((8, 2), 10, NONE, seconds(2), |budget| budget.target) < seconds(10));
    }

    #[test]
    fn an_overtime_period_is_nearly_all_used_and_then_renewed() {
        let mut clocks = clocks(0, 3, 1);
        for _ in 0..3 {
            let budget = clocks.budget(&with_empties(8, 50), MARGIN, NONE).unwrap();
            assert!(budget.target > Duration::from_millis(2700) && budget.maximum < Duration::from_millis(2950));
            clocks.charge(Colour::Black, budget.maximum + MARGIN, NONE);
        }
    }

    #[test]
    fn what_overruns_the_main_time_comes_out_of_the_first_period() {
        let mut clocks = clocks(1, 10, 5);
        clocks.charge(Colour::Black, seconds(3), NONE);
        assert_eq!(clocks.sides[0], Some(Clock { left: seconds(8), moves: 4 }));
        (0..4).for_each(|_| clocks.charge(Colour::Black, seconds(1), NONE));
        assert_eq!(clocks.sides[0], Some(Clock { left: seconds(10), moves: 5 }));
    }
}
