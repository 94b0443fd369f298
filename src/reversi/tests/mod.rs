//! Checks the bitboards, the network and the search against naive versions.

mod boards;
mod data;
mod naive;
mod searches;
mod time_use;
mod wipe_outs;

use super::{Player, Position};
use crate::base::{Colour, GameKind, Point};
use crate::game;
use crate::search::random::choice;
use crate::search::{
    Certainty, Limits, Line, Report, Score, SearchContext, Settings, TimeManager, TranspositionTable, Workers,
};

/// A player with all that its searches need.
pub struct Harness {
    pub player: Player,
    pub settings: Settings,
    table: TranspositionTable,
    workers: Workers,
    random: fastrand::Rng,
}

impl Harness {
    pub fn new() -> Harness {
        let (table, random) = (TranspositionTable::new(2).unwrap(), fastrand::Rng::with_seed(9));
        Harness { player: Player::default(), settings: Settings::default(), table, workers: Workers::default(), random }
    }

    pub fn run(&mut self, limits: Limits, work: impl FnOnce(&Player, &mut SearchContext<'_>) -> Report) -> Report {
        let (settings, table, time_manager) = (&self.settings, &self.table, &TimeManager::without_stop_token(limits));
        let (workers, random) = (&mut self.workers, &mut self.random);
        work(&self.player, &mut SearchContext { settings, table, workers, time_manager, random, progress: &mut |_| {} })
    }

    pub fn solve(&mut self, position: &Position) -> i32 {
        let report = self.run(Limits::default(), |player, context| player.solve(position, context));
        exact_discs(position, &report.lines[0])
    }
}

/// The exact score of `line` in discs, after checking that its moves end the game with that score.
pub fn exact_discs(position: &Position, line: &Line) -> i32 {
    let (Score::Centidiscs(score), Certainty::Exact) = (line.score, line.certainty) else { panic!("{line:?}") };
    let end = line.moves.iter().try_fold(*position, |position, &played| position.after(played)).unwrap();
    assert!(end.outcome().is_some(), "{line:?} stops short in {position:?}");
    assert_eq!(100 * if position.side() == Colour::Black { end.score() } else { -end.score() }, score, "{line:?}");
    score / 100
}

fn after(size: usize, moves: &str) -> Position {
    let mut game = game::Game::new(GameKind::Reversi, size).unwrap();
    game.play_text(moves).unwrap();
    let game::Position::Reversi(position) = *game.position() else { unreachable!() };
    position
}

/// The position after random play, stopped at `empties` empty cells or at the end of the game.
fn played_to(size: usize, empties: usize, random: &mut fastrand::Rng) -> Position {
    let mut position = Position::new(size).unwrap();
    while position.empties() > empties && position.outcome().is_none() {
        position.play(choice(random, position.legal_moves()).unwrap()).unwrap();
    }
    position
}

/// A random scatter of discs, which has long runs, passes and wipe-outs more often than real games do.
fn scattered(size: usize, empties: usize, random: &mut fastrand::Rng) -> Position {
    let share = random.f64();
    let mut cells: Vec<_> = (0..size * size)
        .map(|index| (index >= empties).then(|| if random.f64() < share { Colour::Black } else { Colour::White }))
        .collect();
    random.shuffle(&mut cells);
    Position::from_cells(size, &cells, random.choice(Colour::BOTH).unwrap()).unwrap()
}

fn cells_of(position: &Position) -> Vec<Option<Colour>> {
    Point::all(position.size()).map(|point| position.cell(point)).collect()
}
