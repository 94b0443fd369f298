//! Counts the leaves of the game tree, to check and to time the search's board.

use super::board::Board;
use super::cell::CellSet;
use super::position::Position;
use crate::base::Colour;
use crate::search::TimeManager;
use crate::simd::{CpuPath, Simd, vectorised, with_simd};

/// The number of leaves `depth` stones ahead, or `None` if the time manager ends first.
pub fn perft(position: &Position, depth: u32, cpu: CpuPath, time_manager: &TimeManager) -> Option<u64> {
    if depth == 0 || position.outcome().is_some() {
        return Some(1);
    }
    let turn = (position.side(), position.stones_left());
    with_simd!(cpu, |simd| leaves(simd, &mut Board::new(position), turn, depth, time_manager))
}

fn leaves(
    simd: impl Simd,
    board: &mut Board,
    turn: (Colour, usize),
    depth: u32,
    time_manager: &TimeManager,
) -> Option<u64> {
    vectorised!(simd, || {
        if depth == 1 || board.empties() == 0 {
            return Some(board.empties().max(1) as u64);
        }
        if time_manager.poll(0) {
            return None;
        }
        let (side, stones) = turn;
        let (empty, mut sixes, mut total) = (*board.empty(), CellSet::default(), 0);
        board.add_gaps(side, 5, &mut sixes);
        let next = if stones == 1 { (side.opponent(), 2) } else { (side, 1) };
        for cell in empty.iter() {
            if sixes.contains(cell) {
                total += 1;
                continue;
            }
            if depth == 2 {
                // Bulk counting: each cell left empty after this stone is one leaf.
                total += (board.empties() - 1).max(1) as u64;
                continue;
            }
            board.place(cell, side);
            total += leaves(simd, board, next, depth - 1, time_manager)?;
            board.undo();
        }
        Some(total)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Limits;

    fn by_the_rules(position: &Position, depth: u32) -> u64 {
        let after = |played| {
            let mut next = *position;
            next.play(played).unwrap();
            by_the_rules(&next, depth - 1)
        };
        if depth == 0 || position.outcome().is_some() { 1 } else { position.legal_moves().into_iter().map(after).sum() }
    }

    #[test]
    fn every_path_counts_as_the_rules_do_up_to_sixes_and_full_boards() {
        let (mut random, time_manager) =
            (fastrand::Rng::with_seed(1), TimeManager::without_stop_token(Limits::default()));
        for _ in 0..20 {
            let mut position = Position::new(6).unwrap();
            while let Some(played) = random.choice(position.legal_moves()) {
                for cpu in CpuPath::available().filter(|_| position.empties() < 12) {
                    assert_eq!(
                        perft(&position, 4, cpu, &time_manager),
                        Some(by_the_rules(&position, 4)),
                        "{position:?}"
                    );
                }
                position.play(played).unwrap();
            }
        }
    }
}
