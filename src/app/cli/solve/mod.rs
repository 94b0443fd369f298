//! `flipsix solve`: many positions at once, with the results in the order of the file.

mod every;
mod result;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;
use std::{fs, io};

use anyhow::{Context as _, Result, ensure};
use clap::Args;
use serde::Serialize;

use super::prove::SlicedSearch;
use crate::app::batch::messages::warn;
use crate::app::batch::{InputFlags, JobFlags, OutputFlags, Truncation};
use crate::app::flags::{EngineFlags, hidden, threads_help};
use crate::base::{GameKind, Move};
use crate::connect6::proof::ForcedWin;
use crate::connect6::proof::file::PROOF;
use crate::connect6::{SliceEnd, Snapshot};
use crate::engine::{Engine, Goal, Search};
use crate::game::{Game, Position};
use crate::record::{self, ExpectedAnswer, FileKind, OutputFile, Record, cell_name};
use crate::search::{Certainty, Level, Limits, Report, Score, StopToken};
use result::{SolveResult, output_line};

const EXAMPLES: &str =
    "By default Reversi is solved however long that takes. A Connect6 position gets a second, and so does a game that
stops before --move or --empties.

Examples:
  flipsix solve problems.obf
  flipsix solve games.pgn --empties 18 --json --shard 1/4
  flipsix solve connect6.sgf --every --movetime 200";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("level", hidden), mut_arg("book", hidden), mut_arg("variety", hidden), mut_arg("depth", hidden))]
#[command(mut_arg("threads", threads_help("1, or more if there are fewer positions than cores")))]
pub struct Arguments {
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    truncation: Truncation,
    /// Solve every turn of each Connect6 game, and find its first forced win
    #[arg(long, conflicts_with = "proofs")]
    every: bool,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
    /// Write the proof of each Connect6 win or loss to N.proof and N.sgf in this folder, N being the position's number
    #[arg(long, value_name = "DIR")]
    proofs: Option<PathBuf>,
    /// End each variation of the SGF after this many turns of the winner [default: as many as fit in 400,000 stones]
    #[arg(long, value_name = "N", requires = "proofs", value_parser = clap::value_parser!(u32).range(1..))]
    sgf_turns: Option<u32>,
    /// Write the proofs even if the folder has files, replacing those of the same names
    #[arg(long, requires = "proofs")]
    force: bool,
    #[command(flatten)]
    jobs: JobFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { input, engine: flags, truncation, .. } = arguments;
    check_flags(flags)?;
    if arguments.every {
        return every::run(arguments);
    }
    if let Some(folder) = &arguments.proofs {
        let is_empty =
            || Ok::<_, io::Error>(fs::create_dir_all(folder).and_then(|()| fs::read_dir(folder))?.next().is_none());
        let name = folder.display();
        let may_write = is_empty().with_context(|| name.to_string())? || arguments.force;
        ensure!(may_write, "{name}: is not empty; use another name, or --force");
    }
    let (mut output, name, started) = (OutputFlags::default().open([input.file_id()])?, input.name(), Instant::now());
    let (mut positions, mut solved, mut as_expected, mut nodes) = (0, 0, 0, 0);
    let work = |engine: &mut Engine, stop: &StopToken, number, record| {
        let record = truncation.apply(record);
        solve(engine, limits(flags, *truncation, &record), stop, number, &record, arguments)
    };
    arguments.jobs.run(input, flags, &mut output, work, |output, solution| {
        positions += 1;
        solved += usize::from(!matches!(solution.result, SolveResult::Unknown));
        as_expected += usize::from(solution.check == Some("ok"));
        nodes += solution.nodes;
        output.write_and_flush(&output_line(&solution, arguments.json)?)?;
        solution
            .failure
            .iter()
            .for_each(|cause| output.report_failure(format_args!("{name}: position {}: {cause}", solution.position)));
        Ok(())
    })?;
    if positions > 0 {
        let seconds = started.elapsed().as_secs_f64();
        let checked = if as_expected > 0 { format!(", {as_expected} as the file expects") } else { String::new() };
        warn(format_args!("solved {solved} of {positions}{checked}; {nodes} nodes in {seconds:.2} s"));
    }
    output.finish()
}

/// Refuses the engine's flags that mean nothing to a proof.
pub fn check_flags(flags: &EngineFlags) -> Result<()> {
    ensure!(
        flags.level.is_none_or(|level| level == Level::Max),
        "--level does not apply, as a proof needs full strength"
    );
    ensure!(
        flags.book != Some(true) && flags.variety.is_none(),
        "--book and --variety do not apply, as a proof takes nothing from the book"
    );
    ensure!(
        flags.depth.is_none_or(|depth| depth == 0),
        "--depth does not apply, as a proof goes to the end; use --movetime or --nodes"
    );
    Ok(())
}

/// The result for one position, printed as one line.
#[derive(Serialize)]
struct Solution {
    position: usize,
    #[serde(flatten)]
    result: SolveResult,
    nodes: u64,
    time: f64,
    /// `ok` or `failed`, if the file stores an expected result for the position.
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<&'static str>,
    /// The message for stderr if the check failed or the proof could not be written.
    #[serde(skip)]
    failure: Option<String>,
}

/// A Reversi solve has no time limit unless `--movetime` gives one. But if a record ends before the position that
/// `--move` or `--empties` asks for, its last position may be far too early to solve, so the default limit stays.
fn limits(flags: &EngineFlags, truncation: Truncation, record: &Record) -> Limits {
    match record.game.kind() {
        GameKind::Reversi if flags.movetime.is_none() && !truncation.is_past_the_end(record) => {
            Limits { time: None, ..flags.limits() }
        }
        _ => flags.limits(),
    }
}

fn solve(
    engine: &mut Engine,
    limits: Limits,
    stop: &StopToken,
    number: usize,
    record: &Record,
    arguments: &Arguments,
) -> Result<Solution> {
    let (position, started) = (record.game.position(), Instant::now());
    let search = Search::new(Goal::Solve).limits(limits).stop(stop);
    let (report, write_error) = match (&arguments.proofs, position) {
        _ if position.outcome().is_some() => (Report::default(), None),
        // A search in slices keeps the whole proof, however small the hash.
        (Some(folder), &Position::Connect6(position)) => {
            let mut search =
                SlicedSearch { position, file: tempfile::tempfile_in(folder)?, snapshot: Snapshot::default() };
            let (report, end) = search.run(engine, None, (limits, stop), |_, _| Ok(()))?;
            let written = match end {
                SliceEnd::Won(win) => {
                    write_proof(&search, &win, &record.game, &folder.join(number.to_string()), arguments)
                }
                _ => Ok(()),
            };
            (report, written.err().map(|cause| format!("its proof was not written: {cause:#}")))
        }
        _ => (engine.think(position, search)?, None),
    };
    let proved_score = proved_score(position, &report);
    let turn = report.best().map_or(&[][..], |line| line.turn());
    let notation = arguments.input.coordinates().on(position);
    let result = SolveResult::new(position, proved_score, report.best(), notation);
    let checked = record.expected.as_ref().map(|expected| check(expected, proved_score, turn));
    Ok(Solution {
        position: number,
        result,
        nodes: report.nodes,
        time: started.elapsed().as_millis() as f64 / 1000.0,
        check: checked.as_ref().map(|checked| if checked.is_ok() { "ok" } else { "failed" }),
        failure: checked.and_then(Result::err).or(write_error),
    })
}

/// Writes the proof file and the SGF, whose names are `stem` and an extension.
fn write_proof(search: &SlicedSearch, win: &ForcedWin, game: &Game, stem: &Path, arguments: &Arguments) -> Result<()> {
    let target = OutputFile::new(&stem.with_extension("proof"), FileKind::of_data(PROOF)).force(arguments.force);
    search.write_proof(win, &target)?;
    let tree = win.to_record(game, arguments.sgf_turns.unwrap_or(u32::MAX))?;
    record::save_as(&stem.with_extension("sgf"), None, &tree, Some(arguments.force))?;
    Ok(())
}

/// The proved score for the side to move, if the search found one or the Reversi game is over.
fn proved_score(position: &Position, report: &Report) -> Option<Score> {
    let Some(best) = report.best() else {
        return position.disc_lead(position.side()).map(|lead| Score::Centidiscs(100 * lead));
    };
    (best.certainty == Certainty::Exact).then_some(best.score)
}

/// Compares the proved score and the best `turn` with what the file expects.
fn check(expected: &ExpectedAnswer, proved_score: Option<Score>, turn: &[Move]) -> Result<(), String> {
    match (expected, proved_score) {
        (ExpectedAnswer::Win, Some(Score::WinIn(_))) => Ok(()),
        (ExpectedAnswer::Win, Some(Score::LossIn(turns))) => {
            Err(format!("the file expects a forced win, but the side to move loses in {turns}"))
        }
        (ExpectedAnswer::Win, _) => Err("the file expects a forced win, and none was found".to_owned()),
        (ExpectedAnswer::Scores(scores), Some(Score::Centidiscs(found))) => {
            let (found, best) = (found / 100, scores.iter().map(|&(_, score)| score).max().unwrap_or_default());
            match scores.iter().find(|&&(played, score)| turn == [played] && score != found) {
                _ if found != best => Err(format!("the score is {found:+}, but the file expects {best:+}")),
                Some(&(played, score)) => Err(format!(
                    "{} scores {found:+}, but the file expects {score:+}",
                    cell_name(GameKind::Reversi, played)
                )),
                None => Ok(()),
            }
        }
        (ExpectedAnswer::Scores(_), _) => Err("not solved within the limits, so its score is unchecked".to_owned()),
    }
}
