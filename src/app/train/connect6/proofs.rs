//! Training data for the prover's network: the positions of the engine's own proof searches.

use std::path::{Path, PathBuf};

use super::games::{GAMES, TrainingGame, TrainingTurn};
use super::selfplay::{MAX_RANKED_TURNS, SIZES, opening, points_of, turn_of};
use crate::app::train::batches::BatchArguments;
use crate::app::train::files;
use crate::base::{Colour, GameKind, Point};
use crate::connect6::Position;
use crate::connect6::learning::ProofSample;
use crate::engine::{Engine, Goal, Search};
use crate::game;
use crate::record::{Hint, Reader, Record};
use crate::search::Certainty;

const HASH_MIB: usize = 1024;
/// The nodes for each turn of the games that lead to the positions to prove.
const PLAY_NODES: u64 = 400;
/// A proof is sought once the mover leads by this many points.
const MIN_LEAD: i16 = 100;
/// A game is given up after this many turns, or this many searches that found no proof.
const MAX_TURNS: usize = 40;
const MAX_FAILURES: usize = 2;
/// A position with this many visits is recorded once, and others by the square root of their visits, up to `MAX_COPIES`
/// times. Most took few visits, and those teach least.
const VISITS_PER_COPY: f32 = 64.0;
const MAX_COPIES: usize = 30;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    batches: BatchArguments,
    /// Games in a batch. Each is played until one side leads, and then a win is searched for.
    #[arg(long, value_name = "N", default_value_t = 20)]
    games: u32,
    /// Start from each position of this file in turn, such as those that were slow to prove, and not from random
    /// openings.
    #[arg(long, value_name = "FILE")]
    positions: Option<PathBuf>,
    /// The most nodes for each proof.
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// The weights to search with [default: the built-in ones].
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let new_engine = || files::engine(HASH_MIB, arguments.weights.as_deref());
    new_engine()?;
    let listed = arguments.positions.as_deref().map(read_positions).transpose()?;
    arguments.batches.generate(GAMES, |batch, random| {
        let (mut engine, mut bytes) = (new_engine()?, Vec::new());
        for game in batch * u64::from(arguments.games)..(batch + 1) * u64::from(arguments.games) {
            let start = match &listed {
                Some(listed) => (listed[(game % listed.len() as u64) as usize], true),
                None => (random_start(random), false),
            };
            engine.clear();
            play(&mut engine, start, arguments.nodes, random)?.iter().for_each(|game| game.write(&mut bytes));
        }
        Ok(bytes)
    })
}

fn read_positions(path: &Path) -> anyhow::Result<Vec<Position>> {
    let position = |record: Result<Record, _>| match *record?.game.position() {
        game::Position::Connect6(position) if position.stones_left() == 2 => Ok(position),
        _ => anyhow::bail!("{}: each game must be Connect6, and stop at the start of a turn", path.display()),
    };
    let hint = Hint { kind: Some(GameKind::Connect6), ..Hint::default() };
    let positions = Reader::open(path, hint)?.map(position).collect::<anyhow::Result<Vec<_>>>()?;
    anyhow::ensure!(!positions.is_empty(), "{}: there is no position", path.display());
    Ok(positions)
}

fn random_start(random: &mut fastrand::Rng) -> Position {
    let size = SIZES[random.u8(..SIZES.len() as u8) as usize];
    let game = TrainingGame { size, opening: opening(size, random), turns: Vec::new(), last_points: 0 };
    game.start().expect("five stones end no game")
}

/// Plays one game, and returns each position of its proof searches as a game of one turn. So the slower a proof is, the
/// more it is trained on. A listed position is searched as it is, whoever leads.
fn play(
    engine: &mut Engine,
    (mut position, is_listed): (Position, bool),
    nodes: u64,
    random: &mut fastrand::Rng,
) -> anyhow::Result<Vec<TrainingGame>> {
    let (mut games, mut failures) = (Vec::new(), 0);
    for _ in 0..MAX_TURNS {
        let mut best_line =
            |search| anyhow::Ok(engine.think(&game::Position::Connect6(position), search)?.lines.remove(0));
        let line = best_line(Search::new(Goal::Choose).nodes(PLAY_NODES))?;
        if line.certainty == Certainty::Exact || position.empties() <= 2 {
            break;
        } else if is_listed || points_of(&line) >= MIN_LEAD {
            let is_proven = best_line(Search::new(Goal::Solve).nodes(nodes))?.certainty == Certainty::Exact;
            for sample in engine.connect6().samples(&position) {
                let copies = ((sample.visits as f32 / VISITS_PER_COPY).sqrt() + random.f32()) as usize;
                let game = (copies > 0).then(|| as_game(position.size() as u8, sample)).flatten();
                games.extend(game.into_iter().flat_map(|game| std::iter::repeat_n(game, copies.min(MAX_COPIES))));
            }
            failures += 1;
            if is_proven || failures == MAX_FAILURES || is_listed {
                break;
            }
            engine.clear();
        }
        turn_of(&line).moves().try_for_each(|stone| position.play(stone))?;
    }
    Ok(games)
}

/// `None` if the file cannot hold the sample, as when the board is nearly full.
fn as_game(size: u8, ProofSample { stones, points, mut ranking, .. }: ProofSample) -> Option<TrainingGame> {
    let mut by_side =
        Colour::BOTH.map(|side| stones.iter().filter(move |stone| stone.1 == side).map(|stone| stone.0.point()));
    // Black places stones 0, 3, 4, 7, 8 and so on.
    let opening: Vec<Point> =
        (0..stones.len()).map(|index| by_side[index.div_ceil(2) % 2].next()).collect::<Option<_>>()?;
    ranking.truncate(MAX_RANKED_TURNS);
    let turns = vec![TrainingTurn { best: ranking[0].turn, played: ranking[0].turn, points, ranking }];
    Some(TrainingGame { size, opening, turns, last_points: -points }).filter(|game| game.replay().is_some())
}
