//! `--cpu-ratio`: a feedback controller that picks the first engine's `movetime` for each game, so that its total
//! CPU time approaches a given multiple of the second engine's.

use crate::record::results::MatchGame;

/// The first game's `movetime` in ms, if neither engine has one. It is low because too low a guess loses at most one
/// game's share of CPU time, whereas too high a guess can overspend by any amount.
const DEFAULT_START_MOVETIME: u32 = 10;
/// The decay per game of the moving sums that estimate how much CPU time one ms of `movetime` costs. Old games count
/// for less because that rate changes with the machine's load and with the `movetime` itself.
const DECAY: f64 = 0.8;
/// The fewest games over which the first engine's surplus or deficit of CPU time is corrected.
const MIN_HORIZON_GAMES: usize = 8;
/// A correction raises or lowers the CPU time planned for a game by at most this factor, so that the first engine plays
/// all games at a similar strength.
const MAX_CORRECTION: f64 = 2.0;
/// The next `movetime` is at most this multiple of the longest one so far. A short game may measure as zero CPU time,
/// which would otherwise ask for an infinite `movetime`.
const MAX_GROWTH: f64 = 4.0;
/// A `movetime` is at most this multiple of the first engine's CPU budget for a whole game. Without this ceiling it
/// would grow for ever if the engine did not use its time.
const MAX_BUDGETS_PER_MOVE: f64 = 4.0;

/// Parses the value of `--cpu-ratio`, rounded to six decimals so that it survives a round trip through JSON exactly.
pub fn parse_ratio(text: &str) -> Result<f64, &'static str> {
    let ratio = text.parse::<f64>().ok().filter(|ratio| (0.001..=1000.0).contains(ratio));
    ratio.map(|ratio| (ratio * 1e6).round() / 1e6).ok_or("write a number from 0.001 to 1000")
}

/// The first engine's `movetime` in ms for the first game, given the second engine's.
pub fn start_movetime(target: f64, second_movetime: Option<u32>) -> u32 {
    let scaled = |movetime| ((target * f64::from(movetime)).round() as u32).max(1);
    second_movetime.filter(|&movetime| movetime > 0).map_or(DEFAULT_START_MOVETIME, scaled)
}

/// Learns from finished games, in any order, which `movetime` to give the first engine next.
#[derive(Default)]
pub struct CpuRatioController {
    target: f64,
    start_movetime: u32,
    horizon_games: f64,
    games: u32,
    /// CPU seconds of the first engine and of the second, over all games.
    total_cpu: [f64; 2],
    /// The first engine's CPU seconds per game, as a moving sum that is multiplied by `DECAY` at each game.
    recent_cpu: f64,
    /// The `movetime` in ms of each game, as a moving sum that is multiplied by `DECAY` at each game.
    recent_movetime: f64,
    longest_movetime: u32,
}

impl CpuRatioController {
    pub fn new(target: f64, start_movetime: u32, jobs: usize) -> CpuRatioController {
        // Spread a correction over at least `2 * jobs` games. With fewer the `movetime` would oscillate, since `jobs`
        // games start before the effect of a correction is seen.
        let horizon_games = MIN_HORIZON_GAMES.max(2 * jobs) as f64;
        CpuRatioController { target, start_movetime, horizon_games, ..CpuRatioController::default() }
    }

    /// Counts a game, unless it lacks its `movetime` or an engine's CPU time.
    pub fn add_game(&mut self, game: &MatchGame) {
        if let (Some(movetime), [Some(first), Some(second)]) = (game.movetime, game.cpu) {
            self.add(movetime, [first, second]);
        }
    }

    fn add(&mut self, movetime: u32, [first_cpu, second_cpu]: [f64; 2]) {
        self.games += 1;
        self.total_cpu = [self.total_cpu[0] + first_cpu, self.total_cpu[1] + second_cpu];
        self.recent_cpu = DECAY * self.recent_cpu + first_cpu;
        self.recent_movetime = DECAY * self.recent_movetime + f64::from(movetime);
        self.longest_movetime = self.longest_movetime.max(movetime);
    }

    /// The first engine's `movetime` in ms for the next game. It is at least 1, since 0 would mean no limit.
    pub fn next_movetime(&self) -> u32 {
        if self.games == 0 {
            return self.start_movetime;
        }
        // `budget` is the CPU seconds that the first engine should use per game, and `deficit` is how far its total
        // lags behind the target.
        let budget = self.target * self.total_cpu[1] / f64::from(self.games);
        let deficit = self.target * self.total_cpu[1] - self.total_cpu[0];
        let wanted_cpu =
            (budget + deficit / self.horizon_games).min(budget * MAX_CORRECTION).max(budget / MAX_CORRECTION);
        let ceiling = (MAX_GROWTH * f64::from(self.longest_movetime)).min(MAX_BUDGETS_PER_MOVE * 1000.0 * budget);
        // If no CPU time was measured, the quotient is infinite or NaN, and `min` gives the ceiling.
        let movetime = (wanted_cpu * self.recent_movetime / self.recent_cpu).min(ceiling);
        (movetime.round() as u32).max(1)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;

    /// Simulates a match with `jobs` games in progress at a time. `first_cpu(game, movetime)` is the first engine's
    /// mean CPU seconds in a game, and the second's is 1. Each varies by ±50% and is measured in ticks of 10 ms.
    /// Returns the ratio reached as a share of the target, and each game's `movetime`.
    fn simulate(target: f64, start: u32, jobs: usize, first_cpu: impl Fn(usize, f64) -> f64) -> (f64, Vec<u32>) {
        let (mut controller, mut random) = (CpuRatioController::new(target, start, jobs), fastrand::Rng::with_seed(1));
        let (mut in_progress, mut movetimes) = (VecDeque::from(vec![start; jobs]), Vec::new());
        for game in 0..200 {
            let movetime = in_progress.pop_front().unwrap();
            let cpu =
                [first_cpu(game, movetime.into()), 1.0].map(|mean| (mean * (50.0 + 100.0 * random.f64())).round());
            controller.add(movetime, cpu.map(|ticks| ticks / 100.0));
            in_progress.push_back(controller.next_movetime());
            movetimes.push(movetime);
        }
        (controller.total_cpu[0] / controller.total_cpu[1] / target, movetimes)
    }

    #[test]
    fn the_target_is_reached_from_any_start_and_with_any_number_of_jobs() {
        for (target, start) in [(0.05, 1), (0.1, 10), (1.0, 1), (1.0, 100), (30.0, 10)] {
            for jobs in [1, 4, 16] {
                let (share, _) = simulate(target, start, jobs, |_, movetime| 0.02 * movetime);
                assert!((share - 1.0).abs() < 0.05, "{target} from {start} ms with {jobs} jobs: {share}");
            }
        }
    }

    #[test]
    fn the_target_is_reached_despite_overhead_threads_and_changing_load() {
        let engines: [fn(usize, f64) -> f64; 4] = [
            |_, movetime| 0.6 + 0.02 * movetime,
            |_, movetime| 0.16 * movetime,
            |_, movetime| 0.1 * movetime.sqrt(),
            |game, movetime| movetime * if game < 100 { 0.03 } else { 0.01 },
        ];
        for (index, engine) in engines.into_iter().enumerate() {
            let (share, _) = simulate(1.0, 10, 1, engine);
            assert!((share - 1.0).abs() < 0.03, "engine {index}: {share}");
        }
    }

    #[test]
    fn the_movetime_settles_within_a_factor_of_two_of_the_ideal_50_ms() {
        let (_, movetimes) = simulate(1.0, 10, 1, |_, movetime| 0.02 * movetime);
        assert!(movetimes[20..].iter().all(|movetime| (25..100).contains(movetime)), "{movetimes:?}");
    }

    #[test]
    fn the_movetime_stays_bounded_when_the_target_is_out_of_reach() {
        let (_, idle) = simulate(1.0, 10, 1, |_, _| 0.0);
        assert!(idle[..3] == [10, 40, 160] && idle.iter().all(|&movetime| movetime <= 6000), "{idle:?}");
        let (share, overspent) = simulate(1.0, 10, 1, |_, _| 5.0);
        assert!(share > 4.0 && overspent[20..].iter().all(|&movetime| movetime == 1), "{overspent:?}");
        let mut unmeasured = CpuRatioController::new(1.0, 10, 1);
        unmeasured.add(10, [0.0, 0.0]);
        assert_eq!(unmeasured.next_movetime(), 1);
    }

    #[test]
    fn the_first_movetime_follows_the_second_engines() {
        assert_eq!([Some(100), Some(1), Some(0), None].map(|second| start_movetime(0.25, second)), [25, 1, 10, 10]);
    }

    #[test]
    fn a_ratio_is_positive_and_finite() {
        assert_eq!(parse_ratio("0.33333333333333331"), Ok(0.333_333));
        for text in ["", "0", "-1", "nan", "inf", "1001", "1/4"] {
            assert!(parse_ratio(text).is_err(), "{text}");
        }
    }
}
