//! `flipsix prove`: one Connect6 proof of any length, in bounded memory.

mod checkpoint;
mod slices;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail, ensure};
use clap::Args;

use super::verify;
use crate::app::batch::exit::INTERRUPTED;
use crate::app::batch::messages::warn;
use crate::app::batch::{FileId, InputFlags, Truncation, cores};
use crate::app::child::stop_on_interrupt;
use crate::app::flags::{EngineFlags, hidden, threads_help};
use crate::base::Shard;
use crate::connect6::SliceEnd;
use crate::connect6::proof::file::PROOF;
use crate::engine::SearchError;
use crate::game::Position;
use crate::record::{FileKind, OutputFile};
use crate::search::{Limits, Report, TimeBudget};
use crate::system::files;
pub use slices::SlicedSearch;

const DEFAULT_HASH_MIB: usize = 1024;
/// A run saves its search after the first slice that ends this long after the last save, and when it ends.
const SAVE_INTERVAL: Duration = Duration::from_secs(60);

const UNLISTED_FLAGS: [&str; 5] = ["level", "book", "variety", "depth", "movetime"];

const EXAMPLES: &str = "The search runs until it has a proof, reaches a limit or is interrupted. The same command goes on from OUT.checkpoint,
which is removed once the proof is written and checked.

Examples:
  echo 'J9 H7 J8' | flipsix prove - --game connect6 --out h7-j8.proof --minutes 60
  flipsix prove game.sgf --out part1.proof --shard 1/2      (and 2/2 on another machine)
  flipsix prove game.sgf --out whole.proof --merge part1.proof.checkpoint part2.proof.checkpoint";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("threads", threads_help("all cores")))]
#[command(mut_arg("hash", |flag| flag.help(format!("The search's memory in MiB [default: {DEFAULT_HASH_MIB}]"))))]
#[command(mut_arg("nodes", |flag| flag.help("Stop after this many nodes")))]
#[command(mut_args(|flag| if UNLISTED_FLAGS.contains(&flag.get_id().as_str()) { hidden(flag) } else { flag }))]
pub struct Arguments {
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    truncation: Truncation,
    /// The proof file to write
    #[arg(long, value_name = "OUT")]
    out: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    /// Stop after this long
    #[arg(long, value_name = "N", conflicts_with = "movetime")]
    minutes: Option<u32>,
    /// Search only this part of the turns of the side to move
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// First take over the work in these checkpoints of the same position
    #[arg(long, value_name = "FILE", num_args = 1..)]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { input, engine: flags, out, .. } = arguments;
    super::solve::check_flags(flags)?;
    let position = *arguments.truncation.apply(input.one_game()?.1).game.position();
    let Position::Connect6(connect6) = &position else {
        bail!("{}: only Connect6 has proof files; use solve", input.name())
    };
    SearchError::check_not_over(&position).with_context(|| input.name())?;
    let (threads, hash) = (flags.threads.or(Some(cores())), flags.hash.or(Some(DEFAULT_HASH_MIB)));
    let mut engine = EngineFlags { threads, hash, ..flags.clone() }.engine()?;
    let target = OutputFile::new(out, FileKind::of_data(PROOF)).force(arguments.force);
    // Even another proof may have taken hours.
    target.refuse("it exists").and_then(|()| target.draft()).with_context(|| out.display().to_string())?;
    let path = files::checkpoint_of(out);
    let name = || path.display().to_string();
    let mut search = SlicedSearch::open(&path, connect6).with_context(name)?;
    for other in &arguments.merge {
        ensure!(FileId::of(other) != FileId::of(&path), "{}: is this run's own checkpoint", other.display());
        search.merge(other).with_context(|| other.display().to_string())?;
    }
    // Until here a signal ends the process at once, which the checkpoint survives.
    let stop = stop_on_interrupt();
    let minutes = arguments.minutes.map(|minutes| TimeBudget::fixed(Duration::from_secs(60 * u64::from(minutes))));
    let limits = Limits { time: minutes.or(flags.given_limits().time), ..flags.given_limits() };
    let (started, mut saved) = (Instant::now(), Instant::now());
    let save_if_due = |search: &mut SlicedSearch, report: &Report| {
        if saved.elapsed() >= SAVE_INTERVAL {
            search.save()?;
            warn(format_args!("saved: {} nodes={}", outlook(report, &position, input), report.nodes));
            saved = Instant::now();
        }
        Ok(())
    };
    let (report, end) = search.run(&mut engine, arguments.shard, (limits, &stop), save_if_due).with_context(name)?;
    search.save().with_context(name)?;
    let result = match &end {
        SliceEnd::Won(win) => {
            let verified = search.write_proof(win, &target).with_context(|| out.display().to_string())?;
            verify::summary(&verified, input.coordinates())
        }
        SliceEnd::Drawn => "result=draw".to_owned(),
        SliceEnd::ShardDone => "result=shard-done".to_owned(),
        SliceEnd::Open => outlook(&report, &position, input),
    };
    drop(search);
    if matches!(end, SliceEnd::Won(_) | SliceEnd::Drawn) {
        files::remove(&path);
    }
    writeln!(io::stdout(), "{result} nodes={} time={:.3}", report.nodes, started.elapsed().as_secs_f64())?;
    Ok(if stop.is_stopped() && matches!(end, SliceEnd::Open) { INTERRUPTED.into() } else { ExitCode::SUCCESS })
}

/// How an unfinished search stands: the mover's best turn so far, and its points.
fn outlook(report: &Report, position: &Position, input: &InputFlags) -> String {
    let best = report.best().map(|best| {
        format!(" estimate={} move={}", best.score, input.coordinates().on(position).format_all(best.turn(), ","))
    });
    format!("result=unknown{}", best.unwrap_or_default())
}
