//! Connect6: rules, evaluation and search.

mod board;
mod cell;
mod greedy;
mod meter;
mod position;
mod proof;
mod search;
mod threats;

pub use position::Position;
pub use threats::{Threat, threats};

use crate::search::{Context, Level, Report, Watch};
use board::Board;
use cell::{Cell, Pair};

/// The Connect6 player.
#[derive(Default)]
pub struct Player {}

impl Player {
    pub fn load(&mut self, frame: crate::base::datafile::Frame) -> Result<(), crate::base::datafile::DataError> {
        Err(frame.wrong_kind("weights or a book"))
    }

    pub fn choose(&self, position: &Position, context: &mut Context<'_>) -> Report {
        let mut board = Board::new(position);
        let turn = match context.settings.level {
            Level::Random => {
                let mut cells: Vec<Cell> = board.empty().iter().collect();
                context.random.shuffle(&mut cells);
                let turn = Pair::new(cells[0], cells[position.stones_left() - 1]);
                let wins_alone = |gaps: &Pair| gaps.len() == 1 && turn.contains(gaps.ends()[0]);
                board.threats(position.side()).find(wins_alone).unwrap_or(turn)
            }
            Level::Greedy => greedy::turn(&mut board, position.side(), position.stones_left(), context.random),
            Level::Graded(_) | Level::Max => return search::run(position, 1, true, 0, context),
        };
        Report { lines: vec![search::line(&[turn], 0, 0)], ..Report::default() }
    }

    pub fn analyze(&self, position: &Position, lines: usize, context: &mut Context<'_>) -> Report {
        search::run(position, lines, false, 0, context)
    }

    pub fn solve(&self, position: &Position, context: &mut Context<'_>) -> Report {
        search::run(position, 1, false, u64::MAX, context)
    }
}

pub fn perft(position: &Position, depth: u32, watch: &Watch) -> Option<u64> {
    if depth == 0 || position.outcome().is_some() {
        return Some(1);
    }
    if depth == 1 {
        return Some(position.empties() as u64);
    }
    if watch.poll(0) {
        return None;
    }
    position
        .legal_moves()
        .into_iter()
        .map(|m| {
            let mut next = *position;
            next.play(m).ok()?;
            perft(&next, depth - 1, watch)
        })
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Colour, Outcome};
    use crate::search::{Limits, Settings, Table};

    #[test]
    fn the_search_beats_greedy_and_plays_legally_on_every_size() {
        let table = Table::new(4).unwrap();
        let mut wins = 0;
        for size in 6..=26 {
            let mut position = Position::new(size).unwrap();
            let random = &mut fastrand::Rng::with_seed(size as u64);
            while position.outcome().is_none() {
                let level = if position.side() == Colour::Black { Level::Greedy } else { Level::Max };
                let settings = &Settings { level, ..Settings::default() };
                let watch = &Watch::unattended(Limits::nodes(5000));
                let context = &mut Context { settings, table: &table, watch, random, progress: &mut |_| {} };
                for &stone in Player::default().choose(&position, context).lines[0].turn() {
                    position.play(stone).unwrap();
                }
            }
            wins += usize::from(position.outcome() == Some(Outcome::Win(Colour::White)));
        }
        assert!(wins >= 11, "{wins}");
    }
}
