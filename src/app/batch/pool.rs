//! The one worker pool: a thread for each worker, all taking from one list of jobs.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};
use std::thread;

use anyhow::Context as _;

use crate::search::StopToken;
use crate::system::threads::STACK_BYTES;

/// When a result is handed over.
#[derive(Clone, Copy)]
pub enum Order {
    /// As soon as it is there.
    Finished,
    /// After those of all earlier jobs. The workers wait rather than run more than so many jobs ahead.
    Listed { ahead: usize },
}

/// Runs `work` on every job, and gives each result to `gather` on this thread. No job starts once
/// `stop` is tripped. An error trips it, so long jobs should watch it too.
pub fn run<W: Send, J, T: Send>(
    workers: impl IntoIterator<Item = W>,
    jobs: impl Iterator<Item = J> + Send,
    order: Order,
    stop: &StopToken,
    work: impl Fn(&mut W, J) -> T + Sync,
    mut gather: impl FnMut(T) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let jobs = Mutex::new(jobs.fuse());
    // Each job has a slot for its result, which joins the queue when the job starts or when it ends.
    let (queue, slots) = mpsc::sync_channel::<Receiver<T>>(if let Order::Listed { ahead } = order { ahead } else { 0 });
    let serve = |worker: &mut W, queue: &mpsc::SyncSender<Receiver<T>>| {
        let (result, slot) = mpsc::sync_channel(1);
        let mut list = jobs.lock().unwrap_or_else(PoisonError::into_inner);
        let job = if stop.is_stopped() { None } else { list.next() }?;
        let unqueued = match order {
            Order::Listed { .. } => queue.send(slot).ok().map(|()| None)?,
            Order::Finished => Some(slot),
        };
        drop(list);
        result.send(work(worker, job)).ok()?;
        unqueued.map_or(Some(()), |slot| queue.send(slot).ok())
    };
    thread::scope(|scope| {
        let serve = &serve;
        let lead = move || {
            for mut worker in workers {
                let queue = queue.clone();
                let labour = move || while serve(&mut worker, &queue).is_some() {};
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                builder.spawn_scoped(scope, labour).context("cannot start a thread")?;
            }
            drop(queue);
            slots.into_iter().try_for_each(|slot| gather(slot.recv().context("a job ended without a result")?))
        };
        lead().inspect_err(|_| stop.stop())
    })
}

/// As [`run`], for jobs so short that a queue of results would cost more than they do. This thread
/// works too, and does the share of any that cannot be started.
pub fn share<J: Send>(threads: usize, jobs: Vec<J>, work: impl Fn(J) + Sync) {
    let helpers = threads.min(jobs.len()).saturating_sub(1);
    let jobs = Mutex::new(jobs.into_iter());
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || std::iter::from_fn(next).for_each(&work);
    thread::scope(|scope| {
        for _ in 0..helpers {
            thread::Builder::new().spawn_scoped(scope, drain).ok();
        }
        drain();
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn squares(order: Order) -> Vec<usize> {
        let mut seen = Vec::new();
        let keep = |square| {
            seen.push(square);
            Ok(())
        };
        run([(); 3], 0..100, order, &StopToken::default(), |(), job| job * job, keep).unwrap();
        seen
    }

    #[test]
    fn every_job_is_done_once_and_listed_results_keep_their_order() {
        let expected: Vec<usize> = (0..100).map(|job| job * job).collect();
        assert_eq!(squares(Order::Listed { ahead: 2 }), expected);
        let mut finished = squares(Order::Finished);
        finished.sort_unstable();
        assert_eq!(finished, expected);
    }

    #[test]
    fn an_error_ends_an_endless_list_and_the_jobs_in_progress() {
        for order in [Order::Finished, Order::Listed { ahead: 4 }] {
            let stop = StopToken::default();
            let work = |(): &mut (), job: u64| {
                while job > 0 && !stop.is_stopped() {
                    thread::yield_now();
                }
            };
            let error = run([(); 2], 0.., order, &stop, work, |()| anyhow::bail!("full")).unwrap_err();
            assert_eq!(error.to_string(), "full");
        }
    }
}
