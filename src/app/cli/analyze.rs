//! `flipsix analyze`: a score for every move of many positions.

use std::num::NonZero;
use std::process::ExitCode;

use anyhow::ensure;
use clap::Args;
use serde::Serialize;

use crate::analysis::Evaluation;
use crate::app::batch::form::json_line;
use crate::app::batch::{InputFlags, JobFlags, OutputFlags, Truncation};
use crate::app::flags::{EngineFlags, hidden, threads_help};
use crate::app::review::effort::check_full_strength;
use crate::base::{GameKind, Move, round_to_hundredths};
use crate::engine::{Engine, Goal, Search};
use crate::notation::{Notation, format_setup};
use crate::record::Record;
use crate::search::{Limits, Line, StopToken};

/// How many Connect6 turns are scored (MultiPV) without `--lines`.
const CONNECT6_LINES: usize = 5;
/// The default `--hash` for a search that is limited to at most `SHALLOW_DEPTH` or `SHALLOW_NODES`. The transposition
/// table is cleared for each game, and clearing a large one would take longer than such a search.
const SHALLOW_HASH_MIB: usize = 2;
const SHALLOW_DEPTH: u32 = 8;
const SHALLOW_NODES: u64 = 200_000;
const HASH_HELP: &str = "Size of the transposition table [default: 64, or 2 for a shallow search]";

const EXAMPLES: &str = "Each position gets a second, unless --movetime, --depth or --nodes says otherwise.

Examples:
  flipsix analyze positions.obf --json
  flipsix analyze games.pgn --every --depth 8 --json --shard 1/4";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("level", hidden), mut_arg("book", hidden), mut_arg("variety", hidden))]
#[command(mut_arg("threads", threads_help("1, or more for timed searches of fewer games than cores")))]
#[command(mut_arg("hash", |flag| flag.help(HASH_HELP)))]
pub struct Arguments {
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    truncation: Truncation,
    /// Take the position before every turn of each game, and not only the final one
    #[arg(long)]
    every: bool,
    /// Score only the best N turns [default: every Reversi move, or 5 Connect6 turns]
    #[arg(long, value_name = "N")]
    lines: Option<NonZero<usize>>,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: JobFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

/// The output for one position, which `--json` prints as one object.
#[derive(Serialize)]
struct PositionScores {
    board: String,
    moves: Vec<ScoredMove>,
    /// The game's number in its file.
    position: usize,
    /// How many discs or stones of the game had been played.
    placed: usize,
}

#[derive(Serialize)]
struct ScoredMove {
    #[serde(rename = "move")]
    turn: String,
    score: f64,
    exact: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    win_in: Option<i64>,
    depth: u32,
    pv: String,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    check_full_strength(&arguments.engine)?;
    ensure!(arguments.engine.book != Some(true), "--book is for playing; an analysis searches every move");
    let limits = arguments.engine.limits_for_batch();
    let mut flags = arguments.engine.clone();
    // Without a time limit, default to one thread, so that every run gives the same result.
    if limits.time.is_none() {
        flags.threads.get_or_insert(1);
    }
    if limits.depth.is_some_and(|depth| depth <= SHALLOW_DEPTH)
        || limits.nodes.is_some_and(|nodes| nodes <= SHALLOW_NODES)
    {
        flags.hash.get_or_insert(SHALLOW_HASH_MIB);
    }
    let mut output = OutputFlags::default().open([arguments.input.file_id()])?;
    let work =
        |engine: &mut Engine, stop: &StopToken, number, record| arguments.analyze(engine, limits, stop, number, record);
    arguments.jobs.run(&arguments.input, &flags, &mut output, work, |output, text| output.write_and_flush(&text))?;
    output.finish()
}

impl Arguments {
    /// The output for the wanted positions of game `number`.
    fn analyze(
        &self,
        engine: &mut Engine,
        limits: Limits,
        stop: &StopToken,
        number: usize,
        record: Record,
    ) -> anyhow::Result<String> {
        let game = self.truncation.apply(record).game;
        let default_lines = if game.kind() == GameKind::Reversi { usize::MAX } else { CONNECT6_LINES };
        let goal = Goal::Analyze(self.lines.map_or(default_lines, NonZero::get));
        let (history, notation) = (game.history(), self.input.coordinates().on(game.start()));
        let starts_turn = |plies: usize| plies == 0 || history[plies - 1].colour != history[plies].colour;
        let is_wanted = |plies: usize| {
            plies == history.len() || self.every && history[plies].played != Move::Pass && starts_turn(plies)
        };
        let mut text = String::new();
        // Without clearing, a score would depend on which games this worker, or this shard, has had before.
        engine.clear();
        for (_, position) in game.positions().enumerate().filter(|&(plies, _)| is_wanted(plies)) {
            let lines = match position.outcome() {
                None => engine.think(&position, Search::new(goal).limits(limits).stop(stop))?.lines,
                Some(_) => Vec::new(),
            };
            let scores = PositionScores {
                board: format_setup(&position),
                moves: lines.iter().map(|line| ScoredMove::new(notation, line)).collect(),
                position: number,
                placed: game.start().empties() - position.empties(),
            };
            text += &if self.json { json_line(&scores)? } else { scores.text(&lines) };
        }
        Ok(text)
    }
}

impl ScoredMove {
    fn new(notation: Notation, line: &Line) -> ScoredMove {
        let value = Evaluation::of(line);
        ScoredMove {
            turn: notation.format_all(line.turn(), ","),
            score: round_to_hundredths(value.number()),
            exact: value.is_exact,
            win_in: value.win_in(),
            depth: line.depth,
            pv: notation.format_all(&line.moves, ","),
        }
    }
}

impl PositionScores {
    /// A line of text for each move, with its score written as in the native protocol.
    fn text(&self, lines: &[Line]) -> String {
        let start = format!("position={} placed={}", self.position, self.placed);
        let describe = |(ScoredMove { turn, depth, pv, .. }, line): (&ScoredMove, &Line)| {
            format!("{start} move={turn} score={} depth={depth} pv={pv}\n", line.score)
        };
        if lines.is_empty() {
            format!("{start} result=over\n")
        } else {
            self.moves.iter().zip(lines).map(describe).collect()
        }
    }
}
