//! A worker pool: a thread for each worker, all taking jobs from one shared iterator.

use std::convert::Infallible;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};
use std::{io, thread};

use super::{Settings, StopToken};
use crate::system::STACK_BYTES;
use crate::system::threads::lock;

/// How many threads keep the machine busy: its logical cores, up to the most that a search can use.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from).min(Settings::MAX_THREADS)
}

/// The order in which results are delivered.
#[derive(Clone, Copy)]
pub enum Order {
    /// Each result as soon as its job ends.
    Completed,
    /// In job order. The workers wait rather than run more than `ahead` jobs past the oldest unfinished one.
    Submitted { ahead: usize },
}

/// Runs `work` on every job, and gives each result to `gather` on this thread. No job starts once `stop` is
/// set. An error from `gather` sets `stop`, so a long job should poll it too.
pub fn run<W: Send, J, T: Send, E: From<io::Error>>(
    workers: impl IntoIterator<Item = W>,
    jobs: impl Iterator<Item = J> + Send,
    order: Order,
    stop: &StopToken,
    work: impl Fn(&mut W, J) -> T + Sync,
    mut gather: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let jobs = Mutex::new(jobs.fuse());
    // Each job has a one-shot channel for its result, and results are gathered in the order that the receivers join
    // `queue`: when the job starts for `Order::Submitted`, and when it ends for `Order::Completed`.
    let (queue, receivers) =
        mpsc::sync_channel::<Receiver<T>>(if let Order::Submitted { ahead } = order { ahead } else { 0 });
    let run_next_job = |worker: &mut W, queue: &mpsc::SyncSender<Receiver<T>>| {
        let (sender, receiver) = mpsc::sync_channel(1);
        let mut remaining = lock(&jobs);
        let job = if stop.is_stopped() { None } else { remaining.next() }?;
        let unqueued = match order {
            Order::Submitted { .. } => queue.send(receiver).ok().map(|()| None)?,
            Order::Completed => Some(receiver),
        };
        drop(remaining);
        sender.send(work(worker, job)).ok()?;
        unqueued.map_or(Some(()), |receiver| queue.send(receiver).ok())
    };
    thread::scope(|scope| {
        let run_next_job = &run_next_job;
        let coordinate = move || {
            for mut worker in workers {
                let queue = queue.clone();
                let worker_loop = move || while run_next_job(&mut worker, &queue).is_some() {};
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                builder
                    .spawn_scoped(scope, worker_loop)
                    .map_err(|error| io::Error::other(format!("cannot start a thread: {error}")))?;
            }
            drop(queue);
            receivers.into_iter().try_for_each(|receiver| {
                gather(receiver.recv().map_err(|_| io::Error::other("a job ended without a result"))?)
            })
        };
        coordinate().inspect_err(|_| stop.stop())
    })
}

/// A parallel `try_for_each`, for jobs too short to be worth [`run`]'s queue of results. The calling thread is the
/// first of the `workers`, so all jobs are done even if no other thread can be started. No job starts after an error,
/// and the error returned is that of the earliest job.
pub fn try_for_each<W: Send, J, E: Send>(
    workers: &mut [W],
    mut jobs: impl ExactSizeIterator<Item = J> + Send,
    work: impl Fn(&mut W, J) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let (first, helpers) = workers.split_first_mut().expect("there is a worker");
    let helpers = helpers.iter_mut().take(jobs.len().saturating_sub(1));
    if helpers.len() == 0 {
        return jobs.try_for_each(|job| work(first, job));
    }
    let state = Mutex::new((jobs.enumerate(), Vec::new()));
    let next = || Some(lock(&state)).filter(|state| state.1.is_empty())?.0.next();
    let drain = |worker: &mut W| {
        while let Some((index, job)) = next() {
            work(worker, job).unwrap_or_else(|error| lock(&state).1.push((index, error)));
        }
    };
    thread::scope(|scope| {
        for helper in helpers {
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || drain(helper)).ok();
        }
        drain(first);
    });
    let (_, errors) = state.into_inner().unwrap_or_else(PoisonError::into_inner);
    errors.into_iter().min_by_key(|&(index, _)| index).map_or(Ok(()), |(_, error)| Err(error))
}

/// [`try_for_each`] on this many threads, for jobs that cannot fail and need no worker's state.
pub fn for_each_parallel<J>(
    threads: usize,
    jobs: impl IntoIterator<Item = J, IntoIter: ExactSizeIterator + Send>,
    work: impl Fn(J) + Sync,
) {
    let Ok(()) = try_for_each(&mut vec![(); threads.max(1)], jobs.into_iter(), |(), job| {
        work(job);
        Ok::<(), Infallible>(())
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn squares(order: Order) -> Vec<usize> {
        let mut seen = Vec::new();
        let keep = |square| {
            seen.push(square);
            io::Result::Ok(())
        };
        run([(); 3], 0..100, order, &StopToken::default(), |(), job| job * job, keep).unwrap();
        seen
    }

    #[test]
    fn every_job_is_done_once_and_listed_results_keep_their_order() {
        let expected: Vec<usize> = (0..100).map(|job| job * job).collect();
        assert_eq!(squares(Order::Submitted { ahead: 2 }), expected);
        let mut finished = squares(Order::Completed);
        finished.sort_unstable();
        assert_eq!(finished, expected);
    }

    #[test]
    fn the_earliest_error_is_returned_and_later_jobs_do_not_start() {
        let mut done = [0; 3];
        let result = try_for_each(&mut done, 0..1000_u32, |done, job| {
            *done += 1;
            if job >= 10 { Err(job) } else { Ok(()) }
        });
        assert_eq!(result, Err(10));
        assert!((11..=13).contains(&done.iter().sum::<i32>()), "{done:?}");
    }

    #[test]
    fn an_error_ends_an_endless_list_and_the_jobs_in_progress() {
        for order in [Order::Completed, Order::Submitted { ahead: 4 }] {
            let stop = StopToken::default();
            let work = |(): &mut (), job: u64| {
                while job > 0 && !stop.is_stopped() {
                    thread::yield_now();
                }
            };
            let error = run([(); 2], 0.., order, &stop, work, |()| Err(io::Error::other("full"))).unwrap_err();
            assert_eq!(error.to_string(), "full");
        }
    }
}
