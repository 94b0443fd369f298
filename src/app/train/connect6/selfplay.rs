//! Games of the engine against itself, on many sizes and from random openings.

use std::path::{Path, PathBuf};

use super::games::{GAMES, TrainingGame, TrainingTurn, WON};
use crate::app::train::batches::BatchArguments;
use crate::app::train::files;
use crate::base::{Move, Point};
use crate::connect6::Position;
use crate::connect6::learning::{Board, Pair};
use crate::engine::{Engine, Goal, Search};
use crate::game;
use crate::search::{Certainty, Level, Line, Score, Settings};

/// Each game draws its board size from this list, so a repeated size is more likely.
pub const SIZES: [u8; 20] = [9, 11, 13, 13, 15, 15, 17, 19, 19, 19, 19, 19, 19, 19, 19, 19, 19, 19, 22, 26];
const HASH_MIB: usize = 2;
/// A game is cut off after this many turns, since later ones teach little for their cost.
const MAX_TURNS: usize = 50;
/// One turn in this many is played by a weak level, for exploration.
const EXPLORATION_ODDS: u32 = 12;
/// At most this many of the root's most visited turns are recorded for each position.
pub const MAX_RANKED_TURNS: usize = 24;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    batches: BatchArguments,
    #[command(flatten)]
    play: SelfPlayOptions,
    /// The weights to play with [default: the built-in ones].
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Play as level greedy, which needs no weights, to start from nothing.
    #[arg(long, conflicts_with_all = ["weights", "nodes"])]
    greedy: bool,
}

#[derive(clap::Args)]
pub struct SelfPlayOptions {
    /// Games in a batch.
    #[arg(long, value_name = "N", default_value_t = 100)]
    games: u32,
    /// Nodes for each turn.
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    arguments.play.generate(&arguments.batches, arguments.weights.as_deref(), arguments.greedy)
}

impl SelfPlayOptions {
    pub fn generate(&self, batches: &BatchArguments, weights: Option<&Path>, is_greedy: bool) -> anyhow::Result<()> {
        files::engine(HASH_MIB, weights)?;
        batches.generate(GAMES, |_, random| {
            let mut engine = files::engine(HASH_MIB, weights)?;
            engine.seed(random.u64(..));
            let mut player = SelfPlayer { engine, nodes: self.nodes, is_greedy };
            // The sizes are sorted, because the engine clears its tables whenever the size changes.
            let mut sizes: Vec<u8> = (0..self.games).map(|_| SIZES[random.u8(..SIZES.len() as u8) as usize]).collect();
            sizes.sort_unstable();
            let mut bytes = Vec::new();
            for size in sizes {
                player.play(size, random)?.write(&mut bytes);
            }
            Ok(bytes)
        })
    }
}

struct SelfPlayer {
    engine: Engine,
    nodes: u64,
    is_greedy: bool,
}

impl SelfPlayer {
    fn play(&mut self, size: u8, random: &mut fastrand::Rng) -> anyhow::Result<TrainingGame> {
        let mut game = TrainingGame { size, opening: opening(size, random), turns: Vec::new(), last_points: WON };
        let mut position = game.start().expect("five stones end no game");
        let [level, weak_level] = if self.is_greedy { [Level::Greedy; 2] } else { [Level::Max, Level::Graded(2)] };
        while Board::new(&position).winning_turn(position.side(), 2).is_none() {
            let line = self.best_line(&position, level)?;
            let points = points_of(&line);
            let is_drawn = line.certainty == Certainty::Exact && points == 0;
            if is_drawn || game.turns.len() == MAX_TURNS || position.empties() <= 2 {
                game.last_points = points;
                break;
            }
            let (best, mut ranking) = (turn_of(&line), self.engine.connect6().ranking(&position));
            ranking.truncate(MAX_RANKED_TURNS);
            let played = if random.u32(..EXPLORATION_ODDS) == 0 {
                turn_of(&self.best_line(&position, weak_level)?)
            } else {
                best
            };
            played.moves().try_for_each(|stone| position.play(stone))?;
            game.turns.push(TrainingTurn { best, played, points, ranking });
        }
        Ok(game)
    }

    fn best_line(&mut self, position: &Position, level: Level) -> anyhow::Result<Line> {
        self.engine.configure(Settings { level, ..self.engine.settings() })?;
        let report =
            self.engine.think(&game::Position::Connect6(*position), Search::new(Goal::Choose).nodes(self.nodes))?;
        Ok(report.lines.into_iter().next().expect("the game is not over"))
    }
}

pub fn points_of(line: &Line) -> i16 {
    match line.score {
        Score::WinIn(_) => WON,
        Score::LossIn(_) => -WON,
        Score::Points(points) | Score::Centidiscs(points) => points as i16,
    }
}

pub fn turn_of(line: &Line) -> Pair {
    let cell = |stone: Move| stone.point().map(Into::into).unwrap_or_default();
    Pair::new(cell(line.moves[0]), cell(line.moves[line.turn_length - 1]))
}

/// A random opening of three or five stones close together: at the centre in four games of five, else anywhere.
pub fn opening(size: u8, random: &mut fastrand::Rng) -> Vec<Point> {
    let is_central = random.u8(..5) != 0;
    let centre = [(); 2].map(|()| if is_central { size / 2 } else { random.u8(..size) });
    let (count, reach) = (3 + 2 * usize::from(random.bool()), random.u8(2..=4));
    let mut stones = vec![Point::new(centre[0], centre[1])];
    while stones.len() < count {
        let [column, row] = centre.map(|axis| random.u8(axis.saturating_sub(reach)..size.min(axis + reach + 1)));
        if !stones.contains(&Point::new(column, row)) {
            stones.push(Point::new(column, row));
        }
    }
    stones
}
