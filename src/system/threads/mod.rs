//! Threads for searches. They are parked between searches, so that waking them is cheap and they keep their caches.
//!
//! Rayon's pool does not fit: a caller that is itself a Rayon thread would run other jobs while it waits for the
//! helpers, and a search could not end before its last helper had woken.

#![allow(unsafe_code)]

#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::process;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use super::{STACK_BYTES, memory};

/// Lets the npm package's JavaScript host deliver input, such as `stop`, during a search. That build has no thread that
/// reads input. Does nothing in other builds.
#[inline]
pub fn poll_host_input() {
    #[cfg(all(target_family = "wasm", feature = "npm"))]
    super::host::poll_input_if_due();
}

/// Locks `mutex` even if a thread panicked while it held it, since that panic is reported where it happened.
#[inline]
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

type Job<'a, Local> = &'a (dyn Fn(&mut Local) + Sync);

/// Helper threads, each with a `Local` that it keeps from job to job. They start with their first job, and are joined
/// when the pool is dropped.
#[derive(Default)]
pub struct ThreadPool<Local: 'static> {
    helpers: Option<Helpers<Local>>,
}

impl<Local: Default> ThreadPool<Local> {
    /// Runs `main` on this thread, and gives it a function that wakes `threads - 1` helpers, or as many as the system
    /// allows. Each runs `helper` once, unless `main` has returned by the time that it wakes. Returns when all have
    /// finished, and passes on a panic of any of them.
    pub fn run<T>(&mut self, threads: usize, helper: Job<'_, Local>, main: impl FnOnce(&mut dyn FnMut()) -> T) -> T {
        let wanted = if cfg!(target_family = "wasm") { 0 } else { threads.saturating_sub(1) };
        // SAFETY: only the lifetime changes. A helper uses the job only while it is counted in `State::running`, and
        // `finish_job` below withdraws the job and waits for that count to be 0, even if `main` panics.
        let job = unsafe { std::mem::transmute::<Job<'_, Local>, Job<'static, Local>>(helper) };
        let mut is_posted = false;
        let mut wake = || {
            if wanted > 0 && !std::mem::replace(&mut is_posted, true) {
                self.helpers.take_if(|helpers| helpers.handles.len() != wanted || helpers.are_lost());
                self.helpers.get_or_insert_with(|| Helpers::spawn(wanted)).post(job);
            }
        };
        let result = catch_unwind(AssertUnwindSafe(|| main(&mut wake)));
        let helped = self.helpers.as_ref().filter(|_| is_posted).map_or(Ok(()), Helpers::finish_job);
        // If the system allowed too few threads, it is short of something, so do not hold on to them.
        self.helpers.take_if(|helpers| is_posted && helpers.handles.len() < wanted);
        result.and_then(|value| helped.map(|()| value)).unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// Ends the threads. The next job starts new ones.
    pub fn release(&mut self) {
        self.helpers = None;
    }
}

struct Helpers<Local: 'static> {
    shared: Arc<Shared<Local>>,
    handles: Vec<JoinHandle<()>>,
    /// The process that started the threads.
    process: u32,
}

struct Shared<Local: 'static> {
    state: Mutex<State<Local>>,
    /// Signals a new job, or the end of the pool.
    posted: Condvar,
    /// Signals that a helper has left the job.
    left: Condvar,
}

struct State<Local: 'static> {
    job: Option<Job<'static, Local>>,
    /// Counts the jobs, so that no helper runs one twice.
    job_number: u64,
    /// How many helpers are in the job now.
    running: usize,
    /// The first panic of a helper in this job.
    outcome: thread::Result<()>,
    is_closed: bool,
}

impl<Local: Default> Helpers<Local> {
    fn spawn(wanted: usize) -> Helpers<Local> {
        let state = Mutex::new(State { job: None, job_number: 0, running: 0, outcome: Ok(()), is_closed: false });
        let shared = Arc::new(Shared { state, posted: Condvar::new(), left: Condvar::new() });
        let mut helpers = Helpers { shared, handles: Vec::new(), process: process::id() };
        // Each thread needs one share of memory (`SHARE_BYTES`), and its allocator arena is never given back. So leave
        // one more share free, for a transposition table that is allocated later.
        let threads = wanted + 1;
        let affordable = memory::free_shares(threads + 1).saturating_sub(1);
        if affordable < threads {
            log::warn!("there is no memory for {threads} threads; searching on {}", affordable.max(1));
        }
        for index in 1..affordable {
            let shared = Arc::clone(&helpers.shared);
            match thread::Builder::new().stack_size(STACK_BYTES).spawn(move || shared.serve()) {
                Ok(handle) => helpers.handles.push(handle),
                Err(error) => {
                    log::warn!("searching on {index} of {threads} threads: {error}");
                    break;
                }
            }
        }
        helpers
    }

    fn post(&self, job: Job<'static, Local>) {
        let mut state = self.shared.lock();
        (state.job, state.job_number) = (Some(job), state.job_number + 1);
        drop(state);
        self.shared.posted.notify_all();
    }

    /// Withdraws the job, and waits for the helpers that have begun it.
    fn finish_job(&self) -> thread::Result<()> {
        let mut state = self.shared.lock();
        state.job = None;
        state = self.shared.left.wait_while(state, |state| state.running > 0).unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut state.outcome, Ok(()))
    }
}

impl<Local> Helpers<Local> {
    /// Whether this process is a fork of the one that has the threads, as under Python's `multiprocessing`.
    fn are_lost(&self) -> bool {
        self.process != process::id()
    }
}

impl<Local> Drop for Helpers<Local> {
    fn drop(&mut self) {
        if self.are_lost() {
            return std::mem::forget(std::mem::take(&mut self.handles));
        }
        self.shared.lock().is_closed = true;
        self.shared.posted.notify_all();
        self.handles.drain(..).for_each(|handle| _ = handle.join());
    }
}

impl<Local> Shared<Local> {
    /// No job runs under this lock, so it is never poisoned.
    fn lock(&self) -> MutexGuard<'_, State<Local>> {
        lock(&self.state)
    }
}

impl<Local: Default> Shared<Local> {
    /// The life of one helper thread.
    fn serve(&self) {
        let (mut local, mut last_job) = (Local::default(), 0);
        let mut state = self.lock();
        while !state.is_closed {
            let Some(job) = state.job.filter(|_| state.job_number != last_job) else {
                state = self.posted.wait(state).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            (last_job, state.running) = (state.job_number, state.running + 1);
            drop(state);
            let outcome = catch_unwind(AssertUnwindSafe(|| job(&mut local)));
            state = self.lock();
            state.running -= 1;
            if state.outcome.is_ok() {
                state.outcome = outcome;
            }
            self.left.notify_one();
        }
    }
}
