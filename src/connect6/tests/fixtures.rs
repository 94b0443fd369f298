//! Positions and a player for the tests.

use super::naive::NaiveBoard;
use crate::base::{GameKind, Move, Point};
use crate::connect6::cell::Pair;
use crate::connect6::proof::ForcedWin;
use crate::connect6::{Player, Position};
use crate::notation::parse_move;
use crate::search::{Limits, Report, SearchContext, Settings, TimeManager, TranspositionTable, Workers};

/// A position of up to `stones` random stones, in which every live window has at least `gaps` gaps.
pub fn scattered(size: usize, stones: usize, gaps: usize, random: &mut fastrand::Rng) -> Position {
    let mut position = Position::new(size).unwrap();
    let mut naive = NaiveBoard::new(&position);
    let mut cells: Vec<usize> = (0..size * size).collect();
    random.shuffle(&mut cells);
    for cell in cells {
        let side = position.side();
        let is_wanted = size * size - position.empties() < stones && position.empties() > 1;
        if is_wanted && !naive.after([cell; 2], side, |next| next.can_make_six(side, gaps - 1)) {
            naive.cells[cell] = Some(side);
            position.play(Move::Place(Point::from_index(cell, size))).unwrap();
        }
    }
    position
}

pub fn played(size: usize, stones: &str) -> Position {
    let mut position = Position::new(size).unwrap();
    for stone in stones.split(' ') {
        position.play(parse_move(GameKind::Connect6, size, stone).unwrap()).unwrap();
    }
    position
}

pub fn indices(turn: Pair, size: usize) -> [usize; 2] {
    turn.ends().map(|cell| cell.point().index(size))
}

pub struct TestEngine {
    pub player: Player,
    table: TranspositionTable,
    workers: Workers,
    pub random: fastrand::Rng,
    pub settings: Settings,
}

impl TestEngine {
    pub fn new() -> TestEngine {
        let settings = Settings { hash_mib: 16, book: false, ..Settings::default() };
        TestEngine {
            player: Player::default(),
            table: TranspositionTable::new(4).unwrap(),
            workers: Workers::default(),
            random: fastrand::Rng::with_seed(1),
            settings,
        }
    }

    pub fn solve(&mut self, position: &Position, nodes: u64) -> (Report, Option<ForcedWin>) {
        self.ask(nodes, |player, context| player.solve(position, context))
    }

    pub fn ask<T>(&mut self, nodes: u64, question: impl FnOnce(&mut Player, &mut SearchContext<'_>) -> T) -> T {
        self.table.next_search();
        let (settings, table, time_manager) =
            (&self.settings, &self.table, &TimeManager::without_stop_token(Limits::nodes(nodes)));
        let (workers, random) = (&mut self.workers, &mut self.random);
        question(
            &mut self.player,
            &mut SearchContext { settings, table, workers, time_manager, random, progress: &mut |_| {} },
        )
    }
}
