//! Generates Reversi test input: coverage-guided games, which reach cases that random play seldom does, and illegal
//! moves that a wrong rule would accept.

use std::cmp::Reverse;
use std::collections::HashSet;

use fastrand::Rng;

use super::geometry::{DIRECTIONS, Geometry};
use crate::base::{Colour, Move, Outcome, Point};
use crate::game::Position;

/// A `PlayStyle` picks its move from at most this many random legal moves.
const CANDIDATE_MOVES: usize = 10;
/// How many games are generated to pick one. Generating a game is far cheaper than playing it on an engine.
const CANDIDATE_GAMES: usize = 6;

/// A situation that might trigger a bug in the rules, such as flipping a run of a given length in a given direction.
/// The generator prefers a move that covers a `Run` or `Directions` case that no game has covered yet.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum CoverageCase {
    Run { size: usize, direction: usize, length: usize },
    Directions { size: usize, count: usize },
    Pass { size: usize, side: Colour, is_repeated: bool },
    End { size: usize, outcome: Outcome, is_early: bool, is_wipe_out: bool },
}

/// How a generated game picks its move when no move covers a new `CoverageCase`.
#[derive(Clone, Copy)]
enum PlayStyle {
    Random,
    Edges,
    LongFlips,
    ManyDirections,
    /// Both sides try to leave this colour without a move, to bring about passes and early ends.
    Starve(Colour),
}

/// How many discs a move would flip in each direction, whether or not its cell is empty.
fn runs(position: &Position, from: Point, geometry: Geometry) -> [usize; 8] {
    let mover = position.side();
    DIRECTIONS.map(|direction| {
        let mut cells = geometry.ray(from, direction, position.size()).map(|point| position.cell(point)).enumerate();
        cells.find(|&(_, cell)| cell != Some(mover.opponent())).filter(|(_, end)| end.is_some()).map_or(0, |end| end.0)
    })
}

fn cases_covered_by(position: &Position, point: Point) -> impl Iterator<Item = CoverageCase> + use<> {
    let (size, runs) = (position.size(), runs(position, point, Geometry::Plane));
    let each = runs.into_iter().enumerate().filter(|&(_, length)| length > 0);
    let directions = CoverageCase::Directions { size, count: each.clone().count() };
    each.map(move |(direction, length)| CoverageCase::Run { size, direction, length }).chain([directions])
}

fn legal_cells(position: &Position) -> Vec<Point> {
    position.legal_moves().into_iter().filter_map(Move::point).collect()
}

impl PlayStyle {
    fn score(self, position: &Position, point: Point) -> i64 {
        let Some(next) = position.after(&[Move::Place(point)]) else { return 0 };
        let best_reply = |measure: fn([usize; 8]) -> usize| {
            legal_cells(&next).into_iter().map(|reply| measure(runs(&next, reply, Geometry::Plane))).max().unwrap_or(0)
                as i64
        };
        match self {
            PlayStyle::Random => 0,
            PlayStyle::Edges => {
                let from_edge = |line: u8| i64::from(line.min(position.size() as u8 - 1 - line));
                -from_edge(point.column).min(from_edge(point.row))
            }
            PlayStyle::LongFlips => best_reply(|runs| runs.into_iter().max().unwrap_or(0)),
            PlayStyle::ManyDirections => best_reply(|runs| runs.into_iter().filter(|&length| length > 0).count()),
            PlayStyle::Starve(victim) => {
                let replies = if next.side() == victim { legal_cells(&next).len() } else { 0 };
                -((2 * replies + next.count(victim)) as i64)
            }
        }
    }
}

/// Of `CANDIDATE_GAMES` generated games, the first that covers the most new cases. It adds them to `covered`.
pub fn whole_game(start: Position, covered: &mut HashSet<CoverageCase>, random: &mut Rng) -> Vec<Move> {
    let generate = |_| {
        let mut covered = covered.clone();
        (moves(start, usize::MAX, &mut covered, random), covered)
    };
    let best;
    (best, *covered) =
        (0..CANDIDATE_GAMES).map(generate).min_by_key(|(_, covered)| Reverse(covered.len())).unwrap_or_default();
    best
}

/// Up to `max_moves` moves of a game.
pub fn moves(
    mut position: Position,
    max_moves: usize,
    covered: &mut HashSet<CoverageCase>,
    random: &mut Rng,
) -> Vec<Move> {
    let starve = PlayStyle::Starve(Colour::BOTH[usize::from(random.bool())]);
    let styles = [
        PlayStyle::Random,
        PlayStyle::Edges,
        PlayStyle::LongFlips,
        PlayStyle::LongFlips,
        PlayStyle::ManyDirections,
        starve,
        starve,
    ];
    let (style, noise) = (random.choice(styles).unwrap_or(PlayStyle::Random), 0.25 * random.f64());
    let (size, mut moves) = (position.size(), Vec::new());
    while position.outcome().is_none() && moves.len() < max_moves {
        let mut options = legal_cells(&position);
        random.shuffle(&mut options);
        let style = if random.f64() < noise { PlayStyle::Random } else { style };
        let novel =
            options.iter().find(|&&point| cases_covered_by(&position, point).any(|case| !covered.contains(&case)));
        let chosen =
            novel.or_else(|| options.iter().take(CANDIDATE_MOVES).max_by_key(|&&it| style.score(&position, it)));
        covered.extend(chosen.into_iter().flat_map(|&point| cases_covered_by(&position, point)));
        let played = chosen.map_or(Move::Pass, |&point| Move::Place(point));
        let is_repeated = moves.iter().nth_back(1) == Some(&Move::Pass);
        covered.extend(chosen.is_none().then_some(CoverageCase::Pass { size, side: position.side(), is_repeated }));
        position.play(played).expect("the move is legal");
        moves.push(played);
    }
    let (is_early, is_wipe_out) = (position.empties() > 0, Colour::BOTH.iter().any(|&side| position.count(side) == 0));
    covered.extend(position.outcome().map(|outcome| CoverageCase::End { size, outcome, is_early, is_wipe_out }));
    moves
}

/// A cell that is no legal move, but would be under some wrong rule.
pub fn nearly_legal_cell(position: &Position, random: &mut Rng) -> Option<Point> {
    let (size, own, other) = (position.size(), Some(position.side()), Some(position.side().opponent()));
    let flips = |point, geometry| runs(position, point, geometry) != [0; 8];
    let any_line = |point, is_tempting: &dyn Fn(&[Option<Colour>]) -> bool| {
        DIRECTIONS.into_iter().any(|direction| {
            let mut line = Geometry::Plane.ray(point, direction, size).map(|it| position.cell(it)).peekable();
            line.peek().is_some_and(Option::is_some) && is_tempting(&line.collect::<Vec<_>>())
        })
    };
    let bug = random.u8(..8);
    let is_tempting = |point: Point| match (bug, position.cell(point)) {
        (0, cell) => cell.is_some() && flips(point, Geometry::Plane),
        (1, cell) => cell.is_some(),
        (_, Some(_)) => false,
        (2, _) => flips(point, Geometry::Torus),
        (3, _) => flips(point, Geometry::Spiral),
        // The wrong rules are: 4, the board's edge brackets a run; 5, an own disc beyond a gap brackets it; 6, a run
        // may have no discs; 7, any adjacent opposing disc is enough.
        (4, _) => any_line(point, &|line| line.iter().all(|&cell| cell == other)),
        (5, _) => any_line(point, &|line| line[0] == other && line.contains(&own)),
        (6, _) => any_line(point, &|line| line[0] == own),
        _ => any_line(point, &|line| line[0] == other),
    };
    let legal = legal_cells(position);
    let mut illegal: Vec<Point> = Point::all(size).filter(|point| legal.binary_search(point).is_err()).collect();
    random.shuffle(&mut illegal);
    illegal.iter().copied().find(|&point| is_tempting(point)).or(illegal.first().copied())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::GameKind;

    #[test]
    fn sixty_games_have_the_longest_flip_in_every_direction_and_every_kind_of_pass_and_end() {
        let (size, mut covered, mut random) = (8, HashSet::new(), Rng::with_seed(1));
        let start = Position::new(GameKind::Reversi, size).unwrap();
        for _ in 0..60 {
            assert!(start.after(&whole_game(start, &mut covered, &mut random)).unwrap().outcome().is_some());
        }
        assert!((0..8).all(|direction| covered.contains(&CoverageCase::Run { size, direction, length: 6 })));
        assert!(covered.contains(&CoverageCase::Directions { size, count: 7 }));
        assert!(covered.contains(&CoverageCase::End {
            size,
            outcome: Outcome::Draw,
            is_early: false,
            is_wipe_out: false
        }));
        for side in Colour::BOTH {
            assert!(covered.contains(&CoverageCase::Pass { size, side, is_repeated: true }));
            let outcome = Outcome::Win(side);
            assert!(covered.contains(&CoverageCase::End { size, outcome, is_early: true, is_wipe_out: true }));
        }
    }
}
