use std::iter::successors;

use super::naive::{DIRECTIONS, Direction, Naive};
use super::{cells_of, played_to, scattered};
use crate::base::{GameKind, Move, Point};
use crate::reversi::board::{
    Bits, Board, BoardJob, CELL_WEIGHTS, MAX_MOVES, MoveList, MovesByKind, OrderingMasks, REPLY_WEIGHTS, with_board,
};
use crate::reversi::{Position, perft};
use crate::search::{Limits, TimeManager};
use crate::simd::CpuPath;

#[test]
fn whole_games_follow_the_naive_rules_on_every_size() {
    let mut random = fastrand::Rng::with_seed(1);
    for size in GameKind::Reversi.sizes() {
        for _ in 0..(1200 / (size * size)) {
            let mut position = Position::new(size).unwrap();
            let mut naive = Naive::of(&position);
            while let Some(played) = random.choice(position.legal_moves()) {
                assert_eq!(
                    position.legal_moves().into_iter().filter_map(Move::point).collect::<Vec<_>>(),
                    naive.moves()
                );
                position.play(played).unwrap();
                naive = naive.after(played.point());
                assert_eq!((cells_of(&position), position.side()), (naive.cells.clone(), naive.side));
            }
            assert!(naive.moves().is_empty() && naive.after(None).moves().is_empty());
        }
    }
}

/// Checks a board's moves, flips and move list against the naive rules, and returns the mover's stable discs.
struct CheckBoard<'a>(&'a Position);

impl BoardJob for CheckBoard<'_> {
    type Output = Vec<Point>;

    fn run<B: Board>(self, board: &B) -> Vec<Point> {
        let (naive, shape) = (Naive::of(self.0), board.shape());
        let (own, other) = self.0.discs::<B::Bits>();
        let points = |bits: B::Bits| bits.cells().map(|cell| shape.point(cell)).collect::<Vec<_>>();
        assert_eq!(points(board.moves(own, other)), naive.moves());
        for cell in shape.empty(own, other).cells() {
            let flips = naive.flips(shape.point(cell));
            assert_eq!(points(board.flips(own, other, cell)), flips);
            assert!(self.0.empties() > 1 || board.last_flips(own, cell) == flips.len() as i32);
        }
        for kinds in board.moves_by_kind([own, other]).as_ref() {
            for (kinds, naive) in kinds.iter().zip([&naive, &naive.after(None)]) {
                let MovesByKind { all, single, triple, quiet, semi_quiet, interior, tight, exposed } = *kinds;
                let sets = [all, single, triple, quiet, semi_quiet, interior, tight, exposed & shape.cells];
                assert_eq!(sets.map(points), naive_moves_by_kind(naive));
            }
        }
        if self.0.empties() <= MAX_MOVES {
            check_list(board, &naive, own, other);
        }
        points(board.stable(own, shape.empty(own, other)))
    }
}

/// The sets of `MovesByKind`, in its order, found cell by cell.
fn naive_moves_by_kind(naive: &Naive) -> [Vec<Point>; 8] {
    let (moves, replies) = (naive.moves(), naive.after(None).moves());
    let empty_neighbours = |point| {
        let neighbours = DIRECTIONS.into_iter().filter_map(move |direction| naive.step(point, direction));
        neighbours.filter(|&cell| naive.cell(cell).is_none())
    };
    // The directions in which a new move next to a disc of the mover's on `point` would flip it.
    let exposures = |point| {
        let is_new = |cell| naive.cell(cell).is_none() && !replies.contains(&cell);
        let is_backed = move |direction| {
            let beyond = successors(naive.step(point, direction), |&cell| naive.step(cell, direction));
            beyond.map(|cell| naive.cell(cell)).find(|&cell| cell != Some(naive.side)).flatten().is_some()
        };
        let is_open = move |(across, down): Direction| naive.step(point, (-across, -down)).is_some_and(is_new);
        DIRECTIONS.into_iter().filter(move |&direction| is_open(direction) && is_backed(direction))
    };
    let all_runs = |test: &dyn Fn(Direction, &[Point]) -> bool| {
        moves.iter().copied().filter(|&at| naive.runs(at).all(|(direction, run)| test(direction, &run))).collect()
    };
    let such = |test: &dyn Fn(&[usize]) -> bool| {
        let touched = |at| naive.runs(at).map(|(_, run)| empty_neighbours(run[0]).count() - 1).collect::<Vec<_>>();
        moves.iter().copied().filter(|&at| test(&touched(at))).collect()
    };
    [
        moves.clone(),
        such(&|runs| runs.len() == 1),
        such(&|runs| runs.len() >= 3),
        such(&|runs| runs.iter().all(|&cells| cells == 0)),
        such(&|runs| matches!(runs, [0 | 1])),
        all_runs(&|_, run| run[1..].iter().all(|&disc| empty_neighbours(disc).next().is_none())),
        all_runs(&|(across, down), run| exposures(run[0]).all(|line| line.0 * down == line.1 * across)),
        Point::all(naive.size).filter(|&point| exposures(point).next().is_some()).collect(),
    ]
}

/// Checks the solver's move list and its sort keys against the naive rules.
fn check_list<B: Board>(board: &B, naive: &Naive, own: B::Bits, other: B::Bits) {
    let (shape, moves) = (board.shape(), board.moves(own, other));
    let [top_left, top_right, ..] = shape.quadrants;
    let masks = OrderingMasks {
        replies: [moves, shape.corners, top_left],
        changed: !shape.edge,
        cell: [shape.edge, top_right, top_left],
    };
    let bits = |points: Vec<Point>| {
        points.iter().fold(B::Bits::NONE, |bits, point| bits | B::Bits::single(point.index(shape.stride)))
    };
    let (mut list, mut sort_keys) = (MoveList::NONE, [u16::MAX; MAX_MOVES]);
    let lowest = board.list_moves(&mut list, [own, other, moves], &masks);
    for (index, cell) in moves.cells().enumerate() {
        let changed = bits(naive.flips(shape.point(cell))) | B::Bits::single(cell);
        let replies = bits(naive.after(Some(shape.point(cell))).moves());
        assert_eq!((list.cells[index], list.changed[index], list.replies[index]), (cell as u64, changed, replies));
        let cost_of_set = |set: usize| {
            REPLY_WEIGHTS[set] * (replies & masks.replies[set]).count() as u16
                + CELL_WEIGHTS[set] * u16::from(!masks.cell[set].has(cell))
        };
        let cost = (changed & masks.changed).count() as u16 + (0..3).map(cost_of_set).sum::<u16>();
        sort_keys[index] = cost * MAX_MOVES as u16 + index as u16;
    }
    assert_eq!((list.sort_keys, Some(lowest)), (sort_keys, sort_keys.into_iter().min()));
}

#[test]
fn every_kernel_agrees_with_the_naive_rules_and_stable_discs_never_flip() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut stable_seen = 0;
    for size in GameKind::Reversi.sizes() {
        for round in 0..(30_000 / (size * size)) {
            let empties = random.usize(1..=[1, MAX_MOVES, size * size][round % 3].min(size * size - 5));
            let mut position = if round % 2 == 0 {
                scattered(size, empties, &mut random)
            } else {
                played_to(size, empties, &mut random)
            };
            let found: Vec<_> = CpuPath::available().map(|cpu| with_board(size, cpu, CheckBoard(&position))).collect();
            assert!(found.iter().all(|stable| *stable == found[0]));
            stable_seen += found[0].len();
            let owner = position.side();
            while let Some(played) = random.choice(position.legal_moves()) {
                position.play(played).unwrap();
                assert!(found[0].iter().all(|&point| position.cell(point) == Some(owner)));
            }
        }
    }
    assert!(stable_seen > 10_000);
}

#[test]
fn perft_gives_the_published_counts() {
    let counts: [(usize, &[u64]); 4] = [
        (4, &[4, 12, 44, 128, 424, 1256, 3624, 9116, 20044, 36540, 50704, 57436, 59564, 59980, 60060]),
        (6, &[4, 12, 56, 244, 1364, 7604, 47740, 308_716, 2_114_912, 14_976_792]),
        (8, &[4, 12, 56, 244, 1396, 8200, 55092, 390_216, 3_005_288, 24_571_284]),
        (10, &[4, 12, 56, 244, 1396, 8200, 55180, 392_268, 3_045_812]),
    ];
    let time_manager = TimeManager::without_stop_token(Limits::default());
    for (size, counts) in counts {
        for cpu in CpuPath::available() {
            for (depth, &count) in (1..).zip(counts) {
                assert_eq!(
                    perft(&Position::new(size).unwrap(), depth, cpu, &time_manager),
                    Some(count),
                    "{size} {depth} {cpu}"
                );
            }
        }
    }
}
