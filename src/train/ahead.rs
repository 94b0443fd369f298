//! Prepares the samples of a fit on the other cores, while its descent runs on one.

use std::num::NonZeroUsize;
use std::sync::mpsc;
use std::{io, thread};

/// The descent cannot keep up with more.
const MOST_WORKERS: usize = 3;

/// Hands `prepare(0)` to `prepare(count - 1)` to `consume`, in that order on any number of cores.
pub fn prepare_ahead<T: Send>(
    count: usize,
    prepare: impl Fn(usize) -> T + Sync,
    mut consume: impl FnMut(usize, T),
) -> io::Result<()> {
    let workers = (thread::available_parallelism().map_or(1, NonZeroUsize::get) - 1).clamp(1, MOST_WORKERS);
    thread::scope(|scope| {
        let mut queues = Vec::new();
        for first in 0..workers {
            let ((sender, queue), prepare) = (mpsc::sync_channel(0), &prepare);
            let work = move || (first..count).step_by(workers).try_for_each(|index| sender.send(prepare(index)).ok());
            thread::Builder::new().spawn_scoped(scope, work)?;
            queues.push(queue);
        }
        for index in 0..count {
            consume(index, queues[index % workers].recv().map_err(io::Error::other)?);
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_part_comes_once_and_in_order() {
        let mut seen = Vec::new();
        super::prepare_ahead(10, |index| index * index, |index, square| seen.push((index, square))).unwrap();
        assert_eq!(seen, (0..10).map(|index| (index, index * index)).collect::<Vec<_>>());
    }
}
