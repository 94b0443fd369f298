use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Barrier, Weak};

use super::*;

/// Each helper counts its jobs in an `Arc`, so that a test can see whether the thread still lives.
type Pool = ThreadPool<Arc<AtomicUsize>>;

/// Runs a job that all the helpers take part in, and returns their counters.
fn roll_call(pool: &mut Pool, threads: usize) -> Vec<Weak<AtomicUsize>> {
    let (counters, all_here) = (Mutex::new(Vec::new()), Barrier::new(threads));
    let helper = |jobs: &mut Arc<AtomicUsize>| {
        jobs.fetch_add(1, SeqCst);
        counters.lock().unwrap().push(Arc::downgrade(jobs));
        all_here.wait();
    };
    pool.run(threads, &helper, |wake| {
        wake();
        wake();
        all_here.wait();
    });
    counters.into_inner().unwrap()
}

/// The number of jobs that each helper has run, or `None` if it has ended.
fn jobs(counters: &[Weak<AtomicUsize>]) -> Vec<Option<usize>> {
    counters.iter().map(|counter| counter.upgrade().map(|jobs| jobs.load(SeqCst))).collect()
}

#[test]
fn helpers_keep_their_state_until_their_number_changes_or_the_pool_ends() {
    let mut pool = Pool::default();
    let first = roll_call(&mut pool, 4);
    roll_call(&mut pool, 1);
    roll_call(&mut pool, 4);
    assert_eq!(jobs(&first), [Some(2); 3]);

    let second = roll_call(&mut pool, 3);
    assert_eq!((jobs(&first), jobs(&second)), (vec![None; 3], vec![Some(1); 2]));
    pool.release();
    assert_eq!(jobs(&second), [None; 2]);

    let third = roll_call(&mut pool, 2);
    drop(pool);
    assert_eq!(jobs(&third), [None]);
}

#[test]
fn no_thread_starts_until_the_helpers_are_woken() {
    let mut pool = Pool::default();
    assert_eq!(pool.run(4, &|_| panic!("a helper ran"), |_| 7), 7);
    assert!(pool.helpers.is_none());
}

#[test]
fn no_helper_is_in_a_job_that_has_returned() {
    let (mut pool, current) = (Pool::default(), AtomicUsize::new(0));
    for number in 0..2000 {
        let helper = |_: &mut _| {
            thread::yield_now();
            assert_eq!(current.load(SeqCst), number);
        };
        pool.run(3, &helper, |wake| {
            wake();
            (0..number % 100).for_each(|_| std::hint::spin_loop());
        });
        current.store(number + 1, SeqCst);
    }
    roll_call(&mut pool, 3);
}

#[test]
fn a_panic_on_any_thread_reaches_the_caller_after_the_helpers_have_finished() {
    let mut pool = Pool::default();
    for culprit in ["main", "helper"] {
        let (both_here, is_finished) = (Barrier::new(2), AtomicBool::new(false));
        let fail_if = |name: &'static str| (name == culprit).then(|| resume_unwind(Box::new(name)));
        let helper = |_: &mut _| {
            both_here.wait();
            thread::sleep(std::time::Duration::from_millis(20));
            is_finished.store(true, SeqCst);
            fail_if("helper");
        };
        let main = |wake: &mut dyn FnMut()| {
            wake();
            both_here.wait();
            fail_if("main");
        };
        let panic = catch_unwind(AssertUnwindSafe(|| pool.run(2, &helper, main))).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&culprit));
        assert!(is_finished.load(SeqCst));
        assert_eq!(roll_call(&mut pool, 2).len(), 1);
    }
}
