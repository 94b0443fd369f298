//! Self-play: the games that the network learns from.

use std::path::PathBuf;

use super::flags::parse_size;
use super::games::{self, TrainingGame, TrainingPly};
use super::searcher::{SearchWorker, player_with};
use crate::app::train::batches::BatchArguments;
use crate::base::{Colour, Move};
use crate::reversi::eval::layout::SizeFamily;
use crate::reversi::{Position, SkillLevel, greedy_move};

/// One move in 40 is random, or one in 12 once at most `--exact` cells are empty.
const RANDOM_MOVE_ODDS: [u32; 2] = [40, 12];
/// Up to 8×8, one move in this many is a plausible mistake, since most leaves of a real search follow a mistake.
const MISTAKE_ODDS: u32 = 12;
/// The playing level that picks self-play's deliberate, plausible mistakes.
const MISTAKE_LEVEL: u8 = 6;
/// On 10×10 and larger, in one game in this many, one side starts by always flipping the most discs.
const GREEDY_SIDE_ODDS: u32 = 10;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    batches: BatchArguments,
    #[command(flatten)]
    play: SelfPlayOptions,
    /// Play with these weights in place of the built-in ones.
    #[arg(long, value_name = "FILE")]
    weights: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct SelfPlayOptions {
    /// The board sizes; each batch draws one of them.
    #[arg(long, value_name = "N,…", default_value = "8", value_delimiter = ',', value_parser = parse_size)]
    pub size: Vec<usize>,
    /// About how many moves a batch has. It holds whole games.
    #[arg(long, value_name = "N", default_value_t = 30_000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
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

/// How one game departs from best play, so that the games cover more kinds of position.
struct ExplorationPlan {
    /// The weak level that plays the opening. It differs between games, so that the network learns both wild and nearly
    /// sound positions.
    opening_level: SkillLevel,
    /// The number of empty cells at which the opening ends.
    opening_end: usize,
    /// A side that always flips the most discs, and the number of empty cells at which it stops doing so. Its moves are
    /// not marked as exploratory, so their outcome reaches the training targets. That teaches what good play never
    /// shows: a side with few discs can be wiped out.
    greedy_side: Option<(Colour, usize)>,
}

impl ExplorationPlan {
    fn new(start: &Position, random: &mut fastrand::Rng) -> ExplorationPlan {
        let empties = start.empties();
        let opening_end = empties - random.usize(2..=(empties / 3).min(3 * start.size()));
        let opening_level = SkillLevel::new(random.u8(1..=5));
        let greedy_side = (SizeFamily::of(start.size()) == SizeFamily::Wide && random.u32(..GREEDY_SIDE_ODDS) == 0)
            .then(|| (if random.bool() { Colour::Black } else { Colour::White }, random.usize(empties / 2..empties)));
        ExplorationPlan { opening_level, opening_end, greedy_side }
    }
}

/// Whether `--sharp-depth` applies: in the last quarter of the game, or when the mover has few discs (at most the
/// board's side length, and under half the opponent's). If such a mover defended badly, the network would learn to
/// gamble on wipe-outs.
fn is_sharp(position: &Position) -> bool {
    let [own, other] = [position.side(), position.side().opponent()].map(|side| position.count(side));
    4 * position.empties() <= position.size().pow(2) || (own <= position.size() && 2 * own < other)
}

/// The best move other than `excluded` by a one-ply search, after the skill level `skill` has added its noise to the
/// scores.
fn noisy_move(
    position: &Position,
    skill: SkillLevel,
    excluded: Option<Move>,
    searcher: &mut SearchWorker<'_>,
    random: &mut fastrand::Rng,
) -> Option<Move> {
    let mut lines = searcher.quick_analyze(position, usize::MAX, Some(1)).lines;
    lines.retain(|line| Some(line.moves[0]) != excluded);
    skill.sort_with_noise(position, &mut lines, random);
    lines.first().map(|line| line.moves[0])
}

impl SelfPlayOptions {
    pub fn generate(&self, batches: &BatchArguments, weights: &[PathBuf]) -> anyhow::Result<()> {
        let player = player_with(weights)?;
        batches.generate(games::FORMAT, |_, random| {
            let mut searcher = SearchWorker::new(&player, 2)?;
            let start = Position::new(self.size[random.usize(..self.size.len())])?;
            let mut bytes = Vec::new();
            for _ in 0..(self.moves as usize).div_ceil(start.empties()) {
                self.play_game(start, &mut searcher, random)?.write(&mut bytes);
            }
            Ok(bytes)
        })
    }

    fn play_game(
        &self,
        mut position: Position,
        searcher: &mut SearchWorker<'_>,
        random: &mut fastrand::Rng,
    ) -> anyhow::Result<TrainingGame> {
        let (mut game, exploration) = (TrainingGame::new(position.size()), ExplorationPlan::new(&position, random));
        while position.outcome().is_none() {
            let is_opening = position.empties() > exploration.opening_end;
            let is_exact = position.empties() <= self.exact.into();
            // Openings repeat so often that only one opening position in four is searched for a score.
            let is_searched = (is_exact || self.depth > 0) && (!is_opening || random.u8(..4) == 0);
            let best = is_searched.then(|| self.best_move(&position, is_exact, searcher)).flatten();
            let mut ply =
                best.unwrap_or(TrainingPly { played: Move::Pass, score: None, is_exact: false, is_exploratory: false });
            let mut deviation = None;
            if self.depth == 0 && best.is_none() {
                ply.played = random.choice(position.legal_moves()).unwrap_or(Move::Pass);
            } else if exploration
                .greedy_side
                .is_some_and(|(side, end)| side == position.side() && position.empties() > end)
            {
                ply.played = greedy_move(&position).unwrap_or(Move::Pass);
            } else if is_opening {
                deviation = noisy_move(&position, exploration.opening_level, None, searcher, random);
            } else if random.u32(..RANDOM_MOVE_ODDS[usize::from(is_exact)]) == 0 {
                deviation = random.choice(position.legal_moves());
            } else if !is_exact
                && SizeFamily::of(position.size()) != SizeFamily::Wide
                && random.u32(..MISTAKE_ODDS) == 0
            {
                deviation = noisy_move(&position, SkillLevel::new(MISTAKE_LEVEL), Some(ply.played), searcher, random);
            }
            if let Some(deviation) = deviation.filter(|&deviation| deviation != ply.played) {
                (ply.played, ply.is_exploratory) = (deviation, true);
            }
            game.push(ply);
            position.play(ply.played)?;
        }
        Ok(game)
    }

    fn best_move(&self, position: &Position, is_exact: bool, searcher: &mut SearchWorker<'_>) -> Option<TrainingPly> {
        let depth = self.sharp_depth.filter(|_| is_sharp(position)).unwrap_or(self.depth);
        let report = searcher.quick_analyze(position, 1, (!is_exact).then_some(depth));
        let best = report.best()?;
        Some(TrainingPly {
            played: best.moves[0],
            score: Some(best.score.centidiscs()),
            is_exact,
            is_exploratory: false,
        })
    }
}
