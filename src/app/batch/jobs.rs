//! Shares the games of a file among several engines.

use anyhow::Result;
use clap::Args;

use super::input::InputFlags;
use super::messages::{progress_bar, warn};
use super::output::Output;
use crate::app::flags::EngineFlags;
use crate::base::Shard;
use crate::engine::Engine;
use crate::record::{Omissions, Record, RecordError};
use crate::search::StopToken;
use crate::search::pool::{self, Order, cores};

/// The most results that may be held back while an earlier, slow position is still being searched.
const MAX_PENDING_RESULTS: usize = 4096;

#[derive(Args, Clone, Copy)]
pub struct JobFlags {
    /// Take every Nth game or position, starting with the Ith
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    workers: WorkerFlags,
}

#[derive(Args, Clone, Copy)]
pub struct WorkerFlags {
    /// Searches to run at once, each with its own transposition table [default: enough to use all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl WorkerFlags {
    /// An engine for each worker, but no more engines than the `total` number of games, if that is known. Unless
    /// `--jobs` or `--threads` is given, the cores are divided among the engines as search threads.
    pub fn engines(self, flags: &EngineFlags, total: Option<usize>) -> Result<Vec<Engine>> {
        let workers = self.jobs.map_or(cores() / flags.threads.unwrap_or(1), usize::from);
        let workers = workers.min(total.unwrap_or(workers)).max(1);
        let cores_each = self.jobs.is_none().then(|| cores() / workers);
        let flags = EngineFlags { threads: flags.threads.or(cores_each), ..flags.clone() };
        (0..workers).map(|_| flags.engine()).collect()
    }
}

impl JobFlags {
    /// Runs `work` on each game of the shard, with its number in the file, and hands the results to `gather` in the
    /// order of the file. A bad game, or an error of `work`, is reported through [`Output::report_failure`] and the run
    /// goes on.
    pub fn run<T: Send>(
        self,
        input: &InputFlags,
        flags: &EngineFlags,
        output: &mut Output,
        work: impl Fn(&mut Engine, &StopToken, usize, Record) -> Result<T> + Sync,
        mut gather: impl FnMut(&mut Output, T) -> Result<()>,
    ) -> Result<()> {
        // Keep this shard's games, and any error that stops the reading of the file, which every shard must report.
        let is_wanted = |(number, record): &(usize, Result<Record, RecordError>)| {
            self.shard.is_none_or(|shard| shard.contains(*number as u64 - 1))
                || record.as_ref().is_err_and(|error| error.ends_the_file())
        };
        let total = input.first_pass()?.map(|games| games.filter(is_wanted).count());
        let (engines, name, mut omissions) = (self.workers.engines(flags, total)?, input.name(), Omissions::default());
        let games = input.streamed_games()?.filter(is_wanted);
        let games = games.inspect(|(number, record)| omissions.add(&name, *number, record.as_ref()));
        let (bar, stop) = (progress_bar(total, "positions"), StopToken::default());
        let job =
            |engine: &mut Engine, (number, record): (usize, Result<Record, _>)| work(engine, &stop, number, record?);
        let done = pool::run(engines, games, Order::Submitted { ahead: MAX_PENDING_RESULTS }, &stop, job, |result| {
            bar.inc(1);
            bar.suspend(|| match result {
                Ok(result) => gather(output, result),
                Err(error) => {
                    output.report_failure(error);
                    Ok(())
                }
            })
        });
        bar.finish_and_clear();
        omissions.variations().into_iter().for_each(warn);
        done
    }
}
