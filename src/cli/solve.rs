//! `flipsix solve`: many positions at once, with the results in the order of the file.

use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use anyhow::Context as _;
use clap::Args;
use serde_json::{Map, Value, json};

use crate::base::{GameKind, Move, Outcome};
use crate::batch::messages::{progress_bar, warn};
use crate::batch::shard::Shard;
use crate::batch::{Cut, Input, Output, cores};
use crate::engine::{Engine, Goal};
use crate::flags::EngineFlags;
use crate::game::Position;
use crate::record::{Expected, Record, RecordError, cell_name};
use crate::search::{Certainty, Limits, Report, Score, Watch};
use crate::system::threads::STACK_BYTES;

/// How far the workers may run ahead of a slow position. It bounds the memory.
const BACKLOG: usize = 4096;

const EXAMPLES: &str = "Examples:
  flipsix solve problems.obf
  flipsix solve games.pgn --empties 18 --json --shard 1/4";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    cut: Cut,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
    /// Take every Nth position, starting with the Ith
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Positions to solve at once, each with its own hash table [default: enough to use all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    #[command(flatten)]
    engine: EngineFlags,
}

type Answer = anyhow::Result<Solution>;
type Job = (usize, Record, SyncSender<Answer>);

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let shard = arguments.shard;
    let is_ours = move |number: usize| shard.is_none_or(|shard| shard.contains(number as u64 - 1));
    let counted = arguments.input.can_be_read_twice().then(|| arguments.input.games()).transpose()?;
    let total = counted.map(|games| games.filter(|(number, _)| is_ours(*number)).count());
    let jobs = start_workers(arguments, total)?;
    let (games, cut) = (arguments.input.games()?, arguments.cut);
    // Each answer has a channel of its own, and those queue up in the order of the file.
    let (queue, answers) = mpsc::sync_channel(BACKLOG);
    let feed = move || {
        // A file that cannot be read at all is every shard's failure.
        let is_wanted = |(number, record): &(usize, Result<Record, RecordError>)| {
            is_ours(*number) || record.as_ref().is_err_and(|error| error.ends_the_file())
        };
        games.filter(is_wanted).try_for_each(|(number, record)| {
            let (reply, answer) = mpsc::sync_channel(1);
            queue.send(answer).ok()?;
            match record {
                Ok(record) => jobs.send((number, cut.apply(record), reply)).ok(),
                Err(error) => reply.send(Err(error.into())).ok(),
            }
        })
    };
    thread::Builder::new().spawn(feed).context("cannot start a thread")?;
    print_answers(arguments, &answers, total)
}

/// The workers are not joined, so that a closed stdout ends the process in mid-search.
fn start_workers(arguments: &Arguments, total: Option<usize>) -> anyhow::Result<SyncSender<Job>> {
    let workers = arguments.jobs.map_or(cores() / arguments.engine.threads.unwrap_or(1), usize::from);
    let workers = workers.min(total.unwrap_or(workers)).max(1);
    let spare_cores = arguments.jobs.is_none().then(|| cores() / workers);
    let flags = EngineFlags { threads: arguments.engine.threads.or(spare_cores), ..arguments.engine.clone() };
    let (sender, jobs) = mpsc::sync_channel::<Job>(workers);
    let jobs = Arc::new(Mutex::new(jobs));
    for _ in 0..workers {
        let (mut engine, flags, jobs) = (flags.engine()?, flags.clone(), Arc::clone(&jobs));
        let cut = arguments.cut;
        let work = move || {
            while let Some((number, record, reply)) = jobs.lock().ok().and_then(|jobs| jobs.recv().ok()) {
                reply.send(solve(&mut engine, limits(&flags, cut, &record), number, &record)).ok();
            }
        };
        thread::Builder::new().stack_size(STACK_BYTES).spawn(work).context("cannot start a thread")?;
    }
    Ok(sender)
}

fn print_answers(
    arguments: &Arguments,
    answers: &Receiver<Receiver<Answer>>,
    total: Option<usize>,
) -> anyhow::Result<ExitCode> {
    let (mut output, bar, started) = (Output::open(None)?, progress_bar(total, "positions"), Instant::now());
    let (mut positions, mut solved, mut right, mut nodes) = (0, 0, 0, 0);
    for answer in answers {
        match answer.recv().context("a search ended without an answer")? {
            Ok(solution) => {
                positions += 1;
                solved += usize::from(solution.is_solved);
                right += usize::from(matches!(solution.check, Some(Ok(()))));
                nodes += solution.nodes;
                bar.suspend(|| output.send(&solution.line(arguments.json)))?;
                if let Some(Err(cause)) = &solution.check {
                    let (name, number) = (arguments.input.name(), solution.number);
                    bar.suspend(|| output.fail(format_args!("{name}: position {number}: {cause}")));
                }
            }
            Err(error) => bar.suspend(|| output.fail(error)),
        }
        bar.inc(1);
    }
    bar.finish_and_clear();
    if positions > 0 {
        let seconds = started.elapsed().as_secs_f64();
        let checked = if right > 0 { format!(", {right} as the file expects") } else { String::new() };
        warn(format_args!("solved {solved} of {positions}{checked}; {nodes} nodes in {seconds:.2} s"));
    }
    output.finish()
}

struct Solution {
    number: usize,
    /// What was found, as it is printed.
    findings: Value,
    is_solved: bool,
    /// The comparison with the stored answer, if there is one.
    check: Option<Result<(), String>>,
    nodes: u64,
    seconds: f64,
}

/// Reversi is solved however long it takes, but for a game that was given up before the cut: with
/// most of the board empty it would hold up the whole file for ever.
fn limits(flags: &EngineFlags, cut: Cut, record: &Record) -> Limits {
    match record.game.kind() {
        GameKind::Reversi if flags.movetime.is_none() && !cut.is_beyond(record) => {
            Limits { time: None, ..flags.limits() }
        }
        _ => flags.limits(),
    }
}

fn solve(engine: &mut Engine, limits: Limits, number: usize, record: &Record) -> Answer {
    let position = record.game.position();
    let watch = Watch::unattended(limits);
    let report = engine.search(position, Goal::Solve, &watch, &mut |_| {})?;
    let proof = proof(position, &report);
    let turn = report.best().map_or(&[][..], |line| line.turn());
    let names: Vec<String> = turn.iter().map(|&played| cell_name(position.kind(), played)).collect();
    let moves = if names.is_empty() { Value::Null } else { names.join(",").into() };
    let findings = match (proof, position.outcome()) {
        (Some(Score::Centidiscs(score)), _) => {
            json!({ "score": score / 100, "move": moves, "empties": position.empties() })
        }
        (_, Some(Outcome::Win(winner))) => json!({ "result": "over", "winner": winner.to_string() }),
        (_, Some(Outcome::Draw)) => json!({ "result": "over", "winner": null }),
        (Some(Score::WinIn(turns)), _) => json!({ "result": "win", "turns": turns, "move": moves }),
        _ => json!({ "result": "unknown" }),
    };
    let check = record.expected.as_ref().map(|expected| check(expected, proof, turn));
    let is_solved = proof.is_some() || position.outcome().is_some();
    Ok(Solution { number, findings, is_solved, check, nodes: report.nodes, seconds: watch.elapsed().as_secs_f64() })
}

/// The exact Reversi score, or the Connect6 win, for the side to move.
fn proof(position: &Position, report: &Report) -> Option<Score> {
    let Some(best) = report.best() else {
        return position.disc_lead(position.side()).map(|lead| Score::Centidiscs(100 * lead));
    };
    (best.certainty == Certainty::Exact && matches!(best.score, Score::Centidiscs(_) | Score::WinIn(_)))
        .then_some(best.score)
}

fn check(expected: &Expected, proof: Option<Score>, turn: &[Move]) -> Result<(), String> {
    match (expected, proof) {
        (Expected::Win, Some(Score::WinIn(_))) => Ok(()),
        (Expected::Win, _) => Err("the file expects a forced win, and none was found".to_owned()),
        (Expected::Scores(scores), Some(Score::Centidiscs(found))) => {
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
        (Expected::Scores(_), _) => Err("not solved within the limits, so its score is unchecked".to_owned()),
    }
}

impl Solution {
    fn line(&self, as_json: bool) -> String {
        let mut fields = Map::from_iter([("position".to_owned(), self.number.into())]);
        fields.extend(self.findings.as_object().cloned().unwrap_or_default());
        fields.insert("nodes".to_owned(), self.nodes.into());
        fields.insert("time".to_owned(), ((self.seconds * 1000.0).round() / 1000.0).into());
        if let Some(check) = &self.check {
            fields.insert("check".to_owned(), if check.is_ok() { "ok" } else { "failed" }.into());
        }
        if as_json {
            return format!("{}\n", Value::Object(fields));
        }
        let word = |(key, value): (&String, &Value)| match (key.as_str(), value) {
            ("score", Value::Number(score)) => format!("score={:+}", score.as_i64().unwrap_or_default()),
            ("time", _) => format!("time={:.3}", self.seconds),
            (_, Value::String(text)) => format!("{key}={text}"),
            (_, Value::Null) => format!("{key}=none"),
            _ => format!("{key}={value}"),
        };
        fields.iter().map(word).collect::<Vec<_>>().join(" ") + "\n"
    }
}
