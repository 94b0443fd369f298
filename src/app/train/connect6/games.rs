//! Self-play games, as a training file holds them.
//!
//! A game starts with three bytes: the board size, the number of opening stones and the number of turns. Then come the
//! opening stones (a column byte and a row byte each), the turns, and the final position's score as an `i16`.
//!
//! A turn is the two best stones, the two stones played, the `i16` score, and a byte with the length of its ranking
//! (the search's most visited turns). Each entry of the ranking follows, as two stones, a `u16` of visits and a score.
//! Version 1 had no ranking. All numbers are little-endian.

use std::path::PathBuf;

use crate::app::train::batches::read_games;
use crate::base::datafile::{ByteReader, DataError, DataFormat};
use crate::base::{Move, Point};
use crate::connect6::Position;
use crate::connect6::learning::{Pair, TurnStats};

pub const GAMES: DataFormat = DataFormat { name: "connect6-games", version: 2 };
/// The score that is stored for a proved win, in hundredths of the log-odds of winning.
pub const WON: i16 = 3000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TrainingTurn {
    pub best: Pair,
    /// The turn that was played: usually `best`, but sometimes a weak level's, so that the games cover more kinds of
    /// position.
    pub played: Pair,
    /// The search's score for the mover, in hundredths of the log-odds of winning.
    pub points: i16,
    /// The root's most visited turns, which give the policy target.
    pub ranking: Vec<TurnStats>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TrainingGame {
    pub size: u8,
    pub opening: Vec<Point>,
    pub turns: Vec<TrainingTurn>,
    /// The score for the side to move after the last turn.
    pub last_points: i16,
}

impl TrainingGame {
    pub fn write(&self, bytes: &mut Vec<u8>) {
        let cell = |point: Point| [point.column, point.row];
        bytes.extend([self.size, self.opening.len() as u8, self.turns.len() as u8]);
        bytes.extend(self.opening.iter().copied().flat_map(cell));
        let pair = |pair: Pair| pair.ends().into_iter().flat_map(move |end| cell(end.point()));
        for turn in &self.turns {
            bytes.extend(pair(turn.best).chain(pair(turn.played)).chain(turn.points.to_le_bytes()));
            bytes.push(turn.ranking.len() as u8);
            for ranked in &turn.ranking {
                bytes.extend(pair(ranked.turn).chain(ranked.visits.to_le_bytes()).chain(ranked.points.to_le_bytes()));
            }
        }
        bytes.extend(self.last_points.to_le_bytes());
    }

    pub fn read(fields: &mut ByteReader<'_>, version: u32) -> Result<TrainingGame, DataError> {
        const ILLEGAL: DataError = DataError::Damaged("a game breaks the rules");
        let [size, stones, turns] = fields.array()?;
        Position::new(size.into()).map_err(|_| ILLEGAL)?;
        let point = |fields: &mut ByteReader<'_>| {
            let [column, row] = fields.array()?;
            Some(Point::new(column, row)).filter(|point| point.is_on_board(size.into())).ok_or(ILLEGAL)
        };
        let pair =
            |fields: &mut ByteReader<'_>| Ok::<_, DataError>(Pair::new(point(fields)?.into(), point(fields)?.into()));
        let opening = (0..stones).map(|_| point(fields)).collect::<Result<_, _>>()?;
        let turn = |_| {
            let (best, played, points) = (pair(fields)?, pair(fields)?, fields.i16()?);
            let [length] = if version == 1 { [0] } else { fields.array()? };
            let ranked = |_| Ok(TurnStats { turn: pair(fields)?, visits: fields.u16()?, points: fields.i16()? });
            Ok(TrainingTurn {
                best,
                played,
                points,
                ranking: (0..length).map(ranked).collect::<Result<_, DataError>>()?,
            })
        };
        let turns = (0..turns).map(turn).collect::<Result<_, DataError>>()?;
        let game = TrainingGame { size, opening, turns, last_points: fields.i16()? };
        game.replay().map(|_| game).ok_or(ILLEGAL)
    }

    /// The position after the opening.
    pub fn start(&self) -> Option<Position> {
        let mut position = Position::new(self.size.into()).ok()?;
        self.opening.iter().try_for_each(|&point| position.play(Move::Place(point))).ok()?;
        Some(position)
    }

    /// The final position; `None` unless every stored turn is two legal stones that do not end the game.
    pub fn replay(&self) -> Option<Position> {
        let after = |mut position: Position, turn: Pair| {
            (position.stones_left() == 2 && turn.len() == 2).then_some(())?;
            turn.moves().try_for_each(|stone| position.play(stone)).ok()?;
            position.outcome().is_none().then_some(position)
        };
        let start = self.start().filter(|start| start.outcome().is_none())?;
        self.turns.iter().try_fold(start, |position, turn| {
            let others = turn.ranking.iter().map(|ranked| ranked.turn).chain([turn.best]);
            others.into_iter().try_for_each(|other| after(position, other).map(|_| ()))?;
            after(position, turn.played)
        })
    }
}

pub fn read_files(paths: &[PathBuf], threads: usize) -> anyhow::Result<Vec<TrainingGame>> {
    read_games(paths, GAMES, threads, TrainingGame::read)
}
