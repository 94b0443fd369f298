//! Shares the games of a file among several engines.

use anyhow::Result;
use clap::Args;

use super::messages::{progress_bar, warn};
use super::pool::{self, Order};
use super::shard::Shard;
use super::{Input, Output, cores};
use crate::app::flags::EngineFlags;
use crate::engine::Engine;
use crate::record::{Omissions, Record, RecordError};
use crate::search::StopToken;

/// How far the workers may run ahead of a slow position. It bounds the memory.
const BACKLOG: usize = 4096;

#[derive(Args, Clone, Copy)]
pub struct Jobs {
    /// Take every Nth game or position, starting with the Ith
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    workers: Workers,
}

#[derive(Args, Clone, Copy)]
pub struct Workers {
    /// Searches to run at once, each with its own hash table [default: enough to use all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Workers {
    /// An engine for each worker. Where there are fewer jobs in `total` than cores, each gets more threads.
    pub fn engines(self, flags: &EngineFlags, total: Option<usize>) -> Result<Vec<Engine>> {
        let workers = self.jobs.map_or(cores() / flags.threads.unwrap_or(1), usize::from);
        let workers = workers.min(total.unwrap_or(workers)).max(1);
        let spare_cores = self.jobs.is_none().then(|| cores() / workers);
        let flags = EngineFlags { threads: flags.threads.or(spare_cores), ..flags.clone() };
        (0..workers).map(|_| flags.engine()).collect()
    }
}

impl Jobs {
    /// Runs `work` on each game of the shard, with its number in the file, and hands the results to
    /// `gather` in that order. A bad game, or an error of `work`, fails `output` and the run goes on.
    pub fn run<T: Send>(
        self,
        input: &Input,
        flags: &EngineFlags,
        output: &mut Output,
        work: impl Fn(&mut Engine, &StopToken, usize, Record) -> Result<T> + Sync,
        mut gather: impl FnMut(&mut Output, T) -> Result<()>,
    ) -> Result<()> {
        // A file that cannot be read at all is every shard's failure.
        let is_wanted = |(number, record): &(usize, Result<Record, RecordError>)| {
            self.shard.is_none_or(|shard| shard.contains(*number as u64 - 1))
                || record.as_ref().is_err_and(|error| error.ends_the_file())
        };
        let total = input.preview()?.map(|games| games.filter(is_wanted).count());
        let (engines, name, mut omissions) = (self.workers.engines(flags, total)?, input.name(), Omissions::default());
        let games = input.live_games()?.filter(is_wanted);
        let games = games.inspect(|(number, record)| omissions.add(&name, *number, record.as_ref()));
        let (bar, stop) = (progress_bar(total, "positions"), StopToken::default());
        let job =
            |engine: &mut Engine, (number, record): (usize, Result<Record, _>)| work(engine, &stop, number, record?);
        let done = pool::run(engines, games, Order::Listed { ahead: BACKLOG }, &stop, job, |result| {
            bar.inc(1);
            bar.suspend(|| match result {
                Ok(result) => gather(output, result),
                Err(error) => {
                    output.fail(error);
                    Ok(())
                }
            })
        });
        bar.finish_and_clear();
        omissions.variations().into_iter().for_each(warn);
        done
    }
}
