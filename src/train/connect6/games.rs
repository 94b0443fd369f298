//! Self-play games, as a training file holds them.
//!
//! A game is its size, the number of its opening stones and of its turns as three bytes; each stone
//! as a column and a row; then for each turn the best stones, the stones played and the points as a
//! little-endian `i16`; and last the points of the final position.

use std::path::PathBuf;

use crate::base::datafile::{DataError, Fields, Format};
use crate::base::{Move, Point};
use crate::connect6::Position;
use crate::connect6::learning::Pair;
use crate::train::batches::read_games;

pub const GAMES: Format = Format { name: "connect6-games", version: 1 };
/// The points of a proved win.
pub const WON: i16 = 3000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    pub best: Pair,
    /// Now and then another than the best, so that the games reach more kinds of position.
    pub played: Pair,
    /// For the mover.
    pub points: i16,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub size: u8,
    pub opening: Vec<Point>,
    pub turns: Vec<Turn>,
    /// For the side to move after the last turn.
    pub last_points: i16,
}

impl Game {
    pub fn write(&self, bytes: &mut Vec<u8>) {
        let cell = |point: Point| [point.column, point.row];
        bytes.extend([self.size, self.opening.len() as u8, self.turns.len() as u8]);
        bytes.extend(self.opening.iter().copied().flat_map(cell));
        for turn in &self.turns {
            bytes.extend([turn.best, turn.played].into_iter().flat_map(Pair::ends).flat_map(|end| cell(end.point())));
            bytes.extend(turn.points.to_le_bytes());
        }
        bytes.extend(self.last_points.to_le_bytes());
    }

    pub fn read(fields: &mut Fields<'_>) -> Result<Game, DataError> {
        const ILLEGAL: DataError = DataError::Damaged("a game breaks the rules");
        let [size, stones, turns] = fields.array()?;
        Position::new(size.into()).map_err(|_| ILLEGAL)?;
        let point = |fields: &mut Fields<'_>| {
            let [column, row] = fields.array()?;
            Some(Point::new(column, row)).filter(|point| point.is_on_board(size.into())).ok_or(ILLEGAL)
        };
        let pair =
            |fields: &mut Fields<'_>| Ok::<_, DataError>(Pair::new(point(fields)?.into(), point(fields)?.into()));
        let opening = (0..stones).map(|_| point(fields)).collect::<Result<_, _>>()?;
        let turn = |_| Ok(Turn { best: pair(fields)?, played: pair(fields)?, points: fields.i16()? });
        let turns = (0..turns).map(turn).collect::<Result<_, DataError>>()?;
        let game = Game { size, opening, turns, last_points: fields.i16()? };
        game.replay().map(|_| game).ok_or(ILLEGAL)
    }

    /// The position after the opening.
    pub fn start(&self) -> Option<Position> {
        let mut position = Position::new(self.size.into()).ok()?;
        self.opening.iter().try_for_each(|&point| position.play(Move::Place(point))).ok()?;
        Some(position)
    }

    /// The last position, if every turn is a whole and legal one that ends nothing.
    fn replay(&self) -> Option<Position> {
        let after = |mut position: Position, turn: Pair| {
            (position.stones_left() == 2 && turn.len() == 2).then_some(())?;
            turn.moves().try_for_each(|stone| position.play(stone)).ok()?;
            position.outcome().is_none().then_some(position)
        };
        let start = self.start().filter(|start| start.outcome().is_none())?;
        self.turns.iter().try_fold(start, |position, turn| after(position, turn.best).and(after(position, turn.played)))
    }
}

pub fn read_files(paths: &[PathBuf], threads: usize) -> anyhow::Result<Vec<Game>> {
    read_games(paths, GAMES, threads, Game::read)
}
