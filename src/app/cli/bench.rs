//! `flipsix bench`: the speed of each game with each instruction set (`CpuPath`), and a signature of the search.
//!
//! The signature is the total of the searches' node counts. A change that is not meant to alter the search must leave
//! it the same.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};

use crate::base::{GameKind, Move};
use crate::engine::{Engine, Goal, Search};
use crate::game::Position;
use crate::search::{Limits, Settings, StopToken};
use crate::simd::CpuPath;

#[derive(clap::Args)]
pub struct Arguments {
    /// Do a small part of the work, for a check of the signature rather than of speed.
    #[arg(long)]
    quick: bool,
}

#[derive(Clone, Copy)]
enum Workload {
    /// Perft to this depth, from the start position.
    Perft(u32),
    /// A search to `depth` of positions that are `after` random moves into the game.
    Search { depth: u32, after: usize },
    /// An exact endgame solve of positions with this many empty cells.
    Solve(usize),
}

/// The benchmark cases: the game, the board size, and two workloads, for a full run and for `--quick`.
const CASES: [(GameKind, usize, [Workload; 2]); 9] = {
    use GameKind::{Connect6, Reversi};
    const fn search(depth: u32, quick_depth: u32, after: usize) -> [Workload; 2] {
        [Workload::Search { depth, after }, Workload::Search { depth: quick_depth, after }]
    }
    [
        (Reversi, 8, [Workload::Perft(11), Workload::Perft(7)]),
        (Reversi, 20, [Workload::Perft(9), Workload::Perft(5)]),
        (Reversi, 8, search(14, 6, 20)),
        (Reversi, 10, search(11, 5, 30)),
        (Reversi, 20, search(8, 3, 120)),
        (Reversi, 8, [Workload::Solve(20), Workload::Solve(14)]),
        (Connect6, 19, [Workload::Perft(3), Workload::Perft(2)]),
        (Connect6, 19, search(4, 2, 7)),
        (Connect6, 26, search(4, 2, 11)),
    ]
};
const POSITIONS_PER_CASE: u64 = 4;

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let out = &mut io::stdout();
    writeln!(out, "{:<30}{:<10}{:>12}{:>9}{:>12}", "case", "cpu", "nodes", "seconds", "nodes/s")?;
    let mut signature = 0;
    for (kind, size, work) in CASES {
        let work = work[usize::from(arguments.quick)];
        let name = match work {
            Workload::Perft(depth) => format!("{kind} {size} perft {depth}"),
            Workload::Search { depth, .. } => format!("{kind} {size} depth {depth}"),
            Workload::Solve(empties) => format!("{kind} {size} solve {empties}"),
        };
        let mut counts = Vec::new();
        for cpu in CpuPath::available() {
            let (nodes, time) = measure(kind, size, work, cpu)?;
            let seconds = time.as_secs_f64();
            writeln!(out, "{name:<30}{cpu:<10}{nodes:>12}{seconds:>9.3} {:>11.0}", nodes as f64 / seconds)?;
            counts.push(nodes);
        }
        ensure!(counts.iter().all(|&nodes| nodes == counts[0]), "the CPU paths disagree on {name}");
        signature += if matches!(work, Workload::Perft(_)) { 0 } else { counts[0] };
    }
    writeln!(out, "signature {signature}")?;
    Ok(ExitCode::SUCCESS)
}

/// The nodes and the time of one case on one CPU path.
fn measure(kind: GameKind, size: usize, work: Workload, cpu: CpuPath) -> anyhow::Result<(u64, Duration)> {
    let mut engine = Engine::new(Settings { cpu, book: false, ..Settings::default() });
    let start = Position::new(kind, size)?;
    let (moves, goal, limits) = match work {
        Workload::Perft(depth) => {
            let started = Instant::now();
            let leaves = engine.perft(&start, depth, &StopToken::default());
            return Ok((leaves?.context("perft was stopped")?, started.elapsed()));
        }
        Workload::Search { depth, after } => (after, Goal::Analyze(1), Limits::depth(depth)),
        Workload::Solve(empties) => (start.empties() - empties, Goal::Solve, Limits::default()),
    };
    // A first search loads the weights, so that loading is not timed.
    engine.think(&start, Search::new(Goal::Analyze(1)).depth(1))?;
    let (mut nodes, mut time) = (0, Duration::ZERO);
    for seed in 0..POSITIONS_PER_CASE {
        let report = engine.think(&position_after(start, moves, seed)?, Search::new(goal).limits(limits))?;
        (nodes, time) = (nodes + report.nodes, time + report.elapsed);
    }
    Ok((nodes, time))
}

/// Plays `moves` seeded random moves. In Connect6 they stay in the central 7×7 cells, so that the stones interact.
fn position_after(mut position: Position, moves: usize, seed: u64) -> anyhow::Result<Position> {
    let mut random = fastrand::Rng::with_seed(seed);
    let (middle, radius) = (position.size() as u8 / 2, if position.kind() == GameKind::Connect6 { 3 } else { u8::MAX });
    let is_near = |played: &Move| {
        played.point().is_none_or(|point| point.row.abs_diff(middle).max(point.column.abs_diff(middle)) <= radius)
    };
    for _ in 0..moves {
        let near: Vec<Move> = position.legal_moves().into_iter().filter(is_near).collect();
        position.play(random.choice(near).context("the game ended early")?)?;
    }
    Ok(position)
}
