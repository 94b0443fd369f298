//! Self-play games as they are stored, and the training targets that follow from them.
//!
//! A game is its board size in a byte, its number of plies in a `u16`, and the plies. A ply is a `u16` with the cell's
//! index in reading order or `PASS` (10 bits) and the flags `EXPLORATORY` and `EXACT`, then an `i16` score in 50ths of
//! a disc or `NO_SCORE`. All are little-endian.

use std::path::PathBuf;

use crate::app::train::batches::read_games;
use crate::base::datafile::{ByteReader, DataError, DataFormat};
use crate::base::{Move, Point};
use crate::reversi::Position;
use crate::reversi::eval::layout::SizeFamily;

pub const FORMAT: DataFormat = DataFormat { name: "reversi games", version: 1 };

const PASS: u16 = 0x3ff;
const EXPLORATORY: u16 = 1 << 10;
const EXACT: u16 = 1 << 11;
const NO_SCORE: i16 = i16::MIN;
const CENTIDISCS_PER_UNIT: i32 = 2;

/// A move, and what is known of the position before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TrainingPly {
    pub played: Move,
    /// The search's score for the mover, in hundredths of a disc; `None` if the position was not searched.
    pub score: Option<i32>,
    /// The score comes from the endgame solver.
    pub is_exact: bool,
    /// The move deliberately departs from the search's choice, so later scores do not show what this position is worth.
    pub is_exploratory: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TrainingGame {
    pub size: usize,
    /// Each ply's move and flags, and its score. They stay packed as in the file, since a million games must fit in
    /// memory.
    plies: Vec<(u16, i16)>,
}

impl TrainingGame {
    pub fn new(size: usize) -> TrainingGame {
        TrainingGame { size, plies: Vec::new() }
    }

    pub fn length(&self) -> usize {
        self.plies.len()
    }

    pub fn push(&mut self, ply: TrainingPly) {
        let cell = ply.played.point().map_or(PASS, |point| point.index(self.size) as u16);
        let flags = (EXPLORATORY * u16::from(ply.is_exploratory)) | (EXACT * u16::from(ply.is_exact));
        self.plies.push((cell | flags, ply.score.map_or(NO_SCORE, |score| (score / CENTIDISCS_PER_UNIT) as i16)));
    }

    fn plies(&self) -> impl DoubleEndedIterator<Item = TrainingPly> {
        self.plies.iter().map(|&(word, score)| TrainingPly {
            played: if word & PASS == PASS {
                Move::Pass
            } else {
                Move::Place(Point::from_index((word & PASS).into(), self.size))
            },
            score: (score != NO_SCORE).then(|| i32::from(score) * CENTIDISCS_PER_UNIT),
            is_exact: word & EXACT != 0,
            is_exploratory: word & EXPLORATORY != 0,
        })
    }

    pub fn write(&self, bytes: &mut Vec<u8>) {
        bytes.push(self.size as u8);
        bytes.extend((self.plies.len() as u16).to_le_bytes());
        bytes.extend(self.plies.iter().flat_map(|(word, score)| [word.to_le_bytes(), score.to_le_bytes()]).flatten());
    }

    fn read(fields: &mut ByteReader<'_>) -> Result<TrainingGame, DataError> {
        let (size, length) = (usize::from(fields.u8()?), usize::from(fields.u16()?));
        let plies = fields.bytes(4 * length)?.as_chunks().0.iter();
        let plies = plies.map(|&[a, b, c, d]| (u16::from_le_bytes([a, b]), i16::from_le_bytes([c, d]))).collect();
        let game = TrainingGame { size, plies };
        if Position::new(size).is_ok() && game.positions().len() == length {
            Ok(game)
        } else {
            Err(DataError::Damaged("it holds an illegal game"))
        }
    }

    /// The position before each ply, up to the first illegal one.
    pub fn positions(&self) -> Vec<Position> {
        let mut positions = Vec::with_capacity(self.plies.len());
        let Ok(mut position) = Position::new(self.size) else { return positions };
        for ply in self.plies() {
            positions.push(position);
            if position.play(ply.played).is_err() {
                positions.pop();
                break;
            }
        }
        positions
    }

    /// The search's score of each position, in hundredths of a disc, if it was searched.
    pub fn search_scores(&self) -> impl Iterator<Item = Option<i32>> {
        self.plies().map(|ply| ply.score)
    }

    /// The TD(λ) target of each position, in discs for the mover: its search score blended with the next position's
    /// target, which has the share `td_lambda`. A position that is not to be trained on has `None`.
    pub fn targets(&self, td_lambda: f32) -> Vec<Option<f32>> {
        // The game is walked backwards. `label` is the following position's target, and `td_error` is that target minus
        // that position's search score.
        let (mut label, mut td_error): (Option<f32>, Option<f32>) = (None, None);
        let target = |ply: TrainingPly| {
            let own = ply.score.map(|score| score as f32 / 100.0);
            let later = if ply.is_exact {
                None
            } else if ply.is_exploratory {
                // After an exploratory move the following target is not used, but its TD error tells of this position's
                // error too: wholly on 10×10 and larger, where one move changes little.
                let share = if SizeFamily::of(self.size) == SizeFamily::Wide { 1.0 } else { 0.3 };
                own.zip(td_error).map(|(own, next)| own - share * next)
            } else {
                label.map(|next| -next)
            };
            label = own.zip(later).map(|(own, later)| own * (1.0 - td_lambda) + later * td_lambda).or(own).or(later);
            td_error = label.zip(own).map(|(label, own)| label - own);
            // A position in which the mover must pass gets no target, since the search never evaluates one.
            label.filter(|_| ply.played != Move::Pass)
        };
        let mut targets: Vec<_> = self.plies().rev().map(target).collect();
        targets.reverse();
        targets
    }
}

pub fn read_files(paths: &[PathBuf], threads: usize) -> anyhow::Result<Vec<TrainingGame>> {
    read_games(paths, FORMAT, threads, |fields, _| TrainingGame::read(fields))
}
