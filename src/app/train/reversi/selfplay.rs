//! Self-play: the games that the network learns from.

use std::path::PathBuf;

use super::games::{self, Game, Ply};
use super::{Analyst, parse_size, player_with};
use crate::app::train::batches::BatchArguments;
use crate::base::{Colour, Move};
use crate::reversi::eval::layout::Family;
use crate::reversi::{Grade, Position, greediest};

/// One move in so many is made for variety: before the solved part of a game, and in it.
const STRAY_ODDS: [u32; 2] = [40, 12];
/// On a small board one in so many is a likely mistake, such as a search has to judge at most of its leaves.
const MISTAKE_ODDS: u32 = 12;
const MISTAKE_LEVEL: u8 = 6;
/// One wide game in so many has a glutton.
const GLUTTON_ODDS: u32 = 10;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    batches: BatchArguments,
    #[command(flatten)]
    play: Play,
    /// Play with these weights in place of the built-in ones.
    #[arg(long, value_name = "FILE")]
    weights: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct Play {
    /// The board sizes; each batch draws one of them.
    #[arg(long, value_name = "N,…", default_value = "8", value_delimiter = ',', value_parser = parse_size)]
    pub size: Vec<usize>,
    /// A batch ends with the game that brings it to this many moves.
    #[arg(long, value_name = "N", default_value_t = 30_000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    moves: u32,
    /// The depth of the searches. 0 plays at random, for a start without any knowledge.
    #[arg(long, value_name = "PLIES", default_value_t = 4)]
    depth: u32,
    /// The depth where tactics decide: in the last quarter of a game, and for a side with few discs [default: --depth].
    #[arg(long, value_name = "PLIES", value_parser = clap::value_parser!(u32).range(1..))]
    sharp_depth: Option<u32>,
    /// Positions with at most this many empty cells are solved exactly.
    #[arg(long, value_name = "EMPTIES", default_value_t = 14, value_parser = clap::value_parser!(u8).range(1..))]
    exact: u8,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    arguments.play.generate(&arguments.batches, &arguments.weights)
}

/// How one game departs from the best play.
struct Variety {
    /// Some openings are wild and some nearly sound, as both kinds turn up in a search.
    opener: Grade,
    /// The number of empty cells at which the opening ends.
    opening_end: usize,
    /// A side that flips all it can, down to so many empty cells. Its moves count as sound, so that
    /// the network learns what sound play never shows: a side with few discs can be wiped out.
    glutton: Option<(Colour, usize)>,
}

impl Variety {
    fn new(start: &Position, random: &mut fastrand::Rng) -> Variety {
        let empties = start.empties();
        let opening_end = empties - random.usize(2..=(empties / 3).min(3 * start.size()));
        let opener = Grade::new(random.u8(1..=5));
        let glutton = (Family::of(start.size()) == Family::Wide && random.u32(..GLUTTON_ODDS) == 0)
            .then(|| (if random.bool() { Colour::Black } else { Colour::White }, random.usize(empties / 2..empties)));
        Variety { opener, opening_end, glutton }
    }
}

/// A side with few discs must defend well, or the network learns to gamble on wiping it out.
fn is_sharp(position: &Position) -> bool {
    let [own, other] = [position.side(), position.side().opponent()].map(|side| position.count(side));
    4 * position.empties() <= position.size().pow(2) || (own <= position.size() && 2 * own < other)
}

/// The move that a level would pick at a glance, other than `barred`.
fn hasty_move(
    position: &Position,
    grade: Grade,
    barred: Option<Move>,
    analyst: &mut Analyst<'_>,
    random: &mut fastrand::Rng,
) -> Option<Move> {
    let mut lines = analyst.glance(position, usize::MAX, Some(1)).lines;
    lines.retain(|line| Some(line.moves[0]) != barred);
    grade.misjudge(position, &mut lines, random);
    lines.first().map(|line| line.moves[0])
}

impl Play {
    pub fn generate(&self, batches: &BatchArguments, weights: &[PathBuf]) -> anyhow::Result<()> {
        let player = player_with(weights)?;
        batches.generate(games::FORMAT, |random| {
            let mut analyst = Analyst::new(&player, 2)?;
            let start = Position::new(self.size[random.usize(..self.size.len())])?;
            let mut bytes = Vec::new();
            for _ in 0..(self.moves as usize).div_ceil(start.empties()) {
                self.play_game(start, &mut analyst, random)?.write(&mut bytes);
            }
            Ok(bytes)
        })
    }

    fn play_game(
        &self,
        mut position: Position,
        analyst: &mut Analyst<'_>,
        random: &mut fastrand::Rng,
    ) -> anyhow::Result<Game> {
        let (mut game, variety) = (Game::new(position.size()), Variety::new(&position, random));
        while position.outcome().is_none() {
            let is_opening = position.empties() > variety.opening_end;
            let is_exact = position.empties() <= self.exact.into();
            // The openings overlap so much that a few of their positions are enough.
            let is_searched = (is_exact || self.depth > 0) && (!is_opening || random.u8(..4) == 0);
            let best = is_searched.then(|| self.best_move(&position, is_exact, analyst)).flatten();
            let mut ply = best.unwrap_or(Ply { played: Move::Pass, score: None, is_exact: false, strays: false });
            let mut stray = None;
            if self.depth == 0 && best.is_none() {
                ply.played = random.choice(position.legal_moves()).unwrap_or(Move::Pass);
            } else if variety.glutton.is_some_and(|(side, end)| side == position.side() && position.empties() > end) {
                ply.played = greediest(&position).unwrap_or(Move::Pass);
            } else if is_opening {
                stray = hasty_move(&position, variety.opener, None, analyst, random);
            } else if random.u32(..STRAY_ODDS[usize::from(is_exact)]) == 0 {
                stray = random.choice(position.legal_moves());
            } else if !is_exact && Family::of(position.size()) != Family::Wide && random.u32(..MISTAKE_ODDS) == 0 {
                stray = hasty_move(&position, Grade::new(MISTAKE_LEVEL), Some(ply.played), analyst, random);
            }
            if let Some(stray) = stray.filter(|&stray| stray != ply.played) {
                (ply.played, ply.strays) = (stray, true);
            }
            game.push(ply);
            position.play(ply.played)?;
        }
        Ok(game)
    }

    fn best_move(&self, position: &Position, is_exact: bool, analyst: &mut Analyst<'_>) -> Option<Ply> {
        let depth = self.sharp_depth.filter(|_| is_sharp(position)).unwrap_or(self.depth);
        let report = analyst.glance(position, 1, (!is_exact).then_some(depth));
        let best = report.best()?;
        Some(Ply { played: best.moves[0], score: Some(best.score.centidiscs()), is_exact, strays: false })
    }
}
