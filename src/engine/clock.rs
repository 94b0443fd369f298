//! Time control: the players' clocks, and the time allocated to each move.

use std::time::Duration;

use crate::base::{Colour, GameKind};
use crate::game::Position;
use crate::search::TimeBudget;

/// A move gets this much even when the clock has run out.
const MIN_TIME: Duration = Duration::from_millis(1);
/// A move's hard time limit is at most this multiple of its even share of the time left.
const MAXIMUM_SHARES: u32 = 4;
/// Reversi endings with at most this many empty cells are solved at once, so no time is kept for them.
const TRIVIAL_EMPTIES: usize = 12;
/// Connect6 games seldom fill the board, so the clock is spread over at most this many turns.
const CONNECT6_HORIZON: usize = 20;
/// Longer times are cut to this, about 136 years, so that no sum or multiple of them overflows.
const MAX_TIME: Duration = Duration::from_secs(1 << 32);

/// Canadian overtime: `moves` moves in each `period`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overtime {
    /// The length of each period.
    pub period: Duration,
    /// The moves to be made in a period. With 0 there is no overtime.
    pub moves: u32,
}

/// The time that each side has for a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// The main time.
    pub main: Duration,
    /// The overtime that follows the main time, or `None` for sudden death.
    pub overtime: Option<Overtime>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct PlayerClock {
    left: Duration,
    /// The moves left in this overtime period, or 0 in main time.
    moves: u32,
}

impl From<Overtime> for PlayerClock {
    fn from(overtime: Overtime) -> PlayerClock {
        PlayerClock { left: overtime.period, moves: overtime.moves }
    }
}

/// Both players' clocks. They tell how long a move may take, so that the flag never falls.
///
/// ```
/// # use flipsix::*;
/// # use std::time::Duration;
/// let (start, margin) = (Position::new(GameKind::Reversi, 10)?, Duration::from_millis(15));
/// let mut clocks = Clocks::new(Some(TimeControl { main: Duration::from_secs(2), overtime: None }));
/// let mut limits = Limits::default();
/// limits.time = clocks.budget(&start, margin, Duration::ZERO);
/// let report = Engine::default().think(&start, Search::new(Goal::Choose).limits(limits))?;
/// clocks.charge(Colour::Black, report.elapsed + margin, Duration::ZERO);
/// assert!(clocks.left(Colour::Black) < clocks.left(Colour::White));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Clocks {
    control: Option<TimeControl>,
    sides: [Option<PlayerClock>; 2],
}

impl Clocks {
    /// Full clocks, or with `None` no clocks until [`Clocks::set`] gives a side one.
    pub fn new(control: Option<TimeControl>) -> Clocks {
        Clocks { control, sides: [control.map(|control| PlayerClock { left: control.main, moves: 0 }); 2] }
    }

    /// Fills both clocks for a new game.
    pub fn restart(&mut self) {
        *self = Clocks::new(self.control);
    }

    /// The time on a side's clock, if it has one.
    pub fn left(&self, colour: Colour) -> Option<Duration> {
        self.sides[colour.index()].map(|clock| clock.left)
    }

    /// Sets a side's clock. `moves` must be made in that time; 0 means the rest of the game.
    pub fn set(&mut self, colour: Colour, left: Duration, moves: u32) {
        self.sides[colour.index()] = Some(PlayerClock { left, moves });
    }

    /// Takes the time `spent` on a move from a side's clock, and in main time adds the Fischer `increment`.
    pub fn charge(&mut self, colour: Colour, mut spent: Duration, increment: Duration) {
        let overtime = self.overtime();
        let Some(clock) = &mut self.sides[colour.index()] else { return };
        if let Some(overtime) = overtime.filter(|_| clock.moves == 0 && spent > clock.left) {
            spent -= clock.left;
            *clock = overtime.into();
        }
        // Add the increment first. Subtracting first could saturate at zero and lose an overrun, which would leave this
        // clock with more time than the real one.
        let credit = if clock.moves == 0 { increment } else { Duration::ZERO };
        clock.left = clock.left.saturating_add(credit).saturating_sub(spent);
        match overtime {
            Some(overtime) if clock.moves == 1 => *clock = overtime.into(),
            _ => clock.moves = clock.moves.saturating_sub(1),
        }
    }

    /// The time for the turn in `position`, if its side has a clock. `margin` is the move overhead: the time that each
    /// move loses outside the search. `increment` is added to the clock after each turn.
    pub fn budget(&self, position: &Position, margin: Duration, increment: Duration) -> Option<TimeBudget> {
        let PlayerClock { left, moves } = self.sides[position.side().index()]?;
        let [left, margin, increment] = [left, margin, increment].map(|time| time.min(MAX_TIME));
        let safe = |time: Duration| time.saturating_sub(2 * margin + time / 32);
        let (target, maximum) = if moves > 0 {
            (safe(left / moves), safe(left / moves))
        } else if let Some(overtime) = self.overtime() {
            let (share, free) = (left / moves_to_go(position), safe(overtime.period.min(MAX_TIME) / overtime.moves));
            (share + free, (MAXIMUM_SHARES * share).min(left) + free)
        } else {
            let overhead = (margin + MIN_TIME).saturating_sub(increment);
            let usable = safe(after_overhead(left, overhead, position) + margin).min(safe(left));
            let target = usable / moves_to_go(position) + increment.saturating_sub(margin);
            (target, (MAXIMUM_SHARES * target).min(usable / 2))
        };
        let maximum = maximum.max(MIN_TIME);
        Some(TimeBudget { target: target.clamp(MIN_TIME, maximum), maximum })
    }

    fn overtime(&self) -> Option<Overtime> {
        self.control?.overtime.filter(|overtime| overtime.moves > 0)
    }
}

/// The part of `left` that can go to searching, after `overhead` is reserved for each of this side's moves to come.
///
/// At worst it makes a move for each cell that it can fill: a Reversi opponent may pass from here on, and a client may
/// ask for each Connect6 stone apart. Usually it makes half as many. A clock that covers only those spends a quarter of
/// the rest, and one that does not cover them spends nothing.
fn after_overhead(left: Duration, overhead: Duration, position: &Position) -> Duration {
    let most_moves = match position.kind() {
        GameKind::Reversi => position.empties(),
        GameKind::Connect6 => position.empties().div_ceil(2),
    };
    let (worst, usual) = (overhead * most_moves as u32, overhead * most_moves.div_ceil(2) as u32);
    left.checked_sub(worst).unwrap_or(left.saturating_sub(usual) / 4)
}

/// Moves to go: the number of turns over which the mover spreads its time.
fn moves_to_go(position: &Position) -> u32 {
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

    /// Simulates a game and returns the time left on the referee's clock. The engine fills every `step`th cell, `pick`
    /// says how long each search takes, and each move loses `lag` besides.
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
    fn a_clock_that_cannot_cover_its_margins_moves_at_once_in_either_game() {
        for start in [Position::new(GameKind::Reversi, 20), Position::new(GameKind::Connect6, 26)] {
            assert_eq!(clocks(2, 0, 0).budget(&start.unwrap(), MARGIN, NONE), Some(TimeBudget::fixed(MIN_TIME)));
        }
    }

    #[test]
    fn two_seconds_last_a_connect6_game_that_fills_the_board() {
        let (mut clocks, mut position) = (clocks(2, 0, 0), Position::new(GameKind::Connect6, 19).unwrap());
        let mut cells = vec![None; position.empties()];
        // Pairs of cells alternate in colour, and each row is shifted by two, so that no line has six.
        for index in 0..cells.len() - 1 {
            if index % 4 == 0 {
                let spent = clocks.budget(&position, MARGIN, NONE).unwrap().maximum + MARGIN;
                assert!(spent < clocks.left(Colour::Black).unwrap(), "{index}");
                clocks.charge(Colour::Black, spent, NONE);
            }
            cells[index] = Some(Colour::BOTH[(index % 19 / 2 + index / 19) % 2]);
            position = Position::from_cells(GameKind::Connect6, 19, &cells, Colour::Black).unwrap();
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
    fn extreme_times_and_an_overtime_without_moves_still_give_a_budget() {
        for (main, moves) in [(Duration::MAX, 0), (Duration::MAX, 1), (NONE, 0)] {
            let overtime = Some(Overtime { period: Duration::MAX, moves });
            let mut clocks = Clocks::new(Some(TimeControl { main, overtime }));
            for time in [NONE, Duration::MAX] {
                let budget = clocks.budget(&with_empties(20, 390), time, time).unwrap();
                assert!((MIN_TIME..=budget.maximum).contains(&budget.target));
                clocks.charge(Colour::Black, time, time);
            }
        }
    }

    #[test]
    fn what_overruns_the_main_time_comes_out_of_the_first_period() {
        let mut clocks = clocks(1, 10, 5);
        clocks.charge(Colour::Black, seconds(3), NONE);
        assert_eq!(clocks.sides[0], Some(PlayerClock { left: seconds(8), moves: 4 }));
        (0..4).for_each(|_| clocks.charge(Colour::Black, seconds(1), NONE));
        assert_eq!(clocks.sides[0], Some(PlayerClock { left: seconds(10), moves: 5 }));
    }
}
